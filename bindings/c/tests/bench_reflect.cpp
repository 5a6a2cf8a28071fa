// The cost of opening and reflecting a shader through C: bench_reflect FILE.
#include <dxil.h>

#include <algorithm>
#include <chrono>
#include <fstream>
#include <iostream>
#include <iterator>
#include <string>

int main(int count, char **arguments) {
  std::ifstream file(count == 2 ? arguments[1] : "", std::ios::binary);
  const std::string bytes(std::istreambuf_iterator<char>(file), {});
  std::chrono::duration<double, std::micro> best = std::chrono::hours(1);
  for (int round = 0; round < 2000; round++) {
    const auto start = std::chrono::steady_clock::now();
    const DxilShader *shader;
    const DxilReflection *reflection;
    if (dxil_open(bytes.data(), bytes.size(), &shader) || dxil_reflect(shader, &reflection)) {
      std::cerr << dxil_last_error() << "\n";
      return 1;
    }
    dxil_free(reflection);
    dxil_free(shader);
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  std::cout << "C: " << best.count() << " us\n";
}
