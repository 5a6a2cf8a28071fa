//! Tables of zero-terminated strings that records refer to by offset.

use dxil_base::{Result, error, limits};

/// The string at `offset`, if it starts and ends within the table.
pub(crate) fn string_at(table: &[u8], offset: u32) -> Option<&[u8]> {
    let rest = table.get(offset as usize..)?;
    memchr::memchr(0, rest).map(|length| &rest[..length])
}

/// Adds a string to a table and returns its offset. Callers check that the whole part fits 32 bits.
pub(crate) fn push_string(table: &mut Vec<u8>, string: &[u8]) -> u32 {
    let offset = table.len() as u32;
    table.extend_from_slice(string);
    table.push(0);
    offset
}

/// Looks up the names of one part, which could all refer to one long string.
pub(crate) struct Names<'a> {
    table: &'a [u8],
    total: usize,
}

impl<'a> Names<'a> {
    pub(crate) fn new(table: &'a [u8]) -> Self {
        Self { table, total: 0 }
    }

    pub(crate) fn get(&mut self, offset: u32) -> Result<&'a [u8]> {
        let size = self.table.len();
        let name = string_at(self.table, offset).ok_or_else(|| {
            error!(
                "the name at offset {offset} does not end within the {size} bytes that hold names"
            )
        })?;
        self.total += name.len();
        limits::SEMANTIC_NAMES_SIZE.check(self.total)?;
        Ok(name)
    }
}
