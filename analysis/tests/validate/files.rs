//! Fixtures, and containers made from them.

use std::fs;

use dxil_analysis::validate::Report;
use dxil_container::{Container, FourCc};

pub fn fixture(name: &str) -> Vec<u8> {
    let path = format!("{}/../fixtures/{name}", env!("CARGO_MANIFEST_DIR"));
    fs::read(&path).unwrap_or_else(|error| panic!("{path}: {error}"))
}

/// The payload of one part of a container.
pub fn part(file: &[u8], tag: FourCc) -> Vec<u8> {
    Container::parse(file)
        .unwrap()
        .part(tag)
        .unwrap()
        .data
        .to_vec()
}

/// A container with one part replaced or added, and signed again.
pub fn with_part(file: &[u8], tag: FourCc, data: &[u8]) -> Vec<u8> {
    let mut container = Container::parse(file).unwrap();
    container.set_part(tag, data);
    container.to_bytes_signed().unwrap()
}

/// Asserts that the findings are these and no others, each given by a piece of
/// `severity RULE: message`.
#[track_caller]
pub fn assert_finds<'a>(reports: impl IntoIterator<Item = &'a Report>, expected: &[&str]) {
    let findings = reports.into_iter().flat_map(|report| &report.findings);
    let found: Vec<_> = findings
        .map(|it| format!("{} {}: {}", it.severity, it.rule, it.message))
        .collect();
    let agree = found
        .iter()
        .zip(expected)
        .all(|(line, piece)| line.contains(piece));
    assert!(
        agree && found.len() == expected.len(),
        "found {found:#?}\nexpected {expected:#?}"
    );
}
