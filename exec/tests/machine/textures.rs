//! Sampling, gathering, loading and storing, by sections 7.18 and 22.4 of the specification.

use dxil_container::root_signature::{AddressMode, Comparison};
use dxil_container::{ResourceClass, ResourceKind};
use dxil_exec::resource::{Bindings, Encoding, Extent, Format, Launch, Sampler, Slot, View};

use crate::support::*;

const RED: Format = Format::new(Encoding::Float, 32, 1);

fn bind_texture(
    bindings: &mut Bindings<'_>,
    register: u32,
    kind: ResourceKind,
    extent: Extent,
    texels: &[f32],
) {
    let memory = bindings.add("texture", bytes_of(&bits_of(texels)));
    let view = View::texture(ResourceClass::SRV, kind, memory, RED, extent);
    bindings.bind(Slot::register(ResourceClass::SRV, register, 0), view);
}

/// Binds the three mips of a texture of 4 by 4 at `t0`.
pub fn bind_mips(bindings: &mut Bindings<'_>, texels: Vec<f32>) {
    let mut extent = Extent::new(4, 4, 1);
    extent.mips = 3;
    bind_texture(bindings, 0, ResourceKind::TEXTURE_2D, extent, &texels);
}

fn counting(count: u8) -> Vec<f32> {
    (0..count).map(f32::from).collect()
}

/// In each texture, a texel holds its position. The smaller mips at `t0` hold 100 and 200.
fn textures(address: AddressMode) -> Bindings<'static> {
    let mut bindings = Bindings::new();
    bind_mips(
        &mut bindings,
        [counting(16), vec![100.0; 4], vec![200.0]].concat(),
    );
    let (mut rows, mut cube, mut sampled) = (
        Extent::new(2, 1, 1),
        Extent::new(1, 1, 1),
        Extent::new(2, 1, 1),
    );
    (rows.layers, cube.layers, sampled.samples) = (3, 6, 4);
    let others = [
        (ResourceKind::TEXTURE_1D_ARRAY, rows),
        (ResourceKind::TEXTURE_3D, Extent::new(2, 2, 2)),
        (ResourceKind::TEXTURE_CUBE, cube),
        (ResourceKind::TEXTURE_2D_MS, sampled),
    ];
    for (register, (kind, extent)) in (2..).zip(others) {
        bind_texture(
            &mut bindings,
            register,
            kind,
            extent,
            &counting(extent.texels() as u8),
        );
    }
    let mut filter = Sampler::default();
    (filter.address, filter.border) = ([address; 3], [-8.0; 4]);
    bindings.bind(Slot::register(ResourceClass::SAMPLER, 0, 0), filter);
    let shadow = Sampler::comparing(Comparison::LESS);
    bindings.bind(Slot::register(ResourceClass::SAMPLER, 1, 0), shadow);
    bindings
}

fn look_up<const N: usize>(
    bindings: &mut Bindings<'_>,
    name: &str,
    places: [[f32; 4]; N],
) -> [[f32; 4]; N] {
    let places = bits_of(places.as_flattened());
    bind(
        bindings,
        (ResourceClass::SRV, 1),
        ResourceKind::STRUCTURED_BUFFER,
        &places,
    );
    let results = bind_uav(bindings, 0, &places);
    let _ = run(
        "textures.library",
        &entry(name),
        bindings,
        &Launch::Groups([N as u32, 1, 1]),
    );
    floats(bindings, results).as_chunks().0.try_into().unwrap()
}

fn clamped<const N: usize>(name: &str, places: [[f32; 4]; N]) -> [[f32; 4]; N] {
    look_up(&mut textures(AddressMode::CLAMP), name, places)
}

fn reds<const N: usize>(name: &str, places: [[f32; 4]; N]) -> [f32; N] {
    clamped(name, places).map(|texel| texel[0])
}

#[test]
fn a_linear_filter_weighs_texels_and_mips() {
    assert_eq!(
        clamped("level", [[0.375, 0.375, 0.0, 0.0]]),
        [[5.0, 0.0, 0.0, 1.0]]
    );
    let places = [
        [0.5, 0.5, 0.0, 0.0],
        [0.4375, 0.125, 0.0, 0.0],
        [0.375, 0.375, 0.25, 0.0],
        [0.375, 0.375, 9.0, 0.0],
    ];
    assert_eq!(reds("level", places), [7.5, 1.25, 28.75, 200.0]);
    assert_eq!(reds("offset", [[0.375, 0.375, 0.0, 0.0]]), [8.0]);
}

#[test]
fn address_modes() {
    // The centres of the texels -2 and 5 of the first row, and the edge before texel 0.
    let places = [-0.375, 1.375, 0.0].map(|x| [x, 0.125, 0.0, 0.0]);
    let cases = [
        (AddressMode::CLAMP, [0.0, 3.0, 0.0]),
        (AddressMode::WRAP, [2.0, 1.0, 1.5]),
        (AddressMode::MIRROR, [1.0, 2.0, 0.0]),
        (AddressMode::MIRROR_ONCE, [1.0, 3.0, 0.0]),
        (AddressMode::BORDER, [-8.0, -8.0, -4.0]),
    ];
    for (mode, expected) in cases {
        let texels = look_up(&mut textures(mode), "level", places);
        assert_eq!(texels.map(|texel| texel[0]), expected, "{mode}");
    }
}

#[test]
fn the_longer_gradient_chooses_the_mip() {
    let places = [[0.1, 0.25], [0.5, 0.25], [0.25, 1.0]].map(|[x, y]| [0.375, 0.375, x, y]);
    assert_eq!(reds("gradient", places), [5.0, 100.0, 200.0]);
}

#[test]
fn each_texel_is_compared_before_it_is_filtered() {
    // The middle has the texels 5, 6, 9 and 10.
    let middle = |reference, level| [0.5, 0.5, reference, level];
    assert_eq!(
        reds("compare", [4.0, 5.0, 9.5, 10.0].map(|it| middle(it, 0.0))),
        [1.0, 0.75, 0.25, 0.0]
    );
    assert_eq!(
        reds("compare_level", [middle(150.0, 1.0), middle(150.0, 2.0)]),
        [0.0, 1.0]
    );
    assert_eq!(
        clamped("gather_compare", [middle(5.5, 0.0)]),
        [[1.0, 1.0, 1.0, 0.0]]
    );
}

#[test]
fn a_gather_goes_anticlockwise_from_the_bottom_left() {
    let texels = clamped("gather", [[0.5, 0.5, 0.0, 0.0], [0.5, 0.5, 1.0, -1.0]]);
    assert_eq!(texels, [[9.0, 10.0, 6.0, 5.0], [6.0, 7.0, 3.0, 2.0]]);
}

#[test]
fn a_load_outside_gives_zero() {
    let places = [
        [1.0, 2.0, 0.0],
        [0.0, 1.0, 1.0],
        [3.0, 1.0, 0.0],
        [1.0, 0.0, 1.0],
        [-1.0, 0.0, 3.0],
    ];
    assert_eq!(
        reds("load", places.map(|[x, y, mip]| [x, y, mip, 0.0])),
        [10.0, 100.0, 0.0, 0.0, 0.0]
    );
    let sizes = clamped("dimensions", [[1.0; 4], [3.0; 4]]);
    assert_eq!(sizes, [[2.0, 2.0, 3.0, 0.0], [0.0, 0.0, 3.0, 0.0]]);
}

#[test]
fn layers_are_rounded_and_slices_are_blended() {
    let layers = [-1.0, 0.5, 1.4, 1.5, 7.0].map(|layer| [0.5, layer, 0.0, 0.0]);
    assert_eq!(reds("layer", layers), [0.5, 0.5, 2.5, 4.5, 4.5]);
    assert_eq!(
        reds("slices", [[0.5; 4], [0.75, 0.25, 0.375, 0.0]]),
        [3.5, 2.0]
    );
}

#[test]
fn a_cube_blends_across_its_edges() {
    let directions = [
        [2.0, 0.0, 0.0],
        [0.0, -1.0, 0.0],
        [0.0, 0.0, -3.0],
        [1.0, 0.0, 1.0],
    ];
    assert_eq!(
        reds("face", directions.map(|[x, y, z]| [x, y, z, 0.0])),
        [0.0, 3.0, 5.0, 2.0]
    );
}

#[test]
fn samples_have_the_standard_positions() {
    assert_eq!(
        clamped("samples", [[1.0, 0.0, 2.0, 0.0]]),
        [[6.0, -0.375, 0.125, 0.0]]
    );
}

#[test]
fn a_store_is_converted_to_the_format_or_dropped() {
    let mut bindings = Bindings::new();
    let canvas = bindings.add("canvas", vec![0; 12]);
    let (kind, format) = (ResourceKind::TEXTURE_2D, Format::new(Encoding::Unorm, 8, 4));
    let view = View::texture(
        ResourceClass::UAV,
        kind,
        canvas,
        format,
        Extent::new(3, 1, 1),
    );
    bindings.bind(Slot::register(ResourceClass::UAV, 1, 0), view);
    let strokes = [[0.0, 0.2], [2.0, 7.0], [3.0, 1.0]].map(|[x, shade]| [x, 0.0, shade, 0.0]);
    let read_back = look_up(&mut bindings, "paint", strokes);
    assert_eq!(read_back, [[0.2; 4], [1.0; 4], [0.0; 4]]);
    assert_eq!(words(&bindings, canvas), [0x3333_3333, 0, 0xffff_ffff]);
}
