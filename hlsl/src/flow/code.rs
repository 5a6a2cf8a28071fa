//! The expressions of a function, and which of its nodes are variables.

use super::Statement;
use crate::graph::{BinaryOp, Effect, Graph, Node, NodeId, Op, UnaryOp};
use crate::types::{Scalar, Ty};
use rustc_hash::FxHashSet;

/// A node with a holder stands for that variable. Any other is written out where it is used.
pub struct Code {
    pub graph: Graph,
    holders: Vec<Option<NodeId>>,
    /// The variables that stand for more than one phi.
    pub(super) merged: FxHashSet<NodeId>,
    /// The scopes whose statements have been nested as far as they go.
    pub(super) nested: FxHashSet<super::Label>,
}

impl Code {
    pub(super) fn new(graph: Graph) -> Self {
        Self {
            holders: vec![None; graph.len()],
            graph,
            merged: FxHashSet::default(),
            nested: FxHashSet::default(),
        }
    }

    pub fn holder(&self, id: NodeId) -> Option<NodeId> {
        self.holders.get(id.index()).copied().flatten()
    }

    pub(super) fn set_holder(&mut self, id: NodeId, holder: NodeId) {
        if self.holders.len() <= id.index() {
            self.holders.resize(id.index() + 1, None);
        }
        self.holders[id.index()] = Some(holder);
    }

    pub(super) fn new_variable(&mut self, ty: Ty) -> NodeId {
        let variable = self.graph.fresh(Node::new(Op::Variable, ty, &[]));
        self.set_holder(variable, variable);
        variable
    }

    /// The node, unless it is a variable.
    pub fn inline(&self, id: NodeId) -> Option<&Node> {
        self.holder(id).is_none().then(|| &self.graph[id])
    }

    /// The operands of an expression that does `op`.
    pub fn operands<const N: usize>(&self, id: NodeId, op: Op) -> Option<[NodeId; N]> {
        self.inline(id).filter(|node| node.op.is(op))?.args[..]
            .try_into()
            .ok()
    }

    pub fn visit_variables(&self, id: NodeId, visit: &mut impl FnMut(NodeId)) {
        match self.holder(id) {
            Some(variable) => visit(variable),
            None => self.graph[id]
                .args
                .iter()
                .for_each(|&arg| self.visit_variables(arg, visit)),
        }
    }

    pub(super) fn reads(&self, id: NodeId, variable: NodeId) -> bool {
        let mut found = false;
        self.visit_variables(id, &mut |read| found |= read == variable);
        found
    }

    /// Whether a statement itself reads or assigns a variable.
    pub(super) fn mentions(&self, statement: &Statement, variable: NodeId) -> bool {
        statement.targets().contains(&variable)
            || statement
                .expressions()
                .into_iter()
                .any(|value| self.reads(value, variable))
    }

    pub(super) fn has_node(&self, id: NodeId, test: &impl Fn(&Node) -> bool) -> bool {
        self.inline(id)
            .is_some_and(|node| test(node) || node.args.iter().any(|&arg| self.has_node(arg, test)))
    }

    /// Whether it matters which lanes evaluate an expression, and how often.
    pub(super) fn is_pinned(&self, id: NodeId) -> bool {
        self.has_node(id, &|node| {
            !matches!(node.effect, Effect::None | Effect::Read)
        })
    }

    /// Whether it is arithmetic alone, which can be evaluated anywhere that its variables are.
    pub(super) fn is_plain(&self, id: NodeId) -> bool {
        !self.has_node(id, &|node| {
            node.effect != Effect::None
                || matches!(
                    node.op,
                    Op::Load | Op::Method(_) | Op::TypedMethod(_) | Op::Aggregate
                )
        })
    }

    /// About how many characters it has.
    pub(super) fn length(&self, id: NodeId) -> u32 {
        let Some(node) = self.inline(id) else {
            return super::schedule::NAME_LENGTH;
        };
        node.args
            .iter()
            .fold(super::schedule::own_length(node), |sum, &arg| {
                sum.saturating_add(self.length(arg))
            })
    }

    /// Whether two expressions are written alike.
    pub fn same(&self, one: NodeId, other: NodeId) -> bool {
        match (self.inline(one), self.inline(other)) {
            (Some(left), Some(right)) => {
                let are_like = left.ty == right.ty
                    || left.ty.width() == right.ty.width()
                        && left.ty.scalar().is_integer()
                        && left.ty.scalar().is_like(right.ty.scalar());
                let keeps_sign = left.op != Op::Convert || left.ty == right.ty;
                (left.op, left.sign, left.args.len()) == (right.op, right.sign, right.args.len())
                    && are_like
                    && keeps_sign
                    && left
                        .args
                        .iter()
                        .zip(&right.args)
                        .all(|(&one, &other)| self.same(one, other))
            }
            _ => self.holder(one) == self.holder(other),
        }
    }

    /// Whether two sequences are the same few simple statements.
    pub(super) fn same_statements(&self, one: &[Statement], other: &[Statement]) -> bool {
        let same = |pair| match pair {
            (&Statement::Assign(target, value), &Statement::Assign(other_target, other)) => {
                target == other_target && self.same(value, other) && !self.is_pinned(value)
            }
            (Statement::Jump(label), Statement::Jump(other)) => label == other,
            (Statement::Return(None), Statement::Return(None)) => true,
            _ => false,
        };
        one.len() == other.len() && one.iter().zip(other).all(same)
    }

    pub(super) fn logic(&mut self, op: BinaryOp, left: NodeId, right: NodeId) -> NodeId {
        self.graph
            .fresh(Node::new(Op::Binary(op), Ty::BOOL, &[left, right]))
    }

    /// The comparison that gives the other answer. An order of floats has none, because of NaN.
    fn opposite(&self, node: &Node) -> Option<BinaryOp> {
        let Op::Binary(op) = node.op else { return None };
        op.opposite().filter(|_| {
            matches!(op, BinaryOp::Equal | BinaryOp::NotEqual)
                || !self.graph.scalar(node.args[0]).is_float()
        })
    }

    /// How many `!` a condition is written with, and how many its negation is.
    pub(super) fn negations(&self, id: NodeId) -> (u32, u32) {
        match self.inline(id) {
            Some(node) if self.opposite(node).is_some() => (0, 0),
            Some(node) if node.op == Op::Unary(UnaryOp::Not) => (1, 0),
            Some(node) if matches!(node.op, Op::Binary(BinaryOp::And | BinaryOp::Or)) => {
                let (left, right) = (self.negations(node.args[0]), self.negations(node.args[1]));
                let plain = left.0 + right.0;
                (plain, (left.1 + right.1).min(plain + 1))
            }
            _ => (0, 1),
        }
    }

    pub(super) fn not(&mut self, id: NodeId) -> NodeId {
        let negated = Node::new(Op::Unary(UnaryOp::Not), self.graph[id].ty, &[id]);
        let Some(mut node) = self.inline(id).cloned() else {
            return self.graph.fresh(negated);
        };
        match node.op {
            _ if let Some(opposite) = self.opposite(&node) => node.op = Op::Binary(opposite),
            Op::Constant(bits) => return self.graph.constant(Scalar::BOOL, !bits),
            Op::Unary(UnaryOp::Not) => return node.args[0],
            Op::Binary(op @ (BinaryOp::And | BinaryOp::Or))
                if node
                    .args
                    .iter()
                    .map(|&arg| self.negations(arg).1)
                    .sum::<u32>()
                    <= self.negations(id).1 =>
            {
                node.op = Op::Binary(if op == BinaryOp::And {
                    BinaryOp::Or
                } else {
                    BinaryOp::And
                });
                node.args = node.args.iter().map(|&arg| self.not(arg)).collect();
            }
            _ => node = negated,
        }
        self.graph.fresh(node)
    }
}
