//! dxil-edit --strip names.

use crate::support::{Scratch, read, run};

/// The listing and the bytes of a stripped fixture, which is still valid, and the warnings.
fn stripped(name: &str) -> (String, String) {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    let warnings = run("dxil-edit", [name, "--strip", "names", "-o", &out])
        .exits(0)
        .stderr;
    run("dxil-validate", [&out]).exits(0);
    let listing = run("dxil-dump", [&out]).exits(0).text();
    (listing + &String::from_utf8_lossy(&read(&out)), warnings)
}

fn assert_lacks(text: &str, names: &[&str]) {
    let left: Vec<_> = names.iter().filter(|name| text.contains(**name)).collect();
    assert!(left.is_empty(), "{left:?}");
}

#[test]
fn no_name_remains_and_the_shader_is_the_same() {
    let names = [
        "Unannounced",
        "Falcon",
        "Wallhack",
        "Dragon",
        "shields",
        "secret",
    ];
    let before = run("dxil-dump", ["forms/secret.dxil"]).text();
    assert!(names.iter().all(|name| before.contains(name)));
    let (after, warnings) = stripped("forms/secret.dxil");
    assert_lacks(&after, &names);
    assert_eq!(warnings, "");

    let scratch = Scratch::new();
    let out = scratch.path("out");
    run(
        "dxil-edit",
        ["forms/secret.dxil", "--strip=names", "-o", &out],
    )
    .exits(0);
    run("dxil-validate", ["--require-signed", &out]).exits(0);
    run("dxil-diff", ["forms/secret.dxil", &out]).exits(0);
}

#[test]
fn semantics_stay_and_are_listed_in_bare_bitcode_too() {
    for name in ["forms/decal.dxil", "forms/decal-bare.bc"] {
        let (after, warnings) = stripped(name);
        assert_lacks(&after, &["Tint"]);
        assert!(
            after.contains("RANGE") && warnings.contains("semantics: RANGE, UV"),
            "{warnings}"
        );
    }
}

#[test]
fn a_library_keeps_only_what_linking_needs() {
    let (after, warnings) = stripped("library_exports.sm63.dxil");
    assert_lacks(&after, &["Weights", "response", "struct.Bounds"]);
    assert!(
        warnings.contains("around, curve, flip, grow, luma, split, total"),
        "{warnings}"
    );
    assert!(
        warnings.contains("imports: suppliedElsewhere"),
        "{warnings}"
    );
    let (after, warnings) = stripped("subobjects.sm65.dxil");
    assert!(after.contains("leafGroup") && warnings.contains("leafGroup"));
    assert!(stripped("node_broadcasting.sm68.dxil").1.contains("nodes"));
}

#[test]
fn an_operation_is_renamed_with_its_struct() {
    let (after, _) = stripped("amplification_payload.sm65.dxil");
    assert!(after.contains("@dx.op.dispatchMesh.struct.s"), "{after}");
}

#[test]
fn what_is_not_searched_or_cannot_be_stripped_is_said() {
    assert!(
        stripped("forms/decal-private.dxil")
            .1
            .contains("PRIV part stays")
    );
    for name in ["forms/fog-full.pdb", "forms/decal.refl"] {
        run("dxil-edit", [name, "--strip=names", "-o", "-"])
            .exits(2)
            .says(&["no program"]);
    }
}
