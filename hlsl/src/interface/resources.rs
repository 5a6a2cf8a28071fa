//! The declarations of resources.

use super::data::{self, Packing};
use super::inferred::{Accesses, Buffer};
use super::{Data, Member, ROW, RecordId, Unit};
use crate::names::{Symbol, capitalized};
use crate::types::{Class, Scalar};
use dxil_base::{Context, Result};
use dxil_bitcode::ir::TypeId;
use dxil_container::{ComponentType, ResourceClass, ResourceKind};
use dxil_shader::metadata::{Resource, ResourceType};
use dxil_shader::{ResourceView, reflect};

/// What DXC calls the cbuffer of the variables that stand in none.
const GLOBALS: &[u8] = b"$Globals";

#[derive(Clone, Debug)]
pub enum Contents {
    None,
    /// The `T` of `Texture2D<T>`, `StructuredBuffer<T>` or `ConstantBuffer<T>`.
    Element(Data),
    /// The members of a `cbuffer` or `tbuffer`, which go by their own names.
    Block(RecordId),
}

#[derive(Debug)]
pub struct Declared<'a> {
    pub resource: &'a Resource,
    pub name: Symbol,
    /// The text of its type.
    pub object: Symbol,
    pub contents: Contents,
    is_globals: bool,
}

impl Contents {
    pub fn element(&self) -> Option<&Data> {
        match self {
            Self::Element(data) => Some(data),
            _ => None,
        }
    }
}

impl Declared<'_> {
    pub fn is_array(&self) -> bool {
        self.resource.binding.size != 1
    }
}

fn packing_of(kind: ResourceKind) -> Option<Packing> {
    match kind {
        ResourceKind::CBUFFER | ResourceKind::TBUFFER => Some(Packing::Rows),
        ResourceKind::STRUCTURED_BUFFER => Some(Packing::Tight),
        _ => None,
    }
}

/// For a resource that has lost its name: what it is, and where.
fn invented_name(view: &ResourceView) -> String {
    let ty = view.resource.ty;
    let noun = match ty.class {
        ResourceClass::CBUFFER => "cb",
        ResourceClass::SAMPLER => "sampler",
        ResourceClass::UAV if ty.kind.is_texture() => "rwTexture",
        ResourceClass::UAV => "rwBuffer",
        _ if ty.kind.is_texture() => "texture",
        _ if ty.kind == ResourceKind::RT_ACCELERATION_STRUCTURE => "scene",
        _ => "buffer",
    };
    match view.register() {
        Some(register) => format!("{noun}{}", &register.identifier().to_string()[1..]),
        None => noun.into(),
    }
}

impl<'a> Unit<'a> {
    pub(super) fn declare_resources(&mut self) -> Result<()> {
        let views = self.shader.resources()?;
        let name = |view: &ResourceView| match view.name {
            [] => self.scope.claim(invented_name(view)),
            // Mesa gives a texture and its sampler one name.
            name if view.resource.ty.class == ResourceClass::SAMPLER
                && self.scope.contains(&String::from_utf8_lossy(name)) =>
            {
                self.scope.claim([name, b"Sampler"].concat())
            }
            name => self.scope.claim(name),
        };
        let names: Vec<_> = views.iter().map(name).collect();
        for (view, name) in views.iter().zip(names) {
            let declared = self.declare_resource(view, name).within(|| view.label())?;
            self.resources.push(declared);
        }
        let orientation = |declared: &Declared| match declared.contents.element()?.innermost() {
            Data::Number(number) if number.vector_stride != 0 => Some(number.is_row_major),
            _ => None,
        };
        let orientations: Vec<_> = self.resources.iter().filter_map(orientation).collect();
        self.names.is_row_major_default = orientations.contains(&true);
        if self.names.is_row_major_default && orientations.contains(&false) {
            self.differs("its buffers hold both row-major and column-major matrices, and DXC gives all one order".into());
        }
        Ok(())
    }

    fn declare_resource(&mut self, view: &ResourceView<'a>, name: String) -> Result<Declared<'a>> {
        let resource = view.resource;
        let is_block =
            packing_of(resource.ty.kind) == Some(Packing::Rows) && resource.binding.size == 1;
        let contents = match (packing_of(resource.ty.kind), view.contents()?) {
            (Some(packing), Some(stated)) => {
                self.stated_contents(&stated, packing, is_block, &name)?
            }
            (Some(packing), None) => self.stripped_contents(view, packing, is_block, &name),
            (None, _) if resource.ty.kind.is_typed() => {
                Contents::Element(self.texel(&resource.ty, self.wide_scalar(view))?)
            }
            (None, _) => Contents::None,
        };
        let object = self.resource_type_name(&resource.ty, contents.element())?;
        Ok(Declared {
            resource,
            name: self.names.add(name),
            object: self.names.add(object),
            contents,
            is_globals: view.name == GLOBALS,
        })
    }

    fn wide_scalar(&self, view: &ResourceView) -> Option<Scalar> {
        let element = view.resource.element(self.module)?;
        let scalar = self.value_type(element)?.scalar();
        let type_name = self
            .module
            .struct_name(view.resource.hlsl_type(self.module)?);
        let is_unsigned =
            type_name.windows(8).any(|word| word == b"unsigned") || !type_name.contains(&b'<');
        let is_signed = view.resource.ty.element_type == ComponentType::I32 || !is_unsigned;
        (scalar.bits == 64).then(|| {
            if scalar.is_integer() && is_signed {
                scalar.with_class(Class::Int)
            } else {
                scalar
            }
        })
    }

    fn stated_contents(
        &mut self,
        stated: &reflect::Contents,
        packing: Packing,
        is_block: bool,
        name: &str,
    ) -> Result<Contents> {
        Ok(match (&stated.type_name, &stated.fields[..]) {
            (Some(_), [only]) if only.name == "$Element" => {
                Contents::Element(self.data_of_field(only, packing)?)
            }
            (None, fields) if is_block => {
                let members = self.members_of_fields(fields, 0, packing, true)?;
                Contents::Block(self.records.add_block(self.names.add(name), members))
            }
            (type_name, fields) => {
                let type_name = type_name.clone().unwrap_or_else(|| capitalized(name));
                Contents::Element(self.record_of_fields(&type_name, fields, 0, packing)?)
            }
        })
    }

    /// Stripping leaves LLVM's types. Where those do not explain the code, the accesses do.
    fn stripped_contents(
        &mut self,
        view: &ResourceView,
        packing: Packing,
        is_block: bool,
        name: &str,
    ) -> Contents {
        let (resource, accesses) = (view.resource, self.accesses(Buffer::Bound(view.position)));
        let stem = if is_block {
            format!("{name}_")
        } else {
            "member".into()
        };
        if packing == Packing::Tight {
            let typed = resource
                .element(self.module)
                .and_then(|ty| self.data_of_type(ty, packing).ok());
            if let Some(data) = typed.filter(|data| data.size(&self.records) == resource.ty.stride)
            {
                return Contents::Element(data);
            }
        }
        let typed = resource
            .hlsl_type(self.module)
            .filter(|_| packing == Packing::Rows);
        let members = typed
            .and_then(|ty| self.members_that_explain(ty, &resource.ty, &accesses, &stem, is_block));
        let members = members.unwrap_or_else(|| {
            let size = self.size_to_infer(&resource.ty, &accesses);
            self.inferred_members(&accesses, size, packing, &stem, is_block)
        });
        match is_block {
            true => Contents::Block(self.records.add_block(self.names.add(name), members)),
            false => Contents::Element(Data::Record(
                self.record((capitalized(name) + "Data").as_bytes(), members),
            )),
        }
    }

    fn members_that_explain(
        &mut self,
        ty: TypeId,
        resource: &ResourceType,
        accesses: &Accesses,
        stem: &str,
        is_block: bool,
    ) -> Option<Vec<Member>> {
        // A trial must not use up the names.
        let trial = self.members_of_type(ty, Packing::Rows, stem, false).ok()?;
        let trial = self.records.add_block(self.names.add(stem), trial);
        let fits =
            self.records[trial].size == resource.size || resource.kind == ResourceKind::TBUFFER;
        let covers = accesses
            .fixed
            .keys()
            .all(|&offset| self.holds_number_at(&Data::Record(trial), offset));
        let can_be_indexed =
            accesses.indexed.is_none() || !self.records[trial].indexable.is_empty();
        (fits && covers && can_be_indexed)
            .then(|| self.members_of_type(ty, Packing::Rows, stem, is_block).ok())?
    }

    fn holds_number_at(&self, data: &Data, offset: u32) -> bool {
        match data {
            Data::Number(number) => number.lane_at(offset).is_some(),
            Data::Array {
                element,
                length,
                stride,
            } => offset.checked_div(*stride).is_some_and(|index| {
                index < *length && self.holds_number_at(element, offset % stride)
            }),
            Data::Record(id) => self.records[*id]
                .members_at(offset)
                .next()
                .is_some_and(|member| self.holds_number_at(&member.data, offset - member.offset)),
            Data::Object(_) => false,
        }
    }

    fn size_to_infer(&self, ty: &ResourceType, accesses: &Accesses) -> u32 {
        const MOST_CBUFFER_BYTES: u32 = 4096 * ROW;
        match ty.kind {
            ResourceKind::STRUCTURED_BUFFER => ty.stride,
            _ if ty.size != 0 => ty.size,
            _ if accesses.indexed.is_some() => MOST_CBUFFER_BYTES,
            _ => accesses
                .fixed
                .keys()
                .next_back()
                .map_or(0, |&last| data::next_row(last.saturating_add(1))),
        }
    }

    /// What a descriptor from the heap holds.
    pub fn heap_contents(&mut self, ty: &ResourceType, wide: Option<Scalar>) -> Result<Contents> {
        let Some(packing) = packing_of(ty.kind) else {
            return Ok(if ty.kind.is_typed() {
                Contents::Element(self.texel(ty, wide)?)
            } else {
                Contents::None
            });
        };
        if !self.inference.from_heap.contains_key(ty) {
            let accesses = self.accesses(Buffer::FromHeap(*ty));
            let members = self.inferred_members(
                &accesses,
                self.size_to_infer(ty, &accesses),
                packing,
                "member",
                false,
            );
            let data = match &members[..] {
                [only] if packing == Packing::Tight && only.data.scalar().is_some() => {
                    only.data.clone()
                }
                _ if packing == Packing::Tight => {
                    Data::Record(self.record(b"HeapElement", members))
                }
                _ => Data::Record(self.record(b"HeapConstants", members)),
            };
            self.inference.from_heap.insert(*ty, data);
        }
        Ok(Contents::Element(self.inference.from_heap[ty].clone()))
    }

    /// Each block of constants, and then the other resources.
    pub fn resource_declarations(&mut self) -> Vec<String> {
        let (mut sections, mut lines, mut differences) = (Vec::new(), String::new(), Vec::new());
        for declared in &self.resources {
            let (name, binding) = (&self.names[declared.name], declared.resource.binding);
            let register = match declared.resource.register() {
                Some(register) => format!(" : register({})", register.hlsl()),
                None if binding.space != u32::MAX => format!(" : register(space{})", binding.space),
                None => String::new(),
            };
            let Contents::Block(block) = declared.contents else {
                let extent = match binding.size {
                    1 => String::new(),
                    _ if binding.is_unbounded() => "[]".into(),
                    size => format!("[{size}]"),
                };
                lines += &format!(
                    "{} {name}{extent}{register};\n",
                    &self.names[declared.object]
                );
                continue;
            };
            let (members, size) = (&self.records[block].members, self.records[block].size);
            if declared.resource.ty.kind == ResourceKind::CBUFFER
                && size != declared.resource.ty.size
            {
                differences.push(format!(
                    "{name} has {} bytes, and its members take {size}",
                    declared.resource.ty.size
                ));
            }
            if declared.is_globals
                && self.is_bound_by_default(declared)
                && data::misplaced(members, &self.records).is_none()
            {
                sections.push(
                    members
                        .iter()
                        .map(|member| {
                            format!(
                                "uniform {};\n",
                                member.declaration(&self.records, &self.names)
                            )
                        })
                        .collect(),
                );
                continue;
            }
            let keyword = if declared.resource.ty.kind == ResourceKind::TBUFFER {
                "tbuffer"
            } else {
                "cbuffer"
            };
            sections.push(format!(
                "{keyword} {name}{register} {{\n{}}};\n",
                self.block_members(members, &mut differences)
            ));
        }
        differences
            .into_iter()
            .for_each(|difference| self.differs(difference));
        sections.push(lines);
        sections
    }

    /// Whether a cbuffer is where DXC puts the first that has no register.
    fn is_bound_by_default(&self, declared: &Declared) -> bool {
        let Some(register) = declared.resource.register() else {
            return true;
        };
        let lower = self.resources.iter().filter(|other| {
            other.resource.register().is_some_and(|other| {
                (other.class, other.space) == (register.class, 0) && other.number < register.number
            })
        });
        let taken: u64 = lower
            .map(|other| u64::from(other.resource.binding.size))
            .sum();
        !self.is_library() && register.space == 0 && taken == u64::from(register.number)
    }

    fn block_members(&self, members: &[Member], differences: &mut Vec<String>) -> String {
        let is_aligned = |member: &Member| member.offset.is_multiple_of(4);
        let has_gaps = members.iter().rev().skip(1).any(|member| member.is_padding)
            && members.iter().all(is_aligned);
        let is_placed = has_gaps || data::misplaced(members, &self.records).is_some();
        let mut text = String::new();
        for (at, member) in members.iter().enumerate() {
            // The last padding gives the buffer its size.
            if is_placed && member.is_padding && at + 1 < members.len() {
                continue;
            }
            text.extend(["    ", &member.declaration(&self.records, &self.names)]);
            if is_placed {
                let component = ["", ".y", ".z", ".w"][(member.offset % ROW / 4) as usize];
                text += &format!(" : packoffset(c{}{component})", member.offset / ROW);
            }
            if is_placed && !is_aligned(member) {
                differences.push(format!(
                    "{} is at offset {}, which packoffset cannot say",
                    &self.names[member.name], member.offset
                ));
            }
            text += ";\n";
        }
        text
    }
}
