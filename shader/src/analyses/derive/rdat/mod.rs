//! The RDAT that a library calls for.
//!
//! Things are added in DXC's order, which decides every offset in the part.

mod nodes;
mod subobjects;

use dxil_base::Result;
use dxil_bitcode::ir::{DataLayout, GlobalId, Linkage, Module};
use dxil_container::{
    FeatureFlags, ResourceClass, ShaderKind,
    rdat::{
        self, Array, Builder, EntryFlags, Item, Ref, ResourceFlags, RuntimeData, ShaderTarget,
        StageInfo,
    },
};
use rustc_hash::FxHashMap;

use super::needs::{Needs, counts_subobjects};
use super::{group_shared::group_shared_bytes, listed::listed_resources};
use super::{record::build, references::References};
use crate::{Program, metadata::Resource};

/// What RDAT must hold for a library, without the tables that are experimental in DXC.
///
/// A finished library has its subobjects in RDAT alone. They are taken from `old` unless the
/// module's metadata has some.
pub fn runtime_data(
    program: &Program,
    needs: &Needs,
    old: Option<&RuntimeData>,
) -> Result<RuntimeData<'static>> {
    let (module, validator) = (program.module(), program.validator_version()?);
    let mut builder = Builder::for_validator(validator);

    let mut resources = FxHashMap::<GlobalId, Vec<_>>::default();
    for (position, (resource, atomic64)) in
        listed_resources(program.resources()?, needs).enumerate()
    {
        let record = add_resource(&mut builder, module, resource, atomic64);
        if let Some(global) = resource.global(module) {
            resources
                .entry(global)
                .or_default()
                .push((position, record));
        }
    }

    let mut references = References::new(module);
    let functions = module
        .bodies()
        .map(|(id, _)| Ok((id, references.of(id, false)?)));
    let functions = functions.collect::<Result<Vec<_>>>()?;
    let ops = program.ops();
    let is_import = |&id: &GlobalId| {
        module[id]
            .function()
            .is_some_and(|function| !function.is_definition)
            && module[id].linkage.current() == Linkage::EXTERNAL
            && !ops.contains(id)
            && !module.name(id).starts_with(b"llvm.")
    };
    let mut imports: Vec<_> = functions
        .iter()
        .flat_map(|function| &function.1)
        .copied()
        .filter(is_import)
        .collect();
    imports.sort_unstable();
    imports.dedup();
    let imports: FxHashMap<_, _> = imports
        .into_iter()
        .map(|id| (id, builder.string(module.name(id))))
        .collect();

    let stated_subobjects = program.subobjects()?;
    let old = old.filter(|_| stated_subobjects.is_empty());
    let mut everywhere = FeatureFlags::EMPTY;
    everywhere.set(
        FeatureFlags::RAYTRACING_TIER_1_1,
        counts_subobjects(validator) && old.is_some_and(subobjects::need_tier_1_1),
    );

    let shaders = program.shaders()?;
    let entries: FxHashMap<_, _> = shaders
        .filter_map(|(kind, entry)| Some((entry.function?, (kind, &entry.properties))))
        .collect();
    let layout = DataLayout::new(module);
    for (id, globals) in functions {
        let Some(needs) = needs.function(id) else {
            continue;
        };
        let entry = entries.get(&id).copied();
        let kind = entry.map_or(ShaderKind::LIBRARY, |entry| entry.0);
        let mut used: Vec<_> = globals
            .iter()
            .filter_map(|global| resources.get(global))
            .flatten()
            .collect();
        used.sort_unstable_by_key(|resource| resource.0);
        let mut function = build!(rdat::Function {
            name: builder.string(module.name(id)),
            unmangled_name: builder.string(crate::names::unmangled(module.name(id))),
            resources: array_or_none(&mut builder, used.iter().map(|resource| resource.1)),
            dependencies: array_or_none(
                &mut builder,
                globals
                    .iter()
                    .filter_map(|global| imports.get(global).copied())
            ),
            kind,
            features: needs.flags.features() | everywhere,
            stages: needs.stages,
            min_target: ShaderTarget::new(kind, needs.shader_model),
            stage_info: StageInfo::Other([u32::MAX]),
        });
        if let Some((_, properties)) = entry {
            let is_hit = matches!(kind, ShaderKind::ANY_HIT | ShaderKind::CLOSEST_HIT);
            let has_payload = is_hit || matches!(kind, ShaderKind::MISS | ShaderKind::CALLABLE);
            function.payload_size = properties
                .ray_payload_size
                .filter(|_| has_payload)
                .unwrap_or(0);
            function.attribute_size = properties
                .ray_attribute_size
                .filter(|_| is_hit)
                .unwrap_or(0);
            if let [least @ (1..), most, _] = properties.wave_sizes() {
                function.min_wave_lanes = least as u8;
                function.max_wave_lanes = if most == 0 { least } else { most } as u8;
            }
            if kind == ShaderKind::NODE && validator.at_least(1, 8) {
                let reached = references.of(id, true)?;
                let shared = group_shared_bytes(
                    module,
                    &layout,
                    reached.iter().map(|&global| &module[global]),
                );
                function
                    .flags
                    .set(EntryFlags::NODE_PROGRAM_ENTRY, properties.is_program_entry);
                function.stage_info =
                    StageInfo::Node(nodes::add(&mut builder, module, properties, shared));
            }
        }
        builder.record(function);
    }

    if validator.at_least(1, 4) {
        match old {
            Some(old) => subobjects::copy(&mut builder, old)?,
            None => subobjects::add(&mut builder, module, stated_subobjects),
        }
    }
    Ok(builder.finish())
}

fn add_resource(
    builder: &mut Builder,
    module: &Module,
    resource: &Resource,
    atomic64: bool,
) -> Ref<rdat::Resource> {
    let Resource { ty, binding, .. } = resource;
    let mut flags = ResourceFlags::EMPTY;
    if ty.class == ResourceClass::UAV {
        flags.set(ResourceFlags::COUNTER, ty.has_counter);
        flags.set(ResourceFlags::GLOBALLY_COHERENT, ty.globally_coherent);
        flags.set(ResourceFlags::REORDER_COHERENT, ty.reorder_coherent);
        flags.set(ResourceFlags::RASTERIZER_ORDERED, ty.rasterizer_ordered);
        flags.set(ResourceFlags::ATOMIC64_USE, atomic64);
    }
    let record = build!(rdat::Resource {
        class: ty.class,
        kind: ty.kind,
        id: binding.id,
        space: binding.space,
        lower_bound: binding.lower_bound,
        upper_bound: binding.upper_bound(),
        name: builder.string(&module[resource.name]),
        flags,
    });
    builder.record(record)
}

fn array_or_none<T: Item>(builder: &mut Builder, items: impl Iterator<Item = T>) -> Array<T> {
    let items: Vec<T> = items.collect();
    if items.is_empty() {
        Array::default()
    } else {
        builder.array(&items)
    }
}
