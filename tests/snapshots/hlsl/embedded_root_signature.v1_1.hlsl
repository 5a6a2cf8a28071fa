// dxc -T ps_6_0 -E main -HV 2021

#define ROOT_SIGNATURE \
    "RootFlags(ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | DENY_HULL_SHADER_ROOT_ACCESS), " \
    "RootConstants(num32BitConstants = 4, b0), " \
    "SRV(t0, space = 1, visibility = SHADER_VISIBILITY_PIXEL), " \
    "DescriptorTable(SRV(t0, numDescriptors = 2), UAV(u1)), " \
    "StaticSampler(s0, filter = FILTER_MIN_MAG_MIP_LINEAR, addressU = TEXTURE_ADDRESS_CLAMP)"

struct PSInput {
    float2 texcoord : TEXCOORD;
};

cbuffer Fade : register(b0) {
    float4 amount;
};

StructuredBuffer<float> curve : register(t0, space1);
Texture2D<float4> slides[2] : register(t0);
SamplerState smooth : register(s0);

[RootSignature(ROOT_SIGNATURE)]
float4 main(PSInput input) : SV_Target {
    float4 slidesSample = slides[1].Sample(smooth, input.texcoord);
    float4 slidesSample2 = slides[0].Sample(smooth, input.texcoord);
    return lerp(slidesSample2, slidesSample, curve[0] * amount);
}
