// dxc -T cs_6_0 -E main -HV 2021

RWStructuredBuffer<int> numbers : register(u0);

[numthreads(1, 1, 1)]
void main(uint3 dispatchThreadID : SV_DispatchThreadID) {
    int n = numbers[dispatchThreadID.x];
    float drift;
    int steps;
    if (n != 1) {
        drift = 0.0;
        int steps2 = 0;
        while (n != 1) {
            n = (n & 1) != 0 ? n * 3 + 1 : n / 2;
            steps = steps2 + 1;
            if (steps2 > 499) break;
            for (int k = n; k > 0; k >>= 2) {
                int a = k;
                int b = steps;
                while (true) {
                    int r = a % b;
                    if (r == 0) break;
                    a = b;
                    b = r;
                }

                drift += float(b) * 0.5;
                if (drift > 1000000.0) return;
            }

            steps2++;
        }
    } else {
        drift = 0.0;
        steps = 0;
    }

    numbers[dispatchThreadID.x] = steps + int(drift);
}
