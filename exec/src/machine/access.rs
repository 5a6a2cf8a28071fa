//! Loads, stores, atomics and queries of buffers and textures.

use dxil_container::ResourceKind;

use super::descriptors::Recent;
use super::device::read_bits;
use super::{Device, Machine, Stop};
use crate::arithmetic::{Function, IntegerOperator, Scalar};
use crate::check::{Datum, Place, Reason, Shadow, Touch, Use};
use crate::code::{Access, Component, Update};
use crate::resource::{self, MemoryId, Typed, View};

/// The bytes in a row of a cbuffer.
const ROW: u64 = 16;

/// The bytes in the largest texel.
const TEXEL: usize = 32;

/// Where accesses to a buffer with no format start.
#[derive(Clone, Copy)]
pub(super) struct Addressing {
    /// The bytes that each of the two coordinates counts.
    strides: [u64; 2],
    /// The bits of an offset that are not below its alignment. The others are ignored.
    kept: u64,
}

impl Addressing {
    #[inline(always)]
    pub fn of(view: &View, scalar: Scalar) -> Self {
        Self {
            strides: match view.kind {
                ResourceKind::STRUCTURED_BUFFER => [view.stride.into(), 1],
                ResourceKind::CBUFFER => [ROW, 1],
                _ => [1, 0],
            },
            kept: !(scalar.size().min(4) as u64 - 1),
        }
    }

    #[inline(always)]
    pub fn start(self, x: u32, y: u32) -> usize {
        let start = u64::from(x) * self.strides[0] + u64::from(y) * self.strides[1];
        usize::try_from(start & self.kept).unwrap_or(usize::MAX)
    }
}

/// One lane's use of one resource.
struct Lane<'a, 'd, 'm> {
    index: usize,
    view: &'a View,
    /// Those after the handle.
    inputs: &'a [Component],
    outputs: &'a [Component],
    device: &'a mut Device<'d, 'm>,
}

impl Machine<'_> {
    pub(super) fn access(
        &mut self,
        access: Access,
        inputs: &[Component],
        outputs: &[Component],
        device: &mut Device<'_, '_>,
    ) -> Result<(), Stop> {
        if self.access_words(access, inputs, outputs, device)? {
            return Ok(());
        }
        if self.registers.has_shadows() {
            self.check_uniformity(inputs[0]);
        }
        let mut recent = Recent::NONE;
        for index in self.schedule.active.iter() {
            if access.writes() && self.is_helper(index) {
                let nothing = self.undefined(Reason::Helper, index);
                self.give(outputs, index, [0], nothing.shadow);
                continue;
            }
            let handle = self.registers.get(inputs[0], index);
            let lane = Lane {
                index,
                view: recent.get(handle, |handle| self.view(handle, device))?,
                inputs: &inputs[1..],
                outputs,
                device,
            };
            match access {
                Access::Load(scalar) if lane.view.kind.is_typed() => self.load_texel(scalar, lane),
                Access::Load(scalar) => self.load_scalars(scalar, lane),
                Access::Store(scalar) if lane.view.kind.is_typed() => {
                    self.store_texel(scalar, lane)
                }
                Access::Store(scalar) => self.store_scalars(scalar, lane),
                Access::Atomic(update) => self.update_resource(update, lane),
                Access::Count => self.count(lane),
                Access::Dimensions => self.dimensions(lane),
                Access::SamplePosition => self.sample_position(lane),
            }
            if self.registers.has_shadows() {
                self.check_address(access, inputs, outputs, index);
            }
        }
        device.check_journal()
    }

    /// An undefined address spoils what is loaded from it, and all memory if it is written.
    fn check_address(
        &mut self,
        access: Access,
        inputs: &[Component],
        outputs: &[Component],
        lane: usize,
    ) {
        let address = match access {
            Access::Store(_) => &inputs[..5],
            _ => inputs,
        };
        if access.writes() {
            return self.check_use(address, Use::Address, lane);
        }
        let shadow = self.registers.derived_shadow(address, lane);
        if shadow.is_undefined() {
            for &output in outputs {
                self.registers.set_shadow(output, lane, shadow);
            }
        }
    }

    pub(super) fn uniform_load(
        &mut self,
        scalar: Scalar,
        inputs: &[Component],
        outputs: &[Component],
        device: &mut Device<'_, '_>,
    ) -> Result<(), Stop> {
        let Some(first) = self.schedule.active.iter().next() else {
            return Ok(());
        };
        let all = std::mem::replace(&mut self.schedule.active, [first].into_iter().collect());
        let done = self.access(Access::Load(scalar), inputs, outputs, device);
        self.schedule.active = all;
        for &output in outputs
            .iter()
            .filter(|&&output| output != Component::UNUSED)
        {
            self.registers
                .broadcast(output, first, &self.schedule.active);
        }
        done
    }

    #[inline]
    pub(super) fn give<const N: usize>(
        &mut self,
        outputs: &[Component],
        lane: usize,
        values: [u64; N],
        shadow: Shadow,
    ) {
        for (&output, bits) in outputs.iter().zip(values) {
            self.registers.write(output, lane, Datum { bits, shadow });
        }
    }

    #[inline(always)]
    fn words<const N: usize>(&self, lane: &Lane<'_, '_, '_>, first: usize) -> [u32; N] {
        std::array::from_fn(|n| self.registers.word(lane.inputs[first + n], lane.index))
    }

    #[inline(always)]
    fn start(&self, lane: &Lane<'_, '_, '_>, scalar: Scalar) -> usize {
        let [x, y] = self.words(lane, 0);
        Addressing::of(lane.view, scalar).start(x, y)
    }

    #[inline(always)]
    fn load_scalars(&mut self, scalar: Scalar, lane: Lane<'_, '_, '_>) {
        let (start, size, memory) = (self.start(&lane, scalar), scalar.size(), lane.view.memory);
        for (position, &output) in lane.outputs.iter().enumerate() {
            if output != Component::UNUSED {
                let offset = start.saturating_add(position * size);
                let bits = lane.device.read(memory, offset, size);
                self.registers.set(output, lane.index, bits);
                if self.registers.has_shadows() {
                    let shadow = self.check_read(&lane, offset, size);
                    self.registers.set_shadow(output, lane.index, shadow);
                }
            }
        }
    }

    #[inline(always)]
    fn store_scalars(&mut self, scalar: Scalar, lane: Lane<'_, '_, '_>) {
        let (start, size, memory) = (self.start(&lane, scalar), scalar.size(), lane.view.memory);
        for (position, &value) in lane.inputs[4..].iter().enumerate() {
            let offset = start.saturating_add(position * size);
            let bits = self.registers.get(value, lane.index);
            if self.registers.has_shadows() {
                let shadow = self.registers.shadow(value, lane.index).of_type(scalar);
                self.check_write(&lane, offset, &bits.to_le_bytes()[..size], shadow);
            }
            lane.device.write(memory, offset, size, bits);
        }
    }

    fn load_texel(&mut self, scalar: Scalar, lane: Lane<'_, '_, '_>) {
        let [x, y, z, level] = self.words(&lane, 0);
        let offsets = self.words(&lane, 4).map(|offset: u32| offset as i32);
        let (memory, size) = (lane.view.memory, lane.view.format.size());
        let texture = Typed::new(lane.view, lane.device.bindings().bytes(memory));
        let place = texture.offset_coordinates([x, y, z], offsets);
        let texel = texture.load(place, level, scalar);
        let mut shadow = Shadow::default();
        if (self.registers.has_shadows() || lane.device.may_change(memory))
            && let Some(offset) = texture.offset(place, level)
        {
            for start in (0..size).step_by(8) {
                lane.device
                    .read(memory, offset + start, (size - start).min(8));
            }
            shadow = self.check_read(&lane, offset, size);
        }
        self.give(lane.outputs, lane.index, texel, Shadow::derived([shadow]));
    }

    fn texel_offset(&self, lane: &Lane<'_, '_, '_>, sample: u32) -> Option<usize> {
        let bytes = lane.device.bindings().bytes(lane.view.memory);
        Typed::new(lane.view, bytes).offset(self.words(lane, 0), sample)
    }

    fn store_texel(&mut self, scalar: Scalar, lane: Lane<'_, '_, '_>) {
        let [sample] = self.words(&lane, 3);
        let Some(offset) = self.texel_offset(&lane, sample) else {
            return;
        };
        let (format, values) = (lane.view.format, &lane.inputs[4..]);
        let value = |n: usize| values.get(n).copied().unwrap_or_default();
        let bits = [0, 1, 2, 3].map(|n| self.registers.get(value(n), lane.index));
        let mut texel = [0; TEXEL];
        let texel = &mut texel[..format.size().min(TEXEL)];
        format.store(texel, scalar, bits);
        if self.registers.has_shadows() {
            let kept = &values[..values.len().min(format.channels.into())];
            let shadow = self.registers.derived_shadow(kept, lane.index);
            self.check_write(&lane, offset, texel, shadow);
        }
        for (position, part) in texel.chunks(8).enumerate() {
            let bits = read_bits(part, 0, part.len()).unwrap_or_default();
            (lane.device).write(lane.view.memory, offset + position * 8, part.len(), bits);
        }
    }

    fn update_resource(&mut self, update: Update, lane: Lane<'_, '_, '_>) {
        let offset = match lane.view.kind.is_typed() {
            true => self.texel_offset(&lane, 0),
            false => Some(self.start(&lane, update.scalar())),
        };
        let operands = [3, 4].map(|n| self.registers.get(lane.inputs[n], lane.index));
        let place = offset.map(|offset| (lane.view.memory, offset));
        self.update_at(place, update, operands, lane);
    }

    /// An increment gives the count before it, and a decrement the count after it.
    fn count(&mut self, lane: Lane<'_, '_, '_>) {
        let [increment] = self.words(&lane, 0);
        let change = increment as i8 as u32;
        let add = Update::Combine(Function::integer(IntegerOperator::Add, Scalar::I32));
        let (output, index) = (lane.outputs[0], lane.index);
        let place = lane.view.counter.map(|counter| (counter, 0));
        self.update_at(place, add, [change.into(), 0], lane);
        if (change as i32) < 0 {
            let after = self.registers.word(output, index).wrapping_add(change);
            self.registers.set(output, index, after.into());
        }
    }

    fn update_at(
        &mut self,
        place: Option<(MemoryId, usize)>,
        update: Update,
        [value, expected]: [u64; 2],
        lane: Lane<'_, '_, '_>,
    ) {
        let (size, output) = (update.scalar().size(), lane.outputs[0]);
        let place = place.filter(|&(memory, offset)| holds(lane.device, memory, offset, size));
        let Some((memory, offset)) = place else {
            let nothing = self.undefined(Reason::AtomicOutside, lane.index);
            return self.registers.write(output, lane.index, nothing);
        };
        let bits = lane.device.read(memory, offset, size);
        (lane.device).write(memory, offset, size, update.apply(bits, value, expected));
        let (event, mut shadow) = (self.event(lane.index), Shadow::default());
        if let Some(checker) = &mut self.checker {
            let place = Place::resource(memory, offset, size);
            checker.touch(place, Touch::atomic(update, output), event);
            shadow = checker.stored(place);
        }
        self.registers
            .write(output, lane.index, Datum { bits, shadow });
    }

    fn dimensions(&mut self, lane: Lane<'_, '_, '_>) {
        let ([mip], view) = (self.words(&lane, 0), lane.view);
        let bytes = lane.device.bindings().bytes(view.memory);
        let dimensions = match view.kind {
            kind if kind.is_typed() => Typed::new(view, bytes).dimensions(mip),
            ResourceKind::STRUCTURED_BUFFER => {
                let elements = bytes.len() / view.stride.max(1) as usize;
                [elements as u32, view.stride, 0, 0]
            }
            _ => [bytes.len() as u32, 0, 0, 0],
        };
        let dimensions = dimensions.map(u64::from);
        self.give(lane.outputs, lane.index, dimensions, Shadow::default());
    }

    fn sample_position(&mut self, lane: Lane<'_, '_, '_>) {
        let [sample] = self.words(&lane, 0);
        let position = resource::sample_position(lane.view.extent.samples, sample);
        let position = position.map(|side| side.to_bits().into());
        self.give(lane.outputs, lane.index, position, Shadow::default());
    }

    fn check_read(&mut self, lane: &Lane<'_, '_, '_>, offset: usize, size: usize) -> Shadow {
        let (event, memory) = (self.event(lane.index), lane.view.memory);
        let is_writable = lane.view.class == dxil_container::ResourceClass::UAV;
        match &mut self.checker {
            Some(checker) if is_writable && holds(lane.device, memory, offset, size) => {
                let place = Place::resource(memory, offset, size);
                checker.touch(place, Touch::Read, event);
                checker.stored(place)
            }
            _ => Shadow::default(),
        }
    }

    fn check_write(&mut self, lane: &Lane<'_, '_, '_>, offset: usize, new: &[u8], shadow: Shadow) {
        let (event, memory) = (self.event(lane.index), lane.view.memory);
        let bytes = lane.device.bindings().bytes(memory);
        let old = bytes.get(offset..).and_then(|rest| rest.get(..new.len()));
        if let (Some(checker), Some(old)) = (&mut self.checker, old) {
            let place = Place::resource(memory, offset, new.len());
            let changes = old != new;
            checker.touch(place, Touch::Write { changes }, event);
            checker.uses(shadow, Use::Output, event);
            // A resource holds no more than its bits.
            checker.store(place, Shadow::derived([shadow]));
        }
    }
}

fn holds(device: &Device<'_, '_>, memory: MemoryId, offset: usize, size: usize) -> bool {
    offset.saturating_add(size) <= device.bindings().bytes(memory).len()
}
