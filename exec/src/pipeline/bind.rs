//! From the file's resources to the descriptors that a shader sees.

use std::collections::BTreeMap;

use dxil_base::{Result, text::printable};
use dxil_container::root_signature::{ParameterKind, RootSignature};
use dxil_container::{ResourceClass, ResourceKind};
use dxil_shader::{ResourceView, Shader};

use super::buffer::Allowance;
use super::fields;
use super::keys::{DirectXBinding, Kind, Resource, RootParameter};
use super::read::Names;
use super::{Buffer, Pipeline};
use crate::resource::{Bindings, Descriptor, MemoryId, Slot, View, embedded_root_signature};

/// How the resources use one buffer.
#[derive(Clone, Copy, Default)]
struct Uses {
    is_read: bool,
    is_written: bool,
}

/// The memories of one buffer: an id for each part of the array.
#[derive(Default)]
struct Memories {
    read: Vec<MemoryId>,
    written: Vec<MemoryId>,
    counters: Vec<MemoryId>,
}

impl Pipeline {
    /// The descriptors for a shader, over the pipeline's own buffers. Whether they are all that the
    /// shader needs is seen when it is run.
    pub fn bind(&mut self, shader: &Shader<'_>) -> Result<Bindings<'_>> {
        let signature = embedded_root_signature(shader)?;
        let mut resources = self.resources.clone();
        for (index, parameter) in self.root_parameters.iter().enumerate() {
            resources.extend(parameter.resource(index, signature.as_ref())?);
        }
        let names = Names::of(self);
        self.lay_out_fields(shader, &resources, &names)?;
        let uses = self.prepare(&resources, &names)?;

        let views = self.buffers.iter().map(Buffer::without_bytes);
        let views: Vec<_> = views.collect();
        let mut bindings = Bindings::new();
        let buffers = self.buffers.iter_mut().zip(uses);
        let memories: Vec<_> = buffers
            .map(|(buffer, uses)| buffer.lend(uses, &mut bindings))
            .collect();
        for resource in &resources {
            let descriptors: Vec<Descriptor> = if resource.kind == Kind::SAMPLER {
                let keys = &self.samplers[names.sampler(&resource.name)?];
                vec![keys.sampler().into(); keys.array_size.unwrap_or(1) as usize]
            } else {
                let position = names.buffer("Name", &resource.name)?;
                let counters = match &resource.counter_buffer {
                    Some(name) => &memories[names.buffer("CounterBuffer", name)?].written,
                    None => &memories[position].counters,
                };
                let parts = match resource.kind.class {
                    ResourceClass::UAV => &memories[position].written,
                    _ => &memories[position].read,
                };
                let view = |(part, &memory)| {
                    let counter: Option<&MemoryId> = counters.get(part);
                    views[position].view(resource.kind, memory, counter.copied())
                };
                parts.iter().enumerate().map(view).map(Into::into).collect()
            };
            resource.fill(descriptors, &mut bindings)?;
        }
        if let Some(signature) = &signature {
            bindings.bind_static_samplers(signature, self.stage);
        }
        Ok(bindings)
    }

    /// Gives each buffer the counters that it lacks, and finds how it is used.
    fn prepare(&mut self, resources: &[Resource], names: &Names) -> Result<Vec<Uses>> {
        let mut uses = vec![Uses::default(); self.buffers.len()];
        for resource in resources.iter().filter(|it| it.kind != Kind::SAMPLER) {
            let position = names.buffer("Name", &resource.name)?;
            match resource.kind.class {
                ResourceClass::UAV => uses[position].is_written = true,
                _ => uses[position].is_read = true,
            }
            if let Some(name) = &resource.counter_buffer {
                uses[names.buffer("CounterBuffer", name)?].is_written = true;
            } else if resource.has_counter {
                let buffer = &mut self.buffers[position];
                buffer.counters.resize(buffer.array_size, [0; 4]);
            }
        }
        Ok(uses)
    }

    fn lay_out_fields(&mut self, shader: &Shader, bound: &[Resource], names: &Names) -> Result<()> {
        if self.buffers.iter().all(|buffer| buffer.fields.is_none()) {
            return Ok(());
        }
        let declared = shader.resources()?;
        let by_register = declared.iter().filter_map(|view| {
            let first = view.register()?;
            Some(((first.class, first.space, first.number), view))
        });
        let by_register: BTreeMap<_, _> = by_register.collect();
        let mut allowance = Allowance::new();
        for resource in bound.iter().filter(|it| it.kind != Kind::SAMPLER) {
            let buffer = &mut self.buffers[names.buffer("Name", &resource.name)?];
            if buffer.fields.is_none() || !buffer.bytes.is_empty() {
                continue;
            }
            let Some(DirectXBinding { register, space }) = resource.direct_x_binding else {
                let what = "a shader keeps no layout for what it takes from a heap; give Data";
                return Err(buffer.fault("Fields", what));
            };
            let class = resource.kind.class;
            let mut candidates = by_register.range((class, space, 0)..=(class, space, register));
            let view = candidates.next_back().map(|(_, view)| view);
            // The compiler drops a cbuffer that nothing reads.
            if let Some(view) = view.filter(|it| register <= it.resource.binding.upper_bound()) {
                buffer.lay_out(view, &mut allowance)?;
            }
        }
        Ok(())
    }
}

impl Buffer {
    fn lay_out(&mut self, view: &ResourceView<'_>, allowance: &mut Allowance) -> Result<()> {
        let entries = self.fields.as_deref().unwrap_or_default();
        let bytes = fields::lay_out(view, entries).map_err(|(entry, fault)| match entry {
            Some(entry) => self.fault_at(entry.line, &printable(entry.path.as_bytes()), fault),
            None => self.fault("Fields", fault.within(view.label())),
        })?;
        let counted = allowance.take_bytes(bytes.len() as u64);
        counted.map_err(|fault| self.fault("Fields", fault))?;
        self.bytes = bytes;
        Ok(())
    }

    fn without_bytes(&self) -> Self {
        Self {
            stride: self.stride,
            extent: self.extent,
            ..Self::new(String::new(), self.element, self.channels, Vec::new())
        }
    }

    /// Adds the buffer's memories. As in `offloader`, what is read-only never shows a write.
    fn lend<'a>(&'a mut self, uses: Uses, bindings: &mut Bindings<'a>) -> Memories {
        let (size, count) = (self.part_size(), self.array_size);
        let mut memories = Memories::default();
        let mut rest = &mut self.bytes[..];
        let name = |part: usize| match count {
            1 => self.name.clone(),
            _ => format!("{}[{part}]", self.name),
        };
        for part in 0..count {
            let bytes = rest.split_off_mut(..size).unwrap_or_default();
            if uses.is_written {
                if uses.is_read {
                    memories.read.push(bindings.add(name(part), bytes.to_vec()));
                }
                memories.written.push(bindings.add(name(part), bytes));
            } else if uses.is_read {
                memories.read.push(bindings.add(name(part), &*bytes));
            }
        }
        for (part, counter) in self.counters.iter_mut().enumerate() {
            let name = format!("the counter of {}", name(part));
            memories.counters.push(bindings.add(name, &mut counter[..]));
        }
        memories
    }

    fn view(&self, kind: Kind, memory: MemoryId, counter: Option<MemoryId>) -> View {
        let extent = self.extent.filter(|_| kind.shape.is_texture());
        let extent = extent.unwrap_or_default();
        let mut view = View::texture(kind.class, kind.shape, memory, self.format(), extent);
        if kind.shape == ResourceKind::STRUCTURED_BUFFER {
            view.stride = self.stride;
            view.counter = counter.filter(|_| kind.class == ResourceClass::UAV);
        }
        view
    }
}

impl Resource {
    /// Puts descriptors in this resource's slot and those that follow.
    fn fill(&self, descriptors: Vec<Descriptor>, bindings: &mut Bindings<'_>) -> Result<()> {
        let class = self.kind.class;
        for (index, descriptor) in (0..).zip(descriptors) {
            let slot = match (self.direct_x_binding, self.heap_index.unwrap_or(0)) {
                (Some(DirectXBinding { register, space }), _) => register
                    .checked_add(index)
                    .map(|register| Slot::register(class, register, space)),
                (None, first) => first.checked_add(index).map(|it| Slot::heap(class, it)),
            };
            let fault = |what| {
                self.name
                    .fault("Resources", format!("{} {what}", self.name))
            };
            let slot = slot.ok_or_else(|| fault("goes past the last register".into()))?;
            if bindings.get(slot).is_some() {
                return Err(fault(format!("is the second resource at {slot}")));
            }
            bindings.bind(slot, descriptor);
        }
        Ok(())
    }
}

impl RootParameter {
    /// What it binds, at the register that the root signature has at this index. A table's
    /// resources name their registers themselves.
    fn resource(&self, index: usize, root: Option<&RootSignature>) -> Result<Option<Resource>> {
        let (name, kind) = match (self.kind.text.as_str(), &self.name, &self.resource) {
            ("DescriptorTable", None, None) => return Ok(None),
            ("Constant", Some(name), None) => (name, Kind::CONSTANT_BUFFER),
            ("RootDescriptor", None, Some(resource)) => (&resource.name, resource.kind),
            _ => {
                let what = "it is a DescriptorTable, a Constant with a Name, \
                            or a RootDescriptor with a Resource";
                return Err(self.kind.fault("Kind", what));
            }
        };
        let declared = root.and_then(|root| root.parameters.get(index));
        let (register, space) = match (declared.map(|it| &it.kind), kind.class) {
            (Some(ParameterKind::Constants(it)), ResourceClass::CBUFFER) => (it.register, it.space),
            (Some(ParameterKind::Cbv(it)), ResourceClass::CBUFFER)
            | (Some(ParameterKind::Srv(it)), ResourceClass::SRV)
            | (Some(ParameterKind::Uav(it)), ResourceClass::UAV) => (it.register, it.space),
            _ => {
                let what = format!("the shader has no root parameter {index} for a {kind}");
                return Err(self.kind.fault("RootParameters", what));
            }
        };
        Ok(Some(Resource {
            name: name.clone(),
            kind,
            direct_x_binding: Some(DirectXBinding { register, space }),
            ..Resource::default()
        }))
    }
}
