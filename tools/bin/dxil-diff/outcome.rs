//! What became of each pair of files, and the count of each.

use std::{collections::BTreeMap, fmt};

use dxil_analysis::diff::Verdict;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Compared(Verdict),
    Added,
    Removed,
    Unreadable,
    /// A PDB or a reflection file in a directory.
    Skipped,
    /// Any other file in a directory.
    NotAShader,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Compared(verdict) => return verdict.fmt(f),
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Unreadable => "unreadable",
            Self::Skipped | Self::NotAShader => "skipped",
        })
    }
}

#[derive(Default)]
pub struct Tally {
    shaders: BTreeMap<Outcome, usize>,
    skipped: usize,
}

impl Tally {
    pub fn add(&mut self, outcome: Outcome) {
        match outcome {
            Outcome::NotAShader => {}
            Outcome::Skipped => self.skipped += 1,
            _ => *self.shaders.entry(outcome).or_default() += 1,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.shaders.is_empty()
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = |count| if count == 1 { "" } else { "s" };
        let total: usize = self.shaders.values().sum();
        write!(f, "{total} file{}", plural(total))?;
        for (index, (outcome, count)) in self.shaders.iter().enumerate() {
            write!(
                f,
                "{} {count} {outcome}",
                if index == 0 { ":" } else { "," }
            )?;
        }
        match self.skipped {
            0 => Ok(()),
            count => write!(
                f,
                "; {count} PDB or reflection file{} skipped",
                plural(count)
            ),
        }
    }
}
