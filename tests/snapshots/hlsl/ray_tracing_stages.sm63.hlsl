// dxc -T lib_6_3 -HV 2021

struct Radiance {
    float3 colour;
    uint bounces;
};

struct SphereHit {
    float3 normal;
};

struct Pattern {
    float2 uv;
    float value;
};

RaytracingAccelerationStructure scene : register(t0);
RWTexture2D<float4> picture : register(u0);

[shader("raygeneration")]
void Launch() {
    Radiance radiance;
    uint3 dispatchRaysIndex = DispatchRaysIndex();
    radiance.colour = 0.0;
    radiance.bounces = 0;
    float3 combined = float3(float2(dispatchRaysIndex.xy) / float2(DispatchRaysDimensions().xy)
            * 2.0 - 1.0, 1.0);
    RayDesc ray = { float3(0.0, 0.0, -3.0), 0.01, combined, 100.0 };
    TraceRay(scene, RAY_FLAG_NONE, 255, 0, 2, 0, ray, radiance);
    picture[dispatchRaysIndex.xy] = float4(radiance.colour, float(radiance.bounces));
}

[shader("intersection")]
void UnitSphere() {
    SphereHit sphereHit;
    float3 objectRayOrigin = ObjectRayOrigin();
    float3 objectRayDirection = ObjectRayDirection();
    float objectRayOriginDotObjectRayDirection = dot(objectRayOrigin, objectRayDirection);
    float sum = objectRayOriginDotObjectRayDirection * objectRayOriginDotObjectRayDirection
            - dot(objectRayOrigin, objectRayOrigin) + 1.0;
    float delta = -objectRayOriginDotObjectRayDirection - sqrt(sum);
    if (sum > 0.0 && delta > RayTMin() && delta < RayTCurrent()) {
        sphereHit.normal = delta * objectRayDirection + objectRayOrigin;
        ReportHit(delta, 5, sphereHit);
    }
}

[shader("anyhit")]
void Cutout(inout Radiance r, BuiltInTriangleIntersectionAttributes hit) {
    if (hit.barycentrics.x > 0.8) {
        IgnoreHit();
        return;
    }

    if ((RayFlags() & 4) == 0) {
        r.bounces += HitKind();
        return;
    }

    AcceptHitAndEndSearch();
}

[shader("closesthit")]
void Shade(inout Radiance r, SphereHit hit) {
    Pattern pattern;
    pattern.uv = hit.normal.xy;
    pattern.value = 0.0;
    CallShader(InstanceIndex() + InstanceID(), pattern);
    float3 scaledNormal = mul((float3x3)ObjectToWorld3x4(), hit.normal) * pattern.value;
    r.colour = WorldToObject3x4()._m03_m13_m23 + scaledNormal;
    r.bounces = PrimitiveIndex();
}

[shader("miss")]
void Sky(inout Radiance r) {
    r.colour = WorldRayOrigin().y + WorldRayDirection() * 0.5;
}

[shader("callable")]
void Checker(inout Pattern p) {
    float2 uv = p.uv;
    float remainder = fmod((floor(uv.y * 8.0) + floor(uv.x * 8.0)) * 0.5, 1.0);
    p.value = remainder * 2.0;
}
