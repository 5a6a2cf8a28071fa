//! The parts of one record each: SFI0, HASH and ILDN.

use binrw::{BinRead, BinWrite};
use dxil_base::Result;
use md5::{Digest, Md5};

use crate::{
    FeatureFlags,
    bytes::{Reader, append, narrow},
};

/// The payload of SFI0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FeatureInfo<'a> {
    /// What the shader needs of the device.
    pub flags: FeatureFlags,
    /// Bytes after the flags.
    pub slack: &'a [u8],
}

impl<'a> FeatureInfo<'a> {
    /// Decodes the payload.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let flags = FeatureFlags(reader.read("feature flags")?);
        Ok(Self {
            flags,
            slack: reader.rest(),
        })
    }

    /// Encodes the payload.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        Ok([&self.flags.0.to_le_bytes(), self.slack].concat())
    }
}

#[derive(BinRead, BinWrite)]
struct HashRecord {
    flags: u32,
    digest: [u8; 16],
}

/// The payload of HASH, by which tools find a shader's PDB.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShaderHash<'a> {
    /// Bit 0 is [`includes_source`](Self::includes_source).
    pub flags: u32,
    /// An MD5 digest.
    pub digest: [u8; 16],
    /// Bytes after the digest.
    pub slack: &'a [u8],
}

impl<'a> ShaderHash<'a> {
    /// Decodes the payload.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let HashRecord { flags, digest } = reader.read("shader hash")?;
        Ok(Self {
            flags,
            digest,
            slack: reader.rest(),
        })
    }

    /// The hash of a binary whose DXIL part holds this bitcode.
    pub fn of_bitcode(bitcode: &[u8]) -> Self {
        Self {
            digest: Md5::digest(bitcode).into(),
            ..Self::default()
        }
    }

    /// Whether the digest covers the module with its debug information (`-Zss`), which the file
    /// may not hold, instead of the bitcode in the DXIL part.
    pub const fn includes_source(&self) -> bool {
        self.flags & 1 != 0
    }

    /// Encodes the payload.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let Self {
            flags,
            digest,
            slack,
        } = *self;
        let mut out = Vec::new();
        append(&mut out, &HashRecord { flags, digest });
        out.extend_from_slice(slack);
        Ok(out)
    }
}

#[derive(BinRead, BinWrite)]
struct NameHeader {
    flags: u16,
    length: u16,
}

/// The payload of ILDN: the file name under which the PDB is kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DebugName<'a> {
    /// Reserved, and zero.
    pub flags: u16,
    /// The name, without its terminator.
    pub name: &'a [u8],
    /// What followed the name, where that was not a terminator and zeros to a multiple of four.
    odd_ending: Option<&'a [u8]>,
}

impl<'a> DebugName<'a> {
    /// Decodes the payload.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let NameHeader { flags, length } = reader.read("debug name header")?;
        let name = reader.take(length.into(), "debug name")?;
        let odd_ending = Some(reader.rest()).filter(|&rest| rest != usual_ending(name));
        Ok(Self {
            flags,
            name,
            odd_ending,
        })
    }

    /// Whether the name is a shader hash and `.pdb`, as where the user chose none.
    pub fn is_hash(&self) -> bool {
        let stem = self.name.strip_suffix(b".pdb").unwrap_or_default();
        stem.len() == 32 && stem.iter().all(u8::is_ascii_hexdigit)
    }

    /// Whether the payload has the size that its name calls for. DXC reads no other.
    pub fn has_usual_size(&self) -> bool {
        self.odd_ending
            .is_none_or(|ending| ending.len() == usual_ending(self.name).len())
    }

    /// Encodes the payload.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let length = narrow(self.name.len(), "the length of the debug name")?;
        let mut out = Vec::new();
        append(
            &mut out,
            &NameHeader {
                flags: self.flags,
                length,
            },
        );
        out.extend_from_slice(self.name);
        out.extend_from_slice(self.odd_ending.unwrap_or(usual_ending(self.name)));
        Ok(out)
    }
}

fn usual_ending(name: &[u8]) -> &'static [u8] {
    &[0; 4][name.len() % 4..]
}
