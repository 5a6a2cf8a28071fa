//! Root signatures: their bytes, their HLSL and what they cover.

use std::{fs, path::Path};

use dxil_container::{ResourceClass, root_signature::*};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures/root_signatures");

fn payload(name: &str) -> Vec<u8> {
    fs::read(Path::new(FIXTURES).join(format!("{name}.rts0"))).unwrap()
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn hlsl(payload: &[u8]) -> String {
    let mut out = Vec::new();
    let part = RootSignaturePart::parse(payload).unwrap();
    part.write_hlsl("ROOT_SIGNATURE", &mut out);
    String::from_utf8(out).unwrap()
}

#[test]
fn each_fixture_prints_its_snapshot_and_is_rebuilt_from_its_values() {
    let paths = fs::read_dir(FIXTURES).unwrap().map(|it| it.unwrap().path());
    let payloads: Vec<_> = paths
        .filter(|it| it.extension().unwrap() == "rts0")
        .collect();
    assert!(payloads.len() >= 18);
    for path in payloads {
        let payload = fs::read(&path).unwrap();
        let snapshot = fs::read_to_string(path.with_extension("hlsl")).unwrap();
        assert_eq!(hlsl(&payload), snapshot, "{path:?}");

        let read = RootSignature::parse(&payload).unwrap();
        let mut built = RootSignature::new(read.version);
        built.flags = read.flags;
        built.parameters = read.parameters;
        built.static_samplers = read.static_samplers;
        assert_eq!(built.to_bytes().unwrap(), payload, "{path:?}");
    }
}

/// The payload comes before the parameters and is shared by both, a word belongs to nothing, and
/// the absent samplers are at offset zero.
const OTHER_PRODUCER: [u32; 16] = [2, 2, 40, 0, 0, 0, 7, 1, 0, 0xabab, 2, 1, 24, 2, 5, 24];

#[test]
fn another_producers_offsets_are_kept() {
    let mut signature = RootSignature::parse(&bytes(&OTHER_PRODUCER)).unwrap();
    assert_eq!(signature.to_bytes().unwrap(), bytes(&OTHER_PRODUCER));

    signature.parameters[1].visibility = Visibility::HULL;
    let mut expected = OTHER_PRODUCER;
    expected[14] = 2;
    assert_eq!(signature.to_bytes().unwrap(), bytes(&expected));
}

#[test]
fn edits_that_outgrow_the_offsets_are_written_whole() {
    let original = RootSignature::parse(&bytes(&OTHER_PRODUCER)).unwrap();
    let edits: [fn(&mut RootSignature); 3] = [
        |it| it.static_samplers.push(StaticSampler::default()),
        |it| it.parameters.truncate(1),
        |it| it.parameters[0].kind = ParameterKind::Cbv(RootDescriptor::default()),
    ];
    for edit in edits {
        let mut edited = original.clone();
        edit(&mut edited);
        let written = RootSignature::parse(&edited.to_bytes().unwrap()).unwrap();
        assert_eq!(written, edited);
    }
}

#[test]
fn version_1_2_has_a_word_of_flags_after_each_sampler() {
    let sampler = |filter, register, flags| {
        let most = f32::MAX.to_bits();
        [filter, 1, 1, 1, 0, 16, 4, 2, 0, most, register, 0, 0, flags]
    };
    let header = [3, 0, 24, 2, 24, 0];
    let payload = bytes(&[&header[..], &sampler(0x55, 0, 3), &sampler(0x154, 1, 0)].concat());
    let text = hlsl(&payload);
    for piece in [
        "// clang-dxc -T rootsig_1_2 ",
        "StaticSampler(s0, flags = UINT_BORDER_COLOR | NON_NORMALIZED_COORDINATES)",
        "StaticSampler(s1, filter = FILTER_MINIMUM_MIN_MAG_ANISOTROPIC_MIP_POINT)",
    ] {
        assert!(text.contains(piece), "{text}");
    }

    let read = RootSignature::parse(&payload).unwrap();
    let mut built = RootSignature::new(RootSignatureVersion::V1_2);
    built.static_samplers = read.static_samplers.clone();
    assert_eq!(built.to_bytes().unwrap(), payload);
    built.static_samplers[0].flags = SamplerFlags::EMPTY;
    assert_ne!(built, read);
}

#[test]
fn a_later_version_is_named_and_kept() {
    let later = bytes(&[4, 0, 24, 0, 24, 0]);
    assert!(hlsl(&later).contains("version 4"));
    let part = RootSignaturePart::parse(&later).unwrap();
    assert_eq!(part.to_bytes().unwrap(), later);
}

#[test]
fn every_truncation_is_an_error_with_an_offset() {
    let payload = payload("standalone.parameters_v1_1");
    for len in 0..payload.len() {
        let error = RootSignature::parse(&payload[..len]).unwrap_err();
        assert!(error.offset().is_some(), "{error}");
    }
}

#[test]
fn tables_that_share_their_ranges_meet_the_limit() {
    const COUNT: u32 = 1100;
    let table = 24 + 12 * COUNT;
    let mut words = vec![1, COUNT, 24, 0, 0, 0];
    words.extend([0, 0, table].repeat(COUNT as usize));
    words.extend([COUNT, table + 8]);
    words.extend([0; 5 * COUNT as usize]);
    let error = RootSignature::parse(&bytes(&words)).unwrap_err();
    assert!(error.message().contains("ROOT_SIGNATURE_RECORDS"));
}

#[test]
fn the_largest_float_is_spelled_so_that_dxc_accepts_it() {
    let mut sampler = StaticSampler::default();
    (sampler.mip_lod_bias, sampler.min_lod) = (-0.0, f32::MIN);
    assert_eq!(
        sampler.to_string(),
        "StaticSampler(s0, mipLODBias = -0.0, minLOD = -3.4028234663852886e38)"
    );
}

#[test]
fn coverage_heeds_range_and_visibility() {
    let signature = RootSignature::parse(&payload("standalone.parameters_v1_1")).unwrap();
    let coverage = signature.coverage();
    let owner = |stage, first, last| {
        let slot = coverage.covering(stage, ResourceClass::SRV, 0, first, last);
        slot.map(|slot| slot.owner)
    };
    assert_eq!(owner(Visibility::PIXEL, 2, 7), Some(SlotOwner::Range(4, 1)));
    assert_eq!(
        owner(Visibility::PIXEL, 7, u32::MAX),
        Some(SlotOwner::Range(4, 1))
    );
    assert_eq!(owner(Visibility::PIXEL, 2, 8), None);
    assert_eq!(owner(Visibility::VERTEX, 2, 2), None);
    assert!(coverage.overlaps().is_empty());
}
