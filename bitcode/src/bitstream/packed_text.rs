//! A record's characters as bytes, several from each load.

use super::Field;
use super::abbreviation::CHAR6;
use super::bits::{BitReader, mask};

/// How characters are written. The number is the bits that each takes.
#[derive(Clone, Copy)]
pub(super) enum Spelling {
    Char6 = 6,
    SevenBits = 7,
    EightBits = 8,
    Unabbreviated = 12,
}

impl Spelling {
    #[inline]
    pub(super) fn of(element: Field) -> Option<Self> {
        match element {
            Field::Char6 => Some(Self::Char6),
            Field::Fixed(7) => Some(Self::SevenBits),
            Field::Fixed(8) => Some(Self::EightBits),
            _ => None,
        }
    }
}

/// Appends `count` characters from the bit at `start`, and gives the bit after them. It appends
/// nothing if the stream ends first, or if an unabbreviated one is below 32 or above 255.
#[inline(never)]
pub(super) fn unpack(
    bits: &BitReader<'_>,
    start: usize,
    spelling: Spelling,
    count: u64,
    pool: &mut Vec<u8>,
) -> Option<usize> {
    let length = count * spelling as u64;
    if length > (bits.bytes.len() * 8 - start) as u64 {
        return None;
    }
    let (end, kept) = (start + length as usize, pool.len());
    let words = Words {
        bits,
        at: start,
        end,
    };
    let mut faults = 0;
    match spelling {
        Spelling::Char6 => words.each(48, pool, |word, _| {
            [0, 6, 12, 18, 24, 30, 36, 42].map(|shift| CHAR6[(word >> shift) as usize % 64])
        }),
        Spelling::SevenBits => words.each(56, pool, |word, _| seven_bit_bytes(word)),
        Spelling::EightBits => words.each(64, pool, |word, at| {
            (word | bits.window(at + 56) << 56).to_le_bytes()
        }),
        Spelling::Unabbreviated => words.each(48, pool, |word, at| {
            let (bytes, others) = two_chunk_bytes(word);
            faults |= others & mask((end - at).min(48) as u32);
            bytes
        }),
    }
    pool.truncate(kept + if faults == 0 { count as usize } else { 0 });
    (faults == 0).then_some(end)
}

struct Words<'a> {
    bits: &'a BitReader<'a>,
    at: usize,
    end: usize,
}

impl Words<'_> {
    /// Appends what `spread` makes of the word at every `step` bits, and of its place.
    #[inline(always)]
    fn each<const N: usize>(
        mut self,
        step: usize,
        pool: &mut Vec<u8>,
        mut spread: impl FnMut(u64, usize) -> [u8; N],
    ) {
        while self.at < self.end {
            pool.extend_from_slice(&spread(self.bits.window(self.at), self.at));
            self.at += step;
        }
    }
}

#[inline(always)]
fn seven_bit_bytes(word: u64) -> [u8; 8] {
    let halves = word & 0x0FFF_FFFF | (word & 0x00FF_FFFF_F000_0000) << 4;
    let pairs = halves & 0x0000_3FFF_0000_3FFF | (halves & 0x0FFF_C000_0FFF_C000) << 2;
    (pairs & 0x007F_007F_007F_007F | (pairs & 0x3F80_3F80_3F80_3F80) << 1).to_le_bytes()
}

/// Four bytes of 32 or more, which take two chunks of six bits each. Any of the twelve bits that
/// is set in the second word shows that something else stands there.
#[inline(always)]
fn two_chunk_bytes(word: u64) -> ([u8; 4], u64) {
    const EACH: u64 = 0x0010_0100_1001;
    let high = word & (0x1C0 * EACH);
    let is_zero = !(high + 0x1C0 * EACH) & (0x200 * EACH);
    let faults = (word ^ (0x20 * EACH)) & (0xE20 * EACH) | is_zero;
    let bytes = word & (0x1F * EACH) | high >> 1;
    let pairs = bytes & 0xFF00_00FF | (bytes & 0x0FF0_000F_F000) >> 4;
    let packed = pairs & 0xFFFF | pairs >> 24 << 16;
    ((packed as u32).to_le_bytes(), faults)
}
