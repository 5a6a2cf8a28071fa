//! Where `--out-dir` puts each input's output.

use std::{
    collections::{HashMap, HashSet},
    ffi::{OsStr, OsString},
    fs,
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

use dxil_base::{Result, bail, text::printable};

use crate::{Entry, Run, replace::check_writable};

/// The entries of a run, and the path in `--out-dir` that belongs to each.
pub struct Plan {
    /// This shard's entries, each with its path, to which a program may add an extension.
    pub jobs: Vec<(Entry, PathBuf)>,
    /// Those paths of all shards, in lower case.
    taken: HashSet<String>,
}

impl Plan {
    /// Names every file before sharding, so that shards can share a directory.
    pub fn new(paths: &[PathBuf], directory: &Path, run: &mut Run) -> Self {
        let entries = run.entries_of_all_shards(paths);
        let names = output_names(&entries).into_iter();
        let mut jobs: Vec<_> =
            (entries.into_iter().zip(names.map(|it| directory.join(it)))).collect();
        let taken = jobs.iter().map(|(_, path)| folded(path)).collect();
        jobs.retain(|(entry, _)| run.in_shard(entry));
        Self { jobs, taken }
    }

    /// The path for `shader`, which is a job's entry or one of the arrays in it, and then
    /// `extension`. An array's name is of letters, digits and `_@.`, and only ever ends a file name.
    pub fn path(
        &self,
        (entry, path): &(Entry, PathBuf),
        shader: &Entry,
        extension: &str,
    ) -> PathBuf {
        let mut path = path.clone();
        if let Some(array) = shader.array().filter(|_| !entry.is_member()) {
            path.as_mut_os_string().push(format!("@{array}"));
            while self.taken.contains(&folded(&path)) {
                path.as_mut_os_string().push("_");
            }
        }
        path.with_added_extension(extension)
    }

    /// As [`path`](Self::path), for a program that writes some results under their input's own name.
    /// It refuses a name that belongs to another input.
    pub fn unclaimed_path(
        &self,
        job: &(Entry, PathBuf),
        shader: &Entry,
        extension: &str,
    ) -> Result<PathBuf> {
        let path = self.path(job, shader, extension);
        if path != job.1 && self.taken.contains(&folded(&path)) {
            let name = printable(path.as_os_str().as_encoded_bytes());
            bail!("its result would be {name}, which is the name of another input's");
        }
        Ok(path)
    }
}

fn folded(path: &Path) -> String {
    path.to_string_lossy().to_lowercase()
}

/// The name of an entry's file below its root. A colon cannot stand in a name on Windows.
fn own_name(entry: &Entry) -> PathBuf {
    let file = entry.file().strip_prefix(entry.root());
    let file = plain_names(file.unwrap_or(entry.file())).collect::<PathBuf>();
    let mut name = match entry.file().as_os_str() == "-" {
        true => OsString::from("stdin"),
        false => file.into(),
    };
    name.extend(
        entry
            .array()
            .map(|array| OsString::from(format!("@{array}"))),
    );
    name.extend(
        entry
            .offset()
            .map(|offset| OsString::from(format!("@{offset}"))),
    );
    name.into()
}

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
            Some(root) => PathBuf::from_iter(root.iter().skip(shared)).join(own_name(entry)),
            None => own_name(entry),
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
        let count = uses.entry(folded(&name));
        let count = count.and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 {
            return name;
        }
        name.add_extension(count.to_string());
    }
}

/// Writes a file, and the directories above it if they are missing. A read-only file is refused.
pub fn write_creating(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let file = fs::File::create_new(path).or_else(|error| match error.kind() {
        io::ErrorKind::NotFound => create_parent(path).and_then(|()| fs::File::create(path)),
        io::ErrorKind::AlreadyExists => {
            if let Some(old) = fs::metadata(path).ok().filter(fs::Metadata::is_file) {
                check_writable(path, &old)?;
            }
            fs::File::create(path)
        }
        _ => Err(error),
    });
    file?.write_all(bytes)
}

/// Makes the directories above a file.
pub fn create_parent(path: &Path) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)
}
