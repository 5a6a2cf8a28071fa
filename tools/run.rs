//! One run of a program: its files, its threads and its exit status.

use std::{
    num::NonZeroUsize,
    path::{Path, PathBuf},
    process::ExitCode,
    sync::Arc,
};

use crate::{
    Common, Entry, Inputs, Opened, Pdbs, Reader, Report, Status,
    console::Console,
    entry::Opening,
    filter::Filter,
    ordered::{count_of_jobs, in_order},
    pdbs::PdbDirectories,
    replace::save,
    scan,
    shard::Shard,
    walk::walk,
};

/// What a program's body works through.
pub struct Run {
    console: Console,
    jobs: Option<NonZeroUsize>,
    shard: Option<Shard>,
    filter: Filter,
    /// The paths of `--files-from`, less those that the filter leaves out.
    listed: Option<Vec<PathBuf>>,
    opening: Opening,
    passed_over: usize,
}

impl Run {
    pub(crate) fn new(common: &Common) -> Self {
        Self {
            console: Console::new(common.color),
            jobs: common.jobs,
            shard: common.shard,
            filter: Filter::default(),
            listed: None,
            opening: Opening::default(),
            passed_over: 0,
        }
    }

    /// Takes the options that choose files, and reports any that is wrong.
    pub(crate) fn choose(&mut self, inputs: Inputs) {
        self.opening.is_scanned = inputs.scan;
        match Filter::new(&inputs.include, &inputs.exclude) {
            Ok(filter) => self.filter = filter,
            Err(why) => self.print(|report| report.trouble(why)),
        }
        let Some(list) = inputs.files_from else {
            return;
        };
        match Reader::default().read(&Entry::named(&list)) {
            Ok(bytes) => {
                let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
                let lines = text.split(['\n', '\r', '\0']);
                let paths = lines
                    .filter(|line| !line.trim().is_empty())
                    .map(PathBuf::from);
                self.listed = Some(paths.filter(|path| self.filter.chooses(path)).collect());
            }
            Err(why) => self.print(|report| report.error(&list, why)),
        }
    }

    /// Takes `--pdb-dir`, and reports a directory that is not there.
    pub(crate) fn search_for_pdbs(&mut self, Pdbs { pdb_dir }: Pdbs) {
        for directory in &pdb_dir {
            if let Err(why) = directory.read_dir() {
                self.print(|report| report.error(directory, format_args!("--pdb-dir: {why}")));
            }
        }
        if !pdb_dir.is_empty() {
            self.opening.pdbs = Some(Arc::new(PdbDirectories::new(pdb_dir)));
        }
    }

    /// Makes Shader Model 4 and 5 containers count as shaders, in the entries made from now on.
    pub fn take_legacy_bytecode(&mut self) {
        self.opening.takes_legacy = true;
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

    /// How many threads may work at once.
    pub fn jobs(&self) -> usize {
        count_of_jobs(self.jobs)
    }

    /// Shows how far one long piece of work has got, on a terminal.
    pub fn show_progress(&mut self, done: u64, total: u64, unit: &'static str) {
        self.console.start_progress(total as usize, unit);
        self.console.set_progress(done as usize);
    }

    /// Clears what [`show_progress`](Self::show_progress) drew.
    pub fn end_progress(&mut self) {
        self.console.end_progress();
    }

    /// Prints what `write` reports.
    pub fn print<T>(&mut self, write: impl FnOnce(&mut Report) -> T) -> T {
        let mut report = Report::new(self.console.coloured);
        let value = write(&mut report);
        self.console.write(&report);
        value
    }

    /// Replaces a file as [`replace_file`](crate::replace_file) does, or writes to standard output for `-`.
    pub fn save(&mut self, path: &Path, bytes: &[u8]) {
        self.print(|report| {
            if path.as_os_str() == "-" {
                report.out.extend_from_slice(bytes);
            } else {
                save(path, bytes, report);
            }
        });
    }

    /// A file that was named outright, to be opened as `--pdb-dir` says.
    pub fn entry(&self, path: impl Into<PathBuf>) -> Entry {
        Entry {
            opening: self.opening.clone(),
            ..Entry::named(path)
        }
    }

    /// The files that the arguments and `--files-from` name, directories in sorted order, less those
    /// of other shards. With `--scan`, a file that holds containers gives an entry for each.
    pub fn entries(&mut self, paths: &[impl AsRef<Path>]) -> Vec<Entry> {
        let mut entries = self.entries_of_all_shards(paths);
        entries.retain(|entry| self.in_shard(entry));
        entries
    }

    /// As [`entries`](Self::entries), whatever `--shard` says.
    pub fn entries_of_all_shards(&mut self, paths: &[impl AsRef<Path>]) -> Vec<Entry> {
        let listed = self.listed.iter().flatten().cloned();
        let paths = paths.iter().map(|path| path.as_ref().to_owned());
        let files = self.files(&paths.chain(listed).collect::<Vec<_>>());
        self.scanned(files)
    }

    /// The paths of `--files-from`, for a program that gives them a meaning of its own.
    pub fn listed(&self) -> Option<&[PathBuf]> {
        self.listed.as_deref()
    }

    /// The files that these paths name, whatever `--files-from`, `--scan` and `--shard` say.
    pub fn files(&mut self, paths: &[impl AsRef<Path>]) -> Vec<Entry> {
        let mut entries = Vec::with_capacity(paths.len());
        let mut report = Report::new(self.console.coloured);
        for path in paths {
            walk(path.as_ref(), &self.filter, &mut entries, &mut report);
        }
        self.console.write(&report);
        for entry in &mut entries {
            entry.opening = self.opening.clone();
        }
        entries
    }

    /// With `--scan`, the containers in each file; without it, the files.
    pub fn scanned(&mut self, files: Vec<Entry>) -> Vec<Entry> {
        if !self.opening.is_scanned {
            return files;
        }
        let scan = |file: &Entry, reader: &mut Reader, report: &mut Report| {
            let members = scan::members(file, reader);
            members.map_err(|why| report.error(&file.path, why))
        };
        let mut entries = Vec::new();
        self.each(&files, scan, |found| {
            entries.extend(found.unwrap_or_default())
        });
        entries
    }

    /// Refuses, and says so, if `--shard` leaves a file to another run though this one was told to
    /// write a result for it.
    pub fn insist_on_share(&mut self, entry: &Entry) -> bool {
        let why = "it is in another share of --shard, so there is nothing to write";
        if !self.in_shard(entry) {
            self.print(|report| report.error(&entry.path, why));
        }
        self.in_shard(entry)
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
        let threads = match items.len() {
            0 | 1 => 1,
            count => count.min(self.jobs()),
        };
        let jobs = match items.len() {
            1 => self.jobs,
            _ => Some(NonZeroUsize::MIN),
        };
        let console = &mut self.console;
        let is_direct = items.len() == 1 && !console.for_display;
        if is_direct {
            console.flush();
        }
        console.start_progress(items.len(), "files");
        let started = in_order(
            items.len(),
            threads,
            console.coloured,
            |index, state, report| {
                (report.is_direct, report.jobs) = (is_direct, jobs);
                report.surviving(|report| work(&items[index], state, report))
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
    /// Source text may hold several. A file that cannot be read is an error, and so is one named
    /// outright that is no shader.
    pub fn each_shader<T: Send>(
        &mut self,
        entries: &[Entry],
        work: impl Fn(Opened<'_>, &mut Report) -> T + Sync,
        mut gather: impl FnMut(T) + Send,
    ) -> usize {
        let (mut shaders, mut passed_over) = (0, 0);
        self.each(
            entries,
            |entry, reader: &mut Reader, report| reader.with_shaders(entry, report, &work),
            |values| {
                shaders += values.len();
                passed_over += usize::from(values.is_empty());
                values.into_iter().for_each(&mut gather);
            },
        );
        self.passed_over += passed_over;
        shaders
    }

    /// How many entries [`each_shader`](Self::each_shader) has found no shader in.
    pub fn passed_over(&self) -> usize {
        self.passed_over
    }
}
