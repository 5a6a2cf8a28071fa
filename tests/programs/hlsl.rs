//! `dxil-dump --hlsl`. Every snapshot has been compiled with DXC, and compared with its fixture.

use crate::support::{Scratch, run};

#[test]
fn one_function_of_a_library_comes_with_what_it_needs() {
    let outcome = run(
        "dxil-dump",
        ["--hlsl", "--function", "luma", "library_exports.sm63.dxil"],
    );
    let text = outcome
        .exits(0)
        .says(&["export float luma(float3 c)", "cbuffer Weights"])
        .text();
    assert!(!text.contains("grow"), "{text}");
    let missing = run(
        "dxil-dump",
        ["--hlsl", "--function", "lumen", "library_exports.sm63.dxil"],
    );
    missing.exits(2).says(&["lumen"]);
}

#[test]
fn each_shader_gets_a_file() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    run(
        "dxil-dump",
        [
            "--hlsl",
            "--out-dir",
            &out,
            "loops.o3.dxil",
            "atomics.sm66.dxil",
        ],
    )
    .exits(0);
    let written = std::fs::read(scratch.path("out/loops.o3.dxil.hlsl")).unwrap();
    assert_eq!(
        written,
        run("dxil-dump", ["--hlsl", "loops.o3.dxil"]).stdout
    );
}

#[test]
fn a_high_level_module_is_refused_by_name() {
    let outcome = run("dxil-dump", ["--hlsl", "handles.high.dxil"])
        .exits(2)
        .says(&["high-level"]);
    assert_eq!(outcome.text(), "");
}
