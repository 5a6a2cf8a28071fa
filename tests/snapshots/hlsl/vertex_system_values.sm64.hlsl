// dxc -T vs_6_4 -E main -HV 2021

struct VSInput {
    float4 position : POSITION;
    int2 cell : CELL;
    float4 world[3] : WORLD;
    float unread : UNREAD;
    uint vertexID : SV_VertexID;
    uint instanceID : SV_InstanceID;
};

struct VSOutput {
    float4 position : SV_Position;
    float3 clipDistance : SV_ClipDistance;
    float clipDistance1 : SV_ClipDistance1;
    float2 cullDistance : SV_CullDistance;
    float fog : FOG;
    float2 texcoord2[3] : TEXCOORD2;
    nointerpolation int2 cell : CELL;
    float3 normal : Normal;
    uint renderTargetArrayIndex : SV_RenderTargetArrayIndex;
    uint viewportArrayIndex : SV_ViewportArrayIndex;
    uint shadingRate : SV_ShadingRate;
};

VSOutput main(VSInput input) {
    VSOutput output;
    float values[3];
    float values2[3];
    values[0] = 0.0;
    values2[0] = 0.0;
    values[1] = 0.0;
    values2[1] = 0.0;
    values[2] = 0.0;
    values2[2] = 0.0;
    float scaledPosition = input.position.x * input.world[0].x;
    float positionSum = mad(input.position.y, input.world[0].y, scaledPosition);
    float scaledPosition2 = input.position.x * input.world[1].x;
    float positionSum2 = mad(input.position.y, input.world[1].y, scaledPosition2);
    float positionSum3 = mad(input.position.z, input.world[1].z, positionSum2);
    float scaledPosition3 = input.position.x * input.world[2].x;
    float positionSum4 = mad(input.position.y, input.world[2].y, scaledPosition3);
    float positionSum5 = mad(input.position.z, input.world[2].z, positionSum4);
    float3 worldVector = float3(input.world[0].w, input.world[1].w, input.world[2].w);
    float3 positionVector = float3(mad(input.position.z, input.world[0].z, positionSum),
            positionSum3, positionSum5);
    float3 worldSum = mad(input.position.w, worldVector, positionVector);
    uint valueIndex = input.vertexID % 3;
    values[valueIndex] = input.position.z;
    values2[valueIndex] = input.position.w;
    output.position = float4(worldSum, 1.0);
    output.clipDistance = input.position.xyz;
    output.clipDistance1 = input.position.w;
    output.cullDistance = -input.position.xy;
    output.fog = worldSum.z;
    output.texcoord2[0] = float2(values[0], values2[0]);
    output.texcoord2[1] = float2(values[1], values2[1]);
    output.texcoord2[2] = float2(values[2], values2[2]);
    output.cell = input.cell;
    output.normal = 0.0;
    output.renderTargetArrayIndex = input.instanceID;
    output.viewportArrayIndex = input.instanceID & 3;
    output.shadingRate = input.vertexID & 5;
    return output;
}
