//! `dx.subobjects`: ray tracing state, until the compiler moves it to RDAT.

use super::codec::*;
use dxil_base::Result;
use dxil_bitcode::ir::{MetadataId, Text};
use dxil_container::{HitGroupType, RaytracingPipelineFlags, StateObjectFlags, SubobjectKind};

record! {
    /// A piece of a ray tracing state object.
    pub struct Subobject {
        /// The name.
        name: Text,
        /// What it declares.
        state: SubobjectState,
    }
}

macro_rules! subobjects {
    ($(
        $(#[$doc:meta])*
        $kind:ident => $variant:ident {
            $($(#[$field_doc:meta])* $field:ident: $type:ty $(as $form:path)?,)*
        }
    )*) => {
        /// What a subobject declares.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub enum SubobjectState {
            $($(#[$doc])* $variant { $($(#[$field_doc])* $field: $type,)* },)*
            /// A kind that is newer than this library.
            Unknown {
                /// The kind.
                kind: SubobjectKind,
                /// The operands after it, undecoded.
                operands: Vec<Option<MetadataId>>,
            },
        }

        impl SubobjectState {
            /// The kind, as the file numbers it.
            pub fn kind(&self) -> SubobjectKind {
                match self {
                    $(Self::$variant { .. } => SubobjectKind::$kind,)*
                    Self::Unknown { kind, .. } => *kind,
                }
            }

            fn of_kind(kind: SubobjectKind) -> Self {
                match kind {
                    $(SubobjectKind::$kind => Self::$variant { $($field: Field::blank(),)* },)*
                    _ => Self::Unknown { kind, operands: Vec::new() },
                }
            }
        }

        impl Field for SubobjectState {
            fn blank() -> Self {
                Self::of_kind(SubobjectKind::default())
            }

            fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
                let mut kind = self.kind();
                kind.walk(codec)?;
                if kind != self.kind() {
                    *self = Self::of_kind(kind);
                }
                match self {
                    $(Self::$variant { $($field,)* } => {
                        $(codec.field_as(stringify!($field), $field, form!($($form)?))?;)*
                        Ok(())
                    })*
                    Self::Unknown { operands, .. } => codec.field_as("operands", operands, extra),
                }
            }
        }
    };
}

subobjects! {
    /// Options of the whole state object.
    STATE_OBJECT_CONFIG => StateObjectConfig {
        /// The options.
        flags: StateObjectFlags,
    }
    /// A root signature for every shader.
    GLOBAL_ROOT_SIGNATURE => GlobalRootSignature {
        /// The root signature, serialized.
        data: Vec<u8> as blob,
        /// Its source.
        text: Text,
    }
    /// A root signature for the shaders that it is associated with.
    LOCAL_ROOT_SIGNATURE => LocalRootSignature {
        /// The root signature, serialized.
        data: Vec<u8> as blob,
        /// Its source.
        text: Text,
    }
    /// Which exports another subobject applies to.
    SUBOBJECT_TO_EXPORTS_ASSOCIATION => Association {
        /// The other subobject.
        subobject: Text,
        /// The exports.
        exports: Vec<Text>,
    }
    /// The sizes of what shaders pass to each other.
    RAYTRACING_SHADER_CONFIG => ShaderConfig {
        /// The largest payload, in bytes.
        max_payload_size: u32,
        /// The largest attributes, in bytes.
        max_attribute_size: u32,
    }
    /// The limit on recursion.
    RAYTRACING_PIPELINE_CONFIG => PipelineConfig {
        /// How deep `TraceRay` may recurse.
        max_recursion_depth: u32,
    }
    /// The shaders that run for one kind of geometry. An empty name means none.
    HIT_GROUP => HitGroup {
        /// The geometry.
        geometry: HitGroupType,
        /// The intersection shader.
        intersection: Text,
        /// The any-hit shader.
        any_hit: Text,
        /// The closest-hit shader.
        closest_hit: Text,
    }
    /// The limit on recursion, with options.
    RAYTRACING_PIPELINE_CONFIG1 => PipelineConfig1 {
        /// How deep `TraceRay` may recurse.
        max_recursion_depth: u32,
        /// The options.
        flags: RaytracingPipelineFlags,
    }
}
