//! What every program does with files, directories, pipes and colour, shown on dxil-dump.

use std::{fs, io::Read, process::Stdio};

use crate::support::{Scratch, command, feed, read, run};

fn headings(text: &str) -> Vec<&str> {
    let names = text
        .lines()
        .filter_map(|line| line.strip_prefix("; file: "));
    names.collect()
}

#[test]
fn a_directory_is_sorted_and_other_files_in_it_are_skipped() {
    let scratch = Scratch::new();
    for name in ["b/z", "a.txt", "c.h", "b/a"] {
        scratch.write(name, read("forms/decal.dxil"));
    }
    scratch.write("b/notes.dxil", "no shader");
    scratch.write("empty", "");
    let mut dump = command("dxil-dump");
    dump.current_dir(scratch.path("")).args(["--parts", "."]);
    let text = feed(&mut dump, b"").exits(0).text().replace('\\', "/");
    assert_eq!(headings(&text), ["./a.txt", "./b/a", "./b/z", "./c.h"]);
}

#[test]
fn a_bad_file_is_named_and_stops_no_other() {
    let scratch = Scratch::new();
    let empty = scratch.write("nothing.cso", "");
    let cut = scratch.write("in/cut.cso", &read("forms/decal.dxil")[..3000]);
    let paths = [&empty, "missing", &scratch.path("in"), "forms/decal.dxil"];
    let outcome = run("dxil-dump", paths).exits(2);
    assert!(outcome.stdout.ends_with(&read("forms/decal.listing")));
    let errors: Vec<_> = outcome.stderr.lines().collect();
    assert_eq!(errors.len(), 3, "{errors:?}");
    assert!(errors[0].contains(&empty) && errors[0].ends_with("it is empty"));
    assert!(errors[1].starts_with("error: missing: "));
    assert!(
        errors[2].contains("cut.cso") && errors[2].contains("truncated"),
        "{cut}"
    );
}

#[test]
fn threads_do_not_change_the_output() {
    let with_jobs = |jobs| run("dxil-dump", ["--parts", "--jobs", jobs, ".", "."]).exits(0);
    let alone = with_jobs("1").text();
    assert!(headings(&alone).len() > 80);
    assert_eq!(with_jobs("5").text(), alone);
}

#[test]
fn shards_divide_a_directory_wherever_it_is() {
    let scratch = Scratch::new();
    for number in 0..12 {
        scratch.write(&format!("in/{number:x}"), read("forms/decal.rootsig"));
    }
    let shard = |share: &str, directory: &str| -> String {
        let mut dump = command("dxil-dump");
        dump.current_dir(scratch.path(""));
        dump.args(["--parts", "--shard", share, directory]);
        let text = feed(&mut dump, b"").exits(0).text();
        let names = headings(&text).into_iter();
        names.map(|name| &name[name.len() - 1..]).collect()
    };
    let shares = ["1/3", "2/3", "3/3"];
    // Spelled out, since workers with different systems or releases must agree.
    assert_eq!(
        shares.map(|share| shard(share, "in")),
        ["245b", "016a", "3789"]
    );
    assert_eq!(shard("2/3", &scratch.path("in")), shard("2/3", "in"));
    run("dxil-dump", ["--shard", "0/3", "."])
        .exits(2)
        .says(&["K/N"]);
}

#[test]
fn standard_input_and_large_files_are_read_whole() {
    let mut padded = read("forms/decal.dxil");
    padded.resize(padded.len() + 300_000, 0);
    let scratch = Scratch::new();
    let path = scratch.write("in/padded", &padded);
    for outcome in [
        feed(command("dxil-dump").args(["--parts", "-"]), &padded),
        run("dxil-dump", ["--parts", &path]),
        run("dxil-dump", ["--parts", &scratch.path("in")]),
    ] {
        outcome.exits(0).says(&["valid", "300000 bytes follow"]);
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let mut dump = command("dxil-dump");
    dump.args(["forward_pbr.basic.dxil"; 200]);
    let dump = dump.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = dump.spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(
        (output.status.code(), &output.stderr[..]),
        (Some(0), &b""[..])
    );
}

#[test]
fn a_closed_pipe_does_not_hide_a_finding_that_comes_after() {
    let mut validate = command("dxil-validate");
    validate.arg("--json").args(["forms/decal.rootsig"; 1000]);
    let validate = validate.arg("forms/cut-call.cso").stderr(Stdio::null());
    let mut child = validate.stdout(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn colour_is_added_only_when_asked_and_changes_no_text() {
    let listing = read("forms/decal.listing");
    let coloured = run("dxil-dump", ["--color", "always", "forms/decal.dxil"]).exits(0);
    assert!(coloured.stdout.contains(&0x1b));
    assert_eq!(
        anstream::adapter::strip_bytes(&coloured.stdout).into_vec(),
        listing
    );
    let mut forced = command("dxil-dump");
    forced.env("CLICOLOR_FORCE", "1").arg("forms/decal.dxil");
    assert_eq!(feed(&mut forced, b"").stdout, listing);
}

#[test]
fn a_shaders_control_characters_reach_a_pipe_but_no_display() {
    let mut shader = read("forms/decal.dxil");
    let semantic = shader.windows(11).position(|name| name == b"SV_Position");
    shader[semantic.unwrap()..][..4].copy_from_slice(b"\x1b[2J");
    let dump = |colour| feed(command("dxil-dump").args(["--color", colour, "-"]), &shader).exits(0);
    assert!(dump("auto").text().contains("\x1b[2Josition"));
    let shown = dump("always").text();
    assert!(shown.contains("\\u001b[2Josition") && !shown.contains("\x1b[2J"));
}

#[test]
fn out_dir_keeps_inputs_of_one_name_apart() {
    let scratch = Scratch::new();
    let old = scratch.write("old/x.cso", read("forms/decal.dxil"));
    let new = scratch.write("new/x.cso", read("loops.o3.dxil"));
    let out = scratch.path("out");
    let outcome = run("dxil-dump", ["--out-dir", &out, &old, &new, &new]).exits(0);
    assert!(outcome.stdout.is_empty());
    for (name, listing) in [
        ("out/old/x.cso.ll", "forms/decal.listing"),
        ("out/new/x.cso.ll", "loops.o3.listing"),
        ("out/new/x.cso.2.ll", "loops.o3.listing"),
    ] {
        assert_eq!(
            fs::read(scratch.path(name)).unwrap(),
            read(listing),
            "{name}"
        );
    }
}

#[test]
fn every_program_documents_itself() {
    for program in [
        "dxil-dump",
        "dxil-diff",
        "dxil-validate",
        "dxil-edit",
        "dxil-roundtrip",
    ] {
        run(program, ["--help"]).exits(0).says(&["Examples:"]);
        run(program, ["--man"]).exits(0).says(&[".TH", program]);
        run(program, ["--completions", "bash"])
            .exits(0)
            .says(&[program, "--jobs"]);
        run(program, ["--version"])
            .exits(0)
            .says(&[program, env!("CARGO_PKG_VERSION")]);
    }
}
