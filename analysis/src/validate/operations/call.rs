//! A call whose function has the operation's type, and the function that it stands in.

use dxil_bitcode::ir::{Body, GlobalId, InstructionId};
use dxil_container::ShaderKind;
use dxil_shader::ops::{OpCall, Operand, Operation};

use crate::validate::{Context, Place, Rule};

/// The function whose calls are being checked.
pub(super) struct Function<'a> {
    pub cx: &'a Context<'a>,
    pub id: GlobalId,
    pub body: &'a Body,
    /// The stage that it runs in; `LIBRARY` for a library's function that any stage may call.
    pub stage: ShaderKind,
}

impl<'a> Function<'a> {
    pub fn new(cx: &'a Context<'a>, id: GlobalId, body: &'a Body) -> Self {
        let stage = match cx.entry(id) {
            Some(entry) if cx.is_library => cx.stage_of(entry),
            None if cx.is_patch_constant(id) => ShaderKind::HULL,
            _ => cx.stage,
        };
        Self {
            cx,
            id,
            body,
            stage,
        }
    }
}

/// A call that has an argument of the right type for each of its operation's parameters.
pub(super) struct Call<'a> {
    pub cx: &'a Context<'a>,
    pub function: &'a Function<'a>,
    pub id: InstructionId,
    pub op: OpCall<'a>,
    pub operation: &'static Operation,
}

impl Call<'_> {
    /// An argument that must be a constant; it is a finding if it is not.
    #[inline]
    pub fn constant(&self, operand: Operand) -> Option<u64> {
        let value = operand.integer();
        if value.is_none() {
            let (parameter, name) = (operand.parameter().name, self.name());
            report!(
                self.cx,
                Rule::INSTR_OP_CONST,
                self,
                "{parameter} of {name} must be a constant"
            );
        }
        value
    }

    pub fn name(&self) -> &'static str {
        self.operation.name
    }
}

impl From<&Call<'_>> for Place {
    fn from(call: &Call) -> Self {
        (call.function.id, call.id).into()
    }
}
