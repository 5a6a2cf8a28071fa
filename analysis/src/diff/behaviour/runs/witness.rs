//! The pipeline file that shows a difference.

use super::Setup;
use super::observation::{Cell, Observation, Place};
use super::resources::{Key, World};
use dxil_exec::pipeline::{Pipeline, Tolerance};
use dxil_exec::resource::{Bindings, Launch, View};
use dxil_shader::unmangled;
use std::collections::BTreeMap;

pub(super) struct Witness {
    pub text: String,
    /// Whether the new shader finds in it what it was run with. It may want other bytes in a slot.
    pub serves_both: bool,
}

/// Expects the old side's results of the outputs that hold these cells.
pub(super) fn write(
    setup: &Setup<'_>,
    world: &mut World,
    launches: &[Launch; 2],
    old: &Observation,
    cells: &[Cell],
) -> Witness {
    let (bindings, views, serves_both) = bind_both(setup, world);
    let mut launch = launches[0].clone();
    if let (Launch::Invocations(all), Launch::Invocations(of_new)) = (&mut launch, &launches[1]) {
        for (invocation, of_new) in all.iter_mut().zip(of_new) {
            for (name, value) in &of_new.inputs {
                invocation.inputs.entry(name.clone()).or_insert(*value);
            }
        }
    }
    let program = setup.comparison.programs[0];
    let entry = program
        .main_entry_point()
        .map(|entry| unmangled(&program.module()[entry.name]));
    let entry = String::from_utf8_lossy(entry.unwrap_or_default());
    let mut pipeline = Pipeline::describe(setup.stage, &entry, &bindings, &launch);
    let emitted = &old.outcome.emitted;
    for cell in cells {
        match cell.place {
            Place::Discard { .. } => pipeline.expect_discards(emitted),
            Place::Output { row, .. } => {
                if let Some(name) = &setup.outputs[row].names[0] {
                    pipeline.expect_output(name, emitted, Tolerance::Exact);
                }
            }
            Place::Memory { key, .. } => {
                if let Some(view) = views.get(&key) {
                    pipeline.expect_memory(
                        view.memory,
                        old.bytes(key, &world.made[&key]),
                        Tolerance::Exact,
                    );
                }
            }
            Place::Counter(key) => {
                if let Some(counter) = views.get(&key).and_then(|view| view.counter)
                    && let Some(count) = old.read(setup, world, *cell)
                {
                    pipeline.expect_memory(
                        counter,
                        &(count as u32).to_le_bytes(),
                        Tolerance::Exact,
                    );
                }
            }
        }
    }
    Witness {
        text: pipeline.to_yaml(),
        serves_both: serves_both && setup.group_sizes[0] == setup.group_sizes[1],
    }
}

/// The slots of both sides in one set of bindings, the old side's views, and whether all fitted.
fn bind_both(
    setup: &Setup<'_>,
    world: &mut World,
) -> (Bindings<'static>, BTreeMap<Key, View>, bool) {
    let mut bindings = Bindings::new();
    let (mut views, mut keys) = (BTreeMap::new(), BTreeMap::new());
    let mut serves_both = true;
    for side in 0..2 {
        // A pipeline must bind all that a shader declares, whether or not this input reaches it.
        let declared = (0..setup.comparison.pairing.resources.len()).filter_map(|pair| {
            let key = Key::Bound { pair, element: 0 };
            Some((
                setup.slot(side, key)?,
                (key, setup.declared(side, pair)?.ty),
            ))
        });
        let mut wanted: BTreeMap<_, _> = declared.collect();
        // What only the other side reached for may be where the results differ.
        for &(key, ty) in world.asked[1 - side].values() {
            wanted.extend(
                setup
                    .slot(side, key)
                    .filter(|slot| !wanted.contains_key(slot))
                    .map(|slot| (slot, (key, ty))),
            );
        }
        wanted.extend(world.asked[side].clone());
        for (slot, (key, ty)) in wanted {
            let is_laid_out_alike = world
                .made
                .get(&key)
                .is_none_or(|made| made.bytes[0] == made.bytes[1]);
            if let Some(&held) = keys.get(&slot) {
                serves_both &= held == key && is_laid_out_alike;
                continue;
            }
            keys.insert(slot, key);
            match views.get(&key) {
                _ if (0..2).all(|side| setup.static_sampler(side, key).is_some()) => {}
                Some(&view) if is_laid_out_alike => {
                    let mut view: View = view;
                    view.class = ty.register_class();
                    bindings.bind(slot, view);
                }
                _ => {
                    let view = world.bind(setup, side, (slot, key, ty), &mut bindings);
                    views.extend(view.filter(|_| side == 0).map(|view| (key, view)));
                }
            }
        }
    }
    (bindings, views, serves_both)
}
