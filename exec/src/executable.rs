//! A shader that is ready to be run.

use dxil_base::{Result, bail, error, text::printable};
use dxil_bitcode::ir::{BlockId, GlobalId};
use dxil_container::{ShaderKind, Version};
use dxil_shader::metadata::EntryPoint;
use dxil_shader::{Program, Shader, unmangled};

use crate::code::Code;
use crate::machine::MAX_LANES;
use crate::resource::{Bindings, Launch, Semantic};
use crate::{Host, Options, Outcome, dispatch, finish, lower};

const DEFAULT_WAVE_SIZE: u32 = 32;

/// The stages that can be run.
pub(crate) const STAGES: [ShaderKind; 3] =
    [ShaderKind::COMPUTE, ShaderKind::VERTEX, ShaderKind::PIXEL];

/// A compute, vertex or pixel shader that is ready to be run, any number of times.
#[derive(Debug)]
pub struct Executable<'a> {
    pub(crate) shader: &'a Shader<'a>,
    pub(crate) program: &'a Program,
    pub(crate) options: Options,
    pub(crate) code: Code,
    /// Whether a quad is a square of threads, and not four in a row.
    pub(crate) has_square_quads: bool,
    stage: ShaderKind,
    entry_point: &'a EntryPoint,
    threads: [u32; 3],
    wave_size: u32,
}

impl<'a> Executable<'a> {
    /// Prepares a shader, or names what in it cannot be run. It does not validate: an invalid
    /// shader is safe to run, but its results mean nothing.
    pub fn new(shader: &'a Shader<'a>, options: &Options) -> Result<Self> {
        let program = shader.program()?;
        if program.is_high_level() {
            bail!(Unsupported: "a high-level module cannot be run: compile it without -fcgl");
        }
        let (stage, entry_point) = choose_entry(program, options.entry.as_deref())?;
        if !STAGES.contains(&stage) {
            bail!(Unsupported: "{stage} shaders cannot be run: only compute, vertex and pixel shaders can");
        }
        let threads = match stage {
            ShaderKind::COMPUTE => group_size(entry_point)?,
            _ => [1; 3],
        };
        let wave_size = choose_wave_size(entry_point, options.wave_size)?;
        let mut code = lower::lower(program, stage, entry_point, options)?;
        finish::finish(&mut code, !options.needs_shadows());
        let has_square_quads = code.uses_quads
            && program.shader_model()?.1 >= Version::new(6, 6)
            && threads[0] % 2 == 0
            && threads[1] % 2 == 0;
        Ok(Self {
            shader,
            program,
            options: options.clone(),
            code,
            has_square_quads,
            stage,
            entry_point,
            threads,
            wave_size,
        })
    }

    /// The stage.
    pub fn stage(&self) -> ShaderKind {
        self.stage
    }

    /// The entry point that is run.
    pub fn entry_point(&self) -> &'a EntryPoint {
        self.entry_point
    }

    /// The threads in a compute shader's group; all 1 in another stage.
    pub fn threads(&self) -> [u32; 3] {
        self.threads
    }

    /// The lanes in a wave.
    pub fn wave_size(&self) -> u32 {
        self.wave_size
    }

    /// The blocks of [`Shader::program`] to which some path leads from the entry point.
    pub fn blocks(&self) -> &[(GlobalId, BlockId)] {
        &self.code.blocks
    }

    /// The inputs that a vertex or pixel shader reads, system values included.
    pub fn inputs(&self) -> Vec<Semantic> {
        let read = self.code.inputs.iter().filter(|row| row.is_read);
        read.map(|row| row.semantic.clone()).collect()
    }

    /// Runs the shader. It is an error if the launch is not for this stage or lacks an input, or if
    /// the shader reaches a slot that is empty or holds another type. To hear of those that it does
    /// not reach, call [`check`](crate::resource::check).
    pub fn run(&self, bindings: &mut Bindings<'_>, launch: &Launch) -> Result<Outcome> {
        self.run_with(bindings, launch, &mut ())
    }

    /// As [`Self::run`], for a caller that follows the run or binds resources on demand.
    pub fn run_with(
        &self,
        bindings: &mut Bindings<'_>,
        launch: &Launch,
        host: &mut dyn Host,
    ) -> Result<Outcome> {
        dispatch::run(self, bindings, launch, host)
    }
}

impl Options {
    /// Whether each value needs more than its bits.
    pub(crate) fn needs_shadows(&self) -> bool {
        self.checks != crate::Checks::None || self.precision != crate::Precision::Declared
    }
}

fn choose_entry<'a>(
    program: &'a Program,
    wanted: Option<&str>,
) -> Result<(ShaderKind, &'a EntryPoint)> {
    let kind = program.shader_model()?.0;
    if kind != ShaderKind::LIBRARY {
        return Ok((kind, program.main_entry_point()?));
    }
    let shaders: Vec<_> = program.shaders()?.collect();
    let name = |entry: &EntryPoint| printable(unmangled(&program.module()[entry.name]));
    let runnable: Vec<_> = (shaders.iter().filter(|shader| STAGES.contains(&shader.0))).collect();
    let found = match (wanted, &runnable[..]) {
        (_, []) => bail!(Unsupported: "the library has no compute, vertex or pixel shader"),
        (None, &[only]) => Some(only),
        (None, _) => None,
        (Some(wanted), _) => shaders.iter().find(|(_, entry)| name(entry) == wanted),
    };
    found.copied().ok_or_else(|| {
        let names: Vec<_> = runnable.iter().map(|(_, entry)| name(entry)).collect();
        let names = names.join(", ");
        match wanted {
            Some(wanted) => error!(Request: "the library has no shader {wanted:?}, but {names}"),
            None => {
                error!(Request: "the library has several shaders, so one must be named: {names}")
            }
        }
    })
}

fn group_size(entry: &EntryPoint) -> Result<[u32; 3]> {
    let Some(threads @ [x, y, z]) = entry.properties.threads() else {
        bail!("the compute shader has no numthreads");
    };
    let count = x.saturating_mul(y).saturating_mul(z) as usize;
    if !(1..=MAX_LANES).contains(&count) {
        bail!("numthreads({x}, {y}, {z}) is not from 1 to {MAX_LANES} threads");
    }
    Ok(threads)
}

fn choose_wave_size(entry: &EntryPoint, wanted: Option<u32>) -> Result<u32> {
    let [least, most, preferred] = entry.properties.wave_sizes();
    let most = if least == 0 { 128 } else { most.max(least) };
    let size = match (wanted, preferred) {
        (Some(wanted), _) => wanted,
        (None, 0) => DEFAULT_WAVE_SIZE.clamp(least, most),
        (None, preferred) => preferred,
    };
    if !size.is_power_of_two() || !(4..=128).contains(&size) {
        bail!(Request: "a wave has 4, 8, 16, 32, 64 or 128 lanes, not {size}");
    }
    match (least..=most).contains(&size) {
        true => Ok(size),
        false if least == most => bail!(Request: "the shader's WaveSize is {least}, not {size}"),
        false => bail!(Request: "the shader's WaveSize is from {least} to {most}, not {size}"),
    }
}
