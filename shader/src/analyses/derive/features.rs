//! From the flags in metadata to the features that a device must have.

use dxil_container::FeatureFlags;

use crate::metadata::ShaderFlags;

macro_rules! features {
    ($($flag:ident => $feature:ident,)*) => {
        const FEATURES: &[(ShaderFlags, FeatureFlags)] = &[$((ShaderFlags::$flag, FeatureFlags::$feature)),*];
    };
}

features! {
    DOUBLE_PRECISION => DOUBLES,
    LOW_PRECISION_PRESENT => MINIMUM_PRECISION,
    LOW_PRECISION_PRESENT => NATIVE_LOW_PRECISION,
    DOUBLE_EXTENSIONS => DOUBLE_EXTENSIONS,
    MSAD => SHADER_EXTENSIONS,
    VIEWPORT_AND_RT_ARRAY_INDEX => VIEWPORT_AND_RT_ARRAY_INDEX,
    INNER_COVERAGE => INNER_COVERAGE,
    STENCIL_REF => STENCIL_REF,
    TILED_RESOURCES => TILED_RESOURCES,
    UAV_LOAD_ADDITIONAL_FORMATS => TYPED_UAV_LOAD_ADDITIONAL_FORMATS,
    LEVEL9_COMPARISON_FILTERING => LEVEL9_COMPARISON_FILTERING,
    UAVS_64 => UAVS_64,
    UAVS_AT_EVERY_STAGE => UAVS_AT_EVERY_STAGE,
    RAW_AND_STRUCTURED_BUFFERS_4X => RAW_AND_STRUCTURED_BUFFERS_4X,
    ROVS => ROVS,
    WAVE_OPS => WAVE_OPS,
    INT64_OPS => INT64_OPS,
    VIEW_ID => VIEW_ID,
    BARYCENTRICS => BARYCENTRICS,
    SHADING_RATE => SHADING_RATE,
    RAYTRACING_TIER_1_1 => RAYTRACING_TIER_1_1,
    SAMPLER_FEEDBACK => SAMPLER_FEEDBACK,
    ATOMIC_INT64_ON_TYPED_RESOURCE => ATOMIC_INT64_ON_TYPED_RESOURCE,
    ATOMIC_INT64_ON_GROUP_SHARED => ATOMIC_INT64_ON_GROUP_SHARED,
    DERIVATIVES_IN_MESH_AND_AMP_SHADERS => DERIVATIVES_IN_MESH_AND_AMP_SHADERS,
    RESOURCE_DESCRIPTOR_HEAP_INDEXING => RESOURCE_DESCRIPTOR_HEAP_INDEXING,
    SAMPLER_DESCRIPTOR_HEAP_INDEXING => SAMPLER_DESCRIPTOR_HEAP_INDEXING,
    ATOMIC_INT64_ON_HEAP_RESOURCE => ATOMIC_INT64_ON_HEAP_RESOURCE,
    ADVANCED_TEXTURE_OPS => ADVANCED_TEXTURE_OPS,
    WRITEABLE_MSAA_TEXTURES => WRITEABLE_MSAA_TEXTURES,
    SAMPLE_CMP_GRADIENT_OR_BIAS => SAMPLE_CMP_GRADIENT_OR_BIAS,
    EXTENDED_COMMAND_INFO => EXTENDED_COMMAND_INFO,
    USES_DERIVATIVES => USES_DERIVATIVES,
    REQUIRES_GROUP => REQUIRES_GROUP,
}

impl ShaderFlags {
    /// The features that these flags ask of a device, as SFI0 states them.
    pub fn features(self) -> FeatureFlags {
        let implied = FEATURES.iter().filter(|row| self.contains(row.0));
        let features = implied.fold(FeatureFlags::EMPTY, |features, row| features | row.1);
        features.without(if self.contains(Self::NATIVE_LOW_PRECISION) {
            FeatureFlags::MINIMUM_PRECISION
        } else {
            FeatureFlags::NATIVE_LOW_PRECISION
        })
    }

    /// The flag behind one feature.
    pub(super) fn for_feature(feature: FeatureFlags) -> Option<Self> {
        FEATURES
            .iter()
            .find(|row| row.1 == feature)
            .map(|row| row.0)
    }
}
