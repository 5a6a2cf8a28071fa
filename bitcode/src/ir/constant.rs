//! Constants and constant expressions.

use super::{BlockId, ConstantId, GlobalId, List, Module, Op, Text, Type, TypeId, Value};

/// A constant and its type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Constant {
    /// The type.
    pub ty: TypeId,
    /// The value.
    pub kind: ConstantKind,
}

/// The value of a constant, as the file spells it. Zero has several spellings, so ask
/// [`Module::integer`], [`Module::float_bits`] or [`Module::integer_element`] for a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ConstantKind {
    /// The zero of any type.
    Null,
    /// `undef`.
    Undef,
    /// An integer. Bits above the type's width mean nothing: `true` may be 1 or -1.
    Integer(i64),
    /// An integer of any width, low word first.
    WideInteger(List<u64>),
    /// The bits of a `half`, `float` or `double`. Bits above the type's width mean nothing.
    Float(u64),
    /// The two words of a wider float, as the record holds them.
    WideFloat(List<u64>),
    /// The members of a struct, array or vector: constants and globals.
    Aggregate(List<Value>),
    /// The bits of each element of an array or vector of numbers, strings included.
    Data(List<u64>),
    /// An operation on constants and globals.
    Expression {
        /// The operation.
        op: Op,
        /// Its operands, as an instruction would have them.
        operands: List<Value>,
    },
    /// Inline assembly.
    InlineAsm {
        /// Bit 0: side effects. Bit 1: aligns the stack. Bit 2: Intel syntax.
        flags: u32,
        /// The code.
        code: Text,
        /// The constraints.
        constraints: Text,
    },
    /// The address of a block.
    BlockAddress {
        /// The function.
        function: GlobalId,
        /// The block in it.
        block: BlockId,
    },
}

impl ConstantKind {
    /// The constants and globals that an aggregate or expression is made of.
    #[inline]
    pub fn operands(&self) -> List<Value> {
        match *self {
            Self::Aggregate(operands) | Self::Expression { operands, .. } => operands,
            _ => List::EMPTY,
        }
    }
}

#[inline]
fn low_bits(value: u64, bits: u32) -> u64 {
    value & u64::MAX >> 64u32.saturating_sub(bits).min(63)
}

impl Module {
    /// The constant that a value is, if it is one and not a global.
    #[inline]
    pub fn constant(&self, value: Value) -> Option<&Constant> {
        match value {
            Value::Constant(id) => Some(&self[id]),
            _ => None,
        }
    }

    /// An integer constant, zero-extended; the low 64 bits of a wider one.
    #[inline]
    pub fn integer(&self, value: Value) -> Option<u64> {
        let constant = self.constant(value)?;
        let bits = self[constant.ty].integer_bits()?;
        let word = match constant.kind {
            ConstantKind::Integer(number) => number as u64,
            ConstantKind::Null => 0,
            ConstantKind::WideInteger(words) => *self[words].first()?,
            _ => return None,
        };
        Some(low_bits(word, bits))
    }

    /// An integer constant, sign-extended.
    #[inline]
    pub fn signed_integer(&self, value: Value) -> Option<i64> {
        let bits = self[self.constant(value)?.ty].integer_bits()?;
        let unused = 64u32.saturating_sub(bits);
        Some((self.integer(value)? << unused) as i64 >> unused)
    }

    /// The bits of a `half`, `float` or `double` constant.
    pub fn float_bits(&self, value: Value) -> Option<u64> {
        let constant = self.constant(value)?;
        let ty = &self[constant.ty];
        match constant.kind {
            ConstantKind::Float(bits) => Some(low_bits(bits, ty.scalar_bits()?)),
            ConstantKind::Null if matches!(ty, Type::Half | Type::Float | Type::Double) => Some(0),
            _ => None,
        }
    }

    /// The integer at `index` of a constant struct, array or vector, however that is spelled.
    pub fn integer_element(&self, aggregate: Value, index: usize) -> Option<u64> {
        let constant = self.constant(aggregate)?;
        let ty = &self[constant.ty];
        let bits = self[ty.element(index as u64)?].integer_bits()?;
        match constant.kind {
            ConstantKind::Null => ((index as u64) < ty.element_count()?).then_some(0),
            ConstantKind::Aggregate(members) => self.integer(*self[members].get(index)?),
            ConstantKind::Data(elements) => Some(low_bits(*self[elements].get(index)?, bits)),
            _ => None,
        }
    }

    /// Whether a value is `undef`.
    #[inline]
    pub fn is_undef(&self, value: Value) -> bool {
        self.constant(value)
            .is_some_and(|constant| constant.kind == ConstantKind::Undef)
    }

    /// Adds a constant that the whole module can use. It does not look for an equal one.
    pub fn add_constant(&mut self, ty: TypeId, kind: ConstantKind) -> Value {
        self.constants.push(Constant { ty, kind });
        Value::Constant(ConstantId::new(self.constants.len() - 1))
    }

    /// Adds an integer constant of the given width, spelled as LLVM spells it.
    pub fn add_integer(&mut self, bits: u32, value: u64) -> Value {
        let ty = self.add_type(Type::Integer { bits });
        let unused = 64u32.saturating_sub(bits).min(63);
        let kind = match (value << unused) as i64 >> unused {
            0 => ConstantKind::Null,
            signed => ConstantKind::Integer(signed),
        };
        self.add_constant(ty, kind)
    }
}
