//! The runs of bits that every module of one compiler repeats, recognised and not decoded again.

use super::bits::mask;
use std::sync::OnceLock;

/// A run varies with the widths of a module's ids, which come in few sizes.
const MOST_RUNS: usize = 16;
const LONGEST_RUN: usize = 8 * 512;

/// What the first few runs that were met mean. It only ever saves time.
pub(crate) struct Memo<T>([OnceLock<Run<T>>; MOST_RUNS]);

/// Bits at the start of a block, which is the start of a byte.
struct Run<T> {
    /// Of the block's abbreviation ids.
    width: u32,
    whole_bytes: Box<[u8]>,
    last_bits: u64,
    length: usize,
    meaning: T,
}

impl<T> Memo<T> {
    pub(crate) const fn new() -> Self {
        Self([const { OnceLock::new() }; MOST_RUNS])
    }

    /// The meaning and the length in bits of a known run that `bytes` start with.
    pub(super) fn find(&self, width: u32, bytes: &[u8]) -> Option<(&T, usize)> {
        let mut runs = self.0.iter().map_while(OnceLock::get);
        let run = runs.find(|run| {
            run.width == width
                && last_bits(bytes, run.length) == Some(run.last_bits)
                && bytes.starts_with(&run.whole_bytes)
        })?;
        Some((&run.meaning, run.length))
    }

    /// Keeps the meaning of the first `length` bits, if there is room.
    pub(super) fn keep(&self, width: u32, bytes: &[u8], length: usize, meaning: impl Fn() -> T) {
        if (1..LONGEST_RUN).contains(&length)
            && let Some(last_bits) = last_bits(bytes, length)
            && let Some(free) = self.0.iter().find(|run| run.get().is_none())
        {
            free.get_or_init(|| Run {
                width,
                whole_bytes: bytes[..length / 8].into(),
                last_bits,
                length,
                meaning: meaning(),
            });
        }
    }
}

/// What a run has of the byte in which it ends.
fn last_bits(bytes: &[u8], length: usize) -> Option<u64> {
    Some(u64::from(*bytes.get(length / 8)?) & mask(length as u32 % 8))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_run_is_known_by_every_one_of_its_bits_and_no_other() {
        let (memo, bytes) = (Memo::new(), [0x5A, 0xC3, 0x0F]);
        memo.keep(3, &bytes, 19, || "meaning");
        for bit in 0..24 {
            let mut other = bytes;
            other[bit / 8] ^= 1 << (bit % 8);
            assert_eq!(
                memo.find(3, &other),
                (bit >= 19).then_some((&"meaning", 19))
            );
        }
        assert_eq!(memo.find(4, &bytes), None);
        assert_eq!(memo.find(3, &bytes[..2]), None);
    }
}
