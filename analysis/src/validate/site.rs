//! An instruction, with what is needed to judge it and to report on it.

use dxil_bitcode::ir::{Body, GlobalId, Instruction, InstructionId, Module, TypeId, Value};

use super::{Context, Place};

pub(super) struct Site<'a> {
    pub cx: &'a Context<'a>,
    pub module: &'a Module,
    pub function: GlobalId,
    pub body: &'a Body,
    pub id: InstructionId,
    pub instruction: &'a Instruction,
    pub operands: &'a [Value],
}

impl<'a> Site<'a> {
    /// Every instruction of a function.
    pub fn all(
        cx: &'a Context<'a>,
        function: GlobalId,
        body: &'a Body,
    ) -> impl Iterator<Item = Self> {
        body.iter().map(move |(id, instruction)| Self {
            cx,
            module: cx.module,
            function,
            body,
            id,
            instruction,
            operands: &cx.module[instruction.operands],
        })
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> TypeId {
        self.module.type_of(value, self.body)
    }

    /// The type of an operand that the instruction is sure to have.
    #[inline]
    pub fn operand_type(&self, index: usize) -> TypeId {
        self.type_of(self.operands[index])
    }
}

impl From<&Site<'_>> for Place {
    fn from(site: &Site) -> Self {
        (site.function, site.id).into()
    }
}
