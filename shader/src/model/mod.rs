//! What a shader is: its modules, their typed metadata, and the operations that they call.

pub mod hl;
pub mod metadata;
pub(crate) mod names;
pub mod ops;
pub(crate) mod program;
pub(crate) mod register;
pub mod root_signatures;
pub mod semantics;
pub(crate) mod shader;
pub(crate) mod subobjects;
