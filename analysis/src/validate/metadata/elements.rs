//! One signature element by itself: its name, type, interpolation and place.

use dxil_container::{
    ComponentType, InterpolationMode, PrimitiveTopology, SemanticKind, ShaderKind,
};

use dxil_shader::semantics::{Interpretation, SignatureKind, SignaturePoint};

use super::element::Element;
use super::entry::{Entry, fail};

pub(super) const MAX_NAME_LENGTH: usize = 64;
pub(super) const STREAMS: usize = 4;
const TARGETS: u32 = 8;

pub(super) fn check(entry: &Entry, element: &Element) {
    let length = element.name.len();
    if !(1..=MAX_NAME_LENGTH).contains(&length) {
        fail!(
            entry,
            META_SEMANTIC_LEN,
            "{element} has a name of {length} bytes, and must have 1 to {MAX_NAME_LENGTH}"
        );
    }
    check_type(entry, element);
    check_interpolation(entry, element);
    check_place(entry, element);
    check_stream(entry, element);
    check_indices(entry, element);
}

fn is_integer(ty: ComponentType) -> bool {
    (ComponentType::I1..=ComponentType::U64).contains(&ty)
}

fn is_float(ty: ComponentType) -> bool {
    (ComponentType::F16..=ComponentType::UNORM_F64).contains(&ty)
}

fn check_type(entry: &Entry, element: &Element) {
    use {ComponentType as Type, SemanticKind as Kind};
    let (ty, columns) = (element.component_type, element.columns);
    if !is_integer(ty) && !is_float(ty) {
        fail!(
            entry,
            META_SIGNATURE_COMP_TYPE,
            "{element} has components of the type {ty}, which no signature can carry"
        );
    }
    let is_narrow = ty.bits() != Some(64);
    let (is_float, is_scalar) = (is_float(ty) && is_narrow, columns == 1);
    let (fits, expected) = match element.kind {
        _ if element.is_depth() => (is_float && is_scalar, "one float"),
        Kind::ARBITRARY | Kind::DOMAIN_LOCATION | Kind::INVALID => return,
        Kind::POSITION => (is_float && columns == 4, "four floats"),
        Kind::TARGET => (is_narrow, "of 32 bits at most"),
        Kind::CLIP_DISTANCE
        | Kind::CULL_DISTANCE
        | Kind::TESS_FACTOR
        | Kind::INSIDE_TESS_FACTOR
        | Kind::BARYCENTRICS => (is_float, "floats"),
        Kind::COVERAGE | Kind::INNER_COVERAGE | Kind::OUTPUT_CONTROL_POINT_ID => {
            (ty == Type::U32 && is_scalar, "one U32")
        }
        Kind::IS_FRONT_FACE => (
            matches!(ty, Type::I32 | Type::U32) && is_scalar,
            "one I32 or U32",
        ),
        Kind::CULL_PRIMITIVE => (ty == Type::I1 && is_scalar, "one I1"),
        Kind::VERTEX_ID
        | Kind::INSTANCE_ID
        | Kind::PRIMITIVE_ID
        | Kind::GS_INSTANCE_ID
        | Kind::RENDER_TARGET_ARRAY_INDEX
        | Kind::VIEWPORT_ARRAY_INDEX
        | Kind::SAMPLE_INDEX
        | Kind::STENCIL_REF
        | Kind::SHADING_RATE => (
            matches!(ty, Type::U16 | Type::U32) && is_scalar,
            "one U16 or U32",
        ),
        kind => {
            return fail!(
                entry,
                META_SEMA_KIND_VALID,
                "{element} is of the kind {kind}, which no signature has"
            );
        }
    };
    if !fits {
        fail!(
            entry,
            META_SEMANTIC_COMP_TYPE,
            "{element} is {columns} of {ty}, and must be {expected}"
        );
    }
    if element.kind == Kind::BARYCENTRICS && columns != 3 {
        fail!(
            entry,
            META_BARYCENTRICS_FLOAT3,
            "{element} has {columns} components, and must have 3"
        );
    }
}

fn check_interpolation(entry: &Entry, element: &Element) {
    let mode = element.interpolation;
    if mode >= InterpolationMode::INVALID {
        fail!(
            entry,
            META_INTERP_MODE_VALID,
            "{element} has the unknown interpolation mode {}",
            mode.0
        );
    }
    if element.is_interpolated() && is_integer(element.component_type) {
        fail!(
            entry,
            META_INTEGER_INTERP_MODE,
            "{element} has {mode} interpolation, and an integer must have Constant or none"
        );
    }
    if element.kind == SemanticKind::BARYCENTRICS && !element.is_interpolated() {
        fail!(
            entry,
            META_BARYCENTRICS_INTERPOLATION,
            "{element} has {mode} interpolation, and needs a linear mode"
        );
    }
    let is_never_interpolated = element.signature == SignatureKind::PatchConstant
        || matches!(
            element.point,
            SignaturePoint::VS_IN | SignaturePoint::PS_OUT
        );
    if element.point == SignaturePoint::MSP_OUT {
        if mode != InterpolationMode::CONSTANT {
            fail!(
                entry,
                SM_CONSTANT_INTERP_MODE,
                "{element} has {mode} interpolation, and must have Constant"
            );
        }
    } else if is_never_interpolated && mode != InterpolationMode::UNDEFINED {
        fail!(
            entry,
            SM_NO_INTERP_MODE,
            "{element} has {mode} interpolation, and must have none"
        );
    }
}

fn check_place(entry: &Entry, element: &Element) {
    let (row, column) = (element.start_row, element.start_column);
    match (element.is_packed(), element.is_allocated()) {
        _ if !element.is_allowed() => fail!(
            entry,
            SM_SEMANTIC,
            "{element} is of the kind {}, which the {} stage does not have in that signature",
            element.record.kind,
            entry.stage
        ),
        (true, false) => fail!(
            entry,
            META_SEMANTIC_SHOULD_BE_ALLOCATED,
            "{element} has no register, and needs one"
        ),
        (false, true) => fail!(
            entry,
            META_SEMANTIC_SHOULD_NOT_BE_ALLOCATED,
            "{element} is in register {row}, and must have none"
        ),
        _ => {}
    }
    let first = if element.is_allocated() { column } else { 0 };
    if first < 0 || i32::from(first) + i32::from(element.columns) > 4 {
        fail!(
            entry,
            META_SIGNATURE_OUT_OF_RANGE,
            "{element} has {} components from column {first}, and a register has 4",
            element.columns
        );
    }
}

fn check_stream(entry: &Entry, element: &Element) {
    let stream = element.properties.stream;
    if stream == 0 {
        return;
    }
    // Even a geometry shader has only one stream in a library.
    let is_geometry = entry.cx.stage == ShaderKind::GEOMETRY;
    let last = if is_geometry && element.signature == SignatureKind::Output {
        STREAMS as u32 - 1
    } else {
        0
    };
    if stream > last {
        fail!(
            entry,
            SM_STREAM_INDEX_RANGE,
            "{element} is on stream {stream}, and the last is {last}"
        );
    }
    let topology = entry.output_topology();
    if is_geometry && topology != PrimitiveTopology::POINT_LIST {
        fail!(
            entry,
            SM_MULTI_STREAM_MUST_BE_POINT,
            "{element} is on stream {stream}, so the topology must be PointList, not {topology}"
        );
    }
}

fn check_indices(entry: &Entry, element: &Element) {
    let (rows, index) = (element.rows, element.first_index());
    if element.kind == SemanticKind::TARGET {
        return check_target(entry, element);
    }
    if !element.is_allowed() || element.kind == SemanticKind::ARBITRARY || element.is_clip_or_cull()
    {
        return;
    }
    let last = u32::from(element.kind == SemanticKind::BARYCENTRICS);
    if index > last {
        fail!(
            entry,
            META_SEMANTIC_INDEX_MAX,
            "{element} has the index {index}, and the last is {last}"
        );
    }
    if rows > 1 && element.interpretation != Interpretation::TessFactor {
        fail!(
            entry,
            META_SYSTEM_VALUE_ROWS,
            "{element} has {rows} rows, and must have 1"
        );
    }
}

fn check_target(entry: &Entry, element: &Element) {
    let row = element.start_row;
    let in_order = |(offset, &index): (u32, &u32)| offset.wrapping_add_signed(row) == index;
    if !(0..).zip(element.row_indices(element.kind)).all(in_order) {
        fail!(
            entry,
            SM_PS_TARGET_INDEX_MATCHES_ROW,
            "{element} is in register {row}, and must be in that of its index"
        );
    }
    if element.start_column != 0 {
        fail!(
            entry,
            SM_PS_TARGET_COL0,
            "{element} starts at column {}, and must start at 0",
            element.start_column
        );
    }
    if element.end_row() > TARGETS {
        fail!(
            entry,
            META_SEMANTIC_INDEX_MAX,
            "{element} reaches render target {}, and the last is {}",
            element.end_row() - 1,
            TARGETS - 1
        );
    }
    if element.rows > 1 {
        fail!(
            entry,
            SM_NO_PS_OUTPUT_IDX,
            "{element} has {} rows, and must have 1",
            element.rows
        );
    }
}
