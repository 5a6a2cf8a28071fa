//! Paths that are safe to write embedded files to, on any system.

use std::path::PathBuf;

use rustc_hash::FxHashMap;

/// Stands for a folder whose name is unknown or unusable.
const BLANK: &str = "_";
/// Deeper folders are left out, and longer names cut, to stay within what file systems allow.
const MOST_FOLDERS: usize = 24;
const LONGEST_NAME: usize = 120;

/// A relative path for each name. None leaves the folder that it is joined to, and no two clash,
/// whatever the file system's rules on case.
pub(super) fn safe_paths<'a>(names: impl Iterator<Item = &'a [u8]>) -> Vec<PathBuf> {
    let names: Vec<_> = names.map(Name::new).collect();
    // Files that were found above the working folder keep their place relative to the others, so
    // that their `#include`s still work.
    let depth = names.iter().filter_map(|name| name.climbs).max();
    let depth = depth.unwrap_or(0).min(MOST_FOLDERS / 2);
    let mut tree = Tree::default();
    let place = |mut name: Name| {
        let file = name.parts.pop().unwrap_or_else(|| BLANK.into());
        let blanks = name.climbs.map_or(0, |it| depth.saturating_sub(it));
        let folders = std::iter::repeat_n(BLANK.into(), blanks).chain(name.parts);
        let (mut path, mut parent) = (PathBuf::new(), 0);
        for folder in folders.take(MOST_FOLDERS) {
            parent = tree.add(parent, folder, true, &mut path);
        }
        tree.add(parent, file, false, &mut path);
        path
    };
    names.into_iter().map(place).collect()
}

struct Name {
    /// How many `..` lead it, if it is relative.
    climbs: Option<usize>,
    parts: Vec<String>,
}

impl Name {
    fn new(name: &[u8]) -> Self {
        let is_absolute = matches!(name, [b'/' | b'\\', ..] | [_, b':', ..]);
        let (mut climbs, mut parts) = (0, Vec::new());
        for part in String::from_utf8_lossy(name).split(['/', '\\']) {
            match part {
                "" | "." => {}
                ".." => climbs += usize::from(parts.pop().is_none()),
                _ => parts.push(portable(part)),
            }
        }
        let climbs = (!is_absolute).then_some(climbs);
        Self { climbs, parts }
    }
}

/// A name that Windows, the strictest system, takes for an ordinary file's.
fn portable(part: &str) -> String {
    let part = &part[..part.floor_char_boundary(LONGEST_NAME)];
    let part = part.trim_end_matches(['.', ' ', ':']);
    let name = part.replace(|c: char| c.is_control() || "<>:\"|?*".contains(c), BLANK);
    let stem = name.split('.').next().unwrap_or_default();
    let stem = stem.trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_device = ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str())
        || port.is_some_and(|it| it.chars().count() == 1 && it.starts_with(char::is_numeric));
    // Git would take a `.git` folder's settings, which can name commands, for the user's own.
    if name.is_empty() || is_device || name.eq_ignore_ascii_case(".git") {
        return format!("{BLANK}{name}");
    }
    name
}

/// The names given out so far, by folder and lower-case spelling.
#[derive(Default)]
struct Tree {
    nodes: FxHashMap<(usize, String), Node>,
}

struct Node {
    /// The folder that this name leads to, and how it is spelled.
    folder: Option<(usize, String)>,
    /// The number that the last file or folder to want this name was given instead.
    copies: usize,
}

impl Tree {
    /// Appends to `path` a name in `parent` that is free, or that leads to the same folder.
    fn add(&mut self, parent: usize, name: String, is_folder: bool, path: &mut PathBuf) -> usize {
        let wanted = (parent, name.to_lowercase());
        let mut copies = match self.nodes.get(&wanted) {
            Some(Node {
                folder: Some((id, spelling)),
                ..
            }) if is_folder => {
                path.push(spelling);
                return *id;
            }
            Some(node) => node.copies,
            None => 1,
        };
        let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
        let mut free = name.clone();
        while self.nodes.contains_key(&(parent, free.to_lowercase())) {
            copies += 1;
            free = format!("{stem}-{copies}{extension}");
        }
        path.push(&free);
        let id = self.nodes.len() + 1;
        let folder = is_folder.then(|| (id, free.clone()));
        if let Some(node) = self.nodes.get_mut(&wanted) {
            node.copies = copies;
            node.folder = node.folder.take().or(folder.clone());
        }
        let node = Node { folder, copies: 1 };
        self.nodes.insert((parent, free.to_lowercase()), node);
        id
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn paths(names: &[&str]) -> Vec<String> {
        let paths = safe_paths(names.iter().map(|name| name.as_bytes()));
        let text = |path: &PathBuf| path.to_str().unwrap().replace('\\', "/");
        paths.iter().map(text).collect()
    }

    #[test]
    fn files_that_climb_keep_their_relative_places() {
        assert_eq!(
            paths(&["./haze.hlsl", "./../../fog.hlsli", "a/../../b.h"]),
            ["_/_/haze.hlsl", "fog.hlsli", "_/b.h"]
        );
    }

    #[test]
    fn absolute_paths_become_relative() {
        assert_eq!(
            paths(&["/../etc/a", r"C:\src\b", r"\\host\share\c", "D:d", "", "/"]),
            ["etc/a", "C/src/b", "host/share/c", "D_d", "_", "_-2"]
        );
    }

    #[test]
    fn names_that_mean_something_else_are_changed() {
        assert_eq!(
            paths(&["nul.h", "Com1", "x/.. /y", "a.h:z", "a\nb. ", ".GIT/config"]),
            ["_nul.h", "_Com1", "x/_/y", "a.h_z", "a_b", "_.GIT/config"]
        );
    }

    #[test]
    fn clashes_are_numbered() {
        assert_eq!(
            paths(&[
                "a.h", "A.H", "a-3.h", "a.h", "a.h/x", "a.h/y", "D/x", "d/y", "d"
            ]),
            [
                "a.h", "A-2.H", "a-3.h", "a-4.h", "a-5.h/x", "a-5.h/y", "D/x", "D/y", "d-2"
            ]
        );
    }
}
