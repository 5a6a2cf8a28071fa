//! The counts behind the summary line.

use std::fmt;

use dxil_analysis::validate::Severity;

use crate::outcome::{Outcome, PipelineOutcome, Standing};

#[derive(Default)]
pub struct Tally {
    files: Counts,
    pipelines: Counts,
    /// Files that were found and are no shaders, or could not be read.
    pub passed_over: usize,
}

#[derive(Default)]
struct Counts {
    valid: usize,
    excused: usize,
    invalid: usize,
    unchecked: usize,
    errors: usize,
    warnings: usize,
    known: usize,
    /// Those with a note, which mostly says what could not be checked.
    noted: usize,
}

impl Tally {
    pub fn is_empty(&self) -> bool {
        self.files.checked() == 0
    }

    pub fn add_file(&mut self, outcome: &Outcome) {
        self.files
            .add(outcome.standing(), std::slice::from_ref(outcome));
    }

    pub fn add_pipeline(&mut self, outcome: &PipelineOutcome) {
        self.pipelines.add(outcome.standing(), &outcome.links);
    }
}

impl Counts {
    fn checked(&self) -> usize {
        self.valid + self.excused + self.invalid
    }

    fn add(&mut self, standing: Standing, outcomes: &[Outcome]) {
        match standing {
            Standing::Valid => self.valid += 1,
            Standing::Excused => self.excused += 1,
            Standing::Invalid => self.invalid += 1,
            Standing::Unchecked => self.unchecked += 1,
        }
        for outcome in outcomes {
            self.errors += outcome.count(Severity::Error);
            self.warnings += outcome.count(Severity::Warning);
            self.known += outcome.count_known();
        }
        let has_note = outcomes.iter().any(|outcome| !outcome.new.notes.is_empty());
        self.noted += usize::from(has_note && standing < Standing::Invalid);
    }

    fn write(&self, what: &str, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{} checked: {} valid, ",
            some(self.checked(), what),
            self.valid
        )?;
        if self.excused > 0 {
            write!(f, "{} with only known errors, ", self.excused)?;
        }
        write!(
            f,
            "{} invalid ({}, {}",
            self.invalid,
            some(self.errors, "error"),
            some(self.warnings, "warning")
        )?;
        if self.known > 0 {
            write!(f, ", {}", some(self.known, "known finding"))?;
        }
        f.write_str(")")?;
        if self.noted > 0 {
            write!(f, "; {} passed with a note", self.noted)?;
        }
        if self.unchecked > 0 {
            write!(f, "; {} not checked", some(self.unchecked, what))?;
        }
        Ok(())
    }
}

fn some(count: usize, what: &str) -> String {
    format!("{count} {what}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.write("file", f)?;
        if self.passed_over > 0 {
            write!(f, "; {} not checked", some(self.passed_over, "other file"))?;
        }
        if self.pipelines.checked() + self.pipelines.unchecked > 0 {
            f.write_str("; ")?;
            self.pipelines.write("pipeline", f)?;
        }
        Ok(())
    }
}
