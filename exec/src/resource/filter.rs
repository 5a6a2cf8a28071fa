//! Sampling and gathering (7.18).
//!
//! Positions and levels of detail keep eight bits of fraction, the least that Direct3D allows and
//! what GPUs do. Texels are weighed in double precision, and the sum is rounded once.

use dxil_container::ResourceKind;

use super::cube::Face;
use super::footprint::Footprint;
use super::sampler::{ANISOTROPIC, MAG_LINEAR, MIN_LINEAR, MIP_LINEAR, Reduction};
use super::{Encoding, Format, Sampler, Scalar, Typed};

/// Where a sample's level of detail comes from.
#[derive(Clone, Copy, Debug)]
pub enum Lod {
    /// The shader gives it.
    Level(f32),
    /// How the coordinates change in X, and in Y.
    Gradients([f32; 3], [f32; 3]),
}

/// The operands of one sample or gather.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    /// The place or direction, and after it the layer.
    pub coordinates: [f32; 4],
    /// In texels.
    pub offsets: [i32; 3],
    /// The level of detail.
    pub lod: Lod,
    /// Added to it.
    pub bias: f32,
    /// The least that it may be.
    pub clamp: f32,
    /// The reference value of a comparison.
    pub compare: Option<f32>,
    /// Whether to keep every bit of positions and levels.
    pub is_exact: bool,
}

impl Sample {
    /// A plain sample of the largest mip.
    pub fn at(coordinates: [f32; 4]) -> Self {
        Self {
            coordinates,
            offsets: [0; 3],
            lod: Lod::Level(0.0),
            bias: 0.0,
            clamp: 0.0,
            compare: None,
            is_exact: false,
        }
    }

    #[inline]
    fn snap(&self, number: f64) -> f64 {
        match self.is_exact {
            true => number,
            false => libm::rint(number * 256.0) / 256.0,
        }
    }
}

type Texel = [f64; 4];

/// The order in which a gather gives the texels of its square.
const GATHERED: [[i64; 2]; 4] = [[0, 1], [1, 1], [1, 0], [0, 0]];

impl Typed<'_> {
    /// What `Sample` and its kin give. A comparison's result is in every channel.
    pub fn sample(&self, sampler: &Sampler, sample: &Sample, scalar: Scalar) -> [u64; 4] {
        let lookup = Lookup::new(*self, sampler, sample, scalar);
        let footprint = lookup.footprint();
        let lod = lookup.clamped(lookup.biased(footprint.lod));
        let can_blend = !lookup.format.is_integer();
        let is_linear = can_blend && sampler.has(if lod <= 0.0 { MAG_LINEAR } else { MIN_LINEAR });

        let lod = sample.snap(lod.clamp(0.0, f64::from(self.mips() - 1)));
        let (mip, next_weight) = match can_blend && sampler.has(MIP_LINEAR) {
            true => (lod as u32, lod - libm::floor(lod)),
            false => ((lod + 0.5) as u32, 0.0),
        };
        let taps = if can_blend { footprint.taps } else { 1 };
        let size = self.view.extent.of_mip(0);
        let mut sum = Sum::new(sampler.reduction());
        for tap in 0..taps {
            let mut place = lookup.place;
            let along = (f64::from(tap) + 0.5) / f64::from(taps) - 0.5;
            for axis in 0..if taps > 1 { 2 } else { 0 } {
                place[axis] += along * footprint.major[axis] / f64::from(size[axis].max(1));
            }
            for (mip, weight) in [(mip, 1.0 - next_weight), (mip + 1, next_weight)] {
                if weight > 0.0 {
                    lookup.filter(place, mip, is_linear, weight / f64::from(taps), &mut sum);
                }
            }
        }
        sum.texel
            .unwrap_or_default()
            .map(|number| scalar.encode(number))
    }

    /// What `Gather` and `GatherCmp` give: one channel of the four texels of a bilinear filter.
    pub fn gather(
        &self,
        sampler: &Sampler,
        sample: &Sample,
        channel: u32,
        scalar: Scalar,
    ) -> [u64; 4] {
        let lookup = Lookup::new(*self, sampler, sample, scalar);
        let corner = lookup.locate(lookup.place, 0, true).map(|(texel, _)| texel);
        GATHERED.map(|[x, y]| {
            let texel = lookup.fetch([corner[0] + x, corner[1] + y, 0], 0);
            scalar.encode(texel[channel as usize % 4])
        })
    }

    /// What `GatherRaw` gives: the bits of those four texels. The border's are zero.
    pub fn gather_raw(&self, sampler: &Sampler, sample: &Sample, scalar: Scalar) -> [u64; 4] {
        let lookup = Lookup::new(*self, sampler, sample, scalar);
        let corner = lookup.locate(lookup.place, 0, true).map(|(texel, _)| texel);
        let whole = Format::new(
            Encoding::Unsigned,
            (self.view.format.size().min(8) * 8) as u8,
            1,
        );
        GATHERED.map(|[x, y]| {
            let bytes = lookup.wrapped([corner[0] + x, corner[1] + y, 0], 0);
            bytes.map_or(0, |bytes| whole.load(bytes, scalar)[0])
        })
    }

    /// What `CalculateLevelOfDetail` gives, or its unclamped form.
    pub fn level_of_detail(&self, sampler: &Sampler, sample: &Sample, clamped: bool) -> f32 {
        let lookup = Lookup::new(*self, sampler, sample, Scalar::F32);
        let lod = lookup.biased(lookup.footprint().lod);
        let lod = match clamped {
            true => lookup.clamped(lod).clamp(0.0, f64::from(self.mips() - 1)),
            false => lod,
        };
        f32::from_bits(Scalar::F32.encode(sample.snap(lod)) as u32)
    }
}

/// One sample of one texture, with its layer and face chosen.
struct Lookup<'a> {
    texture: Typed<'a>,
    sampler: &'a Sampler,
    sample: &'a Sample,
    format: Format,
    /// The layer, or a cube's first.
    layer: u32,
    face: Option<Face>,
    /// From 0 to 1 across the layer or face.
    place: [f64; 3],
}

impl<'a> Lookup<'a> {
    fn new(texture: Typed<'a>, sampler: &'a Sampler, sample: &'a Sample, scalar: Scalar) -> Self {
        let view = texture.view;
        let [x, y, z, _] = sample.coordinates.map(f64::from);
        let face = view.is_cube().then(|| Face::toward([x, y, z]));
        let size = view.extent.of_mip(0).map(f64::from);
        let (place, layer_axis, faces) = match face {
            Some(face) => (face.project([x, y, z]), 3, 6),
            None if sampler.is_unnormalised => {
                ([x / size[0], y / size[1], z / size[2]], view.axes(), 1)
            }
            None => ([x, y, z], view.axes(), 1),
        };
        let layer = match view.is_array() {
            true => libm::rintf(sample.coordinates[layer_axis]) as u32,
            false => 0,
        };
        Self {
            texture,
            sampler,
            sample,
            format: view.format.seen_as(scalar),
            layer: layer.min((view.extent.layers / faces).saturating_sub(1)) * faces,
            face,
            place,
        }
    }

    fn footprint(&self) -> Footprint {
        let view = self.texture.view;
        let (dx, dy) = match self.sample.lod {
            Lod::Level(lod) => return Footprint::round(lod.into()),
            Lod::Gradients(dx, dy) => (dx, dy),
        };
        let [x, y, z, _] = self.sample.coordinates.map(f64::from);
        let size = view.extent.of_mip(0);
        let in_texels = |gradient: [f32; 3]| {
            let gradient = gradient.map(f64::from);
            let gradient = self
                .face
                .map_or(gradient, |face| face.project_gradient([x, y, z], gradient));
            std::array::from_fn(|axis| match axis < view.axes() {
                true => gradient[axis] * f64::from(size[axis]),
                false => 0.0,
            })
        };
        let is_flat = matches!(
            view.kind,
            ResourceKind::TEXTURE_2D | ResourceKind::TEXTURE_2D_ARRAY
        );
        let most_taps = match is_flat && self.sampler.has(ANISOTROPIC) {
            true => self.sampler.max_anisotropy.clamp(1, 16),
            false => 1,
        };
        Footprint::new(in_texels(dx), in_texels(dy), most_taps)
    }

    fn biased(&self, lod: f64) -> f64 {
        lod + f64::from(self.sampler.mip_lod_bias) + f64::from(self.sample.bias)
    }

    /// Never NaN. The least wins where the two bounds cross.
    fn clamped(&self, lod: f64) -> f64 {
        let least = self.sampler.min_lod.max(self.sample.clamp).max(f32::MIN);
        lod.min(self.sampler.max_lod.into()).max(least.into())
    }

    /// For each axis, the first texel under the filter and the weight of the next.
    fn locate(&self, place: [f64; 3], mip: u32, is_linear: bool) -> [(i64, f64); 3] {
        let size = self.texture.view.extent.of_mip(mip);
        let mut located = [(0, 0.0); 3];
        for axis in 0..self.texture.view.axes() {
            let (coordinate, offset) = match self.face {
                Some(_) => (place[axis], 0),
                None => (
                    self.sampler.reduce(axis, place[axis]),
                    self.sample.offsets[axis],
                ),
            };
            let scaled = self.sample.snap(coordinate * f64::from(size[axis]));
            let scaled = if is_linear { scaled - 0.5 } else { scaled };
            let first = libm::floor(scaled);
            let texel = first as i64 + i64::from(offset);
            located[axis] = match (is_linear, self.face) {
                (true, _) => (texel, scaled - first),
                (false, Some(_)) => (texel.min(i64::from(size[axis]) - 1), 0.0),
                (false, None) => (texel, 0.0),
            };
        }
        located
    }

    /// Adds the texels that a point or linear filter takes from one mip.
    fn filter(&self, place: [f64; 3], mip: u32, is_linear: bool, weight: f64, sum: &mut Sum) {
        let [along_x, along_y, along_z] =
            self.locate(place, mip, is_linear).map(|(texel, next)| {
                let pair = [(texel, 1.0 - next), (texel + 1, next)];
                pair.into_iter().filter(|&(_, weight)| weight > 0.0)
            });
        for (z, z_weight) in along_z {
            for (y, y_weight) in along_y.clone() {
                for (x, x_weight) in along_x.clone() {
                    sum.add(
                        self.fetch([x, y, z], mip),
                        weight * x_weight * y_weight * z_weight,
                    );
                }
            }
        }
    }

    /// The bytes of a texel after the address modes, unless it is the border.
    fn wrapped(&self, texel: [i64; 3], mip: u32) -> Option<&'a [u8]> {
        let image = self.texture.image(self.layer, mip);
        let axis = |axis: usize| self.sampler.wrap(axis, texel[axis], image.size[axis]);
        image.texel([axis(0)?, axis(1)?, axis(2)?])
    }

    /// One texel, which may lie outside the layer, or its comparison's result.
    fn fetch(&self, texel: [i64; 3], mip: u32) -> Texel {
        let Some(face) = self.face else {
            return self.value(self.wrapped(texel, mip));
        };
        let [size, ..] = self.texture.view.extent.of_mip(mip);
        let on_cube = |texel| {
            let (layer, [x, y]) = face.texel(texel, size)?;
            Some(self.value(self.texture.image(self.layer + layer, mip).texel([x, y, 0])))
        };
        let [x, y, _] = texel;
        on_cube([x, y]).unwrap_or_else(|| {
            // Beyond a corner lies the mean of the three texels that meet there.
            let [inner_x, inner_y] = [x, y].map(|side| side.clamp(0, i64::from(size) - 1));
            let [a, b, c] = [[inner_x, y], [x, inner_y], [inner_x, inner_y]]
                .map(|texel| on_cube(texel).unwrap_or_default());
            std::array::from_fn(|channel| (a[channel] + b[channel] + c[channel]) / 3.0)
        })
    }

    fn value(&self, bytes: Option<&[u8]>) -> Texel {
        let texel = bytes.map_or_else(|| self.border(), |bytes| self.format.numbers(bytes));
        match self.sample.compare {
            Some(reference) => {
                let passes = self.sampler.passes(self.within_format(reference), texel[0]);
                [f64::from(passes); 4]
            }
            None => texel,
        }
    }

    /// The border has only the channels of the format (7.18.9.1).
    fn border(&self) -> Texel {
        let mut texel = [0.0, 0.0, 0.0, 1.0];
        let channels = texel.iter_mut().zip(self.sampler.border);
        for (channel, border) in channels.take(self.format.channels.into()) {
            *channel = self.within_format(border);
        }
        texel
    }

    fn within_format(&self, number: f32) -> f64 {
        f64::from(match self.format.encoding {
            Encoding::Unorm | Encoding::Srgb => number.clamp(0.0, 1.0),
            Encoding::Snorm => number.clamp(-1.0, 1.0),
            _ => number,
        })
    }
}

/// The texels of a filter so far.
struct Sum {
    reduction: Reduction,
    texel: Option<Texel>,
}

impl Sum {
    fn new(reduction: Reduction) -> Self {
        Self {
            reduction,
            texel: None,
        }
    }

    #[inline]
    fn add(&mut self, texel: Texel, weight: f64) {
        let combine = |so_far: Option<f64>, next: f64| match (self.reduction, so_far) {
            (Reduction::Average, None) => next * weight,
            (Reduction::Average, Some(sum)) => sum + next * weight,
            (_, None) => next,
            (Reduction::Minimum, Some(least)) => libm::fmin(least, next),
            (Reduction::Maximum, Some(most)) => libm::fmax(most, next),
        };
        let so_far = |channel: usize| self.texel.map(|texel| texel[channel]);
        self.texel = Some(std::array::from_fn(|channel| {
            combine(so_far(channel), texel[channel])
        }));
    }
}
