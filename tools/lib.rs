//! What the five programs share: arguments, files, threads and colour. It is no library for other
//! programs.
//!
//! A program hands its body to [`main`], turns its arguments into [`Entry`]s with
//! [`Run::entries`], and works through them with [`Run::each_shader`], writing to a [`Report`].

mod cli;
mod console;
pub mod highlight;
mod ordered;
pub mod out_dir;
mod read;
mod replace;
mod report;
mod run;
mod walk;

pub use cli::{Common, main};
pub use read::{Bytes, Reader};
pub use replace::replace_file;
pub use report::{Report, Status};
pub use run::{Opened, Run};
pub use walk::Entry;
