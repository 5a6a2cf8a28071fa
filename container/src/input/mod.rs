//! The one way in: every form that a shader is saved in, recognised by its content.
//!
//! ```
//! use dxil_container::{FourCc, input::ShaderFile};
//!
//! fn has_debug_information(bytes: &[u8]) -> dxil_container::Result<bool> {
//!     let file = ShaderFile::recognize(bytes)?;
//!     Ok(file.input()?.part(FourCc::ILDB).is_some())
//! }
//!
//! let refusal = has_debug_information(b"").unwrap_err();
//! assert_eq!(refusal.to_string(), "not a DXIL shader: it is empty");
//! ```

mod file;
mod recognize;
pub mod scan;
mod source;

use std::{fmt, ops::Range};

use dxil_base::{Context, Error, Result, error};

pub use self::{
    file::{Found, ShaderFile},
    recognize::Lookalike,
};
use crate::{Container, FourCc, Part, bytes::Reader};

/// How a shader's bytes are framed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Form {
    /// A container: a whole shader, or the root signature that `-Frs` writes.
    Container,
    /// Parts with tag and size and nothing around them, as `-Fre` writes.
    Parts,
    /// The payload of one program part: its header, then bitcode.
    Program,
    /// Bitcode alone, or behind LLVM's wrapper header.
    Bitcode,
}

/// A file format that holds a shader inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrapper {
    /// A shader PDB, full or slim.
    Pdb,
    /// Source text in any language with the shader as an array, such as the header that `-Fh` writes.
    CHeader,
}

/// Why a file gives no shader.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Refusal {
    /// It is something else. A search for shaders passes over it.
    NotAShader(Lookalike),
    /// It is a PDB or C header whose shader cannot be taken out.
    Damaged(Error),
}

/// A shader in any form, as parts or as bitcode.
#[derive(Clone, Debug)]
pub struct Input<'a> {
    bytes: &'a [u8],
    wrapper: Option<Wrapper>,
    content: Content<'a>,
    pdb_parts: Vec<Part<'a>>,
}

#[derive(Clone, Debug)]
enum Content<'a> {
    Container(Container<'a>),
    Parts(Vec<Part<'a>>),
    Program([Part<'a>; 1]),
    Bitcode(Range<usize>),
}

impl<'a> Input<'a> {
    /// Reads a shader that is in no PDB or C header. [`ShaderFile`] reads those too.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let form = recognize::form(bytes).map_err(|lookalike| match lookalike {
            Lookalike::OtherPdb => error!("a PDB must be opened as a ShaderFile"),
            _ => Refusal::NotAShader(lookalike).into(),
        })?;
        let (input, fault) = Self::read(bytes, form, None);
        fault.map_or(Ok(input), Err)
    }

    fn read(bytes: &'a [u8], form: Form, wrapper: Option<Wrapper>) -> (Self, Option<Error>) {
        let (content, fault) = match form {
            Form::Container => {
                let (container, fault) = Container::parse_lenient(bytes);
                (Content::Container(container), fault)
            }
            Form::Parts => {
                let (parts, fault) = loose_parts(bytes);
                (Content::Parts(parts), fault)
            }
            Form::Program => (Content::Program([Part::bare(FourCc::DXIL, bytes)]), None),
            Form::Bitcode => match bitcode_range(bytes) {
                Ok(range) => (Content::Bitcode(range), None),
                Err(fault) => (Content::Bitcode(0..0), Some(fault)),
            },
        };
        let input = Self {
            bytes,
            wrapper,
            content,
            pdb_parts: Vec::new(),
        };
        (input, fault)
    }

    /// How the shader is framed.
    pub fn form(&self) -> Form {
        match self.content {
            Content::Container(_) => Form::Container,
            Content::Parts(_) => Form::Parts,
            Content::Program(_) => Form::Program,
            Content::Bitcode(_) => Form::Bitcode,
        }
    }

    /// What the shader was taken out of.
    pub fn wrapper(&self) -> Option<Wrapper> {
        self.wrapper
    }

    /// The shader without its wrapper. Offsets count from the start of these bytes.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// The container, if there is one.
    pub fn container(&self) -> Option<&Container<'a>> {
        match &self.content {
            Content::Container(container) => Some(container),
            _ => None,
        }
    }

    /// The parts. A lone program is one part tagged DXIL, and bare bitcode has none.
    pub fn parts(&self) -> &[Part<'a>] {
        match &self.content {
            Content::Container(container) => &container.parts,
            Content::Parts(parts) => parts,
            Content::Program(part) => part,
            Content::Bitcode(_) => &[],
        }
    }

    /// The first part with this tag.
    pub fn part(&self, tag: FourCc) -> Option<&Part<'a>> {
        self.parts().iter().find(|part| part.tag == tag)
    }

    /// As [`part`](Self::part), or else the part of the [PDB that was
    /// attached](ShaderFile::attach_pdb), whose offset counts from that PDB's container.
    pub fn part_with_pdb(&self, tag: FourCc) -> Option<&Part<'a>> {
        let lent = || self.pdb_parts.iter().find(|part| part.tag == tag);
        self.part(tag).or_else(lent)
    }

    /// Decodes the [part with this tag](Self::part_with_pdb), if there is one, as [`Part::decode`]
    /// does.
    pub fn decode<T>(
        &self,
        tag: FourCc,
        parse: impl FnOnce(&'a [u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        let part = self.part_with_pdb(tag);
        part.map(|part| part.decode(parse)).transpose()
    }

    /// The offset and bytes of bare bitcode. Every other form keeps its bitcode in parts.
    pub fn bitcode(&self) -> Option<(usize, &'a [u8])> {
        match &self.content {
            Content::Bitcode(range) => Some((range.start, &self.bytes[range.clone()])),
            _ => None,
        }
    }

    /// Bare bitcode replaced by other bitcode, behind the same wrapper header if it had one.
    /// Other forms give `None`.
    pub fn with_bitcode(&self, bitcode: &[u8]) -> Option<Vec<u8>> {
        let Content::Bitcode(range) = &self.content else {
            return None;
        };
        let (before, after) = (&self.bytes[..range.start], &self.bytes[range.end..]);
        let mut bytes = [before, bitcode, after].concat();
        if !before.is_empty() {
            let size = u32::try_from(bitcode.len()).ok()?;
            bytes[WRAPPER_SIZE_FIELD].copy_from_slice(&size.to_le_bytes());
        }
        Some(bytes)
    }
}

impl<'a> From<Container<'a>> for Input<'a> {
    fn from(container: Container<'a>) -> Self {
        Self {
            bytes: container.source(),
            wrapper: None,
            content: Content::Container(container),
            pdb_parts: Vec::new(),
        }
    }
}

/// Parts one after another. Zeros after the last are padding.
fn loose_parts(bytes: &[u8]) -> (Vec<Part<'_>>, Option<Error>) {
    let last = bytes.iter().rposition(|&byte| byte != 0).unwrap_or(0);
    let (mut parts, mut offset) = (Vec::new(), 0);
    while offset <= last {
        match Part::read(bytes, offset) {
            Ok(part) => {
                offset = part.end();
                parts.push(part);
            }
            Err(fault) => return (parts, Some(fault)),
        }
    }
    (parts, None)
}

const WRAPPER_HEADER_SIZE: usize = 20;
const WRAPPER_SIZE_FIELD: Range<usize> = 12..16;

fn bitcode_range(bytes: &[u8]) -> Result<Range<usize>> {
    if !bytes.starts_with(recognize::BITCODE_WRAPPER) {
        return Ok(0..bytes.len());
    }
    let [_magic, _version, offset, size, _cpu]: [u32; 5] =
        Reader::new(bytes).read("bitcode wrapper header")?;
    let (offset, size) = (offset as usize, size as usize);
    let range = offset..offset.saturating_add(size);
    if offset < WRAPPER_HEADER_SIZE || range.end > bytes.len() {
        let file_size = bytes.len();
        let fault = error!("{size} bytes at offset {offset} do not fit in a file of {file_size}");
        return Err(fault.at_byte(8)).within(|| "bitcode wrapper header");
    }
    Ok(range)
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Container => "container",
            Self::Parts => "parts without a container",
            Self::Program => "lone program part",
            Self::Bitcode => "bare bitcode",
        })
    }
}

impl fmt::Display for Wrapper {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Pdb => "PDB",
            Self::CHeader => "C header",
        })
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotAShader(lookalike) => write!(f, "not a DXIL shader: it is {lookalike}"),
            Self::Damaged(fault) => fault.fmt(f),
        }
    }
}

impl std::error::Error for Refusal {}

impl From<Lookalike> for Refusal {
    fn from(lookalike: Lookalike) -> Self {
        Self::NotAShader(lookalike)
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Damaged(fault) => fault,
            other => Self::new(other.to_string()).of_kind(dxil_base::ErrorKind::NotAShader),
        }
    }
}
