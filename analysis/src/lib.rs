//! Diff and validate DXIL shaders.

#![forbid(unsafe_code)]
