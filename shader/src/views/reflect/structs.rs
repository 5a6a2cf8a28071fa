//! The layout of any struct of a program, as a payload or a record has it in memory.

use super::layout::{Layouts, Packing, narrow};
use super::{ArrayLayout, Field};
use crate::Program;
use dxil_base::Result;
use dxil_bitcode::ir::{Type, TypeId};
use rustc_hash::FxHashMap;

/// The structs of a program. All that it lays out shares one limit on the size of reflection.
#[doc(hidden)]
pub struct Structs<'a> {
    own: Layouts<'a>,
    described: Layouts<'a>,
    /// The structs that the described module annotates, by their names there.
    annotated: FxHashMap<&'a [u8], TypeId>,
}

impl<'a> Structs<'a> {
    /// `described` is [`Shader::described`](crate::Shader::described), or `program` again.
    pub fn new(program: &'a Program, described: &'a Program) -> Result<Self> {
        let described = Layouts::new(described)?;
        let annotated = described.annotations.structs().iter();
        let annotated = annotated.map(|it| (described.module.struct_name(it.ty), it.ty));
        Ok(Self {
            own: Layouts::new(program)?,
            annotated: annotated.collect(),
            described,
        })
    }

    /// What HLSL calls a struct.
    pub fn name(&self, ty: TypeId) -> &'a [u8] {
        self.own.struct_name(ty)
    }

    /// Its bytes.
    pub fn size(&self, ty: TypeId) -> u32 {
        self.own.struct_size(ty, Packing::Tight)
    }

    /// Its members as HLSL declares them, if either module says.
    pub fn named_fields(&self, ty: TypeId) -> Result<Option<Vec<Field>>> {
        let twin = self.annotated.get(self.own.module.struct_name(ty));
        let twin =
            twin.filter(|&&twin| self.described.struct_size(twin, Packing::Tight) == self.size(ty));
        let (layouts, ty) = match twin {
            Some(&twin) if self.own.annotations.of_struct(ty).is_none() => (&self.described, twin),
            _ => (&self.own, ty),
        };
        let annotation = layouts.annotations.of_struct(ty);
        let fields = annotation.map(|it| layouts.nested_fields(it, 0, Packing::Tight));
        fields.transpose()
    }

    /// Its members as the code has them, each named by its position. A vector or matrix stands as
    /// a flat array, since compilers lower them to one.
    pub fn numbered_fields(&self, ty: TypeId) -> Result<Vec<Field>> {
        self.members_at(ty, 0)
    }

    fn members_at(&self, ty: TypeId, start: u32) -> Result<Vec<Field>> {
        let members = self.own.module[ty].members().iter();
        let placed = members.zip(self.own.data.member_offsets(ty)).enumerate();
        let field = |(position, (&ty, offset)): (usize, (&TypeId, u64))| {
            self.member(position, ty, start.saturating_add(narrow(offset)))
        };
        placed.map(field).collect()
    }

    fn member(&self, position: usize, ty: TypeId, offset: u32) -> Result<Field> {
        let Layouts {
            module,
            data,
            budget,
            ..
        } = &self.own;
        budget.spend(size_of::<Field>())?;
        let (mut element, mut count) = (ty, 1u64);
        loop {
            let is_matrix = module.struct_name(element).starts_with(b"class.matrix.");
            (element, count) = match (&module[element], module[element].element(0)) {
                (Type::Struct { .. }, Some(rows)) if is_matrix => (rows, count),
                (sequence @ (Type::Array { .. } | Type::Vector { .. }), Some(inner)) => (
                    inner,
                    count.saturating_mul(sequence.element_count().unwrap_or(1)),
                ),
                _ => break,
            };
        }
        let class = if module[element].is_float() { 'f' } else { 'i' };
        let bits = module[element].scalar_bits();
        let members = bits.is_none().then(|| self.members_at(element, offset));
        Ok(Field {
            name: position.to_string(),
            type_name: bits.map_or("struct".into(), |bits| format!("{class}{bits}")),
            offset,
            size: narrow(data.size_of(ty)),
            array: (count != 1).then(|| ArrayLayout {
                dimensions: vec![narrow(count)],
                stride: narrow(data.size_of(element)),
            }),
            fields: members.transpose()?,
            ..Field::default()
        })
    }
}
