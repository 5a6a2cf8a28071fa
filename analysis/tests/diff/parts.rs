//! Damage to a part that makes a valid file invalid is never `same`.

use std::sync::LazyLock;

use dxil_analysis::{
    diff::{BehaviourVerdict, Options, Verdict, diff},
    validate::{self, validate},
};
use dxil_container::{Container, FourCc, Version, psv::Psv};
use proptest::{prelude::*, sample::Index};

use crate::{
    interface::{compare, read, without},
    seeded,
};

static FILES: LazyLock<[Vec<u8>; 8]> = LazyLock::new(|| {
    [
        "forms/decal-rooted.dxil",
        "forms/decal-debug.dxil",
        "old_validator_stages.hull_v1_0.dxil",
        "old_validator_stages.geometry_v1_1.dxil",
        "domain_shapes.quad_view_id.dxil",
        "mesh_triangles.sm65.dxil",
        "node_broadcasting.sm68.dxil",
        "subobjects.sm65.dxil",
    ]
    .map(read)
});

fn is_valid(file: &[u8]) -> bool {
    validate(file, &validate::Options::default()).is_valid()
}

/// Signed again, so that the digest does not give the change away.
fn with_part(file: &[u8], tag: FourCc, data: &[u8]) -> Vec<u8> {
    let mut container = Container::parse(file).unwrap();
    container.set_part(tag, data);
    container.to_bytes_signed().unwrap()
}

fn passes_for_the_same(one: &[u8], other: &[u8]) -> bool {
    let verdict = |old, new| diff(old, new, &Options::default()).map(|it| it.verdict);
    [verdict(one, other), verdict(other, one)]
        .into_iter()
        .flatten()
        .any(|it| it <= Verdict::Same)
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_flipped_bit_that_makes_a_file_invalid_is_never_the_same(file: Index, part: Index, bit: Index) {
        let file = file.get(&*FILES);
        let part = *part.get(&Container::parse(file).unwrap().parts);
        let (mut data, bit) = (part.data.to_vec(), bit.index(part.data.len() * 8));
        data[bit / 8] ^= 1 << (bit % 8);
        let damaged = with_part(file, part.tag, &data);
        prop_assert!(is_valid(&damaged) || !passes_for_the_same(file, &damaged), "{} bit {bit}", part.tag);
    }
}

#[test]
fn a_shader_without_a_part_that_it_needs_is_interface() {
    let mut count = 0;
    for file in &*FILES {
        assert!(is_valid(file));
        for part in Container::parse(file).unwrap().parts {
            let damaged = without(file, part.tag);
            if !is_valid(&damaged) {
                assert_eq!(
                    compare(file, &damaged).verdict,
                    Verdict::Interface,
                    "{}",
                    part.tag
                );
                count += 1;
            }
        }
    }
    assert!(count > FILES.len());
}

#[test]
fn a_missing_part_is_interface_beside_a_change_to_the_code() {
    let [old, new] = ["a", "b"].map(|side| read(&format!("pairs/constant_changed/{side}.dxil")));
    assert_eq!(
        compare(&old, &without(&new, FourCc::PSV0)).verdict,
        Verdict::Interface
    );
}

#[test]
fn a_wrong_digest_is_interface() {
    let file = read("forms/decal.dxil");
    let mut damaged = file.clone();
    damaged[4] ^= 1;
    assert_eq!(
        compare(&file, &damaged).changes[0].to_string(),
        "digest: valid -> mismatch"
    );
    assert_eq!(compare(&file, &damaged).verdict, Verdict::Interface);
}

#[test]
fn the_records_of_an_older_validator_are_no_damage_and_are_still_compared() {
    let file = read("forms/decal.dxil");
    let container = Container::parse(&file).unwrap();
    let psv = container.decode(FourCc::PSV0, Psv::parse).unwrap().unwrap();
    let mut older = Psv::for_validator(Version::new(1, 5));
    older.info.kind = psv.info.kind;
    older.info.set_stage(psv.info.stage(psv.info.kind));
    older.info.input_vectors = psv.info.input_vectors;
    older.info.output_vectors = psv.info.output_vectors;
    (older.inputs, older.outputs) = (psv.inputs, psv.outputs);
    (older.resources, older.dependencies) = (psv.resources, psv.dependencies);
    let signed_long_ago = with_part(&file, FourCc::PSV0, &older.to_bytes().unwrap());
    assert!(!is_valid(&signed_long_ago));
    assert_eq!(compare(&file, &signed_long_ago).verdict, Verdict::Same);

    older.inputs[0].columns -= 1;
    let damaged = with_part(&file, FourCc::PSV0, &older.to_bytes().unwrap());
    assert_eq!(
        compare(&signed_long_ago, &damaged).verdict,
        Verdict::Interface
    );
}

#[test]
fn an_unknown_part_leaves_the_behaviour_unknown() {
    let file = read("forms/decal.dxil");
    let mut options = Options::default();
    options.behaviour = true;
    let found = diff(
        &file,
        &with_part(&file, FourCc(*b"XTRA"), &[0; 4]),
        &options,
    )
    .unwrap();
    assert_eq!(found.verdict, Verdict::Code);
    assert_eq!(found.behaviour.unwrap().verdict, BehaviourVerdict::Unknown);
}
