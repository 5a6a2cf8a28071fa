//! Abbreviations, and which of them are in force.

use super::{TOP_LEVEL_WIDTH, UNABBREVIATED};
use crate::codes::{block, block_info};
use dxil_base::{Result, bail, error, limits};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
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

pub(super) type Fields = SmallVec<[Field; 6]>;

/// A compact encoding of records. Its first field holds the record's code.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abbreviation {
    pub(super) fields: Fields,
    pub(super) tail: Option<Tail>,
}

impl Field {
    #[inline]
    fn check(self) -> Result<()> {
        match self {
            Self::Fixed(65..) | Self::Vbr(1 | 33..) => bail!("an abbreviation cannot use {self}"),
            _ => Ok(()),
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

impl Abbreviation {
    /// An abbreviation, if the format allows it.
    pub fn new(fields: &[Field], tail: Option<Tail>) -> Result<Self> {
        Self::of(Fields::from_slice(fields), tail)
    }

    #[inline]
    pub(super) fn of(fields: Fields, tail: Option<Tail>) -> Result<Self> {
        if fields.is_empty() {
            bail!("an abbreviation has no field for the record's code");
        }
        fields.iter().try_for_each(|field| field.check())?;
        if let Some(Tail::Array(element)) = tail {
            element.check()?;
        }
        Ok(Self { fields, tail })
    }

    /// The fields: the code, then the first operands.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// How the other operands are held.
    pub fn tail(&self) -> Option<Tail> {
        self.tail
    }

    #[inline]
    pub(super) fn holds(&self, code: u32, operands: &[u64]) -> bool {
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

/// An open block.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub(super) id: u32,
    pub(super) width: u32,
    /// To the decoder, the bit at which the block should end; to the encoder, its first byte.
    pub(super) mark: usize,
    /// Which list of `shared` it inherits, and how long that was on entry.
    inherited: (usize, usize),
    first_local: usize,
}

/// The open blocks and their abbreviations, which decoder and encoder must track alike.
pub(super) struct Scopes {
    pub(super) current: Scope,
    outer: Vec<Scope>,
    local: Vec<Abbreviation>,
    shared: Vec<Vec<Abbreviation>>,
    shared_by_block: FxHashMap<u32, usize>,
    /// The list of `shared` that a BLOCKINFO block is adding to.
    target: Option<usize>,
}

impl Scopes {
    pub(super) fn new() -> Self {
        Self {
            current: Scope {
                id: u32::MAX,
                width: TOP_LEVEL_WIDTH,
                mark: 0,
                inherited: (0, 0),
                first_local: 0,
            },
            outer: Vec::with_capacity(4),
            local: Vec::with_capacity(8),
            shared: Vec::new(),
            shared_by_block: FxHashMap::default(),
            target: None,
        }
    }

    pub(super) fn depth(&self) -> usize {
        self.outer.len()
    }

    pub(super) fn enter(&mut self, id: u32, width: u32, mark: usize) -> Result<()> {
        limits::BLOCK_NESTING.check(self.depth() + 1)?;
        if !(2..=32).contains(&width) {
            bail!("abbreviation ids cannot be {width} bits wide");
        }
        let list = self.shared_by_block.get(&id);
        let inherited = list.map_or((0, 0), |&list| (list, self.shared[list].len()));
        self.outer.push(self.current);
        self.current = Scope {
            id,
            width,
            mark,
            inherited,
            first_local: self.local.len(),
        };
        self.target = None;
        Ok(())
    }

    pub(super) fn leave(&mut self) -> Result<Scope> {
        let outer = self
            .outer
            .pop()
            .ok_or_else(|| error!("a block ends, but none is open"))?;
        self.local.truncate(self.current.first_local);
        Ok(std::mem::replace(&mut self.current, outer))
    }

    #[inline]
    pub(super) fn define(&mut self, abbreviation: Abbreviation) -> Result<()> {
        match (self.current.id, self.target) {
            (block::BLOCKINFO, Some(list)) => self.shared[list].push(abbreviation),
            (block::BLOCKINFO, None) => bail!("an abbreviation comes before any SETBID record"),
            _ => self.local.push(abbreviation),
        }
        Ok(())
    }

    /// Follows BLOCKINFO's choice of the block that its abbreviations are for.
    #[inline]
    pub(super) fn observe(&mut self, code: u32, operands: &[u64]) {
        if self.current.id == block::BLOCKINFO && code == block_info::SETBID {
            self.target = operands.first().map(|&id| {
                *self.shared_by_block.entry(id as u32).or_insert_with(|| {
                    self.shared.push(Vec::with_capacity(8));
                    self.shared.len() - 1
                })
            });
        }
    }

    /// The abbreviation that was defined last.
    pub(super) fn newest(&self) -> Option<&Abbreviation> {
        match self.target {
            Some(list) if self.current.id == block::BLOCKINFO => self.shared[list].last(),
            _ => self.local.last(),
        }
    }

    #[inline]
    pub(super) fn get(&self, id: u32) -> Option<&Abbreviation> {
        let index = id.checked_sub(UNABBREVIATED + 1)? as usize;
        let (list, inherited) = self.current.inherited;
        match index.checked_sub(inherited) {
            None => self.shared[list].get(index),
            Some(local) => self.local[self.current.first_local..].get(local),
        }
    }
}
