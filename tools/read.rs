//! A file's bytes: read if it is small or a pipe, mapped if it is large.

use std::{
    fs::File,
    io::{self, Read},
    ops::Deref,
};

use memmap2::Mmap;

use crate::Entry;

/// Below this size, reading costs less than setting up a map and faulting its pages in.
const MAP_FROM: usize = 1 << 18;

/// Reads files through a buffer that it keeps for the next one.
#[derive(Debug, Default)]
pub struct Reader {
    buffer: Vec<u8>,
}

/// The contents of a file.
#[derive(Debug)]
pub enum Bytes<'a> {
    /// A small file, in the reader's buffer.
    Buffered(&'a [u8]),
    /// A large file.
    Mapped(Mmap),
    /// A long stream, or a large file that cannot be mapped.
    Owned(Vec<u8>),
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Buffered(bytes) => bytes,
            Self::Mapped(map) => map,
            Self::Owned(bytes) => bytes,
        }
    }
}

impl Reader {
    /// Reads a file, or standard input.
    pub fn read(&mut self, entry: &Entry) -> io::Result<Bytes<'_>> {
        if entry.is_stdin() {
            return read_rest(io::stdin().lock(), Vec::new());
        }
        let mut file = File::open(&entry.path)?;
        if self.buffer.is_empty() {
            self.buffer = vec![0; MAP_FROM];
        }
        let mut filled = 0;
        if entry.size.is_none_or(|size| size < MAP_FROM as u64) {
            filled = fill(&mut file, &mut self.buffer, entry.size)?;
            if filled < MAP_FROM {
                return Ok(Bytes::Buffered(&self.buffer[..filled]));
            }
        }
        match map(&file) {
            Some(map) => Ok(Bytes::Mapped(map)),
            None => read_rest(file, self.buffer[..filled].to_vec()),
        }
    }
}

/// Reads until the buffer is full or the file ends. A known size saves the call that finds the end.
fn fill(file: &mut File, buffer: &mut [u8], size: Option<u64>) -> io::Result<usize> {
    let mut filled = 0;
    loop {
        match file.read(&mut buffer[filled..]) {
            Ok(0) => return Ok(filled),
            Ok(count) => filled += count,
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
        }
        if filled == buffer.len() || Some(filled as u64) == size {
            return Ok(filled);
        }
    }
}

fn read_rest(stream: impl Read, mut bytes: Vec<u8>) -> io::Result<Bytes<'static>> {
    let limit = dxil_base::limits::STREAM_SIZE;
    stream.take(limit.max as u64 + 1).read_to_end(&mut bytes)?;
    limit.check(bytes.len()).map_err(io::Error::other)?;
    Ok(Bytes::Owned(bytes))
}

#[allow(unsafe_code)]
fn map(file: &File) -> Option<Mmap> {
    if !file.metadata().is_ok_and(|metadata| metadata.is_file()) {
        return None;
    }
    // SAFETY: the map is only read, and our own programs replace files by renaming, which leaves
    // it intact. Another process that shortens the file meanwhile can end this one with SIGBUS;
    // docs/inputs.md says so.
    unsafe { Mmap::map(file) }.ok()
}
