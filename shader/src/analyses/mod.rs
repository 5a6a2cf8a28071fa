//! Facts that follow from the model. Each is worked out here and nowhere else.

pub mod call_graph;
pub mod derive;
mod elements;
pub mod handles;
pub(crate) mod loads;

use dxil_bitcode::ir::GlobalId;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// What a [`Program`](crate::Program) has worked out so far.
#[derive(Debug, Default)]
pub(crate) struct Facts {
    /// By global.
    pub(crate) is_operation: OnceLock<Vec<bool>>,
    ranges: OnceLock<handles::Ranges>,
    handles: OnceLock<handles::Handles>,
    /// The position of the entry point that each function belongs to.
    entries: OnceLock<FxHashMap<GlobalId, usize>>,
    /// By resource.
    loads: OnceLock<Vec<Vec<loads::Load>>>,
}
