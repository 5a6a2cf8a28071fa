//! Orders the assignments of an edge, which all read their values before any is written.

use super::{Code, Statement};
use crate::graph::NodeId;
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// Takes pairs of a variable and its new value.
pub fn in_order(code: &mut Code, mut copies: Vec<(NodeId, NodeId)>, out: &mut Vec<Statement>) {
    copies.retain(|&(target, value)| code.holder(value) != Some(target));
    if let [] | [_] = copies[..] {
        return out.extend(
            copies
                .into_iter()
                .map(|(target, value)| Statement::Assign(target, value)),
        );
    }
    let by_target: FxHashMap<_, _> = copies
        .iter()
        .enumerate()
        .map(|(at, &(target, _))| (target, at))
        .collect();
    // For each copy, the others whose targets it reads; and how many read its own.
    let mut read = vec![Vec::new(); copies.len()];
    let mut readers = vec![0u32; copies.len()];
    for (at, &(_, value)) in copies.iter().enumerate() {
        code.visit_variables(value, &mut |variable| {
            read[at].extend(
                by_target
                    .get(&variable)
                    .filter(|&&other| other != at)
                    .copied(),
            )
        });
        read[at].iter().for_each(|&other| readers[other] += 1);
    }
    let mut ready: VecDeque<_> = (0..copies.len()).filter(|&at| readers[at] == 0).collect();
    let mut is_done = vec![false; copies.len()];
    let (mut unfinished, mut deferred) = (0..copies.len(), Vec::new());
    while let Some(at) = ready
        .pop_front()
        .or_else(|| unfinished.find(|&at| !is_done[at]))
    {
        let (mut target, value) = copies[at];
        if readers[at] > 0 {
            // They go round in a circle, so this value waits in a variable of its own.
            let next = code.new_variable(code.graph[target].ty);
            deferred.push(Statement::Assign(target, next));
            target = next;
        }
        out.push(Statement::Assign(target, value));
        is_done[at] = true;
        for &other in &read[at] {
            readers[other] -= 1;
            if readers[other] == 0 && !is_done[other] {
                ready.push_back(other);
            }
        }
    }
    out.extend(deferred);
}
