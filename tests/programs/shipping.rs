//! dxil-edit in a release step: many files, packs, and root signatures.

use std::fs;

use crate::{
    edit::edit,
    finding::{header, legacy, run_in},
    support::{Scratch, read, run},
};

fn names(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = fs::read_dir(scratch.path(folder)).unwrap();
    let mut names: Vec<_> = entries
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_directory_is_stripped_in_place_and_what_lies_beside_the_shaders_is_safe() {
    let scratch = Scratch::new();
    let beside = [
        ("a.pdb", "forms/fog-full.pdb"),
        ("a.refl", "forms/decal.refl"),
        ("root", "forms/decal.rootsig"),
        ("a.h", "forms/decal.h"),
    ];
    for (name, source) in beside {
        scratch.write(&format!("in/{name}"), read(source));
    }
    scratch.write("in/deep/a.cso", read("forms/decal.dxil"));
    let cut = scratch.write("in/cut.cso", &read("forms/decal.dxil")[..3000]);

    let outcome = run_in(
        &scratch,
        "dxil-edit",
        "in --out-dir in --strip debug,reflection,rootsig",
    );

    outcome
        .exits(2)
        .says(&["cut.cso", "3 written, 1 refused, 2 passed over"]);
    for name in ["in/deep/a.cso", "in/a.h.dxil"] {
        assert!(
            read(scratch.path(name)) == read("forms/decal-lean.dxil"),
            "{name}"
        );
    }
    for (name, source) in beside {
        assert!(
            read(scratch.path(&format!("in/{name}"))) == read(source),
            "{name}"
        );
    }
    assert_eq!(read(cut).len(), 3000);
}

#[test]
fn no_result_takes_the_name_of_another() {
    let scratch = Scratch::new();
    scratch.write("in/a.h", header(&[("a", "forms/decal.dxil")]));
    scratch.write("in/a.h.dxil", read("loops.o3.dxil"));
    run_in(&scratch, "dxil-edit", "in --out-dir in")
        .exits(2)
        .says(&["another input"]);
    assert!(read(scratch.path("in/a.h.dxil")) == read("loops.o3.dxil"));
}

#[test]
fn a_pack_is_taken_apart_and_never_overwritten() {
    let (scratch, shader) = (Scratch::new(), read("forms/decal.dxil"));
    let pack = [b"\0\0\0", &shader[..], &legacy()].concat();
    scratch.write("game.pak", &pack);
    run_in(&scratch, "dxil-edit", "--scan game.pak --out-dir out").exits(0);
    let old = format!("game.pak@{}.dxbc", 3 + shader.len());
    assert_eq!(names(&scratch, "out"), ["game.pak@3.dxil", &old]);
    assert!(read(scratch.path("out/game.pak@3.dxil")) == shader);
    assert!(read(scratch.path(&format!("out/{old}"))) == legacy());

    run_in(&scratch, "dxil-edit", "game.pak@3 -o game.pak")
        .exits(2)
        .says(&["another name"]);
    run_in(&scratch, "dxil-edit", "--scan game.pak -o one")
        .exits(2)
        .says(&["--out-dir"]);
    assert!(read(scratch.path("game.pak")) == pack);
}

#[test]
fn a_resource_moves_in_the_shaders_that_have_it() {
    let scratch = Scratch::new();
    scratch.write("in/decal", read("forms/decal.dxil"));
    scratch.write("in/loops", read("loops.o3.dxil"));
    run_in(
        &scratch,
        "dxil-edit",
        "in --out-dir out --rebind decalMap=t7",
    )
    .exits(0);
    assert!(
        read(scratch.path("out/decal")) == edit("forms/decal.dxil", "--rebind decalMap=t7").stdout
    );
    assert!(read(scratch.path("out/loops")) == read("loops.o3.dxil"));
    run_in(
        &scratch,
        "dxil-edit",
        "in --out-dir out --rebind decalMpa=t7",
    )
    .exits(2)
    .says(&["no shader has decalMpa"]);
}

#[test]
fn a_root_signature_goes_in_and_out_as_dxc_writes_it() {
    let good = "--root-signature shipped/denied.hlsl:GOOD";
    let rooted = edit("shipped/denied.dxil", good).exits(0);
    assert!(rooted.stdout == read("shipped/denied.rooted.dxil") && rooted.stderr.is_empty());
    let extracted = edit("shipped/denied.rooted.dxil", "--extract-root-signature").exits(0);
    assert!(extracted.stdout == read("shipped/denied.good.dxil"));
    let alone = run("dxil-edit", good.split(' ').chain(["-o", "-"])).exits(0);
    assert!(alone.stdout == read("shipped/denied.good.dxil"));
    edit("shipped/denied.dxil", "--extract-root-signature")
        .exits(2)
        .says(&["no root signature"]);
}

#[test]
fn a_wrong_root_signature_writes_nothing() {
    let scratch = Scratch::new();
    scratch.write("shader", read("shipped/denied.dxil"));
    for (text, words) in [
        (
            b"CBV(b0),\r\nSRV(b1)".to_vec(),
            "root.txt: line 2, column 5",
        ),
        (b"CBV(b0), CBV(b0)".to_vec(), "overlap"),
        (read("shipped/denied.hlsl"), "DENY"),
        (read("shipped/denied.good.dxil"), "--set-part"),
    ] {
        scratch.write("root.txt", text);
        run_in(
            &scratch,
            "dxil-edit",
            "shader --root-signature root.txt -o out",
        )
        .exits(2)
        .says(&[words]);
        assert_eq!(names(&scratch, ""), ["root.txt", "shader"]);
    }
}

#[test]
fn a_valid_digest_on_an_invalid_result_is_said() {
    for (file, options) in [
        (
            "shipped/denied.dxil",
            "--root-signature shipped/denied.hlsl:DENY",
        ),
        ("shipped/denied.dxil", "--remove-part PSV0"),
        ("forms/decal-vd.dxil", "--remove-part ISG1 --sign --force"),
    ] {
        edit(file, options)
            .exits(0)
            .says(&["warning", "valid digest, and is invalid"]);
    }
    assert_eq!(
        edit("forms/decal-vd.dxil", "--remove-part PSV0")
            .exits(0)
            .stderr,
        ""
    );
    edit("every_class.library.dxil", "--strip reflection")
        .exits(0)
        .says(&["library keeps the names"]);
}

#[test]
fn a_read_only_file_is_left_alone() {
    let scratch = Scratch::new();
    let path = scratch.write("in/shader", read("forms/decal.dxil"));
    let writable = fs::metadata(&path).unwrap().permissions();
    let mut permissions = writable.clone();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    for destination in ["-o in/shader", "--out-dir in"] {
        let arguments = format!("in/shader --strip reflection {destination}");
        run_in(&scratch, "dxil-edit", &arguments)
            .exits(2)
            .says(&["read-only"]);
        assert!(read(&path) == read("forms/decal.dxil"));
    }
    fs::set_permissions(&path, writable).unwrap();
}

#[test]
fn a_share_that_lacks_the_file_does_not_pass_for_having_written_it() {
    let status = |share| edit("forms/decal.dxil", &format!("--shard {share}/2")).status;
    assert_eq!(status(1) + status(2), 2);
}

#[test]
fn a_path_of_over_260_characters_is_written_and_replaced() {
    let scratch = Scratch::new();
    scratch.write("in/a.cso", read("forms/decal.dxil"));
    let deep = ["a-folder-with-a-long-name"; 12].join("/");
    run_in(&scratch, "dxil-edit", &format!("in --out-dir {deep}")).exits(0);
    run_in(
        &scratch,
        "dxil-edit",
        &format!("{deep}/a.cso -o {deep}/a.cso --strip reflection"),
    )
    .exits(0);
    assert!(read(scratch.path(&format!("{deep}/a.cso"))) == read("forms/decal-lean.dxil"));
    assert_eq!(names(&scratch, &deep), ["a.cso"]);
}
