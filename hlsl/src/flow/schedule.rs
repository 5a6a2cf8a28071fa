//! Orders the nodes of each block, and decides which are folded into the one that uses them.

use super::Code;
use crate::graph::{BinaryOp, Effect, Graph, Node, NodeId, Op, UnaryOp};
use crate::types::{Scalar, Ty};
use dxil_bitcode::analysis::Structure;
use dxil_bitcode::ir::BlockId;
use smallvec::SmallVec;

/// The usual length of an identifier.
pub const NAME_LENGTH: u32 = 8;
/// The length of an expression above which its operands get variables.
pub const MOST_LENGTH: u32 = 72;
/// The length below which a variable would save nothing.
const SHORT_LENGTH: u32 = 24;

#[derive(Clone, Default)]
pub struct Block {
    pub phis: Vec<NodeId>,
    /// The variables and effects in order, and last the exit.
    pub statements: Vec<NodeId>,
    /// Whether a loop that is around it goes on from it.
    closes_loop: bool,
    pub successor_count: u32,
    /// How many writes it has.
    last_epoch: u32,
}

/// What is known of a node together with all that is folded into it.
#[derive(Clone, Copy, Default)]
struct Expression {
    length: u32,
    /// It reads memory or other lanes, as they are after this many writes of its block.
    epoch: Option<u32>,
    /// It must not be evaluated by fewer lanes, as the right side of `&&` is.
    is_pinned: bool,
    is_folded: bool,
}

/// Where an expression would be evaluated.
#[derive(Clone, Copy)]
struct User {
    block: usize,
    epoch: u32,
    is_precise: bool,
    most_length: u32,
}

pub fn own_length(node: &Node) -> u32 {
    let commas = 2 * node.args.len() as u32;
    match node.op {
        Op::Constant(_) | Op::Binary(_) | Op::Swizzle(_) => 4,
        Op::Name(_) | Op::Member(_) | Op::Select | Op::Convert | Op::Bitcast | Op::Truncate => {
            NAME_LENGTH
        }
        Op::Intrinsic(name)
        | Op::Shuffle(name)
        | Op::Call(name)
        | Op::Method(name)
        | Op::TypedMethod(name)
        | Op::Accessor(name) => name.len() as u32 + commas,
        Op::Pack | Op::Function(_) => NAME_LENGTH + commas,
        Op::NonUniform => "NonUniformResourceIndex()".len() as u32,
        _ => 1,
    }
}

/// By block.
pub fn blocks(code: &mut Code, structure: &Structure) -> Vec<Block> {
    let graph = &code.graph;
    let counts = graph.use_counts();
    let live: Vec<_> = graph
        .ids()
        .filter(|&id| counts[id.index()] > 0 && graph[id].site.is_some())
        .collect();
    let mut blocks = vec![Block::default(); graph.predecessors.len()];
    for (to, predecessors) in graph.predecessors.iter().enumerate() {
        for &from in predecessors {
            blocks[from as usize].successor_count += 1;
            blocks[from as usize].closes_loop |= structure
                .cfg()
                .dominates(BlockId::new(to), BlockId::new(from as usize));
        }
    }
    for &id in &live {
        let block = &mut blocks[block_of(graph, id)];
        if graph[id].op == Op::Phi {
            &mut block.phis
        } else {
            &mut block.statements
        }
        .push(id);
    }
    order(graph, &mut blocks);

    let mut folder = Folder::new(graph, structure, &live);
    for block in structure.order() {
        blocks[block.index()].last_epoch = folder.fold_block(block.index(), &blocks[block.index()]);
    }
    for (to, block) in blocks.iter().enumerate() {
        block
            .phis
            .iter()
            .for_each(|&phi| folder.fold_into_phi(phi, to, &blocks));
    }
    let expressions = folder.expressions;
    for block in &mut blocks {
        block
            .statements
            .retain(|id| !expressions[id.index()].is_folded);
    }
    for &id in &live {
        let is_unused_result = code.graph[id].is_root()
            && counts[id.index()] == 1
            && code.graph[id].op != Op::Variable;
        if !expressions[id.index()].is_folded && code.graph[id].ty != Ty::Void && !is_unused_result
        {
            code.set_holder(id, id);
        }
    }
    live.into_iter().for_each(|id| push_negation_in(code, id));
    blocks
}

/// `!(a == b)` is `a != b`.
fn push_negation_in(code: &mut Code, id: NodeId) {
    let node = &code.graph[id];
    if node.op == Op::Unary(UnaryOp::Not) && node.ty.scalar() == Scalar::BOOL {
        let negated = code.not(node.args[0]);
        if let Some(simpler) = code.inline(negated).cloned() {
            let node = &mut code.graph[id];
            (node.op, node.args, node.sign) = (simpler.op, simpler.args, simpler.sign);
            node.is_precise |= simpler.is_precise;
        }
    }
}

fn block_of(graph: &Graph, id: NodeId) -> usize {
    graph[id].site.map_or(0, |site| site.block as usize)
}

/// Keeps the order of the code as far as vectors allow. What the next iteration of a loop starts
/// with comes last, so that it can take the variable of what this one started with.
fn order(graph: &Graph, blocks: &mut [Block]) {
    let mut is_late = vec![false; graph.len()];
    for (to, block) in blocks.iter().enumerate() {
        for &phi in &block.phis {
            for (&operand, &from) in graph[phi].args.iter().zip(&graph.predecessors[to]) {
                let node = &graph[operand];
                is_late[operand.index()] |= blocks[from as usize].closes_loop
                    && node.effect == Effect::None
                    && block_of(graph, operand) == from as usize;
            }
        }
    }
    let mut is_visited = vec![false; graph.len()];
    let mut pending = Vec::new();
    for (number, block) in blocks.iter_mut().enumerate() {
        let mut nodes = std::mem::take(&mut block.statements);
        nodes.sort_by_cached_key(|&id| {
            (
                matches!(graph[id].op, Op::Exit),
                is_late[id.index()],
                graph[id].site.map(|site| (site.epoch, site.position)),
                id,
            )
        });
        pending.extend(nodes.into_iter().rev().map(|id| (id, false)));
        while let Some((id, is_ready)) = pending.pop() {
            if is_ready {
                block.statements.push(id);
            } else if !std::mem::replace(&mut is_visited[id.index()], true) {
                pending.push((id, true));
                for &arg in graph[id].args.iter().rev() {
                    graph.visit_sited(arg, &mut |operand| {
                        if block_of(graph, operand) == number && graph[operand].op != Op::Phi {
                            pending.push((operand, false));
                        }
                    });
                }
            }
        }
    }
}

struct Folder<'a> {
    graph: &'a Graph,
    structure: &'a Structure,
    /// All by node.
    mentions: Vec<u32>,
    /// What a derivative is taken of must not sink into a branch that its neighbours may skip.
    feeds_other_lanes: Vec<bool>,
    expressions: Vec<Expression>,
}

impl<'a> Folder<'a> {
    fn new(graph: &'a Graph, structure: &'a Structure, live: &[NodeId]) -> Self {
        let mut mentions = vec![0; graph.len()];
        for &arg in live.iter().flat_map(|&id| &graph[id].args) {
            graph.visit_sited(arg, &mut |operand| mentions[operand.index()] += 1);
        }
        let looks_across = |node: &Node| {
            node.effect == Effect::Convergent
                || node.effect == Effect::Write
                    && matches!(node.op, Op::Method(name) if name.contains("Sample"))
        };
        let mut pending: Vec<_> = live
            .iter()
            .copied()
            .filter(|&id| looks_across(&graph[id]))
            .collect();
        let mut feeds_other_lanes = vec![false; graph.len()];
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut feeds_other_lanes[id.index()], true)
                && graph[id].op != Op::Phi
            {
                pending.extend(&graph[id].args);
            }
        }
        Self {
            graph,
            structure,
            mentions,
            feeds_other_lanes,
            expressions: vec![Expression::default(); graph.len()],
        }
    }

    fn fold_block(&mut self, number: usize, block: &Block) -> u32 {
        let mut epoch = 0;
        for &id in &block.statements {
            let node = &self.graph[id];
            let is_lazy = node.op == Op::Select
                || matches!(node.op, Op::Binary(BinaryOp::And | BinaryOp::Or))
                    && node.ty == Ty::BOOL;
            // The lanes of a vector read best when they are written alike.
            let most_length = match node.op {
                Op::Pack => 2 * MOST_LENGTH,
                Op::Store => 2 * MOST_LENGTH + SHORT_LENGTH,
                _ => MOST_LENGTH,
            };
            let operands = node
                .args
                .iter()
                .enumerate()
                .map(|(at, &arg)| (arg, is_lazy && at > 0));
            let mut expression = self.fold(
                own_length(node),
                operands,
                User {
                    block: number,
                    epoch,
                    is_precise: node.is_precise,
                    most_length,
                },
            );
            expression.is_pinned |= node.effect == Effect::Convergent;
            if node.effect != Effect::None {
                expression.epoch = Some(epoch);
            }
            self.expressions[id.index()] = expression;
            epoch += u32::from(node.effect == Effect::Write);
        }
        epoch
    }

    fn fold_into_phi(&mut self, phi: NodeId, to: usize, blocks: &[Block]) {
        for (&operand, &from) in self.graph[phi]
            .args
            .iter()
            .zip(&self.graph.predecessors[to])
        {
            let source = &blocks[from as usize];
            let is_conditional = source.successor_count > 1;
            // A value that is worked out after a loop's test would keep it from being a `do`.
            if !(is_conditional
                && source.closes_loop
                && self.graph[operand].site.is_some()
                && block_of(self.graph, operand) == from as usize)
            {
                self.fold(
                    0,
                    [(operand, is_conditional)].into_iter(),
                    User {
                        block: from as usize,
                        epoch: source.last_epoch,
                        is_precise: false,
                        most_length: 2 * MOST_LENGTH,
                    },
                );
            }
        }
    }

    /// Folds in what it can of some operands, each with whether it is evaluated only sometimes.
    fn fold(
        &mut self,
        mut length: u32,
        operands: impl Iterator<Item = (NodeId, bool)>,
        user: User,
    ) -> Expression {
        let mut candidates = SmallVec::<[NodeId; 8]>::new();
        for (operand, is_conditional) in operands {
            length = length.saturating_add(self.spelled_length(operand));
            self.graph.visit_sited(operand, &mut |id| {
                candidates.extend(self.can_fold(id, user, is_conditional).then_some(id))
            });
        }
        candidates.sort_by_key(|id| self.expressions[id.index()].length);
        let mut result = Expression {
            length,
            ..Expression::default()
        };
        for id in candidates {
            let operand = &mut self.expressions[id.index()];
            let longer = result
                .length
                .saturating_add(operand.length)
                .saturating_sub(NAME_LENGTH);
            // A statement that only passes a value on may be as long as that value's own would be.
            if longer <= user.most_length
                || operand.length < SHORT_LENGTH
                || result.length < SHORT_LENGTH
                    && operand.length > MOST_LENGTH - SHORT_LENGTH
                    && longer <= MOST_LENGTH + SHORT_LENGTH / 2
            {
                operand.is_folded = true;
                result = Expression {
                    length: longer.max(operand.length + 1),
                    epoch: result.epoch.or(operand.epoch),
                    is_pinned: result.is_pinned || operand.is_pinned,
                    is_folded: false,
                };
            }
        }
        result
    }

    fn spelled_length(&self, id: NodeId) -> u32 {
        let node = &self.graph[id];
        match node.site {
            Some(_) => NAME_LENGTH,
            None => node.args.iter().fold(own_length(node), |sum, &arg| {
                sum.saturating_add(self.spelled_length(arg))
            }),
        }
    }

    fn can_fold(&self, id: NodeId, user: User, is_conditional: bool) -> bool {
        let (node, expression) = (&self.graph[id], self.expressions[id.index()]);
        let is_value =
            !matches!(node.op, Op::Phi | Op::Variable | Op::Aggregate) && !node.is_root();
        let is_wanted = self.mentions[id.index()] == 1
            && node.name.is_none()
            && (user.is_precise || !node.is_precise);
        // Length 0 is that of a node that has yet to be met, in code that uses a value too soon.
        if !is_value
            || !is_wanted
            || expression.length == 0
            || is_conditional && expression.is_pinned
        {
            return false;
        }
        let (home, away) = (
            BlockId::new(block_of(self.graph, id)),
            BlockId::new(user.block),
        );
        if home == away {
            return expression.epoch.is_none_or(|epoch| epoch == user.epoch);
        }
        let loops = self.structure.loops();
        let is_cheap_in_loop =
            expression.length < SHORT_LENGTH && loops.depth(away) > loops.depth(home);
        let is_near = self.structure.enclosing_loop(home) == self.structure.enclosing_loop(away)
            || is_cheap_in_loop;
        expression.epoch.is_none()
            && is_near
            && !self.feeds_other_lanes[id.index()]
            && self.structure.cfg().dominates(home, away)
    }
}
