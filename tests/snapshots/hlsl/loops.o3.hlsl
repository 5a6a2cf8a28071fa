// dxc -T cs_6_0 -E main -HV 2021

RWStructuredBuffer<int> numbers : register(u0);

[numthreads(1, 1, 1)]
void main(uint3 dispatchThreadID : SV_DispatchThreadID) {
    int number = numbers[dispatchThreadID.x];
    float total;
    int sum;
    if (number != 1) {
        total = 0.0;
        int count = 0;
        while (number != 1) {
            number = (number & 1) != 0 ? number * 3 + 1 : number / 2;
            sum = count + 1;
            if (count > 499) break;
            for (int i = number; i > 0; i >>= 2) {
                int index = i;
                int value = sum;
                while (true) {
                    int indexRemainder = index % value;
                    if (indexRemainder == 0) break;
                    index = value;
                    value = indexRemainder;
                }

                total += float(value) * 0.5;
                if (total > 1000000.0) return;
            }

            count++;
        }
    } else {
        total = 0.0;
        sum = 0;
    }

    numbers[dispatchThreadID.x] = sum + int(total);
}
