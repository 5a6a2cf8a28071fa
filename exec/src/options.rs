//! How a shader is to be run.

/// How a shader is to be run. The default runs it on the calling thread, with no checks.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// Which shader of a library to run. Any other module has only one.
    pub entry: Option<String>,
    /// The lanes in a wave: a power of two from 4 to 128. Without it, the shader's `[WaveSize]`
    /// decides, or else it is 32.
    pub wave_size: Option<u32>,
    /// The most steps that a run may take, in place of the limits `RUN_MEGASTEPS` and
    /// `GROUP_MEGASTEPS`.
    pub max_steps: Option<u64>,
    /// Which hazards to look for.
    pub checks: Checks,
    /// How precisely floats are worked out.
    pub precision: Precision,
    /// Whether to record [the blocks that are reached](crate::Outcome::reached).
    pub coverage: bool,
    /// The thread whose values go to [`Host::trace`](crate::Host::trace): its
    /// `SV_DispatchThreadID`, or the position of a vertex or pixel and two zeros.
    pub trace: Option<[u32; 3]>,
    /// The most threads of `rayon`'s current pool that run groups. Below 2, only the calling thread
    /// does. It never changes a result.
    pub jobs: usize,
}

/// Which [hazards](crate::HazardKind) a run looks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Checks {
    /// None, which is by far the fastest.
    #[default]
    None,
    /// The five that are faults in a shader.
    Hazards,
    /// Also whatever else lets GPUs or compilers give other results for these inputs.
    Everything,
}

/// How precisely floats are worked out.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// Each result is rounded to its type, as on a GPU.
    #[default]
    Declared,
    /// Floats are doubles until they leave the shader, and filters keep every bit of a position.
    Double,
    /// As [`Self::Double`], but each result that its type cannot hold, or that Direct3D lets be
    /// inexact, is moved by up to two units in that type's last place. A `fast` sum that cancels is
    /// moved by those of its operands. The number seeds how.
    Jittered(u64),
}
