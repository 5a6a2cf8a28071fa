//! Root signatures and subobjects.

use dxil_container::ResourceClass;

use super::lower_case;

model! {
    /// A root signature. Of a version later than 1.1, only `version` is known.
    pub struct RootSignatureInfo {
        /// The version, such as `1.1`.
        version: String,
        /// The flags, as HLSL names them.
        flags: Vec<String>,
        /// The root parameters, in order.
        parameters: Vec<RootParameterInfo>,
        /// The static samplers.
        static_samplers: Vec<StaticSamplerInfo>,
    }

    /// A root parameter.
    pub struct RootParameterInfo {
        /// `table`, `constants` or `descriptor`.
        kind: String,
        /// The stages that see it, as HLSL names them.
        visibility: String,
        /// A table's ranges, or the one register of any other parameter.
        ranges: Vec<RegisterRange>,
        /// All of it, in HLSL.
        hlsl: String,
    }
    optional {
        /// How many 32-bit constants.
        constants: u32,
    }

    /// Registers that a root parameter serves.
    pub struct RegisterRange {
        /// `cbuffer`, `sampler`, `srv` or `uav`.
        #[serde(serialize_with = "lower_case")]
        #[schemars(with = "String")]
        class: ResourceClass,
        /// The register space.
        space: u32,
        /// The first register.
        register: u32,
        /// How many registers; none if unbounded.
        count: Option<u32>,
    }
    optional {
        /// Descriptors from the start of the table, unless the range follows the one before it.
        offset: u32,
    }

    /// A static sampler.
    pub struct StaticSamplerInfo {
        /// The register space.
        space: u32,
        /// The register.
        register: u32,
        /// The stages that see it, as HLSL names them.
        visibility: String,
        /// All of it, in HLSL.
        hlsl: String,
    }

    /// A piece of a state object, with the properties that its kind has.
    pub struct Subobject {
        /// The name.
        name: String,
        /// The kind, such as `HitGroup`.
        kind: String,
    }
    optional {
        /// The flags of a state object or pipeline configuration.
        flags: Vec<String>,
        /// A global or local root signature.
        root_signature: RootSignatureInfo,
        /// The subobject that an association is about.
        subobject: String,
        /// The exports that an association gives it to.
        exports: Vec<String>,
        /// The most bytes of a ray payload.
        max_payload_size: u32,
        /// The most bytes of a hit's attributes.
        max_attribute_size: u32,
        /// How deep `TraceRay` may nest.
        max_trace_recursion_depth: u32,
        /// `Triangle` or `ProceduralPrimitive`.
        hit_group_type: String,
        /// A hit group's any-hit shader.
        any_hit: String,
        /// A hit group's closest-hit shader.
        closest_hit: String,
        /// A hit group's intersection shader.
        intersection: String,
    }
}
