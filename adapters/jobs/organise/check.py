"""Try a cup before it is played, and find all that is wrong with it at once."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from pathlib import Path
from statistics import fmean

import psutil
from attrs import field, frozen

from cuplog.adapters.cores import usable_cores
from cuplog.adapters.files.cup.reader import CupFile, examine_cup_file
from cuplog.adapters.jobs.organise.search_checks import fault_in, try_engines
from cuplog.adapters.runner.placement import shortages
from cuplog.adapters.runner.preflight import fingerprinted, inspect_engines
from cuplog.adapters.slots.local import LocalSlots
from cuplog.adapters.slots.orders import Inspected, Searched
from cuplog.domain.errors import BadInputError
from cuplog.domain.formats.format import Pairing
from cuplog.domain.formats.registry import format_of
from cuplog.domain.formats.schedule import limits_of
from cuplog.domain.game.ids import EntrantId, Stage
from cuplog.domain.game.search_limits import Limits
from cuplog.domain.rules.definition import Definition
from cuplog.projections.fields import HIDDEN
from cuplog.projections.results.progress import Progress

# For the estimate: the moves that an engine makes in a game, and the share of its clock it uses.
TYPICAL_MOVES = 65
_CLOCK_SHARE = 0.9


@frozen
class TriedEngine:
    """How an engine did in a check.

    `reported_id` is None if it did not start. `search` is under the limits of a main game.
    """

    seed: int
    name: str
    reported_id: str | None
    threads: int
    search: Searched | None


@frozen(kw_only=True)
class Checked:
    """The result of checking a cup.

    `games` and `seconds` leave out tiebreaks, and are None where they cannot be told.
    """

    ok: bool
    problems: list[str]
    warnings: list[str]
    pairings: list[list[str]]
    games: int | None
    seconds: float | None
    file: Path = field(metadata=HIDDEN)
    definition: Definition = field(metadata=HIDDEN)
    concurrency: int = field(metadata=HIDDEN)
    engines: list[TriedEngine] = field(metadata=HIDDEN)
    first_round: tuple[Pairing, ...] = field(metadata=HIDDEN)


def check_cup(path: Path, concurrency: int | None) -> Checked:
    warnings: list[str] = []
    cup = examine_cup_file(path, warnings.append)
    return try_cup(cup, path, concurrency, warnings)


def try_cup(
    cup: CupFile, path: Path, concurrency: int | None, known_warnings: Sequence[str] = ()
) -> Checked:
    """Start and try a cup's engines, and return what was found. `path` names it in messages."""
    warnings = list(known_warnings)
    definition, concurrency = cup.definition, concurrency or cup.concurrency
    format = format_of(definition)
    listed = format.listed
    ids = [entrant_id for entrant_id, each in enumerate(listed, 1) if each.program]
    problems: list[str] = []
    with LocalSlots(min(concurrency, usable_cores()), resources=cup.resources) as slots:
        inspected = inspect_engines(definition, ids, slots)
        searches = try_engines(definition, [s for s in ids if inspected[s].fingerprint], slots)
    try:
        fingerprinted(definition, inspected, None, warnings.append)
    except BadInputError as error:
        problems += error.args
    for (entrant_id, limits), found in searches.items():
        if fault := fault_in(limits, found):
            problems.append(f'engine "{listed[entrant_id - 1].name}": {fault}')
        elif found.nodes == 0 or (found.score_cp is None and found.mate is None):
            warnings.append(
                f'Engine "{listed[entrant_id - 1].name}" showed no search. Is its book on?'
            )
    warnings += [*_overloads(inspected, concurrency), *_repeats(definition)]
    warnings += islice(shortages(definition, cup.resources), 1)

    searched = {
        s: found for (s, limits), found in searches.items() if limits == _main(definition, s)
    }
    is_sized = len(definition.entrants) > 1 and definition.rounds and cup.has_schedule
    games = Progress.of(definition).games_left if is_sized else None
    game_s = _game_seconds(definition, searched)
    first_round = format.pairings([]) if games and not format.is_tune else ()
    return Checked(
        ok=not (cup.problems or problems),
        problems=[*cup.problems, *(f"{path}: {problem}" for problem in problems)],
        warnings=list(dict.fromkeys(warnings)),
        pairings=[list(map(definition.name_of, pairing.ids)) for pairing in first_round],
        games=games,
        seconds=games * game_s / concurrency if games and game_s is not None else None,
        file=path,
        definition=definition,
        concurrency=concurrency,
        engines=[
            TriedEngine(
                definition.seed_of(entrant_id),
                listed[entrant_id - 1].name,
                found.fingerprint.reported_id if found.fingerprint else None,
                found.threads,
                searched.get(entrant_id),
            )
            for entrant_id, found in inspected.items()
        ],
        first_round=first_round,
    )


def _main(definition: Definition, entrant_id: EntrantId) -> Limits:
    return limits_of(definition, entrant_id, Stage.MAIN) or Limits()


def _overloads(inspected: Mapping[int, Inspected], concurrency: int) -> Iterator[str]:
    cores = usable_cores()
    threads = max((each.threads for each in inspected.values()), default=1)
    if threads * concurrency > cores:
        yield (
            f"{concurrency} at a time with up to {threads} threads each need "
            f"{threads * concurrency} cores, and there are {cores}."
        )
    hash_mb = concurrency * sum((sorted(each.hash_mb for each in inspected.values()) * 2)[-2:])
    memory_mb = psutil.virtual_memory().total >> 20
    if hash_mb > memory_mb:
        yield f"Hash tables need up to {hash_mb:,} MB at once; the memory is {memory_mb:,} MB."


def _repeats(definition: Definition) -> Iterator[str]:
    stage = Stage.TIEBREAK if definition.tiebreak.games else Stage.PENALTY
    same = [
        entrant_id
        for entrant_id in definition.ids
        if (main := _main(definition, entrant_id)) == limits_of(definition, entrant_id, stage)
        and not main.is_timed
    ]
    if len(same) > 1 and format_of(definition).needs_winner:
        if any(definition.entrant(entrant_id).limits for entrant_id in same):
            place = "in each engine's table, like tiebreak = { depth = 4 }"
        else:
            place = "under [tiebreak]" if stage is Stage.TIEBREAK else "under [penalties]"
        yield (
            f"{len(same)} engines have the same fixed depth or nodes in a tiebreak as in the "
            "match, so between them it would only repeat the main games. "
            f"Give it other limits {place}."
        )


def _game_seconds(definition: Definition, searched: Mapping[int, Searched]) -> float | None:
    sides_ms = []
    for entrant_id in definition.ids:
        limits, found = _main(definition, entrant_id), searched.get(entrant_id)
        bounds_ms: list[float] = []
        if control := limits.time_control:
            periods = max(1, TYPICAL_MOVES / (control.moves or TYPICAL_MOVES))
            bounds_ms.append(
                _CLOCK_SHARE * control.base_ms * periods + TYPICAL_MOVES * control.increment_ms
            )
        if limits.move_time_ms:
            bounds_ms.append(TYPICAL_MOVES * limits.move_time_ms)
        if (limits.depth or limits.nodes) and found and not found.problem:
            bounds_ms.append(TYPICAL_MOVES * (found.elapsed_ms + 0.5))
        if bounds_ms:
            sides_ms.append(min(bounds_ms))
    return 2 * fmean(sides_ms) / 1000 if sides_ms else None
