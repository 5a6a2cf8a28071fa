//! The enumerations and flags that container parts and metadata share.
//!
//! Each keeps a value that it has no name for, and its names are DXC's.

use dxil_base::{open_enum, open_flags};

open_enum! {
    /// A pipeline stage, or a library of functions.
    pub struct ShaderKind(u32) {
        PIXEL = 0 => "Pixel",
        VERTEX = 1 => "Vertex",
        GEOMETRY = 2 => "Geometry",
        HULL = 3 => "Hull",
        DOMAIN = 4 => "Domain",
        COMPUTE = 5 => "Compute",
        LIBRARY = 6 => "Library",
        RAY_GENERATION = 7 => "RayGeneration",
        INTERSECTION = 8 => "Intersection",
        ANY_HIT = 9 => "AnyHit",
        CLOSEST_HIT = 10 => "ClosestHit",
        MISS = 11 => "Miss",
        CALLABLE = 12 => "Callable",
        MESH = 13 => "Mesh",
        AMPLIFICATION = 14 => "Amplification",
        NODE = 15 => "Node",
        INVALID = 16 => "Invalid",
    }
}

impl ShaderKind {
    /// The name in HLSL's `[shader("...")]` attribute, such as `closesthit`.
    pub fn keyword(self) -> Option<&'static str> {
        const KEYWORDS: [&str; 16] = [
            "pixel",
            "vertex",
            "geometry",
            "hull",
            "domain",
            "compute",
            "library",
            "raygeneration",
            "intersection",
            "anyhit",
            "closesthit",
            "miss",
            "callable",
            "mesh",
            "amplification",
            "node",
        ];
        KEYWORDS.get(self.0 as usize).copied()
    }

    /// What a target profile starts with, such as the `ps` of `ps_6_0`. The stages that exist only
    /// in libraries have none.
    pub fn profile_prefix(self) -> Option<&'static str> {
        PROFILE_PREFIXES
            .iter()
            .find(|row| row.0 == self)
            .map(|row| row.1)
    }

    /// The inverse of [`profile_prefix`](Self::profile_prefix).
    pub fn from_profile_prefix(prefix: &[u8]) -> Option<Self> {
        PROFILE_PREFIXES
            .iter()
            .find(|row| row.1.as_bytes() == prefix)
            .map(|row| row.0)
    }

    /// Whether this is one of the six ray tracing stages.
    pub const fn is_ray_tracing(self) -> bool {
        Self::RAY_GENERATION.0 <= self.0 && self.0 <= Self::CALLABLE.0
    }
}

const PROFILE_PREFIXES: [(ShaderKind, &str); 9] = [
    (ShaderKind::PIXEL, "ps"),
    (ShaderKind::VERTEX, "vs"),
    (ShaderKind::GEOMETRY, "gs"),
    (ShaderKind::HULL, "hs"),
    (ShaderKind::DOMAIN, "ds"),
    (ShaderKind::COMPUTE, "cs"),
    (ShaderKind::LIBRARY, "lib"),
    (ShaderKind::MESH, "ms"),
    (ShaderKind::AMPLIFICATION, "as"),
];

open_enum! {
    /// The kind of register that a resource is bound to.
    pub struct ResourceClass(u32) {
        SRV = 0 => "SRV",
        UAV = 1 => "UAV",
        CBUFFER = 2 => "CBuffer",
        SAMPLER = 3 => "Sampler",
        INVALID = 4 => "Invalid",
    }
}

impl ResourceClass {
    /// The letter of the class's registers in HLSL: `t`, `u`, `b` or `s`.
    pub fn register_letter(self) -> Option<char> {
        ['t', 'u', 'b', 's'].get(self.0 as usize).copied()
    }
}

open_enum! {
    /// The shape of a resource.
    pub struct ResourceKind(u32) {
        INVALID = 0 => "Invalid",
        TEXTURE_1D = 1 => "Texture1D",
        TEXTURE_2D = 2 => "Texture2D",
        TEXTURE_2D_MS = 3 => "Texture2DMS",
        TEXTURE_3D = 4 => "Texture3D",
        TEXTURE_CUBE = 5 => "TextureCube",
        TEXTURE_1D_ARRAY = 6 => "Texture1DArray",
        TEXTURE_2D_ARRAY = 7 => "Texture2DArray",
        TEXTURE_2D_MS_ARRAY = 8 => "Texture2DMSArray",
        TEXTURE_CUBE_ARRAY = 9 => "TextureCubeArray",
        TYPED_BUFFER = 10 => "TypedBuffer",
        RAW_BUFFER = 11 => "RawBuffer",
        STRUCTURED_BUFFER = 12 => "StructuredBuffer",
        CBUFFER = 13 => "CBuffer",
        SAMPLER = 14 => "Sampler",
        TBUFFER = 15 => "TBuffer",
        RT_ACCELERATION_STRUCTURE = 16 => "RTAccelerationStructure",
        FEEDBACK_TEXTURE_2D = 17 => "FeedbackTexture2D",
        FEEDBACK_TEXTURE_2D_ARRAY = 18 => "FeedbackTexture2DArray",
    }
}

impl ResourceKind {
    /// Whether this is a texture, other than a feedback texture.
    pub const fn is_texture(self) -> bool {
        Self::TEXTURE_1D.0 <= self.0 && self.0 <= Self::TEXTURE_CUBE_ARRAY.0
    }

    /// Whether the elements have a format: a texture or a typed buffer.
    pub const fn is_typed(self) -> bool {
        self.is_texture() || matches!(self, Self::TYPED_BUFFER)
    }

    /// Whether this is a multisampled texture.
    pub const fn is_multisampled(self) -> bool {
        matches!(self, Self::TEXTURE_2D_MS | Self::TEXTURE_2D_MS_ARRAY)
    }

    /// Whether this is a sampler feedback texture.
    pub const fn is_feedback(self) -> bool {
        matches!(
            self,
            Self::FEEDBACK_TEXTURE_2D | Self::FEEDBACK_TEXTURE_2D_ARRAY
        )
    }
}

open_enum! {
    /// The type of a scalar in a resource, a signature or a cbuffer.
    pub struct ComponentType(u32) {
        INVALID = 0 => "Invalid",
        I1 = 1 => "I1",
        I16 = 2 => "I16",
        U16 = 3 => "U16",
        I32 = 4 => "I32",
        U32 = 5 => "U32",
        I64 = 6 => "I64",
        U64 = 7 => "U64",
        F16 = 8 => "F16",
        F32 = 9 => "F32",
        F64 = 10 => "F64",
        SNORM_F16 = 11 => "SNormF16",
        UNORM_F16 = 12 => "UNormF16",
        SNORM_F32 = 13 => "SNormF32",
        UNORM_F32 = 14 => "UNormF32",
        SNORM_F64 = 15 => "SNormF64",
        UNORM_F64 = 16 => "UNormF64",
        PACKED_S8X32 = 17 => "PackedS8x32",
        PACKED_U8X32 = 18 => "PackedU8x32",
        I8 = 19 => "I8",
        U8 = 20 => "U8",
        F8_E4M3FN = 21 => "F8_E4M3FN",
        F8_E5M2 = 22 => "F8_E5M2",
    }
}

impl ComponentType {
    /// The bits in a scalar of this type, if it is one that HLSL has.
    pub const fn bits(self) -> Option<u32> {
        match self {
            Self::I1 => Some(1),
            Self::I16 | Self::U16 | Self::F16 | Self::SNORM_F16 | Self::UNORM_F16 => Some(16),
            Self::I32 | Self::U32 | Self::F32 | Self::SNORM_F32 | Self::UNORM_F32 => Some(32),
            Self::PACKED_S8X32 | Self::PACKED_U8X32 => Some(32),
            Self::I64 | Self::U64 | Self::F64 | Self::SNORM_F64 | Self::UNORM_F64 => Some(64),
            _ => None,
        }
    }
}

open_enum! {
    /// The system value that a signature element carries.
    pub struct SemanticKind(u32) {
        ARBITRARY = 0 => "Arbitrary",
        VERTEX_ID = 1 => "VertexID",
        INSTANCE_ID = 2 => "InstanceID",
        POSITION = 3 => "Position",
        RENDER_TARGET_ARRAY_INDEX = 4 => "RenderTargetArrayIndex",
        VIEWPORT_ARRAY_INDEX = 5 => "ViewPortArrayIndex",
        CLIP_DISTANCE = 6 => "ClipDistance",
        CULL_DISTANCE = 7 => "CullDistance",
        OUTPUT_CONTROL_POINT_ID = 8 => "OutputControlPointID",
        DOMAIN_LOCATION = 9 => "DomainLocation",
        PRIMITIVE_ID = 10 => "PrimitiveID",
        GS_INSTANCE_ID = 11 => "GSInstanceID",
        SAMPLE_INDEX = 12 => "SampleIndex",
        IS_FRONT_FACE = 13 => "IsFrontFace",
        COVERAGE = 14 => "Coverage",
        INNER_COVERAGE = 15 => "InnerCoverage",
        TARGET = 16 => "Target",
        DEPTH = 17 => "Depth",
        DEPTH_LESS_EQUAL = 18 => "DepthLessEqual",
        DEPTH_GREATER_EQUAL = 19 => "DepthGreaterEqual",
        STENCIL_REF = 20 => "StencilRef",
        DISPATCH_THREAD_ID = 21 => "DispatchThreadID",
        GROUP_ID = 22 => "GroupID",
        GROUP_INDEX = 23 => "GroupIndex",
        GROUP_THREAD_ID = 24 => "GroupThreadID",
        TESS_FACTOR = 25 => "TessFactor",
        INSIDE_TESS_FACTOR = 26 => "InsideTessFactor",
        VIEW_ID = 27 => "ViewID",
        BARYCENTRICS = 28 => "Barycentrics",
        SHADING_RATE = 29 => "ShadingRate",
        CULL_PRIMITIVE = 30 => "CullPrimitive",
        START_VERTEX_LOCATION = 31 => "StartVertexLocation",
        START_INSTANCE_LOCATION = 32 => "StartInstanceLocation",
        INVALID = 33 => "Invalid",
    }
}

open_enum! {
    /// How a pixel shader input is interpolated.
    pub struct InterpolationMode(u32) {
        UNDEFINED = 0 => "Undefined",
        CONSTANT = 1 => "Constant",
        LINEAR = 2 => "Linear",
        LINEAR_CENTROID = 3 => "LinearCentroid",
        LINEAR_NOPERSPECTIVE = 4 => "LinearNoperspective",
        LINEAR_NOPERSPECTIVE_CENTROID = 5 => "LinearNoperspectiveCentroid",
        LINEAR_SAMPLE = 6 => "LinearSample",
        LINEAR_NOPERSPECTIVE_SAMPLE = 7 => "LinearNoperspectiveSample",
        INVALID = 8 => "Invalid",
    }
}

open_enum! {
    /// Whether a sampler compares.
    pub struct SamplerKind(u32) {
        DEFAULT = 0 => "Default",
        COMPARISON = 1 => "Comparison",
        MONO = 2 => "Mono",
        INVALID = 3 => "Invalid",
    }
}

open_enum! {
    /// What a feedback texture records.
    pub struct SamplerFeedbackType(u32) {
        MIN_MIP = 0 => "MinMip",
        MIP_REGION_USED = 1 => "MipRegionUsed",
    }
}

open_enum! {
    /// What a geometry shader takes. Values 8 to 39 are patches of 1 to 32 control points.
    pub struct InputPrimitive(u32) {
        UNDEFINED = 0 => "Undefined",
        POINT = 1 => "Point",
        LINE = 2 => "Line",
        TRIANGLE = 3 => "Triangle",
        LINE_WITH_ADJACENCY = 6 => "LineWithAdjacency",
        TRIANGLE_WITH_ADJACENCY = 7 => "TriangleWithAdjacency",
    }
}

impl InputPrimitive {
    /// The number of control points, if this is a patch.
    pub const fn control_points(self) -> Option<u32> {
        match self.0 {
            8..=39 => Some(self.0 - 7),
            _ => None,
        }
    }
}

open_enum! {
    /// What a geometry shader emits.
    pub struct PrimitiveTopology(u32) {
        UNDEFINED = 0 => "Undefined",
        POINT_LIST = 1 => "PointList",
        LINE_LIST = 2 => "LineList",
        LINE_STRIP = 3 => "LineStrip",
        TRIANGLE_LIST = 4 => "TriangleList",
        TRIANGLE_STRIP = 5 => "TriangleStrip",
    }
}

open_enum! {
    /// The shape of a tessellated patch.
    pub struct TessellatorDomain(u32) {
        UNDEFINED = 0 => "Undefined",
        ISOLINE = 1 => "IsoLine",
        TRI = 2 => "Tri",
        QUAD = 3 => "Quad",
    }
}

open_enum! {
    /// What the tessellator emits.
    pub struct TessellatorOutputPrimitive(u32) {
        UNDEFINED = 0 => "Undefined",
        POINT = 1 => "Point",
        LINE = 2 => "Line",
        TRIANGLE_CW = 3 => "TriangleCW",
        TRIANGLE_CCW = 4 => "TriangleCCW",
    }
}

open_enum! {
    /// How the tessellator rounds its factors.
    pub struct TessellatorPartitioning(u32) {
        UNDEFINED = 0 => "Undefined",
        INTEGER = 1 => "Integer",
        POW2 = 2 => "Pow2",
        FRACTIONAL_ODD = 3 => "FractionalOdd",
        FRACTIONAL_EVEN = 4 => "FractionalEven",
    }
}

open_enum! {
    /// What a mesh shader emits.
    pub struct MeshOutputTopology(u32) {
        UNDEFINED = 0 => "Undefined",
        LINE = 1 => "Line",
        TRIANGLE = 2 => "Triangle",
    }
}

open_enum! {
    /// How a work-graph node is launched.
    pub struct NodeLaunchType(u32) {
        INVALID = 0 => "Invalid",
        BROADCASTING = 1 => "Broadcasting",
        COALESCING = 2 => "Coalescing",
        THREAD = 3 => "Thread",
        RESERVED_MESH = 4 => "Reserved_Mesh",
    }
}

open_enum! {
    /// The HLSL type of a node's input or output: the low seven bits of its flags.
    pub struct NodeIoKind(u32) {
        INVALID = 0 => "Invalid",
        EMPTY_INPUT = 9 => "EmptyInput",
        NODE_OUTPUT = 6 => "NodeOutput",
        NODE_OUTPUT_ARRAY = 22 => "NodeOutputArray",
        EMPTY_OUTPUT = 10 => "EmptyOutput",
        EMPTY_OUTPUT_ARRAY = 26 => "EmptyOutputArray",
        DISPATCH_NODE_INPUT_RECORD = 97 => "DispatchNodeInputRecord",
        GROUP_NODE_INPUT_RECORDS = 65 => "GroupNodeInputRecords",
        THREAD_NODE_INPUT_RECORD = 33 => "ThreadNodeInputRecord",
        RW_DISPATCH_NODE_INPUT_RECORD = 101 => "RWDispatchNodeInputRecord",
        RW_GROUP_NODE_INPUT_RECORDS = 69 => "RWGroupNodeInputRecords",
        RW_THREAD_NODE_INPUT_RECORD = 37 => "RWThreadNodeInputRecord",
        GROUP_NODE_OUTPUT_RECORDS = 70 => "GroupNodeOutputRecords",
        THREAD_NODE_OUTPUT_RECORDS = 38 => "ThreadNodeOutputRecords",
    }
}

open_flags! {
    /// The flags of a node's input or output. A dispatch record has both record flags.
    pub struct NodeIoFlags(u32) {
        INPUT = 1 << 0 => "Input",
        OUTPUT = 1 << 1 => "Output",
        READ_WRITE = 1 << 2 => "ReadWrite",
        EMPTY_RECORD = 1 << 3 => "EmptyRecord",
        NODE_ARRAY = 1 << 4 => "NodeArray",
        THREAD_RECORD = 1 << 5 => "ThreadRecord",
        GROUP_RECORD = 1 << 6 => "GroupRecord",
        TRACK_RW_INPUT_SHARING = 1 << 8 => "TrackRWInputSharing",
        GLOBALLY_COHERENT = 1 << 9 => "GloballyCoherent",
    }
}

impl NodeIoFlags {
    /// The HLSL type that these flags describe.
    pub const fn kind(self) -> NodeIoKind {
        NodeIoKind(self.0 & 0x7f)
    }
}

open_enum! {
    /// What a ray tracing subobject declares.
    pub struct SubobjectKind(u32) {
        STATE_OBJECT_CONFIG = 0 => "StateObjectConfig",
        GLOBAL_ROOT_SIGNATURE = 1 => "GlobalRootSignature",
        LOCAL_ROOT_SIGNATURE = 2 => "LocalRootSignature",
        SUBOBJECT_TO_EXPORTS_ASSOCIATION = 8 => "SubobjectToExportsAssociation",
        RAYTRACING_SHADER_CONFIG = 9 => "RaytracingShaderConfig",
        RAYTRACING_PIPELINE_CONFIG = 10 => "RaytracingPipelineConfig",
        HIT_GROUP = 11 => "HitGroup",
        RAYTRACING_PIPELINE_CONFIG1 = 12 => "RaytracingPipelineConfig1",
    }
}

open_enum! {
    /// The geometry that a hit group serves.
    pub struct HitGroupType(u32) {
        TRIANGLE = 0 => "Triangle",
        PROCEDURAL_PRIMITIVE = 1 => "ProceduralPrimitive",
    }
}

open_flags! {
    /// The flags of a state object configuration.
    pub struct StateObjectFlags(u32) {
        ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITIONS = 1 << 0 => "AllowLocalDependenciesOnExternalDefinitions",
        ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS = 1 << 1 => "AllowExternalDependenciesOnLocalDefinitions",
        ALLOW_STATE_OBJECT_ADDITIONS = 1 << 2 => "AllowStateObjectAdditions",
    }
}

open_flags! {
    /// The flags of a ray tracing pipeline configuration.
    pub struct RaytracingPipelineFlags(u32) {
        SKIP_TRIANGLES = 1 << 8 => "SkipTriangles",
        SKIP_PROCEDURAL_PRIMITIVES = 1 << 9 => "SkipProceduralPrimitives",
        ALLOW_OPACITY_MICROMAPS = 1 << 10 => "AllowOpacityMicromaps",
    }
}

open_flags! {
    /// The optional features that a shader needs of the device: the content of SFI0.
    ///
    /// Bits 40 and up appear only in RDAT, where they tell what a function needs of its caller.
    pub struct FeatureFlags(u64) {
        DOUBLES = 1 << 0 => "Doubles",
        RAW_AND_STRUCTURED_BUFFERS_4X = 1 << 1 => "ComputeShadersPlusRawAndStructuredBuffersViaShader4X",
        UAVS_AT_EVERY_STAGE = 1 << 2 => "UAVsAtEveryStage",
        UAVS_64 = 1 << 3 => "64UAVs",
        MINIMUM_PRECISION = 1 << 4 => "MinimumPrecision",
        DOUBLE_EXTENSIONS = 1 << 5 => "11_1_DoubleExtensions",
        SHADER_EXTENSIONS = 1 << 6 => "11_1_ShaderExtensions",
        LEVEL9_COMPARISON_FILTERING = 1 << 7 => "LEVEL9ComparisonFiltering",
        TILED_RESOURCES = 1 << 8 => "TiledResources",
        STENCIL_REF = 1 << 9 => "StencilRef",
        INNER_COVERAGE = 1 << 10 => "InnerCoverage",
        TYPED_UAV_LOAD_ADDITIONAL_FORMATS = 1 << 11 => "TypedUAVLoadAdditionalFormats",
        ROVS = 1 << 12 => "ROVs",
        VIEWPORT_AND_RT_ARRAY_INDEX = 1 << 13 => "ViewportAndRTArrayIndexFromAnyShaderFeedingRasterizer",
        WAVE_OPS = 1 << 14 => "WaveOps",
        INT64_OPS = 1 << 15 => "Int64Ops",
        VIEW_ID = 1 << 16 => "ViewID",
        BARYCENTRICS = 1 << 17 => "Barycentrics",
        NATIVE_LOW_PRECISION = 1 << 18 => "NativeLowPrecision",
        SHADING_RATE = 1 << 19 => "ShadingRate",
        RAYTRACING_TIER_1_1 = 1 << 20 => "Raytracing_Tier_1_1",
        SAMPLER_FEEDBACK = 1 << 21 => "SamplerFeedback",
        ATOMIC_INT64_ON_TYPED_RESOURCE = 1 << 22 => "AtomicInt64OnTypedResource",
        ATOMIC_INT64_ON_GROUP_SHARED = 1 << 23 => "AtomicInt64OnGroupShared",
        DERIVATIVES_IN_MESH_AND_AMP_SHADERS = 1 << 24 => "DerivativesInMeshAndAmpShaders",
        RESOURCE_DESCRIPTOR_HEAP_INDEXING = 1 << 25 => "ResourceDescriptorHeapIndexing",
        SAMPLER_DESCRIPTOR_HEAP_INDEXING = 1 << 26 => "SamplerDescriptorHeapIndexing",
        RESERVED = 1 << 27 => "Reserved",
        ATOMIC_INT64_ON_HEAP_RESOURCE = 1 << 28 => "AtomicInt64OnHeapResource",
        ADVANCED_TEXTURE_OPS = 1 << 29 => "AdvancedTextureOps",
        WRITEABLE_MSAA_TEXTURES = 1 << 30 => "WriteableMSAATextures",
        SAMPLE_CMP_GRADIENT_OR_BIAS = 1 << 31 => "SampleCmpGradientOrBias",
        EXTENDED_COMMAND_INFO = 1 << 32 => "ExtendedCommandInfo",
        USES_DERIVATIVES = 1 << 40 => "UsesDerivatives",
        REQUIRES_GROUP = 1 << 41 => "RequiresGroup",
    }
}
