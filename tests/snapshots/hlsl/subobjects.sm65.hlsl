// dxc -T lib_6_5 -HV 2021

struct Colour {
    float4 value;
};

StateObjectConfig closedState = { 0 };
StateObjectConfig openState = { STATE_OBJECT_FLAG_ALLOW_LOCAL_DEPENDENCIES_ON_EXTERNAL_DEFINITONS | STATE_OBJECT_FLAG_ALLOW_EXTERNAL_DEPENDENCIES_ON_LOCAL_DEFINITIONS };
GlobalRootSignature sceneRoot = {
    "SRV(t0), "
    "DescriptorTable(UAV(u0, numDescriptors = 2)), "
    "StaticSampler(s0)"
};
LocalRootSignature materialRoot = {
    "RootFlags(LOCAL_ROOT_SIGNATURE), "
    "RootConstants(num32BitConstants = 3, b0, space = 1)"
};
SubobjectToExportsAssociation materialUsers = { "materialRoot", "leafGroup;blobGroup;Missed" };
SubobjectToExportsAssociation everyoneElse = { "sceneRoot", "" };
RaytracingShaderConfig sizes = { 16, 8 };
RaytracingPipelineConfig depth = { 2 };
RaytracingPipelineConfig1 noBoxes = { 3, RAYTRACING_PIPELINE_FLAG_SKIP_PROCEDURAL_PRIMITIVES };
RaytracingPipelineConfig1 noFlags = { 31, 0 };
TriangleHitGroup leafGroup = { "LeafAny", "LeafClosest" };
TriangleHitGroup bareGroup = { "", "" };
ProceduralPrimitiveHitGroup blobGroup = { "", "BlobClosest", "BlobIntersect" };

[shader("miss")]
void Missed(inout Colour c) {
    c.value = float4(0.1, 0.2, 0.4, 1.0);
}
