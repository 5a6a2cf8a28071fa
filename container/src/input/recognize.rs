//! What a file is, by its first bytes.

use std::fmt;

use dxil_base::limits::{BITCODE_SIZE, SOURCE_TEXT_SIZE};

use super::{Form, loose_parts};
use crate::{Container, FourCc, Program, pdb};

const BITCODE: &[u8] = b"BC\xc0\xde";
pub(super) const BITCODE_WRAPPER: &[u8] = b"\xde\xc0\x17\x0b";

/// Parts that only Shader Model 4 and 5 have.
pub(super) const LEGACY_TAGS: &[&[u8; 4]] = &[b"SHDR", b"SHEX", b"FX10", b"LIBF", b"SPDB", b"ISGN"];

/// How far into a file a sign of binary data is looked for.
const TEXT_SAMPLE: usize = 512;

/// What a file is that is not a DXIL shader.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Lookalike {
    /// No bytes at all.
    Empty,
    /// A container with Shader Model 4 or 5 bytecode.
    LegacyBytecode,
    /// Shader Model 1 to 3 bytecode.
    Direct3D9Bytecode,
    /// A SPIR-V module.
    SpirV,
    /// A Metal library.
    MetalLibrary,
    /// What a checkout without Git LFS has in place of a file.
    LfsPointer,
    /// A PDB with no shader in it.
    OtherPdb,
    /// A Windows or ELF program or library.
    Executable,
    /// A zip, gzip or Zstandard file.
    Compressed,
    /// The text that a shader is listed as.
    Listing,
    /// Any other text.
    Text,
    /// Anything else.
    Unknown,
}

impl Lookalike {
    /// What a large file is, where its size and first few kilobytes settle that it holds no shader,
    /// so that the rest need not be read. Text is settled only by being over
    /// [`SOURCE_TEXT_SIZE`].
    pub fn of_start(start: &[u8], size: u64) -> Option<Self> {
        let tag = start.first_chunk().map(|&tag| FourCc(tag));
        match form(start).err()? {
            // Parts without a container are known by sizes that add up, which takes them all.
            Self::Unknown if tag.and_then(FourCc::description).is_some() => None,
            kind @ (Self::Unknown | Self::Executable | Self::Compressed) => Some(kind),
            Self::Text if size > SOURCE_TEXT_SIZE.max as u64 => Some(Self::Text),
            // A linker's, since no shader's module can be so large.
            Self::OtherPdb if size > BITCODE_SIZE.max as u64 => Some(Self::OtherPdb),
            _ => None,
        }
    }
}

/// The form of bytes that are not wrapped. Every PDB is `OtherPdb` here, and every C header `Text`.
pub(super) fn form(bytes: &[u8]) -> Result<Form, Lookalike> {
    match form_of_any_model(bytes)? {
        Form::Container if is_legacy(bytes) => Err(Lookalike::LegacyBytecode),
        form => Ok(form),
    }
}

/// As [`form`], where a container of Shader Model 4 or 5 is a container too.
pub(super) fn form_of_any_model(bytes: &[u8]) -> Result<Form, Lookalike> {
    // Prose can have DXBC or DXIL where the magic number would be.
    if is_text(bytes) {
        let is_pointer = bytes.starts_with(b"version https://git-lfs");
        return Err(match is_pointer {
            true => Lookalike::LfsPointer,
            false => Lookalike::Text,
        });
    }
    if bytes.starts_with(&Container::MAGIC) {
        return Ok(Form::Container);
    }
    if bytes.starts_with(BITCODE) || bytes.starts_with(BITCODE_WRAPPER) {
        return Ok(Form::Bitcode);
    }
    if is_loose_parts(bytes) {
        return Ok(Form::Parts);
    }
    if is_program(bytes) {
        return Ok(Form::Program);
    }
    Err(match bytes {
        [] => Lookalike::Empty,
        _ if pdb::is_pdb(bytes) => Lookalike::OtherPdb,
        [3, 2, 0x23, 7, ..] | [7, 0x23, 2, 3, ..] => Lookalike::SpirV,
        [_, 1..=3, 0xfe | 0xff, 0xff, ..] => Lookalike::Direct3D9Bytecode,
        [b'M', b'T', b'L', b'B', ..] => Lookalike::MetalLibrary,
        [b'M', b'Z', ..] | [0x7f, b'E', b'L', b'F', ..] => Lookalike::Executable,
        [b'P', b'K', 3, 4, ..] | [0x1f, 0x8b, ..] | [0x28, 0xb5, 0x2f, 0xfd, ..] => {
            Lookalike::Compressed
        }
        _ => Lookalike::Unknown,
    })
}

fn is_text(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(TEXT_SAMPLE)];
    let is_binary = |byte: &u8| matches!(byte, 0..=8);
    let is_cut_shader = || {
        let magic = [&Container::MAGIC, BITCODE, BITCODE_WRAPPER];
        magic.iter().any(|magic| bytes.starts_with(magic))
            && (bytes.len() == 4 || str::from_utf8(&sample[..sample.len().min(20)]).is_err())
    };
    encoding_rs::Encoding::for_bom(bytes).is_some()
        || !(sample.is_empty() || sample.iter().any(is_binary) || is_cut_shader())
}

pub(super) fn is_legacy(bytes: &[u8]) -> bool {
    let has = |tags: &[&[u8; 4]]| Container::tags(bytes).any(|tag| tags.contains(&tag));
    !has(&[b"DXIL", b"ILDB"]) && has(LEGACY_TAGS)
}

/// A program header, by its magic number and by the high byte of its shader kind.
fn is_program(bytes: &[u8]) -> bool {
    Program::is_program(bytes) && (bytes[3] == 0 || bytes[2..4] == [0xff; 2])
}

fn is_loose_parts(bytes: &[u8]) -> bool {
    let Some((&tag, rest)) = bytes.split_first_chunk() else {
        return false;
    };
    match FourCc(tag) {
        FourCc::STAT | FourCc::DXIL | FourCc::ILDB => rest.get(4..).is_some_and(is_program),
        // These have no magic number of their own, so their sizes must add up.
        tag => tag.description().is_some() && loose_parts(bytes).1.is_none(),
    }
}

impl fmt::Display for Lookalike {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Empty => "empty",
            Self::LegacyBytecode => "Shader Model 4/5 bytecode (DXBC), as FXC writes",
            Self::Direct3D9Bytecode => "Direct3D 9 bytecode (Shader Model 1 to 3)",
            Self::SpirV => "SPIR-V",
            Self::MetalLibrary => "a Metal library",
            Self::LfsPointer => "a Git LFS pointer; `git lfs pull` fetches the file",
            Self::OtherPdb => "a PDB with no shader in it",
            Self::Executable => "a native program or library",
            Self::Compressed => "compressed, or an archive; unpack it first",
            Self::Listing => "a text listing of a shader, without its bytes",
            Self::Text => "text, with no array of a shader's bytes",
            Self::Unknown => "neither a container, a part, bitcode, a PDB nor UTF-8 text",
        })
    }
}
