//! A shader that no validator has seen, run on its own template, with and without the checks.

#![no_main]

use dxil_exec::{Checks, Executable, Options, Result, pipeline::Pipeline};
use dxil_shader::Shader;

dxil_fuzz::mutate_records!();

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    for checks in [Checks::None, Checks::Everything] {
        let _ = run(file, checks);
    }
});

fn run(file: &[u8], checks: Checks) -> Result<()> {
    let shader = Shader::parse(file)?;
    let mut pipeline = Pipeline::template(&shader, None)?;
    let mut options = Options::default();
    options.entry = Some(pipeline.entry().into());
    (options.checks, options.max_steps) = (checks, Some(200_000));
    options.trace = (checks != Checks::None).then_some([0; 3]);
    let (executable, launch) = (Executable::new(&shader, &options)?, pipeline.launch()?);
    executable
        .run(&mut pipeline.bind(&shader)?, &launch)
        .map(drop)
}
