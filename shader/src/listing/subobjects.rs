//! Subobjects: from RDAT, or else from the metadata.

use crate::Program;
use crate::metadata::SubobjectState;
use dxil_base::{Result, limits::OUTPUT_SIZE, put, text::Put};
use dxil_bitcode::ir::Module;
use dxil_container::rdat::{RuntimeData, SubobjectValue};
use dxil_container::{FourCc, HitGroupType, ShaderKind, SubobjectKind, input::Input};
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

/// What a subobject declares, wherever it is stored.
enum Declared<'a> {
    Config(u32),
    /// Its size and its source.
    RootSignature(usize, &'a [u8]),
    Association(&'a [u8], Box<dyn Iterator<Item = &'a [u8]> + 'a>),
    ShaderConfig(u32, u32),
    /// The depth, and the flags of the later kind.
    PipelineConfig(u32, Option<u32>),
    /// The any-hit, closest-hit and intersection shaders.
    HitGroup(HitGroupType, [&'a [u8]; 3]),
}

pub(super) fn write(
    input: &Input<'_>,
    program: &Program,
    stage: ShaderKind,
    out: &mut Vec<u8>,
) -> Result<()> {
    let data = input.decode(FourCc::RDAT, RuntimeData::parse)?;
    if let Some(data) = data.filter(|data| !data.subobjects.rows.is_empty()) {
        let rows = data.subobjects.rows.iter();
        let rows = rows.map(|row| {
            (
                data.string(row.name),
                row.kind,
                from_rdat(&data, &row.value),
            )
        });
        return write_list(rows, out);
    }
    if stage != ShaderKind::LIBRARY {
        return Ok(());
    }
    let module = program.module();
    let rows = program.subobjects()?.iter().map(|row| {
        let declared = from_metadata(module, &row.state);
        (&module[row.name], row.state.kind(), declared)
    });
    write_list(rows, out)
}

fn from_rdat<'a>(data: &'a RuntimeData<'_>, value: &SubobjectValue) -> Option<Declared<'a>> {
    Some(match value {
        SubobjectValue::StateObjectConfig(config) => Declared::Config(config.flags.0),
        SubobjectValue::RootSignature(root) => {
            Declared::RootSignature(data.bytes(root.data).len(), b"")
        }
        SubobjectValue::Association(association) => Declared::Association(
            data.string(association.subobject),
            Box::new(
                data.array(association.exports)
                    .map(|name| data.string(name)),
            ),
        ),
        SubobjectValue::ShaderConfig(config) => {
            Declared::ShaderConfig(config.max_payload_size, config.max_attribute_size)
        }
        SubobjectValue::PipelineConfig(config) => {
            Declared::PipelineConfig(config.max_recursion_depth, None)
        }
        SubobjectValue::PipelineConfig1(config) => {
            Declared::PipelineConfig(config.max_recursion_depth, Some(config.flags.0))
        }
        SubobjectValue::HitGroup(group) => {
            let shaders = [group.any_hit, group.closest_hit, group.intersection];
            Declared::HitGroup(group.geometry, shaders.map(|name| data.string(name)))
        }
        _ => return None,
    })
}

fn from_metadata<'a>(module: &'a Module, state: &'a SubobjectState) -> Option<Declared<'a>> {
    use SubobjectState::*;
    Some(match *state {
        StateObjectConfig { flags } => Declared::Config(flags.0),
        GlobalRootSignature { ref data, text } | LocalRootSignature { ref data, text } => {
            Declared::RootSignature(data.len(), &module[text])
        }
        Association {
            subobject,
            ref exports,
        } => Declared::Association(
            &module[subobject],
            Box::new(exports.iter().map(|&name| &module[name])),
        ),
        ShaderConfig {
            max_payload_size,
            max_attribute_size,
        } => Declared::ShaderConfig(max_payload_size, max_attribute_size),
        PipelineConfig {
            max_recursion_depth,
        } => Declared::PipelineConfig(max_recursion_depth, None),
        PipelineConfig1 {
            max_recursion_depth,
            flags,
        } => Declared::PipelineConfig(max_recursion_depth, Some(flags.0)),
        HitGroup {
            geometry,
            intersection,
            any_hit,
            closest_hit,
        } => {
            let shaders = [any_hit, closest_hit, intersection];
            Declared::HitGroup(geometry, shaders.map(|name| &module[name]))
        }
        Unknown { .. } => return None,
    })
}

/// DXC passes over a kind that it does not know. It complains of a name that is empty or taken.
fn write_list<'a>(
    rows: impl Iterator<Item = (&'a [u8], SubobjectKind, Option<Declared<'a>>)>,
    out: &mut Vec<u8>,
) -> Result<()> {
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
        Declared::RootSignature(size, source) => {
            put!(out, "<{size} bytes>");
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
