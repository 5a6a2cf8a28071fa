//! The stages of `fixtures/pipelines/stages.hlsl`, in combinations that link and that do not.

use dxil_analysis::validate::{Options, Report, validate_pipeline};

use crate::files::{assert_finds, fixture};

fn check(variants: &str) -> Vec<Report> {
    let read = |name| (name, fixture(&format!("pipelines/stages.{name}.dxil")));
    let files: Vec<_> = variants.split(' ').map(read).collect();
    let files: Vec<_> = files.iter().map(|it| (it.0, &it.1[..])).collect();
    validate_pipeline(&files, &Options::default())
}

#[test]
fn stages_that_fit_pass_in_any_order() {
    for variants in [
        "vs ps",
        "ps root vs",
        "vs ps_rooted",
        "ds ps vs hs",
        "vs gs_lines ps",
        "vs",
    ] {
        assert_finds(&check(variants), &[]);
    }
}

#[test]
fn each_unfit_input_is_reported_on_the_stage_that_takes_it() {
    let reports = check("vs ps_unfit");
    assert_finds(&reports[..1], &[]);
    assert_finds(
        &reports[1..],
        &[
            "error PIPELINE.MASK: TEXCOORD0 has components xyz in ps_unfit, but components xy in vs",
            "error PIPELINE.SEMANTIC: TANGENT0 is an input of ps_unfit, but no output of vs",
            "error PIPELINE.TYPE: MATERIAL0 is float in ps_unfit, but uint in vs",
            "error PIPELINE.REGISTER: color0 is at register 4.xyzw in ps_unfit, but register 2.xyzw",
        ],
    );
}

#[test]
fn tessellation_stages_must_agree_on_the_patch() {
    assert_finds(
        &check("vs hs ds_unfit"),
        &[
            "error PIPELINE.PATCHSIGNATURE: SV_TessFactor2 is a patch constant of hs",
            "error PIPELINE.PATCHSIGNATURE: SV_InsideTessFactor is a patch constant of hs",
            "error PIPELINE.PATCHSIGNATURE: BULGE0 is a patch constant of hs",
            "error PIPELINE.CONTROLPOINTS: the control point count is 4 in ds_unfit, but hs outputs 3",
            "error PIPELINE.DOMAIN",
        ],
    );
    assert_finds(&check("vs hs ds gs_lines"), &["error PIPELINE.PRIMITIVE"]);
}

#[test]
fn a_mesh_shader_links_by_semantic_and_must_be_sent_its_payload() {
    let fault = "error PIPELINE.PAYLOAD: the payload has 32 bytes in ms, but";
    assert_finds(&check("as ms ps"), &[&format!("{fault} as sends 16")]);
    assert_finds(&check("ms ps"), &[&format!("{fault} there is no")]);
}

#[test]
fn the_stages_must_make_one_pipeline() {
    for (variants, finding) in [
        ("vs ps ps_unfit", "STAGES: ps_unfit and ps are both pixel"),
        ("vs hs ps", "STAGES: the hull shader hs needs a domain"),
        ("vs ps ms", "STAGES: the mesh shader ms cannot be in one"),
        ("ps", "warning PIPELINE.INCOMPLETE: no stage comes before"),
        ("root", "warning PIPELINE.INCOMPLETE: there is no shader"),
    ] {
        assert_finds(&check(variants), &[finding]);
    }
}

#[test]
fn the_root_signature_must_serve_every_stage() {
    assert_finds(
        &check("vs ps root_unfit"),
        &[
            "error PIPELINE.INPUTLAYOUT: vs takes POSITION0 from a vertex buffer",
            "error PIPELINE.COVERAGE: in ps, Paint (b0) is not bound",
        ],
    );
    let two = "error PIPELINE.ROOTSIGNATURE: root_unfit and root are different";
    assert_finds(&check("vs ps root root_unfit"), &[two]);
}

#[test]
fn a_given_root_signature_replaces_an_embedded_one_and_may_share_a_register() {
    assert_finds(
        &check("vs ps_rooted root_shared"),
        &[
            "warning PIPELINE.ROOTSIGNATURE: the root signature in ps_rooted differs",
            "warning PIPELINE.SHAREDREGISTER: the 16-byte CBuffer Paint (b0) in ps_rooted and the 64",
        ],
    );
}

#[test]
fn a_damaged_stage_leaves_the_others_checked_singly() {
    let [vertex, pixel] =
        ["vs", "ps_unfit"].map(|it| fixture(&format!("pipelines/stages.{it}.dxil")));
    let files = [("vs", &vertex[..]), ("cut", &vertex[..100]), ("ps", &pixel)];
    let reports = validate_pipeline(&files, &Options::default());
    assert_finds([&reports[0], &reports[2]], &[]);
    assert!(!reports[1].is_valid());
    assert!(
        reports[1]
            .notes
            .concat()
            .contains("pipeline is not checked")
    );
}
