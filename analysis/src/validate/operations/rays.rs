//! Ray queries and hit objects.

use dxil_bitcode::ir::Value;
use dxil_container::ResourceKind;
use dxil_shader::ops::{OpType, Opcode};

use super::call::Call;
use super::handles::Handles;
use crate::validate::context::fail;

const RAY_FORCES_TWO_STATES: u64 = 0x400;
const QUERY_ALLOWS_MICROMAPS: u64 = 0x1;

pub(super) fn check_query(call: &Call) {
    match (call.op.opcode, call.op.integer(1), call.op.integer(2)) {
        (Opcode::ALLOCATE_RAY_QUERY, ..) if !matches!(call.op.arg(1), Some(Value::Constant(_))) => {
            fail!(
                call,
                DECL_ALLOCATE_RAY_QUERY_FLAGS_ARE_CONST,
                "the ray flags must be a constant"
            );
        }
        (Opcode::ALLOCATE_RAY_QUERY2, Some(ray), Some(query)) => {
            let is_forced = ray & RAY_FORCES_TWO_STATES != 0;
            if is_forced && query & QUERY_ALLOWS_MICROMAPS == 0 {
                fail!(
                    call,
                    DECL_ALLOW_OPACITY_MICROMAPS_EXPECTED_GIVEN_FORCE_OMM2_STATE,
                    "the ray flags have RAY_FLAG_FORCE_OMM_2_STATE, but the query flags, {query:#x}, \
                     lack RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS"
                );
            }
        }
        (Opcode::ALLOCATE_RAY_QUERY2, ..) => {
            fail!(
                call,
                DECL_ALLOCATE_RAY_QUERY2_FLAGS_ARE_CONST,
                "the ray flags and query flags must be constants"
            );
        }
        _ => {}
    }
}

pub(super) fn check_hit_object(call: &Call, handles: &Handles) {
    let (opcode, name) = (call.op.opcode, call.name());
    if opcode != Opcode::HIT_OBJECT_ATTRIBUTES && call.is_undef("hitObject") {
        fail!(
            call,
            INSTR_UNDEF_HIT_OBJECT,
            "the hit object of {name} is undef"
        );
    }

    // How many of the parameters, from the first, DXC refuses `undef` for.
    let defined = match opcode {
        Opcode::HIT_OBJECT_TRACE_RAY
        | Opcode::HIT_OBJECT_FROM_RAY_QUERY
        | Opcode::HIT_OBJECT_FROM_RAY_QUERY_WITH_ATTRS => usize::MAX,
        Opcode::HIT_OBJECT_MAKE_MISS
        | Opcode::HIT_OBJECT_INVOKE
        | Opcode::HIT_OBJECT_SET_SHADER_TABLE_INDEX
        | Opcode::HIT_OBJECT_LOAD_LOCAL_ROOT_TABLE_CONSTANT => 2,
        _ => 0,
    };
    for parameter in call.operation.class.parameters.iter().take(defined) {
        if !matches!(parameter.ty, OpType::HitObject | OpType::Handle)
            && call.is_undef(parameter.name)
        {
            fail!(
                call,
                INSTR_NO_READING_UNINITIALIZED,
                "{} of {name} is undef",
                parameter.name
            );
        }
    }

    for (parameter, last) in [("component", 2), ("row", 2), ("col", 3)] {
        if call.arg(parameter).is_some()
            && let Some(index) = call.constant(parameter).filter(|&index| index > last)
        {
            fail!(
                call,
                INSTR_OPERAND_RANGE,
                "{parameter} of {name} is {index}, and must be 0 to {last}"
            );
        }
    }

    match opcode {
        Opcode::HIT_OBJECT_TRACE_RAY => {
            let kind = handles
                .resource(call, 1)
                .map_or(ResourceKind::INVALID, |it| it.kind);
            if kind != ResourceKind::RT_ACCELERATION_STRUCTURE {
                fail!(
                    call,
                    INSTR_RESOURCE_KIND_FOR_TRACE_RAY,
                    "{name} needs an acceleration structure, and is given a {kind}"
                );
            }
        }
        Opcode::HIT_OBJECT_LOAD_LOCAL_ROOT_TABLE_CONSTANT => {
            if let Some(offset) = call.integer("offset").filter(|offset| offset % 4 != 0) {
                fail!(
                    call,
                    INSTR_PARAM_MULTIPLE,
                    "offset of {name} is {offset}, and must be a multiple of 4"
                );
            }
        }
        Opcode::MAYBE_REORDER_THREAD => {
            let (hint, bits) = ("coherenceHint", "numCoherenceHintBitsFromLSB");
            let needs_hint = call.integer(bits).is_some_and(|count| count != 0);
            let parameter = if needs_hint { hint } else { bits };
            if call.is_undef(parameter) {
                fail!(
                    call,
                    INSTR_MAY_REORDER_THREAD_UNDEF_COHERENCE_HINT_PARAM,
                    "{parameter} of {name} is undef"
                );
            }
        }
        _ => {}
    }
}
