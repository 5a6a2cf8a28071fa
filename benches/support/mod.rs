//! The shaders that the benchmarks read.

use std::{env, fs, path::PathBuf, sync::LazyLock};

use dxil_shader::Shader;
use walkdir::WalkDir;

/// Each shader with a program in the file or directory `DXIL_BENCH_PATH`, or else in `fixtures/`.
pub static SHADERS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let fixtures = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures");
    let path = env::var_os("DXIL_BENCH_PATH").map_or(fixtures.into(), PathBuf::from);
    let files = WalkDir::new(&path).sort_by_file_name().into_iter();
    let mut shaders: Vec<_> = files
        .filter_map(|file| fs::read(file.ok()?.path()).ok())
        .collect();
    shaders.retain(|bytes| {
        Shader::parse(bytes)
            .is_ok_and(|it| it.input().container().is_some() && it.program().is_ok())
    });
    assert!(!shaders.is_empty(), "no shader in {}", path.display());
    shaders
});
