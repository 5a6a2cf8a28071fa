//! A shader, on its own and as a stage after another.

#![no_main]

use dxil_analysis::validate::{Options, validate_pipeline};

const VERTEX: &[u8] = include_bytes!("../../fixtures/vertex_system_values.sm64.dxil");

dxil_fuzz::mutate_records!();

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let reports = validate_pipeline(&[("a", VERTEX), ("b", file)], &Options::default());
    assert_eq!(reports.len(), 2);
});
