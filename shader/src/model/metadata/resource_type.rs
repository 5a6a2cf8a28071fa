//! What a resource is, apart from where it is bound.

use dxil_bitcode::ir::{Module, Value};
use dxil_container::{
    ComponentType, ResourceClass, ResourceKind, SamplerFeedbackType, SamplerKind,
};

/// What a resource is. A field that does not apply to the class and kind is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ResourceType {
    /// The class of register.
    pub class: ResourceClass,
    /// The shape.
    pub kind: ResourceKind,
    /// The scalar type of a texture's or typed buffer's elements.
    pub element_type: ComponentType,
    /// How many scalars each such element has. Metadata states it by the resource's symbol.
    pub element_count: u32,
    /// The size of a structured buffer's elements, in bytes.
    pub stride: u32,
    /// The logarithm of a buffer's alignment, or 0 if unknown. Only a handle's words state it.
    pub alignment_log2: u8,
    /// A multisampled texture's samples, or 0 if HLSL left them out.
    pub sample_count: u32,
    /// What a feedback texture records.
    pub feedback: SamplerFeedbackType,
    /// Whether a UAV is `globallycoherent`.
    pub globally_coherent: bool,
    /// Whether a UAV is `reordercoherent`.
    pub reorder_coherent: bool,
    /// Whether a UAV has a counter.
    pub has_counter: bool,
    /// Whether a UAV is rasterizer-ordered.
    pub rasterizer_ordered: bool,
    /// Whether a UAV is the target of 64-bit atomics. Only metadata states it.
    pub atomic64: bool,
    /// The size of a cbuffer or tbuffer, in bytes.
    pub size: u32,
    /// Whether a sampler compares.
    pub sampler: SamplerKind,
}

const ALIGNMENT_SHIFT: u32 = 8;
const UAV: u32 = 1 << 12;
const RASTERIZER_ORDERED: u32 = 1 << 13;
const GLOBALLY_COHERENT: u32 = 1 << 14;
const COMPARISON_OR_COUNTER: u32 = 1 << 15;
const REORDER_COHERENT: u32 = 1 << 16;

impl ResourceType {
    /// A type of this class and kind, with every other field zero.
    pub fn new(class: ResourceClass, kind: ResourceKind) -> Self {
        Self {
            class,
            kind,
            ..Self::default()
        }
    }

    /// The class of the registers that it is bound to. A library keeps a tbuffer among its cbuffers,
    /// though it takes a `t` register.
    pub fn register_class(&self) -> ResourceClass {
        match self.kind {
            ResourceKind::TBUFFER => ResourceClass::SRV,
            _ => self.class,
        }
    }

    /// The type that the two words of `dx.op.annotateHandle` state.
    pub fn from_words([basic, detail]: [u32; 2]) -> Self {
        let has = |flag| basic & flag != 0;
        let kind = ResourceKind(basic & 0xff);
        let class = match kind {
            ResourceKind::INVALID => ResourceClass::INVALID,
            ResourceKind::CBUFFER => ResourceClass::CBUFFER,
            ResourceKind::SAMPLER => ResourceClass::SAMPLER,
            _ if has(UAV) => ResourceClass::UAV,
            _ => ResourceClass::SRV,
        };
        let mut ty = Self {
            alignment_log2: (basic >> ALIGNMENT_SHIFT & 0xf) as u8,
            rasterizer_ordered: has(RASTERIZER_ORDERED),
            globally_coherent: has(GLOBALLY_COHERENT),
            reorder_coherent: has(REORDER_COHERENT),
            has_counter: has(COMPARISON_OR_COUNTER) && kind != ResourceKind::SAMPLER,
            ..Self::new(class, kind)
        };
        match kind {
            ResourceKind::SAMPLER if has(COMPARISON_OR_COUNTER) => {
                ty.sampler = SamplerKind::COMPARISON
            }
            ResourceKind::STRUCTURED_BUFFER => ty.stride = detail,
            ResourceKind::CBUFFER | ResourceKind::TBUFFER => ty.size = detail,
            _ if kind.is_feedback() => ty.feedback = SamplerFeedbackType(detail),
            _ if kind.is_typed() => {
                let [element_type, count, samples, _] = detail.to_le_bytes().map(u32::from);
                (ty.element_count, ty.sample_count) = (count, samples);
                ty.element_type = ComponentType(element_type);
            }
            _ => {}
        }
        ty
    }

    /// The two words of `dx.op.annotateHandle`.
    pub fn to_words(&self) -> [u32; 2] {
        let flags = [
            (UAV, self.class == ResourceClass::UAV),
            (RASTERIZER_ORDERED, self.rasterizer_ordered),
            (GLOBALLY_COHERENT, self.globally_coherent),
            (
                COMPARISON_OR_COUNTER,
                self.has_counter || self.sampler == SamplerKind::COMPARISON,
            ),
            (REORDER_COHERENT, self.reorder_coherent),
        ];
        let flags: u32 = flags.iter().filter(|flag| flag.1).map(|flag| flag.0).sum();
        let alignment = u32::from(self.alignment_log2 & 0xf) << ALIGNMENT_SHIFT;
        let detail = match self.kind {
            ResourceKind::STRUCTURED_BUFFER => self.stride,
            ResourceKind::CBUFFER | ResourceKind::TBUFFER => self.size,
            kind if kind.is_feedback() => self.feedback.0,
            kind if kind.is_typed() => {
                let bytes = [
                    self.element_type.0,
                    self.element_count,
                    self.sample_count,
                    0,
                ];
                u32::from_le_bytes(bytes.map(|number| number as u8))
            }
            _ => 0,
        };
        [self.kind.0 & 0xff | alignment | flags, detail]
    }

    /// The words in a `%dx.types.ResourceProperties` constant, which may be `zeroinitializer`.
    pub fn constant_words(module: &Module, constant: Value) -> Option<[u32; 2]> {
        let word = |index| {
            module
                .integer_element(constant, index)
                .map(|word| word as u32)
        };
        Some([word(0)?, word(1)?])
    }

    /// The type that a `%dx.types.ResourceProperties` constant states.
    pub fn from_constant(module: &Module, constant: Value) -> Option<Self> {
        Self::constant_words(module, constant).map(Self::from_words)
    }
}
