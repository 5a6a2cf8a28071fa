//! The bytes of generated buffers and textures.

use super::hints::Hints;
use super::number::{Class, NumberType};
use super::scenario::{Random, Role, Scenario, Spread, gene};
use crate::diff::behaviour::layout::Scalar;
use dxil_exec::resource::Extent;

/// One scalar of a buffer's element, or of a texel.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub offsets: [Option<u32>; 2],
    pub ty: NumberType,
    /// The scalars of a field share a gene, so that a vector's components fit one another.
    pub field: u32,
    pub guess: Option<Guess>,
}

/// What a resource has many of: an element, a texel, or the whole of a cbuffer.
pub(super) struct Record {
    /// By side.
    pub sizes: [usize; 2],
    pub members: Vec<Member>,
}

pub(super) struct Generator<'a> {
    pub scenario: &'a Scenario,
    pub hints: &'a Hints,
    /// About how many threads, vertices or pixels are run.
    pub lanes: usize,
    /// The resource's gene.
    pub whole: u64,
}

/// What a field's name or shape suggests that an application puts there.
#[derive(Clone, Copy)]
pub(super) enum Guess {
    /// A transform near the identity keeps points in view.
    Transform {
        is_diagonal: bool,
    },
    ScreenSize {
        axis: usize,
    },
    TexelSize {
        axis: usize,
    },
    /// A count that covers most threads lets them do their work.
    Count,
}

impl Guess {
    pub fn about(scalar: &Scalar<'_>, ty: NumberType) -> Option<Self> {
        let (name, [row, column]) = (scalar.field.name.to_ascii_lowercase(), scalar.place);
        let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
        let is_size = has(&["size", "width", "height", "resolution", "dim", "extent"]);
        let is_inverse = has(&["texel"]) || is_size && (column >= 2 || has(&["inv", "rcp"]));
        let axis = usize::from(column % 2 == 1 || has(&["height"]));
        if scalar.shape.rows > 1 {
            let is_diagonal = row == column;
            ty.is_float().then_some(Self::Transform { is_diagonal })
        } else if is_inverse {
            ty.is_float().then_some(Self::TexelSize { axis })
        } else if is_size {
            Some(Self::ScreenSize { axis })
        } else {
            (!ty.is_float() && has(&["count", "num", "capacity"])).then_some(Self::Count)
        }
    }
}

impl Generator<'_> {
    /// By side, so many records.
    pub fn buffer(&self, record: &Record, count: usize, role: Role) -> [Vec<u8>; 2] {
        let mut bytes = record.sizes.map(|size| vec![0; size * count]);
        for (number, member) in (0..).zip(&record.members) {
            let mut of_field = self.scenario.random(gene(self.whole, member.field.into()));
            let spread = self.scenario.spread(&mut of_field, member.ty.class, role);
            let guess = member.guess.filter(|_| !of_field.one_in(4));
            let mut random = Random::new(gene(of_field.bits(), number));
            for index in 0..count {
                let guessed = guess.and_then(|guess| self.guessed(guess, role, &mut random));
                let value = guessed.unwrap_or_else(|| spread.draw(&mut random, self.hints));
                for (side, offset) in member.offsets.into_iter().enumerate() {
                    if let Some(offset) =
                        offset.filter(|&offset| (offset as usize) < record.sizes[side])
                    {
                        let offset = index * record.sizes[side] + offset as usize;
                        member.ty.write(&mut bytes[side], offset, value);
                    }
                }
            }
        }
        bytes
    }

    fn guessed(&self, guess: Guess, role: Role, random: &mut Random) -> Option<f64> {
        let length = |axis: usize| f64::from(self.scenario.screen()[axis]);
        match guess {
            Guess::Transform { is_diagonal } => {
                Some(f64::from(u8::from(is_diagonal)) + random.between(-0.2, 0.2))
            }
            _ if role == Role::Data => None,
            Guess::ScreenSize { axis } => Some(length(axis)),
            Guess::TexelSize { axis } => Some(length(axis).recip()),
            Guess::Count => {
                let count = (self.lanes as f64 * random.between(0.3, 2.0)).ceil();
                (random.one_in(2) && !self.scenario.is_modest).then_some(count)
            }
        }
    }

    /// Floats change smoothly from texel to texel, so a coordinate's rounding matters little.
    pub fn texture(
        &self,
        ty: NumberType,
        channels: usize,
        extent: Extent,
        range: Option<(f64, f64)>,
    ) -> Vec<u8> {
        let mut random = self.scenario.random(self.whole);
        let mut spread = self.scenario.spread(&mut random, ty.class, Role::Data);
        (spread.low, spread.high) = range.unwrap_or((spread.low, spread.high));
        let mut bytes = vec![0; extent.texels() as usize * channels * ty.size];
        let is_smooth = ty.class == Class::Float && (range.is_some() || !random.one_in(5));
        for channel in 0..channels {
            let mut offsets = (channel * ty.size..).step_by(channels * ty.size);
            let mut put = |value| ty.write(&mut bytes, offsets.next().unwrap_or(0), value);
            if !is_smooth {
                (0..extent.texels()).for_each(|_| put(spread.draw(&mut random, self.hints)));
                continue;
            }
            for mip in (0..extent.layers).flat_map(|_| 0..extent.mips) {
                let [width, height, depth] = extent.of_mip(mip);
                let lengths = [width * extent.samples, height, depth];
                let [xs, ys, zs] = lengths.map(|length| wave(length, &mut random));
                for (z, y) in zs.iter().flat_map(|z| ys.iter().map(move |y| (z, y))) {
                    xs.iter()
                        .for_each(|x| put(within(spread, 0.45 * (x + y) + 0.1 * z)));
                }
            }
        }
        bytes
    }
}

fn within(spread: Spread, share: f64) -> f64 {
    spread.low + (spread.high - spread.low) * share
}

/// From 0 to 1 and back, once or twice, with a random phase.
fn wave(length: u32, random: &mut Random) -> Vec<f64> {
    let (phase, periods) = (random.between(0.0, 1.0), random.pick(&[1.0, 1.0, 2.0]));
    let at = |index: u32| {
        let ramp =
            (2.0 * (phase + periods * f64::from(index) / f64::from(length)).fract() - 1.0).abs();
        ramp * ramp * (3.0 - 2.0 * ramp)
    };
    (0..length).map(at).collect()
}
