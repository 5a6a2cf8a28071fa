//! The names of handles, and of the places in resources that operations reach through them.

use super::names::{Name, put_name};
use super::sum::Sum;
use super::{Scope, fields};
use crate::analyses::loads::ROW;
use crate::handles::{Access, Handle, Origin, Place};
use crate::listing::put_resource_type;
use crate::metadata::Resource;
use crate::ops::{Category, Opcode};
use crate::reflect::{self, Field};
use crate::{Program, ResourceView};
use dxil_base::{put, text::Put};
use dxil_bitcode::ir::{InstructionId, TypeId, Value};
use dxil_container::{ResourceClass, ResourceKind};

/// The cbuffer of the variables that HLSL declares in none.
pub(super) const GLOBALS: &[u8] = b"$Globals";
/// The member of a load's result that says whether the memory was mapped.
const STATUS: u32 = 4;

/// A resource, with the name and the fields that the described module gives it.
#[derive(Debug)]
pub(super) struct Declared<'a> {
    name: &'a [u8],
    resource: &'a Resource,
    fields: Vec<Field>,
}

impl<'a> Declared<'a> {
    /// The program's resources, in their order.
    pub fn all(program: &'a Program, described: &'a Program) -> Vec<Self> {
        let views = program.resources_described_by(described);
        let views = views.or_else(|_| program.resources_described_by(program));
        let declare = |view: ResourceView<'a>| {
            let mut fields = view.contents().ok().flatten().unwrap_or_default().fields;
            fields::sort(&mut fields);
            Self {
                name: view.name,
                resource: view.resource,
                fields,
            }
        };
        views.into_iter().flatten().map(declare).collect()
    }

    /// Takes what is stated of the resource that `find` gives for its class and id.
    pub fn describe_as(
        &mut self,
        find: impl Fn(ResourceClass, u32) -> Option<&'a reflect::Resource>,
    ) {
        let Some(reflected) = find(self.resource.ty.class, self.resource.binding.id) else {
            return;
        };
        self.name = reflected
            .name
            .as_ref()
            .map_or(self.name, |name| name.as_bytes());
        if let Some(stated) = &reflected.fields {
            self.fields.clone_from(stated);
            fields::sort(&mut self.fields);
        }
    }

    /// Appends its name, or else its register, as in `t3_space1`.
    fn put_name(&self, out: &mut Vec<u8>) {
        match (self.name, self.resource.register()) {
            ([], Some(register)) => put!(out, "{}", register.identifier()),
            ([], None) => out.push(b'?'),
            (name, _) => put_name(name, out),
        }
    }
}

impl<'a> Scope<'a> {
    fn handle(self, value: Value) -> Option<&'a Handle> {
        self.all.program.handles().of(self.printer.id(), value)
    }

    pub(super) fn accesses(self, id: InstructionId) -> &'a [Access] {
        self.all
            .program
            .handles()
            .accesses_of(self.printer.id(), id)
    }

    /// What a handle or resource object refers to. A variable that holds one goes by its own name.
    pub(super) fn handle_name(self, value: Value) -> Option<Vec<u8>> {
        let handle = self.handle(value)?;
        let origins = handle.origins();
        let is_pointer = self.module[self.module.type_of(value, self.body)]
            .pointee()
            .is_some();
        let is_variable = is_pointer && handle.index.is_none();
        if is_variable || origins.iter().all(|&origin| origin == Origin::Unknown) {
            return None;
        }
        let mut text = Vec::new();
        let [open, close] = if origins.len() > 1 {
            ["(", ")"]
        } else {
            [""; 2]
        };
        for (position, &origin) in origins.iter().enumerate() {
            text.put(if position > 0 { " or " } else { open });
            self.put_origin(origin, handle, &mut text);
        }
        text.put(close);
        Some(text)
    }

    /// Appends the type of a handle that has no declaration to look it up in.
    pub(super) fn put_undeclared_type(self, handle: Value, out: &mut Vec<u8>) {
        let undeclared = self.handle(handle).filter(|it| it.resource().is_none());
        if let Some(ty) = undeclared.and_then(|handle| handle.ty) {
            put_resource_type(&ty, out.put("  ("));
            out.put(")");
        }
    }

    fn put_origin(self, origin: Origin, handle: &Handle, out: &mut Vec<u8>) {
        let mut first = 0;
        match origin {
            Origin::Resource(position) => {
                let declared = &self.all.resources[position];
                let binding = declared.resource.binding;
                declared.put_name(out);
                if binding.size == 1 {
                    return;
                }
                if !self.all.indexes_elements {
                    first = i64::from(binding.lower_bound);
                }
            }
            Origin::ResourceHeap => _ = out.put("ResourceDescriptorHeap"),
            Origin::SamplerHeap => _ = out.put("SamplerDescriptorHeap"),
            _ => return out.push(b'?'),
        }
        match handle.index {
            Some(index) if matches!(origin, Origin::Resource(_)) => {
                self.put_index(&self.sum(index).plus(-first), out);
            }
            Some(index) => self.put_index(&self.whole(index), out),
            // The index stayed behind a phi, a variable or a call.
            None => _ = out.put("[]"),
        }
    }

    /// The line on which a handle is made: a declaration, as in `Texture2D<F32> depth : t3`.
    pub(super) fn declaration(self, value: Value) -> Option<Vec<u8>> {
        let (handle, name) = (self.handle(value)?, self.handle_name(value)?);
        let mut line = Vec::new();
        if let Some(ty) = &handle.ty {
            put_resource_type(ty, &mut line);
            line.put(" ");
        }
        line.put(name);
        let declared = handle.resource().map(|it| &self.all.resources[it]);
        if let Some(register) = declared.and_then(|it| it.resource.register()) {
            put!(line, " : {register}");
        }
        line.put(if handle.is_non_uniform {
            ", non-uniform"
        } else {
            ""
        });
        Some(line)
    }

    /// What a load gives when its result is no struct.
    pub(super) fn scalar_name(self, id: InstructionId) -> Option<Name> {
        let instruction = &self.body[id];
        let is_load = self.all.program.op_call(instruction)?.opcode == Opcode::CBUFFER_LOAD;
        let access = self.accesses(id).first().filter(|_| is_load)?;
        self.place_name(access, 0, self.width_of(instruction.ty))
    }

    /// The bytes that a scalar takes in a buffer.
    pub(super) fn width_of(self, ty: TypeId) -> Option<u32> {
        self.module[ty].scalar_bits()?;
        u32::try_from(self.all.layout.size_of(ty)).ok()
    }

    /// One member of what an operation read from a resource.
    pub(super) fn member_name(self, id: InstructionId, member: u32) -> Option<Name> {
        let access = self.accesses(id).first()?;
        let call = self.all.program.op_call(&self.body[id])?;
        let members = self.module[call.ty].members();
        let ty = *members.get(member as usize)?;
        if call.opcode == Opcode::CBUFFER_LOAD_LEGACY {
            return self.place_name(access, member, Some(ROW / members.len() as u32));
        }
        let resource = || self.handle_name(access.handle).map(Name::whole);
        let lane = |name: Name| Name::component(name.text(), member, 4);
        match call.operation()?.category {
            _ if call.opcode == Opcode::GET_DIMENSIONS => Some(lane(resource()?.member("size"))),
            Category::Load | Category::Sample | Category::Gather => {
                if member as usize + 1 == members.len() || member >= STATUS {
                    Some(resource()?.member("status"))
                } else if access.place != Place::None {
                    self.place_name(access, member, self.width_of(ty))
                } else if call.operation()?.category == Category::Gather {
                    Some(lane(resource()?.member("gathered")))
                } else {
                    let channel = b"rgba"[member as usize];
                    Some(Name::swizzled(resource()?.text(), [channel]))
                }
            }
            _ => None,
        }
    }

    /// Where one lane of an access to a buffer is. Without a `width`, the access is of a vector.
    pub(super) fn place_name(self, access: &Access, lane: u32, width: Option<u32>) -> Option<Name> {
        let handle = self.handle(access.handle)?;
        let path = self.handle_name(access.handle);
        let mut path = path.unwrap_or_else(|| self.plain(access.handle));
        let skipped = i64::from(lane) * i64::from(width.unwrap_or(0));
        let offset = match access.place {
            Place::Row(row) => self.sum(row).times(ROW.into()),
            Place::Byte(byte) => self.sum(byte),
            Place::Element { index, offset } => {
                self.put_index(&self.whole(index), &mut path);
                match handle.ty {
                    Some(ty) if ty.kind == ResourceKind::TYPED_BUFFER => {
                        return Some(Name::component(path, lane, ty.element_count));
                    }
                    _ if self.module.is_undef(offset) => Sum::default(),
                    _ => self.sum(offset),
                }
            }
            _ => return None,
        };
        let declared = handle.resource().map(|it| &self.all.resources[it]);
        let field = declared.and_then(|declared| {
            let is_loose = path == GLOBALS && declared.resource.ty.class == ResourceClass::CBUFFER;
            let path = if is_loose { Vec::new() } else { path.clone() };
            self.field_at(path, &declared.fields, offset.plus(skipped), width)
        });
        Some(field.unwrap_or_else(|| self.unnamed_place(path, access.place, lane, skipped)))
    }

    /// A place that no field is known at, by its row or its byte.
    fn unnamed_place(self, mut path: Vec<u8>, place: Place, lane: u32, skipped: i64) -> Name {
        match place {
            Place::Row(row) => {
                self.put_index(&self.whole(row), path.put(".row"));
                if skipped == i64::from(lane) * 4 {
                    return Name::component(path, lane, 4);
                }
                path.put(".byte[").put_int(skipped).put("]");
            }
            Place::Byte(offset) | Place::Element { offset, .. } => {
                self.put_index(&self.whole(offset).plus(skipped), path.put(".byte"));
            }
            _ => {}
        }
        Name::whole(path)
    }
}
