// dxc -T gs_6_0 -E geometry -HV 2021

struct GSInput {
    float4 position : SV_Position;
    min16float heat : HEAT;
};

struct GSOutput {
    float4 position : SV_Position;
    min16float heat : HEAT;
};

[maxvertexcount(1)]
void geometry(line GSInput input[2], inout PointStream<GSOutput> stream) {
    GSOutput output;
    output.position = input[1].position;
    output.heat = input[1].heat;
    stream.Append(output);
}
