//! A file's bytes: read if it is small or a pipe, mapped if it is large.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom},
    ops::{Deref, Range},
    sync::Arc,
};

use dxil_base::limits::STREAM_SIZE;
use dxil_container::input::{Lookalike, ShaderFile, scan};
use memmap2::{Mmap, MmapOptions};

use crate::{Entry, entry::Place};

/// Below this size, reading costs less than setting up a map and faulting its pages in.
const MAP_FROM: usize = 1 << 18;

/// Bytes that tell what a large file is.
const START_SIZE: usize = 4096;

/// Reads files through a buffer that it keeps for the next one.
#[derive(Debug, Default)]
pub struct Reader {
    buffer: Vec<u8>,
}

/// The contents of a file.
#[derive(Debug)]
#[non_exhaustive]
pub enum Bytes<'a> {
    /// A small file, in the reader's buffer.
    Buffered(&'a [u8]),
    /// A large file.
    Mapped(Mmap),
    /// A long stream, or a large file that cannot be mapped.
    Owned(Vec<u8>),
    /// Part of a stream that was scanned.
    Shared(Arc<Vec<u8>>, Range<usize>),
}

impl Deref for Bytes<'_> {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Buffered(bytes) => bytes,
            Self::Mapped(map) => map,
            Self::Owned(bytes) => bytes,
            Self::Shared(bytes, range) => &bytes[range.clone()],
        }
    }
}

impl Bytes<'_> {
    /// The bytes, copied only if they are not owned already.
    pub fn into_vec(self) -> Vec<u8> {
        match self {
            Self::Owned(bytes) => bytes,
            other => other.to_vec(),
        }
    }
}

impl Reader {
    /// Reads a file, a shader inside one, or standard input.
    pub fn read(&mut self, entry: &Entry) -> io::Result<Bytes<'_>> {
        let read = self.read_unless(entry, |_, _| None::<std::convert::Infallible>)?;
        Ok(read.unwrap_or_else(|never| match never {}))
    }

    /// As [`read`](Self::read), but a large file is not read if its first bytes say that it is
    /// something other than a shader.
    pub fn read_if_shader(&mut self, entry: &Entry) -> io::Result<Result<Bytes<'_>, Lookalike>> {
        self.read_unless(entry, Lookalike::of_start)
    }

    /// `refuse` is shown the start and the size of a large file.
    fn read_unless<R>(
        &mut self,
        entry: &Entry,
        refuse: impl FnOnce(&[u8], u64) -> Option<R>,
    ) -> io::Result<Result<Bytes<'_>, R>> {
        let place = entry.member.as_ref().map(|member| &member.place);
        if let Some(held) = &entry.held {
            let range = match place {
                Some(Place::Range(range)) => range.start as usize..range.end as usize,
                _ => 0..held.len(),
            };
            return Ok(Ok(Bytes::Shared(held.clone(), range)));
        }
        if entry.is_stdin() {
            return Ok(Ok(Bytes::Owned(read_rest(io::stdin().lock(), Vec::new())?)));
        }
        let mut file = File::open(entry.file())?;
        if self.buffer.is_empty() {
            self.buffer = vec![0; MAP_FROM];
        }
        let bytes = match place {
            None => return self.read_file(file, entry.size, refuse),
            Some(Place::Range(range)) => self.read_range(file, range.clone())?,
            Some(&Place::Offset(start)) => {
                let range = container_at(&mut file, start)?;
                self.read_range(file, range)?
            }
            Some(Place::Array(name)) => match self.read_file(file, None, refuse)? {
                Ok(text) => Bytes::Owned(array_in(&text, name)?),
                Err(refusal) => return Ok(Err(refusal)),
            },
        };
        Ok(Ok(bytes))
    }

    fn read_file<R>(
        &mut self,
        mut file: File,
        size: Option<u64>,
        refuse: impl FnOnce(&[u8], u64) -> Option<R>,
    ) -> io::Result<Result<Bytes<'_>, R>> {
        let is_large = size.is_some_and(|size| size >= MAP_FROM as u64);
        let wanted = if is_large { START_SIZE } else { MAP_FROM };
        let filled = fill(&mut file, &mut self.buffer[..wanted], size)?;
        let start = &self.buffer[..filled];
        if filled < wanted {
            return Ok(Ok(Bytes::Buffered(start)));
        }
        let metadata = file.metadata()?;
        if metadata.is_file() {
            if let Some(refusal) = refuse(start, metadata.len()) {
                return Ok(Err(refusal));
            }
            if let Some(map) = map(&file, 0..metadata.len()) {
                return Ok(Ok(Bytes::Mapped(map)));
            }
        }
        Ok(Ok(Bytes::Owned(read_rest(file, start.to_vec())?)))
    }

    fn read_range(&mut self, mut file: File, range: Range<u64>) -> io::Result<Bytes<'_>> {
        let size = range.end - range.start;
        file.seek(SeekFrom::Start(range.start))?;
        if size < MAP_FROM as u64 {
            let bytes = &mut self.buffer[..size as usize];
            file.read_exact(bytes)?;
            return Ok(Bytes::Buffered(bytes));
        }
        match map(&file, range) {
            Some(map) => Ok(Bytes::Mapped(map)),
            None => read_rest(file.take(size), Vec::new()).map(Bytes::Owned),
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

/// Reads a stream to its end, in no more memory than its limit.
fn read_rest(mut stream: impl Read, mut bytes: Vec<u8>) -> io::Result<Vec<u8>> {
    loop {
        // Left to itself, the vector would double once more to hold the byte that is too many.
        let room = bytes.len().max(MAP_FROM);
        let room = room.min(STREAM_SIZE.max + 1 - bytes.len());
        bytes.try_reserve_exact(room)?;
        let count = stream.by_ref().take(room as u64).read_to_end(&mut bytes)?;
        STREAM_SIZE.check(bytes.len()).map_err(io::Error::other)?;
        if count < room {
            bytes.shrink_to_fit();
            return Ok(bytes);
        }
    }
}

/// The bytes that the container at `start` says that it has, as far as the file has them.
fn container_at(file: &mut File, start: u64) -> io::Result<Range<u64>> {
    let (size, mut first_bytes) = (file.metadata()?.len(), Vec::new());
    file.seek(SeekFrom::Start(start.min(size)))?;
    file.take(START_SIZE as u64).read_to_end(&mut first_bytes)?;
    match scan::stated_size(&first_bytes) {
        Some(stated) => Ok(start..size.min(start + stated)),
        None => Err(io::Error::other("no container starts at that offset")),
    }
}

fn array_in(text: &[u8], name: &str) -> io::Result<Vec<u8>> {
    let found = ShaderFile::all_in(text).unwrap_or_default();
    // Damage that has no name is damage to the whole file.
    let is_meant = |other: Option<&str>, is_damaged| other.map_or(is_damaged, |it| it == name);
    let mut found = found.into_iter();
    match found.find(|it| is_meant(it.name.as_deref(), it.file.is_err())) {
        Some(found) => Ok(found.file.map_err(io::Error::other)?.bytes().to_vec()),
        None => Err(io::Error::other("the file has no shader of that name")),
    }
}

#[allow(unsafe_code)]
fn map(file: &File, range: Range<u64>) -> Option<Mmap> {
    let size = usize::try_from(range.end - range.start).ok()?;
    // SAFETY: the map is only read, and our own programs replace files by renaming, which leaves
    // it intact. Another process that shortens the file meanwhile can end this one with SIGBUS;
    // docs/inputs.md says so.
    unsafe { MmapOptions::new().offset(range.start).len(size).map(file) }.ok()
}
