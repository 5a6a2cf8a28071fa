//! Constants and constant expressions.

use super::cache::{SHORT, Span};
use super::number::{put_scalar, put_wide_float, put_wide_integer};
use super::{Printer, fold::resolve, is_full, names::put_quoted, put_list, types::put_members};
use crate::ir::*;
use dxil_base::text::Put;

/// The most operands of a constant whose text is worth keeping.
const FEW: usize = 8;

impl Printer<'_> {
    /// Prints a constant, a global or metadata as an operand, without its type.
    #[inline]
    pub fn constant(&self, out: &mut Vec<u8>, value: Value) {
        match value {
            Value::Constant(id) => match self.constants[id.index()] {
                span if span.is_empty() => self.render_constant(out, id),
                span => {
                    let type_len = self.types[self.module[id].ty.index()].len();
                    self.cache.put(out, span.without_first(type_len));
                }
            },
            Value::Global(id) => self.cache.put(out, self.globals[id.index()]),
            Value::Metadata(id) => self.metadata(out, id),
            Value::Index(index) => _ = out.put_int(index),
            _ => _ = out.put("<badref>"),
        }
    }

    /// Prints a constant or a global after its type.
    #[inline(always)]
    pub fn typed_constant(&self, out: &mut Vec<u8>, value: Value) {
        match value {
            Value::Constant(id) if !self.constants[id.index()].is_empty() => {
                self.cache.put(out, self.constants[id.index()]);
            }
            _ => self.render_typed_constant(out, value),
        }
    }

    fn render_typed_constant(&self, out: &mut Vec<u8>, value: Value) {
        if let Some(ty) = self.module.constant_type(value) {
            self.ty_and_space(out, ty);
        }
        self.constant(out, value);
    }

    pub(super) fn cache_constants(&mut self) {
        self.constants = vec![Span::default(); self.module.constants.len()];
        let mut text = Vec::with_capacity(SHORT);
        let mut compound = Vec::new();
        for index in 0..self.constants.len() {
            match self.module.constants[index].kind {
                ConstantKind::Integer(word) => self.cache_number(index, word as u64),
                ConstantKind::Float(word) => self.cache_number(index, word),
                ConstantKind::Null | ConstantKind::Undef => self.cache_constant(index, &mut text),
                kind if (1..=FEW).contains(&kind.operands().len()) => compound.push(index),
                _ => {}
            }
        }
        for index in compound {
            let is_short = |operand: &Value| match *operand {
                Value::Constant(id) => !self.constants[id.index()].is_empty(),
                Value::Global(id) => self.globals[id.index()].len() < SHORT && self.has_short(id),
                _ => true,
            };
            let operands = self.module.constants[index].kind.operands();
            if self.module[operands].iter().all(is_short) {
                self.cache_constant(index, &mut text);
            }
        }
    }

    fn has_short(&self, global: GlobalId) -> bool {
        !self.types[self.module[global].ty.index()].is_empty()
    }

    #[inline]
    fn cache_number(&mut self, index: usize, word: u64) {
        let ty = self.module.constants[index].ty;
        let (prefix, ty) = (self.types[ty.index()], &self.module[ty]);
        if !prefix.is_empty() {
            self.constants[index] = self
                .cache
                .render_after(prefix, |out| put_scalar(out, ty, word));
        }
    }

    fn cache_constant(&mut self, index: usize, text: &mut Vec<u8>) {
        let ty = self.types[self.module.constants[index].ty.index()];
        if (1..SHORT).contains(&ty.len()) {
            text.clear();
            self.cache.put(text, ty);
            self.render_constant(text, ConstantId::new(index));
            if text.len() < SHORT {
                self.constants[index] = self.cache.add(text);
            }
        }
    }

    fn render_constant(&self, out: &mut Vec<u8>, id: ConstantId) {
        if is_full(out) {
            return;
        }
        let module = &*self.module;
        let constant = module[id];
        let ty = &module[constant.ty];
        match constant.kind {
            ConstantKind::Null => match ty {
                Type::Pointer { .. } => _ = out.put("null"),
                Type::Integer { .. } => put_scalar(out, ty, 0),
                _ if ty.is_float() => put_scalar(out, ty, 0),
                _ => _ = out.put("zeroinitializer"),
            },
            ConstantKind::Undef => _ = out.put("undef"),
            ConstantKind::Integer(word) => put_scalar(out, ty, word as u64),
            ConstantKind::Float(word) => put_scalar(out, ty, word),
            ConstantKind::WideInteger(words) => match (ty.integer_bits(), &module[words]) {
                (Some(bits @ 65..), words) => put_wide_integer(out, words, bits),
                (_, words) => put_scalar(out, ty, words.first().copied().unwrap_or(0)),
            },
            ConstantKind::WideFloat(words) => put_wide_float(out, ty, &module[words]),
            ConstantKind::Aggregate(members) => self.aggregate(out, ty, &module[members]),
            ConstantKind::Data(words) => self.data(out, ty, &module[words]),
            ConstantKind::Expression { op, operands } => match resolve(module, Value::Constant(id))
            {
                Value::Constant(same) if same == id => {
                    self.expression(out, op, constant.ty, &module[operands]);
                }
                folded => self.constant(out, folded),
            },
            ConstantKind::InlineAsm {
                flags,
                code,
                constraints,
            } => {
                out.put("asm ");
                for (bit, word) in [(1, "sideeffect "), (2, "alignstack "), (4, "inteldialect ")] {
                    out.put(if flags & bit == 0 { "" } else { word });
                }
                put_quoted(out, &module[code]);
                put_quoted(out.put(", "), &module[constraints]);
            }
            ConstantKind::BlockAddress { function, block } => {
                self.constant(out.put("blockaddress("), Value::Global(function));
                let label = self.block_addresses.get(&(function, block));
                let label = label.map_or(&b"<badref>"[..], |&span| self.cache.get(span));
                out.put(", ").put(label).put(")");
            }
        }
    }

    fn is_string(&self, ty: &Type) -> bool {
        matches!(*ty, Type::Array { element, .. } if self.module[element].integer_bits() == Some(8))
    }

    fn aggregate(&self, out: &mut Vec<u8>, ty: &Type, members: &[Value]) {
        let put = |out: &mut Vec<u8>, member: &Value| self.typed_constant(out, *member);
        if let Type::Struct { packed, .. } = *ty {
            return put_members(out, members, packed, put);
        }
        let byte = |&member: &Value| self.module.integer(member).map(|byte| byte as u8);
        if self.is_string(ty)
            && let Some(bytes) = members.iter().map(byte).collect::<Option<Vec<_>>>()
        {
            return put_quoted(out.put("c"), &bytes);
        }
        put_elements(out, ty, members, put);
    }

    fn data(&self, out: &mut Vec<u8>, ty: &Type, words: &[u64]) {
        if self.is_string(ty) {
            let bytes: Vec<u8> = words.iter().map(|&word| word as u8).collect();
            return put_quoted(out.put("c"), &bytes);
        }
        let element = ty.element(0).unwrap_or(self.module.common.i32);
        put_elements(out, ty, words, |out, &word| {
            self.ty_and_space(out, element);
            put_scalar(out, &self.module[element], word);
        });
    }

    fn expression(&self, out: &mut Vec<u8>, op: Op, ty: TypeId, operands: &[Value]) {
        let module = &*self.module;
        let first = operands.first().and_then(|&v| module.constant_type(v));
        let first = module.scalar_type(first.unwrap_or(ty));
        let on_floats = module[first].is_float();
        match op {
            // An expression has no fast-math flags.
            Op::Binary { op, .. } if on_floats => _ = out.put(op.float_name().unwrap_or_default()),
            _ => super::instruction::put_operation(out, op, on_floats),
        }
        out.put(" (");
        if let (Op::GetElementPtr { .. }, Some(pointee)) = (op, module[first].pointee()) {
            self.ty(out, pointee);
            out.put(", ");
        }
        put_list(out, operands, |out, &v| self.typed_constant(out, v));
        if let Op::Cast(_) = op {
            self.ty(out.put(" to "), ty);
        }
        out.push(b')');
    }
}

fn put_elements<T>(
    out: &mut Vec<u8>,
    ty: &Type,
    elements: &[T],
    put: impl FnMut(&mut Vec<u8>, &T),
) {
    let [open, close] = match ty {
        Type::Vector { .. } => *b"<>",
        _ => *b"[]",
    };
    out.push(open);
    put_list(out, elements, put);
    out.push(close);
}
