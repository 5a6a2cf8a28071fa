//! Fixed-width and variable-width numbers in a stream of bits.

/// A way of writing something that is not the shortest or the usual one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Quirk {
    bit: usize,
    kind: QuirkKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum QuirkKind {
    LongVbr { value: u64, bits: usize },
    Padding(u64),
}

#[inline(always)]
pub(super) fn mask(width: u32) -> u64 {
    (1 << width) - 1
}

/// The number that a word starts with and its length, if that is at most eight chunks of six bits
/// and the last is not zero. It closes the gaps in three steps, without a loop.
#[inline(always)]
pub(super) fn six_bit_chunks(word: u64) -> Option<(u64, usize)> {
    let ends = !word & 0x8208_2082_0820;
    let (word, bits) = (
        word & (ends ^ ends.wrapping_sub(1)),
        ends.trailing_zeros() + 1,
    );
    let tens = word & 0x01F0_1F01_F01F | (word & 0x7C07_C07C_07C0) >> 1;
    let twenties = tens & 0x0003_FF00_03FF | (tens & 0x3FF0_003F_F000) >> 2;
    let value = twenties & 0xF_FFFF | twenties >> 24 << 20;
    (ends != 0 && word >> (bits - 6) != 0).then_some((value, bits as usize))
}

/// Reads a word at a time. Past the end it yields zeros, so that a caller need check only once
/// for each record.
pub(super) struct BitReader<'a> {
    pub(super) bytes: &'a [u8],
    pub(super) position: usize,
    pub(super) quirks: Vec<Quirk>,
    /// Whether a variable-width number had more than 64 bits.
    pub(super) overflowed: bool,
}

impl<'a> BitReader<'a> {
    /// The bits that one load is sure to yield.
    const WINDOW: u32 = 56;

    pub(super) fn new(bytes: &'a [u8]) -> Self {
        Self {
            bytes,
            position: 0,
            quirks: Vec::new(),
            overflowed: false,
        }
    }

    #[inline]
    pub(super) fn remaining(&self) -> usize {
        (self.bytes.len() * 8).saturating_sub(self.position)
    }

    #[inline(always)]
    pub(super) fn window(&self, position: usize) -> u64 {
        let at = position / 8;
        let word = match self.bytes.get(at..at + 8) {
            Some(&[a, b, c, d, e, f, g, h]) => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            _ => self.last_bytes(at),
        };
        word >> (position % 8)
    }

    #[cold]
    fn last_bytes(&self, at: usize) -> u64 {
        let rest = self.bytes.get(at..).unwrap_or_default();
        rest.iter()
            .rfold(0, |word, &byte| word << 8 | u64::from(byte))
    }

    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        if width > Self::WINDOW {
            return self.wide(width);
        }
        let value = self.window(self.position) & mask(width);
        self.position += width as usize;
        value
    }

    #[cold]
    fn wide(&mut self, width: u32) -> u64 {
        self.fixed(32) | self.fixed(width - 32) << 32
    }

    /// `width` is from 2 to 32.
    #[inline(always)]
    pub(super) fn vbr(&mut self, width: u32) -> u64 {
        let word = self.window(self.position);
        let (more, payload) = (1 << (width - 1), mask(width - 1));
        if word & more == 0 {
            self.position += width as usize;
            return word & payload;
        }
        let second = word >> width & mask(width);
        if 2 * width <= Self::WINDOW && second.wrapping_sub(1) < payload {
            self.position += 2 * width as usize;
            return word & payload | second << (width - 1);
        }
        let value;
        (value, self.position) = self.long_vbr(self.position, width);
        value
    }

    /// The number at `start`, and where it ends.
    #[inline(never)]
    fn long_vbr(&mut self, start: usize, width: u32) -> (u64, usize) {
        match six_bit_chunks(self.window(start)) {
            Some((value, bits)) if width == 6 => (value, start + bits),
            _ => self.any_vbr(start, width),
        }
    }

    #[inline(never)]
    fn any_vbr(&mut self, start: usize, width: u32) -> (u64, usize) {
        let (mut position, mut value, mut shift) = (start, 0u64, 0u32);
        loop {
            let chunk = self.window(position) & mask(width);
            position += width as usize;
            let payload = chunk & mask(width - 1);
            if payload != 0 {
                self.overflowed |= shift > payload.leading_zeros();
                value |= payload.wrapping_shl(shift);
            }
            shift = shift.saturating_add(width - 1);
            if chunk == payload {
                if chunk == 0 {
                    let kind = QuirkKind::LongVbr {
                        value,
                        bits: position - start,
                    };
                    self.quirks.push(Quirk { bit: start, kind });
                }
                return (value, position);
            }
        }
    }

    pub(super) fn align(&mut self) {
        let bit = self.position;
        let padding = self.fixed((bit.wrapping_neg() % 32) as u32);
        if padding != 0 {
            self.quirks.push(Quirk {
                bit,
                kind: QuirkKind::Padding(padding),
            });
        }
    }
}

/// Writes a word at a time. A quirk is repeated where the stream reaches its place with its
/// value; after an edit has moved things, the usual form is written.
pub(super) struct BitWriter<'a> {
    bytes: Vec<u8>,
    pending: u64,
    /// Fewer than 32 between calls.
    pending_bits: u32,
    /// In order of place.
    quirks: &'a [Quirk],
}

impl<'a> BitWriter<'a> {
    pub(super) fn new(quirks: &'a [Quirk], capacity: usize) -> Self {
        Self {
            bytes: Vec::with_capacity(capacity),
            pending: 0,
            pending_bits: 0,
            quirks,
        }
    }

    #[inline(always)]
    fn short(&mut self, value: u64, width: u32) {
        self.pending |= value << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes
                .extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// `value` fits `width`.
    #[inline(always)]
    pub(super) fn fixed(&mut self, value: u64, width: u32) {
        if width > 32 {
            self.short(value & mask(32), 32);
            self.short(value >> 32, width - 32);
        } else {
            self.short(value, width);
        }
    }

    #[inline(always)]
    pub(super) fn vbr(&mut self, mut value: u64, width: u32) {
        if !self.quirks.is_empty() && self.long_vbr(value, width) {
            return;
        }
        let more = 1 << (width - 1);
        while value >= more {
            self.short(value & (more - 1) | more, width);
            value >>= width - 1;
        }
        self.short(value, width);
    }

    #[inline(always)]
    pub(super) fn vbr_array(&mut self, values: &[u64], width: u32) {
        if !self.quirks.is_empty() || width > 16 {
            return values.iter().for_each(|&value| self.vbr(value, width));
        }
        let more = 1 << (width - 1);
        self.array(
            values,
            |value| {
                // One chunk or two, without a branch that could not be predicted.
                let (high, is_long) = (value >> (width - 1), value >= more);
                let chunks = value & (more - 1) | u64::from(is_long) << (width - 1) | high << width;
                (high < more).then_some((chunks, width << u32::from(is_long)))
            },
            |bits, value| bits.vbr(value, width),
        );
    }

    /// What `encode` makes of each value fits `width`.
    #[inline(always)]
    pub(super) fn fixed_array(&mut self, values: &[u64], width: u32, encode: impl Fn(u64) -> u64) {
        let short = |value| (width <= 32).then_some((encode(value), width));
        self.array(values, short, |bits, value| {
            bits.fixed(encode(value), width)
        });
    }

    /// Writes the bits and width, of at most 32, that `short` gives each value; else calls `long`.
    /// The pending bits stay in registers.
    #[inline(always)]
    fn array(
        &mut self,
        values: &[u64],
        short: impl Fn(u64) -> Option<(u64, u32)>,
        long: impl Fn(&mut Self, u64),
    ) {
        let (mut pending, mut count) = (self.pending, self.pending_bits);
        for &value in values {
            let Some((bits, width)) = short(value) else {
                (self.pending, self.pending_bits) = (pending, count);
                long(self, value);
                (pending, count) = (self.pending, self.pending_bits);
                continue;
            };
            pending |= bits << count;
            count += width;
            if count >= 32 {
                self.bytes.extend((pending as u32).to_le_bytes());
                (pending, count) = (pending >> 32, count - 32);
            }
        }
        (self.pending, self.pending_bits) = (pending, count);
    }

    #[cold]
    fn long_vbr(&mut self, mut value: u64, width: u32) -> bool {
        let chunks = match self.quirk_here() {
            Some(QuirkKind::LongVbr { value: known, bits }) if known == value => {
                bits / width as usize
            }
            _ => return false,
        };
        if chunks * (width as usize - 1) <= (u64::BITS - value.leading_zeros()) as usize {
            return false;
        }
        for left in (0..chunks).rev() {
            self.short(
                value & mask(width - 1) | u64::from(left > 0) << (width - 1),
                width,
            );
            value >>= width - 1;
        }
        true
    }

    fn quirk_here(&mut self) -> Option<QuirkKind> {
        let here = self.bytes.len() * 8 + self.pending_bits as usize;
        loop {
            let (quirk, rest) = self.quirks.split_first()?;
            if quirk.bit > here {
                return None;
            }
            self.quirks = rest;
            if quirk.bit == here {
                return Some(quirk.kind);
            }
        }
    }

    pub(super) fn align(&mut self) {
        if self.pending_bits > 0 {
            let padding = match self.quirk_here() {
                Some(QuirkKind::Padding(padding)) => padding,
                _ => 0,
            };
            self.short(padding, 32 - self.pending_bits);
        }
    }

    /// The bytes so far, once aligned.
    pub(super) fn aligned_bytes(&mut self) -> &mut Vec<u8> {
        self.align();
        &mut self.bytes
    }
}
