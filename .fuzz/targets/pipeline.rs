//! The pipeline file's reader. What it reads, it must also read from what it writes.

#![no_main]

use dxil_exec::pipeline::Pipeline;
use dxil_shader::Shader;

const SHADER: &[u8] = include_bytes!("../../fixtures/run/cutout.ps.dxil");

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let Ok(mut pipeline) = Pipeline::parse(text, |_| Ok(text.to_vec())) else {
        return;
    };
    let _ = (pipeline.launch(), pipeline.check());
    let _ = pipeline.bind(&Shader::parse(SHADER).unwrap());
    let _ = pipeline.buffers().first().map(|buffer| buffer.to_png());
    let written = pipeline.to_yaml();
    Pipeline::parse(written.as_bytes(), |_| unreachable!()).expect(&written);
});
