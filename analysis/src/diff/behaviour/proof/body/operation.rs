//! Calls to `dx.op` functions, each by what it depends on and what it changes.

use super::super::algebra::{Operator, Term, Ty};
use super::super::{Attempt, MALFORMED};
use super::{Evaluator, SHARED};
use dxil_bitcode::ir::{CastOp, Instruction};
use dxil_shader::metadata::ShaderFlags;
use dxil_shader::ops::{Call, Category, Memory, OpCall, Opcode};

impl Evaluator<'_, '_> {
    pub(super) fn operation(
        &mut self,
        instruction: &Instruction,
        call: OpCall<'_>,
        ty: Ty,
    ) -> Attempt<Term> {
        let (opcode, arguments) = (call.opcode, &call.arguments[1..]);
        let is_precise = self.flags.contains(ShaderFlags::DISABLE_MATH_REFACTORING)
            || (self
                .plan
                .module
                .attached(instruction.attachments, "dx.precise"))
            .is_some();
        let (Some(operation), Some(typed)) = (call.operation(), call.typed()) else {
            let lanes = self.active_lanes()?;
            return self.operation_with_effect(call, ty, lanes);
        };
        if let Some(access) = call.element_access() {
            return self.access_element(call, access, ty);
        }
        if let Some(done) = self.resource_operation(typed, instruction.ty)? {
            return Ok(done);
        }

        let is_query = matches!(operation.class.memory, Memory::ReadNone | Memory::ReadOnly);
        match (operation.category, typed) {
            (_, Call::Discard(discard)) => {
                let condition = self.value(discard.condition().value())?;
                self.state[SHARED] = self.terms.discard(self.state[SHARED], condition);
                Ok(self.state[SHARED])
            }
            (Category::Geometry, _) => self.emit(call, ty),
            (Category::Store | Category::Atomic, _) => {
                self.operation_with_effect(call, ty, Term::NOTHING)
            }
            _ if !is_query || arguments.iter().any(|&argument| self.is_pointer(argument)) => {
                let lanes = self.active_lanes()?;
                self.operation_with_effect(call, ty, lanes)
            }
            (Category::Conversion, _) if is_bitcast(opcode) => {
                let value = self.value(*arguments.first().ok_or(MALFORMED)?)?;
                Ok(self.terms.cast(CastOp::BITCAST, ty, value))
            }
            (Category::Float | Category::Integer | Category::Dot | Category::Conversion, _) => {
                let arguments = self.all_values(arguments)?;
                Ok(self.terms.operation(opcode, is_precise, ty, &arguments))
            }
            _ => self.query(call, ty),
        }
    }

    /// An operation that changes nothing, and is not arithmetic.
    fn query(&mut self, call: OpCall<'_>, ty: Ty) -> Attempt<Term> {
        let operation = call.operation().ok_or(MALFORMED)?;
        let mut operands = self.all_values(&call.arguments[1..])?;
        let handle = call
            .handle()
            .map(|handle| self.value(handle.value()))
            .transpose()?;
        let reads_memory = match (operation.category, handle) {
            (Category::Query, _) => false,
            (_, Some(handle)) if self.is_coherent(handle) => {
                return self.operation_with_effect(call, ty, Term::NOTHING);
            }
            (_, Some(handle)) if self.is_read_only(handle) => false,
            _ => operation.class.memory == Memory::ReadOnly,
        };
        if reads_memory {
            operands.push(match handle {
                Some(handle) => self.memory_behind(handle),
                None => self.state[SHARED],
            });
        }
        if operation.is_gradient || operation.is_derivative {
            operands.push(self.active_lanes()?);
        }
        Ok(self.terms.opaque(plain(call.opcode), ty, &operands))
    }

    pub(super) fn operation_with_effect(
        &mut self,
        call: OpCall<'_>,
        ty: Ty,
        lanes: Term,
    ) -> Attempt<Term> {
        let what = self.terms.node(plain(call.opcode), Ty::None, &[]);
        self.effect(what, &call.arguments[1..], ty, lanes)
    }
}

/// An operation on whose result `precise` has no bearing.
pub(super) fn plain(opcode: Opcode) -> Operator {
    let is_precise = false;
    Operator::Operation { opcode, is_precise }
}

fn is_bitcast(opcode: Opcode) -> bool {
    (Opcode::BITCAST_I16_TO_F16.0..=Opcode::BITCAST_F64_TO_I64.0).contains(&opcode.0)
}
