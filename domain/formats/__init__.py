"""A format says which matches follow from the results so far. Nothing else knows one by name."""

from cuplog.domain.definition import Definition
from cuplog.domain.formats import placement
from cuplog.domain.formats.pairing import Format

FORMATS: dict[str, Format] = {"placement": placement}


def format_of(definition: Definition) -> Format:
    return FORMATS[definition.format]


def round_count(definition: Definition) -> int:
    return format_of(definition).round_count(len(definition.entrants))
