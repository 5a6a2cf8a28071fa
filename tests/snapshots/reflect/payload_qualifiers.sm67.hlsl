struct [raypayload] Trace {                         // 24 bytes in memory
    float3 colour : read(caller) : write(closesthit, miss); // offset    0, size   12
    uint seed : read(closesthit, miss, anyhit) : write(caller); // offset   12, size    4
    float opacity : read(caller, anyhit) : write(caller, anyhit); // offset   16, size    4
    Footprint footprint : read() : write();         // offset   20, size    4
};

struct [raypayload] Footprint {                     // 4 bytes in memory
    float width : read(caller, closesthit) : write(caller, closesthit); // offset    0, size    4
};

struct BuiltInTriangleIntersectionAttributes {      // 8 bytes in memory
    float2 barycentrics;                            // offset    0, size    8
};

void Veil(inout Trace, in BuiltInTriangleIntersectionAttributes);

void Solid(inout Trace, in BuiltInTriangleIntersectionAttributes);

void Void(inout Trace);
