//! Quoting, escaping, and keeping names apart.

use dxil_base::text::Put;
use rustc_hash::FxHashSet;
use std::borrow::Cow;

pub(super) const HEX_DIGITS: &[u8; 16] = b"0123456789ABCDEF";

/// How a byte can be printed.
#[derive(Clone, Copy, PartialEq)]
enum Class {
    Plain,
    Quoted,
    Escaped,
}

#[inline]
fn class(byte: u8) -> Class {
    const CLASSES: [Class; 256] = {
        let (mut classes, mut byte) = ([Class::Escaped; 256], b' ');
        while byte <= b'~' {
            classes[byte as usize] = match byte {
                b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' | b'-' | b'.' | b'_' => Class::Plain,
                b'"' | b'\\' => Class::Escaped,
                _ => Class::Quoted,
            };
            byte += 1;
        }
        classes
    };
    CLASSES[usize::from(byte)]
}

fn is_plain(byte: u8) -> bool {
    class(byte) == Class::Plain
}

fn put_escape(out: &mut Vec<u8>, byte: u8) {
    let digit = |nibble: u8| HEX_DIGITS[usize::from(nibble)];
    out.put([b'\\', digit(byte >> 4), digit(byte & 15)]);
}

/// Prints text in quotes, with `\XX` for each byte that cannot stand there.
pub(super) fn put_quoted(out: &mut Vec<u8>, mut text: &[u8]) {
    let needs_escape = |&byte: &u8| class(byte) == Class::Escaped;
    out.push(b'"');
    while let Some(index) = text.iter().position(needs_escape) {
        out.put(&text[..index]);
        put_escape(out, text[index]);
        text = &text[index + 1..];
    }
    out.put(text).push(b'"');
}

/// Prints the name of a value, struct or comdat after its sigil, in quotes if it needs them.
pub(super) fn put_name(out: &mut Vec<u8>, sigil: u8, name: &[u8]) {
    out.push(sigil);
    if name.first().is_some_and(u8::is_ascii_digit) || !name.iter().copied().all(is_plain) {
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
    if name.first().is_some_and(u8::is_ascii_alphabetic) && name.iter().copied().all(is_plain) {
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
    fn labels_are_quoted_numbered_and_unique() {
        let mut out = Vec::new();
        let mut scope = Scope::default();
        for name in ["a.b", "", "$Globals", "9lives", "a.b", "", "\"\u{1}"] {
            scope.put_label(&mut out, b'%', name.as_bytes());
        }
        assert_eq!(out, br#"%a.b%0%"$Globals"%"9lives"%a.b1%1%"\22\01""#);
    }
}
