//! Which functions call which.

use dxil_bitcode::ir::{GlobalId, Module};

/// The direct calls between the functions of a module that have bodies.
#[derive(Clone, Debug)]
pub struct CallGraph {
    /// By global, the functions that it calls, each once.
    callees: Vec<Vec<GlobalId>>,
    post_order: Vec<GlobalId>,
}

impl CallGraph {
    /// Finds the calls.
    pub fn new(module: &Module) -> Self {
        let mut callees = vec![Vec::new(); module.globals.len()];
        for (caller, body) in module.bodies() {
            let calls = body
                .instructions
                .iter()
                .filter_map(|it| module.direct_call(it));
            let list = &mut callees[caller.index()];
            list.extend(
                calls
                    .map(|(callee, _)| callee)
                    .filter(|&it| module[it].body().is_some()),
            );
            list.sort_unstable();
            list.dedup();
        }
        let mut graph = Self {
            callees,
            post_order: Vec::new(),
        };
        graph.post_order = graph.reached_from(module.bodies().map(|(id, _)| id));
        graph
    }

    /// The functions with bodies that a function calls, each once.
    pub fn callees(&self, function: GlobalId) -> &[GlobalId] {
        &self.callees[function.index()]
    }

    /// Every function with a body, after those that it calls unless they call it in turn. One pass
    /// in this order gathers a fact from callees, and one in reverse hands it down from callers.
    pub fn post_order(&self) -> &[GlobalId] {
        &self.post_order
    }

    /// The roots and all that they call, directly or not, callees first.
    pub fn reached_from(&self, roots: impl IntoIterator<Item = GlobalId>) -> Vec<GlobalId> {
        self.walk(roots).0
    }

    /// A function that the roots reach and that calls itself, directly or not.
    pub fn recursion_from(&self, roots: impl IntoIterator<Item = GlobalId>) -> Option<GlobalId> {
        self.walk(roots).1
    }

    fn walk(&self, roots: impl IntoIterator<Item = GlobalId>) -> (Vec<GlobalId>, Option<GlobalId>) {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            New,
            Open,
            Done,
        }
        let mut states = vec![State::New; self.callees.len()];
        let (mut order, mut recursive) = (Vec::new(), None);
        let mut stack = Vec::new();
        for root in roots {
            if states[root.index()] == State::New {
                states[root.index()] = State::Open;
                stack.push((root, self.callees(root).iter()));
            }
            while let Some((function, callees)) = stack.last_mut() {
                match callees
                    .next()
                    .map(|&callee| (callee, states[callee.index()]))
                {
                    Some((callee, State::New)) => {
                        states[callee.index()] = State::Open;
                        stack.push((callee, self.callees(callee).iter()));
                    }
                    Some((callee, State::Open)) => recursive = recursive.or(Some(callee)),
                    Some((_, State::Done)) => {}
                    None => {
                        states[function.index()] = State::Done;
                        order.push(*function);
                        stack.pop();
                    }
                }
            }
        }
        (order, recursive)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn graph(callees: impl IntoIterator<Item = Vec<usize>>) -> CallGraph {
        let ids = |list: Vec<usize>| list.into_iter().map(GlobalId::new).collect();
        CallGraph {
            callees: callees.into_iter().map(ids).collect(),
            post_order: Vec::new(),
        }
    }

    #[test]
    fn a_diamond_is_no_recursion() {
        let graph = graph([vec![1, 2], vec![3], vec![3], vec![], vec![4]]);
        let root = GlobalId::new(0);
        assert_eq!(graph.reached_from([root]), [3, 1, 2, 0].map(GlobalId::new));
        assert_eq!(graph.recursion_from([root]), None);
    }

    #[test]
    fn recursion_is_found_at_the_end_of_a_long_chain() {
        let graph = graph((0..100_000).map(|index| vec![(index + 1).min(99_999)]));
        assert_eq!(
            graph.recursion_from([GlobalId::new(0)]),
            Some(GlobalId::new(99_999))
        );
    }
}
