//! What a shader runs on: memory, the descriptors that give it a shape, and a stage's inputs.
//!
//! Section numbers are those of the Direct3D 11.3 functional specification.

mod bindings;
mod check;
mod cube;
mod filter;
mod footprint;
mod format;
mod invocation;
pub(crate) mod sampler;
mod typed;
mod view;

pub(crate) use bindings::embedded_root_signature;
pub use bindings::{Bindings, Descriptor, Memory, MemoryId, Slot};
pub use check::check;
pub(crate) use check::{fitting, is_integer, kind_name};
pub use format::{Encoding, Format};
pub use invocation::{Emitted, Invocation, Launch, Semantic};
pub use sampler::Sampler;
pub use view::{Extent, View};
pub(crate) use view::{axes, is_layered};

#[doc(hidden)]
pub use {
    crate::arithmetic::Scalar,
    filter::{Lod, Sample},
    typed::{Typed, sample_position},
};
