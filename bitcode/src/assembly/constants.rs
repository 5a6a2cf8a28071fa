//! Operands: constants, and the names of values.

use super::{Parser, lexer::Token, look_up};
use crate::ir::{Constant, ConstantKind, Type, TypeId, Value};
use dxil_base::{Result, bail, limits::CONSTANT_NESTING, text::printable};

/// Where an operand stands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Within {
    Instruction,
    /// In this many constants. The function's own values cannot be there.
    Constants(usize),
}

impl Parser<'_> {
    pub(super) fn typed_value(&mut self, within: Within) -> Result<(TypeId, Value)> {
        let ty = self.ty()?;
        Ok((ty, self.value(ty, within)?))
    }

    pub(super) fn value(&mut self, ty: TypeId, within: Within) -> Result<Value> {
        let depth = match within {
            Within::Instruction => 0,
            Within::Constants(depth) => depth,
        };
        match self.lexer.token {
            Token::Named(b'%', _) if within == Within::Instruction => self.local(ty),
            Token::Named(b'@', name) => {
                let id = look_up(&self.globals, '@', name)?;
                // The first mention gives a global its type, and every other must agree.
                let void = self.module.common.void;
                let known = &mut self.module[id].ty;
                if ty == void || *known != void && *known != ty {
                    bail!("@{} has two types", printable(name));
                }
                *known = ty;
                self.lexer.advance();
                Ok(Value::Global(id))
            }
            _ if ty == self.module.common.metadata && within == Within::Instruction => {
                Ok(Value::Metadata(self.metadata()?))
            }
            _ => {
                CONSTANT_NESTING.check(depth)?;
                let kind = self.constant(ty, Within::Constants(depth + 1))?;
                let known = self.scalars.entry(Constant { ty, kind });
                Ok(*known.or_insert_with(|| self.module.add_constant(ty, kind)))
            }
        }
    }

    fn constant(&mut self, ty: TypeId, inside: Within) -> Result<ConstantKind> {
        if matches!(
            self.module[ty],
            Type::Void | Type::Label | Type::Metadata | Type::Function { .. }
        ) {
            bail!("no constant can have this type");
        }
        match self.lexer.token {
            Token::Word(b"undef") => {
                self.lexer.advance();
                Ok(ConstantKind::Undef)
            }
            Token::Word(b"zeroinitializer" | b"null" | b"false" | b"0") => {
                self.lexer.advance();
                Ok(ConstantKind::Null)
            }
            Token::Word(b"true" | [b'-' | b'0'..=b'9', ..]) => self.number(ty),
            Token::Word(b"c") => {
                self.lexer.advance();
                let bytes = self.lexer.string()?;
                let element = self.module.add_type(Type::Integer { bits: 8 });
                if self.module[ty]
                    != (Type::Array {
                        len: bytes.len() as u64,
                        element,
                    })
                {
                    bail!("a string does not fit its type");
                }
                let elements = bytes.iter().map(|byte| u64::from(*byte));
                Ok(ConstantKind::Data(self.module.add_list(elements)))
            }
            Token::Mark(b'[' | b'{' | b'<') => self.aggregate(ty, inside),
            _ => {
                let mut operands = Vec::new();
                let (op, result) = self.expression(inside, &mut operands)?;
                self.same_type(result, ty)?;
                Ok(ConstantKind::Expression {
                    op,
                    operands: self.module.add_list(operands),
                })
            }
        }
    }

    fn number(&mut self, ty: TypeId) -> Result<ConstantKind> {
        if let Some(bits) = self.module[ty].integer_bits() {
            let number: i128 = if self.lexer.eat_word("true") {
                -1
            } else {
                self.lexer.number()?
            };
            if bits <= 64 {
                return Ok(ConstantKind::Integer(number as i64));
            }
            let words = [number as u64, (number >> 64) as u64];
            return Ok(ConstantKind::WideInteger(self.module.add_list(words)));
        }
        let hex = |digits| u64::from_str_radix(digits, 16).ok();
        let word = self.lexer.word();
        let double = || {
            word.strip_prefix("0x")
                .map_or_else(|| word.parse().ok().map(f64::to_bits), hex)
        };
        let bits = match self.module[ty] {
            Type::Half => word.strip_prefix("0xH").and_then(hex),
            Type::Float => double().map(narrowed),
            Type::Double => double(),
            _ => None,
        };
        self.lexer
            .known("a number of this type", |_| bits)
            .map(ConstantKind::Float)
    }

    fn aggregate(&mut self, ty: TypeId, inside: Within) -> Result<ConstantKind> {
        let opening = self.lexer.advance();
        let packed = opening == Token::Mark(b'<') && self.lexer.eat(b'{');
        let close = match opening {
            Token::Mark(b'[') => b']',
            Token::Mark(b'<') if !packed => b'>',
            _ => b'}',
        };
        let members = self.list(close, |it| it.typed_value(inside))?;
        if packed {
            self.lexer.expect(b'>')?;
        }
        let whole = &self.module[ty];
        let fits =
            |(index, (ty, _)): (usize, &(TypeId, Value))| whole.element(index as u64) == Some(*ty);
        if whole.element_count() != Some(members.len() as u64)
            || !members.iter().enumerate().all(fits)
        {
            bail!("an aggregate does not fit its type");
        }
        let members = members.into_iter().map(|(_, value)| value);
        Ok(ConstantKind::Aggregate(self.module.add_list(members)))
    }

    pub(super) fn same_type(&self, found: TypeId, wanted: TypeId) -> Result<()> {
        if found != wanted {
            bail!("an operand has the wrong type");
        }
        Ok(())
    }
}

/// The bits of the `float` that was printed as this `double`. A cast need not keep a NaN's payload.
fn narrowed(double: u64) -> u64 {
    match f64::from_bits(double) {
        number if number.is_nan() => (double >> 63 << 31) | (double >> 29 & 0x7fff_ffff),
        number => (number as f32).to_bits().into(),
    }
}
