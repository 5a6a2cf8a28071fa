//! dxil-roundtrip.

use serde_json::json;

use crate::support::{Scratch, command, feed, fixtures, read, run};

const ALL_LAYERS: &str = "container, part, bitstream, module, metadata";

#[test]
fn every_fixture_comes_back_through_every_layer() {
    let mut names = fixtures("dxil");
    names.retain(|name| !name.contains(".high.") && !name.starts_with("standalone_root"));
    let outcome = run("dxil-roundtrip", &names).exits(0);
    let line = |name| format!("{name}: reproduced through {ALL_LAYERS}\n");
    assert_eq!(outcome.text(), names.iter().map(line).collect::<String>());
    outcome.says(&[&format!("{} reproduced, 0 different", names.len())]);
}

#[test]
fn every_form_and_encoding_is_saved_as_it_was() {
    let scratch = Scratch::new();
    let out = scratch.path("out");
    for (name, layers) in [
        ("handles.high.dxil", "bitstream, module, metadata"),
        ("forms/rare-instructions.bc", "bitstream, module"),
        ("forms/decal.rootsig", "container, part"),
        ("forms/decal.refl", ALL_LAYERS),
        ("forms/unaligned.dxil", ALL_LAYERS),
        ("forms/long-vbrs.dxil", ALL_LAYERS),
        ("forms/unabbreviated.dxil", ALL_LAYERS),
        (
            "forms/reordered.dxil",
            &format!("{ALL_LAYERS}; carried as bytes: XTRA"),
        ),
        ("forms/fog-full.pdb", &format!("pdb, {ALL_LAYERS}")),
        ("forms/fog-slim.pdb", &format!("pdb, {ALL_LAYERS}")),
        ("forms/part-only.pdb", "part, bitstream, module, metadata"),
    ] {
        let outcome = run("dxil-roundtrip", [name, "-o", &out]).exits(0);
        assert_eq!(
            outcome.text(),
            format!("{name}: reproduced through {layers}\n")
        );
        assert!(read(&out) == read(name), "{name}");
    }
}

#[test]
fn a_c_header_gives_its_shader_and_is_never_replaced_by_it() {
    let piped = feed(
        command("dxil-roundtrip").args(["-", "-o", "-"]),
        &read("forms/decal.h"),
    );
    assert!(piped.exits(0).stdout == read("forms/decal.dxil"));
    let scratch = Scratch::new();
    let path = scratch.write("decal.h", read("forms/decal.h"));
    run("dxil-roundtrip", [&path, "-o", &path]).exits(2);
    assert!(read(&path) == read("forms/decal.h"));
}

#[test]
fn json_says_how_far_each_part_went() {
    let row = &run("dxil-roundtrip", ["--json", "forms/reordered.dxil"])
        .exits(0)
        .json()[0];
    assert_eq!(
        (&row["reproduced"], &row["difference"]),
        (&json!(true), &json!(null))
    );
    for part in [
        json!({"tag": "PSV0", "deepest": "part"}),
        json!({"tag": "DXIL", "deepest": "metadata"}),
        json!({"tag": "XTRA", "deepest": null}),
    ] {
        assert!(row["parts"].as_array().unwrap().contains(&part), "{row}");
    }
}

#[test]
fn a_damaged_file_does_not_stop_a_directory() {
    let scratch = Scratch::new();
    scratch.write("a.cso", read("forms/cut-call.cso"));
    scratch.write("b/c.cso", read("forms/decal.dxil"));
    scratch.write("notes.txt", "no shader");
    run("dxil-roundtrip", [scratch.path("")]).exits(2).says(&[
        "a.cso: part DXIL, byte 5063",
        "c.cso: reproduced",
        "2 files: 1 reproduced, 0 different, 1 not decoded",
    ]);
}

#[test]
fn a_run_that_could_prove_or_save_nothing_is_refused() {
    let scratch = Scratch::new();
    let (empty, out) = (scratch.path(""), scratch.path("out"));
    run("dxil-roundtrip", [&empty])
        .exits(2)
        .says(&["no shader was found"]);
    run("dxil-roundtrip", ["forms", "-o", &out])
        .exits(2)
        .says(&["one file"]);
    run("dxil-roundtrip", ["forms/cut-call.cso", "-o", &out]).exits(2);
    assert!(!std::fs::exists(out).unwrap());
}

#[test]
fn a_difference_names_its_layer_part_record_and_offset() {
    // The reserved flags of an embedded file's name, which are written as zeros.
    let mut pdb = read("forms/fog-full.pdb");
    let name = pdb.windows(9).position(|it| it == b"fog.hlsl\0").unwrap();
    let flags = name - 12;
    pdb[flags] = 0x10;
    let scratch = Scratch::new();
    let (path, out) = (scratch.write("odd.pdb", pdb), scratch.path("out"));

    let place = format!("differs in the part layer: part SRCI, byte {flags}: source information");
    run("dxil-roundtrip", [&path, "-o", &out])
        .exits(1)
        .says(&[&place]);
    assert!(read(out) == read("forms/fog-full.pdb"));
    run("dxil-roundtrip", [&path, "-o", "-"])
        .exits(1)
        .says(&[&place]);

    let row = &run("dxil-roundtrip", [&path, "--json"]).exits(1).json()[0];
    let difference = json!({
        "layer": "part", "part": "SRCI", "offset": flags, "bit": null,
        "record": ["source information"], "message": "a byte was 0x10 and is now 0x00",
    });
    assert_eq!(
        (&row["reproduced"], &row["difference"]),
        (&json!(false), &difference)
    );
}
