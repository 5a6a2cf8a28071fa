//! The words that a name from a shader must not be.

use rustc_hash::FxHashSet;
use std::sync::LazyLock;

const KEYWORDS: &str = "alignas alignof asm auto break case catch cbuffer centroid char class \
    column_major compile const const_cast constexpr continue decltype default delete discard do \
    dynamic_cast else enum explicit export extern false for friend globallycoherent goto \
    groupshared if in inline inout interface line lineadj linear long matrix mutable namespace new \
    nointerpolation noperspective nullptr operator out packoffset pass point precise private \
    protected public register reinterpret_cast reordercoherent return row_major sampler \
    sampler_state shared short signed sizeof snorm static static_assert static_cast string struct \
    switch tbuffer technique technique10 technique11 template texture this throw triangle \
    triangleadj true try typedef typeid typename typeof uniform union unorm unsigned using vector \
    virtual void volatile wchar_t while sample center indices vertices primitives defined \
    dx hlsl std vk int8_t4_packed uint8_t4_packed _Alignas _Alignof _Atomic _Bool _Complex _Generic \
    _Imaginary _Noreturn _Pragma _Static_assert _Thread_local _Decimal32 _Decimal64 _Decimal128 \
    _Nonnull _Nullable _Null_unspecified";

const OBJECTS: &str = "Buffer ByteAddressBuffer StructuredBuffer AppendStructuredBuffer \
    ConsumeStructuredBuffer ConstantBuffer TextureBuffer Texture Texture1D Texture1DArray Texture2D \
    Texture2DArray Texture2DMS Texture2DMSArray Texture3D TextureCube TextureCubeArray \
    FeedbackTexture2D FeedbackTexture2DArray SamplerState SamplerComparisonState \
    RaytracingAccelerationStructure RayQuery RayDesc InputPatch OutputPatch PointStream LineStream \
    TriangleStream DispatchNodeInputRecord GroupNodeInputRecords ThreadNodeInputRecord \
    GroupNodeOutputRecords ThreadNodeOutputRecords NodeOutput NodeOutputArray EmptyNodeInput \
    EmptyNodeOutput EmptyNodeOutputArray ResourceDescriptorHeap SamplerDescriptorHeap \
    BuiltInTriangleIntersectionAttributes StateObjectConfig GlobalRootSignature LocalRootSignature \
    SubobjectToExportsAssociation RaytracingShaderConfig RaytracingPipelineConfig \
    RaytracingPipelineConfig1 TriangleHitGroup ProceduralPrimitiveHitGroup UAV_MEMORY \
    GROUP_SHARED_MEMORY NODE_INPUT_MEMORY NODE_OUTPUT_MEMORY ALL_MEMORY GROUP_SYNC GROUP_SCOPE \
    DEVICE_SCOPE REORDER_SCOPE COMMITTED_NOTHING COMMITTED_TRIANGLE_HIT \
    COMMITTED_PROCEDURAL_PRIMITIVE_HIT CANDIDATE_NON_OPAQUE_TRIANGLE CANDIDATE_PROCEDURAL_PRIMITIVE \
    ROOT_SIGNATURE";

/// Those that the output may call, which a variable of the same name would hide.
const FUNCTIONS: &str = "abs acos all and any asdouble asfloat asfloat16 asin asint asint16 asuint \
    asuint16 atan atan2 ceil clamp clip cos cosh countbits cross ddx ddx_fine ddy ddy_fine distance \
    dot dot2add dot4add_i8packed dot4add_u8packed exp exp2 f16tof32 f32tof16 firstbithigh \
    firstbitlow floor fma fmod frac fwidth isfinite isinf isnan isnormal length lerp log log2 mad \
    max min msad4 mul normalize or pack_clamp_s8 pack_clamp_u8 pack_s8 pack_u8 pow reflect \
    reversebits round rsqrt saturate select sign sin sinh smoothstep sqrt step tan tanh transpose \
    trunc unpack_s8s16 unpack_s8s32 unpack_u8u16 unpack_u8u32 AcceptHitAndEndSearch AddUint64 \
    AllMemoryBarrier AllMemoryBarrierWithGroupSync Barrier CallShader CheckAccessFullyMapped \
    DeviceMemoryBarrier DeviceMemoryBarrierWithGroupSync DispatchMesh DispatchRaysDimensions \
    DispatchRaysIndex EvaluateAttributeAtSample EvaluateAttributeCentroid EvaluateAttributeSnapped \
    GeometryIndex GetAttributeAtVertex GetRemainingRecursionLevels GetRenderTargetSampleCount \
    GetRenderTargetSamplePosition GroupMemoryBarrier GroupMemoryBarrierWithGroupSync HitKind \
    IgnoreHit InstanceID InstanceIndex InterlockedAdd InterlockedAnd InterlockedCompareExchange \
    InterlockedExchange InterlockedMax InterlockedMin InterlockedOr InterlockedXor IsHelperLane \
    NonUniformResourceIndex ObjectRayDirection ObjectRayOrigin ObjectToWorld3x4 PrimitiveIndex \
    QuadAll QuadAny QuadReadAcrossDiagonal QuadReadAcrossX QuadReadAcrossY QuadReadLaneAt RayFlags \
    RayTCurrent RayTMin ReportHit SetMeshOutputCounts TraceRay WaveActiveAllEqual WaveActiveAllTrue \
    WaveActiveAnyTrue WaveActiveBallot WaveActiveBitAnd WaveActiveBitOr WaveActiveBitXor \
    WaveActiveCountBits WaveActiveMax WaveActiveMin WaveActiveProduct WaveActiveSum \
    WaveGetLaneCount WaveGetLaneIndex WaveIsFirstLane WaveMatch WaveMultiPrefixBitAnd \
    WaveMultiPrefixBitOr WaveMultiPrefixBitXor WaveMultiPrefixCountBits WaveMultiPrefixProduct \
    WaveMultiPrefixSum WavePrefixCountBits WavePrefixProduct WavePrefixSum WaveReadLaneAt \
    WaveReadLaneFirst WorldRayDirection WorldRayOrigin WorldToObject3x4 splitDouble \
    keepUnusedResources";

const SCALARS: &str = "bool int uint dword half float double min10float min16float min12int \
    min16int min16uint int16_t int32_t int64_t uint16_t uint32_t uint64_t float16_t float32_t \
    float64_t";

/// What the constants that HLSL predefines start with.
const PREFIXES: [&str; 6] = [
    "RAY_FLAG",
    "RAYQUERY_FLAG",
    "HIT_KIND_",
    "SAMPLER_FEEDBACK_",
    "STATE_OBJECT_FLAG",
    "RAYTRACING_PIPELINE_FLAG",
];

type Words = LazyLock<FxHashSet<&'static str>>;

static KEYWORD_SET: Words = LazyLock::new(|| KEYWORDS.split(' ').collect());
static SCALAR_SET: Words = LazyLock::new(|| SCALARS.split(' ').collect());
static OBJECT_SET: Words = LazyLock::new(|| OBJECTS.split(' ').collect());
static FUNCTION_SET: Words = LazyLock::new(|| FUNCTIONS.split(' ').collect());

/// Whether a word cannot even name a member of a struct.
pub fn is_keyword(word: &str) -> bool {
    let object = word
        .strip_prefix("RW")
        .or(word.strip_prefix("RasterizerOrdered"));
    KEYWORD_SET.contains(word)
        || is_number_type(word)
        || OBJECT_SET.contains(object.unwrap_or(word))
}

pub fn is_reserved(word: &str) -> bool {
    // A number after one of these makes it free.
    let is_constant = PREFIXES.iter().any(|prefix| word.starts_with(prefix))
        && !word.ends_with(|last: char| last.is_ascii_digit());
    is_keyword(word) || FUNCTION_SET.contains(word) || is_constant
}

/// Whether a word is a scalar, vector or matrix type.
pub fn is_number_type(word: &str) -> bool {
    let scalar = match word.as_bytes() {
        [scalar @ .., b'1'..=b'4', b'x', b'1'..=b'4'] | [scalar @ .., b'1'..=b'4'] => {
            &word[..scalar.len()]
        }
        _ => word,
    };
    SCALAR_SET.contains(scalar)
}
