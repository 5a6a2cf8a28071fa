//! Typed values to an indented tree with field names.

use super::{Codec, Integer, Label, Operand, Tags, UnknownTag};
use dxil_base::{
    Result, limits, put,
    text::{Put, printable},
};
use dxil_bitcode::ir::{ConstantKind, Metadata, Module, Text, Type, TypeId, Value};

/// Prints fields, one to a line. A field that holds nothing is left out.
pub(crate) struct Tree<'a> {
    module: &'a Module,
    out: &'a mut Vec<u8>,
    start: usize,
    depth: usize,
}

/// How many numbers of an array stand on one line.
const ARRAY_ROW: usize = 16;

impl<'a> Tree<'a> {
    /// Appends what `fields` walks, under the heading `name`.
    pub(crate) fn named(
        module: &'a Module,
        out: &'a mut Vec<u8>,
        name: &str,
        fields: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        out.put(name).put(":");
        let mut tree = Self {
            module,
            start: out.len(),
            out,
            depth: 1,
        };
        let result = fields(&mut tree);
        if tree.out.len() == tree.start {
            tree.out.put(" none");
        }
        tree.out.put("\n");
        result
    }

    /// The buffer, ready for one more value on this line.
    fn item(&mut self) -> Result<&mut Vec<u8>> {
        limits::OUTPUT_SIZE.check(self.out.len() - self.start)?;
        let separator = if self.out.ends_with(b":") { " " } else { ", " };
        Ok(self.out.put(separator))
    }

    fn put_type(&mut self, ty: TypeId) -> Result<()> {
        limits::OUTPUT_SIZE.check(self.out.len() - self.start)?;
        let module = self.module;
        match module[ty] {
            ref named if named.name().is_some() => {
                put!(self.out, "%{}", printable(module.struct_name(ty)));
            }
            Type::Integer { bits } => put!(self.out, "i{bits}"),
            Type::Pointer { pointee, .. } => {
                self.put_type(pointee)?;
                self.out.put("*");
            }
            Type::Array { len, element } => {
                put!(self.out, "[{len} x ");
                self.put_type(element)?;
                self.out.put("]");
            }
            Type::Vector { len, element } => {
                put!(self.out, "<{len} x ");
                self.put_type(element)?;
                self.out.put(">");
            }
            Type::Struct { .. } => put!(self.out, "{{...}}"),
            Type::Function { .. } => put!(self.out, "function"),
            ref scalar => put!(self.out, "{}", format!("{scalar:?}").to_lowercase()),
        }
        Ok(())
    }
}

impl Codec for Tree<'_> {
    fn module(&self) -> &Module {
        self.module
    }

    fn source(&self) -> &[Operand] {
        &[]
    }

    fn integer<T: Integer>(&mut self, value: &mut T, _: u32) -> Result<()> {
        put!(self.item()?, "{value}");
        Ok(())
    }

    fn float(&mut self, value: &mut f32) -> Result<()> {
        put!(self.item()?, "{value:?}");
        Ok(())
    }

    fn string(&mut self, value: &mut Text) -> Result<()> {
        let text = String::from_utf8_lossy(&self.module[*value]);
        put!(self.item()?, "{text:?}");
        Ok(())
    }

    fn value(&mut self, value: &mut Value) -> Result<()> {
        let module = self.module;
        self.item()?;
        if let Some(number) = module.signed_integer(*value) {
            self.out.put_int(number);
            return Ok(());
        }
        let kind = module.constant(*value).map(|constant| constant.kind);
        let inner = kind.and_then(|kind| module[kind.operands()].first().copied());
        match (*value, kind, inner) {
            (Value::Global(id), ..) if module[id].function().is_some() => {
                put!(self.out, "@{}", printable(module.name(id)));
                return Ok(());
            }
            (Value::Global(id), ..) | (_, _, Some(Value::Global(id))) => {
                put!(self.out, "@{}", printable(module.name(id)));
            }
            (_, Some(ConstantKind::Undef), _) => put!(self.out, "undef"),
            _ => put!(self.out, "a constant"),
        }
        self.out.put(" of type ");
        module
            .constant_type(*value)
            .map_or(Ok(()), |ty| self.put_type(ty))
    }

    fn ty(&mut self, value: &mut TypeId) -> Result<()> {
        self.item()?;
        self.put_type(*value)
    }

    fn array<T: Integer>(&mut self, value: &mut Vec<T>) -> Result<()> {
        for row in value.chunks(ARRAY_ROW) {
            limits::OUTPUT_SIZE.check(self.out.len() - self.start)?;
            self.out.put("\n").put_spaces(2 * self.depth - 1);
            for number in row {
                match T::BITS {
                    8 => put!(self.out, " {:02x}", number.to_bits()),
                    _ => put!(self.out, " {number}"),
                }
            }
        }
        Ok(())
    }

    fn raw(&mut self, value: &mut Operand) -> Result<()> {
        let module = self.module;
        match value.map(|id| module[id]) {
            Some(Metadata::String(mut text)) => return self.string(&mut text),
            Some(Metadata::Value(mut value)) => return self.value(&mut value),
            // Nodes that we know nothing of can be cyclic, so only two levels are shown.
            Some(Metadata::Node { operands, .. }) => {
                self.item()?.put("node of:");
                for operand in &module[operands] {
                    match operand.and_then(|id| module.node(id)) {
                        Some(inner) => put!(self.item()?, "(node of {} operands)", inner.len()),
                        None => self.raw(&mut { *operand })?,
                    }
                }
            }
            Some(_) => put!(self.item()?, "debug information"),
            None => put!(self.item()?, "null"),
        }
        Ok(())
    }

    fn selector(&mut self, _: u32) -> Result<()> {
        Ok(())
    }

    fn skip(&mut self) -> Result<()> {
        Ok(())
    }

    fn present(&mut self, has_value: bool) -> Result<bool> {
        Ok(has_value)
    }

    fn node(&mut self, fields: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        fields(self)
    }

    fn labelled(
        &mut self,
        label: Label,
        value: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let line = self.out.len();
        put!(self.out.put("\n").put_spaces(2 * self.depth), "{label}:");
        let heading = self.out.len();
        self.depth += 1;
        value(self)?;
        self.depth -= 1;
        if self.out.len() == heading {
            self.out.truncate(line);
        }
        Ok(())
    }

    fn tags(
        &mut self,
        unknown: &mut Vec<UnknownTag>,
        fields: impl FnOnce(&mut Self, &mut Tags) -> Result<()>,
    ) -> Result<()> {
        fields(self, &mut Tags::default())?;
        unknown
            .iter_mut()
            .try_for_each(|UnknownTag { tag, value }| {
                self.labelled(Label::Tag(*tag), |tree| tree.raw(value))
            })
    }

    fn tag(
        &mut self,
        _: &mut Tags,
        (_, name): (u32, &'static str),
        needed: bool,
        value: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if needed {
            self.labelled(Label::Field(name), value)
        } else {
            Ok(())
        }
    }
}
