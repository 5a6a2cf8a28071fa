//! Gives a phi and its operands one variable, wherever their values are never needed at once.

use super::{Code, schedule::Block};
use crate::graph::{NodeId, Op};
use dxil_bitcode::analysis::Structure;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

/// The blocks that all lifetimes may cross, for each node of the function. Beyond that, variables
/// stay apart, which costs only copies.
const STEPS_PER_NODE: usize = 64;

/// The times at which a variable is needed, as the start and end of each span. A statement reads
/// at an even time, and writes at the next.
#[derive(Default)]
struct Lifetime(BTreeMap<u32, u32>);

impl Lifetime {
    fn add(&mut self, start: u32, end: u32) {
        let known = self.0.entry(start).or_insert(end);
        *known = end.max(*known);
    }

    fn overlaps(&self, other: &Self) -> bool {
        let (shorter, longer) = if self.0.len() < other.0.len() {
            (self, other)
        } else {
            (other, self)
        };
        shorter.0.iter().any(|(&start, &end)| {
            longer
                .0
                .range(..end)
                .next_back()
                .is_some_and(|(_, &until)| until > start)
        })
    }

    fn joined(self, other: Self) -> Self {
        let (shorter, mut longer) = if self.0.len() < other.0.len() {
            (self, other)
        } else {
            (other, self)
        };
        longer.0.extend(shorter.0);
        longer
    }
}

#[derive(Default)]
struct Timeline {
    /// By block.
    spans: Vec<(u32, u32)>,
    /// By block, when each edge into it reads its phis' operands.
    edges: Vec<Vec<u32>>,
    /// For each variable that could be joined with another: when it is written, and each block
    /// that reads it, with the time. A read on an edge has the block that the edge leaves.
    written: FxHashMap<NodeId, u32>,
    reads: FxHashMap<NodeId, Vec<(usize, u32)>>,
}

pub fn run(code: &mut Code, blocks: &[Block], structure: &Structure) {
    let mut pairs = Vec::new();
    for block in structure.order() {
        for &phi in &blocks[block.index()].phis {
            pairs.extend(
                code.graph[phi]
                    .args
                    .iter()
                    .filter(|&&operand| can_share(code, phi, operand))
                    .map(|&operand| (phi, operand)),
            );
        }
    }
    // A copy inside a loop is in the way of more than one outside.
    let loop_depth = |id: NodeId| {
        code.graph[id].site.map_or(0, |site| {
            structure
                .loops()
                .depth(dxil_bitcode::ir::BlockId::new(site.block as usize))
        })
    };
    pairs
        .sort_by_key(|&(phi, operand)| std::cmp::Reverse(loop_depth(phi).min(loop_depth(operand))));
    let timeline = Timeline::new(code, blocks, structure, &pairs);

    let mut steps = STEPS_PER_NODE * code.graph.len();
    let mut visits = vec![None; blocks.len()];
    let mut lifetimes = FxHashMap::<NodeId, Option<Lifetime>>::default();
    let mut members = FxHashMap::<NodeId, Vec<NodeId>>::default();
    for (phi, operand) in pairs {
        let [Some(mut kept), Some(mut gone)] = [phi, operand].map(|id| code.holder(id)) else {
            continue;
        };
        for variable in [kept, gone] {
            lifetimes
                .entry(variable)
                .or_insert_with(|| timeline.lifetime(code, variable, &mut visits, &mut steps));
        }
        if kept == gone
            || !matches!((&lifetimes[&kept], &lifetimes[&gone]), (Some(one), Some(other)) if !one.overlaps(other))
        {
            continue;
        }
        let count = |variable| members.get(&variable).map_or(0, Vec::len);
        if code.graph[gone].op == Op::Phi {
            if count(gone) > count(kept) {
                (kept, gone) = (gone, kept);
            }
            code.merged.insert(kept);
        }
        let [one, other] =
            [kept, gone].map(|variable| lifetimes.remove(&variable).flatten().unwrap_or_default());
        lifetimes.insert(kept, Some(one.joined(other)));
        let moved = members.remove(&gone).unwrap_or_default();
        for member in moved.into_iter().chain([gone]) {
            code.set_holder(member, kept);
            members.entry(kept).or_default().push(member);
        }
        let (name, is_precise) = (code.graph[gone].name, code.graph[gone].is_precise);
        let holder = &mut code.graph[kept];
        (holder.name, holder.is_precise) = (holder.name.or(name), holder.is_precise || is_precise);
    }
}

fn can_share(code: &Code, phi: NodeId, operand: NodeId) -> bool {
    let (one, other) = (&code.graph[phi], &code.graph[operand]);
    let are_like = one.ty == other.ty
        || one.ty.scalar().is_like(other.ty.scalar())
            && one.ty.width() > 0
            && one.ty.with_scalar(other.ty.scalar()) == other.ty;
    code.holder(operand).is_some() && are_like && !matches!(other.op, Op::Variable | Op::Aggregate)
}

impl Timeline {
    fn new(
        code: &Code,
        blocks: &[Block],
        structure: &Structure,
        pairs: &[(NodeId, NodeId)],
    ) -> Self {
        let mut timeline = Self {
            spans: vec![(0, 0); blocks.len()],
            edges: vec![Vec::new(); blocks.len()],
            ..Self::default()
        };
        timeline.reads = pairs
            .iter()
            .flat_map(|&(phi, operand)| [(phi, Vec::new()), (operand, Vec::new())])
            .collect();
        let mut time = 0;
        for number in structure
            .order()
            .iter()
            .map(|block| block.index())
            .filter(|_| !pairs.is_empty())
        {
            for (at, &from) in code.graph.predecessors[number].iter().enumerate() {
                blocks[number].phis.iter().for_each(|&phi| {
                    timeline.read(code, code.graph[phi].args[at], from as usize, time)
                });
                timeline.edges[number].push(time);
                time += 2;
            }
            let start = time;
            for &id in &blocks[number].statements {
                code.graph[id]
                    .args
                    .iter()
                    .for_each(|&arg| timeline.read(code, arg, number, time));
                if timeline.reads.contains_key(&id) {
                    timeline.written.insert(id, time + 1);
                }
                time += 2;
            }
            timeline.spans[number] = (start, time);
        }
        timeline
    }

    fn read(&mut self, code: &Code, expression: NodeId, block: usize, time: u32) {
        code.visit_variables(expression, &mut |variable| {
            self.reads
                .get_mut(&variable)
                .into_iter()
                .for_each(|reads| reads.push((block, time)))
        });
    }

    /// Walks back from each read to where the variable is written. None if `steps` run out.
    fn lifetime(
        &self,
        code: &Code,
        variable: NodeId,
        visits: &mut [Option<NodeId>],
        steps: &mut usize,
    ) -> Option<Lifetime> {
        let (home, written) = (
            code.graph[variable].site?.block as usize,
            self.written.get(&variable).copied(),
        );
        let mut lifetime = Lifetime::default();
        match written {
            Some(time) => lifetime.add(time, time + 1),
            None => self.edges[home]
                .iter()
                .for_each(|&time| lifetime.add(time + 1, time + 2)),
        }
        let mut pending = Vec::new();
        for &(block, time) in self.reads.get(&variable)? {
            let (start, end) = self.spans[block];
            let is_on_edge = !(start..end).contains(&time);
            if is_on_edge {
                lifetime.add(time, time + 1);
            }
            pending.push((block, if is_on_edge { end } else { time + 1 }));
        }
        while let Some((block, until)) = pending.pop() {
            *steps = steps.checked_sub(1)?;
            let start = self.spans[block].0;
            lifetime.add(written.filter(|_| block == home).unwrap_or(start), until);
            if block != home && visits[block].replace(variable) != Some(variable) {
                for (&from, &time) in code.graph.predecessors[block]
                    .iter()
                    .zip(&self.edges[block])
                {
                    lifetime.add(time, time + 2);
                    pending.push((from as usize, self.spans[from as usize].1));
                }
            }
        }
        Some(lifetime)
    }
}
