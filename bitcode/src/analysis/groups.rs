//! Many short lists in one allocation.

/// For each key below some count, a list of items.
#[derive(Clone, Debug)]
pub(super) struct Groups<T> {
    /// For each key, where its items start; one more entry ends the last key's.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Groups<T> {
    /// Sorts pairs by key, and keeps the order of each key's items. `pairs` is called twice.
    pub fn new<Pairs>(keys: usize, pairs: impl Fn() -> Pairs) -> Self
    where
        Pairs: Iterator<Item = (usize, T)>,
    {
        // A counting sort, which leaves each count as the next key's start.
        let mut starts = vec![0; keys + 2];
        let mut filler = None;
        pairs().for_each(|(key, item)| {
            starts[key + 2] += 1;
            filler = Some(item);
        });
        for index in 1..starts.len() {
            starts[index] += starts[index - 1];
        }
        let total = starts[keys + 1] as usize;
        let mut items = filler.map_or_else(Vec::new, |item| vec![item; total]);
        pairs().for_each(|(key, item)| {
            items[starts[key + 1] as usize] = item;
            starts[key + 1] += 1;
        });
        Self { starts, items }
    }
}

impl<T> std::ops::Index<usize> for Groups<T> {
    type Output = [T];

    #[inline]
    fn index(&self, key: usize) -> &[T] {
        &self.items[self.starts[key] as usize..self.starts[key + 1] as usize]
    }
}
