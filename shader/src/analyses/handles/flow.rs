//! The graph that handles flow through, and its solution: origins forward, usage backward.

use super::{Handle, Origin, Usage};
use dxil_base::limits::HANDLE_ORIGINS;
use std::{collections::VecDeque, num::NonZeroU32};

/// A value or variable that can hold a handle.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node(NonZeroU32);

impl Node {
    pub(super) fn index(self) -> usize {
        self.0.get() as usize - 1
    }
}

/// How a handle gets from one node to another.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    /// The node is the same descriptor under another name.
    Copy,
    /// The node is a phi or select.
    Merge,
    /// Through a variable or call, where an index means nothing.
    Indirect,
}

/// What the solver keeps beside a [`Handle`].
#[derive(Clone, Copy, Default)]
pub(super) struct State {
    pub(super) usage: Usage,
    /// Whether the type is final: annotated, or found to depend on the path.
    pub(super) has_final_type: bool,
    /// Whether the node selects an element itself.
    pub(super) has_own_index: bool,
}

#[derive(Default)]
pub(super) struct Flow {
    pub(super) handles: Vec<Handle>,
    pub(super) states: Vec<State>,
    edges: Vec<(Node, Node, Edge)>,
}

impl Flow {
    pub(super) fn add_node(&mut self) -> Node {
        let node = Node(NonZeroU32::MIN.saturating_add(self.handles.len() as u32));
        self.handles.push(Handle::default());
        self.states.push(State::default());
        node
    }

    pub(super) fn add_edge(&mut self, from: Node, to: Node, edge: Edge) {
        self.edges.push((from, to, edge));
    }

    pub(super) fn add_origin(&mut self, node: Node, origin: Origin) {
        add_origin(&mut self.handles[node.index()], origin);
    }

    pub(super) fn add_usage(&mut self, node: Node, usage: Usage) {
        self.states[node.index()].usage.0 |= usage.0;
    }

    pub(super) fn solve(&mut self) {
        self.propagate(Self::pass_handle);
        for (from, to, _) in &mut self.edges {
            std::mem::swap(from, to);
        }
        self.propagate(|flow, from, to, _| {
            let before = flow.states[to.index()].usage;
            flow.add_usage(to, flow.states[from.index()].usage);
            flow.states[to.index()].usage != before
        });
    }

    /// Passes along edges until nothing changes. A node can change only a few times.
    fn propagate(&mut self, pass: impl Fn(&mut Self, Node, Node, Edge) -> bool) {
        let mut edges = std::mem::take(&mut self.edges);
        edges.sort_by_key(|edge| edge.0);
        let mut pending: VecDeque<_> = edges.chunk_by(|a, b| a.0 == b.0).collect();
        // The edges of each node that is not waiting in `pending`.
        let mut settled = vec![
            None;
            if edges.is_empty() {
                0
            } else {
                self.handles.len()
            }
        ];
        while let Some(outgoing) = pending.pop_front() {
            settled[outgoing[0].0.index()] = Some(outgoing);
            for &(from, to, edge) in outgoing {
                if pass(self, from, to, edge) {
                    pending.extend(settled[to.index()].take());
                }
            }
        }
        self.edges = edges;
    }

    fn pass_handle(&mut self, from: Node, to: Node, edge: Edge) -> bool {
        let varies = self.states[from.index()].has_final_type;
        let Ok([source, target]) = self.handles.get_disjoint_mut([from.index(), to.index()]) else {
            return false;
        };
        let state = &mut self.states[to.index()];
        let facts = |it: &Handle, state: &State| {
            (
                it.ty,
                it.index,
                it.element,
                it.is_non_uniform,
                it.is_merged,
                state.has_final_type,
            )
        };
        let before = facts(target, state);
        let mut grew = false;
        for origin in &source.origins {
            grew |= add_origin(target, *origin);
        }
        match (source.ty, target.ty) {
            _ if state.has_final_type => {}
            (None, _) if !varies => {}
            (Some(new), old) if old.is_none_or(|old| old == new) => target.ty = Some(new),
            _ => (target.ty, state.has_final_type) = (None, true),
        }
        if edge == Edge::Copy && !state.has_own_index {
            target.index = target.index.or(source.index);
            target.element = target.element.or(source.element);
        }
        target.is_non_uniform |= source.is_non_uniform && edge != Edge::Indirect;
        target.is_merged |= source.is_merged || edge == Edge::Merge;
        grew || facts(target, state) != before
    }
}

/// Says whether the origin is new. Past the limit, all further ones are `Unknown`.
fn add_origin(handle: &mut Handle, origin: Origin) -> bool {
    let origins = &mut handle.origins;
    let fits = origins.len() < HANDLE_ORIGINS.max || origins.contains(&origin);
    let origin = if fits { origin } else { Origin::Unknown };
    origins
        .binary_search(&origin)
        .map_err(|at| origins.insert(at, origin))
        .is_err()
}
