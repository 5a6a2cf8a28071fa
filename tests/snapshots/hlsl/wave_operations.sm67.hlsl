// dxc -T ps_6_7 -E main -HV 2021

struct PSInput {
    float f : F;
    nointerpolation uint u : U;
    nointerpolation int s : S;
};

float4 main(PSInput input) : SV_Target {
    uint4 waveActiveBallot = WaveActiveBallot(input.f > 0.0);
    uint waveActiveBallotSum = uint(WaveActiveAnyTrue(input.u == 1)) + waveActiveBallot.y;
    uint waveActiveBallotSum2 = waveActiveBallotSum + uint(WaveActiveAllTrue(input.u == 2));
    uint waveActiveBallotSum3 = WaveActiveBitAnd(input.u) + waveActiveBallot.z;
    uint waveActiveBallotSum4 = waveActiveBallotSum3 + WaveActiveBitOr(input.u);
    uint uSum = waveActiveBallotSum4 + WaveActiveBitXor(input.u);
    uint wavePrefixCountBits = WavePrefixCountBits(input.s > 0);
    uint waveActiveBallotSum5 = WaveActiveMin(input.s) + waveActiveBallot.w;
    uint waveActiveBallotSum6 = waveActiveBallotSum5 + WaveActiveMax(input.u);
    uint whole = uint(WaveReadLaneFirst(uint64_t(input.u) << 35) >> 36);
    uint waveActiveBallotSum7 = waveActiveBallot.x + WaveGetLaneIndex() + WaveGetLaneCount();
    uint4 waveMatch = WaveMatch(input.u);
    int whole2 = int(QuadAny(input.f > 2.0));
    int sum = int(QuadAll(input.f > 3.0)) + whole2;
    float value = float(waveActiveBallotSum7 + uint(WaveIsFirstLane()) + whole);
    float value2 = float(waveActiveBallotSum2 + uint(WaveActiveAllEqual(input.s)));
    float value3 = float(uSum + WaveActiveCountBits(input.s < 0));
    float value4 = float(waveActiveBallotSum6 + WavePrefixSum(input.u) + wavePrefixCountBits);
    float fSum = value + WaveActiveProduct(input.f);
    float fSum2 = fSum + QuadReadAcrossX(input.f);
    float fSum3 = WavePrefixProduct(input.f) + value2;
    float fSum4 = WaveReadLaneAt(input.f, input.u) + value3;
    float fSum5 = fSum4 + QuadReadAcrossDiagonal(input.f);
    float fSum6 = QuadReadLaneAt(input.f, 2) + value4;
    float fSum7 = fSum6 + WaveMultiPrefixSum(input.f, waveMatch);
    float uSum2 = fSum7 + float(uint(WaveMultiPrefixBitXor(int(input.u), waveMatch)));
    float waveMatchSum = uSum2 + float(WaveMultiPrefixCountBits(input.f > 1.0, waveMatch));
    return float4(fSum2 + float(sum + int(IsHelperLane())), fSum3 + QuadReadAcrossY(input.f), fSum5,
            waveMatchSum);
}
