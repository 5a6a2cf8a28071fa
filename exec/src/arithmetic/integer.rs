//! Functions of integers.

use super::{Operands, Scalar};
use dxil_bitcode::ir::Predicate;

/// The offset of a pointer that has left the range of offsets. No arithmetic brings it back.
pub(crate) const NOWHERE: u32 = 1 << 31;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum IntegerOperator {
    Add,
    Sub,
    Mul,
    UDiv,
    SDiv,
    URem,
    SRem,
    Shl,
    LShr,
    AShr,
    And,
    Or,
    Xor,
    SMax,
    SMin,
    UMax,
    UMin,
    Mad,
    SMulHigh,
    UMulHigh,
    Msad,
    SignedField,
    UnsignedField,
    InsertField,
    ReverseBits,
    CountBits,
    FirstBitLow,
    FirstBitHigh,
    FirstBitSignedHigh,
    DotSignedBytes,
    DotUnsignedBytes,
    SignExtend,
    /// `[low, high]`, of 32 bits each.
    Join,
    Compare(Predicate),
    /// `[offset, index, stride]`: a pointer's new offset, which does not wrap around.
    Advance,
}

impl IntegerOperator {
    /// The result, whose bits above its type's width mean nothing.
    #[inline]
    pub fn apply(self, ty: Scalar, [a, b, c, d]: Operands) -> u64 {
        let (signed_a, signed_b) = (ty.to_signed(a), ty.to_signed(b));
        let width = ty.bits();
        let shift = b as u32 & (width - 1);
        let first_high = |bits: u64| match bits & ty.mask() {
            0 => u64::MAX,
            bits => (bits.leading_zeros() - (64 - width)).into(),
        };
        match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::UDiv | Self::SDiv | Self::URem | Self::SRem if b == 0 => u64::MAX,
            Self::UDiv => a / b,
            Self::SDiv => signed_a.wrapping_div(signed_b) as u64,
            Self::URem => a % b,
            Self::SRem => signed_a.wrapping_rem(signed_b) as u64,
            Self::Shl => a << shift,
            Self::LShr => a >> shift,
            Self::AShr => (signed_a >> shift) as u64,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::SMax => signed_a.max(signed_b) as u64,
            Self::SMin => signed_a.min(signed_b) as u64,
            Self::UMax => a.max(b),
            Self::UMin => a.min(b),
            Self::Mad => a.wrapping_mul(b).wrapping_add(c),
            Self::SMulHigh => (signed_a.wrapping_mul(signed_b) >> 32) as u64,
            Self::UMulHigh => a.wrapping_mul(b) >> 32,
            Self::Msad => {
                let compared = byte_pairs(a, b).filter(|&(reference, _)| reference != 0);
                let differences = compared.map(|(a, b)| u64::from(a.abs_diff(b)));
                c.saturating_add(differences.sum()).min(u32::MAX.into())
            }
            Self::SignedField => match field(a, b) {
                (0, _) => 0,
                (width, offset) => ((c as i32) << (32 - width - offset) >> (32 - width)) as u64,
            },
            Self::UnsignedField => {
                let (width, offset) = field(a, b);
                c >> offset & !(u64::MAX << width)
            }
            Self::InsertField => {
                let (width, offset) = field(a, b);
                let mask = !(u64::MAX << width) << offset;
                c << offset & mask | d & !mask
            }
            Self::ReverseBits => a.reverse_bits() >> (64 - width),
            Self::CountBits => a.count_ones().into(),
            Self::FirstBitLow if a == 0 => u64::MAX,
            Self::FirstBitLow => a.trailing_zeros().into(),
            Self::FirstBitHigh => first_high(a),
            Self::FirstBitSignedHigh => first_high(if signed_a < 0 { !a } else { a }),
            Self::DotSignedBytes => {
                let products = byte_pairs(b, c).map(|(b, c)| b as i8 as i64 * c as i8 as i64);
                a.wrapping_add_signed(products.sum())
            }
            Self::DotUnsignedBytes => {
                let products = byte_pairs(b, c).map(|(b, c)| u64::from(b) * u64::from(c));
                a.wrapping_add(products.sum())
            }
            Self::SignExtend => signed_a as u64,
            Self::Join => a | b << 32,
            Self::Compare(predicate) => u64::from(match predicate {
                Predicate::EQ => a == b,
                Predicate::UGT => a > b,
                Predicate::UGE => a >= b,
                Predicate::ULT => a < b,
                Predicate::ULE => a <= b,
                Predicate::SGT => signed_a > signed_b,
                Predicate::SGE => signed_a >= signed_b,
                Predicate::SLT => signed_a < signed_b,
                Predicate::SLE => signed_a <= signed_b,
                _ => a != b,
            }),
            Self::Advance => {
                let step = signed_b.saturating_mul(c as i64);
                match i32::try_from(step.saturating_add((a as i32).into())) {
                    Ok(offset) if a as u32 != NOWHERE => (offset as u32).into(),
                    _ => NOWHERE.into(),
                }
            }
        }
    }

    pub fn undefined_for(self, ty: Scalar, [a, b, ..]: Operands) -> Option<&'static str> {
        let overflows = b == ty.mask() && a == 1 << (ty.bits() - 1);
        match self {
            Self::UDiv | Self::SDiv | Self::URem | Self::SRem if b == 0 => {
                Some("a division by zero")
            }
            Self::SDiv | Self::SRem if overflows => Some("a division that overflows"),
            Self::Shl | Self::LShr | Self::AShr if b >= ty.bits().into() => {
                Some("a shift by the whole width or more")
            }
            _ => None,
        }
    }
}

/// The width and offset of a bit field, cut off at bit 32.
fn field(width: u64, offset: u64) -> (u32, u32) {
    let offset = offset as u32 & 31;
    ((width as u32 & 31).min(32 - offset), offset)
}

fn byte_pairs(a: u64, b: u64) -> impl Iterator<Item = (u8, u8)> {
    std::iter::zip((a as u32).to_le_bytes(), (b as u32).to_le_bytes())
}
