//! Gathering findings while the checks run, and giving each its location afterwards.

use std::cell::RefCell;

use dxil_base::{Error, limits::FINDINGS_PER_RULE};
use dxil_bitcode::ir::{GlobalId, InstructionId};
use dxil_container::{FourCc, Part};
use rustc_hash::FxHashMap;

use super::{Finding, Location, Report, Rule, Severity};

/// Reports a finding: `report!(cx, rule, place, "format", arguments...)`. The message and its
/// arguments are evaluated only if the finding is kept.
/// `about subject,` before the format gives the finding its [`Finding::subject`].
macro_rules! report {
    ($findings:expr, $rule:expr, $place:expr, about $subject:expr, $($message:tt)+) => {
        $findings.report_about($rule, $rule.severity(), $place, || (Some($subject.to_string()), format!($($message)+)))
    };
    ($findings:expr, $rule:expr, $place:expr, $($message:tt)+) => {
        $findings.report($rule, $place, || format!($($message)+))
    };
}

/// What a finding is about. It costs nothing to make, and becomes a [`Location`] only if kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    /// The file as a whole.
    File,
    /// A byte of the file, in a part.
    Part(FourCc, usize),
    /// The validated module as a whole.
    Module,
    /// A function or variable of that module.
    Global(GlobalId),
    /// An instruction of one of its functions.
    Instruction(GlobalId, InstructionId),
}

impl Place {
    /// The function that holds the instruction, if this is one.
    pub fn function(self) -> Option<GlobalId> {
        match self {
            Self::Instruction(function, _) => Some(function),
            _ => None,
        }
    }
}

impl From<&Part<'_>> for Place {
    fn from(part: &Part) -> Self {
        Self::Part(part.tag, part.offset)
    }
}

impl From<GlobalId> for Place {
    fn from(global: GlobalId) -> Self {
        Self::Global(global)
    }
}

impl From<(GlobalId, InstructionId)> for Place {
    fn from((function, instruction): (GlobalId, InstructionId)) -> Self {
        Self::Instruction(function, instruction)
    }
}

/// The findings so far.
#[derive(Default)]
pub(crate) struct Findings {
    kept: RefCell<Vec<(Finding, Place)>>,
    counts: RefCell<FxHashMap<Rule, usize>>,
    notes: RefCell<Vec<String>>,
}

impl Findings {
    /// What [`report!`] calls.
    #[cold]
    pub fn report(&self, rule: Rule, place: impl Into<Place>, message: impl FnOnce() -> String) {
        self.report_as(rule, rule.severity(), place, message);
    }

    /// Reports a finding whose severity is not its rule's usual one.
    #[cold]
    pub fn report_as(
        &self,
        rule: Rule,
        severity: Severity,
        place: impl Into<Place>,
        message: impl FnOnce() -> String,
    ) {
        self.report_about(rule, severity, place, || (None, message()));
    }

    /// Reports a finding, whose subject and message `describe` gives.
    #[cold]
    pub fn report_about(
        &self,
        rule: Rule,
        severity: Severity,
        place: impl Into<Place>,
        describe: impl FnOnce() -> (Option<String>, String),
    ) {
        if self.admits(rule) {
            let (subject, message) = describe();
            let (place, mut location) = (place.into(), Location::default());
            if let Place::Part(tag, offset) = place {
                (location.part, location.offset) = (Some(tag.to_string()), Some(offset as u64));
            }
            self.keep(
                Finding {
                    rule,
                    severity,
                    message,
                    location,
                    subject,
                },
                place,
            );
        }
    }

    /// Reports something that could not be read, at the error's own part and offset.
    #[cold]
    pub fn fault(&self, rule: Rule, error: &Error) {
        if self.admits(rule) {
            let message = error
                .context()
                .chain([error.message()])
                .collect::<Vec<_>>()
                .join(": ");
            let location = Location {
                part: error.part().map(String::from),
                offset: error.offset().map(|offset| offset.byte),
                ..Location::default()
            };
            self.keep(
                Finding {
                    rule,
                    severity: rule.severity(),
                    message,
                    location,
                    subject: None,
                },
                Place::File,
            );
        }
    }

    /// Says what could not be checked.
    pub fn note(&self, note: String) {
        self.notes.borrow_mut().push(note);
    }

    /// Whether another finding of this rule would be kept.
    pub fn has_room_for(&self, rule: Rule) -> bool {
        self.counts
            .borrow()
            .get(&rule)
            .is_none_or(|&count| count < FINDINGS_PER_RULE.max)
    }

    /// Counts a finding, and says whether there is room for it.
    fn admits(&self, rule: Rule) -> bool {
        let mut counts = self.counts.borrow_mut();
        let count = counts.entry(rule).or_default();
        *count += 1;
        *count <= FINDINGS_PER_RULE.max
    }

    fn keep(&self, mut finding: Finding, place: Place) {
        finding.message = super::text::shorten(finding.message.as_bytes());
        self.kept.borrow_mut().push((finding, place));
    }

    /// Lets `locate` fill in the locations and subjects that need the module. It is given them function by
    /// function, so that it need prepare each function only once.
    pub fn locate(&self, locate: impl FnOnce(&mut [(Place, &mut Finding)])) {
        let mut kept = self.kept.borrow_mut();
        let mut places: Vec<_> = kept
            .iter_mut()
            .map(|(finding, place)| (*place, finding))
            .collect();
        places.sort_by_key(|(place, _)| place.function());
        locate(&mut places);
    }

    pub fn into_report(self) -> Report {
        let over = |(rule, count): (Rule, usize)| {
            Some((
                rule,
                count
                    .checked_sub(FINDINGS_PER_RULE.max)
                    .filter(|&it| it > 0)?,
            ))
        };
        let mut omitted: Vec<_> = self
            .counts
            .into_inner()
            .into_iter()
            .filter_map(over)
            .collect();
        omitted.sort_unstable();
        let findings = self
            .kept
            .into_inner()
            .into_iter()
            .map(|(finding, _)| finding);
        Report {
            findings: findings.collect(),
            omitted,
            notes: self.notes.into_inner(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_that_is_broken_too_often_is_counted_and_not_rendered() {
        let (findings, mut rendered) = (Findings::default(), 0);
        for _ in 0..FINDINGS_PER_RULE.max + 5 {
            findings.report(Rule::TYPES_I8, Place::File, || {
                rendered += 1;
                "a\nb".into()
            });
        }
        report!(findings, Rule::SM_NAME, Place::File, "another rule");
        let report = findings.into_report();
        assert_eq!(rendered, FINDINGS_PER_RULE.max);
        assert_eq!(report.findings.len(), rendered + 1);
        assert_eq!(report.findings[0].message, "a\\nb");
        assert_eq!(report.omitted, [(Rule::TYPES_I8, 5)]);
    }
}
