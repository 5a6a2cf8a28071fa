//! The two tables of each signature: one from its part, and one from the metadata.

use crate::Program;
use crate::metadata::SignatureElement;
use dxil_base::{Result, limits::OUTPUT_SIZE, text::Put};
use dxil_container::signature::{Element, Signature, SystemValue};
use dxil_container::{SemanticKind, ShaderKind};

/// The register of an element that has none.
const UNPACKED: u32 = u32::MAX;

/// What stands for the register of such an element, by its semantic.
const SPECIAL_REGISTERS: [(&str, &str); 5] = [
    ("SV_Depth", "oDepth"),
    ("SV_DepthGreaterEqual", "oDepthGE"),
    ("SV_DepthLessEqual", "oDepthLE"),
    ("SV_Coverage", "oMask"),
    ("SV_StencilRef", "    oStencilRef"),
];

/// By `RegisterType`.
const FORMATS: [&str; 10] = [
    "unknown", "uint", "int", "float", "uint16", "int16", "fp16", "uint64", "int64", "double",
];

/// By `InterpolationMode`.
const INTERPOLATIONS: [&str; 8] = [
    "",
    "nointerpolation",
    "linear",
    "centroid",
    "noperspective",
    "noperspective centroid",
    "sample",
    "noperspective sample",
];

fn system_value_name(value: SystemValue) -> &'static str {
    match value {
        SystemValue::POSITION => "POS",
        SystemValue::CLIP_DISTANCE => "CLIPDST",
        SystemValue::CULL_DISTANCE => "CULLDST",
        SystemValue::RENDER_TARGET_ARRAY_INDEX => "RTINDEX",
        SystemValue::VIEWPORT_ARRAY_INDEX => "VPINDEX",
        SystemValue::VERTEX_ID => "VERTID",
        SystemValue::PRIMITIVE_ID => "PRIMID",
        SystemValue::INSTANCE_ID => "INSTID",
        SystemValue::IS_FRONT_FACE => "FFACE",
        SystemValue::SAMPLE_INDEX => "SAMPLE",
        SystemValue::QUAD_EDGE_TESS_FACTOR => "QUADEDGE",
        SystemValue::QUAD_INSIDE_TESS_FACTOR => "QUADINT",
        SystemValue::TRI_EDGE_TESS_FACTOR => "TRIEDGE",
        SystemValue::TRI_INSIDE_TESS_FACTOR => "TRIINT",
        SystemValue::LINE_DETAIL_TESS_FACTOR => "LINEDET",
        SystemValue::LINE_DENSITY_TESS_FACTOR => "LINEDEN",
        SystemValue::BARYCENTRICS => "BARYCEN",
        SystemValue::SHADING_RATE => "SHDINGRATE",
        SystemValue::CULL_PRIMITIVE => "CULLPRIM",
        SystemValue::TARGET => "TARGET",
        SystemValue::DEPTH => "DEPTH",
        SystemValue::COVERAGE => "COVERAGE",
        SystemValue::DEPTH_GREATER_EQUAL => "DEPTHGE",
        SystemValue::DEPTH_LESS_EQUAL => "DEPTHLE",
        SystemValue::STENCIL_REF => "STENCILREF",
        SystemValue::INNER_COVERAGE => "INNERCOV",
        _ => "NONE",
    }
}

/// The letter of each component in a mask, and a space for each that is not.
fn components(mask: u8) -> [u8; 4] {
    std::array::from_fn(|bit| {
        if mask >> bit & 1 == 0 {
            b' '
        } else {
            b"xyzw"[bit]
        }
    })
}

fn put_title(title: &str, out: &mut Vec<u8>) {
    out.put(";\n; ").put(title).put(" signature:\n;\n");
}

pub(super) fn write_packed(
    title: &str,
    signature: &Signature<'_>,
    is_input: bool,
    out: &mut Vec<u8>,
) -> Result<()> {
    put_title(title, out);
    out.put("; Name                 Index   Mask Register SysValue  Format   Used\n");
    out.put("; -------------------- ----- ------ -------- -------- ------- ------\n");
    let has_streams = signature.elements.iter().any(|element| element.stream != 0);
    for element in &signature.elements {
        if has_streams {
            out.put("; m").put_int(element.stream).put(":");
            out.put_left(element.name, 17);
        } else {
            out.put("; ").put_left(element.name, 20);
        }
        out.put(" ").put_int_right(element.index, 5);
        put_packed_columns(element, is_input, out);
        OUTPUT_SIZE.check(out.len())?;
    }
    out.put(if signature.elements.is_empty() {
        "; no parameters\n"
    } else {
        ";\n"
    });
    Ok(())
}

fn put_packed_columns(element: &Element<'_>, is_input: bool, out: &mut Vec<u8>) {
    if element.register == UNPACKED {
        let is_it = |row: &&(&str, &str)| element.name.eq_ignore_ascii_case(row.0.as_bytes());
        let register = match SPECIAL_REGISTERS.iter().find(is_it) {
            Some(row) => row.1,
            None if element.system_value == SystemValue::PRIMITIVE_ID => "primID",
            None => "special",
        };
        out.put("    N/A").put_right(register, 9);
    } else {
        out.put("   ").put(components(element.mask));
        out.put(" ").put_int_right(element.register, 8);
    }
    out.put_right(system_value_name(element.system_value), 9);
    let format = FORMATS.get(element.component_type.0 as usize);
    out.put_right(format.unwrap_or(&FORMATS[0]), 8);
    // An output's mask is of the components that are never written.
    let used = if is_input {
        element.usage
    } else {
        !element.usage
    };
    match (element.register, used) {
        (UNPACKED, 0) => out.put("     NO\n"),
        (UNPACKED, _) => out.put("    YES\n"),
        _ => out.put("   ").put(components(used)).put("\n"),
    };
}

pub(super) fn write_declared(
    program: &Program,
    stage: ShaderKind,
    out: &mut Vec<u8>,
) -> Result<()> {
    let signatures = &program.main_entry_point()?.signatures;
    let titles = match stage {
        ShaderKind::MESH => ["Input", "Vertex Output", "Primitive Output"],
        _ => ["Input", "Output", "Patch Constant"],
    };
    let tables = [
        &signatures.inputs,
        &signatures.outputs,
        &signatures.patch_constants,
    ];
    for (title, elements) in titles.iter().zip(tables).filter(|row| !row.1.is_empty()) {
        put_title(title, out);
        out.put("; Name                 Index             InterpMode DynIdx\n");
        out.put("; -------------------- ----- ---------------------- ------\n");
        for element in elements {
            put_declared(element, &program.module()[element.name], out);
            OUTPUT_SIZE.check(out.len())?;
        }
    }
    Ok(())
}

fn put_declared(element: &SignatureElement, name: &[u8], out: &mut Vec<u8>) {
    // A system value goes by DXC's spelling, whatever the file calls it.
    match (element.kind, element.kind.name()) {
        (SemanticKind::ARBITRARY | SemanticKind::INVALID, _) | (_, None) => {
            out.put("; ").put_left(name, 20)
        }
        (SemanticKind::VIEWPORT_ARRAY_INDEX, _) => out.put("; SV_ViewportArrayIndex"),
        (_, Some(name)) => out.put("; SV_").put_left(name, 17),
    };
    out.put(" ").put_int_right(element.first_index(), 5);
    let interpolation = INTERPOLATIONS.get(element.interpolation.0 as usize);
    out.put(" ")
        .put_right(interpolation.unwrap_or(&"invalid"), 22);
    let mask = element.properties.dynamic_mask as u8 & 15;
    out.put_spaces(7 - mask.count_ones() as usize);
    out.extend(
        components(mask)
            .into_iter()
            .filter(|&letter| letter != b' '),
    );
    out.push(b'\n');
}
