struct Slots {                                      // 16 bytes in a cbuffer
    uint texture_;                                  // offset    0, size    4, used
    uint sampler_;                                  // offset    4, size    4, used
    uint lights;                                    // offset    8, size    4, used
    uint counter;                                   // offset   12, size    4, used
};

ConstantBuffer<Slots> slots : register(b0);         // 16 bytes
