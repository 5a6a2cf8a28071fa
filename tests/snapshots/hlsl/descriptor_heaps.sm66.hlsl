// dxc -T ps_6_6 -E main -HV 2021

struct Slots {
    uint texture_;
    uint sampler_;
    uint lights;
    uint counter;
};

struct PSInput {
    float3 texcoord : TEXCOORD;
    nointerpolation uint material : MATERIAL;
};

struct HeapElement {
    float3 member0;
    uint unused12;
};

struct HeapConstants {
    float3 member0;
    uint unused12;
};

ConstantBuffer<Slots> slots : register(b0);

float4 main(PSInput input) : SV_Target {
    Texture2D<float4> heapTexture = ResourceDescriptorHeap[NonUniformResourceIndex(input.material)];
    Texture2D<float> heapTexture2 = ResourceDescriptorHeap[slots.texture_];
    Texture2DMS<float4, 4> heapTexture3 = ResourceDescriptorHeap[9];
    SamplerState heapSampler = SamplerDescriptorHeap[slots.sampler_];
    SamplerComparisonState heapSampler2 = SamplerDescriptorHeap[1];
    StructuredBuffer<HeapElement> heapBuffer = ResourceDescriptorHeap[slots.lights];
    ConstantBuffer<HeapConstants> heapConstants = ResourceDescriptorHeap[3];
    RWStructuredBuffer<uint> heapBuffer2 = ResourceDescriptorHeap[slots.counter];
    RasterizerOrderedTexture2D<uint> heapTexture4 = ResourceDescriptorHeap[4];
    globallycoherent RWByteAddressBuffer heapBuffer3 = ResourceDescriptorHeap[5];
    uint heapBufferIndex = heapBuffer2.IncrementCounter();
    heapBuffer2[heapBufferIndex] = input.material;
    uint2 coord = uint2(input.texcoord.xy);
    heapTexture4[coord]++;
    heapBuffer3.Store(0, input.material);
    float heapTextureSample = heapTexture2.SampleCmpLevelZero(heapSampler2, input.texcoord.xy,
            input.texcoord.z);
    float3 member0Sum = heapTextureSample * heapConstants.member0 + heapBuffer[input.material].member0;
    float4 heapTextureSample2 = heapTexture.Sample(heapSampler, input.texcoord.xy);
    float4 heapTextureData = heapTexture3.Load(int2(input.texcoord.xy), 2);
    return float4(heapTextureSample2.xyz * member0Sum + heapTextureData.xyz,
            heapTextureData.w + heapTextureSample2.w);
}
