//! Buffer and cbuffer accesses, write masks, atomics and counters.

use dxil_container::{ResourceClass, ResourceKind as Kind};
use dxil_shader::metadata::ResourceType;
use dxil_shader::ops::{self, Operand};
use rustc_hash::FxHashMap;

use super::call::Call;

use crate::validate::context::fail;

/// By the position of a UAV, whether its counter was first seen to go up.
#[derive(Default)]
pub(super) struct Counters(FxHashMap<usize, bool>);

pub(super) fn check(call: &Call, buffer: Option<ResourceType>, counters: &mut Counters) {
    use ops::Call as C;
    let (Some(buffer), Some(typed)) = (buffer, call.op.typed()) else {
        return;
    };
    match typed {
        C::CBufferLoad(load) => check_cbuffer(call, buffer, load.byte_offset(), 1),
        C::CBufferLoadLegacy(load) => check_cbuffer(call, buffer, load.row(), 16),
        C::BufferLoad(_) => {
            check_class_for_load(call, buffer);
            check_address(call, buffer, true);
        }
        C::BufferStore(store) => {
            check_class_for_store(call, buffer);
            let is_typed = matches!(buffer.kind, Kind::TYPED_BUFFER | Kind::TBUFFER);
            check_mask(call, store.mask(), is_typed);
            check_address(call, buffer, true);
        }
        C::RawBufferLoad(_) | C::RawBufferVectorLoad(_) => {
            check_class_for_load(call, buffer);
            check_raw(call, buffer);
        }
        C::RawBufferStore(store) => {
            check_class_for_store(call, buffer);
            check_mask(call, store.mask(), false);
            check_raw(call, buffer);
        }
        C::RawBufferVectorStore(store) => {
            check_class_for_store(call, buffer);
            if store.value().is_undef() {
                fail!(
                    call,
                    INSTR_UNDEFINED_VALUE_FOR_UAV_STORE,
                    "the vector that is stored is undef"
                );
            }
            check_raw(call, buffer);
        }
        C::AtomicBinOp(_) | C::AtomicCompareExchange(_) => check_atomic(call, buffer),
        C::BufferUpdateCounter(update) => counters.check(call, update, buffer),
        _ => {}
    }
}

pub(super) fn check_class_for_load(call: &Call, resource: ResourceType) {
    if !matches!(resource.class, ResourceClass::SRV | ResourceClass::UAV) {
        fail!(
            call,
            INSTR_RESOURCE_CLASS_FOR_LOAD,
            "{} needs an SRV or a UAV, and is given a {}",
            call.name(),
            resource.class
        );
    }
}

pub(super) fn check_class_for_store(call: &Call, resource: ResourceType) {
    if resource.class != ResourceClass::UAV {
        fail!(
            call,
            INSTR_RESOURCE_CLASS_FOR_UAV_STORE,
            "{} needs a UAV, and is given a {}",
            call.name(),
            resource.class
        );
    }
}

pub(super) fn check_mask(call: &Call, mask: Operand, is_typed: bool) {
    let Some(mask) = call.constant(mask) else {
        return;
    };
    let given: u64 = (call.op.values().enumerate())
        .map(|(component, value)| u64::from(!value.is_undef()) << component)
        .sum();
    if is_typed && mask != 0xf {
        fail!(
            call,
            INSTR_WRITE_MASK_FOR_TYPED_UAV_STORE,
            "the write mask is {mask}, and must be 15 for a typed UAV"
        );
    }
    if !matches!(mask, 1 | 3 | 7 | 15) {
        fail!(
            call,
            INSTR_WRITE_MASK_GAP_FOR_UAV,
            "the write mask is {mask}, and must be 1, 3, 7 or 15"
        );
    }
    if mask & !given != 0 {
        let component = (mask & !given).trailing_zeros();
        fail!(
            call,
            INSTR_UNDEFINED_VALUE_FOR_UAV_STORE,
            "the write mask is {mask}, but value{component} is undef"
        );
    } else if mask != given {
        fail!(
            call,
            INSTR_WRITE_MASK_MATCH_VALUE_FOR_UAV_STORE,
            "the write mask is {mask}, but the values given make {given}"
        );
    }
}

fn check_cbuffer(call: &Call, buffer: ResourceType, place: Operand, unit: u32) {
    // DXC looks at the handle only where the offset is a constant, and counts in signed 32 bits.
    let Some(index) = place.integer() else {
        return;
    };
    let (offset, size) = ((index as u32).wrapping_mul(unit) as i32, buffer.size as i32);
    if buffer.class != ResourceClass::CBUFFER {
        fail!(
            call,
            INSTR_CBUFFER_CLASS_FOR_CBUFFER_HANDLE,
            "{} needs a cbuffer, and is given a {}",
            call.name(),
            buffer.kind
        );
    } else if size > 0 && offset >= size {
        fail!(
            call,
            INSTR_CBUFFER_OUT_OF_BOUND,
            "the load is at byte {offset} of a cbuffer of {size} bytes"
        );
    }
}

fn check_raw(call: &Call, buffer: ResourceType) {
    if !call.cx.has_model(3) && is_64_bit(call) {
        fail!(
            call,
            SM_64BIT_RAW_BUFFER_LOAD_STORE,
            "{} of 64-bit values needs shader model 6.3, and the module has {}",
            call.name(),
            call.cx.shader_model
        );
    }
    if call.op.alignment().and_then(Operand::integer).is_none() {
        fail!(
            call,
            INSTR_CONST_ALIGN_FOR_RAW_BUF,
            "alignment of {} must be a constant",
            call.name()
        );
    }
    check_address(call, buffer, false);
}

fn check_address(call: &Call, buffer: ResourceType, may_be_typed: bool) {
    let kind = buffer.kind;
    let has_offset = call
        .op
        .element_offset()
        .is_some_and(|offset| !offset.is_undef());
    let is_typed = may_be_typed && matches!(kind, Kind::TYPED_BUFFER | Kind::TBUFFER);
    if kind == Kind::STRUCTURED_BUFFER {
        if !has_offset {
            fail!(
                call,
                INSTR_COORDINATE_COUNT_FOR_STRUCT_BUF,
                "the offset within the {kind}'s element is undef"
            );
        }
    } else if kind != Kind::RAW_BUFFER && !is_typed {
        fail!(
            call,
            INSTR_RESOURCE_KIND_FOR_BUFFER_LOAD_STORE,
            "{} cannot be used on a {kind}",
            call.name()
        );
    } else if has_offset {
        fail!(
            call,
            INSTR_COORDINATE_COUNT_FOR_RAW_TYPED_BUF,
            "a {kind} takes one coordinate, and is given two"
        );
    }
}

fn check_atomic(call: &Call, resource: ResourceType) {
    let name = call.name();
    if !call.cx.has_model(6) && is_64_bit(call) {
        fail!(
            call,
            SM_OPCODE_IN_INVALID_FUNCTION,
            "{name} of 64-bit values needs shader model 6.6, and the module has {}",
            call.cx.shader_model
        );
    }
    // DXC cannot work out the flags for this one unless a call gives what is annotated.
    if is_64_bit(call) && annotates_unknown_handle(call) {
        fail!(
            call,
            INSTR_HANDLE_NOT_FROM_CREATE_HANDLE,
            "{name} of 64-bit values needs a handle that is annotated straight from its creation"
        );
    }
    if resource.class != ResourceClass::UAV {
        fail!(
            call,
            INSTR_ATOMIC_INTRIN_NON_UAV,
            "{name} needs a UAV, and is given a {}",
            resource.class
        );
    }
}

/// Whether the handle annotates something that no operation gives, such as a phi or `undef`.
fn annotates_unknown_handle(call: &Call) -> bool {
    let source = |handle: Operand| call.cx.ops.call_of(handle.value(), call.function.body);
    match call.op.handle().and_then(source).and_then(|it| it.typed()) {
        Some(ops::Call::AnnotateHandle(annotation)) => source(annotation.handle()).is_none(),
        _ => false,
    }
}

fn is_64_bit(call: &Call) -> bool {
    call.op
        .overload()
        .is_some_and(|ty| call.cx.module[ty].scalar_bits() == Some(64))
}

impl Counters {
    fn check(
        &mut self,
        call: &Call,
        update: ops::calls::BufferUpdateCounter,
        buffer: ResourceType,
    ) {
        if buffer.class != ResourceClass::UAV {
            fail!(
                call,
                INSTR_BUFFER_UPDATE_COUNTER_ON_UAV,
                "only a UAV has a counter, and this is a {}",
                buffer.class
            );
        }
        if buffer.kind != Kind::STRUCTURED_BUFFER {
            fail!(
                call,
                SM_COUNTER_ONLY_ON_STRUCT_BUF,
                "only a StructuredBuffer has a counter, and this is a {}",
                buffer.kind
            );
        }
        if !buffer.has_counter {
            fail!(
                call,
                INSTR_BUFFER_UPDATE_COUNTER_ON_RES_HAS_COUNTER,
                "the buffer is declared without a counter"
            );
        }
        let Some(goes_up) = call.constant(update.increment()).map(|step| step == 1) else {
            return;
        };
        // DXC follows the direction only through the handles of shader model 6.5 and before.
        let (cx, body) = (call.cx, call.function.body);
        let uav = (cx.program.direct_handle(update.handle().value(), body))
            .filter(|handle| !handle.is_annotated && !cx.is_library)
            .and_then(|handle| handle.creation?.resource());
        if let Some(uav) = uav
            && *self.0.entry(uav).or_insert(goes_up) != goes_up
        {
            fail!(
                call,
                INSTR_ONLY_ONE_ALLOC_CONSUME,
                "the counter of {} is both incremented and decremented",
                cx.resource_name_at(uav)
            );
        }
    }
}
