//! `dx.typeAnnotations` and `dx.dxrPayloadAnnotations`: lists of annotations, and their index.

use super::{FunctionAnnotation, PayloadAnnotation, StructAnnotation, codec::*};
use dxil_base::{Result, bail};
use dxil_bitcode::ir::{GlobalId, MetadataId, Module, TypeId};
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// The annotations of a module's structs and functions.
#[derive(Clone, Debug, Default)]
pub struct TypeAnnotations {
    structs: Vec<StructAnnotation>,
    functions: Vec<FunctionAnnotation>,
    unknown: Vec<Option<MetadataId>>,
    by_type: OnceLock<FxHashMap<TypeId, usize>>,
    by_function: OnceLock<FxHashMap<GlobalId, usize>>,
}

impl TypeAnnotations {
    /// The structs, each after those that it holds.
    pub fn structs(&self) -> &[StructAnnotation] {
        &self.structs
    }

    /// The structs, to change.
    pub fn structs_mut(&mut self) -> &mut Vec<StructAnnotation> {
        self.by_type.take();
        &mut self.structs
    }

    /// The functions.
    pub fn functions(&self) -> &[FunctionAnnotation] {
        &self.functions
    }

    /// The functions, to change.
    pub fn functions_mut(&mut self) -> &mut Vec<FunctionAnnotation> {
        self.by_function.take();
        &mut self.functions
    }

    /// The lists whose tag is newer than this library, undecoded.
    pub fn unknown(&self) -> &[Option<MetadataId>] {
        &self.unknown
    }

    /// The annotation of a struct.
    pub fn of_struct(&self, ty: TypeId) -> Option<&StructAnnotation> {
        let index = || self.structs.iter().map(|item| item.ty).zip(0..).collect();
        Some(&self.structs[*self.by_type.get_or_init(index).get(&ty)?])
    }

    /// The annotation of a function.
    pub fn of_function(&self, function: GlobalId) -> Option<&FunctionAnnotation> {
        let index = || {
            self.functions
                .iter()
                .map(|item| item.function)
                .zip(0..)
                .collect()
        };
        Some(&self.functions[*self.by_function.get_or_init(index).get(&function)?])
    }

    pub(super) fn walk_lists<C: Codec>(&mut self, codec: &mut C) -> Result<()> {
        let shapes = shapes(codec);
        let mut structs = Lists::new("structs", 0, &mut self.structs, &shapes);
        let mut functions = Lists::new("functions", 1, &mut self.functions, &shapes);
        let mut unknown = 0;
        for shape in shapes {
            match shape.tag {
                Some(0) | None => structs.walk(shape.pairs, codec)?,
                Some(1) => functions.walk(shape.pairs, codec)?,
                Some(_) if C::DECODES || unknown < self.unknown.len() => {
                    unknown += 1;
                    items(&mut self.unknown, unknown - 1..unknown, codec, Field::walk)?;
                }
                Some(_) => {}
            }
        }
        structs.finish(codec)?;
        functions.finish(codec)?;
        let left = unknown..self.unknown.len();
        codec.field_as("unknown", &mut self.unknown, |list, codec| {
            items(list, left, codec, Field::walk)
        })
    }
}

impl PartialEq for TypeAnnotations {
    fn eq(&self, other: &Self) -> bool {
        (&self.structs, &self.functions, &self.unknown)
            == (&other.structs, &other.functions, &other.unknown)
    }
}

pub(super) fn walk_payloads<C: Codec>(
    payloads: &mut Vec<PayloadAnnotation>,
    codec: &mut C,
) -> Result<()> {
    let shapes = shapes(codec);
    let mut lists = Lists::new("structs", 0, payloads, &shapes);
    for shape in shapes {
        match shape.tag {
            Some(tag @ 1..) if C::DECODES => bail!("expected the tag 0, found {tag}"),
            _ => lists.walk(shape.pairs, codec)?,
        }
    }
    lists.finish(codec)
}

/// A list in the source: a tag, then pairs of a subject and its annotation.
#[derive(Clone, Copy)]
struct Shape {
    tag: Option<u64>,
    pairs: usize,
}

fn shapes(codec: &impl Codec) -> Vec<Shape> {
    let shape = |module: &Module, list: Operand| {
        let operands = list.and_then(|list| module.node(list)).unwrap_or_default();
        let tag = operands
            .first()
            .and_then(|&tag| module.metadata_integer(tag?));
        Shape {
            tag,
            pairs: operands.len() / 2,
        }
    };
    codec
        .source()
        .iter()
        .map(|&list| shape(codec.module(), list))
        .collect()
}

/// Annotations of one kind, which a producer may have spread over any number of lists.
struct Lists<'a, T> {
    name: &'static str,
    tag: u32,
    items: &'a mut Vec<T>,
    done: usize,
    lists_left: usize,
}

impl<'a, T: Field> Lists<'a, T> {
    fn new(name: &'static str, tag: u32, items: &'a mut Vec<T>, shapes: &[Shape]) -> Self {
        let lists_left = shapes
            .iter()
            .filter(|shape| shape.tag == Some(tag.into()))
            .count();
        Self {
            name,
            tag,
            items,
            done: 0,
            lists_left,
        }
    }

    /// One list, which has `pairs` in the source. The last takes all that are left.
    fn walk<C: Codec>(&mut self, pairs: usize, codec: &mut C) -> Result<()> {
        self.lists_left = self.lists_left.saturating_sub(1);
        let end = match self.lists_left {
            _ if C::DECODES => self.done + pairs,
            0 => self.items.len(),
            _ => self.items.len().min(self.done + pairs),
        };
        let range = std::mem::replace(&mut self.done, end)..end;
        if range.is_empty() && pairs > 0 {
            // The validator refuses an empty list.
            codec.discard();
            return Ok(());
        }
        codec.field_as(self.name, self.items, |list, codec| {
            codec.node(|codec| {
                codec.selector(self.tag)?;
                items(list, range, codec, T::walk)
            })
        })
    }

    /// A new list for what the source had no place for.
    fn finish(&mut self, codec: &mut impl Codec) -> Result<()> {
        if self.done < self.items.len() {
            self.walk(0, codec)
        } else {
            Ok(())
        }
    }
}
