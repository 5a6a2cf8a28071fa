//! Cbuffers that a root signature gives as root constants.

use std::collections::BTreeMap;

use dxil_bitcode::ir::{GlobalId, InstructionId};
use dxil_container::root_signature::{
    Coverage, ParameterKind, RootSignature, SlotOwner, Visibility,
};
use dxil_shader::handles::{self, Origin};
use dxil_shader::{Program, ResourceView};

use super::Stage;
use crate::validate::root_signature::slot_for;
use crate::validate::{Place, Rule, text::subject};

/// The bytes in one root constant.
const CONSTANT_SIZE: u64 = 4;

pub(super) fn check(stage: &Stage, signature: &RootSignature, coverage: &Coverage, root: &str) {
    let with_constants = |view: &'_ ResourceView| {
        let owner = slot_for(coverage, Visibility::of(stage.kind), view.resource)?.owner;
        let SlotOwner::Constants(index) = owner else {
            return None;
        };
        let ParameterKind::Constants(constants) = signature.parameters[index].kind else {
            return None;
        };
        Some((view.position, owner, constants.count))
    };
    let cbuffers: Vec<_> = stage.resources.iter().filter_map(with_constants).collect();
    // Only these rules need the code. If it cannot be read, the file's own report says so.
    let Some(Ok(code)) = (!cbuffers.is_empty()).then(|| stage.shader.program()) else {
        return;
    };
    let computed = first_computed_loads(code);
    let (name, findings) = (stage.file.name, stage.file.findings);
    for (position, owner, count) in cbuffers {
        let view = &stage.resources[position];
        if let Some(&load) = computed.get(&position) {
            report!(
                findings,
                Rule::PIPELINE_CONSTANT_INDEX,
                load,
                about subject(view),
                "{name} reads {} at a computed index, but {owner} of {root} gives it as root \
                 constants, which take only literal indices",
                view.label()
            );
        }
        let needed = code.bytes_used(position).div_ceil(CONSTANT_SIZE);
        if needed > count.into() {
            report!(
                findings,
                Rule::PIPELINE_CONSTANT_COUNT,
                Place::File,
                about subject(view),
                "{name} needs {needed} 32-bit values of {}, but {owner} of {root} has \
                 num32BitConstants = {count}",
                view.label()
            );
        }
    }
    if !computed.is_empty() {
        stage.locate_findings(code);
    }
}

/// By the position of a buffer, the first load from a row or a byte that is no constant.
fn first_computed_loads(code: &Program) -> BTreeMap<usize, (GlobalId, InstructionId)> {
    let (module, handles) = (code.module(), code.handles());
    let mut first = BTreeMap::new();
    for (function, _) in module.bodies() {
        for access in handles.accesses(function) {
            let (handles::Place::Row(index) | handles::Place::Byte(index)) = access.place else {
                continue;
            };
            let handle = handles.of(function, access.handle);
            let Some(handle) = handle.filter(|_| module.integer(index).is_none()) else {
                continue;
            };
            for origin in handle.origins() {
                if let Origin::Resource(position) = *origin {
                    first
                        .entry(position)
                        .or_insert((function, access.instruction));
                }
            }
        }
    }
    first
}
