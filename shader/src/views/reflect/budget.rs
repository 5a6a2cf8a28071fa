//! The bound on the size of a model, in which each use of a shared name or struct is a copy.

use dxil_base::{Result, limits::REFLECTION_SIZE};
use std::cell::Cell;

/// Counts the bytes of a model as it is built.
#[derive(Debug, Default)]
pub(super) struct Budget(Cell<usize>);

impl Budget {
    pub(super) fn spend(&self, bytes: usize) -> Result<()> {
        self.0.set(self.0.get().saturating_add(bytes));
        REFLECTION_SIZE.check(self.0.get())
    }

    /// A copy of text from the shader.
    pub(super) fn text(&self, bytes: &[u8]) -> Result<String> {
        self.spend(size_of::<String>() + bytes.len())?;
        Ok(String::from_utf8_lossy(bytes).into_owned())
    }

    /// The same, where the empty text stands for none.
    pub(super) fn stated_text(&self, bytes: &[u8]) -> Result<Option<String>> {
        (!bytes.is_empty()).then(|| self.text(bytes)).transpose()
    }
}
