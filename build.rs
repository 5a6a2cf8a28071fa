//! Links a release build of the programs statically on Linux, where loading shared libraries would
//! take a third of a short run.
//!
//! `-C target-feature=+crt-static` does the same, but a package cannot ask for it, and it would
//! break the bindings, which are shared libraries. So linker scripts stand in for the libraries
//! that Rust names.

use std::{env, fs, io, path::Path, process::Command};

const OPT_OUT: &str = "DXIL_LINK_DYNAMICALLY";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={OPT_OUT}");
    let variable = |name| env::var(name).unwrap_or_default();
    let is_wanted = variable("TARGET").ends_with("-linux-gnu")
        && variable("TARGET") == variable("HOST")
        && variable("PROFILE") == "release"
        && env::var_os(OPT_OUT).is_none();
    // Whoever has chosen a linker or its flags keeps that choice.
    let is_plain = ["RUSTC_LINKER", "CARGO_ENCODED_RUSTFLAGS"].map(variable) == ["", ""];
    let folder = variable("OUT_DIR");
    let arguments = [&format!("-L{folder}"), "-static", "-no-pie"];
    if is_wanted && is_plain && works(Path::new(&folder), &arguments).unwrap_or(false) {
        for argument in arguments {
            println!("cargo::rustc-link-arg-bins={argument}");
        }
    }
}

/// Writes the scripts, and tries them on a program that unwinds. Not every system has `libc.a`.
fn works(folder: &Path, arguments: &[&str]) -> io::Result<bool> {
    for library in ["c", "gcc_s"] {
        let script = "GROUP(-l:libc.a -l:libgcc_eh.a -l:libgcc.a)";
        fs::write(folder.join(format!("lib{library}.so")), script)?;
    }
    for library in ["dl", "m", "pthread", "rt", "util"] {
        let script = format!("INPUT(-l:lib{library}.a)");
        fs::write(folder.join(format!("lib{library}.so")), script)?;
    }
    let (source, program) = (folder.join("probe.rs"), folder.join("probe"));
    let probe = "fn main() { assert!(std::thread::spawn(|| panic!()).join().is_err()) }";
    fs::write(&source, probe)?;
    let built = Command::new(env::var_os("RUSTC").unwrap_or_default())
        .args([&source, Path::new("-o"), &program])
        .args(arguments.iter().map(|it| format!("-Clink-arg={it}")))
        .output()?;
    Ok(built.status.success() && Command::new(program).output()?.status.success())
}
