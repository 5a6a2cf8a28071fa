//! Abbreviations.

use dxil_base::{Result, bail};
use std::fmt;

pub(super) const CHAR6: &[u8; 64] =
    b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._";

#[inline]
pub(super) fn char6_index(character: u64) -> Option<u64> {
    const INDEX: [u8; 128] = {
        let (mut table, mut index) = ([u8::MAX; 128], 0);
        while index < CHAR6.len() {
            table[CHAR6[index] as usize] = index as u8;
            index += 1;
        }
        table
    };
    let index = *INDEX.get(usize::try_from(character).ok()?)?;
    (index != u8::MAX).then_some(index.into())
}

/// How an abbreviation holds one number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Field {
    /// Always this value, in no bits.
    Literal(u64),
    /// In this many bits.
    Fixed(u8),
    /// In chunks of this many bits.
    Vbr(u8),
    /// A letter, digit, `.` or `_` in six bits.
    Char6,
}

/// What follows an abbreviation's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Tail {
    /// A count, and that many numbers.
    Array(Field),
    /// A count, and that many aligned bytes.
    Blob,
}

/// A compact encoding of records. Its first field holds the record's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abbreviation {
    pub(super) fields: Vec<Field>,
    pub(super) tail: Option<Tail>,
}

/// An abbreviation, borrowed.
#[derive(Clone, Copy)]
pub(super) struct Shape<'a> {
    pub(super) fields: &'a [Field],
    pub(super) tail: Option<Tail>,
}

impl Field {
    #[inline]
    pub(super) fn checked(self) -> Result<Self> {
        match self {
            Self::Fixed(65..) | Self::Vbr(1 | 33..) => bail!("an abbreviation cannot use {self}"),
            _ => Ok(self),
        }
    }

    #[inline]
    fn holds(self, value: u64) -> bool {
        match self {
            Self::Literal(literal) => value == literal,
            Self::Fixed(width) => u64::BITS - value.leading_zeros() <= width.into(),
            Self::Vbr(width) => width > 0 || value == 0,
            Self::Char6 => char6_index(value).is_some(),
        }
    }
}

#[inline]
pub(super) fn check_has_code(fields: &[Field]) -> Result<()> {
    if fields.is_empty() {
        bail!("an abbreviation has no field for the record's code");
    }
    Ok(())
}

impl Abbreviation {
    /// An abbreviation, if the format allows it.
    pub fn new(fields: &[Field], tail: Option<Tail>) -> Result<Self> {
        check_has_code(fields)?;
        fields.iter().try_for_each(|it| it.checked().map(drop))?;
        if let Some(Tail::Array(element)) = tail {
            element.checked()?;
        }
        Ok(Shape { fields, tail }.into())
    }

    /// The fields: the code, then the first operands.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// How the other operands are held.
    pub fn tail(&self) -> Option<Tail> {
        self.tail
    }
}

impl From<Shape<'_>> for Abbreviation {
    fn from(Shape { fields, tail }: Shape<'_>) -> Self {
        let fields = fields.to_vec();
        Self { fields, tail }
    }
}

impl Shape<'_> {
    #[inline]
    pub(super) fn holds(self, code: u32, operands: &[u64]) -> bool {
        let Some((first, rest)) = operands.split_at_checked(self.fields.len() - 1) else {
            return false;
        };
        self.fields[0].holds(code.into())
            && (self.fields[1..].iter().zip(first)).all(|(field, &value)| field.holds(value))
            && match self.tail {
                None => rest.is_empty(),
                Some(Tail::Array(element @ Field::Fixed(_))) => {
                    element.holds(rest.iter().fold(0, |bits, value| bits | value))
                }
                Some(Tail::Array(element)) => rest.iter().all(|&value| element.holds(value)),
                Some(Tail::Blob) => rest.iter().all(|&value| value <= 0xFF),
            }
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Literal(value) => write!(f, "{value}"),
            Self::Fixed(width) => write!(f, "fixed({width})"),
            Self::Vbr(width) => write!(f, "vbr({width})"),
            Self::Char6 => f.write_str("char6"),
        }
    }
}

impl fmt::Display for Abbreviation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}", self.fields[0])?;
        self.fields[1..]
            .iter()
            .try_for_each(|field| write!(f, ", {field}"))?;
        match self.tail {
            None => f.write_str("]"),
            Some(Tail::Array(element)) => write!(f, ", array of {element}]"),
            Some(Tail::Blob) => f.write_str(", blob]"),
        }
    }
}
