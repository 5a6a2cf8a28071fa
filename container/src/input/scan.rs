//! Containers that lie among other bytes: in an executable, a pack or a cache.

use std::{convert::Infallible, ops::Range};

use memchr::memmem;

use super::recognize::LEGACY_TAGS;
use crate::{Container, FourCc, bytes::words};

/// Bytes that are searched at once.
const WINDOW: usize = 1 << 18;
/// How far past a magic number the evidence for a container is looked for.
const LOOKAHEAD: usize = 4096;
/// Entries of the part table that are followed. DXC writes about ten.
const MOST_PARTS: usize = 64;

const HEADER_SIZE: usize = 32;
const VERSION_1_0: u32 = 1;

/// Where containers lie in `bytes`, at any alignment, in order and without overlap.
///
/// The four letters of the magic number alone are passed over. A damaged container is found as long
/// as its header is consistent or its table leads to a known part; its range ends where the next
/// one starts. A container in the private data of another belongs to that one.
pub fn containers(bytes: &[u8]) -> Vec<Range<usize>> {
    let Ok(found) = containers_in(bytes.len() as u64, |offset, buffer| {
        buffer.copy_from_slice(&bytes[offset as usize..][..buffer.len()]);
        Ok::<_, Infallible>(())
    });
    let narrowed = |range: Range<u64>| range.start as usize..range.end as usize;
    found.into_iter().map(narrowed).collect()
}

/// As [`containers`], for `size` bytes that need not fit in memory. `read` fills a buffer with the
/// bytes at an offset, and is never asked for any beyond `size`.
pub fn containers_in<E>(
    size: u64,
    mut read: impl FnMut(u64, &mut [u8]) -> Result<(), E>,
) -> Result<Vec<Range<u64>>, E> {
    let finder = memmem::Finder::new(&Container::MAGIC);
    let mut buffer = vec![0; size.min((WINDOW + LOOKAHEAD) as u64) as usize];
    let mut found: Vec<Range<u64>> = Vec::new();
    // Of the last container; read only when another starts inside it.
    let mut private_parts = None;
    for base in (0..size).step_by(WINDOW) {
        let length = (size - base).min(buffer.len() as u64) as usize;
        let window = &mut buffer[..length];
        read(base, window)?;
        for at in finder.find_iter(window).take_while(|&at| at < WINDOW) {
            let Some(stated) = stated_size(&window[at..length.min(at + LOOKAHEAD)]) else {
                continue;
            };
            let start = base + at as u64;
            let range = start..size.min(start + stated);
            if let Some(outer) = found.last_mut().filter(|outer| start < outer.end) {
                if private_parts.is_none() {
                    private_parts = Some(private_parts_of(outer, &mut read)?);
                }
                let holds = |part: &Range<u64>| part.start <= start && range.end <= part.end;
                if private_parts.iter().flatten().any(holds) {
                    continue;
                }
                outer.end = start;
            }
            found.push(range);
            private_parts = None;
        }
    }
    Ok(found)
}

/// The size that a container states, if `start`, its first few kilobytes, is more than a false start.
pub fn stated_size(start: &[u8]) -> Option<u64> {
    let fields = start.strip_prefix(&Container::MAGIC)?.get(16..)?;
    let mut fields = words(fields);
    let (version, size, count) = (fields.next()?, fields.next()?, fields.next()?);
    let first_offset = fields.next()?;
    let table_end = HEADER_SIZE as u64 + 4 * u64::from(count);
    let is_consistent = version == VERSION_1_0 && u64::from(first_offset) == table_end;
    // The count is not trusted here, since it may be what is damaged.
    let leads_to_a_part = || {
        let offsets = [first_offset].into_iter().chain(fields.take(3));
        let mut tags = offsets.filter_map(|offset| start.get(offset as usize..)?.first_chunk());
        tags.any(|tag| FourCc(*tag).description().is_some() || LEGACY_TAGS.contains(&tag))
    };
    (is_consistent || leads_to_a_part()).then(|| u64::from(size).max(HEADER_SIZE as u64))
}

/// The payloads of the parts that may hold anything: private data, and parts that we do not know.
fn private_parts_of<E>(
    container: &Range<u64>,
    read: &mut impl FnMut(u64, &mut [u8]) -> Result<(), E>,
) -> Result<Vec<Range<u64>>, E> {
    let mut word_at = |offset: u64| {
        let mut word = [0; 4];
        if offset + 4 <= container.end {
            read(offset, &mut word)?;
        }
        Ok(word)
    };
    let number = |word| u64::from(u32::from_le_bytes(word));
    let table = container.start + HEADER_SIZE as u64;
    let mut parts = Vec::new();
    for index in 0..number(word_at(table - 4)?).min(MOST_PARTS as u64) {
        let header = container.start + number(word_at(table + 4 * index)?);
        let tag = FourCc(word_at(header)?);
        let payload = header + 8..header + 8 + number(word_at(header + 4)?);
        // The table of a container that was cut short points at whatever follows it.
        let is_real = tag.0.iter().all(u8::is_ascii_alphanumeric) && payload.end <= container.end;
        if is_real && (tag == FourCc::PRIV || tag.description().is_none()) {
            parts.push(payload);
        }
    }
    Ok(parts)
}
