// dxc -T lib_6_3 -HV 2021

struct Bounds {
    float3 low;
    float3 high;
};

cbuffer Weights : register(b0) {
    float3 lumaWeights;
};

Texture1D<float> response : register(t0);

float suppliedElsewhere(float parameter, inout uint parameter2);

export float luma(float3 c) {
    return dot(c, lumaWeights);
}

export void split(float x, out int whole, out float part) {
    whole = int(floor(x));
    part = frac(x);
}

export void grow(inout Bounds b, float3 p) {
    b.low = min(b.low, p);
    b.high = max(b.high, p);
}

export void grow(inout Bounds b, Bounds other) {
    float3 low = other.low;
    float3 maxHigh = max(b.high, low);
    float3 high = other.high;
    b.low = min(min(b.low, low), high);
    b.high = max(maxHigh, high);
}

export Bounds around(float3 p, float r) {
    Bounds result;
    result.low = p - r;
    result.high = p + r;
    return result;
}

export float2x2 flip(row_major float2x2 m, bool really) {
    float4 local;
    float4 local2;
    local = m._m00_m01_m10_m11;
    float4 local3 = local;
    local2 = float4(local3.x, really ? local3.zy : local3.yz, local3.w);
    float4 local4 = local2;
    return float2x2(local4.xy, local4.zw);
}

export double total(double terms[3], int64_t scale, min16float bias) {
    return (terms[2] + terms[0]) * double(scale) + double(bias);
}

namespace tone {
export float curve(float x, inout uint state) {
    uint local;
    local = state;
    float xValue = suppliedElsewhere(x, local);
    state = local;
    return response[uint(x * x)] + xValue;
}
}
