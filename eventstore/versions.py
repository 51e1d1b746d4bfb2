"""Which version an event needs: the earliest that can hold all that it uses.

So a log that uses nothing new stays readable by older releases, and they call any other newer.
A test holds that every stored field and value is either of version 1 or listed here.
"""

from enum import Enum
from functools import cache

import attrs

from cuplog.domain.formats.format import Pairing
from cuplog.domain.formats.registry import format_of
from cuplog.domain.game.outcome import Termination
from cuplog.domain.game.terms import Side
from cuplog.domain.rules.definition import BookRef, Definition
from cuplog.domain.rules.entrants import Entrant, Fingerprint
from cuplog.domain.rules.human_event import HumanEvent, Rating
from cuplog.domain.rules.league import Criterion
from cuplog.domain.series.plan import StagePlan
from cuplog.domain.tournament import events as ev

# By class, and the name of a field or of a member.
ADDED: dict[tuple[type, str], int] = {
    (Criterion, "BUCHHOLZ"): 2,
    (Criterion, "BUCHHOLZ_CUT_1"): 2,
    (Criterion, "MOST_BLACKS"): 2,
    (Definition, "settings"): 2,
    (ev.GameCorrected, "score"): 2,
    (ev.GameRecorded, "score"): 2,
    (Pairing, "forced_repeat"): 2,
    (ev.RoundStarted, "paired_by"): 2,
    (Definition, "growth"): 2,
    (Entrant, "seed"): 2,
    (ev.RulesAmended, "lengthens"): 2,
    (ev.Ruling, "struck"): 2,
    (ev.RulingKind, "ANNUL"): 2,
    (ev.RulingKind, "REPLAY"): 2,
    (Entrant, "book"): 2,
    (Entrant, "columns"): 2,
    (Definition, "hardware"): 2,
    (BookRef, "keeps_castling"): 2,
    (BookRef, "is_made_up"): 2,
    (Definition, "parameters"): 2,
    (Side, "values"): 2,
    (Rating, "is_known"): 2,
    (HumanEvent, "criteria"): 2,
    (HumanEvent, "playoff_is_last"): 2,
    (HumanEvent, "year"): 2,
    (HumanEvent, "is_of_engines"): 2,
    (Definition, "scoring"): 3,
    (Definition, "fide_tiebreaks"): 3,
    (Definition, "fixed_length"): 3,
    (Definition, "note"): 3,
    (Entrant, "origin"): 3,
    (Entrant, "uses"): 3,
    (Entrant, "profile"): 3,
    (Definition, "site"): 3,
    (StagePlan, "promotes"): 3,
    (Definition, "crash_limit"): 3,
    (ev.Ruling, "result"): 3,
    (ev.Ruling, "reinstates"): 3,
    (ev.RulingKind, "OVERRULE"): 3,
    (ev.RulingKind, "REPLAY_MATCH"): 3,
    (ev.RulingKind, "REWIND"): 3,
    (Termination, "RULING"): 3,
    (Fingerprint, "alias"): 3,
    (ev.ParametersUpdated, "estimates"): 3,
    (Fingerprint, "option_types"): 3,
    (Fingerprint, "signature"): 3,
    (Fingerprint, "has_no_signature"): 3,
    (Fingerprint, "folders"): 3,
    (ev.EngineChanged, "private_changes"): 3,
    (ev.BuildAccepted, "private_changes"): 3,
}
# The version of an event in which placeholders stand for private values.
PLACEHOLDERS_SINCE = 3
# Every version can hold any value of these types.
_PLAIN_TYPES = (str, int, bool, str | None, int | None, tuple[tuple[str, str], ...])


def version_needed(value: object) -> int:
    kind: type = type(value)
    if kind in (str, int, bool):
        return 1
    if isinstance(value, Enum):
        return ADDED.get((kind, value.name), 1)
    if isinstance(value, tuple):
        return max(map(version_needed, value), default=1)
    versions = [format_of(value).version_needed if isinstance(value, Definition) else 1]
    if isinstance(value, ev.CupAttached) and not format_of(value.definition).needs_winner:
        # The first release laid games over cups alone.
        versions.append(2)
    for name, default, added_in in _fields_to_check(kind):
        if (part := getattr(value, name)) != default:
            versions += [added_in, version_needed(part)]
    return max(versions)


@cache
def _fields_to_check(kind: type) -> list[tuple[str, object, int]]:
    """Return the name, default and first version of each field that may need a later version."""
    return [
        (field.name, field.default, ADDED.get((kind, field.name), 1))
        for field in (attrs.fields(kind) if attrs.has(kind) else ())
        if (kind, field.name) in ADDED or field.type not in _PLAIN_TYPES
    ]
