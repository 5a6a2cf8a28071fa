//! Adding a resource to a module.

use dxil_base::{Result, bail, error};
use dxil_bitcode::ir::{CastOp, ConstantKind, GlobalKind, Module, Op, Type, TypeId, Value};
use dxil_container::{ComponentType, ResourceClass, ResourceKind, SamplerKind, ShaderKind};

use super::declare::{add_op_type, named_struct};
use crate::metadata::{Binding, Profile, Resource, ResourceType, Resources};
use crate::{Register, names, ops::OpType};

/// Declares `count` resources from a register on; [`Binding::UNBOUNDED`] is an unbounded array.
///
/// The result is what [`Operations::create_handle`](super::Operations::create_handle) takes. A
/// buffer gets no layout. The module's flags may have to change, which
/// [`Assembler::update_flags`](super::Assembler::update_flags) sees to.
///
/// It is an error if the register is of another class than the type, or the range is taken.
pub fn add_resource(
    module: &mut Module,
    name: &str,
    ty: ResourceType,
    register: Register,
    count: u32,
) -> Result<Resource> {
    let mut resources = Resources::decode(module)?;
    let id = resources.of_class(ty.class).len() as u32;
    let binding = Binding::new(id, register.space, register.number, count);
    if register.class != ty.register_class() {
        bail!(Request: "{register} is no register for a {}", ty.class);
    }
    if count == 0 || binding.upper_bound() < register.number {
        bail!(Request: "there is no range of {count} registers from {register}");
    }
    if let Some(taken) = overlapped(&resources, register, binding.upper_bound()) {
        bail!(Request: "{} overlaps the resource at {taken}",
            register.through(binding.upper_bound())
        );
    }

    let object = object_type(module, name, &ty)?;
    let symbol = symbol(module, name, object, count)?;
    let resource = Resource::new(module.add_text(name), symbol, ty, binding);
    let list = match ty.class {
        ResourceClass::SRV => &mut resources.srvs,
        ResourceClass::UAV => &mut resources.uavs,
        ResourceClass::CBUFFER => &mut resources.cbuffers,
        _ => &mut resources.samplers,
    };
    list.push(resource.clone());
    resources.encode(module)?;
    Ok(resource)
}

/// The first register of a resource that has one of those from `first` to `last`.
fn overlapped(resources: &Resources, first: Register, last: u32) -> Option<Register> {
    resources.iter().find_map(|resource| {
        resource.register().filter(|other| {
            (other.class, other.space) == (first.class, first.space)
                && other.number <= last
                && first.number <= resource.binding.upper_bound()
        })
    })
}

/// The constant whose type tells the resource's type in HLSL. Only a library has a variable too,
/// which from shader model 6.6 holds handles.
fn symbol(module: &mut Module, name: &str, object: TypeId, count: u32) -> Result<Value> {
    let in_array = |module: &mut Module, element| match count {
        1 => element,
        Binding::UNBOUNDED => module.add_type(Type::Array { len: 0, element }),
        _ => module.add_type(Type::Array {
            len: count.into(),
            element,
        }),
    };
    let objects = in_array(module, object);
    let pointer = module.pointer_to(objects, 0);
    let (stage, shader_model) = Profile::of(module)?;
    if stage != ShaderKind::LIBRARY {
        return Ok(module.add_constant(pointer, ConstantKind::Undef));
    }
    if name.is_empty() || module.find_global(name).is_some() {
        bail!(Request: "a library's resource needs a name that no global has, and {name:?} is none");
    }
    let mut held = objects;
    if shader_model.at_least(6, 6) {
        let handle = add_op_type(module, OpType::Handle, &[])?;
        held = in_array(module, handle);
    }
    let global = module.add_variable(name, held, 0);
    if let GlobalKind::Variable(variable) = &mut module[global].kind {
        variable.is_constant = true;
    }
    if held == objects {
        return Ok(Value::Global(global));
    }
    let (op, operands) = (
        Op::Cast(CastOp::BITCAST),
        module.add_list([Value::Global(global)]),
    );
    Ok(module.add_constant(pointer, ConstantKind::Expression { op, operands }))
}

/// A struct that stands for the resource's type in HLSL, under the name that DXC gives it.
fn object_type(module: &mut Module, name: &str, ty: &ResourceType) -> Result<TypeId> {
    let word = module.common.i32;
    let words = |module: &mut Module, bytes: u32| {
        module.add_type(Type::Array {
            len: bytes.div_ceil(4).into(),
            element: word,
        })
    };
    let access = match ty.class {
        ResourceClass::UAV if ty.rasterizer_ordered => "RasterizerOrdered",
        ResourceClass::UAV => "RW",
        _ => "",
    };
    let is_view = matches!(ty.class, ResourceClass::SRV | ResourceClass::UAV);
    let (name, member) = match (ty.kind, ty.class) {
        (ResourceKind::SAMPLER, ResourceClass::SAMPLER) => match ty.sampler {
            SamplerKind::COMPARISON => ("struct.SamplerComparisonState".into(), word),
            _ => ("struct.SamplerState".into(), word),
        },
        (ResourceKind::CBUFFER, ResourceClass::CBUFFER) => {
            (format!("{name}.{}", ty.size), words(module, ty.size))
        }
        (ResourceKind::RT_ACCELERATION_STRUCTURE, ResourceClass::SRV) => {
            ("struct.RaytracingAccelerationStructure".into(), word)
        }
        (ResourceKind::RAW_BUFFER, _) if is_view => {
            (format!("struct.{access}ByteAddressBuffer"), word)
        }
        (ResourceKind::STRUCTURED_BUFFER, _) if is_view && ty.stride > 0 => {
            let name = format!(
                "class.{access}StructuredBuffer<unsigned int[{}]>",
                ty.stride.div_ceil(4)
            );
            (name, words(module, ty.stride))
        }
        (ResourceKind::STRUCTURED_BUFFER, _) if is_view => {
            bail!(Request: "a structured buffer needs a stride")
        }
        (kind, ResourceClass::UAV) if kind.is_feedback() => {
            (format!("class.{kind}<{}>", ty.feedback.0), word)
        }
        (kind, _) if is_view && kind.is_typed() => {
            let (element_name, element) = texel(module, ty)?;
            let object = kind
                .name()
                .filter(|_| kind.is_texture())
                .unwrap_or("Buffer");
            (format!("class.{access}{object}<{element_name}>"), element)
        }
        (kind, class) => bail!(Request: "a {kind} cannot be added as a {class}"),
    };
    Ok(named_struct(module, name.as_bytes(), &[member]))
}

/// The name and the type of a texture's or typed buffer's elements.
fn texel(module: &mut Module, ty: &ResourceType) -> Result<(String, TypeId)> {
    let lacking = || error!(Request: "a {} needs an element type, and 1 to 4 components", ty.kind);
    let name = names::of_scalar(ty.element_type, true).ok_or_else(lacking)?;
    let is_integer = (ComponentType::I1.0..=ComponentType::U64.0).contains(&ty.element_type.0)
        || matches!(
            ty.element_type,
            ComponentType::PACKED_S8X32 | ComponentType::PACKED_U8X32
        );
    let element = module.add_type(match ty.element_type.bits().ok_or_else(lacking)? {
        1 => Type::Integer { bits: 32 },
        bits if is_integer => Type::Integer { bits },
        16 => Type::Half,
        32 => Type::Float,
        _ => Type::Double,
    });
    match ty.element_count {
        1 => Ok((name.into(), element)),
        len @ 2..=4 => Ok((
            format!("vector<{name}, {len}> "),
            module.add_type(Type::Vector { len, element }),
        )),
        _ => Err(lacking()),
    }
}
