ConstantBuffer</* unknown */> /* no name */ : register(b0); // 8 bytes; its layout was stripped

StructuredBuffer</* unknown */> /* no name */ : register(t0); // stride 12; its layout was stripped

RWStructuredBuffer</* unknown */> /* no name */ : register(u0); // stride 12; its layout was stripped
