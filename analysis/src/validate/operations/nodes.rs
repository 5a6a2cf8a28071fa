//! Work graph nodes: the IDs that a launch mode has, and records that are used after completion.

use dxil_bitcode::ir::{Cfg, InstructionId, Value};
use dxil_container::{NodeLaunchType, ShaderKind};
use dxil_shader::ops::{self, Opcode};
use rustc_hash::FxHashMap;

use super::call::{Call, Function};
use crate::validate::Rule;
use crate::validate::context::fail;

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
        if let Some(ops::Call::OutputComplete(completion)) = call.op.typed() {
            self.0.push((completion.output().value(), call.id));
        }
    }

    pub fn finish(mut self, function: &Function) {
        if self.0.is_empty() {
            return;
        }
        let (cx, body) = (function.cx, function.body);
        let cfg = Cfg::new(cx.module, body);
        // In this order, all that an instruction dominates follows it directly. So of calls that
        // do not dominate each other, only the last before a use can dominate that use.
        let order = |id| (cfg.tree_order(body.block_of(id)).unwrap_or(u32::MAX), id);
        self.0.sort_by_key(|&(_, call)| order(call));
        let mut outermost = FxHashMap::<Value, Vec<InstructionId>>::default();
        for (record, call) in self.0 {
            let calls = outermost.entry(record).or_default();
            if !calls
                .last()
                .is_some_and(|&last| cfg.instruction_dominates(body, last, call))
            {
                calls.push(call);
            }
        }

        for (id, instruction) in body.iter() {
            let is_completed = |operand: &Value| {
                let calls = outermost.get(operand).map_or(&[][..], Vec::as_slice);
                let before = calls.partition_point(|&call| order(call) <= order(id));
                (calls[..before].last())
                    .is_some_and(|&call| call != id && cfg.instruction_dominates(body, call, id))
            };
            if cx.module[instruction.operands].iter().any(is_completed) {
                report!(
                    cx,
                    Rule::INSTR_NODE_RECORD_HANDLE_USE_AFTER_COMPLETE,
                    (function.id, id),
                    "the record is used, and every path here has passed OutputComplete for it"
                );
            }
        }
    }
}
