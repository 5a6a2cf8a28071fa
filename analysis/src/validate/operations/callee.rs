//! The opcode of a call, the function that it goes through, and where it may be used.

use dxil_base::text::printable;
use dxil_bitcode::ir::{GlobalId, Instruction, InstructionId};
use dxil_container::ShaderKind;
use dxil_shader::ops::{Opcode, Operation, Stages};
use rustc_hash::FxHashMap;

use super::call::{Call, Function};
use crate::validate::context::fail;
use crate::validate::{Context, Rule};

/// How a function compares with the one that an operation must be called through.
#[derive(Clone, Copy)]
struct Fit {
    name: bool,
    overload: bool,
    ty: bool,
}

/// The fit of each pair of function and opcode, which is worked out once.
pub(super) struct Callees {
    fits: FxHashMap<(GlobalId, Opcode), Fit>,
    /// A buffer for the name that a function should have.
    name: Vec<u8>,
}

impl Callees {
    pub fn new() -> Self {
        Self {
            fits: FxHashMap::with_capacity_and_hasher(48, Default::default()),
            name: Vec::with_capacity(64),
        }
    }

    /// The instruction as a call to an operation, if it is one and its arguments can be trusted.
    #[inline]
    pub fn resolve<'a>(
        &mut self,
        function: &'a Function<'a>,
        id: InstructionId,
        instruction: &Instruction,
    ) -> Option<Call<'a>> {
        let (cx, place) = (function.cx, (function.id, id));
        let (callee, &[opcode, ..]) = cx.module.direct_call(instruction)? else {
            return None;
        };
        if !cx.ops.contains(callee) || cx.module[callee].body().is_some() {
            return None;
        }
        let Some(number) = cx.module.integer(opcode) else {
            report!(
                cx,
                Rule::INSTR_OP_CONST,
                place,
                "the opcode must be a constant"
            );
            return None;
        };
        let Some((op, operation)) = cx
            .ops
            .call(instruction)
            .and_then(|op| Some((op, op.operation()?)))
        else {
            report!(
                cx,
                Rule::INSTR_ILLEGAL_DXIL_OPCODE,
                place,
                "no operation has the opcode {number}"
            );
            return None;
        };
        let call = Call {
            cx,
            function,
            id,
            op,
            operation,
        };
        if op.opcode.is_experimental() {
            fail!(
                &call,
                INSTR_EXP_DXIL_OPCODE_REQUIRES_EXP_SM,
                "{} is experimental, and shader model {} is no preview",
                call.name(),
                cx.shader_model
            );
            return None;
        }
        let fit = *self
            .fits
            .entry((callee, op.opcode))
            .or_insert_with(|| fit(cx, operation, callee, &mut self.name));
        if !(fit.name && fit.overload && fit.ty) {
            report_misfit(&call, fit);
        }
        (fit.overload && fit.ty).then_some(call)
    }
}

fn fit(cx: &Context, operation: &'static Operation, callee: GlobalId, name: &mut Vec<u8>) -> Fit {
    let Some(instance) = operation.instance(cx.module, cx.module[callee].value_type) else {
        return Fit {
            name: false,
            overload: false,
            ty: false,
        };
    };
    let overload = instance.is_allowed();
    name.clear();
    instance.put_function_name(name);
    Fit {
        name: name == cx.module.name(callee) || overload && operation.is_named_after_struct(),
        overload,
        ty: instance.has_right_type(cx.has_native_16_bit),
    }
}

#[cold]
fn report_misfit(call: &Call, fit: Fit) {
    let (cx, name) = (call.cx, call.name());
    let actual = || printable(cx.module.name(call.op.callee));
    let function_type = cx.module[call.op.callee].value_type;
    let expected = || {
        let mut expected = Vec::new();
        match call.operation.instance(cx.module, function_type) {
            Some(instance) => instance.put_function_name(&mut expected),
            None => dxil_base::put!(expected, "dx.op.{}", call.operation.class.name),
        }
        printable(&expected).into_owned()
    };
    let parameters = call.operation.class.parameters.iter().map(|it| it.name);
    let parameters = || {
        ["opcode"]
            .into_iter()
            .chain(parameters.clone())
            .collect::<Vec<_>>()
            .join(", ")
    };
    if !fit.overload {
        fail!(
            call,
            INSTR_OLOAD,
            "{name} has no overload {}; it takes {}",
            actual(),
            overloads(call.operation)
        );
    } else if !fit.ty {
        // DXC looks the overload up by name, so a function that has the name hides the real one.
        let rule = if fit.name {
            Rule::INSTR_OLOAD
        } else {
            Rule::INSTR_CALL_OLOAD
        };
        report!(
            cx,
            rule,
            call,
            "{} has the type {}, which is not that of {name}({})",
            actual(),
            cx.type_text(function_type),
            parameters()
        );
    }
    if !fit.name || !fit.ty {
        fail!(
            call,
            INSTR_ILLEGAL_DXIL_OP_FUNCTION,
            "{name} must be called through {} with its usual type, and is called through {}",
            expected(),
            actual()
        );
    }
}

fn overloads(operation: &Operation) -> String {
    let each = operation.overloads.iter().map(|allowed| {
        let vectors = allowed
            .vector_elements
            .names()
            .map(|name| format!("<N x {name}>"));
        allowed
            .types
            .names()
            .map(String::from)
            .chain(vectors)
            .collect::<Vec<_>>()
            .join(", ")
    });
    each.collect::<Vec<_>>().join("; then ")
}

/// Whether the shader model and the stage have the operation; it is a finding if they do not.
#[inline]
pub(super) fn is_available(call: &Call) -> bool {
    let (cx, operation, stage) = (call.cx, call.operation, call.function.stage);
    if cx.shader_model < operation.shader_model {
        fail!(
            call,
            SM_OPCODE,
            "{} needs shader model {}, and the module has {}",
            call.name(),
            operation.shader_model,
            cx.shader_model
        );
        return false;
    }
    if !operation.stages.contains(stage) && operation.stages != Stages::ALL {
        let stages = operation
            .stages
            .kinds()
            .filter(|&kind| kind != ShaderKind::LIBRARY);
        fail!(
            call,
            SM_OPCODE,
            "{} is used in the {stage} stage, and is only for: {}",
            call.name(),
            stages
                .map(|kind| kind.to_string())
                .collect::<Vec<_>>()
                .join(", ")
        );
        return false;
    }
    true
}
