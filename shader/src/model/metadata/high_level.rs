//! `dx.fnprops` and `dx.options`: what a module holds before it is lowered (`dxc -fcgl`).

use super::{codec::*, *};
use dxil_base::{Result, bail};
use dxil_bitcode::ir::{GlobalId, MetadataId};
use dxil_container::kinds::*;

/// The options of a high-level module.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct HighLevelOptions {
    /// The compiler's options; `None` in a module that has been lowered.
    pub flags: Option<HighLevelFlags>,
    /// The space for resources that have no register; `u32::MAX` if none was asked for.
    pub auto_binding_space: Option<u32>,
}

impl Record for HighLevelOptions {
    fn walk_fields(&mut self, codec: &mut impl Codec) -> Result<()> {
        if codec.more(self.flags.is_some()) {
            codec.field_as("flags", &mut self.flags, wrapped)?;
        }
        if codec.more(self.auto_binding_space.is_some()) {
            codec.field_as("auto_binding_space", &mut self.auto_binding_space, wrapped)?;
        }
        Ok(())
    }
}

/// An entry point of a high-level module. Its stage decides which properties the file states.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FunctionProperties {
    /// The function.
    pub function: Option<GlobalId>,
    /// The stage, in `kind`, and its state.
    pub properties: EntryProperties,
    /// Any further operands.
    pub extra: Vec<Option<MetadataId>>,
}

impl Field for FunctionProperties {
    fn blank() -> Self {
        Self::default()
    }

    fn walk(&mut self, codec: &mut impl Codec) -> Result<()> {
        codec.node(|codec| {
            codec.field("function", &mut self.function)?;
            walk_stage(&mut self.properties, codec)?;
            codec.field_as("extra", &mut self.extra, extra)
        })
    }
}

/// A field that this layout always states, as `absent` if there is no value.
fn stated<T: PartialEq + Clone, C: Codec>(
    codec: &mut C,
    name: &'static str,
    (value, absent): (&mut Option<T>, T),
    form: impl FnOnce(&mut T, &mut C) -> Result<()>,
) -> Result<()> {
    let mut inner = value.take().unwrap_or_else(|| absent.clone());
    codec.field_as(name, &mut inner, form)?;
    *value = (inner != absent).then_some(inner);
    Ok(())
}

fn walk_stage<C: Codec>(entry: &mut EntryProperties, codec: &mut C) -> Result<()> {
    let kind = entry.kind.get_or_insert(ShaderKind::INVALID);
    codec.field("kind", kind)?;
    let kind = *kind;
    match kind {
        ShaderKind::COMPUTE | ShaderKind::NODE => {
            codec.field_as(
                "num_threads",
                entry.num_threads.get_or_insert_default(),
                flat,
            )?;
            if kind == ShaderKind::NODE || codec.more(entry.launch.is_some()) {
                walk_node(entry, codec)?;
            }
        }
        ShaderKind::GEOMETRY => walk_geometry(entry.geometry.get_or_insert_default(), codec)?,
        ShaderKind::HULL => {
            let hull = entry.hull.get_or_insert_default();
            codec.field("patch_constant_function", &mut hull.patch_constant_function)?;
            codec.field_as("domain", &mut hull.domain, byte)?;
            codec.field_as("partitioning", &mut hull.partitioning, byte)?;
            codec.field_as("output_primitive", &mut hull.output_primitive, byte)?;
            codec.field("input_control_points", &mut hull.input_control_points)?;
            codec.field("output_control_points", &mut hull.output_control_points)?;
            codec.field("max_tess_factor", &mut hull.max_tess_factor)?;
        }
        ShaderKind::DOMAIN => {
            let state = entry.domain.get_or_insert_default();
            codec.field_as("domain", &mut state.domain, byte)?;
            codec.field("input_control_points", &mut state.input_control_points)?;
        }
        ShaderKind::PIXEL => {
            let mut early = entry.flags.contains(ShaderFlags::FORCE_EARLY_DEPTH_STENCIL);
            codec.field("early_depth_stencil", &mut early)?;
            entry
                .flags
                .set(ShaderFlags::FORCE_EARLY_DEPTH_STENCIL, early);
        }
        ShaderKind::ANY_HIT | ShaderKind::CLOSEST_HIT | ShaderKind::MISS | ShaderKind::CALLABLE => {
            codec.field("ray_payload_size", entry.ray_payload_size.get_or_insert(0))?;
            if matches!(kind, ShaderKind::ANY_HIT | ShaderKind::CLOSEST_HIT) {
                codec.field(
                    "ray_attribute_size",
                    entry.ray_attribute_size.get_or_insert(0),
                )?;
            }
        }
        ShaderKind::MESH => {
            let mesh = entry.mesh.get_or_insert_default();
            codec.field_as("num_threads", &mut mesh.num_threads, flat)?;
            codec.field("max_vertex_count", &mut mesh.max_vertex_count)?;
            codec.field("max_primitive_count", &mut mesh.max_primitive_count)?;
            codec.field_as("output_topology", &mut mesh.output_topology, byte)?;
            codec.field("payload_size", &mut mesh.payload_size)?;
        }
        ShaderKind::AMPLIFICATION => {
            let state = entry.amplification.get_or_insert_default();
            codec.field_as("num_threads", &mut state.num_threads, flat)?;
            codec.field("payload_size", &mut state.payload_size)?;
        }
        _ => {}
    }
    Ok(())
}

fn walk_geometry(state: &mut GeometryState, codec: &mut impl Codec) -> Result<()> {
    codec.field_as("input_primitive", &mut state.input_primitive, byte)?;
    codec.field("max_vertex_count", &mut state.max_vertex_count)?;
    codec.field("instance_count", &mut state.instance_count)?;
    codec.field_as("stream_topologies", state, |state, codec| {
        for bit in [1, 2, 4, 8] {
            let is_active = state.stream_mask & bit != 0;
            let mut topology = if is_active {
                state.output_topology
            } else {
                Field::blank()
            };
            byte(&mut topology, codec)?;
            if topology != PrimitiveTopology::UNDEFINED {
                if state.stream_mask != 0 && topology != state.output_topology {
                    bail!(
                        "expected {} in every stream, found {topology}",
                        state.output_topology
                    );
                }
                state.stream_mask |= bit;
                state.output_topology = topology;
            }
        }
        Ok(())
    })
}

fn walk_node<C: Codec>(entry: &mut EntryProperties, codec: &mut C) -> Result<()> {
    codec.field("launch", entry.launch.get_or_insert_default())?;
    codec.field("is_program_entry", &mut entry.is_program_entry)?;
    stated(
        codec,
        "node_id",
        (&mut entry.node_id, NodeId::default()),
        flat,
    )?;
    stated(
        codec,
        "shares_input_of",
        (&mut entry.shares_input_of, NodeId::default()),
        flat,
    )?;
    let table_index = entry.local_root_arguments_table_index.get_or_insert(-1);
    codec.field("local_root_arguments_table_index", table_index)?;
    stated(
        codec,
        "dispatch_grid",
        (&mut entry.dispatch_grid, [0; 3]),
        flat,
    )?;
    stated(
        codec,
        "max_dispatch_grid",
        (&mut entry.max_dispatch_grid, [0; 3]),
        flat,
    )?;
    codec.field("max_recursion_depth", &mut entry.max_recursion_depth)?;

    // Nothing counts the inputs and outputs, but an output's sixth operand is the only string.
    // The first compilers with nodes gave neither an alignment.
    let source = codec.source();
    let is_string =
        |operand: &Operand| operand.is_some_and(|id| codec.module().metadata_string(id).is_some());
    let inputs = source
        .iter()
        .position(is_string)
        .map_or(source.len(), |at| at.saturating_sub(5));
    let outputs = source.len() - inputs;
    let aligned = inputs.is_multiple_of(7) && outputs.is_multiple_of(12);
    let lists = [
        ("node_inputs", &mut entry.node_inputs, inputs, false),
        ("node_outputs", &mut entry.node_outputs, outputs, true),
    ];
    for (name, list, operands, is_output) in lists {
        let each = if is_output { 11 } else { 6 } + usize::from(aligned);
        let count = if C::DECODES {
            operands / each
        } else {
            list.len()
        };
        codec.field_as(name, list, |list, codec| {
            items(list, 0..count, codec, |io, codec| {
                walk_io(io, is_output, aligned, codec)
            })
        })?;
    }
    Ok(())
}

fn walk_io(io: &mut NodeIo, is_output: bool, aligned: bool, codec: &mut impl Codec) -> Result<()> {
    let mut record = io.record.take().unwrap_or_default();
    codec.field("flags", &mut io.flags)?;
    if !is_output {
        stated(codec, "max_records", (&mut io.max_records, 0), Field::walk)?;
    }
    codec.field("record_size", &mut record.size)?;
    stated(
        codec,
        "dispatch_grid",
        (&mut record.dispatch_grid, Field::blank()),
        |grid, codec| {
            codec.field("offset", &mut grid.offset)?;
            codec.field("component_type", &mut grid.component_type)?;
            codec.field("components", &mut grid.components)
        },
    )?;
    if is_output {
        stated(
            codec,
            "output_id",
            (&mut io.output_id, NodeId::default()),
            flat,
        )?;
        codec.field("max_records", io.max_records.get_or_insert(0))?;
        stated(
            codec,
            "max_records_shared_with",
            (&mut io.max_records_shared_with, -1),
            Field::walk,
        )?;
        codec.field("array_size", &mut io.array_size)?;
        codec.field("allow_sparse_nodes", &mut io.allow_sparse_nodes)?;
    }
    if aligned {
        codec.field("record_alignment", &mut record.alignment)?;
    }
    io.record = (record != NodeRecordType::default()).then_some(record);
    Ok(())
}
