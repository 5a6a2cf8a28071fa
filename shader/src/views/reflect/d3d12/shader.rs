//! `ID3D12ShaderReflection`.

use super::writer::{NULL, Writer};
use super::{Subject, signatures};
use crate::metadata::EntryProperties;
use crate::{Program, reflect::build::compiler};
use dxil_base::{Result, put};
use dxil_container::{InputPrimitive, ShaderKind, TessellatorDomain};

/// Each figure, and the compiler's counters that it is the sum of.
const FIGURES: [(&str, &[&str]); 17] = [
    ("InstructionCount", &["insts"]),
    (
        "TempArrayCount",
        &[
            "array_local_bytes",
            "array_static_bytes",
            "array_tgsm_bytes",
        ],
    ),
    ("DynamicFlowControlCount", &["branches"]),
    (
        "ArrayInstructionCount",
        &["array_local_ldst", "array_static_ldst", "array_tgsm_ldst"],
    ),
    ("TextureNormalInstructions", &["tex_norm"]),
    ("TextureLoadInstructions", &["tex_load"]),
    ("TextureCompInstructions", &["tex_cmp"]),
    ("TextureBiasInstructions", &["tex_bias"]),
    ("TextureGradientInstructions", &["tex_grad"]),
    ("FloatInstructionCount", &["floats"]),
    ("IntInstructionCount", &["ints"]),
    ("UintInstructionCount", &["uints"]),
    ("CutInstructionCount", &["gs_cut"]),
    ("EmitInstructionCount", &["gs_emit"]),
    ("cBarrierInstructions", &["barrier"]),
    ("cInterlockedInstructions", &["atomic"]),
    ("cTextureStoreInstructions", &["tex_store"]),
];

const TOPOLOGIES: [&str; 14] = [
    "UNDEFINED",
    "POINTLIST",
    "LINELIST",
    "LINESTRIP",
    "TRIANGLELIST",
    "TRIANGLESTRIP",
    "",
    "",
    "",
    "",
    "LINELIST_ADJ",
    "LINESTRIP_ADJ",
    "TRIANGLELIST_ADJ",
    "TRIANGLESTRIP_ADJ",
];
const PRIMITIVES: [&str; 8] = [
    "UNDEFINED",
    "POINT",
    "LINE",
    "TRIANGLE",
    "",
    "",
    "LINE_ADJ",
    "TRIANGLE_ADJ",
];
const OUTPUTS: [&str; 5] = ["UNDEFINED", "POINT", "LINE", "TRIANGLE_CW", "TRIANGLE_CCW"];
const PARTITIONINGS: [&str; 5] = [
    "UNDEFINED",
    "INTEGER",
    "POW2",
    "FRACTIONAL_ODD",
    "FRACTIONAL_EVEN",
];
const DOMAINS: [&str; 4] = ["UNDEFINED", "ISOLINE", "TRI", "QUAD"];

pub(super) fn write(subject: &Subject, to: &mut Writer) -> Result<()> {
    let (program, module) = (subject.program, subject.program.module());
    let (stage, model) = program.shader_model()?;
    let properties = &program.main_entry_point()?.properties;
    let lists = signatures::all(program)?;
    let hull_domain = properties.hull.as_ref().map(|it| it.domain);
    let domain = hull_domain.or(properties.domain.as_ref().map(|it| it.domain));
    let domain = domain.unwrap_or_default();
    to.section("ID3D12ShaderReflection:", |to| {
        to.section("D3D12_SHADER_DESC:", |to| {
            to.version(stage, model);
            to.text("Creator", compiler(module).unwrap_or(NULL));
            to.number("Flags", 0);
            to.count("ConstantBuffers", subject.buffers.len());
            to.count("BoundResources", subject.resources.len());
            to.count("InputParameters", lists[0].len());
            to.count("OutputParameters", lists[1].len());
            write_stage(stage, properties, domain, lists[2].len(), to);
            write_figures(program, to)
        })?;
        for (which, list) in ["Input", "Output", "PatchConstant"].iter().zip(&lists) {
            let heading = format!("{which}Parameter Elements: {}", list.len());
            to.list(&heading, list, |to, it| it.write(module, domain, to))?;
        }
        let every = |count| Vec::from_iter(0..count);
        let (buffers, resources) = (subject.buffers.len(), subject.resources.len());
        subject.write_bound(&every(buffers), &every(resources), to)
    })
}

fn write_stage(
    stage: ShaderKind,
    properties: &EntryProperties,
    domain: TessellatorDomain,
    patch_constants: usize,
    to: &mut Writer,
) {
    match stage {
        ShaderKind::GEOMETRY => {
            let state = properties.geometry.clone().unwrap_or_default();
            to.number("cGSInstanceCount", state.instance_count);
            to.number("GSMaxOutputVertexCount", state.max_vertex_count);
            let topology = state.output_topology.0;
            to.enumerated(
                "GSOutputTopology",
                "D3D_PRIMITIVE_TOPOLOGY_",
                &TOPOLOGIES,
                topology,
            );
            write_primitive(state.input_primitive, to);
        }
        ShaderKind::HULL => {
            let state = properties.hull.clone().unwrap_or_default();
            to.count("PatchConstantParameters", patch_constants);
            to.number("cControlPoints", state.output_control_points);
            let before_patches = InputPrimitive::TRIANGLE_WITH_ADJACENCY.0;
            write_primitive(
                InputPrimitive(before_patches.wrapping_add(state.input_control_points)),
                to,
            );
            let (output, rounding) = (state.output_primitive.0, state.partitioning.0);
            to.enumerated(
                "HSOutputPrimitive",
                "D3D_TESSELLATOR_OUTPUT_",
                &OUTPUTS,
                output,
            );
            to.enumerated(
                "HSPartitioning",
                "D3D_TESSELLATOR_PARTITIONING_",
                &PARTITIONINGS,
                rounding,
            );
        }
        ShaderKind::DOMAIN => {
            let state = properties.domain.clone().unwrap_or_default();
            to.count("PatchConstantParameters", patch_constants);
            to.number("cControlPoints", state.input_control_points);
        }
        ShaderKind::MESH => {
            let line = to.start("PatchConstantParameters");
            put!(
                line,
                ": {patch_constants} (output primitive parameters for mesh shader)\n"
            );
        }
        _ => {}
    }
    if matches!(stage, ShaderKind::HULL | ShaderKind::DOMAIN) {
        to.enumerated(
            "TessellatorDomain",
            "D3D_TESSELLATOR_DOMAIN_",
            &DOMAINS,
            domain.0,
        );
    }
}

fn write_primitive(primitive: InputPrimitive, to: &mut Writer) {
    let (label, prefix) = ("InputPrimitive", "D3D_PRIMITIVE_");
    match primitive.control_points() {
        Some(count) => to.constant(label, prefix, &format!("{count}_CONTROL_POINT_PATCH")),
        None => to.enumerated(label, prefix, &PRIMITIVES, primitive.0),
    }
}

fn write_figures(program: &Program, to: &mut Writer) -> Result<()> {
    let (module, counters) = (program.module(), program.counters()?);
    let counter = |name: &&str| {
        counters
            .iter()
            .rfind(|it| &module[it.name] == name.as_bytes())
    };
    for (label, names) in FIGURES {
        let values = names.iter().filter_map(counter).map(|it| it.value);
        to.number(label, values.fold(0, u32::wrapping_add));
    }
    Ok(())
}
