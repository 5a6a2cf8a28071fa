//! A function's control flow: predecessors, dominance and loops.

use super::{BlockId, Body, InstructionId, Module};

const NONE: u32 = u32::MAX;

/// The control flow graph of one body. It takes near-linear time to build, and recurses nowhere.
#[derive(Clone, Debug)]
pub struct Cfg {
    /// For each block, where its predecessors start; one more entry ends the last block's.
    starts: Vec<u32>,
    predecessors: Vec<BlockId>,
    /// For each block, its span in a walk of the dominator tree; `None` if it is unreachable.
    spans: Vec<Option<Span>>,
    /// The edges that a depth-first search finds to lead back to an open block.
    retreating: Vec<(BlockId, BlockId)>,
}

#[derive(Clone, Copy, Debug)]
struct Span {
    first: u32,
    len: u32,
}

/// The reachable blocks in depth-first order.
struct Search {
    blocks: Vec<BlockId>,
    /// By position in `blocks`, the position of the block from which it was reached.
    parents: Vec<u32>,
    /// By block, its position in `blocks`.
    positions: Vec<u32>,
    retreating: Vec<(BlockId, BlockId)>,
}

impl Cfg {
    /// Analyses a body.
    pub fn new(module: &Module, body: &Body) -> Self {
        // Most shaders' functions are one block.
        if body.blocks.len() == 1 && module.successors(body, BlockId::new(0)).next().is_none() {
            return Self {
                starts: vec![0; 2],
                predecessors: Vec::new(),
                spans: vec![Some(Span { first: 0, len: 1 })],
                retreating: Vec::new(),
            };
        }
        let edges = || {
            let from = |from| module.successors(body, from).map(move |to| (from, to));
            body.block_ids().into_iter().flat_map(from)
        };
        // A counting sort of the edges by target, which leaves each count as the next one's start.
        let mut starts = vec![0; body.blocks.len() + 2];
        edges().for_each(|(_, to)| starts[to.index() + 2] += 1);
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        let mut predecessors = vec![BlockId::new(0); starts[starts.len() - 1] as usize];
        for (from, to) in edges() {
            predecessors[starts[to.index() + 1] as usize] = from;
            starts[to.index() + 1] += 1;
        }
        let search = Search::new(module, body);
        let mut cfg = Self {
            starts,
            predecessors,
            spans: vec![None; body.blocks.len()],
            retreating: Vec::new(),
        };
        cfg.number_tree(&search.blocks, &cfg.immediate_dominators(&search));
        cfg.retreating = search.retreating;
        cfg
    }

    /// The blocks that branch to a block, in order, once for each edge.
    #[inline]
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors
            [self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    /// Whether any path leads from the entry to the block.
    #[inline]
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.spans[block.index()].is_some()
    }

    /// Whether every path from the entry to `later` passes `earlier`. A block dominates itself,
    /// and every block dominates one that is unreachable.
    #[inline]
    pub fn dominates(&self, earlier: BlockId, later: BlockId) -> bool {
        match (self.spans[earlier.index()], self.spans[later.index()]) {
            (_, None) => true,
            (None, _) => false,
            (Some(outer), Some(inner)) => inner.first.wrapping_sub(outer.first) < outer.len,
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
    pub fn tree_order(&self, block: BlockId) -> Option<u32> {
        Some(self.spans[block.index()]?.first)
    }

    /// An edge that closes a loop with more than one entry, if there is such a loop.
    pub fn irreducible_edge(&self) -> Option<(BlockId, BlockId)> {
        self.retreating
            .iter()
            .copied()
            .find(|&(from, to)| !self.dominates(to, from))
    }

    /// An edge that closes a loop which nothing leaves, if there is such a loop.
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

    /// Lengauer and Tarjan's algorithm, with path compression, on positions in the search.
    fn immediate_dominators(&self, search: &Search) -> Vec<u32> {
        let count = search.blocks.len();
        let own = |position| Vertex {
            semi: position,
            least: position,
            ancestor: NONE,
            bucket: NONE,
            next: NONE,
        };
        let mut forest = Forest {
            vertices: (0..count as u32).map(own).collect(),
            path: Vec::new(),
        };
        let mut dominators = vec![0; count];
        for vertex in (1..count).rev() {
            for predecessor in self.predecessors(search.blocks[vertex]) {
                let position = search.positions[predecessor.index()];
                if position != NONE {
                    let least = forest.least_on_path(position);
                    forest.vertices[vertex].semi =
                        forest.semi(least).min(forest.vertices[vertex].semi);
                }
            }
            let (semi, parent) = (forest.vertices[vertex].semi, search.parents[vertex]);
            forest.vertices[vertex].next =
                std::mem::replace(&mut forest.vertices[semi as usize].bucket, vertex as u32);
            forest.vertices[vertex].ancestor = parent;
            let mut waiting = std::mem::replace(&mut forest.vertices[parent as usize].bucket, NONE);
            while waiting != NONE {
                let least = forest.least_on_path(waiting);
                dominators[waiting as usize] = if forest.semi(least) < forest.semi(waiting) {
                    least
                } else {
                    parent
                };
                waiting = forest.vertices[waiting as usize].next;
            }
        }
        for vertex in 1..count {
            if dominators[vertex] != forest.vertices[vertex].semi {
                dominators[vertex] = dominators[dominators[vertex] as usize];
            }
        }
        dominators
    }

    /// A dominator comes earlier in the search than what it dominates, so two passes suffice.
    fn number_tree(&mut self, blocks: &[BlockId], dominators: &[u32]) {
        let mut sizes = vec![1; blocks.len()];
        (1..blocks.len())
            .rev()
            .for_each(|vertex| sizes[dominators[vertex] as usize] += sizes[vertex]);
        let mut next_free = vec![0; blocks.len()];
        for (vertex, block) in blocks.iter().enumerate() {
            let first = next_free[dominators[vertex] as usize];
            next_free[dominators[vertex] as usize] += sizes[vertex];
            next_free[vertex] = first + 1;
            self.spans[block.index()] = Some(Span {
                first,
                len: sizes[vertex],
            });
        }
    }
}

impl Search {
    fn new(module: &Module, body: &Body) -> Self {
        let entry = BlockId::new(0);
        let mut search = Self {
            blocks: Vec::with_capacity(body.blocks.len()),
            parents: Vec::with_capacity(body.blocks.len()),
            positions: vec![NONE; body.blocks.len()],
            retreating: Vec::new(),
        };
        search.blocks.push(entry);
        search.parents.push(0);
        search.positions[0] = 0;
        let mut is_finished = vec![false; body.blocks.len()];
        let mut open = vec![(entry, module.successors(body, entry))];
        while let Some((from, successors)) = open.last_mut() {
            let Some(to) = successors.next() else {
                is_finished[from.index()] = true;
                open.pop();
                continue;
            };
            if search.positions[to.index()] == NONE {
                search.positions[to.index()] = search.blocks.len() as u32;
                search.parents.push(search.positions[from.index()]);
                search.blocks.push(to);
                open.push((to, module.successors(body, to)));
            } else if !is_finished[to.index()] {
                search.retreating.push((*from, to));
            }
        }
        search
    }
}

#[derive(Clone, Copy)]
struct Vertex {
    /// Its semidominator.
    semi: u32,
    /// The vertex with the least semidominator on the way up to `ancestor`.
    least: u32,
    ancestor: u32,
    /// The first of the vertices whose semidominator this is, and the next after this one.
    bucket: u32,
    next: u32,
}

struct Forest {
    vertices: Vec<Vertex>,
    path: Vec<u32>,
}

impl Forest {
    fn semi(&self, vertex: u32) -> u32 {
        self.vertices[vertex as usize].semi
    }

    fn least_on_path(&mut self, start: u32) -> u32 {
        let mut vertex = start;
        while let ancestor = self.vertices[vertex as usize].ancestor
            && ancestor != NONE
            && self.vertices[ancestor as usize].ancestor != NONE
        {
            self.path.push(vertex);
            vertex = ancestor;
        }
        while let Some(below) = self.path.pop() {
            let (above, own) = (
                self.vertices[vertex as usize],
                self.vertices[below as usize].least,
            );
            self.vertices[below as usize].least = if self.semi(above.least) < self.semi(own) {
                above.least
            } else {
                own
            };
            self.vertices[below as usize].ancestor = above.ancestor;
            vertex = below;
        }
        self.vertices[start as usize].least
    }
}
