// dxc -T ps_6_0 -E main -HV 2021

struct Light {
    float3 position;
    float range;
    float3 colour;
    float coneScale;
    float3 axis;
    float coneOffset;
};

struct PSInput {
    float4 position : SV_Position;
    float3 world : WORLD;
    float3 normal : NORMAL;
    float4 tangent : TANGENT;
    float2 texcoord : TEXCOORD;
    bool isFrontFace : SV_IsFrontFace;
};

cbuffer View : register(b0) {
    float3 eye;
    float exposure;
    float3 sunDirection;
    float environmentMips;
    float3 sunColour;
    float shadowTexel;
    float4 cascadeEnds;
    float4x4 worldToShadow[4];
    float4 ambient[3];
    uint3 clusterCounts;
    float clusterDepthScale;
    float3 fogColour;
    float fogDensity;
};

cbuffer Material : register(b1) {
    float4 baseTint;
    float3 emission;
    float alphaCutoff;
    float roughnessScale;
    float metalScale;
    float bumpScale;
    float coatAmount;
    float coatRoughness;
};

Texture2D<float4> baseMap : register(t0);
Texture2D<float3> occlusionRoughnessMetalMap : register(t2);
TextureCube<float3> environment : register(t0, space1);
Texture2D<float2> environmentBrdf : register(t1, space1);
StructuredBuffer<Light> lights : register(t3, space1);
StructuredBuffer<uint2> clusters : register(t4, space1);
Buffer<uint> clusterLights : register(t5, space1);
SamplerState anisotropic : register(s0);
SamplerState trilinear : register(s1);

float4 main(PSInput input) : SV_Target {
    float4 baseMapSample = baseMap.Sample(anisotropic, input.texcoord);
    float3 scaledBaseTint = baseTint.xyz * baseMapSample.xyz;
    float3 occlusionRoughnessMetalMapSample = occlusionRoughnessMetalMap.Sample(anisotropic, input.texcoord);
    float scaledMetal = metalScale * occlusionRoughnessMetalMapSample.z;
    float3 normalDir = normalize(input.isFrontFace ? input.normal : -input.normal);
    float3 normalChange = fwidth(normalDir);
    float roughnessSum = dot(normalChange, normalChange) * 0.25
            + roughnessScale * occlusionRoughnessMetalMapSample.y;
    float clampedRoughness = clamp(roughnessSum, 0.04, 1.0);
    float3 scaledBaseTint2 = (1.0 - scaledMetal) * scaledBaseTint;
    float3 product = scaledMetal * (scaledBaseTint - 0.04);
    float3 sum = product + 0.04;
    float3 eyeDir = normalize(eye - input.world);
    float4 normalVector = float4(normalDir, 1.0);
    float normalDotEye = dot(normalDir, eyeDir);
    float2 uv = float2(saturate(normalDotEye), clampedRoughness);
    float2 environmentBrdfSample = environmentBrdf.SampleLevel(trilinear, uv, 0.0);
    float3 uvw = reflect(-eyeDir, normalDir);
    float3 environmentSample = environment.SampleLevel(trilinear, uvw, environmentMips * clampedRoughness);
    float3 combined = float3(max(dot(ambient[0], normalVector), 0.0),
            max(dot(ambient[1], normalVector), 0.0), max(dot(ambient[2], normalVector), 0.0));
    float3 scaledEnvironment = environmentSample * (environmentBrdfSample.x * sum + environmentBrdfSample.y);
    uint whole = uint(max(clusterDepthScale * log2(input.position.w), 0.0));
    uint minPosition = min(uint(input.position.x * 0.015625), clusterCounts.x - 1);
    uint minPosition2 = min(uint(input.position.y * 0.015625), clusterCounts.y - 1);
    uint clusterCountsSum = min(whole, clusterCounts.z - 1) * clusterCounts.y + minPosition2;
    uint2 cluster = clusters[clusterCountsSum * clusterCounts.x + minPosition];
    float3 total = 0.0;
    for (uint i = 0; i < cluster.y; i++) {
        uint clusterLight = clusterLights[i + cluster.x];
        float range = lights[clusterLight].range;
        float3 positionDelta = lights[clusterLight].position - input.world;
        float positionLengthSq = dot(positionDelta, positionDelta);
        float rangeSquared = range * range;
        if (positionLengthSq > rangeSquared) continue;
        float3 positionDir = normalize(positionDelta);
        float rangeRatio = positionLengthSq / rangeSquared;
        float scaledCone = dot(-positionDir, lights[clusterLight].axis) * lights[clusterLight].coneScale;
        float clampedConeOffset = saturate(scaledCone + lights[clusterLight].coneOffset);
        float3 direction = normalize(positionDir + eyeDir);
        float roughnessSquared = clampedRoughness * clampedRoughness;
        float normalDot = saturate(dot(normalDir, direction));
        float roughnessSquared2 = roughnessSquared * roughnessSquared;
        float blendedRoughness = lerp(1.0, roughnessSquared2, normalDot * normalDot);
        float normalDotPosition = saturate(dot(normalDir, positionDir));
        float absNormalDotEye = abs(normalDotEye);
        float largest = max(lerp(normalDotPosition * 2.0 * absNormalDotEye,
                absNormalDotEye + normalDotPosition, roughnessSquared), 1e-5);
        float delta = 1.0 - saturate(dot(eyeDir, direction));
        float squared = delta * delta;
        float3 sum2 = squared * squared * delta * (0.96 - product) + sum;
        float3 product2 = 0.5 / largest
                * (roughnessSquared2 / (blendedRoughness * blendedRoughness * 3.1415927)) * sum2;
        precise float scaledConeOffset = clampedConeOffset * (1.0 - rangeRatio * rangeRatio);
        precise float coneOffsetSquared = scaledConeOffset * scaledConeOffset;
        float3 scaledColour = coneOffsetSquared * lights[clusterLight].colour * normalDotPosition;
        total += scaledColour * (product2 + scaledBaseTint2 * 0.31830987) / max(positionLengthSq, 0.01);
    }

    float3 emissionSum = (scaledEnvironment + combined * scaledBaseTint2)
            * occlusionRoughnessMetalMapSample.x + emission + total;
    float3 sunDirectionDir = normalize(sunDirection + eyeDir);
    float roughnessSquared3 = clampedRoughness * clampedRoughness;
    float normalDotSunDirection = saturate(dot(normalDir, sunDirectionDir));
    float roughnessSquared4 = roughnessSquared3 * roughnessSquared3;
    float blendedRoughness2 = lerp(1.0, roughnessSquared4, normalDotSunDirection * normalDotSunDirection);
    float normalDotSunDirection2 = saturate(dot(normalDir, sunDirection));
    float absNormalDotEye2 = abs(normalDotEye);
    float largest2 = max(lerp(normalDotSunDirection2 * 2.0 * absNormalDotEye2,
            absNormalDotEye2 + normalDotSunDirection2, roughnessSquared3), 1e-5);
    float delta2 = 1.0 - saturate(dot(eyeDir, sunDirectionDir));
    float squared2 = delta2 * delta2;
    float3 sum3 = squared2 * squared2 * delta2 * (0.96 - product) + sum;
    float3 product3 = 0.5 / largest2
            * (roughnessSquared4 / (blendedRoughness2 * blendedRoughness2 * 3.1415927)) * sum3;
    float3 scaledSunColour = sunColour * normalDotSunDirection2 * (product3 + scaledBaseTint2 * 0.31830987);
    float positionPower = exp2(-(input.position.w * fogDensity));
    return float4(((emissionSum - fogColour + scaledSunColour) * positionPower + fogColour)
            * exposure, baseTint.w * baseMapSample.w);
}
