//! The DXContainer: a header, a table of offsets, and tagged parts.

use binrw::{BinRead, BinWrite};
use dxil_base::{Context, Error, Result, error};

use crate::{
    DigestState, FourCc, Program,
    bytes::{Reader, append, narrow, words},
    digest::{self, Variant},
};

#[derive(BinRead, BinWrite)]
struct Header {
    magic: [u8; 4],
    digest: [u8; 16],
    version: [u16; 2],
    size: u32,
    part_count: u32,
}

#[derive(BinRead, BinWrite)]
struct PartHeader {
    tag: [u8; 4],
    size: u32,
}

const HEADER_SIZE: usize = size_of::<Header>();
const SIZE_OFFSET: usize = 24;
const PART_HEADER_SIZE: usize = size_of::<PartHeader>();

/// One part of a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part<'a> {
    /// What the part holds.
    pub tag: FourCc,
    /// Where its eight-byte header stood in the bytes that were read.
    pub offset: usize,
    /// The payload.
    pub data: &'a [u8],
    /// Bytes before the header that belong to no part.
    gap: &'a [u8],
    /// Zero for a payload that was saved without its header.
    header_size: usize,
}

impl<'a> Part<'a> {
    /// A part whose header stands at `offset`.
    pub fn new(tag: FourCc, offset: usize, data: &'a [u8]) -> Self {
        Self {
            tag,
            offset,
            data,
            gap: &[],
            header_size: PART_HEADER_SIZE,
        }
    }

    /// A payload that is a whole file.
    pub(crate) fn bare(tag: FourCc, data: &'a [u8]) -> Self {
        Self {
            header_size: 0,
            ..Self::new(tag, 0, data)
        }
    }

    /// Reads the tag, size and payload that stand at `offset`.
    pub fn read(bytes: &'a [u8], offset: usize) -> Result<Self> {
        let mut reader = Reader::at(bytes, offset);
        let header: PartHeader = reader.read("part header")?;
        let tag = FourCc(header.tag);
        let data = reader.take(header.size as usize, "payload");
        Ok(Self::new(
            tag,
            offset,
            data.map_err(|fault| fault.in_part(tag))?,
        ))
    }

    /// Appends the tag, size and payload.
    pub fn write(&self, out: &mut Vec<u8>) -> Result<()> {
        let size = narrow(self.data.len(), "the size of a part")?;
        append(
            out,
            &PartHeader {
                tag: self.tag.0,
                size,
            },
        );
        out.extend_from_slice(self.data);
        Ok(())
    }

    /// Where the payload stood.
    pub fn data_offset(&self) -> usize {
        self.offset + self.header_size
    }

    /// Where the payload ended.
    pub fn end(&self) -> usize {
        self.data_offset() + self.data.len()
    }

    /// Decodes the payload, as in `part.decode(Program::parse)`. An error names this part and
    /// counts from the start of the container.
    pub fn decode<T>(&self, parse: impl FnOnce(&'a [u8]) -> Result<T>) -> Result<T> {
        parse(self.data).map_err(|fault| self.locate(fault))
    }

    /// Moves an error whose offset counts from the payload into this part.
    pub fn locate(&self, fault: Error) -> Error {
        fault
            .at_byte(0)
            .shifted(self.data_offset())
            .in_part(self.tag)
    }

    /// Decodes the payload as a program whose [`bitcode_offset`](Program::bitcode_offset) counts
    /// from the start of the container.
    pub fn program(&self) -> Result<Program<'a>> {
        let mut program = self.decode(Program::parse)?;
        program.bitcode_offset += self.data_offset();
        Ok(program)
    }
}

/// A DXContainer, borrowed from its bytes.
///
/// Parts may be unaligned, unknown, in any order and with gaps between them: all of that is
/// written back as it was.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Container<'a> {
    /// The digest in the header.
    pub digest: [u8; 16],
    /// The major and minor version of the container format.
    pub version: [u16; 2],
    /// The parts, in the order of the part table. They are written in the order of their offsets.
    pub parts: Vec<Part<'a>>,
    /// Bytes after the last part, within the size that the header states.
    pub padding: &'a [u8],
    /// Bytes beyond the size that the header states.
    pub trailing: &'a [u8],
    /// The container as it was read, without `trailing`.
    source: &'a [u8],
}

impl Default for Container<'_> {
    /// An unsigned container with no parts.
    fn default() -> Self {
        Self {
            digest: [0; 16],
            version: [1, 0],
            parts: Vec::new(),
            padding: &[],
            trailing: &[],
            source: &[],
        }
    }
}

impl<'a> Container<'a> {
    /// The bytes that every container starts with.
    pub const MAGIC: [u8; 4] = *b"DXBC";

    /// Reads the header and finds the parts. It decodes no part and computes no digest.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        match Self::parse_lenient(bytes) {
            (container, None) => Ok(container),
            (_, Some(fault)) => Err(fault),
        }
    }

    /// Reads as much as it can: every part that is whole, and the first fault if there is one.
    pub fn parse_lenient(bytes: &'a [u8]) -> (Self, Option<Error>) {
        let mut container = Self::default();
        let fault = container.read(bytes).err();
        (container, fault)
    }

    /// The tags that the part table points at, whether or not their parts are whole.
    pub(crate) fn tags(bytes: &[u8]) -> impl Iterator<Item = &[u8; 4]> {
        let mut words = words(bytes.get(HEADER_SIZE - 4..).unwrap_or_default());
        let count = words.next().unwrap_or(0) as usize;
        let offsets = words.take(count);
        offsets.filter_map(|offset| bytes.get(offset as usize..)?.first_chunk())
    }

    fn read(&mut self, bytes: &'a [u8]) -> Result<()> {
        let header: Header = Reader::new(bytes).read("container header")?;
        let bad_header = |fault: Error, at| fault.within("container header").at_byte(at);
        if header.magic != Self::MAGIC {
            let found = FourCc(header.magic);
            return Err(bad_header(error!("starts with {found}, not DXBC"), 0));
        }
        let size = header.size as usize;
        if size < HEADER_SIZE {
            let fault = error!("states a size of {size} bytes, less than its own");
            return Err(bad_header(fault, SIZE_OFFSET));
        }
        self.digest = header.digest;
        self.version = header.version;
        (self.source, self.trailing) = bytes.split_at(size.min(bytes.len()));

        let parts = self.read_parts(header.part_count as usize);
        if size > bytes.len() {
            let cut = format!(
                "the file is truncated: it has {} of the {size} bytes that its header states",
                bytes.len()
            );
            return Err(match parts {
                Err(fault) => fault.within(cut),
                Ok(()) => Error::new(cut).at_byte(SIZE_OFFSET),
            });
        }
        parts
    }

    fn read_parts(&mut self, count: usize) -> Result<()> {
        let mut reader = Reader::at(self.source, HEADER_SIZE);
        let table = reader.table(count, 4, "part table")?;
        let mut outcome = Ok(());
        self.parts.reserve(count.min(16));
        for (index, offset) in words(table).enumerate() {
            let offset = offset as usize;
            let part = if (reader.position()..self.source.len()).contains(&offset) {
                Part::read(self.source, offset)
            } else {
                let (first, end) = (reader.position(), self.source.len());
                let fault =
                    error!("offset {offset} is outside the parts, which lie from {first} to {end}");
                Err(fault.at_byte(HEADER_SIZE + 4 * index))
            };
            match part.within(|| format!("part table entry {index}")) {
                Ok(part) => self.parts.push(part),
                Err(fault) => outcome = outcome.and(Err(fault)),
            }
        }
        outcome?;

        let mut end = reader.position();
        for index in self.file_order() {
            let part = &mut self.parts[index];
            part.gap = self.source.get(end..part.offset).ok_or_else(|| {
                let fault = error!("overlaps the part before it, which ends at byte {end}");
                fault.in_part(part.tag).at_byte(part.offset)
            })?;
            end = part.end();
        }
        self.padding = &self.source[end..];
        Ok(())
    }

    fn file_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.parts.len()).collect();
        order.sort_by_key(|&index| self.parts[index].offset);
        order
    }

    /// The bytes that were read, up to the size that the header states.
    pub fn source(&self) -> &'a [u8] {
        self.source
    }

    /// The first part with this tag.
    pub fn part(&self, tag: FourCc) -> Option<&Part<'a>> {
        self.parts.iter().find(|part| part.tag == tag)
    }

    /// Decodes the first part with this tag, if there is one, as [`Part::decode`] does.
    pub fn decode<T>(
        &self,
        tag: FourCc,
        parse: impl FnOnce(&'a [u8]) -> Result<T>,
    ) -> Result<Option<T>> {
        self.part(tag).map(|part| part.decode(parse)).transpose()
    }

    /// Whether the parts follow one another in table order with no byte between or after them,
    /// which DXC and the runtime require.
    pub fn is_contiguous(&self) -> bool {
        self.padding.is_empty()
            && self.parts.iter().all(|part| part.gap.is_empty())
            && self.parts.is_sorted_by_key(|part| part.offset)
    }

    /// Replaces the payload of the first part with this tag, or adds a part. A new part goes last,
    /// but before a final PRIV, whose size need not be a multiple of four.
    pub fn set_part(&mut self, tag: FourCc, data: &'a [u8]) {
        if let Some(part) = self.parts.iter_mut().find(|part| part.tag == tag) {
            part.data = data;
            return;
        }
        let (index, offset) = match self.parts.last() {
            Some(last) if last.tag == FourCc::PRIV => (self.parts.len() - 1, last.offset),
            _ => (
                self.parts.len(),
                self.parts
                    .iter()
                    .map(Part::end)
                    .max()
                    .unwrap_or(HEADER_SIZE),
            ),
        };
        self.parts.insert(index, Part::new(tag, offset, data));
    }

    /// Removes every part with this tag, and says whether there was one.
    pub fn remove_part(&mut self, tag: FourCc) -> bool {
        let before = self.parts.len();
        self.parts.retain(|part| part.tag != tag);
        self.parts.len() < before
    }

    fn covered(&self) -> &'a [u8] {
        self.source.get(digest::PLACE.end..).unwrap_or_default()
    }

    /// The state of the digest in the bytes that were read. It hashes them on each call.
    pub fn digest_state(&self) -> DigestState {
        DigestState::of(self.digest, self.covered())
    }

    /// The digest that signing would give the bytes that were read.
    pub fn expected_digest(&self) -> [u8; 16] {
        Variant::Retail.digest(self.covered())
    }

    /// Writes the container, with [`digest`](Self::digest) as it stands.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.write(None)
    }

    /// Writes the container. A digest that was valid is made valid again; any other is kept.
    pub fn to_bytes_keeping_state(&self) -> Result<Vec<u8>> {
        self.write(Variant::that_gives(self.digest, self.covered()))
    }

    /// Writes the container with a valid digest.
    pub fn to_bytes_signed(&self) -> Result<Vec<u8>> {
        self.write(Some(Variant::Retail))
    }

    fn write(&self, signature: Option<Variant>) -> Result<Vec<u8>> {
        let order = self.file_order();
        let mut offsets = vec![0u32; self.parts.len()];
        let mut end = HEADER_SIZE + 4 * self.parts.len();
        for &index in &order {
            let part = &self.parts[index];
            offsets[index] = narrow(end + part.gap.len(), "the offset of a part")?;
            end += part.gap.len() + PART_HEADER_SIZE + part.data.len();
        }
        let size = end + self.padding.len();
        let header = Header {
            magic: Self::MAGIC,
            digest: self.digest,
            version: self.version,
            size: narrow(size, "the size of the container")?,
            part_count: narrow(self.parts.len(), "the number of parts")?,
        };

        let mut out = Vec::with_capacity(size + self.trailing.len());
        append(&mut out, &header);
        append(&mut out, &offsets);
        for index in order {
            out.extend_from_slice(self.parts[index].gap);
            self.parts[index].write(&mut out)?;
        }
        out.extend_from_slice(self.padding);
        if let Some(variant) = signature {
            let digest = variant.digest(&out[digest::PLACE.end..]);
            out[digest::PLACE].copy_from_slice(&digest);
        }
        out.extend_from_slice(self.trailing);
        Ok(out)
    }
}
