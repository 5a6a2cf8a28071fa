//! Work graph nodes: the IDs that a launch mode has, and records that are used after completion.

use dxil_bitcode::ir::{InstructionId, Value};
use dxil_container::{NodeLaunchType, ShaderKind};
use dxil_shader::ops::Opcode;

use super::call::{Call, Function, fail};

pub(super) fn check_launch(call: &Call) {
    let Some(entry) = call
        .cx
        .entry(call.function.id)
        .filter(|_| call.function.stage == ShaderKind::NODE)
    else {
        return;
    };
    let (semantic, in_coalescing) = match call.op.opcode {
        Opcode::THREAD_ID => ("SV_DispatchThreadID", false),
        Opcode::GROUP_ID => ("SV_GroupID", false),
        Opcode::THREAD_ID_IN_GROUP => ("SV_GroupThreadID", true),
        Opcode::FLATTENED_THREAD_ID_IN_GROUP => ("SV_GroupIndex", true),
        _ => return,
    };
    let launch = entry.properties.launch.unwrap_or_default();
    if launch != NodeLaunchType::BROADCASTING
        && !(in_coalescing && launch == NodeLaunchType::COALESCING)
    {
        fail!(
            call,
            INSTR_SV_CONFLICTING_LAUNCH_MODE,
            "a node with {launch} launch has no {semantic}"
        );
    }
}

/// The `OutputComplete` calls in one function, after the record that each completes.
#[derive(Default)]
pub(super) struct Completions(Vec<(Value, InstructionId)>);

impl Completions {
    pub fn note(&mut self, call: &Call) {
        self.0
            .extend(call.op.arg(1).map(|record| (record, call.id)));
    }

    pub fn finish(self, _function: &Function) {}
}
