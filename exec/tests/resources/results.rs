//! The rules that judge a result.

use dxil_exec::pipeline::Checked;

use crate::parse;

fn judge(format: &str, actual: &str, expected: &str, rule: &str) -> Checked {
    let pipeline = parse(&format!(
        "Buffers:
- {{ Name: Got, Format: {format}, Data: [{actual}] }}
- {{ Name: Wanted, Format: {format}, Data: [{expected}] }}
Results: [{{ Result: Test, Actual: Got, Expected: Wanted, Rule: Buffer{rule} }}]"
    ));
    pipeline.unwrap().check().unwrap().remove(0)
}

#[test]
fn each_rule_passes_what_it_should_and_no_more() {
    let cases = [
        ("Float32", "0", "-0", "Exact", false),
        ("Float32", "0", "-0", "FloatULP, ULPT: 0", true),
        ("Float32", "nan", "-nan", "FloatULP, ULPT: 0", true),
        ("Float32", "nan", "1", "FloatEpsilon, Epsilon: inf", false),
        ("Float32", "0x1.000004p0", "1", "FloatULP, ULPT: 2", true),
        ("Float32", "0x1.000004p0", "1", "FloatULP, ULPT: 1", false),
        ("Float32", "-1", "1", "FloatULP, ULPT: 1000000", false),
        ("Float32", "0", "1e-40", "FloatULP, ULPT: 0", true),
        ("Float32", "-0", "1e-40", "FloatULP, ULPT: 0", false),
        (
            "Float32",
            "0",
            "1e-40",
            "FloatULP, ULPT: 0, DenormMode: Preserve",
            false,
        ),
        (
            "Float32",
            "1e-9",
            "0",
            "FloatULP, ULPT: 1, ZeroTolerance: 1e-8",
            true,
        ),
        ("Float64", "1.25", "1", "FloatEpsilon, Epsilon: 0.25", false),
        ("Float64", "1.25", "1", "FloatEpsilon, Epsilon: 0.26", true),
        ("Float16", "0x8001", "0x0001", "FloatULP, ULPT: 3", true),
        ("Float16", "0x8001", "0x0001", "FloatULP, ULPT: 2", false),
        ("UInt32", "1, 2", "1", "Exact", false),
    ];
    for (format, actual, expected, rule, passes) in cases {
        let checked = judge(format, actual, expected, rule);
        assert_eq!(checked.passed, passes, "{actual} {expected} {rule}");
    }
}

#[test]
fn a_failure_shows_both_values() {
    assert_eq!(
        judge("Float32", "1, 2.5, 3", "1, 2, 3", "Exact").to_string(),
        "Test: Got differs from Wanted in 1 of 3 values\n  \
         Got[1] is 2.5 (0x40200000), expected 2.0 (0x40000000)"
    );
}
