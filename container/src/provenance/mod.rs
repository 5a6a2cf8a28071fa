//! The parts that say how a shader was made: VERS (the compiler), and SRCI or PDBI (its arguments
//! and sources).

mod compression;
mod pdb_info;
mod source_info;
mod version;

pub use pdb_info::PdbInfoPart;
pub use source_info::{Argument, SourceFile, SourceInfo};
pub use version::CompilerVersion;

/// Pads with zeros to a whole word, counted from `start`.
fn pad(out: &mut Vec<u8>, start: usize) {
    out.resize(start + (out.len() - start).next_multiple_of(4), 0);
}
