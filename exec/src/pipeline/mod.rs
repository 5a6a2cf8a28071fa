//! The pipeline file: the buffers that a shader runs on, and the results that must hold.
//!
//! Its format is that of llvm/offload-test-suite, with the further keys that `docs/run.md` lists.

mod bind;
mod buffer;
mod describe;
mod element;
pub(crate) mod fields;
mod image;
mod invocations;
mod json;
mod keys;
mod read;
mod results;
mod run;
mod sampler;
mod template;
mod values;
mod write;

pub use buffer::Buffer;
pub use results::{Checked, Mismatch, Tolerance};

use dxil_base::{Result, error};
use dxil_container::ShaderKind;
use dxil_shader::reflect::{EntryPoint, Reflection};

/// A pipeline file, with the bytes of its buffers.
#[derive(Clone, Debug, Default)]
pub struct Pipeline {
    stage: ShaderKind,
    entry: String,
    groups: Option<[u32; 3]>,
    vertex_count: Option<u32>,
    root_parameters: Vec<keys::RootParameter>,
    buffers: Vec<Buffer>,
    samplers: Vec<sampler::SamplerKeys>,
    resources: Vec<keys::Resource>,
    inputs: Vec<keys::Attribute>,
    outputs: Vec<keys::Attribute>,
    helpers: Option<keys::Name>,
    discarded: Option<keys::Name>,
    results: Vec<keys::Expectation>,
    /// Lines of comment for the end of a template.
    advice: Vec<String>,
}

impl Pipeline {
    /// The stage of the shader that it is for.
    pub fn stage(&self) -> ShaderKind {
        self.stage
    }

    /// The entry point, which matters only for a library.
    pub fn entry(&self) -> &str {
        &self.entry
    }

    /// The buffers, in the file's order. After a run they hold what the shader left.
    pub fn buffers(&self) -> &[Buffer] {
        &self.buffers
    }

    /// The first buffer of this name.
    pub fn buffer(&self, name: &str) -> Option<&Buffer> {
        self.buffers.iter().find(|buffer| buffer.name == name)
    }
}

/// The entry point that a pipeline is for. A name matters only among several.
fn entry_point<'a>(reflection: &'a Reflection, name: Option<&str>) -> Result<&'a EntryPoint> {
    let entries = &reflection.entry_points;
    let found = match name {
        _ if reflection.stage != Some(ShaderKind::LIBRARY) => entries.first(),
        Some(name) => entries.iter().find(|entry| entry.name == name),
        None => {
            let mut compute = entries.iter().filter(|it| it.stage == ShaderKind::COMPUTE);
            compute.next().or(entries.first())
        }
    };
    found.ok_or_else(|| {
        let known: Vec<_> = entries.iter().take(20).map(|entry| &entry.name).collect();
        match name {
            Some(name) => error!(Request: "there is no entry point {name:?}, only {known:?}"),
            None => error!(Missing: "the shader has no entry point"),
        }
    })
}
