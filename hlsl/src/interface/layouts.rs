//! Types in memory, from reflection's fields or from LLVM's types.

use super::data::{self, Packing};
use super::{Data, Member, Number, RecordId, Unit};
use crate::names::{Scope, Symbol};
use crate::reserved::is_keyword;
use crate::types::{Class, Scalar, Ty};
use dxil_base::{Result, text::printable};
use dxil_bitcode::ir::{DataLayout, Module, Type, TypeId};
use dxil_shader::metadata::{FieldAnnotation, MatrixOrientation, PayloadAnnotation};
use dxil_shader::reflect::{Field, Shape, Structs};
use dxil_shader::{Program, struct_name};
use rustc_hash::FxHashMap;
use std::rc::Rc;

const PAYLOAD: &str = "[raypayload] ";

pub struct Layouts<'a> {
    sizes: DataLayout<'a>,
    structs: Structs<'a>,
    /// By name, since the describing module has types of its own.
    payloads: FxHashMap<&'a [u8], &'a PayloadAnnotation>,
    known: FxHashMap<(TypeId, Packing), Data>,
    /// Whether the code takes or passes a ray's payload.
    pub has_payloads: bool,
}

impl<'a> Layouts<'a> {
    pub fn new(program: &'a Program, described: &'a Program) -> Result<Self> {
        let name = |ty| struct_name(described.module().struct_name(ty));

        let payloads = described.payload_annotations()?.iter();
        Ok(Self {
            sizes: DataLayout::new(program.module()),
            structs: Structs::new(program, described)?,
            payloads: payloads
                .map(|payload| (name(payload.ty), payload))
                .collect(),
            known: FxHashMap::default(),
            has_payloads: program.shaders()?.any(|(stage, _)| stage.is_ray_tracing()),
        })
    }
}

/// The array of rows inside one of DXC's matrix types.
pub fn matrix_rows(module: &Module, ty: TypeId) -> Option<TypeId> {
    let is_matrix = module.struct_name(ty).starts_with(b"class.matrix.");
    module[ty].members().first().copied().filter(|_| is_matrix)
}

impl<'a> Unit<'a> {
    /// The type of a scalar, vector or matrix that is passed by value.
    pub fn value_type(&self, ty: TypeId) -> Option<Ty> {
        let module = self.module;
        match module[matrix_rows(module, ty).unwrap_or(ty)] {
            Type::Vector {
                len: width @ 1..=Ty::MAX_WIDTH,
                element,
            } => Some(Ty::vector(
                Scalar::of_llvm(&module[element])?,
                width as usize,
            )),
            Type::Array {
                len: rows @ 1..=4,
                element,
            } if matrix_rows(module, ty).is_some() => match module[element] {
                Type::Vector {
                    len: columns @ 1..=4,
                    element,
                } => Some(Ty::Matrix {
                    scalar: Scalar::of_llvm(&module[element])?,
                    rows: rows as u8,
                    columns: columns as u8,
                }),
                _ => None,
            },
            ref scalar => Scalar::of_llvm(scalar).map(Ty::from),
        }
    }

    pub fn sizes(&self) -> &DataLayout<'a> {
        &self.layouts.sizes
    }

    /// What a pointer to an LLVM type points to.
    pub fn data_in_memory(&mut self, ty: TypeId) -> Result<Data> {
        self.data_of_type(ty, Packing::Tight)
    }

    pub(super) fn data_of_type(&mut self, ty: TypeId, packing: Packing) -> Result<Data> {
        if let Some(known) = self.layouts.known.get(&(ty, packing)) {
            return Ok(known.clone());
        }
        let module = self.module;
        let data = match &module[ty] {
            _ if let Some(rows) = matrix_rows(module, ty) => self.data_of_type(rows, packing)?,
            &Type::Array { len, element } if let Ok(length @ 1..) = u32::try_from(len) => self
                .data_of_type(element, packing)?
                .array(length, packing, &self.records),
            Type::Struct { .. } => {
                let name = struct_name(module.struct_name(ty));
                let members = match self
                    .layouts
                    .structs
                    .named_fields(ty)?
                    .filter(|_| packing == Packing::Tight)
                {
                    Some(fields) if fields.iter().all(|field| !field.name.is_empty()) => {
                        self.members_of_fields(&fields, 0, packing, false)?
                    }
                    _ => self.members_of_type(ty, packing, "member", false)?,
                };
                let id = self.qualified_record(name, members);
                if packing == Packing::Tight {
                    self.records[id].size = self
                        .layouts
                        .sizes
                        .size_of(ty)
                        .try_into()
                        .unwrap_or(u32::MAX);
                }

                Data::Record(id)
            }
            _ => match self.value_type(ty) {
                Some(number) => Data::number(number, &self.names),
                None => refuse!("memory that holds {}", describe(module, ty)),
            },
        };
        self.layouts.known.insert((ty, packing), data.clone());
        Ok(data)
    }

    /// The members of an LLVM struct. One that has lost its name is `stem` and its offset.
    pub(super) fn members_of_type(
        &mut self,
        ty: TypeId,
        packing: Packing,
        stem: &str,
        are_global: bool,
    ) -> Result<Vec<Member>> {
        let (module, name) = (self.module, self.module.struct_name(ty));
        // DXC gives a struct such a name when it has turned its matrices into arrays.
        let had_matrices =
            name.starts_with(b"hostlayout.") || name.starts_with(b"dx.alignment.legacy.");
        let tight_offsets: Vec<_> = self.layouts.sizes.member_offsets(ty).collect();
        let (mut members, mut scope, mut end) = (Vec::new(), Scope::default(), 0);
        for (&member_type, tight_offset) in module[ty].members().iter().zip(tight_offsets) {
            let mut data = self.data_of_type(member_type, packing)?;
            let is_matrix =
                had_matrices || matrix_rows(module, module.without_arrays(member_type)).is_some();
            if packing == Packing::Rows && is_matrix {
                data = with_matrices(data);
            }
            let offset = match packing {
                Packing::Rows => data.offset_after(end, &self.records),
                Packing::Tight => tight_offset.try_into().unwrap_or(u32::MAX),
            };
            let wanted = match struct_name(name) {
                b"BuiltInTriangleIntersectionAttributes" => "barycentrics".into(),
                _ => format!("{stem}{offset}"),
            };
            let member = Member::new(
                self.member_name(&mut scope, wanted.as_bytes(), are_global),
                data,
                offset,
            );
            end = member.end(&self.records);
            members.push(member);
        }
        Ok(members)
    }

    /// A struct, with the stages that read and write each member if it is a payload that has them.
    fn qualified_record(&mut self, name: &[u8], mut members: Vec<Member>) -> RecordId {
        let fields = self
            .layouts
            .payloads
            .get(name)
            .map_or(&[][..], |payload| &payload.fields);
        for (member, field) in members.iter_mut().zip(fields) {
            // A payload inside another has its own qualifiers. Any other member needs them, even empty.
            let is_payload =
                matches!(member.data, Data::Record(id) if self.records[id].attribute == PAYLOAD);
            let access = field.access.unwrap_or_default();
            if is_payload && access.is_empty() {
                continue;
            }
            let stages = access.stages();
            let readers: Vec<_> = stages
                .iter()
                .filter(|(_, reads, _)| *reads)
                .map(|(stage, ..)| *stage)
                .collect();
            let writers: Vec<_> = stages
                .iter()
                .filter(|(.., writes)| *writes)
                .map(|(stage, ..)| *stage)
                .collect();
            member.annotation = Some(self.names.add(format!(
                "read({}) : write({})",
                readers.join(", "),
                writers.join(", ")
            )));
        }
        let id = self.record(name, members);
        if !fields.is_empty() {
            self.records[id].attribute = PAYLOAD;
        }
        id
    }

    pub(super) fn member_name(
        &mut self,
        siblings: &mut Scope,
        wanted: &[u8],
        is_global: bool,
    ) -> Symbol {
        let name = if is_global {
            self.scope.claim(wanted)
        } else {
            siblings.claim_member(wanted)
        };
        self.names.add(name)
    }

    /// The members of a struct or cbuffer that starts at `start`.
    pub(super) fn members_of_fields(
        &mut self,
        fields: &[Field],
        start: u32,
        packing: Packing,
        are_global: bool,
    ) -> Result<Vec<Member>> {
        let mut scope = Scope::default();
        let member = |field: &Field| {
            let data = self.data_of_field(field, packing)?;
            let name = self.member_name(&mut scope, field.name.as_bytes(), are_global);
            let bits = field.bits.as_ref().map(|bits| (bits.offset, bits.width));
            Ok(Member {
                bits,
                ..Member::new(name, data, field.offset.saturating_sub(start))
            })
        };
        fields.iter().map(member).collect()
    }

    pub(super) fn record_of_fields(
        &mut self,
        name: &str,
        fields: &[Field],
        start: u32,
        packing: Packing,
    ) -> Result<Data> {
        let mut members = self.members_of_fields(fields, start, packing, false)?;
        if packing == Packing::Rows {
            members = self.with_row_breaks(members);
        }
        if packing == Packing::Rows
            && let Some(member) = data::misplaced(&members, &self.records)
        {
            let (member, offset) = (&self.names[member.name], member.offset);
            self.differs(format!(
                "{}.{member} is at offset {offset}, where DXC does not put it",
                printable(name.as_bytes())
            ));
        }
        Ok(Data::Record(
            self.qualified_record(name.as_bytes(), members),
        ))
    }

    /// Reflection leaves out the resources in a struct, though an array of them makes the next member start a row.
    fn with_row_breaks(&mut self, members: Vec<Member>) -> Vec<Member> {
        let (mut all, mut end) = (Vec::with_capacity(members.len()), 0);
        for member in members {
            if member.offset == data::next_row(end)
                && member.data.offset_after(end, &self.records) < member.offset
            {
                let name = self.names.add(format!(
                    "before{}_{}",
                    member.offset, &self.names[member.name]
                ));
                let samplers = Data::Object(self.names.add("SamplerState")).array(
                    1,
                    Packing::Rows,
                    &self.records,
                );
                all.push(Member::new(name, samplers, member.offset));
            }
            end = end.max(member.end(&self.records));
            all.push(member);
        }
        all
    }

    pub(super) fn data_of_field(&mut self, field: &Field, packing: Packing) -> Result<Data> {
        let mut data = match (&field.shape, &field.fields) {
            (Some(shape), _) => Data::Number(self.number_of_shape(shape, &field.type_name)?),
            (_, Some(fields)) => {
                self.record_of_fields(&field.type_name, fields, field.offset, packing)?
            }
            _ if is_object_type(&field.type_name) => Data::Object(self.names.add(&field.type_name)),
            _ => refuse!(
                "a field of the type {}",
                printable(field.type_name.as_bytes())
            ),
        };
        if let Some(array) = &field.array {
            let mut stride = array.stride;
            for &length in array.dimensions.iter().rev() {
                data = Data::Array {
                    element: Rc::new(data),
                    length,
                    stride,
                };
                stride = stride.saturating_mul(length);
            }
        }
        Ok(data)
    }

    fn number_of_shape(&mut self, shape: &Shape, type_name: &str) -> Result<Number> {
        let plain = shape
            .scalar
            .trim_start_matches("snorm ")
            .trim_start_matches("unorm ");
        let Some(scalar) = Scalar::of_name(plain) else {
            refuse!("a field of the type {type_name}");
        };
        let ty = match (shape.row_major, shape.rows, shape.columns) {
            (Some(_), rows @ 1..=4, columns @ 1..=4) => Ty::Matrix {
                scalar,
                rows: rows as u8,
                columns: columns as u8,
            },
            (None, _, width @ 1..=Ty::MAX_WIDTH) => Ty::vector(scalar, width as usize),
            _ => refuse!("a field of the type {type_name}"),
        };
        Ok(Number {
            ty,
            scalar_size: shape.scalar_size.max(1),
            is_row_major: shape.row_major == Some(true),
            vector_stride: shape.matrix_stride.unwrap_or(0),
            spelling: (ty.text(&self.names) != type_name).then(|| self.names.add(type_name)),
            is_vector_of_one: ty.is_scalar() && type_name.ends_with('1'),
        })
    }
}

/// Gives integers the sign that an annotation states.
fn with_sign(data: Data, field: &FieldAnnotation) -> Data {
    match Scalar::of_component(field.component_type) {
        Some(stated) if stated.class == Class::Int => data.with_integers(Class::Int),
        _ => data,
    }
}

/// The type of a parameter or result, as its annotation has it.
pub(super) fn annotated(data: Data, field: &FieldAnnotation) -> Data {
    let is_bool = Scalar::of_component(field.component_type) == Some(Scalar::BOOL);
    let is_row_major = field
        .matrix
        .is_some_and(|matrix| matrix.orientation == MatrixOrientation::ROW_MAJOR);
    with_sign(data, field).map_numbers(&|number| Number {
        ty: if is_bool {
            number.ty.with_scalar(Scalar::BOOL)
        } else {
            number.ty
        },
        is_row_major: is_row_major && matches!(number.ty, Ty::Matrix { .. }),
        ..number
    })
}

/// Reads a short array of vectors as the matrix that has the same layout.
fn with_matrices(data: Data) -> Data {
    let Data::Array {
        element,
        length,
        stride,
    } = data
    else {
        return data;
    };
    match *element {
        Data::Number(
            number @ Number {
                ty:
                    Ty::Vector {
                        scalar,
                        width: width @ 2..=4,
                    },
                ..
            },
        ) if (2..=4).contains(&length) && scalar.is_float() => {
            let ty = Ty::Matrix {
                scalar,
                rows: width as u8,
                columns: length as u8,
            };
            Data::Number(Number {
                ty,
                vector_stride: stride,
                ..number
            })
        }
        _ => Data::Array {
            element: Rc::new(with_matrices((*element).clone())),
            length,
            stride,
        },
    }
}

/// Whether it is safe to write a type's name as it stands.
fn is_object_type(name: &str) -> bool {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "_<>, ".contains(letter);
    name.chars().all(is_plain) && name.split('<').next().is_some_and(is_keyword)
}

/// A type, for a message.
pub fn describe(module: &Module, ty: TypeId) -> String {
    match &module[ty] {
        Type::Integer { bits } => format!("an integer of {bits} bits"),
        Type::Pointer { .. } => "a pointer".into(),
        Type::Array { len, .. } => format!("an array of {len}"),
        Type::Vector { len, .. } => format!("a vector of {len}"),
        Type::Struct { .. } | Type::Opaque { .. } => {
            format!("the struct {}", printable(module.struct_name(ty)))
        }
        other => format!("the type {other:?}"),
    }
}
