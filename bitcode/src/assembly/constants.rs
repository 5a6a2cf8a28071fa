//! Constants.

use super::{Parser, lexer::Token, operations::Within};
use crate::ir::{ConstantKind, Module, Type, TypeId, Value};
use dxil_base::{Error, Result, error, limits::CONSTANT_NESTING};

impl Parser<'_> {
    /// A global, or a constant that stands inside `depth` others.
    pub(super) fn constant(&mut self, ty: TypeId, depth: usize) -> Result<Value> {
        if let Some(name) = self.lexer.eat_name(b'@') {
            return self.global(name, ty).map(Value::Global);
        }
        // Nearly all are one word, and have been seen before.
        if let Some(&known) = self.constants.get(&(ty, self.lexer.word())) {
            self.lexer.advance();
            return Ok(known);
        }
        CONSTANT_NESTING.check(depth + 1)?;
        let start = self.lexer.start;
        let kind = self.constant_kind(ty, depth + 1)?;
        let known = self.constants.entry((ty, self.lexer.taken_since(start)));
        Ok(*known.or_insert_with(|| self.module.add_constant(ty, kind)))
    }

    fn constant_kind(&mut self, ty: TypeId, depth: usize) -> Result<ConstantKind> {
        let described = &self.module[ty];
        let simple = match self.lexer.token {
            _ if matches!(
                described,
                Type::Void | Type::Label | Type::Metadata | Type::Function { .. }
            ) =>
            {
                None
            }
            Token::Word(b"undef") => Some(ConstantKind::Undef),
            Token::Word(b"zeroinitializer") => Some(ConstantKind::Null),
            Token::Word(b"null") => described.pointee().map(|_| ConstantKind::Null),
            Token::Word(b"false") => (ty == self.module.common.i1).then_some(ConstantKind::Null),
            Token::Word(b"true") => {
                (ty == self.module.common.i1).then_some(ConstantKind::Integer(-1))
            }
            Token::Word([b'-' | b'+' | b'0'..=b'9', ..]) => return self.number(ty),
            Token::Word(b"c") => return self.string(ty),
            Token::Mark(b'[' | b'{' | b'<') => return self.aggregate(ty, depth),
            _ => return self.constant_expression(ty, depth),
        };
        let kind = simple.ok_or_else(|| self.no_constant_of(ty))?;
        self.lexer.advance();
        Ok(kind)
    }

    #[cold]
    fn no_constant_of(&self, ty: TypeId) -> Error {
        (self.lexer).wanted(format_args!("a value of type {}", self.type_text(ty)))
    }

    fn constant_expression(&mut self, ty: TypeId, depth: usize) -> Result<ConstantKind> {
        let (start, mut operands) = (self.lexer.start, Vec::new());
        let (op, result) = self
            .expression(Within::Constants(depth), &mut operands)?
            .ok_or_else(|| self.no_constant_of(ty))?;
        if result != ty {
            return Err(self.wrong_type(&self.type_text(ty), result, start));
        }
        let operands = self.module.add_list(operands);
        Ok(ConstantKind::Expression { op, operands })
    }

    fn number(&mut self, ty: TypeId) -> Result<ConstantKind> {
        let word = str::from_utf8(self.lexer.word()).unwrap_or_default();
        let kind = match self.module[ty] {
            Type::Integer { bits } => self.integer(word, bits),
            Type::Half => half_bits(word).map(float),
            Type::Float => float_bits(word).map(float),
            Type::Double => double_bits(word).map(float),
            _ => return Err(self.no_constant_of(ty)),
        };
        let kind = kind.ok_or_else(|| {
            let hint = match self.module[ty] {
                Type::Float if word.starts_with("0x") => {
                    ", which in hex has the bits of a `double`"
                }
                _ => "",
            };
            let ty = self.type_text(ty);
            (self.lexer).wanted(format_args!("a number that fits {ty}{hint}"))
        })?;
        self.lexer.advance();
        Ok(kind)
    }

    /// A number may be spelled as signed or as unsigned, but none is cut to fit.
    fn integer(&mut self, word: &str, bits: u32) -> Option<ConstantKind> {
        let number: i128 = word.parse().ok()?;
        let unused = i128::BITS.saturating_sub(bits);
        let signed = number << unused >> unused;
        let fits = match number {
            ..0 => signed == number && bits <= i128::BITS,
            0.. => number.leading_zeros() >= unused,
        };
        fits.then(|| match (number, bits) {
            (0, _) => ConstantKind::Null,
            (_, ..=64) => ConstantKind::Integer(signed as i64),
            _ => {
                let words = [number as u64, (number >> 64) as u64];
                ConstantKind::WideInteger(self.module.add_list(words))
            }
        })
    }

    fn string(&mut self, ty: TypeId) -> Result<ConstantKind> {
        let start = self.lexer.start;
        self.lexer.advance();
        let bytes = self.lexer.string()?;
        let (len, element) = (
            bytes.len() as u64,
            self.module.add_type(Type::Integer { bits: 8 }),
        );
        let found = self.module.add_type(Type::Array { len, element });
        if found != ty {
            return Err(self.wrong_type(&self.type_text(ty), found, start));
        }
        let elements = self
            .module
            .add_list(bytes.iter().map(|&byte| u64::from(byte)));
        Ok(match len {
            0 => ConstantKind::Null,
            _ => ConstantKind::Data(elements),
        })
    }

    fn aggregate(&mut self, ty: TypeId, depth: usize) -> Result<ConstantKind> {
        let start = self.lexer.start;
        let (open, close): (&[u8], &[u8]) = match self.module[ty] {
            Type::Array { .. } => (b"[", b"]"),
            Type::Vector { .. } => (b"<", b">"),
            Type::Struct { packed: false, .. } => (b"{", b"}"),
            Type::Struct { packed: true, .. } => (b"<{", b"}>"),
            _ => return Err(self.no_constant_of(ty)),
        };
        open.iter().try_for_each(|&mark| self.lexer.expect(mark))?;
        let mut members = Vec::new();
        self.each(close[0], |parser| {
            let member = match parser.module[ty].element(members.len() as u64) {
                Some(member) => parser.expect_type(member).map(|()| member)?,
                None => parser.ty()?,
            };
            members.push(parser.constant(member, depth)?);
            Ok(())
        })?;
        close[1..]
            .iter()
            .try_for_each(|&mark| self.lexer.expect(mark))?;

        let expected = self.module[ty].element_count().unwrap_or(0);
        if members.len() as u64 != expected {
            let (found, ty) = (members.len(), self.type_text(ty));
            return Err(error!("a constant of {found} elements does not fit {ty}").at_byte(start));
        }
        Ok(match self.as_data(ty, &members) {
            _ if members.is_empty() => ConstantKind::Null,
            Some(words) => ConstantKind::Data(self.module.add_list(words)),
            None => ConstantKind::Aggregate(self.module.add_list(members)),
        })
    }

    /// The bits of each element, if this is an array or vector that LLVM holds as plain data.
    fn as_data(&self, ty: TypeId, members: &[Value]) -> Option<Vec<u64>> {
        let module = &self.module;
        let (Type::Array { element, .. } | Type::Vector { element, .. }) = module[ty] else {
            return None;
        };
        let bits = match module[element] {
            Type::Integer {
                bits: 8 | 16 | 32 | 64,
            } => Module::integer,
            Type::Float | Type::Double => Module::float_bits,
            _ => return None,
        };
        members.iter().map(|&member| bits(module, member)).collect()
    }
}

fn float(bits: u64) -> ConstantKind {
    match bits {
        0 => ConstantKind::Null,
        _ => ConstantKind::Float(bits),
    }
}

fn double_bits(word: &str) -> Option<u64> {
    match word.strip_prefix("0x") {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => word
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(f64::to_bits),
    }
}

/// A decimal is rounded. Hex must be exact, since the 32 bits of a float would read as zero.
fn float_bits(word: &str) -> Option<u64> {
    if !word.starts_with("0x") {
        let number: f32 = word.parse().ok()?;
        return number.is_finite().then(|| number.to_bits().into());
    }
    let bits = double_bits(word)?;
    match f64::from_bits(bits) {
        // A cast need not keep the payload.
        double if double.is_nan() => {
            (bits.trailing_zeros() >= 29).then_some(bits >> 63 << 31 | bits >> 29 & 0x7FFF_FFFF)
        }
        double => (f64::from(double as f32) == double).then(|| (double as f32).to_bits().into()),
    }
}

fn half_bits(word: &str) -> Option<u64> {
    match word.strip_prefix("0xH") {
        Some(digits) => u16::from_str_radix(digits, 16).ok().map(u64::from),
        None => {
            let number = half::f16::from_f64(word.parse().ok()?);
            number.is_finite().then(|| number.to_bits().into())
        }
    }
}
