//! Sampling and gathering.

use super::descriptors::Recent;
use super::{Device, Machine, Stop};
use crate::Precision;
use crate::code::{Component, Sampled, Sampling};
use crate::resource::{Lod, Sample, Typed};

impl Machine<'_> {
    pub(super) fn sample(
        &mut self,
        sampling: Sampling,
        inputs: &[Component],
        outputs: &[Component],
        device: &mut Device<'_, '_>,
    ) -> Result<(), Stop> {
        if self.registers.has_shadows() {
            self.check_uniformity(inputs[0]);
            self.check_uniformity(inputs[1]);
        }
        let (mut views, mut samplers) = (Recent::NONE, Recent::NONE);
        for lane in self.schedule.active.iter() {
            let [texture, sampler] = [0, 1].map(|n| self.registers.get(inputs[n], lane));
            let view = views.get(texture, |handle| self.view(handle, device))?;
            let sampler = samplers.get(sampler, |handle| self.sampler(handle, device))?;
            if device.may_change(view.memory) {
                return Err(Stop::NeedsBindings);
            }
            let texture = Typed::new(view, device.bindings().bytes(view.memory));
            let sample = self.operands(sampling, &inputs[2..], lane);
            let scalar = sampling.scalar;
            let texel = match sampling.result {
                Sampled::Filtered => texture.sample(sampler, &sample, scalar),
                Sampled::Gathered { channel } => {
                    texture.gather(sampler, &sample, channel.into(), scalar)
                }
                Sampled::GatheredRaw => texture.gather_raw(sampler, &sample, scalar),
                Sampled::LevelOfDetail { is_clamped } => {
                    let lod = texture.level_of_detail(sampler, &sample, is_clamped);
                    [lod.to_bits().into(); 4]
                }
            };
            let shadow = self.registers.derived_shadow(inputs, lane);
            self.give(outputs, lane, texel, shadow);
        }
        Ok(())
    }

    fn operands(&self, sampling: Sampling, inputs: &[Component], lane: usize) -> Sample {
        let mut words = inputs.iter().map(|&input| self.registers.word(input, lane));
        let mut word = || words.next().unwrap_or_default();
        let coordinates = [(); 4].map(|()| f32::from_bits(word()));
        let offsets = [(); 3].map(|()| word() as i32);
        let mut floats = || [(); 3].map(|()| f32::from_bits(word()));
        let ([level, clamp, compared], across, down) = (floats(), floats(), floats());
        let (lod, bias) = match sampling.has_gradients {
            true => (Lod::Gradients(across, down), level),
            false => (Lod::Level(level), 0.0),
        };
        let plain = Sample::at(coordinates);
        Sample {
            offsets,
            lod,
            bias,
            clamp: if sampling.has_clamp {
                clamp
            } else {
                plain.clamp
            },
            compare: sampling.compares.then_some(compared),
            is_exact: self.executable.options.precision != Precision::Declared,
            ..plain
        }
    }
}
