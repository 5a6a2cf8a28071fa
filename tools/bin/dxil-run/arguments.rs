//! The command line.

use std::{ffi::OsString, path::PathBuf};

use clap::Parser;
use dxil_exec::{Checks, Options};
use dxil_tools::{Common, Pdbs};

const EXAMPLES: &str = "\
Examples:
  dxil-run --template blur.dxil > blur.yaml
  dxil-run blur.yaml blur.dxil
  dxil-run blur.yaml blur.dxil --sanitize --wave-size 64
  dxil-run blur.yaml blur.dxil --trace 3,1,0
  dxil-run blur.yaml blur.dxil --image Output=blurred.png

Exit status: 0 if every result holds; 1 if one does not, or the shader ran into a hazard or a limit;
2 if it could not be run.";

/// Run a compiled Direct3D 12 shader (DXIL) on the CPU, and check its results
///
/// The pipeline file is that of llvm/offload-test-suite. With no Results, the buffers are printed.
#[derive(Parser)]
#[command(name = "dxil-run", after_help = EXAMPLES)]
pub struct Arguments {
    /// The pipeline file, or - for standard input
    #[arg(required_unless_present = "template")]
    pub pipeline: Option<PathBuf>,

    /// The compute, vertex or pixel shader, in any form
    #[arg(required_unless_present = "template")]
    pub shader: Option<PathBuf>,

    /// Print a pipeline file for SHADER, with its bindings, ready to fill in
    #[arg(long, value_name = "SHADER", conflicts_with_all = ["pipeline", "json", "image"])]
    pub template: Option<PathBuf>,

    /// The entry point of a library [default: the file's Entry]
    #[arg(long, value_name = "NAME")]
    pub entry: Option<String>,

    /// Lanes in a wave, from 4 to 128 [default: the shader's WaveSize attribute, or 32]
    #[arg(long, value_name = "N", value_parser = wave_size)]
    pub wave_size: Option<u32>,

    /// Report races, uninitialised reads, indices out of bounds, divergent barriers and a missing
    /// NonUniformResourceIndex
    #[arg(long)]
    pub sanitize: bool,

    /// Print each value that one thread computes; for a vertex or pixel, its number
    #[arg(long, value_name = "X,Y,Z", value_parser = thread)]
    pub trace: Option<[u32; 3]>,

    /// Save a texture or buffer as a picture, after the run; can be repeated
    #[arg(long, value_name = "BUFFER=FILE.png", value_parser = buffer_and_file)]
    pub image: Vec<(String, PathBuf)>,

    /// Stop after this many instructions, counted over all threads
    #[arg(long, value_name = "N")]
    pub max_steps: Option<u64>,

    /// Print the results, the hazards and the final buffers as one line of JSON
    #[arg(long, conflicts_with = "quiet")]
    pub json: bool,

    /// Write the pipeline with its final buffers to FILE, or - for standard output
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,

    /// Write this buffer to --output as a picture instead, as offloader does
    #[arg(short = 'r', value_name = "BUFFER", requires = "output")]
    pub picture: Option<String>,

    /// Print only what fails
    #[arg(short, long)]
    pub quiet: bool,

    #[command(flatten)]
    _for_a_gpu: GpuOptions,

    #[command(flatten)]
    _pdbs: Pdbs,

    #[command(flatten)]
    pub common: Common,
}

/// The options with which `offloader` chooses and sets up a device. They change nothing here.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
struct GpuOptions {
    #[arg(long, hide = true, value_parser = ["dx"])]
    api: Option<String>,
    #[arg(long, hide = true)]
    adapter_regex: Option<String>,
    #[arg(long, hide = true)]
    warp: bool,
    #[arg(long, hide = true)]
    debug_layer: bool,
    #[arg(long, hide = true)]
    validation_layer: bool,
}

/// `offloader` takes its long options after one dash too.
pub fn with_two_dashes(argument: OsString) -> OsString {
    let long = [
        "api",
        "adapter-regex",
        "warp",
        "debug-layer",
        "validation-layer",
        "quiet",
    ];
    let text = argument.to_str().unwrap_or_default();
    match text
        .strip_prefix('-')
        .and_then(|rest| rest.split('=').next())
    {
        Some(name) if long.contains(&name) => format!("-{text}").into(),
        _ => argument,
    }
}

impl Arguments {
    pub fn options(&self, jobs: usize) -> Options {
        let mut options = Options::default();
        options.entry = self.entry.clone();
        options.wave_size = self.wave_size;
        options.max_steps = self.max_steps;
        options.trace = self.trace;
        options.jobs = jobs;
        if self.sanitize {
            options.checks = Checks::Hazards;
        }
        options
    }
}

fn wave_size(text: &str) -> Result<u32, &'static str> {
    let size = text.parse::<u32>().ok();
    size.filter(|size| size.is_power_of_two() && (4..=128).contains(size))
        .ok_or("expected 4, 8, 16, 32, 64 or 128")
}

fn thread(text: &str) -> Result<[u32; 3], &'static str> {
    let numbers: Result<Vec<u32>, _> = text.split(',').map(|it| it.trim().parse()).collect();
    match numbers.as_deref() {
        Ok(&[x]) => Ok([x, 0, 0]),
        Ok(&[x, y]) => Ok([x, y, 0]),
        Ok(&[x, y, z]) => Ok([x, y, z]),
        _ => Err("expected an SV_DispatchThreadID, as in 3,1,0"),
    }
}

fn buffer_and_file(text: &str) -> Result<(String, PathBuf), &'static str> {
    let pair = text.split_once('=');
    let (buffer, file) = pair.ok_or("expected a buffer and a file, as in Output=out.png")?;
    Ok((buffer.into(), file.into()))
}
