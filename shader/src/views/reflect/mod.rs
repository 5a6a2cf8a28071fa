//! Reflection: what a shader asks of the application, as plain owned values and as text.
//!
//! Start from [`Reflection::of`].

mod budget;
mod build;
mod d3d12;
mod declarations;
mod json;
pub(crate) mod layout;
mod model;
mod resource_view;
mod structs;
mod usage;

pub use d3d12::write_d3d12;
pub use declarations::write_types;
pub use json::Document;
pub use layout::Contents;
pub use model::*;
pub use resource_view::ResourceView;
pub use structs::Structs;
