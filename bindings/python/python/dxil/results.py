"""What validation, a diff and a pipeline file give: the fields of the programs' JSON."""

from __future__ import annotations

from typing import Literal

from dxil._record import Record

Verdict = Literal["identical", "same", "code", "interface"]


class Validation(Record):
    """All that is wrong with a shader. It is true if the shader is valid."""

    file: str
    valid: bool
    findings: list[Finding]
    notes: list[str]

    def __bool__(self) -> bool:
        return self.valid


class Finding(Record):
    """One place where a rule is broken."""

    rule: str
    severity: Literal["error", "warning"]
    message: str
    location: Location


class Location(Record):
    """Where a finding is, as far as that is known."""

    part: str | None
    offset: int | None
    function: str | None
    instruction: str | None
    source: Source | None


class Source(Record):
    """A place in HLSL."""

    file: str
    line: int
    column: int | None
    text: str | None


class Diff(Record):
    """The differences between two shaders."""

    old: str
    new: str
    verdict: Verdict
    changes: list[Change]
    figures: list[Figure]
    notes: list[str]
    behaviour: Behaviour | None


class Change(Record):
    """One difference."""

    verdict: Verdict
    action: Literal["added", "removed", "changed", "renamed"]
    subject: str
    property: str | None
    old: str | None
    new: str | None
    detail: str | None
    hunks: list[Hunk]


class Hunk(Record):
    """Changed lines, with those around them."""

    old: Span
    new: Span
    lines: list[Line]


class Span(Record):
    """Lines of a definition."""

    start: int
    count: int


class Line(Record):
    """A line of a hunk."""

    action: Literal["added", "removed"] | None
    text: str
    comment: str
    source: Source | None


class Figure(Record):
    """A count that changed."""

    name: str
    old: int
    new: int


class Behaviour(Record):
    """Whether two shaders compute the same. A `witness` is the text of a pipeline file."""

    verdict: Literal["equivalent", "agrees", "differs", "unknown"]
    reason: str | None
    runs: Runs | None
    differences: list[Difference] | None
    witness: str | None


class Runs(Record):
    """How much the generated inputs tried."""

    count: int
    blocks_reached: int
    blocks: int
    changed_blocks_reached: int
    changed_blocks: int


class Difference(Record):
    """An output that differs."""

    output: str
    old: str
    new: str


class PipelineRun(Record):
    """The results of a pipeline file. It is true if all hold."""

    passed: bool
    steps: int
    results: list[Result]
    buffers: list[Buffer]

    def __bool__(self) -> bool:
        return self.passed


class Result(Record):
    """One of a pipeline file's results, judged."""

    name: str
    actual: str
    expected: str
    passed: bool
    sizes: list[int]
    compared: int
    differing: int
    mismatches: list[Mismatch]


class Mismatch(Record):
    """A value that is not what was expected."""

    part: int | None
    index: int
    actual: str
    expected: str


class Buffer(Record):
    """A pipeline file's buffer after the run, with a list of values for each of an array."""

    name: str
    format: str
    channels: int
    counters: list[int]
    data: list[list[float | str]]
