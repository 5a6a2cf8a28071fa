//! Function bodies: blocks, and the instructions that branch and join.

use super::lexer::{Name, Token};
use super::{Parser, operations::Within};
use crate::ir::*;
use dxil_base::Result;

pub(super) const HERE: Within = Within::Instruction;

impl<'a> Parser<'a> {
    pub(super) fn body(
        &mut self,
        function: GlobalId,
        arguments: &[(TypeId, Option<Name<'a>>)],
    ) -> Result<Body> {
        for (index, &(ty, name)) in (0..).zip(arguments) {
            let name = self.define_value(name, Value::Argument(index))?;
            self.body.arguments.push(Argument { ty, name });
        }
        self.lexer.expect(b'{')?;
        let (mut starts, mut operands) = (Vec::new(), Vec::new());
        while self.body.blocks.is_empty() || !self.lexer.is(b'}') {
            let (name, first) = (self.label()?, self.body.instructions.len());
            loop {
                starts.push(self.lexer.start as u32);
                if self.instruction(&mut operands)?.is_terminator() {
                    break;
                }
            }
            let instructions = IdRange::new(first..self.body.instructions.len());
            self.body.blocks.push(Block { name, instructions });
        }
        self.resolve_locals()?;
        self.lexer.advance();
        self.instruction_starts.push((function, starts));
        Ok(std::mem::take(&mut self.body))
    }

    fn instruction(&mut self, operands: &mut Vec<Value>) -> Result<Op> {
        // A missing terminator would silently join two blocks, of which only a comment tells.
        if self.lexer.is(b'}') || self.lexer.is_label() || self.has_passed_label_comment() {
            self.lexer.begin_statement();
            return Err((self.lexer).wanted("`br`, `switch` or `ret` to end the block before"));
        }
        self.lexer.begin_statement();
        let name = self.lexer.eat_name(b'%');
        if name.is_some() {
            self.lexer.expect(b'=')?;
        }
        let (op, ty) = self.operation(operands)?;
        let mut instruction = Instruction::new(op, ty, self.module.add_list(operands.drain(..)));
        if ty != self.module.common.void {
            let id = InstructionId::new(self.body.instructions.len());
            instruction.name = self.define_value(name, Value::Instruction(id))?;
        } else if let Some(name) = name {
            return Err(name.fault("names an instruction that has no value"));
        }
        if self.lexer.is(b',') {
            self.attach(&mut instruction)?;
        }
        self.body.instructions.push(instruction);
        Ok(op)
    }

    /// Whether `; <label>:N` starts the line before an instruction in the middle of a block.
    #[inline]
    fn has_passed_label_comment(&self) -> bool {
        const COMMENT: &[u8] = b"\n; <label>:";
        let is_mid_block = |last: &Instruction| !last.op.is_terminator();
        // The usual gap is a line end and two spaces, or a short comment before them.
        self.lexer.gap().len() > COMMENT.len()
            && self.body.instructions.last().is_some_and(is_mid_block)
            && memchr::memchr_iter(b'\n', self.lexer.gap())
                .any(|at| self.lexer.gap()[at..].starts_with(COMMENT))
    }

    fn operation(&mut self, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let word = self.lexer.word();
        let read = match word {
            b"call" | b"tail" | b"musttail" => Self::call,
            b"br" | b"switch" | b"ret" | b"unreachable" => Self::terminator,
            b"load" | b"store" => Self::load_or_store,
            b"cmpxchg" | b"atomicrmw" | b"fence" => Self::atomic_operation,
            b"alloca" => Self::alloca,
            b"phi" => Self::phi,
            _ => {
                let read = self.expression(HERE, operands)?;
                return read.ok_or_else(|| self.lexer.wanted("an instruction"));
            }
        };
        self.lexer.advance();
        read(self, word, operands)
    }

    fn block_name(&mut self, operands: &mut Vec<Value>) -> Result<()> {
        let (name, site) = (self.lexer.name(b'%')?, self.operand_site(operands.len()));
        operands.push(self.local(name, self.module.common.label, site)?);
        Ok(())
    }

    fn next_target(&mut self, operands: &mut Vec<Value>) -> Result<()> {
        self.lexer.expect(b',')?;
        self.lexer.expect_word("label")?;
        self.block_name(operands)
    }

    fn terminator(&mut self, word: &[u8], operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let CommonTypes { void, i1, .. } = self.module.common;
        let op = match word {
            b"br" if self.lexer.eat_word("label") => {
                self.block_name(operands)?;
                Op::Branch
            }
            b"br" => {
                self.expect_type(i1)?;
                self.value(i1, HERE, operands)?;
                self.next_target(operands)?;
                self.next_target(operands)?;
                Op::Branch
            }
            b"switch" => {
                self.switch(operands)?;
                Op::Switch
            }
            b"ret" => {
                let ty = self.ty()?;
                if ty != void {
                    self.value(ty, HERE, operands)?;
                }
                Op::Return
            }
            _ => Op::Unreachable,
        };
        Ok((op, void))
    }

    fn switch(&mut self, operands: &mut Vec<Value>) -> Result<()> {
        let ty = self.operand(HERE, operands)?;
        self.next_target(operands)?;
        self.lexer.expect(b'[')?;
        while !self.lexer.eat(b']') {
            self.lexer.begin_statement();
            if !matches!(self.lexer.token, Token::Word([b'i', ..])) {
                return Err(self.lexer.wanted("a case or `]`"));
            }
            self.expect_type(ty)?;
            operands.push(self.constant(ty, 0)?);
            self.next_target(operands)?;
        }
        Ok(())
    }

    fn phi(&mut self, _: &[u8], operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let ty = self.stored_type(0)?;
        // The phi of a block that nothing leads to has no values.
        let mut has_more = self.lexer.is(b'[');
        while has_more {
            self.lexer.expect(b'[')?;
            self.value(ty, HERE, operands)?;
            self.lexer.expect(b',')?;
            self.block_name(operands)?;
            self.lexer.expect(b']')?;
            has_more = self.has_more() && self.lexer.eat(b',');
        }
        Ok((Op::Phi, ty))
    }
}
