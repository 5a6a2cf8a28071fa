//! The digest in a container's header, which the validator writes as its signature.

use std::fmt;

use md5::block_api::compress;

/// Where the digest stands in a container. It covers all that follows it.
pub(crate) const PLACE: std::ops::Range<usize> = 4..20;

/// What a container's digest says.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DigestState {
    /// It matches the bytes: a validator signed them.
    Valid,
    /// It is all zeros.
    Unsigned,
    /// It is all `01`, which tells the runtime not to check it.
    Bypass,
    /// It is all `02`, the mark of a preview shader model.
    Preview,
    /// It is anything else: the bytes changed after they were signed.
    Mismatch,
}

impl DigestState {
    /// The state in one lower-case word.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Valid => "valid",
            Self::Unsigned => "unsigned",
            Self::Bypass => "bypass",
            Self::Preview => "preview",
            Self::Mismatch => "mismatch",
        }
    }

    pub(crate) fn of(digest: [u8; 16], covered: &[u8]) -> Self {
        let marks = [
            ([0; 16], Self::Unsigned),
            ([1; 16], Self::Bypass),
            ([2; 16], Self::Preview),
        ];
        match marks.iter().find(|mark| mark.0 == digest) {
            Some(mark) => mark.1,
            None if Variant::that_gives(digest, covered).is_some() => Self::Valid,
            None => Self::Mismatch,
        }
    }
}

impl fmt::Display for DigestState {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The two digests that the runtime accepts. Both are MD5's rounds with a padding of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    Retail,
    Debug,
}

impl Variant {
    pub(crate) fn that_gives(digest: [u8; 16], covered: &[u8]) -> Option<Self> {
        let body = Body::hash(covered);
        [Self::Retail, Self::Debug]
            .into_iter()
            .find(|&variant| body.finish(variant) == digest)
    }

    pub(crate) fn digest(self, covered: &[u8]) -> [u8; 16] {
        Body::hash(covered).finish(self)
    }
}

/// The state after every block but the last, which alone differs between the variants.
struct Body {
    state: [u32; 4],
    last: [u8; 64],
    size: u32,
}

impl Body {
    fn hash(bytes: &[u8]) -> Self {
        let mut state = [0x6745_2301, 0xefcd_ab89, 0x98ba_dcfe, 0x1032_5476];
        let (blocks, tail) = bytes.as_chunks();
        compress(&mut state, blocks);

        let fits_between_sizes = tail.len() < 56;
        let start = if fits_between_sizes { 4 } else { 0 };
        let mut last = [0; 64];
        last[start..][..tail.len()].copy_from_slice(tail);
        last[start + tail.len()] = 0x80;
        if !fits_between_sizes {
            compress(&mut state, &[last]);
            last = [0; 64];
        }
        let size = bytes.len() as u32;
        Self { state, last, size }
    }

    fn finish(&self, variant: Variant) -> [u8; 16] {
        let Self {
            mut state,
            mut last,
            size,
        } = *self;
        let (first_word, last_word) = match variant {
            Variant::Retail => (size << 3, size << 1 | 1),
            Variant::Debug => (size << 4 | 0xf, size << 2 | 0x1000_0000),
        };
        last[..4].copy_from_slice(&first_word.to_le_bytes());
        last[60..].copy_from_slice(&last_word.to_le_bytes());
        compress(&mut state, &[last]);
        std::array::from_fn(|index| state[index / 4].to_le_bytes()[index % 4])
    }
}
