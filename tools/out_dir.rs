//! Where `--out-dir` puts each input's output.

use std::{
    collections::HashMap,
    ffi::OsStr,
    fs, io,
    path::{Component, Path, PathBuf},
};

use crate::Entry;

/// For each entry, a relative path that no other entry has, even where case is ignored: its path
/// below the deepest directory that holds all the arguments.
pub fn output_names(entries: &[Entry]) -> Vec<PathBuf> {
    let mut roots: HashMap<&Path, PathBuf> = HashMap::new();
    for entry in entries.iter().filter(|entry| !entry.is_stdin()) {
        let root = entry.root();
        roots.entry(root).or_insert_with(|| resolved(root));
    }
    let shared = roots.values().next().map_or(0, |first| {
        let common = |root: &PathBuf| root.iter().zip(first).take_while(|(a, b)| a == b).count();
        roots.values().map(common).min().unwrap_or(0)
    });

    let mut uses = HashMap::new();
    let name = |entry: &Entry| {
        let name = match roots.get(entry.root()).filter(|_| !entry.is_stdin()) {
            Some(root) => (root.iter().skip(shared))
                .chain(plain_names(entry.relative()))
                .collect(),
            None => PathBuf::from("stdin"),
        };
        unused(name, &mut uses)
    };
    entries.iter().map(name).collect()
}

/// A directory's names from the top down, with no drive, link or `..` among them.
fn resolved(directory: &Path) -> PathBuf {
    let directory = Path::new(".").join(directory);
    plain_names(&fs::canonicalize(&directory).unwrap_or(directory)).collect()
}

fn plain_names(path: &Path) -> impl Iterator<Item = &OsStr> {
    path.components().filter_map(|component| match component {
        Component::Normal(name) => Some(name),
        _ => None,
    })
}

/// `name`, or `name.2` and so on if it has been given out.
fn unused(mut name: PathBuf, uses: &mut HashMap<String, usize>) -> PathBuf {
    loop {
        let count = uses.entry(name.to_string_lossy().to_lowercase());
        let count = count.and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 {
            return name;
        }
        name.add_extension(count.to_string());
    }
}

/// Writes a file, and the directories above it if they are missing.
pub fn write_creating(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::write(path, bytes).or_else(|error| match path.parent() {
        Some(parent) if error.kind() == io::ErrorKind::NotFound => {
            fs::create_dir_all(parent)?;
            fs::write(path, bytes)
        }
        _ => Err(error),
    })
}
