//! An offset as a sum, so that it can be shared out among the arrays on the way to a member.

use crate::graph::{BinaryOp, Graph, NodeId, Op, UnaryOp};
use crate::types::Scalar;
use smallvec::{SmallVec, smallvec};

/// The additions that are undone in one sum. What is behind them stays one term.
const MOST_STEPS: u32 = 8;
/// No buffer has a larger stride, and such a factor can be scaled once more without overflow.
pub(super) const MOST_FACTOR: i64 = 1 << 24;

/// A constant, plus values that are each multiplied by a positive constant.
#[derive(Clone, Debug, Default)]
pub struct Sum {
    pub constant: i64,
    pub terms: SmallVec<[(NodeId, i64); 2]>,
}

impl Sum {
    pub fn of(graph: &Graph, value: NodeId) -> Self {
        Self::within(graph, value, &mut { MOST_STEPS })
    }

    pub fn term(value: NodeId, factor: i64) -> Self {
        Self {
            constant: 0,
            terms: smallvec![(value, factor)],
        }
    }

    fn within(graph: &Graph, value: NodeId, steps: &mut u32) -> Self {
        match graph.bits(value) {
            Some(bits) => Self::default().plus(Scalar::INT.signed(bits)),
            None => Self::split(graph, value, steps).unwrap_or_else(|| Self::term(value, 1)),
        }
    }

    fn split(graph: &Graph, value: NodeId, steps: &mut u32) -> Option<Self> {
        *steps = steps.checked_sub(1)?;
        let (Op::Binary(op), &[left, right]) = (graph[value].op, &graph[value].args[..]) else {
            return None;
        };
        match (op, graph.bits(right).map(|bits| Scalar::INT.signed(bits))) {
            // `a[i - 1]` keeps its subtraction, or it would seem to be in the member before `a`.
            (BinaryOp::Add, None | Some(0..)) => {
                let (mut left, right) = (
                    Self::within(graph, left, steps),
                    Self::within(graph, right, steps),
                );
                left.terms.extend(right.terms);
                Some(left.plus(right.constant))
            }
            (BinaryOp::Or, Some(bits @ 0..)) => Some(Self::within(graph, left, steps))
                .filter(|sum| sum.leaves_clear(bits))
                .map(|sum| sum.plus(bits)),
            (BinaryOp::Multiply, Some(factor @ 1..MOST_FACTOR)) => Some(Self::term(left, factor)),
            (BinaryOp::ShiftLeft, Some(amount @ 0..24)) => Some(Self::term(left, 1 << amount)),
            // The compiler multiplies a bit by masking its negation.
            (BinaryOp::And, Some(factor @ 1..MOST_FACTOR)) => {
                let [bit] = graph.operands(left, Op::Unary(UnaryOp::Negate))?;
                let [_, mask] = graph.operands(bit, Op::Binary(BinaryOp::And))?;
                (graph.bits(mask) == Some(1)).then(|| Self::term(bit, factor))
            }
            _ => None,
        }
    }

    /// Whether `|` with these bits adds them, because they are 0 in the sum.
    fn leaves_clear(&self, bits: i64) -> bool {
        self.constant & bits == 0
            && self
                .terms
                .iter()
                .all(|&(_, factor)| bits >> factor.trailing_zeros() == 0)
    }

    pub fn plus(mut self, constant: i64) -> Self {
        self.constant = self.constant.saturating_add(constant);
        self
    }

    pub fn times(mut self, factor: i64) -> Self {
        self.constant = self.constant.saturating_mul(factor);
        self.terms.iter_mut().for_each(|term| term.1 *= factor);
        self
    }

    /// Divides by a stride: gives the quotient, and keeps what does not divide.
    pub fn take_index(&mut self, stride: u32) -> Self {
        let stride = i64::from(stride.max(1));
        let taken = self.terms.iter().filter(|(_, factor)| factor % stride == 0);
        let index = Self {
            constant: self.constant.div_euclid(stride),
            terms: taken
                .map(|&(value, factor)| (value, factor / stride))
                .collect(),
        };
        self.constant = self.constant.rem_euclid(stride);
        self.terms.retain(|(_, factor)| *factor % stride != 0);
        index
    }

    /// The same, leaving less than a stride whatever the values of the terms that do not divide.
    pub fn take_exact_index(&mut self, stride: u32, graph: &mut Graph) -> Self {
        let mut index = self.take_index(stride);
        if self.terms.is_empty() {
            return index;
        }
        let unit = self
            .terms
            .iter()
            .fold(stride.max(1).into(), |unit, &(_, factor)| {
                greatest_divisor(unit, factor)
            });
        let units = self.take_index(unit as u32).node(graph);
        let per_stride = graph.uint(stride / unit as u32);
        let [quotient, remainder] = [BinaryOp::Divide, BinaryOp::Remainder]
            .map(|op| graph.signed_binary(op, Some(crate::types::Class::Uint), units, per_stride));
        index.terms.push((quotient, 1));
        self.terms.push((remainder, unit));
        index
    }

    pub fn node(&self, graph: &mut Graph) -> NodeId {
        let mut total = graph.uint(0);
        for &(value, factor) in &self.terms {
            let factor = graph.uint(factor as u32);
            let product = graph.binary(BinaryOp::Multiply, value, factor);
            total = graph.binary(BinaryOp::Add, total, product);
        }
        graph.offset_by(total, self.constant)
    }
}

pub(super) fn greatest_divisor(one: i64, other: i64) -> i64 {
    if other == 0 {
        one
    } else {
        greatest_divisor(other, one % other)
    }
}
