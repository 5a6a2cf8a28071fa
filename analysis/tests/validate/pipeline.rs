//! The stages in `fixtures/pipelines/`, in combinations that link and that do not.

use dxil_analysis::validate::{Options, Report, validate_pipeline};

use crate::files::{assert_finds, fixture};

fn check(variants: &str) -> Vec<Report> {
    check_from("stages", variants)
}

fn check_from(source: &str, variants: &str) -> Vec<Report> {
    let read = |name| (name, fixture(&format!("pipelines/{source}.{name}.dxil")));
    let files: Vec<_> = variants.split(' ').map(read).collect();
    let files: Vec<_> = files.iter().map(|it| (it.0, &it.1[..])).collect();
    validate_pipeline(&files, &Options::default())
}

#[test]
fn stages_that_fit_pass_in_any_order() {
    for variants in ["vs ps", "ps root vs", "vs ps_rooted", "ds ps vs hs", "vs"] {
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

#[test]
fn a_pixel_shader_that_fits_only_a_later_stream_gets_a_warning() {
    let warning = "warning PIPELINE.STREAM: ps fits stream 1 of gs_lines and not stream 0";
    assert_finds(&check("vs gs_lines ps"), &[warning]);
}

#[test]
fn only_after_a_mesh_shader_may_an_input_not_be_narrower() {
    assert_finds(&check_from("runtime", "vs ps_fewer"), &[]);
    assert_finds(
        &check_from("runtime", "ms ps_fewer"),
        &["error PIPELINE.MASK: A0 has components xy in ps_fewer, but components xyzw in ms"],
    );
}

#[test]
fn a_domain_shader_declares_every_control_point_output() {
    assert_finds(
        &check_from("domain_skips", "vs hs ds"),
        &["error PIPELINE.PATCHSIGNATURE: UV0 is a control point output of hs"],
    );
}

#[test]
fn nothing_generates_a_primitive_id_after_a_geometry_shader() {
    assert_finds(&check_from("runtime", "vs ps_primid"), &[]);
    assert_finds(
        &check_from("runtime", "vs gs ps_primid"),
        &["error PIPELINE.SEMANTIC: SV_PrimitiveID"],
    );
}

#[test]
fn a_geometry_shader_without_outputs_needs_no_position() {
    assert_finds(&check_from("runtime", "vs gs_empty ps_uav"), &[]);
    assert_finds(
        &check_from("runtime", "vs gs_empty ps_fewer"),
        &[
            "error PIPELINE.SEMANTIC: SV_Position",
            "error PIPELINE.SEMANTIC: A0",
        ],
    );
}

#[test]
fn bindings_without_a_root_signature_are_said_to_be_unchecked() {
    let notes = |variants| Vec::from_iter(check(variants).into_iter().flat_map(|it| it.notes));
    assert_eq!(
        notes("vs ps"),
        ["the pipeline's bindings are not checked, since it has no root signature"]
    );
    assert!(notes("vs ps root").is_empty());
}
