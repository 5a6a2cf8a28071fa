//! Entry points, their signatures, and what a library offers.

use dxil_container::ShaderKind;

use super::{RootSignatureInfo, stage};

model! {
    /// An entry point, with the properties that its stage has.
    pub struct EntryPoint {
        /// The name, not mangled.
        name: String,
        /// The stage, as `[shader("...")]` spells it.
        #[serde(serialize_with = "stage")]
        #[schemars(with = "String")]
        stage: ShaderKind,
        /// The input signature.
        inputs: Vec<SignatureElement>,
        /// The output signature; per vertex in a mesh shader.
        outputs: Vec<SignatureElement>,
    }
    optional {
        /// What a hull shader writes, or a domain shader reads, once per patch.
        patch_constants: Vec<SignatureElement>,
        /// What a mesh shader writes per primitive.
        primitives: Vec<SignatureElement>,
        /// `[numthreads]`.
        threads: [u32; 3],
        /// `[WaveSize]`.
        wave_size: WaveSize,
        /// `[GroupSharedLimit]`, in bytes.
        group_shared_limit: u32,
        /// Whether a pixel shader has `[earlydepthstencil]`.
        early_depth_stencil: bool,
        /// A geometry shader's input primitive.
        input_primitive: String,
        /// The most vertices that a geometry or mesh shader puts out.
        max_vertices: u32,
        /// The most primitives that a mesh shader puts out.
        max_primitives: u32,
        /// What a geometry or mesh shader puts out, or a hull shader asks of the tessellator.
        output_topology: String,
        /// A bit for each stream that a geometry shader writes.
        stream_mask: u32,
        /// A geometry shader's `[instance]`.
        instances: u32,
        /// The tessellator's domain.
        domain: String,
        /// The tessellator's partitioning.
        partitioning: String,
        /// The control points that a hull or domain shader takes.
        input_control_points: u32,
        /// The control points that a hull shader puts out.
        output_control_points: u32,
        /// `[maxtessfactor]`.
        max_tess_factor: f32,
        /// The name of a hull shader's patch constant function.
        patch_constant_function: String,
        /// The bytes of a ray or mesh payload, or of a callable shader's parameter.
        payload_size: u32,
        /// The bytes of a hit's attributes.
        attribute_size: u32,
        /// A work graph node's properties.
        node: Node,
        /// The root signature of an entry point in a library.
        root_signature: RootSignatureInfo,
        /// The numbers of properties from a newer compiler.
        unknown_tags: Vec<u32>,
    }

    /// The wave sizes that an entry point accepts.
    pub struct WaveSize {
        /// The least.
        min: u32,
        /// The greatest.
        max: u32,
    }
    optional {
        /// The one that it prefers.
        preferred: u32,
    }

    /// An input or output, of one row or several.
    pub struct SignatureElement {
        /// The semantic, without its index.
        semantic: String,
        /// The semantic index of each row.
        indices: Vec<u32>,
        /// Which system value it is, or `Arbitrary`.
        system_value: String,
        /// The type of its components, such as `F32`.
        component_type: String,
        /// The interpolation mode, or `Undefined`.
        interpolation: String,
        /// How many rows.
        rows: u32,
        /// How many components in each.
        columns: u32,
        /// The first register; none for a system value that takes none.
        register: Option<u32>,
        /// The components that it takes of each register, `x` being bit 0.
        mask: u32,
        /// Those of them that the code uses, if the file says.
        used_mask: Option<u32>,
        /// A geometry shader's output stream.
        stream: u32,
    }

    /// A node of a work graph.
    pub struct Node {
        /// `Broadcasting`, `Coalescing` or `Thread`.
        launch: String,
        /// Whether the application may feed it.
        is_program_entry: bool,
        /// Its inputs.
        inputs: Vec<NodePort>,
        /// Its outputs.
        outputs: Vec<NodePort>,
    }
    optional {
        /// Its name in the graph.
        id: NodeId,
        /// The node whose input it shares.
        shares_input_of: NodeId,
        /// Its row in the table of local root arguments.
        local_root_arguments_table_index: u32,
        /// A fixed dispatch grid.
        dispatch_grid: [u32; 3],
        /// The bound on a grid that records supply.
        max_dispatch_grid: [u32; 3],
        /// How deep it may call itself.
        max_recursion_depth: u32,
    }

    /// The name of a node in a work graph.
    pub struct NodeId {
        /// The name.
        name: String,
        /// The index in an array of nodes.
        index: u32,
    }

    /// An input or output of a node.
    pub struct NodePort {
        /// The HLSL object, such as `DispatchNodeInputRecord`.
        kind: String,
        /// The flags beyond its kind.
        flags: Vec<String>,
    }
    optional {
        /// The node that an output feeds.
        target: NodeId,
        /// The bytes of a record.
        record_size: u32,
        /// The alignment of a record.
        record_alignment: u32,
        /// The record's `SV_DispatchGrid`.
        dispatch_grid: DispatchGridField,
        /// The most records.
        max_records: u32,
        /// The index of the output whose `max_records` it shares.
        max_records_shared_with: u32,
        /// The length of an array of outputs.
        array_size: u32,
        /// Whether some of the target nodes may be missing.
        allows_sparse_nodes: bool,
    }

    /// Where a record holds the dispatch grid.
    pub struct DispatchGridField {
        /// Bytes from the start of the record.
        offset: u32,
        /// The type of its components.
        component_type: String,
        /// How many components.
        components: u32,
    }

    /// A function that a library exports.
    pub struct Export {
        /// The name, not mangled.
        name: String,
        /// The name as a linker sees it.
        mangled_name: String,
        /// The stage of an entry point, otherwise `library`.
        #[serde(serialize_with = "stage")]
        #[schemars(with = "String")]
        stage: ShaderKind,
    }
    optional {
        /// The parameters, unless their types were stripped. A struct that is returned comes first,
        /// as an `out` parameter. An entry point's inputs and outputs are in its signatures.
        parameters: Vec<Parameter>,
        /// What it returns, unless that is nothing or its type was stripped.
        result: Parameter,
    }

    /// A parameter or the result of a library's function. The compiler keeps no name for it.
    pub struct Parameter {
        /// `in`, `out` or `inout`, or DXC's name for another way of passing it.
        direction: String,
        /// The HLSL type without array dimensions, such as `float3x4` or `Light`.
        #[serde(rename = "type")]
        type_name: String,
    }
    optional {
        /// Of an array: the lengths, outermost first.
        dimensions: Vec<u32>,
        /// Of a matrix: whether it is passed row after row.
        row_major: bool,
        /// The semantic, with its index.
        semantic: String,
    }

    /// A ray payload with access qualifiers.
    pub struct Payload {
        /// The struct's name.
        name: String,
        /// The bytes of the struct.
        size: u32,
        /// Its members.
        fields: Vec<PayloadField>,
    }

    /// Which stages may touch a member of a ray payload.
    pub struct PayloadField {
        /// The name, if the file has it.
        name: Option<String>,
        /// Bytes from the start of the payload.
        offset: u32,
        /// Those of `caller`, `closesthit`, `miss` and `anyhit` that may read it.
        read: Vec<String>,
        /// Those that may write it.
        write: Vec<String>,
    }
}
