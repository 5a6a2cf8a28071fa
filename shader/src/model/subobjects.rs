//! A library's subobjects in one form, from RDAT or from the metadata.

use crate::{Program, metadata::SubobjectState};
use dxil_base::Result;
use dxil_bitcode::ir::Module;
use dxil_container::rdat::{RuntimeData, SubobjectValue};
use dxil_container::{HitGroupType, SubobjectKind};

/// What a subobject declares, wherever it is stored.
pub(crate) enum Declared<'a> {
    Config(u32),
    /// Its bytes and its source.
    RootSignature(&'a [u8], &'a [u8]),
    Association(&'a [u8], Box<dyn Iterator<Item = &'a [u8]> + 'a>),
    ShaderConfig(u32, u32),
    /// The depth, and the flags of the later kind.
    PipelineConfig(u32, Option<u32>),
    /// The any-hit, closest-hit and intersection shaders.
    HitGroup(HitGroupType, [&'a [u8]; 3]),
}

/// A subobject's name, its kind and, if that kind is known, what it declares.
pub(crate) type Row<'a> = (&'a [u8], SubobjectKind, Option<Declared<'a>>);

pub(crate) fn in_rdat<'a>(data: &'a RuntimeData<'_>) -> impl Iterator<Item = Row<'a>> {
    let rows = data.subobjects.rows.iter();
    rows.map(|row| (data.string(row.name), row.kind, from_rdat(data, &row.value)))
}

pub(crate) fn in_metadata(program: &Program) -> Result<impl Iterator<Item = Row<'_>>> {
    let module = program.module();
    Ok(program.subobjects()?.iter().map(|row| {
        let declared = from_metadata(module, &row.state);
        (&module[row.name], row.state.kind(), declared)
    }))
}

fn from_rdat<'a>(data: &'a RuntimeData<'_>, value: &SubobjectValue) -> Option<Declared<'a>> {
    Some(match value {
        SubobjectValue::StateObjectConfig(config) => Declared::Config(config.flags.0),
        SubobjectValue::RootSignature(root) => Declared::RootSignature(data.bytes(root.data), b""),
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
            Declared::RootSignature(data, &module[text])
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
