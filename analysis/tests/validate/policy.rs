//! Policies, each against a fixture that keeps it and one that does not.

use dxil_analysis::validate::{Options, Policy, Report, validate};
use dxil_container::FourCc;

use crate::cases::{bitcode, module_text};
use crate::files::{assert_finds, fixture, with_part};

fn under(policy: impl AsRef<[u8]>, file: &[u8]) -> Report {
    let mut options = Options::default();
    options.policy = Some(Policy::parse(policy.as_ref()).unwrap());
    validate(file, &options)
}

#[track_caller]
fn check(policy: &str, name: &str, expected: &[&str]) {
    assert_finds([&under(policy, &fixture(name))], expected);
}

#[test]
fn shader_models_compare_as_numbers() {
    let shader = "every_class.sm69.dxil";
    check("max_shader_model = '6.9'", shader, &[]);
    check("max_shader_model = '6.10'", shader, &[]);
    check(
        "max_shader_model = '6.8'",
        shader,
        &["POLICY.SHADERMODEL: the shader model is 6.9"],
    );
}

#[test]
fn a_forbidden_feature_is_traced_to_its_instruction() {
    let report = under(
        "forbidden_features = ['waveops', 'Doubles']",
        &fixture("wave_operations.sm67.dxil"),
    );
    assert_finds(
        [&report],
        &["POLICY.FEATURE: the shader needs the feature WaveOps"],
    );
    assert!(
        report.findings[0]
            .location
            .instruction
            .as_ref()
            .unwrap()
            .contains("@dx.op.")
    );
    check("forbidden_features = ['WaveOps']", "forms/decal.dxil", &[]);
}

#[test]
fn a_resource_must_lie_whole_in_a_range() {
    let shader = "arrays_and_spaces.sm60.dxil";
    let uavs = |ranges| format!("[bindings]\nuav = [{ranges}]");
    check(
        &uavs("{ first = 1, last = 70 }, { space = 2147483647 }"),
        shader,
        &[],
    );
    check(
        &uavs("{ space = 0, last = 69 }, { space = 2147483647 }"),
        shader,
        &["targets (u1-u70) is outside"],
    );
    check(
        &uavs("{ first = 2 }, { space = 2147483647 }"),
        shader,
        &["u2-unbounded in any space or"],
    );
    check(
        &uavs("{ last = 1000 }"),
        shader,
        &["logs (u0-unbounded,space2147483647)"],
    );
    check(&uavs(""), shader, &["targets", "this pixel shader: no UAV"]);
}

#[test]
fn a_library_may_leave_a_register_to_the_linker() {
    let bound = module_text("every_class.library");
    let unbound = bound.replace(r#""sharp", i32 0, i32 4"#, r#""sharp", i32 -1, i32 -1"#);
    let check = |text| under("bindings.srv = []", &bitcode(text).unwrap());
    assert_finds([&check(&bound)], &["sharp (t4)"]);
    assert_finds([&check(&unbound)], &[]);
}

#[test]
fn parts_are_required_and_forbidden() {
    let release = "required_parts = ['RTS0']\nforbidden_parts = ['debug']";
    check(release, "forms/decal-rooted.dxil", &[]);
    check(release, "forms/decal.rootsig", &[]);
    check(
        release,
        "forms/decal-debug.dxil",
        &["POLICY.PARTMISSING", "the part ILDB"],
    );
    check(
        "forbidden_parts = ['stat']",
        "forms/decal.dxil",
        &["POLICY.PARTFORBIDDEN"],
    );

    let private = |data: &[u8]| {
        under(
            release,
            &with_part(&fixture("forms/decal-rooted.dxil"), FourCc::PRIV, data),
        )
    };
    assert_finds([&private(b"mine")], &[]);
    assert_finds(
        [&private(&fixture("forms/fog-slim.pdb"))],
        &["PRIV (a PDB)"],
    );
}

#[test]
fn signing_has_three_settings() {
    let (signed, unsigned) = ("forms/decal.dxil", "forms/decal-vd.dxil");
    check("version = 1", unsigned, &["warning DIGEST.UNSIGNED"]);
    for (setting, if_signed, if_not) in [
        ("required", &[][..], &["error DIGEST.UNSIGNED"][..]),
        ("optional", &[], &[]),
        ("forbidden", &["error POLICY.SIGNED"], &[]),
    ] {
        check(&format!("signing = '{setting}'"), signed, if_signed);
        check(&format!("signing = '{setting}'"), unsigned, if_not);
    }
}

#[test]
fn a_budget_is_the_most_that_is_allowed() {
    let shader = "forms/decal.dxil";
    check("[budgets]\nsamples = 2\noperations.Sample = 1", shader, &[]);
    check(
        "[budgets]\nsamples = 1",
        shader,
        &["POLICY.BUDGET: samples is 2, and the budget is 1"],
    );
    for spelling in [
        "budgets.operations.Sample",
        "[budgets]\n'operations.Sample'",
        "[budgets.operations]\nSample",
    ] {
        check(
            &format!("{spelling} = 0"),
            shader,
            &["operations.Sample is 1"],
        );
    }
}

#[test]
fn rules_are_allowed_and_denied() {
    let unsigned = "forms/decal-vd.dxil";
    check("rules.allow = ['digest.unsigned']", unsigned, &[]);
    check(
        "rules.deny = ['DIGEST.UNSIGNED']",
        unsigned,
        &["error DIGEST.UNSIGNED"],
    );
    check(
        "signing = 'required'\nrules.warn = ['DIGEST.UNSIGNED']",
        unsigned,
        &["warning DIGEST.UNSIGNED"],
    );
}

#[test]
fn a_stage_replaces_only_what_it_sets() {
    let policy = "budgets = { samples = 0, atomics = 0 }\nbindings = { srv = [], uav = [] }\n\
        stage.vertex.max_shader_model = '6.0'\n\
        [stage.pixel]\nbudgets.samples = 2\nbindings.srv = [{ space = 0 }]";
    check(
        policy,
        "forms/decal-66.dxil",
        &["hitCounts (u1)", "atomics is 1"],
    );
}

#[test]
fn a_stored_policy_keeps_its_meaning_however_it_is_saved() {
    let text = String::from_utf8(fixture("policies/every_key.toml")).unwrap();
    check(&text, "embedded_root_signature.v1_1.dxil", &[]);
    check(
        &text,
        "forms/decal-debug.dxil",
        &["the part ILDB", "hitCounts (u1)", "nearer (s1)"],
    );
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16: Vec<_> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [windows.as_bytes(), &utf16] {
        assert_eq!(
            Policy::parse(saved).unwrap(),
            Policy::parse(text.as_bytes()).unwrap()
        );
    }
}

#[test]
fn the_examples_in_the_manual_are_policies() {
    let manual = String::from_utf8(fixture("../docs/policy.md")).unwrap();
    let blocks = manual
        .split("```toml")
        .skip(1)
        .map(|it| it.split_once("```").unwrap().0);
    let examples: Vec<_> = blocks.collect();
    for example in &examples {
        assert_ne!(
            Policy::parse(example.as_bytes()).unwrap(),
            Policy::default()
        );
    }
    let sdl = examples.last().unwrap();
    let expected = [
        "t0-t31,space2",
        "shadowMap",
        "no UAV",
        "b0-b3,space3",
        "s0-s15,space2",
        "nearer",
    ];
    check(sdl, "forms/decal.dxil", &expected);
}

#[test]
fn a_mistake_is_refused_with_its_line() {
    let cases = [
        (
            "sigining = 'required'",
            "line 2, column 1: unknown key `sigining`",
        ),
        ("", "the policy is empty"),
        ("version = '1'", "expected a whole number"),
        ("signing = true", "line 2, column 11"),
        (
            "version = 2\nnew_key = 1",
            "line 2, column 11: the policy has version 2",
        ),
        ("max_shader_model = 6.10", "in quotes"),
        ("max_shader_model = '5.1'", "`5.1` is not a shader model"),
        (
            "forbidden_features = [\n'Waves']",
            "line 3, column 1: `Waves` is not a feature",
        ),
        ("forbidden_parts = ['ILBD']", "`ILBD` is not"),
        ("required_parts = ['debug']", "`debug` is not"),
        (
            "[bindings]\ntexture = []",
            "line 3, column 1: unknown key `texture`",
        ),
        (
            "bindings.srv = [{ spaces = 1 }]",
            "column 19: unknown key `spaces`",
        ),
        ("bindings.srv = [[0, 1, 2]]", "expected a table such as"),
        (
            "bindings.srv = [{ first = 2, last = 1 }]",
            "is after the last",
        ),
        (
            "[budgets]\nsample = 1",
            "line 3, column 1: unknown figure `sample`",
        ),
        (
            "[budgets]\noperations.Smaple = 1",
            "line 3, column 12: unknown figure",
        ),
        ("budgets.samples = -1", "cannot be negative"),
        (
            "budgets = { 'categories.wave' = 1, categories.wave = 2 }",
            "two budgets",
        ),
        ("rules.allow = ['DIGEST']", "`DIGEST` is not a rule"),
        ("rules.warn = ['BITCODE.VALID']", "must stay an error"),
        (
            "rules = { allow = ['TYPES.I8'], deny = ['TYPES.I8'] }",
            "in two lists",
        ),
        ("[stage.fragment]", "`fragment` is not one of the stages"),
        (
            "[stage.pixel]\nbudget = 1",
            "line 3, column 1: unknown key `budget`",
        ),
        (
            "[stage.pixel]\nsigning = 'optional'",
            "line 3, column 11: `signing` cannot be set",
        ),
        ("stage.pixel.rules.allow = []", "`rules` cannot be set"),
        ("\"\\u001b[2J\" = 1", "unknown key `\\u{1b}[2J`"),
        ("[budgets", "line 2, column 9"),
    ];
    let mut wrong = Vec::new();
    for (text, expected) in cases {
        let refusal = Policy::parse(format!("# a comment\n{text}").as_bytes()).unwrap_err();
        wrong.extend(
            (!refusal.to_string().contains(expected)).then(|| format!("{text}: {refusal}")),
        );
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}
