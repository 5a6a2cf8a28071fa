//! Memory, and the registers and heap slots through which a shader reaches it.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use dxil_base::Result;
use dxil_container::root_signature::{RootSignature, Visibility};
use dxil_container::{FourCc, ResourceClass, ShaderKind};
use dxil_shader::{Register, Shader};

use super::{Sampler, View};

/// The bytes of a buffer, a texture or a counter.
#[derive(Debug)]
#[non_exhaustive]
pub enum Memory<'a> {
    /// Bytes of the bindings' own.
    Owned(Vec<u8>),
    /// The caller's bytes. They are copied if the shader writes them.
    Shared(&'a [u8]),
    /// The caller's bytes, which the shader writes in place.
    Exclusive(&'a mut [u8]),
}

impl From<Vec<u8>> for Memory<'_> {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Owned(bytes)
    }
}

impl<'a> From<&'a [u8]> for Memory<'a> {
    fn from(bytes: &'a [u8]) -> Self {
        Self::Shared(bytes)
    }
}

impl<'a> From<&'a mut [u8]> for Memory<'a> {
    fn from(bytes: &'a mut [u8]) -> Self {
        Self::Exclusive(bytes)
    }
}

impl Memory<'_> {
    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Self::Owned(bytes) => bytes,
            Self::Shared(bytes) => bytes,
            Self::Exclusive(bytes) => bytes,
        }
    }

    #[inline]
    fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Self::Owned(bytes) => bytes,
            Self::Exclusive(bytes) => bytes,
            Self::Shared(bytes) => {
                *self = Self::Owned(bytes.to_vec());
                self.bytes_mut()
            }
        }
    }
}

/// Names one memory of the [`Bindings`] that it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct MemoryId(u32);

impl MemoryId {
    /// How many memories were added before it.
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// Where a shader looks for a descriptor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Slot {
    /// One register. Each element of an array has its own.
    Register {
        /// The class of register.
        class: ResourceClass,
        /// The register space.
        space: u32,
        /// The number.
        register: u32,
    },
    /// An index of `ResourceDescriptorHeap`.
    ResourceHeap(u32),
    /// An index of `SamplerDescriptorHeap`.
    SamplerHeap(u32),
}

impl Slot {
    /// A register, in the order of HLSL's `register(t3, space1)`.
    pub fn register(class: ResourceClass, register: u32, space: u32) -> Self {
        Self::Register {
            class,
            space,
            register,
        }
    }

    /// An index of the heap that holds descriptors of this class.
    pub fn heap(class: ResourceClass, index: u32) -> Self {
        match class {
            ResourceClass::SAMPLER => Self::SamplerHeap(index),
            _ => Self::ResourceHeap(index),
        }
    }
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Register {
                class,
                space,
                register,
            } => Register::new(class, register, space).fmt(f),
            Self::ResourceHeap(index) => write!(f, "ResourceDescriptorHeap[{index}]"),
            Self::SamplerHeap(index) => write!(f, "SamplerDescriptorHeap[{index}]"),
        }
    }
}

/// What a slot holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Descriptor {
    /// A buffer or a texture.
    View(View),
    /// A sampler.
    Sampler(Sampler),
}

impl From<View> for Descriptor {
    fn from(view: View) -> Self {
        Self::View(view)
    }
}

impl From<Sampler> for Descriptor {
    fn from(sampler: Sampler) -> Self {
        Self::Sampler(sampler)
    }
}

/// All that a shader can reach. Two slots may show one memory, and a slot may go unused.
#[derive(Debug, Default)]
pub struct Bindings<'a> {
    memories: Vec<(String, Memory<'a>)>,
    descriptors: BTreeMap<Slot, Descriptor>,
}

impl<'a> Bindings<'a> {
    /// Nothing is bound.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes in some bytes. Messages call them by `name`.
    pub fn add(&mut self, name: impl Into<String>, bytes: impl Into<Memory<'a>>) -> MemoryId {
        self.memories.push((name.into(), bytes.into()));
        MemoryId(self.memories.len() as u32 - 1)
    }

    /// Fills a slot, in place of what it held.
    pub fn bind(&mut self, slot: Slot, descriptor: impl Into<Descriptor>) {
        self.descriptors.insert(slot, descriptor.into());
    }

    /// Binds the static samplers that a stage sees, where nothing else is bound.
    pub fn bind_static_samplers(&mut self, signature: &RootSignature, stage: ShaderKind) {
        for sampler in &signature.static_samplers {
            // A compute shader sees the whole root signature.
            let is_visible = stage == ShaderKind::COMPUTE
                || [Visibility::EVERY_STAGE, Visibility::of(stage)].contains(&sampler.visibility);
            if is_visible {
                let slot = Slot::register(ResourceClass::SAMPLER, sampler.register, sampler.space);
                let descriptor = Descriptor::Sampler(sampler.into());
                self.descriptors.entry(slot).or_insert(descriptor);
            }
        }
    }

    /// Binds the static samplers of the shader's own root signature, if it has one.
    pub(crate) fn bind_embedded_samplers(
        &mut self,
        shader: &Shader<'_>,
        stage: ShaderKind,
    ) -> Result<()> {
        if let Some(signature) = embedded_root_signature(shader)? {
            self.bind_static_samplers(&signature, stage);
        }
        Ok(())
    }

    /// What a slot holds.
    pub fn get(&self, slot: Slot) -> Option<&Descriptor> {
        self.descriptors.get(&slot)
    }

    /// The slots that are filled, in order.
    pub fn descriptors(&self) -> impl Iterator<Item = (Slot, &Descriptor)> {
        self.descriptors.iter().map(|(slot, held)| (*slot, held))
    }

    /// What the slots of a range hold, in order.
    pub(super) fn descriptors_in(
        &self,
        slots: RangeInclusive<Slot>,
    ) -> impl Iterator<Item = &Descriptor> {
        self.descriptors.range(slots).map(|(_, held)| held)
    }

    /// Each memory, in the order in which they were added.
    pub fn memories(&self) -> impl ExactSizeIterator<Item = MemoryId> + use<> {
        (0..self.memories.len() as u32).map(MemoryId)
    }

    /// A memory's name. An id from other bindings may have none.
    pub fn name(&self, id: MemoryId) -> &str {
        self.memories.get(id.index()).map_or("", |(name, _)| name)
    }

    /// A memory's bytes. An id from other bindings may have none.
    #[inline]
    pub fn bytes(&self, id: MemoryId) -> &[u8] {
        let memory = self.memories.get(id.index());
        memory.map_or(&[], |(_, memory)| memory.bytes())
    }

    /// A memory's bytes, to change.
    #[inline]
    pub fn bytes_mut(&mut self, id: MemoryId) -> &mut [u8] {
        let memory = self.memories.get_mut(id.index());
        memory.map_or(&mut [], |(_, memory)| memory.bytes_mut())
    }

    /// Bindings that start with the same bytes, and copy only those that are written.
    pub fn fork(&self) -> Bindings<'_> {
        let memories = self.memories.iter();
        Bindings {
            memories: memories
                .map(|(name, memory)| (name.clone(), Memory::Shared(memory.bytes())))
                .collect(),
            descriptors: self.descriptors.clone(),
        }
    }

    /// A copy that borrows nothing.
    pub fn to_owned(&self) -> Bindings<'static> {
        let memories = self.memories.iter();
        Bindings {
            memories: memories
                .map(|(name, memory)| (name.clone(), memory.bytes().to_vec().into()))
                .collect(),
            descriptors: self.descriptors.clone(),
        }
    }
}

pub(crate) fn embedded_root_signature(shader: &Shader<'_>) -> Result<Option<RootSignature>> {
    let part = shader.input().part(FourCc::RTS0);
    part.map(|it| it.decode(RootSignature::parse)).transpose()
}
