//! Functions of floats.

use super::{Function, Number, Scalar};
use dxil_bitcode::ir::Predicate;
use std::cmp::Ordering;

/// The only 32-bit NaN that arithmetic makes.
pub(crate) const CANONICAL_NAN: u32 = 0x7fc0_0000;

/// What arithmetic does with 32-bit denormals, as operands and as results.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(u32)]
pub(crate) enum Denormals {
    // A number that has none of these bits becomes zero, so that flushing needs no branch.
    #[default]
    Flush = 0x7f80_0000,
    Preserve = 0x7fff_ffff,
}

impl Denormals {
    #[inline(always)]
    pub fn flush(self, bits: u32) -> u32 {
        let dropped = u32::from(bits & self as u32 == 0).wrapping_neg() >> 1;
        bits & !dropped
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatOperator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Fma,
    Max,
    Min,
    Abs,
    Saturate,
    Cos,
    Sin,
    Tan,
    Acos,
    Asin,
    Atan,
    Cosh,
    Sinh,
    Tanh,
    Exp2,
    Log2,
    Fraction,
    Sqrt,
    Rsqrt,
    RoundEven,
    Floor,
    Ceil,
    Trunc,
    IsNan,
    IsInfinite,
    IsFinite,
    IsNormal,
    Compare(Predicate),
    /// To a float of another width.
    Convert,
    ToSigned,
    ToUnsigned,
    /// `f32tof16`, which rounds towards zero.
    ToHalfBits,
}

impl FloatOperator {
    /// `bits` are those of the first operand.
    #[inline]
    pub(super) fn evaluate(self, function: Function, bits: u64, [a, b, c]: [f64; 3]) -> Number {
        let (ty, result) = (function.operand, function.result);
        let truth = |holds: bool| Number::Bits(holds.into());
        Number::Real(match self {
            Self::Add => a + b,
            Self::Sub => a - b,
            Self::Mul => a * b,
            Self::Div => a / b,
            Self::Rem => libm::fmod(a, b),
            Self::Fma => libm::fma(a, b, c),
            Self::Max => extreme(a, b, Ordering::Greater),
            Self::Min => extreme(a, b, Ordering::Less),
            Self::Abs => return Number::Bits(bits & ty.mask() >> 1),
            Self::Saturate if a > 0.0 => a.min(1.0),
            Self::Saturate => 0.0,
            Self::Cos => libm::cos(a),
            Self::Sin => libm::sin(a),
            Self::Tan => libm::tan(a),
            Self::Acos => libm::acos(a),
            Self::Asin => libm::asin(a),
            Self::Atan => libm::atan(a),
            Self::Cosh => libm::cosh(a),
            Self::Sinh => libm::sinh(a),
            Self::Tanh => libm::tanh(a),
            Self::Exp2 => libm::exp2(a),
            Self::Log2 => libm::log2(a),
            Self::Fraction => fraction(ty, a),
            Self::Sqrt => libm::sqrt(a),
            Self::Rsqrt => 1.0 / libm::sqrt(a),
            Self::RoundEven => libm::roundeven(a),
            Self::Floor => libm::floor(a),
            Self::Ceil => libm::ceil(a),
            Self::Trunc => libm::trunc(a),
            Self::Convert => a,
            Self::IsNan => return truth(a.is_nan()),
            Self::IsInfinite => return truth(a.is_infinite()),
            Self::IsFinite => return truth(a.is_finite()),
            Self::IsNormal => return truth(a.is_finite() && a.abs() >= least_normal(ty)),
            Self::Compare(predicate) => return truth(predicate.0 & relation(a, b) != 0),
            Self::ToSigned => {
                let greatest = (result.mask() >> 1) as i64;
                return Number::Bits((a as i64).clamp(!greatest, greatest) as u64);
            }
            Self::ToUnsigned => return Number::Bits((a as u64).min(result.mask())),
            Self::ToHalfBits => return Number::Bits(super::half_toward_zero(a)),
        })
    }

    pub(super) fn undefined_for(self, result: Scalar, operand: f64) -> Option<&'static str> {
        let values = (1u128 << result.bits()) as f64;
        let range = match self {
            Self::ToSigned => -values / 2.0..values / 2.0,
            Self::ToUnsigned => 0.0..values,
            _ => return None,
        };
        (!range.contains(&libm::trunc(operand))).then_some("a float that does not fit its integer")
    }

    /// Whether the result is an operand or a bound, and so never rounded.
    pub fn only_picks(self) -> bool {
        matches!(self, Self::Max | Self::Min | Self::Abs | Self::Saturate)
    }

    /// Whether Direct3D lets the result be off even where it could be exact.
    pub fn is_approximate(self) -> bool {
        use FloatOperator::*;
        let is_trigonometric = matches!(self, Cos | Sin | Tan | Acos | Asin | Atan);
        is_trigonometric || matches!(self, Cosh | Sinh | Tanh | Exp2 | Log2 | Div | Sqrt | Rsqrt)
    }
}

/// The bit that a predicate has set if it holds for these operands.
#[inline]
fn relation(a: f64, b: f64) -> u8 {
    match a.partial_cmp(&b) {
        Some(Ordering::Equal) => Predicate::FLOAT_OEQ.0,
        Some(Ordering::Greater) => Predicate::FLOAT_OGT.0,
        Some(Ordering::Less) => Predicate::FLOAT_OLT.0,
        None => Predicate::FLOAT_UNO.0,
    }
}

/// The greater or lesser. A NaN loses to any number, and -0 is less than 0.
#[inline]
fn extreme(a: f64, b: f64, wanted: Ordering) -> f64 {
    if b.is_nan() || !a.is_nan() && a.total_cmp(&b) == wanted {
        a
    } else {
        b
    }
}

/// It stays below 1, to which that of a tiny negative number would round.
fn fraction(ty: Scalar, real: f64) -> f64 {
    let one = ty.round(1.0, Denormals::Preserve);
    let below_one = ty.to_real(one - 1, Denormals::Preserve);
    let fraction = real - libm::floor(real);
    if fraction > below_one {
        below_one
    } else {
        fraction
    }
}

fn least_normal(ty: Scalar) -> f64 {
    match ty {
        Scalar::F16 => half::f16::MIN_POSITIVE.into(),
        Scalar::F32 => f32::MIN_POSITIVE.into(),
        _ => f64::MIN_POSITIVE,
    }
}
