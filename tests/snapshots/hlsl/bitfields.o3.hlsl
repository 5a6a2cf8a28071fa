// dxc -T cs_6_0 -E main -HV 2021

struct Voxel {
    uint height : 12;
    int slope : 7;
    uint surface : 3;
    uint spare : 10;
    uint spills : 20;
    float moisture;
    uint64_t owner : 40;
    uint64_t stamp : 24;
};

cbuffer Brush : register(b0) {
    Voxel brush;
    int facing;
};

RWStructuredBuffer<Voxel> voxels : register(u0);

[numthreads(32, 1, 1)]
void main(uint3 dispatchThreadID : SV_DispatchThreadID) {
    int slope = voxels[dispatchThreadID.x].slope;
    uint surface = voxels[dispatchThreadID.x].surface;
    uint surfaceOffset = surface << 19;
    uint spareOffset = voxels[dispatchThreadID.x].spare << 22;
    uint spareBits = voxels[dispatchThreadID.x].height | ((uint(slope) & 0x7f) << 12)
            | surfaceOffset | spareOffset;
    uint spills = voxels[dispatchThreadID.x].spills;
    float moisture = voxels[dispatchThreadID.x].moisture;
    uint64_t ownerBits = voxels[dispatchThreadID.x].owner | (voxels[dispatchThreadID.x].stamp << 40);
    uint64_t ownerBits2 = uint64_t(uint(ownerBits)) | (uint64_t(uint(ownerBits >> 32)) << 32);
    uint heightBits = brush.height | ((uint(brush.slope) & 0x7f) << 12);
    uint bits = ((heightBits | (brush.surface << 19) | (brush.spare << 22)) + spareBits) & 0xfff;
    uint chosenSlope = facing == -1 ? -uint(slope) : uint(brush.slope);
    uint bits2 = bits | (surfaceOffset | spareOffset) | ((chosenSlope << 12) & 0x7f000);
    if (surface << 19 == 3670016) {
        spills = dispatchThreadID.x & 0xfffff;
    }

    uint64_t bits3 = ((ownerBits2 << 20) & 0xfffff0000000000ull) | (ownerBits2 & 0xffffffffffull);
    voxels[dispatchThreadID.x].height = bits2 & 0xfff;
    voxels[dispatchThreadID.x].slope = int(bits2 >> 12) & 0x7f;
    voxels[dispatchThreadID.x].surface = (bits2 >> 19) & 7;
    voxels[dispatchThreadID.x].spare = (bits2 >> 22) & 0x3ff;
    voxels[dispatchThreadID.x].spills = spills & 0xfffff;
    voxels[dispatchThreadID.x].moisture = moisture;
    uint64_t bits4 = (uint64_t(uint(bits3 >> 32)) << 32) | uint64_t(uint(bits3));
    voxels[dispatchThreadID.x].owner = bits4 & 0xffffffffffull;
    voxels[dispatchThreadID.x].stamp = (bits4 >> 40) & 0xffffff;
}
