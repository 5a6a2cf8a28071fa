//! The rules on a container's parts, each on a fixture with one part changed.

use std::{fs, path::Path};

use dxil_container::{Container, FourCc, Part, psv::Psv, rdat::RuntimeData, signature::Signature};

use crate::cases::as_dxv;

const PIXEL: &str = "forward_pbr.basic";
const DOMAIN: &str = "domain_shapes.quad_view_id";
const LIBRARY: &str = "node_broadcasting.sm68";

fn fixtures() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures"))
}

fn fixture(name: &str) -> Vec<u8> {
    fs::read(fixtures().join(format!("{name}.dxil"))).unwrap()
}

/// Each finding as `RULE: message`.
fn findings(bytes: &[u8]) -> Vec<String> {
    let findings = as_dxv(bytes).findings.into_iter();
    findings
        .map(|it| format!("{}: {}", it.rule, it.message))
        .collect()
}

/// The findings once `change` has had its way with a fixture's container.
fn with_container(name: &str, change: impl FnOnce(&mut Container)) -> Vec<String> {
    let bytes = fixture(name);
    let mut container = Container::parse(&bytes).unwrap();
    change(&mut container);
    findings(&container.to_bytes().unwrap())
}

/// The findings once a part holds what `change` makes of it. A part that is absent is empty.
fn with_part(name: &str, tag: FourCc, change: impl FnOnce(&[u8]) -> Vec<u8>) -> Vec<String> {
    let bytes = fixture(name);
    let mut container = Container::parse(&bytes).unwrap();
    let payload = change(container.part(tag).map_or(&[], |part| part.data));
    container.set_part(tag, &payload);
    findings(&container.to_bytes().unwrap())
}

fn with_psv(name: &str, change: impl FnOnce(&mut Psv)) -> Vec<String> {
    with_part(name, FourCc::PSV0, |bytes| {
        let mut psv = Psv::parse(bytes).unwrap();
        change(&mut psv);
        psv.to_bytes().unwrap()
    })
}

#[track_caller]
fn assert_one(findings: Vec<String>, words: &[&str]) {
    let has_them = |finding: &String| words.iter().all(|word| finding.contains(word));
    assert!(
        matches!(&findings[..], [only] if has_them(only)),
        "{findings:?}"
    );
}

#[test]
fn the_parts_of_every_fixture_agree_with_its_module() {
    let mut count = 0;
    for entry in fs::read_dir(fixtures()).unwrap() {
        let path = entry.unwrap().path();
        let is_shader = path.with_extension("reflection").exists();
        if is_shader && path.extension().is_some_and(|it| it == "dxil") {
            assert_eq!(findings(&fs::read(&path).unwrap()), [""; 0], "{path:?}");
            count += 1;
        }
    }
    assert!(count >= 30, "only {count} fixtures");
}

/// RDAT is tried in a library without subobjects, of which it is the only record.
#[test]
fn no_byte_of_a_derived_part_can_change_unnoticed() {
    use FourCc as Tag;
    let parts = [
        (DOMAIN, Tag::SFI0),
        (DOMAIN, Tag::ISG1),
        (DOMAIN, Tag::OSG1),
        (DOMAIN, Tag::PSG1),
        (DOMAIN, Tag::PSV0),
        ("old_validator_stages.hull_v1_0", Tag::PSV0),
        ("payload_qualifiers.sm67", Tag::RDAT),
    ];
    let mut unnoticed = Vec::new();
    for (name, tag) in parts {
        let mut bytes = fixture(name);
        let part = *Container::parse(&bytes).unwrap().part(tag).unwrap();
        let payload = part.data_offset()..part.end();
        for at in payload.clone() {
            bytes[at] ^= 0x80;
            let found = findings(&bytes);
            if !found.iter().any(|it| it.starts_with("CONTAINER.")) {
                unnoticed.push((name, tag, at - payload.start));
            }
            bytes[at] ^= 0x80;
        }
    }
    // It starts the string table, and so is the name of the system values, which may be any.
    assert_eq!(unnoticed, [(DOMAIN, Tag::PSV0, 64)]);
}

#[test]
fn only_the_parts_that_the_runtime_reads_are_required() {
    let without = |name, tag| with_container(name, |it| assert!(it.remove_part(tag)));
    for tag in [
        FourCc::SFI0,
        FourCc::ISG1,
        FourCc::OSG1,
        FourCc::PSG1,
        FourCc::PSV0,
    ] {
        assert_one(
            without(DOMAIN, tag),
            &["CONTAINER.PARTMISSING", &tag.to_string()],
        );
    }
    assert_one(
        without(LIBRARY, FourCc::RDAT),
        &["CONTAINER.PARTMISSING", "RDAT"],
    );
    for tag in [FourCc::SFI0, FourCc::VERS, FourCc::STAT, FourCc::HASH] {
        assert_eq!(without(LIBRARY, tag), [""; 0]);
    }
}

#[test]
fn a_part_must_suit_the_kind_of_shader() {
    let adding = |name, tag| with_part(name, tag, |_| vec![0; 8]);
    let refused = [
        (PIXEL, FourCc::RDAT),
        (PIXEL, FourCc::VERS),
        (PIXEL, FourCc::SRCI),
        (PIXEL, FourCc::HASH),
        (PIXEL, FourCc(*b"ZZZZ")),
        (LIBRARY, FourCc::PSV0),
        (LIBRARY, FourCc::RTS0),
    ];
    for (name, tag) in refused {
        assert_one(
            adding(name, tag),
            &["CONTAINER.PARTINVALID", &tag.to_string()],
        );
    }
    assert_one(adding(PIXEL, FourCc::PSG1), &["CONTAINER.PARTMATCHES"]);
    assert_eq!(adding(PIXEL, FourCc::PRIV), [""; 0]);
}

#[test]
fn the_container_must_be_as_the_runtime_reads_it() {
    let again = |it: &mut Container| it.parts.push(Part::new(FourCc::SFI0, usize::MAX, &[0; 8]));
    assert_one(with_container(PIXEL, again), &["CONTAINER.PARTREPEATED"]);
    assert_one(
        with_container(PIXEL, |it| it.version = [2, 0]),
        &["FILE.READABLE", "2.0"],
    );
    assert_one(
        with_container(PIXEL, |it| it.padding = &[0; 4]),
        &["FILE.READABLE"],
    );
    assert_one(
        with_container(PIXEL, |it| it.parts.swap(0, 1)),
        &["FILE.READABLE"],
    );
    assert_eq!(with_container(PIXEL, |it| it.trailing = &[0; 4]), [""; 0]);
}

#[test]
fn the_program_header_states_the_shader_model() {
    let found = with_part(LIBRARY, FourCc::DXIL, |bytes| {
        [&[0x63], &bytes[1..]].concat()
    });
    assert_one(found, &["SM.PROGRAMVERSION", "6.3", "6.8"]);
}

#[test]
fn the_compiler_version_has_two_strings_at_most() {
    let stating = |size: u32, list: &[u8]| {
        with_part(LIBRARY, FourCc::VERS, |_| {
            [&[0; 12][..], &size.to_le_bytes(), list].concat()
        })
    };
    assert_eq!(stating(0, b""), [""; 0]);
    assert_eq!(stating(5, b"ab\0c\0\0\0\0"), [""; 0]);
    for (size, list) in [
        (6, &b"a\0b\0c\0\0\0"[..]),
        (4, b"abcd"),
        (2, b"a\0\0x"),
        (2, b"a\0"),
    ] {
        assert_one(stating(size, list), &["CONTAINER.PARTINVALID"]);
    }
}

#[test]
fn psv0_must_have_the_size_of_its_validator() {
    let of_1_0 = fixture("old_validator_stages.hull_v1_0");
    let old = *Container::parse(&of_1_0)
        .unwrap()
        .part(FourCc::PSV0)
        .unwrap();
    let found = with_part(PIXEL, FourCc::PSV0, |_| old.data.to_vec());
    assert_one(
        found,
        &["CONTAINER.CONTENTMATCHES", "has 24 bytes", "calls for 52"],
    );
    assert_one(
        with_psv(PIXEL, |it| it.slack = &[0; 4]),
        &["CONTAINER.CONTENTINVALID"],
    );
}

#[test]
fn a_difference_in_psv0_is_named_with_both_values() {
    let found = with_psv(PIXEL, |it| it.resources[0].space = 9);
    assert_one(
        found,
        &["resource 0: the space is 9, and the module calls for 0"],
    );
    let found = with_psv(PIXEL, |it| it.info.entry_name = b"other");
    assert_one(
        found,
        &["name is \"other\", and the module calls for \"main\""],
    );
    let found = with_psv(PIXEL, |it| it.outputs[0].columns = 1);
    assert_one(
        found,
        &["output 0: the number of columns is 1, and the module calls for 4"],
    );
    let found = with_psv(DOMAIN, |it| it.dependencies[0].masks[0] ^= 1 << 2);
    assert_one(found, &["output component 2", "on the view ID"]);
}

#[test]
fn psv0_may_hold_no_string_that_nothing_refers_to() {
    let found = with_part(PIXEL, FourCc::PSV0, |bytes| {
        let at = bytes.windows(5).position(|it| it == b"main\0").unwrap();
        [&bytes[..at], b"m\0in", &bytes[at + 4..]].concat()
    });
    let expected = "CONTAINER.UNUSEDITEMINTABLE: nothing refers to the string \"in\"";
    assert!(found.iter().any(|it| it == expected), "{found:?}");
}

#[test]
fn psv0_may_name_a_system_value() {
    assert_eq!(
        with_psv(PIXEL, |it| it.outputs[0].name = b"SV_Target"),
        [""; 0]
    );
}

#[test]
fn a_difference_in_a_signature_is_named_with_both_values() {
    let found = with_part(PIXEL, FourCc::OSG1, |bytes| {
        let mut signature = Signature::parse(bytes).unwrap();
        signature.elements[0].register = 5;
        signature.to_bytes().unwrap()
    });
    assert_one(
        found,
        &["SV_Target0: the register is 5, and the module calls for 0"],
    );
}

#[test]
fn a_difference_in_rdat_is_named_with_both_values() {
    let found = with_part("every_class.library", FourCc::RDAT, |bytes| {
        let mut data = RuntimeData::parse(bytes).unwrap();
        data.resources.rows[0].space = 77;
        data.to_bytes().unwrap()
    });
    assert_one(
        found,
        &["ResourceTable", "has `Space: 77`", "calls for `Space: 0`"],
    );
}

#[test]
fn what_dxv_lets_pass_in_the_derived_parts_passes() {
    // DXC derives no flag from the second offset of a load, and takes a short view ID table.
    for name in ["load_offset", "viewid-short"] {
        let report = crate::cases::as_dxv(&crate::files::fixture(&format!("verdicts/{name}.dxil")));
        assert_eq!(report.findings, [], "{name}");
    }
}
