//! Calls: their attributes, LLVM's own functions, and `musttail`.

use std::borrow::Cow;

use crate::ir::{
    CastOp, GlobalId, Instruction, InstructionId, Module, Op, TailCall, TypeId, Value,
};

use super::{Site, Verifier, attributes};

#[inline]
pub(super) fn fault(site: &Site, verifier: &Verifier) -> Option<Cow<'static, str>> {
    let (module, ty) = (site.module, site.instruction.ty);
    let (
        Op::Call {
            attributes,
            calling_convention,
            tail,
        },
        Some((callee, arguments)),
    ) = (site.instruction.op, module.direct_call(site.instruction))
    else {
        return None;
    };
    if attributes.is_some()
        && let Some(fault) =
            attributes::fault(module, verifier, attributes, ty, arguments.len(), |it| {
                site.operand_type(it)
            })
    {
        return Some(fault.into());
    }
    if tail == TailCall::MustTail && !is_tail_call(site, callee, calling_convention) {
        return Some(
            "a musttail call must be returned at once, by a function of the callee's type".into(),
        );
    }
    if !verifier.has_intrinsics {
        return None;
    }
    intrinsic_fault(site, callee, arguments).map(Into::into)
}

fn is_tail_call(site: &Site, callee: GlobalId, convention: u16) -> bool {
    let (module, caller) = (site.module, &site.module[site.function]);
    let types = |function: TypeId| {
        module[function]
            .subtypes()
            .map(|it| module[it].address_space().ok_or(it))
    };
    let uses_only = |it: &Instruction, index| {
        let value = Value::Instruction(InstructionId::new(index));
        module[it.operands].iter().all(|&operand| operand == value)
    };
    let index = site.id.index();
    let is_returned = match &site.body.instructions[index + 1..] {
        [cast, end, ..] if cast.op == Op::Cast(CastOp::BITCAST) => {
            end.op == Op::Return && uses_only(cast, index) && uses_only(end, index + 1)
        }
        [end, ..] => end.op == Op::Return && uses_only(end, index),
        [] => false,
    };
    is_returned
        && caller
            .function()
            .is_some_and(|it| it.calling_convention == u32::from(convention))
        && types(caller.value_type).eq(types(module[callee].value_type))
}

pub(super) fn points_to_bytes(module: &Module, ty: TypeId) -> bool {
    module[ty]
        .pointee()
        .is_some_and(|it| module[it].integer_bits() == Some(8))
}

/// Of LLVM's own functions, this knows the few that a shader compiler can leave in its output.
fn intrinsic_fault(site: &Site, callee: GlobalId, arguments: &[Value]) -> Option<&'static str> {
    let module = site.module;
    let is_intrinsic =
        |value: &Value| matches!(*value, Value::Global(id) if module.is_intrinsic(id));
    if arguments.iter().any(is_intrinsic) {
        return Some("one of LLVM's own functions is used as a value");
    }
    let constant = |index: usize| module.integer(*arguments.get(index)?);
    let name = module.name(callee).strip_prefix(b"llvm.")?;
    let is_any = |stems: &[&str]| stems.iter().any(|it| name.starts_with(it.as_bytes()));
    let (holds, fault) = match name {
        _ if module.is_lifetime_marker(callee) => (
            matches!(module[module[callee].value_type].parameters(), &[size, pointer]
                if module[size].integer_bits() == Some(64)
                    && points_to_bytes(module, pointer)
                    && module[pointer].address_space() == Some(0))
                && site.instruction.ty == module.common.void
                && constant(0).is_some(),
            "a lifetime marker takes a constant i64 and an i8*, and returns void",
        ),
        _ if is_any(&["memcpy.", "memmove.", "memset."]) => (
            constant(3).is_some_and(|it| it.count_ones() <= 1) && constant(4).is_some(),
            "the last two arguments must be constants, and the alignment a power of two",
        ),
        _ if is_any(&["ctlz.", "cttz."]) => (
            constant(1).is_some(),
            "the second argument must be a constant",
        ),
        _ => return None,
    };
    (!holds).then_some(fault)
}
