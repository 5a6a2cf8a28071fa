//! Root signatures and subobjects.

use super::names;
use crate::Program;
use crate::reflect::{
    RegisterRange, RootParameterInfo, RootSignatureInfo, StaticSamplerInfo, Subobject,
    budget::Budget,
};
use crate::subobjects::{Declared, Row};
use dxil_base::{Context, Result, error};
use dxil_container::root_signature::{
    APPEND, ParameterKind, RootParameter, RootSignaturePart, UNBOUNDED,
};
use dxil_container::{RaytracingPipelineFlags, ResourceClass, StateObjectFlags};
use std::fmt::Display;

pub(super) fn root_signature(bytes: &[u8], budget: &Budget) -> Result<RootSignatureInfo> {
    let signature = match RootSignaturePart::parse(bytes)? {
        RootSignaturePart::Known(signature) => signature,
        RootSignaturePart::Later { version, .. } => {
            let version = version.to_string();
            return Ok(RootSignatureInfo {
                version,
                ..Default::default()
            });
        }
        _ => return Ok(RootSignatureInfo::default()),
    };
    let samplers = signature.static_samplers.iter().map(|sampler| {
        Ok(StaticSamplerInfo {
            space: sampler.space,
            register: sampler.register,
            visibility: sampler.visibility.to_string(),
            hlsl: budget.text(sampler.to_string().as_bytes())?,
        })
    });
    let parameters = signature.parameters.iter().map(|it| parameter(it, budget));
    Ok(RootSignatureInfo {
        version: signature.version.to_string(),
        flags: names(signature.flags.iter()),
        parameters: parameters.collect::<Result<_>>()?,
        static_samplers: samplers.collect::<Result<_>>()?,
    })
}

/// A root signature inside another record. The offset of a fault is then no place in the file.
fn nested(bytes: &[u8], budget: &Budget) -> Result<RootSignatureInfo> {
    root_signature(bytes, budget).map_err(|fault| error!("{fault}"))
}

/// The root signature at a place in the metadata, unless it has no bytes.
pub(super) fn in_metadata(
    program: &Program,
    bytes: &[u8],
    place: impl Display,
    budget: &Budget,
) -> Result<Option<RootSignatureInfo>> {
    let signature = (!bytes.is_empty()).then(|| nested(bytes, budget));
    signature
        .transpose()
        .map_err(|fault| program.locate(fault.within(place)))
}

fn parameter(parameter: &RootParameter, budget: &Budget) -> Result<RootParameterInfo> {
    let one = |class, space, register| {
        vec![RegisterRange {
            class,
            space,
            register,
            count: Some(1),
            offset: None,
        }]
    };
    let mut constants = None;
    let (kind, ranges) = match &parameter.kind {
        ParameterKind::Table(ranges) => {
            let ranges = ranges.iter().map(|range| RegisterRange {
                class: range.class,
                space: range.space,
                register: range.register,
                count: (range.count != UNBOUNDED).then_some(range.count),
                offset: (range.offset != APPEND).then_some(range.offset),
            });
            ("table", ranges.collect())
        }
        ParameterKind::Constants(it) => {
            constants = Some(it.count);
            (
                "constants",
                one(ResourceClass::CBUFFER, it.space, it.register),
            )
        }
        ParameterKind::Cbv(it) => (
            "descriptor",
            one(ResourceClass::CBUFFER, it.space, it.register),
        ),
        ParameterKind::Srv(it) => ("descriptor", one(ResourceClass::SRV, it.space, it.register)),
        ParameterKind::Uav(it) => ("descriptor", one(ResourceClass::UAV, it.space, it.register)),
        _ => ("unknown", Vec::new()),
    };
    budget.spend(size_of::<RootParameterInfo>() + size_of_val(&ranges[..]))?;
    Ok(RootParameterInfo {
        kind: kind.into(),
        visibility: parameter.visibility.to_string(),
        ranges,
        hlsl: budget.text(parameter.to_string().as_bytes())?,
        constants,
    })
}

pub(super) fn subobjects<'a>(
    rows: impl Iterator<Item = Row<'a>>,
    budget: &Budget,
) -> Result<Vec<Subobject>> {
    let subobjects = rows.map(|(name, kind, declared)| {
        let mut subobject = Subobject {
            name: budget.text(name)?,
            kind: kind.to_string(),
            ..Subobject::default()
        };
        if let Some(declared) = declared {
            add_state(declared, &mut subobject, budget)
                .within(|| format!("subobject {}", subobject.name.escape_debug()))?;
        }
        Ok(subobject)
    });
    subobjects.collect()
}

fn add_state(declared: Declared, to: &mut Subobject, budget: &Budget) -> Result<()> {
    match declared {
        Declared::Config(flags) => to.flags = Some(names(StateObjectFlags(flags).iter())),
        Declared::RootSignature(bytes, _) => to.root_signature = Some(nested(bytes, budget)?),
        Declared::Association(subobject, exports) => {
            to.subobject = Some(budget.text(subobject)?);
            to.exports = Some(exports.map(|it| budget.text(it)).collect::<Result<_>>()?);
        }
        Declared::ShaderConfig(payload, attributes) => {
            (to.max_payload_size, to.max_attribute_size) = (Some(payload), Some(attributes));
        }
        Declared::PipelineConfig(depth, flags) => {
            to.max_trace_recursion_depth = Some(depth);
            to.flags = flags.map(|flags| names(RaytracingPipelineFlags(flags).iter()));
        }
        Declared::HitGroup(geometry, [any_hit, closest_hit, intersection]) => {
            to.hit_group_type = Some(geometry.to_string());
            to.any_hit = budget.stated_text(any_hit)?;
            to.closest_hit = budget.stated_text(closest_hit)?;
            to.intersection = budget.stated_text(intersection)?;
        }
    }
    Ok(())
}
