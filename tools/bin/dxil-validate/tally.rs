//! The counts behind the summary line.

use std::{collections::BTreeSet, fmt};

use dxil_analysis::validate::{self, Rule, Severity};

#[derive(Default)]
pub struct Tally {
    pub checked: usize,
    invalid: usize,
    errors: usize,
    warnings: usize,
    /// Files that were found and are no shaders, or could not be read.
    pub unchecked: usize,
    pub broken: BTreeSet<Rule>,
}

impl Tally {
    pub fn of(verdict: &validate::Report) -> Self {
        let findings = || verdict.findings.iter();
        let count = |severity| {
            let listed = findings().filter(|it| it.severity == severity);
            // Those that are left out count as the last that is listed does.
            let last = |rule| findings().rfind(|it| it.rule == rule).map(|it| it.severity);
            let omitted = verdict
                .omitted
                .iter()
                .filter(|(rule, _)| last(*rule) == Some(severity));
            listed.count() + omitted.map(|(_, count)| count).sum::<usize>()
        };
        Self {
            checked: 1,
            invalid: usize::from(!verdict.is_valid()),
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
            unchecked: 0,
            broken: findings().map(|finding| finding.rule).collect(),
        }
    }

    pub fn add(&mut self, other: Self) {
        self.checked += other.checked;
        self.invalid += other.invalid;
        self.errors += other.errors;
        self.warnings += other.warnings;
        self.broken.extend(other.broken);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let some = |count, what| format!("{count} {what}{}", if count == 1 { "" } else { "s" });
        write!(
            f,
            "{} checked: {} valid, {} invalid ({}, {})",
            some(self.checked, "file"),
            self.checked - self.invalid,
            self.invalid,
            some(self.errors, "error"),
            some(self.warnings, "warning"),
        )?;
        if self.unchecked > 0 {
            write!(f, "; {} not checked", some(self.unchecked, "other file"))?;
        }
        Ok(())
    }
}
