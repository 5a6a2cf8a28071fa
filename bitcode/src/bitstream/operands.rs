//! The buffer that each record's operands are decoded into.

use super::decoder::PackedText;
use std::ops::{Deref, DerefMut};

/// How many slots after an array may be overwritten, so that it can be decoded in whole groups.
pub(super) const GROUP: usize = 8;

/// A vector whose spare room stays initialised, so that filling it costs no check for each item.
#[derive(Default)]
pub(crate) struct Operands {
    slots: Vec<u64>,
    len: usize,
    /// The text that follows the operands, if the decoder was allowed to leave it.
    pub(crate) packed: Option<PackedText>,
}

impl Operands {
    /// Keeps `kept` operands and adds `count`. Gives the new ones, and [`GROUP`] spare slots.
    #[inline(always)]
    pub(super) fn room(&mut self, kept: usize, count: usize) -> &mut [u64] {
        self.len = kept + count;
        if self.slots.len() < self.len + GROUP {
            self.grow();
        }
        &mut self.slots[kept..self.len + GROUP]
    }

    #[cold]
    fn grow(&mut self) {
        self.slots.resize((self.len + GROUP).max(112), 0);
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }
}

impl Deref for Operands {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        &self.slots[..self.len]
    }
}

impl DerefMut for Operands {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.slots[..self.len]
    }
}
