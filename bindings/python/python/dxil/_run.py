"""Handing buffers, fields and samplers to a run, and taking back what it wrote."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dxil import _native
from dxil._errors import Error


@dataclass(frozen=True)
class Sampler:
    """A sampler, by the ends of Direct3D 12's names: `MIN_MAG_MIP_POINT`, `WRAP`, `LESS_EQUAL`."""

    filter: str = "MIN_MAG_MIP_LINEAR"
    address: str = "CLAMP"
    comparison: str | None = None
    border: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Outcome:
    """What a run gave, besides the arrays that it wrote in place."""

    steps: int
    counters: dict[str, int]
    """Each append or consume buffer's counter, which starts at 0."""
    outputs: list[dict[str, list[float | None]] | None]
    """For each vertex or pixel, its outputs, as in `SV_TARGET0`; None if it was discarded."""


@dataclass(frozen=True)
class _Array:
    name: str
    data: bytes
    kind: str
    bits: int
    shape: tuple[int, ...]


def run(
    shader: _native.Shader,
    resources: Mapping[str, Any],
    groups: int | Sequence[int],
    inputs: Iterable[Mapping[str, Any]] | None,
    how: dict[str, object],
) -> Outcome:
    """See `Shader.run`."""
    samplers = {name: it for name, it in resources.items() if isinstance(it, Sampler)}
    cbuffers = {name: _fields(it) for name, it in resources.items() if isinstance(it, Mapping)}
    described = samplers.keys() | cbuffers.keys()
    views = {name: _view(name, it) for name, it in resources.items() if name not in described}
    counts = [groups] if isinstance(groups, int) else list(groups)
    if not 1 <= len(counts) <= 3 or min(counts) < 0:
        raise Error(f"groups are one to three counts, not {groups}")
    job = {
        "arrays": [_array(name, view) for name, view in views.items()],
        "cbuffers": cbuffers,
        "samplers": samplers,
        "groups": counts + [1] * (3 - len(counts)),
        "invocations": None if inputs is None else [_inputs(one) for one in inputs],
    }
    changed, counters, outputs, steps = shader.run(job, how)
    for (name, view), data in zip(views.items(), changed, strict=True):
        if data is None:
            continue
        if view.readonly or not view.c_contiguous:
            raise Error(f"the shader writes {name}, so it must be writable and contiguous")
        view.cast("B")[:] = data
    return Outcome(steps, counters, outputs)


def _view(name: str, value: Any) -> memoryview:
    try:
        return memoryview(value)
    except TypeError:
        kind = type(value).__name__
        raise Error(f"{name} is a {kind}, not an array, a dict of fields or a Sampler") from None


def _array(name: str, view: memoryview) -> _Array:
    if view.format.startswith((">", "!")):
        raise Error(f"{name} is big-endian")
    code = view.format.lstrip("@=<")
    for kind, codes in (("f", "efd"), ("i", "bhilqn"), ("u", "BHILQN")):
        if len(code) == 1 and code in codes:
            return _Array(name, view.tobytes(), kind, view.itemsize * 8, view.shape or ())
    # An array of structs is taken as it lies in memory.
    return _Array(name, view.tobytes(), "u", 8, (view.nbytes,))


def _numbers(value: Any) -> Iterator[Any]:
    """The scalars of nested lists or of a NumPy array, in order."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if isinstance(value, list | tuple):
        for item in value:
            yield from _numbers(item)
    else:
        yield value


def _fields(values: Mapping[str, Any]) -> dict[str, list[str]]:
    return {path: [str(it).lower() for it in _numbers(value)] for path, value in values.items()}


def _inputs(values: Mapping[str, Any]) -> dict[str, list[float]]:
    """Four components for each semantic, filled up as a vertex fetch does."""
    rows = {name: [float(it) for it in _numbers(value)] for name, value in values.items()}
    for name, row in rows.items():
        if len(row) > 4:
            raise Error(f"{name} has {len(row)} components, and a row has at most 4")
    return {name: row + [0.0, 0.0, 0.0, 1.0][len(row) :] for name, row in rows.items()}
