//! Reflection: what a shader asks of the application, as plain owned values and as text.
//!
//! Start from [`Reflection::of`].

mod budget;
mod build;
mod json;
pub(crate) mod layout;
mod model;

pub use json::Document;
pub use model::*;
