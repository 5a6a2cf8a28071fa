//! One run of one side, and the results in which two runs differ.

use super::Setup;
use super::number::{Class, NumberType};
use super::resources::{Key, Made, World};
use crate::diff::behaviour::{component_letter, layout};
use dxil_base::bail;
use dxil_container::{ResourceClass, ResourceKind, ShaderKind};
use dxil_exec::resource::{Bindings, Launch, MemoryId, Semantic, View};
use dxil_exec::{Executable, Host, Outcome, Wanted, Written};
use rustc_hash::FxHashSet;
use std::collections::BTreeMap;

const COUNT: NumberType = NumberType::new(Class::Unsigned, 4);

pub(super) struct Observation {
    pub side: usize,
    pub outcome: Outcome,
    pub bindings: Bindings<'static>,
    /// The UAVs that it reached for.
    pub written: BTreeMap<Key, View>,
    spoiled_bytes: FxHashSet<(MemoryId, usize)>,
    spoiled_outputs: FxHashSet<(usize, Semantic, usize)>,
}

/// One scalar of a shader's results.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    pub place: Place,
    pub ty: NumberType,
}

#[derive(Clone, Copy)]
pub(super) enum Place {
    Discard {
        invocation: usize,
    },
    /// `row` is among the setup's outputs.
    Output {
        invocation: usize,
        row: usize,
        column: usize,
    },
    Memory {
        key: Key,
        offsets: [usize; 2],
    },
    Counter(Key),
}

struct Supplier<'a, 'w> {
    setup: &'w Setup<'a>,
    world: &'w mut World,
    side: usize,
    written: BTreeMap<Key, View>,
}

impl Host for Supplier<'_, '_> {
    fn supply(&mut self, wanted: &Wanted, bindings: &mut Bindings<'_>) {
        if let Some(key) = self.setup.key(self.side, wanted.slot, wanted.resource)
            && let Some(view) = self.world.bind(
                self.setup,
                self.side,
                (wanted.slot, key, wanted.ty),
                bindings,
            )
            && view.class == ResourceClass::UAV
        {
            self.written.insert(key, view);
        }
    }
}

impl Observation {
    pub fn new(
        setup: &Setup<'_>,
        world: &mut World,
        side: usize,
        executable: &Executable<'_>,
        launch: &Launch,
    ) -> dxil_base::Result<Self> {
        let mut supplier = Supplier {
            setup,
            world,
            side,
            written: BTreeMap::new(),
        };
        let mut bindings = Bindings::new();
        let outcome = executable.run_with(&mut bindings, launch, &mut supplier)?;
        let (mut spoiled_bytes, mut spoiled_outputs) = (FxHashSet::default(), FxHashSet::default());
        for undefined in &outcome.undefined {
            match undefined.clone() {
                Written::Memory { memory, bytes } => {
                    spoiled_bytes.extend(bytes.map(|byte| (memory, byte)))
                }
                Written::Output {
                    invocation,
                    semantic,
                    column,
                } => _ = spoiled_outputs.insert((invocation, semantic, column)),
                _ => bail!("a result of an unknown kind is undefined"),
            }
        }
        Ok(Self {
            side,
            spoiled_bytes,
            spoiled_outputs,
            outcome,
            bindings,
            written: supplier.written,
        })
    }

    pub fn bytes<'s>(&'s self, key: Key, made: &'s Made) -> &'s [u8] {
        let view = self.written.get(&key);
        view.map_or(&made.bytes[self.side], |view| {
            self.bindings.bytes(view.memory)
        })
    }

    /// A cell's bits, unless it was left unwritten or belongs to a discarded pixel.
    pub fn read(&self, setup: &Setup<'_>, world: &World, cell: Cell) -> Option<u64> {
        match cell.place {
            Place::Discard { invocation } => {
                Some(self.outcome.emitted.get(invocation)?.is_discarded.into())
            }
            Place::Output {
                invocation,
                row,
                column,
            } => {
                let emitted = self
                    .outcome
                    .emitted
                    .get(invocation)
                    .filter(|emitted| !emitted.is_discarded)?;
                let name = setup.outputs[row].names[self.side].as_ref()?;
                emitted.outputs.get(name)?[column].map(|number| cell.ty.encode(number))
            }
            Place::Memory { key, offsets } => cell
                .ty
                .read(self.bytes(key, world.made.get(&key)?), offsets[self.side]),
            Place::Counter(key) => match self.written.get(&key).and_then(|view| view.counter) {
                Some(counter) => COUNT.read(self.bindings.bytes(counter), 0),
                None => Some(world.made.get(&key)?.first_count.into()),
            },
        }
    }

    /// Whether undefined behaviour has spoiled a cell.
    pub fn is_spoiled(&self, setup: &Setup<'_>, cell: Cell) -> bool {
        let (memory, start) = match cell.place {
            Place::Discard { .. } => return false,
            Place::Output {
                invocation,
                row,
                column,
            } => {
                let name = setup.outputs[row].names[self.side].clone();
                return name.is_some_and(|name| {
                    self.spoiled_outputs.contains(&(invocation, name, column))
                });
            }
            Place::Memory { key, offsets } => (
                self.written.get(&key).map(|view| view.memory),
                offsets[self.side],
            ),
            Place::Counter(key) => (self.written.get(&key).and_then(|view| view.counter), 0),
        };
        let is_spoiled =
            |byte| memory.is_some_and(|memory| self.spoiled_bytes.contains(&(memory, byte)));
        (start..start + cell.ty.size).any(is_spoiled)
    }
}

/// The results that both sides declare, and whose bits differ between two runs.
pub(super) fn unequal_cells(
    setup: &Setup<'_>,
    world: &World,
    both: &[Observation; 2],
) -> Vec<Cell> {
    let mut cells = Vec::new();
    let mut compare = |place, ty| {
        let cell = Cell { place, ty };
        if both[0].read(setup, world, cell) != both[1].read(setup, world, cell) {
            cells.push(cell);
        }
    };
    let [old, new] = both
        .each_ref()
        .map(|observation| &observation.outcome.emitted);
    for (invocation, (old, new)) in old
        .iter()
        .zip(new)
        .enumerate()
        .filter(|(_, (old, new))| old != new)
    {
        compare(
            Place::Discard { invocation },
            NumberType::new(Class::Bool, 4),
        );
        let rows = setup.outputs.iter().enumerate();
        for (row, output) in rows.filter(|(_, output)| output.names.iter().all(Option::is_some)) {
            for column in (0..4).filter(|_| !old.is_discarded && !new.is_discarded) {
                let ty = NumberType::of_component(output.element.component_type);
                compare(
                    Place::Output {
                        invocation,
                        row,
                        column,
                    },
                    ty,
                );
            }
        }
    }

    for (&key, made) in &world.made {
        let is_written = both
            .iter()
            .any(|observation| observation.written.contains_key(&key));
        if !is_written || (0..2).any(|side| setup.slot(side, key).is_none()) {
            continue;
        }
        compare(Place::Counter(key), COUNT);
        let (bytes, sizes) = (
            both.each_ref().map(|own| own.bytes(key, made)),
            made.record.sizes,
        );
        let is_laid_out_alike = made.bytes[0] == made.bytes[1];
        let records = bytes[0]
            .chunks(sizes[0].max(1))
            .zip(bytes[1].chunks(sizes[1].max(1)));
        for (index, _) in records
            .enumerate()
            .filter(|(_, (old, new))| old != new || !is_laid_out_alike)
        {
            for member in &made.record.members {
                if let [Some(old), Some(new)] = member.offsets {
                    let offsets = [
                        index * sizes[0] + old as usize,
                        index * sizes[1] + new as usize,
                    ];
                    compare(Place::Memory { key, offsets }, member.ty);
                }
            }
        }
    }
    cells
}

impl Cell {
    /// What it is part of, as far as a report tells results apart.
    pub fn output(&self) -> (Option<Key>, usize) {
        match self.place {
            Place::Discard { .. } => (None, 0),
            Place::Output { row, .. } => (None, 1 + row),
            Place::Memory { key, .. } => (Some(key), 0),
            Place::Counter(key) => (Some(key), 1),
        }
    }

    pub fn describe(&self, setup: &Setup<'_>, world: &World) -> String {
        match self.place {
            Place::Discard { invocation } => format!("pixel {invocation}"),
            Place::Output {
                invocation,
                row,
                column,
            } => {
                let what = if setup.stage == ShaderKind::PIXEL {
                    "pixel"
                } else {
                    "vertex"
                };
                format!(
                    "{}.{} of {what} {invocation}",
                    setup.outputs[row].label,
                    component_letter(column)
                )
            }
            Place::Counter(key) => format!("the counter of {}", world.made[&key].name),
            Place::Memory { key, offsets } => {
                describe_memory(setup, key, &world.made[&key], offsets[0], self.ty)
            }
        }
    }

    pub fn show(&self, bits: u64) -> String {
        match self.place {
            Place::Discard { .. } if bits == 0 => "kept".into(),
            Place::Discard { .. } => "discarded".into(),
            _ => self.ty.show(bits),
        }
    }
}

fn describe_memory(
    setup: &Setup<'_>,
    key: Key,
    made: &Made,
    offset: usize,
    ty: NumberType,
) -> String {
    let (name, size) = (&made.name, made.record.sizes[0].max(1));
    let (index, within) = (offset / size, offset % size);
    let fields = match key {
        Key::Bound { pair, .. } => setup.comparison.fields(pair)[0],
        Key::Heap(_) => None,
    };
    let channel = component_letter(within / ty.size);
    let (width, height) = (made.extent.width as usize, made.extent.height as usize);
    let texel = index / made.extent.samples as usize;
    match (
        made.kind,
        fields.and_then(|fields| layout::path_to(fields, within as u32)),
    ) {
        (ResourceKind::STRUCTURED_BUFFER, Some(path)) => format!("{name}[{index}]{path}"),
        (ResourceKind::STRUCTURED_BUFFER, None) => format!("byte {within} of {name}[{index}]"),
        (ResourceKind::TYPED_BUFFER | ResourceKind::TEXTURE_1D, _) => {
            format!("{name}[{index}].{channel}")
        }
        (
            ResourceKind::TEXTURE_2D | ResourceKind::TEXTURE_2D_MS | ResourceKind::TEXTURE_1D_ARRAY,
            _,
        ) => {
            format!("{name}[{}, {}].{channel}", texel % width, texel / width)
        }
        (kind, _) if kind.is_texture() => {
            let (x, row) = (texel % width, texel / width);
            format!("{name}[{x}, {}, {}].{channel}", row % height, row / height)
        }
        _ => format!("byte {offset} of {name}"),
    }
}
