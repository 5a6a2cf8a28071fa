//! Finds an array's stride in an offset where the compiler has folded it away: `a[i & 3]` is at
//! `(i << 4) & 48`, and `a[c ? 1 : 2]` at `c ? 36 : 52`.

use super::sum::{MOST_FACTOR, Sum, greatest_divisor};
use super::{Lifted, Lifter};
use crate::graph::{BinaryOp, NodeId, Op};
use crate::types::{Class, Scalar};
use dxil_bitcode::ir::Value;

/// The operations that are looked through in one term.
const MOST_STEPS: u32 = 16;

/// What is known of a value: it is `first` plus some multiple of `step`.
#[derive(Clone, Copy)]
struct Progression {
    first: i64,
    step: i64,
}

impl Progression {
    const ANY: Self = Self { first: 0, step: 1 };

    fn constant(first: i64) -> Self {
        Self { first, step: 0 }
    }

    /// One that starts at a place in a struct, or else as near above 0 as it can.
    fn new(first: i64, step: i64) -> Self {
        match step {
            1..MOST_FACTOR if (0..MOST_FACTOR).contains(&first) => Self { first, step },
            1..MOST_FACTOR => Self {
                first: first.rem_euclid(step),
                step,
            },
            _ => Self::ANY,
        }
    }

    fn divisor(self) -> i64 {
        greatest_divisor(self.first.abs(), self.step)
    }

    fn either(self, other: Self) -> Self {
        let steps = greatest_divisor(self.step, other.step);
        match greatest_divisor(steps, (self.first - other.first).abs()) {
            0 => self,
            step => Self::new(self.first.min(other.first), step),
        }
    }

    fn binary(self, op: BinaryOp, right: Self) -> Self {
        let steps = greatest_divisor(self.step, right.step);
        // The bits below this one are the same in every value.
        let bit = self.step & -self.step;
        let (low, constant) = (self.first & (bit - 1), right.first);
        match (op, right.step) {
            (BinaryOp::Add, _) => Self::new(self.first + right.first, steps),
            (BinaryOp::Subtract, _) => Self::new(self.first - right.first, steps),
            (BinaryOp::Multiply, _) => Self::new(0, self.divisor() * right.divisor()),
            (BinaryOp::ShiftLeft, 0) => Self::new(0, self.divisor() << (constant & 31)),
            (BinaryOp::ShiftLeft, _) => Self::new(0, self.divisor() & -self.divisor()),
            (BinaryOp::And, 0) => Self::new(low & constant, bit.max(constant & -constant)),
            (BinaryOp::Or, 0) => Self::new(low | constant, bit),
            (BinaryOp::Xor, 0) => Self::new((low ^ constant) & (bit - 1), bit),
            _ => Self::ANY,
        }
    }
}

impl Lifter<'_, '_> {
    /// The same offset, with all that is known of each term moved to its factor and the constant.
    pub(super) fn with_strides(&mut self, offset: Sum) -> Sum {
        let mut found = Sum::default().plus(offset.constant);
        for (value, factor) in offset.terms {
            let known = self.progression(value, &mut { MOST_STEPS });
            let known = Some(known).filter(|it| it.step > 1 && factor < MOST_FACTOR / it.step);
            let known = known.unwrap_or(Progression::ANY);
            let count = self.steps_to(value, known, MOST_STEPS / 4);
            found = found.plus(known.first * factor);
            found.terms.push((count, factor * known.step));
        }
        found
    }

    fn progression(&self, value: NodeId, steps: &mut u32) -> Progression {
        if self.graph[value].ty.scalar().bits != 32 || *steps == 0 {
            return Progression::ANY;
        }
        if let Some(number) = self.signed_constant(value) {
            return Progression::constant(number);
        }
        *steps -= 1;
        match (self.graph[value].op, &self.graph[value].args[..]) {
            (Op::Binary(op), &[left, right]) => {
                (self.progression(left, steps)).binary(op, self.progression(right, steps))
            }
            (Op::Select, &[_, one, other]) => {
                (self.progression(one, steps)).either(self.progression(other, steps))
            }
            (Op::Phi, _) => self.of_phi(value, steps).unwrap_or(Progression::ANY),
            _ => Progression::ANY,
        }
    }

    fn of_phi(&self, phi: NodeId, steps: &mut u32) -> Option<Progression> {
        let operands = &self.module[self.body[*self.phis.get(&phi)?].operands];
        *steps = steps.checked_sub(u32::try_from(operands.len() / 4).ok()?)?;
        let each = operands.iter().step_by(2).map(|&value| match value {
            Value::Instruction(id) if let Lifted::Node(node) = self.values[id.index()] => {
                self.progression(node, steps)
            }
            _ => {
                (self.module.signed_integer(value)).map_or(Progression::ANY, Progression::constant)
            }
        });
        each.reduce(Progression::either)
    }

    /// `(value - first) / step`, as the source had it where that can be seen.
    fn steps_to(&mut self, value: NodeId, known: Progression, depth: u32) -> NodeId {
        let Progression { first, step } = known;
        let mut rest = Sum::of(&self.graph, value).plus(-first);
        let index = rest.take_index(step as u32);
        if rest.terms.is_empty() {
            return index.node(&mut self.graph);
        }
        let (op, args) = (self.graph[value].op, self.graph[value].args.clone());
        match (op, &args[..]) {
            (Op::Select, &[condition, one, other]) if depth > 0 => {
                let [one, other] = [one, other].map(|it| self.steps_to(it, known, depth - 1));
                self.graph.select(condition, one, other)
            }
            (Op::Binary(BinaryOp::And), &[left, mask])
                if first == 0
                    && step.count_ones() == 1
                    && let Some(mask @ 0..) = self.signed_constant(mask) =>
            {
                let left = self.shifted_right(left, step.trailing_zeros().into());
                let mask = self.graph.uint((mask / step) as u32);
                self.graph.binary(BinaryOp::And, left, mask)
            }
            (Op::Binary(BinaryOp::Or), &[left, added])
                if depth > 0
                    && let Some(added) = self.signed_constant(added)
                    && let Some([_, mask]) =
                        self.graph.operands(left, Op::Binary(BinaryOp::And))
                    && self
                        .signed_constant(mask)
                        .is_some_and(|mask| mask & added == 0) =>
            {
                let first = first - added;
                self.steps_to(left, Progression { first, step }, depth - 1)
            }
            _ => {
                let distance = self.graph.offset_by(value, -first);
                let step = self.graph.constant(Scalar::INT, step as u64);
                (self.graph).signed_binary(BinaryOp::Divide, Some(Class::Int), distance, step)
            }
        }
    }

    /// `value >> amount`, but for its highest `amount` bits.
    fn shifted_right(&mut self, value: NodeId, amount: i64) -> NodeId {
        let node = &self.graph[value];
        let by = node.args.get(1).and_then(|&by| self.signed_constant(by));
        let (value, to_right) = match (node.op, by) {
            (Op::Binary(BinaryOp::ShiftLeft), Some(by @ 0..32)) => (node.args[0], amount - by),
            (Op::Binary(BinaryOp::ShiftRight), Some(by @ 0..32))
                if node.sign == Some(Class::Uint) && amount + by < 32 =>
            {
                (node.args[0], amount + by)
            }
            _ => (value, amount),
        };
        let by = self.graph.uint(to_right.unsigned_abs() as u32);
        match to_right {
            ..=0 => self.graph.binary(BinaryOp::ShiftLeft, value, by),
            _ => (self.graph).signed_binary(BinaryOp::ShiftRight, Some(Class::Uint), value, by),
        }
    }

    fn signed_constant(&self, value: NodeId) -> Option<i64> {
        Some(Scalar::INT.signed(self.graph.bits(value)?))
    }
}
