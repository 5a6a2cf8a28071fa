//! The bytes that no record claims, in formats that place their records by offset.

use std::ops::Range;

/// The length of some data, and whatever lies between its records other than zeros.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slack {
    len: usize,
    runs: Vec<(usize, Vec<u8>)>,
}

impl Slack {
    /// What is left of `bytes` outside the `claimed` ranges, which may overlap.
    pub(crate) fn outside(bytes: &[u8], mut claimed: Vec<Range<usize>>) -> Self {
        claimed.push(bytes.len()..bytes.len());
        claimed.sort_unstable_by_key(|range| range.start);
        let mut runs = Vec::new();
        let mut end = 0;
        for range in claimed {
            let gap = bytes.get(end..range.start).unwrap_or_default();
            if gap.iter().any(|&byte| byte != 0) {
                runs.push((end, gap.to_vec()));
            }
            end = end.max(range.end);
        }
        let len = bytes.len();
        Self { len, runs }
    }

    /// Data of the same length that holds only the slack, for the records to be written over.
    pub(crate) fn canvas(&self) -> Vec<u8> {
        let mut out = vec![0; self.len];
        for (offset, run) in &self.runs {
            place(&mut out, *offset, run);
        }
        out
    }
}

/// Writes `bytes` at `offset`, and grows `out` if it is too short for them.
pub(crate) fn place(out: &mut Vec<u8>, offset: usize, bytes: &[u8]) {
    if bytes.is_empty() {
        return;
    }
    let end = offset + bytes.len();
    out.resize(out.len().max(end), 0);
    out[offset..end].copy_from_slice(bytes);
}
