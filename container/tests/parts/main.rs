//! The container and the parts that describe its program, against DXC's own output.

mod container;
mod psv;
mod rdat;
mod signature;

use std::path::{Path, PathBuf};

use dxil_container::{
    Container, DebugName, FeatureInfo, FourCc, Part, Program, Result, ShaderHash, psv::Psv,
    rdat::RuntimeData, signature::Signature,
};
use proptest::{
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed},
};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../fixtures");

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(FIXTURES).join(name)).unwrap()
}

fn payload(name: &str, tag: FourCc) -> Vec<u8> {
    let bytes = fixture(name);
    Container::parse(&bytes)
        .unwrap()
        .part(tag)
        .unwrap()
        .data
        .to_vec()
}

fn fixtures_with(extension: &str) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(FIXTURES)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> = paths
        .filter(|path| path.extension().is_some_and(|it| it == extension))
        .collect();
    assert!(!paths.is_empty());
    paths.sort();
    paths
}

fn set_word(bytes: &mut [u8], at: usize, word: u32) {
    bytes[at..at + 4].copy_from_slice(&word.to_le_bytes());
}

/// Decodes, prints and encodes a part, if it is of a kind that these tests are about.
fn rewrite(tag: FourCc, bytes: &[u8]) -> Option<Result<Vec<u8>>> {
    Some(match tag {
        FourCc::DXIL | FourCc::ILDB | FourCc::STAT => {
            Program::parse(bytes).map(|it| it.to_bytes().unwrap())
        }
        FourCc::SFI0 => FeatureInfo::parse(bytes).map(|it| it.to_bytes().unwrap()),
        FourCc::HASH => ShaderHash::parse(bytes).map(|it| it.to_bytes().unwrap()),
        FourCc::ILDN => DebugName::parse(bytes).map(|it| it.to_bytes().unwrap()),
        FourCc::ISG1 | FourCc::OSG1 | FourCc::PSG1 => {
            Signature::parse(bytes).map(|it| it.to_bytes().unwrap())
        }
        FourCc::PSV0 => Psv::parse(bytes).map(|it| {
            it.dump(&mut Vec::new());
            it.to_bytes().unwrap()
        }),
        FourCc::RDAT => RuntimeData::parse(bytes).map(|it| {
            it.dump(&mut Vec::new()).unwrap();
            it.to_bytes().unwrap()
        }),
        _ => return None,
    })
}

fn every_part() -> Vec<(FourCc, Vec<u8>)> {
    let mut parts = Vec::new();
    for path in fixtures_with("dxil") {
        let bytes = std::fs::read(path).unwrap();
        // Modules from `-fcgl` are bare bitcode.
        if bytes.starts_with(&Container::MAGIC) {
            let owned = |part: &Part| (part.tag, part.data.to_vec());
            parts.extend(Container::parse(&bytes).unwrap().parts.iter().map(owned));
        }
    }
    parts
}

#[test]
fn every_part_is_rebuilt_from_its_values() {
    for (tag, bytes) in every_part() {
        if let Some(written) = rewrite(tag, &bytes) {
            assert_eq!(written.unwrap(), bytes, "{tag}");
        }
    }
}

#[test]
fn the_shader_hash_is_of_the_bitcode_unless_it_says_otherwise() {
    for (name, of_source) in [
        ("forms/decal.dxil", false),
        ("debug_flags.source_hash.dxil", true),
    ] {
        let (hash, program) = (payload(name, FourCc::HASH), payload(name, FourCc::DXIL));
        let hash = ShaderHash::parse(&hash).unwrap();
        let computed = ShaderHash::of_bitcode(Program::parse(&program).unwrap().bitcode);
        assert_eq!(
            (hash.includes_source(), hash.digest != computed.digest),
            (of_source, of_source)
        );
    }
}

#[test]
fn a_new_debug_name_is_padded_to_its_own_length() {
    let mut name = DebugName::parse(b"\0\0\x03\0abc\0").unwrap();
    name.name = b"a.pdb";
    assert_eq!(name.to_bytes().unwrap(), b"\0\0\x05\0a.pdb\0\0\0");
    assert!(!DebugName::parse(b"\0\0\x03\0abc").unwrap().has_usual_size());
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_part_is_refused_or_written_back_exactly(
        (tag, mut bytes) in select(every_part()),
        changes in prop::collection::vec((any::<Index>(), prop_oneof![0..20u8, any::<u8>()]), 1..4),
    ) {
        let is_program = Program::is_program(&bytes);
        let reach = if is_program { 24 } else { bytes.len() };
        for (place, byte) in changes {
            bytes[place.index(reach)] = byte;
        }
        match rewrite(tag, &bytes) {
            Some(Ok(written)) => prop_assert_eq!(written, bytes),
            Some(Err(fault)) => prop_assert!(fault.offset().is_some(), "{fault}"),
            None => {}
        }
    }
}
