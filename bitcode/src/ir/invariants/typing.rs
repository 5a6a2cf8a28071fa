//! The operands that each operation takes, and the types that a record leaves implied.

use crate::ir::*;

fn is_value(operand: &Value) -> bool {
    !matches!(operand, Value::Block(_) | Value::Index(_))
}

fn is_block(operand: &Value) -> bool {
    matches!(operand, Value::Block(_))
}

fn are_indices(operands: &[Value]) -> bool {
    let is_index = |operand: &Value| matches!(operand, Value::Index(_));
    !operands.is_empty() && operands.iter().all(is_index)
}

/// Whether the operands are those that [`Op`] lists.
#[inline]
pub(super) fn has_shape(op: Op, operands: &[Value]) -> bool {
    let values = |count: usize| operands.len() == count && operands.iter().all(is_value);
    let is_pair = |pair: &[Value]| matches!(pair, [value, Value::Block(_)] if is_value(value));
    match (op, operands) {
        (Op::Fence(_) | Op::Unreachable, _) => values(0),
        (Op::Cast(_) | Op::Alloca { .. } | Op::Load { .. } | Op::VaArg | Op::Resume, _) => {
            values(1)
        }
        (Op::Binary { .. } | Op::Compare { .. } | Op::ExtractElement, _) => values(2),
        (Op::Store { .. } | Op::AtomicRmw { .. }, _) => values(2),
        (Op::Select | Op::InsertElement | Op::ShuffleVector | Op::CmpXchg { .. }, _) => values(3),
        (Op::Return, _) => values(0) || values(1),
        (Op::GetElementPtr { .. }, [_, ..]) | (Op::LandingPad { .. }, _) => values(operands.len()),
        (Op::ExtractValue, [whole, indices @ ..]) => is_value(whole) && are_indices(indices),
        (Op::InsertValue, [whole, part, indices @ ..]) => {
            is_value(whole) && is_value(part) && are_indices(indices)
        }
        (Op::Phi, _) | (Op::Switch, [_, ..]) => operands.chunks(2).all(is_pair),
        (Op::Branch, [Value::Block(_)]) => true,
        (Op::Branch, [condition, Value::Block(_), Value::Block(_)]) => is_value(condition),
        (Op::IndirectBranch, [address, targets @ ..]) => {
            is_value(address) && targets.iter().all(is_block)
        }
        (Op::Call { .. }, [arguments @ .., callee])
        | (Op::Invoke { .. }, [arguments @ .., callee, Value::Block(_), Value::Block(_)]) => {
            is_value(callee) && !arguments.iter().any(|one| matches!(one, Value::Index(_)))
        }
        _ => false,
    }
}

/// Why no record could hold an instruction whose ids are all in range.
#[inline]
pub(crate) fn instruction_fault(
    module: &Module,
    body: &Body,
    instruction: &Instruction,
) -> Option<&'static str> {
    let (operands, ty) = (&module[instruction.operands], instruction.ty);
    if !has_shape(instruction.op, operands) {
        return Some("it lacks the operands that its operation takes");
    }
    let type_of = |value: &Value| module.type_of(*value, body);
    let operand = |position: usize| type_of(&operands[position]);
    let pointee = |position: usize| module[operand(position)].pointee();
    let lane = |ty: TypeId| match module[ty] {
        Type::Vector { element, .. } => Some(element),
        _ => None,
    };
    let (is_void, i1) = (ty == module.common.void, module.common.i1);
    let (holds, fault) = match instruction.op {
        Op::Call { .. } => return call_fault(module, body, operands, ty),
        Op::Invoke { .. } => return call_fault(module, body, &operands[..operands.len() - 2], ty),
        Op::Binary { op, .. } if !op.applies_to(&module[module.scalar_type(ty)]) => {
            (false, "the operator does not apply to this type")
        }
        Op::Binary { .. } => (
            operand(0) == ty && operand(1) == ty,
            "both operands must have the type of the result",
        ),
        Op::Compare { .. } => (
            operand(0) == operand(1) && module.scalar_type(ty) == i1,
            "a comparison takes two operands of one type, and gives an i1",
        ),
        Op::Select => (
            module.scalar_type(operand(0)) == i1 && operand(1) == ty && operand(2) == ty,
            "select takes an i1 and two values of the result's type",
        ),
        Op::Phi => (
            operands.iter().step_by(2).all(|value| type_of(value) == ty),
            "every value must have the type of the phi",
        ),
        Op::ExtractValue => (
            module.member_type(operand(0), &operands[1..]) == Some(ty),
            "the indices must select a member of the result's type",
        ),
        Op::InsertValue => (
            operand(0) == ty && module.member_type(ty, &operands[2..]) == Some(operand(1)),
            "the indices must select a member of the inserted value's type",
        ),
        Op::ExtractElement => (
            lane(operand(0)) == Some(ty),
            "the first operand must be a vector of the result's type",
        ),
        Op::InsertElement => (
            operand(0) == ty && lane(ty) == Some(operand(1)),
            "the first operand must be a vector of the inserted value's type",
        ),
        Op::ShuffleVector => (
            operand(0) == operand(1) && lane(ty).is_some() && lane(ty) == lane(operand(0)),
            "the first two operands must be vectors of one type",
        ),
        Op::GetElementPtr { .. } => {
            let target = module.addressed_type(operand(0), &operands[1..]);
            (
                target.is_some() && target == module[module.scalar_type(ty)].pointee(),
                "the indices must select what the result points to",
            )
        }
        Op::Alloca { .. } => (
            module[ty].address_space() == Some(0),
            "alloca gives a pointer in address space 0",
        ),
        Op::Load { .. } => (pointee(0) == Some(ty), OTHER_POINTEE),
        Op::Store { .. } => (is_void && pointee(1) == Some(operand(0)), OTHER_POINTEE),
        Op::AtomicRmw { .. } => (pointee(0) == Some(ty) && operand(1) == ty, OTHER_POINTEE),
        Op::CmpXchg { .. } => (
            pointee(0) == Some(operand(1)) && operand(1) == operand(2),
            OTHER_POINTEE,
        ),
        op if (op.is_terminator() || matches!(op, Op::Fence(_))) && !is_void => {
            (false, "its type must be void")
        }
        Op::Branch => (
            operands.len() == 1 || operand(0) == i1,
            "the condition must be an i1",
        ),
        Op::Switch => {
            let fits =
                |case: &Value| module.integer(*case).is_some() && type_of(case) == operand(0);
            (
                operands[2..].iter().step_by(2).all(fits),
                "every case must be an integer constant of the tested value's type",
            )
        }
        _ => return None,
    };
    (!holds).then_some(fault)
}

const OTHER_POINTEE: &str = "the pointer must point to the type of the value";

#[inline]
fn call_fault(
    module: &Module,
    body: &Body,
    operands: &[Value],
    ty: TypeId,
) -> Option<&'static str> {
    let (&callee, arguments) = operands.split_last()?;
    let signature = module[module.type_of(callee, body)].pointee();
    let Some(Type::Function {
        result,
        parameters,
        variadic,
    }) = signature.map(|signature| &module[signature])
    else {
        return Some("the callee is not a function");
    };
    let fits = |(&argument, &parameter)| module.type_of(argument, body) == parameter;
    if arguments.len() < parameters.len() || arguments.len() > parameters.len() && !variadic {
        Some("the callee takes another number of arguments")
    } else if !arguments.iter().zip(parameters).all(fits) {
        Some("an argument does not have the type of its parameter")
    } else {
        (*result != ty).then_some("the callee returns another type")
    }
}

impl BinaryOp {
    /// Whether the operator takes scalars of this type.
    #[inline]
    pub(crate) fn applies_to(self, scalar: &Type) -> bool {
        match scalar {
            Type::Integer { .. } => self.name().is_some(),
            other => other.is_float() && self.float_name().is_some(),
        }
    }
}

impl Module {
    /// The member of a struct or array that one index of `extractvalue` selects.
    #[inline]
    pub(crate) fn member_at(&self, aggregate: TypeId, index: u32) -> Option<TypeId> {
        match &self[aggregate] {
            Type::Struct { members, .. } => members.get(index as usize).copied(),
            &Type::Array { len, element } => (u64::from(index) < len).then_some(element),
            _ => None,
        }
    }

    #[inline]
    fn member_type(&self, aggregate: TypeId, indices: &[Value]) -> Option<TypeId> {
        indices
            .iter()
            .try_fold(aggregate, |ty, index| match *index {
                Value::Index(index) => self.member_at(ty, index),
                _ => None,
            })
    }

    /// The part of an aggregate that one index of `getelementptr` selects.
    pub(crate) fn indexed_type(&self, aggregate: TypeId, index: Value) -> Option<TypeId> {
        let constant = (self.integer(index)).or_else(|| self.integer_element(index, 0));
        self[aggregate].element(constant.unwrap_or(u64::MAX))
    }

    /// What `getelementptr` points to, given the type of its pointer and all its indices.
    pub(crate) fn addressed_type(&self, pointer: TypeId, indices: &[Value]) -> Option<TypeId> {
        let pointee = self[self.scalar_type(pointer)].pointee()?;
        let mut inner = indices.iter().skip(1);
        inner.try_fold(pointee, |ty, &index| self.indexed_type(ty, index))
    }
}
