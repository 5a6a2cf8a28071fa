//! Natural loops, and how they nest.

use super::{Cfg, spans::Span};
use crate::ir::{BlockId, Body, Module};

/// A loop within its function. An outer loop has a lower id than those inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoopId(u32);

impl LoopId {
    /// The loop's index, for side tables.
    #[inline]
    pub const fn index(self) -> usize {
        self.0 as usize
    }
}

/// A header, and the blocks from which a path leads to a latch without passing the header.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loop {
    /// The only block by which the loop is entered.
    pub header: BlockId,
    /// The loop directly around it.
    pub parent: Option<LoopId>,
    /// How many loops its header is in: 1 for an outermost loop.
    pub depth: u32,
    /// The blocks that branch back to the header, in order, once each.
    pub latches: Vec<BlockId>,
}

/// The loops of one body. A cycle with more than one entry is no loop.
#[derive(Clone, Debug)]
pub struct Loops {
    loops: Vec<Loop>,
    /// By block.
    innermost: Vec<Option<LoopId>>,
    /// By loop, its place in the forest of loops.
    spans: Vec<Span>,
    /// Sorted by depth and then by place, to find the loop at some depth around another.
    by_depth: Vec<LoopId>,
}

impl Loops {
    /// Analyses a body.
    pub fn new(_module: &Module, body: &Body, cfg: &Cfg) -> Self {
        let headers = cfg.reverse_postorder().iter();
        let mut loops: Vec<Loop> = headers.filter_map(|&block| loop_at(cfg, block)).collect();
        let innermost = gather_blocks(&mut loops, body, cfg);
        for index in 0..loops.len() {
            if let Some(parent) = loops[index].parent {
                loops[index].depth = loops[parent.index()].depth + 1;
            }
        }
        let spans = Span::of_forest(loops.len(), |index| loops[index].parent.map(LoopId::index));
        let mut by_depth: Vec<LoopId> = (0..loops.len() as u32).map(LoopId).collect();
        by_depth.sort_unstable_by_key(|id| (loops[id.index()].depth, spans[id.index()].first));
        Self {
            loops,
            innermost,
            spans,
            by_depth,
        }
    }

    /// How many loops there are.
    pub fn len(&self) -> usize {
        self.loops.len()
    }

    /// Whether there is no loop.
    pub fn is_empty(&self) -> bool {
        self.loops.is_empty()
    }

    /// Every loop with its id, each before those inside it.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (LoopId, &Loop)> + ExactSizeIterator {
        (0..self.loops.len() as u32).map(LoopId).zip(&self.loops)
    }

    /// The innermost loop that a block is in.
    #[inline]
    pub fn innermost(&self, block: BlockId) -> Option<LoopId> {
        self.innermost[block.index()]
    }

    /// The loop whose header a block is.
    #[inline]
    pub fn headed_by(&self, block: BlockId) -> Option<LoopId> {
        self.innermost(block).filter(|&id| self[id].header == block)
    }

    /// How many loops a block is in.
    #[inline]
    pub fn depth(&self, block: BlockId) -> u32 {
        self.innermost(block).map_or(0, |id| self[id].depth)
    }

    /// Whether a block is in a loop, or in one inside it.
    #[inline]
    pub fn contains(&self, id: LoopId, block: BlockId) -> bool {
        let is_inside = |inner: LoopId| self.spans[id.index()].contains(self.spans[inner.index()]);
        self.innermost(block).is_some_and(is_inside)
    }

    /// The outermost loop that holds `from` and not `to`. `from` must branch to `to`, or be its
    /// immediate dominator, so that the only loop entered on the way is one that `to` heads.
    pub(super) fn outermost_left(&self, from: BlockId, to: BlockId) -> Option<LoopId> {
        let inner = self.innermost(from)?;
        let is_entered = self
            .headed_by(to)
            .is_some_and(|id| !self.contains(id, from));
        let depth = self.depth(to) + 1 - u32::from(is_entered);
        if depth > self[inner].depth {
            return None;
        }
        let place = |id: LoopId| self.spans[id.index()].first;
        let is_not_past = |&id: &LoopId| (self[id].depth, place(id)) <= (depth, place(inner));
        Some(self.by_depth[self.by_depth.partition_point(is_not_past) - 1])
    }
}

impl std::ops::Index<LoopId> for Loops {
    type Output = Loop;

    #[inline]
    fn index(&self, id: LoopId) -> &Loop {
        &self.loops[id.index()]
    }
}

fn loop_at(cfg: &Cfg, header: BlockId) -> Option<Loop> {
    let is_latch = |&from: &BlockId| cfg.is_reachable(from) && cfg.dominates(header, from);
    let predecessors = cfg.predecessors(header).iter().copied();
    let mut latches: Vec<BlockId> = predecessors.filter(is_latch).collect();
    latches.dedup();
    (!latches.is_empty()).then_some(Loop {
        header,
        parent: None,
        depth: 1,
        latches,
    })
}

/// Gives each loop its parent, and each block its innermost loop.
///
/// It walks back from the latches, inner loops first. A finished loop is collapsed into its
/// header, so that no block is walked twice.
fn gather_blocks(loops: &mut [Loop], body: &Body, cfg: &Cfg) -> Vec<Option<LoopId>> {
    let mut innermost: Vec<Option<LoopId>> = vec![None; body.blocks.len()];
    if loops.is_empty() {
        return innermost;
    }
    let mut collapsed_into: Vec<BlockId> = body.block_ids().into_iter().collect();
    let mut pending = Vec::new();
    for id in (0..loops.len() as u32).rev().map(LoopId) {
        let header = loops[id.index()].header;
        innermost[header.index()] = Some(id);
        pending.extend(&loops[id.index()].latches);
        while let Some(block) = pending.pop() {
            let block = representative(&mut collapsed_into, block);
            if block == header || !cfg.is_reachable(block) {
                continue;
            }
            collapsed_into[block.index()] = header;
            match innermost[block.index()] {
                Some(inner) => loops[inner.index()].parent = Some(id),
                None => innermost[block.index()] = Some(id),
            }
            pending.extend(cfg.predecessors(block));
        }
    }
    innermost
}

/// The `find` of union-find, with path halving.
fn representative(collapsed_into: &mut [BlockId], mut block: BlockId) -> BlockId {
    while collapsed_into[block.index()] != block {
        let grandparent = collapsed_into[collapsed_into[block.index()].index()];
        collapsed_into[block.index()] = grandparent;
        block = grandparent;
    }
    block
}
