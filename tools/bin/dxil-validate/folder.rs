//! Paths as a policy or a baseline has them: from its own folder, wherever the program is run.

use std::path::{Component, Path, PathBuf};

/// The folder that holds a policy or a baseline.
pub struct Folder(PathBuf);

impl Folder {
    pub fn of(file: &Path) -> Self {
        let mut folder = absolute(file);
        folder.pop();
        Self(folder)
    }

    /// The way from here to a file, which is absolute only if that is on another drive.
    pub fn path_to(&self, file: &Path) -> PathBuf {
        let file = absolute(file);
        let shared = self
            .0
            .components()
            .zip(file.components())
            .take_while(|(a, b)| a == b)
            .count();
        if shared == 0 {
            return file;
        }
        let up = self
            .0
            .components()
            .skip(shared)
            .map(|_| Component::ParentDir);
        up.chain(file.components().skip(shared)).collect()
    }

    pub fn join(&self, path: &str) -> PathBuf {
        self.0.join(path)
    }
}

/// A path from the root, with no `.` or `..`. Links are not followed: a build's output folder is
/// often one, to another place on each machine.
pub fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in std::path::absolute(path)
        .as_deref()
        .unwrap_or(path)
        .components()
    {
        if component == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(component);
        }
    }
    plain
}
