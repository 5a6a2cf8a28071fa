//! Instructions that allocate, address, read or write memory.

use super::{Decoded, Reader, Record};
use crate::codes::{bits, function as code};
use crate::ir::*;
use crate::read::record::alignment;
use dxil_base::{Result, bail, error};

impl Reader<'_> {
    /// What a pointer points to, which the record may also state.
    #[inline]
    pub(in crate::read) fn stated_pointee(
        &self,
        pointer: TypeId,
        stated: Option<TypeId>,
    ) -> Result<TypeId> {
        match (self.pointee(pointer)?, stated) {
            (pointee, Some(stated)) if stated != pointee => {
                bail!(
                    "its pointer is to type {}, and not to type {}",
                    pointee.index(),
                    stated.index()
                )
            }
            (pointee, _) => Ok(pointee),
        }
    }

    fn accessed_type(&self, pointer: TypeId, stated: Option<TypeId>) -> Result<TypeId> {
        let pointee = self.stated_pointee(pointer, stated)?;
        match self.module[pointee] {
            Type::Function { .. } => bail!("a function cannot be loaded or stored"),
            _ => Ok(pointee),
        }
    }

    pub(super) fn alloca(&mut self) -> Decoded {
        let (stated, count_type, count) = (self.ty()?, self.ty()?, self.record.word()?);
        self.push_operand(count, count_type)?;
        let flags = self.record.take()?;
        self.record.finish()?;
        self.record.implicit_type = flags & bits::ALLOCA_EXPLICIT_TYPE == 0;
        let allocated = if self.record.implicit_type {
            self.pointee(stated)?
        } else {
            stated
        };
        let ty = self.module.pointer_to(allocated, 0);
        if self.record.implicit_type && ty != stated {
            bail!("its type is not in address space 0");
        }
        let alignment = alignment(flags & !(bits::ALLOCA_EXPLICIT_TYPE | bits::ALLOCA_IN_ALLOCA))?;
        Ok((
            Op::Alloca {
                alignment,
                in_alloca: flags & bits::ALLOCA_IN_ALLOCA != 0,
            },
            ty,
        ))
    }

    pub(super) fn element_pointer(&mut self) -> Decoded {
        let (in_bounds, stated) = match self.record.code {
            code::GEP => (self.record.flag()?, Some(self.ty()?)),
            old => (old == code::INBOUNDS_GEP_OLD, None),
        };
        let mut shape = self.typed_operand()?;
        let pointer = self.module.scalar_type(shape);
        let mut target = self.stated_pointee(pointer, stated)?;
        for position in 0..self.record.left() {
            if self.record.left() == 0 {
                break;
            }
            let index_type = self.typed_operand()?;
            if shape == pointer && self.module.scalar_type(index_type) != index_type {
                shape = index_type;
            }
            if position > 0 {
                target =
                    self.indexed_type(target, self.module.pools.values[self.operands_start() - 1])?;
            }
        }
        let result = self
            .module
            .pointer_to(target, self.module[pointer].address_space().unwrap_or(0));
        Ok((
            Op::GetElementPtr { in_bounds },
            self.module.shaped_like(shape, result),
        ))
    }

    fn indexed_type(&self, aggregate: TypeId, index: Value) -> Result<TypeId> {
        self.module.indexed_type(aggregate, index).ok_or_else(|| {
            error!(
                "an index does not select a member of type {}",
                aggregate.index()
            )
        })
    }

    fn ordering(&mut self, allowed: impl Fn(Ordering) -> bool) -> Result<Ordering> {
        let ordering = Ordering(self.record.byte()?);
        if ordering.name().is_none() || !allowed(ordering) {
            bail!("it cannot have the ordering {ordering}");
        }
        Ok(ordering)
    }

    fn atomic(&mut self, allowed: impl Fn(Ordering) -> bool) -> Result<Atomic> {
        Ok(Atomic {
            ordering: self.ordering(allowed)?,
            single_thread: !self.record.flag()?,
        })
    }

    /// The end of a load or store, which if atomic cannot have the ordering `opposite`.
    fn access(
        &mut self,
        is_atomic: bool,
        opposite: Ordering,
    ) -> Result<(Alignment, bool, Option<Atomic>)> {
        let (alignment, volatile) = (self.record.alignment()?, self.record.flag()?);
        let allowed = |ordering| ordering != opposite && ordering != Ordering::ACQ_REL;
        let atomic = if is_atomic {
            Some(self.atomic(allowed)?)
        } else {
            None
        };
        self.record.finish()?;
        Ok((alignment, volatile, atomic))
    }

    pub(super) fn load(&mut self) -> Decoded {
        let (pointer, is_atomic) = (self.typed_operand()?, self.record.code == code::LOADATOMIC);
        self.record.implicit_type = self.record.left() <= if is_atomic { 4 } else { 2 };
        let stated = if self.record.implicit_type {
            None
        } else {
            Some(self.ty()?)
        };
        let ty = self.accessed_type(pointer, stated)?;
        let (alignment, volatile, atomic) = self.access(is_atomic, Ordering::RELEASE)?;
        Ok((
            Op::Load {
                alignment,
                volatile,
                atomic,
            },
            ty,
        ))
    }

    /// Takes a pointer, then a value of what it points to, whose type only new records state.
    fn pointer_and_value(&mut self, is_old: bool) -> Result<TypeId> {
        let pointer = self.typed_operand()?;
        let stated = if is_old {
            None
        } else {
            Some(self.typed_operand()?)
        };
        let ty = self.accessed_type(pointer, stated)?;
        if is_old {
            self.operand(ty)?;
        }
        Ok(ty)
    }

    pub(super) fn store(&mut self) -> Result<Op> {
        let (code, start) = (self.record.code, self.operands_start());
        self.pointer_and_value(matches!(code, code::STORE_OLD | code::STOREATOMIC_OLD))?;
        self.move_to_end(start, 1);
        let is_atomic = matches!(code, code::STOREATOMIC | code::STOREATOMIC_OLD);
        let (alignment, volatile, atomic) = self.access(is_atomic, Ordering::ACQUIRE)?;
        Ok(Op::Store {
            alignment,
            volatile,
            atomic,
        })
    }

    pub(super) fn compare_exchange(&mut self) -> Decoded {
        let ty = self.pointer_and_value(self.record.code == code::CMPXCHG_OLD)?;
        self.operand(ty)?;
        let volatile = self.record.flag()?;
        let atomic = self.atomic(|ordering| ordering != Ordering::UNORDERED)?;
        let failure = match self.record.left() {
            0 => atomic.ordering.on_failure(),
            _ => self.ordering(|_| true)?,
        };
        let weak = self.record.optional(Record::flag)?;
        self.record.finish()?;
        // LLVM tells the two forms apart by length alone.
        let value_only = self.record.operands.len() < 8;
        let result = if value_only {
            ty
        } else {
            let members = [ty, self.module.common.i1].into();
            self.module.add_type(Type::Struct {
                name: None,
                members,
                packed: false,
            })
        };
        Ok((
            Op::CmpXchg {
                volatile,
                weak,
                atomic,
                failure,
                value_only,
            },
            result,
        ))
    }

    pub(super) fn read_modify_write(&mut self) -> Decoded {
        let ty = self.pointer_and_value(true)?;
        let op = RmwOp(self.record.byte()?);
        op.name()
            .ok_or_else(|| error!("there is no atomic operation {op}"))?;
        let volatile = self.record.flag()?;
        let atomic = self.atomic(|ordering| ordering != Ordering::UNORDERED)?;
        self.record.finish()?;
        Ok((
            Op::AtomicRmw {
                op,
                volatile,
                atomic,
            },
            ty,
        ))
    }

    pub(super) fn fence(&mut self) -> Result<Op> {
        let atomic = self.atomic(|ordering| ordering > Ordering::MONOTONIC)?;
        self.record.finish()?;
        Ok(Op::Fence(atomic))
    }
}
