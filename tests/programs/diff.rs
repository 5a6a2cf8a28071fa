//! dxil-diff.

use std::fs;

use crate::support::{Outcome, Scratch, command, feed, fixture, read, run, snapshot};

fn sides(pair: &str) -> [String; 2] {
    ["a", "b"].map(|side| format!("pairs/{pair}/{side}.dxil"))
}

fn diff(flags: &[&str], files: &[impl AsRef<str>; 2]) -> Outcome {
    let files = files.iter().map(AsRef::as_ref);
    run("dxil-diff", flags.iter().copied().chain(files))
}

fn verdict(files: &[impl AsRef<str>; 2]) -> String {
    let json = diff(&["--json"], files).json();
    json[0]["verdict"].as_str().unwrap().into()
}

/// Each pair's name, its verdict, and the words that its report must hold.
fn pairs() -> Vec<(String, String, String)> {
    let pair = |entry: std::io::Result<fs::DirEntry>| {
        let name = entry.unwrap().file_name().into_string().unwrap();
        let text = String::from_utf8(read(format!("pairs/{name}/expect.txt"))).unwrap();
        let mut lines = text.lines().map(String::from);
        (name, lines.next().unwrap(), lines.next().unwrap())
    };
    let pairs: Vec<_> = fs::read_dir(fixture("pairs")).unwrap().map(pair).collect();
    assert!(!pairs.is_empty());
    pairs
}

fn changed_lines(report: &Outcome) -> usize {
    let is_changed = |line: &&str| line.starts_with(['+', '-']);
    report.text().lines().filter(is_changed).count()
}

#[test]
fn each_pair_has_its_verdict_both_ways() {
    for (name, expected, words) in pairs() {
        let [a, b] = &sides(&name);
        assert_eq!(verdict(&[a, b]), expected, "{name}");
        assert_eq!(verdict(&[b, a]), expected, "{name}, reversed");
        assert_eq!(verdict(&[a, a]), "identical");
        let words: Vec<_> = words.split_whitespace().collect();
        let status = i32::from(expected != "same");
        diff(&[], &[a, b]).exits(status).says(&words);
    }
}

#[test]
fn listings_have_the_verdicts_that_they_can_show() {
    let scratch = Scratch::new();
    for (name, mut expected, _) in pairs() {
        if name == "root_signature_changed" {
            expected = "same".into();
        }
        let [a, b] = &sides(&name);
        let saved = scratch.write("a.txt", run("dxil-dump", [a]).stdout);
        assert_eq!(verdict(&[&saved, b]), expected, "{name}");
    }
}

#[test]
fn a_listing_is_read_however_it_was_saved() {
    let scratch = Scratch::new();
    let text = String::from_utf8(read("forms/decal.listing")).unwrap();
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let wide: Vec<u8> = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), wide] {
        let saved = scratch.write("saved", bytes);
        assert_eq!(verdict(&[&*saved, "forms/decal.listing"]), "identical");
        assert_eq!(verdict(&[&*saved, "forms/decal-debug.dxil"]), "same");
        assert_eq!(verdict(&[&*saved, "forms/decal-66.dxil"]), "interface");
    }
}

#[test]
fn reports_read_as_they_should() {
    for name in [
        "instruction_inserted_early",
        "cbuffer_field_inserted",
        "resource_renamed",
        "root_signature_changed",
    ] {
        let report = diff(&["-U", "1"], &sides(name)).text();
        snapshot(&format!("diff/{name}.txt"), report);
    }
    let json = diff(&["--json", "-U", "0"], &sides("register_moved"));
    snapshot("diff/register_moved.json", json.stdout);
}

#[test]
fn one_change_shows_only_itself_and_its_users() {
    let lines = |pair| changed_lines(&diff(&[], &sides(pair)));
    assert_eq!(lines("instruction_inserted_early"), 3);
    assert_eq!(lines("constant_changed"), 2);
}

#[test]
fn colour_picks_out_the_operand() {
    let report = diff(&["--color=always"], &sides("constant_changed"));
    report.says(&["\x1b[7m\x1b[32m7.500000e-01\x1b[0m"]);
}

#[test]
fn a_changed_line_names_its_source() {
    let [debug, _] = sides("source_reformatted");
    let report = diff(&[], &[debug, sides("constant_changed")[1].clone()]);
    let sources: Vec<_> = (report.text().lines())
        .filter(|line| line.starts_with("   ; ") && line.contains(".hlsl:"))
        .map(String::from)
        .collect();
    assert!(
        sources.iter().any(|it| it.contains("0.25")),
        "{}",
        report.text()
    );
}

#[test]
fn fail_on_sets_the_least_change_that_fails() {
    let pairs = ["debug_build", "constant_changed", "register_moved"];
    for (level, statuses) in [
        ("bytes", [1, 1, 1]),
        ("code", [0, 1, 1]),
        ("interface", [0, 0, 1]),
    ] {
        let found = pairs.map(|pair| diff(&["--fail-on", level], &sides(pair)).status);
        assert_eq!(found, statuses, "{level}");
    }
    diff(&["--fail-on", "bytes"], &["forms/decal.dxil"; 2]).exits(0);
}

#[test]
fn an_ignored_change_is_listed_and_passes() {
    for (pair, ignored, other, line) in [
        (
            "shader_model_changed",
            "shader-model",
            "features",
            "shader model: 6.0 -> 6.6",
        ),
        (
            "wave_feature_required",
            "features",
            "shader-model",
            "feature WaveOps: added",
        ),
    ] {
        let gate = |what| diff(&["--fail-on", "interface", "--ignore", what], &sides(pair));
        gate(ignored).exits(0).says(&[line]);
        gate(other).exits(1);
    }
}

#[test]
fn bad_input_names_its_side() {
    let (good, damaged) = ("forms/decal.dxil", "forms/cut-call.cso");
    (diff(&[], &[good, damaged]).exits(2)).says(&["cut-call.cso: new side", "CALL record"]);
    (diff(&[], &["missing", good]).exits(2)).says(&["missing: old side"]);
    (diff(&[], &["loops.hlsl", good]).exits(2)).says(&["loops.hlsl: old side"]);
    (diff(&[], &["forms", good]).exits(2)).says(&["new side", "directory"]);
    (diff(&[], &["policies"; 2]).exits(2)).says(&["no shader was found"]);
}

#[test]
fn one_side_may_be_standard_input() {
    let [a, b] = sides("register_moved");
    let report = feed(command("dxil-diff").args(["-", &b]), &read(a));
    report.exits(1).says(&["normalMap: t2 -> t7"]);
}

#[test]
fn directories_pair_by_relative_path() {
    let scratch = Scratch::new();
    let write = |path: &str, name: &str| scratch.write(path, read(name));
    for name in ["constant_changed", "debug_build", "register_moved"] {
        for (side, file) in ["old", "new"].into_iter().zip(sides(name)) {
            write(&format!("{side}/deep/{name}.cso"), &file);
        }
    }
    for path in ["old/gone", "new/came", "old/kept", "new/kept", "old/broken"] {
        write(path, "forms/decal.dxil");
    }
    write("new/broken", "forms/cut-call.cso");
    write("new/notes.hlsl", "loops.hlsl");
    let directories = ["old", "new"].map(|side| scratch.path(side));

    let summary = diff(&["--summary"], &directories).exits(2);
    snapshot(
        "diff/summary.txt",
        summary.text().replace("deep\\", "deep/"),
    );
    summary.says(&["broken: new side"]);

    let rows = |flags: &[&str]| diff(&[&["--json"], flags].concat(), &directories).json();
    let all = rows(&[]);
    assert_eq!(all.len(), 6);
    assert!(all[0]["old"].is_null() && all[0]["verdict"] == "interface");
    let shares = ["1/2", "2/2"]
        .map(|share| rows(&["--shard", share]))
        .concat();
    assert!(shares.len() == all.len() && all.iter().all(|row| shares.contains(row)));
}
