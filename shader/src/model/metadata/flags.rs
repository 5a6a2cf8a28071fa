//! The flag words in metadata.

use dxil_base::open_flags;

open_flags! {
    /// How a shader was compiled, and what it needs of the device.
    pub struct ShaderFlags(u64) {
        DISABLE_OPTIMIZATIONS = 1 << 0 => "DisableOptimizations",
        DISABLE_MATH_REFACTORING = 1 << 1 => "DisableMathRefactoring",
        DOUBLE_PRECISION = 1 << 2 => "EnableDoublePrecision",
        FORCE_EARLY_DEPTH_STENCIL = 1 << 3 => "ForceEarlyDepthStencil",
        RAW_AND_STRUCTURED_BUFFERS = 1 << 4 => "EnableRawAndStructuredBuffers",
        LOW_PRECISION_PRESENT = 1 << 5 => "LowPrecisionPresent",
        DOUBLE_EXTENSIONS = 1 << 6 => "EnableDoubleExtensions",
        MSAD = 1 << 7 => "EnableMSAD",
        ALL_RESOURCES_BOUND = 1 << 8 => "AllResourcesBound",
        VIEWPORT_AND_RT_ARRAY_INDEX = 1 << 9 => "ViewportAndRTArrayIndex",
        INNER_COVERAGE = 1 << 10 => "InnerCoverage",
        STENCIL_REF = 1 << 11 => "StencilRef",
        TILED_RESOURCES = 1 << 12 => "TiledResources",
        UAV_LOAD_ADDITIONAL_FORMATS = 1 << 13 => "UAVLoadAdditionalFormats",
        LEVEL9_COMPARISON_FILTERING = 1 << 14 => "Level9ComparisonFiltering",
        UAVS_64 = 1 << 15 => "64UAVs",
        UAVS_AT_EVERY_STAGE = 1 << 16 => "UAVsAtEveryStage",
        RAW_AND_STRUCTURED_BUFFERS_4X = 1 << 17 => "CSRawAndStructuredViaShader4X",
        ROVS = 1 << 18 => "ROVs",
        WAVE_OPS = 1 << 19 => "WaveOps",
        INT64_OPS = 1 << 20 => "Int64Ops",
        VIEW_ID = 1 << 21 => "ViewID",
        BARYCENTRICS = 1 << 22 => "Barycentrics",
        NATIVE_LOW_PRECISION = 1 << 23 => "UseNativeLowPrecision",
        SHADING_RATE = 1 << 24 => "ShadingRate",
        RAYTRACING_TIER_1_1 = 1 << 25 => "RaytracingTier1_1",
        SAMPLER_FEEDBACK = 1 << 26 => "SamplerFeedback",
        ATOMIC_INT64_ON_TYPED_RESOURCE = 1 << 27 => "AtomicInt64OnTypedResource",
        ATOMIC_INT64_ON_GROUP_SHARED = 1 << 28 => "AtomicInt64OnGroupShared",
        DERIVATIVES_IN_MESH_AND_AMP_SHADERS = 1 << 29 => "DerivativesInMeshAndAmpShaders",
        RESOURCE_DESCRIPTOR_HEAP_INDEXING = 1 << 30 => "ResourceDescriptorHeapIndexing",
        SAMPLER_DESCRIPTOR_HEAP_INDEXING = 1 << 31 => "SamplerDescriptorHeapIndexing",
        ATOMIC_INT64_ON_HEAP_RESOURCE = 1 << 32 => "AtomicInt64OnHeapResource",
        RESOURCES_MAY_NOT_ALIAS = 1 << 33 => "ResMayNotAlias",
        ADVANCED_TEXTURE_OPS = 1 << 34 => "AdvancedTextureOps",
        WRITEABLE_MSAA_TEXTURES = 1 << 35 => "WriteableMSAATextures",
        RESERVED = 1 << 36 => "Reserved",
        SAMPLE_CMP_GRADIENT_OR_BIAS = 1 << 37 => "SampleCmpGradientOrBias",
        EXTENDED_COMMAND_INFO = 1 << 38 => "ExtendedCommandInfo",
        USES_DERIVATIVES = 1 << 39 => "UsesDerivatives",
        REQUIRES_GROUP = 1 << 40 => "RequiresGroup",
    }
}

open_flags! {
    /// The options that a module keeps until it is linked.
    pub struct IntermediateFlags(u32) {
        LEGACY_RESOURCE_RESERVATION = 1 << 0 => "LegacyResourceReservation",
    }
}

open_flags! {
    /// The compiler options that a high-level module keeps for its lowering.
    pub struct HighLevelFlags(u32) {
        DEFAULT_ROW_MAJOR = 1 << 0 => "DefaultRowMajor",
        IEEE_STRICT = 1 << 1 => "IEEEStrict",
        ALL_RESOURCES_BOUND = 1 << 2 => "AllResourcesBound",
        DISABLE_OPTIMIZATIONS = 1 << 3 => "DisableOptimizations",
        PACK_PREFIX_STABLE = 1 << 4 => "PackPrefixStable",
        PACK_OPTIMIZED = 1 << 5 => "PackOptimized",
        USE_MIN_PRECISION = 1 << 6 => "UseMinPrecision",
        DX9_COMPATIBILITY = 1 << 7 => "DX9CompatMode",
        FXC_COMPATIBILITY = 1 << 8 => "FXCCompatMode",
        LEGACY_RESOURCE_RESERVATION = 1 << 9 => "LegacyResourceReservation",
        FORCE_ZERO_STORE_LIFETIMES = 1 << 10 => "ForceZeroStoreLifetimes",
        RESOURCES_MAY_ALIAS = 1 << 11 => "ResMayAlias",
    }
}

open_flags! {
    /// Which ray tracing stages may read and write a field of a payload.
    pub struct PayloadAccess(u32) {
        CALLER_READ = 1 << 0 => "read(caller)",
        CALLER_WRITE = 1 << 1 => "write(caller)",
        CLOSEST_HIT_READ = 1 << 4 => "read(closesthit)",
        CLOSEST_HIT_WRITE = 1 << 5 => "write(closesthit)",
        MISS_READ = 1 << 8 => "read(miss)",
        MISS_WRITE = 1 << 9 => "write(miss)",
        ANY_HIT_READ = 1 << 12 => "read(anyhit)",
        ANY_HIT_WRITE = 1 << 13 => "write(anyhit)",
    }
}

impl PayloadAccess {
    /// Each stage's name in HLSL, and whether it may read and write.
    pub fn stages(self) -> [(&'static str, bool, bool); 4] {
        let stage = |name, shift: u32| (name, self.0 >> shift & 1 != 0, self.0 >> shift & 2 != 0);
        [
            stage("caller", 0),
            stage("closesthit", 4),
            stage("miss", 8),
            stage("anyhit", 12),
        ]
    }
}
