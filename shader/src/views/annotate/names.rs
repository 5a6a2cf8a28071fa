//! What a value is called: by the field, input or texel that it was loaded from.

use super::Scope;
use dxil_base::text::{Put, printable};
use dxil_base::{limits::ANNOTATION_NAME, put};
use dxil_bitcode::ir::{InstructionId, Op, Type, TypeId, Value};

/// A name is spelled out this many indices deep, as `draw.camera` is in `cameras[draw.camera]`.
const MOST_DEPTH: u8 = 1;

/// A path, and the swizzle after it, which neighbours with the same path can share.
pub(super) struct Name {
    path: Vec<u8>,
    swizzle: Vec<u8>,
}

impl Name {
    pub fn whole(path: Vec<u8>) -> Self {
        Self::swizzled(path, [])
    }

    pub fn swizzled(path: Vec<u8>, swizzle: impl Into<Vec<u8>>) -> Self {
        let swizzle = swizzle.into();
        Self { path, swizzle }
    }

    /// One component of a vector of this length.
    pub fn component(mut path: Vec<u8>, index: u32, length: u32) -> Self {
        match (index, length) {
            (0, 1) => {}
            (..4, ..=4) => return Self::swizzled(path, [b"xyzw"[index as usize]]),
            _ => _ = path.put("[").put_int(index).put("]"),
        }
        Self::whole(path)
    }

    /// One element of a matrix.
    pub fn element(path: Vec<u8>, row: i64, column: i64) -> Self {
        Self::swizzled(path, format!("_m{row}{column}"))
    }

    pub fn member(self, member: &str) -> Self {
        let mut path = self.text();
        path.put(".").put(member);
        Self::whole(path)
    }

    pub fn text(mut self) -> Vec<u8> {
        if !self.swizzle.is_empty() {
            self.path.put(".").put(self.swizzle);
        }
        self.path
    }

    /// Appends names with commas between, and `v.x, v.y` as `v.xy`.
    pub fn put_list(names: impl IntoIterator<Item = Self>, out: &mut Vec<u8>) {
        let mut names = names.into_iter().peekable();
        while let Some(mut name) = names.next() {
            while let Some(next) = names.next_if(|next| name.is_continued_by(next)) {
                name.swizzle.extend(next.swizzle);
            }
            out.put(name.text());
            out.put(if names.peek().is_some() { ", " } else { "" });
        }
    }

    fn is_continued_by(&self, next: &Self) -> bool {
        if self.swizzle.is_empty() || next.swizzle.is_empty() || self.path != next.path {
            return false;
        }
        // `v.xyz, v.xyz` reads better than `v.xyzx, v.yz`.
        let mut components = self.swizzle.chunks(next.swizzle.len());
        components.len() < 4 && components.all(|it| it != next.swizzle)
    }
}

/// Appends a name from the shader, so that it stays on its line.
pub(super) fn put_name(name: &[u8], out: &mut Vec<u8>) {
    out.put(&*printable(&name[..name.len().min(ANNOTATION_NAME.max)]));
}

impl Scope<'_> {
    /// The scope for the text of an index.
    pub(super) fn inside(self) -> Self {
        let depth = self.depth + 1;
        Self { depth, ..self }
    }

    /// A value's name, if it has a better one than its label.
    pub(super) fn name(self, value: Value) -> Option<Name> {
        if self.depth > MOST_DEPTH {
            return None;
        }
        if let Some(handle) = self.handle_name(value) {
            return Some(Name::whole(handle));
        }
        match value {
            Value::Instruction(id) => self.result_name(id),
            Value::Argument(position) => self.parameter_name(position),
            _ => self.pointer_name(value),
        }
    }

    fn result_name(self, id: InstructionId) -> Option<Name> {
        let instruction = &self.body[id];
        if self.module[instruction.ty].pointee().is_some() {
            return self.pointer_name(Value::Instruction(id));
        }
        match (instruction.op, &self.module[instruction.operands]) {
            (Op::ExtractValue, &[Value::Instruction(from), Value::Index(member)]) => {
                self.member_name(from, member)
            }
            (Op::Load { .. }, &[pointer]) => self.pointer_name(pointer),
            _ => {
                let call = self.all.program.op_call(instruction)?;
                self.input_name(&call).or_else(|| self.scalar_name(id))
            }
        }
    }

    /// A value by its name, or else as [`plain`](Self::plain) gives it.
    pub(super) fn operand(self, value: Value) -> Name {
        self.name(value)
            .unwrap_or_else(|| Name::whole(self.plain(value)))
    }

    /// A value by its label, or in decimal.
    pub(super) fn plain(self, value: Value) -> Vec<u8> {
        let mut text = Vec::new();
        match self.number(value) {
            Some(Number::Single(number)) => put!(text, "{number:?}"),
            Some(Number::Double(number)) => put!(text, "{number:?}"),
            None if self.is_composite(value) => _ = text.put("{...}"),
            None => self.printer.operand(&mut text, value),
        }
        text.truncate(ANNOTATION_NAME.max);
        text
    }

    pub(super) fn put_operand(self, value: Value, out: &mut Vec<u8>) {
        out.put(self.operand(value).text());
    }

    pub(super) fn put_operands(self, values: impl IntoIterator<Item = Value>, out: &mut Vec<u8>) {
        Name::put_list(values.into_iter().map(|value| self.operand(value)), out);
    }

    /// Whether [`operand`](Self::operand) says more than the instruction itself does.
    pub(super) fn is_obscure(self, value: Value) -> bool {
        // LLVM prints a float in hexadecimal unless seven digits give it exactly.
        let is_hexadecimal = |number: f64| format!("{number:.6e}").parse() != Ok(number);
        match self.number(value) {
            Some(_) if self.module[self.module.type_of(value, self.body)] == Type::Half => true,
            Some(Number::Single(number)) => is_hexadecimal(number.into()),
            Some(Number::Double(number)) => is_hexadecimal(number),
            None => self.name(value).is_some(),
        }
    }

    /// Whether a value is a constant whose text can be of any length.
    fn is_composite(self, value: Value) -> bool {
        let constant = self.module.constant(value);
        let is_scalar = |ty: TypeId| self.module[ty].scalar_bits().is_some();
        let is_plain = |ty, operands: usize| is_scalar(ty) && operands == 0;
        matches!(value, Value::Metadata(_))
            || constant.is_some_and(|it| !is_plain(it.ty, it.kind.operands().len()))
    }

    fn number(self, value: Value) -> Option<Number> {
        let bits = self.module.float_bits(value)?;
        Some(match self.module[self.module.constant_type(value)?] {
            Type::Half => Number::Single(from_half(bits as u16)),
            Type::Float => Number::Single(f32::from_bits(bits as u32)),
            _ => Number::Double(f64::from_bits(bits)),
        })
    }
}

enum Number {
    Single(f32),
    Double(f64),
}

/// A half, to the four digits that it holds.
fn from_half(bits: u16) -> f32 {
    let fraction = f32::from(bits & 0x3ff) / 1024.0;
    let magnitude = match i32::from(bits >> 10 & 0x1f) {
        0 => fraction * 2f32.powi(-14),
        31 if fraction == 0.0 => f32::INFINITY,
        31 => f32::NAN,
        exponent => (1.0 + fraction) * 2f32.powi(exponent - 15),
    };
    let rounded = format!("{magnitude:.3e}").parse().unwrap_or(magnitude);
    if bits >> 15 == 0 { rounded } else { -rounded }
}
