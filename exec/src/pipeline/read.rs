//! From the file's text to a pipeline whose names all refer to something.

use std::collections::HashMap;

use dxil_base::{Error, Result, bail, error, limits, text::printable};
use dxil_container::{ResourceClass, ResourceKind};

use super::buffer::{Allowance, Sources};
use super::keys::{Document, Kind, Name, Resource, STAGES};
use super::{Buffer, Pipeline};

impl Pipeline {
    /// Reads a file. `files` gives the bytes of what a `File` or an `Image` names.
    pub fn parse(bytes: &[u8], mut files: impl FnMut(&str) -> Result<Vec<u8>>) -> Result<Self> {
        limits::PIPELINE_SIZE.check(bytes.len())?;
        let (text, ..) = encoding_rs::UTF_8.decode(bytes);
        let document = serde_saphyr::from_str_with_options(&text, yaml_options());
        let document: Document = document.map_err(|fault| yaml_fault(&fault, &text))?;
        document.refuse_foreign_keys()?;
        let [shader] = &document.shaders.value[..] else {
            let line = document.shaders.referenced.line();
            bail!("line {line}: Shaders: one shader is run at a time, with no rasteriser");
        };
        let stage = STAGES.iter().find(|(name, _)| *name == shader.stage.text);
        let unknown = || format!("{} is none, as Compute, Vertex or Pixel is", shader.stage);
        let (_, stage) = stage.ok_or_else(|| shader.stage.fault("Stage", unknown()))?;

        let mut sources = Sources {
            text: &text,
            files: &mut files,
            allowance: Allowance::new(),
        };
        let buffers = document.buffers.into_iter();
        let buffers = buffers.map(|keys| keys.read(&mut sources));
        let sets = document.descriptor_sets.into_iter();
        let pipeline = Self {
            stage: *stage,
            entry: shader.entry.clone(),
            groups: document.dispatch_parameters.dispatch_group_count,
            vertex_count: document.dispatch_parameters.vertex_count,
            root_parameters: document.runtime_settings.direct_x.root_parameters,
            buffers: buffers.collect::<Result<_>>()?,
            samplers: document.samplers,
            resources: sets.flat_map(|set| set.resources).collect(),
            inputs: document.inputs,
            outputs: document.outputs,
            helpers: document.helpers,
            discarded: document.discarded,
            results: document.results,
            advice: Vec::new(),
        };
        pipeline.check_references()?;
        Ok(pipeline)
    }

    fn check_references(&self) -> Result<()> {
        let names = Names::of(self);
        for sampler in &self.samplers {
            if let Some((key, what)) = sampler.fault() {
                return Err(sampler.name.fault(key, what));
            }
        }
        let mut allowance = Allowance::new();
        for resource in &self.resources {
            let count = self.check_resource(resource, &names)?;
            let counted = allowance.take_parts(count);
            counted.map_err(|fault| resource.name.fault("Resources", fault))?;
        }
        for attribute in self.inputs.iter().chain(&self.outputs) {
            attribute.semantic()?;
            names.buffer("Buffer", &attribute.buffer)?;
        }
        for (key, name) in [("Helpers", &self.helpers), ("Discarded", &self.discarded)] {
            name.as_ref().map(|it| names.buffer(key, it)).transpose()?;
        }
        for result in &self.results {
            let actual = &self.buffers[names.buffer("Actual", &result.actual)?];
            let expected = &self.buffers[names.buffer("Expected", &result.expected)?];
            result.check_rule(actual, expected)?;
        }
        Ok(())
    }

    /// Returns how many descriptors it fills.
    fn check_resource(&self, resource: &Resource, names: &Names) -> Result<usize> {
        let name = &resource.name;
        if resource.direct_x_binding.is_some() == resource.heap_index.is_some() {
            let what = format!("{name} takes either this or a HeapIndex");
            return Err(name.fault("DirectXBinding", what));
        }
        if resource.is_reserved || resource.tiles_mapped.is_some() {
            let what = format!("{name} is tiled, and tiled resources are not run");
            return Err(name.fault("IsReserved", what));
        }
        if resource.kind == Kind::SAMPLER {
            let sampler = &self.samplers[names.sampler(name)?];
            return Ok(sampler.array_size.unwrap_or(1) as usize);
        }
        let buffer = &self.buffers[names.buffer("Name", name)?];
        if resource.kind.shape.is_texture() && buffer.extent.is_none() {
            let what = format!("a {} needs them", resource.kind);
            return Err(buffer.fault("OutputProps", what));
        }
        let counted = Kind::new(ResourceClass::UAV, ResourceKind::STRUCTURED_BUFFER);
        if (resource.has_counter || resource.counter_buffer.is_some()) && resource.kind != counted {
            return Err(name.fault("HasCounter", format!("only a {counted} has one")));
        }
        if let Some(counter_name) = &resource.counter_buffer {
            let counters: &Buffer = &self.buffers[names.buffer("CounterBuffer", counter_name)?];
            if (counters.array_size, counters.part_size()) != (buffer.array_size, 4) {
                let what = format!("it takes 4 bytes, and the ArraySize of {name}");
                return Err(counter_name.fault("CounterBuffer", what));
            }
        }
        Ok(buffer.array_size)
    }
}

/// The positions of buffers and samplers. The first of a name counts, as in `offloader`.
pub(super) struct Names {
    buffers: HashMap<String, usize>,
    samplers: HashMap<String, usize>,
}

impl Names {
    pub fn of(pipeline: &Pipeline) -> Self {
        let buffers = pipeline.buffers.iter().map(|it| it.name.clone());
        let samplers = pipeline.samplers.iter().map(|it| it.name.text.clone());
        let by_name = |(position, name)| (name, position);
        Self {
            buffers: buffers.enumerate().rev().map(by_name).collect(),
            samplers: samplers.enumerate().rev().map(by_name).collect(),
        }
    }

    /// The buffer that `key` names.
    pub fn buffer(&self, key: &str, name: &Name) -> Result<usize> {
        let found = self.buffers.get(&name.text).copied();
        found.ok_or_else(|| name.fault(key, format!("there is no buffer {name}")))
    }

    pub fn sampler(&self, name: &Name) -> Result<usize> {
        let found = self.samplers.get(&name.text).copied();
        found.ok_or_else(|| name.fault("Name", format!("there is no sampler {name}")))
    }
}

impl Document<'_> {
    fn refuse_foreign_keys(&self) -> Result<()> {
        let rays = "rays are not traced";
        let rasteriser = "there is no rasteriser; list Inputs and Outputs instead";
        let keys = [
            (&self.bindings, "Bindings", rasteriser),
            (&self.push_constants, "PushConstants", "they are Vulkan's"),
            (
                &self.acceleration_structures,
                "AccelerationStructures",
                rays,
            ),
            (
                &self.ray_tracing_pipeline_config,
                "RayTracingPipelineConfig",
                rays,
            ),
            (&self.hit_groups, "HitGroups", rays),
            (&self.shader_binding_table, "ShaderBindingTable", rays),
        ];
        for (value, key, why) in keys {
            if let Some(value) = value {
                bail!("line {}: {key}: {why}", value.referenced.line());
            }
        }
        Ok(())
    }
}

fn yaml_options() -> serde_saphyr::Options {
    // The size of the file bounds these already. Aliases keep their own, lower limits.
    let mut budget = serde_saphyr::Budget::default();
    budget.max_events = limits::PIPELINE_SIZE.max;
    budget.max_nodes = limits::PIPELINE_SIZE.max;
    let mut options = serde_saphyr::Options::default();
    options.budget = Some(budget);
    options.non_finite_float_policy = serde_saphyr::NonFiniteFloatPolicy::PassThrough;
    options.with_snippet = false;
    options
}

/// Quotes the start of the line, which holds the key.
fn yaml_fault(fault: &serde_saphyr::Error, text: &str) -> Error {
    let message = fault.render_with_formatter(&serde_saphyr::UserMessageFormatter);
    let message = printable(message.as_bytes());
    let line = fault.location().map_or(0, |place| place.line() as usize);
    match line.checked_sub(1).and_then(|line| text.lines().nth(line)) {
        Some(source) => {
            let start: String = source.trim().chars().take(60).collect();
            error!("{message}: `{}`", printable(start.as_bytes()))
        }
        None => error!("{message}"),
    }
}
