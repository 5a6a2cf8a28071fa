//! Integers of any width, and floating-point numbers.

use super::names::HEX_DIGITS;
use crate::ir::Type;
use dxil_base::{put, text::Put};

/// The powers of ten that a double holds exactly.
const POWERS_OF_TEN: [f64; 23] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16,
    1e17, 1e18, 1e19, 1e20, 1e21, 1e22,
];

/// The low `bits` of a word, sign-extended.
#[inline]
pub(super) fn sign_extend(word: u64, bits: u32) -> i64 {
    let unused = 64u32.saturating_sub(bits).min(63);
    (word << unused) as i64 >> unused
}

/// Prints an integer or float of at most one word.
#[inline]
pub(super) fn put_scalar(out: &mut Vec<u8>, ty: &Type, word: u64) {
    match *ty {
        Type::Integer { bits: 1 } => _ = out.put(if word & 1 == 0 { "false" } else { "true" }),
        Type::Integer { bits: 65.. } => _ = out.put_int(word),
        Type::Integer { bits } => _ = out.put_int(sign_extend(word, bits)),
        Type::Half => put_hex(out.put("0xH"), word, 4),
        Type::Float => put_double(out, widen(word as u32)),
        Type::Double => put_double(out, f64::from_bits(word)),
        _ => put_wide_float(out, ty, &[word]),
    }
}

/// Prints a float wider than a double, from the words of its record.
pub(super) fn put_wide_float(out: &mut Vec<u8>, ty: &Type, words: &[u64]) {
    let (prefix, last_digits) = match ty {
        Type::X86Fp80 => ("0xK", 4),
        Type::PpcFp128 => ("0xM", 16),
        _ => ("0xL", 16),
    };
    let word = |index: usize| words.get(index).copied().unwrap_or(0);
    put_hex(out.put(prefix), word(0), 16);
    put_hex(out, word(1), last_digits);
}

/// Prints a signed integer of `bits` bits, whose words come low first.
pub(super) fn put_wide_integer(out: &mut Vec<u8>, words: &[u64], bits: u32) {
    const GROUP: u128 = 10_000_000_000_000_000_000;
    let count = bits.div_ceil(64) as usize;
    let mut words = words[..words.len().min(count)].to_vec();
    if let Some(top) = words.get_mut(count.wrapping_sub(1)) {
        *top = sign_extend(*top, (bits - 1) % 64 + 1) as u64;
        if (*top as i64) < 0 {
            out.push(b'-');
            let mut carry = true;
            for word in &mut words {
                (*word, carry) = (!*word).overflowing_add(carry.into());
            }
        }
    }
    let mut groups = Vec::new();
    while let Some(top) = words.iter().rposition(|&word| word != 0) {
        let mut rest = 0;
        for word in words[..=top].iter_mut().rev() {
            let dividend = rest << 64 | u128::from(*word);
            (*word, rest) = ((dividend / GROUP) as u64, dividend % GROUP);
        }
        groups.push(rest);
    }
    out.put_int(groups.pop().unwrap_or(0));
    for group in groups.iter().rev() {
        put!(out, "{group:019}");
    }
}

#[inline]
fn put_hex(out: &mut Vec<u8>, word: u64, digits: usize) {
    let text: [u8; 16] =
        std::array::from_fn(|at| HEX_DIGITS[(word >> (60 - 4 * at)) as usize & 15]);
    out.put(&text[16 - digits..]);
}

/// A float as a double. The processor's own conversion would make a signalling NaN quiet.
#[inline]
fn widen(bits: u32) -> f64 {
    let float = f32::from_bits(bits);
    if !float.is_nan() {
        return float.into();
    }
    let (sign, payload) = (u64::from(bits >> 31), u64::from(bits & 0x7F_FFFF));
    f64::from_bits(sign << 63 | 0x7FF << 52 | payload << 29)
}

/// Prints C's `%e` if that reads back as the same double, and the bits if not.
fn put_double(out: &mut Vec<u8>, value: f64) {
    let Some((digits, exponent)) = exact_decimal(value.abs()) else {
        let bits = value.to_bits();
        return put_hex(out.put("0x"), bits, 16 - bits.leading_zeros() as usize / 4);
    };
    if value.is_sign_negative() {
        out.push(b'-');
    }
    let mut text = *b"0.000000e+";
    let mut rest = digits;
    for at in [7, 6, 5, 4, 3, 2, 0] {
        text[at] += (rest % 10) as u8;
        rest /= 10;
    }
    if exponent < 0 {
        text[9] = b'-';
    }
    out.put(text);
    if exponent.abs() < 10 {
        out.push(b'0');
    }
    out.put_int(exponent.abs());
}

/// The seven digits and the exponent that name a magnitude exactly, if any do.
#[inline]
fn exact_decimal(magnitude: f64) -> Option<(u32, i32)> {
    if magnitude == 0.0 {
        return Some((0, 0));
    }
    // log10(2) is near 1233 / 4096, so this is the exponent or one less.
    let estimate = (((magnitude.to_bits() >> 52) as i32 - 1023) * 1233) >> 12;
    if !(-16..=27).contains(&estimate) {
        return exact_decimal_by_formatting(magnitude);
    }
    // The digits and the power are exact, so one operation rounds just as parsing would.
    let scale = |value: f64, power: i32| match POWERS_OF_TEN[power.unsigned_abs() as usize] {
        factor if power < 0 => value / factor,
        factor => value * factor,
    };
    let digits_at = |exponent| ((scale(magnitude, 6 - exponent) + 0.5) as u32, exponent);
    let (digits, exponent) = match digits_at(estimate) {
        (10_000_000.., _) => digits_at(estimate + 1),
        found => found,
    };
    (scale(digits.into(), exponent - 6) == magnitude).then_some((digits, exponent))
}

#[cold]
fn exact_decimal_by_formatting(magnitude: f64) -> Option<(u32, i32)> {
    let text = format!("{magnitude:.6e}");
    let (digits, exponent) = text.split_once('e')?;
    let decimal = (
        digits.replace('.', "").parse().ok()?,
        exponent.parse().ok()?,
    );
    (text.parse() == Ok(magnitude)).then_some(decimal)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(put: impl FnOnce(&mut Vec<u8>)) -> String {
        let mut out = Vec::new();
        put(&mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn floats_are_decimal_only_when_exact() {
        let float = |bits: u32| text(|out| put_scalar(out, &Type::Float, bits.into()));
        assert_eq!(float((-0.25f32).to_bits()), "-2.500000e-01");
        assert_eq!(float(0.1f32.to_bits()), "0x3FB99999A0000000");
        assert_eq!(float(0x8000_0000), "-0.000000e+00");
        assert_eq!(float(0x7F80_0001), "0x7FF0000020000000");
        assert_eq!(text(|out| put_double(out, 5e-324)), "4.940656e-324");
    }

    #[test]
    fn the_fast_path_agrees_with_formatting() {
        for exponent in -25..35 {
            for digits in [1, 2, 5, 1024, 999_999, 1_000_001, 9_999_999, 12_345_678] {
                let exact: f64 = format!("{digits}e{exponent}").parse().unwrap();
                for value in [exact, exact.next_up(), exact.next_down()] {
                    let expected = exact_decimal_by_formatting(value);
                    assert_eq!(exact_decimal(value), expected, "{value:e}");
                }
            }
        }
    }

    #[test]
    fn wide_integers_are_signed() {
        let wide = |words: &[u64], bits| text(|out| put_wide_integer(out, words, bits));
        assert_eq!(wide(&[0, 1], 65), "-18446744073709551616");
        assert_eq!(wide(&[0, 1], 66), "18446744073709551616");
        assert_eq!(wide(&[0, 0], 128), "0");
        assert_eq!(wide(&[u64::MAX, u64::MAX >> 1], 128), i128::MAX.to_string());
    }
}
