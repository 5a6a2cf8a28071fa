//! One run of a program: its files, its threads and its exit status.

use std::{
    num::NonZeroUsize,
    panic::{AssertUnwindSafe, catch_unwind},
    path::Path,
    process::ExitCode,
    thread,
};

use dxil_base::bail;
use dxil_container::input::{Refusal, ShaderFile, Wrapper};

use crate::{
    Common, Entry, Reader, Report, Status,
    console::Console,
    ordered::in_order,
    replace_file,
    walk::{Shard, walk},
};

/// What a program's body works through.
pub struct Run {
    console: Console,
    jobs: Option<NonZeroUsize>,
    shard: Option<Shard>,
}

/// A file that is a shader, or was one before it was damaged.
#[derive(Debug)]
pub struct Opened<'a> {
    /// Where it came from.
    pub entry: &'a Entry,
    /// The whole file, as it was read.
    pub bytes: &'a [u8],
    /// The shader, or the damage to the PDB or C header around it.
    pub file: dxil_base::Result<ShaderFile<'a>>,
}

impl Opened<'_> {
    /// Refuses to replace a C header with the shader that it holds, which would lose the header.
    pub fn check_output(&self, output: &Path) -> dxil_base::Result<()> {
        let wrapper = self.file.as_ref().ok().and_then(ShaderFile::wrapper);
        let paths = [&self.entry.path, output].map(|path| path.canonicalize().ok());
        if wrapper == Some(Wrapper::CHeader) && paths[0].is_some() && paths[0] == paths[1] {
            bail!("the result is the shader itself and not a C header, so it needs another name");
        }
        Ok(())
    }
}

impl Run {
    pub(crate) fn new(common: &Common) -> Self {
        Self {
            console: Console::new(common.color),
            jobs: common.jobs,
            shard: common.shard,
        }
    }

    pub(crate) fn finish(mut self) -> ExitCode {
        self.console.flush();
        ExitCode::from(self.console.status as u8)
    }

    /// The worst status so far.
    pub fn status(&self) -> Status {
        self.console.status
    }

    /// Whether `--shard` was given, so that finding no shader need not be a mistake.
    pub fn is_sharded(&self) -> bool {
        self.shard.is_some()
    }

    /// Prints what `write` reports.
    pub fn print<T>(&mut self, write: impl FnOnce(&mut Report) -> T) -> T {
        let mut report = Report::new(self.console.coloured);
        let value = write(&mut report);
        self.console.write(&report);
        value
    }

    /// Replaces a file as [`replace_file`] does, or writes to standard output for `-`.
    pub fn save(&mut self, path: &Path, bytes: &[u8]) {
        self.print(|report| {
            if path.as_os_str() == "-" {
                report.out.extend_from_slice(bytes);
            } else if let Err(error) = replace_file(path, bytes) {
                report.error(path, format_args!("cannot write: {error}"));
            }
        });
    }

    /// The files that the arguments name, directories in sorted order, less those of other shards.
    pub fn entries(&mut self, paths: &[impl AsRef<Path>]) -> Vec<Entry> {
        let mut entries = self.entries_of_all_shards(paths);
        entries.retain(|entry| self.in_shard(entry));
        entries
    }

    /// As [`entries`](Self::entries), whatever `--shard` says.
    pub fn entries_of_all_shards(&mut self, paths: &[impl AsRef<Path>]) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(paths.len());
        self.print(|report| {
            for path in paths {
                walk(path.as_ref(), &mut entries, report);
            }
        });
        entries
    }

    /// Whether a file is this run's to work on.
    pub fn in_shard(&self, entry: &Entry) -> bool {
        self.shard.is_none_or(|shard| shard.holds(entry.relative()))
    }

    /// Calls `work` on each item in parallel. In the order of the items, it prints each report and
    /// passes each result to `gather`. Every thread keeps one `S`, such as a [`Reader`] or two.
    pub fn each<I: Sync, S: Default, T: Send>(
        &mut self,
        items: &[I],
        work: impl Fn(&I, &mut S, &mut Report) -> T + Sync,
        mut gather: impl FnMut(T) + Send,
    ) {
        let threads = match (items.len(), self.jobs) {
            (0 | 1, _) => 1,
            (count, Some(jobs)) => count.min(jobs.get()),
            (count, None) => count.min(thread::available_parallelism().map_or(1, usize::from)),
        };
        let console = &mut self.console;
        let is_direct = items.len() == 1 && !console.for_display;
        if is_direct {
            console.flush();
        }
        console.start_progress(items.len());
        let started = in_order(
            items.len(),
            threads,
            console.coloured,
            |index, state, report| {
                report.is_direct = is_direct;
                surviving(report, |report| work(&items[index], state, report))
            },
            |index, report, value| {
                console.write(report);
                console.set_progress(index + 1);
                value.map(&mut gather);
            },
        );
        console.end_progress();
        if let Err(error) = started {
            self.print(|report| report.trouble(format_args!("cannot start threads: {error}")));
        }
    }

    /// As [`each`](Self::each), for the shaders among `entries`, and returns how many there were.
    /// A file that cannot be read is an error, and so is one named outright that is no shader.
    pub fn each_shader<T: Send>(
        &mut self,
        entries: &[Entry],
        work: impl Fn(Opened<'_>, &mut Report) -> T + Sync,
        mut gather: impl FnMut(T) + Send,
    ) -> usize {
        let mut shaders = 0;
        self.each(
            entries,
            |entry, reader: &mut Reader, report| reader.with_shader(entry, report, &work),
            |value| {
                shaders += usize::from(value.is_some());
                value.map(&mut gather);
            },
        );
        shaders
    }
}

impl Reader {
    /// Reads a file and, if it is a shader, calls `work` on it. A file that cannot be read is
    /// reported, and so is one named outright that is no shader.
    pub fn with_shader<T>(
        &mut self,
        entry: &Entry,
        report: &mut Report,
        work: impl FnOnce(Opened<'_>, &mut Report) -> T,
    ) -> Option<T> {
        let bytes = self.read(entry);
        let bytes = &*bytes.map_err(|why| report.error(&entry.path, why)).ok()?;
        let file = match ShaderFile::recognize(bytes) {
            Ok(file) => Ok(file),
            Err(Refusal::Damaged(error)) => Err(error),
            Err(refusal) => {
                if entry.is_named() {
                    report.error(&entry.path, refusal);
                }
                return None;
            }
        };
        let opened = Opened { entry, bytes, file };
        let value = surviving(report, |report| work(opened, report));
        if value.is_none() {
            report.warning(&entry.path, "this is the file that met the bug");
        }
        value
    }
}

/// A bug that one file meets must not lose the answers for the others.
fn surviving<T>(report: &mut Report, work: impl FnOnce(&mut Report) -> T) -> Option<T> {
    let value = catch_unwind(AssertUnwindSafe(|| work(report))).ok();
    if value.is_none() {
        report.truncate(0);
        report.trouble("a bug in dxil-tools stopped the work on one file");
    }
    value
}
