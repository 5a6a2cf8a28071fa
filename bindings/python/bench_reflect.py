"""The cost of opening a shader and reading its bindings through Python: bench_reflect.py FILE."""

import sys
import timeit
from pathlib import Path

import dxil


def bindings(data: bytes) -> list[tuple[str | None, int]]:
    return [(it.name, it.register) for it in dxil.Shader(data).reflection().resources]


if __name__ == "__main__":
    shader = Path(sys.argv[1]).read_bytes()
    best = min(timeit.repeat(lambda: bindings(shader), number=1, repeat=2000))
    print(f"Python: {best * 1e6:.1f} us")
