//! The operations that instructions and constant expressions share.

use super::{Parser, constants::Within, lexer::Token};
use crate::ir::{BinaryOp, CastOp, Op, OpFlags, Predicate, Type, TypeId, Value};
use dxil_base::{Result, error};

/// `fast` is printed for itself and the four flags that it implies.
const FLAGS: [(&str, u8); 8] = [
    ("nuw", OpFlags::NO_UNSIGNED_WRAP.0),
    ("nsw", OpFlags::NO_SIGNED_WRAP.0),
    ("exact", OpFlags::EXACT.0),
    ("fast", 31),
    ("nnan", OpFlags::NO_NANS.0),
    ("ninf", OpFlags::NO_INFINITIES.0),
    ("nsz", OpFlags::NO_SIGNED_ZEROS.0),
    ("arcp", OpFlags::ALLOW_RECIPROCAL.0),
];

impl Parser<'_> {
    /// Reads an operation, appends its operands and returns the type of its result.
    pub(super) fn expression(
        &mut self,
        within: Within,
        operands: &mut Vec<Value>,
    ) -> Result<(Op, TypeId)> {
        let op = self.operator()?;
        let is_constant = within != Within::Instruction;
        if is_constant {
            self.lexer.expect(b'(')?;
        }
        let ty = self.operands(op, within, operands)?;
        if is_constant {
            self.lexer.expect(b')')?;
        }
        Ok((op, ty))
    }

    fn operator(&mut self) -> Result<Op> {
        let word = self.lexer.word();
        let none = OpFlags::default();
        let mut op = self.lexer.known("a DXIL instruction or constant", |word| {
            Some(match word {
                "icmp" | "fcmp" => Op::Compare {
                    predicate: Predicate::EQ,
                    flags: none,
                },
                "select" => Op::Select,
                "getelementptr" => Op::GetElementPtr { in_bounds: false },
                "extractelement" => Op::ExtractElement,
                "insertelement" => Op::InsertElement,
                "shufflevector" => Op::ShuffleVector,
                "extractvalue" => Op::ExtractValue,
                "insertvalue" => Op::InsertValue,
                _ => {
                    let spelled =
                        |op: &&BinaryOp| [op.name(), op.float_name()].contains(&Some(word));
                    match BinaryOp::ALL.iter().find(spelled) {
                        Some(&op) => Op::Binary { op, flags: none },
                        None => Op::Cast(CastOp::from_name(word)?),
                    }
                }
            })
        })?;
        if let Op::Binary { flags, .. } | Op::Compare { flags, .. } = &mut op {
            while let Some((_, flag)) = self
                .lexer
                .eat_known(|word| FLAGS.iter().find(|it| it.0 == word))
            {
                flags.0 |= flag;
            }
        }
        match &mut op {
            Op::GetElementPtr { in_bounds } => *in_bounds = self.lexer.eat_word("inbounds"),
            Op::Compare { predicate, .. } => {
                let mut fitting = Predicate::ALL
                    .iter()
                    .filter(|it| (**it < Predicate::EQ) == (word == "fcmp"));
                *predicate = *self.lexer.known("a predicate", |name| {
                    fitting.find(|it| it.name() == Some(name))
                })?;
            }
            _ => {}
        }
        Ok(op)
    }

    /// Reads an operand with its type, which it returns.
    pub(super) fn operand(&mut self, within: Within, operands: &mut Vec<Value>) -> Result<TypeId> {
        let (ty, value) = self.typed_value(within)?;
        operands.push(value);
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

    /// Whether a comma is next, and not the one that leads to an attachment.
    pub(super) fn has_more(&self) -> bool {
        self.lexer.token == Token::Mark(b',')
            && !matches!(self.lexer.second(), Token::Named(b'!', _))
    }

    fn operands(&mut self, op: Op, within: Within, operands: &mut Vec<Value>) -> Result<TypeId> {
        if let Op::GetElementPtr { .. } = op {
            return self.address(within, operands);
        }
        let first = self.operand(within, operands)?;
        let vector = |it: &Self, ty| match it.module[ty] {
            Type::Vector { len, element } => Ok((len, element)),
            _ => Err(error!("an operand is not a vector")),
        };
        match op {
            Op::Binary { .. } | Op::Compare { .. } => {
                self.lexer.expect(b',')?;
                if within != Within::Instruction {
                    let second = self.ty()?;
                    self.same_type(second, first)?;
                }
                operands.push(self.value(first, within)?);
                let element = self.module.common.i1;
                Ok(match (op, &self.module[first]) {
                    (Op::Binary { .. }, _) => first,
                    (_, &Type::Vector { len, .. }) => {
                        self.module.add_type(Type::Vector { len, element })
                    }
                    _ => element,
                })
            }
            Op::Cast(_) => {
                self.lexer.expect_word("to")?;
                self.ty()
            }
            Op::Select => {
                let (yes, no) = (
                    self.next_operand(within, operands)?,
                    self.next_operand(within, operands)?,
                );
                self.same_type(no, yes).map(|()| yes)
            }
            Op::ExtractElement => {
                self.next_operand(within, operands)?;
                Ok(vector(self, first)?.1)
            }
            Op::InsertElement => {
                let element = self.next_operand(within, operands)?;
                self.next_operand(within, operands)?;
                self.same_type(element, vector(self, first)?.1)
                    .map(|()| first)
            }
            Op::ShuffleVector => {
                let (second, mask) = (
                    self.next_operand(within, operands)?,
                    self.next_operand(within, operands)?,
                );
                self.same_type(second, first)?;
                let (len, element) = (vector(self, mask)?.0, vector(self, first)?.1);
                Ok(self.module.add_type(Type::Vector { len, element }))
            }
            Op::InsertValue => {
                let inserted = self.next_operand(within, operands)?;
                let member = self.member(first, operands)?;
                self.same_type(inserted, member).map(|()| first)
            }
            _ => self.member(first, operands),
        }
    }

    /// The literal indices of `extractvalue` and `insertvalue`, and the type that they lead to.
    fn member(&mut self, mut ty: TypeId, operands: &mut Vec<Value>) -> Result<TypeId> {
        loop {
            self.lexer.expect(b',')?;
            let index: u32 = self.lexer.number()?;
            operands.push(Value::Index(index));
            ty = self.step(ty, Some(index.into()))?;
            if !self.has_more() {
                return Ok(ty);
            }
        }
    }

    fn address(&mut self, within: Within, operands: &mut Vec<Value>) -> Result<TypeId> {
        let mut ty = self.ty()?;
        let pointer = self.next_operand(within, operands)?;
        let pointee = self.pointee(pointer)?;
        self.same_type(pointee, ty)?;
        let mut is_first = true;
        while self.has_more() {
            self.next_operand(within, operands)?;
            if !std::mem::take(&mut is_first) {
                let index = operands
                    .last()
                    .and_then(|index| self.module.integer(*index));
                ty = self.step(ty, index)?;
            }
        }
        Ok(self
            .module
            .pointer_to(ty, self.module[pointer].address_space().unwrap_or(0)))
    }

    fn step(&self, ty: TypeId, index: Option<u64>) -> Result<TypeId> {
        let element = self.module[ty].element(index.unwrap_or(u64::MAX));
        element.ok_or_else(|| error!("an index selects nothing"))
    }

    pub(super) fn pointee(&self, pointer: TypeId) -> Result<TypeId> {
        self.module[pointer]
            .pointee()
            .ok_or_else(|| error!("an operand is not a pointer"))
    }
}
