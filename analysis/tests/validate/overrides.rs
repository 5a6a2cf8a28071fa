//! A policy's overrides for some paths.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use dxil_analysis::validate::{Options, Policy, validate};

use crate::files::fixture;

/// The rules that a pixel shader of 6.7 with wave operations breaks at a path.
fn broken(policy: &str, path: &str) -> Vec<String> {
    let mut options = Options::default();
    let policy = Policy::parse(policy.as_bytes()).unwrap();
    options.policy = Some(policy.for_path(Path::new(path)).into_owned());
    let report = validate(&fixture("wave_operations.sm67.dxil"), &options);
    report
        .findings
        .iter()
        .map(|it| format!("{} {}", it.severity, it.rule))
        .collect()
}

#[test]
fn a_stored_policy_gives_each_path_its_own_limits() {
    let policy = String::from_utf8(fixture("policies/overrides.toml")).unwrap();
    let cases: [(&str, &[&str]); 6] = [
        (
            "game/a.cso",
            &["error POLICY.SHADERMODEL", "error POLICY.FEATURE"],
        ),
        ("vendor/deep/a.cso", &["warning POLICY.FEATURE"]),
        ("../build/vendor/a.cso", &["warning POLICY.FEATURE"]),
        (
            "vendored/a.cso",
            &["error POLICY.SHADERMODEL", "error POLICY.FEATURE"],
        ),
        (
            "game/a.wave.cso",
            &[
                "error POLICY.SHADERMODEL",
                "error POLICY.SIGNED",
                "error POLICY.BUDGET",
            ],
        ),
        (
            "vendor/a.wave.cso",
            &["error POLICY.SIGNED", "error POLICY.BUDGET"],
        ),
    ];
    for (path, expected) in cases {
        let mut found = broken(&policy, path);
        found.sort_by_key(|finding| expected.iter().position(|it| it == finding));
        assert_eq!(found, expected, "{path}");
    }
}

#[test]
fn a_wrong_override_is_refused_with_its_line() {
    for (text, message) in [
        (
            "[[override]]\nsigning = 'optional'",
            "line 1, column 1: an [[override]] needs `paths`",
        ),
        (
            "[[override]]\npaths = ['a[']",
            "line 2, column 10: error parsing glob",
        ),
        (
            "[[override]]\npaths = ['a']\nbudget = 1",
            "line 3, column 1: unknown key `budget`",
        ),
        (
            "[[override]]\npaths = ['a']\nversion = 1",
            "line 3, column 11: `version` cannot be set in an",
        ),
        (
            "[[override]]\npaths = ['a']\nrules.allow = ['BITCODE.VALID']",
            "must stay an error",
        ),
        (
            "paths = ['a']",
            "line 1, column 9: `paths` cannot be set outside",
        ),
        (
            "[stage.pixel]\npaths = ['a']",
            "`paths` cannot be set for one stage",
        ),
    ] {
        let refusal = Policy::parse(text.as_bytes()).unwrap_err().to_string();
        assert!(refusal.contains(message), "{refusal}");
    }
}

/// Patterns must not cost a policy the traits that it was released with.
const _: fn(Policy) -> Box<dyn Send + Sync + UnwindSafe + RefUnwindSafe> =
    |policy| Box::new(policy);
