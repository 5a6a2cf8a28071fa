//! Read, write, print, parse, analyse, edit and verify LLVM 3.7 bitcode without LLVM.
//!
//! | to | use |
//! |---|---|
//! | look at a module | [`Module::read`], and the types in [`ir`] |
//! | turn it into text, and back | [`text::Printer`], [`Module::assemble`] |
//! | find uses, dominators, loops and `if`s | [`analysis`] |
//! | change it | [`edit`], then [`Module::verify`] and [`Module::write`] |
//!
//! [`Module::read`] decodes a module. [`Module::read_with_layout`] also keeps the producer's
//! encoding choices in a [`Layout`], with which [`Module::write`] gives the same bytes back, or
//! those of an edited module.
//!
//! ```
//! use dxil_bitcode::{Layout, Module};
//!
//! let mut module = Module::default();
//! module.triple = module.add_text("dxil-ms-dx");
//! let bytes = module.write(&Layout::default())?;
//!
//! let (again, layout) = Module::read_with_layout(&bytes)?;
//! assert_eq!(&again[again.triple], b"dxil-ms-dx");
//! assert_eq!(again.write(&layout)?, bytes);
//! # Ok::<(), dxil_bitcode::Error>(())
//! ```

#![forbid(unsafe_code)]

pub mod analysis;
mod assembly;
pub mod bitstream;
mod codes;
pub mod edit;
pub mod ir;
mod layout;
mod read;
pub mod text;
pub mod verify;
mod write;

pub use assembly::SyntaxError;
pub use dxil_base::{Error, Result};
pub use ir::Module;
pub use layout::Layout;
