//! `dxil-dump --hlsl`. Every snapshot has been compiled with DXC, and compared with its fixture.

use crate::support::{Scratch, run, snapshot};

const SNAPSHOTS: [&str; 20] = [
    "amplification_payload.sm65",
    "arrays_and_spaces.sm66",
    "atomics.sm66",
    "bitfields.o3",
    "descriptor_heaps.sm66",
    "domain_shapes.quad_view_id",
    "embedded_root_signature.v1_1",
    "forward_pbr.basic",
    "library_exports.sm63",
    "loops.debug",
    "loops.o3",
    "mesh_triangles.sm65",
    "node_broadcasting.sm68",
    "old_validator_stages.geometry_v1_1",
    "old_validator_stages.hull_v1_0",
    "ray_tracing_stages.sm63",
    "reflection_flags.stripped",
    "subobjects.sm65",
    "vertex_system_values.sm64",
    "wave_operations.sm67",
];

#[test]
fn every_stage_reads_as_its_snapshot() {
    for name in SNAPSHOTS {
        let outcome = run("dxil-dump", ["--hlsl", &format!("{name}.dxil")]).exits(0);
        snapshot(&format!("hlsl/{name}.hlsl"), outcome.stdout);
    }
}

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

#[test]
fn a_vector_of_one_lane_is_read_as_a_scalar() {
    let outcome = run("dxil-dump", ["--hlsl", "declarations/members.apart.dxil"]);
    (outcome.exits(0)).says(&["float1 threshold;", "threshold.x > 0.5 ?"]);
}

#[test]
fn a_payloads_member_that_no_stage_touches_has_empty_qualifiers() {
    let outcome = run("dxil-dump", ["--hlsl", "declarations/members.apart.dxil"]);
    (outcome.exits(0)).says(&["int spare : read() : write();", "Inner inner;"]);
}

#[test]
fn entry_points_of_one_name_are_refused() {
    let outcome = run("dxil-dump", ["--hlsl", "declarations/members.renamed.dxil"]);
    (outcome.exits(2)).says(&["a second entry point that is called shade"]);
}

#[test]
fn an_index_is_found_where_the_compiler_has_folded_its_stride_away() {
    let outcome = run("dxil-dump", ["--hlsl", "declarations/members.apart.dxil"]);
    (outcome.exits(0)).says(&[
        "joints[0].rows[input.n & 3]",
        "joints[1].rows[(input.n > 7 ? 0u : 1u) * 3]",
        "joints[2].weights[(input.n >> 3) & 1]",
    ]);
}
