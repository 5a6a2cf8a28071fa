//! The numbers that polynomials are made of: integers that wrap, and floats that round.

use super::{Term, Terms, Ty};

/// How far apart two samples of one float polynomial may be, as a share of their size.
pub(super) const SAMPLE_TOLERANCE: f64 = 1.0 / (1 << 17) as f64;

/// Folded constants never count as equal if they are more units in the last place apart.
const MOST_ULPS: f64 = 8.0;

pub(super) trait Coefficient: Copy {
    const ZERO: Self;
    const ONE: Self;

    fn of_constant(terms: &Terms, term: Term) -> Option<Self>;
    fn of_sample(sample: u64) -> Self;
    fn plus(self, other: Self, ty: Ty) -> Self;
    fn times(self, other: Self, ty: Ty) -> Self;
    fn negated(self) -> Self;
    fn inverse(self, ty: Ty) -> Option<Self>;
    fn equals(self, other: Self, ty: Ty) -> bool;
    /// Whether the two sides' sums of samples look equal. This only guides the search.
    fn seem_to_cancel(sides: impl Iterator<Item = [Self; 2]>, ty: Ty) -> bool;

    fn power(self, exponent: i32, ty: Ty) -> Option<Self> {
        let base = if exponent < 0 {
            self.inverse(ty)?
        } else {
            self
        };
        Some((1..exponent.abs()).fold(base, |product, _| product.times(base, ty)))
    }
}

/// An integer modulo 2 to the power of its width. Bits above that mean nothing.
#[derive(Clone, Copy)]
pub(super) struct Wrapping(u64);

impl Coefficient for Wrapping {
    const ZERO: Self = Self(0);
    const ONE: Self = Self(1);

    fn of_constant(terms: &Terms, term: Term) -> Option<Self> {
        terms.bits(term).map(Self)
    }

    fn of_sample(sample: u64) -> Self {
        Self(sample)
    }

    fn plus(self, other: Self, _: Ty) -> Self {
        Self(self.0.wrapping_add(other.0))
    }

    fn times(self, other: Self, _: Ty) -> Self {
        Self(self.0.wrapping_mul(other.0))
    }

    fn negated(self) -> Self {
        Self(self.0.wrapping_neg())
    }

    fn inverse(self, _: Ty) -> Option<Self> {
        None
    }

    fn equals(self, other: Self, ty: Ty) -> bool {
        (self.0 ^ other.0) & ty.mask() == 0
    }

    fn seem_to_cancel(sides: impl Iterator<Item = [Self; 2]>, ty: Ty) -> bool {
        let differences = sides.map(|[left, right]| left.0.wrapping_sub(right.0));
        differences.fold(0, u64::wrapping_add) & ty.mask() == 0
    }
}

/// A real number, and how far from it a compiler's folding may have ended up.
///
/// A constant as it stands in a shader has no slack, so no two different ones are equal. Slack
/// comes only from a sum, product or quotient of constants that the type cannot hold.
#[derive(Clone, Copy)]
pub(super) struct Rounded {
    value: f64,
    slack: f64,
}

fn fraction_bits(ty: Ty) -> u32 {
    match ty {
        Ty::Float(16) => 10,
        Ty::Float(32) => 23,
        _ => 52,
    }
}

/// At least a unit in the last place of a value, and less than two.
fn ulp(value: f64, ty: Ty) -> f64 {
    value.abs() / (1u64 << fraction_bits(ty)) as f64
}

impl Rounded {
    const fn exact(value: f64) -> Self {
        Self { value, slack: 0.0 }
    }

    fn folded(value: f64, inherited_slack: f64, ty: Ty) -> Self {
        let fits = value.to_bits().trailing_zeros() >= 52 - fraction_bits(ty);
        let rounding = if fits { 0.0 } else { ulp(value, ty) };
        Self {
            value,
            slack: inherited_slack + rounding,
        }
    }
}

impl Coefficient for Rounded {
    const ZERO: Self = Self::exact(0.0);
    const ONE: Self = Self::exact(1.0);

    fn of_constant(terms: &Terms, term: Term) -> Option<Self> {
        terms.finite_value(term).map(Self::exact)
    }

    fn of_sample(sample: u64) -> Self {
        Self::exact(f64::from_bits(sample))
    }

    fn plus(self, other: Self, ty: Ty) -> Self {
        let slack = self.slack + other.slack;
        match (self.value, other.value) {
            (0.0, value) | (value, 0.0) => Self { value, slack },
            (left, right) => Self::folded(left + right, slack, ty),
        }
    }

    fn times(self, other: Self, ty: Ty) -> Self {
        let slack = self.slack * other.value.abs() + other.slack * self.value.abs();
        match (self.value, other.value) {
            (1.0, value) | (value, 1.0) => Self { value, slack },
            (left, right) => Self::folded(left * right, slack, ty),
        }
    }

    fn negated(self) -> Self {
        Self {
            value: -self.value,
            ..self
        }
    }

    fn inverse(self, ty: Ty) -> Option<Self> {
        let inverse = self.value.recip();
        let slack = self.slack * inverse * inverse;
        inverse
            .is_finite()
            .then(|| Self::folded(inverse, slack, ty))
    }

    fn equals(self, other: Self, ty: Ty) -> bool {
        let most = MOST_ULPS * ulp(self.value.abs().max(other.value.abs()), ty);
        let distance = (self.value - other.value).abs();
        distance.is_finite() && distance <= most.min(self.slack + other.slack)
    }

    fn seem_to_cancel(sides: impl Iterator<Item = [Self; 2]>, _: Ty) -> bool {
        let (mut difference, mut size) = (0.0, 0.0);
        for [left, right] in sides {
            difference += left.value - right.value;
            size += left.value.abs() + right.value.abs();
        }
        difference.abs() <= size * SAMPLE_TOLERANCE
    }
}
