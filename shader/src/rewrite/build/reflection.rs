//! The module of the STAT part: the program without its code, and with what only the code tells.

use dxil_base::Result;
use dxil_bitcode::ir::{Linkage, Module};
use dxil_container::{ResourceKind, Version};

use super::import;
use crate::metadata::{Counter, Records, Signatures};
use crate::semantics::SignatureKind;
use crate::{Program, derive};

/// The reflection of a program that has no debug information. `original` has the names and layouts
/// that it lacks.
pub(super) fn module(
    code: &Program,
    original: Option<&Program>,
    warnings: &mut Vec<String>,
) -> Result<Module> {
    let mut module = without_bodies(code.module());
    let mut records = Records::decode(&module)?;
    if let Some(original) = original {
        warnings.extend(import::names_and_layouts(
            &mut module,
            &mut records,
            original,
        )?);
    }
    if !code.validator_version()?.at_least(1, 5) {
        mark_used_columns(code, &mut records);
    }
    // Version 0.0 tells a reader to trust the marks, and not to look for code.
    records.stated_validator_version = Some(Version::new(0, 0));
    records.counters.clear();
    for (name, value) in derive::counters(code) {
        let mut counter = Counter::default();
        (counter.name, counter.value) = (module.add_text(name), value);
        records.counters.push(counter);
    }
    records.encode(&mut module)?;

    let mut module = with_used_fields(code, Program::new(module))?;
    module.compact()?;
    Ok(module)
}

fn without_bodies(module: &Module) -> Module {
    let mut module = module.clone();
    for global in module
        .globals
        .iter_mut()
        .filter(|global| global.body().is_some())
    {
        (global.linkage, global.comdat) = (Linkage::EXTERNAL, None);
        if let Some(function) = global.function_mut() {
            (function.is_definition, function.body) = (false, None);
        }
    }
    module
}

/// Sets the usage masks of signature elements, which an older validator's module does not state.
fn mark_used_columns(code: &Program, records: &mut Records) {
    let Some(entry) = records.entry_points.first_mut() else {
        return;
    };
    let Signatures {
        inputs,
        outputs,
        patch_constants,
        ..
    } = &mut entry.signatures;
    let operations = code.ops();
    let calls = code
        .module()
        .bodies()
        .flat_map(|(_, body)| operations.calls(body));
    for access in calls.filter_map(|(_, call)| call.element_access()) {
        let elements = match access.signature {
            SignatureKind::Input => &mut *inputs,
            SignatureKind::Output => &mut *outputs,
            SignatureKind::PatchConstant => &mut *patch_constants,
        };
        if let Some(element) = access
            .id
            .as_u32()
            .and_then(|id| elements.get_mut(id as usize))
            && let Some(column @ 0..4) = access.column.as_u32()
        {
            element.properties.usage_mask |= 1 << column;
        }
    }
}

/// Marks the members of each cbuffer that the code may load. As in DXC, a buffer's only member
/// and the members of structs have no mark.
fn with_used_fields(code: &Program, described: Program) -> Result<Module> {
    let mut annotations = described.type_annotations()?.clone();
    let mut marks = rustc_hash::FxHashMap::default();
    for view in code.resources_described_by(&described)? {
        let ty = view
            .described
            .and_then(|twin| twin.hlsl_type(described.module()));
        let members = ty
            .and_then(|ty| annotations.of_struct(ty))
            .map_or(0, |outer| outer.fields.len());
        if matches!(
            view.resource.ty.kind,
            ResourceKind::CBUFFER | ResourceKind::TBUFFER
        ) && members > 1
            && let Some(contents) = view.used_contents()?
            && contents.fields.len() == members
        {
            marks.insert(ty, contents.fields);
        }
    }
    for annotation in annotations.structs_mut() {
        let fields = marks.get(&Some(annotation.ty)).into_iter().flatten();
        for (member, field) in annotation.fields.iter_mut().zip(fields) {
            member.used = field.used.unwrap_or(true);
        }
    }
    let mut module = described.into_module();
    let mut records = Records::decode(&module)?;
    records.type_annotations = annotations;
    records.encode(&mut module)?;
    Ok(module)
}
