"""Read, run, rewrite, diff and validate compiled Direct3D 12 shaders (DXIL), without DXC.

Any fault raises `Error`. Other threads go on while a call works, and they can share a `Shader`.
"""

from __future__ import annotations

import json
import os
import warnings
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, TypeAlias

from dxil import _native, _reflection, _run, reflect, results
from dxil._errors import EditWarning, Error
from dxil._record import Record
from dxil._run import Outcome, Sampler

__all__ = [
    "EditWarning",
    "Error",
    "Outcome",
    "Record",
    "Sampler",
    "Shader",
    "Source",
    "assemble",
    "diff",
    "reflect",
    "results",
]

Source: TypeAlias = str | os.PathLike[str] | bytes | bytearray | memoryview
"""A file's path, or its bytes."""


class Shader:
    """A compiled shader. It never changes: an edit gives a new one, and `bytes()` its file."""

    def __init__(self, source: Source, *, pdb: Source | None = None) -> None:
        """Opens a container, a PDB, bare bitcode, or source text that holds one shader.

        `pdb` supplies the names, layouts and source lines of a shader that was stripped.
        """
        self._file = _name(source)
        self._native = _native.Shader(_read(source), None if pdb is None else _read(pdb))

    def __bytes__(self) -> bytes:
        return self._native.data()

    def __repr__(self) -> str:
        return f"<dxil.Shader {self._file!r}, {len(bytes(self))} bytes>"

    def listing(self) -> str:
        """What `dxc -dumpbin` prints."""
        return self._native.listing()

    def hlsl(self) -> str:
        """The shader as HLSL. The first line has the flags that compile it again."""
        return self._native.hlsl()

    def reflection(self) -> reflect.Reflection:
        """Its bindings, layouts, signatures and properties."""
        return _reflection.of(self._native, self._file)

    def validate(
        self,
        *,
        rules: Literal["all", "dxv"] = "all",
        require_signed: bool = False,
        policy: Source | None = None,
    ) -> results.Validation:
        """What breaks DXC's rules, our own, or those of a policy file. It is true if valid."""
        _require_among([rules], ["all", "dxv"])
        text = None if policy is None else _read(policy)
        report = self._native.validate(rules == "dxv", require_signed, text)
        return results.Validation({"file": self._file, **json.loads(report)})

    def strip(self, *what: Literal["debug", "reflection", "rootsig", "private", "names"]) -> Shader:
        """The shader without those parts."""
        return _edited(*self._native.edit(list(what), []))

    def rebind(self, moves: Mapping[str, str]) -> Shader:
        """The shader with resources moved all at once, as in `{"decalMap": "t7,space2"}`."""
        return _edited(*self._native.edit([], [f"{name}={to}" for name, to in moves.items()]))

    def sign(self) -> Shader:
        """The shader with a valid digest. One that `dxv` would refuse is an error."""
        return _edited(*self._native.sign())

    def run(
        self,
        resources: Mapping[str, Any],
        groups: int | Sequence[int] = 1,
        *,
        inputs: Iterable[Mapping[str, Any]] | None = None,
        entry: str | None = None,
        wave_size: int | None = None,
        max_steps: int | None = None,
        sanitize: bool = False,
    ) -> Outcome:
        """Runs the shader on the CPU, and writes its results into the arrays.

        `resources` go by name or by register. Each is a buffer such as a NumPy array, a dict of a
        cbuffer's fields, or a `Sampler`. A texture's shape is (height, width, channels), with any
        layers or depth in front. A vertex or pixel shader takes `inputs` in place of `groups`: for
        each vertex or pixel, its values by semantic. A hazard or a limit is an error.
        """
        how = _how(entry, wave_size, max_steps, sanitize)
        return _run.run(self._native, resources, groups, inputs, how)

    def run_pipeline(
        self,
        pipeline: Source,
        *,
        entry: str | None = None,
        wave_size: int | None = None,
        max_steps: int | None = None,
        sanitize: bool = False,
    ) -> results.PipelineRun:
        """Runs a pipeline file of `dxil-run`. The answer is true if all its results hold."""
        folder = Path(pipeline).parent if isinstance(pipeline, str | os.PathLike) else Path()
        how = _how(entry, wave_size, max_steps, sanitize)
        done = self._native.run_pipeline(_read(pipeline), lambda name: _data(folder / name), how)
        return results.PipelineRun(json.loads(done))


def assemble(listing: str, *, like: Shader | None = None) -> Shader:
    """A signed shader from a listing. `like` supplies what a listing does not say."""
    return _edited(*_native.assemble(listing, like._native if like else None))


def diff(
    old: Shader | Source,
    new: Shader | Source,
    *,
    behaviour: bool = False,
    names: bool = False,
    ignore: Collection[Literal["features", "shader-model"]] = (),
    context: int | None = 3,
) -> results.Diff:
    """What changed between two shaders, and whether it matters, as `dxil-diff` has it."""
    _require_among(ignore, ["features", "shader-model"])
    before, after = (side if isinstance(side, Shader) else Shader(side) for side in (old, new))
    how = {
        "context": context,
        "behaviour": behaviour,
        "names": names,
        "ignore_features": "features" in ignore,
        "ignore_shader_model": "shader-model" in ignore,
    }
    text, witness = before._native.diff(after._native, how)
    fields = {"old": before._file, "new": after._file, **json.loads(text)}
    if witness is not None:
        fields["behaviour"]["witness"] = witness
    return results.Diff(fields)


def _name(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return os.fsencode(source).decode(errors="replace")
    return "-"


def _read(source: Source) -> bytes:
    if not isinstance(source, str | os.PathLike):
        return bytes(memoryview(source))
    try:
        with open(source, "rb", buffering=0) as file:
            return file.readall()
    except (OSError, ValueError) as fault:
        raise Error(str(fault), "file") from fault


def _data(path: Path) -> bytes:
    """A file that a pipeline names. A pipe or a device need never end."""
    if not path.is_file():
        raise Error(f"{path} is no plain file", "file")
    return _read(path)


def _edited(data: bytes, remarks: list[str]) -> Shader:
    for remark in remarks:
        warnings.warn(remark, EditWarning, stacklevel=3)
    return Shader(data)


def _how(
    entry: str | None, wave_size: int | None, max_steps: int | None, sanitize: bool
) -> dict[str, object]:
    return {"entry": entry, "wave_size": wave_size, "max_steps": max_steps, "sanitize": sanitize}


def _require_among(given: Iterable[str], known: list[str]) -> None:
    for word in given:
        if word not in known:
            raise Error(f"{word!r} is none of {known}")
