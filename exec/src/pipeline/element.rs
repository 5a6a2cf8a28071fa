//! A buffer's `Format`: how one element is spelled, and which bits it stands for.

use half::f16;
use serde::Deserialize;

use crate::resource::{Encoding, Format};

macro_rules! elements {
    ($($name:ident = $encoding:ident $bits:literal,)*) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
        pub(crate) enum Element {
            #[default]
            $($name,)*
        }

        impl Element {
            const ALL: &[Self] = &[$(Self::$name),*];

            pub fn format(self, channels: u8) -> Format {
                match self {
                    $(Self::$name => Format::new(Encoding::$encoding, $bits, channels),)*
                }
            }

            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$name => stringify!($name),)*
                }
            }
        }
    };
}

elements! {
    Hex32 = Typeless 32,
    Hex8 = Typeless 8,
    Hex16 = Typeless 16,
    Hex64 = Typeless 64,
    UInt8 = Unsigned 8,
    UInt16 = Unsigned 16,
    UInt32 = Unsigned 32,
    UInt64 = Unsigned 64,
    Int8 = Signed 8,
    Int16 = Signed 16,
    Int32 = Signed 32,
    Int64 = Signed 64,
    Float16 = Float 16,
    Float32 = Float 32,
    Float64 = Float 64,
    Depth32 = Float 32,
    Bool = Unsigned 32,
    Unorm8 = Unorm 8,
    Unorm16 = Unorm 16,
    Snorm8 = Snorm 8,
    Snorm16 = Snorm 16,
    Srgb8 = Srgb 8,
}

impl Element {
    pub fn of(encoding: Encoding, bits: u8) -> Option<Self> {
        let wanted = Format::new(encoding, bits, 1);
        let mut all = Self::ALL.iter().copied();
        all.find(|element| element.format(1) == wanted)
    }

    /// The widest hexadecimal element, up to a word, that divides so many bytes.
    pub fn dividing(bytes: usize) -> Self {
        match bytes.trailing_zeros() {
            0 => Self::Hex8,
            1 => Self::Hex16,
            _ => Self::Hex32,
        }
    }

    pub fn encoding(self) -> Encoding {
        self.format(1).encoding
    }

    pub fn is_float(self) -> bool {
        self.encoding() == Encoding::Float
    }

    /// Its bytes.
    pub fn size(self) -> usize {
        self.format(1).size()
    }

    /// The bits of each whole element in these bytes.
    pub fn each(self, bytes: &[u8]) -> impl ExactSizeIterator<Item = u64> + Clone {
        bytes.chunks_exact(self.size()).map(|element| {
            let mut padded = [0; 8];
            padded[..element.len()].copy_from_slice(element);
            u64::from_le_bytes(padded)
        })
    }

    /// The number that these bits stand for.
    pub fn number(self, bits: u64) -> f64 {
        self.format(1).numbers(&bits.to_le_bytes())[0]
    }

    pub fn signed(self, bits: u64) -> i64 {
        let spare = 64 - self.size() * 8;
        (bits << spare) as i64 >> spare
    }

    /// The bits for a text. `bits(0x7fa00000)` gives them outright, as a NaN's payload needs.
    pub fn parse(self, text: &str) -> Option<u64> {
        let width = self.size() as u32 * 8;
        let unsigned = |text| parse_integer(text).filter(|value| value >> width == 0);
        if let Some(bits) = text.strip_prefix("bits(") {
            return unsigned(bits.strip_suffix(')')?).map(|bits| bits as u64);
        }
        let value = match (self.encoding(), width) {
            (Encoding::Float, 64) => return parse_double(text).map(f64::to_bits),
            (Encoding::Float, 32) => return parse_single(text).map(|it| it.to_bits().into()),
            // The public format has halves as integers that hold their bits.
            (Encoding::Float, _) if parse_integer(text).is_none() => return parse_half(text),
            (Encoding::Signed | Encoding::Snorm, _) => {
                parse_integer(text).filter(|value| matches!(value >> (width - 1), 0 | -1))?
            }
            _ if self == Self::Bool && text.parse::<bool>().is_ok() => (text == "true").into(),
            _ => unsigned(text)?,
        };
        Some(value as u64 & u64::MAX >> (64 - width))
    }

    /// A text that [`Self::parse`] turns into these bits again.
    pub fn spell(self, bits: u64) -> String {
        let width = self.size() as u32 * 8;
        let float = match (self.encoding(), width) {
            (Encoding::Float, 64) => format!("{:?}", f64::from_bits(bits)),
            (Encoding::Float, 32) => format!("{:?}", f32::from_bits(bits as u32)),
            (Encoding::Float | Encoding::Typeless, _) => return format!("0x{bits:X}"),
            (Encoding::Signed | Encoding::Snorm, _) => return self.signed(bits).to_string(),
            _ => return bits.to_string(),
        };
        match self.parse(&float) == Some(bits) {
            true => float,
            false => format!("bits(0x{bits:X})"),
        }
    }

    /// As `offloader` prints it, where a float has the six digits of C's `%g`.
    pub fn spell_briefly(self, bits: u64) -> String {
        if !self.is_float() || self == Self::Float16 {
            return self.spell(bits);
        }
        let number = self.number(bits);
        let scientific = format!("{number:.5e}");
        let Some((digits, exponent)) = scientific.split_once('e') else {
            return scientific.to_lowercase();
        };
        let trimmed = |digits: &str| match digits.contains('.') {
            true => digits.trim_end_matches('0').trim_end_matches('.').into(),
            false => digits.to_owned(),
        };
        match exponent.parse::<i32>().unwrap_or(0) {
            exponent @ -4..6 => trimmed(&format!("{number:.*}", (5 - exponent) as usize)),
            exponent => format!("{}e{exponent:+03}", trimmed(digits)),
        }
    }

    /// For a message: the number, and a float's bits too.
    pub fn explain(self, bits: u64) -> String {
        let digits = self.size() * 2;
        match (self.is_float(), self.size()) {
            (true, 8) => format!("{:?} (0x{bits:0digits$x})", self.number(bits)),
            (true, _) => format!("{:?} (0x{bits:0digits$x})", self.number(bits) as f32),
            (false, _) => self.spell(bits),
        }
    }
}

/// An integer as C writes it.
fn parse_integer(text: &str) -> Option<i128> {
    let digits = text.strip_prefix(['-', '+']).unwrap_or(text);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', b'o', ..] => (8, &digits[2..]),
        [b'0', _, ..] => (8, digits),
        _ => (10, digits),
    };
    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    Some(if text.starts_with('-') {
        -magnitude
    } else {
        magnitude
    })
}

/// A float as C's `strtod` reads it.
pub(super) fn parse_double(text: &str) -> Option<f64> {
    text.parse().ok().or_else(|| {
        let exponent = if text.contains(['p', 'P']) { "" } else { "p0" };
        hexf_parse::parse_hexf64(&format!("{text}{exponent}"), false).ok()
    })
}

/// A decimal is read straight to 32 bits, since rounding it twice can give another float.
fn parse_single(text: &str) -> Option<f32> {
    let from_hexadecimal = || parse_double(text).map(|number| number as f32);
    text.parse().ok().or_else(from_hexadecimal)
}

fn parse_half(text: &str) -> Option<u64> {
    parse_double(text).map(|number| f16::from_f64_const(number).to_bits().into())
}

#[cfg(test)]
mod tests {
    use super::Element::*;

    #[test]
    fn numbers_are_read_as_c_reads_them() {
        let cases = [
            (Float32, "-0", Some(0x8000_0000)),
            (Float32, "0x1.8p-3", Some(0x3e40_0000)),
            (Float32, "0x10", Some(0x4180_0000)),
            (Float32, "-nan", Some(0xffc0_0000)),
            (Float32, "Inf", Some(0x7f80_0000)),
            (Float32, "0x1p-99999999999", None),
            (Float16, "0x3c00", Some(0x3c00)),
            (Float16, "1.5", Some(0x3e00)),
            (Int16, "-32768", Some(0x8000)),
            (Int16, "32768", None),
            (UInt32, "-1", None),
            (UInt32, "010", Some(8)),
            (UInt64, "0XFFFFFFFFFFFFFFFF", Some(u64::MAX)),
            (Hex8, "0x100", None),
            (Bool, "true", Some(1)),
            (Int32, "1.5", None),
        ];
        for (element, text, bits) in cases {
            assert_eq!(element.parse(text), bits, "{text}");
        }
    }

    #[test]
    fn every_spelling_is_read_back() {
        for &element in super::Element::ALL {
            let mask = u64::MAX >> (64 - element.size() * 8);
            for bits in [
                0,
                1,
                mask,
                mask >> 1,
                !(mask >> 1),
                0x7fa0_0001,
                0x15ae_43fd,
            ] {
                let bits = bits & mask;
                assert_eq!(element.parse(&element.spell(bits)), Some(bits));
            }
        }
    }

    #[test]
    fn brief_floats_are_those_of_printf() {
        let brief = |number: f32| Float32.spell_briefly(number.to_bits().into());
        let numbers = [20.0, 1.0 / 3.0, 1e6, 100000.0, -1.5e-5, 0.0, f32::NAN];
        let texts = ["20", "0.333333", "1e+06", "100000", "-1.5e-05", "0", "nan"];
        assert_eq!(numbers.map(brief), texts);
    }
}
