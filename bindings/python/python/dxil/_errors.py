"""What the module raises, and what it warns of."""


class Error(Exception):
    """Any fault. Its text says where.

    `kind` is `malformed`, `not_a_shader`, `unsupported`, `missing`, `limit`, `request`, `file` or
    `internal`.
    """

    def __init__(self, message: str, kind: str = "request") -> None:
        super().__init__(message)
        self.kind = kind


class EditWarning(UserWarning):
    """An edit left something undone or broken, such as a root signature that no longer fits."""
