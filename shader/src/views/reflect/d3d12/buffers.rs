//! `ID3D12ShaderReflectionConstantBuffer`, which tbuffers and structured buffers have too.

use super::types::{Description, whole_rows};
use super::writer::{NULL, Writer};
use super::{bindings::element_size, states_usage};
use crate::Program;
use crate::analyses::loads::bytes_in;
use crate::metadata::Resource;
use crate::reflect::layout::{Layouts, Member, Packing, ROW};
use dxil_base::Result;
use dxil_bitcode::ir::{BinaryOp, Body, Module, Op, Type, Value};
use dxil_container::{ResourceClass, ResourceKind, ShaderKind};
use rustc_hash::FxHashMap;

pub(super) struct Buffer<'a> {
    pub(super) resource: &'a Resource,
    pub(super) name: Vec<u8>,
    kind: &'static str,
    size: u32,
    variables: Vec<Variable<'a>>,
}

struct Variable<'a> {
    name: &'a [u8],
    offset: u32,
    size: u32,
    is_used: bool,
    ty: Description,
}

/// The cbuffers, then the UAVs and the SRVs that have members.
pub(super) fn all<'a>(program: &'a Program, layouts: &Layouts<'a>) -> Result<Vec<Buffer<'a>>> {
    let (resources, states_usage) = (program.resources()?, states_usage(program)?);
    let mut buffers = Vec::new();
    for resource in &resources.cbuffers {
        buffers.push(Buffer::constant(resource, layouts, states_usage)?);
    }
    if !states_usage {
        find_usage(program, &mut buffers)?;
    }
    for resource in resources.uavs.iter().chain(&resources.srvs) {
        buffers.push(match resource.ty.kind {
            ResourceKind::STRUCTURED_BUFFER => Buffer::structured(resource, layouts)?,
            ResourceKind::TBUFFER => Buffer::texture(resource, layouts, states_usage)?,
            _ => continue,
        });
    }
    Ok(buffers)
}

/// How many arrays a resource is inside.
fn dimensions(resource: &Resource, module: &Module) -> usize {
    let outer = module
        .constant_type(resource.symbol)
        .and_then(|it| module[it].pointee());
    let inner = |&ty: &_| match module[ty] {
        Type::Array { element, .. } => Some(element),
        _ => None,
    };
    std::iter::successors(outer, inner).skip(1).count()
}

impl<'a> Buffer<'a> {
    fn new(resource: &'a Resource, kind: &'static str, layouts: &Layouts) -> Result<Self> {
        let name = &layouts.module[resource.name];
        layouts.budget.spend(name.len())?;
        Ok(Self {
            resource,
            name: name.into(),
            kind,
            size: 0,
            variables: Vec::new(),
        })
    }

    fn constant(resource: &'a Resource, layouts: &Layouts<'a>, states_usage: bool) -> Result<Self> {
        let mut buffer = Self::new(resource, "CBUFFER", layouts)?;
        buffer.size = whole_rows(resource.ty.size);
        buffer.add_variables(layouts, states_usage)?;
        if resource.binding.size > 1 || dimensions(resource, layouts.module) > 0 {
            buffer
                .variables
                .iter_mut()
                .for_each(|it| it.ty.elements = 1);
        }
        Ok(buffer)
    }

    fn texture(resource: &'a Resource, layouts: &Layouts<'a>, states_usage: bool) -> Result<Self> {
        let mut buffer = Self::new(resource, "TBUFFER", layouts)?;
        buffer.add_variables(layouts, states_usage)?;
        let ends = buffer
            .variables
            .iter()
            .map(|it| it.offset.wrapping_add(it.size));
        match ends.max() {
            Some(end) => buffer.size = whole_rows(end),
            None => buffer.name = NULL.into(),
        }
        Ok(buffer)
    }

    fn add_variables(&mut self, layouts: &Layouts<'a>, states_usage: bool) -> Result<()> {
        let Some(outer) = layouts.annotation_of(self.resource) else {
            return Ok(());
        };
        for member in layouts.members(outer, Packing::Rows) {
            let ty = Description::new(
                Member {
                    offset: 0,
                    ..member
                },
                Packing::Rows,
                layouts,
            )?;
            self.variables.push(Variable {
                name: &layouts.module[member.annotation.name],
                offset: member.offset,
                size: ty.size,
                is_used: member.annotation.used || outer.fields.len() == 1 || !states_usage,
                ty,
            });
        }
        Ok(())
    }

    fn structured(resource: &'a Resource, layouts: &Layouts<'a>) -> Result<Self> {
        let mut buffer = Self::new(resource, "RESOURCE_BIND_INFO", layouts)?;
        buffer
            .name
            .extend(b"[0]".repeat(dimensions(resource, layouts.module)));
        buffer.size = element_size(resource, layouts);
        let outer = layouts.annotation_of(resource);
        let ty = match outer.and_then(|it| layouts.members(it, Packing::Tight).next()) {
            Some(element) => Description::new(element, Packing::Tight, layouts)?,
            None => Description::unknown(),
        };
        let size = buffer.size;
        buffer.variables.push(Variable {
            name: b"$Element",
            offset: 0,
            size,
            is_used: true,
            ty,
        });
        Ok(buffer)
    }

    pub(super) fn write(&self, to: &mut Writer) -> Result<()> {
        to.section("ID3D12ShaderReflectionConstantBuffer:", |to| {
            to.named("D3D12_SHADER_BUFFER_DESC", &self.name, |to| {
                to.constant("Type", "D3D_CT_", self.kind);
                to.number("Size", self.size);
                to.number("uFlags", 0);
                to.count("Num Variables", self.variables.len());
            })?;
            to.braced(&self.variables, |to, it| it.write(&self.name, to))
        })
    }
}

impl Variable<'_> {
    fn write(&self, buffer: &[u8], to: &mut Writer) -> Result<()> {
        to.section("ID3D12ShaderReflectionVariable:", |to| {
            to.named("D3D12_SHADER_VARIABLE_DESC", self.name, |to| {
                to.number("Size", self.size);
                to.number("StartOffset", self.offset);
                to.text("uFlags", if self.is_used { "(D3D_SVF_USED)" } else { "0" });
                to.text("DefaultValue", NULL);
            })?;
            self.ty.write(to)?;
            to.text("CBuffer", buffer);
            Ok(())
        })
    }
}

/// Marks as unused the variables that hold no load. DXC counts only the loads whose buffer is
/// certain, and goes by the constant part of each index.
fn find_usage(program: &Program, cbuffers: &mut [Buffer]) -> Result<()> {
    let (module, resources) = (program.module(), program.resources()?);
    let handles = program.handles();
    let has_handles = resources
        .iter()
        .enumerate()
        .any(|(it, _)| !handles.usage(it).is_empty());
    if !has_handles && program.shader_model()?.0 != ShaderKind::LIBRARY {
        return Ok(());
    }
    let constants: FxHashMap<_, _> = module
        .bodies()
        .map(|(function, body)| (function, ConstantParts::new(module, body)))
        .collect();
    for (buffer, position) in cbuffers
        .iter_mut()
        .zip(resources.start_of(ResourceClass::CBUFFER)..)
    {
        let mut offsets = Vec::new();
        for load in program
            .loads(position)
            .iter()
            .filter(|load| load.is_certain)
        {
            let place = constants[&load.function].of(load.place);
            match load.taken {
                Some(taken) => {
                    offsets.extend(bytes_in(taken).map(|byte| place.wrapping_mul(ROW) + byte))
                }
                None => offsets.push(place),
            }
        }
        offsets.sort_unstable();
        for variable in &mut buffer.variables {
            let next = offsets.get(offsets.partition_point(|&it| it < variable.offset));
            variable.is_used = next.is_some_and(|it| it - variable.offset < variable.size);
        }
    }
    Ok(())
}

/// What each integer in a function would be if all but constants, `add` and `or` gave 0.
struct ConstantParts<'a> {
    module: &'a Module,
    instructions: Vec<u32>,
}

impl<'a> ConstantParts<'a> {
    fn new(module: &'a Module, body: &Body) -> Self {
        let mut parts = Self {
            module,
            instructions: Vec::new(),
        };
        for instruction in &body.instructions {
            let part = match (instruction.op, &module[instruction.operands]) {
                (
                    Op::Binary {
                        op: BinaryOp::ADD, ..
                    },
                    &[a, b],
                ) => parts.of(a).wrapping_add(parts.of(b)),
                (
                    Op::Binary {
                        op: BinaryOp::OR, ..
                    },
                    &[a, b],
                ) => parts.of(a) | parts.of(b),
                _ => 0,
            };
            parts.instructions.push(part);
        }
        parts
    }

    fn of(&self, value: Value) -> u32 {
        match value {
            Value::Instruction(id) => self.instructions.get(id.index()).copied().unwrap_or(0),
            _ => self.module.integer(value).unwrap_or(0) as u32,
        }
    }
}
