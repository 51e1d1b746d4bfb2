"""Write the types of the dashboard's data for `tsc`, from the Python values that make its JSON."""

import enum
import json
import types
import typing
from collections.abc import Mapping, Sequence
from pathlib import Path

import attrs

from cuplog.adapters.web import game_texts, live_status, page_data
from cuplog.projections.fields import HIDDEN, IF_SET, INLINE
from cuplog.projections.forecast import what_if

ROOTS = (page_data.Page, game_texts.Moves, game_texts.Details, what_if.WhatIf, live_status.Status)
ALIASES = {"GameRow": page_data.GameRow, "FixtureRow": page_data.FixtureRow}
TARGET = Path(page_data.__file__).resolve().with_suffix(".d.ts")

_PLAIN = {int: "number", float: "number", str: "string", bool: "boolean"}
_PLAIN |= dict.fromkeys((None, type(None)), "null")


class Declarations:
    """Each class is declared once, under its own name."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self._names: dict[type, str] = {}

    def type_of(self, kind: typing.Any) -> str:
        origin, parts = typing.get_origin(kind), typing.get_args(kind)
        if kind in _PLAIN:
            return _PLAIN[kind]
        if origin in (typing.Union, types.UnionType):
            return " | ".join(dict.fromkeys(map(self.type_of, parts)))
        if origin is typing.Literal:
            return " | ".join(map(json.dumps, parts))
        if origin is tuple and parts[-1] is not ...:
            return f"[{', '.join(map(self.type_of, parts))}]"
        if origin in (tuple, list, Sequence):
            return f"Array<{self.type_of(parts[0])}>"
        if origin in (dict, Mapping):
            return f"Record<string, {self.type_of(parts[1])}>"
        if isinstance(kind, enum.EnumType):
            return " | ".join(json.dumps(each.value) for each in kind)
        if hasattr(kind, "_fields"):
            hints = typing.get_type_hints(kind).items()
            return f"[{', '.join(f'{name}: {self.type_of(each)}' for name, each in hints)}]"
        if attrs.has(kind):
            return self._names.get(kind) or self._declare(kind)
        raise TypeError(f"the page cannot be sent a {kind}")

    def _declare(self, kind: type) -> str:
        name = kind.__name__
        if name in self._names.values():
            raise TypeError(f"the page is sent two classes named {name}")
        self._names[kind], bases, members = name, [], []
        for field in attrs.fields(attrs.resolve_types(kind)):
            if field.metadata == HIDDEN:
                continue
            written = self.type_of(field.type)
            if field.metadata == INLINE:
                bases.append(written if (own := _set(written)) == written else f"Partial<{own}>")
            elif field.metadata == IF_SET:
                members.append(f"  {field.name}?: {_set(written)};")
            else:
                members.append(f"  {field.metadata.get('key', field.name)}: {written};")
        heading = f"interface {name}{' extends ' * bool(bases)}{', '.join(bases)} {{"
        self.lines += [heading, *members, "}"]
        return name


def _set(written: str) -> str:
    return written.removesuffix(" | null")


def main() -> None:
    found = Declarations()
    for root in ROOTS:
        found.type_of(root)
    aliases = [f"type {name} = {found.type_of(kind)};" for name, kind in ALIASES.items()]
    body = "".join(f"  {line}\n" for line in (*found.lines, *aliases))
    TARGET.write_text(f"// Written by .ci/page.\ndeclare namespace Data {{\n{body}}}\n", "utf-8")


if __name__ == "__main__":
    main()
