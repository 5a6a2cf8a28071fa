//! `dx.entryPoints`: each entry point and the properties of its stage.

use super::{NodeId, NodeIo, ShaderFlags, Signatures, codec::*};
use dxil_base::Result;
use dxil_bitcode::ir::{GlobalId, MetadataId, Text};
use dxil_container::kinds::*;

/// An entry point. A library's first has no function, and holds what is true of the whole module.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct EntryPoint {
    /// The function. A hull shader that passes its control points through has none.
    pub function: Option<GlobalId>,
    /// The name. In a library it is the function's, which may be mangled.
    pub name: Text,
    /// The inputs and outputs.
    pub signatures: Signatures,
    /// The flags, and the state of the stage.
    pub properties: EntryProperties,
}

/// Which operand of the first entry point holds the module's resources.
pub(super) const RESOURCES_OPERAND: usize = 3;

impl Field for EntryPoint {
    fn blank() -> Self {
        Self::default()
    }

    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        codec.node(|codec| {
            codec.field("function", &mut self.function)?;
            codec.field("name", &mut self.name)?;
            codec.field_as("signatures", &mut self.signatures, or_null)?;
            // The resources are a record of their own, so that neither needs the other.
            codec.labelled(Label::Field("resources"), Codec::skip)?;
            codec.field_as("properties", &mut self.properties, or_null)
        })
    }
}

tagged! {
    /// The properties of an entry point. Each stage uses a few.
    pub struct EntryProperties {
        /// The flags. A library's first entry point has those of the whole module.
        0 => flags: ShaderFlags,
        /// The stage, within a library.
        8 => kind: Option<ShaderKind>,
        /// How a node is launched.
        13 => launch: Option<NodeLaunchType>,
        /// Whether a node can take records from the application.
        14 => is_program_entry: bool,
        /// A node's name and index.
        15 => node_id: Option<NodeId>,
        /// A node's record in the table of local root arguments; -1 lets the runtime choose.
        16 => local_root_arguments_table_index: Option<i32>,
        /// The node whose input this one shares.
        17 => shares_input_of: Option<NodeId>,
        /// A broadcasting node's fixed grid.
        18 => dispatch_grid: Option<[u32; 3]>,
        /// The largest grid that a record may ask of a broadcasting node.
        22 => max_dispatch_grid: Option<[u32; 3]>,
        /// How deep a node may recurse.
        19 => max_recursion_depth: u32,
        /// A node's inputs.
        20 => node_inputs: Vec<NodeIo>,
        /// A node's outputs.
        21 => node_outputs: Vec<NodeIo>,
        /// A compute shader's or node's threads in a group. See [`Self::threads`] for any stage.
        4 => num_threads: Option<[u32; 3]>,
        /// The wave size, before shader model 6.8. See [`Self::wave_sizes`] for either form.
        11 => wave_size: Option<WaveSize>,
        /// The wave sizes, from shader model 6.8.
        23 => wave_size_range: Option<WaveSizeRange>,
        /// A geometry shader's state.
        1 => geometry: Option<GeometryState>,
        /// A domain shader's state.
        2 => domain: Option<DomainState>,
        /// A hull shader's state.
        3 => hull: Option<HullState>,
        /// The size of a ray's payload or of a callable shader's parameter, in bytes.
        6 => ray_payload_size: Option<u32>,
        /// The size of a hit's attributes, in bytes.
        7 => ray_attribute_size: Option<u32>,
        /// A mesh shader's state.
        9 => mesh: Option<MeshState>,
        /// An amplification shader's state.
        10 => amplification: Option<AmplificationState>,
        /// The most groupshared memory that the entry point may use, in bytes.
        24 => group_shared_limit: Option<u32>,
        /// The space for resources that have no register.
        5 => auto_binding_space: Option<u32> as wrapped,
        /// A library entry point's root signature, serialized.
        12 => root_signature: Vec<u8> as blob,
    }
}

impl EntryProperties {
    /// The threads in a group, of any stage that has groups.
    pub fn threads(&self) -> Option<[u32; 3]> {
        let mesh = self.mesh.as_ref().map(|mesh| mesh.num_threads);
        let amplification = self.amplification.as_ref().map(|state| state.num_threads);
        mesh.or(amplification).or(self.num_threads)
    }

    /// The least, greatest and preferred wave size; 0 for each that is not stated.
    pub fn wave_sizes(&self) -> [u32; 3] {
        match (&self.wave_size_range, &self.wave_size) {
            (Some(range), _) => [range.min, range.max, range.preferred],
            (None, Some(fixed)) => [fixed.size, 0, 0],
            (None, None) => [0; 3],
        }
    }
}

record! {
    /// The one wave size that a shader can run with.
    pub struct WaveSize {
        /// The number of lanes.
        size: u32,
        /// Any further operands.
        extra: Vec<Option<MetadataId>> as extra,
    }

    /// The wave sizes that a shader can run with.
    pub struct WaveSizeRange {
        /// The fewest lanes.
        min: u32,
        /// The most lanes, or 0 if only `min` will do.
        max: u32,
        /// The best number of lanes, or 0.
        preferred: u32,
        /// Any further operands.
        extra: Vec<Option<MetadataId>> as extra,
    }

    /// The state of a geometry shader.
    pub struct GeometryState {
        /// What it takes.
        input_primitive: InputPrimitive,
        /// The most vertices that it emits.
        max_vertex_count: u32,
        /// A bit for each stream that it emits to.
        stream_mask: u32,
        /// What it emits.
        output_topology: PrimitiveTopology,
        /// How often it runs for each primitive.
        instance_count: u32,
    }

    /// The state of a domain shader.
    pub struct DomainState {
        /// The shape of a patch.
        domain: TessellatorDomain,
        /// The control points that it takes.
        input_control_points: u32,
    }

    /// The state of a hull shader.
    pub struct HullState {
        /// The function that computes the patch constants.
        patch_constant_function: Option<GlobalId>,
        /// The control points that it takes.
        input_control_points: u32,
        /// The control points that it gives.
        output_control_points: u32,
        /// The shape of a patch.
        domain: TessellatorDomain,
        /// How the factors are rounded.
        partitioning: TessellatorPartitioning,
        /// What the tessellator emits.
        output_primitive: TessellatorOutputPrimitive,
        /// The greatest factor.
        max_tess_factor: f32,
    }

    /// The state of a mesh shader.
    pub struct MeshState {
        /// The threads in a group.
        num_threads: [u32; 3],
        /// The most vertices that it emits.
        max_vertex_count: u32,
        /// The most primitives that it emits.
        max_primitive_count: u32,
        /// What it emits.
        output_topology: MeshOutputTopology,
        /// The size of the payload that it takes, in bytes.
        payload_size: u32,
    }

    /// The state of an amplification shader.
    pub struct AmplificationState {
        /// The threads in a group.
        num_threads: [u32; 3],
        /// The size of the payload that it gives, in bytes.
        payload_size: u32,
    }
}
