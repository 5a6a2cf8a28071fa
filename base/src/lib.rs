//! The error type, limits and text output that the dxil-tools crates share.

#![forbid(unsafe_code)]

mod error;
pub mod limits;
mod open_enum;
mod open_flags;
pub mod text;

pub use error::{Context, Error, ErrorKind, Offset, Result};
