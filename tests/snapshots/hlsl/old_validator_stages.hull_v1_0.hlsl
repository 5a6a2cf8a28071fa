// dxc -T hs_6_0 -E hull -HV 2021

struct Factors {
    float tessFactor[2] : SV_TessFactor;
};

struct HSInput {
    float4 position : SV_Position;
    min16float heat : HEAT;
};

struct HSOutput {
    float4 position : SV_Position;
    min16float heat : HEAT;
};

Factors fixedFactors() {
    Factors output;
    output.tessFactor[0] = 1.0;
    output.tessFactor[1] = 8.0;
    return output;
}

[domain("isoline")]
[partitioning("integer")]
[outputtopology("line")]
[outputcontrolpoints(2)]
[patchconstantfunc("fixedFactors")]
HSOutput hull(
    InputPatch<HSInput, 2> patch,
    uint outputControlPointID : SV_OutputControlPointID)
{
    HSOutput output;
    uint patchIndex = 1 - outputControlPointID;
    output.position = patch[patchIndex].position;
    output.heat = patch[patchIndex].heat;
    return output;
}
