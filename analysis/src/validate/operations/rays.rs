//! Ray queries and hit objects.

use dxil_container::ResourceKind;
use dxil_shader::metadata::ResourceType;
use dxil_shader::ops::{self, OpType, Opcode, Operand, calls};

use super::call::Call;
use crate::validate::context::fail;

const RAY_FORCES_TWO_STATES: u64 = 0x400;
const QUERY_ALLOWS_MICROMAPS: u64 = 0x1;

pub(super) fn check_query(call: &Call) {
    match call.op.typed() {
        Some(ops::Call::AllocateRayQuery(query)) if !query.ray_flags().is_constant() => {
            fail!(
                call,
                DECL_ALLOCATE_RAY_QUERY_FLAGS_ARE_CONST,
                "the ray flags must be a constant"
            );
        }
        Some(ops::Call::AllocateRayQuery2(query)) => check_query_flags(call, query),
        _ => {}
    }
}

fn check_query_flags(call: &Call, query: calls::AllocateRayQuery2) {
    let (Some(ray), Some(query)) = (query.ray_flags().integer(), query.query_flags().integer())
    else {
        return fail!(
            call,
            DECL_ALLOCATE_RAY_QUERY2_FLAGS_ARE_CONST,
            "the ray flags and query flags must be constants"
        );
    };
    if ray & RAY_FORCES_TWO_STATES != 0 && query & QUERY_ALLOWS_MICROMAPS == 0 {
        fail!(
            call,
            DECL_ALLOW_OPACITY_MICROMAPS_EXPECTED_GIVEN_FORCE_OMM2_STATE,
            "the ray flags have RAY_FLAG_FORCE_OMM_2_STATE, but the query flags, {query:#x}, \
             lack RAYQUERY_FLAG_ALLOW_OPACITY_MICROMAPS"
        );
    }
}

pub(super) fn check_hit_object(call: &Call, scene: Option<ResourceType>) {
    use ops::Call as C;
    let Some(typed) = call.op.typed() else {
        return;
    };
    let name = call.name();
    let is_undefined_hit =
        |operand: Operand| operand.parameter().ty == OpType::HitObject && operand.is_undef();
    if call.op.opcode != Opcode::HIT_OBJECT_ATTRIBUTES && call.op.operands().any(is_undefined_hit) {
        fail!(
            call,
            INSTR_UNDEF_HIT_OBJECT,
            "the hit object of {name} is undef"
        );
    }

    match typed {
        C::HitObjectTraceRay(_) => {
            check_defined(call, call.op.operands());
            let kind = scene.map_or(ResourceKind::INVALID, |scene| scene.kind);
            if kind != ResourceKind::RT_ACCELERATION_STRUCTURE {
                fail!(
                    call,
                    INSTR_RESOURCE_KIND_FOR_TRACE_RAY,
                    "{name} needs an acceleration structure, and is given a {kind}"
                );
            }
        }
        C::HitObjectFromRayQuery(_) | C::HitObjectFromRayQueryWithAttrs(_) => {
            check_defined(call, call.op.operands());
        }
        C::HitObjectMakeMiss(miss) => {
            check_defined(call, [miss.ray_flags(), miss.miss_shader_index()])
        }
        C::HitObjectInvoke(invoke) => check_defined(call, [invoke.payload()]),
        C::HitObjectSetShaderTableIndex(set) => check_defined(call, [set.shader_table_index()]),
        C::HitObjectLoadLocalRootTableConstant(load) => {
            check_defined(call, [load.offset()]);
            if let Some(offset) = load.offset().integer().filter(|offset| offset % 4 != 0) {
                fail!(
                    call,
                    INSTR_PARAM_MULTIPLE,
                    "offset of {name} is {offset}, and must be a multiple of 4"
                );
            }
        }
        C::HitObjectStateVector(vector) => check_index(call, vector.component(), 2),
        C::HitObjectStateMatrix(matrix) => {
            check_index(call, matrix.row(), 2);
            check_index(call, matrix.column(), 3);
        }
        C::MaybeReorderThread(reorder) => {
            let needed = match reorder.hint_bits().is_true() {
                true => reorder.coherence_hint(),
                false => reorder.hint_bits(),
            };
            if needed.is_undef() {
                fail!(
                    call,
                    INSTR_MAY_REORDER_THREAD_UNDEF_COHERENCE_HINT_PARAM,
                    "{} of {name} is undef",
                    needed.parameter().name
                );
            }
        }
        _ => {}
    }
}

/// A handle is passed over, since the rules on handles report it.
fn check_defined<'a>(call: &Call, operands: impl IntoIterator<Item = Operand<'a>>) {
    for operand in operands {
        let parameter = operand.parameter();
        if operand.is_undef() && parameter.ty != OpType::Handle {
            fail!(
                call,
                INSTR_NO_READING_UNINITIALIZED,
                "{} of {} is undef",
                parameter.name,
                call.name()
            );
        }
    }
}

fn check_index(call: &Call, operand: Operand, last: u64) {
    if let Some(index) = call.constant(operand).filter(|&index| index > last) {
        fail!(
            call,
            INSTR_OPERAND_RANGE,
            "{} of {} is {index}, and must be 0 to {last}",
            operand.parameter().name,
            call.name()
        );
    }
}
