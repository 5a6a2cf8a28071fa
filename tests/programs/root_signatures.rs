//! Root signatures across the programs: version 1.2, and those that dxil-dump makes.

use dxil_container::root_signature::{Filter, RootSignature, RootSignatureVersion, SamplerFlags};
use dxil_container::{Container, FourCc};

use crate::support::{Scratch, read, run, snapshot};

/// A shader whose embedded root signature has been changed.
fn with_root_signature(edit: impl FnOnce(&mut RootSignature)) -> Vec<u8> {
    let file = read("embedded_root_signature.v1_1.dxil");
    let mut container = Container::parse(&file).unwrap();
    let mut signature = RootSignature::parse(container.part(FourCc::RTS0).unwrap().data).unwrap();
    edit(&mut signature);
    let payload = signature.to_bytes().unwrap();
    container.set_part(FourCc::RTS0, &payload);
    container.to_bytes_signed().unwrap()
}

fn of_version_1_2(flags: SamplerFlags) -> Vec<u8> {
    with_root_signature(|signature| {
        signature.version = RootSignatureVersion::V1_2;
        let sampler = &mut signature.static_samplers[0];
        (sampler.flags, sampler.border_color.0) = (flags, 0);
    })
}

#[test]
fn version_1_2_is_shown_compared_and_written_back() {
    let scratch = Scratch::new();
    let plain = scratch.write("plain.cso", of_version_1_2(SamplerFlags::EMPTY));
    let flagged = scratch.write(
        "flagged.cso",
        of_version_1_2(SamplerFlags::UINT_BORDER_COLOR),
    );
    for view in ["--root-signature", "--json"] {
        run("dxil-dump", [view, &flagged])
            .exits(0)
            .says(&["flags = UINT_BORDER_COLOR"]);
    }
    run("dxil-diff", ["--fail-on", "interface", &plain, &flagged])
        .exits(1)
        .says(&["UINT_BORDER_COLOR"]);
    run("dxil-roundtrip", [&plain, &flagged]).exits(0);
    run("dxil-validate", [&flagged])
        .exits(0)
        .says(&["warning[ROOTSIG.NEWERTHANDXV]"]);
}

#[test]
fn what_dxv_refuses_is_not_signed() {
    let scratch = Scratch::new();
    let newer_filter =
        with_root_signature(|signature| signature.static_samplers[0].filter = Filter(0x54));
    for file in [of_version_1_2(SamplerFlags::EMPTY), newer_filter] {
        let (input, output) = (scratch.write("in.cso", file), scratch.path("out.cso"));
        run("dxil-edit", [&input, "--sign", "-o", &output])
            .exits(1)
            .says(&["which dxv refuses"]);
        assert!(!std::fs::exists(output).unwrap());
    }
}

#[test]
fn one_is_made_for_all_the_files_or_for_none() {
    let stages = [
        "--make-root-signature",
        "pipelines/stages.vs.dxil",
        "forms/decal.dxil",
    ];
    snapshot(
        "made-root-signature.txt",
        run("dxil-dump", stages).exits(0).stdout,
    );
    let outcome = run("dxil-dump", [&stages[..], &["absent.cso"]].concat()).exits(2);
    assert_eq!(outcome.text(), "");
    run("dxil-dump", [&stages[..], &["--types"]].concat()).exits(2);
}
