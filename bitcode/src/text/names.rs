//! Quoting, escaping, and keeping names apart.

use dxil_base::text::Put;
use rustc_hash::FxHashSet;
use std::borrow::Cow;

pub(super) const HEX_DIGITS: &[u8; 16] = b"0123456789ABCDEF";

/// Whether a name of such bytes needs no quotes.
#[inline]
fn is_plain(byte: u8) -> bool {
    static PLAIN: [bool; 256] = {
        let (mut plain, mut byte) = ([false; 256], 0u8);
        while byte.is_ascii() {
            plain[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'.' | b'_');
            byte += 1;
        }
        plain
    };
    PLAIN[usize::from(byte)]
}

#[inline]
fn is_all_plain(name: &[u8]) -> bool {
    name.iter().fold(true, |all, &byte| all & is_plain(byte))
}

/// How many of eight bytes come before the first that cannot stand in quotes.
#[inline]
fn quotable(bytes: [u8; 8]) -> usize {
    const EACH: u64 = u64::MAX / 255;
    let word = u64::from_le_bytes(bytes);
    // A byte's top bit marks it. A borrow or carry can mark only bytes after the first.
    let equal = |byte: u8| (word ^ (EACH * u64::from(byte))).wrapping_sub(EACH);
    let unprintable = word | word.wrapping_sub(EACH * 0x20) | word.wrapping_add(EACH);
    ((unprintable | equal(b'"') | equal(b'\\')) & (EACH * 0x80)).trailing_zeros() as usize / 8
}

fn put_escape(out: &mut Vec<u8>, byte: u8) {
    let digit = |nibble: u8| HEX_DIGITS[usize::from(nibble)];
    out.put([b'\\', digit(byte >> 4), digit(byte & 15)]);
}

/// Prints text in quotes, with `\XX` for each byte that cannot stand there.
pub(super) fn put_quoted(out: &mut Vec<u8>, mut text: &[u8]) {
    out.push(b'"');
    while let Some(&chunk) = text.first_chunk() {
        let count = quotable(chunk);
        out.put(chunk);
        if count < 8 {
            out.truncate(out.len() - 8 + count);
            put_escape(out, chunk[count]);
        }
        text = &text[8.min(count + 1)..];
    }
    for &byte in text {
        match byte {
            b'"' | b'\\' | ..b' ' | 0x7F.. => put_escape(out, byte),
            _ => out.push(byte),
        }
    }
    out.push(b'"');
}

/// Prints the name of a value, struct or comdat after its sigil, in quotes if it needs them.
pub(super) fn put_name(out: &mut Vec<u8>, sigil: u8, name: &[u8]) {
    out.push(sigil);
    if name.first().is_some_and(u8::is_ascii_digit) || !is_all_plain(name) {
        put_quoted(out, name);
    } else {
        out.put(name);
    }
}

/// Prints the name of named metadata or of a kind of attachment.
pub(super) fn put_metadata_name(out: &mut Vec<u8>, name: &[u8]) {
    out.push(b'!');
    if name.is_empty() {
        out.put("<empty name> ");
    }
    if name.first().is_some_and(u8::is_ascii_alphabetic) && is_all_plain(name) {
        return out.extend_from_slice(name);
    }
    for (index, &byte) in name.iter().enumerate() {
        if (is_plain(byte) || byte == b'$') && !(index == 0 && byte.is_ascii_digit()) {
            out.push(byte);
        } else {
            put_escape(out, byte);
        }
    }
}

/// Labels the values of one scope: by name, with a suffix if the name is taken, or by number.
#[derive(Default)]
pub(super) struct Scope<'a> {
    taken: FxHashSet<Cow<'a, [u8]>>,
    last_suffix: u32,
    next_number: u32,
}

impl<'a> Scope<'a> {
    pub(super) fn with_capacity(names: usize) -> Self {
        Self {
            taken: FxHashSet::with_capacity_and_hasher(names, Default::default()),
            ..Self::default()
        }
    }

    #[inline]
    pub(super) fn put_label(&mut self, out: &mut Vec<u8>, sigil: u8, name: &'a [u8]) {
        if name.is_empty() {
            out.push(sigil);
            out.put_int(self.next_number);
            self.next_number += 1;
        } else {
            self.put_unique(out, sigil, name);
        }
    }

    fn put_unique(&mut self, out: &mut Vec<u8>, sigil: u8, name: &'a [u8]) {
        let mut unique = Cow::Borrowed(name);
        while !self.taken.insert(unique.clone()) {
            self.last_suffix += 1;
            unique = name.into();
            unique.to_mut().put_int(self.last_suffix);
        }
        put_name(out, sigil, &unique);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_byte_is_escaped_alike_in_every_place() {
        for (byte, place) in (0..=255).flat_map(|byte| (0..11).map(move |place| (byte, place))) {
            let (mut text, mut out) = ([b'~'; 11], Vec::new());
            text[place] = byte;
            put_quoted(&mut out, &text);
            let shown = match char::from(byte) {
                plain @ ' '..='~' if !"\"\\".contains(plain) => plain.to_string(),
                _ => format!("\\{byte:02X}"),
            };
            let (before, after) = ("~".repeat(place), "~".repeat(10 - place));
            assert_eq!(out, format!("\"{before}{shown}{after}\"").as_bytes());
        }
    }

    #[test]
    fn labels_are_quoted_numbered_and_unique() {
        let mut out = Vec::new();
        let mut scope = Scope::default();
        for name in ["a.b", "", "$Globals", "9lives", "a.b", "", "\"\u{1}"] {
            scope.put_label(&mut out, b'%', name.as_bytes());
        }
        assert_eq!(out, br#"%a.b%0%"$Globals"%"9lives"%a.b1%1%"\22\01""#);
    }
}
