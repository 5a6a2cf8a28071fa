//! The table of operations.
//!
//! A row has the index in its table, the constant, the name, the category, the class with its
//! overloads, and then whatever differs from "shader model 6.0, every stage".

use super::overloads::notation::*;
use super::stages::notation::*;
use super::{Category, Counter as C, Opcode, Operation, Overloads, classes};
use crate::metadata::ShaderFlags as F;
use crate::semantics::SignatureKind::{Input, Output, PatchConstant};

macro_rules! operations {
    ($($table:ident = $id:literal {$(
        $index:literal $constant:ident $name:literal $category:ident $class:ident[$($overload:expr),*]
        $(.$property:ident($($value:expr),*))*;
    )*})*) => {
        impl Opcode {$($(
            #[doc = concat!("`", $name, "`.")]
            pub const $constant: Self = Self($id << 16 | $index);
        )*)*}

        $(static $table: &[Operation] = &[$(
            Operation::new(
                Opcode::$constant,
                $name,
                Category::$category,
                &classes::$class,
                &[$(Overloads::from_bits($overload)),*],
            )$(.$property($($value),*))*
        ),*];)*

        /// Each table, after the upper half of its opcodes.
        pub(super) static TABLES: &[(u32, &[Operation])] = &[$(($id, $table)),*];
    };
}

operations! {
    CORE = 0x0000 {
        0 TEMP_REG_LOAD "TempRegLoad" Register TEMP_REG_LOAD[UP_TO_32];
        1 TEMP_REG_STORE "TempRegStore" Register TEMP_REG_STORE[UP_TO_32];
        2 MIN_PREC_X_REG_LOAD "MinPrecXRegLoad" Register MIN_PREC_X_REG_LOAD[F16 | I16];
        3 MIN_PREC_X_REG_STORE "MinPrecXRegStore" Register MIN_PREC_X_REG_STORE[F16 | I16];
        4 LOAD_INPUT "LoadInput" Signature LOAD_INPUT[UP_TO_32] .counts(&[C::SigLd])
            .accesses(Input);
        5 STORE_OUTPUT "StoreOutput" Signature STORE_OUTPUT[UP_TO_32] .counts(&[C::SigSt])
            .accesses(Output);
        6 FABS "FAbs" Float UNARY[or_vector(FLOATS)] .counts(&[C::Floats]);
        7 SATURATE "Saturate" Float UNARY[or_vector(FLOATS)] .counts(&[C::Floats]);
        8 IS_NAN "IsNaN" Float IS_SPECIAL_FLOAT[or_vector(F16 | F32)] .counts(&[C::Floats]);
        9 IS_INF "IsInf" Float IS_SPECIAL_FLOAT[or_vector(F16 | F32)] .counts(&[C::Floats]);
        10 IS_FINITE "IsFinite" Float IS_SPECIAL_FLOAT[or_vector(F16 | F32)] .counts(&[C::Floats]);
        11 IS_NORMAL "IsNormal" Float IS_SPECIAL_FLOAT[or_vector(F16 | F32)] .counts(&[C::Floats]);
        12 COS "Cos" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        13 SIN "Sin" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        14 TAN "Tan" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        15 ACOS "Acos" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        16 ASIN "Asin" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        17 ATAN "Atan" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        18 HCOS "Hcos" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        19 HSIN "Hsin" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        20 HTAN "Htan" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        21 EXP "Exp" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        22 FRC "Frc" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        23 LOG "Log" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        24 SQRT "Sqrt" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        25 RSQRT "Rsqrt" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        26 ROUND_NE "Round_ne" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        27 ROUND_NI "Round_ni" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        28 ROUND_PI "Round_pi" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        29 ROUND_Z "Round_z" Float UNARY[or_vector(F16 | F32)] .counts(&[C::Floats]);
        30 BFREV "Bfrev" Integer UNARY[or_vector(INTS)] .counts(&[C::Uints]);
        31 COUNTBITS "Countbits" Integer UNARY_BITS[or_vector(INTS)] .counts(&[C::Uints]);
        32 FIRSTBIT_LO "FirstbitLo" Integer UNARY_BITS[or_vector(INTS)] .counts(&[C::Uints]);
        33 FIRSTBIT_HI "FirstbitHi" Integer UNARY_BITS[or_vector(INTS)] .counts(&[C::Uints]);
        34 FIRSTBIT_SHI "FirstbitSHi" Integer UNARY_BITS[or_vector(INTS)] .counts(&[C::Uints]);
        35 FMAX "FMax" Float BINARY[or_vector(FLOATS)] .counts(&[C::Floats]);
        36 FMIN "FMin" Float BINARY[or_vector(FLOATS)] .counts(&[C::Floats]);
        37 IMAX "IMax" Integer BINARY[or_vector(INTS)] .counts(&[C::Ints]);
        38 IMIN "IMin" Integer BINARY[or_vector(INTS)] .counts(&[C::Ints]);
        39 UMAX "UMax" Integer BINARY[or_vector(INTS)] .counts(&[C::Uints]);
        40 UMIN "UMin" Integer BINARY[or_vector(INTS)] .counts(&[C::Uints]);
        41 IMUL "IMul" Integer BINARY_WITH_TWO_OUTS[I32] .counts(&[C::Ints]);
        42 UMUL "UMul" Integer BINARY_WITH_TWO_OUTS[I32] .counts(&[C::Uints]);
        43 UDIV "UDiv" Integer BINARY_WITH_TWO_OUTS[I32] .counts(&[C::Uints]);
        44 UADDC "UAddc" Integer BINARY_WITH_CARRY_OR_BORROW[I32] .counts(&[C::Uints]);
        45 USUBB "USubb" Integer BINARY_WITH_CARRY_OR_BORROW[I32] .counts(&[C::Uints]);
        46 FMAD "FMad" Float TERTIARY[or_vector(FLOATS)];
        47 FMA "Fma" Float TERTIARY[or_vector(F64)] .counts(&[C::Floats]);
        48 IMAD "IMad" Integer TERTIARY[or_vector(INTS)] .counts(&[C::Ints]);
        49 UMAD "UMad" Integer TERTIARY[or_vector(INTS)] .counts(&[C::Uints]);
        50 MSAD "Msad" Integer TERTIARY[I32] .counts(&[C::Uints]).needs(F::MSAD);
        51 IBFE "Ibfe" Integer TERTIARY[I32] .counts(&[C::Ints]);
        52 UBFE "Ubfe" Integer TERTIARY[I32] .counts(&[C::Uints]);
        53 BFI "Bfi" Integer QUATERNARY[I32] .counts(&[C::Uints]);
        54 DOT2 "Dot2" Dot DOT2[F16 | F32] .counts(&[C::Floats]);
        55 DOT3 "Dot3" Dot DOT3[F16 | F32] .counts(&[C::Floats]);
        56 DOT4 "Dot4" Dot DOT4[F16 | F32] .counts(&[C::Floats]);
        57 CREATE_HANDLE "CreateHandle" Handle CREATE_HANDLE[];
        58 CBUFFER_LOAD "CBufferLoad" Load CBUFFER_LOAD[NUMBERS | I8];
        59 CBUFFER_LOAD_LEGACY "CBufferLoadLegacy" Load CBUFFER_LOAD_LEGACY[NUMBERS];
        60 SAMPLE "Sample" Sample SAMPLE[UP_TO_32]
            .only(WITH_QUADS).gradient().counts(&[C::TexNorm]).needs(F::USES_DERIVATIVES);
        61 SAMPLE_BIAS "SampleBias" Sample SAMPLE_BIAS[UP_TO_32]
            .only(WITH_QUADS).gradient().counts(&[C::TexBias]).needs(F::USES_DERIVATIVES);
        62 SAMPLE_LEVEL "SampleLevel" Sample SAMPLE_LEVEL[UP_TO_32] .counts(&[C::TexNorm]);
        63 SAMPLE_GRAD "SampleGrad" Sample SAMPLE_GRAD[UP_TO_32] .counts(&[C::TexGrad]);
        64 SAMPLE_CMP "SampleCmp" Sample SAMPLE_CMP[F16 | F32]
            .only(WITH_QUADS).gradient().counts(&[C::TexCmp]).needs(F::USES_DERIVATIVES);
        65 SAMPLE_CMP_LEVEL_ZERO "SampleCmpLevelZero" Sample SAMPLE_CMP_LEVEL_ZERO[F16 | F32]
            .counts(&[C::TexCmp]);
        66 TEXTURE_LOAD "TextureLoad" Load TEXTURE_LOAD[UP_TO_32] .counts(&[C::TexLoad]);
        67 TEXTURE_STORE "TextureStore" Store TEXTURE_STORE[UP_TO_32] .counts(&[C::TexStore]);
        68 BUFFER_LOAD "BufferLoad" Load BUFFER_LOAD[UP_TO_32] .counts(&[C::TexLoad]);
        69 BUFFER_STORE "BufferStore" Store BUFFER_STORE[UP_TO_32] .counts(&[C::TexStore]);
        70 BUFFER_UPDATE_COUNTER "BufferUpdateCounter" Atomic BUFFER_UPDATE_COUNTER[]
            .counts(&[C::Atomic]);
        71 CHECK_ACCESS_FULLY_MAPPED "CheckAccessFullyMapped" Query CHECK_ACCESS_FULLY_MAPPED[I32]
            .needs(F::TILED_RESOURCES);
        72 GET_DIMENSIONS "GetDimensions" Query GET_DIMENSIONS[];
        73 TEXTURE_GATHER "TextureGather" Gather TEXTURE_GATHER[UP_TO_32] .counts(&[C::TexNorm]);
        74 TEXTURE_GATHER_CMP "TextureGatherCmp" Gather TEXTURE_GATHER_CMP[UP_TO_32]
            .counts(&[C::TexCmp]);
        75 TEXTURE_2DMS_GET_SAMPLE_POSITION "Texture2DMSGetSamplePosition"
            Query TEXTURE_2DMS_GET_SAMPLE_POSITION[] ;
        76 RENDER_TARGET_GET_SAMPLE_POSITION "RenderTargetGetSamplePosition"
            Query RENDER_TARGET_GET_SAMPLE_POSITION[] .only(PIXEL);
        77 RENDER_TARGET_GET_SAMPLE_COUNT "RenderTargetGetSampleCount"
            Query RENDER_TARGET_GET_SAMPLE_COUNT[] .only(PIXEL);
        78 ATOMIC_BIN_OP "AtomicBinOp" Atomic ATOMIC_BIN_OP[I32 | I64] .counts(&[C::Atomic]);
        79 ATOMIC_COMPARE_EXCHANGE "AtomicCompareExchange"
            Atomic ATOMIC_COMPARE_EXCHANGE[I32 | I64] .counts(&[C::Atomic]);
        80 BARRIER "Barrier" Barrier BARRIER[] .counts(&[C::Barrier]);
        81 CALCULATE_LOD "CalculateLOD" Query CALCULATE_LOD[F32] .only(WITH_QUADS).gradient()
            .needs(F::USES_DERIVATIVES);
        82 DISCARD "Discard" Discard DISCARD[] .only(PIXEL);
        83 DERIV_COARSE_X "DerivCoarseX" Derivative UNARY[or_vector(F16 | F32)]
            .only(WITH_QUADS).derivative().gradient().needs(F::USES_DERIVATIVES);
        84 DERIV_COARSE_Y "DerivCoarseY" Derivative UNARY[or_vector(F16 | F32)]
            .only(WITH_QUADS).derivative().gradient().needs(F::USES_DERIVATIVES);
        85 DERIV_FINE_X "DerivFineX" Derivative UNARY[or_vector(F16 | F32)]
            .only(WITH_QUADS).derivative().gradient().needs(F::USES_DERIVATIVES);
        86 DERIV_FINE_Y "DerivFineY" Derivative UNARY[or_vector(F16 | F32)]
            .only(WITH_QUADS).derivative().gradient().needs(F::USES_DERIVATIVES);
        87 EVAL_SNAPPED "EvalSnapped" Signature EVAL_SNAPPED[F16 | F32] .only(PIXEL)
            .accesses(Input);
        88 EVAL_SAMPLE_INDEX "EvalSampleIndex" Signature EVAL_SAMPLE_INDEX[F16 | F32] .only(PIXEL)
            .accesses(Input);
        89 EVAL_CENTROID "EvalCentroid" Signature EVAL_CENTROID[F16 | F32] .only(PIXEL)
            .accesses(Input);
        90 SAMPLE_INDEX "SampleIndex" SystemValue SAMPLE_INDEX[I32] .only(PIXEL)
            .gives("SV_SampleIndex");
        91 COVERAGE "Coverage" SystemValue COVERAGE[I32] .only(PIXEL).gives("SV_Coverage");
        92 INNER_COVERAGE "InnerCoverage" SystemValue INNER_COVERAGE[I32] .only(PIXEL)
            .needs(F::INNER_COVERAGE).gives("SV_InnerCoverage");
        93 THREAD_ID "ThreadId" SystemValue THREAD_ID[I32] .only(GROUPED)
            .gives("SV_DispatchThreadID");
        94 GROUP_ID "GroupId" SystemValue GROUP_ID[I32] .only(GROUPED).gives("SV_GroupID");
        95 THREAD_ID_IN_GROUP "ThreadIdInGroup" SystemValue THREAD_ID_IN_GROUP[I32] .only(GROUPED)
            .gives("SV_GroupThreadID");
        96 FLATTENED_THREAD_ID_IN_GROUP "FlattenedThreadIdInGroup"
            SystemValue FLATTENED_THREAD_ID_IN_GROUP[I32] .only(GROUPED).gives("SV_GroupIndex");
        97 EMIT_STREAM "EmitStream" Geometry EMIT_STREAM[] .only(GEOMETRY).counts(&[C::GsEmit]);
        98 CUT_STREAM "CutStream" Geometry CUT_STREAM[] .only(GEOMETRY).counts(&[C::GsCut]);
        99 EMIT_THEN_CUT_STREAM "EmitThenCutStream" Geometry EMIT_THEN_CUT_STREAM[]
            .only(GEOMETRY).counts(&[C::GsEmit, C::GsCut]);
        100 GS_INSTANCE_ID "GSInstanceID" SystemValue GS_INSTANCE_ID[I32] .only(GEOMETRY)
            .gives("SV_GSInstanceID");
        101 MAKE_DOUBLE "MakeDouble" Conversion MAKE_DOUBLE[F64];
        102 SPLIT_DOUBLE "SplitDouble" Conversion SPLIT_DOUBLE[F64];
        103 LOAD_OUTPUT_CONTROL_POINT "LoadOutputControlPoint"
            Signature LOAD_OUTPUT_CONTROL_POINT[UP_TO_32] .only(DOMAIN | HULL).counts(&[C::SigLd])
            .accesses(Output);
        104 LOAD_PATCH_CONSTANT "LoadPatchConstant" Signature LOAD_PATCH_CONSTANT[UP_TO_32]
            .only(DOMAIN | HULL).counts(&[C::SigLd]).accesses(PatchConstant);
        105 DOMAIN_LOCATION "DomainLocation" SystemValue DOMAIN_LOCATION[F32] .only(DOMAIN)
            .gives("SV_DomainLocation");
        106 STORE_PATCH_CONSTANT "StorePatchConstant" Signature STORE_PATCH_CONSTANT[UP_TO_32]
            .only(HULL).counts(&[C::SigSt]).accesses(PatchConstant);
        107 OUTPUT_CONTROL_POINT_ID "OutputControlPointID" SystemValue OUTPUT_CONTROL_POINT_ID[I32]
            .only(HULL).gives("SV_OutputControlPointID");
        108 PRIMITIVE_ID "PrimitiveID" SystemValue PRIMITIVE_ID[I32]
            .only(DOMAIN | GEOMETRY | HULL).gives("SV_PrimitiveID");
        109 CYCLE_COUNTER_LEGACY "CycleCounterLegacy" SystemValue CYCLE_COUNTER_LEGACY[];
        110 WAVE_IS_FIRST_LANE "WaveIsFirstLane" Wave WAVE_IS_FIRST_LANE[] .wave();
        111 WAVE_GET_LANE_INDEX "WaveGetLaneIndex" Wave WAVE_GET_LANE_INDEX[] .wave();
        112 WAVE_GET_LANE_COUNT "WaveGetLaneCount" Wave WAVE_GET_LANE_COUNT[] .wave();
        113 WAVE_ANY_TRUE "WaveAnyTrue" Wave WAVE_ANY_TRUE[] .wave();
        114 WAVE_ALL_TRUE "WaveAllTrue" Wave WAVE_ALL_TRUE[] .wave();
        115 WAVE_ACTIVE_ALL_EQUAL "WaveActiveAllEqual"
            Wave WAVE_ACTIVE_ALL_EQUAL[or_vector(ANY_SCALAR)] .wave();
        116 WAVE_ACTIVE_BALLOT "WaveActiveBallot" Wave WAVE_ACTIVE_BALLOT[] .wave();
        117 WAVE_READ_LANE_AT "WaveReadLaneAt" Wave WAVE_READ_LANE_AT[or_vector(ANY_SCALAR)]
            .wave();
        118 WAVE_READ_LANE_FIRST "WaveReadLaneFirst"
            Wave WAVE_READ_LANE_FIRST[or_vector(ANY_SCALAR)] .wave();
        119 WAVE_ACTIVE_OP "WaveActiveOp" Wave WAVE_ACTIVE_OP[or_vector(ANY_SCALAR)] .wave();
        120 WAVE_ACTIVE_BIT "WaveActiveBit" Wave WAVE_ACTIVE_BIT[or_vector(INTS | I8)] .wave();
        121 WAVE_PREFIX_OP "WavePrefixOp" Wave WAVE_PREFIX_OP[or_vector(NUMBERS | I8)] .wave();
        122 QUAD_READ_LANE_AT "QuadReadLaneAt" Quad QUAD_READ_LANE_AT[or_vector(ANY_SCALAR)]
            .only(WITH_QUADS).wave();
        123 QUAD_OP "QuadOp" Quad QUAD_OP[or_vector(NUMBERS | I8)] .only(WITH_QUADS).wave();
        124 BITCAST_I16_TO_F16 "BitcastI16toF16" Conversion BITCAST_I16_TO_F16[];
        125 BITCAST_F16_TO_I16 "BitcastF16toI16" Conversion BITCAST_F16_TO_I16[];
        126 BITCAST_I32_TO_F32 "BitcastI32toF32" Conversion BITCAST_I32_TO_F32[];
        127 BITCAST_F32_TO_I32 "BitcastF32toI32" Conversion BITCAST_F32_TO_I32[];
        128 BITCAST_I64_TO_F64 "BitcastI64toF64" Conversion BITCAST_I64_TO_F64[];
        129 BITCAST_F64_TO_I64 "BitcastF64toI64" Conversion BITCAST_F64_TO_I64[];
        130 LEGACY_F32_TO_F16 "LegacyF32ToF16" Conversion LEGACY_F32_TO_F16[];
        131 LEGACY_F16_TO_F32 "LegacyF16ToF32" Conversion LEGACY_F16_TO_F32[];
        132 LEGACY_DOUBLE_TO_FLOAT "LegacyDoubleToFloat" Conversion LEGACY_DOUBLE_TO_FLOAT[];
        133 LEGACY_DOUBLE_TO_SINT32 "LegacyDoubleToSInt32" Conversion LEGACY_DOUBLE_TO_SINT32[];
        134 LEGACY_DOUBLE_TO_UINT32 "LegacyDoubleToUInt32" Conversion LEGACY_DOUBLE_TO_UINT32[];
        135 WAVE_ALL_BIT_COUNT "WaveAllBitCount" Wave WAVE_ALL_OP[] .wave();
        136 WAVE_PREFIX_BIT_COUNT "WavePrefixBitCount" Wave WAVE_PREFIX_BIT_COUNT[] .wave();
        137 ATTRIBUTE_AT_VERTEX "AttributeAtVertex" Signature ATTRIBUTE_AT_VERTEX[UP_TO_32]
            .since(6, 1).only(PIXEL).needs(F::BARYCENTRICS).accesses(Input);
        138 VIEW_ID "ViewID" SystemValue VIEW_ID[I32] .since(6, 1).only(GRAPHICS)
            .needs(F::VIEW_ID).gives("SV_ViewID");
        139 RAW_BUFFER_LOAD "RawBufferLoad" Load RAW_BUFFER_LOAD[NUMBERS]
            .since(6, 2).lowered().counts(&[C::TexLoad]);
        140 RAW_BUFFER_STORE "RawBufferStore" Store RAW_BUFFER_STORE[NUMBERS]
            .since(6, 2).lowered().counts(&[C::TexStore]);
        141 INSTANCE_ID "InstanceID" RayTracing INSTANCE_ID[I32] .since(6, 3).only(HIT);
        142 INSTANCE_INDEX "InstanceIndex" RayTracing INSTANCE_INDEX[I32] .since(6, 3).only(HIT);
        143 HIT_KIND "HitKind" RayTracing HIT_KIND[I32] .since(6, 3).only(HIT);
        144 RAY_FLAGS "RayFlags" RayTracing RAY_FLAGS[I32] .since(6, 3).only(HIT | MISS);
        145 DISPATCH_RAYS_INDEX "DispatchRaysIndex" RayTracing DISPATCH_RAYS_INDEX[I32]
            .since(6, 3).only(RAY_TRACING).gives("DispatchRaysIndex()");
        146 DISPATCH_RAYS_DIMENSIONS "DispatchRaysDimensions"
            RayTracing DISPATCH_RAYS_DIMENSIONS[I32] .since(6, 3).only(RAY_TRACING)
            .gives("DispatchRaysDimensions()");
        147 WORLD_RAY_ORIGIN "WorldRayOrigin" RayTracing WORLD_RAY_ORIGIN[F32]
            .since(6, 3).only(HIT | MISS).gives("WorldRayOrigin()");
        148 WORLD_RAY_DIRECTION "WorldRayDirection" RayTracing WORLD_RAY_DIRECTION[F32]
            .since(6, 3).only(HIT | MISS).gives("WorldRayDirection()");
        149 OBJECT_RAY_ORIGIN "ObjectRayOrigin" RayTracing OBJECT_RAY_ORIGIN[F32]
            .since(6, 3).only(HIT).gives("ObjectRayOrigin()");
        150 OBJECT_RAY_DIRECTION "ObjectRayDirection" RayTracing OBJECT_RAY_DIRECTION[F32]
            .since(6, 3).only(HIT).gives("ObjectRayDirection()");
        151 OBJECT_TO_WORLD "ObjectToWorld" RayTracing OBJECT_TO_WORLD[F32] .since(6, 3).only(HIT);
        152 WORLD_TO_OBJECT "WorldToObject" RayTracing WORLD_TO_OBJECT[F32] .since(6, 3).only(HIT);
        153 RAY_TMIN "RayTMin" RayTracing RAY_TMIN[F32] .since(6, 3).only(HIT | MISS);
        154 RAY_TCURRENT "RayTCurrent" RayTracing RAY_TCURRENT[F32] .since(6, 3).only(HIT | MISS);
        155 IGNORE_HIT "IgnoreHit" RayTracing IGNORE_HIT[] .since(6, 3).only(ANY_HIT);
        156 ACCEPT_HIT_AND_END_SEARCH "AcceptHitAndEndSearch"
            RayTracing ACCEPT_HIT_AND_END_SEARCH[] .since(6, 3).only(ANY_HIT);
        157 TRACE_RAY "TraceRay" RayTracing TRACE_RAY[STRUCT] .since(6, 3).only(TRACING);
        158 REPORT_HIT "ReportHit" RayTracing REPORT_HIT[STRUCT]
            .since(6, 3).only(INTERSECTION | LIBRARY);
        159 CALL_SHADER "CallShader" RayTracing CALL_SHADER[STRUCT]
            .since(6, 3).only(TRACING | CALLABLE);
        160 CREATE_HANDLE_FOR_LIB "CreateHandleForLib" Handle CREATE_HANDLE_FOR_LIB[OBJECT]
            .since(6, 3).lowered();
        161 PRIMITIVE_INDEX "PrimitiveIndex" RayTracing PRIMITIVE_INDEX[I32] .since(6, 3).only(HIT);
        162 DOT2_ADD_HALF "Dot2AddHalf" Dot DOT2_ADD_HALF[F32] .since(6, 4).counts(&[C::Floats]);
        163 DOT4_ADD_I8_PACKED "Dot4AddI8Packed" Dot DOT4_ADD_PACKED[I32]
            .since(6, 4).counts(&[C::Ints]);
        164 DOT4_ADD_U8_PACKED "Dot4AddU8Packed" Dot DOT4_ADD_PACKED[I32]
            .since(6, 4).counts(&[C::Uints]);
        165 WAVE_MATCH "WaveMatch" Wave WAVE_MATCH[or_vector(NUMBERS | I8)] .since(6, 5).wave();
        166 WAVE_MULTI_PREFIX_OP "WaveMultiPrefixOp"
            Wave WAVE_MULTI_PREFIX_OP[or_vector(NUMBERS | I8)] .since(6, 5).wave();
        167 WAVE_MULTI_PREFIX_BIT_COUNT "WaveMultiPrefixBitCount"
            Wave WAVE_MULTI_PREFIX_BIT_COUNT[] .since(6, 5).wave();
        168 SET_MESH_OUTPUT_COUNTS "SetMeshOutputCounts" Mesh SET_MESH_OUTPUT_COUNTS[]
            .since(6, 5).only(MESH);
        169 EMIT_INDICES "EmitIndices" Mesh EMIT_INDICES[] .since(6, 5).only(MESH);
        170 GET_MESH_PAYLOAD "GetMeshPayload" Mesh GET_MESH_PAYLOAD[STRUCT] .since(6, 5).only(MESH);
        171 STORE_VERTEX_OUTPUT "StoreVertexOutput" Signature STORE_VERTEX_OUTPUT[UP_TO_32]
            .since(6, 5).only(MESH).counts(&[C::SigSt]).accesses(Output);
        172 STORE_PRIMITIVE_OUTPUT "StorePrimitiveOutput"
            Signature STORE_PRIMITIVE_OUTPUT[UP_TO_32] .since(6, 5).only(MESH).counts(&[C::SigSt])
            .accesses(PatchConstant);
        173 DISPATCH_MESH "DispatchMesh" Mesh DISPATCH_MESH[STRUCT]
            .since(6, 5).only(AMPLIFICATION);
        174 WRITE_SAMPLER_FEEDBACK "WriteSamplerFeedback" Feedback WRITE_SAMPLER_FEEDBACK[]
            .since(6, 5).only(LIBRARY | PIXEL).gradient().feedback().counts(&[C::TexStore]);
        175 WRITE_SAMPLER_FEEDBACK_BIAS "WriteSamplerFeedbackBias"
            Feedback WRITE_SAMPLER_FEEDBACK_BIAS[]
            .since(6, 5).only(LIBRARY | PIXEL).gradient().feedback().counts(&[C::TexStore]);
        176 WRITE_SAMPLER_FEEDBACK_LEVEL "WriteSamplerFeedbackLevel"
            Feedback WRITE_SAMPLER_FEEDBACK_LEVEL[] .since(6, 5).feedback().counts(&[C::TexStore]);
        177 WRITE_SAMPLER_FEEDBACK_GRAD "WriteSamplerFeedbackGrad"
            Feedback WRITE_SAMPLER_FEEDBACK_GRAD[] .since(6, 5).feedback().counts(&[C::TexStore]);
        178 ALLOCATE_RAY_QUERY "AllocateRayQuery" RayQuery ALLOCATE_RAY_QUERY[] .since(6, 5)
            .needs(F::RAYTRACING_TIER_1_1);
        179 RAY_QUERY_TRACE_RAY_INLINE "RayQuery_TraceRayInline"
            RayQuery RAY_QUERY_TRACE_RAY_INLINE[] .since(6, 5);
        180 RAY_QUERY_PROCEED "RayQuery_Proceed" RayQuery RAY_QUERY_PROCEED[I1] .since(6, 5);
        181 RAY_QUERY_ABORT "RayQuery_Abort" RayQuery RAY_QUERY_ABORT[] .since(6, 5);
        182 RAY_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT "RayQuery_CommitNonOpaqueTriangleHit"
            RayQuery RAY_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT[] .since(6, 5);
        183 RAY_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT "RayQuery_CommitProceduralPrimitiveHit"
            RayQuery RAY_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT[] .since(6, 5);
        184 RAY_QUERY_COMMITTED_STATUS "RayQuery_CommittedStatus"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        185 RAY_QUERY_CANDIDATE_TYPE "RayQuery_CandidateType" RayQuery RAY_QUERY_STATE_SCALAR[I32]
            .since(6, 5);
        186 RAY_QUERY_CANDIDATE_OBJECT_TO_WORLD_3X4 "RayQuery_CandidateObjectToWorld3x4"
            RayQuery RAY_QUERY_STATE_MATRIX[F32] .since(6, 5);
        187 RAY_QUERY_CANDIDATE_WORLD_TO_OBJECT_3X4 "RayQuery_CandidateWorldToObject3x4"
            RayQuery RAY_QUERY_STATE_MATRIX[F32] .since(6, 5);
        188 RAY_QUERY_COMMITTED_OBJECT_TO_WORLD_3X4 "RayQuery_CommittedObjectToWorld3x4"
            RayQuery RAY_QUERY_STATE_MATRIX[F32] .since(6, 5);
        189 RAY_QUERY_COMMITTED_WORLD_TO_OBJECT_3X4 "RayQuery_CommittedWorldToObject3x4"
            RayQuery RAY_QUERY_STATE_MATRIX[F32] .since(6, 5);
        190 RAY_QUERY_CANDIDATE_PROCEDURAL_PRIMITIVE_NON_OPAQUE "RayQuery_CandidateProceduralPrimitiveNonOpaque"
            RayQuery RAY_QUERY_STATE_SCALAR[I1] .since(6, 5);
        191 RAY_QUERY_CANDIDATE_TRIANGLE_FRONT_FACE "RayQuery_CandidateTriangleFrontFace"
            RayQuery RAY_QUERY_STATE_SCALAR[I1] .since(6, 5);
        192 RAY_QUERY_COMMITTED_TRIANGLE_FRONT_FACE "RayQuery_CommittedTriangleFrontFace"
            RayQuery RAY_QUERY_STATE_SCALAR[I1] .since(6, 5);
        193 RAY_QUERY_CANDIDATE_TRIANGLE_BARYCENTRICS "RayQuery_CandidateTriangleBarycentrics"
            RayQuery RAY_QUERY_STATE_VECTOR[F32] .since(6, 5);
        194 RAY_QUERY_COMMITTED_TRIANGLE_BARYCENTRICS "RayQuery_CommittedTriangleBarycentrics"
            RayQuery RAY_QUERY_STATE_VECTOR[F32] .since(6, 5);
        195 RAY_QUERY_RAY_FLAGS "RayQuery_RayFlags" RayQuery RAY_QUERY_STATE_SCALAR[I32]
            .since(6, 5);
        196 RAY_QUERY_WORLD_RAY_ORIGIN "RayQuery_WorldRayOrigin"
            RayQuery RAY_QUERY_STATE_VECTOR[F32] .since(6, 5);
        197 RAY_QUERY_WORLD_RAY_DIRECTION "RayQuery_WorldRayDirection"
            RayQuery RAY_QUERY_STATE_VECTOR[F32] .since(6, 5);
        198 RAY_QUERY_RAY_TMIN "RayQuery_RayTMin" RayQuery RAY_QUERY_STATE_SCALAR[F32]
            .since(6, 5);
        199 RAY_QUERY_CANDIDATE_TRIANGLE_RAY_T "RayQuery_CandidateTriangleRayT"
            RayQuery RAY_QUERY_STATE_SCALAR[F32] .since(6, 5);
        200 RAY_QUERY_COMMITTED_RAY_T "RayQuery_CommittedRayT" RayQuery RAY_QUERY_STATE_SCALAR[F32]
            .since(6, 5);
        201 RAY_QUERY_CANDIDATE_INSTANCE_INDEX "RayQuery_CandidateInstanceIndex"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        202 RAY_QUERY_CANDIDATE_INSTANCE_ID "RayQuery_CandidateInstanceID"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        203 RAY_QUERY_CANDIDATE_GEOMETRY_INDEX "RayQuery_CandidateGeometryIndex"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        204 RAY_QUERY_CANDIDATE_PRIMITIVE_INDEX "RayQuery_CandidatePrimitiveIndex"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        205 RAY_QUERY_CANDIDATE_OBJECT_RAY_ORIGIN "RayQuery_CandidateObjectRayOrigin"
            RayQuery RAY_QUERY_STATE_VECTOR[F32] .since(6, 5);
        206 RAY_QUERY_CANDIDATE_OBJECT_RAY_DIRECTION "RayQuery_CandidateObjectRayDirection"
            RayQuery RAY_QUERY_STATE_VECTOR[F32] .since(6, 5);
        207 RAY_QUERY_COMMITTED_INSTANCE_INDEX "RayQuery_CommittedInstanceIndex"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        208 RAY_QUERY_COMMITTED_INSTANCE_ID "RayQuery_CommittedInstanceID"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        209 RAY_QUERY_COMMITTED_GEOMETRY_INDEX "RayQuery_CommittedGeometryIndex"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        210 RAY_QUERY_COMMITTED_PRIMITIVE_INDEX "RayQuery_CommittedPrimitiveIndex"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        211 RAY_QUERY_COMMITTED_OBJECT_RAY_ORIGIN "RayQuery_CommittedObjectRayOrigin"
            RayQuery RAY_QUERY_STATE_VECTOR[F32] .since(6, 5);
        212 RAY_QUERY_COMMITTED_OBJECT_RAY_DIRECTION "RayQuery_CommittedObjectRayDirection"
            RayQuery RAY_QUERY_STATE_VECTOR[F32] .since(6, 5);
        213 GEOMETRY_INDEX "GeometryIndex" RayTracing GEOMETRY_INDEX[I32] .since(6, 5).only(HIT)
            .needs(F::RAYTRACING_TIER_1_1);
        214 RAY_QUERY_CANDIDATE_INSTANCE_CONTRIBUTION_TO_HIT_GROUP_INDEX "RayQuery_CandidateInstanceContributionToHitGroupIndex"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        215 RAY_QUERY_COMMITTED_INSTANCE_CONTRIBUTION_TO_HIT_GROUP_INDEX "RayQuery_CommittedInstanceContributionToHitGroupIndex"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 5);
        216 ANNOTATE_HANDLE "AnnotateHandle" Handle ANNOTATE_HANDLE[] .since(6, 6).lowered();
        217 CREATE_HANDLE_FROM_BINDING "CreateHandleFromBinding"
            Handle CREATE_HANDLE_FROM_BINDING[] .since(6, 6).lowered();
        218 CREATE_HANDLE_FROM_HEAP "CreateHandleFromHeap" Handle CREATE_HANDLE_FROM_HEAP[]
            .since(6, 6);
        219 UNPACK_4X8 "Unpack4x8" Conversion UNPACK_4X8[I16 | I32] .since(6, 6);
        220 PACK_4X8 "Pack4x8" Conversion PACK_4X8[I16 | I32] .since(6, 6);
        221 IS_HELPER_LANE "IsHelperLane" SystemValue IS_HELPER_LANE[I1] .since(6, 6);
        222 QUAD_VOTE "QuadVote" Quad QUAD_VOTE[I1] .since(6, 7).lowered().only(WITH_QUADS).wave();
        223 TEXTURE_GATHER_RAW "TextureGatherRaw" Gather TEXTURE_GATHER_RAW[INTS]
            .since(6, 7).counts(&[C::TexNorm]).needs(F::ADVANCED_TEXTURE_OPS);
        224 SAMPLE_CMP_LEVEL "SampleCmpLevel" Sample SAMPLE_CMP_LEVEL[F16 | F32]
            .since(6, 7).counts(&[C::TexCmp]).needs(F::ADVANCED_TEXTURE_OPS);
        225 TEXTURE_STORE_SAMPLE "TextureStoreSample" Store TEXTURE_STORE_SAMPLE[UP_TO_32]
            .since(6, 7).counts(&[C::TexStore]).needs(F::WRITEABLE_MSAA_TEXTURES)
            .needs(F::ADVANCED_TEXTURE_OPS);
        226 RESERVED0 "Reserved0" Reserved RESERVED[];
        227 RESERVED1 "Reserved1" Reserved RESERVED[];
        228 RESERVED2 "Reserved2" Reserved RESERVED[];
        229 RESERVED3 "Reserved3" Reserved RESERVED[];
        230 RESERVED4 "Reserved4" Reserved RESERVED[];
        231 RESERVED5 "Reserved5" Reserved RESERVED[];
        232 RESERVED6 "Reserved6" Reserved RESERVED[];
        233 RESERVED7 "Reserved7" Reserved RESERVED[];
        234 RESERVED8 "Reserved8" Reserved RESERVED[];
        235 RESERVED9 "Reserved9" Reserved RESERVED[];
        236 RESERVED10 "Reserved10" Reserved RESERVED[];
        237 RESERVED11 "Reserved11" Reserved RESERVED[];
        238 ALLOCATE_NODE_OUTPUT_RECORDS "AllocateNodeOutputRecords"
            WorkGraph ALLOCATE_NODE_OUTPUT_RECORDS[] .since(6, 8).only(NODE);
        239 GET_NODE_RECORD_PTR "GetNodeRecordPtr" WorkGraph GET_NODE_RECORD_PTR[STRUCT]
            .since(6, 8).only(NODE);
        240 INCREMENT_OUTPUT_COUNT "IncrementOutputCount" WorkGraph INCREMENT_OUTPUT_COUNT[]
            .since(6, 8).only(NODE);
        241 OUTPUT_COMPLETE "OutputComplete" WorkGraph OUTPUT_COMPLETE[] .since(6, 8).only(NODE);
        242 GET_INPUT_RECORD_COUNT "GetInputRecordCount" WorkGraph GET_INPUT_RECORD_COUNT[]
            .since(6, 8).only(NODE);
        243 FINISHED_CROSS_GROUP_SHARING "FinishedCrossGroupSharing"
            WorkGraph FINISHED_CROSS_GROUP_SHARING[] .since(6, 8).only(NODE);
        244 BARRIER_BY_MEMORY_TYPE "BarrierByMemoryType" Barrier BARRIER_BY_MEMORY_TYPE[]
            .since(6, 8).lowered().counts(&[C::Barrier]);
        245 BARRIER_BY_MEMORY_HANDLE "BarrierByMemoryHandle" Barrier BARRIER_BY_MEMORY_HANDLE[]
            .since(6, 8).counts(&[C::Barrier]);
        246 BARRIER_BY_NODE_RECORD_HANDLE "BarrierByNodeRecordHandle"
            Barrier BARRIER_BY_NODE_RECORD_HANDLE[] .since(6, 8).only(NODE).counts(&[C::Barrier]);
        247 CREATE_NODE_OUTPUT_HANDLE "CreateNodeOutputHandle"
            WorkGraph CREATE_NODE_OUTPUT_HANDLE[] .since(6, 8).only(NODE);
        248 INDEX_NODE_HANDLE "IndexNodeHandle" WorkGraph INDEX_NODE_HANDLE[]
            .since(6, 8).only(NODE);
        249 ANNOTATE_NODE_HANDLE "AnnotateNodeHandle" WorkGraph ANNOTATE_NODE_HANDLE[]
            .since(6, 8).only(NODE);
        250 CREATE_NODE_INPUT_RECORD_HANDLE "CreateNodeInputRecordHandle"
            WorkGraph CREATE_NODE_INPUT_RECORD_HANDLE[] .since(6, 8).only(NODE);
        251 ANNOTATE_NODE_RECORD_HANDLE "AnnotateNodeRecordHandle"
            WorkGraph ANNOTATE_NODE_RECORD_HANDLE[] .since(6, 8).only(NODE);
        252 NODE_OUTPUT_IS_VALID "NodeOutputIsValid" WorkGraph NODE_OUTPUT_IS_VALID[]
            .since(6, 8).only(NODE);
        253 GET_REMAINING_RECURSION_LEVELS "GetRemainingRecursionLevels"
            WorkGraph GET_REMAINING_RECURSION_LEVELS[] .since(6, 8).only(NODE);
        254 SAMPLE_CMP_GRAD "SampleCmpGrad" Sample SAMPLE_CMP_GRAD[F16 | F32]
            .since(6, 8).counts(&[C::TexCmp]).needs(F::SAMPLE_CMP_GRADIENT_OR_BIAS);
        255 SAMPLE_CMP_BIAS "SampleCmpBias" Sample SAMPLE_CMP_BIAS[F16 | F32]
            .since(6, 8).only(WITH_QUADS).gradient().counts(&[C::TexCmp])
            .needs(F::USES_DERIVATIVES).needs(F::SAMPLE_CMP_GRADIENT_OR_BIAS);
        256 START_VERTEX_LOCATION "StartVertexLocation" SystemValue START_VERTEX_LOCATION[I32]
            .since(6, 8).only(VERTEX).needs(F::EXTENDED_COMMAND_INFO)
            .gives("SV_StartVertexLocation");
        257 START_INSTANCE_LOCATION "StartInstanceLocation"
            SystemValue START_INSTANCE_LOCATION[I32] .since(6, 8).only(VERTEX)
            .needs(F::EXTENDED_COMMAND_INFO).gives("SV_StartInstanceLocation");
        258 ALLOCATE_RAY_QUERY2 "AllocateRayQuery2" RayQuery ALLOCATE_RAY_QUERY2[] .since(6, 9)
            .needs(F::RAYTRACING_TIER_1_1);
        259 RESERVED_A0 "ReservedA0" Reserved RESERVED[];
        260 RESERVED_A1 "ReservedA1" Reserved RESERVED[];
        261 RESERVED_A2 "ReservedA2" Reserved RESERVED[];
        262 HIT_OBJECT_TRACE_RAY "HitObject_TraceRay" Reordering HIT_OBJECT_TRACE_RAY[STRUCT]
            .since(6, 9).only(TRACING);
        263 HIT_OBJECT_FROM_RAY_QUERY "HitObject_FromRayQuery"
            Reordering HIT_OBJECT_FROM_RAY_QUERY[] .since(6, 9).only(TRACING);
        264 HIT_OBJECT_FROM_RAY_QUERY_WITH_ATTRS "HitObject_FromRayQueryWithAttrs"
            Reordering HIT_OBJECT_FROM_RAY_QUERY_WITH_ATTRS[STRUCT] .since(6, 9).only(TRACING);
        265 HIT_OBJECT_MAKE_MISS "HitObject_MakeMiss" Reordering HIT_OBJECT_MAKE_MISS[]
            .since(6, 9).only(TRACING);
        266 HIT_OBJECT_MAKE_NOP "HitObject_MakeNop" Reordering HIT_OBJECT_MAKE_NOP[]
            .since(6, 9).only(TRACING);
        267 HIT_OBJECT_INVOKE "HitObject_Invoke" Reordering HIT_OBJECT_INVOKE[STRUCT]
            .since(6, 9).only(TRACING);
        268 MAYBE_REORDER_THREAD "MaybeReorderThread" Reordering MAYBE_REORDER_THREAD[]
            .since(6, 9).only(LIBRARY | RAY_GENERATION);
        269 HIT_OBJECT_IS_MISS "HitObject_IsMiss" Reordering HIT_OBJECT_STATE_SCALAR[I1]
            .since(6, 9).only(TRACING);
        270 HIT_OBJECT_IS_HIT "HitObject_IsHit" Reordering HIT_OBJECT_STATE_SCALAR[I1]
            .since(6, 9).only(TRACING);
        271 HIT_OBJECT_IS_NOP "HitObject_IsNop" Reordering HIT_OBJECT_STATE_SCALAR[I1]
            .since(6, 9).only(TRACING);
        272 HIT_OBJECT_RAY_FLAGS "HitObject_RayFlags" Reordering HIT_OBJECT_STATE_SCALAR[I32]
            .since(6, 9).only(TRACING);
        273 HIT_OBJECT_RAY_TMIN "HitObject_RayTMin" Reordering HIT_OBJECT_STATE_SCALAR[F32]
            .since(6, 9).only(TRACING);
        274 HIT_OBJECT_RAY_TCURRENT "HitObject_RayTCurrent"
            Reordering HIT_OBJECT_STATE_SCALAR[F32] .since(6, 9).only(TRACING);
        275 HIT_OBJECT_WORLD_RAY_ORIGIN "HitObject_WorldRayOrigin"
            Reordering HIT_OBJECT_STATE_VECTOR[F32] .since(6, 9).only(TRACING);
        276 HIT_OBJECT_WORLD_RAY_DIRECTION "HitObject_WorldRayDirection"
            Reordering HIT_OBJECT_STATE_VECTOR[F32] .since(6, 9).only(TRACING);
        277 HIT_OBJECT_OBJECT_RAY_ORIGIN "HitObject_ObjectRayOrigin"
            Reordering HIT_OBJECT_STATE_VECTOR[F32] .since(6, 9).only(TRACING);
        278 HIT_OBJECT_OBJECT_RAY_DIRECTION "HitObject_ObjectRayDirection"
            Reordering HIT_OBJECT_STATE_VECTOR[F32] .since(6, 9).only(TRACING);
        279 HIT_OBJECT_OBJECT_TO_WORLD_3X4 "HitObject_ObjectToWorld3x4"
            Reordering HIT_OBJECT_STATE_MATRIX[F32] .since(6, 9).only(TRACING);
        280 HIT_OBJECT_WORLD_TO_OBJECT_3X4 "HitObject_WorldToObject3x4"
            Reordering HIT_OBJECT_STATE_MATRIX[F32] .since(6, 9).only(TRACING);
        281 HIT_OBJECT_GEOMETRY_INDEX "HitObject_GeometryIndex"
            Reordering HIT_OBJECT_STATE_SCALAR[I32] .since(6, 9).only(TRACING);
        282 HIT_OBJECT_INSTANCE_INDEX "HitObject_InstanceIndex"
            Reordering HIT_OBJECT_STATE_SCALAR[I32] .since(6, 9).only(TRACING);
        283 HIT_OBJECT_INSTANCE_ID "HitObject_InstanceID" Reordering HIT_OBJECT_STATE_SCALAR[I32]
            .since(6, 9).only(TRACING);
        284 HIT_OBJECT_PRIMITIVE_INDEX "HitObject_PrimitiveIndex"
            Reordering HIT_OBJECT_STATE_SCALAR[I32] .since(6, 9).only(TRACING);
        285 HIT_OBJECT_HIT_KIND "HitObject_HitKind" Reordering HIT_OBJECT_STATE_SCALAR[I32]
            .since(6, 9).only(TRACING);
        286 HIT_OBJECT_SHADER_TABLE_INDEX "HitObject_ShaderTableIndex"
            Reordering HIT_OBJECT_STATE_SCALAR[I32] .since(6, 9).only(TRACING);
        287 HIT_OBJECT_SET_SHADER_TABLE_INDEX "HitObject_SetShaderTableIndex"
            Reordering HIT_OBJECT_SET_SHADER_TABLE_INDEX[] .since(6, 9).only(TRACING);
        288 HIT_OBJECT_LOAD_LOCAL_ROOT_TABLE_CONSTANT "HitObject_LoadLocalRootTableConstant"
            Reordering HIT_OBJECT_LOAD_LOCAL_ROOT_TABLE_CONSTANT[] .since(6, 9).only(TRACING);
        289 HIT_OBJECT_ATTRIBUTES "HitObject_Attributes" Reordering HIT_OBJECT_ATTRIBUTES[STRUCT]
            .since(6, 9).only(TRACING);
        290 RESERVED_B28 "ReservedB28" Reserved RESERVED[];
        291 RESERVED_B29 "ReservedB29" Reserved RESERVED[];
        292 RESERVED_B30 "ReservedB30" Reserved RESERVED[];
        293 RESERVED_C0 "ReservedC0" Reserved RESERVED[];
        294 RESERVED_C1 "ReservedC1" Reserved RESERVED[];
        295 RESERVED_C2 "ReservedC2" Reserved RESERVED[];
        296 RESERVED_C3 "ReservedC3" Reserved RESERVED[];
        297 RESERVED_C4 "ReservedC4" Reserved RESERVED[];
        298 RESERVED_C5 "ReservedC5" Reserved RESERVED[];
        299 RESERVED_C6 "ReservedC6" Reserved RESERVED[];
        300 RESERVED_C7 "ReservedC7" Reserved RESERVED[];
        301 RESERVED_C8 "ReservedC8" Reserved RESERVED[];
        302 RESERVED_C9 "ReservedC9" Reserved RESERVED[];
        303 RAW_BUFFER_VECTOR_LOAD "RawBufferVectorLoad"
            Load RAW_BUFFER_VECTOR_LOAD[or_vector(NUMBERS)] .since(6, 9).counts(&[C::TexLoad]);
        304 RAW_BUFFER_VECTOR_STORE "RawBufferVectorStore"
            Store RAW_BUFFER_VECTOR_STORE[or_vector(NUMBERS)] .since(6, 9).counts(&[C::TexStore]);
        305 RESERVED_D0 "ReservedD0" Reserved RESERVED[];
        306 RESERVED_D1 "ReservedD1" Reserved RESERVED[];
        307 RESERVED_D2 "ReservedD2" Reserved RESERVED[];
        308 RESERVED_D3 "ReservedD3" Reserved RESERVED[];
        309 VECTOR_REDUCE_AND "VectorReduceAnd" Integer VECTOR_REDUCE[vector(INTS | I1 | I8)]
            .counts(&[C::Ints, C::Uints]);
        310 VECTOR_REDUCE_OR "VectorReduceOr" Integer VECTOR_REDUCE[vector(INTS | I1 | I8)]
            .counts(&[C::Ints, C::Uints]);
        311 FDOT "FDot" Dot DOT[vector(F16 | F32)] .counts(&[C::Floats]);
    }
    EXPERIMENTAL = 0x8000 {
        0 EXPERIMENTAL_NOP "ExperimentalNop" Debug NOP[] .since(6, 10);
        1 GET_GROUP_WAVE_INDEX "GetGroupWaveIndex" Wave GET_GROUP_WAVE_INDEX[]
            .since(6, 10).only(GROUPED).wave().needs(F::REQUIRES_GROUP);
        2 GET_GROUP_WAVE_COUNT "GetGroupWaveCount" Wave GET_GROUP_WAVE_COUNT[]
            .since(6, 10).only(GROUPED).wave().needs(F::REQUIRES_GROUP);
        3 CLUSTER_ID "ClusterID" RayTracing CLUSTER_ID[]
            .since(6, 10).only(ANY_HIT | CLOSEST_HIT | LIBRARY);
        4 RAY_QUERY_CANDIDATE_CLUSTER_ID "RayQuery_CandidateClusterID"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 10);
        5 RAY_QUERY_COMMITTED_CLUSTER_ID "RayQuery_CommittedClusterID"
            RayQuery RAY_QUERY_STATE_SCALAR[I32] .since(6, 10);
        6 HIT_OBJECT_CLUSTER_ID "HitObject_ClusterID" Reordering HIT_OBJECT_STATE_SCALAR[I32]
            .since(6, 10).only(TRACING);
        7 TRIANGLE_OBJECT_POSITION "TriangleObjectPosition"
            RayTracing TRIANGLE_OBJECT_POSITION[F32]
            .since(6, 10).only(ANY_HIT | CLOSEST_HIT | LIBRARY);
        8 RAY_QUERY_CANDIDATE_TRIANGLE_OBJECT_POSITION "RayQuery_CandidateTriangleObjectPosition"
            RayQuery RAY_QUERY_CANDIDATE_TRIANGLE_OBJECT_POSITION[F32] .since(6, 10);
        9 RAY_QUERY_COMMITTED_TRIANGLE_OBJECT_POSITION "RayQuery_CommittedTriangleObjectPosition"
            RayQuery RAY_QUERY_COMMITTED_TRIANGLE_OBJECT_POSITION[F32] .since(6, 10);
        10 HIT_OBJECT_TRIANGLE_OBJECT_POSITION "HitObject_TriangleObjectPosition"
            Reordering HIT_OBJECT_TRIANGLE_OBJECT_POSITION[F32] .since(6, 10).only(TRACING);
        11 LINALG_MATRIX_MULTIPLY_ACCUMULATE "LinAlgMatrixMultiplyAccumulate"
            LinearAlgebra LINALG_MATRIX_MULTIPLY_ACCUMULATE[OBJECT, OBJECT, OBJECT, OBJECT]
            .since(6, 10).only(COMPUTE);
        12 LINALG_FILL_MATRIX "LinAlgFillMatrix" LinearAlgebra LINALG_FILL_MATRIX[OBJECT, NUMBERS]
            .since(6, 10).only(COMPUTE);
        13 LINALG_COPY_CONVERT_MATRIX "LinAlgCopyConvertMatrix"
            LinearAlgebra LINALG_COPY_CONVERT_MATRIX[OBJECT, OBJECT] .since(6, 10).only(COMPUTE);
        14 LINALG_MATRIX_LOAD_FROM_DESCRIPTOR "LinAlgMatrixLoadFromDescriptor"
            LinearAlgebra LINALG_MATRIX_LOAD_FROM_DESCRIPTOR[OBJECT] .since(6, 10);
        15 LINALG_MATRIX_LOAD_FROM_MEMORY "LinAlgMatrixLoadFromMemory"
            LinearAlgebra LINALG_MATRIX_LOAD_FROM_MEMORY[OBJECT, NUMBERS]
            .since(6, 10).only(COMPUTE);
        16 LINALG_MATRIX_LENGTH "LinAlgMatrixLength" LinearAlgebra LINALG_MATRIX_LENGTH[OBJECT]
            .since(6, 10).only(COMPUTE);
        17 LINALG_MATRIX_GET_COORDINATE "LinAlgMatrixGetCoordinate"
            LinearAlgebra LINALG_MATRIX_GET_COORDINATE[OBJECT] .since(6, 10).only(COMPUTE);
        18 LINALG_MATRIX_GET_ELEMENT "LinAlgMatrixGetElement"
            LinearAlgebra LINALG_MATRIX_GET_ELEMENT[NUMBERS, OBJECT] .since(6, 10).only(COMPUTE);
        19 LINALG_MATRIX_SET_ELEMENT "LinAlgMatrixSetElement"
            LinearAlgebra LINALG_MATRIX_SET_ELEMENT[OBJECT, OBJECT, NUMBERS]
            .since(6, 10).only(COMPUTE);
        20 LINALG_MATRIX_STORE_TO_DESCRIPTOR "LinAlgMatrixStoreToDescriptor"
            LinearAlgebra LINALG_MATRIX_STORE_TO_DESCRIPTOR[OBJECT] .since(6, 10).only(COMPUTE);
        21 LINALG_MATRIX_STORE_TO_MEMORY "LinAlgMatrixStoreToMemory"
            LinearAlgebra LINALG_MATRIX_STORE_TO_MEMORY[OBJECT, NUMBERS]
            .since(6, 10).only(COMPUTE);
        22 LINALG_MATRIX_QUERY_ACCUMULATOR_LAYOUT "LinAlgMatrixQueryAccumulatorLayout"
            LinearAlgebra LINALG_MATRIX_QUERY_ACCUMULATOR_LAYOUT[] .since(6, 10);
        23 LINALG_MATRIX_MULTIPLY "LinAlgMatrixMultiply"
            LinearAlgebra LINALG_MATRIX_MULTIPLY[OBJECT, OBJECT, OBJECT]
            .since(6, 10).only(COMPUTE);
        24 LINALG_MATRIX_ACCUMULATE "LinAlgMatrixAccumulate"
            LinearAlgebra LINALG_MATRIX_ACCUMULATE[OBJECT, OBJECT, OBJECT]
            .since(6, 10).only(COMPUTE);
        25 LINALG_MAT_VEC_MUL "LinAlgMatVecMul"
            LinearAlgebra LINALG_MAT_VEC_MUL[vector(NUMBERS), OBJECT, vector(NUMBERS)]
            .since(6, 10);
        26 LINALG_MAT_VEC_MUL_ADD "LinAlgMatVecMulAdd"
            LinearAlgebra LINALG_MAT_VEC_MUL_ADD[vector(NUMBERS), OBJECT, vector(NUMBERS), vector(NUMBERS)]
            .since(6, 10);
        27 LINALG_MATRIX_ACCUMULATE_TO_DESCRIPTOR "LinAlgMatrixAccumulateToDescriptor"
            LinearAlgebra LINALG_MATRIX_ACCUMULATE_TO_DESCRIPTOR[OBJECT] .since(6, 10);
        28 LINALG_MATRIX_ACCUMULATE_TO_MEMORY "LinAlgMatrixAccumulateToMemory"
            LinearAlgebra LINALG_MATRIX_ACCUMULATE_TO_MEMORY[OBJECT, NUMBERS]
            .since(6, 10).only(COMPUTE);
        29 LINALG_MATRIX_OUTER_PRODUCT "LinAlgMatrixOuterProduct"
            LinearAlgebra LINALG_MATRIX_OUTER_PRODUCT[OBJECT, vector(NUMBERS), vector(NUMBERS)]
            .since(6, 10);
        30 LINALG_CONVERT "LinAlgConvert"
            LinearAlgebra LINALG_CONVERT[vector(NUMBERS), vector(NUMBERS)] .since(6, 10);
        31 LINALG_VECTOR_ACCUMULATE_TO_DESCRIPTOR "LinAlgVectorAccumulateToDescriptor"
            LinearAlgebra LINALG_VECTOR_ACCUMULATE_TO_DESCRIPTOR[vector(NUMBERS)] .since(6, 10);
        32 RESERVED_E0 "ReservedE0" Reserved RESERVED[];
        33 DEBUG_BREAK "DebugBreak" Debug DEBUG_BREAK[] .since(6, 10);
        34 IS_DEBUGGER_PRESENT "IsDebuggerPresent" Debug IS_DEBUGGER_PRESENT[] .since(6, 10);
    }
}
