//! Whether a root signature gives a shader all that it binds.

use dxil_container::root_signature::{
    Coverage, RootFlags, RootSignature, Slot, SlotOwner, Visibility,
};
use dxil_container::{ResourceClass, ResourceKind, ShaderKind};
use dxil_shader::metadata::{Resource, ResourceType, ShaderFlags};
use dxil_shader::{Program, Shader};

use super::Fault;
use crate::validate::label;

/// A shader and a root signature that is meant for it.
pub(in crate::validate) struct Fit<'a> {
    pub shader: &'a Shader<'a>,
    pub program: &'a Program,
    pub stage: ShaderKind,
    pub signature: &'a RootSignature,
    /// What messages call the root signature.
    pub root: &'a str,
}

/// The one slot that gives a stage the whole of a resource.
pub(in crate::validate) fn slot_for<'a>(
    coverage: &'a Coverage,
    stage: Visibility,
    resource: &Resource,
) -> Option<&'a Slot> {
    let binding = resource.binding;
    let (first, last) = (binding.lower_bound, binding.upper_bound());
    coverage.covering(stage, resource.ty.class, binding.space, first, last)
}

impl Fit<'_> {
    /// Checks the resources that have registers.
    pub fn resources(&self, fault: Fault) {
        let Ok(resources) = self.program.resources() else {
            return;
        };
        let (root, stage) = (self.root, Visibility::of(self.stage));
        let coverage = self.signature.coverage();
        let denial = self.signature.flags.denial(stage);
        let label = |resource| label::resource(self.shader, self.program, resource);
        for resource in resources.iter() {
            if let Some(flag) = denial {
                let name = label(resource);
                fault(format_args!("{name} is out of reach: {root} has {flag}"));
            }
            let Some(slot) = slot_for(&coverage, stage, resource) else {
                let (name, why) = (label(resource), why_uncovered(&coverage, stage, resource));
                fault(format_args!("{name} is not bound by {root}{why}"));
                continue;
            };
            if let SlotOwner::Descriptor(_) = slot.owner
                && let Some(need) = need_of_a_view(&resource.ty)
            {
                let (name, owner) = (label(resource), slot.owner);
                fault(format_args!(
                    "{name} has {need}, so it needs a descriptor table, but {owner} of {root} is \
                     a root descriptor"
                ));
            }
        }
    }

    /// Checks that the heaps that the shader indexes are open to it.
    pub fn heaps(&self, fault: Fault) {
        let heaps = [
            (
                "ResourceDescriptorHeap",
                ShaderFlags::RESOURCE_DESCRIPTOR_HEAP_INDEXING,
                RootFlags::CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED,
            ),
            (
                "SamplerDescriptorHeap",
                ShaderFlags::SAMPLER_DESCRIPTOR_HEAP_INDEXING,
                RootFlags::SAMPLER_HEAP_DIRECTLY_INDEXED,
            ),
        ];
        let (root, used) = (self.root, self.program.flags().unwrap_or_default());
        for (heap, use_of_it, flag) in heaps {
            if used.contains(use_of_it) && !self.signature.flags.contains(flag) {
                fault(format_args!(
                    "{heap} is indexed, but {root} lacks the flag {flag}"
                ));
            }
        }
    }
}

/// What a resource has that a root descriptor, which is only an address, cannot give.
fn need_of_a_view(ty: &ResourceType) -> Option<&'static str> {
    match ty.kind {
        ResourceKind::STRUCTURED_BUFFER if ty.class == ResourceClass::UAV && ty.has_counter => {
            Some("a counter")
        }
        ResourceKind::CBUFFER
        | ResourceKind::RAW_BUFFER
        | ResourceKind::STRUCTURED_BUFFER
        | ResourceKind::RT_ACCELERATION_STRUCTURE => None,
        _ => Some("a format"),
    }
}

/// The end of a message: the slot that comes nearest to covering a resource, if any does.
fn why_uncovered(coverage: &Coverage, stage: Visibility, resource: &Resource) -> String {
    let (class, binding) = (resource.ty.class, resource.binding);
    let (space, first) = (binding.space, binding.lower_bound);
    let at_start = |stage| coverage.covering(stage, class, space, first, first);
    if let Some(slot) = at_start(stage) {
        let registers = label::registers(class, space, slot.first, slot.last);
        return format!(
            ": one range must hold it all, and {} has {registers}",
            slot.owner
        );
    }
    let for_another = Visibility::ALL.iter().copied().find_map(at_start);
    for_another.map_or_else(String::new, |slot| {
        format!(" for this stage: {} has {}", slot.owner, slot.visibility)
    })
}
