//! Loads, stores, atomics, samples and queries of resources.

use dxil_base::{Result, bail, error};
use dxil_bitcode::ir::Value;
use dxil_shader::ops::{AtomicOp, Call, Operand, Operands};
use smallvec::smallvec;

use super::operation::{selector, unexpected};
use super::wave::{ACROSS, DOWN};
use super::{Components, Lowering};
use crate::arithmetic::{Function, IntegerOperator, Scalar};
use crate::code::{Access, Action, Component, Sampled, Sampling, Update};

const ZERO: Component = Component::ZERO;

impl Lowering<'_> {
    pub(super) fn access(&mut self, call: Call<'_>) -> Result<Components> {
        let handle = self.optional(call.handle())?;
        let [x, y, z] = match call {
            Call::CBufferLoad(load) => [ZERO, self.single(load.byte_offset())?, ZERO],
            Call::CBufferLoadLegacy(load) => [self.single(load.row())?, ZERO, ZERO],
            _ if call.coordinates().is_empty() => {
                let within = self.optional(call.element_offset())?;
                [self.optional(call.index())?, within, ZERO]
            }
            _ => self.padded(call.coordinates())?,
        };
        let result = match call {
            Call::BufferUpdateCounter(update) => {
                let inputs = [handle, self.single(update.increment())?];
                let counter = Update::Exchange(Scalar::I32);
                self.atomic(Action::Access(Access::Count), counter, &inputs)
            }
            Call::AtomicBinOp(_) | Call::AtomicCompareExchange(_) => {
                let update = update_of(call, self.scalar_of(call.ty)?)?;
                let value = self.optional(call.new_value())?;
                let expected = self.optional(call.compare_value())?;
                let inputs = [handle, x, y, z, value, expected];
                self.atomic(Action::Access(Access::Atomic(update)), update, &inputs)
            }
            _ if call.ty == self.module.common.void => {
                self.store_to_resource(call, [handle, x, y, z])?;
                return Ok(Components::new());
            }
            _ => return self.load_from_resource(call, [handle, x, y, z]),
        };
        Ok(smallvec![result])
    }

    /// Zero stands for the operands that are lacking.
    fn padded<const N: usize>(&mut self, operands: Operands<'_>) -> Result<[Component; N]> {
        let mut padded = [ZERO; N];
        for (component, operand) in padded.iter_mut().zip(operands) {
            *component = self.optional(Some(operand))?;
        }
        Ok(padded)
    }

    /// The type that a scalar has in a resource. Minimum precision takes 32 bits in a buffer that
    /// has no format.
    fn stored_type(&self, call: Call<'_>, scalar: Scalar) -> Scalar {
        let is_typed = |handle: Operand<'_>| {
            let known = self
                .program
                .handles()
                .of(self.frame.function, handle.into());
            known.is_some_and(|handle| handle.ty.is_some_and(|ty| ty.kind.is_typed()))
        };
        match scalar {
            _ if self.has_native_halves || scalar.bits() != 16 => scalar,
            _ if call.handle().is_some_and(is_typed) => scalar,
            Scalar::F16 => Scalar::F32,
            _ => Scalar::I32,
        }
    }

    fn load_from_resource(&mut self, call: Call<'_>, place: [Component; 4]) -> Result<Components> {
        let is_cbuffer = matches!(call, Call::CBufferLoad(_) | Call::CBufferLoadLegacy(_));
        let scalar = self.first_scalar(call.ty)?;
        let length = self.leaves(call.ty)?.len() - usize::from(!is_cbuffer);
        self.charge(length)?;
        let count = masked_count(call, length)?;
        let level = match call {
            Call::TextureLoad(load) => self.optional(Some(load.mip_level_or_sample()))?,
            _ => ZERO,
        };
        let offsets: [Component; 3] = self.padded(call.offsets())?;

        let stored = self.stored_type(call, scalar);
        let loaded: Components = (0..count).map(|_| self.fresh(stored)).collect();
        let inputs = [&place[..], &[level], &offsets].concat();
        self.emit(Action::Access(Access::Load(stored)), &inputs, &loaded);
        let resized = loaded.iter().map(|&part| self.resize(part, stored, scalar));
        let mut result: Components = resized.collect();
        result.resize(length, Component::UNDEF);
        if !is_cbuffer {
            result.push(self.fully_mapped());
        }
        Ok(result)
    }

    /// The status of every access, since no resource is tiled.
    fn fully_mapped(&mut self) -> Component {
        self.constant(1)
    }

    fn store_to_resource(&mut self, call: Call<'_>, place: [Component; 4]) -> Result<()> {
        let operands = call.value().into_iter().chain(call.values());
        let operands: Vec<Value> = operands.map(Value::from).collect();
        let Some(&first) = operands.first() else {
            bail!("the operation must have a result");
        };
        let scalar = self.scalar_of_value(first)?;
        let stored = self.stored_type(call, scalar);
        let sample = match call {
            Call::TextureStoreSample(store) => self.optional(Some(store.sample_index()))?,
            _ => ZERO,
        };
        let mut values = Components::new();
        for operand in operands {
            values.extend(self.value(operand)?);
        }
        let mut inputs = [&place[..], &[sample]].concat();
        for &value in &values[..masked_count(call, values.len())?] {
            inputs.push(self.resize(value, scalar, stored));
        }
        self.emit(Action::Access(Access::Store(stored)), &inputs, &[]);
        Ok(())
    }

    pub(super) fn query(&mut self, call: Call<'_>) -> Result<Components> {
        let (access, operand, result, count) = match call {
            Call::CalculateLod(_) => return self.sample(call),
            Call::CheckAccessFullyMapped(_) => return Ok(smallvec![self.fully_mapped()]),
            // A pixel has one sample, at its centre.
            Call::RenderTargetGetSampleCount(_) => return Ok(smallvec![self.constant(1)]),
            Call::RenderTargetGetSamplePosition(_) => return Ok(smallvec![ZERO; 2]),
            Call::GetDimensions(ask) => (Access::Dimensions, ask.mip_level(), Scalar::I32, 4),
            Call::Texture2DMSGetSamplePosition(ask) => {
                (Access::SamplePosition, ask.index(), Scalar::F32, 2)
            }
            _ => return unexpected(call),
        };
        let inputs = [self.optional(call.handle())?, self.optional(Some(operand))?];
        let outputs: Components = (0..count).map(|_| self.fresh(result)).collect();
        self.emit(Action::Access(access), &inputs, &outputs);
        Ok(outputs)
    }

    pub(super) fn sample(&mut self, call: Call<'_>) -> Result<Components> {
        let result = match (call, call.channel()) {
            (Call::CalculateLod(lod), _) => Sampled::LevelOfDetail {
                is_clamped: selector(lod.clamped())? != 0,
            },
            (Call::TextureGatherRaw(_), _) => Sampled::GatheredRaw,
            (_, Some(channel)) => Sampled::Gathered {
                channel: selector(channel)? as u8,
            },
            _ => Sampled::Filtered,
        };
        let is_implicit = call.operation().is_some_and(|sample| sample.is_gradient);
        let sampling = Sampling {
            result,
            scalar: self.first_scalar(call.ty)?,
            has_gradients: is_implicit || !call.ddx().is_empty(),
            has_clamp: call.clamp().is_some_and(|clamp| !clamp.is_undef()),
            compares: call.compare_value().is_some(),
        };
        let handles = [call.handle(), call.sampler()];
        let mut inputs = vec![self.optional(handles[0])?, self.optional(handles[1])?];
        let coordinates: [Component; 4] = self.padded(call.coordinates())?;
        inputs.extend(coordinates);
        inputs.extend(self.padded::<3>(call.offsets())?);
        for operand in [
            call.lod().or(call.bias()),
            call.clamp(),
            call.compare_value(),
        ] {
            inputs.push(self.optional(operand)?);
        }
        for (given, axis) in [(call.ddx(), ACROSS), (call.ddy(), DOWN)] {
            let mut gradient: [Component; 3] = self.padded(given)?;
            for (change, coordinate) in gradient.iter_mut().zip(coordinates) {
                if is_implicit && self.known(coordinate).is_none() {
                    *change = self.derivative(coordinate, Scalar::F32, axis, 0);
                }
            }
            inputs.extend(gradient);
        }

        let has_texel = !matches!(result, Sampled::LevelOfDetail { .. });
        let count = if has_texel { 4 } else { 1 };
        let mut outputs: Components = (0..count).map(|_| self.fresh(sampling.scalar)).collect();
        self.emit(Action::Sample(sampling), &inputs, &outputs);
        if has_texel {
            outputs.push(self.fully_mapped());
        }
        Ok(outputs)
    }
}

/// How many of the first `length` components an access touches.
fn masked_count(call: Call<'_>, length: usize) -> Result<usize> {
    let Some(mask) = call.mask() else {
        return Ok(length);
    };
    let mask = selector(mask)?;
    let count = 32 - mask.leading_zeros();
    let is_load = matches!(call, Call::RawBufferLoad(_));
    if !is_load && count != mask.count_ones() {
        bail!("a store's mask has a gap");
    }
    Ok(length.min(count as usize))
}

fn update_of(call: Call<'_>, scalar: Scalar) -> Result<Update> {
    let Call::AtomicBinOp(atomic) = call else {
        return Ok(Update::CompareExchange(scalar));
    };
    let operator = match AtomicOp(selector(atomic.op())?) {
        AtomicOp::EXCHANGE => return Ok(Update::Exchange(scalar)),
        AtomicOp::ADD => IntegerOperator::Add,
        AtomicOp::AND => IntegerOperator::And,
        AtomicOp::OR => IntegerOperator::Or,
        AtomicOp::XOR => IntegerOperator::Xor,
        AtomicOp::IMIN => IntegerOperator::SMin,
        AtomicOp::IMAX => IntegerOperator::SMax,
        AtomicOp::UMIN => IntegerOperator::UMin,
        AtomicOp::UMAX => IntegerOperator::UMax,
        op => return Err(error!("there is no atomic operation {op}")),
    };
    Ok(Update::Combine(Function::integer(operator, scalar)))
}
