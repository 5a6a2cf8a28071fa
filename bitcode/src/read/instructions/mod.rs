//! Instruction records. Each appends its operands to the pool, and yields its operation and type.

mod control;
mod memory;

use super::Reader;
use super::record::Record;
use crate::codes::function as code;
use crate::ir::*;
use dxil_base::{Result, bail, error};

type Decoded = Result<(Op, TypeId)>;

impl Reader<'_> {
    #[inline(always)]
    pub(super) fn instruction(&mut self) -> Decoded {
        match self.record.code {
            code::CALL => self.call(),
            code::BINOP => {
                let ty = self.typed_operand()?;
                self.operand(ty)?;
                let op = self.binary_op(ty)?;
                Ok((
                    Op::Binary {
                        op,
                        flags: OpFlags(self.record.optional(Record::byte)?),
                    },
                    ty,
                ))
            }
            code::EXTRACTVAL => {
                let aggregate = self.typed_operand()?;
                Ok((Op::ExtractValue, self.member_indices(aggregate)?))
            }
            _ => self.rarer_instruction(),
        }
    }

    #[inline(never)]
    fn rarer_instruction(&mut self) -> Decoded {
        let void = self.module.common.void;
        match self.record.code {
            code::CAST => {
                self.typed_operand()?;
                let (ty, op) = (self.ty()?, self.cast_op()?);
                self.record.finish()?;
                Ok((Op::Cast(op), ty))
            }
            code::CMP | code::CMP2 => self.compare(),
            code::SELECT | code::VSELECT => self.select(),
            code::PHI => self.phi(),
            code::BR => Ok((self.branch()?, void)),
            code::GEP | code::GEP_OLD | code::INBOUNDS_GEP_OLD => self.element_pointer(),
            code::LOAD | code::LOADATOMIC => self.load(),
            code::STORE | code::STORE_OLD | code::STOREATOMIC | code::STOREATOMIC_OLD => {
                Ok((self.store()?, void))
            }
            code::ALLOCA => self.alloca(),
            code::CMPXCHG | code::CMPXCHG_OLD => self.compare_exchange(),
            code::ATOMICRMW => self.read_modify_write(),
            code::FENCE => Ok((self.fence()?, void)),
            code::INSERTVAL => {
                let (aggregate, member) = (self.typed_operand()?, self.typed_operand()?);
                if self.member_indices(aggregate)? != member {
                    bail!("the value is not of the member's type");
                }
                Ok((Op::InsertValue, aggregate))
            }
            code::EXTRACTELT => {
                let (vector, _) = (self.typed_operand()?, self.typed_operand()?);
                Ok((Op::ExtractElement, self.vector_element(vector)?))
            }
            code::INSERTELT => {
                let vector = self.typed_operand()?;
                self.operand(self.vector_element(vector)?)?;
                self.typed_operand()?;
                Ok((Op::InsertElement, vector))
            }
            code::SHUFFLEVEC => {
                let vector = self.typed_operand()?;
                self.operand(vector)?;
                let mask = self.typed_operand()?;
                let element = self.vector_element(mask).and(self.vector_element(vector))?;
                Ok((Op::ShuffleVector, self.module.shaped_like(mask, element)))
            }
            code::VAARG => {
                let list = self.ty()?;
                self.operand(list)?;
                Ok((Op::VaArg, self.ty()?))
            }
            code::RET => {
                if self.record.left() > 0 {
                    self.typed_operand()?;
                }
                self.record.finish()?;
                Ok((Op::Return, void))
            }
            code::SWITCH => Ok((self.switch()?, void)),
            code::INDIRECTBR => Ok((self.indirect_branch()?, void)),
            code::INVOKE => self.invoke(),
            code::LANDINGPAD => self.landing_pad(),
            code::RESUME => self.typed_operand().map(|_| (Op::Resume, void)),
            code::UNREACHABLE => Ok((Op::Unreachable, void)),
            _ => bail!("LLVM 3.7 writes no such instruction"),
        }
    }

    #[inline]
    fn value_id(&mut self) -> Result<u32> {
        let id = self.record.word()?;
        Ok(if self.relative_ids {
            self.next_value_id().wrapping_sub(id)
        } else {
            id
        })
    }

    /// Takes an operand whose type is implied.
    #[inline(always)]
    fn operand(&mut self, ty: TypeId) -> Result<()> {
        let id = self.value_id()?;
        self.push_operand(id, ty)
    }

    /// Takes an operand, and its type too if it is defined later.
    #[inline(always)]
    fn typed_operand(&mut self) -> Result<TypeId> {
        let id = self.value_id()?;
        if let Some(&(value, ty)) = self.values.known.get(id as usize) {
            self.module.pools.values.push(value);
            return Ok(ty);
        }
        self.later_operand(id)
    }

    #[cold]
    fn later_operand(&mut self, id: u32) -> Result<TypeId> {
        let ty = self.ty()?;
        self.push_operand(id, ty)?;
        Ok(ty)
    }

    /// Moves the first `count` of the operands from `start` on to the end, for an instruction
    /// whose record has them in another order than [`Op`].
    #[inline]
    fn move_to_end(&mut self, start: usize, count: usize) {
        let end = self.operands_start();
        self.module.pools.values[start..].rotate_left(count);
        self.values.follow_rotation(start..end, count);
    }

    #[inline(always)]
    pub(super) fn binary_op(&mut self, ty: TypeId) -> Result<BinaryOp> {
        let op = BinaryOp(self.record.opcode()?);
        if !op.applies_to(&self.module[self.module.scalar_type(ty)]) {
            bail!("operator {op} does not apply to type {}", ty.index());
        }
        Ok(op)
    }

    pub(super) fn cast_op(&mut self) -> Result<CastOp> {
        let op = CastOp(self.record.opcode()?);
        op.name()
            .map(|_| op)
            .ok_or_else(|| error!("there is no cast {op}"))
    }

    pub(super) fn vector_element(&self, vector: TypeId) -> Result<TypeId> {
        match self.module[vector] {
            Type::Vector { element, .. } => Ok(element),
            _ => bail!("type {} is not a vector", vector.index()),
        }
    }

    /// Takes the literal indices into an aggregate, and yields the type that they reach.
    #[inline(always)]
    fn member_indices(&mut self, mut ty: TypeId) -> Result<TypeId> {
        loop {
            let index = self.record.take()?;
            let narrow = u32::try_from(index).ok();
            let member = narrow.and_then(|index| self.module.member_at(ty, index));
            ty = member.ok_or_else(|| error!("type {} has no member {index}", ty.index()))?;
            self.module.pools.values.push(Value::Index(index as u32));
            if self.record.left() == 0 {
                return Ok(ty);
            }
        }
    }

    fn compare(&mut self) -> Decoded {
        let ty = self.typed_operand()?;
        self.operand(ty)?;
        let predicate = Predicate(self.record.byte()?);
        let is_float = self.module[self.module.scalar_type(ty)].is_float();
        let flags = OpFlags(if is_float {
            self.record.optional(Record::byte)?
        } else {
            0
        });
        self.record.finish()?;
        Ok((
            Op::Compare { predicate, flags },
            self.module.shaped_like(ty, self.module.common.i1),
        ))
    }

    fn select(&mut self) -> Decoded {
        let (start, i1) = (self.operands_start(), self.module.common.i1);
        let ty = self.typed_operand()?;
        self.operand(ty)?;
        if self.record.code == code::SELECT {
            self.operand(i1)?;
        } else {
            let condition = self.typed_operand()?;
            if self.module.scalar_type(condition) != i1 {
                bail!(
                    "the condition has type {}, which is not i1",
                    condition.index()
                );
            }
        }
        self.move_to_end(start, 2);
        Ok((Op::Select, ty))
    }
}
