//! Finding shaders where a build leaves them: in headers and packs, by glob or list, and their PDBs.

use std::fs;

use dxil_container::{Container, FourCc};

use crate::support::{Outcome, Scratch, command, feed, read, run};

pub fn header(arrays: &[(&str, &str)]) -> String {
    let array = |&(name, file): &(&str, &str)| format!("BYTE {name}[] = {{{:?}}};\n", read(file));
    let text: String = arrays.iter().map(array).collect();
    text.replace("{[", "{").replace("]}", "}")
}

/// A container of Shader Model 5, with a root signature.
pub fn legacy() -> Vec<u8> {
    let signature = read("root_signatures/decal.rts0");
    let mut container = Container::default();
    container.set_part(FourCc(*b"SHEX"), &[0; 8]);
    container.set_part(FourCc::RTS0, &signature);
    container.to_bytes_signed().unwrap()
}

pub fn run_in(scratch: &Scratch, program: &str, arguments: &str) -> Outcome {
    let mut command = command(program);
    command
        .current_dir(scratch.path(""))
        .args(arguments.split(' '));
    feed(&mut command, b"")
}

fn dumped(scratch: &Scratch, arguments: &str) -> Vec<String> {
    let outcome = run_in(scratch, "dxil-dump", &format!("--stats --json {arguments}"));
    let rows = outcome.exits(0).json().into_iter();
    rows.map(|row| row["file"].as_str().unwrap().replace('\\', "/"))
        .collect()
}

#[test]
fn each_array_of_a_header_is_a_shader_with_a_name() {
    let scratch = Scratch::new();
    scratch.write(
        "two.h",
        header(&[("decal", "forms/decal.dxil"), ("loops", "loops.o3.dxil")]),
    );
    assert_eq!(dumped(&scratch, "two.h"), ["two.h:decal", "two.h:loops"]);
    assert!(
        run_in(&scratch, "dxil-dump", "two.h:loops").exits(0).stdout == read("loops.o3.listing")
    );
    run_in(&scratch, "dxil-dump", "two.h:other")
        .exits(2)
        .says(&["no shader of that name"]);
    run_in(&scratch, "dxil-validate", "two.h")
        .exits(0)
        .says(&["2 valid"]);
    run_in(&scratch, "dxil-edit", "two.h -o one")
        .exits(2)
        .says(&["two.h:decal"]);
    run_in(&scratch, "dxil-dump", "two.h --out-dir out").exits(0);
    assert!(read(scratch.path("out/two.h@loops.ll")) == read("loops.o3.listing"));
}

#[test]
fn a_pack_is_scanned_and_its_damage_has_an_offset() {
    let (scratch, shader) = (Scratch::new(), read("forms/decal.dxil"));
    scratch.write(
        "game.pak",
        [b"\0DXBC\0\0", &shader[..], &shader[..999], &shader].concat(),
    );
    let (cut, last) = (7 + shader.len(), 7 + shader.len() + 999);
    run_in(&scratch, "dxil-dump", "game.pak")
        .exits(2)
        .says(&["3 containers", "--scan"]);
    let scanned = run_in(&scratch, "dxil-dump", "--scan --no-filename game.pak").exits(2);
    assert!(scanned.stdout == read("forms/decal.listing").repeat(2));
    scanned.says(&[&format!("game.pak@{cut}: "), "truncated"]);
    let named = run_in(&scratch, "dxil-dump", &format!("game.pak@{last}")).exits(0);
    assert!(named.stdout == read("forms/decal.listing"));
    let piped = feed(
        command("dxil-dump").args(["--scan", "-"]),
        &[&[0], &shader[..]].concat(),
    );
    piped.exits(0).says(&["; file: -@1"]);
}

#[test]
fn a_container_after_a_shader_is_not_missed_in_silence() {
    let scratch = Scratch::new();
    scratch.write("both", read("forms/decal.dxil").repeat(2));
    run_in(&scratch, "dxil-dump", "--parts both")
        .exits(0)
        .says(&["warning", "--scan"]);
}

#[test]
fn older_bytecode_shows_its_parts_and_root_signature() {
    let scratch = Scratch::new();
    scratch.write("old.cso", legacy());
    let dump = |view| run_in(&scratch, "dxil-dump", &format!("{view} old.cso"));
    dump("--parts")
        .exits(0)
        .says(&["SHEX", "Shader Model 4/5 program"]);
    dump("--sizes").exits(0).says(&["SHEX", "RTS0"]);
    assert!(dump("--root-signature").exits(0).stdout == read("root_signatures/decal.hlsl"));
    dump("--types")
        .exits(2)
        .says(&["Shader Model 4/5 bytecode"]);
}

#[test]
fn sizes_add_up_to_the_files() {
    let files = [
        "forms/decal.dxil",
        "forms/decal-lean.dxil",
        "forms/decal-bare.bc",
    ];
    let sizes = &run("dxil-dump", ["--sizes", "--json"].into_iter().chain(files))
        .exits(0)
        .json()[0];
    let number = |value: &serde_json::Value| value.as_u64().unwrap() as usize;
    let parts = sizes["parts"].as_array().unwrap();
    let in_parts: usize = parts.iter().map(|part| number(&part["bytes"])).sum();
    let total: usize = files.iter().map(|file| read(file).len()).sum();
    assert_eq!(number(&sizes["bytes"]), total);
    assert_eq!(number(&sizes["bare_bitcode"]), read(files[2]).len());
    // Two headers, and for each of 7 and 6 parts its entry in the table and its own header.
    assert_eq!(number(&sizes["overhead"]), 2 * 32 + 13 * 12);
    assert_eq!(in_parts + 2 * 32 + 13 * 12 + read(files[2]).len(), total);
    let reflection = parts.iter().find(|part| part["tag"] == "STAT").unwrap();
    assert_eq!(reflection["shaders"], 1);
}

#[test]
fn globs_and_lists_choose_files() {
    let scratch = Scratch::new();
    for name in ["in/a.cso", "in/b.bin", "in/deep/c.cso", "in/vendor/d.cso"] {
        scratch.write(name, read("forms/decal.dxil"));
    }
    // On Windows the programs expand wildcards, and must not take these for this file.
    scratch.write("other.cso", "");
    let chosen = dumped(&scratch, "in --include *.cso --exclude vendor");
    assert_eq!(chosen, ["in/a.cso", "in/deep/c.cso"]);
    scratch.write(
        "list",
        "\u{feff}in/b.bin\r\n\r\nin/vendor/d.cso\r\nin/deep\r\n",
    );
    assert_eq!(
        dumped(&scratch, "--files-from list --exclude vendor"),
        ["in/b.bin", "in/deep/c.cso"]
    );

    scratch.write("in/failed.cso", "");
    run_in(&scratch, "dxil-validate", "in").exits(0);
    run_in(&scratch, "dxil-validate", "in --include *.cso")
        .exits(2)
        .says(&["failed.cso", "empty"]);
    run_in(&scratch, "dxil-validate", "--files-from absent")
        .exits(2)
        .says(&["absent"]);
    scratch.write("none", "");
    run_in(&scratch, "dxil-validate", "--files-from none")
        .exits(2)
        .says(&["no shader"]);
}

#[cfg(windows)]
#[test]
fn wildcards_are_expanded_where_no_shell_does_it() {
    let scratch = Scratch::new();
    for name in ["in [1]/a.cso", "in [1]/B.CSO", "in [1]/c.bin"] {
        scratch.write(name, read("forms/decal.dxil"));
    }
    let pattern = scratch.path("in [1]\\*.cso");
    run("dxil-validate", [pattern]).exits(0).says(&["2 valid"]);
    run("dxil-validate", ["absent*.cso"])
        .exits(2)
        .says(&["absent*.cso"]);
}

/// The shell limits the address space to the size of the files. On macOS it cannot.
#[cfg(target_os = "linux")]
#[test]
fn a_huge_file_is_passed_over_or_scanned_in_little_memory() {
    let scratch = Scratch::new();
    for (name, start) in [("other", &[][..]), ("pack", &read("forms/decal.dxil"))] {
        let file = fs::File::options()
            .write(true)
            .open(scratch.write(name, start));
        file.unwrap().set_len(1 << 28).unwrap();
    }
    let dump = |arguments: &str| {
        let script = format!("ulimit -v 262144; exec \"$0\" --jobs 1 --parts {arguments}");
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_dxil-dump")]);
        feed(shell.current_dir(scratch.path("")), b"")
    };
    dump(". --exclude pack")
        .exits(0)
        .says(&["no shader was found"]);
    dump("--scan pack").exits(0).says(&["pack@0", "PSV0"]);
}

const PDBS: [&str; 2] = [
    "666868d84d7576167cb0f4ebb2caffa3.pdb",
    "80e4c4f37c6e5ba5ed5e47ad60bdb18d.pdb",
];

#[test]
fn a_pdb_is_found_by_name_at_any_depth_or_by_its_hash() {
    assert!(
        !run("dxil-dump", ["--types", "shipped/swap.a.dxil"])
            .text()
            .contains("sun")
    );
    for place in [
        |name: &str| name.to_owned(),
        |name: &str| format!("a/b/{}", name.to_uppercase()),
        |name: &str| format!("renamed{}.pdb", &name[..1]),
    ] {
        let scratch = Scratch::new();
        for name in PDBS {
            scratch.write(&place(name), read(format!("shipped/pdb/{name}")));
        }
        let dump = |view| {
            run(
                "dxil-dump",
                [view, "--pdb-dir", &scratch.path(""), "shipped/swap.a.dxil"],
            )
        };
        assert_eq!(dump("--types").exits(0).says(&["float4 sun;"]).stderr, "");
        dump("--sources").exits(0).says(&["swap.hlsl"]);
        dump("--annotate")
            .exits(0)
            .says(&["sun", "line:", "Pipeline Runtime Information"]);
    }
}

#[test]
fn another_shaders_pdb_is_not_used() {
    let scratch = Scratch::new();
    scratch.write(PDBS[0], read(format!("shipped/pdb/{}", PDBS[1])));
    let shader = ["a", "b"]
        .map(|side| format!("shipped/swap.{side}.dxil"))
        .into_iter();
    let mut shader = shader.filter(|it| String::from_utf8_lossy(&read(it)).contains(PDBS[0]));
    let shader = shader.next().unwrap();
    let dump = || {
        run(
            "dxil-dump",
            ["--types", "--pdb-dir", &scratch.path(""), &shader],
        )
        .exits(0)
    };
    assert!(
        !dump()
            .says(&["is not used", "does not match"])
            .text()
            .contains("sun")
    );
    fs::remove_file(scratch.path(PDBS[0])).unwrap();
    dump().says(&["no PDB was found", PDBS[0]]);
    run("dxil-dump", ["--pdb-dir", "absent", &shader])
        .exits(2)
        .says(&["--pdb-dir"]);
}

#[cfg(unix)]
#[test]
fn a_directory_is_visited_once_however_many_links_lead_to_it() {
    let scratch = Scratch::new();
    scratch.write("in/real/a", read("forms/decal.dxil"));
    scratch.write("outside/b", read("forms/decal.dxil"));
    for (link, target) in [
        ("again", "real"),
        ("real/up", ".."),
        ("x", "../outside"),
        ("y", "x"),
    ] {
        std::os::unix::fs::symlink(target, scratch.path(&format!("in/{link}"))).unwrap();
    }
    assert_eq!(dumped(&scratch, "in"), ["in/real/a", "in/x/b"]);
}
