//! Run a DXIL shader on the CPU.

#![forbid(unsafe_code)]

pub mod resource;

pub use dxil_base::{Error, Result};
