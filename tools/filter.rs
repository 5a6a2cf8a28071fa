//! `--include` and `--exclude`.

use std::path::{Component, MAIN_SEPARATOR, Path, PathBuf};

use globset::{Glob, GlobSet};

/// Which files of a directory or a list are wanted.
#[derive(Debug, Default)]
pub(crate) struct Filter {
    include: GlobSet,
    exclude: GlobSet,
}

/// A pattern as the command line gives it, where `./vendor/` means `vendor`, and on Windows so does
/// `.\vendor\`.
pub(crate) fn glob(text: &str) -> Result<Glob, globset::Error> {
    let text = text.replace(MAIN_SEPARATOR, "/");
    Glob::new(text.trim_start_matches("./").trim_end_matches('/'))
}

impl Filter {
    pub fn new(include: &[Glob], exclude: &[Glob]) -> Result<Self, globset::Error> {
        Ok(Self {
            include: GlobSet::new(include)?,
            exclude: GlobSet::new(exclude)?,
        })
    }

    pub fn has_includes(&self) -> bool {
        !self.include.is_empty()
    }

    pub fn has_excludes(&self) -> bool {
        !self.exclude.is_empty()
    }

    pub fn includes(&self, relative: &Path) -> bool {
        matches(&self.include, relative)
    }

    pub fn excludes(&self, relative: &Path) -> bool {
        matches(&self.exclude, relative)
    }

    /// Whether a path from a list is wanted, which no walk has passed the directories of.
    pub fn chooses(&self, listed: &Path) -> bool {
        let names = listed.components().filter(|it| *it != Component::CurDir);
        let listed: PathBuf = names.collect();
        let mut enclosing = listed.ancestors().filter(|it| it.file_name().is_some());
        !enclosing.any(|path| self.excludes(path))
            && (!self.has_includes() || self.includes(&listed) || listed.is_dir())
    }
}

/// A pattern may match the whole relative path, or only the last name in it.
fn matches(patterns: &GlobSet, relative: &Path) -> bool {
    let name = relative.file_name();
    patterns.is_match(relative) || name.is_some_and(|name| patterns.is_match(name))
}
