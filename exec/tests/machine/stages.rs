//! Vertex and pixel shaders.

use dxil_container::{ResourceClass, ResourceKind};
use dxil_exec::resource::{Bindings, Emitted, Invocation, Launch, Sampler, Slot};
use dxil_exec::{Checks, Options};

use crate::support::*;
use crate::textures::bind_mips;

fn invocation(inputs: &[(&str, &[f64])]) -> Invocation {
    let mut invocation = Invocation::default();
    for (semantic, values) in inputs {
        let mut row = [0.0; 4];
        row[..values.len()].copy_from_slice(values);
        invocation.inputs.insert(semantic.parse().unwrap(), row);
    }
    invocation
}

fn output(emitted: &Emitted, semantic: &str) -> Vec<f64> {
    let row = emitted.outputs[&semantic.parse().unwrap()];
    row.into_iter().flatten().collect()
}

/// None of these shaders does anything that is undefined.
fn emitted(file: &str, bindings: &mut Bindings<'_>, invocations: Vec<Invocation>) -> Vec<Emitted> {
    let (launch, mut options) = (Launch::Invocations(invocations), Options::default());
    let plain = run(file, &options, bindings, &launch);
    options.checks = Checks::Everything;
    let checked = run(file, &options, bindings, &launch);
    assert_eq!(
        (&checked.emitted, checked.hazards),
        (&plain.emitted, vec![])
    );
    plain.emitted
}

fn camera() -> Bindings<'static> {
    let mut bindings = Bindings::new();
    let rows = [
        [2.0, 0.0, 0.0, 1.0],
        [0.0, 3.0, 0.0, 0.0],
        [0.0, 0.0, 1.0, -1.0],
        [0.0, 0.0, 1.0, 0.0],
    ];
    let rows = bits_of(rows.as_flattened());
    bind(
        &mut bindings,
        (ResourceClass::CBUFFER, 0),
        ResourceKind::CBUFFER,
        &rows,
    );
    bindings
}

#[test]
fn vertices_are_transformed_one_by_one() {
    let vertex = |id: u16| {
        let id = f64::from(id);
        invocation(&[
            ("POSITION", &[id, 0.5, 4.0]),
            ("WEIGHT0", &[0.25]),
            ("WEIGHT1", &[0.75]),
            ("BONE", &[-id]),
            ("SV_VertexID", &[id]),
        ])
    };
    let vertices = emitted(
        "stages.vertex",
        &mut camera(),
        (0..301).map(vertex).collect(),
    );
    assert_eq!(vertices.len(), 301);
    for (position, vertex) in vertices.iter().enumerate() {
        let id = position as f64;
        assert_eq!(
            output(vertex, "SV_Position"),
            [2.0 * id + 1.0, 1.5, 3.0, 4.0]
        );
        assert_eq!(output(vertex, "WEIGHT"), [[0.25, 0.75][position % 2]]);
        assert_eq!(output(vertex, "TAG"), [-2.0 * id, id]);
    }
}

#[test]
fn every_lacking_input_is_named() {
    let launch = Launch::Invocations(vec![invocation(&[("POSITION", &[]), ("WEIGHT0", &[])])]);
    let error = try_run(
        "stages.vertex",
        &Options::default(),
        &mut camera(),
        &launch,
        &mut (),
    );
    let mut lines: Vec<String> = error
        .unwrap_err()
        .message()
        .lines()
        .map(String::from)
        .collect();
    lines.sort();
    let expected = ["BONE0", "WEIGHT1"]
        .map(|name| format!("the shader reads {name}, and invocation 0 has none"));
    assert_eq!(lines, expected);
}

#[test]
fn derivatives_are_differences_within_the_quad() {
    let quad = [1.0, 3.0, 5.0, 13.0].map(|height| invocation(&[("HEIGHT", &[height])]));
    let pixels = emitted("stages.slopes", &mut Bindings::new(), quad.into());
    let slopes: Vec<_> = pixels
        .iter()
        .map(|pixel| output(pixel, "SV_Target0"))
        .collect();
    let expected = [[2.0, 4.0], [2.0, 10.0], [8.0, 4.0], [8.0, 10.0]];
    assert_eq!(slopes, expected.map(|fine| [fine, [2.0, 4.0]].concat()));

    // A quarter across and half a pixel up. An input has a derivative even in a branch of one pixel.
    let more: Vec<_> = pixels
        .iter()
        .map(|pixel| output(pixel, "SV_Target1"))
        .collect();
    assert_eq!(more, [[-0.5, -1.0], [1.5, -1.0], [3.5, -1.0], [11.5, 8.0]]);
}

#[test]
fn a_short_quad_is_filled_with_helpers() {
    let pair = [1.0, 3.0].map(|height| invocation(&[("HEIGHT", &[height])]));
    let pixels = emitted("stages.slopes", &mut Bindings::new(), pair.into());
    let slopes: Vec<_> = pixels
        .iter()
        .map(|pixel| output(pixel, "SV_Target0"))
        .collect();
    assert_eq!(slopes, [[2.0, 0.0, 2.0, 0.0]; 2]);
}

#[test]
fn helpers_and_discarded_pixels_give_derivatives_and_nothing_else() {
    let alphas = [1.0, 0.25, 0.75, 2.0, 0.0, 0.0, 0.0, 0.0];
    let pixel = |(id, alpha): (u8, f64)| invocation(&[("ALPHA", &[alpha]), ("ID", &[id.into()])]);
    let mut given: Vec<_> = (0..).zip(alphas).map(pixel).collect();
    given[3].is_helper = true;
    let mut bindings = Bindings::new();
    let visits = bind_uav(&mut bindings, 1, &[0; 8]);
    let pixels = emitted("stages.cutout", &mut bindings, given);

    assert_eq!(words(&bindings, visits), [1, 0, 1, 0, 0, 0, 0, 0]);
    let discarded = pixels.iter().map(|pixel| u8::from(pixel.is_discarded));
    assert!(discarded.eq([0, 1, 0, 0, 1, 1, 1, 1]));
    let written = pixels.iter().map(|pixel| pixel.outputs.len());
    assert!(written.eq([2, 0, 2, 0, 0, 0, 0, 0]));
    // The slope, the pixels in the wave, whether the neighbour is a helper, and the coverage.
    assert_eq!(output(&pixels[0], "SV_Target"), [-1.5, 2.0, 1.0, 1.0]);
    assert_eq!(output(&pixels[2], "SV_Target"), [2.5, 2.0, 1.0, 1.0]);
    assert_eq!(output(&pixels[2], "SV_Depth"), [0.1875]);
}

#[test]
fn the_quad_chooses_the_mip() {
    let mut bindings = Bindings::new();
    bind_mips(
        &mut bindings,
        [[10.0; 16].as_slice(), &[20.0; 4], &[40.0]].concat(),
    );
    bindings.bind(
        Slot::register(ResourceClass::SAMPLER, 0, 0),
        Sampler::default(),
    );
    // From one pixel to the next, one texel of the four and then two.
    let quad = |step: f64| {
        let corners = [[0.0, 0.0], [step, 0.0], [0.0, step], [step, step]];
        corners.map(|place| invocation(&[("TEXCOORD", &place)]))
    };
    let pixels = emitted(
        "stages.textured",
        &mut bindings,
        [quad(0.25), quad(0.5)].concat(),
    );
    // Plain, biased by half a level, the level itself, and clamped to level 2.
    assert_eq!(output(&pixels[1], "SV_Target"), [10.0, 15.0, 0.0, 40.0]);
    assert_eq!(output(&pixels[6], "SV_Target"), [20.0, 30.0, 1.0, 40.0]);
}
