// dxc -T cs_6_6 -E main -HV 2021

RWBuffer<uint> counters : register(u0);
RWTexture3D<int> volume : register(u1);
RWByteAddressBuffer raw : register(u2);

groupshared uint bits[8];
groupshared int level;
groupshared float peak;

[numthreads(8, 1, 1)]
void main(uint groupIndex : SV_GroupIndex) {
    uint original;
    InterlockedAdd(bits[groupIndex], 3u, original);
    uint original2;
    InterlockedAnd(bits[1], original, original2);
    uint original3;
    InterlockedOr(bits[2], original2, original3);
    uint original4;
    InterlockedXor(bits[3], original3, original4);
    uint original5;
    InterlockedMin(bits[4], original4, original5);
    uint original6;
    InterlockedMax(bits[5], original5, original6);
    uint original7;
    InterlockedExchange(bits[6], original6, original7);
    int original8;
    InterlockedMin(level, -int(original7), original8);
    int original9;
    InterlockedMax(level, original8, original9);
    uint groupIndexInt = groupIndex;
    uint original10;
    InterlockedCompareExchange(bits[groupIndex], original7, groupIndexInt, original10);
    int originalInt = original9;
    int original11;
    InterlockedCompareExchange(level, originalInt, int(0), original11);
    uint originalInt2 = original10;
    InterlockedOr(counters[groupIndex], originalInt2);
    int original12;
    InterlockedMin(volume[(uint3)groupIndex], originalInt, original12);
    uint original13;
    InterlockedCompareExchange(counters[0], originalInt2, uint(original12), original13);
    uint originalInt3 = original13;
    uint original14;
    raw.InterlockedCompareExchange(4, originalInt3, groupIndexInt, original14);
    raw.InterlockedAnd(8, originalInt3);
    float original15;
    InterlockedExchange(peak, float(groupIndex), original15);
    float original16;
    InterlockedCompareExchangeFloatBitwise(peak, original15, 2.0f, original16);
    uint original17;
    raw.InterlockedExchange(12, asuint(original16), original17);
}
