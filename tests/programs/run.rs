//! dxil-run.

use crate::support::{Scratch, read, run};

const SCALE: [&str; 2] = ["run/scale.yaml", "run/scale.cs.dxil"];

/// Runs the kernel of the manual on its pipeline file, with one piece of that replaced.
fn run_changed(old: &str, new: &str, options: &[&str]) -> crate::support::Outcome {
    let text = String::from_utf8(read(SCALE[0])).unwrap();
    assert!(text.contains(old));
    let scratch = Scratch::new();
    scratch.write(
        "samples.bin",
        [1f32, 2.0, -4.0, 8.0].map(f32::to_le_bytes).concat(),
    );
    let pipeline = scratch.write("changed.yaml", text.replace(old, new));
    run("dxil-run", [&pipeline, SCALE[1]].iter().chain(options))
}

#[test]
fn the_manual_shows_files_that_pass() {
    let manual = include_str!("../../docs/run.md");
    assert!(manual.contains(std::str::from_utf8(&read(SCALE[0])).unwrap()));
    let passed = run("dxil-run", SCALE).exits(0).text();
    let failed = run_changed("-10, 0]", "-10, 20]", &[]).exits(1).text();
    assert!(manual.contains(&passed), "{passed}");
    assert!(manual.contains(&failed), "{failed}");
}

#[test]
fn pixels_run_as_a_quad_with_the_root_signatures_sampler_and_constants() {
    run("dxil-run", ["run/cutout.yaml", "run/cutout.ps.dxil"])
        .exits(0)
        .says(&["passed: Shades", "passed: CutsOut"]);
}

#[test]
fn data_comes_from_a_file_beside_the_pipeline() {
    run_changed("Data: [1, 2, -4, 8]", "File: samples.bin", &[]).exits(0);
    run_changed("Data: [1, 2, -4, 8]", "File: lost.bin", &[])
        .exits(2)
        .says(&["line 6", "File", "lost.bin"]);
}

#[test]
fn every_wrong_binding_is_listed() {
    run_changed("StructuredBuffer", "ByteAddressBuffer", &[])
        .exits(2)
        .says(&["samples (t0): it is a StructuredBuffer", "scaled (u0)"]);
    run_changed("Space: 0", "Space: 1", &[]).exits(2).says(&[
        "Settings (b0): no ConstantBuffer",
        "samples (t0)",
        "scaled (u0)",
    ]);
    run("dxil-run", [SCALE[0], "run/cutout.ps.dxil"])
        .exits(2)
        .says(&["Compute", "Pixel"]);
}

#[test]
fn an_invalid_shader_is_refused_with_its_finding() {
    let mut shader = read(SCALE[1]);
    let part = shader.windows(4).position(|tag| tag == b"SFI0").unwrap();
    shader[part + 8] ^= 1;
    let scratch = Scratch::new();
    run("dxil-run", [SCALE[0], &scratch.write("bad.dxil", shader)])
        .exits(2)
        .says(&["invalid, so not run", "CONTAINER."]);
}

#[test]
fn a_run_that_is_stopped_checks_nothing() {
    let outcome = run(
        "dxil-run",
        SCALE.iter().chain(&["--json", "--max-steps", "2"]),
    );
    let json = &outcome.exits(1).says(&["--max-steps"]).json()[0];
    assert_eq!(
        (&json["passed"], &json["results"]),
        (&false.into(), &serde_json::json!([]))
    );
}

#[test]
fn json_has_the_results_and_the_final_buffers() {
    let json = &run_changed("2.5, count", "inf, count", &["--json"])
        .exits(1)
        .json()[0];
    assert_eq!(
        json["buffers"][2]["data"],
        serde_json::json!([["inf", "inf", "-inf", 0.0]])
    );
    assert_eq!(json["results"][0]["differing"], 3);
}

#[test]
fn a_template_runs_and_says_that_it_checks_nothing() {
    let scratch = Scratch::new();
    for (shader, field) in [(SCALE[1], "gain:"), ("forward_pbr.basic.dxil", "Fields:")] {
        let template = run("dxil-run", ["--template", shader])
            .exits(0)
            .says(&[field]);
        run(
            "dxil-run",
            [&scratch.write("new.yaml", template.stdout), shader],
        )
        .exits(0)
        .says(&["Data:", "no value was checked"]);
    }
}

#[test]
fn a_trace_has_values_and_source_lines() {
    run(
        "dxil-run",
        [SCALE[0], "run/scale.debug.dxil", "--trace", "2,0,0"],
    )
    .exits(0)
    .says(&["fmul", "-10", "scale.hlsl:11"]);
    run("dxil-run", SCALE.iter().chain(&["--trace", "9"]))
        .exits(2)
        .says(&["no thread 9,0,0"]);
}

#[test]
fn it_stands_in_for_offloader() {
    let scratch = Scratch::new();
    let (picture, printed) = (scratch.path("out.png"), scratch.path("out.yaml"));
    let image = format!("scaled={picture}");
    let options = [
        "-api=dx",
        "-warp",
        "-debug-layer",
        "-quiet",
        "-o",
        &printed,
        "--image",
        &image,
    ];
    assert_eq!(
        run("dxil-run", options.iter().chain(&SCALE))
            .exits(0)
            .text(),
        ""
    );
    assert!(read(picture).starts_with(b"\x89PNG"));
    let printed = String::from_utf8(read(printed)).unwrap();
    assert!(
        printed.contains("Data:            [ 2.5, 5, -10, 0 ]"),
        "{printed}"
    );
}
