//! What each stage may take and give, across its signatures or in its payload.

use dxil_container::{InterpolationMode, SemanticKind, ShaderKind};
use dxil_shader::semantics::SignatureKind::{self, Input, Output, PatchConstant};

use super::entry::{Entry, fail};
use super::signatures;
use crate::validate::Rule;

const MAX_GEOMETRY_SCALARS: u64 = 1024;
const MAX_MESH_ROWS: u64 = 32;
const MAX_MESH_OUTPUT_SIZE: u64 = 32 * 1024;
const MAX_MESH_TOTAL_SIZE: u64 = 47 * 1024;

pub(super) fn check(entry: &Entry) {
    if entry.stage.is_ray_tracing() {
        check_no_signatures(entry, Rule::SM_RAY_SHADER_SIGNATURES);
        return check_ray_arguments(entry);
    }
    for signature in SignatureKind::ALL {
        signatures::check(entry, signature);
    }
    match entry.stage {
        ShaderKind::COMPUTE => check_no_signatures(entry, Rule::SM_CS_NO_SIGNATURES),
        ShaderKind::PIXEL => check_pixel(entry),
        ShaderKind::GEOMETRY => check_geometry(entry),
        ShaderKind::MESH => check_mesh(entry),
        _ => {}
    }
}

fn check_no_signatures(entry: &Entry, rule: Rule) {
    if let Some(element) = SignatureKind::ALL
        .into_iter()
        .flat_map(|it| entry.elements(it))
        .next()
    {
        report!(
            entry.cx,
            rule,
            entry.place(),
            "there is {element}, and the {} stage has no signatures",
            entry.stage
        );
    }
}

fn check_ray_arguments(entry: &Entry) {
    let (cx, properties) = (entry.cx, entry.properties);
    let (payload, attributes) = (properties.ray_payload_size, properties.ray_attribute_size);
    let declared: &[_] = match entry.stage {
        ShaderKind::ANY_HIT | ShaderKind::CLOSEST_HIT => {
            &[("payload", payload), ("attribute", attributes)]
        }
        ShaderKind::MISS => &[("payload", payload)],
        ShaderKind::CALLABLE => &[("parameter", payload)],
        _ => &[],
    };
    let parameters = entry.function.map_or(&[][..], |it| {
        cx.module[cx.module[it].value_type].parameters()
    });
    for (&(what, declared), &ty) in declared.iter().zip(parameters) {
        let (size, declared) = (
            cx.layout.size_of(cx.module[ty].pointee().unwrap_or(ty)),
            declared.unwrap_or(0),
        );
        if size.min(u32::MAX.into()) > declared.into() {
            fail!(
                entry,
                SM_RAY_SHADER_PAYLOAD_SIZE,
                "the {what} struct has {size} bytes, and {declared} are declared"
            );
        }
    }
}

fn check_pixel(entry: &Entry) {
    for output in entry.elements(Output) {
        if !output.is_allowed() {
            fail!(
                entry,
                SM_PS_OUTPUT_SEMANTIC,
                "{output} is not a render target, a depth, the coverage or the stencil reference"
            );
        }
    }
    let depth = entry.elements(Output).find(|it| it.is_depth());
    let Some(depth) = depth.filter(|it| it.kind != SemanticKind::DEPTH) else {
        return;
    };
    let runs_per_sample = entry.elements(Input).any(|it| {
        it.kind == SemanticKind::SAMPLE_INDEX
            || matches!(
                it.interpolation,
                InterpolationMode::LINEAR_SAMPLE | InterpolationMode::LINEAR_NOPERSPECTIVE_SAMPLE
            )
    });
    let position = entry
        .elements(Input)
        .find(|it| it.kind == SemanticKind::POSITION);
    match position.map(|it| it.interpolation) {
        None
        | Some(InterpolationMode::UNDEFINED | InterpolationMode::LINEAR_NOPERSPECTIVE_CENTROID) => {
        }
        Some(_) if runs_per_sample => {}
        Some(mode) => fail!(
            entry,
            SM_PS_CONSISTENT_INTERP,
            "SV_Position has {mode} interpolation, and {depth} calls for \
             LinearNoperspectiveCentroid or LinearNoperspectiveSample"
        ),
    }
}

fn check_geometry(entry: &Entry) {
    let vertices = entry
        .properties
        .geometry
        .as_ref()
        .map_or(0, |it| it.max_vertex_count);
    let scalars = entry.scalars(Output);
    let total = scalars.saturating_mul(vertices.into());
    if total > MAX_GEOMETRY_SCALARS {
        fail!(
            entry,
            SM_GS_TOTAL_OUTPUT_VERTEX_DATA_RANGE,
            "{vertices} vertices of {scalars} scalars make {total}, and may make \
             {MAX_GEOMETRY_SCALARS}"
        );
    }
}

fn check_mesh(entry: &Entry) {
    let rows = |signature| {
        entry
            .elements(signature)
            .map(|it| u64::from(it.end_row()))
            .max()
            .unwrap_or(0)
    };
    let (vertex_rows, primitive_rows) = (rows(Output), rows(PatchConstant));
    entry.check_count(
        Rule::SM_MESH_VSIG_ROW_COUNT,
        "registers of vertex outputs",
        vertex_rows,
        0..=MAX_MESH_ROWS,
    );
    entry.check_count(
        Rule::SM_MESH_PSIG_ROW_COUNT,
        "registers of primitive outputs",
        primitive_rows,
        0..=MAX_MESH_ROWS,
    );
    entry.check_count(
        Rule::SM_MESH_TOTAL_SIG_ROW_COUNT,
        "registers of vertex and primitive outputs",
        vertex_rows + primitive_rows,
        0..=MAX_MESH_ROWS,
    );

    // Room is set aside for whole batches of 32, and for four bytes a scalar.
    let state = entry.properties.mesh.clone().unwrap_or_default();
    let size = |signature, count: u32| {
        entry
            .scalars(signature)
            .saturating_mul(4 * u64::from(count).next_multiple_of(32))
    };
    let outputs = size(Output, state.max_vertex_count)
        .saturating_add(size(PatchConstant, state.max_primitive_count));
    entry.check_count(
        Rule::SM_MESH_SHADER_OUTPUT_SIZE,
        "bytes of outputs",
        outputs,
        0..=MAX_MESH_OUTPUT_SIZE,
    );
    entry.check_count(
        Rule::SM_MESH_SHADER_IN_OUT_SIZE,
        "bytes of payload and outputs",
        outputs.saturating_add(state.payload_size.into()),
        0..=MAX_MESH_TOTAL_SIZE,
    );
}
