//! What the programs share: arguments, files, threads and colour. It is no library for other
//! programs.
//!
//! A program hands its body to [`main`], turns its arguments into [`Entry`]s with
//! [`Run::entries`], and works through them with [`Run::each_shader`], writing to a [`Report`].

mod cli;
mod console;
mod entry;
mod filter;
mod flags;
pub mod highlight;
pub mod highlight_hlsl;
pub mod open;
mod ordered;
pub mod out_dir;
mod pdbs;
mod read;
mod replace;
mod report;
mod run;
mod scan;
mod shard;
mod walk;
mod wildcards;

pub use cli::{main, main_of_paths, main_with};
pub use entry::Entry;
pub use flags::{Common, Inputs, Pdbs};
pub use open::Opened;
pub use read::{Bytes, Reader};
pub use replace::{replace_file, save};
pub use report::{Report, Status};
pub use run::Run;
