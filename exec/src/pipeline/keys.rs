//! The keys of the file, as `serde` reads them.

use std::fmt;

use dxil_base::{Error, error, text::printable};
use dxil_container::{ResourceClass, ResourceKind, ShaderKind};
use serde::{Deserialize, de::IgnoredAny};
use serde_saphyr::Spanned;

use super::buffer::BufferKeys;
use super::sampler::SamplerKeys;
use super::values::Real;
use crate::resource::kind_name;

/// A name, and the line that holds it. That is 0 in a pipeline that was not read.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(from = "Spanned<String>")]
pub(super) struct Name {
    pub text: String,
    pub line: u64,
}

impl From<Spanned<String>> for Name {
    fn from(name: Spanned<String>) -> Self {
        Self {
            text: name.value,
            line: name.referenced.line(),
        }
    }
}

impl Name {
    pub fn new(text: impl Into<String>) -> Self {
        let text = text.into();
        Self { text, line: 0 }
    }

    /// A fault in a key of the mapping that has this name.
    pub fn fault(&self, key: &str, what: impl fmt::Display) -> Error {
        error!("line {}: {key}: {what}", self.line)
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(self.text.as_bytes()))
    }
}

/// A key that only a GPU could act on. Its value is not looked at.
pub(super) type Foreign = Option<Spanned<IgnoredAny>>;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Document<'a> {
    pub shaders: Spanned<Vec<ShaderKeys>>,
    #[serde(default)]
    pub runtime_settings: RuntimeSettings,
    #[serde(default)]
    pub dispatch_parameters: DispatchParameters,
    #[serde(borrow)]
    pub buffers: Vec<BufferKeys<'a>>,
    #[serde(default)]
    pub samplers: Vec<SamplerKeys>,
    #[serde(default)]
    pub descriptor_sets: Vec<DescriptorSet>,
    #[serde(default)]
    pub inputs: Vec<Attribute>,
    #[serde(default)]
    pub outputs: Vec<Attribute>,
    pub helpers: Option<Name>,
    pub discarded: Option<Name>,
    #[serde(default)]
    pub results: Vec<Expectation>,
    pub bindings: Foreign,
    pub push_constants: Foreign,
    pub acceleration_structures: Foreign,
    pub ray_tracing_pipeline_config: Foreign,
    pub hit_groups: Foreign,
    pub shader_binding_table: Foreign,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct ShaderKeys {
    pub stage: Name,
    pub entry: String,
    #[serde(rename = "SpecializationConstants")]
    _for_vulkan: Option<IgnoredAny>,
}

/// The stages, by the file's names.
pub(super) const STAGES: [(&str, ShaderKind); 15] = [
    ("Compute", ShaderKind::COMPUTE),
    ("Vertex", ShaderKind::VERTEX),
    ("Pixel", ShaderKind::PIXEL),
    ("Hull", ShaderKind::HULL),
    ("Domain", ShaderKind::DOMAIN),
    ("Geometry", ShaderKind::GEOMETRY),
    ("Amplification", ShaderKind::AMPLIFICATION),
    ("Mesh", ShaderKind::MESH),
    ("RayGeneration", ShaderKind::RAY_GENERATION),
    ("Miss", ShaderKind::MISS),
    ("ClosestHit", ShaderKind::CLOSEST_HIT),
    ("AnyHit", ShaderKind::ANY_HIT),
    ("Intersection", ShaderKind::INTERSECTION),
    ("Callable", ShaderKind::CALLABLE),
    ("Node", ShaderKind::NODE),
];

pub(super) fn stage_name(stage: ShaderKind) -> &'static str {
    let known = STAGES.iter().find(|(_, kind)| *kind == stage);
    known.map_or("Unknown", |(name, _)| name)
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RuntimeSettings {
    #[serde(default, rename = "DirectX")]
    pub direct_x: DirectXSettings,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct DirectXSettings {
    #[serde(default)]
    pub root_parameters: Vec<RootParameter>,
}

/// What is set at one index of the shader's root signature.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct RootParameter {
    pub kind: Name,
    pub name: Option<Name>,
    pub resource: Option<RootResource>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct RootResource {
    pub name: Name,
    pub kind: Kind,
}

#[derive(Default, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct DispatchParameters {
    pub dispatch_group_count: Option<[u32; 3]>,
    pub vertex_count: Option<u32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct DescriptorSet {
    pub resources: Vec<Resource>,
}

/// A descriptor, or as many in a row as its buffer's `ArraySize` says.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Resource {
    pub name: Name,
    pub kind: Kind,
    #[serde(default)]
    pub has_counter: bool,
    pub counter_buffer: Option<Name>,
    pub direct_x_binding: Option<DirectXBinding>,
    pub heap_index: Option<u32>,
    pub tiles_mapped: Option<u32>,
    #[serde(default)]
    pub is_reserved: bool,
    #[serde(rename = "VulkanBinding")]
    pub _for_vulkan: Option<IgnoredAny>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct DirectXBinding {
    pub register: u32,
    pub space: u32,
}

/// A resource's type, by its name in HLSL.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Kind {
    pub class: ResourceClass,
    pub shape: ResourceKind,
}

impl Kind {
    pub const CONSTANT_BUFFER: Self = Self::new(ResourceClass::CBUFFER, ResourceKind::CBUFFER);
    pub const SAMPLER: Self = Self::new(ResourceClass::SAMPLER, ResourceKind::SAMPLER);

    pub const fn new(class: ResourceClass, shape: ResourceKind) -> Self {
        Self { class, shape }
    }

    /// Every kind that can be bound.
    pub fn all() -> impl Iterator<Item = Self> {
        let buffers = [ResourceKind::RAW_BUFFER, ResourceKind::STRUCTURED_BUFFER];
        let shapes = ResourceKind::ALL.iter().copied();
        let views = shapes.filter(move |shape| shape.is_typed() || buffers.contains(shape));
        let classes = [ResourceClass::SRV, ResourceClass::UAV];
        views
            .flat_map(move |shape| classes.map(|class| Self::new(class, shape)))
            .chain([Self::CONSTANT_BUFFER, Self::SAMPLER])
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&kind_name(self.class, self.shape))
    }
}

impl TryFrom<String> for Kind {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        Self::all()
            .find(|kind| kind.to_string() == name)
            .ok_or_else(|| {
                format!(
                    "{name:?} is no kind that can be bound, such as ConstantBuffer, \
                     RWStructuredBuffer, Texture2D or Sampler"
                )
            })
    }
}

/// An input or output of a vertex or pixel shader, and the buffer with one element for each.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Attribute {
    pub semantic: Name,
    pub buffer: Name,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(rename_all = "PascalCase", deny_unknown_fields)]
pub(super) struct Expectation {
    pub result: Name,
    pub rule: Rule,
    pub actual: Name,
    pub expected: Name,
    #[serde(rename = "ULPT")]
    pub ulps: Option<u32>,
    pub epsilon: Option<Real>,
    pub zero_tolerance: Option<Real>,
    #[serde(default)]
    pub denorm_mode: DenormMode,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[allow(clippy::enum_variant_names, reason = "these are the file's names")]
pub(super) enum Rule {
    #[default]
    BufferExact,
    BufferFloatULP,
    BufferFloatEpsilon,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
pub(super) enum DenormMode {
    /// A zero of the same sign will do for a denormal.
    #[default]
    Any,
    #[serde(rename = "FTZ")]
    Flush,
    Preserve,
}
