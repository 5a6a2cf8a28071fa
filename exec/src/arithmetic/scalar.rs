//! The types of scalars, and how their bits are read.

use super::{CANONICAL_NAN, Denormals};
use dxil_bitcode::ir::Type;
use half::f16;

/// The type of a scalar.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the LLVM type that it names")]
pub enum Scalar {
    I1,
    I8,
    I16,
    I32,
    I64,
    F16,
    F32,
    F64,
}

impl Scalar {
    /// The scalar that a type is, if it is one that DXIL allows.
    pub fn of(ty: &Type) -> Option<Self> {
        Some(match ty {
            Type::Integer { bits: 1 } => Self::I1,
            Type::Integer { bits: 8 } => Self::I8,
            Type::Integer { bits: 16 } => Self::I16,
            Type::Integer { bits: 32 } => Self::I32,
            Type::Integer { bits: 64 } => Self::I64,
            Type::Half => Self::F16,
            Type::Float => Self::F32,
            Type::Double => Self::F64,
            _ => return None,
        })
    }

    #[inline]
    pub(crate) const fn bits(self) -> u32 {
        match self {
            Self::I1 => 1,
            Self::I8 => 8,
            Self::I16 | Self::F16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 => 64,
        }
    }

    /// Its bytes in memory.
    #[inline]
    pub(crate) const fn size(self) -> usize {
        self.bits().div_ceil(8) as usize
    }

    #[inline]
    pub(crate) const fn mask(self) -> u64 {
        u64::MAX >> (64 - self.bits())
    }

    #[inline]
    pub(crate) const fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::F32 | Self::F64)
    }

    #[inline]
    pub(crate) const fn to_signed(self, bits: u64) -> i64 {
        let unused = 64 - self.bits();
        (bits << unused) as i64 >> unused
    }

    /// The number that a float's bits stand for. Only 32-bit denormals are ever flushed.
    #[inline(always)]
    pub(crate) fn to_real(self, bits: u64, denormals: Denormals) -> f64 {
        match self {
            Self::F16 => half_to_real(bits),
            Self::F32 => f32::from_bits(denormals.flush(bits as u32)).into(),
            _ => f64::from_bits(bits),
        }
    }

    /// The bits of the nearest float, or of the integer towards zero, which wraps around.
    #[inline]
    pub(crate) fn encode(self, number: f64) -> u64 {
        match self.is_float() {
            true => self.round(number, Denormals::Preserve),
            false => number as i64 as u64 & self.mask(),
        }
    }

    /// The bits of the nearest float. Processors differ in the NaNs they make, so there is one.
    #[inline(always)]
    pub(crate) fn round(self, real: f64, denormals: Denormals) -> u64 {
        match self {
            Self::F16 => round_to_half(real),
            Self::F32 if real.is_nan() => CANONICAL_NAN.into(),
            Self::F32 => denormals.flush((real as f32).to_bits()).into(),
            _ if real.is_nan() => 0x7ff8_0000_0000_0000,
            _ => real.to_bits(),
        }
    }
}

// Halves are rare, and inlined they would keep floats from being so.
#[inline(never)]
fn half_to_real(bits: u64) -> f64 {
    f16::from_bits(bits as u16).to_f32().into()
}

#[inline(never)]
fn round_to_half(real: f64) -> u64 {
    match real.is_nan() {
        true => 0x7e00,
        false => f16::from_f32(rounded_to_odd(real)).to_bits().into(),
    }
}

/// An `f32` that rounds to the same `f16` as `real` does. `f16::from_f64` rounds twice on some
/// processors and once on others.
fn rounded_to_odd(real: f64) -> f32 {
    let nearest = real as f32;
    if f64::from(nearest) == real {
        return nearest;
    }
    let is_above = f64::from(nearest).abs() > real.abs();
    f32::from_bits((nearest.to_bits() - u32::from(is_above)) | 1)
}

/// The bits of a half that is no further from zero, so that nothing finite becomes infinite.
pub(crate) fn half_toward_zero(real: f64) -> u64 {
    let nearest = Scalar::F16.round(real, Denormals::Preserve);
    nearest - u64::from(Scalar::F16.to_real(nearest, Denormals::Preserve).abs() > real.abs())
}
