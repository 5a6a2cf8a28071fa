//! `D3D12_SHADER_INPUT_BIND_DESC`.

use super::writer::Writer;
use crate::metadata::{Resource, ResourceType};
use crate::reflect::layout::Layouts;
use dxil_base::Result;
use dxil_bitcode::ir::Type;
use dxil_container::{ComponentType, ResourceClass, ResourceKind as Kind, SamplerKind};

pub(super) fn write(resource: &Resource, layouts: &Layouts, to: &mut Writer) -> Result<()> {
    let (ty, binding) = (&resource.ty, resource.binding);
    let is_view = matches!(ty.class, ResourceClass::SRV | ResourceClass::UAV);
    let has_format = is_view && ty.kind != Kind::TBUFFER;
    let counts_as_none = binding.is_unbounded() && ty.class != ResourceClass::CBUFFER;
    let samples = match ty.kind {
        _ if ty.sample_count != 0 => ty.sample_count,
        Kind::STRUCTURED_BUFFER => element_size(resource, layouts),
        kind if !has_format || kind == Kind::RAW_BUFFER || kind.is_multisampled() => 0,
        _ => u32::MAX,
    };
    let name = &layouts.module[resource.name];
    to.named("D3D12_SHADER_INPUT_BIND_DESC", name, |to| {
        match input_type(ty) {
            Some(name) => to.constant("Type", "D3D_SIT_", name),
            None => to.unknown("Type", u32::MAX),
        }
        to.number("uID", binding.id);
        to.number("BindCount", if counts_as_none { 0 } else { binding.size });
        to.number("BindPoint", binding.lower_bound);
        to.number("Space", binding.space);
        if has_format {
            to.constant(
                "ReturnType",
                "D3D_RETURN_TYPE_",
                return_type(ty.element_type),
            );
        } else {
            to.unknown("ReturnType", 0);
        }
        to.constant("Dimension", "D3D_SRV_DIMENSION_", dimension(ty.kind));
        to.number("NumSamples (or stride)", samples);
        to.text("uFlags", flags(resource, layouts));
    })
}

/// The stride of a structured buffer, which is taken from its type and not from what it states.
pub(super) fn element_size(resource: &Resource, layouts: &Layouts) -> u32 {
    let ty = resource.hlsl_type(layouts.module);
    ty.map_or(0, |ty| layouts.data.size_of(ty) as u32)
}

fn input_type(ty: &ResourceType) -> Option<&'static str> {
    let is_uav = ty.class == ResourceClass::UAV;
    Some(match (ty.kind, is_uav) {
        (Kind::CBUFFER, _) => "CBUFFER",
        (Kind::TBUFFER, _) => "TBUFFER",
        (Kind::SAMPLER, _) => "SAMPLER",
        (Kind::RT_ACCELERATION_STRUCTURE, _) => "RTACCELERATIONSTRUCTURE",
        (Kind::RAW_BUFFER, false) => "BYTEADDRESS",
        (Kind::RAW_BUFFER, true) => "UAV_RWBYTEADDRESS",
        (Kind::STRUCTURED_BUFFER, false) => "STRUCTURED",
        (Kind::STRUCTURED_BUFFER, true) if ty.has_counter => "UAV_RWSTRUCTURED_WITH_COUNTER",
        (Kind::STRUCTURED_BUFFER, true) => "UAV_RWSTRUCTURED",
        (kind, false) if kind.is_typed() => "TEXTURE",
        (kind, true) if kind.is_typed() => "UAV_RWTYPED",
        (kind, _) if kind.is_feedback() => "UAV_FEEDBACKTEXTURE",
        _ => return None,
    })
}

fn return_type(ty: ComponentType) -> &'static str {
    use ComponentType as T;
    match ty {
        T::F16 | T::F32 => "FLOAT",
        T::F64 => "DOUBLE",
        T::I16 | T::I32 | T::I64 => "SINT",
        T::U16 | T::U32 | T::U64 | T::PACKED_S8X32 | T::PACKED_U8X32 => "UINT",
        T::SNORM_F16 | T::SNORM_F32 | T::SNORM_F64 => "SNORM",
        T::UNORM_F16 | T::UNORM_F32 | T::UNORM_F64 => "UNORM",
        _ => "MIXED",
    }
}

fn dimension(kind: Kind) -> &'static str {
    match kind {
        Kind::TYPED_BUFFER | Kind::RAW_BUFFER | Kind::STRUCTURED_BUFFER => "BUFFER",
        Kind::TEXTURE_1D => "TEXTURE1D",
        Kind::TEXTURE_1D_ARRAY => "TEXTURE1DARRAY",
        Kind::TEXTURE_2D | Kind::FEEDBACK_TEXTURE_2D => "TEXTURE2D",
        Kind::TEXTURE_2D_ARRAY | Kind::FEEDBACK_TEXTURE_2D_ARRAY => "TEXTURE2DARRAY",
        Kind::TEXTURE_2D_MS => "TEXTURE2DMS",
        Kind::TEXTURE_2D_MS_ARRAY => "TEXTURE2DMSARRAY",
        Kind::TEXTURE_3D => "TEXTURE3D",
        Kind::TEXTURE_CUBE => "TEXTURECUBE",
        Kind::TEXTURE_CUBE_ARRAY => "TEXTURECUBEARRAY",
        _ => "UNKNOWN",
    }
}

fn flags(resource: &Resource, layouts: &Layouts) -> &'static str {
    let module = layouts.module;
    let components = match resource.element(module).map(|ty| &module[ty]) {
        Some(&Type::Vector { len, .. }) if resource.ty.kind.is_typed() => len,
        _ => 1,
    };
    match (resource.ty.kind, components) {
        (Kind::CBUFFER | Kind::TBUFFER, _) => "(D3D_SIF_USERPACKED)",
        _ if resource.ty.sampler == SamplerKind::COMPARISON => "(D3D_SIF_COMPARISON_SAMPLER)",
        (_, 2) => "(D3D_SIF_TEXTURE_COMPONENT_0)",
        (_, 3) => "(D3D_SIF_TEXTURE_COMPONENT_1)",
        (_, 4) => "(D3D_SIF_TEXTURE_COMPONENT_0 | D3D_SIF_TEXTURE_COMPONENT_1)",
        _ => "0",
    }
}
