//! Read, write and print LLVM 3.7 bitcode without LLVM.

#![forbid(unsafe_code)]

mod assembly;
pub mod ir;
pub mod text;

pub use dxil_base::{Error, Result};
pub use ir::Module;
