//! The resources that a module declares: their types, numbers and registers.

use dxil_container::{
    ComponentType, ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind, ShaderKind,
};
use dxil_shader::metadata::{Binding, Resource};

use super::ranges::Ranges;
use crate::validate::Context;

const MAX_STRIDE: u32 = 2048;
const MAX_TEXEL_SIZE: u64 = 16;

/// Reports a finding whose message starts with a resource's name.
macro_rules! fail {
    ($cx:expr, $resource:expr, $rule:ident, $($message:tt)+) => {
        report!(
            $cx,
            $crate::validate::Rule::$rule,
            $crate::validate::Place::Module,
            about $cx.resource_subject($cx.position_of($resource)),
            "{} {}",
            $cx.resource_name($resource),
            format_args!($($message)+)
        )
    };
}
pub(super) use fail;

pub(super) fn check(cx: &Context) {
    let resources = cx.resources;
    for list in [
        &resources.srvs,
        &resources.uavs,
        &resources.cbuffers,
        &resources.samplers,
    ] {
        check_ids(cx, list);
        check_registers(cx, list);
    }
    for resource in resources.iter() {
        let ty = cx.module.constant_type(resource.symbol);
        if ty.is_some_and(|ty| cx.module[ty].pointee().is_none()) {
            fail!(
                cx,
                resource,
                META_WELL_FORMED,
                "has a symbol that is no pointer"
            );
        }
    }
    for view in resources.srvs.iter().chain(&resources.uavs) {
        check_kind(cx, view);
        check_element(cx, view);
        if view.ty.class == ResourceClass::UAV {
            check_uav(cx, view);
        }
    }
    for sampler in resources
        .samplers
        .iter()
        .filter(|it| it.ty.sampler == SamplerKind::INVALID)
    {
        fail!(
            cx,
            sampler,
            META_VALID_SAMPLER_MODE,
            "has the mode Invalid, and must have Default, Comparison or Mono"
        );
    }
}

fn check_ids(cx: &Context, list: &[Resource]) {
    if let Some((position, resource)) = (0..)
        .zip(list)
        .find(|(position, it)| it.binding.id != *position)
    {
        fail!(
            cx,
            resource,
            META_DENSE_RES_IDS,
            "has the id {}, and its place in the list calls for {position}",
            resource.binding.id
        );
    }
}

fn check_registers(cx: &Context, list: &[Resource]) {
    if list.len() < 2 {
        return;
    }
    let mut taken = Ranges::new();
    for resource in list
        .iter()
        .filter(|it| !cx.is_library || it.binding.is_allocated())
    {
        let Binding {
            space,
            lower_bound,
            size,
            ..
        } = resource.binding;
        // DXC ends a range that wraps around at its size, which suits an unbounded one.
        let last = Some(lower_bound.wrapping_add(size).wrapping_sub(1))
            .filter(|&last| last >= lower_bound)
            .unwrap_or(size);
        if let Some(other) = taken.claim((space, lower_bound), (space, last), resource) {
            fail!(
                cx,
                resource,
                SM_RESOURCE_RANGE_OVERLAP,
                "takes {}, and overlaps {}, which takes {}",
                extent(resource),
                cx.resource_name(other),
                extent(other)
            );
        }
    }
}

fn extent(resource: &Resource) -> String {
    match resource.binding.size {
        1 => "1 register".into(),
        Binding::UNBOUNDED => "the rest of the space".into(),
        size => format!("{size} registers"),
    }
}

fn check_kind(cx: &Context, view: &Resource) {
    let (ty, kind) = (view.ty, view.ty.kind);
    if kind.is_feedback() {
        if ty.feedback > SamplerFeedbackType::MIP_REGION_USED {
            fail!(
                cx,
                view,
                SM_INVALID_SAMPLER_FEEDBACK_TYPE,
                "has the feedback type {}, and must have MinMip or MipRegionUsed",
                ty.feedback
            );
        }
    } else if kind.is_typed() || is_untyped_buffer(kind) || kind == ResourceKind::TBUFFER {
        if ty.sample_count > 0 && !kind.is_multisampled() {
            fail!(
                cx,
                view,
                SM_SAMPLE_COUNT_ONLY_ON_2DMS,
                "has {} samples, and a {kind} can have none",
                ty.sample_count
            );
        }
    } else if kind != ResourceKind::RT_ACCELERATION_STRUCTURE {
        fail!(
            cx,
            view,
            SM_INVALID_RESOURCE_KIND,
            "is of the kind {kind}, which no {} can be",
            ty.class
        );
    }
}

fn is_untyped_buffer(kind: ResourceKind) -> bool {
    matches!(
        kind,
        ResourceKind::RAW_BUFFER | ResourceKind::STRUCTURED_BUFFER
    )
}

fn check_element(cx: &Context, view: &Resource) {
    let (kind, component, stride) = (view.ty.kind, view.ty.element_type, view.ty.stride);
    let is_returnable = (ComponentType::I16..=ComponentType::F64).contains(&component)
        || matches!(
            component,
            ComponentType::SNORM_F32 | ComponentType::UNORM_F32
        );
    if !(is_returnable || is_untyped_buffer(kind) || kind.is_feedback()) {
        fail!(
            cx,
            view,
            SM_INVALID_RESOURCE_COMP_TYPE,
            "has components of the type {component}, which a {kind} cannot return"
        );
    }
    if kind == ResourceKind::STRUCTURED_BUFFER {
        if !stride.is_multiple_of(4) && !cx.has_native_16_bit {
            fail!(
                cx,
                view,
                META_STRUCT_BUF_ALIGNMENT,
                "has a stride of {stride} bytes, which must be a multiple of 4"
            );
        }
        if stride > MAX_STRIDE {
            fail!(
                cx,
                view,
                META_STRUCT_BUF_ALIGNMENT_OUT_OF_BOUND,
                "has a stride of {stride} bytes, and may have {MAX_STRIDE}"
            );
        }
    }
    if kind.is_typed() {
        match view.element(cx.module).map(|ty| cx.layout.size_of(ty)) {
            Some(0..=MAX_TEXEL_SIZE) => {}
            Some(size) => fail!(
                cx,
                view,
                META_TEXTURE_TYPE,
                "has elements of {size} bytes, and may have {MAX_TEXEL_SIZE}"
            ),
            None => fail!(
                cx,
                view,
                META_TEXTURE_TYPE,
                "has a symbol that points to no struct, and so no element type"
            ),
        }
    }
}

fn check_uav(cx: &Context, uav: &Resource) {
    let (ty, kind) = (uav.ty, uav.ty.kind);
    if ty.rasterizer_ordered && !matches!(cx.stage, ShaderKind::PIXEL | ShaderKind::LIBRARY) {
        fail!(
            cx,
            uav,
            SM_ROV_ONLY_IN_PS,
            "is rasterizer-ordered, which needs the Pixel stage, not {}",
            cx.stage
        );
    }
    if matches!(
        kind,
        ResourceKind::TEXTURE_CUBE | ResourceKind::TEXTURE_CUBE_ARRAY
    ) {
        fail!(
            cx,
            uav,
            SM_INVALID_TEXTURE_KIND_ON_UAV,
            "is a {kind}, which cannot be written to"
        );
    }
    if ty.has_counter && kind != ResourceKind::STRUCTURED_BUFFER {
        fail!(
            cx,
            uav,
            SM_COUNTER_ONLY_ON_STRUCT_BUF,
            "has a counter, and is a {kind}, not a StructuredBuffer"
        );
    }
    if ty.has_counter && (ty.globally_coherent || ty.reorder_coherent) {
        let scope = if ty.globally_coherent {
            "globally"
        } else {
            "reorder"
        };
        fail!(
            cx,
            uav,
            META_COHERENCE_NOT_ON_APPEND_CONSUME,
            "has a counter, and so cannot be {scope}coherent"
        );
    }
    if ty.reorder_coherent && !cx.shader_model.at_least(6, 9) {
        fail!(
            cx,
            uav,
            INSTR_REORDER_COHERENT_REQUIRES_SM69,
            "is reordercoherent, which needs shader model 6.9, not {}",
            cx.shader_model
        );
    }
}
