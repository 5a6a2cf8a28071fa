//! Where each block stands: in an arm of its predecessor, after a branch, or after a loop.

use super::{Ending, Flow};
use crate::analysis::{LoopId, groups::Groups};
use crate::ir::{BlockId, Op};

pub(super) struct Placement {
    /// By block: whether it stands in the arm of the one branch that leads to it.
    is_arm: Vec<bool>,
    /// By block, the joins that follow its branch, in reverse postorder.
    after_branch: Groups<BlockId>,
    /// By loop, the blocks that follow it, in reverse postorder.
    after_loop: Groups<BlockId>,
}

impl Placement {
    pub fn new(flow: Flow) -> Self {
        let count = flow.body.blocks.len();
        let mut is_join = vec![false; count];
        for &block in flow.cfg.reverse_postorder() {
            is_join[block.index()] = has_several_ways_in(flow, block);
        }
        let mut is_own_exit = vec![false; count];
        for exits in loop_exits(flow) {
            // Where all exits meet again at once, the loop needs only one way out.
            if let Some((_, target)) = exits.own
                && !(exits.count > 1 && only_passes_on(flow, target, &is_join))
            {
                is_own_exit[target.index()] = true;
            }
        }

        let mut is_arm = vec![false; count];
        let (mut after_branch, mut after_loop) = (Vec::new(), Vec::new());
        for &block in flow.cfg.reverse_postorder() {
            let Some(dominator) = flow.cfg.immediate_dominator(block) else {
                continue;
            };
            let (is_join, is_own_exit) = (is_join[block.index()], is_own_exit[block.index()]);
            match flow.loops.outermost_left(dominator, block) {
                Some(left) if is_join || is_own_exit => after_loop.push((left.index(), block)),
                _ if is_join => after_branch.push((dominator.index(), block)),
                _ => is_arm[block.index()] = true,
            }
        }
        Self {
            is_arm,
            after_branch: Groups::new(count, || after_branch.iter().copied()),
            after_loop: Groups::new(flow.loops.len(), || after_loop.iter().copied()),
        }
    }

    /// Whether `to` stands in the arm of `from` that leads to it.
    pub fn is_arm(&self, flow: Flow, from: BlockId, to: BlockId) -> bool {
        self.is_arm[to.index()] && flow.continued(from, to).is_none()
    }

    pub fn after_branch(&self, block: BlockId) -> &[BlockId] {
        &self.after_branch[block.index()]
    }

    pub fn after_loop(&self, id: LoopId) -> &[BlockId] {
        &self.after_loop[id.index()]
    }
}

/// Whether two blocks branch to a block, not counting the latches of a loop that it heads.
fn has_several_ways_in(flow: Flow, block: BlockId) -> bool {
    let is_way_in = |&&from: &&BlockId| !flow.cfg.dominates(block, from);
    let mut ways_in = flow.cfg.predecessors(block).iter().filter(is_way_in);
    let first = ways_in.next();
    ways_in.any(|other| Some(other) != first)
}

/// Where an exit starts, from the least to the most likely place for the loop's own test.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ExitFrom {
    Elsewhere,
    Header,
    Latch,
}

/// The edges that leave a loop and stay in the one around it.
#[derive(Clone, Copy, Default)]
struct Exits {
    count: usize,
    /// The one that stands for the loop's own test, and its target.
    own: Option<(ExitFrom, BlockId)>,
}

fn loop_exits(flow: Flow) -> Vec<Exits> {
    let mut all = vec![Exits::default(); flow.loops.len()];
    for &from in flow.cfg.reverse_postorder() {
        for to in flow.successors(from) {
            let Some(id) = flow.loops.outermost_left(from, to) else {
                continue;
            };
            let left = &flow.loops[id];
            let place = if left.latches.binary_search(&from).is_ok() {
                ExitFrom::Latch
            } else if from == left.header {
                ExitFrom::Header
            } else {
                ExitFrom::Elsewhere
            };
            let exits = &mut all[id.index()];
            exits.count += 1;
            // A test at the bottom is the last among latches; one at the top is the first.
            if place == ExitFrom::Latch || exits.own.is_none_or(|(best, _)| place > best) {
                exits.own = Some((place, to));
            }
        }
    }
    all
}

/// Whether a block goes straight on to a join, and does nothing that depends on which lanes run
/// it together.
fn only_passes_on(flow: Flow, block: BlockId, is_join: &[bool]) -> bool {
    // A join stays outside in any case, and may be the exit of many loops.
    if is_join[block.index()] || flow.loops.headed_by(block).is_some() {
        return false;
    }
    let Ending::Jump(next) = flow.ending(block) else {
        return false;
    };
    let is_plain = |id| {
        let instruction = &flow.body[id];
        match flow.module.direct_call(instruction) {
            // Debug information must not change the structure.
            Some((callee, _)) => flow.module.name(callee).starts_with(b"llvm."),
            None => !matches!(instruction.op, Op::Call { .. }),
        }
    };
    is_join[next.index()]
        && flow.continued(block, next).is_none()
        && flow.body[block].instructions.into_iter().all(is_plain)
}
