//! A pipeline file for bindings that a program made, and the results that it saw.

use std::collections::{BTreeSet, HashSet};

use dxil_container::ShaderKind;

use super::element::Element;
use super::invocations::{discard_values, output_values};
use super::keys::{Attribute, DirectXBinding, Expectation, Kind, Name, Resource, Rule};
use super::sampler::SamplerKeys;
use super::values::Real;
use super::{Buffer, Pipeline, Tolerance};
use crate::resource::{Bindings, Descriptor, Emitted, Invocation, Launch, MemoryId};
use crate::resource::{Semantic, Slot, View};

/// Hands out names that differ from all before them.
#[derive(Default)]
pub(super) struct Namer(HashSet<String>);

impl Namer {
    pub fn fresh(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while name.is_empty() || self.0.contains(&name) {
            name = format!("{name}_{}", self.0.len());
        }
        self.0.insert(name.clone());
        name
    }
}

impl Pipeline {
    /// A pipeline that runs a shader on these bindings, as they are before the run. A memory is
    /// shown in the format of its first view. It has no results until some are expected.
    pub fn describe(stage: ShaderKind, entry: &str, bindings: &Bindings, launch: &Launch) -> Self {
        let mut pipeline = Self {
            stage,
            entry: entry.into(),
            ..Self::default()
        };
        let mut namer = Namer::default();
        for memory in bindings.memories() {
            let (name, bytes) = (namer.fresh(bindings.name(memory)), bindings.bytes(memory));
            let buffer = Buffer::new(name, Element::dividing(bytes.len()), 1, bytes.to_vec());
            pipeline.buffers.push(buffer);
        }
        let mut shaped = HashSet::new();
        for (slot, descriptor) in bindings.descriptors() {
            let mut resource = match descriptor {
                Descriptor::Sampler(sampler) => {
                    let name = Name::new(format!("Sampler{}", pipeline.samplers.len()));
                    pipeline
                        .samplers
                        .push(SamplerKeys::of(name.clone(), sampler));
                    Resource::new(name, Kind::SAMPLER)
                }
                Descriptor::View(view) => {
                    let is_first = shaped.insert(view.memory);
                    let Some(resource) = pipeline.describe_view(view, is_first) else {
                        continue;
                    };
                    resource
                }
            };
            resource.place_at(slot);
            pipeline.resources.push(resource);
        }
        match launch {
            Launch::Groups(groups) => pipeline.groups = Some(*groups),
            Launch::Invocations(invocations) => pipeline.describe_inputs(invocations, &mut namer),
        }
        pipeline
    }

    fn describe_view(&mut self, view: &View, is_first: bool) -> Option<Resource> {
        let name_of = |id: MemoryId| Some(Name::new(&self.buffers.get(id.index())?.name));
        let mut resource = Resource::new(name_of(view.memory)?, Kind::new(view.class, view.kind));
        resource.counter_buffer = view.counter.and_then(name_of);
        let buffer = &mut self.buffers[view.memory.index()];
        if is_first {
            let element = Element::of(view.format.encoding, view.format.bits);
            let element = element.filter(|it| buffer.bytes.len().is_multiple_of(it.size()));
            buffer.element = element.unwrap_or(buffer.element);
            buffer.stride = view.stride;
            if view.kind.is_typed() {
                buffer.channels = view.format.channels.max(1);
            }
            if view.kind.is_texture() {
                buffer.extent = Some(view.extent);
                buffer.bytes.truncate(view.size() as usize);
            }
        }
        Some(resource)
    }

    fn describe_inputs(&mut self, invocations: &[Invocation], namer: &mut Namer) {
        self.vertex_count = Some(invocations.len() as u32);
        let semantics = invocations.iter().flat_map(|it| it.inputs.keys());
        for semantic in semantics.collect::<BTreeSet<_>>() {
            let values = invocations.iter().map(|it| it.inputs.get(semantic));
            let values = values.map(|numbers| numbers.copied().unwrap_or_default().map(Some));
            let buffer = Buffer::of_numbers(namer.fresh(&format!("In_{semantic}")), values);
            self.inputs.push(Attribute::new(semantic, &buffer));
            self.buffers.push(buffer);
        }
        if invocations.iter().any(|it| it.is_helper) {
            let flags = invocations.iter().map(|it| it.is_helper.into()).collect();
            let buffer = Buffer::new(namer.fresh("Helpers"), Element::UInt8, 1, flags);
            self.helpers = Some(Name::new(&buffer.name));
            self.buffers.push(buffer);
        }
    }

    /// Expects a memory of the [described](Self::describe) bindings to end with these bytes. The
    /// tolerance counts only if it is shown as floats.
    pub fn expect_memory(&mut self, memory: MemoryId, bytes: &[u8], tolerance: Tolerance) {
        if let Some(actual) = self.buffers.get(memory.index()) {
            let mut expected = actual.clone();
            expected.bytes = bytes[..bytes.len().min(actual.bytes.len())].to_vec();
            self.expect(expected, tolerance);
        }
    }

    /// Expects the vertices or pixels to give an output as these did.
    pub fn expect_output(&mut self, output: &Semantic, emitted: &[Emitted], tolerance: Tolerance) {
        let name = self.fresh_name(&format!("Out_{output}"));
        let expected = Buffer::of_numbers(name, output_values(output, emitted));
        self.outputs.push(Attribute::new(output, &expected));
        self.buffers.push(expected.zeroed());
        self.expect(expected, tolerance);
    }

    /// Expects just those pixels to be discarded that these were.
    pub fn expect_discards(&mut self, emitted: &[Emitted]) {
        let name = self.fresh_name("Discarded");
        let mut expected = Buffer::new(name, Element::UInt8, 1, vec![0; emitted.len()]);
        self.discarded = Some(Name::new(&expected.name));
        self.buffers.push(expected.clone());
        expected.store(discard_values(emitted));
        self.expect(expected, Tolerance::Exact);
    }

    /// `expected` still has the name of the buffer that must match it.
    fn expect(&mut self, mut expected: Buffer, tolerance: Tolerance) {
        let actual = Name::new(&expected.name);
        expected.name = self.fresh_name(&format!("Expected_{}", expected.name));
        let mut result = Expectation {
            result: actual.clone(),
            actual,
            expected: Name::new(&expected.name),
            ..Expectation::default()
        };
        match tolerance {
            Tolerance::Ulps(ulps) if expected.element.is_float() => {
                (result.rule, result.ulps) = (Rule::BufferFloatULP, Some(ulps));
            }
            Tolerance::Epsilon(epsilon) if expected.element.is_float() => {
                (result.rule, result.epsilon) = (Rule::BufferFloatEpsilon, Some(Real(epsilon)));
            }
            _ => {}
        }
        self.buffers.push(expected);
        self.results.push(result);
    }

    fn fresh_name(&self, wanted: &str) -> String {
        Namer(self.buffers.iter().map(|it| it.name.clone()).collect()).fresh(wanted)
    }
}

impl Buffer {
    /// Four channels for each invocation, as floats unless those would lose something.
    fn of_numbers(name: String, values: impl Iterator<Item = [Option<f64>; 4]> + Clone) -> Self {
        let mut numbers = values.clone().flatten().flatten();
        let element = match numbers.all(|it| it.is_nan() || f64::from(it as f32) == it) {
            true => Element::Float32,
            false => Element::Float64,
        };
        let bytes = vec![0; values.clone().count() * 4 * element.size()];
        let mut buffer = Self::new(name, element, 4, bytes);
        buffer.store(values);
        buffer
    }

    fn zeroed(&self) -> Self {
        let mut zeroed = self.clone();
        zeroed.bytes.fill(0);
        zeroed
    }
}

impl Attribute {
    pub(super) fn new(semantic: &Semantic, buffer: &Buffer) -> Self {
        Self {
            semantic: Name::new(semantic.to_string()),
            buffer: Name::new(&buffer.name),
        }
    }
}

impl Resource {
    pub(super) fn new(name: Name, kind: Kind) -> Self {
        Self {
            name,
            kind,
            ..Self::default()
        }
    }

    pub(super) fn place_at(&mut self, slot: Slot) {
        match slot {
            Slot::Register {
                register, space, ..
            } => self.direct_x_binding = Some(DirectXBinding { register, space }),
            Slot::ResourceHeap(index) | Slot::SamplerHeap(index) => self.heap_index = Some(index),
        }
    }
}
