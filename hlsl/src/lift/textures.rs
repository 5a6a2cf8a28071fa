//! Textures and typed buffers: loads, stores, samples, gathers and sizes.

use super::buffers::STATUS;
use super::handles::Handle;
use super::{Lifted, Lifter, Parts, calls::unsupported};
use crate::graph::{Effect, NodeId, Nodes, Op};
use crate::types::{Scalar, Ty};
use dxil_base::Result;
use dxil_container::ResourceKind as Kind;
use dxil_shader::ops::{Call, OpCall, Operand};
use smallvec::smallvec;

/// The axes along which it is filtered.
fn axis_count(kind: Kind) -> usize {
    match kind {
        Kind::TEXTURE_1D | Kind::TEXTURE_1D_ARRAY | Kind::TYPED_BUFFER => 1,
        Kind::TEXTURE_3D | Kind::TEXTURE_CUBE | Kind::TEXTURE_CUBE_ARRAY => 3,
        _ => 2,
    }
}

fn is_cube(kind: Kind) -> bool {
    matches!(kind, Kind::TEXTURE_CUBE | Kind::TEXTURE_CUBE_ARRAY)
}

pub fn coordinate_count(kind: Kind) -> usize {
    let arrays = [
        Kind::TEXTURE_1D_ARRAY,
        Kind::TEXTURE_2D_ARRAY,
        Kind::TEXTURE_2D_MS_ARRAY,
        Kind::TEXTURE_CUBE_ARRAY,
        Kind::FEEDBACK_TEXTURE_2D_ARRAY,
    ];
    axis_count(kind) + usize::from(arrays.contains(&kind))
}

/// How many extents `GetDimensions` gives.
pub fn size_count(kind: Kind) -> usize {
    coordinate_count(kind) - usize::from(is_cube(kind))
}

const GATHERS: [&str; 4] = ["Gather", "GatherGreen", "GatherBlue", "GatherAlpha"];
const COMPARING_GATHERS: [&str; 4] = [
    "GatherCmp",
    "GatherCmpGreen",
    "GatherCmpBlue",
    "GatherCmpAlpha",
];

impl Lifter<'_, '_> {
    pub(super) fn texture_operation(&mut self, call: Call) -> Result<Lifted> {
        let float2 = Ty::FLOAT.with_width(2);
        Ok(match call {
            Call::CheckAccessFullyMapped(check) => {
                let status = self.operand(check.status())?;
                self.graph
                    .pure(Op::Call("CheckAccessFullyMapped"), Ty::BOOL, &[status])
                    .into()
            }
            Call::RenderTargetGetSampleCount(_) => self
                .graph
                .pure(Op::Call("GetRenderTargetSampleCount"), Ty::UINT, &[])
                .into(),
            Call::RenderTargetGetSamplePosition(get) => {
                let index = self.operand(get.index())?;
                let position =
                    self.graph
                        .pure(Op::Call("GetRenderTargetSamplePosition"), float2, &[index]);
                self.parts_of(position)
            }
            Call::Texture2DMSGetSamplePosition(get) => {
                let args = [self.handle(get.handle())?.place, self.operand(get.index())?];
                let position = self
                    .graph
                    .pure(Op::Method("GetSamplePosition"), float2, &args);
                self.parts_of(position)
            }
            Call::GetDimensions(get) => self.dimensions(get.handle(), get.mip_level())?,
            Call::CalculateLod(lod) => {
                let (texture, sampler) = (self.handle(lod.handle())?, self.handle(lod.sampler())?);
                let location = self.vector(lod.coordinates(), axis_count(texture.ty.kind))?;
                let name = if self.required_constant(lod.clamped())? != 0 {
                    "CalculateLevelOfDetail"
                } else {
                    "CalculateLevelOfDetailUnclamped"
                };
                self.graph
                    .effect(
                        Effect::Convergent,
                        Op::Method(name),
                        Ty::FLOAT,
                        &[texture.place, sampler.place, location],
                    )
                    .into()
            }
            Call::WriteSamplerFeedback(write) => {
                self.write_feedback(&call, write.sampled_texture())?
            }
            Call::WriteSamplerFeedbackBias(write) => {
                self.write_feedback(&call, write.sampled_texture())?
            }
            Call::WriteSamplerFeedbackLevel(write) => {
                self.write_feedback(&call, write.sampled_texture())?
            }
            Call::WriteSamplerFeedbackGrad(write) => {
                self.write_feedback(&call, write.sampled_texture())?
            }
            _ => self.sample(call)?,
        })
    }

    /// The sampler, the location, and what chooses the mip level.
    fn sampling_arguments(&mut self, call: &OpCall, kind: Kind, args: &mut Nodes) -> Result<()> {
        let Some(sampler) = call.sampler() else {
            return unsupported(call);
        };
        args.push(self.handle(sampler)?.place);
        args.push(self.vector(call.coordinates(), coordinate_count(kind))?);
        args.extend(
            self.each(
                [call.compare_value(), call.bias(), call.lod()]
                    .into_iter()
                    .flatten(),
            )?,
        );
        for gradient in [call.ddx(), call.ddy()]
            .into_iter()
            .filter(|gradient| !gradient.is_empty())
        {
            args.push(self.vector(gradient, axis_count(kind))?);
        }
        Ok(())
    }

    /// The offsets, unless they are zero and no later argument needs them to be there.
    fn offsets(&mut self, call: &OpCall, kind: Kind, is_needed: bool) -> Result<Option<NodeId>> {
        let offsets = || call.offsets().take(axis_count(kind));
        if is_cube(kind)
            || !is_needed
                && offsets().all(|offset| offset.is_undef() || offset.integer() == Some(0))
        {
            return Ok(None);
        }
        let lanes = offsets()
            .map(|offset| self.signed_operand(offset))
            .collect::<Result<Nodes>>()?;
        Ok(Some(self.graph.pack(&lanes)))
    }

    fn sample(&mut self, call: Call) -> Result<Lifted> {
        let (Some(texture), Some(operation)) = (call.handle(), call.operation()) else {
            return unsupported(&call);
        };
        let texture = self.handle(texture)?;
        let (kind, texel, wants_status) =
            (texture.ty.kind, texture.texel()?, self.uses_part(STATUS));
        let channel =
            call.channel()
                .map_or(Ok(0), |channel| self.required_constant(channel))? as usize
                % 4;
        let (name, ty) = match call {
            Call::TextureGather(_) => (GATHERS[channel], texel.with_width(4)),
            Call::TextureGatherCmp(_) => (COMPARING_GATHERS[channel], texel.with_width(4)),
            Call::TextureGatherRaw(_) => ("GatherRaw", texel.with_width(4)),
            _ if call.compare_value().is_some() => (operation.name, Ty::FLOAT),
            _ => (operation.name, texel),
        };
        let mut args = smallvec![texture.place];
        self.sampling_arguments(&call, kind, &mut args)?;
        let clamp = call
            .clamp()
            .filter(|clamp| wants_status || !clamp.is_undef());
        args.extend(self.offsets(&call, kind, wants_status || clamp.is_some())?);
        args.extend(self.each(clamp)?);
        let takes_derivatives = matches!(
            call,
            Call::Sample(_) | Call::SampleBias(_) | Call::SampleCmp(_) | Call::SampleCmpBias(_)
        );
        let effect = if takes_derivatives {
            Effect::Convergent
        } else {
            Effect::None
        };
        let (result, status) = self.read_method(Op::Method(name), ty, effect, args, wants_status);
        self.texel_parts(result, status)
    }

    /// A channel that the resource's type lacks reads as Direct3D fills it: 0, or 1 for alpha.
    fn texel_parts(&mut self, texel: NodeId, status: Option<NodeId>) -> Result<Lifted> {
        let scalar = self.result_type()?.scalar();
        let mut parts: Parts = self
            .lanes_as(texel, scalar)?
            .into_iter()
            .take(STATUS)
            .map(Some)
            .collect();
        let one = if scalar.is_float() {
            scalar.float_bits(1.0)
        } else {
            1
        };
        for lane in parts.len()..STATUS {
            parts.push(
                self.uses_part(lane)
                    .then(|| self.graph.constant(scalar, if lane == 3 { one } else { 0 })),
            );
        }
        parts.push(status);
        Ok(Lifted::Parts(parts))
    }

    fn write_feedback(&mut self, call: &OpCall, sampled: Operand) -> Result<Lifted> {
        let (Some(feedback), Some(operation)) = (call.handle(), call.operation()) else {
            return unsupported(call);
        };
        let feedback = self.handle(feedback)?;
        let mut args = smallvec![feedback.place, self.handle(sampled)?.place];
        self.sampling_arguments(call, feedback.ty.kind, &mut args)?;
        args.extend(self.each(call.clamp().filter(|clamp| !clamp.is_undef()))?);
        Ok(self.statement(Op::Method(operation.name), &args))
    }

    fn texel_coordinates(&mut self, handle: &Handle, call: &OpCall) -> Result<Nodes> {
        match call.index() {
            Some(index) => self.each([index]),
            None => self.each(call.coordinates().take(coordinate_count(handle.ty.kind))),
        }
    }

    /// `texture[location]`.
    pub(super) fn texel_place(
        &mut self,
        handle: &Handle,
        call: &OpCall,
        sample: Option<Operand>,
    ) -> Result<NodeId> {
        let mut holder = handle.place;
        if let Some(sample) = sample {
            let samples = self.graph.pure(
                Op::Member(self.unit.names.add("sample")),
                Ty::Void,
                &[holder],
            );
            let sample = self.operand(sample)?;
            holder = self.graph.pure(Op::Index, Ty::Void, &[samples, sample]);
        }
        let coordinates = self.texel_coordinates(handle, call)?;
        let location = self.graph.pack(&coordinates);
        Ok(self
            .graph
            .pure(Op::Index, handle.texel()?, &[holder, location]))
    }

    pub(super) fn load_texel(&mut self, handle: &Handle, call: Call) -> Result<Lifted> {
        let (kind, wants_status) = (handle.ty.kind, self.uses_part(STATUS));
        let has_level = kind.is_multisampled() || kind.is_texture() && !handle.is_mutable();
        let level = match call {
            Call::TextureLoad(load) if has_level => Some(self.operand(load.mip_level_or_sample())?),
            _ => None,
        };
        let offsets = if level.is_some() && !handle.is_mutable() {
            self.offsets(&call, kind, wants_status)?
        } else {
            None
        };
        if !wants_status
            && offsets.is_none()
            && !kind.is_multisampled()
            && level.is_none_or(|level| self.graph.bits(level) == Some(0))
        {
            let place = self.texel_place(handle, &call, None)?;
            let texel = self.graph.load(place, handle.is_mutable());
            return self.texel_parts(texel, None);
        }
        let mut coordinates = self.texel_coordinates(handle, &call)?;
        coordinates.extend(level.filter(|_| !kind.is_multisampled()));
        let mut args: Nodes = smallvec![handle.place, self.graph.pack(&coordinates)];
        args.extend(
            level
                .filter(|_| kind.is_multisampled())
                .into_iter()
                .chain(offsets),
        );
        let effect = if handle.is_mutable() {
            Effect::Read
        } else {
            Effect::None
        };
        let (texel, status) = self.read_method(
            Op::Method("Load"),
            handle.texel()?,
            effect,
            args,
            wants_status,
        );
        self.texel_parts(texel, status)
    }

    pub(super) fn store_texel(&mut self, handle: &Handle, call: Call) -> Result<Lifted> {
        let sample = if let Call::TextureStoreSample(store) = call {
            Some(store.sample_index())
        } else {
            None
        };
        let (place, texel) = (self.texel_place(handle, &call, sample)?, handle.texel()?);
        let values = self.each(call.values())?;
        let value = self.vector_of(&values, texel.scalar(), texel.width())?;
        Ok(self.statement(Op::Store, &[place, value]))
    }

    fn dimensions(&mut self, handle: Operand, level: Operand) -> Result<Lifted> {
        const LEVELS: usize = 3;
        let handle = self.handle(handle)?;
        let kind = handle.ty.kind;
        let count = if kind.is_texture() || kind.is_feedback() {
            size_count(kind)
        } else {
            1
        };
        let has_mips = kind.is_texture() && !kind.is_multisampled() && !handle.is_mutable();
        let takes_level =
            has_mips && (self.uses_part(LEVELS) || !level.is_undef() && level.integer() != Some(0));
        let size = self.variable(Ty::UINT.with_width(count), "size");
        let last = match kind {
            Kind::STRUCTURED_BUFFER => Some("stride"),
            _ if kind.is_multisampled() => Some("sampleCount"),
            _ => takes_level.then_some("levelCount"),
        };
        let last = last.map(|name| self.variable(Scalar::UINT, name));
        let extents = self.graph.lanes(size);
        let mut args: Nodes = smallvec![handle.place];
        args.extend(self.each(takes_level.then_some(level))?);
        args.extend(extents.iter().copied().chain(last));
        self.statement(Op::Method("GetDimensions"), &args);
        let mut parts: Parts = extents.into_iter().map(Some).collect();
        parts.resize(LEVELS, None);
        parts.push(last.filter(|_| kind.is_texture()));
        Ok(Lifted::Parts(parts))
    }
}
