//! What each edge is called, given where its target stands.

use super::{Ending, Flow, JumpKind, placement::Placement};
use crate::analysis::LoopId;
use crate::ir::BlockId;

/// All by block, but for `after_loop`.
pub(super) struct Jumps {
    pub enclosing_loops: Vec<Option<LoopId>>,
    /// The successor that is lifted out of its arm, to follow the branch.
    pub lifted: Vec<Option<BlockId>>,
    /// Whether some jump reaches the block only by leaving a scope.
    pub needs_scope: Vec<bool>,
    /// The block that is reached by running off the end of one of the block's arms.
    after_arms: Vec<Option<BlockId>>,
    /// By loop, the block that `break` reaches.
    after_loop: Vec<Option<BlockId>>,
}

/// What is around a block and all that is placed under it.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    enclosing_loop: Option<LoopId>,
    /// The block that is reached by running off their end.
    next: Option<BlockId>,
}

impl Surroundings {
    /// Hands these on to a row of blocks, and gives those of what stands before the row.
    fn pass_through(mut self, row: &[BlockId], by_block: &mut [Self]) -> Self {
        for &block in row.iter().rev() {
            by_block[block.index()] = self;
            self.next = Some(block);
        }
        self
    }
}

impl Jumps {
    pub fn new(flow: Flow, placement: &Placement) -> Self {
        let count = flow.body.blocks.len();
        let mut jumps = Self {
            enclosing_loops: vec![None; count],
            lifted: vec![None; count],
            needs_scope: vec![false; count],
            after_arms: vec![None; count],
            after_loop: vec![None; flow.loops.len()],
        };
        let mut by_block = vec![Surroundings::default(); count];
        for &block in flow.cfg.reverse_postorder() {
            let mut around = by_block[block.index()];
            if let Some(id) = flow.loops.headed_by(block) {
                let outside = around.pass_through(placement.after_loop(id), &mut by_block);
                jumps.after_loop[id.index()] = outside.next;
                around = Surroundings {
                    enclosing_loop: Some(id),
                    next: None,
                };
            }
            around = around.pass_through(placement.after_branch(block), &mut by_block);
            let lifted = arm_to_lift(flow, placement, block, around.next);
            around = around.pass_through(lifted.as_slice(), &mut by_block);

            jumps.enclosing_loops[block.index()] = around.enclosing_loop;
            jumps.lifted[block.index()] = lifted;
            jumps.after_arms[block.index()] = around.next;
            for to in flow.successors(block) {
                if placement.is_arm(flow, block, to) && lifted != Some(to) {
                    by_block[to.index()] = around;
                } else if jumps.kind(flow, placement, block, to) == JumpKind::Leave {
                    jumps.needs_scope[to.index()] = true;
                }
            }
        }
        jumps
    }

    pub fn kind(&self, flow: Flow, placement: &Placement, from: BlockId, to: BlockId) -> JumpKind {
        if let Some(id) = flow.continued(from, to) {
            JumpKind::Continue(id)
        } else if placement.is_arm(flow, from, to) || self.after_arms[from.index()] == Some(to) {
            JumpKind::Next
        } else if let Some(id) = self.enclosing_loops[from.index()]
            && self.after_loop[id.index()] == Some(to)
        {
            JumpKind::Break(id)
        } else {
            JumpKind::Leave
        }
    }
}

/// The arm that can follow a block's branch, because the other one never runs on to `next`.
/// That keeps a row of early exits flat: `if (a) break; if (b) break; ...`.
fn arm_to_lift(
    flow: Flow,
    placement: &Placement,
    block: BlockId,
    next: Option<BlockId>,
) -> Option<BlockId> {
    let is_arm = |to| placement.is_arm(flow, block, to);
    let leaves_loop = |to| flow.loops.outermost_left(block, to).is_some();
    let (first, second) = match flow.ending(block) {
        Ending::Jump(to) => return is_arm(to).then_some(to),
        Ending::If(_, [first, second]) => (first, second),
        Ending::Exit | Ending::Switch(..) => return None,
    };
    let can_lift = |lifted, other| {
        let runs_on = if is_arm(other) {
            next.is_some() && !leaves_loop(other)
        } else {
            next == Some(other)
        };
        is_arm(lifted) && !leaves_loop(lifted) && !runs_on
    };
    let size = |to| flow.cfg.dominated_count(to);
    match (can_lift(first, second), can_lift(second, first)) {
        (true, true) if size(first) > size(second) => Some(first),
        (_, true) => Some(second),
        (true, false) => Some(first),
        (false, false) => None,
    }
}
