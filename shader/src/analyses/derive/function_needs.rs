//! What one function needs: flags, a shader model and a stage.

use dxil_container::{ShaderKind, Version, rdat::StageMask};

use crate::metadata::{EntryPoint, ShaderFlags as Flags};

/// What a function needs. From validator 1.8 that includes the functions that it calls.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionNeeds {
    /// The flags.
    pub flags: Flags,
    /// The least shader model.
    pub shader_model: Version,
    /// The stages in which it can run. An entry point has only its own, or none.
    pub stages: StageMask,
}

impl FunctionNeeds {
    pub(super) const NONE: Self = Self {
        flags: Flags::EMPTY,
        shader_model: Version::new(6, 0),
        stages: StageMask(u32::MAX),
    };

    pub(super) fn require(&mut self, shader_model: Version, stages: u32) {
        self.shader_model = self.shader_model.max(shader_model);
        self.stages.0 &= stages;
    }

    /// Narrows what a function's code needs by what is known of an entry point.
    pub(super) fn finish(&mut self, entry: Option<(ShaderKind, &EntryPoint)>, validator: Version) {
        let stages = match entry {
            Some((kind, _)) if kind != ShaderKind::LIBRARY => 1u32.checked_shl(kind.0).unwrap_or(0),
            _ if validator.at_least(1, 8) => (2 << ShaderKind::NODE.0) - 1,
            _ if validator.at_least(1, 5) => (2 << ShaderKind::AMPLIFICATION.0) - 1,
            _ => (2 << ShaderKind::CALLABLE.0) - 1,
        };
        let mut minor = minor_for_flags(self.flags, validator);
        if let Some((kind, entry)) = entry.filter(|_| validator.at_least(1, 8)) {
            let derivatives = self.flags.contains(Flags::USES_DERIVATIVES);
            let for_stage = match kind {
                ShaderKind::NODE => 8,
                ShaderKind::COMPUTE | ShaderKind::MESH | ShaderKind::AMPLIFICATION
                    if derivatives =>
                {
                    6
                }
                ShaderKind::MESH | ShaderKind::AMPLIFICATION => 5,
                _ if kind.is_ray_tracing() => 3,
                _ => 0,
            };
            let for_waves = match entry.properties.wave_sizes() {
                [0, ..] => 0,
                [_, 0, _] => 6,
                _ => 8,
            };
            minor = minor.max(for_stage).max(for_waves);
        }
        self.require(Version::new(6, minor), stages);
    }
}

/// The least minor version of shader model 6 that has what the flags ask for.
fn minor_for_flags(flags: Flags, validator: Version) -> u32 {
    let atomics = Flags::ATOMIC_INT64_ON_TYPED_RESOURCE
        | Flags::ATOMIC_INT64_ON_GROUP_SHARED
        | Flags::ATOMIC_INT64_ON_HEAP_RESOURCE;
    let heaps = Flags::RESOURCE_DESCRIPTOR_HEAP_INDEXING | Flags::SAMPLER_DESCRIPTOR_HEAP_INDEXING;
    let later = [
        (
            8,
            Flags::SAMPLE_CMP_GRADIENT_OR_BIAS | Flags::EXTENDED_COMMAND_INFO,
        ),
        (
            7,
            Flags::ADVANCED_TEXTURE_OPS | Flags::WRITEABLE_MSAA_TEXTURES,
        ),
        (6, atomics | heaps),
        (5, Flags::RAYTRACING_TIER_1_1 | Flags::SAMPLER_FEEDBACK),
        (4, Flags::SHADING_RATE),
    ];
    match later.into_iter().find(|row| flags.intersects(row.1)) {
        Some((minor, _)) if validator.at_least(1, 8) => minor,
        _ if flags.contains(Flags::LOW_PRECISION_PRESENT | Flags::NATIVE_LOW_PRECISION) => 2,
        _ => flags
            .intersects(Flags::VIEW_ID | Flags::BARYCENTRICS)
            .into(),
    }
}
