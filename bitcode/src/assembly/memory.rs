//! Instructions that allocate, read or write memory.

use super::{Parser, body::HERE, lexer::Token};
use crate::ir::*;
use dxil_base::Result;

/// The largest alignment that LLVM reads.
const MAX_ALIGNMENT: u32 = 1 << 29;

type Read = Result<(Op, TypeId)>;

impl Parser<'_> {
    pub(super) fn alignment(&mut self) -> Result<Alignment> {
        let is_alignment = |bytes: &u32| bytes.is_power_of_two() && *bytes <= MAX_ALIGNMENT;
        let parse = |word: &str| word.parse().ok().filter(is_alignment);
        let bytes = self.lexer.known("a power of two, up to 2^29", parse)?;
        Ok(Alignment(bytes.ilog2() as u8 + 1))
    }

    fn optional_alignment(&mut self) -> Result<Alignment> {
        if self.lexer.eat_option("align") {
            self.alignment()
        } else {
            Ok(Alignment::default())
        }
    }

    pub(super) fn alloca(&mut self, _: &[u8], operands: &mut Vec<Value>) -> Read {
        let in_alloca = self.lexer.eat_word("inalloca");
        let ty = self.stored_type(0)?;
        if self.has_more() && self.lexer.second() != Token::Word(b"align") {
            self.next_operand(HERE, operands)?;
        } else {
            let one = self.constants.entry((self.module.common.i32, b"1"));
            operands.push(*one.or_insert_with(|| self.module.add_integer(32, 1)));
        }
        let alloca = Op::Alloca {
            alignment: self.optional_alignment()?,
            in_alloca,
        };
        Ok((alloca, self.module.pointer_to(ty, 0)))
    }

    pub(super) fn load_or_store(&mut self, word: &[u8], operands: &mut Vec<Value>) -> Read {
        let is_load = word == b"load";
        let is_atomic = self.lexer.eat_word("atomic");
        let volatile = self.lexer.eat_word("volatile");
        let ty = self.stored_type(0)?;
        if !is_load {
            self.value(ty, HERE, operands)?;
        }
        self.lexer.expect(b',')?;
        self.pointer_operand(ty, HERE, operands)?;
        let refused = match is_load {
            true => [Ordering::RELEASE, Ordering::ACQ_REL],
            false => [Ordering::ACQUIRE, Ordering::ACQ_REL],
        };
        let atomic = is_atomic.then(|| self.atomic(&refused)).transpose()?;
        let alignment = self.optional_alignment()?;
        if is_load {
            let load = Op::Load {
                alignment,
                volatile,
                atomic,
            };
            return Ok((load, ty));
        }
        let store = Op::Store {
            alignment,
            volatile,
            atomic,
        };
        Ok((store, self.module.common.void))
    }

    fn ordering(&mut self, refused: &[Ordering]) -> Result<Ordering> {
        let allowed =
            |word: &str| Ordering::from_name(word).filter(|found| !refused.contains(found));
        (self.lexer).known("an ordering that suits the operation", allowed)
    }

    fn atomic(&mut self, refused: &[Ordering]) -> Result<Atomic> {
        let single_thread = self.lexer.eat_word("singlethread");
        Ok(Atomic {
            ordering: self.ordering(refused)?,
            single_thread,
        })
    }

    pub(super) fn atomic_operation(&mut self, word: &[u8], operands: &mut Vec<Value>) -> Read {
        match word {
            b"atomicrmw" => self.read_modify_write(operands),
            b"cmpxchg" => self.compare_exchange(operands),
            _ => {
                let atomic = self.atomic(&[Ordering::UNORDERED, Ordering::MONOTONIC])?;
                Ok((Op::Fence(atomic), self.module.common.void))
            }
        }
    }

    /// Reads a pointer and a value of what it points to, and gives that type.
    fn pointer_and_value(&mut self, operands: &mut Vec<Value>) -> Result<TypeId> {
        let (start, pointer) = (self.lexer.start, self.operand(HERE, operands)?);
        let ty = self.module[pointer].pointee();
        let ty = ty.ok_or_else(|| self.wrong_type("a pointer", pointer, start))?;
        self.next_operand_of(ty, HERE, operands)?;
        Ok(ty)
    }

    fn read_modify_write(&mut self, operands: &mut Vec<Value>) -> Read {
        let volatile = self.lexer.eat_word("volatile");
        let op = (self.lexer).known("an operation such as `add` or `xchg`", RmwOp::from_name)?;
        let ty = self.pointer_and_value(operands)?;
        let update = Op::AtomicRmw {
            op,
            volatile,
            atomic: self.atomic(&[Ordering::UNORDERED])?,
        };
        Ok((update, ty))
    }

    fn compare_exchange(&mut self, operands: &mut Vec<Value>) -> Read {
        let weak = self.lexer.eat_word("weak");
        let volatile = self.lexer.eat_word("volatile");
        let ty = self.pointer_and_value(operands)?;
        self.next_operand_of(ty, HERE, operands)?;
        let exchange = Op::CmpXchg {
            volatile,
            weak,
            atomic: self.atomic(&[Ordering::UNORDERED])?,
            failure: self.ordering(&[])?,
            value_only: false,
        };
        let pair = Type::Struct {
            name: None,
            members: [ty, self.module.common.i1].into(),
            packed: false,
        };
        Ok((exchange, self.module.add_type(pair)))
    }
}
