//! Resources: their bindings from the program, their names and layouts from the module that has
//! them, and their use from the code.

use super::LISTED_CLASSES;
use crate::handles::{Handles, Origin, Usage};
use crate::metadata::ResourceType;
use crate::reflect::layout::{Layouts, Packing};
use crate::reflect::{Access, Descriptor, HeapAccess, Reflection, Resource, usage};
use crate::{Depth, Program};
use dxil_base::Result;
use dxil_bitcode::ir::Module;
use dxil_container::{ResourceClass, ResourceKind};
use rustc_hash::FxHashMap;

impl Reflection {
    pub(super) fn add_resources(
        &mut self,
        program: &Program,
        described: &Program,
        layouts: &Layouts,
        depth: Depth,
    ) -> Result<()> {
        let has_code = depth == Depth::Whole;
        for view in program.resources_described_by(described)? {
            let (resource, name, binding) = (view.resource, view.name, view.resource.binding);
            // Laid out here, so that the whole model shares one budget.
            let mut contents = match view.described {
                Some(twin) => layouts.contents(twin)?,
                None => None,
            };
            if let Some(contents) = contents.as_mut().filter(|_| has_code) {
                usage::mark(program, view.position, &mut contents.fields);
            }
            self.stripped |=
                name.is_empty() || contents.is_none() && Packing::of(resource).is_some();
            let (type_name, fields) = contents.map(|it| (it.type_name, it.fields)).unzip();
            self.resources.push(Resource {
                name: layouts.budget.stated_text(name)?,
                id: binding.id,
                space: binding.space,
                register: binding.lower_bound,
                count: (!binding.is_unbounded()).then_some(binding.size),
                descriptor: descriptor(&resource.ty),
                access: has_code.then(|| access(view.usage(), resource.ty.class)),
                type_name: type_name.flatten(),
                fields,
            });
        }
        if has_code {
            self.heap_accesses = Some(heap_accesses(program.module(), program.handles()));
        }
        let place = |class| LISTED_CLASSES.iter().position(|&it| it == class);
        self.resources.sort_by_key(|it| place(it.descriptor.class));
        Ok(())
    }
}

fn descriptor(ty: &ResourceType) -> Descriptor {
    let (class, kind) = (ty.class, ty.kind);
    let flags = [
        ("counter", ty.has_counter),
        ("globally_coherent", ty.globally_coherent),
        ("reorder_coherent", ty.reorder_coherent),
        ("rasterizer_ordered", ty.rasterizer_ordered),
    ];
    let flags = flags.into_iter().filter(|it| it.1).map(|it| it.0.into());
    Descriptor {
        class,
        kind,
        component_type: kind.is_typed().then(|| ty.element_type.to_string()),
        components: kind.is_typed().then_some(ty.element_count),
        sample_count: kind.is_multisampled().then_some(ty.sample_count),
        stride: (kind == ResourceKind::STRUCTURED_BUFFER).then_some(ty.stride),
        size: (class == ResourceClass::CBUFFER).then_some(ty.size),
        sampler: (class == ResourceClass::SAMPLER).then(|| ty.sampler.to_string()),
        feedback: kind.is_feedback().then(|| ty.feedback.to_string()),
        uav_flags: (class == ResourceClass::UAV).then(|| flags.collect()),
    }
}

fn access(usage: Usage, class: ResourceClass) -> Access {
    let escapes = usage.contains(Usage::ESCAPES);
    let reads = escapes || usage.contains(Usage::READ);
    let writes =
        escapes && class == ResourceClass::UAV || usage.intersects(Usage::WRITTEN | Usage::COUNTER);
    match (reads, writes) {
        (true, true) => Access::ReadWrite,
        (true, false) => Access::Read,
        (false, true) => Access::Write,
        (false, false) if usage.contains(Usage::QUERIED) => Access::Query,
        (false, false) => Access::Unused,
    }
}

/// Sorted by type, so that the order of the code does not show.
fn heap_accesses(module: &Module, handles: &Handles) -> Vec<HeapAccess> {
    let mut types = FxHashMap::<ResourceType, Usage>::default();
    for (function, _) in module.bodies() {
        for access in handles.accesses(function) {
            let is_heap = |it: &Origin| matches!(it, Origin::ResourceHeap | Origin::SamplerHeap);
            if let Some(handle) = handles.of(function, access.handle)
                && let Some(mut ty) = handle.ty
                && handle.origins().iter().any(is_heap)
            {
                ty.alignment_log2 = 0;
                *types.entry(ty).or_default() |= access.usage;
            }
        }
    }
    let mut types: Vec<_> = types.into_iter().collect();
    types.sort_by_key(|(ty, _)| (ty.class, ty.to_words()));
    let accesses = types.into_iter().map(|(ty, usage)| HeapAccess {
        descriptor: descriptor(&ty),
        access: access(usage, ty.class),
    });
    accesses.collect()
}
