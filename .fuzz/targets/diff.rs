//! A shader against a near copy, or a listing against itself less one line.

#![no_main]

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use dxil_analysis::diff::{Options, Verdict, diff};

dxil_fuzz::mutate_records!();

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let seed = BuildHasherDefault::<DefaultHasher>::new().hash_one(file);
    let Some(other) = dxil_fuzz::near_copy(file, seed) else {
        let mut lines: Vec<_> = file.split(|&byte| byte == b'\n').collect();
        lines.remove(seed as usize % lines.len());
        let _ = diff(file, &lines.join(&b'\n'), &Options::default());
        return;
    };
    if let Ok(found) = diff(file, &other, &Options::default()) {
        assert_eq!(found.verdict == Verdict::Identical, file == other);
    }
});
