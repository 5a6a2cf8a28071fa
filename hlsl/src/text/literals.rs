//! Constants, in the shortest form that gives the same bits.

use crate::names::Names;
use crate::types::{Class, Scalar};
use dxil_base::{put, text::Put};

/// A literal without a suffix takes the type of what is beside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Suffix {
    IfNeeded,
    /// The same, for a pattern of bits.
    IfNeededInHex,
    /// Nothing beside it has a type.
    Always,
}

pub fn write_literal(scalar: Scalar, bits: u64, suffix: Suffix, names: &Names, out: &mut Vec<u8>) {
    let name = scalar.name(names.is_16_bit_native);
    let has_suffix = matches!(
        (scalar.class, scalar.bits),
        (Class::Uint, 32 | 64) | (Class::Int, 64) | (Class::Float, 32 | 64)
    );
    match scalar.class {
        Class::Bool => _ = out.put(if bits != 0 { "true" } else { "false" }),
        _ if suffix == Suffix::Always && !has_suffix => {
            write_literal(
                scalar,
                bits,
                Suffix::IfNeeded,
                names,
                out.put(name).put("("),
            );
            out.put(")");
        }
        Class::Float => write_float(scalar, bits, suffix, names, out),
        _ => write_integer(scalar, bits, suffix, out),
    }
}

fn write_integer(scalar: Scalar, bits: u64, suffix: Suffix, out: &mut Vec<u8>) {
    let (signed, is_int) = (scalar.signed(bits), scalar.class == Class::Int);
    let is_large = if is_int {
        i32::try_from(signed).is_err()
    } else {
        bits > i32::MAX as u64
    };
    let is_round =
        bits >= 1 << 16 && (bits.is_power_of_two() || bits.wrapping_add(1).is_power_of_two());
    match signed {
        i64::MIN if is_int => return put!(out, "int64_t({bits:#x}ull)"),
        ..0 if is_int => put!(out, "{signed}"),
        _ if is_round || suffix == Suffix::IfNeededInHex && bits > 15 => put!(out, "{bits:#x}"),
        _ => _ = out.put_int(bits),
    }
    if suffix == Suffix::Always || is_large {
        out.put(match (is_int, scalar.bits) {
            (true, _) => "ll",
            (false, 64) => "ull",
            (false, _) => "u",
        });
    }
}

fn write_float(scalar: Scalar, bits: u64, suffix: Suffix, names: &Names, out: &mut Vec<u8>) {
    let value = scalar.float_value(bits);
    // Compilers flush the subnormal floats that they read as numbers.
    if !value.is_finite() || scalar == Scalar::FLOAT && f32::from_bits(bits as u32).is_subnormal() {
        return match scalar.bits {
            16 if names.is_16_bit_native => put!(out, "asfloat16(uint16_t({bits:#x}))"),
            16 => put!(out, "min16float(asfloat({:#x}u))", (value as f32).to_bits()),
            32 => put!(out, "asfloat({bits:#x}u)"),
            _ => put!(out, "asdouble({:#x}u, {:#x}u)", bits as u32, bits >> 32),
        };
    }
    // DXC reads a literal as a double, and rounds that again.
    let is_exact = |candidate: &f64| scalar.float_bits(*candidate) == bits;
    let start = out.len();
    if scalar == Scalar::FLOAT {
        put!(out, "{:?}", value as f32);
    }
    if str::from_utf8(&out[start..])
        .ok()
        .and_then(|text| text.parse().ok())
        .filter(is_exact)
        .is_none()
    {
        out.truncate(start);
        let rounded = (0..5)
            .filter(|_| scalar == Scalar::HALF && value.fract() != 0.0)
            .filter_map(|digits| format!("{value:.digits$e}").parse().ok());
        put!(
            out,
            "{:?}",
            rounded.into_iter().find(is_exact).unwrap_or(value)
        );
    }
    out.put(match scalar.bits {
        64 => "L",
        32 if suffix == Suffix::Always => "f",
        _ => "",
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(scalar: Scalar, bits: u64, suffix: Suffix) -> String {
        let mut out = Vec::new();
        write_literal(scalar, bits, suffix, &Names::new(true), &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn floats_are_short_and_keep_their_bits() {
        let float = |value: f32| text(Scalar::FLOAT, value.to_bits().into(), Suffix::IfNeeded);
        assert_eq!(
            [0.04, -0.0, 1e-5, 3.0, f32::INFINITY].map(float),
            ["0.04", "-0.0", "1e-5", "3.0", "asfloat(0x7f800000u)"]
        );
        // Its shortest form, read as a double first, rounds to its neighbour.
        assert_eq!(
            float(7.038531e-26).parse::<f64>().unwrap() as f32,
            7.038531e-26
        );
        assert_eq!(
            text(Scalar::DOUBLE, 0.1f64.to_bits(), Suffix::IfNeeded),
            "0.1L"
        );
    }

    #[test]
    fn every_finite_half_reads_back() {
        for bits in (0..0x7c00).step_by(7) {
            let read = text(Scalar::HALF, bits, Suffix::IfNeeded).parse().unwrap();
            assert_eq!(Scalar::HALF.float_bits(read), bits);
        }
    }

    #[test]
    fn integers_say_their_type_when_nothing_else_does() {
        assert_eq!(text(Scalar::INT, 0xffff_ffff, Suffix::IfNeeded), "-1");
        assert_eq!(
            text(Scalar::UINT, 0xffff_ffff, Suffix::IfNeeded),
            "0xffffffffu"
        );
        assert_eq!(text(Scalar::UINT, 255, Suffix::IfNeededInHex), "0xff");
        assert_eq!(text(Scalar::UINT, 1, Suffix::Always), "1u");
        assert_eq!(text(Scalar::INT, 1, Suffix::Always), "int(1)");
    }
}
