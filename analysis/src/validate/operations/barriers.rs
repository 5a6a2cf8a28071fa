//! Barriers: their flags, and the stages that can honour them.

use dxil_container::ShaderKind;
use dxil_shader::ops::Opcode;

use super::call::Call;
use crate::validate::context::fail;

// The fences in the mode of `Barrier`.
const DEVICE_UAVS: u64 = 0x2;
const GROUP_UAVS: u64 = 0x4;
const GROUPSHARED: u64 = 0x8;

pub(super) fn check(call: &Call) {
    let stage = call.function.stage;
    // A library's function is judged when an entry point reaches it.
    let may_be_node = matches!(stage, ShaderKind::NODE | ShaderKind::LIBRARY);
    let may_have_group = may_be_node
        || matches!(
            stage,
            ShaderKind::COMPUTE | ShaderKind::MESH | ShaderKind::AMPLIFICATION
        );

    if call.op.opcode != Opcode::BARRIER {
        if call.op.opcode == Opcode::BARRIER_BY_MEMORY_TYPE {
            check_flags(call, "MemoryTypeFlags", 0xf);
        }
        check_flags(
            call,
            "SemanticFlags",
            if call.cx.has_model(9) { 0xf } else { 0x7 },
        );
    } else if let Some(mode) = call.constant("barrierMode").filter(|_| may_have_group) {
        if mode & DEVICE_UAVS != 0 && mode & GROUP_UAVS != 0 {
            fail!(
                call,
                INSTR_BARRIER_MODE_USELESS_UGROUP,
                "mode {mode} fences UAVs both for the device ({DEVICE_UAVS}) and for the group ({GROUP_UAVS})"
            );
        }
        if mode & (DEVICE_UAVS | GROUP_UAVS | GROUPSHARED) == 0 {
            fail!(
                call,
                INSTR_BARRIER_MODE_NO_MEMORY,
                "mode {mode} fences neither UAVs nor groupshared memory"
            );
        }
    }

    if !may_be_node && call.op.barrier_needs_node() {
        fail!(
            call,
            INSTR_BARRIER_REQUIRES_NODE,
            "the barrier fences node records, which the {stage} stage has not"
        );
    }
    if !may_have_group && call.op.barrier_needs_group() {
        fail!(
            call,
            INSTR_BARRIER_MODE_FOR_NON_CS,
            "the barrier needs a thread group, which the {stage} stage has not"
        );
    }
}

fn check_flags(call: &Call, parameter: &str, defined: u64) {
    let name = call.name();
    match call.integer(parameter) {
        None => fail!(
            call,
            INSTR_BARRIER_NON_CONSTANT_FLAG_ARGUMENT,
            "{parameter} of {name} must be a constant"
        ),
        Some(flags) if flags & !defined != 0 => fail!(
            call,
            INSTR_BARRIER_FLAG_INVALID,
            "{parameter} of {name} is {flags:#x}, and shader model {} defines only {defined:#x}",
            call.cx.shader_model
        ),
        Some(_) => {}
    }
}
