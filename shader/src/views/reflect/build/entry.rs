//! Entry points, with their signatures and the properties of their stages.

use super::{names, non_zero, pipeline};
use crate::metadata::{self, EntryProperties, NodeIo, ShaderFlags};
use crate::reflect::{
    DispatchGridField, EntryPoint, Node, NodeId, NodePort, SignatureElement, WaveSize,
    budget::Budget,
};
use crate::{Program, names::unmangled, root_signatures};
use dxil_base::Result;
use dxil_bitcode::ir::Module;
use dxil_container::{NodeIoFlags, ShaderKind};
use rustc_hash::FxHashMap;

struct Entries<'a> {
    program: &'a Program,
    module: &'a Module,
    budget: &'a Budget,
}

pub(super) fn all(
    program: &Program,
    described: &Program,
    budget: &Budget,
) -> Result<Vec<EntryPoint>> {
    let module = program.module();
    let entries = Entries {
        program,
        module,
        budget,
    };
    if program.is_high_level() {
        // Signatures are not packed until the module is lowered.
        let functions = program.function_properties()?.iter().map(|entry| {
            let name = entry.function.map_or(&[][..], |it| module.name(it));
            let stage = entry.properties.kind.unwrap_or(ShaderKind::INVALID);
            entries.entry_point(name, stage, &entry.properties)
        });
        return functions.collect();
    }
    let in_reflection: FxHashMap<_, _> = root_signatures::of_entry_points(described)?.collect();
    let shaders = program.shaders()?.map(|(stage, entry)| {
        let mut result = entries.entry_point(&module[entry.name], stage, &entry.properties)?;
        if let (None, Some(bytes)) = (
            &result.root_signature,
            in_reflection.get(&module[entry.name]),
        ) {
            let place = format_args!("entry point {}", result.name.escape_debug());
            result.root_signature = pipeline::in_metadata(described, bytes, place, budget)?;
        }
        let signatures = &entry.signatures;
        result.inputs = entries.signature(&signatures.inputs)?;
        result.outputs = entries.signature(&signatures.outputs)?;
        let third = Some(entries.signature(&signatures.patch_constants)?);
        match stage {
            ShaderKind::HULL | ShaderKind::DOMAIN => result.patch_constants = third,
            ShaderKind::MESH => result.primitives = third,
            _ => {}
        }
        Ok(result)
    });
    shaders.collect()
}

impl Entries<'_> {
    fn entry_point(
        &self,
        name: &[u8],
        stage: ShaderKind,
        properties: &EntryProperties,
    ) -> Result<EntryPoint> {
        let name = self.budget.text(unmangled(name))?;
        let [min, max, preferred] = properties.wave_sizes();
        let early = properties
            .flags
            .contains(ShaderFlags::FORCE_EARLY_DEPTH_STENCIL);
        let unknown_tags: Vec<_> = properties.unknown.iter().map(|it| it.tag).collect();
        let place = format_args!("entry point {}", name.escape_debug());
        let root_signature =
            pipeline::in_metadata(self.program, &properties.root_signature, place, self.budget)?;
        let mut entry = EntryPoint {
            name,
            stage,
            threads: properties.threads(),
            wave_size: non_zero(min).map(|min| WaveSize {
                min,
                max: non_zero(max).unwrap_or(min),
                preferred: non_zero(preferred),
            }),
            group_shared_limit: properties.group_shared_limit,
            early_depth_stencil: (stage == ShaderKind::PIXEL).then_some(early),
            payload_size: properties.ray_payload_size,
            attribute_size: properties.ray_attribute_size,
            node: (stage == ShaderKind::NODE)
                .then(|| self.node(properties))
                .transpose()?,
            root_signature,
            unknown_tags: Some(unknown_tags).filter(|tags| !tags.is_empty()),
            ..EntryPoint::default()
        };
        self.add_stage_state(properties, &mut entry)?;
        Ok(entry)
    }

    fn add_stage_state(&self, properties: &EntryProperties, entry: &mut EntryPoint) -> Result<()> {
        if let Some(state) = &properties.geometry {
            entry.input_primitive = Some(match state.input_primitive.control_points() {
                Some(count) => format!("ControlPointPatch{count}"),
                None => state.input_primitive.to_string(),
            });
            entry.max_vertices = Some(state.max_vertex_count);
            entry.output_topology = Some(state.output_topology.to_string());
            entry.stream_mask = Some(state.stream_mask);
            entry.instances = Some(state.instance_count);
        }
        if let Some(state) = &properties.domain {
            entry.domain = Some(state.domain.to_string());
            entry.input_control_points = Some(state.input_control_points);
        }
        if let Some(state) = &properties.hull {
            entry.domain = Some(state.domain.to_string());
            entry.partitioning = Some(state.partitioning.to_string());
            entry.output_topology = Some(state.output_primitive.to_string());
            entry.input_control_points = Some(state.input_control_points);
            entry.output_control_points = Some(state.output_control_points);
            entry.max_tess_factor = Some(state.max_tess_factor);
            if let Some(function) = state.patch_constant_function {
                let name = unmangled(self.module.name(function));
                entry.patch_constant_function = Some(self.budget.text(name)?);
            }
        }
        if let Some(state) = &properties.mesh {
            entry.max_vertices = Some(state.max_vertex_count);
            entry.max_primitives = Some(state.max_primitive_count);
            entry.output_topology = Some(state.output_topology.to_string());
            entry.payload_size = Some(state.payload_size);
        }
        if let Some(state) = &properties.amplification {
            entry.payload_size = Some(state.payload_size);
        }
        Ok(())
    }

    fn signature(&self, elements: &[metadata::SignatureElement]) -> Result<Vec<SignatureElement>> {
        let states_usage = self.program.validator_version()?.at_least(1, 5);
        let elements = elements.iter().map(|element| {
            let used = element
                .properties
                .usage_mask
                .unbounded_shl(element.first_column());
            Ok(SignatureElement {
                semantic: self.budget.text(&self.module[element.name])?,
                indices: element.indices.clone(),
                system_value: element.kind.to_string(),
                component_type: element.component_type.to_string(),
                interpolation: element.interpolation.to_string(),
                rows: element.rows,
                columns: element.columns.into(),
                register: element.is_allocated().then_some(element.start_row as u32),
                mask: element.mask(),
                used_mask: states_usage.then_some(used),
                stream: element.properties.stream,
            })
        });
        elements.collect()
    }

    fn node(&self, properties: &EntryProperties) -> Result<Node> {
        let ports = |list: &[NodeIo]| list.iter().map(|io| self.port(io)).collect::<Result<_>>();
        let table_index = properties.local_root_arguments_table_index;
        Ok(Node {
            launch: properties.launch.unwrap_or_default().to_string(),
            is_program_entry: properties.is_program_entry,
            inputs: ports(&properties.node_inputs)?,
            outputs: ports(&properties.node_outputs)?,
            id: self.node_id(&properties.node_id)?,
            shares_input_of: self.node_id(&properties.shares_input_of)?,
            local_root_arguments_table_index: table_index.and_then(|it| it.try_into().ok()),
            dispatch_grid: properties.dispatch_grid,
            max_dispatch_grid: properties.max_dispatch_grid,
            max_recursion_depth: non_zero(properties.max_recursion_depth),
        })
    }

    fn node_id(&self, id: &Option<metadata::NodeId>) -> Result<Option<NodeId>> {
        let Some(id) = id else { return Ok(None) };
        let name = self.budget.stated_text(&self.module[id.name])?;
        Ok(name.map(|name| NodeId {
            name,
            index: id.index,
        }))
    }

    fn port(&self, io: &NodeIo) -> Result<NodePort> {
        let (kind, record) = (io.flags.kind(), io.record.as_ref());
        let grid = record.and_then(|record| record.dispatch_grid.as_ref());
        let is_array = io.flags.contains(NodeIoFlags::NODE_ARRAY);
        Ok(NodePort {
            kind: kind.to_string(),
            flags: names(io.flags.without(NodeIoFlags(kind.0)).iter()),
            target: self.node_id(&io.output_id)?,
            record_size: record.map(|record| record.size),
            record_alignment: record.and_then(|record| non_zero(record.alignment)),
            dispatch_grid: grid.map(|grid| DispatchGridField {
                offset: grid.offset,
                component_type: grid.component_type.to_string(),
                components: grid.components,
            }),
            max_records: io.max_records,
            max_records_shared_with: io.max_records_shared_with.and_then(|it| it.try_into().ok()),
            array_size: is_array.then_some(io.array_size),
            allows_sparse_nodes: (io.flags.contains(NodeIoFlags::OUTPUT))
                .then_some(io.allow_sparse_nodes),
        })
    }
}
