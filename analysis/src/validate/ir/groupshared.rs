//! How much groupshared memory each entry point may reach.

use dxil_base::text::printable;
use dxil_bitcode::ir::GlobalId;
use dxil_container::ShaderKind;
use dxil_shader::derive::References;

use super::memory::GROUPSHARED;
use crate::validate::{Context, Rule};

pub(super) fn check(cx: &Context) {
    let module = cx.module;
    let is_shared = |id: &GlobalId| {
        module[module[*id].ty].address_space() == Some(GROUPSHARED)
            && module[*id].variable().is_some()
    };
    let size_of = |id: GlobalId| cx.layout.size_of(module[id].value_type);
    let total = |ids: &[GlobalId]| {
        ids.iter()
            .fold(0, |sum, &id| size_of(id).saturating_add(sum))
    };
    let declared = total(&Vec::from_iter(
        module.iter_globals().map(|it| it.0).filter(is_shared),
    ));

    let mut references = None;
    for (function, _) in module.bodies() {
        let Some((rule, limit)) = limit(cx, function).filter(|it| declared > it.1) else {
            continue;
        };
        let references = references.get_or_insert_with(|| References::new(module));
        let mut used = match references.of(function, true) {
            Ok(globals) => globals,
            Err(fault) => return cx.fault(rule, &fault),
        };
        used.retain(is_shared);
        let size = total(&used);
        if let Some(largest) = used.into_iter().max_by_key(|&id| size_of(id))
            && size > limit
        {
            report!(
                cx,
                rule,
                function,
                "{} uses {size} bytes of groupshared memory, and may use {limit}; {} takes {}",
                printable(module.name(function)),
                printable(module.name(largest)),
                size_of(largest)
            );
        }
    }
}

/// The bytes that an entry point or patch constant function may use, and the rule that says so.
fn limit(cx: &Context, function: GlobalId) -> Option<(Rule, u64)> {
    let Some(entry) = cx.entry(function) else {
        return cx
            .is_patch_constant(function)
            .then_some((Rule::SM_TGSM_UNSUPPORTED, 0));
    };
    let stated = entry
        .properties
        .group_shared_limit
        .filter(|&it| it as i32 >= 0)
        .map(u64::from);
    let usual = match cx.stage_of(entry) {
        ShaderKind::COMPUTE | ShaderKind::AMPLIFICATION | ShaderKind::NODE => 32 << 10,
        ShaderKind::MESH => 28 << 10,
        _ => return Some((Rule::SM_TGSM_UNSUPPORTED, stated.unwrap_or(0))),
    };
    Some(match stated {
        Some(stated) => (Rule::SM_EXPLICIT_TGSM_SIZE_ON_ENTRY, stated),
        None => (Rule::SM_MAX_TGSM_SIZE_ON_ENTRY, usual),
    })
}
