//! Function bodies.

use super::{
    Names, Parser,
    constants::Within::Instruction as HERE,
    define,
    lexer::{Token, slot},
    look_up,
};
use crate::ir::*;
use dxil_base::{Result, bail, text::printable};

/// The function that is being read.
#[derive(Default)]
pub(super) struct Scope<'a> {
    body: Body,
    named: Names<'a, Value>,
    numbered: Vec<Value>,
    /// Each mention of a local value or block: its name, its type and where it is in the text.
    /// Until the body ends, `Value::Argument(n)` stands for mention `n`.
    mentions: Vec<(&'a [u8], TypeId, usize)>,
}

impl<'a> Parser<'a> {
    pub(super) fn local(&mut self, ty: TypeId) -> Result<Value> {
        let start = self.lexer.start;
        self.scope
            .mentions
            .push((self.lexer.name(b'%')?, ty, start));
        Ok(Value::Argument(self.scope.mentions.len() as u32 - 1))
    }

    fn define_local(&mut self, name: Option<&'a [u8]>, value: Value) -> Result<Text> {
        let next = self.scope.numbered.len();
        match name.map(|name| (name, slot(name))) {
            Some((name, None)) => {
                define(&mut self.scope.named, '%', name, value)?;
                return Ok(self.text_of(name));
            }
            Some((_, Some(number))) if number != next => bail!("expected %{next}, found %{number}"),
            _ => self.scope.numbered.push(value),
        }
        Ok(Text::EMPTY)
    }

    pub(super) fn body(&mut self, arguments: &[(TypeId, Option<&'a [u8]>)]) -> Result<Body> {
        for (index, &(ty, name)) in arguments.iter().enumerate() {
            let name = self.define_local(name, Value::Argument(index as u32))?;
            self.scope.body.arguments.push(Argument { ty, name });
        }
        self.lexer.expect(b'{')?;
        loop {
            self.block()?;
            if self.lexer.token == Token::Mark(b'}') {
                break;
            }
        }
        let Scope {
            body,
            named,
            numbered,
            mentions,
        } = std::mem::take(&mut self.scope);
        let end = self.lexer.start;
        let mut values = Vec::with_capacity(mentions.len());
        for (name, ty, start) in mentions {
            self.lexer.start = start;
            let value = match slot(name).and_then(|number| numbered.get(number)) {
                Some(value) => *value,
                None => look_up(&named, '%', name)?,
            };
            if self.module.type_of(value, &body) != ty {
                bail!("%{} has two types", printable(name));
            }
            values.push(value);
        }
        self.lexer.start = end;
        self.lexer.advance();
        for instruction in &body.instructions {
            for operand in &mut self.module[instruction.operands] {
                if let Value::Argument(mention) = *operand {
                    *operand = values[mention as usize];
                }
            }
        }
        Ok(body)
    }

    fn block(&mut self) -> Result<()> {
        let label = match (self.lexer.token, self.lexer.second()) {
            (Token::Word(label) | Token::Quoted(label), Token::Mark(b':')) => {
                self.lexer.advance();
                self.lexer.advance();
                Some(label)
            }
            _ => None,
        };
        let name = self.define_local(
            label,
            Value::Block(BlockId::new(self.scope.body.blocks.len())),
        )?;
        let start = self.scope.body.instructions.len();
        let mut operands = Vec::new();
        while !self.instruction(&mut operands)? {}
        let instructions = IdRange::new(start..self.scope.body.instructions.len());
        self.scope.body.blocks.push(Block { name, instructions });
        Ok(())
    }

    /// Reads an instruction, and says whether it ends the block.
    fn instruction(&mut self, operands: &mut Vec<Value>) -> Result<bool> {
        if self.is_debug_call() {
            self.lexer.skip_line();
            return Ok(false);
        }
        let name = match self.lexer.token {
            Token::Named(b'%', name) => {
                self.lexer.advance();
                self.lexer.expect(b'=')?;
                Some(name)
            }
            _ => None,
        };
        let (op, ty) = self.operation(operands)?;
        let mut instruction = Instruction::new(op, ty, self.module.add_list(operands.drain(..)));
        if ty != self.module.common.void {
            let id = InstructionId::new(self.scope.body.instructions.len());
            instruction.name = self.define_local(name, Value::Instruction(id))?;
        }
        let mut attachments = Vec::new();
        while self.lexer.eat(b',') {
            match self.attachment()? {
                dbg if self.module.kind_name(dbg) == b"dbg" => {
                    instruction.location = Some(self.location(dbg.node))
                }
                other => attachments.push(other),
            }
        }
        instruction.attachments = self.module.add_list(attachments);
        self.scope.body.instructions.push(instruction);
        Ok(op.is_terminator())
    }

    fn is_debug_call(&self) -> bool {
        let mut ahead = self.lexer.clone();
        ahead.eat_word("tail");
        ahead.eat_word("call")
            && ahead.eat_word("void")
            && matches!(ahead.token, Token::Named(b'@', name) if name.starts_with(b"llvm.dbg."))
    }

    fn operation(&mut self, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let word = self.lexer.word();
        let read = match word {
            "call" | "tail" | "musttail" => Self::call,
            "br" | "switch" | "ret" | "unreachable" => Self::terminator,
            "load" | "store" => Self::load_or_store,
            "cmpxchg" | "atomicrmw" | "fence" => Self::atomic_operation,
            "alloca" => Self::alloca,
            "phi" => Self::phi,
            _ => return self.expression(HERE, operands),
        };
        self.lexer.advance();
        read(self, word, operands)
    }

    fn call(&mut self, word: &str, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let tail = match word {
            "call" => TailCall::No,
            "tail" => TailCall::Tail,
            _ => TailCall::MustTail,
        };
        if tail != TailCall::No {
            self.lexer.expect_word("call")?;
        }
        let calling_convention = self.calling_convention();
        let mut groups = Vec::new();
        self.attributes(AttributeSlot::RESULT, &mut groups)?;
        let stated = self.ty()?;
        // The callee's type follows from the arguments, so it is read after them.
        let mut callee = self.lexer.clone();
        if let Token::Word(_) = self.lexer.advance() {
            self.skip_parentheses()?;
        }
        self.lexer.expect(b'(')?;
        let types = self.list(b')', |it| {
            let ty = it.ty()?;
            it.attributes(AttributeSlot::parameter(operands.len()), &mut groups)?;
            operands.push(it.value(ty, HERE)?);
            Ok(Some(ty))
        })?;
        let (function, result) = match self.module[stated].result() {
            Some(result) => (stated, result),
            None => (self.function_type(stated, &types), stated),
        };
        let parameters = self.module[function].parameters();
        if !types.iter().flatten().take(parameters.len()).eq(parameters) {
            bail!("a call's arguments do not fit its callee");
        }
        let pointer = self.module.pointer_to(function, 0);
        std::mem::swap(&mut self.lexer, &mut callee);
        operands.push(self.value(pointer, HERE)?);
        self.lexer = callee;
        let attributes = self.attribute_list(groups)?;
        Ok((
            Op::Call {
                attributes,
                calling_convention,
                tail,
            },
            result,
        ))
    }

    fn skip_parentheses(&mut self) -> Result<()> {
        self.lexer.expect(b'(')?;
        let mut open = 1;
        while open > 0 {
            match self.lexer.advance() {
                Token::Mark(b'(') => open += 1,
                Token::Mark(b')') => open -= 1,
                Token::End => return Err(self.lexer.wanted("`)`")),
                _ => {}
            }
        }
        Ok(())
    }

    fn target(&mut self, operands: &mut Vec<Value>) -> Result<()> {
        self.lexer.expect_word("label")?;
        operands.push(self.local(self.module.common.label)?);
        Ok(())
    }

    fn next_target(&mut self, operands: &mut Vec<Value>) -> Result<()> {
        self.lexer.expect(b',')?;
        self.target(operands)
    }

    fn terminator(&mut self, word: &str, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let op = match word {
            "br" if self.lexer.word() == "label" => self.target(operands).map(|()| Op::Branch)?,
            "br" => {
                let condition = self.operand(HERE, operands)?;
                self.same_type(condition, self.module.common.i1)?;
                self.next_target(operands)?;
                self.next_target(operands)?;
                Op::Branch
            }
            "switch" => {
                let ty = self.operand(HERE, operands)?;
                self.next_target(operands)?;
                self.lexer.expect(b'[')?;
                while !self.lexer.eat(b']') {
                    let case = self.operand(super::constants::Within::Constants(0), operands)?;
                    self.same_type(case, ty)?;
                    self.next_target(operands)?;
                }
                Op::Switch
            }
            "ret" => {
                if !self.lexer.eat_word("void") {
                    self.operand(HERE, operands)?;
                }
                Op::Return
            }
            _ => Op::Unreachable,
        };
        Ok((op, self.module.common.void))
    }

    fn phi(&mut self, _: &str, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let ty = self.ty()?;
        while self.lexer.eat(b'[') {
            operands.push(self.value(ty, HERE)?);
            self.lexer.expect(b',')?;
            operands.push(self.local(self.module.common.label)?);
            self.lexer.expect(b']')?;
            if self.has_more() {
                self.lexer.advance();
            }
        }
        Ok((Op::Phi, ty))
    }

    fn alloca(&mut self, _: &str, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let in_alloca = self.lexer.eat_word("inalloca");
        let ty = self.ty()?;
        if self.has_more() && self.lexer.second() != Token::Word(b"align") {
            self.next_operand(HERE, operands)?;
        } else {
            operands.push(self.module.add_integer(32, 1));
        }
        let alignment = self.alignment_option()?;
        Ok((
            Op::Alloca {
                alignment,
                in_alloca,
            },
            self.module.pointer_to(ty, 0),
        ))
    }

    fn load_or_store(&mut self, word: &str, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        let is_atomic = self.lexer.eat_word("atomic");
        let volatile = self.lexer.eat_word("volatile");
        let ty = if word == "load" {
            self.ty()?
        } else {
            self.operand(HERE, operands)?
        };
        let pointer = self.next_operand(HERE, operands)?;
        self.same_type(self.pointee(pointer)?, ty)?;
        let atomic = is_atomic.then(|| self.atomic()).transpose()?;
        let alignment = self.alignment_option()?;
        Ok(match word {
            "load" => (
                Op::Load {
                    alignment,
                    volatile,
                    atomic,
                },
                ty,
            ),
            _ => (
                Op::Store {
                    alignment,
                    volatile,
                    atomic,
                },
                self.module.common.void,
            ),
        })
    }

    fn atomic(&mut self) -> Result<Atomic> {
        let single_thread = self.lexer.eat_word("singlethread");
        let ordering = self.lexer.known("an ordering", Ordering::from_name)?;
        Ok(Atomic {
            ordering,
            single_thread,
        })
    }

    fn atomic_operation(&mut self, word: &str, operands: &mut Vec<Value>) -> Result<(Op, TypeId)> {
        if word == "fence" {
            return Ok((Op::Fence(self.atomic()?), self.module.common.void));
        }
        let weak = self.lexer.eat_word("weak");
        let volatile = self.lexer.eat_word("volatile");
        let update = (word == "atomicrmw")
            .then(|| self.lexer.known("an atomic operation", RmwOp::from_name));
        let update = update.transpose()?;
        let pointer = self.operand(HERE, operands)?;
        let ty = self.next_operand(HERE, operands)?;
        self.same_type(ty, self.pointee(pointer)?)?;
        if let Some(op) = update {
            return Ok((
                Op::AtomicRmw {
                    op,
                    volatile,
                    atomic: self.atomic()?,
                },
                ty,
            ));
        }
        let new = self.next_operand(HERE, operands)?;
        self.same_type(new, ty)?;
        let atomic = self.atomic()?;
        let failure = self.lexer.known("an ordering", Ordering::from_name)?;
        let members = [ty, self.module.common.i1].into();
        let pair = self.module.add_type(Type::Struct {
            name: None,
            members,
            packed: false,
        });
        Ok((
            Op::CmpXchg {
                volatile,
                weak,
                atomic,
                failure,
                value_only: false,
            },
            pair,
        ))
    }
}
