//! dxil-edit --rebind.

use dxil_container::{Container, DigestState, FourCc, ShaderHash};

use crate::{
    edit::{digest, edit, payload},
    support::{Outcome, command, feed, read},
};

/// `moves` is one `NAME=REGISTER` after another.
fn rebind(file: &str, moves: &str) -> Outcome {
    let options = moves.split_whitespace().map(|it| format!(" --rebind {it}"));
    edit(file, &options.collect::<String>())
}

/// The listing, less the hash: the order of constants in the bitcode is not DXC's.
fn listing(shader: &[u8]) -> String {
    let text = feed(command("dxil-dump").arg("-"), shader).exits(0).text();
    let lines = text.split_inclusive('\n');
    lines
        .filter(|it| !it.starts_with("; shader hash"))
        .collect()
}

/// The register in the row of the resource table that starts with `name`.
fn register_of(name: &str, shader: &[u8]) -> String {
    let table = feed(command("dxil-dump").args(["--resources", "-"]), shader).text();
    let row = table
        .lines()
        .find(|it| it.starts_with(&format!("; {name} ")));
    row.unwrap()
        .split_whitespace()
        .nth_back(1)
        .unwrap()
        .to_owned()
}

#[test]
fn two_resources_swap_by_name_or_by_register() {
    let swapped = rebind("forms/decal.dxil", "decalMap=t3 shadowMap=t0")
        .exits(0)
        .stdout;
    assert_eq!(register_of("decalMap", &swapped), "t3");
    assert_eq!(register_of("shadowMap", &swapped), "t0");
    let stripped = rebind("forms/decal-lean.dxil", "t0=t3 t3,space0=t0")
        .exits(0)
        .stdout;
    for tag in [FourCc::DXIL, FourCc::PSV0, FourCc::HASH] {
        assert!(payload(&stripped, tag) == payload(&swapped, tag), "{tag}");
    }
}

#[test]
fn a_move_to_where_it_is_changes_no_byte() {
    assert!(rebind("forms/decal.dxil", "shadowMap=t3").stdout == read("forms/decal.dxil"));
}

#[test]
fn every_form_is_rebound_in_that_form() {
    for file in [
        "decal-bare.bc",
        "decal.refl",
        "decal-debug.dxil",
        "long-vbrs.dxil",
        "unabbreviated.dxil",
    ] {
        let file = format!("forms/{file}");
        let moved = rebind(&file, "t3=t70,space300").exits(0).stdout;
        assert_eq!(moved[..4], read(&file)[..4]);
        let table = feed(command("dxil-dump").args(["--resources", "-"]), &moved);
        assert!(
            !table
                .exits(0)
                .says(&["t70,space300"])
                .text()
                .contains(" t3 ")
        );
    }
    let pdb = rebind("forms/fog-full.pdb", "b0=b4,space1").exits(0).stdout;
    assert!(pdb.starts_with(b"Microsoft C/C++ MSF"));
    assert!(listing(&pdb).contains("cb4,space1"));
}

#[test]
fn the_hash_follows_the_program_unless_it_is_of_the_source() {
    let moved = rebind("forms/decal.dxil", "t3=t9").exits(0).stdout;
    let container = Container::parse(&moved).unwrap();
    let program = container.part(FourCc::DXIL).unwrap().program().unwrap();
    let hash = container.decode(FourCc::HASH, ShaderHash::parse).unwrap();
    assert_eq!(hash, Some(ShaderHash::of_bitcode(program.bitcode)));
    assert_eq!(digest(&moved), DigestState::Valid);

    let file = "debug_flags.source_hash.dxil";
    let moved = rebind(file, "b0=b9").exits(0).stdout;
    assert!(payload(&moved, FourCc::DXIL) != payload(&read(file), FourCc::DXIL));
    assert_eq!(
        payload(&moved, FourCc::HASH),
        payload(&read(file), FourCc::HASH)
    );
}

#[test]
fn a_refusal_names_its_cause() {
    let (decal, arrays) = ("forms/decal.dxil", "arrays_and_spaces.sm60.dxil");
    for (file, moves, cause) in [
        (
            decal,
            "shadowMop=t8",
            "no resource is named shadowMop; there are decalMap, shadowMap",
        ),
        (decal, "t1=t8", "no resource starts at t1"),
        (
            "forms/decal-lean.dxil",
            "decalMap=t8",
            "names are stripped, so use the register",
        ),
        (decal, "decalMap=u7", "wrong class"),
        (
            decal,
            "decalMap=t3",
            "decalMap (t3) would overlap shadowMap (t3)",
        ),
        (decal, "decalMap=t9 shadowMap=t9", "would overlap"),
        (decal, "decalMap=t8 t0=t9", "moved twice"),
        (decal, "decalMap", "NAME=t7,space2"),
        (
            arrays,
            "single=t12",
            "single (t12) would overlap bank (12 registers from t1)",
        ),
        (
            arrays,
            "bindless=t0,space7",
            "(every register from t0,space7) would overlap cube",
        ),
        (arrays, "bank=t4294967290", "would pass the last register"),
        ("forms/cut-call.cso", "t0=t9", "part DXIL, byte 5063"),
    ] {
        assert_eq!(rebind(file, moves).exits(2).says(&[cause]).stdout, b"");
    }
}

#[test]
fn a_root_signature_that_no_longer_covers_a_resource_gets_a_warning() {
    let file = "forms/decal-rooted.dxil";
    assert_eq!(rebind(file, "decalMap=t11").exits(0).stderr, "");
    (rebind(file, "decalMap=t12").exits(0))
        .says(&["warning", "root signature does not cover decalMap (t12)"]);
    assert_eq!(
        edit(file, "--rebind decalMap=t12 --strip rootsig")
            .exits(0)
            .stderr,
        ""
    );
    // The root descriptor that the buffer leaves free cannot stand for a texture.
    let moves = "curve=t0 slides=t0,space1";
    let swapped = rebind("embedded_root_signature.v1_1.dxil", moves).exits(0);
    assert!(
        !swapped
            .says(&["does not cover slides"])
            .stderr
            .contains("curve")
    );
}
