//! The payload of DXIL, ILDB and STAT: a header, then bitcode.

use binrw::{BinRead, BinWrite};
use dxil_base::{Result, error};

use crate::{
    FourCc, ShaderKind, Version,
    bytes::{Reader, append, narrow},
};

#[derive(BinRead, BinWrite)]
struct Header {
    /// The major number in bits 4 to 7, the minor below.
    shader_model: u8,
    reserved: u8,
    kind: u16,
    size_in_words: u32,
    magic: [u8; 4],
    /// The minor number in the low byte, the major above.
    dxil_version: u32,
    /// Counts from `magic`.
    bitcode_offset: u32,
    bitcode_size: u32,
}

const HEADER_SIZE: usize = size_of::<Header>();
const MAGIC_OFFSET: usize = 8;

/// A program header and the bitcode that it frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Program<'a> {
    /// The stage.
    pub kind: ShaderKind,
    /// The shader model.
    pub shader_model: Version,
    /// The version of DXIL.
    pub dxil_version: Version,
    /// The LLVM module.
    pub bitcode: &'a [u8],
    /// Where the bitcode stood in the bytes that were read.
    pub bitcode_offset: usize,
    /// The bytes after the bitcode, padding included.
    pub slack: &'a [u8],
    /// Bytes between the header and the bitcode.
    gap: &'a [u8],
    reserved: u8,
    /// The stated size in words, less the words up to the end of the bitcode.
    extra_words: i64,
}

impl<'a> Program<'a> {
    /// Frames bitcode, whose size is a multiple of four, as DXC does.
    pub fn new(
        kind: ShaderKind,
        shader_model: Version,
        dxil_version: Version,
        bitcode: &'a [u8],
    ) -> Self {
        Self {
            kind,
            shader_model,
            dxil_version,
            bitcode,
            bitcode_offset: HEADER_SIZE,
            slack: &[],
            gap: &[],
            reserved: 0,
            extra_words: 0,
        }
    }

    /// Whether the bytes have the magic number of a program header.
    pub fn is_program(bytes: &[u8]) -> bool {
        bytes.get(MAGIC_OFFSET..MAGIC_OFFSET + 4) == Some(&FourCc::DXIL.0)
    }

    /// Reads the header and finds the bitcode.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let mut reader = Reader::new(bytes);
        let header: Header = reader.read("program header")?;
        let fault = |fault: dxil_base::Error, at| fault.within("program header").at_byte(at);
        if !Self::is_program(bytes) {
            let found = FourCc(header.magic);
            return Err(fault(
                error!("the magic number is {found}, not DXIL"),
                MAGIC_OFFSET,
            ));
        }
        let (words, left) = (header.size_in_words, bytes.len());
        if words as usize > left / 4 {
            return Err(fault(
                error!("states a size of {words} words, but there are only {left} bytes"),
                4,
            ));
        }
        let offset = header.bitcode_offset;
        let gap_size = (offset as usize).checked_sub(HEADER_SIZE - MAGIC_OFFSET);
        let gap = gap_size.and_then(|size| reader.take(size, "gap").ok());
        let gap = gap.ok_or_else(|| {
            fault(
                error!("the bitcode offset {offset} is outside the program"),
                16,
            )
        })?;

        let bitcode_offset = reader.position();
        let (size, left) = (header.bitcode_size as usize, reader.rest().len());
        let (bitcode, slack) = reader.rest().split_at_checked(size).ok_or_else(|| {
            fault(
                error!("states {size} bytes of bitcode, but only {left} follow"),
                20,
            )
        })?;
        Ok(Self {
            kind: ShaderKind(header.kind.into()),
            shader_model: Version::new(
                (header.shader_model >> 4).into(),
                (header.shader_model & 0xf).into(),
            ),
            dxil_version: Version::new(header.dxil_version >> 8, header.dxil_version & 0xff),
            bitcode,
            bitcode_offset,
            slack,
            gap,
            reserved: header.reserved,
            extra_words: i64::from(words) - (bitcode_offset + size).div_ceil(4) as i64,
        })
    }

    /// The same header around other bitcode.
    #[must_use]
    pub fn with_bitcode(self, bitcode: &'a [u8]) -> Self {
        Self { bitcode, ..self }
    }

    /// Writes the header, the bitcode and the slack.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (model, dxil) = (self.shader_model, self.dxil_version);
        if model.major > 0xf || model.minor > 0xf || dxil.major >> 24 != 0 || dxil.minor > 0xff {
            return Err(error!(
                "a program header cannot state shader model {model} with DXIL {dxil}"
            ));
        }
        let start = HEADER_SIZE + self.gap.len();
        let words = (start + self.bitcode.len()).div_ceil(4) as i64 + self.extra_words;
        let header = Header {
            shader_model: (model.major << 4 | model.minor) as u8,
            reserved: self.reserved,
            kind: narrow(self.kind.0 as usize, "the shader kind")?,
            size_in_words: narrow(words.max(0) as usize, "the size of the program")?,
            magic: FourCc::DXIL.0,
            dxil_version: dxil.major << 8 | dxil.minor,
            bitcode_offset: narrow(start - MAGIC_OFFSET, "the offset of the bitcode")?,
            bitcode_size: narrow(self.bitcode.len(), "the size of the bitcode")?,
        };
        let mut out = Vec::with_capacity(start + self.bitcode.len() + self.slack.len());
        append(&mut out, &header);
        for bytes in [self.gap, self.bitcode, self.slack] {
            out.extend_from_slice(bytes);
        }
        // The stated size rounds up, and must not pass the end.
        out.resize(out.len().max(4 * header.size_in_words as usize), 0);
        Ok(out)
    }
}
