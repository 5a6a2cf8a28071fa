//! Operands, and the instructions of LLVM's own.

use super::super::algebra::{Operands, Operator, Symbol, Term, Ty};
use super::super::{Attempt, MALFORMED, Obstacle};
use super::{Evaluator, SHARED};
use dxil_bitcode::ir::{ConstantKind, InstructionId, Op, Value};

impl Evaluator<'_, '_> {
    /// An operand that is used for its value.
    pub(super) fn value(&mut self, value: Value) -> Attempt<Term> {
        let term = self.value_or_address(value)?;
        match self.private_channel(term) {
            Some(_) => Err(Obstacle(
                "the address of a local variable is used as a value",
            )),
            None => Ok(term),
        }
    }

    /// An operand that may also point into a private variable.
    pub(super) fn value_or_address(&mut self, value: Value) -> Attempt<Term> {
        let module = self.plan.module;
        match value {
            Value::Instruction(id) => self.values[id.index()].ok_or(MALFORMED),
            Value::Constant(id) => match module[id].kind {
                ConstantKind::Expression { op, operands } => {
                    self.terms.spend(1);
                    let ty = self.vocabulary.ty(self.terms, module[id].ty);
                    self.computed(op, ty, &module[operands])
                }
                _ => self.vocabulary.constant(self.terms, id),
            },
            Value::Global(id) => self.address_of_global(id),
            Value::Argument(position) => {
                let argument = self
                    .plan
                    .body
                    .arguments
                    .get(position as usize)
                    .ok_or(MALFORMED)?;
                let ty = self.vocabulary.ty(self.terms, argument.ty);
                Ok(self
                    .terms
                    .opaque(Operator::Symbol(Symbol::Argument, position), ty, &[]))
            }
            Value::Index(index) => Ok(self.terms.word(index.into())),
            _ => Err(MALFORMED),
        }
    }

    pub(super) fn all_values(&mut self, values: &[Value]) -> Attempt<Operands> {
        values.iter().map(|&value| self.value(value)).collect()
    }

    /// Its result, or else the channel as it leaves it.
    pub(super) fn instruction(&mut self, id: InstructionId) -> Attempt<Term> {
        let instruction = &self.plan.body[id];
        let operands = &self.plan.module[instruction.operands];
        let ty = self.vocabulary.ty(self.terms, instruction.ty);
        match (instruction.op, operands) {
            (Op::Call { .. }, [arguments @ .., callee]) => {
                if let Some(call) = self.vocabulary.program.op_call(instruction) {
                    return self.operation(instruction, call, ty);
                }
                let (callee, lanes) = (self.value(*callee)?, self.active_lanes()?);
                self.effect(callee, arguments, ty, lanes)
            }
            (Op::Alloca { .. }, _) => self
                .address_of_private(Value::Instruction(id))
                .ok_or(MALFORMED),
            (
                Op::Load {
                    volatile: false,
                    atomic: None,
                    ..
                },
                &[pointer],
            ) => self.load(pointer, instruction.ty),
            (
                Op::Store {
                    volatile: false,
                    atomic: None,
                    ..
                },
                &[value, pointer],
            ) => self.store(pointer, value),
            (
                op @ (Op::Load { .. }
                | Op::Store { .. }
                | Op::AtomicRmw { .. }
                | Op::CmpXchg { .. }
                | Op::Fence(_)),
                _,
            ) => {
                let what = self.terms.node(Operator::Instruction(op), ty, &[]);
                self.effect(what, operands, ty, Term::NOTHING)
            }
            (op, _) => self.computed(op, ty, operands),
        }
    }

    /// An instruction or constant expression that depends on its operands alone.
    fn computed(&mut self, op: Op, ty: Ty, operands: &[Value]) -> Attempt<Term> {
        if self.terms.is_exhausted() {
            return Err(super::super::TOO_LONG);
        }
        match (op, operands) {
            (Op::GetElementPtr { .. }, [base, indices @ ..]) => {
                return self.element_address(*base, indices);
            }
            (Op::Cast(_), &[pointer]) if self.is_pointer(pointer) && ty.mask() == 0 => {
                return self.value_or_address(pointer);
            }
            _ => {}
        }
        Ok(match (op, &self.all_values(operands)?[..]) {
            (Op::Binary { op, flags }, &[left, right]) => self.terms.binary(op, flags, left, right),
            (Op::Cast(op), &[value]) => self.terms.cast(op, ty, value),
            (Op::Compare { predicate, .. }, &[left, right]) => {
                self.terms.compare(predicate, ty, left, right)
            }
            (Op::Select, &[condition, yes, no]) if self.terms.ty(condition) == Ty::BOOL => {
                self.terms.choose(condition, yes, no)
            }
            (Op::ExtractValue, &[aggregate, index]) => self.member(aggregate, index, ty),
            (
                Op::Select
                | Op::ExtractValue
                | Op::InsertValue
                | Op::ExtractElement
                | Op::InsertElement
                | Op::ShuffleVector,
                operands,
            ) => self.terms.opaque(Operator::Instruction(op), ty, operands),
            _ => return Err(Obstacle("an instruction is none of DXIL's")),
        })
    }

    /// Does what nothing may pass, and gives its result. It can read and write the private
    /// variables that its arguments point into.
    pub(super) fn effect(
        &mut self,
        what: Term,
        arguments: &[Value],
        ty: Ty,
        lanes: Term,
    ) -> Attempt<Term> {
        let mut operands = Operands::from_slice(&[what]);
        let mut exposed: Vec<usize> = Vec::new();
        for &argument in arguments {
            let mut term = self.value_or_address(argument)?;
            if let Some(channel) = self.private_channel(term) {
                self.terms.spend(exposed.len());
                // Two arguments may point into one variable.
                let alias = exposed.iter().position(|&earlier| earlier == channel);
                let alias = self.terms.word(alias.unwrap_or(exposed.len()) as u64);
                exposed.push(channel);
                let (_, offset) = self.object_and_offset(term);
                term = self.terms.tuple(&[self.state[channel], offset, alias]);
            }
            operands.push(term);
        }
        let what = self.terms.node(Operator::Tuple, ty, &operands);
        let effect = self.terms.effect(what, self.state[SHARED], lanes);
        self.state[SHARED] = effect;
        for (number, channel) in (1..).zip(exposed) {
            self.state[channel] = self
                .terms
                .node(Operator::Result(number), Ty::None, &[effect]);
        }
        Ok(self.terms.opaque(Operator::Result(0), ty, &[effect]))
    }
}
