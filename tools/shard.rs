//! `--shard`: one run's share of the files.

use std::{path::Path, str::FromStr};

/// One of several shares of the files.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Whether the share holds this file. The hash (FNV-1a, folded) is spelled out because it must
    /// be the same on every system and in every release.
    pub fn holds(self, relative: &Path) -> bool {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for name in relative {
            for &byte in name.as_encoded_bytes().iter().chain(b"/") {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            }
        }
        (hash ^ hash >> 32) % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (share, count) = text.split_once('/').unwrap_or_default();
        match (share.parse::<u64>(), count.parse()) {
            (Ok(share), Ok(count)) if (1..=count).contains(&share) => Ok(Self {
                index: share - 1,
                count,
            }),
            _ => Err("expected K/N with K from 1 to N, such as 2/4"),
        }
    }
}
