//! dxil-as: from a listing to a container.

use std::path::Path;

use dxil_container::{Container, FourCc};
use serde_json::Value;

use crate::support::{Outcome, Scratch, command, feed, fixtures, read, run, same_text};

fn assemble(listing: impl AsRef<[u8]>, options: &[&str]) -> Outcome {
    feed(
        command("dxil-as").args(["-", "-o", "-"]).args(options),
        listing.as_ref(),
    )
}

fn dump(shader: &[u8], view: &[&str]) -> String {
    feed(command("dxil-dump").arg("-").args(view), shader)
        .exits(0)
        .text()
}

fn model(shader: &[u8]) -> Value {
    serde_json::from_str(&dump(shader, &["--json"])).unwrap()
}

fn listing_of(name: &str) -> String {
    dump(&read(name), &[])
}

fn edited(name: &str, old: &str, new: &str) -> String {
    let listing = listing_of(name);
    assert!(listing.contains(old), "{name} lacks {old}");
    listing.replace(old, new)
}

/// Without what new bytes change: the hash, and the order of predecessors, which use lists decide.
fn comparable(listing: &str) -> String {
    let lines = listing
        .lines()
        .filter(|line| !line.starts_with("; shader "));
    lines
        .map(|line| line.split("; preds").next().unwrap().to_owned() + "\n")
        .collect()
}

fn part(shader: &[u8], tag: FourCc) -> Option<Vec<u8>> {
    Container::parse(shader)
        .unwrap()
        .part(tag)
        .map(|part| part.data.to_vec())
}

#[test]
fn every_fixture_comes_back_with_dxcs_parts_and_reflection() {
    let names = fixtures("reflection")
        .into_iter()
        .map(|name| name.replace(".reflection", ".dxil"));
    // Validator 1.0 has its view ID state in the reflection alone.
    for name in names.filter(|name| !name.contains("v1_0")) {
        let original = read(&name);
        let outcome =
            assemble(read(name.replace(".dxil", ".listing")), &["--like", &name]).exits(0);
        assert_eq!(outcome.stderr, "", "{name}");
        let again = outcome.stdout;
        assert_eq!(model(&again)["digest"], "valid");
        for view in [&[][..], &["--reflection"]] {
            let [ours, theirs] = [&again, &original].map(|shader| comparable(&dump(shader, view)));
            same_text(&name, ours.as_bytes(), theirs.as_bytes());
        }
        use FourCc as Tag;
        for tag in [
            Tag::SFI0,
            Tag::ISG1,
            Tag::OSG1,
            Tag::PSG1,
            Tag::PSV0,
            Tag::RDAT,
            Tag::RTS0,
            Tag::VERS,
        ] {
            assert_eq!(part(&again, tag), part(&original, tag), "{tag} of {name}");
        }
    }
}

#[test]
fn a_debug_module_is_split_as_dxc_splits_it() {
    let original = read("forms/decal-debug.dxil");
    let again = assemble(dump(&original, &[]), &[]).exits(0).stdout;
    let printed = |shader, tag| comparable(&dump(&part(shader, tag).unwrap(), &[]));
    for tag in [FourCc::ILDB, FourCc::DXIL] {
        same_text(
            &tag.to_string(),
            printed(&again, tag).as_bytes(),
            printed(&original, tag).as_bytes(),
        );
    }
    assert_eq!(
        dump(&again, &["--reflection"]),
        dump(&original, &["--reflection"])
    );
    let model = model(&again);
    assert_eq!(
        model["debug_name"],
        format!("{}.pdb", model["hash"].as_str().unwrap())
    );
}

#[test]
fn the_originals_reflection_follows_an_edit() {
    let like = ["--like", "forms/decal.dxil"];
    // The code now reads the row between the two that it read, and shadowMap is at t5.
    let listing = edited(
        "forms/decal.dxil",
        "i32 2)  ; CBufferLoadLegacy",
        "i32 1)  ;",
    );
    let listing = listing.replace("!\"\", i32 0, i32 3, i32 1,", "!\"\", i32 0, i32 5, i32 1,");
    let listing = listing.replace(
        "i8 0, i32 1, i32 3, i1 false",
        "i8 0, i32 1, i32 5, i1 false",
    );
    let again = assemble(listing, &like).exits(0).stdout;
    assert!(
        dump(&again, &["--resources"])
            .lines()
            .any(|row| row.contains("shadowMap") && row.contains(" t5 "))
    );
    let reflection = dump(&again, &["--reflection"]);
    let flags = reflection.split("D3D12_SHADER_VARIABLE_DESC: ").skip(1);
    assert!(
        flags
            .map(|variable| variable.contains("D3D_SVF_USED"))
            .eq([true, true, false])
    );

    let retyped = edited(
        "forms/decal.dxil",
        "%Tint = type { <4 x float>,",
        "%Tint = type { <4 x i32>,",
    );
    let outcome = assemble(retyped, &like)
        .exits(0)
        .says(&["Tint", "no layout"]);
    assert_eq!(
        model(&outcome.stdout)["resources"][0]["fields"],
        Value::Null
    );
}

#[test]
fn private_data_is_carried_and_a_stripped_shader_stays_so() {
    let again = |name| {
        assemble(listing_of(name), &["--like", name])
            .exits(0)
            .stdout
    };
    let private = part(&read("forms/decal-private.dxil"), FourCc::PRIV);
    assert!(private.is_some());
    assert_eq!(
        part(&again("forms/decal-private.dxil"), FourCc::PRIV),
        private
    );
    assert_eq!(part(&again("forms/decal-lean.dxil"), FourCc::STAT), None);
}

#[test]
fn a_librarys_entry_point_keeps_its_root_signature() {
    let name = "forms/library-rooted.dxil";
    let again = assemble(listing_of(name), &["--like", name])
        .exits(0)
        .stdout;
    let signatures = dump(&read(name), &["--root-signature"]);
    assert!(signatures.contains("DescriptorTable"), "{signatures}");
    assert_eq!(dump(&again, &["--root-signature"]), signatures);
}

#[test]
fn what_only_the_comments_say_is_not_lost_in_silence() {
    assemble(listing_of("forms/decal.dxil"), &[])
        .exits(0)
        .says(&["layouts", "--like"]);
    assemble(listing_of("subobjects.sm65.dxil"), &[])
        .exits(0)
        .says(&["subobjects", "--like"]);
}

#[test]
fn a_listing_gives_the_same_bytes_however_it_was_saved() {
    let listing = listing_of("forms/decal.dxil");
    let plain = assemble(&listing, &[]).exits(0).stdout;
    let windows = format!("\u{feff}{}", listing.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        windows.into_bytes(),
        wide,
        format!("{listing}\0").into_bytes(),
    ] {
        assert!(assemble(saved, &[]).exits(0).stdout == plain);
    }
}

#[test]
fn bare_bitcode_keeps_its_hash() {
    let again = assemble(read("forms/decal-bare.bc"), &[]).exits(0).stdout;
    assert_eq!(
        model(&again)["hash"],
        model(&read("forms/decal.dxil"))["hash"]
    );
}

#[test]
fn a_typo_is_shown_and_nothing_is_written() {
    let scratch = Scratch::new();
    let listing = listing_of("forms/decal.dxil").replacen("fmul fast", "fmull fast", 1);
    let line = listing
        .lines()
        .position(|line| line.contains("fmull"))
        .unwrap()
        + 1;
    let (source, out) = (scratch.write("decal.ll", listing), scratch.path("out"));
    run("dxil-as", [&source, "-o", &out]).exits(2).says(&[
        &format!("line {line}, column "),
        "expected an instruction",
        "= fmull fast",
        "   ^\n",
    ]);
    assert!(!Path::new(&out).exists());
    assemble(read("forms/decal.dxil"), &[])
        .exits(2)
        .says(&["not a listing"]);
    assemble(read("handles.high.listing"), &[])
        .exits(2)
        .says(&["high-level"]);
    assemble("", &[]).exits(2).says(&["dx.shaderModel"]);
}

#[test]
fn an_invalid_shader_is_written_only_by_force_and_unsigned() {
    let listing = edited("forms/decal.dxil", "!{i32 0, i64 16}", "!{i32 0, i64 20}");
    let refused = assemble(&listing, &[])
        .exits(1)
        .says(&["META.FLAGSUSAGE", "--update-flags"]);
    assert!(refused.stdout.is_empty());
    let forced = assemble(&listing, &["--force"])
        .exits(0)
        .says(&["unsigned"]);
    assert_eq!(model(&forced.stdout)["digest"], "unsigned");
    let updated = model(&assemble(&listing, &["--update-flags"]).exits(0).stdout);
    assert_eq!(updated["flags"], model(&read("forms/decal.dxil"))["flags"]);
}
