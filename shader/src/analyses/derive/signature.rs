//! The signature parts that a module calls for.

use dxil_base::{Result, limits::SEMANTIC_NAMES_SIZE};
use dxil_container::{
    ComponentType, SemanticKind, TessellatorDomain, Version,
    signature::{Builder, MinPrecision, RegisterType, Signature, SystemValue},
};

use crate::{
    Program,
    metadata::{EntryPoint, ShaderFlags},
    semantics::{Interpretation, SignatureKind, SignaturePoint, system_value_name},
};

/// What ISG1, OSG1 or PSG1 must hold for a program that is not a library.
pub fn signature(program: &Program, which: SignatureKind) -> Result<Signature<'_>> {
    let (stage, validator) = (program.shader_model()?.0, program.validator_version()?);
    let entry = program.main_entry_point()?;
    let point = SignaturePoint::of(stage, which);
    let is_input = which == SignatureKind::Input || point == SignaturePoint::DS_IN;
    let is_native = entry
        .properties
        .flags
        .contains(ShaderFlags::NATIVE_LOW_PRECISION);

    let (mut builder, mut names_size) = (Builder::default(), 0usize);
    for element in entry.signatures.of(which) {
        let rows = element.indices.len().max(1);
        names_size =
            names_size.saturating_add(rows.saturating_mul(program.module()[element.name].len()));
        SEMANTIC_NAMES_SIZE.check(names_size)?;
        let kind = point.effective_kind(element.kind);
        // Before validator 1.7 only the names of system values were shared.
        let mut row = match system_value_name(kind) {
            Some(name) => builder.name(name.as_bytes(), true),
            None => builder.name(&program.module()[element.name], validator.at_least(1, 7)),
        };
        if matches!(
            point.interpretation(kind),
            Interpretation::NotAvailable | Interpretation::NotInSignature
        ) {
            continue;
        }

        let start = if element.is_allocated() {
            (element.start_column as u8).min(3)
        } else {
            0
        };
        let used = (element.properties.usage_mask << start) as u8;
        row.stream = element.properties.stream;
        row.system_value = system_value(kind, domain(entry));
        row.component_type = register_type(element.component_type, validator);
        row.register = element.start_row as u32;
        row.mask = 0xf >> 4u8.saturating_sub(element.columns) << start & 0xf;
        row.usage = match (validator.at_least(1, 5), is_input) {
            (true, true) => used,
            (true, false) => !used & 0xf,
            (false, true) => 0,
            (false, false) => !row.mask,
        };
        row.min_precision = match element.component_type {
            _ if is_native => MinPrecision::DEFAULT,
            ComponentType::I16 => MinPrecision::SINT16,
            ComponentType::U16 => MinPrecision::UINT16,
            ComponentType::F16 => MinPrecision::FLOAT16,
            _ => MinPrecision::DEFAULT,
        };
        for &index in element.row_indices(kind) {
            row.index = index;
            builder.push(row);
            row.register = row.register.wrapping_add(element.is_allocated().into());
            if row.system_value == SystemValue::LINE_DENSITY_TESS_FACTOR {
                row.system_value = SystemValue::LINE_DETAIL_TESS_FACTOR;
            }
        }
    }
    Ok(builder.finish(validator.at_least(1, 7)))
}

pub(super) fn register_type(component_type: ComponentType, validator: Version) -> RegisterType {
    match component_type {
        ComponentType::I1 if validator.at_least(1, 5) => RegisterType::UINT32,
        ComponentType::I16 => RegisterType::SINT16,
        ComponentType::U16 => RegisterType::UINT16,
        ComponentType::I32 => RegisterType::SINT32,
        ComponentType::U32 => RegisterType::UINT32,
        ComponentType::I64 => RegisterType::SINT64,
        ComponentType::U64 => RegisterType::UINT64,
        ComponentType::F16 => RegisterType::FLOAT16,
        ComponentType::F32 => RegisterType::FLOAT32,
        ComponentType::F64 => RegisterType::FLOAT64,
        _ => RegisterType::UNKNOWN,
    }
}

fn domain(entry: &EntryPoint) -> TessellatorDomain {
    let hull = entry.properties.hull.as_ref().map(|state| state.domain);
    hull.or(entry.properties.domain.as_ref().map(|state| state.domain))
        .unwrap_or_default()
}

fn system_value(kind: SemanticKind, domain: TessellatorDomain) -> SystemValue {
    match (kind, domain) {
        (SemanticKind::VERTEX_ID, _) => SystemValue::VERTEX_ID,
        (SemanticKind::INSTANCE_ID, _) => SystemValue::INSTANCE_ID,
        (SemanticKind::POSITION, _) => SystemValue::POSITION,
        (SemanticKind::RENDER_TARGET_ARRAY_INDEX, _) => SystemValue::RENDER_TARGET_ARRAY_INDEX,
        (SemanticKind::VIEWPORT_ARRAY_INDEX, _) => SystemValue::VIEWPORT_ARRAY_INDEX,
        (SemanticKind::CLIP_DISTANCE, _) => SystemValue::CLIP_DISTANCE,
        (SemanticKind::CULL_DISTANCE, _) => SystemValue::CULL_DISTANCE,
        (SemanticKind::PRIMITIVE_ID, _) => SystemValue::PRIMITIVE_ID,
        (SemanticKind::SAMPLE_INDEX, _) => SystemValue::SAMPLE_INDEX,
        (SemanticKind::IS_FRONT_FACE, _) => SystemValue::IS_FRONT_FACE,
        (SemanticKind::COVERAGE, _) => SystemValue::COVERAGE,
        (SemanticKind::INNER_COVERAGE, _) => SystemValue::INNER_COVERAGE,
        (SemanticKind::TARGET, _) => SystemValue::TARGET,
        (SemanticKind::DEPTH, _) => SystemValue::DEPTH,
        (SemanticKind::DEPTH_LESS_EQUAL, _) => SystemValue::DEPTH_LESS_EQUAL,
        (SemanticKind::DEPTH_GREATER_EQUAL, _) => SystemValue::DEPTH_GREATER_EQUAL,
        (SemanticKind::STENCIL_REF, _) => SystemValue::STENCIL_REF,
        (SemanticKind::BARYCENTRICS, _) => SystemValue::BARYCENTRICS,
        (SemanticKind::SHADING_RATE, _) => SystemValue::SHADING_RATE,
        (SemanticKind::CULL_PRIMITIVE, _) => SystemValue::CULL_PRIMITIVE,
        (SemanticKind::TESS_FACTOR, TessellatorDomain::ISOLINE) => {
            SystemValue::LINE_DENSITY_TESS_FACTOR
        }
        (SemanticKind::TESS_FACTOR, TessellatorDomain::TRI) => SystemValue::TRI_EDGE_TESS_FACTOR,
        (SemanticKind::TESS_FACTOR, TessellatorDomain::QUAD) => SystemValue::QUAD_EDGE_TESS_FACTOR,
        (SemanticKind::INSIDE_TESS_FACTOR, TessellatorDomain::TRI) => {
            SystemValue::TRI_INSIDE_TESS_FACTOR
        }
        (SemanticKind::INSIDE_TESS_FACTOR, TessellatorDomain::QUAD) => {
            SystemValue::QUAD_INSIDE_TESS_FACTOR
        }
        _ => SystemValue::UNDEFINED,
    }
}
