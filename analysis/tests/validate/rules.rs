//! The table of rules says truthfully which are checked.

use std::{collections::BTreeSet, fs};

use dxil_analysis::validate::Rule;

/// The words of the tests here, less the edits and comments of their cases.
fn expected_names() -> BTreeSet<String> {
    let folders = ["tests/validate", "tests/validate/cases"];
    let entries = folders.into_iter().flat_map(|it| fs::read_dir(it).unwrap());
    let text: String = entries
        .filter_map(|it| fs::read_to_string(it.unwrap().path()).ok())
        .collect();
    let lines = text
        .lines()
        .filter(|it| !it.starts_with(['#', '-', '+', '>', '$', '/']));
    lines
        .flat_map(|it| it.split([' ', ':', '"']))
        .map(String::from)
        .collect()
}

#[test]
fn a_rule_of_dxc_is_listed_as_checked_exactly_if_a_test_breaks_it() {
    let expected = expected_names();
    let is_untrue = |rule: &Rule| rule.why_unchecked().is_none() != expected.contains(rule.name());
    let untrue: Vec<_> = Rule::all()
        .filter(|it| it.is_dxv())
        .filter(is_untrue)
        .collect();
    assert_eq!(untrue, []);
}
