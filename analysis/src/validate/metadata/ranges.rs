//! Ranges that may not overlap: of registers, or of a cbuffer's bytes.

use std::collections::BTreeMap;

/// Disjoint ranges, each with its owner.
pub(super) struct Ranges<K, T>(BTreeMap<K, (K, T)>);

impl<K: Ord + Copy, T: Copy> Ranges<K, T> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Takes `first..=last`, or else gives the owner of a range that is in the way.
    pub fn claim(&mut self, first: K, last: K, owner: T) -> Option<T> {
        match self.0.range(..=last).next_back() {
            Some((_, &(end, other))) if end >= first => return Some(other),
            _ if first <= last => self.0.insert(first, (last, owner)),
            _ => None,
        };
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_may_touch_but_not_share() {
        let mut ranges = Ranges::new();
        assert_eq!(ranges.claim(4, 7, 'a'), None);
        assert_eq!(ranges.claim(8, 8, 'b'), None);
        assert_eq!(ranges.claim(0, 4, 'c'), Some('a'));
        assert_eq!(ranges.claim(5, 6, 'd'), Some('a'));
        assert_eq!(ranges.claim(8, u32::MAX, 'e'), Some('b'));
        assert_eq!(ranges.claim(0, 3, 'f'), None);
    }
}
