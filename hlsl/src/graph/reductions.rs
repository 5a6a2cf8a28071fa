//! Restores `any` and `all`, from the chain of `||` or `&&` over tests of one vector's lanes.

use super::{BinaryOp, Graph, NodeId, Nodes, Op};
use crate::types::Ty;

/// Gives whether it found any.
pub(super) fn restore(graph: &mut Graph) -> bool {
    let intrinsic = |id: NodeId| match graph[id].op {
        Op::Binary(BinaryOp::And) if graph[id].ty == Ty::BOOL => Some((id, "all")),
        Op::Binary(BinaryOp::Or) if graph[id].ty == Ty::BOOL => Some((id, "any")),
        _ => None,
    };
    // From the end, so that a whole chain is met before its first links.
    let chains: Vec<_> = graph.ids().rev().filter_map(intrinsic).collect();
    if chains.is_empty() {
        return false;
    }
    let (before, use_counts) = (graph.len(), &graph.use_counts());
    for (id, name) in chains.into_iter().filter(|it| use_counts[it.0.index()] > 0) {
        if let Some(tests) = lane_tests(graph, id, use_counts) {
            graph.move_to(id);
            let vector = graph.pack(&tests);
            let reduced = graph.pure(Op::Call(name), Ty::BOOL, &[vector]);
            graph.replace(id, reduced);
        }
    }
    graph.resolve_all();
    graph.len() > before
}

/// The ends of a chain in the order of their lanes, if each is the same test of another lane.
fn lane_tests(graph: &Graph, chain: NodeId, use_counts: &[u32]) -> Option<Nodes> {
    let (mut tests, mut pending) = (Nodes::new(), graph[chain].args.clone());
    while let Some(id) = pending.pop() {
        match graph.operands::<2>(id, graph[chain].op) {
            _ if use_counts.get(id.index()) != Some(&1) || tests.len() + pending.len() >= 4 => {
                return None;
            }
            Some(links) => pending.extend(links),
            None => tests.push(id),
        }
    }
    let lane = |test: NodeId| {
        graph
            .as_lane(*graph[test].args.first()?)
            .filter(|_| graph[test].site.is_some())
    };
    tests.sort_by_key(|&test| lane(test));
    let are_neighbours = |pair: &[NodeId]| {
        let (one, other) = (&graph[pair[0]], &graph[pair[1]]);
        let are_lanes = lane(pair[0])
            .zip(lane(pair[1]))
            .is_some_and(|(first, next)| first.0 == next.0 && first.1 < next.1);
        let source = |id: &NodeId| graph.as_lane(*id).map(|(vector, _)| vector);
        let share_rest = one.args.iter().zip(&other.args).all(|(left, right)| {
            left == right || source(left).is_some() && source(left) == source(right)
        });
        are_lanes && share_rest && (one.op, one.sign) == (other.op, other.sign)
    };
    tests.windows(2).all(are_neighbours).then_some(tests)
}
