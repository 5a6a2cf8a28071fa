//! The table of classes. Each row reads as the declaration of a `dx.op.*` function, less the
//! opcode that comes first in all of them.
//!
//! A row starts with the class's constant and the name of its typed view. A parameter is written
//! `accessor: Type`, or `accessor(name): Type` where DXC's name for it differs, and a group of
//! parameters `accessor[name name]: Type`.

use super::class::{Group, Span};
use super::selectors::*;
use super::typed::classes;
use super::{Class, Memory, OpCall, OpType, Operand, Operands, Parameter};

classes! {
    TEMP_REG_LOAD TempRegLoad = ReadOnly tempRegLoad(index: I32) -> T;
    TEMP_REG_STORE TempRegStore = Any tempRegStore(index: I32, value: T) -> Void;
    MIN_PREC_X_REG_LOAD MinPrecXRegLoad = ReadOnly minPrecXRegLoad(
        reg_index(regIndex): F32Pointer, index: I32, component: I8
    ) -> T;
    MIN_PREC_X_REG_STORE MinPrecXRegStore = Any minPrecXRegStore(
        reg_index(regIndex): F32Pointer, index: I32, component: I8, value: T
    ) -> Void;
    LOAD_INPUT LoadInput = ReadNone loadInput(
        element_id(inputSigId): I32, row(rowIndex): I32, column(colIndex): I8,
        vertex(gsVertexAxis): I32
    ) -> T;
    STORE_OUTPUT StoreOutput = Any storeOutput(
        element_id(outputSigId): I32, row(rowIndex): I32, column(colIndex): I8, value: T
    ) -> Void;
    UNARY Unary = ReadNone unary(value: T) -> T;
    IS_SPECIAL_FLOAT IsSpecialFloat = ReadNone isSpecialFloat(value: T) -> I1PerLane;
    UNARY_BITS UnaryBits = ReadNone unaryBits(value: T) -> I32PerLane;
    BINARY Binary = ReadNone binary(a: T, b: T) -> T;
    BINARY_WITH_TWO_OUTS BinaryWithTwoOuts = ReadNone binaryWithTwoOuts(a: T, b: T) -> TwoI32;
    BINARY_WITH_CARRY_OR_BORROW BinaryWithCarryOrBorrow = ReadNone binaryWithCarryOrBorrow(
        a: T, b: T
    ) -> I32WithCarry;
    TERTIARY Tertiary = ReadNone tertiary(a: T, b: T, c: T) -> T;
    QUATERNARY Quaternary = ReadNone quaternary(
        width: T, offset: T, value: T, replaced_value(replacedValue): T
    ) -> T;
    DOT2 Dot2 = ReadNone dot2(a[ax ay]: T, b[bx by]: T) -> T;
    DOT3 Dot3 = ReadNone dot3(a[ax ay az]: T, b[bx by bz]: T) -> T;
    DOT4 Dot4 = ReadNone dot4(a[ax ay az aw]: T, b[bx by bz bw]: T) -> T;
    CREATE_HANDLE CreateHandle = ReadOnly createHandle(
        resource_class(resourceClass): I8.constant(), range_id(rangeId): I32.constant(), index: I32,
        non_uniform(nonUniformIndex): I1.constant()
    ) -> Handle;
    CBUFFER_LOAD CBufferLoad = ReadOnly cbufferLoad(
        handle: Handle, byte_offset(byteOffset): I32, alignment: I32.constant()
    ) -> T;
    CBUFFER_LOAD_LEGACY CBufferLoadLegacy = ReadOnly cbufferLoadLegacy(
        handle: Handle, row(regIndex): I32
    ) -> CBufRet;
    SAMPLE Sample = ReadOnly sample(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1 offset2]: I32, clamp: F32
    ) -> ResRet;
    SAMPLE_BIAS SampleBias = ReadOnly sampleBias(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1 offset2]: I32, bias: F32, clamp: F32
    ) -> ResRet;
    SAMPLE_LEVEL SampleLevel = ReadOnly sampleLevel(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1 offset2]: I32, lod(LOD): F32
    ) -> ResRet;
    SAMPLE_GRAD SampleGrad = ReadOnly sampleGrad(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1 offset2]: I32, ddx[ddx0 ddx1 ddx2]: F32, ddy[ddy0 ddy1 ddy2]: F32,
        clamp: F32
    ) -> ResRet;
    SAMPLE_CMP SampleCmp = ReadOnly sampleCmp(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1 offset2]: I32, compare_value(compareValue): F32, clamp: F32
    ) -> ResRet;
    SAMPLE_CMP_LEVEL_ZERO SampleCmpLevelZero = ReadOnly sampleCmpLevelZero(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1 offset2]: I32, compare_value(compareValue): F32
    ) -> ResRet;
    TEXTURE_LOAD TextureLoad = ReadOnly textureLoad(
        handle(srv): Handle, mip_level_or_sample(mipLevelOrSampleCount): I32,
        coordinates[coord0 coord1 coord2]: I32, offsets[offset0 offset1 offset2]: I32
    ) -> ResRet;
    TEXTURE_STORE TextureStore = Any textureStore(
        handle(srv): Handle, coordinates[coord0 coord1 coord2]: I32,
        values[value0 value1 value2 value3]: T, mask: I8
    ) -> Void;
    BUFFER_LOAD BufferLoad = ReadOnly bufferLoad(
        handle(srv): Handle, index: I32, element_offset(wot): I32
    ) -> ResRet;
    BUFFER_STORE BufferStore = Any bufferStore(
        handle(uav): Handle, index(coord0): I32, element_offset(coord1): I32,
        values[value0 value1 value2 value3]: T, mask: I8
    ) -> Void;
    BUFFER_UPDATE_COUNTER BufferUpdateCounter = Any bufferUpdateCounter(
        handle(uav): Handle, increment(inc): I8
    ) -> I32;
    CHECK_ACCESS_FULLY_MAPPED CheckAccessFullyMapped = ReadOnly checkAccessFullyMapped(
        status: T
    ) -> I1;
    GET_DIMENSIONS GetDimensions = ReadOnly getDimensions(
        handle: Handle, mip_level(mipLevel): I32
    ) -> Dimensions;
    TEXTURE_GATHER TextureGather = ReadOnly textureGather(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1]: I32, channel: I32
    ) -> ResRet;
    TEXTURE_GATHER_CMP TextureGatherCmp = ReadOnly textureGatherCmp(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1]: I32, channel: I32, compare_value(compareValue): F32
    ) -> ResRet;
    TEXTURE_2DMS_GET_SAMPLE_POSITION Texture2DMSGetSamplePosition =
        ReadOnly texture2DMSGetSamplePosition(handle(srv): Handle, index: I32) -> SamplePos;
    RENDER_TARGET_GET_SAMPLE_POSITION RenderTargetGetSamplePosition =
        ReadOnly renderTargetGetSamplePosition(index: I32) -> SamplePos;
    RENDER_TARGET_GET_SAMPLE_COUNT RenderTargetGetSampleCount =
        ReadOnly renderTargetGetSampleCount() -> I32;
    ATOMIC_BIN_OP AtomicBinOp = Any atomicBinOp(
        handle: Handle, op(atomicOp): I32, coordinates[offset0 offset1 offset2]: I32,
        new_value(newValue): T
    ) -> T;
    ATOMIC_COMPARE_EXCHANGE AtomicCompareExchange = Any atomicCompareExchange(
        handle: Handle, coordinates[offset0 offset1 offset2]: I32, compare_value(compareValue): T,
        new_value(newValue): T
    ) -> T;
    BARRIER Barrier = NoDuplicate barrier(mode(barrierMode): I32.constant()) -> Void;
    CALCULATE_LOD CalculateLod = ReadOnly calculateLOD(
        handle: Handle, sampler: Handle, coordinates[coord0 coord1 coord2]: T, clamped: I1
    ) -> F32;
    DISCARD Discard = Any discard(condition: I1) -> Void;
    EVAL_SNAPPED EvalSnapped = ReadNone evalSnapped(
        element_id(inputSigId): I32, row(inputRowIndex): I32, column(inputColIndex): I8,
        offsets[offsetX offsetY]: I32
    ) -> T;
    EVAL_SAMPLE_INDEX EvalSampleIndex = ReadNone evalSampleIndex(
        element_id(inputSigId): I32, row(inputRowIndex): I32, column(inputColIndex): I8,
        sample_index(sampleIndex): I32
    ) -> T;
    EVAL_CENTROID EvalCentroid = ReadNone evalCentroid(
        element_id(inputSigId): I32, row(inputRowIndex): I32, column(inputColIndex): I8
    ) -> T;
    SAMPLE_INDEX SampleIndex = ReadNone sampleIndex() -> T;
    COVERAGE Coverage = ReadNone coverage() -> T;
    INNER_COVERAGE InnerCoverage = ReadNone innerCoverage() -> T;
    THREAD_ID ThreadId = ReadNone threadId(component: I32) -> T;
    GROUP_ID GroupId = ReadNone groupId(component: I32) -> T;
    THREAD_ID_IN_GROUP ThreadIdInGroup = ReadNone threadIdInGroup(component: I32) -> T;
    FLATTENED_THREAD_ID_IN_GROUP FlattenedThreadIdInGroup =
        ReadNone flattenedThreadIdInGroup() -> T;
    EMIT_STREAM EmitStream = Any emitStream(stream(streamId): I8) -> Void;
    CUT_STREAM CutStream = Any cutStream(stream(streamId): I8) -> Void;
    EMIT_THEN_CUT_STREAM EmitThenCutStream = Any emitThenCutStream(stream(streamId): I8) -> Void;
    GS_INSTANCE_ID GsInstanceId = ReadNone gsInstanceID() -> T;
    MAKE_DOUBLE MakeDouble = ReadNone makeDouble(lo: I32, hi: I32) -> T;
    SPLIT_DOUBLE SplitDouble = ReadNone splitDouble(value: T) -> SplitDouble;
    LOAD_OUTPUT_CONTROL_POINT LoadOutputControlPoint = ReadNone loadOutputControlPoint(
        element_id(inputSigId): I32, row: I32, column(col): I8, vertex(index): I32
    ) -> T;
    LOAD_PATCH_CONSTANT LoadPatchConstant = ReadNone loadPatchConstant(
        element_id(inputSigId): I32, row: I32, column(col): I8
    ) -> T;
    DOMAIN_LOCATION DomainLocation = ReadNone domainLocation(component: I8.constant()) -> T;
    STORE_PATCH_CONSTANT StorePatchConstant = Any storePatchConstant(
        element_id(outputSigID): I32, row: I32, column(col): I8, value: T
    ) -> Void;
    OUTPUT_CONTROL_POINT_ID OutputControlPointId = ReadNone outputControlPointID() -> T;
    PRIMITIVE_ID PrimitiveId = ReadNone primitiveID() -> T;
    CYCLE_COUNTER_LEGACY CycleCounterLegacy = Any cycleCounterLegacy() -> TwoI32;
    WAVE_IS_FIRST_LANE WaveIsFirstLane = Any waveIsFirstLane() -> I1;
    WAVE_GET_LANE_INDEX WaveGetLaneIndex = ReadOnly waveGetLaneIndex() -> I32;
    WAVE_GET_LANE_COUNT WaveGetLaneCount = ReadNone waveGetLaneCount() -> I32;
    WAVE_ANY_TRUE WaveAnyTrue = Any waveAnyTrue(condition(cond): I1) -> I1;
    WAVE_ALL_TRUE WaveAllTrue = Any waveAllTrue(condition(cond): I1) -> I1;
    WAVE_ACTIVE_ALL_EQUAL WaveActiveAllEqual = Any waveActiveAllEqual(value: T) -> I1PerLane;
    WAVE_ACTIVE_BALLOT WaveActiveBallot = Any waveActiveBallot(condition(cond): I1) -> FourI32;
    WAVE_READ_LANE_AT WaveReadLaneAt = Any waveReadLaneAt(value: T, lane: I32) -> T;
    WAVE_READ_LANE_FIRST WaveReadLaneFirst = Any waveReadLaneFirst(value: T) -> T;
    WAVE_ACTIVE_OP WaveActiveOp = Any waveActiveOp(
        value: T, op: I8.one_of(WaveOp::VALUES), signedness(sop): I8.one_of(Signedness::VALUES)
    ) -> T;
    WAVE_ACTIVE_BIT WaveActiveBit = Any waveActiveBit(
        value: T, op: I8.one_of(WaveBitOp::VALUES)
    ) -> T;
    WAVE_PREFIX_OP WavePrefixOp = Any wavePrefixOp(
        value: T, op: I8.one_of(WaveOp::VALUES), signedness(sop): I8.one_of(Signedness::VALUES)
    ) -> T;
    QUAD_READ_LANE_AT QuadReadLaneAt = Any quadReadLaneAt(
        value: T, lane(quadLane): I32.at_most(3)
    ) -> T;
    QUAD_OP QuadOp = Any quadOp(value: T, op: I8.one_of(QuadDirection::VALUES)) -> T;
    BITCAST_I16_TO_F16 BitcastI16ToF16 = ReadNone bitcastI16toF16(value: I16) -> F16;
    BITCAST_F16_TO_I16 BitcastF16ToI16 = ReadNone bitcastF16toI16(value: F16) -> I16;
    BITCAST_I32_TO_F32 BitcastI32ToF32 = ReadNone bitcastI32toF32(value: I32) -> F32;
    BITCAST_F32_TO_I32 BitcastF32ToI32 = ReadNone bitcastF32toI32(value: F32) -> I32;
    BITCAST_I64_TO_F64 BitcastI64ToF64 = ReadNone bitcastI64toF64(value: I64) -> F64;
    BITCAST_F64_TO_I64 BitcastF64ToI64 = ReadNone bitcastF64toI64(value: F64) -> I64;
    LEGACY_F32_TO_F16 LegacyF32ToF16 = ReadNone legacyF32ToF16(value: F32) -> I32;
    LEGACY_F16_TO_F32 LegacyF16ToF32 = ReadNone legacyF16ToF32(value: I32) -> F32;
    LEGACY_DOUBLE_TO_FLOAT LegacyDoubleToFloat = ReadNone legacyDoubleToFloat(value: F64) -> F32;
    LEGACY_DOUBLE_TO_SINT32 LegacyDoubleToSInt32 = ReadNone legacyDoubleToSInt32(value: F64) -> I32;
    LEGACY_DOUBLE_TO_UINT32 LegacyDoubleToUInt32 = ReadNone legacyDoubleToUInt32(value: F64) -> I32;
    WAVE_ALL_OP WaveAllOp = Any waveAllOp(value: I1) -> I32;
    WAVE_PREFIX_BIT_COUNT WavePrefixBitCount = Any wavePrefixOp(value: I1) -> I32;
    ATTRIBUTE_AT_VERTEX AttributeAtVertex = ReadNone attributeAtVertex(
        element_id(inputSigId): I32, row(inputRowIndex): I32, column(inputColIndex): I8,
        vertex(VertexID): I8
    ) -> T;
    VIEW_ID ViewId = ReadNone viewID() -> T;
    RAW_BUFFER_LOAD RawBufferLoad = ReadOnly rawBufferLoad(
        handle(srv): Handle, index: I32, element_offset(elementOffset): I32, mask: I8.constant(),
        alignment: I32.constant()
    ) -> ResRet;
    RAW_BUFFER_STORE RawBufferStore = Any rawBufferStore(
        handle(uav): Handle, index: I32, element_offset(elementOffset): I32,
        values[value0 value1 value2 value3]: T, mask: I8.constant(), alignment: I32.constant()
    ) -> Void;
    INSTANCE_ID InstanceId = ReadNone instanceID() -> T;
    INSTANCE_INDEX InstanceIndex = ReadNone instanceIndex() -> T;
    HIT_KIND HitKind = ReadNone hitKind() -> T;
    RAY_FLAGS RayFlags = ReadNone rayFlags() -> T;
    DISPATCH_RAYS_INDEX DispatchRaysIndex = ReadNone dispatchRaysIndex(component(col): I8) -> T;
    DISPATCH_RAYS_DIMENSIONS DispatchRaysDimensions = ReadNone dispatchRaysDimensions(
        component(col): I8
    ) -> T;
    WORLD_RAY_ORIGIN WorldRayOrigin = ReadNone worldRayOrigin(component(col): I8) -> T;
    WORLD_RAY_DIRECTION WorldRayDirection = ReadNone worldRayDirection(component(col): I8) -> T;
    OBJECT_RAY_ORIGIN ObjectRayOrigin = ReadNone objectRayOrigin(component(col): I8) -> T;
    OBJECT_RAY_DIRECTION ObjectRayDirection = ReadNone objectRayDirection(component(col): I8) -> T;
    OBJECT_TO_WORLD ObjectToWorld = ReadNone objectToWorld(row: I32, column(col): I8) -> T;
    WORLD_TO_OBJECT WorldToObject = ReadNone worldToObject(row: I32, column(col): I8) -> T;
    RAY_TMIN RayTMin = ReadNone rayTMin() -> T;
    RAY_TCURRENT RayTCurrent = ReadOnly rayTCurrent() -> T;
    IGNORE_HIT IgnoreHit = NoReturn ignoreHit() -> Void;
    ACCEPT_HIT_AND_END_SEARCH AcceptHitAndEndSearch = NoReturn acceptHitAndEndSearch() -> Void;
    TRACE_RAY TraceRay = Any traceRay(
        handle(AccelerationStructure): Handle, ray_flags(RayFlags): I32,
        instance_inclusion_mask(InstanceInclusionMask): I32,
        ray_contribution(RayContributionToHitGroupIndex): I32,
        geometry_multiplier(MultiplierForGeometryContributionToShaderIndex): I32,
        miss_shader_index(MissShaderIndex): I32, origin[Origin_X Origin_Y Origin_Z]: F32,
        t_min(TMin): F32, direction[Direction_X Direction_Y Direction_Z]: F32, t_max(TMax): F32,
        payload: T
    ) -> Void;
    REPORT_HIT ReportHit = Any reportHit(
        t_hit(THit): F32, hit_kind(HitKind): I32, attributes(Attributes): T
    ) -> I1;
    CALL_SHADER CallShader = Any callShader(
        shader_index(ShaderIndex): I32, parameter(Parameter): T
    ) -> Void;
    CREATE_HANDLE_FOR_LIB CreateHandleForLib = ReadOnly createHandleForLib(
        resource(Resource): T
    ) -> Handle;
    PRIMITIVE_INDEX PrimitiveIndex = ReadNone primitiveIndex() -> T;
    DOT2_ADD_HALF Dot2AddHalf = ReadNone dot2AddHalf(
        accumulator(acc): T, a[ax ay]: F16, b[bx by]: F16
    ) -> T;
    DOT4_ADD_PACKED Dot4AddPacked = ReadNone dot4AddPacked(
        accumulator(acc): T, a: I32, b: I32
    ) -> T;
    WAVE_MATCH WaveMatch = Any waveMatch(value: T) -> FourI32;
    WAVE_MULTI_PREFIX_OP WaveMultiPrefixOp = Any waveMultiPrefixOp(
        value: T, masks[mask0 mask1 mask2 mask3]: I32, op: I8.one_of(WaveMultiPrefixOp::VALUES),
        signedness(sop): I8.one_of(Signedness::VALUES)
    ) -> T;
    WAVE_MULTI_PREFIX_BIT_COUNT WaveMultiPrefixBitCount = Any waveMultiPrefixBitCount(
        value: I1, masks[mask0 mask1 mask2 mask3]: I32
    ) -> I32;
    SET_MESH_OUTPUT_COUNTS SetMeshOutputCounts = Any setMeshOutputCounts(
        num_vertices(numVertices): I32, num_primitives(numPrimitives): I32
    ) -> Void;
    EMIT_INDICES EmitIndices = Any emitIndices(
        primitive(PrimitiveIndex): I32, vertices[VertexIndex0 VertexIndex1 VertexIndex2]: I32
    ) -> Void;
    GET_MESH_PAYLOAD GetMeshPayload = ReadOnly getMeshPayload() -> T;
    STORE_VERTEX_OUTPUT StoreVertexOutput = Any storeVertexOutput(
        element_id(outputSigId): I32, row(rowIndex): I32, column(colIndex): I8, value: T,
        vertex(vertexIndex): I32
    ) -> Void;
    STORE_PRIMITIVE_OUTPUT StorePrimitiveOutput = Any storePrimitiveOutput(
        element_id(outputSigId): I32, row(rowIndex): I32, column(colIndex): I8, value: T,
        primitive(primitiveIndex): I32
    ) -> Void;
    DISPATCH_MESH DispatchMesh = Any dispatchMesh(
        group_counts[threadGroupCountX threadGroupCountY threadGroupCountZ]: I32, payload: T
    ) -> Void;
    WRITE_SAMPLER_FEEDBACK WriteSamplerFeedback = Any writeSamplerFeedback(
        handle(feedbackTex): Handle, sampled_texture(sampledTex): Handle, sampler: Handle,
        coordinates[c0 c1 c2 c3]: F32, clamp: F32
    ) -> Void;
    WRITE_SAMPLER_FEEDBACK_BIAS WriteSamplerFeedbackBias = Any writeSamplerFeedbackBias(
        handle(feedbackTex): Handle, sampled_texture(sampledTex): Handle, sampler: Handle,
        coordinates[c0 c1 c2 c3]: F32, bias: F32, clamp: F32
    ) -> Void;
    WRITE_SAMPLER_FEEDBACK_LEVEL WriteSamplerFeedbackLevel = Any writeSamplerFeedbackLevel(
        handle(feedbackTex): Handle, sampled_texture(sampledTex): Handle, sampler: Handle,
        coordinates[c0 c1 c2 c3]: F32, lod: F32
    ) -> Void;
    WRITE_SAMPLER_FEEDBACK_GRAD WriteSamplerFeedbackGrad = Any writeSamplerFeedbackGrad(
        handle(feedbackTex): Handle, sampled_texture(sampledTex): Handle, sampler: Handle,
        coordinates[c0 c1 c2 c3]: F32, ddx[ddx0 ddx1 ddx2]: F32, ddy[ddy0 ddy1 ddy2]: F32,
        clamp: F32
    ) -> Void;
    ALLOCATE_RAY_QUERY AllocateRayQuery = Any allocateRayQuery(
        ray_flags(constRayFlags): I32.constant()
    ) -> I32;
    RAY_QUERY_TRACE_RAY_INLINE RayQueryTraceRayInline = Any rayQuery_TraceRayInline(
        query(rayQueryHandle): I32, handle(accelerationStructure): Handle, ray_flags(rayFlags): I32,
        instance_inclusion_mask(instanceInclusionMask): I32,
        origin[origin_X origin_Y origin_Z]: F32, t_min(tMin): F32,
        direction[direction_X direction_Y direction_Z]: F32, t_max(tMax): F32
    ) -> Void;
    RAY_QUERY_PROCEED RayQueryProceed = Any rayQuery_Proceed(query(rayQueryHandle): I32) -> T;
    RAY_QUERY_ABORT RayQueryAbort = Any rayQuery_Abort(query(rayQueryHandle): I32) -> Void;
    RAY_QUERY_COMMIT_NON_OPAQUE_TRIANGLE_HIT RayQueryCommitNonOpaqueTriangleHit =
        Any rayQuery_CommitNonOpaqueTriangleHit(query(rayQueryHandle): I32) -> Void;
    RAY_QUERY_COMMIT_PROCEDURAL_PRIMITIVE_HIT RayQueryCommitProceduralPrimitiveHit =
        Any rayQuery_CommitProceduralPrimitiveHit(query(rayQueryHandle): I32, t: F32) -> Void;
    RAY_QUERY_STATE_SCALAR RayQueryStateScalar = ReadOnly rayQuery_StateScalar(
        query(rayQueryHandle): I32
    ) -> T;
    RAY_QUERY_STATE_MATRIX RayQueryStateMatrix = ReadOnly rayQuery_StateMatrix(
        query(rayQueryHandle): I32, row: I32, column(col): I8
    ) -> T;
    RAY_QUERY_STATE_VECTOR RayQueryStateVector = ReadOnly rayQuery_StateVector(
        query(rayQueryHandle): I32, component: I8.constant()
    ) -> T;
    GEOMETRY_INDEX GeometryIndex = ReadNone geometryIndex() -> T;
    ANNOTATE_HANDLE AnnotateHandle = ReadNone annotateHandle(
        handle(res): Handle, properties(props): ResourceProperties.constant()
    ) -> Handle;
    CREATE_HANDLE_FROM_BINDING CreateHandleFromBinding = ReadNone createHandleFromBinding(
        binding(bind): ResBind.constant(), index: I32, non_uniform(nonUniformIndex): I1.constant()
    ) -> Handle;
    CREATE_HANDLE_FROM_HEAP CreateHandleFromHeap = ReadNone createHandleFromHeap(
        index: I32, sampler_heap(samplerHeap): I1.constant(),
        non_uniform(nonUniformIndex): I1.constant()
    ) -> Handle;
    UNPACK_4X8 Unpack4x8 = ReadNone unpack4x8(mode(unpackMode): I8, packed(pk): I32) -> FourT;
    PACK_4X8 Pack4x8 = ReadNone pack4x8(mode(packMode): I8, values[x y z w]: T) -> I32;
    IS_HELPER_LANE IsHelperLane = ReadOnly isHelperLane() -> T;
    QUAD_VOTE QuadVote = Any quadVote(
        condition(cond): I1, op: I8.one_of(QuadVoteOp::VALUES)
    ) -> I1PerLane;
    TEXTURE_GATHER_RAW TextureGatherRaw = ReadOnly textureGatherRaw(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1]: I32
    ) -> ResRet;
    SAMPLE_CMP_LEVEL SampleCmpLevel = ReadOnly sampleCmpLevel(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1 offset2]: I32, compare_value(compareValue): F32, lod: F32
    ) -> ResRet;
    TEXTURE_STORE_SAMPLE TextureStoreSample = Any textureStoreSample(
        handle(srv): Handle, coordinates[coord0 coord1 coord2]: I32,
        values[value0 value1 value2 value3]: T, mask: I8.constant(), sample_index(sampleIdx): I32
    ) -> Void;
    RESERVED Reserved = Any reserved() -> Void;
    ALLOCATE_NODE_OUTPUT_RECORDS AllocateNodeOutputRecords = Any allocateNodeOutputRecords(
        output: NodeHandle, num_records(numRecords): I32, per_thread(perThread): I1.constant()
    ) -> NodeRecordHandle;
    GET_NODE_RECORD_PTR GetNodeRecordPtr = ReadNone getNodeRecordPtr(
        record(recordhandle): NodeRecordHandle, array_index(arrayIndex): I32
    ) -> T;
    INCREMENT_OUTPUT_COUNT IncrementOutputCount = Any incrementOutputCount(
        output: NodeHandle, count: I32, per_thread(perThread): I1.constant()
    ) -> Void;
    OUTPUT_COMPLETE OutputComplete = Any outputComplete(output: NodeRecordHandle) -> Void;
    GET_INPUT_RECORD_COUNT GetInputRecordCount = ReadOnly getInputRecordCount(
        input: NodeRecordHandle
    ) -> I32;
    FINISHED_CROSS_GROUP_SHARING FinishedCrossGroupSharing = Any finishedCrossGroupSharing(
        input: NodeRecordHandle
    ) -> I1;
    BARRIER_BY_MEMORY_TYPE BarrierByMemoryType = NoDuplicate barrierByMemoryType(
        memory_types(MemoryTypeFlags): I32.constant(), semantics(SemanticFlags): I32.constant()
    ) -> Void;
    BARRIER_BY_MEMORY_HANDLE BarrierByMemoryHandle = NoDuplicate barrierByMemoryHandle(
        handle(object): Handle, semantics(SemanticFlags): I32.constant()
    ) -> Void;
    BARRIER_BY_NODE_RECORD_HANDLE BarrierByNodeRecordHandle = NoDuplicate barrierByNodeRecordHandle(
        record(object): NodeRecordHandle, semantics(SemanticFlags): I32.constant()
    ) -> Void;
    CREATE_NODE_OUTPUT_HANDLE CreateNodeOutputHandle = ReadNone createNodeOutputHandle(
        metadata_index(MetadataIdx): I32.constant()
    ) -> NodeHandle;
    INDEX_NODE_HANDLE IndexNodeHandle = ReadNone indexNodeHandle(
        node(NodeOutputHandle): NodeHandle, array_index(ArrayIndex): I32
    ) -> NodeHandle;
    ANNOTATE_NODE_HANDLE AnnotateNodeHandle = ReadNone annotateNodeHandle(
        node: NodeHandle, properties(props): NodeInfo.constant()
    ) -> NodeHandle;
    CREATE_NODE_INPUT_RECORD_HANDLE CreateNodeInputRecordHandle =
        ReadNone createNodeInputRecordHandle(
        metadata_index(MetadataIdx): I32.constant()
    ) -> NodeRecordHandle;
    ANNOTATE_NODE_RECORD_HANDLE AnnotateNodeRecordHandle = ReadNone annotateNodeRecordHandle(
        record(noderecord): NodeRecordHandle, properties(props): NodeRecordInfo.constant()
    ) -> NodeRecordHandle;
    NODE_OUTPUT_IS_VALID NodeOutputIsValid = ReadOnly nodeOutputIsValid(output: NodeHandle) -> I1;
    GET_REMAINING_RECURSION_LEVELS GetRemainingRecursionLevels =
        ReadOnly getRemainingRecursionLevels() -> I32;
    SAMPLE_CMP_GRAD SampleCmpGrad = ReadOnly sampleCmpGrad(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1 offset2]: I32, compare_value(compareValue): F32,
        ddx[ddx0 ddx1 ddx2]: F32, ddy[ddy0 ddy1 ddy2]: F32, clamp: F32
    ) -> ResRet;
    SAMPLE_CMP_BIAS SampleCmpBias = ReadOnly sampleCmpBias(
        handle(srv): Handle, sampler: Handle, coordinates[coord0 coord1 coord2 coord3]: F32,
        offsets[offset0 offset1 offset2]: I32, compare_value(compareValue): F32, bias: F32,
        clamp: F32
    ) -> ResRet;
    START_VERTEX_LOCATION StartVertexLocation = ReadNone startVertexLocation() -> T;
    START_INSTANCE_LOCATION StartInstanceLocation = ReadNone startInstanceLocation() -> T;
    ALLOCATE_RAY_QUERY2 AllocateRayQuery2 = Any allocateRayQuery2(
        ray_flags(constRayFlags): I32.constant(), query_flags(constRayQueryFlags): I32.constant()
    ) -> I32;
    HIT_OBJECT_TRACE_RAY HitObjectTraceRay = Any hitObject_TraceRay(
        handle(accelerationStructure): Handle, ray_flags(rayFlags): I32,
        instance_inclusion_mask(instanceInclusionMask): I32,
        ray_contribution(rayContributionToHitGroupIndex): I32,
        geometry_multiplier(multiplierForGeometryContributionToHitGroupIndex): I32,
        miss_shader_index(missShaderIndex): I32, origin[Origin_X Origin_Y Origin_Z]: F32,
        t_min(TMin): F32, direction[Direction_X Direction_Y Direction_Z]: F32, t_max(TMax): F32,
        payload: T
    ) -> HitObject;
    HIT_OBJECT_FROM_RAY_QUERY HitObjectFromRayQuery = ReadOnly hitObject_FromRayQuery(
        query(rayQueryHandle): I32
    ) -> HitObject;
    HIT_OBJECT_FROM_RAY_QUERY_WITH_ATTRS HitObjectFromRayQueryWithAttrs =
        ReadOnly hitObject_FromRayQueryWithAttrs(
        query(rayQueryHandle): I32, hit_kind(HitKind): I32, attributes(CommittedAttribs): T
    ) -> HitObject;
    HIT_OBJECT_MAKE_MISS HitObjectMakeMiss = ReadNone hitObject_MakeMiss(
        ray_flags(RayFlags): I32, miss_shader_index(MissShaderIndex): I32,
        origin[Origin_X Origin_Y Origin_Z]: F32, t_min(TMin): F32,
        direction[Direction_X Direction_Y Direction_Z]: F32, t_max(TMax): F32
    ) -> HitObject;
    HIT_OBJECT_MAKE_NOP HitObjectMakeNop = ReadNone hitObject_MakeNop() -> HitObject;
    HIT_OBJECT_INVOKE HitObjectInvoke = Any hitObject_Invoke(
        hit_object(hitObject): HitObject, payload: T
    ) -> Void;
    MAYBE_REORDER_THREAD MaybeReorderThread = Any maybeReorderThread(
        hit_object(hitObject): HitObject, coherence_hint(coherenceHint): I32,
        hint_bits(numCoherenceHintBitsFromLSB): I32
    ) -> Void;
    HIT_OBJECT_STATE_SCALAR HitObjectStateScalar = ReadNone hitObject_StateScalar(
        hit_object(hitObject): HitObject
    ) -> T;
    HIT_OBJECT_STATE_VECTOR HitObjectStateVector = ReadNone hitObject_StateVector(
        hit_object(hitObject): HitObject, component: I32.constant()
    ) -> T;
    HIT_OBJECT_STATE_MATRIX HitObjectStateMatrix = ReadNone hitObject_StateMatrix(
        hit_object(hitObject): HitObject, row: I32.constant(), column(col): I32.constant()
    ) -> T;
    HIT_OBJECT_SET_SHADER_TABLE_INDEX HitObjectSetShaderTableIndex =
        ReadNone hitObject_SetShaderTableIndex(
        hit_object(hitObject): HitObject, shader_table_index(shaderTableIndex): I32
    ) -> HitObject;
    HIT_OBJECT_LOAD_LOCAL_ROOT_TABLE_CONSTANT HitObjectLoadLocalRootTableConstant =
        ReadOnly hitObject_LoadLocalRootTableConstant(
        hit_object(hitObject): HitObject, offset: I32
    ) -> I32;
    HIT_OBJECT_ATTRIBUTES HitObjectAttributes = ArgMemOnly hitObject_Attributes(
        hit_object(hitObject): HitObject, attributes: T
    ) -> Void;
    RAW_BUFFER_VECTOR_LOAD RawBufferVectorLoad = ReadOnly rawBufferVectorLoad(
        handle(buf): Handle, index: I32, element_offset(elementOffset): I32,
        alignment: I32.constant()
    ) -> ResRet;
    RAW_BUFFER_VECTOR_STORE RawBufferVectorStore = Any rawBufferVectorStore(
        handle(uav): Handle, index: I32, element_offset(elementOffset): I32, value(value0): T,
        alignment: I32.constant()
    ) -> Void;
    VECTOR_REDUCE VectorReduce = ReadNone vectorReduce(a: T) -> ElementOfT;
    DOT Dot = ReadNone dot(a: T, b: T) -> ElementOfT;
    NOP Nop = ReadNone nop() -> Void;
    GET_GROUP_WAVE_INDEX GetGroupWaveIndex = ReadNone getGroupWaveIndex() -> I32;
    GET_GROUP_WAVE_COUNT GetGroupWaveCount = ReadNone getGroupWaveCount() -> I32;
    CLUSTER_ID ClusterId = ReadNone clusterID() -> I32;
    TRIANGLE_OBJECT_POSITION TriangleObjectPosition = ReadNone triangleObjectPosition() -> NineT;
    RAY_QUERY_CANDIDATE_TRIANGLE_OBJECT_POSITION RayQueryCandidateTriangleObjectPosition =
        ReadOnly rayQuery_CandidateTriangleObjectPosition(query(rayQueryHandle): I32) -> NineT;
    RAY_QUERY_COMMITTED_TRIANGLE_OBJECT_POSITION RayQueryCommittedTriangleObjectPosition =
        ReadOnly rayQuery_CommittedTriangleObjectPosition(query(rayQueryHandle): I32) -> NineT;
    HIT_OBJECT_TRIANGLE_OBJECT_POSITION HitObjectTriangleObjectPosition =
        ReadNone hitObject_TriangleObjectPosition(hit_object(hitObject): HitObject) -> NineT;
    LINALG_MATRIX_MULTIPLY_ACCUMULATE LinAlgMatrixMultiplyAccumulate =
        Any linAlgMatrixMultiplyAccumulate(
        matrix_a(matrixA): T1, matrix_b(matrixB): T2, matrix_c(matrixC): T3
    ) -> T;
    LINALG_FILL_MATRIX LinAlgFillMatrix = Any linAlgFillMatrix(value: T1) -> T;
    LINALG_COPY_CONVERT_MATRIX LinAlgCopyConvertMatrix = Any linAlgCopyConvertMatrix(
        src_matrix(srcMatrix): T1, transpose: I1
    ) -> T;
    LINALG_MATRIX_LOAD_FROM_DESCRIPTOR LinAlgMatrixLoadFromDescriptor =
        Any linAlgMatrixLoadFromDescriptor(
        handle: Handle, offset: I32, stride: I32, layout: I32, alignment(align): I32
    ) -> T;
    LINALG_MATRIX_LOAD_FROM_MEMORY LinAlgMatrixLoadFromMemory = Any linAlgMatrixLoadFromMemory(
        memory: SharedT1, offset: I32, stride: I32, layout: I32
    ) -> T;
    LINALG_MATRIX_LENGTH LinAlgMatrixLength = Any linAlgMatrixLength(matrix: T) -> I32;
    LINALG_MATRIX_GET_COORDINATE LinAlgMatrixGetCoordinate = Any linAlgMatrixGetCoordinate(
        matrix: T, thread_local_index(threadLocalIndex): I32
    ) -> I32Pair;
    LINALG_MATRIX_GET_ELEMENT LinAlgMatrixGetElement = Any linAlgMatrixGetElement(
        matrix: T1, thread_local_index(threadLocalIndex): I32
    ) -> T;
    LINALG_MATRIX_SET_ELEMENT LinAlgMatrixSetElement = Any linAlgMatrixSetElement(
        matrix: T1, thread_local_index(threadLocalIndex): I32, value: T2
    ) -> T;
    LINALG_MATRIX_STORE_TO_DESCRIPTOR LinAlgMatrixStoreToDescriptor =
        Any linAlgMatrixStoreToDescriptor(
        matrix: T, handle: Handle, offset: I32, stride: I32, layout: I32, alignment(align): I32
    ) -> Void;
    LINALG_MATRIX_STORE_TO_MEMORY LinAlgMatrixStoreToMemory = Any linAlgMatrixStoreToMemory(
        matrix: T, memory: SharedT1, offset: I32, stride: I32, layout: I32
    ) -> Void;
    LINALG_MATRIX_QUERY_ACCUMULATOR_LAYOUT LinAlgMatrixQueryAccumulatorLayout =
        Any linAlgMatrixQueryAccumulatorLayout() -> I32;
    LINALG_MATRIX_MULTIPLY LinAlgMatrixMultiply = Any linAlgMatrixMultiply(
        matrix_a(matrixA): T1, matrix_b(matrixB): T2
    ) -> T;
    LINALG_MATRIX_ACCUMULATE LinAlgMatrixAccumulate = Any linAlgMatrixAccumulate(
        matrix_lhs(matrixLHS): T1, matrix_rhs(matrixRHS): T2
    ) -> T;
    LINALG_MAT_VEC_MUL LinAlgMatVecMul = Any linAlgMatVecMul(
        matrix: T1, is_output_signed(isOutputSigned): I1, input_vector(inputVector): T2,
        interpretation: I32
    ) -> T;
    LINALG_MAT_VEC_MUL_ADD LinAlgMatVecMulAdd = Any linAlgMatVecMulAdd(
        matrix: T1, is_output_signed(isOutputSigned): I1, input_vector(inputVector): T2,
        input_interpretation(inputInterpretation): I32, bias_vector(biasVector): T3,
        bias_interpretation(biasInterpretation): I32
    ) -> T;
    LINALG_MATRIX_ACCUMULATE_TO_DESCRIPTOR LinAlgMatrixAccumulateToDescriptor =
        Any linAlgMatrixAccumulateToDescriptor(
        matrix: T, handle: Handle, offset: I32, stride: I32, layout: I32, alignment(align): I32
    ) -> Void;
    LINALG_MATRIX_ACCUMULATE_TO_MEMORY LinAlgMatrixAccumulateToMemory =
        Any linAlgMatrixAccumulateToMemory(
        matrix: T, memory: SharedT1, offset: I32, stride: I32, layout: I32
    ) -> Void;
    LINALG_MATRIX_OUTER_PRODUCT LinAlgMatrixOuterProduct = Any linAlgMatrixOuterProduct(
        vector_a(vectorA): T1, vector_b(vectorB): T2
    ) -> T;
    LINALG_CONVERT LinAlgConvert = Any linAlgConvert(
        input_vector(inputVector): T1, input_interpretation(inputInterpretation): I32,
        output_interpretation(outputInterpretation): I32
    ) -> T;
    LINALG_VECTOR_ACCUMULATE_TO_DESCRIPTOR LinAlgVectorAccumulateToDescriptor =
        Any linAlgVectorAccumulateToDescriptor(
        vector: T, handle: Handle, offset: I32, alignment(align): I32
    ) -> Void;
    DEBUG_BREAK DebugBreak = NoDuplicate debugBreak() -> Void;
    IS_DEBUGGER_PRESENT IsDebuggerPresent = ReadOnly isDebuggerPresent() -> I1;
}
