"""JSON objects as typed attributes."""

import functools
import typing
from collections.abc import Callable
from typing import TYPE_CHECKING, Any


class Record:
    """An object of the programs' JSON. A field that it leaves out is None, and `class` is `class_`.

    Members become records when they are first read, so a large result costs only what is used.
    """

    def __init__(
        self, fields: dict[str, Any], whole: Callable[[], dict[str, Any]] | None = None
    ) -> None:
        """If `fields` are only some of the object's, `whole` gives them all."""
        self._fields, self._whole = fields, whole

    def to_dict(self) -> dict[str, Any]:
        """The JSON itself, with any field that is newer than these classes."""
        return self._fields if self._whole is None else self._whole()

    def __reduce__(self) -> tuple[type, tuple[dict[str, Any]]]:
        return type(self), (self.to_dict(),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Record) and self.to_dict() == other.to_dict()

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.to_dict().items())
        return f"{type(self).__name__}({fields})"

    def __dir__(self) -> list[str]:
        record: type = type(self)
        return [*_members(record), "to_dict"]

    # Hidden from type checkers, so that they still catch a misspelt field.
    if not TYPE_CHECKING:

        def __getattr__(self, name: str) -> Any:
            members = _members(type(self))
            if name not in members and (name.startswith("_") or name not in self.to_dict()):
                raise AttributeError(f"{type(self).__name__} has no field {name!r}")
            key = name.removesuffix("_")
            value = self._fields[key] if key in self._fields else self.to_dict().get(key)
            kind = members.get(name)
            if kind is not None and value is not None:
                value = [kind(item) for item in value] if isinstance(value, list) else kind(value)
            self.__dict__[name] = value
            return value


@functools.cache
def _members(record: type) -> dict[str, type[Record] | None]:
    """Each field's name, and the class of the records that it holds."""
    return {name: _record_in(hint) for name, hint in typing.get_type_hints(record).items()}


def _record_in(hint: object) -> type[Record] | None:
    if arguments := typing.get_args(hint):
        return _record_in(arguments[0])
    return hint if isinstance(hint, type) and issubclass(hint, Record) else None
