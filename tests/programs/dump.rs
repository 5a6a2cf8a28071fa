//! dxil-dump: DXC's answers, our own views, the forms of input, and damage.

use std::{fs, path::Path};

use crate::support::{Outcome, Scratch, command, feed, fixtures, read, run, same_text, snapshot};
use crate::synthetic::Shape;

fn dump<const N: usize>(arguments: [&str; N]) -> Outcome {
    run("dxil-dump", arguments)
}

/// Holds a view against every fixture that has DXC's answer to it.
fn gives_dxcs_answers(flags: &[&str], answer: &str, written: &str) {
    let answers = fixtures(answer);
    let shaders = answers
        .iter()
        .map(|it| it.replace(&format!(".{answer}"), ".dxil"));
    let shaders: Vec<_> = shaders.collect();
    let out = Scratch::new();
    let mut dump = command("dxil-dump");
    dump.args(flags).args(["--out-dir", &out.path("")]);
    feed(dump.args(&shaders), b"").exits(0);
    for (shader, answer) in shaders.iter().zip(&answers) {
        let found = fs::read(out.path(&format!("{shader}.{written}"))).unwrap();
        same_text(answer, &found, &read(answer));
    }
}

#[test]
fn the_listing_is_dxcs() {
    gives_dxcs_answers(&[], "listing", "ll");
}

#[test]
fn a_long_listing_that_is_printed_as_it_grows_is_the_same_text() {
    let scratch = Scratch::new();
    let file = scratch.write("long", Shape::Instructions.bitcode(20_000, 1));
    let twice = dump(["--no-filename", &file, &file]).exits(0).stdout;
    for jobs in ["1", "3"] {
        let alone = dump(["--jobs", jobs, &file]).exits(0).stdout;
        assert!(alone.len() > 1 << 18);
        same_text("long", &alone.repeat(2), &twice);
    }
}

#[test]
fn paths_alone_mean_what_the_parser_makes_of_them() {
    let (file, folder) = ("forms/decal.dxil", "forms");
    for paths in [&[file][..], &[folder], &[file, "missing", file], &[""]] {
        let [alone, parsed] =
            [&[][..], &["--"]].map(|start| run("dxil-dump", [start, paths].concat()));
        assert_eq!(
            (alone.status, alone.stdout, alone.stderr),
            (parsed.status, parsed.stdout, parsed.stderr)
        );
    }
}

#[test]
fn reflection_psv_and_rdat_are_dxas() {
    gives_dxcs_answers(&["--reflection"], "reflection", "reflection.txt");
    gives_dxcs_answers(&["--psv"], "psv", "psv.txt");
    gives_dxcs_answers(&["--rdat"], "rdat", "rdat.txt");
}

#[test]
fn the_resource_table_is_the_listings() {
    for name in [
        "arrays_and_spaces.sm66",
        "every_class.library",
        "handles.high",
    ] {
        let table = dump(["--resources", &format!("{name}.dxil")])
            .exits(0)
            .text();
        let listing = String::from_utf8(read(format!("{name}.listing"))).unwrap();
        assert!(
            table.lines().count() > 8 && listing.contains(&table),
            "{table}"
        );
    }
}

#[test]
fn every_form_gives_the_same_listing() {
    for (input, listing) in [
        ("decal.dxil", "decal"),
        ("decal.h", "decal"),
        ("decal-bare.bc", "decal-bare"),
        ("fog-full.pdb", "fog-full"),
        ("part-only.pdb", "part-only"),
        ("rare-constants.bc", "rare-constants"),
        ("rare-instructions.bc", "rare-instructions"),
    ] {
        let (input, listing) = (
            format!("forms/{input}"),
            read(format!("forms/{listing}.listing")),
        );
        same_text(&input, &dump([&input]).exits(0).stdout, &listing);
        let piped = feed(command("dxil-dump").arg("-"), &read(&input));
        same_text(&input, &piped.exits(0).stdout, &listing);
    }
}

#[test]
fn a_header_lists_the_same_however_it_was_saved() {
    let header = String::from_utf8(read("forms/decal.h")).unwrap();
    let marked = format!("\u{feff}{header}");
    let wide = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for saved in [
        header.replace("\r\n", "\n").into_bytes(),
        marked.into(),
        wide,
    ] {
        let outcome = feed(command("dxil-dump").arg("-"), &saved).exits(0);
        same_text("header", &outcome.stdout, &read("forms/decal.listing"));
    }
}

#[test]
fn a_file_with_no_program_says_which_view_it_has() {
    for (file, flag, shows) in [
        ("forms/decal.refl", "--resources", "decalMap"),
        ("forms/decal.rootsig", "--root-signature", "CBV(b1)"),
        ("forms/fog-slim.pdb", "--sources", "fog.hlsli"),
    ] {
        let refusal = dump([file]).exits(2).says(&[file, "no program", flag]);
        assert!(refusal.stdout.is_empty());
        dump([flag, file]).exits(0).says(&[shows]);
    }
}

#[test]
fn a_missing_part_is_an_error_only_for_a_file_named_outright() {
    dump(["--rdat", "forms/decal.dxil"])
        .exits(2)
        .says(&["has no", "RDAT"]);
    let scratch = Scratch::new();
    scratch.write("library", read("subobjects.sm65.dxil"));
    scratch.write("pixel", read("forms/decal.dxil"));
    let all = dump(["--rdat", &scratch.path("")]).exits(0);
    assert_eq!(all.text().matches("; file: ").count(), 1);
}

#[test]
fn our_own_views_are_as_they_were() {
    for (name, flag, file) in [
        ("parts", "--parts", "forms/unaligned.dxil"),
        (
            "llvm-resources",
            "--resources=llvm",
            "arrays_and_spaces.sm66.dxil",
        ),
        ("metadata", "--metadata", "forms/decal-bare.bc"),
        ("stats", "--stats", "forward_pbr.basic.dxil"),
        ("stats-high-level", "--stats", "intrinsic_calls.high.dxil"),
        ("sources", "--sources", "forms/fog-slim.pdb"),
        (
            "subobject-root-signatures",
            "--root-signature",
            "subobjects.sm65.dxil",
        ),
    ] {
        snapshot(
            &format!("dump/{name}.txt"),
            dump([flag, file]).exits(0).stdout,
        );
    }
}

#[test]
fn every_view_runs_on_every_fixture() {
    let views = [
        "--parts",
        "--resources",
        "--root-signature",
        "--stats",
        "--sources",
        "--psv",
    ];
    let more = ["--rdat", "--metadata", "--annotate", "--types"];
    let scratch = Scratch::new();
    for name in fixtures("dxil") {
        scratch.write(&name, read(&name));
    }
    let mut dump = command("dxil-dump");
    let outcome = feed(dump.args(views).args(more).arg(scratch.path("")), b"").exits(0);
    assert_eq!(outcome.stderr, "");
    assert_eq!(
        outcome.text().matches("; file: ").count(),
        fixtures("dxil").len()
    );
}

#[test]
fn the_figures_agree_with_dxcs_listing() {
    let all = dump([
        "--stats",
        "--json",
        "forward_pbr.basic.dxil",
        "loops.debug.dxil",
    ]);
    let all = all.exits(0).json();
    assert_eq!(all.len(), 2);
    for stats in all {
        let listing = stats["file"].as_str().unwrap().replace(".dxil", ".listing");
        let listing = String::from_utf8(read(listing)).unwrap();
        let lines = |with: &str| listing.lines().filter(|it| it.contains(with)).count();
        for (operation, count) in stats["operations"].as_object().unwrap() {
            assert_eq!(*count, lines(&format!("  ; {operation}(")), "{operation}");
        }
        let is_instruction = |line: &&str| line.starts_with("  ") && !line.contains("@llvm.dbg.");
        assert_eq!(
            stats["instructions"],
            listing.lines().filter(is_instruction).count()
        );
        assert_eq!(stats["samples"], lines("  ; Sample"));
        assert_eq!(stats["branches"], lines("  br i1 ") + lines("  switch "));
    }
}

#[test]
fn each_feature_has_its_reason() {
    let stats = dump(["--stats", "--json", "wave_operations.sm67.dxil"])
        .exits(0)
        .json();
    let expected = serde_json::json!([
        {"name": "WaveOps", "reason": "in main: %5 = WaveActiveBallot"},
        {"name": "Int64Ops", "reason": "in main: %43 = zext i32 %2 to i64"},
    ]);
    assert_eq!(stats[0]["features"], expected);
    let outputs = dump(["--stats", "vertex_system_values.sm64.dxil"]).exits(0);
    outputs.says(&["  ShadingRate\n    the output SV_ShadingRate\n"]);
    let atomics = dump(["--stats", "--json", "atomics.sm66.dxil"])
        .exits(0)
        .json();
    assert_eq!(atomics[0]["groupshared_bytes"], 40);
}

#[test]
fn sources_are_written_as_they_were_and_inside_the_directory() {
    let scratch = Scratch::new();
    let out = scratch.path("a/b/c");
    dump(["--sources", "--out-dir", &out, "forms/haze.pdb"]).exits(0);
    let walk = walkdir::WalkDir::new(scratch.path("")).sort_by_file_name();
    let files = walk
        .into_iter()
        .map(Result::unwrap)
        .filter(|it| it.file_type().is_file());
    let files: Vec<_> = files.map(walkdir::DirEntry::into_path).collect();
    let inside = |name| Path::new(&out).join(name);
    let main = inside("haze.pdb.sources/_/_/haze.hlsl");
    let included = inside("haze.pdb.sources/fog.hlsli");
    assert_eq!(
        files,
        [
            main.clone(),
            included.clone(),
            inside("haze.pdb.sources.txt")
        ]
    );
    assert_eq!(
        fs::read(main).unwrap(),
        read("forms/src/effects/haze/haze.hlsl")
    );
    assert_eq!(fs::read(included).unwrap(), read("forms/src/fog.hlsli"));
}

#[test]
fn a_root_signature_is_the_same_text_wherever_it_is_kept() {
    for file in ["forms/decal-rooted.dxil", "forms/decal.rootsig"] {
        let text = dump(["--root-signature", file]).exits(0).stdout;
        same_text(file, &text, &read("root_signatures/decal.hlsl"));
    }
    let without = dump(["--root-signature", "forms/decal.dxil"]);
    without.exits(2).says(&["has no root signature"]);
}

#[test]
fn damage_is_one_error_that_says_where() {
    let outcome = dump(["--annotate", "--stats", "forms/cut-call.cso"]).exits(2);
    assert!(outcome.stdout.is_empty());
    assert_eq!(outcome.stderr.lines().count(), 1, "{}", outcome.stderr);
    outcome.says(&[
        "cut-call.cso",
        "part DXIL, byte 5063",
        "@main",
        "CALL record",
        "3 arguments",
    ]);
}

#[test]
fn a_view_of_declarations_does_not_meet_damage_in_the_code() {
    for flag in ["--resources", "--parts", "--psv", "--metadata", "--types"] {
        let outcome = dump([flag, "forms/cut-call.cso"]).exits(0);
        assert!(outcome.text().lines().count() > 4, "{flag}");
    }
}

#[test]
fn parts_and_bitstream_print_all_that_comes_before_a_fault() {
    let cut = &read("forms/decal.dxil")[..4000];
    let parts = feed(command("dxil-dump").args(["--parts", "-"]), cut).exits(2);
    assert!(parts.text().contains("HASH") && parts.stderr.contains("truncated"));

    let bitcode = read("forms/decal-bare.bc");
    let show = |bytes| feed(command("dxil-dump").args(["--bitstream", "-"]), bytes);
    let whole = show(&bitcode).exits(0).text();
    let before = show(&bitcode[..bitcode.len() / 2])
        .exits(2)
        .says(&["byte "])
        .text();
    assert!(before.lines().count() > 50 && before.len() < whole.len());
    assert!(whole.starts_with(&before));
}

#[test]
fn a_file_that_is_no_shader_is_called_what_it_is() {
    for (bytes, words) in [
        (
            &b"\x03\x02\x23\x07\0\0\x01\0\0\0\0\0\0\0\0\0\0\0\0\0"[..],
            "SPIR-V",
        ),
        (b"version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (&read("forms/decal.listing"), "listing"),
        (b"", "empty"),
    ] {
        let outcome = feed(command("dxil-dump").arg("-"), bytes).exits(2);
        assert!(outcome.says(&[words]).stdout.is_empty());
    }
}

#[test]
fn json_is_refused_beside_a_view_that_is_only_text() {
    let outcome = dump(["--json", "--annotate", "forms/decal.dxil"]);
    outcome.exits(2).says(&["cannot be used with"]);
}
