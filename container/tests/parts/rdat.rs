//! RDAT.

use dxil_container::{
    FourCc, SubobjectKind, Version,
    rdat::{Builder, NodeId, RuntimeData, SubobjectValue},
};

use crate::{fixtures_with, payload};

#[test]
fn prints_as_dxa_does() {
    for answer in fixtures_with("rdat") {
        let bytes = payload(
            answer.with_extension("dxil").to_str().unwrap(),
            FourCc::RDAT,
        );
        let mut text = Vec::new();
        RuntimeData::parse(&bytes).unwrap().dump(&mut text).unwrap();
        assert_eq!(
            String::from_utf8(text).unwrap(),
            std::fs::read_to_string(&answer).unwrap(),
            "{answer:?}"
        );
    }
}

#[test]
fn a_moved_binding_changes_one_word() {
    let bytes = payload("every_class.library.dxil", FourCc::RDAT);
    let mut data = RuntimeData::parse(&bytes).unwrap();
    data.resources.rows[2].space = 77;
    let written = data.to_bytes().unwrap();
    assert_eq!(RuntimeData::parse(&written).unwrap(), data);
    assert_eq!(
        written
            .iter()
            .zip(&bytes)
            .filter(|(new, old)| new != old)
            .count(),
        1
    );
}

#[test]
fn a_subobjects_kind_selects_its_value() {
    let bytes = payload("subobjects.sm65.dxil", FourCc::RDAT);
    let data = RuntimeData::parse(&bytes).unwrap();
    let found = data
        .subobjects
        .rows
        .iter()
        .find(|it| it.kind == SubobjectKind::HIT_GROUP)
        .unwrap();
    let SubobjectValue::HitGroup(group) = found.value else {
        panic!("{found:?}")
    };
    assert_eq!(data.string(group.closest_hit), b"LeafClosest");
}

#[test]
fn equal_records_are_shared_from_validator_1_7() {
    for (minor, rows) in [(6, 2), (7, 1)] {
        let mut builder = Builder::for_validator(Version::new(1, minor));
        let mut id = NodeId::default();
        id.name = builder.string(b"node");
        assert_eq!(builder.string(b"node"), id.name);
        builder.record(id);
        let second = builder.record(id);
        let bytes = builder.finish().to_bytes().unwrap();
        let data = RuntimeData::parse(&bytes).unwrap();
        assert_eq!(data.node_ids.rows.len(), rows);
        assert_eq!(data.string(data.get(second).unwrap().name), b"node");
    }
}

fn one_table(section: u32, record: &[u32]) -> Vec<u8> {
    let stride = 4 * record.len() as u32;
    let header = [0x10, 1, 12, section, 8 + stride, 1, stride];
    header
        .iter()
        .chain(record)
        .flat_map(|word| word.to_le_bytes())
        .collect()
}

#[test]
fn unknown_sections_and_fields_are_kept() {
    // An unknown section, an experimental table of another shape, and a record that has grown.
    for (section, record) in [
        (99, &[1, 2][..]),
        (16, &[1, 2]),
        (7, &[u32::MAX, 2, 0xfeed]),
    ] {
        let bytes = one_table(section, record);
        let data = RuntimeData::parse(&bytes).unwrap();
        assert_eq!(data.node_ids.rows.len(), usize::from(section == 7));
        assert_eq!(data.to_bytes().unwrap(), bytes);
    }
}

#[test]
fn a_bad_reference_names_its_record_and_field() {
    let fault = RuntimeData::parse(&one_table(7, &[5, 0]))
        .unwrap_err()
        .to_string();
    assert_eq!(
        fault,
        "byte 28: NodeIDTable: record 0: Name: the string at offset 5 is outside its section"
    );
}
