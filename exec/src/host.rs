//! What a run tells its caller while it goes on, and asks of it.

use std::fmt;

use dxil_shader::metadata::ResourceType;
use serde::Serialize;

use crate::SourceLine;
use crate::resource::{Bindings, Slot};

/// The caller of a run. Each method is called on the calling thread, and by default does nothing.
#[allow(unused_variables)]
pub trait Host {
    /// So many groups, vertices or pixels have been run.
    fn progress(&mut self, done: u64, total: u64) {}

    /// The [traced thread](crate::Options::trace) has run an instruction.
    fn trace(&mut self, step: &Step) {}

    /// The shader has reached an empty slot. The run fails unless this fills it. Slots that are
    /// filled already must stay as they are.
    fn supply(&mut self, wanted: &Wanted, bindings: &mut Bindings<'_>) {}
}

impl Host for () {}

/// A descriptor that the shader needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Wanted {
    /// Where it looks for it.
    pub slot: Slot,
    /// What it expects there.
    pub ty: ResourceType,
    /// The position among the program's resources, unless it is from a heap.
    pub resource: Option<usize>,
}

/// One instruction of a traced thread.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Step {
    /// The instruction, as in the listing.
    pub instruction: String,
    /// Its result; empty if it has none.
    pub value: String,
    /// Where it comes from, if the shader has debug information.
    pub source: Option<SourceLine>,
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(source) = &self.source {
            write!(f, "{source}: ")?;
        }
        f.write_str(&self.instruction)?;
        match self.value.is_empty() {
            true => Ok(()),
            false => write!(f, "  ; = {}", self.value),
        }
    }
}
