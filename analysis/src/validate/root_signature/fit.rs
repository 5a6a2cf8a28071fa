//! Whether a root signature gives a shader all that it binds.

use std::fmt;

use dxil_container::root_signature::{
    Coverage, RootFlags, RootSignature, Slot, SlotOwner, Visibility,
};
use dxil_container::signature::{Element, SystemValue};
use dxil_container::{ResourceClass, ResourceKind, ShaderKind};
use dxil_shader::metadata::{Resource, ResourceType, ShaderFlags};
use dxil_shader::{Program, Shader, derive, semantics::SignatureKind};

use super::registers;
use crate::validate::text::subject;

/// Takes the subject and the message of each fault.
type Fault<'a> = &'a dyn Fn(&str, fmt::Arguments);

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
        for (position, resource) in resources.iter().enumerate() {
            let fault = |what: fmt::Arguments| {
                if let Some(view) = self.shader.resource_view(self.program, position) {
                    fault(&subject(&view), format_args!("{} {what}", view.label()));
                }
            };
            if let Some(flag) = denial {
                fault(format_args!("is out of reach: {root} has {flag}"));
            }
            let Some(slot) = slot_for(&coverage, stage, resource) else {
                let why = why_uncovered(&coverage, stage, resource);
                fault(format_args!("is not bound by {root}{why}"));
                continue;
            };
            if let SlotOwner::Descriptor(_) = slot.owner
                && let Some(need) = need_of_a_view(&resource.ty)
            {
                let owner = slot.owner;
                fault(format_args!(
                    "has {need}, so it needs a descriptor table, but {owner} of {root} is \
                     a root descriptor"
                ));
            }
        }
    }

    /// Checks that the heaps that the shader indexes are open to it.
    pub fn heaps(&self, fault: Fault) {
        let root = self.root;
        for (heap, flag) in indexed_heaps(self.program) {
            if !self.signature.flags.contains(flag) {
                fault(
                    heap,
                    format_args!("{heap} is indexed, but {root} lacks the flag {flag}"),
                );
            }
        }
    }
}

/// The heaps that a shader indexes, each with the flag that opens it.
pub(super) fn indexed_heaps(program: &Program) -> impl Iterator<Item = (&'static str, RootFlags)> {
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
    let used = program.flags().unwrap_or_default();
    (heaps.into_iter())
        .filter(move |&(_, use_of_it, _)| used.contains(use_of_it))
        .map(|(heap, _, flag)| (heap, flag))
}

/// The first input of a vertex shader that comes from a vertex buffer, and so needs an input layout.
pub(in crate::validate) fn first_vertex_attribute(program: &Program) -> Option<Element<'_>> {
    let inputs = derive::signature(program, SignatureKind::Input)
        .ok()?
        .elements;
    inputs
        .into_iter()
        .find(|input| input.system_value == SystemValue::UNDEFINED)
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
        let registers = registers(slot);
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
