// dxc -T ps_6_6 -E main -HV 2021

struct PSInput {
    float3 texcoord : TEXCOORD;
    nointerpolation uint4 key : KEY;
};

Texture2D<float4> single : register(t0);
Texture2D<float4> bank[12] : register(t1);
Texture2D<float> cube[24] : register(t100, space7);
Texture3D<float4> bindless[] : register(t16, space100);
Buffer<uint> farAway : register(t1000000, space4000000);
ByteAddressBuffer million[1000000] : register(t0, space65536);
StructuredBuffer<float2> lists[] : register(t0, space9);
RWTexture2D<float4> targets[70] : register(u1);
RWStructuredBuffer<uint> logs[] : register(u0, space2147483647);
SamplerState samplers[] : register(s2, space1);

float4 main(PSInput input) : SV_Target {
    float4 singleSample = single.Sample(samplers[0], input.texcoord.xy);
    float4 bankSample = bank[input.key.x].Sample(samplers[input.key.y], input.texcoord.xy);
    uint cubeIndex = (input.key.x * 3 + 1) * 4 + input.key.z;
    float cubeData = cube[cubeIndex].Load(input.key.xyz);
    float4 bindlessSample = bindless[NonUniformResourceIndex(input.key.w)].Sample(samplers[NonUniformResourceIndex(input.key.z)], input.texcoord);
    float2 list = lists[farAway[input.key.x]][input.key.y];
    float2 listSum = bankSample.xy + singleSample.xy + cubeData + bindlessSample.xy + list;
    float4 target = float4(listSum + float2(million[input.key.z].Load2(8)),
            bankSample.zw + singleSample.zw + cubeData + bindlessSample.zw);
    targets[69][input.key.xy] = target;
    logs[input.key.w][0] = input.key.x;
    return target;
}
