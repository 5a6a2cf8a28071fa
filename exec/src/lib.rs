//! Run a DXIL shader on the CPU.
//!
//! Make an [`Executable`] of a compute, vertex or pixel shader, and [run](Executable::run) it on
//! [`resource::Bindings`]. A [`pipeline`] file can describe those, and the results that it expects.

#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod arithmetic;
mod binder;
mod check;
mod code;
mod describe;
mod dispatch;
mod executable;
mod finish;
mod host;
mod lower;
mod machine;
mod options;
mod outcome;
pub mod pipeline;
pub mod resource;

pub use binder::Binder;
pub use dxil_base::{Error, Result};
pub use executable::Executable;
pub use host::{Host, Step, Wanted};
pub use options::{Checks, Options, Precision};
pub use outcome::{Hazard, HazardKind, Outcome, Site, SourceLine, Written};
