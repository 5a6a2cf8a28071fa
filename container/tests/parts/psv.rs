//! PSV0.

use dxil_container::{
    FourCc, ShaderKind, Version,
    psv::{Psv, StageInfo},
};

use crate::{fixtures_with, payload, set_word};

#[test]
fn prints_as_dxa_does() {
    for answer in fixtures_with("psv") {
        let bytes = payload(
            answer.with_extension("dxil").to_str().unwrap(),
            FourCc::PSV0,
        );
        let mut text = Vec::new();
        Psv::parse(&bytes).unwrap().dump(&mut text);
        assert_eq!(
            String::from_utf8(text).unwrap(),
            std::fs::read_to_string(&answer).unwrap(),
            "{answer:?}"
        );
    }
}

#[test]
fn a_moved_binding_changes_its_record_alone() {
    let bytes = payload("every_class.sm60.dxil", FourCc::PSV0);
    let mut psv = Psv::parse(&bytes).unwrap();
    psv.resources[1].space = 77;
    let mut expected = bytes.clone();
    set_word(&mut expected, 4 + 52 + 8 + 24 + 4, 77);
    assert_eq!(psv.to_bytes().unwrap(), expected);
}

#[test]
fn a_renamed_element_leaves_no_unused_string() {
    let bytes = payload("forward_pbr.basic.dxil", FourCc::PSV0);
    let mut psv = Psv::parse(&bytes).unwrap();
    let element = psv
        .inputs
        .iter_mut()
        .find(|element| !element.name.is_empty())
        .unwrap();
    (element.name, element.indices[0]) = (b"RENAMED", 41);
    let written = psv.to_bytes().unwrap();
    let read = Psv::parse(&written).unwrap();
    assert_eq!(
        (&read.inputs, &read.outputs, read.info),
        (&psv.inputs, &psv.outputs, psv.info)
    );
    assert!(read.unused_strings().is_empty() && read.unused_indices().is_empty());
}

#[test]
fn record_sizes_follow_the_validator() {
    for (major, minor, sizes) in [
        (1, 0, (24, 16)),
        (1, 5, (36, 16)),
        (1, 6, (48, 24)),
        (1, 9, (52, 24)),
        (1, 10, (56, 24)),
        (0, 0, (56, 24)),
    ] {
        let psv = Psv::for_validator(Version::new(major, minor));
        assert_eq!((psv.info.size(), psv.resource_size), sizes);
    }
}

#[test]
fn records_from_a_later_validator_keep_their_extra_bytes() {
    let words: [u32; 27] = std::array::from_fn(|index| match index {
        0 => 60,
        7 => ShaderKind::COMPUTE.0,
        15 | 24 => 0xfeed,
        16 => 1,
        17 => 28,
        25 => 4,
        _ => 0,
    });
    let bytes: Vec<u8> = words
        .into_iter()
        .chain([0])
        .flat_map(u32::to_le_bytes)
        .collect();
    let psv = Psv::parse(&bytes).unwrap();
    assert_eq!(
        (psv.info.version(), psv.resources.len(), psv.slack.len()),
        (4, 1, 0)
    );
    assert_eq!(psv.to_bytes().unwrap(), bytes);
}

#[test]
fn the_first_version_takes_its_stage_from_the_program() {
    let bytes = payload("old_validator_stages.hull_v1_0.dxil", FourCc::PSV0);
    let mut psv = Psv::parse(&bytes).unwrap();
    let stage = psv.info.stage(ShaderKind::HULL);
    assert!(
        matches!(
            stage,
            StageInfo::Hull {
                output_control_points: 1..,
                ..
            }
        ),
        "{stage:?}"
    );
    psv.info.set_stage(stage);
    assert_eq!(psv.to_bytes().unwrap(), bytes);
}

#[test]
fn dependencies_of_the_wrong_size_are_not_written() {
    let bytes = payload("domain_shapes.quad_view_id.dxil", FourCc::PSV0);
    let mut psv = Psv::parse(&bytes).unwrap();
    psv.info.input_vectors += 1;
    assert!(
        psv.to_bytes()
            .unwrap_err()
            .message()
            .contains("dependency tables")
    );
}
