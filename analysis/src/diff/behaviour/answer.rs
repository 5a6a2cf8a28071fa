//! The second answer of a diff: whether the two shaders give the same results.

use serde::Serialize;
use std::fmt;

/// Whether two shaders give the same results. A greater one matters more.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum BehaviourVerdict {
    /// Proved for every input, up to the float rewrites that `fast` allows.
    Equivalent,
    /// Not proved, and no generated input told them apart.
    Agrees,
    /// Neither proved nor run.
    Unknown,
    /// An input gives other results, which neither rounding nor undefined behaviour explains.
    Differs,
}

impl fmt::Display for BehaviourVerdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Equivalent => "equivalent",
            Self::Agrees => "agrees",
            Self::Unknown => "unknown",
            Self::Differs => "differs",
        })
    }
}

/// What is known of how two shaders behave. It displays as one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Behaviour {
    /// The answer.
    pub verdict: BehaviourVerdict,
    /// Why it is `unknown`, or what another answer could not look at.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// How much was run, for `agrees` and `differs`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runs: Option<Runs>,
    /// For `differs`, each output that the witness tells apart, at its first such place.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<Difference>,
    /// For `differs`, a pipeline file whose results hold for the old shader and not for the new.
    #[serde(skip)]
    pub witness: Option<String>,
}

/// The runs that were compared. Blocks are those of both shaders together.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Runs {
    /// The inputs on which both shaders ran to their end, and their results were compared.
    pub count: usize,
    /// The blocks that those runs reached.
    pub blocks_reached: usize,
    /// All the blocks.
    pub blocks: usize,
    /// The changed blocks that those runs reached.
    pub changed_blocks_reached: usize,
    /// The blocks that compute something which the other shader does not.
    pub changed_blocks: usize,
}

/// One result that differs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// Where it is, such as `SV_Target0.x of pixel 3` or `particles[2].speed.y`.
    pub output: String,
    /// What the old shader gives.
    pub old: String,
    /// What the new shader gives.
    pub new: String,
}

impl Behaviour {
    pub(super) fn new(verdict: BehaviourVerdict) -> Self {
        Self {
            verdict,
            reason: None,
            runs: None,
            differences: Vec::new(),
            witness: None,
        }
    }

    pub(super) fn add_reason(&mut self, reason: &str) {
        match &mut self.reason {
            Some(reasons) => reasons.extend(["; ", reason]),
            None => self.reason = Some(reason.into()),
        }
    }

    pub(in crate::diff) fn equivalent() -> Self {
        Self::new(BehaviourVerdict::Equivalent)
    }

    /// The answer where nothing could be tried.
    pub fn unknown(reason: impl Into<String>) -> Self {
        Self {
            reason: Some(reason.into()),
            ..Self::new(BehaviourVerdict::Unknown)
        }
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.verdict)?;
        match (self.differences.split_first(), self.runs) {
            (Some((first, [])), _) => write!(f, ": {first}")?,
            (Some((first, rest)), _) => write!(f, ": {first} (and {} more)", rest.len())?,
            (None, Some(runs)) => write!(f, ": {runs}")?,
            (None, None) => {}
        }
        match &self.reason {
            Some(reason) if self.runs.is_some() => write!(f, "; {reason}"),
            Some(reason) => write!(f, ": {reason}"),
            None => Ok(()),
        }
    }
}

impl fmt::Display for Runs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let plural = if self.count == 1 { "" } else { "s" };
        let (reached, all) = (self.blocks_reached, self.blocks);
        write!(
            f,
            "{} run{plural} reached {reached} of {all} blocks",
            self.count
        )?;
        match self.changed_blocks - self.changed_blocks_reached {
            0 => Ok(()),
            missed => write!(f, ", and missed {missed} that changed"),
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was {} and is {}", self.output, self.old, self.new)
    }
}
