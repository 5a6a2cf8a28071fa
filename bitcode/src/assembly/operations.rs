//! Operands, and the operations that instructions and constant expressions share.

use super::{Parser, lexer::Token};
use crate::ir::{BinaryOp, CastOp, Op, OpFlags, Predicate, Type, TypeId, Value};
use dxil_base::{Result, error};

/// Where an operand stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Instruction,
    /// In this many constants. The function's own values cannot be there.
    Constants(usize),
}

type Flags = &'static [(&'static str, OpFlags)];

const WRAPPING: Flags = &[
    ("nuw", OpFlags::NO_UNSIGNED_WRAP),
    ("nsw", OpFlags::NO_SIGNED_WRAP),
];
const EXACTNESS: Flags = &[("exact", OpFlags::EXACT)];
/// `fast` is printed for itself and the four flags that it implies.
const FAST_MATH: Flags = &[
    ("fast", OpFlags(31)),
    ("nnan", OpFlags::NO_NANS),
    ("ninf", OpFlags::NO_INFINITIES),
    ("nsz", OpFlags::NO_SIGNED_ZEROS),
    ("arcp", OpFlags::ALLOW_RECIPROCAL),
];

impl Parser<'_> {
    /// Reads an operand whose type is known, and appends it.
    #[inline]
    pub(super) fn value(
        &mut self,
        ty: TypeId,
        within: Within,
        operands: &mut Vec<Value>,
    ) -> Result<()> {
        let value = match within {
            Within::Constants(depth) => self.constant(ty, depth)?,
            _ if ty == self.module.common.metadata => Value::Metadata(self.metadata_argument()?),
            Within::Instruction => match self.lexer.eat_name(b'%') {
                Some(name) => self.local(name, ty, self.operand_site(operands.len()))?,
                None => self.constant(ty, 0)?,
            },
        };
        operands.push(value);
        Ok(())
    }

    /// Reads an operand after its type, which it returns.
    #[inline]
    pub(super) fn operand(&mut self, within: Within, operands: &mut Vec<Value>) -> Result<TypeId> {
        let ty = self.ty()?;
        self.value(ty, within, operands)?;
        Ok(ty)
    }

    pub(super) fn next_operand(
        &mut self,
        within: Within,
        operands: &mut Vec<Value>,
    ) -> Result<TypeId> {
        self.lexer.expect(b',')?;
        self.operand(within, operands)
    }

    /// As [`next_operand`](Self::next_operand), of one type only.
    pub(super) fn next_operand_of(
        &mut self,
        ty: TypeId,
        within: Within,
        operands: &mut Vec<Value>,
    ) -> Result<()> {
        self.lexer.expect(b',')?;
        self.expect_type(ty)?;
        self.value(ty, within, operands)
    }

    /// Reads an operand that points to `pointee`, and gives its address space.
    pub(super) fn pointer_operand(
        &mut self,
        pointee: TypeId,
        within: Within,
        operands: &mut Vec<Value>,
    ) -> Result<u32> {
        let (start, ty) = (self.lexer.start, self.ty()?);
        if self.module[ty].pointee() != Some(pointee) {
            let what = format!("a pointer to {}", self.type_text(pointee));
            return Err(self.wrong_type(&what, ty, start));
        }
        self.value(ty, within, operands)?;
        Ok(self.module[ty].address_space().unwrap_or(0))
    }

    /// Whether a comma is next, and not the one that leads to an attachment.
    #[inline]
    pub(super) fn has_more(&self) -> bool {
        self.lexer.is(b',') && !matches!(self.lexer.second(), Token::Named(b'!', _))
    }

    /// Reads an operation, if one is next, appends its operands and gives the type of its result.
    pub(super) fn expression(
        &mut self,
        within: Within,
        operands: &mut Vec<Value>,
    ) -> Result<Option<(Op, TypeId)>> {
        let word = self.lexer.word();
        let is_constant = within != Within::Instruction;
        // No record holds these two as constants.
        let is_refused = |op: &Op| is_constant && matches!(op, Op::ExtractValue | Op::InsertValue);
        let Some(mut op) = operation_named(word).filter(|op| !is_refused(op)) else {
            return Ok(None);
        };
        self.lexer.advance();
        let is_on_floats = word.starts_with(b"f");
        self.modifiers(&mut op, is_on_floats)?;
        if is_constant {
            self.lexer.expect(b'(')?;
        }
        let ty = match op {
            Op::GetElementPtr { .. } => self.address(within, operands)?,
            Op::Binary { .. } => self.arithmetic(is_on_floats, within, operands)?,
            _ => self.operands(op, within, operands)?,
        };
        if is_constant {
            self.lexer.expect(b')')?;
        }
        Ok(Some((op, ty)))
    }

    /// The words between an operation's name and its operands.
    fn modifiers(&mut self, op: &mut Op, is_on_floats: bool) -> Result<()> {
        match op {
            Op::GetElementPtr { in_bounds } => *in_bounds = self.lexer.eat_word("inbounds"),
            Op::Binary { op, flags } => {
                *flags = self.flags(match *op {
                    _ if is_on_floats => FAST_MATH,
                    BinaryOp::ADD | BinaryOp::SUB | BinaryOp::MUL | BinaryOp::SHL => WRAPPING,
                    BinaryOp::UDIV | BinaryOp::SDIV | BinaryOp::LSHR | BinaryOp::ASHR => EXACTNESS,
                    _ => &[],
                });
            }
            Op::Compare { predicate, flags } => {
                *flags = self.flags(if is_on_floats { FAST_MATH } else { &[] });
                let fits = |predicate: &Predicate| (*predicate < Predicate::EQ) == is_on_floats;
                let mut fitting = Predicate::ALL.iter().copied().filter(fits);
                let what = match is_on_floats {
                    true => "a predicate such as `oeq` or `olt`",
                    false => "a predicate such as `eq` or `slt`",
                };
                let named = |name: &str| fitting.find(|predicate| predicate.name() == Some(name));
                *predicate = self.lexer.known(what, named)?;
            }
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn flags(&mut self, allowed: Flags) -> OpFlags {
        let mut all = OpFlags::default();
        while let Some((_, flag)) = allowed.iter().find(|(word, _)| self.lexer.eat_word(word)) {
            all.0 |= flag.0;
        }
        all
    }

    /// The record tells `fadd` from `add` by the type alone, so the text must agree with it.
    fn arithmetic(
        &mut self,
        is_on_floats: bool,
        within: Within,
        operands: &mut Vec<Value>,
    ) -> Result<TypeId> {
        let (start, ty) = (self.lexer.start, self.ty()?);
        let scalar = &self.module[self.module.scalar_type(ty)];
        if is_on_floats && !scalar.is_float() {
            return Err(self.wrong_type("a floating-point type", ty, start));
        }
        if !is_on_floats && scalar.integer_bits().is_none() {
            return Err(self.wrong_type("an integer type", ty, start));
        }
        self.value(ty, within, operands)?;
        self.right_operand(ty, within, operands)?;
        Ok(ty)
    }

    /// Only a constant expression repeats the type.
    #[inline]
    fn right_operand(&mut self, ty: TypeId, within: Within, all: &mut Vec<Value>) -> Result<()> {
        self.lexer.expect(b',')?;
        if within != Within::Instruction {
            self.expect_type(ty)?;
        }
        self.value(ty, within, all)
    }

    fn operands(&mut self, op: Op, within: Within, operands: &mut Vec<Value>) -> Result<TypeId> {
        let (start, first) = (self.lexer.start, self.operand(within, operands)?);
        let lane_of = |parser: &Self, ty, start| match parser.module[ty] {
            Type::Vector { element, .. } => Ok(element),
            _ => Err(parser.wrong_type("a vector", ty, start)),
        };
        let i1 = self.module.common.i1;
        Ok(match op {
            Op::Compare { .. } => {
                self.right_operand(first, within, operands)?;
                self.module.shaped_like(first, i1)
            }
            Op::Cast(_) => {
                self.lexer.expect_word("to")?;
                self.stored_type(0)?
            }
            Op::Select if self.module.scalar_type(first) != i1 => {
                return Err(self.wrong_type("`i1`", first, start));
            }
            Op::Select => {
                let ty = self.next_operand(within, operands)?;
                self.next_operand_of(ty, within, operands)?;
                ty
            }
            Op::ExtractElement => {
                self.next_operand(within, operands)?;
                lane_of(self, first, start)?
            }
            Op::InsertElement => {
                self.next_operand_of(lane_of(self, first, start)?, within, operands)?;
                self.next_operand(within, operands)?;
                first
            }
            Op::ShuffleVector => {
                self.next_operand_of(first, within, operands)?;
                self.lexer.expect(b',')?;
                let (mask_start, mask) = (self.lexer.start, self.operand(within, operands)?);
                lane_of(self, mask, mask_start)?;
                self.module.shaped_like(mask, lane_of(self, first, start)?)
            }
            Op::InsertValue => {
                self.next_operand(within, operands)?;
                self.member(first, operands)?;
                first
            }
            _ => self.member(first, operands)?,
        })
    }

    /// The literal indices of `extractvalue` and `insertvalue`, and the type that they lead to.
    fn member(&mut self, mut ty: TypeId, operands: &mut Vec<Value>) -> Result<TypeId> {
        loop {
            self.lexer.expect(b',')?;
            let (start, index) = (self.lexer.start, self.lexer.number()?);
            operands.push(Value::Index(index));
            ty = self.module.member_at(ty, index).ok_or_else(|| {
                error!("{} has no member {index}", self.type_text(ty)).at_byte(start)
            })?;
            if !self.has_more() {
                return Ok(ty);
            }
        }
    }

    fn address(&mut self, within: Within, operands: &mut Vec<Value>) -> Result<TypeId> {
        let mut ty = self.ty()?;
        self.lexer.expect(b',')?;
        let address_space = self.pointer_operand(ty, within, operands)?;
        while self.has_more() {
            self.lexer.advance();
            let (start, index_type) = (self.lexer.start, self.operand(within, operands)?);
            if self.module[index_type].integer_bits().is_none() {
                return Err(self.wrong_type("an integer type", index_type, start));
            }
            // The first index steps over whole values.
            if let [_, _, .., index] = operands[..] {
                ty = self.module.indexed_type(ty, index).ok_or_else(|| {
                    error!("the index selects no part of {}", self.type_text(ty)).at_byte(start)
                })?;
            }
        }
        Ok(self.module.pointer_to(ty, address_space))
    }
}

/// The operation of this name, before any of its flags are read.
#[inline]
fn operation_named(word: &[u8]) -> Option<Op> {
    let flags = OpFlags::default();
    Some(match word {
        b"icmp" | b"fcmp" => Op::Compare {
            predicate: Predicate::EQ,
            flags,
        },
        b"select" => Op::Select,
        b"getelementptr" => Op::GetElementPtr { in_bounds: false },
        b"extractelement" => Op::ExtractElement,
        b"insertelement" => Op::InsertElement,
        b"shufflevector" => Op::ShuffleVector,
        b"extractvalue" => Op::ExtractValue,
        b"insertvalue" => Op::InsertValue,
        _ => {
            let is_word = |name: Option<&str>| name.is_some_and(|name| name.as_bytes() == word);
            let is_operator = |op: &&BinaryOp| is_word(op.name()) || is_word(op.float_name());
            match BinaryOp::ALL.iter().find(is_operator) {
                Some(&op) => Op::Binary { op, flags },
                None => Op::Cast(*CastOp::ALL.iter().find(|cast| is_word(cast.name()))?),
            }
        }
    })
}
