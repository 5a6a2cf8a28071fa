//! From arguments to the files that they name.

use std::{
    borrow::Cow,
    fs,
    path::{Path, PathBuf},
    str::FromStr,
};

use dxil_base::text::printable;
use walkdir::WalkDir;

use crate::Report;

/// A file to work on.
#[derive(Clone, Debug)]
pub struct Entry {
    /// Where it is, as the user would write it; `-` for standard input.
    pub path: PathBuf,
    /// How far below a directory argument it was found; 0 if it was named outright.
    depth: usize,
    /// The size of a regular file, where the walk happened to learn it.
    pub(crate) size: Option<u64>,
}

impl Entry {
    /// A file that was named outright.
    pub fn named(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            depth: 0,
            size: None,
        }
    }

    /// Whether it was named outright, and so must be a shader, or was found in a directory.
    pub fn is_named(&self) -> bool {
        self.depth == 0
    }

    /// Whether it stands for standard input.
    pub fn is_stdin(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    /// The directory that [`relative`](Self::relative) starts from.
    pub fn root(&self) -> &Path {
        let root = self.path.ancestors().nth(self.depth.max(1));
        root.unwrap_or(Path::new(""))
    }

    /// The path below the directory argument, or the name of a file that was named outright.
    pub fn relative(&self) -> &Path {
        self.path.strip_prefix(self.root()).unwrap_or(&self.path)
    }

    /// The path as one line of text.
    pub fn name(&self) -> Cow<'_, str> {
        printable(self.path.as_os_str().as_encoded_bytes())
    }
}

/// Adds the file that `path` names, or the files below it in sorted order.
pub(crate) fn walk(path: &Path, entries: &mut Vec<Entry>, report: &mut Report) {
    let mut named = Entry::named(path);
    // Whatever stops this will stop the read too, which reports it in its turn.
    let metadata = (!named.is_stdin()).then(|| fs::metadata(path).ok());
    let metadata = metadata.flatten();
    if !metadata.as_ref().is_some_and(fs::Metadata::is_dir) {
        named.size = metadata.filter(fs::Metadata::is_file).map(|it| it.len());
        return entries.push(named);
    }
    // Entries of one directory sort as their names do, and whole paths are quicker to compare.
    let found = WalkDir::new(path)
        .follow_links(true)
        .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()));
    for found in found {
        match found {
            // Opening a pipe or a device that merely lies there could block for ever.
            Ok(found) if !found.file_type().is_file() => {}
            Ok(found) => entries.push(Entry {
                depth: found.depth(),
                path: found.into_path(),
                size: None,
            }),
            Err(error) => {
                // Otherwise it is a link to a directory that is being walked already.
                if let Some(cause) = error.io_error() {
                    report.error(error.path().unwrap_or(path), cause);
                }
            }
        }
    }
}

/// One of several shares of the files.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shard {
    index: u64,
    count: u64,
}

impl Shard {
    /// Whether the share holds this file. The hash (FNV-1a, folded) is spelled out because it must
    /// be the same on every system and in every release.
    pub fn holds(self, relative: &Path) -> bool {
        let mut hash = 0xcbf2_9ce4_8422_2325_u64;
        for name in relative {
            for &byte in name.as_encoded_bytes().iter().chain(b"/") {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
            }
        }
        (hash ^ hash >> 32) % self.count == self.index
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (share, count) = text.split_once('/').unwrap_or_default();
        match (share.parse::<u64>(), count.parse()) {
            (Ok(share), Ok(count)) if (1..=count).contains(&share) => Ok(Self {
                index: share - 1,
                count,
            }),
            _ => Err("expected K/N with K from 1 to N, such as 2/4"),
        }
    }
}
