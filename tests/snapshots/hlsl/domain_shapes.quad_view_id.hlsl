// dxc -T ds_6_1 -E onQuad -HV 2021

struct PatchConstants {
    float tessFactor[4] : SV_TessFactor;
    float insideTessFactor[2] : SV_InsideTessFactor;
    float lift : LIFT;
};

struct DSInput {
    float3 position : POSITION;
    float2 texcoord : TEXCOORD;
};

struct DSOutput {
    float4 position : SV_Position;
    float2 texcoord : TEXCOORD;
};

[domain("quad")]
DSOutput onQuad(
    PatchConstants constants,
    const OutputPatch<DSInput, 4> patch,
    uint viewID : SV_ViewID,
    float2 domainLocation : SV_DomainLocation)
{
    DSOutput output;
    float2 blendedPosition = lerp(patch[2].position.xy, patch[3].position.xy, domainLocation.x);
    float blendedPosition2 = lerp(patch[2].position.z, patch[3].position.z, domainLocation.x);
    float2 blendedPosition3 = lerp(patch[0].position.xy, patch[1].position.xy, domainLocation.x);
    float blendedPosition4 = lerp(patch[0].position.z, patch[1].position.z, domainLocation.x);
    float2 viewIDSum = blendedPosition3 + float2(float(viewID), constants.lift);
    output.texcoord = constants.tessFactor[2] * patch[3].texcoord;
    output.position = float4(viewIDSum + (blendedPosition - blendedPosition3) * domainLocation.y,
            lerp(blendedPosition4, blendedPosition2, domainLocation.y), 1.0);
    return output;
}
