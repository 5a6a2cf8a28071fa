//! What a thread knows of itself, and the inputs and outputs of vertices and pixels.

use super::{Lanes, Machine};
use crate::arithmetic::Denormals;
use crate::check::{Datum, Reason, Use};
use crate::code::{Address, Component, Element, Identity};
use crate::resource::Emitted;
use crate::{Outcome, Written};

/// The state of a batch that depends on its stage.
pub(super) struct Stage {
    pub launched: Lanes,
    pub helpers: Lanes,
    discarded: Lanes,
    /// The `SV_GroupID` of each group.
    groups: Vec<[u32; 3]>,
    /// By lane and then by row: each component that was written, and whether it is undefined.
    outputs: Vec<[Option<(f64, bool)>; 4]>,
}

impl Default for Stage {
    fn default() -> Self {
        Self {
            launched: Lanes::NONE,
            helpers: Lanes::NONE,
            discarded: Lanes::NONE,
            groups: Vec::new(),
            outputs: Vec::new(),
        }
    }
}

impl Machine<'_> {
    pub(super) fn start_stage(&mut self) {
        let (layout, launched) = (self.layout, self.schedule.active.clone());
        let items = layout.items_of(self.batch);
        let is_helper = |&lane: &usize| {
            let invocation = layout.invocations.get(items.start as usize + lane);
            invocation.is_none_or(|pixel| pixel.is_helper)
        };
        self.stage = Stage {
            helpers: match layout.is_pixel {
                true => launched.iter().filter(is_helper).collect(),
                false => Lanes::NONE,
            },
            launched,
            discarded: Lanes::NONE,
            groups: items.map_while(|item| layout.group_id(item)).collect(),
            outputs: vec![[None; 4]; layout.lanes * self.code.outputs.len()],
        };
    }

    #[inline(always)]
    pub(super) fn is_helper(&self, lane: usize) -> bool {
        self.stage.helpers.contains(lane)
    }

    pub(super) fn identify(&mut self, identity: Identity, output: Component) {
        let layout = self.layout;
        for lane in self.schedule.active.iter() {
            let group = || {
                let group = self.stage.groups.get(layout.item_in_batch(lane));
                group.copied().unwrap_or_default()
            };
            let number = match identity {
                Identity::Thread(axis) => layout.thread_id(group(), lane, axis.into()),
                Identity::Group(axis) => group()[usize::from(axis)],
                Identity::ThreadInGroup(axis) => layout.thread_in_group(lane)[usize::from(axis)],
                Identity::FlatThreadInGroup => layout.flat_thread_in_group(lane),
                Identity::Lane => (lane & (layout.wave_size - 1)) as u32,
                Identity::LaneCount => layout.wave_size as u32,
                Identity::IsHelper => self.is_helper(lane).into(),
            };
            self.registers.write(output, lane, u64::from(number).into());
        }
    }

    /// The position of a lane's row among all rows, if the element has that row.
    fn row(&self, element: Element, row: Component, lane: usize) -> Option<usize> {
        let row = self.registers.word(row, lane);
        (row < element.rows).then(|| (element.first_row + row) as usize)
    }

    pub(super) fn input(
        &mut self,
        element: Element,
        position: Option<u8>,
        row: Component,
        output: Component,
    ) {
        let (invocations, first) = (
            self.layout.invocations,
            self.layout.items_of(self.batch).start,
        );
        for lane in self.schedule.active.iter() {
            let Some(input) = self
                .row(element, row, lane)
                .map(|row| &self.code.inputs[row])
            else {
                self.registers
                    .write(output, lane, self.undefined(Reason::RowOutside, lane));
                continue;
            };
            let source = first as usize + position.map_or(lane, |at| lane & !3 | usize::from(at));
            // A helper that fills a quad is like the pixel above it, or else the quad's first.
            let sources = [source, source & !2, source & !3];
            let invocation = sources.into_iter().find_map(|at| invocations.get(at));
            let given = invocation.and_then(|invocation| invocation.inputs.get(&input.semantic));
            let number = given.map(|row| row[usize::from(element.column)]);
            let datum = Datum {
                bits: element
                    .scalar
                    .encode(number.or(input.default).unwrap_or(0.0)),
                shadow: self.registers.derived_shadow(&[row], lane),
            };
            self.registers.write(output, lane, datum);
        }
    }

    pub(super) fn output(&mut self, element: Element, row: Component, value: Component) {
        for lane in self.schedule.active.iter() {
            if self.is_helper(lane) {
                continue;
            }
            let Datum { bits, shadow } = self.registers.read(value, lane);
            let (scalar, event) = (element.scalar, self.event(lane));
            let (shadow, row_number) = (shadow.of_type(scalar), self.row(element, row, lane));
            let outside = self.undefined(Reason::RowOutside, lane).shadow;
            self.check_use(&[row], Use::Address, lane);
            match (&mut self.checker, row_number) {
                (Some(checker), Some(_)) => checker.uses(shadow, Use::Output, event),
                (Some(checker), None) => checker.uses(outside, Use::Address, event),
                (None, _) => {}
            }
            let number = match scalar {
                _ if scalar.is_float() => scalar.to_real(bits, Denormals::Preserve),
                _ if element.is_signed => scalar.to_signed(bits) as f64,
                _ => bits as f64,
            };
            if let Some(row) = row_number {
                let written = &mut self.stage.outputs[lane * self.code.outputs.len() + row];
                written[usize::from(element.column)] = Some((number, shadow.is_undefined()));
            }
        }
    }

    /// A discarded pixel goes on as a helper, for as long as its quad has a pixel to help.
    pub(super) fn discard(&mut self, condition: Component) -> Address {
        for lane in self.schedule.active.iter() {
            if !self.is_helper(lane) {
                self.check_use(&[condition], Use::Branch, lane);
                if self.registers.word(condition, lane) != 0 {
                    self.stage.helpers.insert(lane);
                    self.stage.discarded.insert(lane);
                }
            }
        }
        let is_useless = |&lane: &usize| (lane & !3..=lane | 3).all(|lane| self.is_helper(lane));
        let useless: Lanes = self.schedule.active.iter().filter(is_useless).collect();
        let ended = self.schedule.active.split_off_common(&useless);
        self.send(ended, self.code.end())
    }

    /// Adds what the vertices or pixels of the batch gave.
    pub fn emit(&self, outcome: &mut Outcome) {
        let (semantics, items) = (&self.code.outputs, self.layout.items_of(self.batch));
        if self.layout.invocations.is_empty() {
            return;
        }
        for (lane, invocation) in (items.start as usize..items.end as usize).enumerate() {
            let mut emitted = Emitted {
                is_discarded: self.stage.discarded.contains(lane),
                ..Emitted::default()
            };
            let rows = semantics
                .iter()
                .zip(&self.stage.outputs[lane * semantics.len()..]);
            for (semantic, row) in rows.filter(|_| !self.is_helper(lane)) {
                if row.iter().any(Option::is_some) {
                    let numbers = row.map(|written| written.map(|(number, _)| number));
                    emitted.outputs.insert(semantic.clone(), numbers);
                }
                for column in (0..4).filter(|&column| matches!(row[column], Some((_, true)))) {
                    outcome.undefined.push(Written::Output {
                        invocation,
                        semantic: semantic.clone(),
                        column,
                    });
                }
            }
            outcome.emitted.push(emitted);
        }
    }
}
