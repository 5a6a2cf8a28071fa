//! The typed model of a DXIL shader: reflection, listings and edits.
//!
//! Start from [`Shader::parse`], and pass the shader to [`reflect::Reflection::of`] for its bindings,
//! layouts and signatures, or to [`listing::write`] for its text. [`edit`] changes a file,
//! and [`build`] makes one from a module.
//! [`Shader::program`] leads to the module itself, with its [`metadata`], [`ops`] and [`handles`].

#![forbid(unsafe_code)]

mod analyses;
mod model;
mod rewrite;
mod views;

pub use analyses::handles;
#[doc(hidden)]
pub use analyses::{call_graph, derive};
pub use dxil_base::{Error, Result};
#[doc(hidden)]
pub use model::names::of_struct as struct_name;
pub use model::{
    hl, metadata,
    names::unmangled,
    ops,
    program::Program,
    register::Register,
    root_signatures, semantics,
    shader::{Depth, ModulePart, Shader},
};
pub use rewrite::{build, edit, roundtrip};
pub use views::{annotate, cfg, listing, reflect, reflect::ResourceView, sources, stats, structs};

use model::{names, subobjects};
use rewrite::reassemble;
