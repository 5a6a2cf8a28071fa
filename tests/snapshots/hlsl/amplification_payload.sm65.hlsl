// dxc -T as_6_5 -E main -HV 2021

struct Batch {
    uint ids[32];
    float2x2 spin;
    bool mirrored;
};

Buffer<uint> visible : register(t0);

groupshared Batch batch;

[numthreads(32, 1, 1)]
void main(uint3 groupID : SV_GroupID, uint groupIndex : SV_GroupIndex) {
    uint visibleIndex = (groupID.x << 5) + groupIndex;
    uint visibleValue = visible[visibleIndex];
    bool visibleTest = visibleValue != 0;
    if (visibleValue != 0) {
        batch.ids[WavePrefixCountBits(true)] = visibleIndex;
    }

    batch.spin = float2x2(float2(0.0, 1.0), float2(-1.0, 0.0));
    batch.mirrored = (groupID.x & 1) != 0;
    DispatchMesh(WaveActiveCountBits(visibleTest), 1, 1, batch);
}
