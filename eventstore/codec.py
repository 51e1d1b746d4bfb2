"""Events and game records to bytes and back. A log chooses among the types named here, only."""

import json
import marshal
import re
import zlib
from collections.abc import Callable
from enum import StrEnum
from functools import cache, lru_cache
from typing import Any, cast

import attrs
import cattrs
from cattrs.gen import make_dict_structure_fn, make_dict_unstructure_fn, override

from cuplog.domain.formats.registry import FORMATS, is_recorded
from cuplog.domain.formats.soundness import flaw_in
from cuplog.domain.game.outcome import Outcome
from cuplog.domain.game.record import Column, GameRecord
from cuplog.domain.game.terms import Side
from cuplog.domain.input_limits import MAX_RECORD_BYTES
from cuplog.domain.series import events as series
from cuplog.domain.tournament import events as ev
from cuplog.eventstore.versions import ADDED, PLACEHOLDERS_SINCE, version_needed

Json = dict[str, Any]
_Texts = tuple[str, ...]
_Tags = tuple[tuple[str, str], ...]
_Hook = Callable[[Any, Any], Any]

_LARGEST = 2**64
_SMALLEST = -_LARGEST
# Game after game has the same few values of these types.
_RECURRING = (Side, Outcome)
RECORD_TOPIC = "GameRecord/1"
_MOVES_FIRST = b'{"moves":'
_DECODER = json.JSONDecoder()

# An event has a line for each version that versions.py can give it. To change an event's shape,
# replace its lines by the next version, and add an upcast from the old ones.
TYPES: dict[str, type[ev.Event]] = {
    "TournamentCreated/1": ev.TournamentCreated,
    "TournamentCreated/2": ev.TournamentCreated,
    "TournamentCreated/3": ev.TournamentCreated,
    "RoundStarted/1": ev.RoundStarted,
    "RoundStarted/2": ev.RoundStarted,
    "RoundReopened/2": ev.RoundReopened,
    "GameStarted/1": ev.GameStarted,
    "GameStarted/2": ev.GameStarted,
    "GameStarted/3": ev.GameStarted,
    "GameFinished/1": ev.GameFinished,
    "GameFinished/3": ev.GameFinished,
    "GameEndedWithoutResult/1": ev.GameEndedWithoutResult,
    "GameEndedWithoutResult/3": ev.GameEndedWithoutResult,
    "GameReplayOrdered/1": ev.GameReplayOrdered,
    "GameInterrupted/1": ev.GameInterrupted,
    "GameHeld/1": ev.GameHeld,
    "GameHeld/3": ev.GameHeld,
    "TiebreakStarted/1": ev.TiebreakStarted,
    "PenaltyPairStarted/1": ev.PenaltyPairStarted,
    "MatchHeld/1": ev.MatchHeld,
    "SprtStopped/1": ev.SprtStopped,
    "ErrorBarReached/3": ev.ErrorBarReached,
    "IdenticalPlayFound/3": ev.IdenticalPlayFound,
    "ParametersUpdated/2": ev.ParametersUpdated,
    "ParametersUpdated/3": ev.ParametersUpdated,
    "MatchDecided/1": ev.MatchDecided,
    "RoundFinished/1": ev.RoundFinished,
    "TournamentFinished/1": ev.TournamentFinished,
    "RulingMade/1": ev.RulingMade,
    "RulingMade/2": ev.RulingMade,
    "RulingMade/3": ev.RulingMade,
    "RulesAmended/1": ev.RulesAmended,
    "RulesAmended/2": ev.RulesAmended,
    "RulesAmended/3": ev.RulesAmended,
    "EngineChanged/1": ev.EngineChanged,
    "EngineChanged/3": ev.EngineChanged,
    "BuildAccepted/1": ev.BuildAccepted,
    "BuildAccepted/3": ev.BuildAccepted,
    "MachineMeasured/1": ev.MachineMeasured,
    "MachineMeasured/3": ev.MachineMeasured,
    "PlayersAdded/1": ev.PlayersAdded,
    "PlayersAdded/2": ev.PlayersAdded,
    "PlayersAdded/3": ev.PlayersAdded,
    "SourceImported/1": ev.SourceImported,
    "GameRecorded/1": ev.GameRecorded,
    "GameRecorded/2": ev.GameRecorded,
    "GameRevised/3": ev.GameRevised,
    "GameCorrected/1": ev.GameCorrected,
    "GameCorrected/2": ev.GameCorrected,
    "EventScheduled/1": ev.EventScheduled,
    "EventScheduled/2": ev.EventScheduled,
    "TiebreakStated/2": ev.TiebreakStated,
    "RulesStated/3": ev.RulesStated,
    "CupAttached/1": ev.CupAttached,
    "CupAttached/2": ev.CupAttached,
    "CupAttached/3": ev.CupAttached,
    "SeriesCreated/2": series.SeriesCreated,
    "SeriesCreated/3": series.SeriesCreated,
    "SeriesAmended/2": series.SeriesAmended,
    "SeriesAmended/3": series.SeriesAmended,
    "StageStarted/2": series.StageStarted,
    "StageEntrantsChanged/2": series.StageEntrantsChanged,
    "StageSkipped/2": series.StageSkipped,
    "StageFinished/2": series.StageFinished,
    "StageReopened/2": series.StageReopened,
    "StageReopened/3": series.StageReopened,
    "StageRestarted/3": series.StageRestarted,
    "StageRewound/3": series.StageRewound,
    "CheckpointRecorded/3": series.CheckpointRecorded,
    "TieHeld/2": series.TieHeld,
    "TieRuled/2": series.TieRuled,
}
UPCASTS: dict[str, tuple[str, Callable[[Json], Json]]] = {}


_TOPICS = {kind: [topic for topic in TYPES if TYPES[topic] is kind] for kind in TYPES.values()}


class NewerEventError(Exception):
    """The event is of a later release. The text follows the words "event N"."""


def topic_of(event: ev.Event, *, has_placeholders: bool = False) -> str:
    topics = _TOPICS[type(event)]
    version = max(version_of(topics[0]), PLACEHOLDERS_SINCE if has_placeholders else 1)
    if version < version_of(topics[-1]):
        version = max(version, version_needed(event))
    return f"{type(event).__name__}/{version}"


@cache
def version_of(topic: str) -> int:
    return int(topic.rpartition("/")[2])


def type_of(topic: str) -> type[ev.Event] | None:
    while topic in UPCASTS:
        topic = UPCASTS[topic][0]
    return TYPES.get(topic)


def to_json(value: object, *, with_defaults: bool = False) -> Json:
    data: Json = _converter(with_defaults).unstructure(value)
    return data


def to_bytes(data: Json) -> bytes:
    return json.dumps(data, separators=(",", ":"), allow_nan=False).encode("ascii")


def event_from_json(topic: str, data: Json) -> ev.Event:
    """Decode an event. Raises ValueError unless the data has exactly the event's shape."""
    try:
        while topic in UPCASTS:
            topic, upcast = UPCASTS[topic]
            data = upcast(data)
        kind: type = TYPES[topic]
        event: ev.Event = _hook_for(kind)(data, kind)
    except Exception as error:  # cattrs lets through whatever a malformed value provokes
        raise ValueError(f"it is not a well-formed {topic}: {_describe(error)}") from error
    # Every fold relies on this, and a schedule without bounds would keep one busy for ever.
    definition = getattr(event, "definition", None)
    if definition and not is_recorded(definition) and (flaw := flaw_in(definition)):
        if _may_be_a_later_format(definition.format) and not topic.endswith("/1"):
            raise NewerEventError(f"has the format {definition.format!r:.60}")
        raise ValueError(f"its rules are unsound: {flaw}")
    return event


def _may_be_a_later_format(name: str) -> bool:
    return name not in FORMATS and bool(re.fullmatch(r"[a-z][a-z0-9-]*", name))


def pack_record(record: GameRecord) -> bytes:
    return zlib.compress(to_bytes(to_json(record)), 2)


def unpack_record(packed: bytes) -> GameRecord:
    """Decode a game record. Raises ValueError unless the bytes are one."""
    try:
        return cast(GameRecord, _hook_for(GameRecord)(json.loads(inflated(packed)), GameRecord))
    except Exception as error:
        raise ValueError(f"its moves cannot be read: {_describe(error)}") from error


def unpack_moves(packed: bytes) -> tuple[str, ...]:
    """Decode only a record's moves. They are written first, so its columns need no parsing."""
    try:
        if (text := inflated(packed)).startswith(_MOVES_FIRST):
            return _texts(_DECODER.raw_decode(text.decode(), len(_MOVES_FIRST))[0], None)
    except (ValueError, TypeError, RecursionError):
        pass  # decoding all of it names the flaw
    return unpack_record(packed).moves


def inflated(packed: bytes) -> bytes:
    """Decompress a record.

    Raises ValueError unless the bytes are one whole zlib stream, within a record's limit.
    """
    inflater = zlib.decompressobj()
    try:
        text = inflater.decompress(packed, MAX_RECORD_BYTES)
    except zlib.error as error:
        raise ValueError(str(error)) from error
    if not inflater.eof:
        raise ValueError(f"it is cut short or larger than {MAX_RECORD_BYTES} bytes")
    return text


def _describe(error: Exception) -> str:
    return f"{error} is missing" if isinstance(error, KeyError) else str(error)[:200]


def _exactly(value: object, kind: type) -> object:
    if type(value) is not kind:
        raise TypeError(f"{value!r:.40} is not of type {kind.__name__}")
    return value


def _number(value: Any, kind: type[int] | type[float]) -> object:
    if type(value) is not kind or not _SMALLEST < value < _LARGEST:
        raise TypeError(f"{value!r:.40} is not of type {kind.__name__}, or is out of range")
    return value


def _column(values: object, _: object) -> Column:
    if type(values) is not list or not set(map(type, values)) <= {int, type(None)}:
        raise TypeError("a column holds something other than whole numbers")
    return tuple(values)


def _texts(values: object, _: object) -> _Texts:
    if not set(map(type, items := _list(values))) <= {str}:
        for item in items:
            _exactly(item, str)
    return cast(_Texts, tuple(items))


def _tags(values: object, _: object) -> _Tags:
    tags = []
    for item in _list(values):
        name, text = _list(item)
        if type(name) is not str or type(text) is not str:
            raise TypeError(f"{item!r:.40} is not a tag")
        tags.append((name, text))
    return tuple(tags)


def _remembering(hook: _Hook, kind: type) -> _Hook:
    """Return a hook that decodes equal data only once.

    The key is made by marshal, which is quick and, unlike ==, tells 1 from 1.0 and from true.
    """

    @lru_cache(maxsize=2**11)
    def decoded(key: bytes) -> Any:
        return hook(marshal.loads(key), kind)

    return lambda data, _: decoded(marshal.dumps(data, 2))


@cache
def _hook_for(kind: type) -> _Hook:
    return _converter(False).get_structure_hook(kind)


@cache
def _converter(with_defaults: bool) -> cattrs.Converter:
    # Left to itself cattrs would read 3.9 as 3, None as "None" and "ab" as ("a", "b").
    converter = cattrs.Converter(forbid_extra_keys=True, detailed_validation=False)
    for kind, hook in ((int, _number), (float, _number), (str, _exactly), (bool, _exactly)):
        converter.register_structure_hook(kind, hook)
    converter.register_structure_hook(StrEnum, lambda value, kind: kind(value))

    def from_list_only(kind: Any) -> Callable[[object, Any], object]:
        item_types = kind.__args__
        if item_types[-1] is ...:
            hook = converter.get_structure_hook(item_types[0])
            return lambda items, _: tuple([hook(item, item_types[0]) for item in _list(items)])
        return lambda items, _: tuple(
            converter.structure(*pair) for pair in zip(_list(items), item_types, strict=True)
        )

    def overrides(kind: type) -> dict[str, Any]:
        """Return each field's stored name, and omit a later version's field where it is unused."""
        return {
            name: override(
                rename=ev.STORED_NAMES.get(name), omit_if_default=(kind, name) in ADDED or None
            )
            for name in attrs.fields_dict(kind)
        }

    def from_dict(kind: type) -> _Hook:
        hook: _Hook = make_dict_structure_fn(kind, converter, **overrides(kind))
        return _remembering(hook, kind) if kind in _RECURRING else hook

    converter.register_structure_hook_factory(attrs.has, from_dict)
    converter.register_unstructure_hook_factory(
        attrs.has,
        lambda kind: make_dict_unstructure_fn(
            kind, converter, _cattrs_omit_if_default=not with_defaults, **overrides(kind)
        ),
    )
    converter.register_structure_hook_factory(_is_tuple, from_list_only)
    converter.register_structure_hook_func(lambda t: t == Column, _column)
    # Moves and tags are most of an imported log, and get quicker hooks.
    converter.register_structure_hook_func(lambda t: t == _Texts, _texts)
    converter.register_structure_hook_func(lambda t: t == _Tags, _tags)
    converter.register_unstructure_hook_func(lambda t: t in (Column, _Texts, _Tags), list)
    return converter


def _is_tuple(kind: Any) -> bool:
    return getattr(kind, "__origin__", None) is tuple


def _list(items: object) -> list[object]:
    if not isinstance(items, list):
        raise TypeError(f"{items!r:.40} is not a list")
    return items
