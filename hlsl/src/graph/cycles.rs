//! Gives up the groups that cannot be computed at once, since one lane needs another's result.

use super::groups::Groups;
use super::{Graph, NodeId, Nodes, Op};

/// Runs the function in the mind, a group when all its lanes can run. When nothing can, the group
/// that has waited longest is given up.
pub(super) fn break_all(graph: &Graph, groups: &mut Groups, use_counts: &[u32]) {
    // A phi's operands come along an edge, so it waits for nothing.
    let needs = |id: NodeId| match graph[id].op {
        Op::Phi => &[],
        _ => &graph[id].args[..],
    };
    let live = graph.ids().filter(|id| use_counts[id.index()] > 0);
    let mut starts = vec![0usize; graph.len() + 1];
    for (index, &count) in use_counts.iter().enumerate() {
        starts[index + 1] = starts[index] + count as usize;
    }
    let mut users = vec![None; starts[graph.len()]];
    let mut next = starts.clone();
    let mut missing = vec![0; graph.len()];
    let mut ready = Vec::new();
    for id in live {
        for arg in needs(id) {
            users[next[arg.index()]] = Some(id);
            next[arg.index()] += 1;
        }
        missing[id.index()] = needs(id).len();
        if needs(id).is_empty() {
            ready.push(id);
        }
    }

    let mut waiting = std::collections::VecDeque::new();
    let mut arrived = vec![Nodes::new(); groups.list.len()];
    let mut done = Vec::new();
    loop {
        while let Some(id) = ready.pop() {
            match groups.of[id.index()].map(|group| group as usize) {
                Some(group) => {
                    arrived[group].push(id);
                    waiting.push_back(group);
                    if arrived[group].len() == groups.list[group].lanes.len() {
                        done.extend(arrived[group].drain(..));
                    }
                }
                None => done.push(id),
            }
            for finished in done.drain(..) {
                for &user in users[starts[finished.index()]..starts[finished.index() + 1]]
                    .iter()
                    .flatten()
                {
                    missing[user.index()] -= 1;
                    if missing[user.index()] == 0 {
                        ready.push(user);
                    }
                }
            }
        }
        let mut oldest = std::iter::from_fn(|| waiting.pop_front());
        let Some(stuck) = oldest.find(|&group| !arrived[group].is_empty()) else {
            return;
        };
        for lane in std::mem::take(&mut groups.list[stuck].lanes) {
            groups.of[lane.index()] = None;
        }
        ready.extend(arrived[stuck].drain(..));
    }
}
