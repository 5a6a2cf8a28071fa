//! What became of one shader, for every format to print.

use std::fmt;

use dxil_analysis::diff::{Action, BehaviourVerdict, Change, Diff, Figure, Verdict};
use dxil_base::text::printable;
use dxil_tools::Entry;
use serde::Serialize;

use crate::{
    arguments::{Arguments, behaves_as_before},
    growth::{self, COST, Excess},
    jobs::Job,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Compared(Verdict),
    Added,
    Removed,
    Unreadable,
    /// A PDB or a reflection file in a directory.
    Skipped,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Compared(verdict) => return verdict.fmt(f),
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Unreadable => "unreadable",
            Self::Skipped => "skipped",
        })
    }
}

/// It serializes as a line of `--json`.
#[derive(Serialize)]
pub struct Compared {
    pub old: Option<String>,
    pub new: Option<String>,
    #[serde(flatten)]
    pub diff: Diff,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub over_limit: Vec<Excess>,
    /// The path of the pipeline file that was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub witness: Option<String>,
    /// What a report calls it, without control characters.
    #[serde(skip)]
    pub title: String,
    #[serde(skip)]
    pub outcome: Outcome,
    /// Whether it is all that the two arguments hold.
    #[serde(skip)]
    pub is_alone: bool,
    /// Whether it makes the exit status 1.
    #[serde(skip)]
    pub fails: bool,
    /// Why it is unreadable.
    #[serde(skip)]
    pub faults: Vec<String>,
    /// The lines of code that were dropped to keep a report small.
    #[serde(skip)]
    pub lines_left_out: usize,
}

impl Compared {
    pub fn new(job: &Job, array: Option<&str>, outcome: Outcome) -> Self {
        let suffix = array.map_or(String::new(), |array| format!(":{array}"));
        let entries = job.entries.each_ref().map(Option::as_ref);
        let [old, new] = entries.map(|it| it.map(|it| format!("{}{suffix}", it.path.display())));
        let title = match (&job.relative, entries) {
            (Some(path), _) => printable(path.as_os_str().as_encoded_bytes()).into_owned(),
            (None, entries) => {
                let names: Vec<_> = entries.into_iter().flatten().map(Entry::name).collect();
                names.join(" -> ")
            }
        };
        Self {
            old,
            new,
            diff: Diff::default(),
            over_limit: Vec::new(),
            witness: None,
            title: title + &suffix,
            outcome,
            is_alone: job.relative.is_none() && array.is_none(),
            fails: false,
            faults: Vec::new(),
            lines_left_out: 0,
        }
    }

    /// The behaviour of a shader that both sides have.
    pub fn behaviour(&self) -> Option<BehaviourVerdict> {
        let behaviour = self.diff.behaviour.as_ref()?;
        matches!(self.outcome, Outcome::Compared(_)).then_some(behaviour.verdict)
    }

    /// What there is to say of the behaviour beyond its verdict.
    pub fn about_behaviour(&self) -> Option<String> {
        let (verdict, line) = (self.behaviour()?, self.diff.behaviour.as_ref()?.to_string());
        let rest = line.strip_prefix(&format!("{verdict}: "))?;
        Some(printable(rest.as_bytes()).into_owned())
    }

    /// Whether a directory's report shows it, and does not only count it.
    pub fn needs_a_look(&self, how: &Arguments) -> bool {
        let is_settled = self.diff.verdict < Verdict::Interface
            && behaves_as_before(&self.diff)
            && self.over_limit.is_empty();
        self.diff.verdict != Verdict::Identical && !(how.is_brief() && is_settled)
    }

    /// The instructions that run, if the code changed.
    pub fn cost(&self) -> Option<Figure> {
        self.diff.totals.iter().find(|it| it.name == COST).copied()
    }

    /// The change that says the most of those that give the verdict, and how many others do.
    fn main_change(&self) -> Option<String> {
        let changes = self.diff.changes.iter();
        let worst = changes.filter(|change| change.verdict == self.diff.verdict);
        // A field that came or went is the cause of those that moved, and a function of flags.
        let weight = |change: &&Change| match (change.action, change.verdict) {
            (Action::Added | Action::Removed, Verdict::Interface) => 0,
            (_, Verdict::Code) if change.detail.is_some() => 0,
            _ => 1,
        };
        let first = worst.clone().min_by_key(weight)?;
        Some(match worst.count() - 1 {
            0 => first.to_string(),
            more => format!("{first}, and {more} more"),
        })
    }

    /// All that one line can say, in clauses, the weightiest first. A table has a column for the
    /// figures, and takes them from elsewhere.
    pub fn gist(&self, with_figures: bool) -> Vec<String> {
        let faults = self
            .faults
            .iter()
            .map(|fault| printable(fault.as_bytes()).into_owned());
        let mut clauses: Vec<_> = faults.chain(self.about_behaviour()).collect();
        clauses.extend(self.main_change());
        clauses.extend(self.over_limit.iter().map(Excess::to_string));
        if with_figures && self.over_limit.is_empty() {
            clauses.extend(growth::headline(&self.diff));
        }
        clauses.extend(self.notes());
        clauses
    }

    pub fn notes(&self) -> impl Iterator<Item = String> {
        self.diff
            .notes
            .iter()
            .map(|note| printable(note.as_bytes()).into_owned())
    }

    pub fn lines(&self) -> usize {
        let hunks = self.diff.changes.iter().flat_map(|change| &change.hunks);
        hunks.map(|hunk| hunk.lines.len()).sum()
    }

    /// Drops the lines of code after the first `most`.
    pub fn keep_lines(&mut self, most: usize) {
        self.lines_left_out += self.lines().saturating_sub(most);
        let mut room = most;
        for change in &mut self.diff.changes {
            change.hunks.retain_mut(|hunk| {
                hunk.lines.truncate(room);
                hunk.lines.shrink_to_fit();
                room -= hunk.lines.len();
                !hunk.lines.is_empty()
            });
        }
    }
}
