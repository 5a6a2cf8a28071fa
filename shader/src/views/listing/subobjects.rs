//! Subobjects: from RDAT, or else from the metadata.

use crate::Program;
use crate::Shader;
use crate::subobjects::{self, Declared, Row};
use dxil_base::{Result, limits::OUTPUT_SIZE, put, text::Put};
use dxil_container::rdat::RuntimeData;
use dxil_container::{FourCc, ShaderKind};
use rustc_hash::FxHashSet;

/// The prefix of a set of flags, each flag's bit and name, and what any other bit prints as.
type Flags = (&'static str, [(u32, &'static str); 3], &'static str);

const STATE_OBJECT_FLAGS: Flags = (
    "STATE_OBJECT_FLAG_",
    [
        (0, "ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS"),
        (1, "ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS"),
        (2, "ALLOW_STATE_OBJECT_ADDITIONS"),
    ],
    "<invalid StateObjectFlag>",
);

const PIPELINE_FLAGS: Flags = (
    "RAYTRACING_PIPELINE_FLAG_",
    [
        (8, "SKIP_TRIANGLES"),
        (9, "SKIP_PROCEDURAL_PRIMITIVES"),
        (10, "ALLOW_OPACITY_MICROMAPS"),
    ],
    "<invalid RaytracingPipelineFlags>",
);

pub(super) fn write(
    shader: &Shader<'_>,
    program: &Program,
    stage: ShaderKind,
    out: &mut Vec<u8>,
) -> Result<()> {
    let data = shader.side_part(FourCc::RDAT, RuntimeData::parse);
    if let Some(data) = data.filter(|data| !data.subobjects.rows.is_empty()) {
        return write_list(subobjects::in_rdat(&data), out);
    }
    if stage != ShaderKind::LIBRARY {
        return Ok(());
    }
    write_list(subobjects::in_metadata(program)?, out)
}

/// DXC passes over a kind that it does not know. It complains of a name that is empty or taken.
fn write_list<'a>(rows: impl Iterator<Item = Row<'a>>, out: &mut Vec<u8>) -> Result<()> {
    let (mut names, mut has_complaint) = (FxHashSet::default(), false);
    let mut lines = Vec::new();
    for (name, kind, declared) in rows {
        let Some(declared) = declared else { continue };
        if name.is_empty() || !names.insert(name) {
            has_complaint = true;
            continue;
        }
        put!(lines, ";  {kind} ");
        put_declared(declared, lines.put(name).put(" = { "))?;
        OUTPUT_SIZE.check(lines.put(" };\n").len())?;
    }
    if has_complaint {
        out.put("; error occurred while loading Subobjects from RDAT.\n");
    }
    if !lines.is_empty() {
        out.put(";\n; Subobjects:\n;\n").put(lines).put(";\n");
    }
    Ok(())
}

fn put_declared(declared: Declared<'_>, out: &mut Vec<u8>) -> Result<()> {
    let put_string = |out: &mut Vec<u8>, text: &[u8]| _ = out.put("\"").put(text).put("\"");
    match declared {
        Declared::Config(flags) => put_flags(flags, STATE_OBJECT_FLAGS, out),
        Declared::RootSignature(bytes, source) => {
            put!(out, "<{} bytes>", bytes.len());
            if !source.is_empty() {
                put_string(out.put(", "), source);
            }
        }
        Declared::Association(subobject, exports) => {
            put_string(out, subobject);
            out.put(", { ");
            for (index, name) in exports.enumerate() {
                put_string(out.put(if index == 0 { "" } else { ", " }), name);
                OUTPUT_SIZE.check(out.len())?;
            }
            out.put(" } ");
        }
        Declared::ShaderConfig(payload, attributes) => {
            put!(out, "MaxPayloadSizeInBytes = {payload}, ");
            put!(out, "MaxAttributeSizeInBytes = {attributes}");
        }
        Declared::PipelineConfig(depth, flags) => {
            put!(out, "MaxTraceRecursionDepth = {depth}");
            if let Some(flags) = flags {
                put_flags(flags, PIPELINE_FLAGS, out.put(", Flags = "));
            }
        }
        Declared::HitGroup(geometry, shaders) => {
            let geometry = geometry.name().unwrap_or("<invalid HitGroupType>");
            out.put("HitGroupType = ").put(geometry);
            for (label, name) in ["Anyhit", "Closesthit", "Intersection"].iter().zip(shaders) {
                put_string(out.put(", ").put(label).put(" = "), name);
            }
        }
    }
    Ok(())
}

fn put_flags(flags: u32, (prefix, names, other): Flags, out: &mut Vec<u8>) {
    if flags == 0 {
        out.put("0");
    }
    for (index, bit) in (0..32).filter(|bit| flags >> bit & 1 != 0).enumerate() {
        out.put(if index == 0 { "" } else { " | " });
        match names.iter().find(|name| name.0 == bit) {
            Some((_, name)) => out.put(prefix).put(name),
            None => out.put(other),
        };
    }
}
