cbuffer Tight : register(b0) {                      // 192 bytes
    float a;                                        // offset    0, size    4, used
    float2 b;                                       // offset    4, size    8, used
    float c;                                        // offset   12, size    4, used
    float3 d;                                       // offset   16, size   12, used
    float2 pushedToNextRow;                         // offset   32, size    8, used
    bool enabled;                                   // offset   40, size    4, used
    int level;                                      // offset   44, size    4, used
    float spaced[3];                                // offset   48, size   36, stride 16, used
    float tucked;                                   // offset   84, size    4, used
    uint2 pairs[2][2];                              // offset   96, size   56, stride 16, used
    bool3 mask;                                     // offset  160, size   12, used
    float1 lone;                                    // offset  172, size    4, used
    int4 neverRead;                                 // offset  176, size   16
};

cbuffer Tiny : register(b1) {                       // 4 bytes
    uint only;                                      // offset    0, size    4, used
};

cbuffer Largest : register(b2) {                    // 65536 bytes
    float4 table[4096];                             // offset    0, size 65536, stride 16, used
};
