// dxc -T lib_6_8 -HV 2021

struct Tile {
    uint member0[2];
    float member8;
};

struct Region {
    uint member0[3] : SV_DispatchGrid;
    float member12[2];
};

struct [NodeTrackRWInputSharing] TrackedRecord {
    uint member0 : SV_DispatchGrid;
    uint unused4;
};

struct [NodeTrackRWInputSharing] Tally {
    uint member0 : SV_DispatchGrid;
    uint member4;
};

RWBuffer<uint> totals : register(u0);

[shader("node")]
[NodeLaunch("broadcasting")]
[NodeIsProgramEntry]
[NodeMaxDispatchGrid(64, 64, 1)]
[numthreads(8, 8, 1)]
void Survey(
    DispatchNodeInputRecord<Region> input,
    [MaxRecords(64)] [NodeID("Refine", 2)] NodeOutput<Tile> Refine,
    [MaxRecordsSharedWith(Refine)] [NodeID("Gather")] NodeOutput<TrackedRecord> Gather2,
    uint3 dispatchThreadID : SV_DispatchThreadID)
{
    uint threadBits = dispatchThreadID.x & 1;
    ThreadNodeOutputRecords<Tile> records = Refine.GetThreadNodeOutputRecords(threadBits);
    if (threadBits != 0) {
        records.Get().member0[0] = dispatchThreadID.x;
        records.Get().member0[1] = dispatchThreadID.y;
        records.Get().member8 = input.Get().member12[1];
    }

    Barrier(records, 0);
    records.OutputComplete();
}

[shader("node")]
[NodeLaunch("broadcasting")]
[NodeMaxDispatchGrid(16, 1, 1)]
[numthreads(32, 1, 1)]
void Gather(
    globallycoherent RWDispatchNodeInputRecord<Tally> input,
    uint groupIndex : SV_GroupIndex)
{
    InterlockedAdd(input.Get().member4, groupIndex);
    Barrier(input, GROUP_SYNC | DEVICE_SCOPE);
    if (input.FinishedCrossGroupSharing()) {
        totals[0] = input.Get().member4;
    }
}

[shader("node")]
[NodeLaunch("broadcasting")]
[NodeID("Refine", 2)]
[NodeLocalRootArgumentsTableIndex(5)]
[NodeDispatchGrid(2, 3, 4)]
[numthreads(4, 1, 1)]
[WaveSize(16, 64, 32)]
void RefineFixed(DispatchNodeInputRecord<Tile> input) {
    totals[input.Get().member0[0]] = 1;
}

[shader("node")]
[NodeLaunch("broadcasting")]
[NodeShareInputOf("Refine", 2)]
[NodeDispatchGrid(1, 1, 1)]
[numthreads(1, 1, 1)]
void Eavesdrop(DispatchNodeInputRecord<Tile> input) {
    totals[1] = input.Get().member0[1];
}
