//! Arithmetic: constant arguments that have no result, and what needs a later shader model.

use dxil_bitcode::ir::{Type, Value};
use dxil_container::ShaderKind;
use dxil_shader::ops::Opcode;

use super::call::Call;
use crate::validate::Rule;
use crate::validate::context::fail;

pub(super) fn check_math(call: &Call) {
    let (module, name) = (call.cx.module, call.name());
    let argument = || call.op.value().map(Value::from);
    let operand_type = || argument().map(|value| module.type_of(value, call.function.body));
    let rule = match call.op.opcode {
        Opcode::ASIN => Rule::INSTR_NO_INDEFINITE_ASIN,
        Opcode::ACOS => Rule::INSTR_NO_INDEFINITE_ACOS,
        Opcode::LOG => Rule::INSTR_NO_INDEFINITE_LOG,
        _ if call.operation.is_derivative => Rule::INSTR_NO_INDEFINITE_DSXY,
        Opcode::IS_NAN | Opcode::IS_INF | Opcode::IS_FINITE | Opcode::IS_NORMAL => {
            let is_half =
                operand_type().is_some_and(|ty| module[module.scalar_type(ty)] == Type::Half);
            if is_half && !call.cx.has_model(9) {
                fail!(
                    call,
                    SM_IS_SPECIAL_FLOAT,
                    "{name} of a half needs shader model 6.9, and the module has {}",
                    call.cx.shader_model
                );
            }
            return;
        }
        _ => return,
    };
    let bits = argument().and_then(|value| module.float_bits(value));
    let is_infinite = bits
        .zip(operand_type())
        .is_some_and(|(bits, ty)| match module[ty] {
            Type::Half => bits & 0x7fff == 0x7c00,
            _ => f32::from_bits(bits as u32).is_infinite(),
        });
    if is_infinite {
        report!(
            call.cx,
            rule,
            call,
            "the argument of {name} is a constant infinity"
        );
    }
}

pub(super) fn check_gradient(call: &Call) {
    let stage = call.cx.stage;
    let is_grouped = matches!(
        stage,
        ShaderKind::COMPUTE | ShaderKind::MESH | ShaderKind::AMPLIFICATION
    );
    if is_grouped && !call.cx.has_model(6) {
        fail!(
            call,
            SM_OPCODE_IN_INVALID_FUNCTION,
            "{} takes derivatives, which the {stage} stage has from shader model 6.6; the module has {}",
            call.name(),
            call.cx.shader_model
        );
    }
}
