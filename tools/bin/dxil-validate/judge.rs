//! What the command line asks of each shader: the rules, the policy and the baseline.

use std::{borrow::Cow, path::Path};

use dxil_analysis::validate::{self, Baseline, Options, Policy, RuleSet, validate, validate_file};
use dxil_container::input::ShaderFile;
use dxil_tools::{Entry, Opened, Reader, Report, Status};

use crate::{
    arguments::{Arguments, Rules},
    baseline::BaselineFile,
    folder::Folder,
    json,
    outcome::{Outcome, PipelineOutcome, Standing},
    text,
};

pub struct Judge<'a> {
    arguments: &'a Arguments,
    options: Options,
    /// Where the patterns of the policy's overrides start, if it has any.
    policy_folder: Option<Folder>,
    baseline: Option<BaselineFile>,
}

impl<'a> Judge<'a> {
    /// Reads the policy and the baseline, and reports one that is wrong.
    pub fn new(arguments: &'a Arguments, report: &mut Report) -> Option<Self> {
        let mut options = Options::default();
        options.require_signed = arguments.require_signed;
        if arguments.rules == Rules::Dxv {
            options.rules = RuleSet::Dxv;
        }
        let mut policy_folder = None;
        if let Some(path) = &arguments.policy {
            let policy = read_settings(path, Policy::parse, report)?;
            policy_folder = policy.has_overrides().then(|| Folder::of(path));
            options.policy = Some(policy);
        }
        let baseline = match (&arguments.baseline, &arguments.write_baseline) {
            (Some(path), _) => Some(BaselineFile::to_use(
                path,
                read_settings(path, Baseline::parse, report)?,
            )),
            (None, path) => path.as_deref().map(BaselineFile::to_write),
        };
        Some(Self {
            arguments,
            options,
            policy_folder,
            baseline,
        })
    }

    /// The options for one file, with the policy's overrides for its path.
    pub fn options(&self, entry: &Entry) -> Cow<'_, Options> {
        let (Some(policy), Some(folder)) = (&self.options.policy, &self.policy_folder) else {
            return Cow::Borrowed(&self.options);
        };
        let Cow::Owned(policy) = policy.for_path(&folder.path_to(entry.file())) else {
            return Cow::Borrowed(&self.options);
        };
        let mut options = Options::default();
        (options.rules, options.require_signed) = (self.options.rules, self.options.require_signed);
        options.policy = Some(policy);
        Cow::Owned(options)
    }

    /// A misspelt pattern would turn a limit off in silence.
    pub fn warn_of_idle_overrides(&self, entries: &[Entry], report: &mut Report) {
        if let (Some(policy), Some(folder), Some(file)) = (
            &self.options.policy,
            &self.policy_folder,
            &self.arguments.policy,
        ) {
            let paths: Vec<_> = entries
                .iter()
                .map(|entry| folder.path_to(entry.file()))
                .collect();
            for pattern in policy.unmatched_patterns(&paths) {
                report.warning(
                    file,
                    format_args!("the pattern {pattern:?} of an override matches no file"),
                );
            }
        }
    }

    /// Validates a shader by itself, unless a search should pass over it.
    pub fn validate(&self, opened: &Opened) -> Option<validate::Report> {
        let options = self.options(opened.entry);
        match &opened.file {
            Ok(file) if is_skipped(opened.entry, file) => None,
            Ok(file) => Some(validate_file(file, &options)),
            Err(_) => Some(validate(opened.bytes, &options)),
        }
    }

    /// Validates a shader by itself, and prints what is found.
    pub fn check(&self, opened: &Opened, report: &mut Report) -> Option<Outcome> {
        let found = self.validate(opened)?;
        let outcome = self.weigh(opened.entry, opened.file.as_ref().ok(), None, found);
        self.print(&outcome, report);
        Some(outcome)
    }

    /// Sets apart the findings that the baseline lists.
    pub fn weigh(
        &self,
        entry: &Entry,
        file: Option<&ShaderFile>,
        pipeline: Option<&str>,
        mut found: validate::Report,
    ) -> Outcome {
        Outcome {
            entry: entry.clone(),
            is_wrapped: file.is_none_or(|file| file.wrapper().is_some()),
            known: (self.baseline.as_ref())
                .map(|baseline| baseline.take_known(entry, pipeline, &mut found)),
            new: found,
        }
    }

    pub fn print(&self, outcome: &Outcome, report: &mut Report) {
        if outcome.standing() == Standing::Invalid {
            report.raise(Status::Finding);
        }
        if self.arguments.json {
            report.json_line(&json::FileRow::new(outcome));
        } else if self.prints_text() {
            text::write(outcome, None, report);
        }
    }

    pub fn print_pipeline(&self, outcome: &PipelineOutcome, report: &mut Report) {
        if outcome.standing() == Standing::Invalid {
            report.raise(Status::Finding);
        }
        if self.arguments.json {
            report.json_line(&json::PipelineRow::new(outcome, self.baseline.is_some()));
        } else if self.prints_text() {
            text::write_pipeline(outcome, report);
        }
    }

    /// The other formats are one document, which is printed at the end.
    fn prints_text(&self) -> bool {
        !self.arguments.sarif && !self.arguments.junit
    }

    pub fn finish(&self, is_complete: bool, report: &mut Report) {
        if let Some(baseline) = &self.baseline {
            baseline.finish(self.arguments.pipelines.is_some(), is_complete, report);
        }
    }
}

/// Reads a file that the user has written, and reports what is wrong with it.
pub fn read_settings<T>(
    path: &Path,
    parse: fn(&[u8]) -> dxil_base::Result<T>,
    report: &mut Report,
) -> Option<T> {
    let mut reader = Reader::default();
    let bytes = reader
        .read(&Entry::named(path))
        .map_err(|why| report.error(path, why))
        .ok()?;
    parse(&bytes).map_err(|why| report.error(path, why)).ok()
}

/// A build leaves PDBs and reflection beside its shaders, and neither is meant to be loaded.
pub fn is_skipped(entry: &Entry, file: &ShaderFile) -> bool {
    !entry.is_named() && file.is_companion()
}
