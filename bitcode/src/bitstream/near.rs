//! Numbers that are spelled the usual way, from the bytes near the start of a record.

use super::bits::{BitReader, mask, six_bit_chunks};
use super::recipe::Chunk;

/// No usual record is longer, in bytes, but for its text.
const REACH: usize = 256;
const LONGEST_NUMBER: u32 = 48;

/// The end of a stream with zeros after it, so that the last records have their reach too.
pub(super) struct Ending {
    start: usize,
    bytes: [u8; 2 * (REACH + 8)],
}

impl Ending {
    pub(super) fn of(stream: &[u8]) -> Self {
        let (start, mut bytes) = (stream.len().saturating_sub(REACH + 8), [0; _]);
        bytes[..stream.len() - start].copy_from_slice(&stream[start..]);
        Self { start, bytes }
    }
}

/// The bytes within a record's reach. Their fixed size saves a check on every load. It gives no
/// number that is too long, or longer than it need be.
pub(super) struct Near<'a> {
    bytes: &'a [u8; REACH + 8],
    /// Where in the stream they start.
    first_byte: usize,
    bit: usize,
}

impl<'a> Near<'a> {
    #[inline(always)]
    pub(super) fn at(position: usize, bits: &BitReader<'a>, ending: &'a Ending) -> Option<Self> {
        let first_byte = position / 8;
        let bytes = match first_byte.checked_sub(ending.start) {
            None => bits.bytes.get(first_byte..first_byte + REACH + 8),
            Some(at) => ending.bytes.get(at..at + REACH + 8),
        };
        Some(Self {
            bytes: bytes?.first_chunk()?,
            first_byte,
            bit: position % 8,
        })
    }

    /// The bit after what has been read, unless that ran beyond the reach or the stream.
    #[inline(always)]
    pub(super) fn end(&self, bits: &BitReader<'_>) -> Option<usize> {
        let end = self.first_byte * 8 + self.bit;
        (self.bit <= REACH * 8 && end <= bits.bytes.len() * 8).then_some(end)
    }

    #[inline(always)]
    fn window(&self) -> u64 {
        let word = self.bytes[self.bit / 8 % REACH..].first_chunk();
        word.map_or(0, |&word| u64::from_le_bytes(word)) >> (self.bit % 8)
    }

    #[inline(always)]
    pub(super) fn fixed(&mut self, width: u32) -> u64 {
        let value = self.window() & mask(width);
        self.bit += width as usize;
        value
    }

    /// The code of an unabbreviated record, and how many operands it has.
    #[inline(always)]
    pub(super) fn code_and_count(&mut self) -> Option<(u32, u64)> {
        let word = self.window();
        if word & 0x820 == 0 {
            self.bit += 12;
            return Some((word as u32 & 31, word >> 6 & 31));
        }
        Some((u32::try_from(self.vbr6()?).ok()?, self.vbr6()?))
    }

    #[inline(always)]
    pub(super) fn vbr6(&mut self) -> Option<u64> {
        let word = self.window();
        if word & 32 == 0 {
            self.bit += 6;
            return Some(word & 31);
        }
        let (value, bits) = match word >> 6 & 63 {
            second @ 1..32 => (word & 31 | second << 5, 12),
            _ => six_bit_chunks(word)?,
        };
        self.bit += bits;
        Some(value)
    }

    #[inline(always)]
    pub(super) fn number(&mut self, Chunk { width, more }: Chunk) -> Option<u64> {
        let (word, width) = (self.window(), u32::from(width));
        let (mut value, mut bits) = (word & mask(width), width as usize);
        if value & u64::from(more) != 0 {
            (value, bits) = chunks(word, width)?;
        }
        self.bit += bits;
        Some(value)
    }
}

/// The number of several chunks that a word starts with, and its length.
#[inline]
fn chunks(word: u64, width: u32) -> Option<(u64, usize)> {
    let (mut value, mut bits, mut shift) = (0, 0, 0);
    loop {
        let chunk = word >> bits & mask(width);
        let payload = chunk & mask(width - 1);
        (value, bits, shift) = (value | payload << shift, bits + width, shift + width - 1);
        if bits > LONGEST_NUMBER || chunk == 0 {
            return None;
        } else if chunk == payload {
            return Some((value, bits as usize));
        }
    }
}
