//! LLVM's own instructions, but for those on memory.

use dxil_base::{Result, bail, error};
use dxil_bitcode::ir::{CastOp, Instruction, InstructionId, Op, OpFlags, Predicate, TypeId, Value};
use smallvec::smallvec;

use super::{Components, Lowering};
use crate::arithmetic::{Function, IntegerOperator, Operator, Scalar};
use crate::code::{Action, Component, Register};

impl Lowering<'_> {
    pub(super) fn instruction(&mut self, id: InstructionId) -> Result<()> {
        let (module, instruction) = (self.module, &self.frame.body[id]);
        let (operands, ty) = (&module[instruction.operands], instruction.ty);
        let result = match instruction.op {
            Op::Phi => self.value(Value::Instruction(id))?,
            Op::Call { .. } if self.is_only_a_hint(instruction) => return Ok(()),
            Op::Call { .. } => self.call(instruction)?,
            Op::Fence(_) => Components::new(),
            Op::Alloca { .. }
            | Op::Load { .. }
            | Op::Store { .. }
            | Op::AtomicRmw { .. }
            | Op::CmpXchg { .. } => self.memory_instruction(instruction.op, operands, ty)?,
            op => self.expression(op, operands, ty)?,
        };
        if self.options.trace.is_some() {
            self.show(ty, &result)?;
        }
        self.define(id, result)
    }

    fn is_only_a_hint(&self, call: &Instruction) -> bool {
        self.module.direct_call(call).is_some_and(|(callee, _)| {
            let name = self.module.name(callee);
            let hints: [&[u8]; 3] = [b"llvm.dbg.", b"llvm.lifetime.", b"llvm.donothing"];
            hints.iter().any(|hint| name.starts_with(hint))
        })
    }

    fn call(&mut self, call: &Instruction) -> Result<Components> {
        if let Some(operation) = self.program.op_call(call) {
            return self.operation(operation);
        }
        let Some((callee, arguments)) = self.module.direct_call(call) else {
            bail!("a call goes through a pointer");
        };
        let arguments = arguments.iter().map(|&argument| self.value(argument));
        let arguments = arguments.collect::<Result<_>>()?;
        self.inline(callee, arguments)
    }

    /// Pointers and handles have no value that a reader could check.
    fn show(&mut self, ty: TypeId, components: &[Component]) -> Result<()> {
        let leaves = self.leaves(ty)?;
        if !leaves.iter().any(|leaf| leaf.is_pointer) {
            self.emit(Action::Show(self.code.shown.len() as u32), components, &[]);
            let scalars = leaves.iter().map(|leaf| leaf.scalar);
            self.code.shown.push(scalars.collect());
        }
        Ok(())
    }

    /// What can be an instruction as well as a constant expression.
    pub(super) fn expression(
        &mut self,
        op: Op,
        operands: &[Value],
        ty: TypeId,
    ) -> Result<Components> {
        match (op, operands) {
            (Op::Binary { flags, .. } | Op::Compare { flags, .. }, _) => {
                self.arithmetic(op, flags, operands, ty)
            }
            (Op::Cast(cast), &[value]) => self.cast(cast, value, ty),
            (Op::Select, &[condition, first, second]) => {
                let conditions = self.value(condition)?;
                let choices = self.value(first)?.into_iter().zip(self.value(second)?);
                let selected = choices.zip(conditions.iter().cycle());
                Ok(selected
                    .map(|(choices, &condition)| self.select(condition, choices.into()))
                    .collect())
            }
            (Op::GetElementPtr { .. }, [pointer, indices @ ..]) => {
                Ok(smallvec![self.element_pointer(*pointer, indices)?])
            }
            (Op::ExtractValue, [aggregate, indices @ ..]) => {
                let (whole, ty) = (self.value(*aggregate)?, self.type_of(*aggregate));
                let member = whole.get(self.member(ty, indices)?);
                Ok(member.unwrap_or_default().into())
            }
            (Op::InsertValue, [aggregate, member, indices @ ..]) => {
                let (mut whole, member) = (self.value(*aggregate)?, self.value(*member)?);
                let places = whole.iter_mut().skip(self.member(ty, indices)?.start);
                places.zip(member).for_each(|(place, new)| *place = new);
                Ok(whole)
            }
            (Op::ExtractElement, &[vector, index]) => {
                if let Some(element) = self.known_element(vector, index) {
                    return Ok(smallvec![element]);
                }
                let mut result = Component::UNDEF;
                for (position, element) in self.value(vector)?.into_iter().enumerate() {
                    result = self.if_index_is(index, position, [element, result])?;
                }
                Ok(smallvec![result])
            }
            (Op::InsertElement, &[vector, new, index]) => {
                let (elements, new) = (self.value(vector)?, self.single(new)?);
                let elements = elements.into_iter().enumerate();
                elements
                    .map(|(position, old)| self.if_index_is(index, position, [new, old]))
                    .collect()
            }
            (Op::ShuffleVector, &[left, right, mask]) => {
                let (both, mask) = (
                    [self.value(left)?, self.value(right)?].concat(),
                    self.value(mask)?,
                );
                let chosen = |&index| both.get(usize::try_from(self.known(index)?).ok()?).copied();
                let elements = mask.iter().map(chosen);
                Ok(elements
                    .map(|element| element.unwrap_or(Component::UNDEF))
                    .collect())
            }
            _ => bail!("the instruction is not one of DXIL"),
        }
    }

    fn if_index_is(
        &mut self,
        index: Value,
        position: usize,
        choices: [Component; 2],
    ) -> Result<Component> {
        if let Some(index) = self.module.integer(index) {
            return Ok(choices[usize::from(index != position as u64)]);
        }
        let equal = Operator::Integer(IntegerOperator::Compare(Predicate::EQ));
        let equal = Function::new(equal, self.scalar_of_value(index)?, Scalar::I1);
        let operands = [self.single(index)?, self.constant(position as u64)];
        let is_chosen = self.compute(equal, &operands);
        Ok(self.select(is_chosen, choices))
    }

    fn arithmetic(
        &mut self,
        op: Op,
        flags: OpFlags,
        operands: &[Value],
        ty: TypeId,
    ) -> Result<Components> {
        let first = operands.first().map_or(ty, |&first| self.type_of(first));
        let operand = match self.module[first].pointee() {
            Some(_) => Scalar::I64,
            None => self.scalar_of(first)?,
        };
        let function = Function::of_instruction(op, operand, self.scalar_of(ty)?);
        let function = function.ok_or_else(|| error!("the operator is not one of DXIL"))?;
        let is_fast = match operand.is_float() {
            true => flags.has(OpFlags::FAST) || flags.has(OpFlags::NO_NANS),
            false => flags.has(OpFlags::NO_SIGNED_WRAP),
        };
        self.each_element(operands, |this, scalars| {
            this.compute_with(function, is_fast, scalars)
        })
    }

    /// Applies a function of scalars to operands that are scalars, or vectors of one length.
    pub(super) fn each_element(
        &mut self,
        operands: &[Value],
        mut function: impl FnMut(&mut Self, &[Component]) -> Component,
    ) -> Result<Components> {
        let operands = operands.iter().map(|&operand| self.value(operand));
        let operands: smallvec::SmallVec<[Components; 3]> = operands.collect::<Result<_>>()?;
        let length = operands.iter().map(|operand| operand.len()).min();
        let elements = (0..length.unwrap_or(0)).map(|index| {
            let scalars: Components = operands.iter().map(|operand| operand[index]).collect();
            function(self, &scalars)
        });
        Ok(elements.collect())
    }

    fn cast(&mut self, cast: CastOp, value: Value, ty: TypeId) -> Result<Components> {
        let is_pointer = |ty: TypeId| self.module[ty].pointee().is_some();
        match (is_pointer(self.type_of(value)), is_pointer(ty)) {
            (true, true) => return self.value(value),
            (false, false) => {}
            _ => bail!("DXIL has no casts between pointers and numbers"),
        }
        let (from, to) = (self.scalar_of_value(value)?, self.scalar_of(ty)?);
        match cast {
            CastOp::BITCAST if from.bits() != to.bits() => self.regroup_bits(value, from, to),
            // Registers hold their values zero-extended.
            CastOp::BITCAST | CastOp::ZEXT => self.value(value),
            CastOp::TRUNC => self.each_element(&[value], |this, wide| this.truncate(wide[0], to)),
            _ => self.arithmetic(Op::Cast(cast), OpFlags::default(), &[value], ty),
        }
    }

    /// A bitcast between vectors of different lengths.
    fn regroup_bits(&mut self, value: Value, from: Scalar, to: Scalar) -> Result<Components> {
        use IntegerOperator::{LShr, Or, Shl};
        let (elements, mut result) = (self.value(value)?, Components::new());
        if from.bits() > to.bits() {
            for element in elements {
                for shift in (0..from.bits()).step_by(to.bits() as usize) {
                    let shifted = self.integer_by(LShr, Scalar::I64, element, shift.into());
                    result.push(self.truncate(shifted, to));
                }
            }
            return Ok(result);
        }
        for parts in elements.chunks((to.bits() / from.bits()) as usize) {
            let mut joined = Component::ZERO;
            for (position, &part) in (0..).zip(parts) {
                let shift = position * u64::from(from.bits());
                let shifted = self.integer_by(Shl, Scalar::I64, part, shift);
                joined = self.integer(Or, Scalar::I64, &[joined, shifted]);
            }
            if to.bits() < 64 {
                joined.high = Register::ZERO;
            }
            result.push(joined);
        }
        Ok(result)
    }
}
