// dxc -T cs_6_0 -E main -HV 2021

struct Spring {
    uint2 member0;
    float member8;
};

cbuffer cb0 : register(b0) {
    float cb0_0;
    uint cb0_4;
};

StructuredBuffer<Spring> buffer0 : register(t0);
RWStructuredBuffer<float3> rwBuffer0 : register(u0);

[numthreads(64, 1, 1)]
void main(uint3 dispatchThreadID : SV_DispatchThreadID) {
    if (dispatchThreadID.x < cb0_4) {
        uint2 member0 = buffer0[dispatchThreadID.x].member0;
        float3 rwBuffer0Value = rwBuffer0[member0.x];
        float3 rwBuffer0Delta = rwBuffer0[member0.y] - rwBuffer0Value;
        float3 scaledRwBuffer0 = (1.0
                - buffer0[dispatchThreadID.x].member8 / length(rwBuffer0Delta)) * cb0_0
                * rwBuffer0Delta;
        rwBuffer0[member0.x] = scaledRwBuffer0 + rwBuffer0Value;
    }
}
