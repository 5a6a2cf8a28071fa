//! A shader against a near copy, or a listing against itself less one line.

#![no_main]

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use dxil_analysis::{
    diff::{Options, Verdict, diff},
    validate::{self, validate},
};
use dxil_container::{Container, FourCc, psv::Psv};

dxil_fuzz::mutate_records!();

/// With a valid digest, or else the digest alone would tell every copy from its original.
fn signed(file: &[u8]) -> Vec<u8> {
    let signed = Container::parse(file).and_then(|container| container.to_bytes_signed());
    signed.unwrap_or_else(|_| file.to_vec())
}

fn is_valid(file: &[u8]) -> bool {
    validate(file, &validate::Options::default()).is_valid()
}

/// The sizes of PSV0's records. Those that an older validator wrote are no damage.
fn record_sizes(file: &[u8]) -> Option<(usize, usize)> {
    let container = Container::parse(file).ok()?;
    let psv = container.decode(FourCc::PSV0, Psv::parse).ok()??;
    Some((psv.info.size(), psv.resource_size))
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let seed = BuildHasherDefault::<DefaultHasher>::new().hash_one(file);
    let Some(other) = dxil_fuzz::near_copy(file, seed) else {
        let mut lines: Vec<_> = file.split(|&byte| byte == b'\n').collect();
        lines.remove(seed as usize % lines.len());
        let _ = diff(file, &lines.join(&b'\n'), &Options::default());
        return;
    };
    let (file, other) = (&signed(file), &signed(&other));
    // Runs are slow, so few inputs get them.
    let mut options = Options::default();
    options.behaviour = seed.is_multiple_of(16);
    options.witness = options.behaviour;
    let Ok(found) = diff(file, other, &options) else {
        return;
    };
    assert_eq!(found.verdict == Verdict::Identical, file == other);
    if found.verdict == Verdict::Same && record_sizes(file) == record_sizes(other) {
        assert_eq!(is_valid(file), is_valid(other));
    }
});
