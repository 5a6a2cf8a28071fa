//! Root constants, and cbuffers that stages share.

use dxil_analysis::validate::{Options, Report, validate_pipeline};
use dxil_container::FourCc;
use dxil_container::root_signature::*;
use dxil_shader::edit::{Edit, Strip};

use crate::files::{assert_finds, fixture, with_part};

fn stage(name: &str) -> Vec<u8> {
    fixture(&format!("pipelines/{name}.dxil"))
}

fn check(files: &[&[u8]]) -> Vec<Report> {
    let named: Vec<_> = ["a", "b", "c"]
        .into_iter()
        .zip(files.iter().copied())
        .collect();
    validate_pipeline(&named, &Options::default())
}

/// A file with a root signature of these parameters.
fn root(parameters: &[(ParameterKind, Visibility)]) -> Vec<u8> {
    let mut signature = RootSignature::new(RootSignatureVersion::V1_1);
    signature.flags = RootFlags::ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT;
    signature.parameters = (parameters.iter().cloned())
        .map(|(kind, visibility)| RootParameter::new(kind, visibility))
        .collect();
    with_part(
        &stage("frame.root"),
        FourCc::RTS0,
        &signature.to_bytes().unwrap(),
    )
}

fn constants_at_b0(count: u32) -> Vec<u8> {
    let mut constants = RootConstants::default();
    constants.count = count;
    root(&[(ParameterKind::Constants(constants), Visibility::EVERY_STAGE)])
}

fn stripped(file: &[u8]) -> Vec<u8> {
    Edit::new()
        .strip(Strip::Reflection)
        .apply(file)
        .unwrap()
        .bytes
}

#[test]
fn root_constants_take_only_literal_indices() {
    let shader = stage("indexed_constants.case");
    let reports = check(&[&shader]);
    assert_finds(
        &reports,
        &["error PIPELINE.CONSTANTINDEX: a reads Steps (b0) at a computed index"],
    );
    let instruction = reports[0].findings[0]
        .location
        .instruction
        .as_ref()
        .unwrap();
    assert!(instruction.contains("cbufferLoadLegacy"), "{instruction}");

    let at_0 = RootDescriptor::default();
    let by_address = root(
        &[ParameterKind::Cbv(at_0), ParameterKind::Uav(at_0)]
            .map(|it| (it, Visibility::EVERY_STAGE)),
    );
    assert_finds(
        &check(&[&shader, &by_address]),
        &["warning PIPELINE.ROOTSIGNATURE"],
    );
}

#[test]
fn root_constants_must_reach_as_far_as_each_stage_reads() {
    let (vertex, pixel) = (stage("frame.vs"), stage("frame.ps"));
    assert_finds(&check(&[&vertex, &constants_at_b0(4)]), &[]);
    assert_finds(&check(&[&vertex, &pixel, &constants_at_b0(8)]), &[]);
    for pixel in [stripped(&pixel), pixel] {
        assert_finds(
            &check(&[&vertex, &pixel, &constants_at_b0(7)]),
            &["warning PIPELINE.CONSTANTCOUNT: b needs 8 32-bit values of"],
        );
    }
}

#[test]
fn stages_that_share_a_cbuffer_must_agree_on_its_layout() {
    let [vertex, pixel, swapped, shared] =
        ["vs", "ps", "ps_swapped", "root"].map(|it| stage(&format!("frame.{it}")));
    let warning = "warning PIPELINE.CBUFFERLAYOUT: b lays out Frame (b0) differently: fog is at \
        byte 0, but at 16 in a; offset is at byte 16, but at 0 in a";
    assert_finds(&check(&[&vertex, &pixel, &shared]), &[]);
    assert_finds(&check(&[&vertex, &swapped, &shared]), &[warning]);
    assert_finds(&check(&[&vertex, &swapped]), &[warning]);

    let own = |stage| (ParameterKind::Cbv(RootDescriptor::default()), stage);
    let one_each = root(&[Visibility::VERTEX, Visibility::PIXEL].map(own));
    assert_finds(&check(&[&vertex, &swapped, &one_each]), &[]);
}

#[test]
fn a_stripped_layout_is_said_to_be_unchecked() {
    let reports = check(&[
        &stage("frame.vs"),
        &stripped(&stage("frame.ps_swapped")),
        &stage("frame.root"),
    ]);
    assert_finds(&reports, &[]);
    assert!(
        reports[1].notes[0].contains("is not compared with that in a"),
        "{reports:?}"
    );
}

#[test]
fn fewer_members_and_padding_agree_but_another_type_or_meaning_does_not() {
    let against = |pixel| check(&[&stage("layouts.vs"), &stage(&format!("layouts.{pixel}"))]);
    assert_finds(&against("fewer"), &[]);
    assert_finds(&against("padded"), &[]);
    assert_finds(
        &against("renamed"),
        &["tint is at byte 0, where a reads offset"],
    );
    assert_finds(
        &against("retyped"),
        &["sun.power is uint, but float in a; view is row_major float4x4, but float4x4 in a"],
    );
}
