//! Where each member of a buffer lies, and what HLSL calls its type.

use super::{ArrayLayout, Bits, Field, Shape, budget::Budget};
use crate::metadata::{
    FieldAnnotation, HighLevelFlags, MatrixOrientation, ParameterAnnotation, Resource, ShaderFlags,
    StructAnnotation, TypeAnnotations,
};
use crate::{Program, names};
use dxil_base::Result;
use dxil_bitcode::ir::{DataLayout, Module, Type, TypeId};
use dxil_container::ResourceKind;

pub(super) use crate::analyses::loads::ROW;

/// The rules by which members are placed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Packing {
    /// A cbuffer's or tbuffer's: each array element, matrix vector and struct starts a row.
    Rows,
    /// A structured buffer's or a payload's: each scalar is aligned to its size.
    Tight,
}

impl Packing {
    /// How a resource's contents are packed, if they have members at all.
    pub(super) fn of(resource: &Resource) -> Option<Self> {
        Self::of_kind(resource.ty.kind)
    }

    pub(crate) fn of_kind(kind: ResourceKind) -> Option<Self> {
        match kind {
            ResourceKind::CBUFFER | ResourceKind::TBUFFER => Some(Self::Rows),
            ResourceKind::STRUCTURED_BUFFER => Some(Self::Tight),
            _ => None,
        }
    }

    /// The stride of `count` items of `size` bytes, and the bytes from the first to the last.
    fn repeat(self, size: u32, count: u32) -> (u32, u32) {
        let stride = match self {
            Self::Rows => size.checked_next_multiple_of(ROW).unwrap_or(u32::MAX),
            Self::Tight => size,
        };
        let span = |before| stride.saturating_mul(before).saturating_add(size);
        (stride, count.checked_sub(1).map_or(0, span))
    }
}

/// What a buffer holds.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Contents {
    /// The type of a structured buffer's element, or the `T` of a `ConstantBuffer<T>`.
    pub type_name: Option<String>,
    /// The members. An element that is no struct is one field, `$Element`.
    pub fields: Vec<Field>,
}

/// A member of a struct, or a parameter.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) ty: TypeId,
    pub(super) annotation: &'a FieldAnnotation,
    pub(super) offset: u32,
}

/// The annotated types of one module.
pub(crate) struct Layouts<'a> {
    pub(super) module: &'a Module,
    pub(super) annotations: &'a TypeAnnotations,
    pub(super) data: DataLayout<'a>,
    pub(super) is_16_bit_native: bool,
    pub(super) budget: Budget,
}

/// Sizes saturate.
pub(super) fn narrow(size: u64) -> u32 {
    size.try_into().unwrap_or(u32::MAX)
}

impl<'a> Layouts<'a> {
    pub(crate) fn new(program: &'a Program) -> Result<Self> {
        let is_16_bit_native = match program.high_level_options()?.flags {
            Some(flags) => !flags.contains(HighLevelFlags::USE_MIN_PRECISION),
            None => program.flags()?.contains(ShaderFlags::NATIVE_LOW_PRECISION),
        };
        Ok(Self {
            module: program.module(),
            annotations: program.type_annotations()?,
            data: DataLayout::new(program.module()),
            is_16_bit_native,
            budget: Budget::default(),
        })
    }

    /// What a buffer holds; `None` for another resource, or if the module does not say.
    pub(crate) fn contents(&self, resource: &Resource) -> Result<Option<Contents>> {
        let Some(packing) = Packing::of(resource) else {
            return Ok(None);
        };
        let Some(outer) = self.annotation_of(resource) else {
            return Ok(self.is_empty(resource).then(Contents::default));
        };
        let mut fields = self.nested_fields(outer, 0, packing)?;
        let mut type_name = None;
        if let [only] = &mut fields[..]
            && (packing == Packing::Tight || self.view_of(resource).is_some())
        {
            type_name = Some(only.type_name.clone());
            match only.fields.take_if(|_| only.array.is_none()) {
                Some(members) => fields = members,
                None => only.name = "$Element".into(),
            }
        }
        Ok(Some(Contents { type_name, fields }))
    }

    /// The annotation of a cbuffer's struct, or of the object around a structured buffer's element.
    pub(super) fn annotation_of(&self, resource: &Resource) -> Option<&'a StructAnnotation> {
        self.annotations.of_struct(resource.hlsl_type(self.module)?)
    }

    /// Whether a buffer holds nothing, which is why it has no annotation.
    pub(super) fn is_empty(&self, resource: &Resource) -> bool {
        let ty = resource.hlsl_type(self.module);
        resource.ty.size == 0 && ty.is_some_and(|ty| self.data.size_of(ty) == 0)
    }

    /// The `T` of a `ConstantBuffer<T>` or `TextureBuffer<T>`, which compiles to a buffer whose
    /// one member has the buffer's name.
    pub(super) fn view_of(&self, resource: &Resource) -> Option<TypeId> {
        let outer = self.annotation_of(resource)?;
        let ([field], &[ty]) = (&outer.fields[..], self.module[outer.ty].members()) else {
            return None;
        };
        let is_struct = field.matrix.is_none() && self.module[ty].name().is_some();
        (is_struct && self.module[field.name] == self.module[resource.name]).then_some(ty)
    }

    /// The members of a struct, with offsets from its start.
    pub(super) fn members(
        &self,
        of: &'a StructAnnotation,
        packing: Packing,
    ) -> impl Iterator<Item = Member<'a>> {
        let types = self.module[of.ty].members().iter();
        let members = types.zip(&of.fields).zip(self.data.member_offsets(of.ty));
        members.map(move |((&ty, annotation), tight)| Member {
            ty,
            annotation,
            offset: match packing {
                Packing::Rows => annotation.offset.unwrap_or(0),
                Packing::Tight => narrow(tight),
            },
        })
    }

    /// The members of a struct that is at `start`, and theirs.
    pub(super) fn nested_fields(
        &self,
        of: &'a StructAnnotation,
        start: u32,
        packing: Packing,
    ) -> Result<Vec<Field>> {
        let mut fields = Vec::with_capacity(of.fields.len());
        for mut member in self.members(of, packing) {
            member.offset = member.offset.saturating_add(start);
            let mut field = self.field(member, packing)?;
            if !member.annotation.bitfields.is_empty() {
                fields.extend(self.bitfields(member, packing)?);
                continue;
            }
            if field.shape.is_none() {
                let element = self.module.without_arrays(member.ty);
                field.fields = match self.annotations.of_struct(element) {
                    _ if self.is_object(element) => None,
                    Some(inner) => Some(self.nested_fields(inner, member.offset, packing)?),
                    None => (self.data.size_of(element) == 0).then(Vec::new),
                };
            }
            fields.push(field);
        }
        Ok(fields)
    }

    /// The bitfields that share a member.
    pub(super) fn bitfields(&self, member: Member, packing: Packing) -> Result<Vec<Field>> {
        let mut next = 0u32;
        let bitfield = |annotation: &FieldAnnotation| {
            let (offset, width) = (annotation.offset.unwrap_or(next), annotation.bitfield_width);
            next = offset.saturating_add(width);
            let Member { ty, offset: at, .. } = member;
            let mut field = self.field(
                Member {
                    ty,
                    annotation,
                    offset: at,
                },
                packing,
            )?;
            field.bits = Some(Bits { offset, width });
            Ok(field)
        };
        member.annotation.bitfields.iter().map(bitfield).collect()
    }

    /// A member, without any members of its own.
    pub(super) fn field(&self, member: Member, packing: Packing) -> Result<Field> {
        let (mut dimensions, mut element) = (Vec::new(), member.ty);
        while let Type::Array {
            len,
            element: inner,
        } = self.module[element]
        {
            dimensions.push(narrow(len));
            element = inner;
        }
        let shape = self.shape(element, member.annotation, &mut dimensions, packing);
        let (type_name, mut size) = match &shape {
            Some((shape, is_vector)) => (shape_name(shape, *is_vector), shape_size(shape, packing)),
            None => (
                self.budget.text(self.struct_name(element))?,
                self.struct_size(element, packing),
            ),
        };
        self.budget
            .spend(size_of::<Field>() + size_of_val(&dimensions[..]))?;
        let array = (!dimensions.is_empty()).then(|| {
            let count = dimensions
                .iter()
                .fold(1u32, |all, &it| all.saturating_mul(it));
            let stride;
            (stride, size) = packing.repeat(size, count);
            ArrayLayout { dimensions, stride }
        });
        Ok(Field {
            name: self.budget.text(&self.module[member.annotation.name])?,
            type_name,
            offset: member.offset,
            size,
            array,
            shape: shape.map(|(shape, _)| shape),
            ..Field::default()
        })
    }

    /// A parameter or result of this type, which may be passed by address.
    pub(super) fn parameter(&self, ty: TypeId, of: &ParameterAnnotation) -> Result<Field> {
        let member = Member {
            ty: self.module[ty].pointee().unwrap_or(ty),
            annotation: &of.field,
            offset: 0,
        };
        self.field(member, Packing::Tight)
    }

    /// The shape of a number, and whether it is a vector. Lowering can turn a matrix or vector
    /// into arrays, which are then taken off the end of `dimensions`.
    fn shape(
        &self,
        element: TypeId,
        annotation: &FieldAnnotation,
        dimensions: &mut Vec<u32>,
        packing: Packing,
    ) -> Option<(Shape, bool)> {
        let module = self.module;
        let (storage, is_lowered) = match module[element].members() {
            &[rows] if annotation.matrix.is_some() => (module.without_arrays(rows), false),
            _ => (element, true),
        };
        let scalar = module.scalar_type(storage);
        let bits = module[scalar].scalar_bits()?;
        let stated = names::of_scalar(annotation.component_type, self.is_16_bit_native);
        let class = if module[scalar].is_float() { 'f' } else { 'i' };
        let length = module[storage].element_count().map(narrow);
        let mut shape = Shape {
            scalar: stated.map_or_else(|| format!("{class}{bits}"), String::from),
            scalar_size: narrow(self.data.size_of(scalar)),
            rows: 1,
            columns: length.unwrap_or(annotation.vector_size.max(1)),
            ..Shape::default()
        };
        if let Some(matrix) = annotation.matrix {
            (shape.rows, shape.columns) = (matrix.rows, matrix.columns);
            shape.row_major = Some(matrix.orientation == MatrixOrientation::ROW_MAJOR);
            let size = shape.scalar_size.saturating_mul(shape.vectors().1);
            shape.matrix_stride = Some(packing.repeat(size, 1).0);
        }
        let is_vector = length.is_some() || annotation.vector_size != 0;
        let wanted = shape.rows.saturating_mul(shape.columns);
        let mut held = length;
        while is_lowered
            && (is_vector || annotation.matrix.is_some())
            && held.is_none_or(|held| held < wanted)
            && let Some(count) = dimensions.pop()
        {
            held = Some(held.unwrap_or(1).saturating_mul(count));
        }
        Some((shape, is_vector))
    }

    /// What HLSL calls a struct.
    pub(super) fn struct_name(&self, ty: TypeId) -> &'a [u8] {
        names::of_struct(self.module.struct_name(ty))
    }

    /// Whether a struct is a resource or the like, whose members mean nothing to the application.
    pub(super) fn is_object(&self, ty: TypeId) -> bool {
        names::is_object(self.struct_name(ty))
    }

    pub(super) fn struct_size(&self, ty: TypeId, packing: Packing) -> u32 {
        match packing {
            Packing::Rows if self.is_object(ty) => 0,
            Packing::Rows => self.annotations.of_struct(ty).map_or(0, |it| it.size),
            Packing::Tight => narrow(self.data.size_of(ty)),
        }
    }
}

impl Shape {
    /// How many vectors memory holds, and the components of each.
    pub(crate) fn vectors(&self) -> (u32, u32) {
        match self.row_major {
            Some(false) => (self.columns, self.rows),
            _ => (self.rows, self.columns),
        }
    }
}

fn shape_name(shape: &Shape, is_vector: bool) -> String {
    let Shape {
        scalar,
        rows,
        columns,
        ..
    } = shape;
    match shape.row_major {
        Some(_) => format!("{scalar}{rows}x{columns}"),
        None if *columns > 4 => format!("vector<{scalar}, {columns}>"),
        None if is_vector => format!("{scalar}{columns}"),
        None => scalar.clone(),
    }
}

fn shape_size(shape: &Shape, packing: Packing) -> u32 {
    let (count, length) = shape.vectors();
    packing
        .repeat(shape.scalar_size.saturating_mul(length), count)
        .1
}
