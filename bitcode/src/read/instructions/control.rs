//! Calls, branches and phis.

use super::{Decoded, Reader};
use crate::codes::{bits, fold_sign, unfold_sign};
use crate::ir::*;
use crate::read::values::PENDING;
use dxil_base::{Result, bail, error};

impl Reader<'_> {
    #[inline]
    fn push_block(&mut self) -> Result<()> {
        let block = self.block_operand()?;
        self.module.pools.values.push(block);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn call(&mut self) -> Decoded {
        let attributes = self.attributes()?;
        let flags = self.record.masked(0xFFFF)?;
        let tail = if flags & bits::CALL_MUST_TAIL != 0 {
            self.record.usually(flags | bits::CALL_TAIL);
            TailCall::MustTail
        } else if flags & bits::CALL_TAIL != 0 {
            TailCall::Tail
        } else {
            TailCall::No
        };
        let calling_convention = (flags >> 1 & bits::CALLING_CONVENTION) as u16;
        let result = self.callee_and_arguments(flags & bits::CALL_EXPLICIT_TYPE != 0)?;
        Ok((
            Op::Call {
                attributes,
                calling_convention,
                tail,
            },
            result,
        ))
    }

    pub(super) fn invoke(&mut self) -> Decoded {
        let attributes = self.attributes()?;
        let flags = self
            .record
            .masked(bits::CALLING_CONVENTION | bits::INVOKE_EXPLICIT_TYPE)?;
        let targets = [self.block_operand()?, self.block_operand()?];
        let result = self.callee_and_arguments(flags & bits::INVOKE_EXPLICIT_TYPE != 0)?;
        self.module.pools.values.extend(targets);
        let calling_convention = (flags & bits::CALLING_CONVENTION) as u16;
        Ok((
            Op::Invoke {
                attributes,
                calling_convention,
            },
            result,
        ))
    }

    #[inline(always)]
    fn callee_and_arguments(&mut self, explicit_type: bool) -> Result<TypeId> {
        self.record.implicit_type = !explicit_type;
        let stated = if explicit_type {
            Some(self.ty()?)
        } else {
            None
        };
        let start = self.operands_start();
        let pointer = self.typed_operand()?;
        let signature = self.stated_pointee(pointer, stated)?;
        let Type::Function {
            result,
            ref parameters,
            variadic,
        } = self.module[signature]
        else {
            bail!("the callee is not a function");
        };
        let (count, given) = (parameters.len(), self.record.left());
        if given < count || given > count && !variadic {
            bail!("it passes {given} arguments to a function that takes {count}");
        }
        let CommonTypes {
            label, metadata, ..
        } = self.module.common;
        // The callee goes last. Unless it is awaited, it need not be moved there.
        let pool = &mut self.module.pools.values;
        let callee = pool.pop_if(|callee| *callee != PENDING);
        for index in 0..count {
            match self.module[signature].parameters()[index] {
                ty if ty == metadata => {
                    let id = self.value_id()?;
                    let argument = Value::Metadata(self.known_metadata(id)?);
                    self.module.pools.values.push(argument);
                }
                ty if ty == label => self.push_block()?,
                ty => self.operand(ty)?,
            }
        }
        while self.record.left() > 0 {
            self.typed_operand()?;
        }
        match callee {
            Some(callee) => self.module.pools.values.push(callee),
            None => self.move_to_end(start, 1),
        }
        Ok(result)
    }

    pub(super) fn phi(&mut self) -> Decoded {
        let ty = self.ty()?;
        while self.record.left() > 0 {
            let id = if self.relative_ids {
                let next = self.next_value_id();
                let id = next.wrapping_sub(unfold_sign(self.record.take()?) as u32);
                self.record
                    .usually(fold_sign(i64::from(next) - i64::from(id)));
                id
            } else {
                self.record.word()?
            };
            self.push_operand(id, ty)?;
            self.push_block()?;
        }
        Ok((Op::Phi, ty))
    }

    pub(super) fn branch(&mut self) -> Result<Op> {
        let first = self.block_operand()?;
        if self.record.left() == 0 {
            self.module.pools.values.push(first);
        } else {
            let second = self.block_operand()?;
            self.operand(self.module.common.i1)?;
            self.module.pools.values.extend([first, second]);
        }
        self.record.finish()?;
        Ok(Op::Branch)
    }

    pub(super) fn switch(&mut self) -> Result<Op> {
        let ty = self.ty()?;
        self.operand(ty)?;
        self.push_block()?;
        while self.record.left() > 0 {
            let id = self.record.word()?;
            self.push_operand(id, ty)?;
            let case = self.module.pools.values[self.operands_start() - 1];
            self.module
                .integer(case)
                .ok_or_else(|| error!("case value {id} is not an integer constant"))?;
            self.push_block()?;
        }
        Ok(Op::Switch)
    }

    pub(super) fn indirect_branch(&mut self) -> Result<Op> {
        let ty = self.ty()?;
        self.operand(ty)?;
        (0..self.record.left()).try_for_each(|_| self.push_block())?;
        Ok(Op::IndirectBranch)
    }

    pub(super) fn landing_pad(&mut self) -> Decoded {
        let (ty, cleanup) = (self.ty()?, self.record.flag()?);
        for _ in 0..self.record.word()? {
            let (says_filter, clause) = (self.record.flag()?, self.typed_operand()?);
            if says_filter != matches!(self.module[clause], Type::Array { .. }) {
                bail!("a filter is not an array, or a catch is");
            }
        }
        Ok((Op::LandingPad { cleanup }, ty))
    }
}
