//! The size of each cbuffer and, where the module still has annotations, the places of its fields.
//!
//! Offsets wrap around at 32 bits, as DXC's do.

use dxil_base::{Result, limits::CBUFFER_FIELDS, text::printable};
use dxil_bitcode::ir::{Text, Type, TypeId};
use dxil_shader::metadata::{
    FieldAnnotation, MatrixOrientation, Resource, StructAnnotation, TypeAnnotations,
};
use rustc_hash::FxHashSet;

use super::{ranges::Ranges, resources::fail};
use crate::validate::{Context, Rule};

const MAX_SIZE: u32 = 65_536;
const ROW_SIZE: u32 = 16;

pub(super) fn check(cx: &Context) {
    let (mut seen, mut steps) = (FxHashSet::default(), 0);
    for cbuffer in &cx.resources.cbuffers {
        let Some(ty) = struct_of(cx, cbuffer) else {
            fail!(
                cx,
                cbuffer,
                SM_CBUFFER_TEMPLATE_TYPE_MUST_BE_STRUCT,
                "has the symbol type {}, and needs a pointer to {}",
                cx.module
                    .constant_type(cbuffer.symbol)
                    .map(|ty| cx.type_text(ty))
                    .unwrap_or_default(),
                if cbuffer.binding.size == 1 {
                    "a struct"
                } else {
                    "an array of structs"
                }
            );
            continue;
        };
        if cbuffer.ty.size > MAX_SIZE {
            fail!(
                cx,
                cbuffer,
                SM_CBUFFER_SIZE,
                "has {} bytes, and may have {MAX_SIZE}",
                cbuffer.ty.size
            );
            continue;
        }
        let Ok(annotations) = cx.program.type_annotations() else {
            continue;
        };
        if let Some(annotation) = annotations.of_struct(ty).filter(|_| seen.insert(ty)) {
            let mut layout = Layout {
                cx,
                cbuffer,
                annotations,
                taken: Ranges::new(),
                steps: &mut steps,
            };
            if let Err(fault) = layout.place_struct(annotation, 0) {
                return cx.fault(
                    Rule::META_WELL_FORMED,
                    &fault.within(cx.resource_name(cbuffer)),
                );
            }
        }
    }
}

fn struct_of(cx: &Context, cbuffer: &Resource) -> Option<TypeId> {
    let module = cx.module;
    let pointee = module[module.constant_type(cbuffer.symbol)?].pointee()?;
    let ty = match module[pointee] {
        Type::Array { element, .. } => element,
        _ if cbuffer.binding.size == 1 => pointee,
        _ => return None,
    };
    is_struct(&module[ty]).then_some(ty)
}

fn is_struct(ty: &Type) -> bool {
    matches!(ty, Type::Struct { .. } | Type::Opaque { .. })
}

/// Lays out one cbuffer.
struct Layout<'a> {
    cx: &'a Context<'a>,
    cbuffer: &'a Resource,
    annotations: &'a TypeAnnotations,
    /// The bytes so far, each range with its field's name.
    taken: Ranges<u32, Text>,
    steps: &'a mut usize,
}

impl Layout<'_> {
    fn place_struct(&mut self, annotation: &StructAnnotation, base: u32) -> Result<()> {
        let members = self.cx.module[annotation.ty].members();
        if annotation.size > 0 {
            for (field, &ty) in annotation.fields.iter().zip(members) {
                self.place_field(field, ty, base, annotation.size)?;
            }
        }
        self.step()
    }

    fn step(&mut self) -> Result<()> {
        *self.steps += 1;
        CBUFFER_FIELDS.check(*self.steps)
    }

    /// Places a field of the struct that starts at `base` and has `room` bytes.
    fn place_field(
        &mut self,
        field: &FieldAnnotation,
        ty: TypeId,
        base: u32,
        room: u32,
    ) -> Result<()> {
        let (cx, cbuffer) = (self.cx, self.cbuffer);
        let name = |name: Text| printable(&cx.module[name]);
        let offset = field.offset.unwrap_or(u32::MAX);
        let (mut element, mut count) = (ty, 1u32);
        while let Type::Array {
            len,
            element: inner,
        } = cx.module[element]
        {
            (element, count) = (inner, count.wrapping_mul(len as u32));
        }
        let element_size = self.size_of(field, element);
        let stride = element_size.wrapping_add(ROW_SIZE - 1) & !(ROW_SIZE - 1);
        let size = count
            .wrapping_sub(1)
            .wrapping_mul(stride)
            .wrapping_add(element_size);
        let start = base.wrapping_add(offset);

        if element != ty && !offset.is_multiple_of(ROW_SIZE) {
            fail!(
                cx,
                cbuffer,
                SM_CBUFFER_ARRAY_OFFSET_ALIGNMENT,
                "has the array {} at offset {offset}, which must be a multiple of {ROW_SIZE}",
                name(field.name)
            );
        } else if offset.wrapping_add(size) > room {
            fail!(
                cx,
                cbuffer,
                SM_CBUFFER_ELEMENT_OVERFLOW,
                "has the field {} of {size} bytes at offset {offset}, in a struct of only {room}",
                name(field.name)
            );
        } else if element_size == 0 {
            // It takes no room, however long an array it is.
        } else if let Some(inner) = self.annotations.of_struct(element) {
            for index in 0..count {
                self.place_struct(inner, start.wrapping_add(index.wrapping_mul(stride)))?;
            }
        } else if let Some(other) =
            self.taken
                .claim(start, start.wrapping_add(size).wrapping_sub(1), field.name)
        {
            fail!(
                cx,
                cbuffer,
                SM_CBUFFER_OFFSET_OVERLAP,
                "has the field {} of {size} bytes at offset {start}, where it overlaps {}",
                name(field.name),
                name(other)
            );
        }
        self.step()
    }

    /// The bytes in a field, or in one element of an array.
    fn size_of(&self, field: &FieldAnnotation, ty: TypeId) -> u32 {
        let scalar: u32 = match field.component_type.bits() {
            Some(64) => 8,
            Some(16) if self.cx.has_native_16_bit => 2,
            _ => 4,
        };
        match self.cx.module[ty] {
            Type::Vector { len, .. } => scalar.wrapping_mul(len),
            ref other if !is_struct(other) => scalar,
            _ => match (self.annotations.of_struct(ty), field.matrix) {
                (Some(inner), _) => inner.size,
                (None, Some(matrix)) => {
                    let (rows, columns) = match matrix.orientation {
                        MatrixOrientation::COLUMN_MAJOR => (matrix.columns, matrix.rows),
                        _ => (matrix.rows, matrix.columns),
                    };
                    // DXC counts four bytes for a matrix's scalars of any type.
                    rows.wrapping_sub(1)
                        .wrapping_mul(ROW_SIZE)
                        .wrapping_add(columns.wrapping_mul(4))
                }
                (None, None) => 0,
            },
        }
    }
}
