//! Computes again where it is needed what the optimiser has computed once and early: a loop's
//! step, and the test that several branches share.

use super::{BinaryOp, Graph, Node, NodeId, Op, Site};
use rustc_hash::FxHashMap;

pub(super) fn run(graph: &mut Graph) {
    let counts = graph.use_counts();
    let live: Vec<_> = graph.ids().filter(|id| counts[id.index()] > 0).collect();
    let mut steps = FxHashMap::default();
    for &id in &live {
        match graph[id].op {
            Op::Phi => repeat_steps(graph, id, &mut steps),
            Op::Exit => repeat_test(graph, id, &counts),
            _ => {}
        }
    }
    // The loop's test takes the new step too.
    for id in graph.ids().filter(|_| !steps.is_empty()) {
        let Some(site) = graph[id]
            .site
            .filter(|_| matches!(graph[id].op, Op::Binary(op) if op.is_comparison()))
        else {
            continue;
        };
        for arg in &mut graph[id].args {
            *arg = steps.get(&(*arg, site.block)).copied().unwrap_or(*arg);
        }
    }
}

/// Notes each copy by its original and its block.
fn repeat_steps(graph: &mut Graph, phi: NodeId, steps: &mut FxHashMap<(NodeId, u32), NodeId>) {
    let Some(site) = graph[phi].site else { return };
    for at in 0..graph[phi].args.len() {
        let (step, latch) = (
            graph[phi].args[at],
            graph.predecessors[site.block as usize][at],
        );
        let is_step = graph
            .operands(step, Op::Binary(BinaryOp::Add))
            .is_some_and(|[counter, by]| counter == phi && graph.bits(by).is_some());
        if is_step
            && graph.scalar(step).is_integer()
            && graph[step].site.is_some_and(|site| site.block != latch)
        {
            let site = Some(Site {
                block: latch,
                epoch: u32::MAX,
                position: 0,
            });
            let copy = *steps.entry((step, latch)).or_insert_with(|| {
                graph.fresh(Node {
                    site,
                    ..graph[step].clone()
                })
            });
            graph[phi].args[at] = copy;
        }
    }
}

fn repeat_test(graph: &mut Graph, exit: NodeId, counts: &[u32]) {
    let Some(&test) = graph[exit].args.first() else {
        return;
    };
    let node = &graph[test];
    let is_cheap = matches!(node.op, Op::Binary(op) if op.is_comparison())
        && graph.scalar(node.args[0]).is_integer()
        && graph.bits(node.args[1]).is_some();
    if is_cheap && counts[test.index()] > 1 && node.name.is_none() {
        let site = graph[exit].site.map(|site| Site {
            position: site.position - 1,
            ..site
        });
        graph[exit].args[0] = graph.fresh(Node {
            site,
            ..node.clone()
        });
    }
}
