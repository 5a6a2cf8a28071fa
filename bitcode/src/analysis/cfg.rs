//! A function's control flow: predecessors, reachability and dominance.

use super::dominators::{Graph, Search, TreeNode};
use super::{groups::Groups, spans::Span};
use crate::ir::{BlockId, Body, InstructionId, Module};

const ENTRY: BlockId = BlockId::new(0);

/// The control flow graph of one body. It takes near-linear time to build, and recurses nowhere.
#[derive(Clone, Debug)]
pub struct Cfg {
    predecessors: Groups<BlockId>,
    /// For each block, its place in the dominator tree; `None` if it is unreachable.
    tree: Vec<Option<TreeNode>>,
    reverse_postorder: Vec<BlockId>,
    /// The edges that a depth-first search finds to lead back to an open block.
    retreating: Vec<(BlockId, BlockId)>,
}

struct Forward<'a> {
    module: &'a Module,
    body: &'a Body,
    predecessors: &'a Groups<BlockId>,
}

impl Graph for Forward<'_> {
    fn len(&self) -> usize {
        self.body.blocks.len()
    }

    fn root(&self) -> BlockId {
        ENTRY
    }

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.module.successors(self.body, block)
    }

    fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.predecessors[block.index()].iter().copied()
    }
}

impl Cfg {
    /// Analyses a body.
    pub fn new(module: &Module, body: &Body) -> Self {
        // Most shaders' functions are one block.
        if body.blocks.len() == 1 && module.successors(body, ENTRY).next().is_none() {
            let span = Span { first: 0, len: 1 };
            return Self {
                predecessors: Groups::new(1, std::iter::empty),
                tree: vec![Some(TreeNode { parent: None, span })],
                reverse_postorder: vec![ENTRY],
                retreating: Vec::new(),
            };
        }
        let predecessors = Groups::new(body.blocks.len(), || {
            let edges_from = |from| {
                module
                    .successors(body, from)
                    .map(move |to| (to.index(), from))
            };
            body.block_ids().into_iter().flat_map(edges_from)
        });
        let graph = Forward {
            module,
            body,
            predecessors: &predecessors,
        };
        let mut search = Search::new(&graph);
        let tree = search.dominator_tree(&graph);
        search.postorder.reverse();
        Self {
            predecessors,
            tree,
            reverse_postorder: search.postorder,
            retreating: search.retreating,
        }
    }

    /// The blocks that branch to a block, in order, once for each edge.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block.index()]
    }

    /// Whether any path leads from the entry to the block.
    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.tree[block.index()].is_some()
    }

    /// The reachable blocks, each before its successors, but for the edges that close loops.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    /// The last other block that every path to a block passes. The entry has none, and nor has
    /// an unreachable block.
    #[inline]
    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        self.tree[block.index()]?.parent
    }

    /// How many reachable blocks a block dominates.
    pub(super) fn dominated_count(&self, block: BlockId) -> u32 {
        self.tree[block.index()].map_or(0, |node| node.span.len)
    }

    /// Whether every path from the entry to `later` passes `earlier`. A block dominates itself,
    /// and every block dominates one that is unreachable.
    #[inline]
    pub fn dominates(&self, earlier: BlockId, later: BlockId) -> bool {
        match (self.tree[earlier.index()], self.tree[later.index()]) {
            (_, None) => true,
            (None, _) => false,
            (Some(outer), Some(inner)) => outer.span.contains(inner.span),
        }
    }

    /// As [`dominates`](Self::dominates), but an instruction does not dominate itself.
    pub fn instruction_dominates(
        &self,
        body: &Body,
        earlier: InstructionId,
        later: InstructionId,
    ) -> bool {
        let (first, second) = (body.block_of(earlier), body.block_of(later));
        if first == second && self.is_reachable(second) {
            earlier < later
        } else {
            self.dominates(first, second)
        }
    }

    /// A block's place in a walk of the dominator tree, in which those that it dominates follow
    /// it directly. `None` if it is unreachable.
    #[doc(hidden)]
    pub fn tree_order(&self, block: BlockId) -> Option<u32> {
        Some(self.tree[block.index()]?.span.first)
    }

    /// An edge that closes a loop with more than one entry, if there is such a loop.
    pub fn irreducible_edge(&self) -> Option<(BlockId, BlockId)> {
        self.retreating
            .iter()
            .copied()
            .find(|&(from, to)| !self.dominates(to, from))
    }

    /// An edge that closes a loop which nothing leaves, if there is such a loop.
    #[doc(hidden)]
    pub fn endless_edge(&self, module: &Module, body: &Body) -> Option<(BlockId, BlockId)> {
        self.retreating.first()?;
        let is_exit = |&block: &BlockId| module.successors(body, block).next().is_none();
        let mut pending: Vec<BlockId> = body.block_ids().into_iter().filter(is_exit).collect();
        let mut can_leave = vec![false; body.blocks.len()];
        while let Some(block) = pending.pop() {
            if !std::mem::replace(&mut can_leave[block.index()], true) {
                pending.extend(self.predecessors(block));
            }
        }
        self.retreating
            .iter()
            .copied()
            .find(|(from, _)| !can_leave[from.index()])
    }
}
