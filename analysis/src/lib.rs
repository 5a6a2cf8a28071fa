//! Diff and validate DXIL shaders.

#![forbid(unsafe_code)]

pub mod assemble;
pub mod diff;
pub mod edit;
pub mod validate;
