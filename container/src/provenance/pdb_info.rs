//! PDBI: arguments, sources and linked libraries, as compressed tables in RDAT's format.

use std::borrow::Cow;

use binrw::{BinRead, BinWrite};
use dxil_base::{Result, error};

use super::{compression::Storage, pad};
use crate::{
    bytes::{Reader, append, narrow},
    rdat::RuntimeData,
};

#[derive(BinRead, BinWrite)]
struct Header {
    version: u16,
    compression: u16,
    stored_size: u32,
    size: u32,
}

const VERSION: u16 = 0;

/// The PDBI part, decompressed. Its default is an empty one, to be written as DXC would.
#[derive(Clone, Debug, Default)]
pub struct PdbInfoPart<'a> {
    tables: Cow<'a, [u8]>,
    storage: Storage<'a>,
    /// What follows the stream, if that does not just pad it to a whole word.
    tail: Option<&'a [u8]>,
}

impl<'a> PdbInfoPart<'a> {
    /// Reads the header, and decompresses the tables.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let header: Header = reader.read("PDB information")?;
        if header.version != VERSION {
            return Err(error!("version {} is not {VERSION}", header.version).at_byte(0));
        }
        let stored = reader.take(header.stored_size as usize, "tables")?;
        let (storage, tables) = Storage::open(header.compression, stored, header.size)
            .map_err(|fault| fault.within("tables").at_byte(size_of::<Header>()))?;
        let padding = &[0; 3][..stored.len().next_multiple_of(4) - stored.len()];
        Ok(Self {
            tables,
            storage,
            tail: Some(reader.rest()).filter(|&rest| rest != padding),
        })
    }

    /// Decodes the tables: `pdb_infos`, `pdb_sources` and `pdb_libraries`.
    pub fn tables(&self) -> Result<RuntimeData<'_>> {
        // An offset into decompressed bytes means nothing in the file.
        RuntimeData::parse(&self.tables).map_err(|fault| error!("{fault}").within("tables"))
    }

    /// Encodes the payload from its decoded tables.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.with_tables(&self.tables()?)
    }

    /// Encodes a payload with these tables, which are compressed anew only if they have changed.
    pub fn with_tables(&self, tables: &RuntimeData) -> Result<Vec<u8>> {
        let tables = tables.to_bytes()?;
        let (compression, stored) = self.storage.store(&tables);
        let header = Header {
            version: VERSION,
            compression,
            stored_size: narrow(stored.len(), "the size of PDBI")?,
            size: narrow(tables.len(), "the size of PDBI's tables")?,
        };
        let mut out = Vec::new();
        append(&mut out, &header);
        out.extend(&*stored);
        match self.tail.filter(|_| tables == *self.tables) {
            Some(tail) => out.extend(tail),
            None => pad(&mut out, 0),
        }
        Ok(out)
    }
}
