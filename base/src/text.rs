//! Text output into a caller's buffer. It is bytes, since DXC prints names as it finds them.

use std::{borrow::Cow, fmt, io::Write};

/// Appends text to a buffer, without `fmt` where speed matters.
pub trait Put {
    /// Appends text or bytes.
    fn put(&mut self, text: impl AsRef<[u8]>) -> &mut Self;

    /// Appends an integer in decimal.
    fn put_int(&mut self, value: impl itoa::Integer + TryInto<u32>) -> &mut Self;

    /// Appends `count` spaces.
    fn put_spaces(&mut self, count: usize) -> &mut Self;

    /// Appends formatted text. [`put!`](crate::put) is the short way to call it.
    fn put_fmt(&mut self, text: fmt::Arguments<'_>) -> &mut Self;

    /// Appends text, then spaces to fill a column `width` bytes wide.
    #[inline]
    fn put_left(&mut self, text: impl AsRef<[u8]>, width: usize) -> &mut Self {
        let text = text.as_ref();
        self.put(text).put_spaces(width.saturating_sub(text.len()))
    }

    /// Appends text at the right of a column `width` bytes wide.
    #[inline]
    fn put_right(&mut self, text: impl AsRef<[u8]>, width: usize) -> &mut Self {
        let text = text.as_ref();
        self.put_spaces(width.saturating_sub(text.len())).put(text)
    }

    /// Appends an integer at the right of a column `width` bytes wide.
    #[inline]
    fn put_int_right(&mut self, value: impl itoa::Integer, width: usize) -> &mut Self {
        self.put_right(itoa::Buffer::new().format(value), width)
    }
}

impl Put for Vec<u8> {
    #[inline(always)]
    fn put(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.extend_from_slice(text.as_ref());
        self
    }

    #[inline(always)]
    fn put_int(&mut self, value: impl itoa::Integer + TryInto<u32>) -> &mut Self {
        match value.try_into() {
            Ok(small @ ..1_000) => put_digits(self, small, true),
            Ok(medium @ ..1_000_000) => put_six_digits(self, medium),
            _ => put_any_int(self, value),
        }
        self
    }

    #[inline]
    fn put_spaces(&mut self, count: usize) -> &mut Self {
        self.resize(self.len() + count, b' ');
        self
    }

    fn put_fmt(&mut self, text: fmt::Arguments<'_>) -> &mut Self {
        // Writing to a vector cannot fail.
        let _ = self.write_fmt(text);
        self
    }
}

/// Appends a number below 1,000, with or without leading zeros. The copy has a fixed size, and so
/// is no call.
#[inline(always)]
fn put_digits(out: &mut Vec<u8>, value: u32, is_leading: bool) {
    /// Three digits, and how many of them are leading zeros.
    static DIGITS: [[u8; 4]; 1000] = {
        let (mut table, mut n) = ([[0; 4]; 1000], 0);
        while n < table.len() {
            let [a, b, c] = [(n / 100) as u8, (n / 10 % 10) as u8, (n % 10) as u8];
            table[n] = [
                b'0' + a,
                b'0' + b,
                b'0' + c,
                (n < 100) as u8 + (n < 10) as u8,
            ];
            n += 1;
        }
        table
    };
    let entry = DIGITS[value as usize];
    let zeros = if is_leading { entry[3] } else { 0 };
    let end = out.len() + 3 - usize::from(zeros);
    out.extend_from_slice(&(u32::from_le_bytes(entry) >> (8 * zeros)).to_le_bytes());
    out.truncate(end);
}

#[inline(never)]
fn put_six_digits(out: &mut Vec<u8>, value: u32) {
    put_digits(out, value / 1000, true);
    put_digits(out, value % 1000, false);
}

#[inline(never)]
fn put_any_int(out: &mut Vec<u8>, value: impl itoa::Integer) {
    out.put(itoa::Buffer::new().format(value));
}

/// Appends formatted text to a `Vec<u8>`, as `write!` does but with no `Result`.
#[macro_export]
macro_rules! put {
    ($out:expr, $($format:tt)+) => {{
        use $crate::text::Put as _;
        $out.put_fmt(format_args!($($format)+));
    }};
}

/// A name from a shader as one line of text: control characters are escaped, and bytes that are
/// not UTF-8 are replaced.
pub fn printable(name: &[u8]) -> Cow<'_, str> {
    let text = String::from_utf8_lossy(name);
    let is_plain = name
        .iter()
        .fold(true, |all, byte| all & matches!(byte, b' '..=b'~'));
    if is_plain || !text.contains(char::is_control) {
        return text;
    }
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_overflow_rather_than_cut() {
        let mut out = Vec::new();
        out.put_left("a", 3).put_right("unbounded", 6);
        out.put_int_right(-7, 4);
        assert_eq!(out, b"a  unbounded  -7");
    }

    #[test]
    fn integers_are_printed_as_std_prints_them() {
        let edges = (0..19).flat_map(|power| [-1, 0, 1].map(|off| 10i64.pow(power) + off));
        for value in edges.chain((-2..10_000).flat_map(|half| [half, half * 101])) {
            assert_eq!(Vec::new().put_int(value), value.to_string().as_bytes());
        }
    }

    #[test]
    fn control_characters_are_escaped() {
        assert_eq!(printable(b"a\x1b[2J\n\xc3\xa9"), "a\\u{1b}[2J\\n\u{e9}");
    }
}
