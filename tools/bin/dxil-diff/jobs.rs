//! From the two arguments to the pairs of files to compare.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use dxil_analysis::diff::Side;
use dxil_tools::{Entry, Reader, Report, Run};

use crate::open;

/// An old file and the new one. A directory may lack either.
pub struct Job {
    pub entries: [Option<Entry>; 2],
    /// Its path below both directories. The two arguments themselves have none.
    pub relative: Option<PathBuf>,
}

pub struct Jobs {
    pub own: Vec<Job>,
    of_other_shards: Vec<Job>,
    /// Whether the arguments are directories or packs.
    pub are_many: bool,
}

/// On each side, the file at one path, or the containers that `--scan` found in it.
type Members = [Vec<Entry>; 2];

impl Jobs {
    /// `None`, once it has said why, if the arguments do not go together.
    pub fn find(paths: [&Path; 2], run: &mut Run) -> Option<Self> {
        let named = paths.map(|path| run.entry(path));
        if named.iter().all(Entry::is_stdin) {
            run.print(|report| report.trouble("only one side can be standard input"));
            return None;
        }
        let are_directories = named
            .each_ref()
            .map(|it| !it.is_stdin() && it.path.is_dir());
        let mut jobs = Vec::new();
        match are_directories {
            [true, true] => {
                for (relative, members) in by_path(paths, run) {
                    add(&relative, members, &mut jobs);
                }
            }
            [false, false] if run.listed().is_some() => {
                run.print(|report| report.trouble("--files-from needs two directories"));
                return None;
            }
            [false, false] => match named.map(|entry| run.scanned(vec![entry])) {
                members if members.iter().any(Vec::is_empty) => return None,
                members if members.iter().any(|side| side.len() > 1) => {
                    let name = members[1][0]
                        .file()
                        .file_name()
                        .unwrap_or_default()
                        .to_owned();
                    add(name.as_ref(), members, &mut jobs);
                }
                members => jobs.push(Job {
                    entries: members.map(|mut side| side.pop()),
                    relative: None,
                }),
            },
            [is_old_directory, _] => {
                let side = if is_old_directory {
                    Side::New
                } else {
                    Side::Old
                };
                let path = paths[side as usize];
                let cause = path.metadata().err().map(|error| error.to_string());
                let cause = cause.unwrap_or("a file cannot be compared with a directory".into());
                run.print(|report| report.error(path, format_args!("{side} side: {cause}")));
                return None;
            }
        }
        let are_many = are_directories[0] || jobs.len() > 1;
        let is_own = |job: &Job| {
            job.entries
                .iter()
                .flatten()
                .next_back()
                .is_some_and(|it| run.in_shard(it))
        };
        let (own, of_other_shards) = jobs.into_iter().partition(is_own);
        Some(Self {
            own,
            of_other_shards,
            are_many,
        })
    }

    /// A share may well be empty, but a wrong path must fail every one.
    pub fn has_shader_elsewhere(&self) -> bool {
        let mut reader = Reader::default();
        let mut entries = self
            .of_other_shards
            .iter()
            .flat_map(|job| &job.entries)
            .flatten();
        entries.any(|entry| {
            reader.read_if_shader(entry).is_ok_and(|read| {
                let held = open::Held::of(entry, &read, true, &mut Report::default());
                held.is_worth_comparing()
            })
        })
    }
}

/// The files of two directories, or those of them that `--files-from` names.
fn by_path(directories: [&Path; 2], run: &mut Run) -> BTreeMap<PathBuf, Members> {
    let listed = run.listed().map(<[PathBuf]>::to_vec);
    let is_in = |directory: &Path, path: &Path| directory.join(path).symlink_metadata().is_ok();
    for path in listed.iter().flatten() {
        if path.is_absolute() || !directories.iter().any(|directory| is_in(directory, path)) {
            let why = "--files-from: it is below neither directory";
            run.print(|report| report.error(path, why));
        }
    }
    let mut found = BTreeMap::<PathBuf, Members>::new();
    for (side, directory) in directories.into_iter().enumerate() {
        let mut paths = vec![directory.to_owned()];
        if let Some(listed) = &listed {
            let present = listed
                .iter()
                .filter(|path| path.is_relative() && is_in(directory, path));
            paths = present.map(|path| directory.join(path)).collect();
        }
        let mut files = run.files(&paths);
        if listed.is_some() {
            files.sort_by(|a, b| a.path.cmp(&b.path));
            files.dedup_by(|a, b| a.path == b.path);
        }
        for entry in run.scanned(files) {
            let relative = entry.file().strip_prefix(directory).unwrap_or(entry.file());
            found.entry(relative.into()).or_default()[side].push(entry);
        }
    }
    found
}

/// Pairs the containers of two packs in their order, since an offset shifts whenever a shader
/// before it grows. If one pack has more, the odd ones are taken to be where the two stop agreeing.
fn add(relative: &Path, [old, new]: Members, jobs: &mut Vec<Job>) {
    let mut same_at_end = 0;
    if old.len() != new.len() {
        let [mut old_reader, mut new_reader] = <[Reader; 2]>::default();
        let are_equal = |(old, new): &(&Entry, &Entry)| matches!((old_reader.read(old), new_reader.read(new)), (Ok(old), Ok(new)) if *old == *new);
        same_at_end = old
            .iter()
            .rev()
            .zip(new.iter().rev())
            .take_while(are_equal)
            .count();
    }
    let longest = old.len().max(new.len());
    let [old, new] = [old, new].map(|members| {
        let (gap, missing) = (members.len() - same_at_end, longest - members.len());
        let mut padded: Vec<_> = members.into_iter().map(Some).collect();
        padded.splice(gap..gap, std::iter::repeat_n(None, missing));
        padded
    });
    for (old, new) in old.into_iter().zip(new) {
        let mut relative = relative.to_owned();
        if let Some(offset) = new.as_ref().or(old.as_ref()).and_then(Entry::offset) {
            relative.as_mut_os_string().push(format!("@{offset}"));
        }
        jobs.push(Job {
            entries: [old, new],
            relative: Some(relative),
        });
    }
}
