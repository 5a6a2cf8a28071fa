//! Finds the scalars that were the lanes of one vector operation.
//!
//! It starts from wherever a vector is needed, and follows the operands for as long as the lanes
//! are computed alike.

use super::{BinaryOp, Effect, Graph, NodeId, Nodes, Op};
use smallvec::smallvec;

/// How many operations deep two lanes are compared.
const DEPTH: u32 = 3;

/// How many later variables are tried as the next lane of one.
const NEIGHBOURS: usize = 8;

/// How alike two lanes are, from 0 to `ALIKE`.
type Likeness = u32;
const ALIKE: Likeness = 64;

#[derive(Debug)]
pub(super) struct Group {
    /// Empty once the group has been given up.
    pub lanes: Nodes,
    pub op: Op,
    /// The lanes of each operand.
    pub operands: Vec<Nodes>,
}

#[derive(Debug)]
pub(super) struct Groups {
    pub list: Vec<Group>,
    /// By node, its place in `list`.
    pub of: Vec<Option<u32>>,
}

pub(super) fn find(graph: &Graph, use_counts: &[u32]) -> Groups {
    let mut finder = Finder {
        graph,
        use_counts,
        groups: Groups {
            list: Vec::new(),
            of: vec![None; graph.len()],
        },
        wanted: Default::default(),
    };
    for id in graph.ids().filter(|id| use_counts[id.index()] > 0) {
        if graph.is_loose_pack(id) && graph[id].args.len() <= 4 {
            finder.want(&graph[id].args);
        }
    }
    finder.drain();
    finder.want_neighbours();
    finder.groups
}

struct Finder<'a> {
    graph: &'a Graph,
    use_counts: &'a [u32],
    groups: Groups,
    /// The runs of lanes that wait to be grouped, the most promising last.
    wanted: [Vec<Nodes>; 6],
}

impl Finder<'_> {
    fn drain(&mut self) {
        while let Some(lanes) = self.wanted.iter_mut().rev().find_map(Vec::pop) {
            match lanes.iter().all(|&lane| self.is_candidate(lane)) {
                true => self.group(lanes),
                false => self.want(&lanes),
            }
        }
    }

    /// Variables that are computed alike are a vector, even if no instruction takes them as one.
    fn want_neighbours(&mut self) {
        let graph = self.graph;
        let needs_variable = |id: &NodeId| {
            self.use_counts[id.index()] > u32::from(graph[*id].op != Op::Phi)
                && self.is_candidate(*id)
        };
        let scalars: Vec<_> = graph.ids().filter(needs_variable).collect();
        for (at, &first) in scalars.iter().enumerate() {
            let mut run: Nodes = smallvec![first];
            for &next in scalars[at + 1..].iter().take(NEIGHBOURS) {
                let last = run[run.len() - 1];
                let is_open = run.len() < 4 && self.is_candidate(last) && self.is_candidate(next);
                if is_open
                    && self.can_pair(last, next)
                    && self.likeness(last, next, DEPTH) >= ALIKE * 13 / 16
                    && self.follows(last, next, DEPTH)
                {
                    run.push(next);
                }
            }
            self.want(&run);
            self.drain();
        }
    }

    /// Whether `right` is made from the lane after one that `left` is made from.
    fn follows(&self, left: NodeId, right: NodeId, depth: u32) -> bool {
        let lane_in_group = |id: NodeId| {
            let group = self.groups.of[id.index()]?;
            Some((
                group,
                self.groups.list[group as usize]
                    .lanes
                    .iter()
                    .position(|&lane| lane == id)?,
            ))
        };
        match (self.graph.as_lane(left), lane_in_group(left)) {
            (Some((vector, lane)), _) => self.graph.as_lane(right) == Some((vector, lane + 1)),
            (_, Some((group, lane))) => lane_in_group(right) == Some((group, lane + 1)),
            _ if depth == 0 || left == right || !self.graph[left].op.is(self.graph[right].op) => {
                false
            }
            _ => self.graph[left]
                .args
                .iter()
                .zip(&self.graph[right].args)
                .take(3)
                .any(|(&one, &other)| self.follows(one, other, depth - 1)),
        }
    }

    fn is_candidate(&self, id: NodeId) -> bool {
        let node = &self.graph[id];
        let is_lanewise = matches!(
            node.op,
            Op::Unary(_)
                | Op::Binary(_)
                | Op::Select
                | Op::Convert
                | Op::Bitcast
                | Op::Intrinsic(_)
                | Op::Shuffle(_)
                | Op::Phi
        );
        is_lanewise
            && node.ty.is_scalar()
            && !node.is_root()
            && self.groups.of[id.index()].is_none()
    }

    /// Whether one operation on vectors could stand for both.
    fn can_pair(&self, left: NodeId, right: NodeId) -> bool {
        let (one, other) = (&self.graph[left], &self.graph[right]);
        let place = |id: NodeId| self.graph[id].site.map(|site| (site.block, site.epoch));
        let (lefts, rights) = (&one.args[..], &other.args[..]);
        let are_like = |at: usize| {
            let (left, right) = (self.graph[lefts[at]].ty, self.graph[rights[at]].ty);
            left.scalar().is_like(right.scalar())
        };
        one.op.is(other.op)
            && (one.sign, one.effect, one.is_precise)
                == (other.sign, other.effect, other.is_precise)
            && one.ty.scalar().is_like(other.ty.scalar())
            && place(left) == place(right)
            && lefts.len() == rights.len()
            && (0..lefts.len().min(3)).all(are_like)
            && (!matches!(one.op, Op::Shuffle(_)) || lefts[1..] == rights[1..])
    }

    /// Queues the runs of these lanes that are worth a vector.
    fn want(&mut self, lanes: &[NodeId]) {
        let link = |pair: &[NodeId]| {
            let is_open = pair[0] != pair[1] && pair.iter().all(|&lane| self.is_candidate(lane));
            match is_open && self.can_pair(pair[0], pair[1]) {
                // Debug information says that they were one variable.
                true if self.graph[pair[0]].name.is_some()
                    && self.graph[pair[0]].name == self.graph[pair[1]].name =>
                {
                    ALIKE
                }
                true => self.likeness(pair[0], pair[1], DEPTH),
                false => 0,
            }
        };
        let links: smallvec::SmallVec<[Likeness; 3]> = lanes.windows(2).map(link).collect();
        let best = links.iter().copied().max().unwrap_or(0);
        // The `w` of `float4(color * exposure, alpha * fade)` is a product too, but a stranger.
        let is_integer = lanes
            .first()
            .is_some_and(|&lane| self.graph.scalar(lane).is_integer());
        let least = (best * 5 / 8).max(if is_integer {
            ALIKE * 5 / 8
        } else {
            ALIKE * 15 / 32
        });
        let mut start = 0;
        for end in 1..=lanes.len() {
            let goes_on = links.get(end - 1).is_some_and(|&link| link >= least)
                && !lanes[start..end].contains(&lanes[end]);
            if goes_on {
                continue;
            }
            if let run @ [_, _, ..] = &lanes[start..end] {
                // Lanes in the order of the code are likelier to be the source's than a swizzle.
                self.wanted[(run.len() - 2) * 2 + usize::from(run.is_sorted())].push(run.into());
            }
            start = end;
        }
    }

    fn likeness(&self, left: NodeId, right: NodeId, depth: u32) -> Likeness {
        let graph = self.graph;
        let (one, other) = (&graph[left], &graph[right]);
        let group = |id: NodeId| self.groups.of[id.index()];
        match (one.op, other.op) {
            _ if left == right && graph.bits(left).is_some() => ALIKE / 2,
            _ if left == right => ALIKE * 3 / 4,
            _ if group(left).is_some() && group(left) == group(right) => ALIKE,
            (Op::Constant(_), Op::Constant(_)) => ALIKE * 3 / 8,
            (Op::Swizzle(_), Op::Swizzle(_)) if one.args == other.args => ALIKE,
            _ if !self.is_candidate(left)
                || !self.is_candidate(right)
                || !self.can_pair(left, right) =>
            {
                0
            }
            _ if depth == 0 => ALIKE * 5 / 8,
            _ => {
                let count = one.args.len().clamp(1, 3);
                let pair =
                    |a: usize, b: usize| self.likeness(one.args[a], other.args[b], depth - 1);
                let mut first_two: u32 = (0..one.args.len().min(2)).map(|at| pair(at, at)).sum();
                if one.commutes() && first_two < ALIKE * 3 / 2 {
                    first_two = first_two.max(pair(0, 1) + pair(1, 0));
                }
                let third = if count == 3 { pair(2, 2) } else { 0 };
                let mean = (first_two + third) / count as u32;
                // Doing the same counts for something, whatever it is done to.
                let floor = if one.op == Op::Phi || one.effect == Effect::Convergent {
                    ALIKE / 4
                } else {
                    ALIKE / 8
                };
                floor + mean * (ALIKE - floor) / ALIKE
            }
        }
    }

    fn group(&mut self, lanes: Nodes) {
        let graph = self.graph;
        let first = &graph[lanes[0]];
        let (op, operands) = match cross_operands(graph, &lanes) {
            Some(operands) => (Op::Call("cross"), operands),
            None => (first.op, self.aligned_operands(&lanes)),
        };
        for lane in &lanes {
            self.groups.of[lane.index()] = Some(self.groups.list.len() as u32);
        }
        for operand in &operands {
            self.want(operand);
        }
        self.groups.list.push(Group {
            lanes,
            op,
            operands,
        });
    }

    /// The operands by lane. The optimiser orders those of each lane by itself, which is undone.
    fn aligned_operands(&self, lanes: &[NodeId]) -> Vec<Nodes> {
        let first = &self.graph[lanes[0]];
        let mut operands: Vec<Nodes> = first.args.iter().map(|&arg| smallvec![arg]).collect();
        for (before, &lane) in lanes[1..].iter().enumerate() {
            let mut args = self.graph[lane].args.clone();
            let fit = |operand: usize, arg: usize| {
                self.likeness(operands[operand][before], args[arg], DEPTH - 1)
            };
            if first.commutes() && fit(0, 1) + fit(1, 0) > fit(0, 0) + fit(1, 1) {
                args.swap(0, 1);
            }
            for (operand, arg) in operands.iter_mut().zip(args) {
                operand.push(arg);
            }
        }
        operands
    }
}

/// The two vectors whose cross product these lanes are.
fn cross_operands(graph: &Graph, lanes: &[NodeId]) -> Option<Vec<Nodes>> {
    let products = |lane: NodeId| {
        let [plus, minus] = graph.operands(lane, Op::Binary(BinaryOp::Subtract))?;
        let factors = |product| graph.operands::<2>(product, Op::Binary(BinaryOp::Multiply));
        Some((factors(plus)?, factors(minus)?))
    };
    let &[x, y, z] = lanes else { return None };
    let (x, y, z) = (products(x)?, products(y)?, products(z)?);
    let other = |[left, right]: [NodeId; 2], known| match known {
        _ if left == known => Some(right),
        _ if right == known => Some(left),
        _ => None,
    };
    // x = ay * bz - az * by, y = az * bx - ax * bz, z = ax * by - ay * bx.
    let solve = |[ay, bz]: [NodeId; 2]| {
        let (ax, bx) = (other(y.1, bz)?, other(z.1, ay)?);
        let (az, by) = (other(y.0, bx)?, other(z.0, ax)?);
        (other(x.1, az)? == by).then(|| vec![smallvec![ax, ay, az], smallvec![bx, by, bz]])
    };
    let [one, two] = x.0;
    solve([one, two])
        .or_else(|| solve([two, one]))
        .filter(|_| graph.scalar(one).is_float() && graph.scalar(one).bits < 64)
}
