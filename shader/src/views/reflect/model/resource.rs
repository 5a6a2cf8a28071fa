//! Resources and the layouts of their contents.

use dxil_container::{ResourceClass, ResourceKind};

use super::{lower_case, text};

model! {
    /// A resource that the application binds.
    pub struct Resource {
        /// The name, unless it was stripped.
        name: Option<String>,
        /// Its number among the resources of its class.
        id: u32,
        /// The register space. A library's unbound resource may have 4294967295.
        space: u32,
        /// The first register. A library's unbound resource has 4294967295.
        register: u32,
        /// How many registers; none if unbounded.
        count: Option<u32>,
        /// What it is.
        #[serde(flatten)]
        descriptor: Descriptor,
        /// What the code does with it; none if the code was not read.
        access: Option<Access>,
    }
    optional {
        /// The HLSL type of a structured buffer's element, or the `T` of a `ConstantBuffer<T>`.
        #[serde(rename = "type")]
        type_name: String,
        /// The members of a cbuffer, a tbuffer or a structured buffer's element, unless they were
        /// stripped. An element that is no struct is one field, `$Element`.
        fields: Vec<Field>,
    }

    /// What a resource is, wherever it is bound.
    pub struct Descriptor {
        /// `cbuffer`, `sampler`, `srv` or `uav`.
        #[serde(serialize_with = "lower_case")]
        #[schemars(with = "String")]
        class: ResourceClass,
        /// The shape, such as `Texture2D` or `StructuredBuffer`.
        #[serde(serialize_with = "text")]
        #[schemars(with = "String")]
        kind: ResourceKind,
    }
    optional {
        /// The type of a texel's components, such as `F32` or `UNormF16`.
        component_type: String,
        /// How many components a texel has.
        components: u32,
        /// The sample count that a multisampled texture declares, or 0.
        sample_count: u32,
        /// The bytes from one element of a structured buffer to the next.
        stride: u32,
        /// The bytes of a cbuffer, before they are rounded up to 16.
        size: u32,
        /// A sampler's kind: `Default`, `Comparison` or `Mono`.
        sampler: String,
        /// What a feedback texture records: `MinMip` or `MipRegionUsed`.
        feedback: String,
        /// Of a UAV: those of `counter`, `globally_coherent`, `reorder_coherent` and
        /// `rasterizer_ordered` that apply.
        uav_flags: Vec<String>,
    }

    /// A type of descriptor that the code takes from a heap by index.
    pub struct HeapAccess {
        /// What the code takes the descriptor for.
        #[serde(flatten)]
        descriptor: Descriptor,
        /// What the code does with it.
        access: Access,
    }

    /// A member of a buffer or struct. A bitfield is a field of its own.
    pub struct Field {
        /// The name. A base class goes by its own.
        name: String,
        /// The HLSL type without array dimensions, such as `float3x4` or `Light`.
        #[serde(rename = "type")]
        type_name: String,
        /// Bytes from the start of the buffer or element, taking index 0 of each array on the way.
        offset: u32,
        /// Bytes from its first to its last, without the padding after that.
        size: u32,
    }
    optional {
        /// Set on an array.
        array: ArrayLayout,
        /// Set on a scalar, vector or matrix.
        shape: Shape,
        /// Set on a bitfield, whose `offset` and `size` are those of the integer that holds it.
        bits: Bits,
        /// Of a cbuffer's field: whether the code may load it.
        used: bool,
        /// A struct's members.
        fields: Vec<Field>,
    }

    /// The extent of an array.
    pub struct ArrayLayout {
        /// The lengths, outermost first.
        dimensions: Vec<u32>,
        /// The bytes from one innermost element to the next.
        stride: u32,
    }

    /// The components of a scalar, vector or matrix.
    pub struct Shape {
        /// The HLSL type of a component.
        scalar: String,
        /// The bytes that a component takes.
        scalar_size: u32,
        /// A matrix's rows; otherwise 1.
        rows: u32,
        /// A matrix's columns, or a vector's length.
        columns: u32,
    }
    optional {
        /// Of a matrix: whether memory holds it row after row.
        row_major: bool,
        /// Of a matrix: the bytes from one row to the next if row-major, else one column.
        matrix_stride: u32,
    }

    /// Where a bitfield is in its integer.
    pub struct Bits {
        /// The lowest bit.
        offset: u32,
        /// How many bits.
        width: u32,
    }
}

/// What the code does with a resource.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Access {
    /// Nothing.
    #[default]
    Unused,
    /// It asks only about the resource, such as for its dimensions.
    Query,
    /// It reads the contents, or samples through it.
    Read,
    /// It writes the contents.
    Write,
    /// It reads and writes the contents.
    ReadWrite,
}
