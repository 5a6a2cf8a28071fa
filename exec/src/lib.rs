//! Run a DXIL shader on the CPU.

#![forbid(unsafe_code)]

#[doc(hidden)]
#[allow(dead_code, unused_imports, reason = "the machine uses the rest")]
pub mod arithmetic;
pub mod pipeline;
pub mod resource;

pub use dxil_base::{Error, Result};
