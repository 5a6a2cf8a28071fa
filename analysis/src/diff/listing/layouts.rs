//! The fields of buffers, from the comments under Buffer Definitions.

use dxil_base::{Result, limits::TYPE_NESTING};
use dxil_shader::reflect::{ArrayLayout, Field, Shape};
use rustc_hash::FxHashMap;

/// The bytes in a row of a cbuffer.
const ROW: u32 = 16;

#[derive(Clone, Copy)]
struct Buffer<'a> {
    name: &'a str,
    is_cbuffer: bool,
    /// Whether each array element and matrix vector starts a row, as in a cbuffer or tbuffer.
    has_rows: bool,
}

/// The fields by whether the buffer is a cbuffer, and by its name.
pub(super) fn parse<'a>(lines: &[&'a str]) -> Result<FxHashMap<(bool, &'a str), Vec<Field>>> {
    let mut layouts = FxHashMap::default();
    let mut buffer = None;
    // The name and the fields so far of each struct that is open.
    let mut open: Vec<(&str, Vec<Field>)> = Vec::new();
    for line in lines.iter().map(|line| line.trim()) {
        if let Some(next) = Buffer::parse(line) {
            buffer = Some(next);
            open.clear();
        } else if let (Some((declaration, offset)), Some(buffer)) =
            (line.split_once("; Offset:"), buffer)
        {
            let closed = declaration.starts_with('}').then(|| open.pop()).flatten();
            let field = buffer.field(declaration, offset, closed);
            match open.last_mut() {
                Some((_, fields)) => fields.push(field),
                None => _ = layouts.insert((buffer.is_cbuffer, buffer.name), buffer.members(field)),
            }
        } else if let Some(name) = line.strip_prefix("struct ") {
            open.push((
                name.rsplit('.')
                    .find(|it| it.parse::<u32>().is_err())
                    .unwrap_or(name),
                Vec::new(),
            ));
            TYPE_NESTING.check(open.len())?;
        }
    }
    Ok(layouts)
}

impl<'a> Buffer<'a> {
    fn parse(line: &'a str) -> Option<Self> {
        let headings = ["cbuffer ", "tbuffer ", "Resource bind info for "];
        let name = headings
            .iter()
            .find_map(|heading| line.strip_prefix(heading))?;
        Some(Self {
            name,
            is_cbuffer: line.starts_with("cbuffer"),
            has_rows: !line.starts_with("Resource"),
        })
    }

    /// From `row_major float4x4 bones[4];` or `} light;`, and `64 Size: 80`.
    fn field(self, declaration: &str, offset: &str, closed: Option<(&str, Vec<Field>)>) -> Field {
        let declaration = declaration.trim_end_matches([' ', ';']);
        let (ty, declarator) = declaration.rsplit_once(' ').unwrap_or((declaration, ""));
        let (name, length) = declarator.split_once('[').unwrap_or((declarator, ""));
        let mut field = Field::default();
        field.name = name.into();
        let offset = offset.split_whitespace().next();
        field.offset = offset.and_then(|it| it.parse().ok()).unwrap_or(u32::MAX);
        if let Some((name, members)) = closed {
            let ends = members.iter().map(|it| it.offset.saturating_add(it.size));
            field.size = ends.max().unwrap_or(0).saturating_sub(field.offset);
            (field.type_name, field.fields) = (name.into(), Some(members));
        } else {
            let (orientation, ty) = ty.rsplit_once(' ').unwrap_or(("", ty));
            let (shape, size) = self.shape(orientation == "row_major", ty);
            (field.type_name, field.shape, field.size) = (ty.into(), Some(shape), size);
        }
        if let Ok(length) = length.trim_end_matches(']').parse() {
            let mut array = ArrayLayout::default();
            array.dimensions = vec![length];
            (array.stride, field.size) = self.repeat(field.size, length);
            field.array = Some(array);
        }
        field
    }

    /// The shape and the size of a type such as `uint`, `int16_t2` or `float3x4`.
    fn shape(self, is_row_major: bool, ty: &str) -> (Shape, u32) {
        let scalar = ty.trim_end_matches(|c: char| c.is_ascii_digit() || c == 'x');
        let number = |text: &str| text.parse().unwrap_or(1);
        let mut shape = Shape::default();
        shape.scalar = scalar.into();
        shape.scalar_size = match scalar {
            "int16_t" | "uint16_t" => 2,
            "int64_t" | "uint64_t" => 8,
            _ if scalar.ends_with("half") => 2,
            _ if scalar.ends_with("double") => 8,
            _ => 4,
        };
        let Some((rows, columns)) = ty[scalar.len()..].split_once('x') else {
            (shape.rows, shape.columns) = (1, number(&ty[scalar.len()..]));
            let size = shape.scalar_size.saturating_mul(shape.columns);
            return (shape, size);
        };
        (shape.rows, shape.columns) = (number(rows), number(columns));
        let (vectors, length) = match is_row_major {
            true => (shape.rows, shape.columns),
            false => (shape.columns, shape.rows),
        };
        let (stride, size) = self.repeat(shape.scalar_size.saturating_mul(length), vectors);
        (shape.row_major, shape.matrix_stride) = (Some(is_row_major), Some(stride));
        (shape, size)
    }

    /// The stride of `count` items of `size` bytes, and the bytes from the first to the last.
    fn repeat(self, size: u32, count: u32) -> (u32, u32) {
        let stride = match self.has_rows {
            true => size.checked_next_multiple_of(ROW).unwrap_or(size),
            false => size,
        };
        (
            stride,
            stride
                .saturating_mul(count.saturating_sub(1))
                .saturating_add(size),
        )
    }

    /// The fields, without the structs that only wrap them.
    fn members(self, mut whole: Field) -> Vec<Field> {
        let Some(mut fields) = whole.fields.take_if(|_| whole.array.is_none()) else {
            return vec![whole];
        };
        match &mut fields[..] {
            [only] if only.name == self.name && only.array.is_none() => only.fields.take(),
            _ => None,
        }
        .unwrap_or(fields)
    }
}
