//! What validation finds, as its caller sees it.

use std::fmt;

use serde::Serialize;

use super::{Rule, Severity};

/// All that is wrong with one shader.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The findings, in the order that the checks run.
    pub findings: Vec<Finding>,
    /// For each rule that was broken more often than a report lists, how many findings are left out.
    pub omitted: Vec<(Rule, usize)>,
    /// What else is worth knowing, such as that a validator once signed an invalid file.
    pub notes: Vec<String>,
}

impl Report {
    /// The notes, after one for each rule that has findings left out.
    pub fn all_notes(&self) -> Vec<String> {
        let omitted = self.omitted.iter();
        let omitted =
            omitted.map(|(rule, count)| format!("{count} more findings of {rule} are left out"));
        omitted.chain(self.notes.iter().cloned()).collect()
    }

    /// Whether no finding is an error.
    pub fn is_valid(&self) -> bool {
        self.findings
            .iter()
            .all(|finding| finding.severity != Severity::Error)
    }

    /// Adds what another report says of the same file.
    #[doc(hidden)]
    pub fn append(&mut self, other: Self) {
        self.findings.extend(other.findings);
        self.omitted.extend(other.omitted);
        self.notes.extend(other.notes);
    }
}

/// One place where a rule is broken. Text from the shader has its control characters escaped.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The rule.
    pub rule: Rule,
    /// How much it matters.
    pub severity: Severity,
    /// What was found, and what was expected.
    pub message: String,
    /// Where.
    pub location: Location,
    /// The resource, semantic, feature, figure or operation that it is about, where a file can break
    /// the rule for several.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subject: Option<String>,
}

impl Finding {
    /// What tells it from a file's other findings of its rule, such as `DXIL @main Sample`. It stays
    /// the same when lines, offsets or the wording of the message change.
    pub fn identity(&self) -> String {
        let function = self
            .location
            .function
            .as_ref()
            .map(|name| format!("@{name}"));
        let words = [&self.location.part, &function, &self.subject];
        let words: Vec<_> = words.into_iter().filter_map(Option::as_deref).collect();
        words.join(" ")
    }
}

/// Where a finding is, as far as that is known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Location {
    /// The tag of the container part.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// Bytes from the start of the file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub offset: Option<u64>,
    /// The name of the function.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    /// The instruction, as the listing of the validated module prints it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub instruction: Option<String>,
    /// The HLSL that the instruction comes from, if the shader has debug information.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<SourceLine>,
}

/// A place in a shader's source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// The file's name, as the compiler was given it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1; 0 if it is not known.
    pub column: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)?;
        if self.column != 0 {
            write!(f, ":{}", self.column)?;
        }
        Ok(())
    }
}
