//! The PSV0 that a module calls for.

use dxil_base::Result;
use dxil_bitcode::ir::DataLayout;
use dxil_container::{
    InterpolationMode, PrimitiveTopology, ResourceClass, ResourceKind, SemanticKind, ShaderKind,
    psv::{self, BindingFlags, BindingType, Psv, Source, StageInfo, Target},
};

use super::{group_shared::group_shared_bytes, listed::listed_resources};
use super::{needs::Needs, record::build, signature::register_type};
use crate::{
    Program,
    metadata::{EntryProperties, ResourceType, ShaderFlags, SignatureElement, ViewIdState},
    semantics::{SignatureKind, SignaturePoint},
};

/// The words of a view ID state that are counts: of inputs, of four streams and of patch constants.
const VIEW_ID_COUNTS: usize = 6;

/// What PSV0 must hold for a program that is not a library.
pub fn pipeline_state<'a>(program: &'a Program, needs: &Needs) -> Result<Psv<'a>> {
    let (module, entry) = (program.module(), program.main_entry_point()?);
    let (stage, validator) = (program.shader_model()?.0, program.validator_version()?);
    let properties = &entry.properties;
    let mut psv = Psv::for_validator(validator);
    let version = psv.info.version();

    for (resource, atomic64) in listed_resources(program.resources()?, needs) {
        let mut record = build!(psv::Resource {
            binding_type: binding_type(&resource.ty),
            space: resource.binding.space,
            lower_bound: resource.binding.lower_bound,
            upper_bound: resource.binding.upper_bound(),
        });
        if psv.has_resource_kinds() {
            record.kind = resource.ty.kind;
            record.flags.set(BindingFlags::USED_BY_ATOMIC64, atomic64);
        }
        psv.resources.push(record);
    }

    let signatures = SignatureKind::ALL.map(|which| {
        let point = SignaturePoint::of(stage, which);
        let record = |element: &SignatureElement| {
            let kind = point.effective_kind(element.kind);
            let allocated = element.is_allocated();
            build!(psv::Element {
                name: if kind == SemanticKind::ARBITRARY {
                    &module[element.name]
                } else {
                    &[]
                },
                indices: element.row_indices(kind).to_vec(),
                allocated,
                start_row: if allocated {
                    element.start_row as u8
                } else {
                    0
                },
                start_column: if allocated {
                    element.start_column as u8 & 3
                } else {
                    0
                },
                columns: element.columns & 0xf,
                kind,
                component_type: register_type(element.component_type, validator),
                interpolation: element.interpolation,
                dynamic_index_mask: element.properties.dynamic_mask as u8 & 0xf,
                stream: element.properties.stream as u8 & 3,
            })
        };
        entry
            .signatures
            .of(which)
            .iter()
            .map(record)
            .collect::<Vec<_>>()
    });

    let shared_bytes =
        || group_shared_bytes(module, &DataLayout::new(module), module.globals.iter());
    let patch_constant_vectors = vectors(&entry.signatures.patch_constants, 0);
    let info = &mut psv.info;
    info.set_stage(stage_info(
        stage,
        properties,
        &signatures,
        patch_constant_vectors,
        shared_bytes,
    ));
    if let (ShaderKind::COMPUTE, [least @ (1..), most, _]) = (stage, properties.wave_sizes()) {
        info.wave_lanes = [least, if most == 0 { least } else { most }];
    }
    if version >= 2
        && matches!(
            stage,
            ShaderKind::COMPUTE | ShaderKind::MESH | ShaderKind::AMPLIFICATION
        )
    {
        info.threads = properties.threads().unwrap_or_default();
        info.group_shared_bytes = if version >= 4 { shared_bytes() } else { 0 };
    }
    if version >= 3 {
        info.entry_name = &module[entry.name];
    }
    if version >= 1 {
        info.kind = stage;
        info.uses_view_id = properties.flags.contains(ShaderFlags::VIEW_ID).into();
        info.input_vectors = vectors(&entry.signatures.inputs, 0);
        info.output_vectors = [0, 1, 2, 3].map(|stream| vectors(&entry.signatures.outputs, stream));
        [psv.inputs, psv.outputs, psv.patch_constants] = signatures;
        psv.dependencies = dependencies(program, &psv)?;
    }
    Ok(psv)
}

fn binding_type(ty: &ResourceType) -> BindingType {
    match (ty.kind, ty.class == ResourceClass::UAV) {
        (ResourceKind::SAMPLER, _) => BindingType::SAMPLER,
        (ResourceKind::CBUFFER, _) => BindingType::CBV,
        (ResourceKind::STRUCTURED_BUFFER, true) if ty.has_counter => {
            BindingType::UAV_STRUCTURED_WITH_COUNTER
        }
        (ResourceKind::STRUCTURED_BUFFER, true) => BindingType::UAV_STRUCTURED,
        (ResourceKind::STRUCTURED_BUFFER, false) => BindingType::SRV_STRUCTURED,
        (ResourceKind::RAW_BUFFER, true) => BindingType::UAV_RAW,
        (ResourceKind::RAW_BUFFER, false) | (ResourceKind::RT_ACCELERATION_STRUCTURE, _) => {
            BindingType::SRV_RAW
        }
        (_, true) => BindingType::UAV_TYPED,
        (_, false) => BindingType::SRV_TYPED,
    }
}

/// The registers that one stream of a signature reaches to.
fn vectors(elements: &[SignatureElement], stream: u32) -> u8 {
    let placed = elements
        .iter()
        .filter(|it| it.is_allocated() && it.properties.stream == stream);
    placed
        .map(|it| (it.start_row as u32).wrapping_add(it.rows))
        .max()
        .unwrap_or(0) as u8
}

fn stage_info(
    stage: ShaderKind,
    properties: &EntryProperties,
    [inputs, outputs, _]: &[Vec<psv::Element>; 3],
    patch_constant_vectors: u8,
    shared_bytes: impl Fn() -> u32,
) -> StageInfo {
    let writes = |kinds: &[SemanticKind]| outputs.iter().any(|output| kinds.contains(&output.kind));
    let writes_position = writes(&[SemanticKind::POSITION]);
    match stage {
        ShaderKind::VERTEX => StageInfo::Vertex { writes_position },
        ShaderKind::HULL => {
            let state = properties.hull.clone().unwrap_or_default();
            StageInfo::Hull {
                input_control_points: state.input_control_points,
                output_control_points: state.output_control_points,
                domain: state.domain,
                output_primitive: state.output_primitive,
                patch_constant_vectors,
            }
        }
        ShaderKind::DOMAIN => {
            let state = properties.domain.clone().unwrap_or_default();
            StageInfo::Domain {
                input_control_points: state.input_control_points,
                writes_position,
                domain: state.domain,
                patch_constant_vectors,
            }
        }
        ShaderKind::GEOMETRY => {
            let state = properties.geometry.clone().unwrap_or_default();
            // The runtime expects stream 0 even of a shader that emits nothing.
            let (output_topology, stream_mask) =
                match (state.output_topology, state.stream_mask & 0xf) {
                    (PrimitiveTopology::UNDEFINED, _) | (_, 0) => (PrimitiveTopology::UNDEFINED, 1),
                    stated => stated,
                };
            StageInfo::Geometry {
                input_primitive: state.input_primitive,
                output_topology,
                stream_mask,
                writes_position,
                max_vertices: state.max_vertex_count as u16,
            }
        }
        ShaderKind::PIXEL => StageInfo::Pixel {
            writes_depth: writes(&[
                SemanticKind::DEPTH,
                SemanticKind::DEPTH_LESS_EQUAL,
                SemanticKind::DEPTH_GREATER_EQUAL,
            ]),
            sample_frequency: inputs.iter().any(|input| {
                input.kind == SemanticKind::SAMPLE_INDEX
                    || matches!(
                        input.interpolation,
                        InterpolationMode::LINEAR_SAMPLE
                            | InterpolationMode::LINEAR_NOPERSPECTIVE_SAMPLE
                    )
            }),
        },
        ShaderKind::MESH => {
            let state = properties.mesh.clone().unwrap_or_default();
            StageInfo::Mesh {
                group_shared_bytes: shared_bytes(),
                view_dependent_bytes: 0,
                payload_size: state.payload_size,
                max_vertices: state.max_vertex_count as u16,
                max_primitives: state.max_primitive_count as u16,
                primitive_vectors: patch_constant_vectors,
                topology: state.output_topology,
            }
        }
        ShaderKind::AMPLIFICATION => StageInfo::Amplification {
            payload_size: properties
                .amplification
                .as_ref()
                .map_or(0, |state| state.payload_size),
        },
        _ => StageInfo::None,
    }
}

/// The module's view ID state, whose tables end at the last component and not the last register.
fn dependencies(program: &Program, psv: &Psv) -> Result<Vec<psv::Dependency>> {
    let mut tables: Vec<_> = psv.info.blank_dependencies().collect();
    if tables.is_empty() {
        return Ok(tables);
    }
    // DXC takes a state that ends too soon. What is missing counts as no dependency.
    let padded;
    let state = match program.view_id_state() {
        Ok(state) => state.unwrap_or_default(),
        Err(fault) => {
            let most = tables.iter().map(|table| table.masks.len()).sum::<usize>() + VIEW_ID_COUNTS;
            padded = [program.view_id_words()?, &vec![0; most][..]].concat();
            ViewIdState::parse(&padded, psv.info.kind, psv.info.uses_view_id != 0)
                .map_err(|_| fault)?
        }
    };
    for table in &mut tables {
        let stated = match (table.source, table.target) {
            (Source::ViewId | Source::Inputs, Target::Outputs(stream)) => {
                &state.streams[usize::from(stream)]
            }
            _ => &state.patch_constants,
        };
        let words = if table.source == Source::ViewId {
            stated.view_id_mask
        } else {
            stated.table
        };
        table
            .masks
            .iter_mut()
            .zip(words)
            .for_each(|(mask, &word)| *mask = word);
    }
    Ok(tables)
}
