//! The table of classes. Each row reads as the declaration of a `dx.op.*` function, less the
//! opcode that comes first in all of them.

use super::{Class, Enumeration, Memory, OpType, Parameter};

const fn values(name: &'static str, values: &'static [&'static str]) -> Enumeration {
    Enumeration { name, values }
}

const SIGNEDNESS: &Enumeration = &values("SignedOpKind", &["Signed", "Unsigned"]);
const WAVE_OP: &Enumeration = &values("WaveOpKind", &["Sum", "Product", "Min", "Max"]);
const WAVE_BIT_OP: &Enumeration = &values("WaveBitOpKind", &["And", "Or", "Xor"]);
const MULTI_PREFIX_OP: &Enumeration = &values(
    "WaveMultiPrefixOpKind",
    &["Sum", "And", "Or", "Xor", "Product"],
);
const QUAD_DIRECTION: &Enumeration = &values(
    "QuadOpKind",
    &["ReadAcrossX", "ReadAcrossY", "ReadAcrossDiagonal"],
);
const QUAD_VOTE_OP: &Enumeration = &values("QuadVoteOpKind", &["Any", "All"]);

macro_rules! classes {
    ($(
        $class:ident = $memory:ident $name:ident(
            $($parameter:ident: $ty:ident $(.$rule:ident($($value:expr)?))?),*
        ) -> $result:ident;
    )*) => {$(
        pub(super) static $class: Class = Class {
            name: stringify!($name),
            memory: Memory::$memory,
            parameters: &[
                $(Parameter::new(stringify!($parameter), OpType::$ty)$(.$rule($($value)?))?),*
            ],
            result: OpType::$result,
        };
    )*};
}

classes! {
    TEMP_REG_LOAD = ReadOnly tempRegLoad(index: I32) -> T;
    TEMP_REG_STORE = Any tempRegStore(index: I32, value: T) -> Void;
    MIN_PREC_X_REG_LOAD = ReadOnly minPrecXRegLoad(
        regIndex: F32Pointer, index: I32, component: I8
    ) -> T;
    MIN_PREC_X_REG_STORE = Any minPrecXRegStore(
        regIndex: F32Pointer, index: I32, component: I8, value: T
    ) -> Void;
    LOAD_INPUT = ReadNone loadInput(
        inputSigId: I32, rowIndex: I32, colIndex: I8, gsVertexAxis: I32
    ) -> T;
    STORE_OUTPUT = Any storeOutput(outputSigId: I32, rowIndex: I32, colIndex: I8, value: T) -> Void;
    UNARY = ReadNone unary(value: T) -> T;
    IS_SPECIAL_FLOAT = ReadNone isSpecialFloat(value: T) -> I1PerLane;
    UNARY_BITS = ReadNone unaryBits(value: T) -> I32PerLane;
    BINARY = ReadNone binary(a: T, b: T) -> T;
    BINARY_WITH_TWO_OUTS = ReadNone binaryWithTwoOuts(a: T, b: T) -> TwoI32;
    BINARY_WITH_CARRY_OR_BORROW = ReadNone binaryWithCarryOrBorrow(a: T, b: T) -> I32WithCarry;
    TERTIARY = ReadNone tertiary(a: T, b: T, c: T) -> T;
    QUATERNARY = ReadNone quaternary(width: T, offset: T, value: T, replacedValue: T) -> T;
    DOT2 = ReadNone dot2(ax: T, ay: T, bx: T, by: T) -> T;
    DOT3 = ReadNone dot3(ax: T, ay: T, az: T, bx: T, by: T, bz: T) -> T;
    DOT4 = ReadNone dot4(ax: T, ay: T, az: T, aw: T, bx: T, by: T, bz: T, bw: T) -> T;
    CREATE_HANDLE = ReadOnly createHandle(
        resourceClass: I8.constant(), rangeId: I32.constant(), index: I32,
        nonUniformIndex: I1.constant()
    ) -> Handle;
    CBUFFER_LOAD = ReadOnly cbufferLoad(
        handle: Handle, byteOffset: I32, alignment: I32.constant()
    ) -> T;
    CBUFFER_LOAD_LEGACY = ReadOnly cbufferLoadLegacy(handle: Handle, regIndex: I32) -> CBufRet;
    SAMPLE = ReadOnly sample(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, offset2: I32, clamp: F32
    ) -> ResRet;
    SAMPLE_BIAS = ReadOnly sampleBias(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, offset2: I32, bias: F32, clamp: F32
    ) -> ResRet;
    SAMPLE_LEVEL = ReadOnly sampleLevel(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, offset2: I32, LOD: F32
    ) -> ResRet;
    SAMPLE_GRAD = ReadOnly sampleGrad(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, offset2: I32, ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32,
        ddy1: F32, ddy2: F32, clamp: F32
    ) -> ResRet;
    SAMPLE_CMP = ReadOnly sampleCmp(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, offset2: I32, compareValue: F32, clamp: F32
    ) -> ResRet;
    SAMPLE_CMP_LEVEL_ZERO = ReadOnly sampleCmpLevelZero(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, offset2: I32, compareValue: F32
    ) -> ResRet;
    TEXTURE_LOAD = ReadOnly textureLoad(
        srv: Handle, mipLevelOrSampleCount: I32, coord0: I32, coord1: I32, coord2: I32,
        offset0: I32, offset1: I32, offset2: I32
    ) -> ResRet;
    TEXTURE_STORE = Any textureStore(
        srv: Handle, coord0: I32, coord1: I32, coord2: I32, value0: T, value1: T, value2: T,
        value3: T, mask: I8
    ) -> Void;
    BUFFER_LOAD = ReadOnly bufferLoad(srv: Handle, index: I32, wot: I32) -> ResRet;
    BUFFER_STORE = Any bufferStore(
        uav: Handle, coord0: I32, coord1: I32, value0: T, value1: T, value2: T, value3: T, mask: I8
    ) -> Void;
    BUFFER_UPDATE_COUNTER = Any bufferUpdateCounter(uav: Handle, inc: I8) -> I32;
    CHECK_ACCESS_FULLY_MAPPED = ReadOnly checkAccessFullyMapped(status: T) -> I1;
    GET_DIMENSIONS = ReadOnly getDimensions(handle: Handle, mipLevel: I32) -> Dimensions;
    TEXTURE_GATHER = ReadOnly textureGather(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, channel: I32
    ) -> ResRet;
    TEXTURE_GATHER_CMP = ReadOnly textureGatherCmp(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, channel: I32, compareValue: F32
    ) -> ResRet;
    TEXTURE_2DMS_GET_SAMPLE_POSITION = ReadOnly texture2DMSGetSamplePosition(
        srv: Handle, index: I32
    ) -> SamplePos;
    RENDER_TARGET_GET_SAMPLE_POSITION = ReadOnly renderTargetGetSamplePosition(
        index: I32
    ) -> SamplePos;
    RENDER_TARGET_GET_SAMPLE_COUNT = ReadOnly renderTargetGetSampleCount() -> I32;
    ATOMIC_BIN_OP = Any atomicBinOp(
        handle: Handle, atomicOp: I32, offset0: I32, offset1: I32, offset2: I32, newValue: T
    ) -> T;
    ATOMIC_COMPARE_EXCHANGE = Any atomicCompareExchange(
        handle: Handle, offset0: I32, offset1: I32, offset2: I32, compareValue: T, newValue: T
    ) -> T;
    BARRIER = NoDuplicate barrier(barrierMode: I32.constant()) -> Void;
    CALCULATE_LOD = ReadOnly calculateLOD(
        handle: Handle, sampler: Handle, coord0: T, coord1: T, coord2: T, clamped: I1
    ) -> F32;
    DISCARD = Any discard(condition: I1) -> Void;
    EVAL_SNAPPED = ReadNone evalSnapped(
        inputSigId: I32, inputRowIndex: I32, inputColIndex: I8, offsetX: I32, offsetY: I32
    ) -> T;
    EVAL_SAMPLE_INDEX = ReadNone evalSampleIndex(
        inputSigId: I32, inputRowIndex: I32, inputColIndex: I8, sampleIndex: I32
    ) -> T;
    EVAL_CENTROID = ReadNone evalCentroid(
        inputSigId: I32, inputRowIndex: I32, inputColIndex: I8
    ) -> T;
    SAMPLE_INDEX = ReadNone sampleIndex() -> T;
    COVERAGE = ReadNone coverage() -> T;
    INNER_COVERAGE = ReadNone innerCoverage() -> T;
    THREAD_ID = ReadNone threadId(component: I32) -> T;
    GROUP_ID = ReadNone groupId(component: I32) -> T;
    THREAD_ID_IN_GROUP = ReadNone threadIdInGroup(component: I32) -> T;
    FLATTENED_THREAD_ID_IN_GROUP = ReadNone flattenedThreadIdInGroup() -> T;
    EMIT_STREAM = Any emitStream(streamId: I8) -> Void;
    CUT_STREAM = Any cutStream(streamId: I8) -> Void;
    EMIT_THEN_CUT_STREAM = Any emitThenCutStream(streamId: I8) -> Void;
    GS_INSTANCE_ID = ReadNone gsInstanceID() -> T;
    MAKE_DOUBLE = ReadNone makeDouble(lo: I32, hi: I32) -> T;
    SPLIT_DOUBLE = ReadNone splitDouble(value: T) -> SplitDouble;
    LOAD_OUTPUT_CONTROL_POINT = ReadNone loadOutputControlPoint(
        inputSigId: I32, row: I32, col: I8, index: I32
    ) -> T;
    LOAD_PATCH_CONSTANT = ReadNone loadPatchConstant(inputSigId: I32, row: I32, col: I8) -> T;
    DOMAIN_LOCATION = ReadNone domainLocation(component: I8.constant()) -> T;
    STORE_PATCH_CONSTANT = Any storePatchConstant(
        outputSigID: I32, row: I32, col: I8, value: T
    ) -> Void;
    OUTPUT_CONTROL_POINT_ID = ReadNone outputControlPointID() -> T;
    PRIMITIVE_ID = ReadNone primitiveID() -> T;
    CYCLE_COUNTER_LEGACY = Any cycleCounterLegacy() -> TwoI32;
    WAVE_IS_FIRST_LANE = Any waveIsFirstLane() -> I1;
    WAVE_GET_LANE_INDEX = ReadOnly waveGetLaneIndex() -> I32;
    WAVE_GET_LANE_COUNT = ReadNone waveGetLaneCount() -> I32;
    WAVE_ANY_TRUE = Any waveAnyTrue(cond: I1) -> I1;
    WAVE_ALL_TRUE = Any waveAllTrue(cond: I1) -> I1;
    WAVE_ACTIVE_ALL_EQUAL = Any waveActiveAllEqual(value: T) -> I1PerLane;
    WAVE_ACTIVE_BALLOT = Any waveActiveBallot(cond: I1) -> FourI32;
    WAVE_READ_LANE_AT = Any waveReadLaneAt(value: T, lane: I32) -> T;
    WAVE_READ_LANE_FIRST = Any waveReadLaneFirst(value: T) -> T;
    WAVE_ACTIVE_OP = Any waveActiveOp(
        value: T, op: I8.one_of(WAVE_OP), sop: I8.one_of(SIGNEDNESS)
    ) -> T;
    WAVE_ACTIVE_BIT = Any waveActiveBit(value: T, op: I8.one_of(WAVE_BIT_OP)) -> T;
    WAVE_PREFIX_OP = Any wavePrefixOp(
        value: T, op: I8.one_of(WAVE_OP), sop: I8.one_of(SIGNEDNESS)
    ) -> T;
    QUAD_READ_LANE_AT = Any quadReadLaneAt(value: T, quadLane: I32.at_most(3)) -> T;
    QUAD_OP = Any quadOp(value: T, op: I8.one_of(QUAD_DIRECTION)) -> T;
    BITCAST_I16_TO_F16 = ReadNone bitcastI16toF16(value: I16) -> F16;
    BITCAST_F16_TO_I16 = ReadNone bitcastF16toI16(value: F16) -> I16;
    BITCAST_I32_TO_F32 = ReadNone bitcastI32toF32(value: I32) -> F32;
    BITCAST_F32_TO_I32 = ReadNone bitcastF32toI32(value: F32) -> I32;
    BITCAST_I64_TO_F64 = ReadNone bitcastI64toF64(value: I64) -> F64;
    BITCAST_F64_TO_I64 = ReadNone bitcastF64toI64(value: F64) -> I64;
    LEGACY_F32_TO_F16 = ReadNone legacyF32ToF16(value: F32) -> I32;
    LEGACY_F16_TO_F32 = ReadNone legacyF16ToF32(value: I32) -> F32;
    LEGACY_DOUBLE_TO_FLOAT = ReadNone legacyDoubleToFloat(value: F64) -> F32;
    LEGACY_DOUBLE_TO_SINT32 = ReadNone legacyDoubleToSInt32(value: F64) -> I32;
    LEGACY_DOUBLE_TO_UINT32 = ReadNone legacyDoubleToUInt32(value: F64) -> I32;
    WAVE_ALL_OP = Any waveAllOp(value: I1) -> I32;
    WAVE_PREFIX_BIT_COUNT = Any wavePrefixOp(value: I1) -> I32;
    ATTRIBUTE_AT_VERTEX = ReadNone attributeAtVertex(
        inputSigId: I32, inputRowIndex: I32, inputColIndex: I8, VertexID: I8
    ) -> T;
    VIEW_ID = ReadNone viewID() -> T;
    RAW_BUFFER_LOAD = ReadOnly rawBufferLoad(
        srv: Handle, index: I32, elementOffset: I32, mask: I8.constant(), alignment: I32.constant()
    ) -> ResRet;
    RAW_BUFFER_STORE = Any rawBufferStore(
        uav: Handle, index: I32, elementOffset: I32, value0: T, value1: T, value2: T, value3: T,
        mask: I8.constant(), alignment: I32.constant()
    ) -> Void;
    INSTANCE_ID = ReadNone instanceID() -> T;
    INSTANCE_INDEX = ReadNone instanceIndex() -> T;
    HIT_KIND = ReadNone hitKind() -> T;
    RAY_FLAGS = ReadNone rayFlags() -> T;
    DISPATCH_RAYS_INDEX = ReadNone dispatchRaysIndex(col: I8) -> T;
    DISPATCH_RAYS_DIMENSIONS = ReadNone dispatchRaysDimensions(col: I8) -> T;
    WORLD_RAY_ORIGIN = ReadNone worldRayOrigin(col: I8) -> T;
    WORLD_RAY_DIRECTION = ReadNone worldRayDirection(col: I8) -> T;
    OBJECT_RAY_ORIGIN = ReadNone objectRayOrigin(col: I8) -> T;
    OBJECT_RAY_DIRECTION = ReadNone objectRayDirection(col: I8) -> T;
    OBJECT_TO_WORLD = ReadNone objectToWorld(row: I32, col: I8) -> T;
    WORLD_TO_OBJECT = ReadNone worldToObject(row: I32, col: I8) -> T;
    RAY_TMIN = ReadNone rayTMin() -> T;
    RAY_TCURRENT = ReadOnly rayTCurrent() -> T;
    IGNORE_HIT = NoReturn ignoreHit() -> Void;
    ACCEPT_HIT_AND_END_SEARCH = NoReturn acceptHitAndEndSearch() -> Void;
    TRACE_RAY = Any traceRay(
        AccelerationStructure: Handle, RayFlags: I32, InstanceInclusionMask: I32,
        RayContributionToHitGroupIndex: I32, MultiplierForGeometryContributionToShaderIndex: I32,
        MissShaderIndex: I32, Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32,
        Direction_X: F32, Direction_Y: F32, Direction_Z: F32, TMax: F32, payload: T
    ) -> Void;
    REPORT_HIT = Any reportHit(THit: F32, HitKind: I32, Attributes: T) -> I1;
    CALL_SHADER = Any callShader(ShaderIndex: I32, Parameter: T) -> Void;
    CREATE_HANDLE_FOR_LIB = ReadOnly createHandleForLib(Resource: T) -> Handle;
    PRIMITIVE_INDEX = ReadNone primitiveIndex() -> T;
    DOT2_ADD_HALF = ReadNone dot2AddHalf(acc: T, ax: F16, ay: F16, bx: F16, by: F16) -> T;
    DOT4_ADD_PACKED = ReadNone dot4AddPacked(acc: T, a: I32, b: I32) -> T;
    WAVE_MATCH = Any waveMatch(value: T) -> FourI32;
    WAVE_MULTI_PREFIX_OP = Any waveMultiPrefixOp(
        value: T, mask0: I32, mask1: I32, mask2: I32, mask3: I32, op: I8.one_of(MULTI_PREFIX_OP),
        sop: I8.one_of(SIGNEDNESS)
    ) -> T;
    WAVE_MULTI_PREFIX_BIT_COUNT = Any waveMultiPrefixBitCount(
        value: I1, mask0: I32, mask1: I32, mask2: I32, mask3: I32
    ) -> I32;
    SET_MESH_OUTPUT_COUNTS = Any setMeshOutputCounts(numVertices: I32, numPrimitives: I32) -> Void;
    EMIT_INDICES = Any emitIndices(
        PrimitiveIndex: I32, VertexIndex0: I32, VertexIndex1: I32, VertexIndex2: I32
    ) -> Void;
    GET_MESH_PAYLOAD = ReadOnly getMeshPayload() -> T;
    STORE_VERTEX_OUTPUT = Any storeVertexOutput(
        outputSigId: I32, rowIndex: I32, colIndex: I8, value: T, vertexIndex: I32
    ) -> Void;
    STORE_PRIMITIVE_OUTPUT = Any storePrimitiveOutput(
        outputSigId: I32, rowIndex: I32, colIndex: I8, value: T, primitiveIndex: I32
    ) -> Void;
    DISPATCH_MESH = Any dispatchMesh(
        threadGroupCountX: I32, threadGroupCountY: I32, threadGroupCountZ: I32, payload: T
    ) -> Void;
    WRITE_SAMPLER_FEEDBACK = Any writeSamplerFeedback(
        feedbackTex: Handle, sampledTex: Handle, sampler: Handle, c0: F32, c1: F32, c2: F32,
        c3: F32, clamp: F32
    ) -> Void;
    WRITE_SAMPLER_FEEDBACK_BIAS = Any writeSamplerFeedbackBias(
        feedbackTex: Handle, sampledTex: Handle, sampler: Handle, c0: F32, c1: F32, c2: F32,
        c3: F32, bias: F32, clamp: F32
    ) -> Void;
    WRITE_SAMPLER_FEEDBACK_LEVEL = Any writeSamplerFeedbackLevel(
        feedbackTex: Handle, sampledTex: Handle, sampler: Handle, c0: F32, c1: F32, c2: F32,
        c3: F32, lod: F32
    ) -> Void;
    WRITE_SAMPLER_FEEDBACK_GRAD = Any writeSamplerFeedbackGrad(
        feedbackTex: Handle, sampledTex: Handle, sampler: Handle, c0: F32, c1: F32, c2: F32,
        c3: F32, ddx0: F32, ddx1: F32, ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32
    ) -> Void;
    ALLOCATE_RAY_QUERY = Any allocateRayQuery(constRayFlags: I32.constant()) -> I32;
    RAY_QUERY_TRACE_RAY_INLINE = Any rayQuery_TraceRayInline(
        rayQueryHandle: I32, accelerationStructure: Handle, rayFlags: I32,
        instanceInclusionMask: I32, origin_X: F32, origin_Y: F32, origin_Z: F32, tMin: F32,
        direction_X: F32, direction_Y: F32, direction_Z: F32, tMax: F32
    ) -> Void;
    RAY_QUERY_PROCEED = Any rayQuery_Proceed(rayQueryHandle: I32) -> T;
    RAY_QUERY_ABORT = Any rayQuery_Abort(rayQueryHandle: I32) -> Void;
    RAY_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT = Any rayQuery_CommitNonOpaqueTriangleHit(
        rayQueryHandle: I32
    ) -> Void;
    RAY_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT = Any rayQuery_CommitProceduralPrimitiveHit(
        rayQueryHandle: I32, t: F32
    ) -> Void;
    RAY_QUERY_STATE_SCALAR = ReadOnly rayQuery_StateScalar(rayQueryHandle: I32) -> T;
    RAY_QUERY_STATE_MATRIX = ReadOnly rayQuery_StateMatrix(
        rayQueryHandle: I32, row: I32, col: I8
    ) -> T;
    RAY_QUERY_STATE_VECTOR = ReadOnly rayQuery_StateVector(
        rayQueryHandle: I32, component: I8.constant()
    ) -> T;
    GEOMETRY_INDEX = ReadNone geometryIndex() -> T;
    ANNOTATE_HANDLE = ReadNone annotateHandle(
        res: Handle, props: ResourceProperties.constant()
    ) -> Handle;
    CREATE_HANDLE_FROM_BINDING = ReadNone createHandleFromBinding(
        bind: ResBind.constant(), index: I32, nonUniformIndex: I1.constant()
    ) -> Handle;
    CREATE_HANDLE_FROM_HEAP = ReadNone createHandleFromHeap(
        index: I32, samplerHeap: I1.constant(), nonUniformIndex: I1.constant()
    ) -> Handle;
    UNPACK_4X8 = ReadNone unpack4x8(unpackMode: I8, pk: I32) -> FourT;
    PACK_4X8 = ReadNone pack4x8(packMode: I8, x: T, y: T, z: T, w: T) -> I32;
    IS_HELPER_LANE = ReadOnly isHelperLane() -> T;
    QUAD_VOTE = Any quadVote(cond: I1, op: I8.one_of(QUAD_VOTE_OP)) -> I1PerLane;
    TEXTURE_GATHER_RAW = ReadOnly textureGatherRaw(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32
    ) -> ResRet;
    SAMPLE_CMP_LEVEL = ReadOnly sampleCmpLevel(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, offset2: I32, compareValue: F32, lod: F32
    ) -> ResRet;
    TEXTURE_STORE_SAMPLE = Any textureStoreSample(
        srv: Handle, coord0: I32, coord1: I32, coord2: I32, value0: T, value1: T, value2: T,
        value3: T, mask: I8.constant(), sampleIdx: I32
    ) -> Void;
    RESERVED = Any reserved() -> Void;
    ALLOCATE_NODE_OUTPUT_RECORDS = Any allocateNodeOutputRecords(
        output: NodeHandle, numRecords: I32, perThread: I1.constant()
    ) -> NodeRecordHandle;
    GET_NODE_RECORD_PTR = ReadNone getNodeRecordPtr(
        recordhandle: NodeRecordHandle, arrayIndex: I32
    ) -> T;
    INCREMENT_OUTPUT_COUNT = Any incrementOutputCount(
        output: NodeHandle, count: I32, perThread: I1.constant()
    ) -> Void;
    OUTPUT_COMPLETE = Any outputComplete(output: NodeRecordHandle) -> Void;
    GET_INPUT_RECORD_COUNT = ReadOnly getInputRecordCount(input: NodeRecordHandle) -> I32;
    FINISHED_CROSS_GROUP_SHARING = Any finishedCrossGroupSharing(input: NodeRecordHandle) -> I1;
    BARRIER_BY_MEMORY_TYPE = NoDuplicate barrierByMemoryType(
        MemoryTypeFlags: I32.constant(), SemanticFlags: I32.constant()
    ) -> Void;
    BARRIER_BY_MEMORY_HANDLE = NoDuplicate barrierByMemoryHandle(
        object: Handle, SemanticFlags: I32.constant()
    ) -> Void;
    BARRIER_BY_NODE_RECORD_HANDLE = NoDuplicate barrierByNodeRecordHandle(
        object: NodeRecordHandle, SemanticFlags: I32.constant()
    ) -> Void;
    CREATE_NODE_OUTPUT_HANDLE = ReadNone createNodeOutputHandle(
        MetadataIdx: I32.constant()
    ) -> NodeHandle;
    INDEX_NODE_HANDLE = ReadNone indexNodeHandle(
        NodeOutputHandle: NodeHandle, ArrayIndex: I32
    ) -> NodeHandle;
    ANNOTATE_NODE_HANDLE = ReadNone annotateNodeHandle(
        node: NodeHandle, props: NodeInfo.constant()
    ) -> NodeHandle;
    CREATE_NODE_INPUT_RECORD_HANDLE = ReadNone createNodeInputRecordHandle(
        MetadataIdx: I32.constant()
    ) -> NodeRecordHandle;
    ANNOTATE_NODE_RECORD_HANDLE = ReadNone annotateNodeRecordHandle(
        noderecord: NodeRecordHandle, props: NodeRecordInfo.constant()
    ) -> NodeRecordHandle;
    NODE_OUTPUT_IS_VALID = ReadOnly nodeOutputIsValid(output: NodeHandle) -> I1;
    GET_REMAINING_RECURSION_LEVELS = ReadOnly getRemainingRecursionLevels() -> I32;
    SAMPLE_CMP_GRAD = ReadOnly sampleCmpGrad(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, offset2: I32, compareValue: F32, ddx0: F32, ddx1: F32,
        ddx2: F32, ddy0: F32, ddy1: F32, ddy2: F32, clamp: F32
    ) -> ResRet;
    SAMPLE_CMP_BIAS = ReadOnly sampleCmpBias(
        srv: Handle, sampler: Handle, coord0: F32, coord1: F32, coord2: F32, coord3: F32,
        offset0: I32, offset1: I32, offset2: I32, compareValue: F32, bias: F32, clamp: F32
    ) -> ResRet;
    START_VERTEX_LOCATION = ReadNone startVertexLocation() -> T;
    START_INSTANCE_LOCATION = ReadNone startInstanceLocation() -> T;
    ALLOCATE_RAY_QUERY2 = Any allocateRayQuery2(
        constRayFlags: I32.constant(), constRayQueryFlags: I32.constant()
    ) -> I32;
    HIT_OBJECT_TRACE_RAY = Any hitObject_TraceRay(
        accelerationStructure: Handle, rayFlags: I32, instanceInclusionMask: I32,
        rayContributionToHitGroupIndex: I32, multiplierForGeometryContributionToHitGroupIndex: I32,
        missShaderIndex: I32, Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32,
        Direction_X: F32, Direction_Y: F32, Direction_Z: F32, TMax: F32, payload: T
    ) -> HitObject;
    HIT_OBJECT_FROM_RAY_QUERY = ReadOnly hitObject_FromRayQuery(rayQueryHandle: I32) -> HitObject;
    HIT_OBJECT_FROM_RAY_QUERY_WITH_ATTRS = ReadOnly hitObject_FromRayQueryWithAttrs(
        rayQueryHandle: I32, HitKind: I32, CommittedAttribs: T
    ) -> HitObject;
    HIT_OBJECT_MAKE_MISS = ReadNone hitObject_MakeMiss(
        RayFlags: I32, MissShaderIndex: I32, Origin_X: F32, Origin_Y: F32, Origin_Z: F32, TMin: F32,
        Direction_X: F32, Direction_Y: F32, Direction_Z: F32, TMax: F32
    ) -> HitObject;
    HIT_OBJECT_MAKE_NOP = ReadNone hitObject_MakeNop() -> HitObject;
    HIT_OBJECT_INVOKE = Any hitObject_Invoke(hitObject: HitObject, payload: T) -> Void;
    MAYBE_REORDER_THREAD = Any maybeReorderThread(
        hitObject: HitObject, coherenceHint: I32, numCoherenceHintBitsFromLSB: I32
    ) -> Void;
    HIT_OBJECT_STATE_SCALAR = ReadNone hitObject_StateScalar(hitObject: HitObject) -> T;
    HIT_OBJECT_STATE_VECTOR = ReadNone hitObject_StateVector(
        hitObject: HitObject, component: I32.constant()
    ) -> T;
    HIT_OBJECT_STATE_MATRIX = ReadNone hitObject_StateMatrix(
        hitObject: HitObject, row: I32.constant(), col: I32.constant()
    ) -> T;
    HIT_OBJECT_SET_SHADER_TABLE_INDEX = ReadNone hitObject_SetShaderTableIndex(
        hitObject: HitObject, shaderTableIndex: I32
    ) -> HitObject;
    HIT_OBJECT_LOAD_LOCAL_ROOT_TABLE_CONSTANT = ReadOnly hitObject_LoadLocalRootTableConstant(
        hitObject: HitObject, offset: I32
    ) -> I32;
    HIT_OBJECT_ATTRIBUTES = ArgMemOnly hitObject_Attributes(
        hitObject: HitObject, attributes: T
    ) -> Void;
    RAW_BUFFER_VECTOR_LOAD = ReadOnly rawBufferVectorLoad(
        buf: Handle, index: I32, elementOffset: I32, alignment: I32.constant()
    ) -> ResRet;
    RAW_BUFFER_VECTOR_STORE = Any rawBufferVectorStore(
        uav: Handle, index: I32, elementOffset: I32, value0: T, alignment: I32.constant()
    ) -> Void;
    VECTOR_REDUCE = ReadNone vectorReduce(a: T) -> ElementOfT;
    DOT = ReadNone dot(a: T, b: T) -> ElementOfT;
    NOP = ReadNone nop() -> Void;
    GET_GROUP_WAVE_INDEX = ReadNone getGroupWaveIndex() -> I32;
    GET_GROUP_WAVE_COUNT = ReadNone getGroupWaveCount() -> I32;
    CLUSTER_ID = ReadNone clusterID() -> I32;
    TRIANGLE_OBJECT_POSITION = ReadNone triangleObjectPosition() -> NineT;
    RAY_QUERY_CANDIDATE_TRIANGLE_OBJECT_POSITION = ReadOnly rayQuery_CandidateTriangleObjectPosition(
        rayQueryHandle: I32
    ) -> NineT;
    RAY_QUERY_COMMITTED_TRIANGLE_OBJECT_POSITION = ReadOnly rayQuery_CommittedTriangleObjectPosition(
        rayQueryHandle: I32
    ) -> NineT;
    HIT_OBJECT_TRIANGLE_OBJECT_POSITION = ReadNone hitObject_TriangleObjectPosition(
        hitObject: HitObject
    ) -> NineT;
    LINALG_MATRIX_MULTIPLY_ACCUMULATE = Any linAlgMatrixMultiplyAccumulate(
        matrixA: T1, matrixB: T2, matrixC: T3
    ) -> T;
    LINALG_FILL_MATRIX = Any linAlgFillMatrix(value: T1) -> T;
    LINALG_COPY_CONVERT_MATRIX = Any linAlgCopyConvertMatrix(srcMatrix: T1, transpose: I1) -> T;
    LINALG_MATRIX_LOAD_FROM_DESCRIPTOR = Any linAlgMatrixLoadFromDescriptor(
        handle: Handle, offset: I32, stride: I32, layout: I32, align: I32
    ) -> T;
    LINALG_MATRIX_LOAD_FROM_MEMORY = Any linAlgMatrixLoadFromMemory(
        memory: SharedT1, offset: I32, stride: I32, layout: I32
    ) -> T;
    LINALG_MATRIX_LENGTH = Any linAlgMatrixLength(matrix: T) -> I32;
    LINALG_MATRIX_GET_COORDINATE = Any linAlgMatrixGetCoordinate(
        matrix: T, threadLocalIndex: I32
    ) -> I32Pair;
    LINALG_MATRIX_GET_ELEMENT = Any linAlgMatrixGetElement(matrix: T1, threadLocalIndex: I32) -> T;
    LINALG_MATRIX_SET_ELEMENT = Any linAlgMatrixSetElement(
        matrix: T1, threadLocalIndex: I32, value: T2
    ) -> T;
    LINALG_MATRIX_STORE_TO_DESCRIPTOR = Any linAlgMatrixStoreToDescriptor(
        matrix: T, handle: Handle, offset: I32, stride: I32, layout: I32, align: I32
    ) -> Void;
    LINALG_MATRIX_STORE_TO_MEMORY = Any linAlgMatrixStoreToMemory(
        matrix: T, memory: SharedT1, offset: I32, stride: I32, layout: I32
    ) -> Void;
    LINALG_MATRIX_QUERY_ACCUMULATOR_LAYOUT = Any linAlgMatrixQueryAccumulatorLayout() -> I32;
    LINALG_MATRIX_MULTIPLY = Any linAlgMatrixMultiply(matrixA: T1, matrixB: T2) -> T;
    LINALG_MATRIX_ACCUMULATE = Any linAlgMatrixAccumulate(matrixLHS: T1, matrixRHS: T2) -> T;
    LINALG_MAT_VEC_MUL = Any linAlgMatVecMul(
        matrix: T1, isOutputSigned: I1, inputVector: T2, interpretation: I32
    ) -> T;
    LINALG_MAT_VEC_MUL_ADD = Any linAlgMatVecMulAdd(
        matrix: T1, isOutputSigned: I1, inputVector: T2, inputInterpretation: I32, biasVector: T3,
        biasInterpretation: I32
    ) -> T;
    LINALG_MATRIX_ACCUMULATE_TO_DESCRIPTOR = Any linAlgMatrixAccumulateToDescriptor(
        matrix: T, handle: Handle, offset: I32, stride: I32, layout: I32, align: I32
    ) -> Void;
    LINALG_MATRIX_ACCUMULATE_TO_MEMORY = Any linAlgMatrixAccumulateToMemory(
        matrix: T, memory: SharedT1, offset: I32, stride: I32, layout: I32
    ) -> Void;
    LINALG_MATRIX_OUTER_PRODUCT = Any linAlgMatrixOuterProduct(vectorA: T1, vectorB: T2) -> T;
    LINALG_CONVERT = Any linAlgConvert(
        inputVector: T1, inputInterpretation: I32, outputInterpretation: I32
    ) -> T;
    LINALG_VECTOR_ACCUMULATE_TO_DESCRIPTOR = Any linAlgVectorAccumulateToDescriptor(
        vector: T, handle: Handle, offset: I32, align: I32
    ) -> Void;
    DEBUG_BREAK = NoDuplicate debugBreak() -> Void;
    IS_DEBUGGER_PRESENT = ReadOnly isDebuggerPresent() -> I1;
}
