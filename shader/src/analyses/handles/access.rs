//! What each operation does with the handles that it takes.

use super::{Place, Usage};
use crate::hl::{Group, HlCall};
use crate::metadata::ResourceType;
use crate::ops::{Call, Category, OpCall, Opcode};
use dxil_bitcode::ir::Module;
use dxil_container::ResourceKind;

pub(super) const READ_WRITE: Usage = Usage(Usage::READ.0 | Usage::WRITTEN.0);
const UPDATE: Usage = Usage(READ_WRITE.0 | Usage::ATOMIC.0);

/// What an operation does with the handle at `position`.
pub(super) fn usage(call: &OpCall<'_>, position: usize) -> Usage {
    let Some(operation) = call.operation() else {
        return Usage::ESCAPES;
    };
    match (call.opcode, operation.category) {
        (Opcode::BUFFER_UPDATE_COUNTER, _) => Usage::COUNTER,
        (Opcode::LINALG_MATRIX_STORE_TO_DESCRIPTOR, _) | (_, Category::Store) => Usage::WRITTEN,
        (
            Opcode::LINALG_MATRIX_ACCUMULATE_TO_DESCRIPTOR
            | Opcode::LINALG_VECTOR_ACCUMULATE_TO_DESCRIPTOR,
            _,
        )
        | (_, Category::Atomic) => UPDATE,
        (_, Category::Feedback) if call.handle().is_some_and(|it| it.position() == position) => {
            Usage::WRITTEN
        }
        (_, Category::Query) => Usage::QUERIED,
        (_, Category::Barrier) => Usage::REFERENCED,
        _ => Usage::READ,
    }
}

/// What a high-level call does with the handle, or pointer into a resource, at `position`.
pub(super) fn high_level_usage(call: &HlCall<'_>, position: usize, is_pointer: bool) -> Usage {
    let Some(name) = call.opcode_name() else {
        return Usage::ESCAPES;
    };
    match name {
        _ if name.starts_with("Interlocked") && position == 1 => UPDATE,
        _ if name.ends_with("Load") => Usage::READ,
        _ if name.starts_with("Store") || call.name.group == Group::MatrixLoadStore => {
            Usage::WRITTEN
        }
        // Any other parameter that is passed by address may be `inout`.
        _ if is_pointer => READ_WRITE,
        _ if name.starts_with("WriteSamplerFeedback") && position == 1 => Usage::WRITTEN,
        _ if name.starts_with("CalculateLevelOfDetail") => Usage::QUERIED,
        "GetDimensions" | "GetSamplePosition" => Usage::QUERIED,
        "IncrementCounter" | "DecrementCounter" => Usage::COUNTER,
        "Append" => Usage(Usage::COUNTER.0 | Usage::WRITTEN.0),
        "Consume" => Usage(Usage::COUNTER.0 | Usage::READ.0),
        "Barrier" => Usage::REFERENCED,
        _ => Usage::READ,
    }
}

/// Where an operation reaches into a resource of this type.
pub(super) fn place(module: &Module, call: &OpCall<'_>, ty: Option<ResourceType>) -> Option<Place> {
    let kind = ty.map(|ty| ty.kind);
    let (index, offset) = match call.typed()? {
        Call::CBufferLoadLegacy(load) => return Some(Place::Row(load.row().value())),
        Call::CBufferLoad(load) => return Some(Place::Byte(load.byte_offset().value())),
        Call::AtomicBinOp(_) | Call::AtomicCompareExchange(_) if kind.is_some() => {
            let &[index, offset, _] = call.coordinates().values() else {
                return None;
            };
            (index, offset)
        }
        _ => (call.index()?.value(), call.element_offset()?.value()),
    };
    match kind {
        Some(ResourceKind::TBUFFER) => Some(Place::Row(index)),
        Some(ResourceKind::RAW_BUFFER) => Some(Place::Byte(index)),
        Some(ResourceKind::STRUCTURED_BUFFER | ResourceKind::TYPED_BUFFER) => {
            Some(Place::Element { index, offset })
        }
        None if !module.is_undef(offset) => Some(Place::Element { index, offset }),
        _ => None,
    }
}
