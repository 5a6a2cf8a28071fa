//! What a comparison finds.

use super::Behaviour;
use dxil_base::text::printable;
use rustc_hash::FxHashSet;
use serde::Serialize;
use std::{fmt, ops::Range};

/// The property whose values, such as `t2`, speak for themselves.
pub(super) const BINDING: &str = "binding";

/// How much a difference matters. A later verdict is worse.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// The same bytes.
    #[default]
    Identical,
    /// Only what cannot change behaviour differs.
    Same,
    /// The code differs, and the application can bind the shader as before.
    Code,
    /// What the application must know of the shader differs.
    Interface,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Identical => "identical",
            Self::Same => "same",
            Self::Code => "code",
            Self::Interface => "interface",
        })
    }
}

/// The differences between two shaders.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Diff {
    /// The worst verdict of any change.
    pub verdict: Verdict,
    /// The changes: those to the interface, the harmless ones, then those to the code.
    pub changes: Vec<Change>,
    /// The counts of instructions, samples, loads and the like that are not what they were.
    pub figures: Vec<Figure>,
    /// What could not be compared or shown, for people to read.
    pub notes: Vec<String>,
    /// Whether the two behave alike, if [`Options::behaviour`](super::Options::behaviour) asks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behaviour: Option<Behaviour>,
    /// If instructions differ, all the [totals](dxil_shader::stats::Stats::totals), changed or not.
    #[serde(skip)]
    pub totals: Vec<Figure>,
}

/// One difference. It prints as one line, such as `normalMap: t2 -> t7`.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Change {
    /// The verdict that this change alone would give.
    pub verdict: Verdict,
    /// What happened to the subject.
    pub action: Action,
    /// What it happened to, such as `normalMap`, `Lighting.gloss` or `output FOG`.
    pub subject: String,
    /// Which of the subject's properties changed, such as `offset`.
    pub property: Option<String>,
    /// What was there before.
    pub old: Option<String>,
    /// What is there now.
    pub new: Option<String>,
    /// What changed or why it is harmless, in a few words, where `old` and `new` do not say.
    pub detail: Option<String>,
    /// The lines that differ, if the subject is code and they were asked for.
    pub hunks: Vec<Hunk>,
}

/// What happened to the subject of a [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Action {
    /// Only the new shader has it.
    Added,
    /// Only the old shader has it.
    Removed,
    /// Both have it, and it differs.
    Changed,
    /// It has another name.
    Renamed,
}

/// Changed lines of one function or variable, with the lines around them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Hunk {
    /// Where the lines are in the old definition.
    pub old: Span,
    /// Where they are in the new one.
    pub new: Span,
    /// The lines.
    pub lines: Vec<Line>,
}

/// Lines of a definition, whose header is line 1. Each label and instruction is one line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Span {
    /// The first line, or, if there are none, the one before the place.
    pub start: usize,
    /// How many lines.
    pub count: usize,
}

/// A header, a label or an instruction.
///
/// Values have the new shader's numbers on both sides. One that only the old shader has is
/// `%old.N`, where N is its number there.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Line {
    /// Whether it was added or removed; none for context.
    pub action: Option<Action>,
    /// The code, without control characters.
    pub text: String,
    /// What it does and touches, from its first `;`; empty if there is nothing to say.
    pub comment: String,
    /// The bytes of `text` that differ from the line that it replaces or is replaced by.
    #[serde(skip)]
    pub emphasis: Vec<Range<usize>>,
    /// Where a changed line comes from, if the shader has debug information.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
}

/// A line of HLSL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Source {
    /// The file, as the compiler knew it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The line's text, if the shader embeds it.
    pub text: Option<String>,
}

/// A count before and after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Figure {
    /// Its path in [`Stats`](dxil_shader::stats::Stats), such as `samples` or `operations.Log`.
    pub name: &'static str,
    /// The old count.
    pub old: u64,
    /// The new count.
    pub new: u64,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn line(text: &Option<String>) -> Option<std::borrow::Cow<'_, str>> {
            text.as_deref().map(|text| printable(text.as_bytes()))
        }
        write!(f, "{}: ", printable(self.subject.as_bytes()))?;
        if let Some(property) = line(&self.property).filter(|it| it != BINDING) {
            write!(f, "{property} ")?;
        }
        match (self.action, line(&self.old), line(&self.new)) {
            (Action::Added, _, Some(new)) => write!(f, "added ({new})"),
            (Action::Added, ..) => f.write_str("added"),
            (Action::Removed, Some(old), _) => write!(f, "removed ({old})"),
            (Action::Removed, ..) => f.write_str("removed"),
            (Action::Renamed, _, Some(new)) => write!(f, "renamed to {new}"),
            (_, Some(old), Some(new)) => write!(f, "{old} -> {new}"),
            _ => f.write_str("changed"),
        }?;
        line(&self.detail).map_or(Ok(()), |detail| write!(f, " ({detail})"))
    }
}

impl Line {
    pub(super) fn context(text: String, comment: String) -> Self {
        Self {
            action: None,
            text,
            comment,
            emphasis: Vec::new(),
            source: None,
        }
    }
}

impl Change {
    /// A change whose action follows from which sides have the subject. Empty text says nothing.
    pub(super) fn new(verdict: Verdict, subject: &str, values: [Option<String>; 2]) -> Self {
        let action = match values {
            [None, Some(_)] => Action::Added,
            [Some(_), None] => Action::Removed,
            _ => Action::Changed,
        };
        let [old, new] = values.map(|value| value.filter(|text| !text.is_empty()));
        Self {
            verdict,
            action,
            subject: subject.into(),
            property: None,
            old,
            new,
            detail: None,
            hunks: Vec::new(),
        }
    }

    pub(super) fn with_detail(self, detail: impl Into<String>) -> Self {
        let detail = Some(detail.into());
        Self { detail, ..self }
    }
}

impl Diff {
    pub(super) fn push(&mut self, change: Change) {
        self.verdict = self.verdict.max(change.verdict);
        self.changes.push(change);
    }

    /// Notes, once, something that the verdict does not cover.
    pub(super) fn not_compared(&mut self, what: impl fmt::Display) {
        let note = format!("not compared: {what}");
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// Keeps the first of the changes that read alike.
    pub(super) fn drop_repeats(&mut self) {
        let mut seen = FxHashSet::default();
        self.changes
            .retain(|change| seen.insert((change.verdict, change.to_string())));
    }

    /// Records that a subject came, went or changed, unless the two values are equal.
    pub(super) fn compare(&mut self, verdict: Verdict, subject: &str, values: [Option<String>; 2]) {
        if values[0] != values[1] {
            self.push(Change::new(verdict, subject, values));
        }
    }

    /// As [`compare`](Self::compare), for one property of a subject that both sides have.
    pub(super) fn property(
        &mut self,
        verdict: Verdict,
        subject: &str,
        property: &str,
        values: [Option<String>; 2],
    ) {
        if values[0] != values[1] {
            let property = Some(property.into());
            self.push(Change {
                property,
                ..Change::new(verdict, subject, values)
            });
        }
    }

    /// Records a new name, if it is one. `kind` goes before the old name in the subject.
    pub(super) fn rename(&mut self, verdict: Verdict, kind: &str, [old, new]: [&str; 2]) {
        if old != new {
            let subject = format!("{kind}{old}");
            self.push(Change {
                action: Action::Renamed,
                ..Change::new(verdict, &subject, [old, new].map(|it| Some(it.into())))
            });
        }
    }
}
