"""How an audit tells of a fault."""

import attrs

from cuplog.domain.errors import RefusedError
from cuplog.domain.tournament import events as ev

# What the rules raise at an event that breaks them.
BROKEN_RULE = (RefusedError, ValueError, ArithmeticError)


@attrs.frozen
class Finding:
    """A fault that an audit has found. `event` is the first event at fault, if one can be named."""

    event: int | None
    cause: str


def first_difference(found: object, expected: object, path: str) -> str:
    """Name the first field, below `path`, in which two unequal values differ."""
    parts: list[tuple[str, object, object]] = []
    if attrs.has(kind := type(found)) and kind is type(expected):
        names = attrs.fields_dict(kind)
        parts = [
            (
                f"{path}.{ev.STORED_NAMES.get(name, name)}",
                getattr(found, name),
                getattr(expected, name),
            )
            for name in names
        ]
    elif isinstance(found, tuple) and isinstance(expected, tuple):
        pairs = enumerate(zip(found, expected, strict=False), 1)
        parts = [(f"{path}[{index}]", one, other) for index, (one, other) in pairs]
    for inner_path, one, other in parts:
        if one != other:
            return first_difference(one, other, inner_path)
    return f"{path.lstrip('.')} is {found!s:.100}, but the rules give {expected!s:.100}"
