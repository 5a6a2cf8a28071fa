struct Voxel {                                      // 24 bytes in a cbuffer | 24 bytes in a structured buffer
    uint height : 12;                               // offset    0, size    4 | offset    0, size    4, from bit 0, used
    int slope : 7;                                  // offset    0, size    4 | offset    0, size    4, from bit 12, used
    uint surface : 3;                               // offset    0, size    4 | offset    0, size    4, from bit 19, used
    uint spare : 10;                                // offset    0, size    4 | offset    0, size    4, from bit 22, used
    uint spills : 20;                               // offset    4, size    4 | offset    4, size    4, from bit 0
    float moisture;                                 // offset    8, size    4 | offset    8, size    4
    uint64_t owner : 40;                            // offset   16, size    8 | offset   16, size    8, from bit 0
    uint64_t stamp : 24;                            // offset   16, size    8 | offset   16, size    8, from bit 40
};

cbuffer Brush : register(b0) {                      // 28 bytes
    Voxel brush;                                    // offset    0, size   24, used
    int facing;                                     // offset   24, size    4, used
};

RWStructuredBuffer<Voxel> voxels : register(u0);    // stride 24
