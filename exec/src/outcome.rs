//! What a run gives, beside the memory that it wrote.

use std::fmt;
use std::ops::Range;

use dxil_base::limits::Limit;
use dxil_bitcode::ir::{BlockId, GlobalId};
use serde::Serialize;

use crate::Checks;
use crate::resource::{Emitted, MemoryId, Semantic};

/// What a run gives, beside the memory that it wrote.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use = "a run that met a limit or a hazard is no error"]
#[non_exhaustive]
pub struct Outcome {
    /// The work that was done.
    pub steps: u64,
    /// The bound on steps that stopped the run, which leaves its results unfinished.
    pub exceeded: Option<Limit>,
    /// What the [checks](crate::Options::checks) found: one for each kind and instruction.
    pub hazards: Vec<Hazard>,
    /// What each vertex or pixel gave. A helper gives no outputs.
    pub emitted: Vec<Emitted>,
    /// The blocks that some thread ran, if [that was asked for](crate::Options::coverage).
    pub reached: Vec<(GlobalId, BlockId)>,
    /// The results in which the checks saw an undefined value.
    pub undefined: Vec<Written>,
    /// Whether the checks saw signed arithmetic overflow where the compiler took it not to (`nsw`).
    /// It wraps, as on a GPU, but another build of the same source may give other results.
    pub has_overflowed: bool,
}

/// One result of a run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Written {
    /// A scalar or a texel.
    Memory {
        /// The memory that holds it.
        memory: MemoryId,
        /// Its bytes there.
        bytes: Range<usize>,
    },
    /// A component of an output.
    Output {
        /// The position of the vertex or pixel.
        invocation: usize,
        /// The row.
        semantic: Semantic,
        /// The component, from the element's first.
        column: usize,
    },
}

/// A reason why a shader may work on one GPU and fail on the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum HazardKind {
    /// Two threads use groupshared memory, one changes it, and no barrier is between them.
    Race,
    /// A result depends on groupshared or local memory, or a variable, that was never written.
    Uninitialised,
    /// Groupshared or local memory is written outside a variable, or a result depends on a read
    /// from there.
    OutOfBounds,
    /// A barrier that waits for the group is not reached by all of it.
    Barrier,
    /// An index of resources varies in a wave, and lacks `NonUniformResourceIndex`.
    NonUniformIndex,
    /// A race on a buffer or texture. This and the rest need [`Checks::Everything`].
    ResourceRace,
    /// A result depends on a division by zero, an inactive lane or the like.
    Undefined,
    /// A result depends on a NaN or an infinity in arithmetic that is marked `fast`.
    NotFinite,
    /// A result depends on the order in which threads do an atomic operation.
    Order,
}

impl HazardKind {
    /// The least checks that find it.
    pub(crate) fn level(self) -> Checks {
        match self {
            Self::ResourceRace | Self::Undefined | Self::NotFinite | Self::Order => {
                Checks::Everything
            }
            _ => Checks::Hazards,
        }
    }
}

impl fmt::Display for HazardKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Race => "race",
            Self::Uninitialised => "uninitialised",
            Self::OutOfBounds => "out of bounds",
            Self::Barrier => "barrier",
            Self::NonUniformIndex => "NonUniformResourceIndex",
            Self::ResourceRace => "race on a resource",
            Self::Undefined => "undefined",
            Self::NotFinite => "not finite",
            Self::Order => "order of atomics",
        })
    }
}

/// The first time that an instruction met a hazard. It displays as a report of several lines.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hazard {
    /// Its kind.
    pub kind: HazardKind,
    /// What happened, in one line.
    pub message: String,
    /// The variable or resource.
    pub variable: Option<String>,
    /// The threads and instructions that took part, the earlier first.
    pub sites: Vec<Site>,
    /// How often it happened.
    pub count: u64,
    /// Whether it spoiled only what [`Outcome::undefined`] lists.
    #[serde(skip)]
    pub is_contained: bool,
}

impl fmt::Display for Hazard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.message)?;
        if self.count > 1 {
            write!(f, " ({} times)", self.count)?;
        }
        self.sites.iter().try_for_each(|site| write!(f, "\n{site}"))
    }
}

/// One thread's part in a hazard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Site {
    /// Its `SV_GroupThreadID`, or the position of a vertex or pixel and two zeros.
    pub thread: [u32; 3],
    /// Its `SV_GroupID`, in a compute shader.
    pub group: Option<[u32; 3]>,
    /// What it does, such as "writes it".
    pub action: &'static str,
    /// The instruction, as in the listing.
    pub instruction: String,
    /// Where that comes from, if the shader has debug information.
    pub source: Option<SourceLine>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.thread;
        match self.group {
            Some([i, j, k]) => write!(f, "  thread {x},{y},{z} of group {i},{j},{k}")?,
            None => write!(f, "  invocation {x}")?,
        }
        write!(f, " {}", self.action)?;
        if let Some(source) = &self.source {
            write!(f, " at {source}")?;
        }
        write!(f, "\n      {}", self.instruction)
    }
}

/// A place in the HLSL.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SourceLine {
    /// The file, as the compiler named it.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file, self.line, self.column)
    }
}
