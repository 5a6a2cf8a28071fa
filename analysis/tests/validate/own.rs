//! The digest, the shader hash and the reflection part, none of which `dxv` looks into.

use dxil_analysis::validate::{Options, Report, RuleSet, validate};
use dxil_container::{Container, FourCc};
use dxil_shader::edit::Edit;

use crate::cases::{as_dxv, bitcode, module_text};
use crate::files::{assert_finds, fixture, part, with_part};

/// Validates a file that `dxv` accepts.
fn check(file: &[u8]) -> Report {
    assert_finds([&as_dxv(file)], &[]);
    validate(file, &Options::default())
}

#[test]
fn each_state_of_the_digest_has_its_rule() {
    let mut strict = Options::default();
    (strict.rules, strict.require_signed) = (RuleSet::Dxv, true);
    let mut file = fixture("forms/decal.dxil");
    assert_finds([&check(&file), &validate(&file, &strict)], &[]);
    let states = [
        (0, "warning", "DIGEST.UNSIGNED"),
        (1, "warning", "DIGEST.BYPASS"),
        (2, "warning", "DIGEST.PREVIEW"),
        (3, "error", "DIGEST.MISMATCH: the digest is 0303"),
    ];
    for (byte, severity, rule) in states {
        file[4..20].fill(byte);
        assert_finds([&check(&file)], &[&format!("{severity} {rule}")]);
        assert_finds([&validate(&file, &strict)], &[&format!("error {rule}")]);
    }

    let bare = fixture("forms/decal-bare.bc");
    assert_finds([&check(&bare)], &[]);
    assert_finds([&validate(&bare, &strict)], &["error DIGEST.UNSIGNED"]);
}

#[test]
fn only_a_hash_of_the_binary_is_held_to_the_program() {
    let with_other_hash = |name| {
        let mut hash = part(&fixture(name), FourCc::HASH);
        hash[4] ^= 1;
        check(&with_part(&fixture(name), FourCc::HASH, &hash))
    };
    assert_finds(
        [&with_other_hash("forms/decal.dxil")],
        &["error HASH.MISMATCH"],
    );
    assert_finds([&with_other_hash("debug_flags.source_hash.dxil")], &[]);
}

#[test]
fn reflection_from_another_build_is_found_out() {
    let decal = fixture("forms/decal.dxil");
    let with_reflection_of =
        |other: &[u8]| check(&with_part(&decal, FourCc::STAT, &part(other, FourCc::STAT)));

    let moved = Edit::new()
        .rebind("shadowMap=t5,space2".parse().unwrap())
        .apply(&decal)
        .unwrap();
    assert_finds(
        [&with_reflection_of(&moved.bytes)],
        &[
            "STAT.RESOURCEMISMATCH: the binding of shadowMap (t3) is t5,space2 in STAT, but t3 in DXIL",
        ],
    );

    let report = with_reflection_of(&fixture("embedded_root_signature.v1_1.dxil"));
    for piece in [
        "is StructuredBuffer in STAT, but Texture2D in DXIL",
        "(u1) is in DXIL, but not in STAT",
    ] {
        assert!(
            report.findings.iter().any(|it| it.message.contains(piece)),
            "{report:#?}"
        );
    }
    assert_finds(
        [&check(&with_part(&decal, FourCc::STAT, &[0; 32]))],
        &["error STAT.READABLE"],
    );
}

#[test]
fn an_invalid_file_with_a_valid_digest_was_once_signed() {
    let rooted = fixture("forms/decal-rooted.dxil");
    assert!(as_dxv(&rooted).notes.is_empty());
    let file = with_part(
        &rooted,
        FourCc::RTS0,
        &fixture("root_signatures/standalone.empty.rts0"),
    );
    let report = as_dxv(&file);
    assert!(!report.is_valid() && report.notes[0].contains("once signed"));

    let mut unsigned = Container::parse(&file).unwrap();
    unsigned.digest = [0; 16];
    assert!(as_dxv(&unsigned.to_bytes().unwrap()).notes.is_empty());
}

#[test]
fn the_hash_of_another_target_is_not_judged() {
    let name = "structured_counters.sm60";
    let rebuilt_for = |triple| {
        let file = fixture(&format!("{name}.dxil"));
        let module = bitcode(&module_text(name).replace("dxil-ms-dx", triple)).unwrap();
        let mut program = part(&file, FourCc::DXIL)[..24].to_vec();
        program[4..8].copy_from_slice(&(6 + module.len() as u32 / 4).to_le_bytes());
        program[20..].copy_from_slice(&(module.len() as u32).to_le_bytes());
        let file = with_part(&file, FourCc::DXIL, &[program, module].concat());
        validate(
            &with_part(&file, FourCc::HASH, &[0; 20]),
            &Options::default(),
        )
    };
    assert_finds([&rebuilt_for("dxil-ms-dx")], &["error HASH.MISMATCH"]);
    let xbox = rebuilt_for("dxil-ms-xb1");
    assert_finds([&xbox], &["error META.TARGET"]);
    assert!(xbox.notes[0].contains("hash is not checked"), "{xbox:?}");
}
