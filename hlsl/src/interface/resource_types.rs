//! What HLSL calls the type of a resource.

use super::{Data, Unit};
use crate::types::{Scalar, Ty};
use dxil_base::Result;
use dxil_container::{
    ComponentType, ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind,
};
use dxil_shader::metadata::ResourceType;

impl Unit<'_> {
    /// The element of a texture or typed buffer. `wide` is its scalar if that has 64 bits, which the
    /// resource holds as two words.
    pub(super) fn texel(&mut self, ty: &ResourceType, wide: Option<Scalar>) -> Result<Data> {
        let Some(scalar) = wide.or(Scalar::of_component(ty.element_type)) else {
            refuse!("a resource whose elements are {}", ty.element_type);
        };
        Ok(self.normalized(
            Ty::vector(scalar, ty.element_count.clamp(1, 4) as usize),
            ty.element_type,
        ))
    }

    /// A number that is `snorm` or `unorm` if its component type is.
    pub(super) fn normalized(&mut self, ty: Ty, component: ComponentType) -> Data {
        let mut number = super::Number::new(ty, &self.names);
        let range = match component {
            ComponentType::SNORM_F16 | ComponentType::SNORM_F32 | ComponentType::SNORM_F64 => {
                Some("snorm")
            }
            ComponentType::UNORM_F16 | ComponentType::UNORM_F32 | ComponentType::UNORM_F64 => {
                Some("unorm")
            }
            _ => None,
        };
        number.spelling = range
            .map(|range| format!("{range} {}", number.ty.text(&self.names)))
            .map(|text| self.names.add(text));
        Data::Number(number)
    }

    pub fn resource_type_name(&self, ty: &ResourceType, element: Option<&Data>) -> Result<String> {
        let coherence = match () {
            () if ty.globally_coherent => "globallycoherent ",
            () if ty.reorder_coherent => "reordercoherent ",
            () => "",
        };
        let access = match ty.class {
            ResourceClass::UAV if ty.kind.is_feedback() => "",
            ResourceClass::UAV if ty.rasterizer_ordered => "RasterizerOrdered",
            ResourceClass::UAV => "RW",
            _ => "",
        };
        let object = match ty.kind {
            ResourceKind::SAMPLER if ty.sampler == SamplerKind::COMPARISON => {
                "SamplerComparisonState"
            }
            ResourceKind::SAMPLER => "SamplerState",
            ResourceKind::TYPED_BUFFER => "Buffer",
            ResourceKind::RAW_BUFFER => "ByteAddressBuffer",
            ResourceKind::CBUFFER => "ConstantBuffer",
            ResourceKind::TBUFFER => "TextureBuffer",
            ResourceKind::RT_ACCELERATION_STRUCTURE => "RaytracingAccelerationStructure",
            kind if let Some(name) = kind.name().filter(|_| kind != ResourceKind::INVALID) => name,
            kind => refuse!("a resource of the kind {kind}"),
        };
        let mut arguments: Vec<_> = element
            .iter()
            .map(|data| data.declaration("", &self.records, &self.names))
            .collect();
        match ty.feedback {
            SamplerFeedbackType::MIN_MIP if ty.kind.is_feedback() => {
                arguments.push("SAMPLER_FEEDBACK_MIN_MIP".into())
            }
            _ if ty.kind.is_feedback() => arguments.push("SAMPLER_FEEDBACK_MIP_REGION_USED".into()),
            _ if ty.kind.is_multisampled() && ty.sample_count != 0 => {
                arguments.push(ty.sample_count.to_string())
            }
            _ => {}
        }
        Ok(match arguments.join(", ") {
            none if none.is_empty() => format!("{coherence}{access}{object}"),
            nested if nested.ends_with('>') => format!("{coherence}{access}{object}<{nested} >"),
            arguments => format!("{coherence}{access}{object}<{arguments}>"),
        })
    }
}
