"""A shader's reflection, of which most callers read only the bindings."""

import json
from functools import partial
from typing import Any

from dxil import _native
from dxil.reflect import Reflection, Resource


def of(shader: _native.Shader, file: str) -> Reflection:
    """Decoding all the JSON costs as much as reflecting, so that waits until more is read."""
    document = _Document(shader, file)
    reflection = Reflection({}, document.whole)
    reflection.resources = [
        Resource(binding, partial(document.resource, position))
        for position, binding in enumerate(json.loads(shader.bindings()))
    ]
    return reflection


class _Document:
    def __init__(self, shader: _native.Shader, file: str) -> None:
        self._shader, self._file = shader, file
        self._decoded: dict[str, Any] | None = None

    def whole(self) -> dict[str, Any]:
        if self._decoded is None:
            self._decoded = json.loads(self._shader.reflection(self._file))
        return self._decoded

    def resource(self, position: int) -> dict[str, Any]:
        resources: list[dict[str, Any]] = self.whole()["resources"]
        return resources[position]
