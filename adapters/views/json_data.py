"""Any result as JSON. Its keys are its fields' names, as marked in projections/fields.py."""

from collections import Counter
from collections.abc import Callable
from functools import cache
from pathlib import PurePath
from typing import Any

import attrs
import cattrs
from cattrs.gen import make_dict_unstructure_fn, override

from cuplog.projections.fields import HIDDEN, IF_SET, INLINE

# Text, numbers, lists and dicts. It is a rendering: it goes out, and no code looks into it.
Json = Any


def json_of(result: object) -> Json:
    return _converter().unstructure(result)


@cache
def _converter() -> cattrs.Converter:
    from cattrs.preconf.json import make_converter

    converter = make_converter(unstruct_collection_overrides={tuple: list, Counter: dict})
    converter.register_unstructure_hook(PurePath, str)
    # A game's columns are long, and need no look at each value.
    converter.register_unstructure_hook_func(lambda kind: kind == tuple[int | None, ...], list)
    converter.register_unstructure_hook_factory(attrs.has, _by_its_marks)
    return converter


def _by_its_marks(kind: type, converter: cattrs.Converter) -> Callable[[object], Json]:
    fields = attrs.fields(attrs.resolve_types(kind))
    overrides: dict[str, Any] = {
        each.name: override(omit=each.metadata == HIDDEN, rename=each.metadata.get("key"))
        for each in fields
    }
    plain: Callable[[Any], Json] = make_dict_unstructure_fn(kind, converter, **overrides)
    optional = [each.name for each in fields if each.metadata == IF_SET]
    inline = [each.name for each in fields if each.metadata == INLINE]

    def marked(result: object) -> Json:
        data: Json = {}
        for key, value in plain(result).items():
            if key in inline:
                data |= value or {}
            elif value is not None or key not in optional:
                data[key] = value
        return data

    return marked if optional or inline else plain
