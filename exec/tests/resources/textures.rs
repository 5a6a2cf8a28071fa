//! Loads and samples, against values worked out from the Direct3D 11.3 functional specification.

use dxil_container::root_signature::{AddressMode, Comparison, Filter};
use dxil_container::{ResourceClass, ResourceKind};
use dxil_exec::resource::*;

const POINT: Filter = Filter(0);

/// A texture of one float channel.
struct Texture(View, Vec<u8>);

impl Texture {
    fn new(kind: ResourceKind, extent: Extent, texels: &[f32]) -> Self {
        let memory = Bindings::new().add("", Vec::new());
        let format = Format::new(Encoding::Float, 32, 1);
        let view = View::texture(ResourceClass::SRV, kind, memory, format, extent);
        assert_eq!(view.size(), texels.len() as u64 * 4);
        Self(
            view,
            texels.iter().flat_map(|it| it.to_le_bytes()).collect(),
        )
    }

    fn row() -> Self {
        Self::new(
            ResourceKind::TEXTURE_1D,
            Extent::new(4, 1, 1),
            &[10.0, 20.0, 30.0, 40.0],
        )
    }

    fn square() -> Self {
        Self::new(
            ResourceKind::TEXTURE_2D,
            Extent::new(2, 2, 1),
            &[1.0, 2.0, 3.0, 4.0],
        )
    }

    /// 4 by 4, where each mip holds its own level.
    fn mipped() -> Self {
        let mut extent = Extent::new(4, 4, 1);
        extent.mips = 3;
        let texels = [&[0.0; 16][..], &[1.0; 4], &[2.0]].concat();
        Self::new(ResourceKind::TEXTURE_2D, extent, &texels)
    }

    fn typed(&self) -> Typed<'_> {
        Typed::new(&self.0, &self.1)
    }

    fn sample(&self, sampler: &Sampler, sample: &Sample) -> f32 {
        floats(self.typed().sample(sampler, sample, Scalar::F32))[0]
    }

    fn at(&self, sampler: &Sampler, [x, y, z]: [f32; 3]) -> f32 {
        self.sample(sampler, &Sample::at([x, y, z, 0.0]))
    }
}

fn floats(bits: [u64; 4]) -> [f32; 4] {
    bits.map(|bits| f32::from_bits(bits as u32))
}

fn sampler(change: impl FnOnce(&mut Sampler)) -> Sampler {
    let mut sampler = Sampler::default();
    change(&mut sampler);
    sampler
}

#[test]
fn address_modes() {
    // Texels -2, -1, 4, 5 and 9.
    let places = [-0.375, -0.125, 1.125, 1.375, 2.375];
    for (mode, expected) in [
        (AddressMode::WRAP, [30.0, 40.0, 10.0, 20.0, 20.0]),
        (AddressMode::MIRROR, [20.0, 10.0, 40.0, 30.0, 20.0]),
        (AddressMode::CLAMP, [10.0, 10.0, 40.0, 40.0, 40.0]),
        (AddressMode::MIRROR_ONCE, [20.0, 10.0, 40.0, 40.0, 40.0]),
        (AddressMode::BORDER, [7.0; 5]),
    ] {
        let sampler =
            sampler(|it| (it.filter, it.address, it.border) = (POINT, [mode; 3], [7.0; 4]));
        assert_eq!(
            places.map(|u| Texture::row().at(&sampler, [u, 0.0, 0.0])),
            expected,
            "{mode}"
        );
    }
}

#[test]
fn linear_filters_weigh_by_distance_from_texel_centres() {
    let (clamp, wrap) = (
        Sampler::default(),
        sampler(|it| it.address = [AddressMode::WRAP; 3]),
    );
    assert_eq!(Texture::row().at(&clamp, [0.1875, 0.0, 0.0]), 12.5);
    assert_eq!(Texture::row().at(&wrap, [0.0; 3]), 25.0);
    assert_eq!(Texture::square().at(&clamp, [0.375, 0.625, 0.0]), 2.75);
    let texels = [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
    let volume = Texture::new(ResourceKind::TEXTURE_3D, Extent::new(2, 2, 2), &texels);
    assert_eq!(volume.at(&clamp, [0.75, 0.25, 0.5]), 3.0);
    let least = sampler(|it| it.filter.0 |= 0x100);
    assert_eq!(volume.at(&least, [0.75, 0.5, 0.5]), 1.0);
}

#[test]
fn offsets_move_by_whole_texels_before_addressing() {
    let mut sample = Sample::at([0.125, 0.0, 0.0, 0.0]);
    sample.offsets = [-1, 0, 0];
    let wrap = sampler(|it| it.address = [AddressMode::WRAP; 3]);
    assert_eq!(Texture::row().sample(&wrap, &sample), 40.0);
}

#[test]
fn the_level_of_detail_is_the_log_of_the_longer_gradient() {
    let level = |sampler: &Sampler, texels: [f32; 2], bias| {
        let mut sample = Sample::at([0.5; 4]);
        sample.lod = Lod::Gradients([texels[0] / 4.0, 0.0, 0.0], [0.0, texels[1] / 4.0, 0.0]);
        sample.bias = bias;
        Texture::mipped().sample(sampler, &sample)
    };
    let trilinear = Sampler::default();
    assert_eq!(level(&trilinear, [0.5, 0.5], 0.0), 0.0);
    assert_eq!(level(&trilinear, [1.0, 2.0], 0.0), 1.0);
    assert_eq!(level(&trilinear, [2.0, 1.0], 0.25), 1.25);
    assert_eq!(level(&trilinear, [64.0, 1.0], 0.0), 2.0);
    assert_eq!(
        level(&sampler(|it| it.filter = POINT), [2.0, 1.0], 0.75),
        2.0
    );
    assert_eq!(level(&sampler(|it| it.max_lod = 0.5), [4.0, 1.0], 0.0), 0.5);
    assert_eq!(level(&sampler(|it| it.min_lod = 1.5), [1.0, 1.0], 0.0), 1.5);
    let anisotropic = sampler(|it| (it.filter, it.max_anisotropy) = (Filter(0x55), 2));
    assert_eq!(level(&anisotropic, [4.0, 1.0], 0.0), 1.0);
}

#[test]
fn a_gather_starts_at_the_lower_left_and_turns_anticlockwise() {
    let (texture, centre) = (Texture::square(), Sample::at([0.5; 4]));
    let gathered = texture
        .typed()
        .gather(&Sampler::default(), &centre, 0, Scalar::F32);
    assert_eq!(floats(gathered), [3.0, 4.0, 2.0, 1.0]);
}

#[test]
fn a_comparison_is_made_for_each_texel_and_then_filtered() {
    let mut sample = Sample::at([0.5; 4]);
    sample.compare = Some(2.0);
    let shadow = |comparison| Texture::square().sample(&Sampler::comparing(comparison), &sample);
    let comparisons = [
        Comparison::LESS,
        Comparison::LESS_EQUAL,
        Comparison::GREATER,
    ];
    assert_eq!(comparisons.map(shadow), [0.5, 0.75, 0.25]);
}

#[test]
fn a_layer_is_rounded_to_even_and_clamped() {
    let mut extent = Extent::new(1, 1, 1);
    extent.layers = 3;
    let array = Texture::new(ResourceKind::TEXTURE_2D_ARRAY, extent, &[0.0, 1.0, 2.0]);
    let layer = |z| array.at(&Sampler::default(), [0.5, 0.5, z]);
    assert_eq!(
        [-1.0, 0.5, 0.6, 1.5, 9.0].map(layer),
        [0.0, 0.0, 1.0, 2.0, 2.0]
    );
}

#[test]
fn a_cube_is_seamless() {
    let mut extent = Extent::new(2, 2, 1);
    extent.layers = 6;
    let texels: Vec<f32> = (0..24u8).map(f32::from).collect();
    let cube = Texture::new(ResourceKind::TEXTURE_CUBE, extent, &texels);
    let at = |direction| cube.at(&Sampler::default(), direction);
    // The top left texel of +X, -X, +Y, -Y, +Z and -Z.
    let top_left = [
        [2.0, 1.0, 1.0],
        [-2.0, 1.0, -1.0],
        [-1.0, 2.0, -1.0],
        [-1.0, -2.0, 1.0],
        [-1.0, 1.0, 2.0],
        [1.0, 1.0, -2.0],
    ];
    assert_eq!(top_left.map(at), [0.0, 4.0, 8.0, 12.0, 16.0, 20.0]);
    // Between the top right of +Z and the top left of +X; then the corner that +Y shares.
    assert_eq!(at([2.0, 1.0, 2.0]), 17.0 / 2.0);
    assert_eq!(at([1.0, 1.0, 1.0]), (17.0 + 0.0 + 11.0) / 3.0);
}

#[test]
fn a_load_from_outside_gives_zero() {
    let mipped = Texture::mipped();
    let load = |place, mip| floats(mipped.typed().load(place, mip, Scalar::F32))[0];
    assert_eq!(
        [load([1, 1, 0], 1), load([2, 0, 0], 1), load([0; 3], 3)],
        [1.0, 0.0, 0.0]
    );
    assert_eq!(mipped.typed().dimensions(1), [2, 2, 0, 3]);

    let mut extent = Extent::new(2, 1, 1);
    extent.samples = 2;
    let samples = Texture::new(ResourceKind::TEXTURE_2D_MS, extent, &[1.0, 2.0, 3.0, 4.0]);
    let load = |sample| floats(samples.typed().load([1, 0, 0], sample, Scalar::F32))[0];
    assert_eq!([0, 1, 2].map(load), [3.0, 4.0, 0.0]);
}

#[test]
fn formats_convert_as_they_are_stored_and_loaded() {
    let stored = |encoding, bits, values: [f32; 4]| {
        let (format, mut texel) = (Format::new(encoding, bits, 4), [0; 8]);
        format.store(
            &mut texel,
            Scalar::F32,
            values.map(|it| it.to_bits().into()),
        );
        texel[..format.size()].to_vec()
    };
    assert_eq!(
        stored(Encoding::Unorm, 8, [0.5, -1.0, 2.0, f32::NAN]),
        [128, 0, 255, 0]
    );
    assert_eq!(
        stored(Encoding::Snorm, 8, [0.5, -1.0, -2.0, 1.0]),
        [64, 0x81, 0x81, 127]
    );
    assert_eq!(
        stored(Encoding::Srgb, 8, [0.5, 0.0, 1.0, 0.5]),
        [188, 0, 255, 128]
    );
    // Toward zero, so that nothing finite becomes infinite.
    let halves = stored(Encoding::Float, 16, [1e9, 1.0009, -2.0, 0.0]);
    assert_eq!(halves, [0xff, 0x7b, 0, 0x3c, 0, 0xc0, 0, 0]);

    let snorm = Format::new(Encoding::Snorm, 8, 2).load(&[0x80, 0x7f], Scalar::F32);
    assert_eq!(floats(snorm), [-1.0, 1.0, 0.0, 1.0]);
}
