//! LLVM's bitstream: blocks, abbreviations and records, with no meaning given to them.

mod abbreviation;
mod ahead;
mod bits;
mod decoder;
mod encoder;
mod inspect;
mod memo;
mod near;
mod packed_text;
mod quick;
mod recipe;
mod scopes;

pub use abbreviation::{Abbreviation, Field, Tail};
pub(crate) use ahead::{Ahead, Taken};
pub(crate) use bits::Quirk;
pub(crate) use decoder::{BlockHeader, Decoder, Event};
pub(crate) use encoder::Encoder;
#[doc(hidden)]
pub use inspect::{dump, first_difference};
pub(crate) use memo::Memo;
pub(crate) use quick::{TextRecords, UsualRecord};

use dxil_base::Result;

/// The first four bytes of bitcode.
pub const MAGIC: [u8; 4] = *b"BC\xC0\xDE";

/// The abbreviation id of a record that uses no abbreviation. Defined ones count from the next.
pub const UNABBREVIATED: u32 = 3;

const END_BLOCK: u32 = 0;
const ENTER_BLOCK: u32 = 1;
const DEFINE_ABBREVIATION: u32 = 2;
const TOP_LEVEL_WIDTH: u32 = 2;

/// One item of a bitstream.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Entry {
    /// The start of a block.
    Enter {
        /// Which kind of block.
        id: u32,
        /// The bits in each of its abbreviation ids.
        width: u32,
    },
    /// The end of the innermost block.
    End,
    /// An abbreviation for the rest of this block; in BLOCKINFO, for blocks of the chosen kind.
    Define(Abbreviation),
    /// A record.
    Record {
        /// The abbreviation to write it with, if that fits.
        abbreviation: u32,
        /// Which kind of record.
        code: u32,
        /// Its operands; a blob's are its bytes.
        operands: Vec<u64>,
    },
}

/// A whole bitstream, up to the end of its module block.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Bitstream {
    /// The entries, in order.
    pub entries: Vec<Entry>,
    /// Whatever follows the module block.
    pub trailer: Vec<u8>,
    quirks: Vec<Quirk>,
}

impl Bitstream {
    /// Decodes a bitstream.
    pub fn read(bytes: &[u8]) -> Result<Self> {
        let mut entries = Vec::new();
        let mut walk = inspect::Walk::new(bytes)?;
        while let Some(entry) = walk.next_entry()? {
            entries.push(entry);
        }
        let trailer = walk.decoder.rest().to_vec();
        Ok(Self {
            entries,
            trailer,
            quirks: walk.decoder.into_quirks(),
        })
    }

    /// Encodes the bitstream. A record that its abbreviation cannot hold gets another, or none.
    pub fn write(&self) -> Result<Vec<u8>> {
        let mut encoder = Encoder::new(&self.quirks, 0);
        for entry in &self.entries {
            match entry {
                Entry::Enter { id, width } => encoder.enter(*id, *width)?,
                Entry::End => encoder.end()?,
                Entry::Define(abbreviation) => encoder.define(abbreviation)?,
                Entry::Record {
                    abbreviation,
                    code,
                    operands,
                } => {
                    encoder.record(Some(*abbreviation), *code, operands);
                }
            }
        }
        encoder.finish(&self.trailer)
    }
}
