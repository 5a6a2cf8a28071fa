struct Colour {                                     // 16 bytes in memory
    float4 value;                                   // offset    0, size   16
};

void Missed(inout Colour);
