//! Running a shader on what Python has handed over.

use std::collections::BTreeMap;

use dxil::container::root_signature::{AddressMode, Comparison, Filter};
use dxil::run::{
    Binder, Checks, Encoding, Invocation, Launch, Options, Outcome, Pipeline, Sampler,
};
use dxil::{Error, Result, Shader};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use serde_json::json;

use crate::request;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct How {
    entry: Option<String>,
    wave_size: Option<u32>,
    max_steps: Option<u64>,
    sanitize: bool,
}

impl How {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.entry = self.entry.clone();
        (options.wave_size, options.max_steps) = (self.wave_size, self.max_steps);
        if self.sanitize {
            options.checks = Checks::Hazards;
        }
        options
    }
}

#[derive(FromPyObject)]
struct Array {
    name: String,
    data: PyBackedBytes,
    /// `f`, `i` or `u`.
    kind: char,
    bits: u8,
    shape: Vec<usize>,
}

#[derive(FromPyObject)]
struct SamplerNames {
    filter: String,
    address: String,
    comparison: Option<String>,
    border: [f32; 4],
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Job {
    arrays: Vec<Array>,
    cbuffers: BTreeMap<String, BTreeMap<String, Vec<String>>>,
    samplers: BTreeMap<String, SamplerNames>,
    groups: [u32; 3],
    /// For each vertex or pixel, its inputs by semantic.
    invocations: Option<Vec<BTreeMap<String, [f64; 4]>>>,
}

/// The bytes of each array that the shader changed, the counters, each invocation's outputs or
/// none if it was discarded, and the steps.
pub type Done = (
    Vec<Option<Vec<u8>>>,
    BTreeMap<String, u32>,
    Vec<Option<BTreeMap<String, [Option<f64>; 4]>>>,
    u64,
);

impl Job {
    pub fn run(&self, shader: &Shader, how: &How) -> Result<Done> {
        let mut binder = Binder::new(shader.modules())?;
        let mut memories = Vec::new();
        for array in &self.arrays {
            let encoding = match array.kind {
                'f' => Encoding::Float,
                'i' => Encoding::Signed,
                _ => Encoding::Unsigned,
            };
            let scalar = (encoding, array.bits);
            memories.push(binder.array(&array.name, &*array.data, scalar, &array.shape)?);
        }
        for (name, fields) in &self.cbuffers {
            binder.fields(name, fields.iter().map(|(path, it)| (&**path, &**it)))?;
        }
        for (name, sampler) in &self.samplers {
            binder.sampler(name, sampler.sampler()?)?;
        }
        let mut bindings = binder.finish();
        let outcome = shader.run(&mut bindings, &self.launch()?, &how.options())?;
        require_clean(&outcome)?;

        let changed = self.arrays.iter().zip(memories).map(|(array, memory)| {
            let bytes = bindings.bytes(memory);
            (bytes != &*array.data).then(|| bytes.to_vec())
        });
        let counters = bindings.memories().filter_map(|memory| {
            let buffer = bindings.name(memory).strip_suffix(".counter")?;
            let count = u32::from_le_bytes(*bindings.bytes(memory).first_chunk()?);
            Some((buffer.to_owned(), count))
        });
        let emitted = outcome.emitted.iter().map(|one| {
            let outputs = one.outputs.iter().map(|(name, it)| (name.to_string(), *it));
            (!one.is_discarded).then(|| outputs.collect())
        });
        Ok((
            changed.collect(),
            counters.collect(),
            emitted.collect(),
            outcome.steps,
        ))
    }

    fn launch(&self) -> Result<Launch> {
        let Some(listed) = &self.invocations else {
            return Ok(Launch::Groups(self.groups));
        };
        let mut invocations = vec![Invocation::default(); listed.len()];
        for (invocation, inputs) in invocations.iter_mut().zip(listed) {
            for (semantic, numbers) in inputs {
                invocation.inputs.insert(semantic.parse()?, *numbers);
            }
        }
        Ok(Launch::Invocations(invocations))
    }
}

impl SamplerNames {
    fn sampler(&self) -> Result<Sampler> {
        let unknown = |name: &str| request(format!("Direct3D has no {name}"));
        let mut sampler = Sampler::default();
        let kind = self.comparison.as_ref().map_or("", |_| "COMPARISON_");
        let filter = format!("FILTER_{kind}{}", self.filter);
        sampler.filter = Filter::from_name(&filter).ok_or_else(|| unknown(&filter))?;
        let address = format!("TEXTURE_ADDRESS_{}", self.address);
        sampler.address = [AddressMode::from_name(&address).ok_or_else(|| unknown(&address))?; 3];
        if let Some(name) = &self.comparison {
            let name = format!("COMPARISON_{name}");
            sampler.comparison = Comparison::from_name(&name).ok_or_else(|| unknown(&name))?;
        }
        (sampler.border, sampler.max_anisotropy) = (self.border, 16);
        Ok(sampler)
    }
}

/// A run that was stopped, or that met a hazard, must not pass for one that gave an answer.
fn require_clean(outcome: &Outcome) -> Result<()> {
    if let Some(limit) = outcome.exceeded {
        return Err(limit
            .exceeded()
            .within("the run was stopped; max_steps can allow more"));
    }
    let hazards: Vec<_> = outcome.hazards.iter().map(ToString::to_string).collect();
    match hazards.is_empty() {
        true => Ok(()),
        false => Err(Error::new(hazards.join("\n"))),
    }
}

/// Runs a pipeline file, and gives its results and final buffers as JSON.
pub fn pipeline(
    shader: &Shader,
    text: &[u8],
    files: impl FnMut(&str) -> Result<Vec<u8>>,
    how: &How,
) -> Result<String> {
    let mut pipeline = Pipeline::parse(text, files)?;
    let outcome = shader.run_pipeline(&mut pipeline, &how.options())?;
    require_clean(&outcome)?;
    let results = pipeline.check()?;
    let passed = results.iter().all(|result| result.passed);
    let (steps, buffers) = (outcome.steps, pipeline.buffers());
    Ok(
        json!({ "passed": passed, "steps": steps, "results": results, "buffers": buffers })
            .to_string(),
    )
}
