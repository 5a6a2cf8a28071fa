//! dxil-edit: parts, the digest, and how the result is saved.

use std::fs;

use dxil_container::{Container, DigestState, FourCc};

use crate::support::{Outcome, Scratch, command, feed, read, run};

/// Edits a file to standard output.
pub fn edit(file: &str, options: &str) -> Outcome {
    let arguments = [file, "-o", "-"].into_iter();
    run("dxil-edit", arguments.chain(options.split_whitespace()))
}

pub fn digest(shader: &[u8]) -> DigestState {
    Container::parse(shader).unwrap().digest_state()
}

pub fn payload(shader: &[u8], tag: FourCc) -> Option<Vec<u8>> {
    let container = Container::parse(shader).unwrap();
    container.part(tag).map(|part| part.data.to_vec())
}

#[test]
fn stripping_gives_what_dxc_gives() {
    for options in [
        "--strip reflection",
        "--remove-part STAT",
        "--strip private,reflection",
    ] {
        let lean = edit("forms/decal.dxil", options).exits(0);
        assert!(lean.stdout == read("forms/decal-lean.dxil"), "{options}");
        assert_eq!(lean.stderr, "");
    }
}

#[test]
fn each_group_takes_its_part_and_keeps_the_signature() {
    for (file, group, tag) in [
        ("forms/decal-debug.dxil", "debug", FourCc::ILDB),
        ("forms/decal-rooted.dxil", "rootsig", FourCc::RTS0),
        ("forms/decal-private.dxil", "private", FourCc::PRIV),
    ] {
        let (before, after) = (read(file), edit(file, &format!("--strip {group}")).stdout);
        let parts = |shader| Container::parse(shader).unwrap().parts.into_iter();
        assert!(payload(&before, tag).is_some(), "{file}");
        let kept = parts(&before).filter(|part| part.tag != tag);
        assert!(kept.map(|it| it.data).eq(parts(&after).map(|it| it.data)));
        assert_eq!(digest(&after), DigestState::Valid);
    }
}

#[test]
fn a_part_is_set_from_a_pipe_and_extracted_again() {
    let arguments = ["forms/decal.dxil", "-o", "-", "--set-part", "PRIV=-"];
    let stamped = feed(command("dxil-edit").args(arguments), b"build 7\r\n").exits(0);
    assert_eq!(digest(&stamped.stdout), DigestState::Valid);
    let arguments = ["-", "-o", "-", "--extract-part", "PRIV"];
    let extracted = feed(command("dxil-edit").args(arguments), &stamped.stdout);
    assert_eq!(extracted.exits(0).stdout, b"build 7\r\n");
}

#[test]
fn a_part_can_be_set_from_the_file_that_dxc_saves_it_in() {
    let options = "--set-part RTS0=forms/decal.rootsig --set-part STAT=forms/decal.refl";
    let edited = edit("forms/decal-lean.dxil", options).exits(0);
    assert_eq!(edited.stderr, "");
    for (tag, source) in [(FourCc::RTS0, "decal-rooted"), (FourCc::STAT, "decal")] {
        let expected = payload(&read(format!("forms/{source}.dxil")), tag);
        assert!(payload(&edited.stdout, tag) == expected, "{tag}");
    }
    let private = edit("forms/decal.dxil", "--set-part PRIV=forms/decal.rootsig").stdout;
    assert_eq!(
        payload(&private, FourCc::PRIV),
        Some(read("forms/decal.rootsig"))
    );
}

#[test]
fn a_new_part_that_does_not_fit_gets_a_warning() {
    (edit("forms/decal.dxil", "--set-part PSV0=README.md").exits(0))
        .says(&["warning", "the new PSV0 part is malformed"]);
    (edit(
        "every_class.sm60.dxil",
        "--set-part RTS0=forms/decal.rootsig",
    )
    .exits(0))
    .says(&["does not cover Blur (b2)", "does not cover soft (u3)"]);
}

#[test]
fn only_sign_changes_the_state_of_the_digest() {
    let scratch = Scratch::new();
    for (fill, state) in [
        (0, DigestState::Unsigned),
        (1, DigestState::Bypass),
        (2, DigestState::Preview),
        (3, DigestState::Mismatch),
    ] {
        let mut shader = read("forms/decal.dxil");
        shader[4..20].fill(fill);
        let path = scratch.write("marked", shader);
        let edited = edit(&path, "--strip reflection --rebind t0=t9").exits(0);
        assert_eq!(digest(&edited.stdout), state);
        assert!(edit(&path, "--sign").exits(0).stdout == read("forms/decal.dxil"));
    }
}

#[test]
fn an_invalid_shader_is_signed_only_by_force() {
    let refused = edit("forms/cut-call.cso", "--sign").exits(1);
    let refused = refused.says(&["not signed", "--force", "CALL record"]);
    assert_eq!(refused.stdout, b"");
    let forced = edit("forms/cut-call.cso", "--sign --force").exits(0);
    assert_eq!(digest(&forced.stdout), DigestState::Valid);
    edit("forms/decal.dxil", "--force")
        .exits(2)
        .says(&["--sign"]);
}

#[test]
fn a_refusal_names_its_cause() {
    for (file, options, cause) in [
        ("decal.dxil", "--remove-part ILDB", "no ILDB part to remove"),
        (
            "decal.dxil",
            "--extract-part PRIV",
            "no PRIV part to extract",
        ),
        ("decal.dxil", "--remove-part TOOLONG", "four characters"),
        ("decal.dxil", "--set-part PRIV=absent.txt", "absent.txt"),
        (
            "decal.dxil",
            "--set-part RTS0=forms/decal.refl",
            "RTS0 is not one",
        ),
        (
            "decal-bare.bc",
            "--strip debug",
            "bare bitcode, with no parts",
        ),
        ("decal-bare.bc", "--sign", "only a container can be signed"),
        ("decal.refl", "--strip reflection", "no part would be left"),
        ("decal.listing", "--sign", "not a DXIL shader"),
    ] {
        let refused = edit(&format!("forms/{file}"), options).exits(2);
        assert_eq!(refused.says(&[cause]).stdout, b"");
    }
}

#[test]
fn a_c_header_gives_its_shader_and_is_never_replaced_by_it() {
    assert!(edit("forms/decal.h", "--strip reflection").stdout == read("forms/decal-lean.dxil"));
    let scratch = Scratch::new();
    let path = scratch.write("decal.h", read("forms/decal.h"));
    (run("dxil-edit", [&path, "-o", &path]).exits(2)).says(&["needs another name"]);
    assert!(read(&path) == read("forms/decal.h"));
}

#[test]
fn a_file_large_enough_to_be_mapped_is_edited_onto_itself() {
    let scratch = Scratch::new();
    let private = scratch.write("private", vec![7; 1 << 20]);
    let path = scratch.write("shader", read("forms/decal.dxil"));
    for options in [
        ["--set-part", &format!("PRIV={private}")],
        ["--strip", "reflection"],
    ] {
        run("dxil-edit", [&path, "-o", &path].into_iter().chain(options)).exits(0);
    }
    assert!(payload(&read(&path), FourCc::PRIV) == Some(read(&private)));
    assert!(edit(&path, "--strip private").stdout == read("forms/decal-lean.dxil"));
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 2);
}

#[test]
fn an_error_leaves_the_old_output_alone() {
    let scratch = Scratch::new();
    let out = scratch.write("out", "old");
    let arguments = ["--rebind", "decalMap=t7", "--rebind", "shadowMop=t8"];
    run(
        "dxil-edit",
        ["forms/decal.dxil", "-o", &out]
            .into_iter()
            .chain(arguments),
    )
    .exits(2);
    run("dxil-edit", ["forms/cut-call.cso", "-o", &out, "--sign"]).exits(1);
    assert_eq!(read(&out), b"old");
    let nowhere = scratch.path("absent/out");
    (run("dxil-edit", ["forms/decal.dxil", "-o", &nowhere]).exits(2)).says(&["cannot write"]);
}

#[cfg(unix)]
mod unix {
    use std::{os::unix::fs::PermissionsExt, process::Command};

    use super::*;

    #[test]
    fn the_output_is_a_new_file_with_the_old_permissions() {
        let scratch = Scratch::new();
        let path = scratch.write("shader", read("forms/decal.dxil"));
        fs::set_permissions(&path, fs::Permissions::from_mode(0o640)).unwrap();
        fs::hard_link(&path, scratch.path("old")).unwrap();

        run("dxil-edit", [&path, "-o", &path, "--strip", "reflection"]).exits(0);

        assert!(read(&path) == read("forms/decal-lean.dxil"));
        assert!(read(scratch.path("old")) == read("forms/decal.dxil"));
        assert_eq!(
            fs::metadata(&path).unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    /// Past the limit on a file's size, a write fails as on a full disk, or else kills the writer.
    #[test]
    fn a_failed_write_or_a_kill_leaves_the_old_file_whole() {
        for (on_signal, status) in [("''", Some(2)), ("-", None)] {
            let scratch = Scratch::new();
            let path = scratch.write("shader", read("forms/decal.dxil"));
            let script = format!("trap {on_signal} XFSZ; ulimit -c 0; ulimit -f 1; exec \"$@\"");
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, "sh", env!("CARGO_BIN_EXE_dxil-edit")]);
            shell.args([&path, "-o", &path, "--strip", "reflection"]);

            assert_eq!(shell.output().unwrap().status.code(), status);

            assert!(read(&path) == read("forms/decal.dxil"));
            let files = fs::read_dir(scratch.path("")).unwrap().count();
            assert!(files == 1 || status.is_none());
        }
    }
}
