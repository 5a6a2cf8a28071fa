//! The values of the reflection model. One declaration gives the Rust type, the JSON and its schema.

use dxil_container::{DigestState, ResourceClass, ShaderKind, Version};
use serde::Serializer;
use std::fmt::Display;

/// Declares structs of the model. JSON leaves out a field under `optional` when it is `None`.
macro_rules! model {
    ($(
        $(#[$about:meta])*
        pub struct $type:ident { $($(#[$meta:meta])* $field:ident: $ty:ty,)* }
        $(optional { $($(#[$extra_meta:meta])* $extra:ident: $extra_ty:ty,)* })?
    )*) => {$(
        $(#[$about])*
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, schemars::JsonSchema)]
        #[non_exhaustive]
        pub struct $type {
            $($(#[$meta])* pub $field: $ty,)*
            $($(
                $(#[$extra_meta])*
                #[serde(skip_serializing_if = "Option::is_none")]
                pub $extra: Option<$extra_ty>,
            )*)?
        }
    )*};
}

mod entry;
mod pipeline;
mod resource;

pub use entry::*;
pub use pipeline::*;
pub use resource::*;

model! {
    /// All that an application needs to know of a shader. Text that is not UTF-8 is replaced.
    pub struct Reflection {
        /// The stage, such as `pixel`, `compute` or `library`; none for a lone root signature.
        #[serde(serialize_with = "optional_stage")]
        #[schemars(with = "Option<String>")]
        stage: Option<ShaderKind>,
        /// The shader model, such as `6.6`.
        #[serde(serialize_with = "optional_text")]
        #[schemars(with = "Option<String>")]
        shader_model: Option<Version>,
        /// The version of DXIL.
        #[serde(serialize_with = "optional_text")]
        #[schemars(with = "Option<String>")]
        dxil_version: Option<Version>,
        /// The validator that the shader was compiled for.
        #[serde(serialize_with = "optional_text")]
        #[schemars(with = "Option<String>")]
        validator_version: Option<Version>,
        /// How the compiler names itself.
        compiler: Option<String>,
        /// `valid`, `unsigned`, `bypass`, `preview` or `mismatch`; none outside a container.
        #[serde(serialize_with = "optional_text")]
        #[schemars(with = "Option<String>")]
        digest: Option<DigestState>,
        /// The shader hash in hexadecimal.
        hash: Option<String>,
        /// The name under which a debugger looks for the PDB.
        debug_name: Option<String>,
        /// The parts, in file order.
        parts: Vec<PartInfo>,
        /// Whether a resource has lost its name or its layout to stripping.
        stripped: bool,
        /// The optional features that the device must have, by DXC's names.
        features: Vec<String>,
        /// The shader flags in the metadata, by DXC's names.
        flags: Vec<String>,
        /// A shader's one entry point, or a library's any number.
        entry_points: Vec<EntryPoint>,
        /// The bound resources: cbuffers, samplers, SRVs, then UAVs.
        resources: Vec<Resource>,
        /// Each type of descriptor taken straight from a heap; none if the code was not read.
        heap_accesses: Option<Vec<HeapAccess>>,
        /// The ray payloads that have access qualifiers.
        payloads: Vec<Payload>,
        /// The embedded root signature.
        root_signature: Option<RootSignatureInfo>,
        /// A library's subobjects.
        subobjects: Vec<Subobject>,
        /// The functions that a library defines for others, entry points included.
        exports: Vec<Export>,
    }

    /// A part of the file.
    pub struct PartInfo {
        /// The four-character code.
        tag: String,
        /// Where its header starts in the container.
        offset: u64,
        /// The bytes of its payload.
        size: u64,
    }
    optional {
        /// Why the part does not decode, where the model lacks what it would have said.
        fault: String,
    }
}

fn text<S: Serializer>(value: &impl Display, to: S) -> Result<S::Ok, S::Error> {
    to.collect_str(value)
}

fn optional_text<S: Serializer>(value: &Option<impl Display>, to: S) -> Result<S::Ok, S::Error> {
    match value {
        Some(value) => to.collect_str(value),
        None => to.serialize_none(),
    }
}

fn lower_case<S: Serializer>(class: &ResourceClass, to: S) -> Result<S::Ok, S::Error> {
    to.serialize_str(&class.to_string().to_lowercase())
}

fn stage<S: Serializer>(kind: &ShaderKind, to: S) -> Result<S::Ok, S::Error> {
    match kind.keyword() {
        Some(keyword) => to.serialize_str(keyword),
        None => to.collect_str(&kind.0),
    }
}

fn optional_stage<S: Serializer>(kind: &Option<ShaderKind>, to: S) -> Result<S::Ok, S::Error> {
    match kind {
        Some(kind) => stage(kind, to),
        None => to.serialize_none(),
    }
}
