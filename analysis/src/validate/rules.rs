//! The table of rules.
//!
//! Only a rule that is checked has a constant, and a constant that no check uses is dead code, so
//! the compiler keeps `--list-rules` truthful. A test sees that each of DXC's is broken by a case.

use super::rule::{Description, Rule, Severity};

const NEVER_REPORTED: &str = "DXC lists this rule, but no code in its validator reports it.";
const NEEDS_PREVIEW: &str = "It applies only under a preview shader model, and DXC 1.9.2607 knows \
    none. The operations are refused under INSTR.EXPDXILOPCODEREQUIRESEXPSM instead.";
const NO_DIVERGENCE: &str = "DXC never reports it, since it takes every value to be uniform.";
const ALWAYS_HOLDS: &str = "It cannot be broken: loading gives every entry point properties.";
const RENAMED: &str = "It cannot be broken: loading names each system value after its kind.";
const REFUSED_EARLIER: &str = "Such a module cannot be loaded, which is META.WELLFORMED.";
const DECODED: &str = "Version 1.2 is checked like the others. The name stays for the policies that \
    have it.";

macro_rules! rules {
    (
        dxv { $($dxv:ident $dxv_name:literal $dxv_text:literal;)* }
        own { $($own:ident $own_name:literal $severity:ident $own_text:literal;)* }
        retired { $($old_name:literal $old_why:ident $old_text:literal;)* }
        unchecked { $($name:literal $why:ident $text:literal;)* }
    ) => {
        #[allow(non_camel_case_types)]
        enum Row { $($dxv,)* $($own,)* }

        #[deny(dead_code)]
        impl Rule {
            $(pub(crate) const $dxv: Self = Self(Row::$dxv as u16);)*
            $(pub(crate) const $own: Self = Self(Row::$own as u16);)*
        }

        pub(super) static RULES: &[Description] = &[
            $(Description::dxv($dxv_name, $dxv_text, None),)*
            $(Description::own($own_name, $own_text, Severity::$severity, None),)*
            $(Description::own($old_name, $old_text, Severity::Warning, Some($old_why)),)*
            $(Description::dxv($name, $text, Some($why)),)*
        ];
    };
}

rules! {
    dxv {
        // dxv refuses such a file without naming a rule.
        FILE_READABLE "FILE.READABLE"
            "The file must be a shader whose container and program headers fit its bytes. A \
             container must be of version 1, with its parts in order and no gaps between them.";

        BITCODE_VALID "BITCODE.VALID"
            "The bitcode must be readable and must be a well-formed LLVM module: operands have the \
             right types, each definition dominates its uses, and phis agree with their block's \
             predecessors.";

        CONTAINER_PART_MATCHES "CONTAINER.PARTMATCHES"
            "A part that is derived from the module, such as PSV0, RDAT, SFI0 or a signature, must \
             be what the module gives.";
        CONTAINER_PART_REPEATED "CONTAINER.PARTREPEATED"
            "A container may hold each part only once.";
        CONTAINER_PART_MISSING "CONTAINER.PARTMISSING"
            "The container lacks a part that this shader needs.";
        CONTAINER_PART_INVALID "CONTAINER.PARTINVALID"
            "The container holds a part that is unknown, or that this kind of shader may not have.";
        CONTAINER_ROOT_SIGNATURE_INCOMPATIBLE "CONTAINER.ROOTSIGNATUREINCOMPATIBLE"
            "An embedded root signature must be well formed and must cover every resource that the \
             shader binds.";
        CONTAINER_CONTENT_MATCHES "CONTAINER.CONTENTMATCHES"
            "A field of PSV0 or another derived part disagrees with the module.";
        CONTAINER_CONTENT_INVALID "CONTAINER.CONTENTINVALID"
            "A part's sizes, offsets or indices do not fit its bytes.";
        CONTAINER_UNUSED_ITEM_IN_TABLE "CONTAINER.UNUSEDITEMINTABLE"
            "Every entry in PSV0's string table and semantic index table must be referred to.";

        META_COMPUTE_WITH_NODE "META.COMPUTEWITHNODE"
            "A compute entry point may not carry the properties of a work graph node.";
        META_KNOWN "META.KNOWN"
            "The only named metadata allowed is what DXIL or LLVM defines.";
        META_USED "META.USED"
            "Instructions and functions may carry only the kinds of metadata that DXIL gives a \
             meaning.";
        META_TARGET "META.TARGET"
            "The target triple must be `dxil-ms-dx`.";
        META_WELL_FORMED "META.WELLFORMED"
            "Each metadata record must have the number and the types of operands that its kind \
             calls for.";
        META_VERSION_SUPPORTED "META.VERSIONSUPPORTED"
            "The DXIL version and the validator version that the module states must be ones that \
             the validator knows.";
        META_SEMANTIC_LEN "META.SEMANTICLEN"
            "A semantic's name is 1 to 64 characters long.";
        META_INTERP_MODE_VALID "META.INTERPMODEVALID"
            "A signature element's interpolation mode must be a known one.";
        META_SEMA_KIND_VALID "META.SEMAKINDVALID"
            "A signature element's system value kind must be one that some signature can have.";
        META_NO_SEMANTIC_OVERLAP "META.NOSEMANTICOVERLAP"
            "Two elements of a signature may not share a semantic name and index.";
        META_DUPLICATE_SYS_VALUE "META.DUPLICATESYSVALUE"
            "Most system values may stand only once in a signature.";
        META_SEMANTIC_INDEX_MAX "META.SEMANTICINDEXMAX"
            "A system value's semantic index is limited: to 7 for SV_Target, and to 0 for most \
             others.";
        META_SYSTEM_VALUE_ROWS "META.SYSTEMVALUEROWS"
            "A system value that is not an array by nature takes exactly one row.";
        META_SEMANTIC_SHOULD_BE_ALLOCATED "META.SEMANTICSHOULDBEALLOCATED"
            "An element that is packed into its signature needs a row and a column.";
        META_SEMANTIC_SHOULD_NOT_BE_ALLOCATED "META.SEMANTICSHOULDNOTBEALLOCATED"
            "An element that is not packed into its signature must have -1 for its place.";
        META_VALUE_RANGE "META.VALUERANGE"
            "A number in the metadata is outside the values that its field allows.";
        META_FLAGS_USAGE "META.FLAGSUSAGE"
            "The shader flags in the metadata must be those that the code and the resources call \
             for.";
        META_DENSE_RES_IDS "META.DENSERESIDS"
            "The resources of each class are numbered from 0, without gaps.";
        META_SIGNATURE_OVERLAP "META.SIGNATUREOVERLAP"
            "Two signature elements may not occupy the same component of a register.";
        META_SIGNATURE_OUT_OF_RANGE "META.SIGNATUREOUTOFRANGE"
            "A signature element must lie within 32 registers of four components.";
        META_SIGNATURE_INDEX_CONFLICT "META.SIGNATUREINDEXCONFLICT"
            "Elements that share a register must agree on how its rows are indexed: an array may \
             not share with a system value.";
        META_SIGNATURE_ILLEGAL_COMPONENT_ORDER "META.SIGNATUREILLEGALCOMPONENTORDER"
            "Within a register, ordinary values come first, then system values, then system- \
             generated values.";
        META_SIGNATURE_DATA_WIDTH "META.SIGNATUREDATAWIDTH"
            "Elements that share a register must have components of the same width.";
        META_INTEGER_INTERP_MODE "META.INTEGERINTERPMODE"
            "An integer element cannot be interpolated, so its mode must be constant or undefined.";
        META_INTERP_MODE_IN_ONE_ROW "META.INTERPMODEINONEROW"
            "Elements that share a register must have the same interpolation mode.";
        META_SEMANTIC_COMP_TYPE "META.SEMANTICCOMPTYPE"
            "A system value must have the component type and count that Direct3D gives it.";
        META_CLIP_CULL_MAX_ROWS "META.CLIPCULLMAXROWS"
            "Clip and cull distances together may take two registers at most.";
        META_CLIP_CULL_MAX_COMPONENTS "META.CLIPCULLMAXCOMPONENTS"
            "Clip and cull distances together may take eight components at most.";
        META_SIGNATURE_COMP_TYPE "META.SIGNATURECOMPTYPE"
            "A signature element's component type must be one that signatures can carry.";
        META_TESSELLATOR_PARTITION "META.TESSELLATORPARTITION"
            "A hull shader's partitioning must be integer, pow2, fractional_odd or \
             fractional_even.";
        META_TESSELLATOR_OUTPUT_PRIMITIVE "META.TESSELLATOROUTPUTPRIMITIVE"
            "A hull shader's output topology must be point, line, triangle_cw or triangle_ccw.";
        META_MAX_TESS_FACTOR "META.MAXTESSFACTOR"
            "A hull shader's largest tessellation factor lies between 1 and 64.";
        META_VALID_SAMPLER_MODE "META.VALIDSAMPLERMODE"
            "A sampler's mode must be default, comparison or mono.";
        META_COHERENCE_NOT_ON_APPEND_CONSUME "META.COHERENCENOTONAPPENDCONSUME"
            "A buffer with a counter cannot also be globallycoherent or reordercoherent.";
        META_STRUCT_BUF_ALIGNMENT "META.STRUCTBUFALIGNMENT"
            "A structured buffer's stride must be a multiple of four bytes, unless 16-bit types \
             are native.";
        META_STRUCT_BUF_ALIGNMENT_OUT_OF_BOUND "META.STRUCTBUFALIGNMENTOUTOFBOUND"
            "A structured buffer's stride may be 2048 bytes at most.";
        META_ENTRY_FUNCTION "META.ENTRYFUNCTION"
            "The entry point that the metadata names must be a function with a body.";
        META_INVALID_CONTROL_FLOW_HINT "META.INVALIDCONTROLFLOWHINT"
            "A control flow hint must be branch, flatten or forcecase.";
        META_BRANCH_FLATTEN "META.BRANCHFLATTEN"
            "One branch cannot be hinted both `branch` and `flatten`.";
        META_FORCE_CASE_ON_SWITCH "META.FORCECASEONSWITCH"
            "The `forcecase` hint belongs only on a switch.";
        META_CONTROL_FLOW_HINT_NOT_ON_CONTROL_FLOW "META.CONTROLFLOWHINTNOTONCONTROLFLOW"
            "A control flow hint belongs only on a block's last instruction.";
        META_TEXTURE_TYPE "META.TEXTURETYPE"
            "The element of a texture or typed buffer may be four 32-bit values at most.";
        META_BARYCENTRICS_INTERPOLATION "META.BARYCENTRICSINTERPOLATION"
            "SV_Barycentrics must be interpolated.";
        META_BARYCENTRICS_FLOAT3 "META.BARYCENTRICSFLOAT3"
            "SV_Barycentrics must be a float3.";
        META_BARYCENTRICS_TWO_PERSPECTIVES "META.BARYCENTRICSTWOPERSPECTIVES"
            "A shader may read SV_Barycentrics twice at most: once with perspective and once \
             without.";

        SM_NAME "SM.NAME"
            "The shader model must be a known pair of stage and version.";
        SM_DXIL_VERSION "SM.DXILVERSION"
            "The DXIL version must be the one that goes with the shader model.";
        SM_PROGRAM_VERSION "SM.PROGRAMVERSION"
            "The program header must state the same shader model as the metadata.";
        SM_OPCODE "SM.OPCODE"
            "An operation may be used only from the shader model that introduced it, and in the \
             stages that have it.";
        SM_OPERAND "SM.OPERAND"
            "A vertex or pixel shader has one set of inputs, so it may not give LoadInput a vertex \
             index.";
        SM_SEMANTIC "SM.SEMANTIC"
            "A system value may stand only in the signatures that Direct3D defines it for.";
        SM_NO_INTERP_MODE "SM.NOINTERPMODE"
            "A signature that is never interpolated may not state an interpolation mode.";
        SM_CONSTANT_INTERP_MODE "SM.CONSTANTINTERPMODE"
            "A mesh shader's per-primitive outputs must have constant interpolation.";
        SM_NO_PS_OUTPUT_IDX "SM.NOPSOUTPUTIDX"
            "A pixel shader's output may not span several rows.";
        SM_PS_CONSISTENT_INTERP "SM.PSCONSISTENTINTERP"
            "A pixel shader that writes conservative depth and does not run per sample must read \
             its position with noperspective centroid or sample interpolation.";
        SM_THREAD_GROUP_CHANNEL_RANGE "SM.THREADGROUPCHANNELRANGE"
            "Each dimension of a thread group must be at least 1 and within the stage's limit.";
        SM_MAX_THEAD_GROUP "SM.MAXTHEADGROUP"
            "A thread group may have 1024 threads at most, or 128 in a mesh or amplification \
             shader.";
        SM_MAX_TGSM_SIZE_ON_ENTRY "SM.MAXTGSMSIZEONENTRY"
            "An entry point may use 32 KiB of groupshared memory at most, or 28 KiB in a mesh \
             shader.";
        SM_EXPLICIT_TGSM_SIZE_ON_ENTRY "SM.EXPLICITTGSMSIZEONENTRY"
            "An entry point that declares a limit on its groupshared memory must keep within it.";
        SM_TGSM_UNSUPPORTED "SM.TGSMUNSUPPORTED"
            "Only stages that run as thread groups may use groupshared memory.";
        SM_WAVE_SIZE_VALUE "SM.WAVESIZEVALUE"
            "A wave size must be a power of two from 4 to 128.";
        SM_WAVE_SIZE_ALL_ZERO_WHEN_UNDEFINED "SM.WAVESIZEALLZEROWHENUNDEFINED"
            "A wave size range without a minimum may have no maximum or preferred size.";
        SM_WAVE_SIZE_MAX_AND_PREFERRED_ZERO_WHEN_NO_RANGE
            "SM.WAVESIZEMAXANDPREFERREDZEROWHENNORANGE"
            "A single wave size is written as a minimum alone, with 0 for the maximum and the \
             preferred size.";
        SM_WAVE_SIZE_MAX_GREATER_THAN_MIN "SM.WAVESIZEMAXGREATERTHANMIN"
            "The maximum of a wave size range must be above its minimum.";
        SM_WAVE_SIZE_PREFERRED_IN_RANGE "SM.WAVESIZEPREFERREDINRANGE"
            "The preferred wave size must lie in the range.";
        SM_WAVE_SIZE_ON_COMPUTE_OR_NODE "SM.WAVESIZEONCOMPUTEORNODE"
            "Only compute and node shaders may ask for a wave size.";
        SM_WAVE_SIZE_NEEDS_SM66_OR67 "SM.WAVESIZENEEDSSM66OR67"
            "The tag for a single wave size belongs to shader models 6.6 and 6.7.";
        SM_WAVE_SIZE_RANGE_NEEDS_SM68_PLUS "SM.WAVESIZERANGENEEDSSM68PLUS"
            "The tag for a wave size range needs shader model 6.8.";
        SM_WAVE_SIZE_RANGE_EXPECTS_THREE_PARAMS "SM.WAVESIZERANGEEXPECTSTHREEPARAMS"
            "A wave size range has three numbers: minimum, maximum and preferred.";
        SM_WAVE_SIZE_EXPECTS_ONE_PARAM "SM.WAVESIZEEXPECTSONEPARAM"
            "The tag for a single wave size has one number.";
        SM_WAVE_SIZE_TAG_DUPLICATE "SM.WAVESIZETAGDUPLICATE"
            "An entry point may state its wave size only once.";
        SM_ROV_ONLY_IN_PS "SM.ROVONLYINPS"
            "Rasterizer-ordered views are only for pixel shaders and libraries.";
        SM_TESS_FACTOR_FOR_DOMAIN "SM.TESSFACTORFORDOMAIN"
            "The patch constants must include the tessellation factors of the domain.";
        SM_TESS_FACTOR_SIZE_MATCH_DOMAIN "SM.TESSFACTORSIZEMATCHDOMAIN"
            "SV_TessFactor has one float for each edge: 2 for isolines, 3 for triangles and 4 for \
             quads.";
        SM_INSIDE_TESS_FACTOR_SIZE_MATCH_DOMAIN "SM.INSIDETESSFACTORSIZEMATCHDOMAIN"
            "SV_InsideTessFactor has one float for triangles and two for quads; isolines have \
             none.";
        SM_DOMAIN_LOCATION_IDX_OOB "SM.DOMAINLOCATIONIDXOOB"
            "SV_DomainLocation has two components for quads, and three for the other domains.";
        SM_HULL_PASS_THRU_CONTROL_POINT_COUNT_MATCH "SM.HULLPASSTHRUCONTROLPOINTCOUNTMATCH"
            "A hull shader without a control point function may put out no more control points \
             than it takes in.";
        SM_OUTPUT_CONTROL_POINTS_TOTAL_SCALARS "SM.OUTPUTCONTROLPOINTSTOTALSCALARS"
            "A hull shader's output control points may hold 3968 scalars in all.";
        SM_ISOLINE_OUTPUT_PRIMITIVE_MISMATCH "SM.ISOLINEOUTPUTPRIMITIVEMISMATCH"
            "The isoline domain makes points or lines, not triangles.";
        SM_TRI_OUTPUT_PRIMITIVE_MISMATCH "SM.TRIOUTPUTPRIMITIVEMISMATCH"
            "The triangle and quad domains make points or triangles, not lines.";
        SM_VALID_DOMAIN "SM.VALIDDOMAIN"
            "The tessellator's domain must be isoline, tri or quad.";
        SM_STREAM_INDEX_RANGE "SM.STREAMINDEXRANGE"
            "An element's stream is 0 to 3 in a geometry shader, and 0 in every other stage.";
        SM_PS_OUTPUT_SEMANTIC "SM.PSOUTPUTSEMANTIC"
            "A pixel shader can write only render targets, depth, coverage and the stencil \
             reference.";
        SM_PS_MULTIPLE_DEPTH_SEMANTIC "SM.PSMULTIPLEDEPTHSEMANTIC"
            "A pixel shader may write only one kind of depth.";
        SM_PS_TARGET_INDEX_MATCHES_ROW "SM.PSTARGETINDEXMATCHESROW"
            "SV_TargetN must be in register N.";
        SM_PS_TARGET_COL0 "SM.PSTARGETCOL0"
            "A render target must start at its register's first component.";
        SM_PS_COVERAGE_AND_INNER_COVERAGE "SM.PSCOVERAGEANDINNERCOVERAGE"
            "A pixel shader may read SV_Coverage or SV_InnerCoverage, but not both.";
        SM_GS_OUTPUT_VERTEX_COUNT_RANGE "SM.GSOUTPUTVERTEXCOUNTRANGE"
            "A geometry shader may emit 1024 vertices at most.";
        SM_GS_INSTANCE_COUNT_RANGE "SM.GSINSTANCECOUNTRANGE"
            "A geometry shader has 1 to 32 instances.";
        SM_DS_INPUT_CONTROL_POINT_COUNT_RANGE "SM.DSINPUTCONTROLPOINTCOUNTRANGE"
            "A domain shader takes 32 control points at most.";
        SM_HS_INPUT_CONTROL_POINT_COUNT_RANGE "SM.HSINPUTCONTROLPOINTCOUNTRANGE"
            "A hull shader takes 32 control points at most.";
        SM_ZERO_HS_INPUT_CONTROL_POINT_WITH_INPUT "SM.ZEROHSINPUTCONTROLPOINTWITHINPUT"
            "A hull shader that takes no control points can have no input signature.";
        SM_OUTPUT_CONTROL_POINT_COUNT_RANGE "SM.OUTPUTCONTROLPOINTCOUNTRANGE"
            "A hull shader puts out 1 to 32 control points.";
        SM_GS_VALID_INPUT_PRIMITIVE "SM.GSVALIDINPUTPRIMITIVE"
            "A geometry shader's input primitive must be a known one.";
        SM_GS_VALID_OUTPUT_PRIMITIVE_TOPOLOGY "SM.GSVALIDOUTPUTPRIMITIVETOPOLOGY"
            "A geometry shader puts out points, line strips or triangle strips.";
        SM_INVALID_TEXTURE_KIND_ON_UAV "SM.INVALIDTEXTUREKINDONUAV"
            "A cube texture cannot be a UAV.";
        SM_INVALID_RESOURCE_KIND "SM.INVALIDRESOURCEKIND"
            "An SRV or UAV must be of a known kind.";
        SM_INVALID_RESOURCE_COMP_TYPE "SM.INVALIDRESOURCECOMPTYPE"
            "A texture or typed buffer must have a component type that it can return.";
        SM_INVALID_SAMPLER_FEEDBACK_TYPE "SM.INVALIDSAMPLERFEEDBACKTYPE"
            "A feedback texture records either the least mip level or the regions used.";
        SM_SAMPLE_COUNT_ONLY_ON_2DMS "SM.SAMPLECOUNTONLYON2DMS"
            "Only a multisampled texture has a sample count.";
        SM_COUNTER_ONLY_ON_STRUCT_BUF "SM.COUNTERONLYONSTRUCTBUF"
            "Only a structured buffer can have a counter.";
        SM_GS_TOTAL_OUTPUT_VERTEX_DATA_RANGE "SM.GSTOTALOUTPUTVERTEXDATARANGE"
            "A geometry shader's vertex count times the scalars in a vertex may be 1024 at most.";
        SM_MULTI_STREAM_MUST_BE_POINT "SM.MULTISTREAMMUSTBEPOINT"
            "A geometry shader with several streams must put out points on all of them.";
        SM_COMPLETE_POSITION "SM.COMPLETEPOSITION"
            "A shader that has SV_Position as an output must write all four components.";
        SM_UNDEFINED_OUTPUT "SM.UNDEFINEDOUTPUT"
            "Every component of a system value output must be written. Render targets are \
             excepted.";
        SM_CS_NO_SIGNATURES "SM.CSNOSIGNATURES"
            "A compute shader has no input, output or patch constant signature.";
        SM_CBUFFER_TEMPLATE_TYPE_MUST_BE_STRUCT "SM.CBUFFERTEMPLATETYPEMUSTBESTRUCT"
            "The type of a cbuffer or tbuffer must be a struct.";
        SM_RESOURCE_RANGE_OVERLAP "SM.RESOURCERANGEOVERLAP"
            "Two resources of one class may not share a register in the same space.";
        SM_CBUFFER_SIZE "SM.CBUFFERSIZE"
            "A cbuffer may be 65,536 bytes at most.";
        SM_CBUFFER_OFFSET_OVERLAP "SM.CBUFFEROFFSETOVERLAP"
            "Two fields of a cbuffer may not share a byte.";
        SM_CBUFFER_ELEMENT_OVERFLOW "SM.CBUFFERELEMENTOVERFLOW"
            "Every field of a cbuffer must end within the cbuffer's size.";
        SM_CBUFFER_ARRAY_OFFSET_ALIGNMENT "SM.CBUFFERARRAYOFFSETALIGNMENT"
            "An array in a cbuffer must start on a 16-byte row.";
        SM_OPCODE_IN_INVALID_FUNCTION "SM.OPCODEININVALIDFUNCTION"
            "An operation is used in a function or shader model where it has no meaning, such as \
             StorePatchConstant outside a patch constant function.";
        SM_VIEW_ID_NEEDS_SLOT "SM.VIEWIDNEEDSSLOT"
            "A pixel shader that reads SV_ViewID must leave room for it in its input signature.";
        SM_64BIT_RAW_BUFFER_LOAD_STORE "SM.64BITRAWBUFFERLOADSTORE"
            "Raw buffer loads and stores of 64-bit values need shader model 6.3.";
        SM_RAY_SHADER_SIGNATURES "SM.RAYSHADERSIGNATURES"
            "A ray tracing shader has no input, output or patch constant signature.";
        SM_RAY_SHADER_PAYLOAD_SIZE "SM.RAYSHADERPAYLOADSIZE"
            "The payload, attribute or parameter size that a ray tracing shader declares must hold \
             its argument.";
        SM_MESH_SHADER_MAX_VERTEX_COUNT "SM.MESHSHADERMAXVERTEXCOUNT"
            "A mesh shader may put out 256 vertices at most.";
        SM_MESH_SHADER_MAX_PRIMITIVE_COUNT "SM.MESHSHADERMAXPRIMITIVECOUNT"
            "A mesh shader may put out 256 primitives at most.";
        SM_MESH_SHADER_PAYLOAD_SIZE "SM.MESHSHADERPAYLOADSIZE"
            "A mesh shader's payload may be 16 KiB at most.";
        SM_MESH_SHADER_PAYLOAD_SIZE_DECLARED "SM.MESHSHADERPAYLOADSIZEDECLARED"
            "The payload that a mesh shader reads must fit the size that it declares.";
        SM_MESH_SHADER_OUTPUT_SIZE "SM.MESHSHADEROUTPUTSIZE"
            "A mesh shader's vertex and primitive outputs together may take 32 KiB at most.";
        SM_MESH_SHADER_IN_OUT_SIZE "SM.MESHSHADERINOUTSIZE"
            "A mesh shader's payload and outputs together may take 47 KiB at most.";
        SM_MESH_VSIG_ROW_COUNT "SM.MESHVSIGROWCOUNT"
            "A mesh shader's vertex outputs may take 32 registers at most.";
        SM_MESH_PSIG_ROW_COUNT "SM.MESHPSIGROWCOUNT"
            "A mesh shader's primitive outputs may take 32 registers at most.";
        SM_MESH_TOTAL_SIG_ROW_COUNT "SM.MESHTOTALSIGROWCOUNT"
            "A mesh shader's vertex and primitive outputs together may take 32 registers at most.";
        SM_AMPLIFICATION_SHADER_PAYLOAD_SIZE "SM.AMPLIFICATIONSHADERPAYLOADSIZE"
            "An amplification shader's payload may be 16 KiB at most.";
        SM_AMPLIFICATION_SHADER_PAYLOAD_SIZE_DECLARED "SM.AMPLIFICATIONSHADERPAYLOADSIZEDECLARED"
            "The payload that an amplification shader passes on must fit the size that it \
             declares.";
        SM_IS_SPECIAL_FLOAT "SM.ISSPECIALFLOAT"
            "IsNaN, IsInf, IsFinite and IsNormal need shader model 6.9 for 16-bit floats.";
        SM_INCOMPATIBLE_CALL_IN_ENTRY "SM.INCOMPATIBLECALLINENTRY"
            "An entry point calls a function that does something which the entry point may not. \
             Another finding says what.";
        SM_INCOMPATIBLE_OPERATION "SM.INCOMPATIBLEOPERATION"
            "An entry point does something that its stage or its properties do not allow. Another \
             finding says what.";
        SM_INCOMPATIBLE_STAGE "SM.INCOMPATIBLESTAGE"
            "A function uses an operation that the stage of an entry point which reaches it does \
             not have.";
        SM_INCOMPATIBLE_SHADER_MODEL "SM.INCOMPATIBLESHADERMODEL"
            "A function that an entry point reaches needs a later shader model than the module \
             has.";
        SM_INCOMPATIBLE_THREAD_GROUP_DIM "SM.INCOMPATIBLETHREADGROUPDIM"
            "Derivatives in a thread group need whole quads: a multiple of 4 threads in one \
             dimension, or even numbers in X and Y.";
        SM_INCOMPATIBLE_DERIV_IN_COMPUTE_SHADER_MODEL "SM.INCOMPATIBLEDERIVINCOMPUTESHADERMODEL"
            "Derivatives in compute, mesh and amplification shaders need shader model 6.6.";
        SM_INCOMPATIBLE_REQUIRES_GROUP "SM.INCOMPATIBLEREQUIRESGROUP"
            "A function that needs a thread group is reached from an entry point that has none.";
        SM_INCOMPATIBLE_DERIV_LAUNCH "SM.INCOMPATIBLEDERIVLAUNCH"
            "Derivatives cannot be taken in a node with thread launch.";

        DECL_DXIL_NS_RESERVED "DECL.DXILNSRESERVED"
            "Names that start with `dx.` or `dxil.` are kept for DXIL's own functions and types.";
        DECL_DXIL_FN_EXTERN "DECL.DXILFNEXTERN"
            "Outside libraries, the only functions without a body are DXIL operations and lifetime \
             markers.";
        DECL_USED_INTERNAL "DECL.USEDINTERNAL"
            "A static or groupshared variable that nothing uses must be removed.";
        DECL_NOT_USED_EXTERNAL "DECL.NOTUSEDEXTERNAL"
            "A global variable must be static, groupshared or, in a library, a resource.";
        DECL_USED_EXTERNAL_FUNCTION "DECL.USEDEXTERNALFUNCTION"
            "A function that is declared must be called.";
        DECL_FN_IS_CALLED "DECL.FNISCALLED"
            "A function without a body may only be called; its address cannot be taken.";
        DECL_FN_FLATTEN_PARAM "DECL.FNFLATTENPARAM"
            "Outside libraries, a function may not take a struct.";
        DECL_FN_ATTRIBUTE "DECL.FNATTRIBUTE"
            "A function may carry only the string attributes that DXIL defines, with values that \
             they allow.";
        DECL_RESOURCE_IN_FN_SIG "DECL.RESOURCEINFNSIG"
            "A function may not take or return a resource.";
        DECL_ALLOCATE_RAY_QUERY_FLAGS_ARE_CONST "DECL.ALLOCATERAYQUERYFLAGSARECONST"
            "The ray flags of a ray query must be a constant.";
        DECL_ALLOCATE_RAY_QUERY2_FLAGS_ARE_CONST "DECL.ALLOCATERAYQUERY2FLAGSARECONST"
            "The ray flags and the query flags of a ray query must be constants.";
        DECL_ALLOW_OPACITY_MICROMAPS_EXPECTED_GIVEN_FORCE_OMM2_STATE
            "DECL.ALLOWOPACITYMICROMAPSEXPECTEDGIVENFORCEOMM2STATE"
            "A ray query that forces two-state opacity micromaps must also allow opacity \
             micromaps.";
        DECL_PAYLOAD_STRUCT "DECL.PAYLOADSTRUCT"
            "A ray payload must be a struct.";
        DECL_ATTR_STRUCT "DECL.ATTRSTRUCT"
            "A hit's attributes must be a struct.";
        DECL_PARAM_STRUCT "DECL.PARAMSTRUCT"
            "A callable shader's parameter must be a struct.";
        DECL_EXTRA_ARGS "DECL.EXTRAARGS"
            "A ray tracing shader takes only the parameters of its stage.";
        DECL_SHADER_RETURN_VOID "DECL.SHADERRETURNVOID"
            "An entry point or patch constant function returns nothing.";
        DECL_SHADER_MISSING_ARG "DECL.SHADERMISSINGARG"
            "A ray tracing shader must take the payload, attributes or parameter of its stage.";
        DECL_MULTIPLE_NODE_INPUTS "DECL.MULTIPLENODEINPUTS"
            "A node has one input record at most.";
        DECL_NODE_LAUNCH_INPUT_TYPE "DECL.NODELAUNCHINPUTTYPE"
            "A node's input record must be of the kind that its launch mode takes.";

        TYPES_NO_VECTOR "TYPES.NOVECTOR"
            "Outside libraries, vectors need shader model 6.9 and at least two elements.";
        TYPES_DEFINED "TYPES.DEFINED"
            "Types must be built from integers, floats, arrays and structs.";
        TYPES_INT_WIDTH "TYPES.INTWIDTH"
            "An integer must be 1, 8, 16, 32 or 64 bits wide.";
        TYPES_NO_MULTI_DIM "TYPES.NOMULTIDIM"
            "An array of arrays must be flattened, unless it is inside a struct.";
        TYPES_NO_PTR_TO_PTR "TYPES.NOPTRTOPTR"
            "A pointer may not point to a pointer, nor be a member of a struct.";
        TYPES_I8 "TYPES.I8"
            "`i8` is only for the constant arguments of operations and for lifetime markers.";

        FLOW_REDUCIBLE "FLOW.REDUCIBLE"
            "A loop may be entered only through its header.";
        FLOW_NO_RECURSION "FLOW.NORECURSION"
            "A function may not call itself, directly or through others.";
        FLOW_DEAD_LOOP "FLOW.DEADLOOP"
            "Every loop needs a way out.";
        FLOW_FUNCTION_CALL "FLOW.FUNCTIONCALL"
            "An entry point or patch constant function takes no parameters, except in the ray \
             tracing stages that have a payload.";

        INSTR_OLOAD "INSTR.OLOAD"
            "An operation must be called with an overload type that it has.";
        INSTR_CALL_OLOAD "INSTR.CALLOLOAD"
            "A `dx.op` function must have the parameters and the result of the operation that it \
             is called for.";
        INSTR_PTR_BITCAST "INSTR.PTRBITCAST"
            "A pointer may be cast only to a pointer to something of the same size.";
        INSTR_MIN_PRECISON_BITCAST "INSTR.MINPRECISONBITCAST"
            "A minimum-precision value has no fixed bit pattern, so it cannot be bitcast.";
        INSTR_STRUCT_BITCAST "INSTR.STRUCTBITCAST"
            "Outside libraries, a bitcast may not involve a struct.";
        INSTR_CHECK_ACCESS_FULLY_MAPPED "INSTR.CHECKACCESSFULLYMAPPED"
            "CheckAccessFullyMapped takes the status field of a resource access, and nothing else.";
        INSTR_OP_CONST "INSTR.OPCONST"
            "An argument that selects what an operation does must be a constant.";
        INSTR_ALLOWED "INSTR.ALLOWED"
            "DXIL allows only a subset of LLVM's instructions, which depends on the shader model.";
        INSTR_OPERAND_RANGE "INSTR.OPERANDRANGE"
            "A constant row, column, vertex, stream or component is beyond what the shader \
             declares.";
        INSTR_NO_READING_UNINITIALIZED "INSTR.NOREADINGUNINITIALIZED"
            "An instruction uses `undef` where it needs a value. The usual cause is a variable \
             that is read before it is written.";
        INSTR_NO_GENERIC_PTR_ADDR_SPACE_CAST "INSTR.NOGENERICPTRADDRSPACECAST"
            "An address space cast must go to or from the generic address space.";
        INSTR_IN_BOUNDS_ACCESS "INSTR.INBOUNDSACCESS"
            "Constant indices must stay inside the object that they index.";
        INSTR_OP_CONST_RANGE "INSTR.OPCONSTRANGE"
            "A constant that picks a resource, a register or a signature element must pick one \
             that the shader declares.";
        INSTR_IMM_BIAS_FOR_SAMPLE_B "INSTR.IMMBIASFORSAMPLEB"
            "A constant mip bias lies between -16 and 15.99.";
        INSTR_ILLEGAL_DXIL_OPCODE "INSTR.ILLEGALDXILOPCODE"
            "The opcode of a `dx.op` call must be that of a known operation.";
        INSTR_EXP_DXIL_OPCODE_REQUIRES_EXP_SM "INSTR.EXPDXILOPCODEREQUIRESEXPSM"
            "An opcode from the experimental table needs a preview shader model.";
        INSTR_ILLEGAL_DXIL_OP_FUNCTION "INSTR.ILLEGALDXILOPFUNCTION"
            "An operation must be called through the function of its class and overload, such as \
             `dx.op.unary.f32` for Sin.";
        INSTR_NO_INDEFINITE_LOG "INSTR.NOINDEFINITELOG"
            "The logarithm of a constant infinity is refused.";
        INSTR_NO_INDEFINITE_ASIN "INSTR.NOINDEFINITEASIN"
            "The arcsine of a constant infinity is refused.";
        INSTR_NO_INDEFINITE_ACOS "INSTR.NOINDEFINITEACOS"
            "The arccosine of a constant infinity is refused.";
        INSTR_NO_IDIV_BY_ZERO "INSTR.NOIDIVBYZERO"
            "A signed division may not have the constant 0 as its divisor.";
        INSTR_NO_UDIV_BY_ZERO "INSTR.NOUDIVBYZERO"
            "An unsigned division may not have the constant 0 as its divisor.";
        INSTR_NO_INDEFINITE_DSXY "INSTR.NOINDEFINITEDSXY"
            "The derivative of a constant infinity is refused.";
        INSTR_MIN_PRECISION_NOT_PRECISE "INSTR.MINPRECISIONNOTPRECISE"
            "An instruction marked precise may not use a minimum-precision value.";
        INSTR_ONLY_ONE_ALLOC_CONSUME "INSTR.ONLYONEALLOCCONSUME"
            "One shader may move a buffer's counter in one direction only.";
        INSTR_TEXTURE_OFFSET "INSTR.TEXTUREOFFSET"
            "Before shader model 6.7, a texel offset must be a constant from -8 to 7.";
        INSTR_CANNOT_PULL_POSITION "INSTR.CANNOTPULLPOSITION"
            "SV_Position cannot be given to the EvaluateAttribute functions.";
        INSTR_EVAL_INTERPOLATION_MODE "INSTR.EVALINTERPOLATIONMODE"
            "The EvaluateAttribute functions need an input with one of the linear interpolation \
             modes.";
        INSTR_RESOURCE_COORDINATE_MISS "INSTR.RESOURCECOORDINATEMISS"
            "Each coordinate that the texture's shape has must be given a value.";
        INSTR_RESOURCE_COORDINATE_TOO_MANY "INSTR.RESOURCECOORDINATETOOMANY"
            "A coordinate that the texture's shape lacks must be `undef`.";
        INSTR_RESOURCE_OFFSET_MISS "INSTR.RESOURCEOFFSETMISS"
            "If a texel offset is given at all, it must be given for each axis of the texture.";
        INSTR_RESOURCE_OFFSET_TOO_MANY "INSTR.RESOURCEOFFSETTOOMANY"
            "An offset along an axis that the texture lacks must be `undef`. Cube textures take no \
             offsets.";
        INSTR_UNDEF_RESULT_FOR_GET_DIMENSION "INSTR.UNDEFRESULTFORGETDIMENSION"
            "The shader reads a component of GetDimensions that has no meaning for this kind of \
             resource.";
        INSTR_SAMPLER_MODE_FOR_LOD "INSTR.SAMPLERMODEFORLOD"
            "CalculateLOD needs a plain sampler; from shader model 6.8 a comparison sampler will \
             also do.";
        INSTR_SAMPLER_MODE_FOR_SAMPLE "INSTR.SAMPLERMODEFORSAMPLE"
            "A sample or gather without comparison needs a plain sampler.";
        INSTR_SAMPLER_MODE_FOR_SAMPLE_C "INSTR.SAMPLERMODEFORSAMPLEC"
            "A sample or gather with comparison needs a comparison sampler.";
        INSTR_SAMPLE_COMP_TYPE "INSTR.SAMPLECOMPTYPE"
            "A sampled texture must hold floats, normalised or not. From shader model 6.7 it may \
             hold integers, if no comparison is made.";
        INSTR_BARRIER_MODE_USELESS_UGROUP "INSTR.BARRIERMODEUSELESSUGROUP"
            "A barrier may fence UAVs for the group or for the device, but not both: the second \
             includes the first.";
        INSTR_BARRIER_MODE_NO_MEMORY "INSTR.BARRIERMODENOMEMORY"
            "A barrier must fence UAVs, groupshared memory or both.";
        INSTR_BARRIER_MODE_FOR_NON_CS "INSTR.BARRIERMODEFORNONCS"
            "In a stage without thread groups, a barrier can only fence UAVs for the device.";
        INSTR_BARRIER_FLAG_INVALID "INSTR.BARRIERFLAGINVALID"
            "A barrier's flags may hold only the bits that the shader model defines.";
        INSTR_BARRIER_NON_CONSTANT_FLAG_ARGUMENT "INSTR.BARRIERNONCONSTANTFLAGARGUMENT"
            "A barrier's flags must be constants.";
        INSTR_BARRIER_REQUIRES_NODE "INSTR.BARRIERREQUIRESNODE"
            "Only a node shader can fence node records.";
        INSTR_WRITE_MASK_FOR_TYPED_UAV_STORE "INSTR.WRITEMASKFORTYPEDUAVSTORE"
            "A store to a texture or typed buffer writes all four components.";
        INSTR_WRITE_MASK_GAP_FOR_UAV "INSTR.WRITEMASKGAPFORUAV"
            "A store's mask must start at x and have no gaps.";
        INSTR_RESOURCE_KIND_FOR_CALC_LOD "INSTR.RESOURCEKINDFORCALCLOD"
            "CalculateLOD needs a texture that has mip levels.";
        INSTR_RESOURCE_KIND_FOR_SAMPLE "INSTR.RESOURCEKINDFORSAMPLE"
            "Only 1D, 2D, 3D and cube textures, and arrays of them, can be sampled.";
        INSTR_RESOURCE_KIND_FOR_SAMPLE_C "INSTR.RESOURCEKINDFORSAMPLEC"
            "Only 1D, 2D and cube textures, and arrays of them, can be sampled with comparison.";
        INSTR_RESOURCE_KIND_FOR_GATHER "INSTR.RESOURCEKINDFORGATHER"
            "Only 2D and cube textures, and arrays of them, can be gathered from.";
        INSTR_WRITE_MASK_MATCH_VALUE_FOR_UAV_STORE "INSTR.WRITEMASKMATCHVALUEFORUAVSTORE"
            "A component that a store's mask leaves out must be `undef`.";
        INSTR_UNDEFINED_VALUE_FOR_UAV_STORE "INSTR.UNDEFINEDVALUEFORUAVSTORE"
            "A component that a store writes may not be `undef`. The usual cause is a variable \
             that was never written.";
        INSTR_RESOURCE_KIND_FOR_BUFFER_LOAD_STORE "INSTR.RESOURCEKINDFORBUFFERLOADSTORE"
            "A buffer load or store needs a buffer of a kind that the operation handles.";
        INSTR_RESOURCE_KIND_FOR_TEXTURE_STORE "INSTR.RESOURCEKINDFORTEXTURESTORE"
            "A texture store needs a 1D, 2D or 3D texture, or an array of them.";
        INSTR_RESOURCE_KIND_FOR_GET_DIM "INSTR.RESOURCEKINDFORGETDIM"
            "GetDimensions needs a texture or a buffer.";
        INSTR_RESOURCE_KIND_FOR_TEXTURE_LOAD "INSTR.RESOURCEKINDFORTEXTURELOAD"
            "A texture load needs a 1D, 2D, multisampled or 3D texture, or an array of them.";
        INSTR_RESOURCE_CLASS_FOR_SAMPLER_GATHER "INSTR.RESOURCECLASSFORSAMPLERGATHER"
            "Sampling, gathering and CalculateLOD work only on SRVs.";
        INSTR_RESOURCE_CLASS_FOR_UAV_STORE "INSTR.RESOURCECLASSFORUAVSTORE"
            "Only a UAV can be stored to.";
        INSTR_RESOURCE_CLASS_FOR_LOAD "INSTR.RESOURCECLASSFORLOAD"
            "A buffer or texture load needs an SRV or a UAV.";
        INSTR_RESOURCE_MAP_TO_SINGLE_ENTRY "INSTR.RESOURCEMAPTOSINGLEENTRY"
            "In a library, a global may not stand for two resources of different types.";
        INSTR_RESOURCE_USER "INSTR.RESOURCEUSER"
            "In a library, a resource's global may only be indexed, loaded and passed to calls.";
        INSTR_RESOURCE_KIND_FOR_TRACE_RAY "INSTR.RESOURCEKINDFORTRACERAY"
            "A ray must be traced against an acceleration structure.";
        INSTR_OFFSET_ON_UAV_LOAD "INSTR.OFFSETONUAVLOAD"
            "A load from a UAV texture takes no texel offset.";
        INSTR_MIP_ON_UAV_LOAD "INSTR.MIPONUAVLOAD"
            "A load from a UAV texture takes no mip level.";
        INSTR_SAMPLE_INDEX_FOR_LOAD_2DMS "INSTR.SAMPLEINDEXFORLOAD2DMS"
            "A load from a multisampled texture needs a sample index.";
        INSTR_COORDINATE_COUNT_FOR_RAW_TYPED_BUF "INSTR.COORDINATECOUNTFORRAWTYPEDBUF"
            "Raw and typed buffers are addressed by one coordinate, so the second must be `undef`.";
        INSTR_CONST_ALIGN_FOR_RAW_BUF "INSTR.CONSTALIGNFORRAWBUF"
            "The alignment of a raw buffer access must be a constant.";
        INSTR_COORDINATE_COUNT_FOR_STRUCT_BUF "INSTR.COORDINATECOUNTFORSTRUCTBUF"
            "A structured buffer is addressed by an index and a byte offset, so the offset may not \
             be `undef`.";
        INSTR_MIP_LEVEL_FOR_GET_DIMENSION "INSTR.MIPLEVELFORGETDIMENSION"
            "A buffer has no mip levels, so GetDimensions must be given `undef` for one.";
        INSTR_DXIL_STRUCT_USER "INSTR.DXILSTRUCTUSER"
            "A struct that an operation returns may only be taken apart with `extractvalue`.";
        INSTR_DXIL_STRUCT_USER_OUT_OF_BOUND "INSTR.DXILSTRUCTUSEROUTOFBOUND"
            "An `extractvalue` reads past the end of the struct that an operation returns.";
        INSTR_HANDLE_NOT_FROM_CREATE_HANDLE "INSTR.HANDLENOTFROMCREATEHANDLE"
            "A resource handle must come straight from the operation that creates or annotates it, \
             not through a phi, a select or memory.";
        INSTR_BUFFER_UPDATE_COUNTER_ON_UAV "INSTR.BUFFERUPDATECOUNTERONUAV"
            "Only a UAV has a counter to update.";
        INSTR_BUFFER_UPDATE_COUNTER_ON_RES_HAS_COUNTER "INSTR.BUFFERUPDATECOUNTERONRESHASCOUNTER"
            "A buffer whose counter is updated must be declared with a counter.";
        INSTR_CBUFFER_OUT_OF_BOUND "INSTR.CBUFFEROUTOFBOUND"
            "A load at a constant offset must lie inside its cbuffer.";
        INSTR_CBUFFER_CLASS_FOR_CBUFFER_HANDLE "INSTR.CBUFFERCLASSFORCBUFFERHANDLE"
            "A cbuffer load needs the handle of a cbuffer.";
        INSTR_FAIL_TO_RESLOVE_TGSM_POINTER "INSTR.FAILTORESLOVETGSMPOINTER"
            "A pointer to groupshared memory must lead back to one variable through indexing and \
             bitcasts alone.";
        INSTR_EXTRACT_VALUE "INSTR.EXTRACTVALUE"
            "`extractvalue` is only for the results of operations and of `cmpxchg`.";
        INSTR_ATTRIBUTE_AT_VERTEX_NO_INTERPOLATION "INSTR.ATTRIBUTEATVERTEXNOINTERPOLATION"
            "GetAttributeAtVertex needs an input that is declared `nointerpolation`.";
        INSTR_SIGNATURE_OPERATION_NOT_IN_ENTRY "INSTR.SIGNATUREOPERATIONNOTINENTRY"
            "Only an entry point or a patch constant function may touch a signature.";
        INSTR_MULTIPLE_SET_MESH_OUTPUT_COUNTS "INSTR.MULTIPLESETMESHOUTPUTCOUNTS"
            "A mesh shader may have only one call to SetMeshOutputCounts.";
        INSTR_MISSING_SET_MESH_OUTPUT_COUNTS "INSTR.MISSINGSETMESHOUTPUTCOUNTS"
            "A mesh shader that writes vertices, primitives or indices must call \
             SetMeshOutputCounts.";
        INSTR_NON_DOMINATING_SET_MESH_OUTPUT_COUNTS "INSTR.NONDOMINATINGSETMESHOUTPUTCOUNTS"
            "SetMeshOutputCounts must be called on every path that leads to a write of the mesh's \
             outputs.";
        INSTR_MULTIPLE_GET_MESH_PAYLOAD "INSTR.MULTIPLEGETMESHPAYLOAD"
            "A mesh shader may fetch its payload only once.";
        INSTR_NOT_ONCE_DISPATCH_MESH "INSTR.NOTONCEDISPATCHMESH"
            "An amplification shader must have exactly one call to DispatchMesh.";
        INSTR_NON_DOMINATING_DISPATCH_MESH "INSTR.NONDOMINATINGDISPATCHMESH"
            "Every path through an amplification shader must call DispatchMesh.";
        INSTR_ATOMIC_OP_NON_GROUPSHARED_OR_RECORD "INSTR.ATOMICOPNONGROUPSHAREDORRECORD"
            "`atomicrmw` and `cmpxchg` work only on groupshared memory and node records.";
        INSTR_ATOMIC_INTRIN_NON_UAV "INSTR.ATOMICINTRINNONUAV"
            "An atomic operation on a resource needs a UAV.";
        INSTR_SV_CONFLICTING_LAUNCH_MODE "INSTR.SVCONFLICTINGLAUNCHMODE"
            "A node may read only the thread and group IDs that its launch mode has.";
        INSTR_ATOMIC_CONST "INSTR.ATOMICCONST"
            "An atomic operation may not change a constant global.";
        INSTR_NODE_RECORD_HANDLE_USE_AFTER_COMPLETE "INSTR.NODERECORDHANDLEUSEAFTERCOMPLETE"
            "A node's output record may not be used after OutputComplete.";
        INSTR_UNDEF_HIT_OBJECT "INSTR.UNDEFHITOBJECT"
            "A hit object that is used must have been given a value.";
        INSTR_PARAM_MULTIPLE "INSTR.PARAMMULTIPLE"
            "A constant offset must have the alignment that the operation asks for.";
        INSTR_MAY_REORDER_THREAD_UNDEF_COHERENCE_HINT_PARAM
            "INSTR.MAYREORDERTHREADUNDEFCOHERENCEHINTPARAM"
            "MaybeReorderThread needs a count of hint bits, and a hint unless that count is 0.";
        INSTR_REORDER_COHERENT_REQUIRES_SM69 "INSTR.REORDERCOHERENTREQUIRESSM69"
            "A reordercoherent resource needs shader model 6.9.";
    }

    own {
        DIGEST_MISMATCH "DIGEST.MISMATCH" Error
            "The container's digest is not that of its bytes, so the file was changed after it was \
             signed. Direct3D refuses it.";
        DIGEST_UNSIGNED "DIGEST.UNSIGNED" Warning
            "The container has no digest. Direct3D loads it only with experimental shader models \
             turned on.";
        DIGEST_BYPASS "DIGEST.BYPASS" Warning
            "The digest is all 01, which asks Direct3D not to check it. Only a recent runtime \
             honours that, and no validator vouches for the shader.";
        DIGEST_PREVIEW "DIGEST.PREVIEW" Warning
            "The digest is all 02, as for a preview shader model. Direct3D loads such a shader only \
             with experimental shader models turned on.";
        HASH_MISMATCH "HASH.MISMATCH" Error
            "A shader hash that is of the binary must be the MD5 of the program's bitcode. \
             Debuggers find a PDB by it, and would show another shader's. It is checked only for \
             the target dxil-ms-dx.";
        STAT_READABLE "STAT.READABLE" Error
            "The reflection part must hold a module whose resources can be read.";
        STAT_RESOURCE_MISMATCH "STAT.RESOURCEMISMATCH" Error
            "The reflection part must describe the resources that the program binds, since an \
             engine lays out its bindings by the one and the driver by the other.";
        ROOTSIG_SIZE "ROOTSIG.SIZE" Error
            "The parameters of a global root signature may cost 64 DWORDs: one for each table and \
             each constant, and two for each root descriptor.";
        ROOTSIG_HEAP_FLAG "ROOTSIG.HEAPFLAG" Error
            "A shader may index ResourceDescriptorHeap or SamplerDescriptorHeap only if the root \
             signature has that heap's DIRECTLY_INDEXED flag.";
        ROOTSIG_SAMPLER "ROOTSIG.SAMPLER" Error
            "A static sampler's border colour, comparison function and flags must be ones that \
             Direct3D has, and its other settings must suit its flags.";
        ROOTSIG_RANGE_FLAGS "ROOTSIG.RANGEFLAGS" Error
            "The descriptors of a range cannot be both volatile and static.";
        ROOTSIG_REGISTER "ROOTSIG.REGISTER" Error
            "A root signature may not bind register 4294967295.";
        ROOTSIG_NEWER_THAN_DXV "ROOTSIG.NEWERTHANDXV" Warning
            "Direct3D has root signature version 1.2 and the MIN_MAG_ANISOTROPIC_MIP_POINT \
             filters, but dxv refuses to sign a shader that embeds them.";

        PIPELINE_STAGES "PIPELINE.STAGES" Error
            "The files must make one vertex, mesh or compute pipeline: no stage twice, no library, \
             hull and domain shaders together, and a mesh shader after an amplification shader.";
        PIPELINE_INCOMPLETE "PIPELINE.INCOMPLETE" Warning
            "The pipeline has no vertex or mesh shader, so nothing feeds its first stage.";
        PIPELINE_SEMANTIC "PIPELINE.SEMANTIC" Error
            "Each input must be an output of the stage before, with the same semantic and index, \
             unless the system generates it.";
        PIPELINE_REGISTER "PIPELINE.REGISTER" Error
            "An input must start at the register and component of its output, except after a mesh \
             shader. Declare the same members in the same order in both stages.";
        PIPELINE_MASK "PIPELINE.MASK" Error
            "An input may not have more components than its output, nor fewer after a mesh shader.";
        PIPELINE_TYPE "PIPELINE.TYPE" Error
            "An input must have the component type and the minimum precision of its output.";
        PIPELINE_UNWRITTEN "PIPELINE.UNWRITTEN" Warning
            "A stage reads a component that the stage before declares but never writes, so its \
             value is undefined.";
        PIPELINE_POSITION "PIPELINE.POSITION" Error
            "The stage before a pixel shader must output SV_Position, unless it is a geometry \
             shader with no outputs at all.";
        PIPELINE_STREAM "PIPELINE.STREAM" Warning
            "The pixel shader fits a stream of the geometry shader other than 0, so the pipeline \
             works only if the application chooses that stream to rasterize.";
        PIPELINE_PATCH_SIGNATURE "PIPELINE.PATCHSIGNATURE" Error
            "A domain shader must declare all of the hull shader's patch constants and control \
             point outputs, used or not.";
        PIPELINE_CONTROL_POINTS "PIPELINE.CONTROLPOINTS" Error
            "A domain shader must take as many control points as the hull shader outputs.";
        PIPELINE_DOMAIN "PIPELINE.DOMAIN" Error
            "Hull and domain shaders must have the same domain: isoline, tri or quad.";
        PIPELINE_PRIMITIVE "PIPELINE.PRIMITIVE" Error
            "After tessellation, a geometry shader must take the points, lines or triangles that \
             the hull shader's output topology names.";
        PIPELINE_PAYLOAD "PIPELINE.PAYLOAD" Error
            "A mesh shader's payload must have the size of the one that the amplification shader \
             sends.";
        PIPELINE_ROOT_SIGNATURE "PIPELINE.ROOTSIGNATURE" Error
            "A pipeline has one root signature, which is not a local one. An embedded one that \
             differs from the one that is given is replaced by it, and is a warning.";
        PIPELINE_COVERAGE "PIPELINE.COVERAGE" Error
            "The root signature must give each stage every resource that it binds: whole, in one \
             range, visible to the stage, and through a table if it has a format or a counter.";
        PIPELINE_INPUT_LAYOUT "PIPELINE.INPUTLAYOUT" Error
            "A vertex shader can take inputs from vertex buffers only if the root signature has \
             the flag ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT.";
        PIPELINE_SHARED_REGISTER "PIPELINE.SHAREDREGISTER" Warning
            "Two stages bind resources of different names or types at one register, and one root \
             parameter serves both, so they get the same descriptor.";
        PIPELINE_CBUFFER_LAYOUT "PIPELINE.CBUFFERLAYOUT" Warning
            "Two stages share a cbuffer, and a member has another offset or type in one of them, \
             or they read the same bytes as different members.";
        PIPELINE_CONSTANT_INDEX "PIPELINE.CONSTANTINDEX" Error
            "A cbuffer that the root signature gives as root constants may be indexed only by \
             literals.";
        PIPELINE_CONSTANT_COUNT "PIPELINE.CONSTANTCOUNT" Warning
            "A stage reads more of a cbuffer than its root constants hold, so it gets undefined \
             values.";

        POLICY_SHADER_MODEL "POLICY.SHADERMODEL" Error
            "The shader model may not be above the policy's `max_shader_model`.";
        POLICY_FEATURE "POLICY.FEATURE" Error
            "The shader may not need any of the policy's `forbidden_features`.";
        POLICY_BINDING "POLICY.BINDING" Error
            "Each resource must lie within one of the ranges that the policy's `bindings` give \
             its class.";
        POLICY_PART_MISSING "POLICY.PARTMISSING" Error
            "The file must have each of the policy's `required_parts`.";
        POLICY_PART_FORBIDDEN "POLICY.PARTFORBIDDEN" Error
            "The file may have none of the policy's `forbidden_parts`.";
        POLICY_SIGNED "POLICY.SIGNED" Error
            "The file may not be signed if the policy's `signing` is \"forbidden\".";
        POLICY_BUDGET "POLICY.BUDGET" Error
            "A figure of `dxil-dump --stats` may not be above its entry in the policy's `budgets`.";
    }

    retired {
        "ROOTSIG.UNCHECKED" DECODED
            "A root signature must have a version that can be checked.";
    }

    unchecked {
        "META.REQUIRED" NEVER_REPORTED
            "The metadata that every module needs must be present.";
        "META.NOENTRYPROPSFORENTRY" ALWAYS_HOLDS
            "An entry point must have properties.";
        "META.SEMAKINDMATCHESNAME" RENAMED
            "An element's semantic name and its system value kind must mean the same thing.";
        "SM.WAVESIZENEEDSCONSTANTOPERANDS" REFUSED_EARLIER
            "The numbers of a wave size must be constants.";
        "INSTR.STATUS" NEVER_REPORTED
            "The status of a resource access is only for CheckAccessFullyMapped to read.";
        "INSTR.OPCODERESERVED" NEVER_REPORTED
            "A reserved opcode may not be used.";
        "INSTR.TGSMRACECOND" NO_DIVERGENCE
            "The threads of a group may not all write different values to one groupshared address.";
        "INSTR.CREATEHANDLEIMMRANGEID" NEVER_REPORTED
            "A handle must be created from one known range of resources.";
        "INSTR.LINALGILLEGALKDIM" NEEDS_PREVIEW
            "The inner dimension of a cooperative matrix must be within the limits of its scope.";
        "INSTR.LINALGILLEGALCOMPONENTTYPE" NEEDS_PREVIEW
            "A cooperative matrix must have a component type that linear algebra supports.";
        "INSTR.LINALGMATRIXSCOPENOTALLOWED" NEEDS_PREVIEW
            "Some operations do not take cooperative matrices of thread scope.";
        "INSTR.LINALGMATRIXSCOPEMISMATCH" NEEDS_PREVIEW
            "The cooperative matrices of one operation must have the same scope.";
        "INSTR.LINALGMATRIXDIMMISMATCH" NEEDS_PREVIEW
            "The dimensions of the cooperative matrices of one operation must agree.";
        "SM.PATCHCONSTANTONLYFORHSDS" NEVER_REPORTED
            "Only hull and domain shaders have a patch constant signature.";
        "SM.APPENDANDCONSUMEONSAMEUAV" NEVER_REPORTED
            "Before shader model 5.1, one shader may not both append to a buffer and consume from \
             it.";
        "DECL.RAYQUERYINFNSIG" NEVER_REPORTED
            "A function may not take or return a ray query.";
    }
}
