//! Chooses `int` or `uint` for the integers that could be either, so that few casts are needed.
//!
//! The choice is one of looks, but for what may overflow: an operation that needs a sign casts its
//! operands.

use super::{BinaryOp, Graph, Node, NodeId, Op};
use crate::types::Class;

pub(super) fn infer(graph: &mut Graph) {
    let counts = graph.use_counts();
    let live = graph.ids().filter(|id| counts[id.index()] > 0);
    let is_integer = |id: &NodeId| graph.scalar(*id).is_integer();
    let concerns_integers = |id: &NodeId| is_integer(id) || graph[*id].args.iter().any(is_integer);
    let live: Vec<_> = live.filter(concerns_integers).collect();
    for &id in &live {
        if graph[id].may_overflow && is_step_of_counter(graph, id) {
            graph[id].may_overflow = false;
        }
    }
    // Values that flow into one another form a family, and take one sign.
    let mut families = Families((0..graph.len()).collect());
    for &id in live.iter().filter(|&&id| is_free(graph, id)) {
        for &arg in sources(graph, id)
            .iter()
            .filter(|&&arg| is_free(graph, arg))
        {
            families.join(id, arg);
        }
    }

    let mut votes_for_int = vec![0i64; graph.len()];
    let mut vote = |id: NodeId, class, weight: i64| {
        votes_for_int[families.root(id.index())] +=
            if class == Class::Int { weight } else { -weight };
    };
    for &id in &live {
        let node = &graph[id];
        if is_free(graph, id) {
            vote(id, Class::Int, node.looks_signed.into());
            for &arg in sources(graph, id) {
                match graph.bits(arg) {
                    Some(bits)
                        if is_choice(node)
                            && (-4096..0).contains(&graph.scalar(arg).signed(bits)) =>
                    {
                        vote(id, Class::Int, 1)
                    }
                    None if !is_free(graph, arg) && !is_constant(graph, arg) => {
                        vote(id, graph.scalar(arg).class, 2)
                    }
                    _ => {}
                }
            }
        }
        let wanted = match node.op {
            Op::Store => Some(graph.scalar(node.args[0]).class)
                .filter(|class| matches!(class, Class::Int | Class::Uint)),
            _ => node.sign,
        };
        for &arg in node.args.iter().filter(|&&arg| is_free(graph, arg)) {
            wanted.into_iter().for_each(|class| vote(arg, class, 3));
        }
    }

    for &id in &live {
        if is_free(graph, id) {
            let is_int = votes_for_int[families.root(id.index())] > 0 && !graph[id].may_overflow;
            graph[id].ty = graph[id]
                .ty
                .with_class(if is_int { Class::Int } else { Class::Uint });
        }
    }
}

/// `i + 1`, where `i` starts near 0. It would overflow only after more rounds than a GPU allows.
fn is_step_of_counter(graph: &Graph, id: NodeId) -> bool {
    let is_within = |bound: i64, id: NodeId| {
        let number = graph.bits(id).map(|bits| graph.scalar(id).signed(bits));
        number.is_some_and(|number| (-bound..=bound).contains(&number))
    };
    let Some([counter, step]) = graph.operands(id, Op::Binary(BinaryOp::Add)) else {
        return false;
    };
    let is_start_or_step = |&value: &NodeId| value == id || is_within(1 << 16, value);
    matches!(graph[counter].op, Op::Phi)
        && graph.scalar(id).bits >= 32
        && is_within(4, step)
        && graph[counter].args.len() <= 8
        && graph[counter].args.iter().all(is_start_or_step)
}

fn is_choice(node: &Node) -> bool {
    matches!(node.op, Op::Phi | Op::Select)
}

fn is_constant(graph: &Graph, id: NodeId) -> bool {
    graph.bits(id).is_some() || graph[id].op == Op::Pack && graph[id].site.is_none()
}

/// Whether a node is an integer that may have either sign.
fn is_free(graph: &Graph, id: NodeId) -> bool {
    let node = &graph[id];
    if !node.ty.scalar().is_integer() || node.sign.is_some() || is_constant(graph, id) {
        return false;
    }
    match node.op {
        Op::Phi | Op::Select | Op::Pack | Op::Unary(_) | Op::Binary(_) | Op::Bitcast => true,
        Op::Swizzle(_) | Op::Splat => is_free(graph, node.args[0]),
        Op::Convert => !graph.scalar(node.args[0]).is_float(),
        Op::Shuffle(_) => graph.scalar(node.args[0]).is_integer(),
        _ => false,
    }
}

/// The operands whose sign a free node would take.
fn sources(graph: &Graph, id: NodeId) -> &[NodeId] {
    let node = &graph[id];
    match node.op {
        Op::Bitcast | Op::Convert => &[],
        Op::Select => &node.args[1..],
        Op::Binary(op) if op.is_shift() => &node.args[..1],
        Op::Shuffle(_) => &node.args[..1],
        _ => &node.args,
    }
}

/// Each node's parent.
struct Families(Vec<usize>);

impl Families {
    fn root(&mut self, mut at: usize) -> usize {
        while self.0[at] != at {
            self.0[at] = self.0[self.0[at]];
            at = self.0[at];
        }
        at
    }

    fn join(&mut self, one: NodeId, other: NodeId) {
        let (one, other) = (self.root(one.index()), self.root(other.index()));
        self.0[one.max(other)] = one.min(other);
    }
}
