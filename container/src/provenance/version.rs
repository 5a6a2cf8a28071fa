//! VERS: the version of the compiler.

use binrw::{BinRead, BinWrite};
use dxil_base::Result;

use super::pad;
use crate::bytes::{Reader, append, narrow};

#[derive(BinRead, BinWrite)]
struct Header {
    major: u16,
    minor: u16,
    flags: u32,
    commit_count: u32,
    strings_size: u32,
}

/// The VERS part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CompilerVersion<'a> {
    /// The major version.
    pub major: u16,
    /// The minor version.
    pub minor: u16,
    /// Bit 0 marks a debug build of the compiler, and bit 1 an internal one.
    pub flags: u32,
    /// The number of commits in the compiler's history.
    pub commit_count: u32,
    /// The commit's hash and then the build's own version text, either of which may be empty.
    pub strings: Vec<&'a [u8]>,
    last_is_unterminated: bool,
    /// What follows the strings, if it is not the usual padding.
    tail: Option<&'a [u8]>,
}

impl<'a> CompilerVersion<'a> {
    /// Decodes a payload.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let header: Header = reader.read("compiler version")?;
        let list = reader.take(header.strings_size as usize, "version strings")?;
        let strings = list.split_inclusive(|&byte| byte == 0);
        let padding = &[0; 3][..list.len().next_multiple_of(4) - list.len()];
        Ok(Self {
            major: header.major,
            minor: header.minor,
            flags: header.flags,
            commit_count: header.commit_count,
            strings: (strings.map(|it| it.strip_suffix(&[0]).unwrap_or(it))).collect(),
            last_is_unterminated: list.last().is_some_and(|&byte| byte != 0),
            tail: Some(reader.rest()).filter(|&rest| rest != padding),
        })
    }

    /// The hash of the commit that the compiler was built from.
    pub fn commit(&self) -> &'a [u8] {
        self.strings.first().copied().unwrap_or_default()
    }

    /// The version text that the compiler's build gave it.
    pub fn custom(&self) -> &'a [u8] {
        self.strings.get(1).copied().unwrap_or_default()
    }

    /// Whether the strings end in a zero, and are padded with zeros to a multiple of four bytes.
    pub fn has_usual_ending(&self) -> bool {
        !self.last_is_unterminated && self.tail.is_none()
    }

    /// Encodes the payload.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut list = self.strings.join(&0);
        if !self.strings.is_empty() && !self.last_is_unterminated {
            list.push(0);
        }
        let header = Header {
            major: self.major,
            minor: self.minor,
            flags: self.flags,
            commit_count: self.commit_count,
            strings_size: narrow(list.len(), "the size of the version strings")?,
        };
        let mut out = Vec::new();
        append(&mut out, &header);
        out.extend(list);
        match self.tail {
            Some(tail) => out.extend(tail),
            None => pad(&mut out, 0),
        }
        Ok(out)
    }
}
