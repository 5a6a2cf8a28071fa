//! From an argument to the files that it names.

use std::{
    collections::{BTreeSet, HashSet},
    fs,
    path::{Path, PathBuf},
};

use walkdir::{DirEntry, WalkDir};

use crate::{Entry, Report, filter::Filter};

/// Adds the file that `path` names, or the files below it that `filter` chooses, in sorted order.
pub(crate) fn walk(path: &Path, filter: &Filter, entries: &mut Vec<Entry>, report: &mut Report) {
    let mut named = Entry::named(path);
    // Whatever stops this will stop the read too, which reports it in its turn.
    let metadata = (!named.is_stdin()).then(|| fs::metadata(path).ok());
    let metadata = metadata.flatten();
    if !metadata.as_ref().is_some_and(fs::Metadata::is_dir) {
        named.size = metadata.filter(fs::Metadata::is_file).map(|it| it.len());
        return entries.push(named);
    }
    let first = entries.len();
    let mut walker = Walker {
        root: path,
        filter,
        visited: HashSet::new(),
        links: BTreeSet::new(),
        entries,
        report,
    };
    // Links wait, so that a directory goes by its own name wherever the walk reaches that.
    walker.visit(path, 0);
    if !walker.links.is_empty() {
        while let Some((depth, link)) = walker.links.pop_first() {
            walker.visit(&link, depth);
        }
        entries[first..].sort_by(|a, b| a.path.cmp(&b.path));
    }
}

struct Walker<'a> {
    root: &'a Path,
    filter: &'a Filter,
    /// Where the directories really are.
    visited: HashSet<PathBuf>,
    /// Links to directories, each after its depth.
    links: BTreeSet<(usize, PathBuf)>,
    entries: &'a mut Vec<Entry>,
    report: &'a mut Report,
}

impl Walker<'_> {
    /// Walks a directory that is `depth` below the root, and follows no link to another.
    fn visit(&mut self, directory: &Path, depth: usize) {
        let real = fs::canonicalize(directory).unwrap_or_else(|_| directory.to_owned());
        if !self.visited.insert(real.clone()) {
            return;
        }
        // Entries of one directory sort as their names do, and whole paths are quicker to compare.
        let mut walk = WalkDir::new(directory)
            .min_depth(1)
            .sort_by(|a, b| a.path().as_os_str().cmp(b.path().as_os_str()))
            .into_iter();
        while let Some(found) = walk.next() {
            match found {
                Ok(found) if found.file_type().is_dir() => {
                    let below = found.path().strip_prefix(directory).unwrap_or(found.path());
                    if self.is_excluded(found.path()) || !self.visited.insert(real.join(below)) {
                        walk.skip_current_dir();
                    }
                }
                Ok(found) if self.is_excluded(found.path()) => {}
                Ok(found) => self.add(depth + found.depth(), found),
                Err(error) => {
                    let path = error.path().unwrap_or(directory);
                    error.io_error().inspect(|why| self.report.error(path, why));
                }
            }
        }
    }

    fn add(&mut self, depth: usize, found: DirEntry) {
        let kind = match found.path_is_symlink() {
            true => fs::metadata(found.path()).map(|target| target.file_type()),
            false => Ok(found.file_type()),
        };
        let path = found.into_path();
        match kind {
            Ok(kind) if kind.is_dir() => drop(self.links.insert((depth, path))),
            _ if self.filter.has_includes() && !self.filter.includes(self.relative(&path)) => {}
            Ok(kind) if kind.is_file() => self.entries.push(Entry {
                is_included: self.filter.has_includes(),
                ..Entry::at_depth(path, depth)
            }),
            // Opening a pipe or a device that merely lies there could block for ever.
            Ok(_) => {}
            Err(why) => self.report.error(&path, why),
        }
    }

    fn is_excluded(&self, path: &Path) -> bool {
        self.filter.has_excludes() && self.filter.excludes(self.relative(path))
    }

    fn relative<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(self.root).unwrap_or(path)
    }
}
