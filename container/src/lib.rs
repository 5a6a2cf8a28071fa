//! Read and write DXContainer files, their parts, digests and PDBs.

#![forbid(unsafe_code)]

mod bytes;
mod container;
mod digest;
mod four_cc;
pub mod input;
pub mod kinds;
mod program;
pub mod provenance;
pub mod root_signature;
mod version;

pub use container::{Container, Part};
pub use digest::DigestState;
pub use dxil_base::{Error, Result};
pub use four_cc::FourCc;
pub use kinds::*;
pub use program::Program;
pub use version::Version;
pub mod pdb;
mod slack;
