//! An index or offset as a sum, taken apart as far as the compiler built it from array indices.

use super::Scope;
use dxil_base::text::Put;
use dxil_bitcode::ir::{BinaryOp, Op, Value};
use smallvec::{SmallVec, smallvec};

/// The additions that are undone in one sum. What is behind them stays one term.
const MOST_STEPS: u32 = 8;

/// A constant, plus values that are each multiplied by a positive constant.
#[derive(Clone, Debug, Default)]
pub(super) struct Sum {
    pub constant: i64,
    pub terms: SmallVec<[(Value, i64); 2]>,
}

impl Sum {
    /// A value as it stands.
    fn term(value: Value, factor: i64) -> Self {
        Self {
            constant: 0,
            terms: smallvec![(value, factor)],
        }
    }

    /// The number that it is, if it has no terms.
    pub fn fixed(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    pub fn plus(mut self, constant: i64) -> Self {
        self.constant = self.constant.saturating_add(constant);
        self
    }

    pub fn times(mut self, factor: i64) -> Self {
        self.constant = self.constant.saturating_mul(factor);
        for term in &mut self.terms {
            term.1 = term.1.saturating_mul(factor);
        }
        self
    }

    /// Divides by a stride: gives the quotient, and keeps what does not divide.
    pub fn take_index(&mut self, stride: i64) -> Self {
        let stride = stride.max(1);
        let divides = |term: &(Value, i64)| term.1 % stride == 0;
        let taken = self.terms.iter().filter(|term| divides(term));
        let index = Self {
            constant: self.constant / stride,
            terms: taken.map(|term| (term.0, term.1 / stride)).collect(),
        };
        self.constant %= stride;
        self.terms.retain(|term| !divides(term));
        index
    }

    /// Whether `or` with these bits adds them, because they are 0 in the sum.
    fn leaves_clear(&self, bits: i64) -> bool {
        let is_above = |term: &(Value, i64)| bits >> term.1.trailing_zeros().min(63) == 0;
        self.constant & bits == 0 && self.terms.iter().all(is_above)
    }
}

impl Scope<'_> {
    /// A value as a constant or as one term.
    pub(super) fn whole(self, value: Value) -> Sum {
        match self.module.integer(value) {
            Some(number) => Sum::default().plus(i64::from(number as u32)),
            None => Sum::term(value, 1),
        }
    }

    /// A value, taken apart.
    pub(super) fn sum(self, value: Value) -> Sum {
        self.sum_within(value, &mut { MOST_STEPS })
    }

    fn sum_within(self, value: Value, steps: &mut u32) -> Sum {
        self.split(value, steps)
            .unwrap_or_else(|| self.whole(value))
    }

    fn split(self, value: Value, steps: &mut u32) -> Option<Sum> {
        *steps = steps.checked_sub(1)?;
        let (Op::Binary { op, .. }, &[left, right]) = self.module.operation(value, self.body)?
        else {
            return None;
        };
        let constant = |value| self.module.signed_integer(value);
        let (other, number) = match (constant(left), constant(right)) {
            (None, None) if op == BinaryOp::ADD => {
                let (mut left, right) =
                    (self.sum_within(left, steps), self.sum_within(right, steps));
                left.terms.extend(right.terms);
                return Some(left.plus(right.constant));
            }
            (_, Some(number)) => (left, number),
            (Some(number), _) if op != BinaryOp::SHL => (right, number),
            _ => return None,
        };
        match (op, number) {
            // `a[i - 1]` keeps its subtraction, or it would seem to be in the field before `a`.
            (BinaryOp::ADD, 0..) => Some(self.sum_within(other, steps).plus(number)),
            (BinaryOp::OR, 0..) => Some(self.sum_within(other, steps))
                .filter(|sum| sum.leaves_clear(number))
                .map(|sum| sum.plus(number)),
            (BinaryOp::MUL, 1..) => Some(self.whole(other).times(number)),
            (BinaryOp::SHL, 0..32) => Some(self.whole(other).times(1 << number)),
            _ => None,
        }
    }

    pub(super) fn put_sum(self, sum: &Sum, out: &mut Vec<u8>) {
        for (position, &(value, factor)) in sum.terms.iter().enumerate() {
            out.put(if position > 0 { " + " } else { "" });
            if factor != 1 {
                out.put_int(factor).put(" * ");
            }
            self.inside().put_operand(value, out);
        }
        match sum.constant {
            constant if sum.terms.is_empty() => out.put_int(constant),
            0 => out,
            constant @ ..0 => out.put(" - ").put_int(constant.unsigned_abs()),
            constant => out.put(" + ").put_int(constant),
        };
    }

    /// Appends `[index]`.
    pub(super) fn put_index(self, index: &Sum, out: &mut Vec<u8>) {
        self.put_sum(index, out.put("["));
        out.put("]");
    }
}
