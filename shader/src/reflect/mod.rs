//! Reflection: what a shader asks of the application, as plain owned values and as text.

mod model;

pub use model::*;
