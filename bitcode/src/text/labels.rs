//! The labels of one function's values. Most are numbers, short enough to be held in place.

use super::cache::{Cache, Span};
use dxil_base::text::Put;

const SHORT: usize = 7;

/// A value's text with its `%`; by default, that of a value which has none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Label {
    /// The text and then its length; or an index into [`Labels::long`], and [`Self::LONG`] last.
    bytes: [u8; SHORT + 1],
}

impl Label {
    const LONG: u8 = u8::MAX;

    #[inline]
    pub(super) fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    fn len(self) -> usize {
        self.bytes[SHORT].into()
    }
}

#[derive(Debug, Default)]
pub(super) struct Labels {
    cache: Cache,
    long: Vec<Span>,
    count_of_numbers: u32,
    last_number: Label,
}

impl Labels {
    /// The label of what `render` appends.
    pub(super) fn render(&mut self, render: impl FnOnce(&mut Vec<u8>)) -> Label {
        let mut bytes = (self.long.len() as u64).to_le_bytes();
        bytes[SHORT] = Label::LONG;
        self.long.push(self.cache.render(render));
        Label { bytes }
    }

    /// `%0`, and then each time the next.
    #[inline]
    pub(super) fn next_number(&mut self) -> Label {
        let (number, last) = (self.count_of_numbers, self.last_number);
        self.count_of_numbers += 1;
        self.last_number = match last.len() {
            len @ 1..=SHORT if !number.is_multiple_of(10) => Label {
                bytes: (u64::from_le_bytes(last.bytes) + (1 << (8 * (len - 1)))).to_le_bytes(),
            },
            _ => self.spell(number),
        };
        self.last_number
    }

    fn spell(&mut self, number: u32) -> Label {
        let len = 2 + number.checked_ilog10().unwrap_or(0) as usize;
        if len > SHORT {
            return self.render(|out| _ = out.put("%").put_int(number));
        }
        let (mut bytes, mut rest) = ([b'%'; SHORT + 1], number);
        for digit in bytes[1..len].iter_mut().rev() {
            (*digit, rest) = (b'0' + (rest % 10) as u8, rest / 10);
        }
        bytes[SHORT] = len as u8;
        Label { bytes }
    }

    /// Lets the last texts be copied as quickly as the others.
    pub(super) fn pad(&mut self) {
        if !self.long.is_empty() {
            self.cache.pad();
        }
    }

    pub(super) fn get<'a>(&'a self, label: &'a Label) -> &'a [u8] {
        match label.len() {
            len @ ..=SHORT => &label.bytes[..len],
            _ => self.cache.get(self.span(*label)),
        }
    }

    #[inline(always)]
    pub(super) fn put(&self, out: &mut Vec<u8>, label: Label) {
        if label.len() > SHORT {
            return self.put_long(out, label);
        }
        let end = out.len() + label.len();
        out.put(label.bytes).truncate(end);
    }

    #[inline(never)]
    fn put_long(&self, out: &mut Vec<u8>, label: Label) {
        self.cache.put(out, self.span(label));
    }

    fn span(&self, label: Label) -> Span {
        self.long[u64::from_le_bytes(label.bytes) as u32 as usize]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_count_on_beyond_what_is_held_in_place() {
        for first in [0, 990, 99_990, 999_980] {
            let mut labels = Labels {
                count_of_numbers: first,
                ..Labels::default()
            };
            for number in first..first + 120 {
                let (label, mut out) = (labels.next_number(), Vec::new());
                labels.put(&mut out, label);
                assert_eq!(out, format!("%{number}").as_bytes());
                assert_eq!(labels.get(&label), out);
            }
        }
    }
}
