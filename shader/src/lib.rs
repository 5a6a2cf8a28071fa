//! The typed model of a DXIL shader: reflection, listings and edits.
//!
//! Start from [`Shader::parse`], and pass the shader to [`reflect::Reflection::of`] for its bindings,
//! layouts and signatures, or to [`listing::write`] for its text. [`edit`] changes a file.
//! [`Shader::program`] leads to the module itself, with its [`metadata`], [`ops`] and [`handles`].

#![forbid(unsafe_code)]

pub mod annotate;
pub mod call_graph;
pub mod derive;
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
pub mod semantics;
mod shader;
pub mod sources;
pub mod stats;
mod subobjects;

pub use dxil_base::{Error, Result};
pub use names::unmangled;
pub use program::Program;
pub use shader::{Depth, ModulePart, Shader};
