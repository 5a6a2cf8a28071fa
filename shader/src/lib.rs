//! The typed model of a DXIL shader: reflection, listings and edits.

#![forbid(unsafe_code)]

pub mod call_graph;
pub mod hl;
pub mod metadata;
pub mod ops;
mod program;
pub mod reflect;
pub mod stats;

pub use program::Program;
