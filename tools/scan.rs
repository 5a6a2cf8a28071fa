//! `--scan`: from a file to the containers in it.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom},
    ops::Range,
    path::Path,
    sync::Arc,
};

use dxil_container::{input::scan, pdb};

use crate::{Entry, Reader, entry::Place};

/// A file with more bytes than this after its only container is a pack, and no padded shader.
const MOST_PADDING: u64 = 1 << 16;

/// An entry for each container in a file. A file that holds none, or is one shader, stays as it is.
pub(crate) fn members(entry: &Entry, reader: &mut Reader) -> io::Result<Vec<Entry>> {
    let mut entry = entry.clone();
    if entry.is_member() {
        return Ok(vec![entry]);
    }
    let metadata = (!entry.is_stdin()).then(|| fs::metadata(&entry.path));
    let (size, ranges) = if let Some(file) = metadata.transpose()?.filter(fs::Metadata::is_file) {
        (file.len(), containers_in_file(&entry.path)?)
    } else {
        let bytes = reader.read(&entry)?.into_vec();
        let bytes = entry.held.insert(Arc::new(bytes));
        let size = bytes.len() as u64;
        (size, containers(size, io::Cursor::new(&**bytes))?)
    };
    let member = |range| entry.inside(Place::Range(range));
    Ok(match ranges[..] {
        [] => vec![entry],
        [Range { start: 0, end }] if size - end <= MOST_PADDING => vec![entry],
        _ => ranges.into_iter().map(member).collect(),
    })
}

pub(crate) fn containers_in_file(path: &Path) -> io::Result<Vec<Range<u64>>> {
    let file = File::open(path)?;
    containers(file.metadata()?.len(), file)
}

fn containers(size: u64, mut file: impl Read + Seek) -> io::Result<Vec<Range<u64>>> {
    let mut start = Vec::new();
    file.by_ref().take(64).read_to_end(&mut start)?;
    // A PDB's container need not lie in one piece, and is found by the PDB's own directory.
    if pdb::is_pdb(&start) {
        return Ok(Vec::new());
    }
    scan::containers_in(size, |offset, buffer| {
        file.seek(SeekFrom::Start(offset))?;
        file.read_exact(buffer)
    })
}
