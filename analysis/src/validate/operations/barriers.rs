//! Barriers: their flags, and the stages that can honour them.

use dxil_container::ShaderKind;
use dxil_shader::ops::{self, BarrierMode, Operand};

use super::call::Call;
use crate::validate::context::fail;

const DEVICE_UAVS: u64 = BarrierMode::GLOBAL_FENCE.0 as u64;
const GROUP_UAVS: u64 = BarrierMode::GROUP_FENCE.0 as u64;
const GROUPSHARED: u64 = BarrierMode::SHARED_FENCE.0 as u64;

pub(super) fn check(call: &Call) {
    let stage = call.function.stage;
    // A library's function is judged when an entry point reaches it.
    let may_be_node = matches!(stage, ShaderKind::NODE | ShaderKind::LIBRARY);
    let may_have_group = may_be_node
        || matches!(
            stage,
            ShaderKind::COMPUTE | ShaderKind::MESH | ShaderKind::AMPLIFICATION
        );

    match call.op.typed() {
        Some(ops::Call::Barrier(barrier)) => {
            if let Some(mode) = call.constant(barrier.mode()).filter(|_| may_have_group) {
                check_mode(call, mode);
            }
        }
        Some(ops::Call::BarrierByMemoryType(barrier)) => {
            check_flags(call, barrier.memory_types(), 0xf)
        }
        _ => {}
    }
    if let Some(semantics) = call.op.semantics() {
        check_flags(
            call,
            semantics,
            if call.cx.has_model(9) { 0xf } else { 0x7 },
        );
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

fn check_mode(call: &Call, mode: u64) {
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

fn check_flags(call: &Call, flags: Operand, defined: u64) {
    let (parameter, name) = (flags.parameter().name, call.name());
    match flags.integer() {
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
