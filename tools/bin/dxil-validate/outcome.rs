//! What has been found in a file or a pipeline, and how much of it was known.

use dxil_analysis::validate::{Report, Severity};
use dxil_tools::Entry;

/// What has been found in one shader.
pub struct Outcome {
    pub entry: Entry,
    /// Whether the shader was unpacked from a PDB or source text, in which its offsets mean nothing.
    pub is_wrapped: bool,
    /// The notes, and the findings that no baseline lists.
    pub new: Report,
    /// The findings that the baseline lists, if there is one.
    pub known: Option<Report>,
}

/// What has been found between the files of one pipeline of `--pipelines`.
pub struct PipelineOutcome {
    pub name: String,
    pub links: Vec<Outcome>,
    /// Its files that are not valid by themselves.
    pub flawed: Vec<(String, Standing)>,
}

/// How a file or a pipeline counts, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Valid,
    /// It has errors, and the baseline lists them all.
    Excused,
    Invalid,
    /// It could not be read, or one of its files could not.
    Unchecked,
}

impl Outcome {
    pub fn standing(&self) -> Standing {
        if !self.new.is_valid() {
            Standing::Invalid
        } else if self.known.as_ref().is_some_and(|known| !known.is_valid()) {
            Standing::Excused
        } else {
            Standing::Valid
        }
    }

    /// What there is to say of the file besides its findings.
    pub fn notes(&self) -> Vec<String> {
        self.new.all_notes()
    }

    /// How many new findings have a severity. Those that are left out count as the last that is
    /// listed does.
    pub fn count(&self, severity: Severity) -> usize {
        let findings = || self.new.findings.iter();
        let last = |rule| findings().rfind(|it| it.rule == rule).map(|it| it.severity);
        let omitted = self
            .new
            .omitted
            .iter()
            .filter(|(rule, _)| last(*rule) == Some(severity));
        findings().filter(|it| it.severity == severity).count()
            + omitted.map(|(_, count)| count).sum::<usize>()
    }

    pub fn count_known(&self) -> usize {
        let count = |known: &Report| {
            known.findings.len() + known.omitted.iter().map(|(_, count)| count).sum::<usize>()
        };
        self.known.as_ref().map_or(0, count)
    }
}

impl PipelineOutcome {
    pub fn standing(&self) -> Standing {
        let of_files = self.flawed.iter().map(|&(_, standing)| standing);
        of_files
            .chain(self.links.iter().map(Outcome::standing))
            .max()
            .unwrap_or(Standing::Valid)
    }

    /// A clause for each file that fails it by itself.
    pub fn notes(&self) -> Vec<String> {
        let clause = |(file, standing): &(String, Standing)| match standing {
            Standing::Invalid => Some(format!("its file {file} is invalid")),
            Standing::Unchecked => Some(format!("it is not checked, since {file} cannot be read")),
            _ => None,
        };
        self.flawed.iter().filter_map(clause).collect()
    }
}
