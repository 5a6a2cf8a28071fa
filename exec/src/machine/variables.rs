//! Loads, stores and atomics on local, groupshared and constant memory.

use super::Machine;
use super::device::{read_bits, write_bits};
use crate::arithmetic::Scalar;
use crate::check::{Datum, Place, Reason, Shadow, Spot, Touch, Use};
use crate::code::{Component, Space, Update};

/// Bytes within a variable.
#[derive(Clone, Copy)]
struct Location {
    space: Space,
    /// In the memory of its space.
    offset: usize,
    size: usize,
}

impl Machine<'_> {
    #[inline(always)]
    fn spot(&self, pointer: Component, lane: usize) -> Spot {
        let bits = self.registers.get(pointer, lane);
        Spot {
            variable: (bits >> 32) as u32,
            offset: bits as u32,
        }
    }

    /// None if it is out of bounds.
    #[inline(always)]
    fn locate(&self, spot: Spot, scalar: Scalar, lane: usize) -> Option<Location> {
        let (variable, size) = (
            self.code.variables.get(spot.variable as usize)?,
            scalar.size(),
        );
        if u64::from(spot.offset) + size as u64 > variable.size.into() {
            return None;
        }
        let space = variable.space;
        let of_lane = match space {
            Space::Local => lane * self.code.image(space).bytes.len(),
            _ => 0,
        };
        Some(Location {
            space,
            offset: of_lane + (variable.start + spot.offset) as usize,
            size,
        })
    }

    #[inline(always)]
    fn read(&self, location: Location) -> u64 {
        let bytes = match self.memories.get(location.space as usize) {
            Some(memory) => memory,
            None => &self.code.image(location.space).bytes,
        };
        read_bits(bytes, location.offset, location.size).unwrap_or_default()
    }

    #[inline(always)]
    fn write(&mut self, location: Location, bits: u64) {
        if let Some(memory) = self.memories.get_mut(location.space as usize) {
            write_bits(memory, location.offset, location.size, bits);
        }
    }

    pub(super) fn load(&mut self, scalar: Scalar, pointer: Component, output: Component) {
        for lane in self.schedule.active.iter() {
            let spot = self.spot(pointer, lane);
            let location = self.locate(spot, scalar, lane);
            let bits = location.map_or(0, |location| self.read(location));
            self.registers.set(output, lane, bits & scalar.mask());
            if self.registers.has_shadows() {
                let of_pointer = self.registers.derived_shadow(&[pointer], lane);
                let shadow = match self.loaded_shadow(spot, location, Touch::Read, lane) {
                    _ if of_pointer.is_undefined() => of_pointer,
                    shadow => shadow,
                };
                self.registers.set_shadow(output, lane, shadow);
            }
        }
    }

    pub(super) fn store(&mut self, scalar: Scalar, pointer: Component, value: Component) {
        for lane in self.schedule.active.iter() {
            let spot = self.spot(pointer, lane);
            let location = self.locate(spot, scalar, lane);
            if self.registers.has_shadows() {
                self.check_use(&[pointer], Use::Address, lane);
                self.check_store(spot, location, self.registers.read(value, lane), lane);
            }
            if let Some(location) = location {
                self.write(location, self.registers.get(value, lane));
            }
        }
    }

    pub(super) fn atomic(&mut self, update: Update, inputs: &[Component], output: Component) {
        for lane in self.schedule.active.iter() {
            let spot = self.spot(inputs[0], lane);
            let location = self.locate(spot, update.scalar(), lane);
            let old = location.map_or(0, |location| self.read(location));
            let [value, expected] = [1, 2].map(|n| self.registers.get(inputs[n], lane));
            if let Some(location) = location {
                self.write(location, update.apply(old, value, expected));
            }
            self.registers.set(output, lane, old);
            if self.registers.has_shadows() {
                self.check_atomic(update, spot, location, inputs, output, lane);
            }
        }
    }

    fn loaded_shadow(
        &mut self,
        spot: Spot,
        location: Option<Location>,
        touch: Touch,
        lane: usize,
    ) -> Shadow {
        let event = self.event(lane);
        let reason = match (location, &mut self.checker) {
            (Some(location), Some(checker)) => {
                let place = location.place(spot);
                checker.touch(place, touch, event);
                if checker.is_initialised(place) {
                    return checker.stored(place);
                }
                Reason::Uninitialised(spot)
            }
            _ => Reason::OutOfBounds(spot),
        };
        self.undefined(reason, lane).shadow
    }

    fn check_store(&mut self, spot: Spot, location: Option<Location>, new: Datum, lane: usize) {
        let event = self.event(lane);
        let old = location.map(|location| self.read(location));
        match (location, &mut self.checker) {
            (Some(location), Some(checker)) => {
                let place = location.place(spot);
                let changes = old != Some(new.bits) || !checker.is_initialised(place);
                checker.touch(place, Touch::Write { changes }, event);
                checker.store(place, new.shadow);
            }
            (None, Some(checker)) => checker.writes_outside(spot, event),
            (_, None) => {}
        }
    }

    fn check_atomic(
        &mut self,
        update: Update,
        spot: Spot,
        location: Option<Location>,
        inputs: &[Component],
        output: Component,
        lane: usize,
    ) {
        self.check_use(&inputs[..1], Use::Address, lane);
        let old = self.loaded_shadow(spot, location, Touch::atomic(update, output), lane);
        self.registers.set_shadow(output, lane, old);
        let brought = self.registers.derived_shadow(&inputs[1..], lane);
        let new = match update {
            Update::Exchange(_) => brought,
            _ => Shadow::derived([old, brought]),
        };
        let event = self.event(lane);
        match (location, &mut self.checker) {
            (Some(location), Some(checker)) => checker.store(location.place(spot), new),
            (None, Some(checker)) => checker.writes_outside(spot, event),
            (_, None) => {}
        }
    }
}

impl Location {
    fn place(self, spot: Spot) -> Place {
        Place::variable(self.space, spot, self.offset, self.size)
    }
}
