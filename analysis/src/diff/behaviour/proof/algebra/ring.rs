//! Sums, products and quotients that may be rearranged.
//!
//! No spelling of a polynomial is both canonical and small, so the first one met stands for all.
//! Each is evaluated at two arbitrary points. An earlier term with the same samples is a candidate,
//! and it takes the new one's place only once [`identity`](super::identity) has proved them equal.

use super::{Operator, Term, Terms, Ty, coefficient::SAMPLE_TOLERANCE};
use rustc_hash::FxHashMap;

/// Earlier terms that are looked at in one bucket.
const MOST_CANDIDATES: usize = 16;
/// The low bits of a float sample that do not choose its bucket, which is wider than the tolerance.
const BUCKET_SHIFT: u32 = 37;

/// A term's values at the two points: integers, or the bits of `f64`s.
type Sample = [u64; 2];

#[derive(Clone, Copy)]
struct Entry {
    sample: Sample,
    /// Whether the sample follows from its operands', so that it can be written out in them.
    is_derived: bool,
    earlier_in_bucket: Option<Term>,
}

pub(super) struct Samples {
    /// By term, for those that take part in arithmetic.
    entries: Vec<Option<Entry>>,
    latest_in_bucket: FxHashMap<(Ty, u64), Term>,
}

impl Samples {
    pub fn with_capacity(terms: usize) -> Self {
        Self {
            entries: Vec::with_capacity(terms),
            latest_in_bucket: FxHashMap::with_capacity_and_hasher(terms, Default::default()),
        }
    }

    fn get(&self, term: Term) -> Option<&Entry> {
        self.entries.get(term.index())?.as_ref()
    }
}

impl Terms {
    /// `Add`, `Subtract`, `Multiply` or, of floats, `Divide`.
    pub fn arithmetic(&mut self, operator: Operator, left: Term, right: Term) -> Term {
        let ty = self.ty(left);
        let mut operands = [left, right];
        if matches!(operator, Operator::Add | Operator::Multiply) {
            operands.sort_unstable();
        }
        let (term, is_new) = self.intern(operator, ty, &operands);
        if !is_new {
            return term;
        }
        let [left, right] = operands.map(|operand| self.enrol(operand));
        let Some(sample) = combine(operator, ty, left, right) else {
            return term;
        };
        self.record(term, sample, true);
        match self.find_equal(term, sample) {
            Some(equal) => self.nodes[term.index()].representative = equal,
            None => self.offer(term),
        }
        self.nodes[term.index()].representative
    }

    pub fn add(&mut self, left: Term, right: Term) -> Term {
        self.arithmetic(Operator::Add, left, right)
    }

    pub fn scale(&mut self, integer: Term, factor: u64) -> Term {
        let factor = self.constant(self.ty(integer), factor);
        self.arithmetic(Operator::Multiply, integer, factor)
    }

    /// `left - right` of two 32-bit integers, if that is a constant.
    pub(super) fn distance(&mut self, left: Term, right: Term) -> Option<i32> {
        if [left, right].map(|term| self.ty(term)) != [Ty::WORD; 2] {
            return None;
        }
        if let (Some(left), Some(right)) = (self.bits(left), self.bits(right)) {
            return Some(left.wrapping_sub(right) as i32);
        }
        let samples = [left, right].map(|term| self.sample(term));
        let [first, second] = combine(Operator::Subtract, Ty::WORD, samples[0], samples[1])?;
        let difference =
            (first == second).then(|| self.arithmetic(Operator::Subtract, left, right));
        Some(self.bits(difference?)? as i32)
    }

    /// Of a float and its negation, this is true of one.
    pub(super) fn looks_negative(&self, term: Term) -> bool {
        f64::from_bits(self.sample(term)[0]) < 0.0
    }

    pub(super) fn definition(&self, term: Term) -> Option<(Operator, [Term; 2])> {
        let operator = self.operator(term);
        let is_derived = self.samples.get(term)?.is_derived;
        Some((operator, self.parts(term, operator).filter(|_| is_derived)?))
    }

    pub(super) fn sample(&self, term: Term) -> Sample {
        if let Some(entry) = self.samples.get(term) {
            return entry.sample;
        }
        let noise = [0, 1].map(|point| crate::diff::behaviour::mix(2 * u64::from(term.0) + point));
        match (self.ty(term), self.bits(term)) {
            (Ty::Float(_), _) => match self.finite_value(term) {
                Some(value) => [value.to_bits(); 2],
                // Near 1, so that long products stay in range.
                None => noise.map(|bits| (0.55 + bits as f64 / u64::MAX as f64).to_bits()),
            },
            (_, Some(bits)) => [bits; 2],
            // Odd, so that long products do not vanish.
            (ty, None) => noise.map(|bits| (bits | 1) & ty.mask()),
        }
    }

    /// Makes an operand a candidate too, since `(a + b) - b` is `a`.
    fn enrol(&mut self, term: Term) -> Sample {
        let sample = self.sample(term);
        if self.samples.get(term).is_none() {
            self.record(term, sample, false);
            self.offer(term);
        }
        sample
    }

    fn record(&mut self, term: Term, sample: Sample, is_derived: bool) {
        self.samples.entries.resize(self.nodes.len(), None);
        self.samples.entries[term.index()] = Some(Entry {
            sample,
            is_derived,
            earlier_in_bucket: None,
        });
    }

    fn offer(&mut self, term: Term) {
        let ty = self.ty(term);
        if let Some(entry) = &mut self.samples.entries[term.index()] {
            let bucket = bucket(ty, entry.sample[0], 0.0);
            entry.earlier_in_bucket = self.samples.latest_in_bucket.insert(bucket, term);
        }
    }

    fn find_equal(&mut self, term: Term, sample: Sample) -> Option<Term> {
        let ty = self.ty(term);
        if sample[0] == sample[1] {
            let constant = match ty {
                Ty::Float(_) => self.float(ty, f64::from_bits(sample[0])),
                _ => Some(self.constant(ty, sample[0])),
            };
            if let Some(constant) = constant
                && self.are_identical(term, constant)
            {
                return Some(constant);
            }
        }
        let [low, high] = [-1.0, 1.0].map(|side| bucket(ty, sample[0], side * SAMPLE_TOLERANCE));
        for bucket in std::iter::once(low).chain((high != low).then_some(high)) {
            let mut next = self.samples.latest_in_bucket.get(&bucket).copied();
            for _ in 0..MOST_CANDIDATES {
                let Some(candidate) = next else { break };
                let entry = *self.samples.get(candidate)?;
                if are_close(ty, entry.sample, sample) && self.are_identical(term, candidate) {
                    return Some(candidate);
                }
                next = entry.earlier_in_bucket;
            }
        }
        None
    }
}

fn bucket(ty: Ty, sample: u64, nudge: f64) -> (Ty, u64) {
    match ty {
        Ty::Float(_) => {
            let nudged = f64::from_bits(sample) * (1.0 + nudge);
            (ty, nudged.to_bits() >> BUCKET_SHIFT)
        }
        _ => (ty, sample),
    }
}

fn are_close(ty: Ty, first: Sample, second: Sample) -> bool {
    let is_close = |point: usize| {
        let [first, second] = [first, second].map(|sample| f64::from_bits(sample[point]));
        (first - second).abs() <= first.abs() * SAMPLE_TOLERANCE
    };
    match ty {
        Ty::Float(_) => is_close(0) && is_close(1),
        _ => first == second,
    }
}

/// `None` if a float leaves the range in which samples can be compared.
fn combine(operator: Operator, ty: Ty, left: Sample, right: Sample) -> Option<Sample> {
    let at = |point: usize| match ty {
        Ty::Float(_) => {
            let [left, right] = [left, right].map(|sample| f64::from_bits(sample[point]));
            combine_floats(operator, left, right).map(f64::to_bits)
        }
        _ => {
            let result = match operator {
                Operator::Add => left[point].wrapping_add(right[point]),
                Operator::Subtract => left[point].wrapping_sub(right[point]),
                _ => left[point].wrapping_mul(right[point]),
            };
            Some(result & ty.mask())
        }
    };
    Some([at(0)?, at(1)?])
}

fn combine_floats(operator: Operator, left: f64, right: f64) -> Option<f64> {
    // What is left of two samples that cancel is only the noise of `f64`.
    let sum = |right: f64| match left + right {
        sum if sum.abs() <= left.abs() * 1e-13 => 0.0,
        sum => sum,
    };
    let result = match operator {
        Operator::Add => sum(right),
        Operator::Subtract => sum(-right),
        Operator::Multiply => left * right,
        _ => left / right,
    };
    match result.abs() {
        0.0 => Some(0.0),
        1e-100..1e100 => Some(result),
        _ => None,
    }
}
