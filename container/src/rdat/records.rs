//! Every record of RDAT. One declaration drives its decoding, its encoding and its text.

use dxil_base::{Context, Result, open_enum, open_flags};

use super::{
    Array, BytesRef, Ref, StringRef,
    field::{Dump, Field, Record, Sink, Source, named_fields, records, unions},
};
use crate::{
    ComponentType, FeatureFlags, HitGroupType, InterpolationMode, NodeIoFlags, NodeLaunchType,
    RaytracingPipelineFlags, ResourceClass, ResourceKind, SemanticKind, ShaderKind,
    StateObjectFlags, SubobjectKind, Version,
};

open_flags! {
    /// The properties of a resource.
    pub struct ResourceFlags(u32) {
        GLOBALLY_COHERENT = 1 << 0 => "UAVGloballyCoherent",
        COUNTER = 1 << 1 => "UAVCounter",
        RASTERIZER_ORDERED = 1 << 2 => "UAVRasterizerOrderedView",
        DYNAMIC_INDEXING = 1 << 3 => "DynamicIndexing",
        ATOMIC64_USE = 1 << 4 => "Atomics64Use",
        REORDER_COHERENT = 1 << 5 => "UAVReorderCoherent",
    }
}

open_flags! {
    /// The properties of an entry point.
    pub struct EntryFlags(u16) {
        NODE_PROGRAM_ENTRY = 1 << 0 => "NodeProgramEntry",
        OUTPUT_POSITION_PRESENT = 1 << 1 => "OutputPositionPresent",
        DEPTH_OUTPUT = 1 << 2 => "DepthOutput",
        SAMPLE_FREQUENCY = 1 << 3 => "SampleFrequency",
        USES_VIEW_ID = 1 << 4 => "UsesViewID",
    }
}

open_enum! {
    /// What an attribute of a node states.
    pub struct NodeAttributeKind(u32) {
        NONE = 0 => "None",
        ID = 1 => "ID",
        NUM_THREADS = 2 => "NumThreads",
        SHARE_INPUT_OF = 3 => "ShareInputOf",
        DISPATCH_GRID = 4 => "DispatchGrid",
        MAX_RECURSION_DEPTH = 5 => "MaxRecursionDepth",
        LOCAL_ROOT_ARGUMENTS_TABLE_INDEX = 6 => "LocalRootArgumentsTableIndex",
        MAX_DISPATCH_GRID = 7 => "MaxDispatchGrid",
        RESERVED_MESH_1 = 8 => "Reserved_MeshNodePreview1",
        RESERVED_MESH_2 = 9 => "Reserved_MeshNodePreview2",
    }
}

open_enum! {
    /// What an attribute of a node's input or output states.
    pub struct PortAttributeKind(u32) {
        NONE = 0 => "None",
        OUTPUT_ID = 1 => "OutputID",
        MAX_RECORDS = 2 => "MaxRecords",
        MAX_RECORDS_SHARED_WITH = 3 => "MaxRecordsSharedWith",
        RECORD_SIZE = 4 => "RecordSizeInBytes",
        RECORD_DISPATCH_GRID = 5 => "RecordDispatchGrid",
        OUTPUT_ARRAY_SIZE = 6 => "OutputArraySize",
        ALLOW_SPARSE_NODES = 7 => "AllowSparseNodes",
        RECORD_ALIGNMENT = 8 => "RecordAlignmentInBytes",
    }
}

/// A set of stages: bit N stands for the [`ShaderKind`] N.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct StageMask(pub u32);

/// A stage and a shader model, packed as in a program header.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct ShaderTarget(pub u32);

impl ShaderTarget {
    /// Packs the two.
    pub const fn new(kind: ShaderKind, model: Version) -> Self {
        Self(kind.0 << 16 | model.major << 4 | model.minor)
    }

    /// The shader model.
    pub const fn shader_model(self) -> Version {
        Version::new(self.0 >> 4 & 0xf, self.0 & 0xf)
    }
}

// DXC has a name for the value after the last of some enumerations, and prints it.
named_fields! {
    ResourceClass as u32 => |d, name, v| d.enumeration(name, v.0, v.name());
    ResourceKind as u32 => |d, name, v| d.enumeration(name, v.0, v.name().or((v.0 == 19).then_some("NumEntries")));
    ShaderKind as u32, selector => |d, name, v| d.enumeration(name, v.0, v.name());
    SubobjectKind as u32, selector => |d, name, v| d.enumeration(name, v.0, v.name());
    NodeAttributeKind as u32, selector => |d, name, v| d.enumeration(name, v.0, v.name().or((v.0 == 10).then_some("LastValue")));
    PortAttributeKind as u32, selector => |d, name, v| d.enumeration(name, v.0, v.name().or((v.0 == 9).then_some("LastValue")));
    NodeLaunchType as u32 => |d, name, v| d.enumeration(name, v.0, v.name().or((v.0 == 5).then_some("LastEntry")));
    HitGroupType as u32 => |d, name, v| d.enumeration(name, v.0, v.name());
    SemanticKind as u8 => |d, name, v| d.enumeration(name, v.0, v.name());
    ComponentType as u8 => |d, name, v| d.enumeration(name, v.0, v.name().or((v.0 == 23).then_some("LastEntry")));
    InterpolationMode as u8 => |d, name, v| d.enumeration(name, v.0, v.name());
    ResourceFlags as u32 => |d, name, v| d.flags(name, v.0, "0 (None)", |bit| ResourceFlags(bit).name());
    EntryFlags as u16 => |d, name, v| d.flags(name, v.0.into(), "0 (None)", |bit| EntryFlags(bit as u16).name());
    StateObjectFlags as u32 => |d, name, v| d.flags(name, v.0, "0", |bit| StateObjectFlags(bit).name());
    RaytracingPipelineFlags as u32 => |d, name, v| d.flags(name, v.0, "0 (None)", |bit| RaytracingPipelineFlags(bit).name());
    StageMask as u32 => |d, name, v| d.flags(name, v.0, "0", |bit| ShaderKind(bit.ilog2()).name().filter(|_| bit.ilog2() < ShaderKind::INVALID.0));
    FeatureFlags as u64 => |d, name, v| d.features(name, v);
    NodeIoFlags as u32 => |d, name, v| v.0.dump(name, d);
    ShaderTarget as u32 => |d, name, v| d.hexadecimal(name, v.0);
}

unions! {
    /// The record that describes a function's stage, which its `kind` selects.
    StageInfo[1] by ShaderKind {
        Raw(u32) if INVALID = "RawShaderRef",
        Node(Ref<NodeInfo>) if NODE = "Node",
        Vertex(Ref<VertexInfo>) if VERTEX = "VS",
        Pixel(Ref<PixelInfo>) if PIXEL = "PS",
        Hull(Ref<HullInfo>) if HULL = "HS",
        Domain(Ref<DomainInfo>) if DOMAIN = "DS",
        Geometry(Ref<GeometryInfo>) if GEOMETRY = "GS",
        Compute(Ref<ComputeInfo>) if COMPUTE = "CS",
        Mesh(Ref<MeshInfo>) if MESH = "MS",
        Amplification(Ref<AmplificationInfo>) if AMPLIFICATION = "AS",
    }

    /// The value of a node's attribute, which its `kind` selects.
    NodeAttributeValue[1] by NodeAttributeKind {
        Id(Ref<NodeId>) if ID = "ID",
        NumThreads(Array<u32>) if NUM_THREADS = "NumThreads",
        ShareInputOf(Ref<NodeId>) if SHARE_INPUT_OF = "ShareInputOf",
        DispatchGrid(Array<u32>) if DISPATCH_GRID = "DispatchGrid",
        MaxRecursionDepth(u32) if MAX_RECURSION_DEPTH = "MaxRecursionDepth",
        LocalRootArgumentsTableIndex(u32) if LOCAL_ROOT_ARGUMENTS_TABLE_INDEX = "LocalRootArgumentsTableIndex",
        MaxDispatchGrid(Array<u32>) if MAX_DISPATCH_GRID = "MaxDispatchGrid",
    }

    /// The value of an attribute of a node's input or output, which its `kind` selects.
    PortAttributeValue[1] by PortAttributeKind {
        OutputId(Ref<NodeId>) if OUTPUT_ID = "OutputID",
        MaxRecords(u32) if MAX_RECORDS = "MaxRecords",
        MaxRecordsSharedWith(u32) if MAX_RECORDS_SHARED_WITH = "MaxRecordsSharedWith",
        RecordSize(u32) if RECORD_SIZE = "RecordSizeInBytes",
        RecordDispatchGrid(RecordDispatchGrid) if RECORD_DISPATCH_GRID = "RecordDispatchGrid",
        OutputArraySize(u32) if OUTPUT_ARRAY_SIZE = "OutputArraySize",
        AllowSparseNodes(u32) if ALLOW_SPARSE_NODES = "AllowSparseNodes",
        RecordAlignment(u32) if RECORD_ALIGNMENT = "RecordAlignmentInBytes",
    }

    /// What a subobject declares, which its `kind` selects.
    SubobjectValue[4] by SubobjectKind {
        StateObjectConfig(StateObjectConfig) if STATE_OBJECT_CONFIG = "StateObjectConfig",
        RootSignature(RootSignature) if GLOBAL_ROOT_SIGNATURE | LOCAL_ROOT_SIGNATURE = "RootSignature",
        Association(Association) if SUBOBJECT_TO_EXPORTS_ASSOCIATION = "SubobjectToExportsAssociation",
        ShaderConfig(ShaderConfig) if RAYTRACING_SHADER_CONFIG = "RaytracingShaderConfig",
        PipelineConfig(PipelineConfig) if RAYTRACING_PIPELINE_CONFIG = "RaytracingPipelineConfig",
        HitGroup(HitGroup) if HIT_GROUP = "HitGroup",
        PipelineConfig1(PipelineConfig1) if RAYTRACING_PIPELINE_CONFIG1 = "RaytracingPipelineConfig1",
    }
}

records! {
    /// A resource of the library.
    Resource = "RuntimeDataResourceInfo" {
        class: ResourceClass = "Class",
        kind: ResourceKind = "Kind",
        /// The range id within its class.
        id: u32 = "ID",
        space: u32 = "Space",
        lower_bound: u32 = "LowerBound",
        /// The last register, or `u32::MAX` for an unbounded array.
        upper_bound: u32 = "UpperBound",
        name: StringRef = "Name",
        flags: ResourceFlags = "Flags",
    }

    /// A function that the library defines. The last four fields exist from validator 1.8.
    Function = "RuntimeDataFunctionInfo" {
        name: StringRef = "Name",
        unmangled_name: StringRef = "UnmangledName",
        resources: Array<Ref<Resource>> = "Resources",
        /// The functions that it calls and that another library must define.
        dependencies: Array<StringRef> = "FunctionDependencies",
        kind: ShaderKind = "ShaderKind",
        payload_size: u32 = "PayloadSizeInBytes",
        attribute_size: u32 = "AttributeSizeInBytes",
        features: FeatureFlags = "FeatureInfo",
        /// The stages in which it can run.
        stages: StageMask = "ShaderStageFlag",
        min_target: ShaderTarget = "MinShaderTarget",
        min_wave_lanes: u8 = "MinimumExpectedWaveLaneCount",
        max_wave_lanes: u8 = "MaximumExpectedWaveLaneCount",
        flags: EntryFlags = "ShaderFlags",
        stage_info: StageInfo = "StageInfo",
    }

    /// The name of a work-graph node.
    NodeId = "NodeID" {
        name: StringRef = "Name",
        index: u32 = "Index",
    }

    /// An attribute of a node.
    NodeAttribute = "NodeShaderFuncAttrib" {
        kind: NodeAttributeKind = "AttribKind",
        value: NodeAttributeValue = "Value",
    }

    /// Where a record holds its `SV_DispatchGrid`.
    RecordDispatchGrid = "RecordDispatchGrid" {
        offset: u16 = "ByteOffset",
        /// The count in the low two bits, the [`ComponentType`] above.
        components: u16 = "ComponentNumAndType",
    }

    /// An attribute of a node's input or output.
    PortAttribute = "NodeShaderIOAttrib" {
        kind: PortAttributeKind = "AttribKind",
        value: PortAttributeValue = "Value",
    }

    /// An input or output of a node.
    NodePort = "IONode" {
        flags: NodeIoFlags = "IOFlagsAndKind",
        attributes: Array<Ref<PortAttribute>> = "Attribs",
    }

    /// A work-graph node.
    NodeInfo = "NodeShaderInfo" {
        launch: NodeLaunchType = "LaunchType",
        group_shared_bytes: u32 = "GroupSharedBytesUsed",
        attributes: Array<Ref<NodeAttribute>> = "Attribs",
        outputs: Array<Ref<NodePort>> = "Outputs",
        inputs: Array<Ref<NodePort>> = "Inputs",
    }

    /// A signature element. This table and those of the stages below are experimental in DXC.
    SignatureElement = "SignatureElement" {
        name: StringRef = "SemanticName",
        indices: Array<u32> = "SemanticIndices",
        kind: SemanticKind = "SemanticKind",
        component_type: ComponentType = "ComponentType",
        interpolation: InterpolationMode = "InterpolationMode",
        /// 255 if the element has no place in the registers.
        start_row: u8 = "StartRow",
        /// Two bits each, from the lowest: the columns less one, the first column, the stream.
        columns_and_stream: u8 = "ColsAndStream",
        /// The components in use in the low four bits, those indexed at run time above.
        masks: u8 = "UsageAndDynIndexMasks",
    }

    /// A vertex shader.
    VertexInfo = "VSInfo" {
        inputs: Array<Ref<SignatureElement>> = "SigInputElements",
        outputs: Array<Ref<SignatureElement>> = "SigOutputElements",
        view_id_to_outputs: BytesRef = "ViewIDOutputMask",
    }

    /// A pixel shader.
    PixelInfo = "PSInfo" {
        inputs: Array<Ref<SignatureElement>> = "SigInputElements",
        outputs: Array<Ref<SignatureElement>> = "SigOutputElements",
    }

    /// A hull shader.
    HullInfo = "HSInfo" {
        inputs: Array<Ref<SignatureElement>> = "SigInputElements",
        outputs: Array<Ref<SignatureElement>> = "SigOutputElements",
        patch_constants: Array<Ref<SignatureElement>> = "SigPatchConstOutputElements",
        view_id_to_outputs: BytesRef = "ViewIDOutputMask",
        view_id_to_patch_constants: BytesRef = "ViewIDPatchConstOutputMask",
        inputs_to_outputs: BytesRef = "InputToOutputMasks",
        inputs_to_patch_constants: BytesRef = "InputToPatchConstOutputMasks",
        input_control_points: u8 = "InputControlPointCount",
        output_control_points: u8 = "OutputControlPointCount",
        domain: u8 = "TessellatorDomain",
        output_primitive: u8 = "TessellatorOutputPrimitive",
    }

    /// A domain shader.
    DomainInfo = "DSInfo" {
        inputs: Array<Ref<SignatureElement>> = "SigInputElements",
        outputs: Array<Ref<SignatureElement>> = "SigOutputElements",
        patch_constants: Array<Ref<SignatureElement>> = "SigPatchConstInputElements",
        view_id_to_outputs: BytesRef = "ViewIDOutputMask",
        inputs_to_outputs: BytesRef = "InputToOutputMasks",
        patch_constants_to_outputs: BytesRef = "PatchConstInputToOutputMasks",
        input_control_points: u8 = "InputControlPointCount",
        domain: u8 = "TessellatorDomain",
    }

    /// A geometry shader.
    GeometryInfo = "GSInfo" {
        inputs: Array<Ref<SignatureElement>> = "SigInputElements",
        outputs: Array<Ref<SignatureElement>> = "SigOutputElements",
        view_id_to_outputs: BytesRef = "ViewIDOutputMask",
        inputs_to_outputs: BytesRef = "InputToOutputMasks",
        input_primitive: u8 = "InputPrimitive",
        output_topology: u8 = "OutputTopology",
        max_vertices: u8 = "MaxVertexCount",
        stream_mask: u8 = "OutputStreamMask",
    }

    /// A compute shader.
    ComputeInfo = "CSInfo" {
        threads: Array<u32> = "NumThreads",
        group_shared_bytes: u32 = "GroupSharedBytesUsed",
    }

    /// A mesh shader.
    MeshInfo = "MSInfo" {
        outputs: Array<Ref<SignatureElement>> = "SigOutputElements",
        primitives: Array<Ref<SignatureElement>> = "SigPrimOutputElements",
        view_id_to_outputs: BytesRef = "ViewIDOutputMask",
        view_id_to_primitives: BytesRef = "ViewIDPrimOutputMask",
        threads: Array<u32> = "NumThreads",
        group_shared_bytes: u32 = "GroupSharedBytesUsed",
        view_dependent_bytes: u32 = "GroupSharedBytesDependentOnViewID",
        payload_size: u32 = "PayloadSizeInBytes",
        max_vertices: u16 = "MaxOutputVertices",
        max_primitives: u16 = "MaxOutputPrimitives",
        topology: u8 = "MeshOutputTopology",
    }

    /// An amplification shader.
    AmplificationInfo = "ASInfo" {
        threads: Array<u32> = "NumThreads",
        group_shared_bytes: u32 = "GroupSharedBytesUsed",
        payload_size: u32 = "PayloadSizeInBytes",
    }

    /// The configuration of a state object.
    StateObjectConfig = "StateObjectConfig_t" {
        flags: StateObjectFlags = "Flags",
    }

    /// A global or local root signature.
    RootSignature = "RootSignature_t" {
        /// Bytes in the format of RTS0.
        data: BytesRef = "Data",
    }

    /// Ties a subobject to exports.
    Association = "SubobjectToExportsAssociation_t" {
        subobject: StringRef = "Subobject",
        exports: Array<StringRef> = "Exports",
    }

    /// The limits on ray tracing shaders.
    ShaderConfig = "RaytracingShaderConfig_t" {
        max_payload_size: u32 = "MaxPayloadSizeInBytes",
        max_attribute_size: u32 = "MaxAttributeSizeInBytes",
    }

    /// The configuration of a ray tracing pipeline.
    PipelineConfig = "RaytracingPipelineConfig_t" {
        max_recursion_depth: u32 = "MaxTraceRecursionDepth",
    }

    /// The shaders that run when a ray meets some geometry.
    HitGroup = "HitGroup_t" {
        geometry: HitGroupType = "Type",
        any_hit: StringRef = "AnyHit",
        closest_hit: StringRef = "ClosestHit",
        intersection: StringRef = "Intersection",
    }

    /// The configuration of a ray tracing pipeline, with flags.
    PipelineConfig1 = "RaytracingPipelineConfig1_t" {
        max_recursion_depth: u32 = "MaxTraceRecursionDepth",
        flags: RaytracingPipelineFlags = "Flags",
    }

    /// A ray tracing subobject.
    Subobject = "RuntimeDataSubobjectInfo" {
        kind: SubobjectKind = "Kind",
        name: StringRef = "Name",
        value: SubobjectValue = "Value",
    }

    /// A library that was linked into the shader, in PDBI.
    PdbLibrary = "DxilPdbInfoLibrary" {
        name: StringRef = "Name",
        /// Its PDB.
        data: BytesRef = "Data",
    }

    /// A source file, in PDBI.
    PdbSource = "DxilPdbInfoSource" {
        name: StringRef = "Name",
        content: StringRef = "Content",
    }

    /// How a shader was compiled, in PDBI.
    PdbInfo = "DxilPdbInfo" {
        sources: Array<Ref<PdbSource>> = "Sources",
        libraries: Array<Ref<PdbLibrary>> = "Libraries",
        /// Each argument's name, then its value.
        arguments: Array<StringRef> = "ArgPairs",
        hash: BytesRef = "Hash",
        pdb_name: StringRef = "PdbName",
        toolchain_id: u32 = "CustomToolchainId",
        toolchain_data: BytesRef = "CustomToolchainData",
        whole_dxil: BytesRef = "WholeDxil",
    }
}
