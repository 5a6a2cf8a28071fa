"""The cost of opening and reflecting a shader through Python: bench_reflect.py FILE."""

import sys
import timeit
from functools import partial
from pathlib import Path

import dxil


def bindings(data: bytes) -> object:
    return [(it.name, it.register) for it in dxil.Shader(data).reflection().resources]


def everything(data: bytes) -> object:
    return dxil.Shader(data).reflection().to_dict()


if __name__ == "__main__":
    shader = Path(sys.argv[1]).read_bytes()
    for read in (bindings, everything):
        best = min(timeit.repeat(partial(read, shader), number=1, repeat=2000))
        print(f"Python, {read.__name__}: {best * 1e6:.1f} us")
