//! Replaces each group of lanes by one operation on vectors.

use super::groups::{self, Group};
use super::{Graph, Node, NodeId, Nodes, Op, cycles};

pub(super) fn restore(graph: &mut Graph) {
    let use_counts = graph.use_counts();
    let mut groups = groups::find(graph, &use_counts);
    if !groups.list.is_empty() {
        cycles::break_all(graph, &mut groups, &use_counts);
    }
    let is_pack = |id: &NodeId| graph.is_loose_pack(*id) && use_counts[id.index()] > 0;
    let packs: Vec<_> = graph.ids().filter(is_pack).collect();

    // Operands are joined only once every lane is known to be one.
    groups.list.retain(|group| !group.lanes.is_empty());
    let vectors: Vec<_> = groups
        .list
        .iter()
        .map(|group| replace_lanes(graph, group))
        .collect();
    for (group, vector) in groups.list.iter().zip(vectors) {
        for (at, lanes) in group.operands.iter().enumerate() {
            graph.move_to(vector);
            if group.op == Op::Phi {
                graph.move_to_end_of(graph.predecessors[graph.cursor.block as usize][at]);
            }
            let serves_all_lanes = at > 0 && matches!(group.op, Op::Shuffle(_));
            let operand = if serves_all_lanes {
                lanes[0]
            } else {
                join(graph, lanes)
            };
            graph[vector].args.push(operand);
        }
    }
    for pack in packs {
        graph.move_to(pack);
        let lanes = graph[pack].args.clone();
        let joined = join(graph, &lanes);
        graph.replace(pack, joined);
    }
    graph.resolve_all();
}

fn join(graph: &mut Graph, lanes: &[NodeId]) -> NodeId {
    let lanes: Nodes = lanes.iter().map(|&lane| graph.resolved(lane)).collect();
    graph.joined(&lanes)
}

/// Gives the vector, still without operands.
fn replace_lanes(graph: &mut Graph, group: &Group) -> NodeId {
    let last = group
        .lanes
        .iter()
        .copied()
        .max_by_key(|&lane| graph[lane].site.map(|site| site.position));
    let model = &graph[last.unwrap_or(group.lanes[0])];
    let node = Node {
        op: group.op,
        ty: model.ty.with_width(group.lanes.len()),
        args: Nodes::new(),
        name: None,
        may_overflow: group.lanes.iter().any(|&lane| graph[lane].may_overflow),
        ..*model
    };
    let vector = graph.fresh(node);
    for (at, &lane) in group.lanes.iter().enumerate() {
        let replacement = graph.lane(vector, at);
        graph.replace(lane, replacement);
    }
    vector
}
