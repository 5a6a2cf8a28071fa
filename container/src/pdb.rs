//! Shader PDBs: a multi-stream file (MSF) whose stream 5 is a container.
//!
//! A full PDB's container holds the program with its debug information (ILDB). A slim one's holds
//! only the sources and arguments to compile it again.

use std::borrow::Cow;

use dxil_base::{Context, Result, bail, error};

use crate::slack::{Slack, place};

const MAGIC: &[u8; 32] = b"Microsoft C/C++ MSF 7.00\r\n\x1aDS\0\0\0";
const SUPERBLOCK_SIZE: usize = MAGIC.len() + 6 * 4;
const CONTAINER_STREAM: usize = 5;
/// The size of a stream that does not exist.
const NIL: u32 = u32::MAX;
/// The first block after the superblock and the two free block maps.
const FIRST_FREE_BLOCK: u32 = 3;

/// Whether the bytes begin as a PDB does.
pub fn is_pdb(bytes: &[u8]) -> bool {
    bytes.starts_with(MAGIC)
}

/// The container in a PDB.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Embedded<'a> {
    /// The container, borrowed if its blocks are consecutive, as DXC writes them.
    pub bytes: Cow<'a, [u8]>,
    /// Where it starts in the file, if its blocks are consecutive.
    pub offset: Option<usize>,
}

/// Finds the container in a PDB, and reads no other stream.
pub fn container(bytes: &[u8]) -> Result<Embedded<'_>> {
    let directory = Directory::parse(bytes).within(|| "PDB")?;
    let stream = directory.container().within(|| "PDB")?;
    directory
        .gather(bytes, stream)
        .within(|| format!("PDB stream {CONTAINER_STREAM}"))
}

/// Whether it is well formed and has nothing where a shader would be, as a linker's PDB may.
pub(crate) fn lacks_container(bytes: &[u8]) -> bool {
    Directory::parse(bytes).is_ok_and(|directory| directory.container().is_err())
}

/// A whole PDB, for writing it again.
#[derive(Clone, Debug)]
pub struct Pdb<'a> {
    streams: Vec<Cow<'a, [u8]>>,
    directory: Directory,
    slack: Slack,
}

impl<'a> Pdb<'a> {
    /// Reads every stream.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        let directory = Directory::parse(bytes).within(|| "PDB")?;
        directory.container().within(|| "PDB")?;
        let mut streams = Vec::new();
        for (index, stream) in directory.streams.iter().enumerate() {
            let gathered = directory.gather(bytes, stream);
            streams.push(gathered.within(|| format!("PDB stream {index}"))?.bytes);
        }
        let map = directory.offset(directory.map_block);
        let mut claimed = vec![
            0..SUPERBLOCK_SIZE,
            map..map + 4 * directory.own.blocks.len(),
        ];
        // A directory may be longer than its lists, and the rest is slack too.
        let listed = Stream {
            size: directory.listing().len() as u32,
            blocks: directory.own.blocks.clone(),
        };
        for stream in directory.streams.iter().chain([&listed]) {
            claimed.extend(directory.extents(stream));
        }
        let slack = Slack::outside(bytes, claimed);
        Ok(Self {
            streams,
            directory,
            slack,
        })
    }

    /// The container's bytes.
    pub fn container(&self) -> &[u8] {
        &self.streams[CONTAINER_STREAM]
    }

    /// Replaces the container. If its size changes, the file is laid out anew as DXC would.
    pub fn set_container(&mut self, container: Vec<u8>) -> Result<()> {
        if container.len() != self.container().len() {
            let size = u32::try_from(container.len()).ok().filter(|&n| n != NIL);
            self.directory.streams[CONTAINER_STREAM].size =
                size.ok_or_else(|| error!("a PDB cannot hold a container of 4 GiB"))?;
            self.directory.allocate();
            self.slack = Slack::default();
        }
        self.streams[CONTAINER_STREAM] = container.into();
        Ok(())
    }

    /// Writes the file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let directory = &self.directory;
        let mut out = self.slack.canvas();
        let laid_out_anew = out.is_empty();
        let superblock = [
            directory.block_size,
            directory.free_map_block,
            directory.block_count,
            directory.own.size,
            directory.reserved,
            directory.map_block,
        ];
        place(&mut out, 0, MAGIC);
        place(&mut out, MAGIC.len(), &word_bytes(&superblock));
        let map = directory.offset(directory.map_block);
        place(&mut out, map, &word_bytes(&directory.own.blocks));
        directory.scatter(&mut out, &directory.own, &directory.listing());
        for (stream, bytes) in directory.streams.iter().zip(&self.streams) {
            directory.scatter(&mut out, stream, bytes);
        }
        if laid_out_anew {
            out.resize(out.len().next_multiple_of(directory.block_size as usize), 0);
        }
        out
    }
}

#[derive(Clone, Debug, Default)]
struct Stream {
    size: u32,
    blocks: Vec<u32>,
}

impl Stream {
    fn len(&self) -> usize {
        if self.size == NIL {
            0
        } else {
            self.size as usize
        }
    }
}

/// The superblock, and which blocks hold each stream.
#[derive(Clone, Debug)]
struct Directory {
    block_size: u32,
    free_map_block: u32,
    /// Never trusted: DXC leaves the block map out of its count.
    block_count: u32,
    reserved: u32,
    map_block: u32,
    /// The stream that holds the directory itself.
    own: Stream,
    streams: Vec<Stream>,
}

impl Directory {
    fn parse(bytes: &[u8]) -> Result<Self> {
        if !is_pdb(bytes) {
            return Err(error!("the MSF 7.00 signature is missing").at_byte(0));
        }
        let superblock = words(bytes, MAGIC.len(), 6)
            .map_err(|error| error.at_byte(bytes.len()).within("superblock"))?;
        let mut directory = Self {
            block_size: superblock[0],
            free_map_block: superblock[1],
            block_count: superblock[2],
            reserved: superblock[4],
            map_block: superblock[5],
            own: Stream::default(),
            streams: Vec::new(),
        };
        let block_size = directory.block_size;
        if !block_size.is_power_of_two() || !(512..=65536).contains(&block_size) {
            let fault = error!("block size {block_size} is not a power of two from 512 to 65536");
            return Err(fault.at_byte(MAGIC.len()));
        }
        directory.own.size = superblock[3];
        if directory.own.size as usize > bytes.len() {
            let fault = error!("a directory of {} bytes does not fit", directory.own.size);
            return Err(fault.at_byte(MAGIC.len() + 12));
        }
        let map = directory.offset(directory.map_block);
        directory.own.blocks = words(bytes, map, directory.blocks_for(&directory.own))
            .map_err(|error| error.at_byte(map).within("block map"))?;
        let listing = directory.gather(bytes, &directory.own);
        let listing = listing.within(|| "directory")?;
        let start = directory.own.blocks.first();
        let start = start.map_or(map, |&block| directory.offset(block));
        directory
            .read_streams(&listing.bytes, bytes.len())
            .map_err(|error| error.at_byte(start).within("directory"))?;
        Ok(directory)
    }

    fn read_streams(&mut self, listing: &[u8], file_size: usize) -> Result<()> {
        let count = words(listing, 0, 1)?[0] as usize;
        let sizes = words(listing, 4, count)?;
        let mut offset = 4 + 4 * count;
        // Streams that shared blocks could otherwise be far larger than the file.
        let mut room = file_size;
        for (index, size) in sizes.into_iter().enumerate() {
            let blocks = Vec::new();
            let mut stream = Stream { size, blocks };
            let Some(left) = room.checked_sub(stream.len()) else {
                bail!("stream {index} of {size} bytes does not fit in a file of {file_size}");
            };
            room = left;
            stream.blocks = words(listing, offset, self.blocks_for(&stream))?;
            offset += 4 * stream.blocks.len();
            self.streams.push(stream);
        }
        Ok(())
    }

    fn container(&self) -> Result<&Stream> {
        let stream = self.streams.get(CONTAINER_STREAM);
        stream.filter(|stream| stream.len() > 0).ok_or_else(|| {
            error!("there is no stream {CONTAINER_STREAM}, where a shader's PDB has its container")
        })
    }

    fn offset(&self, block: u32) -> usize {
        (block as usize).saturating_mul(self.block_size as usize)
    }

    fn blocks_for(&self, stream: &Stream) -> usize {
        stream.len().div_ceil(self.block_size as usize)
    }

    /// The bytes of the file that each block of a stream takes.
    fn extents(&self, stream: &Stream) -> impl Iterator<Item = std::ops::Range<usize>> {
        let mut left = stream.len();
        stream.blocks.iter().map(move |&block| {
            let len = left.min(self.block_size as usize);
            left -= len;
            self.offset(block)..self.offset(block).saturating_add(len)
        })
    }

    fn gather<'a>(&self, bytes: &'a [u8], stream: &Stream) -> Result<Embedded<'a>> {
        if let Some(extent) = self.extents(stream).find(|it| it.end > bytes.len()) {
            let fault = error!("a block runs past the end, at byte {}", bytes.len());
            return Err(fault.at_byte(extent.start));
        }
        let blocks = &stream.blocks;
        if blocks.is_sorted_by(|a, b| a.checked_add(1) == Some(*b)) {
            let start = blocks.first().map_or(0, |&block| self.offset(block));
            return Ok(Embedded {
                bytes: bytes[start..start + stream.len()].into(),
                offset: Some(start),
            });
        }
        let pieces: Vec<_> = self.extents(stream).map(|it| &bytes[it]).collect();
        Ok(Embedded {
            bytes: pieces.concat().into(),
            offset: None,
        })
    }

    fn scatter(&self, out: &mut Vec<u8>, stream: &Stream, bytes: &[u8]) {
        let pieces = bytes.chunks(self.block_size as usize);
        for (&block, piece) in stream.blocks.iter().zip(pieces) {
            place(out, self.offset(block), piece);
        }
    }

    fn listing(&self) -> Vec<u8> {
        let mut listing = vec![self.streams.len() as u32];
        listing.extend(self.streams.iter().map(|stream| stream.size));
        listing.extend(self.streams.iter().flat_map(|stream| &stream.blocks));
        word_bytes(&listing)
    }

    /// Gives the block map, the directory and then each stream consecutive blocks.
    fn allocate(&mut self) {
        let counts: Vec<_> = self.streams.iter().map(|it| self.blocks_for(it)).collect();
        self.own.size = 4 * (1 + counts.len() + counts.iter().sum::<usize>()) as u32;
        let own_count = self.blocks_for(&self.own);
        let map_count = (4 * own_count as u32).div_ceil(self.block_size);
        self.free_map_block = 1;
        self.map_block = FIRST_FREE_BLOCK;
        let mut next = FIRST_FREE_BLOCK + map_count;
        let streams = self.streams.iter_mut().zip(counts);
        for (stream, count) in [(&mut self.own, own_count)].into_iter().chain(streams) {
            stream.blocks = (next..).take(count).collect();
            next += count as u32;
        }
        self.block_count = next - map_count;
    }
}

fn words(bytes: &[u8], offset: usize, count: usize) -> Result<Vec<u32>> {
    let (words, _) = bytes.get(offset..).unwrap_or_default().as_chunks();
    match words.get(..count) {
        Some(words) => Ok(words.iter().copied().map(u32::from_le_bytes).collect()),
        None => bail!(
            "{count} words are needed, and only {} are left",
            words.len()
        ),
    }
}

fn word_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}
