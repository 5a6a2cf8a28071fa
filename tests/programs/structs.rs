//! dxil-dump --structs: the generated code is compiled and run.

use crate::support::{run, snapshot};

const LAYOUTS: [&str; 9] = [
    "cbuffer_packing.o3.dxil",
    "bitfields.o3.dxil",
    "templates.o3.dxil",
    "layouts/nested_structs.o3.dxil",
    "layouts/scalar_widths.native.dxil",
    "layouts/empty_structs.o3.dxil",
    "layouts/loose_globals.o3.dxil",
    "layouts/resources_in_structs.o3.dxil",
    "layouts/odd_names.case.dxil",
];

fn generate(arguments: &[&str], files: &[&str]) -> String {
    run("dxil-dump", [arguments, files].concat())
        .exits(0)
        .text()
}

#[test]
fn both_languages_are_as_they_were() {
    snapshot(
        "structs/packing.h",
        generate(&["--structs=cpp"], &LAYOUTS[..2]),
    );
    snapshot(
        "structs/packing.rs.txt",
        generate(&["--structs=rust"], &LAYOUTS[..2]),
    );
}

#[test]
fn a_shared_struct_is_written_once_and_each_shader_has_its_constants() {
    let header = generate(
        &["--structs=cpp"],
        &["forms/decal.dxil", "forms/decal-66.dxil"],
    );
    assert_eq!(header.matches("struct Tint {").count(), 1);
    assert_eq!(header.matches("shadowMap_register = 3;").count(), 2);
    assert!(header.contains("namespace bindings::decal_66 {"));
}

#[test]
fn two_layouts_under_one_name_name_both_files() {
    let files = [
        "layouts/scalar_widths.native.dxil",
        "layouts/scalar_widths.minprecision.dxil",
    ];
    let outcome = run("dxil-dump", ["--structs=rust", files[0], files[1]]);
    let outcome = outcome
        .exits(2)
        .says(&files)
        .says(&["Mixed", "half h", "float h"]);
    assert_eq!(outcome.text(), "");
}

#[test]
fn what_cannot_become_code_is_refused() {
    let refuses = |arguments: &[&str], word| {
        let outcome = run("dxil-dump", [&["--structs=cpp"], arguments].concat());
        assert_eq!(outcome.exits(2).says(&[word]).text(), "");
    };
    refuses(&["forms/decal-lean.dxil"], "stripped");
    refuses(&["forms/decal.rootsig"], "no program");
    refuses(&["forms/decal.dxil", "--namespace", "a{b"], "namespace");
    refuses(&["forms/decal.dxil", "--vector-type", "flaot3=V"], "flaot3");
    refuses(
        &["forms/decal.dxil", "--vector-type", "float3=V;int"],
        "V;int",
    );
    refuses(&["forms/decal.dxil", "--types"], "--structs");
}

/// The offsets in these programs are those of DXC's listings.
#[cfg(unix)]
mod compiled {
    use std::process::Command;

    use super::{LAYOUTS, generate};
    use crate::support::Scratch;

    fn compile_and_run(compiler: &mut Command, name: &str, source: &str) {
        let scratch = Scratch::new();
        let (source, program) = (scratch.write(name, source), scratch.path("program"));
        let compiled = compiler.args([&source, "-o", &program]).output().unwrap();
        assert!(
            compiled.status.success(),
            "{}",
            String::from_utf8_lossy(&compiled.stderr)
        );
        assert!(Command::new(program).status().unwrap().success());
    }

    #[test]
    fn cpp_writes_the_bytes_that_the_shader_reads() {
        if Command::new("c++").arg("--version").output().is_err() {
            return eprintln!("skipped: there is no C++ compiler");
        }
        let options = [
            "--structs=cpp",
            "--namespace=game::gpu",
            "--vector-type=float3=Vec3",
        ];
        let header = generate(&options, &LAYOUTS);
        let program = "
#include <assert.h>
#include <string.h>
using namespace game::gpu;
template <typename T> int word(const T& buffer, int offset) {
    int value;
    memcpy(&value, reinterpret_cast<const char*>(&buffer) + offset, 4);
    return value;
}
int main() {
    Tight tight{};
    tight.pairs[1][0][1] = 7;
    tight.spaced[2] = tight.d.z = 1;
    assert(word(tight, 132) == 7 && word(tight, 80) == 0x3f800000 && word(tight, 24) == 0x3f800000);
    Themes themes{};
    themes.themes[1].night.count = 9;
    assert(word(themes, 636) == 9);
    Voxel_packed voxel{};
    voxel.slope = -1;
    voxel.stamp = 3;
    assert(word(voxel, 0) == 0x7f000 && word(voxel, 20) == 0x300);
    static_assert(sizeof(Theme_packed) == 208 && sizeof(Theme_view) == 12);
    static_assert(sizeof(Globals_resources_in_structs_o3) == 36);
    static_assert(offsetof(Light_buffer, tucked) == 28 && offsetof(Derived, near_) == 4);
    static_assert(bindings::bitfields_o3::main_threads[0] == 32);
}";
        let source = format!("struct Vec3 {{ float x, y, z; }};\n{header}{header}{program}");
        let flags = ["-std=c++17", "-Wall", "-Wextra", "-Wpedantic", "-Werror"];
        compile_and_run(Command::new("c++").args(flags), "main.cpp", &source);
    }

    #[test]
    fn rust_writes_the_bytes_that_the_shader_reads() {
        let options = [
            "--structs=rust",
            "--namespace=game::gpu",
            "--vector-type=float3=Vec3",
        ];
        let program = "
use game::gpu::*;
#[repr(C)]
#[derive(Clone, Copy, Debug, Default)]
pub struct Vec3([f32; 3]);
fn word<T>(buffer: &T, offset: usize) -> u32 {
    unsafe { (&raw const *buffer).byte_add(offset).cast::<u32>().read_unaligned() }
}
fn main() {
    let mut tight = Tight::default();
    tight.pairs[1][0][1] = 7;
    (tight.spaced[2], tight.d.0[2]) = (1.0, 1.0);
    assert_eq!([132, 80, 24].map(|at| word(&tight, at)), [7, 0x3f800000, 0x3f800000]);
    let mut themes = Themes::default();
    themes.themes[1].night.count = 9;
    assert_eq!(word(&themes, 636), 9);
    let mut voxel = Voxel_packed::default();
    voxel.set_slope(-1);
    voxel.set_stamp(3);
    assert_eq!((word(&voxel, 0), word(&voxel, 20)), (0x7f000, 0x300));
    assert_eq!((voxel.height(), voxel.slope(), voxel.stamp()), (0, -1, 3));
    assert_eq!(bindings::bitfields_o3::main_threads, [32, 1, 1]);
}";
        let source = generate(&options, &LAYOUTS) + program;
        compile_and_run(
            Command::new("rustc").args(["--edition=2024", "-Dwarnings"]),
            "main.rs",
            &source,
        );
    }
}
