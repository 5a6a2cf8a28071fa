//! The typed model of a DXIL shader: reflection, listings and edits.

#![forbid(unsafe_code)]

pub mod annotate;
pub mod call_graph;
pub mod edit;
pub mod handles;
pub mod hl;
pub mod listing;
pub mod metadata;
mod names;
pub mod ops;
mod program;
mod reassemble;
pub mod reflect;
pub mod root_signatures;
pub mod roundtrip;
mod shader;
pub mod sources;
pub mod stats;
mod subobjects;

pub use dxil_base::{Error, Result};
pub use names::unmangled;
pub use program::Program;
pub use shader::{Depth, ModulePart, Shader};
pub mod derive;
pub mod semantics;
