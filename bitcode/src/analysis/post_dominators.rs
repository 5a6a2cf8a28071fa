//! Which blocks lie on every way out of a function.

use super::Cfg;
use super::dominators::{Graph, Search, TreeNode};
use crate::ir::{BlockId, Body, Module};

/// The post-dominator tree of one body. A path ends at any block that has no successors.
#[derive(Clone, Debug)]
pub struct PostDominators {
    /// By block, and last for the end of all paths; `None` where no path ends.
    tree: Vec<Option<TreeNode>>,
}

/// The body with its edges turned, and one more block that stands for the end of all paths.
struct Backward<'a> {
    module: &'a Module,
    body: &'a Body,
    cfg: &'a Cfg,
    exits: Vec<BlockId>,
}

impl Graph for Backward<'_> {
    fn len(&self) -> usize {
        self.body.blocks.len() + 1
    }

    fn root(&self) -> BlockId {
        BlockId::new(self.body.blocks.len())
    }

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let blocks = if block == self.root() {
            &self.exits
        } else {
            self.cfg.predecessors(block)
        };
        blocks.iter().copied()
    }

    fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        let mut successors = self.module.successors(self.body, block);
        let first = successors.next().unwrap_or(self.root());
        std::iter::once(first).chain(successors)
    }
}

impl PostDominators {
    /// Analyses a body.
    pub fn new(module: &Module, body: &Body, cfg: &Cfg) -> Self {
        let is_exit = |&block: &BlockId| module.successors(body, block).next().is_none();
        let graph = Backward {
            module,
            body,
            cfg,
            exits: body.block_ids().into_iter().filter(is_exit).collect(),
        };
        Self {
            tree: Search::new(&graph).dominator_tree(&graph),
        }
    }

    /// The first other block that every path from a block to an end passes, if there is one.
    pub fn immediate(&self, block: BlockId) -> Option<BlockId> {
        let end = BlockId::new(self.tree.len() - 1);
        let parent = self.tree[block.index()]?.parent;
        parent.filter(|&parent| parent != end)
    }

    /// Whether every path from `earlier` to an end passes `later`. Every block post-dominates
    /// itself. No other post-dominates one from which no path ends.
    pub fn post_dominates(&self, later: BlockId, earlier: BlockId) -> bool {
        match (self.tree[later.index()], self.tree[earlier.index()]) {
            (Some(outer), Some(inner)) => outer.span.contains(inner.span),
            _ => later == earlier,
        }
    }
}
