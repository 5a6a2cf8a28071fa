//! Pairing the items of two lists, by one key after another.

use rustc_hash::FxHashMap;
use std::hash::Hash;

/// An old item and the new one that stands for it. One of the two may be missing.
pub(super) type Pair<'a, T> = [Option<&'a T>; 2];

pub(super) struct Pairs<'a, T> {
    lists: [&'a [T]; 2],
    /// For each old item, the index of its new one.
    partners: Vec<Option<usize>>,
    is_taken: Vec<bool>,
}

impl<'a, T> Pairs<'a, T> {
    pub fn of(lists: [&'a [T]; 2]) -> Self {
        Self {
            lists,
            partners: vec![None; lists[0].len()],
            is_taken: vec![false; lists[1].len()],
        }
    }

    /// Pairs those of the items left that have the same key. Items that share one pair in order.
    pub fn by<K: Hash + Eq>(mut self, key: impl Fn(&'a T) -> Option<K>) -> Self {
        let mut waiting = FxHashMap::<K, Vec<usize>>::default();
        for (index, item) in self.lists[1].iter().enumerate().rev() {
            if !self.is_taken[index]
                && let Some(key) = key(item)
            {
                waiting.entry(key).or_default().push(index);
            }
        }
        for (item, partner) in self.lists[0].iter().zip(&mut self.partners) {
            if partner.is_none()
                && let Some(index) = key(item).and_then(|key| waiting.get_mut(&key)?.pop())
            {
                *partner = Some(index);
                self.is_taken[index] = true;
            }
        }
        self
    }

    /// The index of every item once: the old ones in order, then those that are only new.
    pub fn indices(&self) -> Vec<[Option<usize>; 2]> {
        let kept = self.partners.iter().enumerate();
        let kept = kept.map(|(old, &new)| [Some(old), new]);
        let added = (0..self.is_taken.len()).filter(|&new| !self.is_taken[new]);
        kept.chain(added.map(|new| [None, Some(new)])).collect()
    }

    /// The items at those indices.
    pub fn finish(self) -> Vec<Pair<'a, T>> {
        let item = |side: usize, index: Option<usize>| Some(&self.lists[side][index?]);
        let pairs = self.indices().into_iter();
        pairs
            .map(|[old, new]| [item(0, old), item(1, new)])
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_key_pairs_only_what_is_left() {
        let old = [("a", 1), ("b", 2), ("c", 3)];
        let new = [("x", 2), ("a", 3), ("y", 1)];
        let pairs = Pairs::of([&old, &new]).by(|it| Some(it.0));
        let pairs = pairs.by(|it| Some(it.1)).finish();
        let names = |pair: &Pair<(&str, i32)>| pair.map(|it| it.map_or("-", |it| it.0)).concat();
        assert!(pairs.iter().map(names).eq(["aa", "bx", "c-", "-y"]));
    }
}
