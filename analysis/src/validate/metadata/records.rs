//! Which named metadata a module may have, and what in it DXC's loader refuses.
//!
//! The typed model keeps tags and values that it does not know. The validator allows none.

use std::fmt::Display;

use dxil_base::{Result, text::printable};
use dxil_container::{RaytracingPipelineFlags, StateObjectFlags};
use dxil_shader::metadata::{
    EntryPoint, FieldAnnotation, PayloadAccess, SubobjectState, TemplateArgument, UnknownTag,
};

use crate::validate::{Context, Place, Rule};

const KNOWN: [&str; 11] = [
    "dx.version",
    "dx.valver",
    "dx.shaderModel",
    "dx.entryPoints",
    "dx.resources",
    "dx.typeAnnotations",
    "dx.viewIdState",
    "dx.dxrPayloadAnnotations",
    "dx.targetTypes",
    "llvm.ident",
    "llvm.module.flags",
];

/// What leaves a module together with its debug information.
const SOURCES: [&str; 5] = [
    "dx.source.contents",
    "dx.source.defines",
    "dx.source.mainFileName",
    "dx.source.args",
    "dx.binding.table",
];

macro_rules! malformed {
    ($cx:expr, $($message:tt)+) => {
        report!($cx, Rule::META_WELL_FORMED, Place::Module, $($message)+)
    };
}

pub(super) fn check(cx: &Context) {
    check_names(cx);
    let checks = [
        check_entry_points,
        check_resources,
        check_annotations,
        check_payloads,
        check_pipeline_state,
    ];
    for fault in checks.iter().filter_map(|check| check(cx).err()) {
        cx.fault(Rule::META_WELL_FORMED, &fault);
    }
}

fn check_names(cx: &Context) {
    let module = cx.module;
    let names = module
        .named_metadata
        .iter()
        .map(|named| &module[named.name]);
    let is_among = |list: &[&str], name: &[u8]| list.iter().any(|it| it.as_bytes() == name);
    let is_debug = |name: &[u8]| name.starts_with(b"llvm.dbg.");
    let loses_sources = cx.is_bare && names.clone().any(is_debug);
    let goes_to_a_part = |name: &[u8]| match name {
        b"dx.rootSignature" => !cx.is_library,
        b"dx.subobjects" => cx.is_library,
        _ => is_debug(name) || loses_sources && is_among(&SOURCES, name),
    };
    for name in names {
        if !(is_among(&KNOWN, name) || cx.is_bare && goes_to_a_part(name)) {
            report!(
                cx,
                Rule::META_KNOWN,
                Place::Module,
                about printable(name),
                "!{} is not allowed in a finished shader",
                printable(name)
            );
        }
    }
}

fn refuse_tags(cx: &Context, tags: &[UnknownTag], owner: impl Display) {
    for UnknownTag { tag, .. } in tags {
        malformed!(cx, "{owner} has the unknown tag {tag}");
    }
}

fn check_entry_points(cx: &Context) -> Result<()> {
    let entries = cx.program.entry_points()?;
    if !cx.is_library && entries.len() > 1 {
        malformed!(
            cx,
            "there are {} entry points, and only a library may have more than one",
            entries.len()
        );
    }
    for (index, entry) in entries.iter().enumerate() {
        check_properties(cx, entry, index);
    }
    for entry in cx.shaders {
        for element in entry.signatures.iter() {
            refuse_tags(cx, &element.properties.unknown, "a signature element");
        }
    }
    Ok(())
}

fn check_properties(cx: &Context, entry: &EntryPoint, index: usize) {
    let properties = &entry.properties;
    refuse_tags(cx, &properties.unknown, format_args!("entry point {index}"));
    if properties.group_shared_limit.is_some() && !cx.shader_model.at_least(6, 10) {
        malformed!(
            cx,
            "entry point {index} has a groupshared limit, which needs shader model 6.10, not {}",
            cx.shader_model
        );
    }
    if properties
        .hull
        .as_ref()
        .is_some_and(|hull| hull.patch_constant_function.is_none())
    {
        malformed!(cx, "entry point {index} has no patch constant function");
    }
    for port in properties
        .node_inputs
        .iter()
        .chain(&properties.node_outputs)
    {
        refuse_tags(cx, &port.unknown, "a node's input or output");
        let Some(record) = &port.record else { continue };
        refuse_tags(cx, &record.unknown, "a node's record");
        if let Some(grid) = record
            .dispatch_grid
            .as_ref()
            .filter(|it| !it.extra.is_empty())
        {
            malformed!(
                cx,
                "a record's SV_DispatchGrid has {} operands, and must have 3",
                3 + grid.extra.len()
            );
        }
    }
}

/// DXC does not read the tags of a sampler.
fn check_resources(cx: &Context) -> Result<()> {
    let resources = cx.program.resources()?;
    let tagged = [&resources.srvs, &resources.uavs, &resources.cbuffers];
    for resource in tagged.into_iter().flatten() {
        for UnknownTag { tag, .. } in &resource.unknown {
            malformed!(
                cx,
                "{} has the unknown tag {tag}",
                cx.resource_name(resource)
            );
        }
    }
    Ok(())
}

fn check_annotations(cx: &Context) -> Result<()> {
    let Some(lists) = cx.module.named("dx.typeAnnotations") else {
        return Ok(());
    };
    if lists.len() > 2 {
        malformed!(
            cx,
            "!dx.typeAnnotations has {} lists, and may have 2",
            lists.len()
        );
    }
    let annotations = cx.program.type_annotations()?;
    if cx.dxil_version.at_least(1, 2) {
        if !annotations.unknown().is_empty() {
            malformed!(
                cx,
                "!dx.typeAnnotations has a list that is of neither structs nor functions"
            );
        }
        if lists
            .iter()
            .filter_map(|&list| cx.module.node(list?))
            .any(|list| list.len() < 3)
        {
            malformed!(cx, "!dx.typeAnnotations has an empty list");
        }
    }
    for annotation in annotations.structs() {
        let properties = &annotation.properties;
        refuse_tags(cx, &properties.unknown, "a struct's annotation");
        if properties
            .template_arguments
            .iter()
            .any(|it| matches!(it, TemplateArgument::Other(_)))
        {
            malformed!(
                cx,
                "a template argument of {} is neither a type nor an integer",
                cx.type_text(annotation.ty)
            );
        }
        annotation
            .fields
            .iter()
            .for_each(|field| check_field(cx, field));
    }
    for function in annotations.functions() {
        for parameter in function.parameters.iter().chain([&function.result]) {
            check_field(cx, &parameter.field);
        }
    }
    Ok(())
}

fn check_field(cx: &Context, field: &FieldAnnotation) {
    refuse_tags(cx, &field.unknown, "a field's annotation");
    field.bitfields.iter().for_each(|it| check_field(cx, it));
}

fn check_payloads(cx: &Context) -> Result<()> {
    if cx.module.named("dx.dxrPayloadAnnotations").is_none() {
        return Ok(());
    }
    if !cx.shader_model.at_least(6, 6) {
        malformed!(
            cx,
            "payload access qualifiers need shader model 6.6, not {}",
            cx.shader_model
        );
    }
    for field in cx
        .program
        .payload_annotations()?
        .iter()
        .flat_map(|it| &it.fields)
    {
        refuse_tags(cx, &field.unknown, "a payload's field");
        let unknown = field
            .access
            .unwrap_or_default()
            .without(PayloadAccess::KNOWN);
        if !unknown.is_empty() {
            malformed!(cx, "a payload's field has the unknown qualifiers {unknown}");
        }
    }
    Ok(())
}

/// Checks the records that container parts are made from.
fn check_pipeline_state(cx: &Context) -> Result<()> {
    cx.program.view_id_words()?;
    cx.program.root_signature()?;
    if !cx.is_library {
        return Ok(());
    }
    for subobject in cx.program.subobjects()? {
        let fault = match &subobject.state {
            SubobjectState::Unknown { kind, .. } => format!("is of the unknown kind {kind}"),
            SubobjectState::StateObjectConfig { flags }
                if !StateObjectFlags::KNOWN.contains(*flags) =>
            {
                format!("has unknown flags among {flags}")
            }
            SubobjectState::PipelineConfig1 { flags, .. }
                if !RaytracingPipelineFlags::KNOWN.contains(*flags) =>
            {
                format!("has unknown flags among {flags}")
            }
            SubobjectState::GlobalRootSignature { data, .. }
            | SubobjectState::LocalRootSignature { data, .. }
                if !data.len().is_multiple_of(4) =>
            {
                format!("has {} bytes, which are not whole words", data.len())
            }
            _ => continue,
        };
        malformed!(
            cx,
            "the subobject {} {fault}",
            printable(&cx.module[subobject.name])
        );
    }
    Ok(())
}
