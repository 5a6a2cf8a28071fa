//! Read and write DXContainer files, their parts, digests and PDBs.

#![forbid(unsafe_code)]

mod bytes;
mod container;
mod digest;
mod four_cc;
pub mod input;
pub mod kinds;
mod part_table;
mod program;
pub mod provenance;
pub mod psv;
pub mod rdat;
pub mod root_signature;
pub mod signature;
pub mod sizes;
mod small_parts;
mod strings;
mod version;

pub use container::{Container, Part};
pub use digest::DigestState;
pub use dxil_base::{Error, Result};
pub use four_cc::FourCc;
pub use kinds::*;
pub use part_table::dump_parts;
pub use program::Program;
pub use small_parts::{DebugName, FeatureInfo, ShaderHash};
pub use version::Version;
pub mod pdb;
mod slack;
