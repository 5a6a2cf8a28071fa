//! `--baseline` and `--write-baseline`.

use std::{
    collections::HashSet,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use dxil_analysis::validate::{self, Baseline, Scope};
use dxil_base::text::printable;
use dxil_tools::{Entry, Report};

use crate::folder::Folder;

/// A baseline file that is being used or written. Every worker shares it.
pub struct BaselineFile {
    path: PathBuf,
    folder: Folder,
    is_written: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    baseline: Baseline,
    /// The files that have been checked by themselves.
    checked: HashSet<String>,
}

impl BaselineFile {
    pub fn to_use(path: &Path, baseline: Baseline) -> Self {
        Self {
            path: path.into(),
            folder: Folder::of(path),
            is_written: false,
            state: Mutex::new(State {
                baseline,
                ..State::default()
            }),
        }
    }

    pub fn to_write(path: &Path) -> Self {
        Self {
            is_written: true,
            ..Self::to_use(path, Baseline::default())
        }
    }

    /// Moves out of a report what the baseline lists, which is everything while it is written.
    pub fn take_known(
        &self,
        entry: &Entry,
        pipeline: Option<&str>,
        report: &mut validate::Report,
    ) -> validate::Report {
        let scope = Scope {
            file: self.name_of(entry),
            pipeline: pipeline.map(|name| printable(name.trim().as_bytes()).into_owned()),
        };
        let mut state = self.state();
        let known = if self.is_written {
            state.baseline.add(&scope, report);
            let mut everything = Baseline::default();
            everything.add(&scope, report);
            everything.take_known(&scope, report)
        } else {
            state.baseline.take_known(&scope, report)
        };
        if pipeline.is_none() {
            state.checked.insert(scope.file);
        }
        known
    }

    /// The shaders of a pack all go by its name, since their offsets move with each build.
    fn name_of(&self, entry: &Entry) -> String {
        if entry.is_stdin() {
            return "-".into();
        }
        let path = self.folder.path_to(entry.file());
        let mut name =
            printable(path.as_os_str().as_encoded_bytes()).replace(std::path::MAIN_SEPARATOR, "/");
        // A line that starts so would be a comment, or the mark of a merge.
        if name.starts_with(['#', '<', '|', '=', '>']) {
            name.insert_str(0, "./");
        }
        match entry.array() {
            Some(array) => format!("{name}:{array}"),
            None => name,
        }
    }

    /// Writes the file, or else names the entries that are no longer needed.
    pub fn finish(&self, has_listed_pipelines: bool, is_complete: bool, report: &mut Report) {
        let state = self.state();
        match (self.is_written, is_complete) {
            (true, true) => {
                dxil_tools::save(&self.path, state.baseline.to_string().as_bytes(), report);
            }
            (true, false) => report.error(
                &self.path,
                "not written, since not everything could be checked",
            ),
            (false, true) => self.name_unneeded(&state, has_listed_pipelines, report),
            (false, false) => {}
        }
    }

    /// An entry for a file that this run was not given is needed for as long as the file is there.
    fn name_unneeded(&self, state: &State, has_listed_pipelines: bool, report: &mut Report) {
        for (Scope { file, pipeline }, what) in state.baseline.unused() {
            let was_checked = match pipeline {
                Some(_) => has_listed_pipelines,
                None => state.checked.contains(file),
            };
            let is_gone = || !Entry::named(self.folder.join(file)).file().exists();
            let place = match pipeline {
                Some(pipeline) => format!("{file} in pipeline {pipeline}"),
                None => file.clone(),
            };
            if was_checked {
                report.warning(
                    &self.path,
                    format_args!("no longer needed: {what} of {place}"),
                );
            } else if is_gone() {
                report.warning(
                    &self.path,
                    format_args!("no longer needed: {what} of {place}, which is gone"),
                );
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
