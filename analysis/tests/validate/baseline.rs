//! Baselines: what counts as the same finding, and the text that holds them.

use dxil_analysis::validate::{Baseline, Report, Scope};
use dxil_base::limits::FINDINGS_PER_RULE;

use crate::cases::{as_dxv, bitcode, edited, module_text};

const DIVISION: &str = "> %quotient = udiv i32 %id, 0";
const ARCSINE: &str = "> %sine = call float @dx.op.unary.f32(i32 16, float 0x7FF0000000000000)";

fn scope() -> Scope {
    Scope {
        file: "a.cso".into(),
        pipeline: None,
    }
}

fn report_on(edits: &[&str]) -> Report {
    as_dxv(&bitcode(&edited(&module_text("compute"), &edits.join("\n"))).unwrap())
}

/// The baseline of a report, as it reads back from its text.
fn baseline_of(report: &Report) -> Baseline {
    let mut baseline = Baseline::default();
    baseline.add(&scope(), report);
    let read = Baseline::parse(baseline.to_string().as_bytes()).unwrap();
    assert_eq!(read, baseline);
    read
}

/// The rules of the new findings, and the entries that are left over.
fn compare(mut baseline: Baseline, mut report: Report) -> (Vec<&'static str>, Vec<String>) {
    baseline.take_known(&scope(), &mut report);
    let new = report.findings.iter().map(|it| it.rule.name()).collect();
    (new, baseline.unused().map(|(_, what)| what).collect())
}

#[test]
fn a_finding_stays_known_when_code_moves_and_another_is_new() {
    let baseline = baseline_of(&report_on(&[DIVISION, ARCSINE]));
    let after = |edits: &[&str]| compare(baseline.clone(), report_on(edits));
    assert_eq!(
        after(&[
            "> %sum = add i32 %id, 1",
            ARCSINE,
            "> %other = udiv i32 %sum, 0"
        ]),
        (vec![], vec![])
    );
    assert_eq!(
        after(&[DIVISION, ARCSINE, "> %again = udiv i32 %id, 0"]),
        (vec!["INSTR.NOUDIVBYZERO"], vec![])
    );
    assert_eq!(
        after(&[DIVISION]),
        (vec![], vec!["INSTR.NOINDEFINITEASIN (@main Asin)".into()])
    );
}

#[test]
fn findings_that_are_only_counted_can_be_new_too() {
    let divisions = |count| {
        let lines: Vec<_> = (0..count)
            .map(|it| format!("> %q{it} = udiv i32 %id, 0"))
            .collect();
        report_on(&[&lines.join("\n")])
    };
    let most = FINDINGS_PER_RULE.max;
    let baseline = baseline_of(&divisions(most + 5));
    assert_eq!(
        compare(baseline.clone(), divisions(most + 5)),
        (vec![], vec![])
    );
    assert_eq!(
        compare(baseline, divisions(most + 6)).0,
        ["INSTR.NOUDIVBYZERO"]
    );
}

#[test]
fn a_baseline_reads_alike_however_it_is_saved_or_merged() {
    let baseline = baseline_of(&report_on(&[DIVISION, ARCSINE]));
    let text = baseline.to_string();
    let windows = format!("\u{feff}{}", text.replace('\n', " \r\n\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let merged = format!(
        "{text}# Why it is here.\n{}\n{}",
        text.lines().last().unwrap(),
        text.lines().nth(2).unwrap()
    );
    for saved in [windows.as_bytes(), &utf16, merged.as_bytes()] {
        assert_eq!(Baseline::parse(saved).unwrap(), baseline);
    }
}

#[test]
fn a_wrong_baseline_is_refused_with_its_line() {
    for (text, message) in [
        ("", "line 1: expected `version 1`"),
        (
            "# A comment.\na.cso\tTYPES.I8\t-\t1",
            "line 2: expected `version 1`",
        ),
        ("version 2", "line 1: the baseline has version 2"),
        (
            "version 1\n\na.cso TYPES.I8 - 1",
            "line 3: expected a file, a rule",
        ),
        (
            "version 1\na.cso\tTYPES.I9\t-\t1",
            "line 2: `TYPES.I9` is not a rule",
        ),
        (
            "version 1\na.cso\tTYPES.I8\t-\t0",
            "line 2: the count is `0`",
        ),
        (
            "version 1\n<<<<<<< HEAD",
            "line 2: a merge has left a conflict",
        ),
    ] {
        let refusal = Baseline::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(refusal.starts_with(message), "{refusal}");
    }
}
