struct Slots {                                      // 16 bytes in a cbuffer
    uint texture_;                                  // offset    0, size    4
    uint sampler_;                                  // offset    4, size    4
    uint lights;                                    // offset    8, size    4
    uint counter;                                   // offset   12, size    4
};

ConstantBuffer<Slots> slots : register(b0);         // 16 bytes
