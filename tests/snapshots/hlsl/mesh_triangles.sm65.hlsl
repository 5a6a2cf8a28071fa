// dxc -T ms_6_5 -E main -HV 2021

struct MeshVertex {
    float4 position : SV_Position;
    float2 texcoord : TEXCOORD;
    float shade[2] : SHADE;
};

struct MeshPrimitive {
    uint primitiveID : SV_PrimitiveID;
    bool cullPrimitive : SV_CullPrimitive;
    uint renderTargetArrayIndex : SV_RenderTargetArrayIndex;
    uint shadingRate : SV_ShadingRate;
    nointerpolation float3 normal : NORMAL;
};

struct Tuft {
    float3 root;
    float heights[8];
    uint seed;
};

[outputtopology("triangle")]
[numthreads(24, 1, 1)]
void main(
    out vertices MeshVertex outVertices[24],
    out primitives MeshPrimitive outPrimitives[8],
    out indices uint3 outIndices[8],
    uint viewID : SV_ViewID,
    uint groupIndex : SV_GroupIndex,
    in payload Tuft meshPayload)
{
    SetMeshOutputCounts(24, 8);
    float2 heightVector = float2(float(groupIndex % 3 + viewID), meshPayload.heights[groupIndex / 3]);
    outVertices[groupIndex].position = float4(heightVector + meshPayload.root.xy, meshPayload.root.z, 1.0);
    outVertices[groupIndex].texcoord = float2(float(groupIndex & 1), float(groupIndex >> 1));
    outVertices[groupIndex].shade[0] = 0.25;
    outVertices[groupIndex].shade[1] = float(meshPayload.seed);
    if (groupIndex < 8) {
        uint groupIndexOffset = groupIndex * 3;
        outIndices[groupIndex] = uint3(groupIndexOffset, groupIndexOffset + 1, groupIndexOffset + 2);
        outPrimitives[groupIndex].primitiveID = groupIndex;
        outPrimitives[groupIndex].cullPrimitive = meshPayload.heights[groupIndex] <= 0.0;
        outPrimitives[groupIndex].renderTargetArrayIndex = viewID;
        outPrimitives[groupIndex].shadingRate = 0;
        outPrimitives[groupIndex].normal = float3(0.0, 0.0, 1.0);
    }
}
