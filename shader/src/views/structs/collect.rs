//! From the reflection of each shader to one set of structs.

use std::collections::BTreeMap;

use dxil_base::{Context, Error, Result, bail, error, text::printable};
use dxil_container::{FeatureFlags, ResourceClass, ResourceKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::model::{Bindings, Bitfield, Bound, Definition, Kind, Layout, Member, Type};
use crate::Register;
use crate::reflect::{Field, Reflection, Resource, Shape, layout::Packing};

/// The cbuffer that the compiler gathers loose variables in. Each shader has its own.
pub(super) const GLOBALS: &str = "$Globals";

/// The one field of a buffer whose element is no struct.
const ELEMENT: &str = "$Element";

#[derive(Debug, Default)]
pub(super) struct Collection {
    /// Each after those that it holds.
    pub(super) definitions: Vec<Definition>,
    pub(super) shaders: Vec<Bindings>,
    by_name: FxHashMap<(String, Packing), usize>,
    globals: FxHashMap<Layout, usize>,
}

impl Collection {
    pub(super) fn add(
        &mut self,
        file: &str,
        reflection: &Reflection,
        own_types: &BTreeMap<String, String>,
    ) -> Result<()> {
        let entries = reflection.entry_points.iter();
        let heap = FeatureFlags::RESOURCE_DESCRIPTOR_HEAP_INDEXING.to_string();
        let shader = self.shaders.len();
        self.shaders.push(Bindings {
            file: file.into(),
            resources: Vec::new(),
            threads: (entries.filter_map(|entry| Some((entry.name.clone(), entry.threads?))))
                .collect(),
            uses_heap: reflection.features.contains(&heap),
        });
        let mut collector = Collector {
            collection: self,
            own_types,
            shader,
            struct_names: struct_names(reflection),
        };
        for resource in &reflection.resources {
            collector.resource(resource)?;
        }
        Ok(())
    }

    pub(super) fn has(&self, name: &str, packing: Packing) -> bool {
        self.by_name.contains_key(&(name.into(), packing))
    }

    /// The position of this struct, which is added if it is new.
    fn define(&mut self, new: Definition) -> Result<usize> {
        let next = self.definitions.len();
        let position = match new.name.as_str() {
            GLOBALS => *self.globals.entry(new.layout.clone()).or_insert(next),
            name => *self
                .by_name
                .entry((name.into(), new.packing))
                .or_insert(next),
        };
        match self.definitions.get(position) {
            None => self.definitions.push(new),
            Some(old) if old.layout != new.layout => return Err(self.conflict(old, &new)),
            Some(_) => {}
        }
        Ok(position)
    }

    fn conflict(&self, old: &Definition, new: &Definition) -> Error {
        let pairs = old.layout.members.iter().zip(&new.layout.members);
        let shared = pairs.take_while(|(old, new)| old == new).count();
        let [old_side, new_side] = [old, new].map(|side| {
            let file = &self.shaders[side.shader].file;
            match side.layout.members.get(shared) {
                Some(member) if member.bitfields.is_empty() => {
                    let Member {
                        hlsl_type,
                        name,
                        offset,
                        ..
                    } = member;
                    format!("{file} has {hlsl_type} {name} at offset {offset}")
                }
                Some(member) => format!("{file} has its bitfields at offset {}", member.offset),
                None => format!("{file} ends it at {} bytes", side.layout.size),
            }
        });
        let message = format!("{} has two layouts: {old_side}, where {new_side}", new.name);
        Error::new(printable(message.as_bytes()))
    }
}

/// The names of all the structs in a shader's buffers.
fn struct_names(reflection: &Reflection) -> FxHashSet<&str> {
    let resources = reflection.resources.iter();
    let mut names: FxHashSet<_> = (resources.clone())
        .filter_map(|resource| resource.type_name.as_deref())
        .collect();
    let mut pending: Vec<_> = resources
        .flat_map(|resource| &resource.fields)
        .flatten()
        .collect();
    while let Some(field) = pending.pop() {
        if let Some(members) = &field.fields {
            names.insert(&field.type_name);
            pending.extend(members);
        }
    }
    names
}

/// Adds one shader.
struct Collector<'a> {
    collection: &'a mut Collection,
    own_types: &'a BTreeMap<String, String>,
    shader: usize,
    struct_names: FxHashSet<&'a str>,
}

/// A struct, and where the shader has it.
#[derive(Clone, Copy)]
struct Occurrence<'a> {
    name: &'a str,
    packing: Packing,
    fields: &'a [Field],
    /// The offset that those of the fields count from.
    start: u32,
    /// The bytes from one element to the next, if that is what the struct's size must be.
    stride: Option<u32>,
}

impl Collector<'_> {
    fn resource(&mut self, resource: &Resource) -> Result<()> {
        let class = match resource.descriptor.kind {
            ResourceKind::TBUFFER => ResourceClass::SRV,
            _ => resource.descriptor.class,
        };
        let space = Some(resource.space).filter(|&space| space != u32::MAX);
        let register = Register::new(class, resource.register, space.unwrap_or(0));
        let name = (resource.name.clone()).unwrap_or_else(|| register.identifier().to_string());
        let definition = self.contents(resource, &name);
        let definition = definition.within(|| format!("buffer {}", printable(name.as_bytes())))?;
        if resource.register != u32::MAX {
            self.collection.shaders[self.shader].resources.push(Bound {
                name,
                register,
                count: resource.count,
                definition,
            });
        }
        Ok(())
    }

    /// The struct that a resource holds, if it holds one.
    fn contents(&mut self, resource: &Resource, name: &str) -> Result<Option<usize>> {
        let Some(packing) = Packing::of_kind(resource.descriptor.kind) else {
            return Ok(None);
        };
        let Some(fields) = &resource.fields else {
            bail!(Missing: "its layout was stripped; use the shader's PDB or what dxc -Fre wrote");
        };
        let is_lone_element = matches!(&fields[..], [only] if only.name == ELEMENT);
        if is_lone_element && packing == Packing::Tight && fields[0].fields.is_none() {
            return Ok(None);
        }
        let name = match &resource.type_name {
            Some(type_name) if !is_lone_element && !is_unnamed(type_name) => type_name.clone(),
            // HLSL keeps the names of buffers apart from those of structs.
            _ if self.struct_names.contains(name) => format!("{name}_buffer"),
            _ => name.into(),
        };
        self.structure(Occurrence {
            name: &name,
            packing,
            fields,
            start: 0,
            stride: resource
                .descriptor
                .stride
                .filter(|_| packing == Packing::Tight),
        })
    }

    /// Defines a struct, unless it is empty.
    fn structure(&mut self, of: Occurrence) -> Result<Option<usize>> {
        let mut members: Vec<Member> = Vec::new();
        let shares_integer = |one: &Field, next: &Field| {
            one.bits.is_some() && next.bits.is_some() && one.offset == next.offset
        };
        for fields in of.fields.chunk_by(shares_integer) {
            let Some(member) = self.member(of, fields)? else {
                continue;
            };
            if members
                .last()
                .is_some_and(|last| member.offset < last.end())
            {
                return Err(impossible(&fields[0]));
            }
            members.push(member);
        }
        let Some(end) = members.last().map(Member::end) else {
            return Ok(None);
        };
        let size = of.stride.unwrap_or(end);
        if size < end {
            bail!("its members take {end} bytes, and its stride is {size}");
        }
        let definition = Definition {
            name: of.name.into(),
            packing: of.packing,
            shader: self.shader,
            layout: Layout { members, size },
        };
        self.collection.define(definition).map(Some)
    }

    /// One field, or the bitfields that share an integer. `None` if it takes no bytes.
    fn member(&mut self, owner: Occurrence, fields: &[Field]) -> Result<Option<Member>> {
        let field = &fields[0];
        let element = match (&field.shape, &field.fields) {
            _ if field.size == 0 => None,
            (Some(_), _) if field.bits.is_some() => scalar(Kind::Unsigned, field.size),
            (Some(shape), _) => Some(self.number(field, shape).ok_or_else(|| impossible(field))?),
            (None, Some(members)) => self.nested(owner, field, members)?,
            // A resource in a struct. Its bytes, if it has any, become padding.
            (None, None) => None,
        };
        let Some(element) = element else {
            return Ok(None);
        };
        let member = || {
            let bitfields = bitfields(fields, element.bits())?;
            Some(Member {
                name: if bitfields.is_empty() {
                    field.name.clone()
                } else {
                    String::new()
                },
                hlsl_type: hlsl_type(field),
                offset: field.offset.checked_sub(owner.start)?,
                ty: in_arrays(element, field)?,
                bitfields,
            })
        };
        member().map(Some).ok_or_else(|| impossible(field))
    }

    fn nested(
        &mut self,
        owner: Occurrence,
        field: &Field,
        fields: &[Field],
    ) -> Result<Option<Type>> {
        // The numbers that the compiler gives unnamed structs differ from shader to shader.
        let name = match is_unnamed(&field.type_name) {
            true => format!("{}_{}", owner.name, field.name),
            false => field.type_name.clone(),
        };
        let stride = field
            .array
            .as_ref()
            .map_or(field.size, |array| array.stride);
        let position = self.structure(Occurrence {
            name: &name,
            packing: owner.packing,
            fields,
            start: field.offset,
            stride: (owner.packing == Packing::Tight).then_some(stride),
        })?;
        Ok(position.map(|position| {
            let layout = &self.collection.definitions[position].layout;
            Type {
                kind: Kind::Struct(position),
                size: layout.size,
                alignment: layout.alignment(),
            }
        }))
    }

    /// A scalar, vector or matrix.
    fn number(&self, field: &Field, shape: &Shape) -> Option<Type> {
        // `snorm` and `unorm` say nothing of memory.
        let scalar_name = shape.scalar.rsplit(' ').next()?;
        let kind = match (scalar_name, shape.scalar_size) {
            ("float" | "double" | "min16float", 4 | 8) => Kind::Float,
            _ if is_signed(shape) => Kind::Signed,
            _ => Kind::Unsigned,
        };
        let scalar = self.or_own(scalar(kind, shape.scalar_size)?, scalar_name);
        let (count, length) = shape.vectors();
        let vector = match length {
            1 => scalar,
            _ => {
                let plain = scalar.repeated(length, shape.scalar_size)?;
                self.or_own(plain, &format!("{scalar_name}{length}"))
            }
        };
        let Some(stride) = shape.matrix_stride else {
            return Some(vector);
        };
        let is_contiguous = count == 1 || stride == vector.size;
        let matrix = vector.repeated(count, stride)?;
        Some(if is_contiguous {
            self.or_own(matrix, &field.type_name)
        } else {
            matrix
        })
    }

    /// The engine's type for the HLSL type of this name, if it has one.
    fn or_own(&self, mut ty: Type, hlsl: &str) -> Type {
        if let Some(own) = self.own_types.get(hlsl) {
            ty.kind = Kind::Own(own.clone());
        }
        ty
    }
}

fn impossible(field: &Field) -> Error {
    let name = printable(field.name.as_bytes());
    error!(
        "no struct can hold {name} as the shader lays it out, at offset {}",
        field.offset
    )
}

fn is_unnamed(type_name: &str) -> bool {
    let own_name = type_name.rsplit("::").next().unwrap_or(type_name);
    own_name == "anon" || own_name.starts_with("anon.") || own_name.starts_with("(anonymous")
}

fn is_signed(shape: &Shape) -> bool {
    matches!(
        shape.scalar.as_str(),
        "int" | "int16_t" | "int64_t" | "min16int"
    )
}

fn scalar(kind: Kind, size: u32) -> Option<Type> {
    matches!(size, 1 | 2 | 4 | 8).then_some(Type {
        kind,
        size,
        alignment: size,
    })
}

/// `element` in the arrays of a field.
fn in_arrays(mut element: Type, field: &Field) -> Option<Type> {
    if let Some(array) = &field.array {
        let mut stride = array.stride;
        for &length in array.dimensions.iter().rev() {
            element = element.repeated(length, stride)?;
            stride = stride.saturating_mul(length);
        }
    }
    Some(element)
}

/// Those of the fields that are bitfields, unless they do not fit in order in so many bits.
fn bitfields(fields: &[Field], bits: u32) -> Option<Vec<Bitfield>> {
    let (mut all, mut end) = (Vec::new(), 0);
    for field in fields {
        let Some(place) = field.bits.as_ref().filter(|place| place.width > 0) else {
            continue;
        };
        if place.offset < end || field.array.is_some() {
            return None;
        }
        end = place
            .offset
            .checked_add(place.width)
            .filter(|&end| end <= bits)?;
        all.push(Bitfield {
            name: field.name.clone(),
            offset: place.offset,
            width: place.width,
            is_signed: field.shape.as_ref().is_some_and(is_signed),
        });
    }
    Some(all)
}

fn hlsl_type(field: &Field) -> String {
    let orientation = match field.shape.as_ref().and_then(|shape| shape.row_major) {
        Some(true) => "row_major ",
        Some(false) => "column_major ",
        None => "",
    };
    let name = if is_unnamed(&field.type_name) {
        "struct"
    } else {
        &field.type_name
    };
    let lengths = field.array.iter().flat_map(|array| &array.dimensions);
    let dimensions: String = lengths.map(|length| format!("[{length}]")).collect();
    format!("{orientation}{name}{dimensions}")
}
