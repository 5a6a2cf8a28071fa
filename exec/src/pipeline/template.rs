//! A first pipeline file for a shader: all that it binds, reads and writes, filled with zeros.

use dxil_base::Result;
use dxil_container::root_signature::Comparison;
use dxil_container::{ComponentType, ResourceClass, ResourceKind, ShaderKind};
use dxil_shader::Shader;
use dxil_shader::reflect::{self, EntryPoint, Field, Reflection, SignatureElement};

use super::buffer::Allowance;
use super::describe::Namer;
use super::element::Element;
use super::invocations::rows;
use super::keys::{Attribute, Kind, Name, Resource};
use super::sampler::SamplerKeys;
use super::{Buffer, Pipeline, entry_point, fields};
use crate::resource::{Bindings, Encoding, Extent, Sampler, Slot};

/// The texels along each side of a texture.
const SIDE: u32 = 4;
/// The fewest elements of a buffer.
const ELEMENTS: u64 = 64;
/// The most buffers of an array. Any further one is needed only when the shader reaches for it.
const MOST_PARTS: u32 = 1024;

struct Template {
    pipeline: Pipeline,
    namer: Namer,
    allowance: Allowance,
    /// The elements of each buffer: at least one for each thread of a group.
    elements: u64,
}

impl Pipeline {
    /// A pipeline that the shader runs on, for a user to fill in. `entry` chooses in a library.
    pub fn template(shader: &Shader<'_>, entry: Option<&str>) -> Result<Self> {
        let reflection = Reflection::of(shader)?;
        let entry = entry_point(&reflection, entry)?;
        let threads = entry.threads.unwrap_or([1; 3]).map(u64::from);
        let threads = threads.into_iter().fold(1, u64::saturating_mul);
        let mut template = Template {
            pipeline: Self {
                stage: entry.stage,
                entry: entry.name.clone(),
                groups: entry.threads.map(|_| [1; 3]),
                ..Self::default()
            },
            namer: Namer::default(),
            allowance: Allowance::new(),
            elements: threads.clamp(ELEMENTS, 1024),
        };

        let mut fixed = Bindings::new();
        fixed.bind_embedded_samplers(shader, entry.stage)?;
        for resource in &reflection.resources {
            let slot = Slot::register(resource.descriptor.class, resource.register, resource.space);
            if fixed.get(slot).is_none() {
                template.add_bound(resource, slot)?;
            }
        }
        template.add_heaps(reflection.heap_accesses.as_deref().unwrap_or_default())?;
        if [ShaderKind::VERTEX, ShaderKind::PIXEL].contains(&entry.stage) {
            template.add_signatures(entry)?;
        } else if entry.stage != ShaderKind::COMPUTE {
            template.advise("Only compute, vertex and pixel shaders can be run.");
        }
        template.advise_results();
        Ok(template.pipeline)
    }
}

impl Template {
    fn advise(&mut self, line: impl Into<String>) {
        self.pipeline.advice.push(line.into());
    }

    fn add_bound(&mut self, resource: &reflect::Resource, slot: Slot) -> Result<()> {
        let register = slot.to_string().replace(',', "_");
        let name = resource.name.as_deref().unwrap_or(&register);
        if resource.register == u32::MAX {
            self.advise(format!(
                "{name} has no register until the library is linked."
            ));
            return Ok(());
        }
        let parts = resource.count.unwrap_or(1).clamp(1, MOST_PARTS);
        self.add(
            name,
            &resource.descriptor,
            resource.fields.as_deref(),
            parts,
            slot,
        )
    }

    fn add_heaps(&mut self, accesses: &[reflect::HeapAccess]) -> Result<()> {
        let (mut resources, mut samplers) = (0.., 0..);
        for access in accesses {
            let (class, kind) = (access.descriptor.class, access.descriptor.kind);
            let indices = match class {
                ResourceClass::SAMPLER => &mut samplers,
                _ => &mut resources,
            };
            let slot = Slot::heap(class, indices.next().unwrap_or(0));
            let name = format!("Heap{}", Kind::new(class, kind));
            self.add(&name, &access.descriptor, None, 1, slot)?;
        }
        if !accesses.is_empty() {
            self.advise("Give each HeapIndex the value that the shader asks for.");
        }
        Ok(())
    }

    fn add(
        &mut self,
        name: &str,
        descriptor: &reflect::Descriptor,
        fields: Option<&[Field]>,
        parts: u32,
        slot: Slot,
    ) -> Result<()> {
        let kind = match descriptor.kind {
            ResourceKind::TBUFFER => Kind::new(ResourceClass::SRV, ResourceKind::TYPED_BUFFER),
            kind => Kind::new(descriptor.class, kind),
        };
        if Kind::all().all(|known| known != kind) {
            self.advise(format!(
                "{name} ({slot}) is a {}, which cannot be bound.",
                kind.shape
            ));
            return Ok(());
        }
        self.allowance.take_parts(parts as usize)?;
        let mut resource = Resource::new(Name::new(self.namer.fresh(name)), kind);
        resource.place_at(slot);
        let mut flags = descriptor.uav_flags.iter().flatten();
        resource.has_counter = flags.any(|flag| flag == "counter");
        if kind == Kind::SAMPLER {
            let sampler = match descriptor.sampler.as_deref() {
                Some("Comparison") => Sampler::comparing(Comparison::LESS_EQUAL),
                _ => Sampler::default(),
            };
            let mut keys = SamplerKeys::of(resource.name.clone(), &sampler);
            keys.array_size = (parts > 1).then_some(parts);
            self.pipeline.samplers.push(keys);
        } else {
            let buffer = self.buffer(&resource.name.text, descriptor, fields, parts)?;
            self.pipeline.buffers.push(buffer);
        }
        self.pipeline.resources.push(resource);
        Ok(())
    }

    fn buffer(
        &mut self,
        name: &str,
        descriptor: &reflect::Descriptor,
        layout: Option<&[Field]>,
        parts: u32,
    ) -> Result<Buffer> {
        let mut buffer = Buffer::new(name.into(), Element::Hex32, 1, Vec::new());
        let mut items = self.elements;
        match descriptor.kind {
            ResourceKind::CBUFFER | ResourceKind::TBUFFER => {
                buffer.channels = 4;
                items = descriptor
                    .size
                    .map_or(items, |size| size.div_ceil(16).into());
                if let (Some(layout), 1) = (layout, parts) {
                    fields::list(layout, "", buffer.fields.insert(Vec::new()));
                }
            }
            ResourceKind::STRUCTURED_BUFFER => {
                buffer.stride = descriptor.stride.unwrap_or(0);
                let words = Element::dividing(buffer.stride as usize);
                buffer.element = layout.and_then(fields::common_element).unwrap_or(words);
            }
            ResourceKind::RAW_BUFFER => items *= 4,
            kind => {
                let component = descriptor.component_type.as_deref().unwrap_or_default();
                buffer.element = element_of(component);
                buffer.channels = descriptor.components.unwrap_or(4).clamp(1, 4) as u8;
                buffer.extent = extent_of(kind, descriptor.sample_count);
                items = buffer.extent.map_or(items, Extent::texels);
            }
        }
        buffer.array_size = parts as usize;
        let size = (items.max(1) * buffer.item_size() as u64).saturating_mul(parts.into());
        buffer.bytes = self.allowance.zeros(size)?;
        Ok(buffer)
    }

    fn add_signatures(&mut self, entry: &EntryPoint) -> Result<()> {
        // One quad, or one triangle.
        let count = if entry.stage == ShaderKind::PIXEL {
            4
        } else {
            3
        };
        self.pipeline.vertex_count = Some(count);
        for element in &entry.inputs {
            let attributes = self.attributes("In", element, count)?;
            self.pipeline.inputs.extend(attributes);
        }
        for element in &entry.outputs {
            let attributes = self.attributes("Out", element, count)?;
            self.pipeline.outputs.extend(attributes);
        }
        Ok(())
    }

    fn attributes(
        &mut self,
        side: &str,
        of: &SignatureElement,
        count: u32,
    ) -> Result<Vec<Attribute>> {
        let mut attributes = Vec::new();
        for semantic in rows(of) {
            let name = self.namer.fresh(&format!("{side}_{semantic}"));
            let channels = of.columns.clamp(1, 4) as u8;
            let mut buffer =
                Buffer::new(name, element_of(&of.component_type), channels, Vec::new());
            buffer.bytes = self
                .allowance
                .zeros(u64::from(count) * buffer.item_size() as u64)?;
            attributes.push(Attribute::new(&semantic, &buffer));
            self.pipeline.buffers.push(buffer);
        }
        Ok(attributes)
    }

    fn advise_results(&mut self) {
        let resources = self.pipeline.resources.iter();
        let written = resources.filter(|it| it.kind.class == ResourceClass::UAV);
        let outputs = self.pipeline.outputs.iter().map(|it| &it.buffer);
        let Some(actual) = outputs.chain(written.map(|it| &it.name)).next().cloned() else {
            return;
        };
        self.advise("Replace a FillSize by Data: [ ... ], File: PATH or Image: PATH.");
        self.advise("To check a buffer, add one that holds what you expect, and:");
        self.advise("Results:");
        self.advise("  - Result: Test");
        self.advise("    Rule: BufferExact");
        self.advise(format!("    Actual: {actual}"));
        self.advise("    Expected: Expected");
    }
}

/// The format for a component type of reflection. Halves are held as floats, to be readable.
fn element_of(component: &str) -> Element {
    let component = ComponentType::from_name(component).unwrap_or(ComponentType::F32);
    let encoding = match component {
        ComponentType::I16 | ComponentType::I32 | ComponentType::I64 => Encoding::Signed,
        ComponentType::I1 | ComponentType::U16 | ComponentType::U32 | ComponentType::U64 => {
            Encoding::Unsigned
        }
        _ => Encoding::Float,
    };
    let bits = component.bits().unwrap_or(32).max(32) as u8;
    Element::of(encoding, bits).unwrap_or_default()
}

fn extent_of(kind: ResourceKind, samples: Option<u32>) -> Option<Extent> {
    let mut extent = match kind {
        ResourceKind::TEXTURE_1D | ResourceKind::TEXTURE_1D_ARRAY => Extent::new(SIDE, 1, 1),
        ResourceKind::TEXTURE_3D => Extent::new(SIDE, SIDE, SIDE),
        _ if kind.is_texture() => Extent::new(SIDE, SIDE, 1),
        _ => return None,
    };
    if [ResourceKind::TEXTURE_CUBE, ResourceKind::TEXTURE_CUBE_ARRAY].contains(&kind) {
        extent.layers = 6;
    }
    if kind.is_multisampled() {
        extent.samples = samples.filter(|&count| count > 0).unwrap_or(4).min(32);
    }
    Some(extent)
}
