//! Tables of what names stand for.

use super::lexer::Name;
use dxil_base::Result;
use rustc_hash::FxHashMap;

/// Things by their names, as those are spelled.
pub(super) struct Names<'a, T>(FxHashMap<&'a [u8], T>);

impl<T> Default for Names<'_, T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<'a, T: Copy> Names<'a, T> {
    pub(super) fn define(&mut self, name: Name<'a>, meaning: T) -> Result<()> {
        match self.0.insert(name.spelled, meaning) {
            None => Ok(()),
            Some(_) => Err(name.fault("is defined twice")),
        }
    }

    #[inline]
    pub(super) fn get(&self, name: Name) -> Option<T> {
        self.0.get(name.spelled).copied()
    }

    #[inline]
    pub(super) fn look_up(&self, name: Name) -> Result<T> {
        self.get(name).ok_or_else(|| name.fault("is never defined"))
    }
}

/// Things that get their ids when they are first named, which may be before their definitions.
pub(super) struct Forward<'a, T>(FxHashMap<&'a [u8], Entry<'a, T>>);

struct Entry<'a, T> {
    id: T,
    /// Its first mention, until it is defined.
    awaited_by: Option<Name<'a>>,
}

impl<T> Default for Forward<'_, T> {
    fn default() -> Self {
        Self(FxHashMap::default())
    }
}

impl<'a, T: Copy> Forward<'a, T> {
    #[inline]
    fn entry(&mut self, name: Name<'a>, add: impl FnOnce() -> T) -> &mut Entry<'a, T> {
        self.0.entry(name.spelled).or_insert_with(|| Entry {
            id: add(),
            awaited_by: Some(name),
        })
    }

    /// The id of a name. `add` makes one for a new name.
    #[inline]
    pub(super) fn mention(&mut self, name: Name<'a>, add: impl FnOnce() -> T) -> T {
        self.entry(name, add).id
    }

    /// As [`mention`](Self::mention), at the name's only definition.
    pub(super) fn define(&mut self, name: Name<'a>, add: impl FnOnce() -> T) -> Result<T> {
        let entry = self.entry(name, add);
        match entry.awaited_by.take() {
            Some(_) => Ok(entry.id),
            None => Err(name.fault("is defined twice")),
        }
    }

    pub(super) fn check_defined(&self) -> Result<()> {
        let awaited = self.0.values().filter_map(|entry| entry.awaited_by);
        match awaited.min_by_key(|name| name.start) {
            Some(first) => Err(first.fault("is never defined")),
            None => Ok(()),
        }
    }
}
