//! Comparisons, each as one of a few conditions or its negation.
//!
//! Floats compare exactly, with or without `fast`: `!(a < b)` is not `a >= b`.

use super::{Operator, Term, Terms, Ty};
use dxil_bitcode::ir::{BinaryOp, Op, OpFlags, Predicate};

fn comparison(predicate: Predicate) -> Operator {
    let flags = OpFlags::default();
    Operator::Instruction(Op::Compare { predicate, flags })
}

/// That an integer is one of some consecutive numbers, which may wrap: at least one, and not all.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    value: Term,
    first: u64,
    count: u64,
    mask: u64,
}

impl Interval {
    pub fn complement(self) -> Self {
        Self {
            first: self.first.wrapping_add(self.count),
            count: self.count.wrapping_neg() & self.mask,
            ..self
        }
    }

    /// Whether another holds, if that follows from this one.
    pub fn settles(self, other: Self) -> Option<bool> {
        let is_inside = |outer: Self| {
            let start = self.first.wrapping_sub(outer.first) & self.mask;
            start < outer.count && self.count <= outer.count - start
        };
        let outcomes = [(other, true), (other.complement(), false)].into_iter();
        let mut outcomes = outcomes.filter(|_| self.value == other.value);
        outcomes
            .find(|&(outer, _)| is_inside(outer))
            .map(|found| found.1)
    }
}

impl Terms {
    pub fn compare(&mut self, predicate: Predicate, ty: Ty, left: Term, right: Term) -> Term {
        use Predicate as P;
        if ty != Ty::BOOL || self.ty(left).mask() == 0 {
            return self.opaque(comparison(predicate), ty, &[left, right]);
        }
        let opposite = match predicate {
            P::NE => P::EQ,
            P::UGE => P::ULT,
            P::ULE => P::UGT,
            P::SGE => P::SLT,
            P::SLE => P::SGT,
            // The four bits of a float predicate say: equal, greater, less, unordered.
            Predicate(outcomes @ 8..16) => Predicate(15 - outcomes),
            P::FLOAT_FALSE => return Term::FALSE,
            P::EQ => return self.equal(left, right),
            P::ULT | P::SLT => return self.less(predicate, left, right),
            P::UGT => return self.less(P::ULT, right, left),
            P::SGT => return self.less(P::SLT, right, left),
            P::FLOAT_OGT => return self.condition(P::FLOAT_OLT, [right, left]),
            P::FLOAT_OGE => return self.condition(P::FLOAT_OLE, [right, left]),
            P::FLOAT_OEQ | P::FLOAT_ONE | P::FLOAT_ORD => {
                return self.condition(predicate, [left.min(right), left.max(right)]);
            }
            _ => return self.condition(predicate, [left, right]),
        };
        let opposite = self.compare(opposite, ty, left, right);
        self.not(opposite)
    }

    /// What a condition says, if it compares an integer with a constant.
    pub(super) fn interval(&self, condition: Term) -> Option<Interval> {
        let Operator::Instruction(Op::Compare { predicate, .. }) = self.operator(condition) else {
            return None;
        };
        let &[value, bound] = self.operands(condition) else {
            return None;
        };
        let (ty, bound) = (self.ty(value), self.bits(bound)?);
        let (first, count) = match predicate {
            Predicate::EQ => (bound, 1),
            Predicate::ULT => (0, bound),
            Predicate::SLT => (ty.sign_bit(), bound ^ ty.sign_bit()),
            _ => return None,
        };
        let (value, addend) = self.constant_addend(value).unwrap_or((value, 0));
        (count != 0).then_some(Interval {
            value,
            first: first.wrapping_sub(addend),
            count,
            mask: ty.mask(),
        })
    }

    pub fn equal(&mut self, left: Term, right: Term) -> Term {
        let ty = self.ty(left);
        if left == right {
            return Term::TRUE;
        } else if ty == Ty::BOOL {
            let unequal = self.integer_binary(BinaryOp::XOR, left, right);
            return self.not(unequal);
        }
        let mut pair = [left, right];
        pair.sort_unstable_by_key(|&term| (self.bits(term).is_some(), term));
        // `x + 5 == 7` is `x == 2`.
        while let Some(wanted) = self.bits(pair[1])
            && let Some((rest, addend)) = self.constant_addend(pair[0])
        {
            pair = [rest, self.constant(ty, wanted.wrapping_sub(addend))];
        }
        self.condition(Predicate::EQ, pair)
    }

    fn constant_addend(&self, term: Term) -> Option<(Term, u64)> {
        if let Some([rest, subtrahend]) = self.parts(term, Operator::Subtract) {
            return Some((rest, self.bits(subtrahend)?.wrapping_neg()));
        }
        let [a, b] = self.parts(term, Operator::Add)?;
        let with = |rest, addend| Some((rest, self.bits(addend)?));
        with(a, b).or(with(b, a))
    }

    /// `ULT` or `SLT`, with any constant on the right.
    fn less(&mut self, predicate: Predicate, left: Term, right: Term) -> Term {
        let ty = self.ty(left);
        let least = match predicate {
            Predicate::SLT => ty.sign_bit(),
            _ => 0,
        };
        let greatest = least ^ ty.mask();
        match (self.bits(left), self.bits(right)) {
            _ if left == right => Term::FALSE,
            (Some(bound), None) if bound == greatest => Term::FALSE,
            (None, Some(bound)) if bound == least => Term::FALSE,
            (Some(bound), None) => {
                let next = self.constant(ty, bound.wrapping_add(1));
                let opposite = self.less(predicate, right, next);
                self.not(opposite)
            }
            (None, Some(1)) if predicate == Predicate::ULT => {
                let zero = self.constant(ty, 0);
                self.equal(left, zero)
            }
            _ => self.condition(predicate, [left, right]),
        }
    }

    fn condition(&mut self, predicate: Predicate, pair: [Term; 2]) -> Term {
        self.compute(comparison(predicate), Ty::BOOL, &pair)
    }
}
