//! Restores the intrinsics that DXC expands into several operations.
//!
//! Each pattern is what DXC makes of the intrinsic, so compiling it again gives those operations.

use super::{BinaryOp, Effect, Graph, Node, NodeId, Nodes, Op, UnaryOp};
use crate::types::{Class, Scalar, Ty};
use std::f64::consts::{LN_2, LOG2_E};

const ADD: Op = Op::Binary(BinaryOp::Add);
const SUBTRACT: Op = Op::Binary(BinaryOp::Subtract);
const MULTIPLY: Op = Op::Binary(BinaryOp::Multiply);
const DIVIDE: Op = Op::Binary(BinaryOp::Divide);
const NEGATE: Op = Op::Unary(UnaryOp::Negate);

pub(super) fn restore_scalar(graph: &mut Graph) {
    run(graph, |matcher, id| match matcher.graph[id].op {
        ADD => matcher.lerp(id).or_else(|| matcher.fwidth(id)),
        SUBTRACT => matcher.sign(id),
        MULTIPLY => matcher
            .log(id)
            .or_else(|| matcher.normalized_lane(id))
            .or_else(|| matcher.smoothstep(id)),
        Op::Select => matcher
            .first_bit_high(id)
            .or_else(|| matcher.step(id))
            .or_else(|| matcher.fmod(id)),
        Op::Intrinsic("exp2") => matcher.power(id),
        Op::Intrinsic("sqrt") => matcher.length(id),
        Op::Intrinsic("min") => matcher.clamp(id),
        Op::Intrinsic("max") => matcher.integer_abs(id),
        _ => None,
    });
}

pub(super) fn restore_vector(graph: &mut Graph) {
    run(graph, |matcher, id| match matcher.graph[id].op {
        MULTIPLY => matcher.normalize(id),
        SUBTRACT => matcher.reflect(id),
        Op::Call("length") => matcher.distance(id),
        _ => None,
    });
}

fn run(graph: &mut Graph, rewrite: impl Fn(&mut Matcher, NodeId) -> Option<NodeId>) {
    let use_counts = graph.use_counts();
    let mut matcher = Matcher { graph, use_counts };
    for id in matcher.graph.ids() {
        if matcher.use_counts[id.index()] == 0 || matcher.graph[id].site.is_none() {
            continue;
        }
        if matcher.graph.has_copies {
            matcher.graph.resolve_args(id);
        }
        matcher.graph.move_to(id);
        if let Some(new) = rewrite(&mut matcher, id) {
            matcher.use_counts.resize(matcher.graph.len(), 0);
            matcher.use_counts[new.index()] += matcher.use_counts[id.index()];
            matcher.graph.replace(id, new);
        }
    }
    graph.resolve_all();
}

fn both_ways([left, right]: [NodeId; 2]) -> impl Iterator<Item = (NodeId, NodeId)> {
    [(left, right), (right, left)].into_iter()
}

struct Matcher<'a> {
    graph: &'a mut Graph,
    use_counts: Vec<u32>,
}

impl Matcher<'_> {
    /// The operands of a step that only the pattern uses, and that is as precise as its result.
    fn inner<const N: usize>(&self, id: NodeId, op: Op) -> Option<[NodeId; N]> {
        let is_private = self.use_counts.get(id.index()) == Some(&1);
        self.shared(id, op).filter(|_| is_private)
    }

    /// The same of a step that others may use too.
    fn shared<const N: usize>(&self, id: NodeId, op: Op) -> Option<[NodeId; N]> {
        self.graph
            .operands(id, op)
            .filter(|_| self.graph[id].is_precise == self.graph.is_precise)
    }

    /// The other operand of a sum or product with this number.
    fn beside(&self, operands: [NodeId; 2], number: f64) -> Option<NodeId> {
        both_ways(operands)
            .find(|&(_, constant)| self.graph.is_float(constant, number))
            .map(|(other, _)| other)
    }

    /// Whether it is of a type that HLSL's intrinsics on floats take.
    fn is_short_float(&self, id: NodeId) -> bool {
        matches!(self.graph.scalar(id), Scalar::HALF | Scalar::FLOAT)
    }

    /// `to`, if `difference` is `to - from`.
    fn end_of(&self, difference: NodeId, from: NodeId) -> Option<NodeId> {
        if let Some([to, start]) = self.inner(difference, SUBTRACT) {
            return (start == from).then_some(to);
        }
        let [to, negated] = self.inner(difference, ADD)?;
        (self.graph.bits(negated)? ^ self.graph.scalar(from).sign_bit() == self.graph.bits(from)?)
            .then_some(to)
    }

    fn lerp(&mut self, id: NodeId) -> Option<NodeId> {
        let args = both_ways(self.graph.operands(id, ADD)?).find_map(|(from, scaled)| {
            let mut factors = both_ways(self.inner(scaled, MULTIPLY)?);
            factors.find_map(|(difference, amount)| {
                Some([from, self.end_of(difference, from)?, amount])
            })
        })?;
        self.is_short_float(id)
            .then(|| self.graph.intrinsic("lerp", None, &args))
    }

    fn fwidth(&mut self, id: NodeId) -> Option<NodeId> {
        let place = |id: NodeId| self.graph[id].site.map(|site| (site.block, site.epoch));
        let derived = |magnitude, name| {
            let [derivative] = self.inner(magnitude, Op::Intrinsic("abs"))?;
            self.inner::<1>(derivative, Op::Intrinsic(name))
                .filter(|_| place(derivative) == place(id))
        };
        let mut sums = both_ways(self.graph.operands(id, ADD)?);
        let value = sums.find_map(|(x, y)| {
            derived(x, "ddx").filter(|&value| Some(value) == derived(y, "ddy"))
        })?;
        Some(self.graph.effect(
            Effect::Convergent,
            Op::Intrinsic("fwidth"),
            self.graph[id].ty,
            &value,
        ))
    }

    fn log(&mut self, id: NodeId) -> Option<NodeId> {
        let value: [_; 1] = self.inner(
            self.beside(self.graph.operands(id, MULTIPLY)?, LN_2)?,
            Op::Intrinsic("log2"),
        )?;
        Some(self.graph.intrinsic("log", None, &value))
    }

    /// `pow` and `exp`.
    fn power(&mut self, id: NodeId) -> Option<NodeId> {
        let factors = self.inner(self.graph[id].args[0], MULTIPLY)?;
        if let Some(exponent) = self.beside(factors, LOG2_E) {
            return Some(self.graph.intrinsic("exp", None, &[exponent]));
        }
        let args = both_ways(factors).find_map(|(logarithm, exponent)| {
            let [base] = self.inner(logarithm, Op::Intrinsic("log2"))?;
            // DXC squares by multiplying, which differs for a negative base.
            (!self.graph.is_float(exponent, 2.0)).then_some([base, exponent])
        })?;
        Some(self.graph.intrinsic("pow", None, &args))
    }

    fn smoothstep(&mut self, id: NodeId) -> Option<NodeId> {
        let graph = &*self.graph;
        // t * t * (3 - 2 * t), in any grouping.
        let mut groupings = both_ways(graph.operands(id, MULTIPLY)?);
        let t = groupings.find_map(|(product, last)| {
            let [first, second] = self.inner(product, MULTIPLY)?;
            [
                [first, second, last],
                [first, last, second],
                [second, last, first],
            ]
            .into_iter()
            .find_map(|[t, again, rest]| {
                let [three, doubled] = self.inner(rest, SUBTRACT)?;
                let once = self.beside(self.inner(doubled, MULTIPLY)?, 2.0)?;
                (t == again && t == once && graph.is_float(three, 3.0)).then_some(t)
            })
        })?;
        let [ratio] = self.shared(t, Op::Intrinsic("saturate"))?;
        let general = self.inner(ratio, DIVIDE).and_then(|[above, range]| {
            let [value, low] = self.shared(above, SUBTRACT)?;
            let [high, low_again] = self.shared(range, SUBTRACT)?;
            (low == low_again).then_some([low, high, value])
        });
        let (ty, scalar) = (graph[id].ty, graph.scalar(id));
        if !self.is_short_float(id) || self.graph.is_precise {
            return None;
        }
        let args = general.unwrap_or_else(|| {
            [
                self.graph.filled(ty, 0),
                self.graph.filled(ty, scalar.float_bits(1.0)),
                ratio,
            ]
        });
        Some(self.graph.intrinsic("smoothstep", None, &args))
    }

    fn step(&mut self, id: NodeId) -> Option<NodeId> {
        let [condition, zero, one] = self.graph.operands(id, Op::Select)?;
        let [value, edge] = match self
            .graph
            .operands(condition, Op::Binary(BinaryOp::Greater))
        {
            Some([edge, value]) => [value, edge],
            None => self.graph.operands(condition, Op::Binary(BinaryOp::Less))?,
        };
        let is_step = self.graph.is_float(zero, 0.0)
            && self.graph.is_float(one, 1.0)
            && self.graph[value].ty == self.graph[id].ty;
        (is_step && self.is_short_float(id) && !self.graph[condition].is_precise)
            .then(|| self.graph.intrinsic("step", None, &[edge, value]))
    }

    /// `(q >= -q ? frac(abs(q)) : -frac(abs(q)))`, which is `fmod(q, 1)`.
    fn fmod(&mut self, id: NodeId) -> Option<NodeId> {
        let [condition, fraction, negated] = self.graph.operands(id, Op::Select)?;
        let [quotient, opposite] = self.inner(condition, Op::Binary(BinaryOp::GreaterEqual))?;
        let [magnitude] = self.shared(fraction, Op::Intrinsic("frac"))?;
        let is_fmod = self.inner(opposite, NEGATE)? == [quotient]
            && self.inner(negated, NEGATE)? == [fraction]
            && self.shared(magnitude, Op::Intrinsic("abs"))? == [quotient];
        let one = self
            .graph
            .filled(self.graph[id].ty, self.graph.scalar(id).float_bits(1.0));
        is_fmod.then(|| self.graph.intrinsic("fmod", None, &[quotient, one]))
    }

    fn clamp(&mut self, id: NodeId) -> Option<NodeId> {
        let [raised, high] = self.graph.operands(id, Op::Intrinsic("min"))?;
        let [value, low] = self.inner(raised, Op::Intrinsic("max"))?;
        let sign = self.graph[id].sign;
        (self.graph[raised].sign == sign)
            .then(|| self.graph.intrinsic("clamp", sign, &[value, low, high]))
    }

    fn integer_abs(&mut self, id: NodeId) -> Option<NodeId> {
        let mut operands = both_ways(self.graph.operands(id, Op::Intrinsic("max"))?);
        let (value, _) = operands
            .find(|&(value, negated)| self.graph.operands(negated, NEGATE) == Some([value]))?;
        (self.graph[id].sign == Some(Class::Int))
            .then(|| self.graph.intrinsic("abs", Some(Class::Int), &[value]))
    }

    /// `int(x > 0) - int(x < 0)`.
    fn sign(&mut self, id: NodeId) -> Option<NodeId> {
        let compared = |flag, op| {
            let [truth] = self.graph.operands(flag, Op::Convert)?;
            let [value, zero] = self.graph.operands(truth, Op::Binary(op))?;
            (self.graph.bits(zero) == Some(0) && !self.graph[truth].is_precise)
                .then_some((value, self.graph[truth].sign))
        };
        let [above, below] = self.graph.operands(id, SUBTRACT)?;
        let (value, sign) = compared(above, BinaryOp::Greater)
            .filter(|&found| Some(found) == compared(below, BinaryOp::Less))?;
        let ty = self.graph[id].ty.with_class(Class::Int);
        (sign != Some(Class::Uint) && self.graph.scalar(id).is_like(Scalar::INT)).then(|| {
            self.graph
                .add(Node::new(Op::Intrinsic("sign"), ty, &[value]).signed(sign))
        })
    }

    /// DXIL counts the highest bit from the top and HLSL from the bottom, so turning the count
    /// round twice gives HLSL's.
    fn first_bit_high(&mut self, id: NodeId) -> Option<NodeId> {
        let turned = |id| {
            let graph = &*self.graph;
            let [condition, if_true, if_false] = graph.operands(id, Op::Select)?;
            let ([count, none], absent, difference) =
                match graph.operands(condition, Op::Binary(BinaryOp::Equal)) {
                    Some(compared) => (compared, if_true, if_false),
                    None => (
                        graph.operands(condition, Op::Binary(BinaryOp::NotEqual))?,
                        if_false,
                        if_true,
                    ),
                };
            let [top, subtracted] = graph.operands(difference, SUBTRACT)?;
            let is_none = |id| graph.bits(id) == Some(u32::MAX.into());
            (is_none(none) && is_none(absent) && subtracted == count)
                .then_some((count, graph.bits(top)?))
        };
        let (from_top, top) = turned(id)?;
        let (from_bottom, top_again) = turned(from_top)?;
        (top == top_again && self.graph[from_bottom].op == Op::Intrinsic("firstbithigh"))
            .then_some(from_bottom)
    }

    fn length(&mut self, id: NodeId) -> Option<NodeId> {
        let mut lanes = Nodes::new();
        let mut pending: Nodes = self.graph[id].args.clone();
        while let Some(term) = pending.pop().filter(|_| lanes.len() + pending.len() < 8) {
            match (self.shared(term, ADD), self.shared(term, MULTIPLY)) {
                (Some([left, right]), _) => pending.extend([left, right]),
                (_, Some([left, right])) if left == right => lanes.push(left),
                _ => return None,
            }
        }
        // The order of the sum is lost, which only `fast` allows.
        if !pending.is_empty()
            || !(2..=4).contains(&lanes.len())
            || self.graph.is_precise
            || !self.graph[id].ty.is_scalar()
        {
            return None;
        }
        lanes.sort_by_key(|&lane| self.graph.as_lane(lane).unwrap_or((lane, 0)));
        let vector = self.graph.pack(&lanes);
        Some(
            self.graph
                .pure(Op::Call("length"), self.graph[id].ty, &[vector]),
        )
    }

    fn distance(&mut self, id: NodeId) -> Option<NodeId> {
        let difference = self.graph[id].args[0];
        let ends: [_; 2] = self.shared(difference, SUBTRACT)?;
        // Its lanes, if anything else used them, would count too.
        (self.use_counts[difference.index()] == 1).then(|| {
            self.graph
                .pure(Op::Call("distance"), self.graph[id].ty, &ends)
        })
    }

    /// One lane of a vector times the `rsqrt` of its square, which other lanes share.
    fn normalized_lane(&mut self, id: NodeId) -> Option<NodeId> {
        let (vector, lane) =
            both_ways(self.graph.operands(id, MULTIPLY)?).find_map(|(value, scale)| {
                let [square] = self
                    .shared(scale, Op::Intrinsic("rsqrt"))
                    .filter(|_| self.use_counts[scale.index()] > 1)?;
                let [vector, again] = self.shared(square, Op::Call("dot"))?;
                let lanes = &self.graph[vector];
                let lane = lanes
                    .args
                    .iter()
                    .position(|&lane| self.graph.resolved(lane) == value)?;
                (vector == again && lanes.op == Op::Pack && lanes.args.len() == lanes.ty.width())
                    .then_some((vector, lane))
            })?;
        let unit = self
            .graph
            .pure(Op::Call("normalize"), self.graph[vector].ty, &[vector]);
        Some(self.graph.lane(unit, lane))
    }

    fn normalize(&mut self, id: NodeId) -> Option<NodeId> {
        let (vector, _) =
            both_ways(self.graph.operands(id, MULTIPLY)?).find(|&(vector, scale)| {
                let square = self.shared(self.graph.unsplat(scale), Op::Intrinsic("rsqrt"));
                square.and_then(|[square]| self.shared(square, Op::Call("dot")))
                    == Some([vector, vector])
            })?;
        let ty = self.graph[id].ty;
        matches!(ty, Ty::Vector { width: 2..=4, .. })
            .then(|| self.graph.pure(Op::Call("normalize"), ty, &[vector]))
    }

    /// `i - 2 * dot(i, n) * n`.
    fn reflect(&mut self, id: NodeId) -> Option<NodeId> {
        let [incident, bounce] = self.graph.operands(id, SUBTRACT)?;
        let (normal, _) = both_ways(self.inner(bounce, MULTIPLY)?).find(|&(normal, scale)| {
            let doubled = self
                .shared(self.graph.unsplat(scale), MULTIPLY)
                .and_then(|factors| self.beside(factors, 2.0));
            let operands = doubled.and_then(|dot| self.shared(dot, Op::Call("dot")));
            operands
                .is_some_and(|operands| both_ways(operands).any(|pair| pair == (incident, normal)))
        })?;
        (!self.graph.is_precise).then(|| {
            self.graph
                .pure(Op::Call("reflect"), self.graph[id].ty, &[incident, normal])
        })
    }
}
