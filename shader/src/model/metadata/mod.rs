//! A module's `dx.*` metadata, as typed values.
//!
//! Read it through a [`Program`](crate::Program), which decodes each record when it is first asked
//! for. Change it through [`Records`], or [`Resources`] alone, which encode back into a module.
//!
//! Records are decoded by the tags and sizes present, whatever version they claim. Names are
//! [`Text`](dxil_bitcode::ir::Text)s and other ids of the module: `&module[resource.name]`.

mod annotations;
mod codec;
mod entry_points;
mod flags;
mod general;
mod high_level;
mod nodes;
mod records;
mod resource_type;
mod resources;
mod signatures;
mod subobjects;
#[cfg(test)]
mod tests;
mod type_system;
mod view_id;

pub use annotations::*;
pub use codec::UnknownTag;
pub use entry_points::*;
pub use flags::*;
pub use general::*;
pub use high_level::*;
pub use nodes::*;
pub(crate) use records::Cache;
pub use records::Records;
pub use resource_type::ResourceType;
pub use resources::{Binding, Resource, Resources};
pub use signatures::*;
pub use subobjects::*;
pub use type_system::TypeAnnotations;
pub use view_id::{Dependencies, ViewIdState};
