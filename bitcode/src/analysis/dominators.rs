//! The dominator tree of a graph, which may be a body's blocks or those with their edges turned.

use super::spans::Span;
use crate::ir::BlockId;

const NONE: u32 = u32::MAX;

pub(super) trait Graph {
    fn len(&self) -> usize;
    fn root(&self) -> BlockId;
    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId>;
    fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId>;
}

/// A block's place in a dominator tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct TreeNode {
    pub parent: Option<BlockId>,
    pub span: Span,
}

/// A depth-first search from the root.
pub(super) struct Search {
    /// The blocks in the order in which they were reached.
    blocks: Vec<BlockId>,
    /// By position in `blocks`, the position of the block from which it was reached.
    parents: Vec<u32>,
    /// By block, its position in `blocks`.
    positions: Vec<u32>,
    pub postorder: Vec<BlockId>,
    /// The edges that lead back to a block that was still open.
    pub retreating: Vec<(BlockId, BlockId)>,
}

impl Search {
    pub fn new(graph: &impl Graph) -> Self {
        let root = graph.root();
        let mut search = Self {
            blocks: Vec::with_capacity(graph.len()),
            parents: Vec::with_capacity(graph.len()),
            positions: vec![NONE; graph.len()],
            postorder: Vec::with_capacity(graph.len()),
            retreating: Vec::new(),
        };
        search.blocks.push(root);
        search.parents.push(0);
        search.positions[root.index()] = 0;
        let mut is_finished = vec![false; graph.len()];
        let mut open = vec![(root, graph.successors(root))];
        while let Some((from, successors)) = open.last_mut() {
            let Some(to) = successors.next() else {
                is_finished[from.index()] = true;
                search.postorder.push(*from);
                open.pop();
                continue;
            };
            if search.positions[to.index()] == NONE {
                search.positions[to.index()] = search.blocks.len() as u32;
                search.parents.push(search.positions[from.index()]);
                search.blocks.push(to);
                open.push((to, graph.successors(to)));
            } else if !is_finished[to.index()] {
                search.retreating.push((*from, to));
            }
        }
        search
    }

    /// By block, its place in the dominator tree; `None` if the search did not reach it.
    pub fn dominator_tree(&self, graph: &impl Graph) -> Vec<Option<TreeNode>> {
        let dominators = self.immediate_dominators(graph);
        let parent = |position: usize| (position > 0).then(|| dominators[position] as usize);
        let spans = Span::of_forest(self.blocks.len(), parent);
        let mut tree = vec![None; graph.len()];
        for (position, block) in self.blocks.iter().enumerate() {
            tree[block.index()] = Some(TreeNode {
                parent: parent(position).map(|parent| self.blocks[parent]),
                span: spans[position],
            });
        }
        tree
    }

    /// Lengauer and Tarjan's algorithm, with path compression, on positions in the search.
    fn immediate_dominators(&self, graph: &impl Graph) -> Vec<u32> {
        let count = self.blocks.len();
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
            for predecessor in graph.predecessors(self.blocks[vertex]) {
                let position = self.positions[predecessor.index()];
                if position != NONE {
                    let least = forest.least_on_path(position);
                    forest.vertices[vertex].semi =
                        forest.semi(least).min(forest.vertices[vertex].semi);
                }
            }
            let (semi, parent) = (forest.vertices[vertex].semi, self.parents[vertex]);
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
