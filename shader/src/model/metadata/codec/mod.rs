//! One description of each record, which decodes it, encodes it and prints it.
//!
//! A record is a function that hands its fields, in order, to a [`Codec`]; `record!` and
//! `tagged!` write that function from a struct's declaration. Every codec walks a *source*: the
//! decoder reads values from it, and the encoder takes from it only the producer's choices, such
//! as the order of tags and the widths of integers.

mod decoder;
mod encoder;
mod fields;
mod macros;
mod tree;

pub(super) use decoder::Decoder;
pub(super) use encoder::Encoder;
pub(super) use fields::*;
pub(super) use macros::{declare, form, record, tagged};
pub(super) use tree::Tree;

use dxil_base::Result;
use dxil_bitcode::ir::{List, MetadataId, Module, Text, TypeId, Value};
use std::fmt;

/// An operand of a node; `None` is `null`.
pub(crate) type Operand = Option<MetadataId>;

/// A property whose tag is newer than this library.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownTag {
    /// The tag.
    pub tag: u32,
    /// The value, undecoded; `None` is `null`.
    pub value: Option<MetadataId>,
}

/// What a value is called within its record.
#[derive(Clone, Copy)]
pub(crate) enum Label {
    Field(&'static str),
    Item(usize),
    Tag(u32),
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Field(name) => f.write_str(name),
            Self::Item(index) => write!(f, "[{index}]"),
            Self::Tag(tag) => write!(f, "tag {tag}"),
        }
    }
}

/// The operands of the source that are still to come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Window {
    node: Operand,
    list: List<Operand>,
    at: usize,
    end: usize,
}

impl Window {
    fn new(node: Operand, list: List<Operand>) -> Self {
        Self {
            node,
            list,
            at: 0,
            end: list.len(),
        }
    }

    /// The operands of `operand`, if it is a node.
    fn of_node(module: &Module, operand: Operand) -> Option<Self> {
        match module[operand?] {
            dxil_bitcode::ir::Metadata::Node { operands, .. } => Some(Self::new(operand, operands)),
            _ => None,
        }
    }

    /// The operands of the named metadata `name`; none if there is no such.
    fn of_name(module: &Module, name: &str) -> Self {
        let mut all = module.named_metadata.iter();
        let named = all.find(|named| module[named.name] == *name.as_bytes());
        named.map_or_else(Self::default, |named| Self::new(None, named.operands))
    }

    /// The `count` operands from `at`.
    fn part(self, at: usize, count: usize) -> Self {
        Self {
            at,
            end: at + count,
            ..self
        }
    }

    #[inline]
    fn operands(self, module: &Module) -> &[Operand] {
        &module[self.list][self.at..self.end]
    }

    #[inline]
    fn take(&mut self, module: &Module) -> Option<Operand> {
        let operand = *self.operands(module).first()?;
        self.at += 1;
        Some(operand)
    }
}

/// A list of tag and value pairs that is being walked.
#[derive(Default)]
pub(crate) struct Tags {
    pairs: Window,
    /// For each small tag, where the value of its last pair stands in the source; 0 if nowhere.
    values: [u32; 32],
    /// A bit for each tag that has several pairs.
    repeated: u32,
    /// A bit for each tag that the record has asked for.
    declared: u32,
    /// For the encoder: each pair's place in the source, tag and value.
    written: Vec<(usize, [Operand; 2])>,
}

impl Tags {
    fn new(module: &Module, pairs: Window) -> Self {
        let mut tags = Self {
            pairs,
            ..Self::default()
        };
        for (at, tag, _) in tags.source(module) {
            if let Some(tag @ ..32) = tag {
                let slot = &mut tags.values[tag as usize];
                tags.repeated |= u32::from(*slot != 0) << tag;
                *slot = at as u32 + 1;
            }
        }
        tags
    }

    /// The place, tag and operands of each pair of the source.
    fn source<'m>(
        &self,
        module: &'m Module,
    ) -> impl Iterator<Item = (usize, Option<u32>, [Operand; 2])> + use<'m> {
        let pairs = self.pairs.operands(module).as_chunks::<2>().0;
        (self.pairs.at..).step_by(2).zip(pairs).map(|(at, pair)| {
            let tag = pair[0].and_then(|tag| module.metadata_integer(tag));
            (at, tag.map(|tag| tag as u32), *pair)
        })
    }

    /// Notes that the record knows `tag`, and finds the pair that counts: the last.
    #[inline]
    fn declare(&mut self, tag: u32) -> Option<Window> {
        self.declared |= 1 << tag;
        let at = self.values[tag as usize].checked_sub(1)?;
        Some(self.pairs.part(at as usize, 2))
    }

    fn is_repeated(&self, tag: u32) -> bool {
        self.repeated >> tag & 1 != 0
    }

    fn is_declared(&self, tag: u32) -> bool {
        tag < 32 && self.declared >> tag & 1 != 0
    }
}

/// Takes a record's fields in order, to fill them, to encode them or to print them.
pub(crate) trait Codec: Sized {
    /// Whether the fields are being filled.
    const DECODES: bool = false;

    fn module(&self) -> &Module;

    /// What is left of the node that is being decoded or replaced.
    fn source(&self) -> &[Operand];

    /// An integer, which is `bits` wide unless the source has it otherwise.
    fn integer<T: Integer>(&mut self, value: &mut T, bits: u32) -> Result<()>;
    fn float(&mut self, value: &mut f32) -> Result<()>;
    fn string(&mut self, value: &mut Text) -> Result<()>;
    /// A global or a constant.
    fn value(&mut self, value: &mut Value) -> Result<()>;
    /// A type, which metadata states as an `undef` of it.
    fn ty(&mut self, value: &mut TypeId) -> Result<()>;
    /// A constant array of integers.
    fn array<T: Integer>(&mut self, value: &mut Vec<T>) -> Result<()>;
    /// Any operand, undecoded.
    fn raw(&mut self, value: &mut Operand) -> Result<()>;
    /// An operand that belongs to another record.
    fn skip(&mut self) -> Result<()>;
    /// An operand that the value no longer has. Only an encoder meets one.
    fn discard(&mut self) {}

    /// Whether the next operand is there. If not, this stands for its `null`.
    fn present(&mut self, has_value: bool) -> Result<bool>;

    /// A node, whose operands `fields` must use up.
    fn node(&mut self, fields: impl FnOnce(&mut Self) -> Result<()>) -> Result<()>;

    /// Gives a name to what `value` walks.
    fn labelled(&mut self, label: Label, value: impl FnOnce(&mut Self) -> Result<()>)
    -> Result<()>;

    /// The rest of the node as tag and value pairs. `fields` calls [`Self::tag`] for each that it
    /// knows.
    fn tags(
        &mut self,
        unknown: &mut Vec<UnknownTag>,
        fields: impl FnOnce(&mut Self, &mut Tags) -> Result<()>,
    ) -> Result<()>;

    /// The value of one tag, below 32. The pair is there if the source has it or it is `needed`.
    fn tag(
        &mut self,
        tags: &mut Tags,
        tag: (u32, &'static str),
        needed: bool,
        value: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()>;

    /// A named field in its usual form.
    #[inline]
    fn field(&mut self, name: &'static str, value: &mut impl Field) -> Result<()> {
        self.field_as(name, value, Field::walk)
    }

    /// A named field in another form.
    #[inline]
    fn field_as<T>(
        &mut self,
        name: &'static str,
        value: &mut T,
        form: impl FnOnce(&mut T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        self.labelled(Label::Field(name), |codec| form(value, codec))
    }

    /// A tagged field, which may be left out while it is blank.
    #[inline]
    fn property<T: Field>(
        &mut self,
        tags: &mut Tags,
        tag: (u32, &'static str),
        value: &mut T,
        form: impl Fn(&mut T, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let needed = !Self::DECODES && *value != T::blank();
        let starts_anew = Self::DECODES && tags.is_repeated(tag.0);
        self.tag(tags, tag, needed, |codec| {
            if starts_anew {
                *value = T::blank();
            }
            form(value, codec)
        })
    }

    /// An integer that only says what follows, and that the caller has already looked at.
    fn selector(&mut self, mut number: u32) -> Result<()> {
        self.integer(&mut number, 32)
    }

    /// Whether an optional last operand is there.
    #[inline]
    fn more(&self, needed: bool) -> bool {
        needed || !self.source().is_empty()
    }
}
