//! Metadata to typed values.

use super::{Codec, Integer, Label, Operand, Tags, UnknownTag, Window};
use dxil_base::{Error, Result, error, limits};
use dxil_bitcode::ir::{ConstantKind, Metadata, Module, Text, Type, TypeId, Value};

/// Fills fields from a module's metadata.
pub(crate) struct Decoder<'m> {
    module: &'m Module,
    window: Window,
    depth: usize,
    /// Shared nodes are decoded once for each use, so the work is counted.
    work: usize,
}

/// What a node costs besides its operands: the typed value that it becomes.
const NODE_WORK: usize = 8;

/// A shared string is not copied here, but whoever takes the record reads it once for each use.
const STRING_BYTES_PER_WORK: usize = 64;

impl<'m> Decoder<'m> {
    /// Walks the operands of the named metadata `name`, which are none if there is no such.
    pub(crate) fn named(
        module: &'m Module,
        name: &str,
        fields: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let window = Window::default();
        let mut decoder = Self {
            module,
            window,
            depth: 0,
            work: 0,
        };
        let result = decoder.enter(Window::of_name(module, name), fields);
        result.map_err(|error| error.within(format_args!("!{name}")))
    }

    fn enter(
        &mut self,
        window: Window,
        fields: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.spend(window.end + NODE_WORK)?;
        self.depth += 1;
        limits::METADATA_NESTING.check(self.depth)?;
        let outer = std::mem::replace(&mut self.window, window);
        fields(self)?;
        let Window { at, end, .. } = self.window;
        if at < end {
            return Err(self.in_node(error!("expected {at} operands, found {end}")));
        }
        self.window = outer;
        self.depth -= 1;
        Ok(())
    }

    fn spend(&mut self, work: usize) -> Result<()> {
        self.work = self.work.saturating_add(work);
        limits::METADATA_OPERANDS.check(self.work)
    }

    /// Converts the next operand, or says that it is not the `expected`.
    #[inline]
    fn next<T>(
        &mut self,
        expected: &str,
        convert: impl FnOnce(&'m Module, Operand) -> Option<T>,
    ) -> Result<T> {
        let operand = self.window.take(self.module);
        let value = operand.and_then(|operand| convert(self.module, operand));
        value.ok_or_else(|| self.mismatch(expected, operand))
    }

    #[cold]
    fn mismatch(&self, expected: &str, operand: Option<Operand>) -> Error {
        let found = match operand.map(|operand| operand.map(|id| self.module[id])) {
            None => "no more operands",
            Some(None) => "null",
            Some(Some(Metadata::String(_))) => "a string",
            Some(Some(Metadata::Value(Value::Global(_)))) => "a global",
            Some(Some(Metadata::Value(value))) if self.module.integer(value).is_some() => {
                "an integer"
            }
            Some(Some(Metadata::Value(_))) => "another constant",
            Some(Some(Metadata::Node { .. })) => "a node",
            Some(Some(_)) => "debug information",
        };
        self.in_node(error!("expected {expected}, found {found}"))
    }

    /// Adds the node's number in the file, which is not its number in a listing.
    #[cold]
    fn in_node(&self, error: Error) -> Error {
        match self.window.node {
            Some(node) => error!("{} (in metadata record {})", error.message(), node.index()),
            None => error,
        }
    }
}

impl Codec for Decoder<'_> {
    const DECODES: bool = true;

    fn module(&self) -> &Module {
        self.module
    }

    #[inline]
    fn source(&self) -> &[Operand] {
        self.window.operands(self.module)
    }

    #[inline]
    fn integer<T: Integer>(&mut self, value: &mut T, _: u32) -> Result<()> {
        *value = T::from_bits(self.next("an integer", |module, id| module.metadata_integer(id?))?);
        Ok(())
    }

    fn float(&mut self, value: &mut f32) -> Result<()> {
        *value = f32::from_bits(self.next("a float", float_bits)?);
        Ok(())
    }

    fn string(&mut self, value: &mut Text) -> Result<()> {
        *value = self.next("a string", |module, id| match module[id?] {
            // So that all empty strings are equal, and blank.
            Metadata::String(text) if text.is_empty() => Some(Text::EMPTY),
            Metadata::String(text) => Some(text),
            _ => None,
        })?;
        self.spend(self.module[*value].len() / STRING_BYTES_PER_WORK)
    }

    fn value(&mut self, value: &mut Value) -> Result<()> {
        *value = self.next("a global or constant", |module, id| {
            let value = module.metadata_value(id?)?;
            module.constant_type(value).and(Some(value))
        })?;
        Ok(())
    }

    fn ty(&mut self, value: &mut TypeId) -> Result<()> {
        *value = self.next("a constant that states a type", stated_type)?;
        Ok(())
    }

    fn array<T: Integer>(&mut self, value: &mut Vec<T>) -> Result<()> {
        let expected = match T::BITS {
            8 => "an array of i8",
            _ => "an array of i32",
        };
        let (array, len) = self.next(expected, |module, id| integer_array(module, id, T::BITS))?;
        self.spend(usize::try_from(len).unwrap_or(usize::MAX))?;
        let element = |index| self.module.integer_element(array, index).map(T::from_bits);
        let elements: Option<_> = (0..len as usize).map(element).collect();
        *value = elements.ok_or_else(|| self.in_node(error!("expected {expected} constants")))?;
        Ok(())
    }

    fn raw(&mut self, value: &mut Operand) -> Result<()> {
        *value = self.next("an operand", |_, operand| Some(operand))?;
        Ok(())
    }

    fn skip(&mut self) -> Result<()> {
        self.raw(&mut None)
    }

    #[inline]
    fn present(&mut self, _: bool) -> Result<bool> {
        let is_null = matches!(self.source(), [None, ..]);
        self.window.at += usize::from(is_null);
        Ok(!is_null)
    }

    fn node(&mut self, fields: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        let window = self.next("a node", Window::of_node)?;
        self.enter(window, fields)
    }

    #[inline]
    fn labelled(
        &mut self,
        label: Label,
        value: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        value(self).map_err(|error| error.within(label))
    }

    fn tags(
        &mut self,
        unknown: &mut Vec<UnknownTag>,
        fields: impl FnOnce(&mut Self, &mut Tags) -> Result<()>,
    ) -> Result<()> {
        let count = self.source().len();
        if !count.is_multiple_of(2) {
            return Err(self.in_node(error!(
                "expected tag and value pairs, found {count} operands"
            )));
        }
        let mut tags = Tags::new(self.module, self.window);
        fields(self, &mut tags)?;
        for (_, tag, [operand, value]) in tags.source(self.module) {
            let tag = tag.ok_or_else(|| self.mismatch("an integer tag", Some(operand)))?;
            if !tags.is_declared(tag) {
                unknown.push(UnknownTag { tag, value });
            }
        }
        self.window = tags.pairs.part(tags.pairs.end, 0);
        Ok(())
    }

    #[inline]
    fn tag(
        &mut self,
        tags: &mut Tags,
        (tag, name): (u32, &'static str),
        _: bool,
        mut value: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let Some(last) = tags.declare(tag) else {
            return Ok(());
        };
        let mut decode = |decoder: &mut Self, at: usize| {
            decoder.window = last.part(at + 1, 1);
            decoder.labelled(Label::Field(name), |decoder| match decoder.source() {
                [None] => Err(decoder.mismatch("a value", Some(None))),
                _ => value(decoder),
            })
        };
        if !tags.is_repeated(tag) {
            return decode(self, last.at);
        }
        // The last pair counts, but DXC loads each, and so refuses a bad one that is hidden.
        let mut pairs = tags.source(self.module).filter(|pair| pair.1 == Some(tag));
        pairs.try_for_each(|(at, ..)| decode(self, at))
    }
}

pub(super) fn float_bits(module: &Module, operand: Operand) -> Option<u32> {
    let value = module.metadata_value(operand?)?;
    let is_float = module[module.constant_type(value)?] == Type::Float;
    Some(module.float_bits(value).filter(|_| is_float)? as u32)
}

pub(super) fn stated_type(module: &Module, operand: Operand) -> Option<TypeId> {
    module.constant_type(module.metadata_value(operand?)?)
}

/// A constant array of integers of this width, and its length.
pub(super) fn integer_array(module: &Module, operand: Operand, bits: u32) -> Option<(Value, u64)> {
    let value = module.metadata_value(operand?)?;
    let constant = module.constant(value)?;
    match module[constant.ty] {
        Type::Array { len, element }
            if module[element].integer_bits() == Some(bits)
                && constant.kind != ConstantKind::Undef =>
        {
            Some((value, len))
        }
        _ => None,
    }
}
