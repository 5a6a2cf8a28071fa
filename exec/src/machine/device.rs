//! The machine's way to the memory of resources.
//!
//! Batches that run side by side write nothing. Each keeps a journal of what it read and would
//! have written, and the journals are replayed in order. One that read what has changed since is
//! void, and its batch is run again. So the result is that of running them one after the other.

use super::Stop;
use crate::Wanted;
use crate::arithmetic::Scalar;
use crate::code::Origin;
use crate::resource::{Bindings, MemoryId};

/// The most entries in one journal. A batch that needs more is bound by memory, and gains nothing.
const JOURNAL_SIZE: usize = 1 << 15;

/// The caller, as the machine sees it.
pub(crate) trait Listener {
    fn supply(&mut self, wanted: &Wanted, bindings: &mut Bindings<'_>);
    /// The scalars of a traced value; none for those that are `undef`.
    fn show(&mut self, origin: Origin, value: &[(Scalar, Option<u64>)]);
}

pub(crate) enum Device<'a, 'm> {
    Direct {
        bindings: &'a mut Bindings<'m>,
        listener: &'a mut dyn Listener,
    },
    Journalled {
        bindings: &'a Bindings<'m>,
        /// By memory, whether some UAV shows it.
        is_writable: &'a [bool],
        journal: &'a mut Journal,
    },
}

#[derive(Default)]
pub(crate) struct Journal {
    entries: Vec<Entry>,
}

struct Entry {
    memory: MemoryId,
    offset: usize,
    size: u8,
    is_write: bool,
    bits: u64,
}

/// A little-endian number of up to 8 bytes, if the bytes hold it.
#[inline(always)]
pub(super) fn read_bits(bytes: &[u8], offset: usize, size: usize) -> Option<u64> {
    let bytes = bytes.get(offset..)?;
    if size == 4 {
        return Some(u32::from_le_bytes(*bytes.first_chunk()?).into());
    }
    let mut word = [0; 8];
    word[..size].copy_from_slice(bytes.get(..size)?);
    Some(u64::from_le_bytes(word))
}

/// Writes such a number, if the bytes hold it.
#[inline(always)]
pub(super) fn write_bits(bytes: &mut [u8], offset: usize, size: usize, bits: u64) {
    match bytes
        .get_mut(offset..)
        .and_then(|rest| rest.get_mut(..size))
    {
        Some(word) if size == 4 => word.copy_from_slice(&(bits as u32).to_le_bytes()),
        Some(word) => word.copy_from_slice(&bits.to_le_bytes()[..size]),
        None => {}
    }
}

impl<'m> Device<'_, 'm> {
    #[inline(always)]
    pub(super) fn bindings(&self) -> &Bindings<'m> {
        match self {
            Self::Direct { bindings, .. } => bindings,
            Self::Journalled { bindings, .. } => bindings,
        }
    }

    /// Zero if it is out of bounds.
    #[inline(always)]
    pub(super) fn read(&mut self, memory: MemoryId, offset: usize, size: usize) -> u64 {
        let bits = read_bits(self.bindings().bytes(memory), offset, size).unwrap_or(0);
        if self.may_change(memory) {
            self.record(memory, offset, size, false, bits);
        }
        bits
    }

    /// Dropped if it is out of bounds.
    #[inline(always)]
    pub(super) fn write(&mut self, memory: MemoryId, offset: usize, size: usize, bits: u64) {
        match self {
            Self::Direct { bindings, .. } => {
                write_bits(bindings.bytes_mut(memory), offset, size, bits);
            }
            Self::Journalled { .. } => self.record(memory, offset, size, true, bits),
        }
    }

    /// Whether a memory may hold other bytes by the time that the batch has its turn.
    #[inline(always)]
    pub(super) fn may_change(&self, memory: MemoryId) -> bool {
        matches!(self, Self::Journalled { is_writable, .. }
            if is_writable.get(memory.index()) == Some(&true))
    }

    fn record(&mut self, memory: MemoryId, offset: usize, size: usize, is_write: bool, bits: u64) {
        if let Self::Journalled { journal, .. } = self {
            journal.entries.push(Entry {
                memory,
                offset,
                size: size as u8,
                is_write,
                bits,
            });
        }
    }

    pub(super) fn check_journal(&self) -> Result<(), Stop> {
        match self {
            Self::Journalled { journal, .. } if journal.entries.len() > JOURNAL_SIZE => {
                Err(Stop::NeedsBindings)
            }
            _ => Ok(()),
        }
    }

    pub(super) fn supply(&mut self, wanted: &Wanted) -> Result<(), Stop> {
        let Self::Direct { bindings, listener } = self else {
            return Err(Stop::NeedsBindings);
        };
        listener.supply(wanted, bindings);
        Ok(())
    }

    pub(super) fn show(&mut self, origin: Origin, value: &[(Scalar, Option<u64>)]) {
        if let Self::Direct { listener, .. } = self {
            listener.show(origin, value);
        }
    }
}

impl Journal {
    pub fn size(&self) -> usize {
        self.entries.len()
    }

    /// Does the writes, if each read gives what it gave. Otherwise it changes nothing.
    pub fn replay(mut self, bindings: &mut Bindings<'_>) -> bool {
        for position in 0..self.entries.len() {
            let entry = &mut self.entries[position];
            let (memory, offset, size) = (entry.memory, entry.offset, entry.size.into());
            let old = read_bits(bindings.bytes(memory), offset, size).unwrap_or(0);
            if entry.is_write {
                let new = std::mem::replace(&mut entry.bits, old);
                write_bits(bindings.bytes_mut(memory), offset, size, new);
            } else if old != entry.bits {
                let done = self.entries[..position].iter().rev();
                for undone in done.filter(|entry| entry.is_write) {
                    let bytes = bindings.bytes_mut(undone.memory);
                    write_bits(bytes, undone.offset, undone.size.into(), undone.bits);
                }
                return false;
            }
        }
        true
    }
}
