"""From a list's sources to the pool of the games that it takes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

from cuplog.adapters.files.list_file import CHESS960, STANDARD, ListFile
from cuplog.adapters.jobs.rating.conditions import UNKNOWN, time_control_text
from cuplog.adapters.jobs.rating.gather import Gathering, most_played
from cuplog.adapters.jobs.rating.rate import chains_followed
from cuplog.adapters.jobs.rating.rating_inputs import Origin, RatingInput
from cuplog.adapters.jobs.rating_list.cache import Cache, Parsed
from cuplog.adapters.logs.log import names_a_log, open_log
from cuplog.adapters.logs.series_log import series_in
from cuplog.adapters.logs.series_names import stage_log
from cuplog.domain.errors import BadInputError
from cuplog.domain.formats.registry import format_of
from cuplog.domain.names import did_you_mean
from cuplog.projections.statistics.pool import Pool
from cuplog.projections.statistics.selection import Field, Period, fits

Warn = Callable[[str], None]

AT_ODDS = "at odds of time, nodes or depth"


def source_paths(settings: ListFile) -> list[Path]:
    """Return the list's source files, each once, however many names lead to it."""
    paths: dict[Path, Path] = {}
    for path in _with_stages(settings.sources, settings.exclude.sources):
        paths.setdefault(path.resolve(), path)
    return list(paths.values())


def read_sources(settings: ListFile, store: Cache, warn: Warn) -> list[Parsed]:
    """Parse the list's sources, leaving out files without a finished game, such as books."""
    paths = source_paths(settings)
    for path in (tunes := list(filter(_is_tune, paths))):
        warn(f"{path}: left out, as it is a tune, whose two sides are no players.")
    paths = [path for path in paths if path not in tunes]
    sources = store.read(paths)
    store.keep_only(paths)
    if idle := [each.path for each in sources if _is_idle(each)]:
        names = ", ".join([*(each.name for each in idle[:3]), *["..."] * (len(idle) > 3)])
        warn(f"{len(idle):,} of the sources have no finished game: {names}")
    if len(idle) == len(sources):
        raise BadInputError(f"{settings.path}: its sources have no games")
    return [each for each in sources if not _is_idle(each)]


def rated_variant(
    sources: Sequence[Parsed], settings: ListFile, period: Period, warn: Warn
) -> tuple[str, Pool]:
    """Return the list's variant and its games: the stated one, or else the one with most games."""
    gathering, warnings = _gathered(sources, settings, period, warn), dict[bool, list[str]]()

    def pool_of(is_chess960: bool) -> Pool:
        pool, place = gathering.pool(is_chess960), f"{settings.path}: [exclude]"
        its_warnings = warnings[is_chess960] = []
        excluded = engines_named(pool, settings.exclude.engines, place, its_warnings.append)
        players = [number for number, name in enumerate(pool.names) if name in excluded]
        pool.leave_out(players, "of an excluded engine")
        return pool

    if settings.variant:
        is_chess960 = settings.variant == CHESS960
        pool = pool_of(is_chess960)
    else:
        is_chess960, pool = most_played(pool_of)
    for text in warnings[is_chess960]:
        warn(text)
    return CHESS960 if is_chess960 else STANDARD, pool


def _gathered(
    sources: Sequence[Parsed], settings: ListFile, period: Period, warn: Warn
) -> Gathering:
    events, endings = _Patterns(settings.exclude.events), _Patterns(settings.exclude.terminations)
    controls = _Patterns(list(map(time_control_text, settings.time_controls)))

    def unwanted(game: RatingInput) -> str:
        is_of_event, has_ending = events.has(game.event), endings.has(game.termination)
        _, time_control, is_at_odds = game.conditions
        has_control = not settings.time_controls or controls.has(time_control)
        if is_of_event or has_ending:
            return "of an excluded event" if is_of_event else "with an excluded termination"
        if why := period.why_outside(game.date):
            return why
        if is_at_odds and not settings.odds:
            return AT_ODDS
        if not has_control:
            return f"at {'an unknown' if time_control == UNKNOWN else 'another'} time control"
        return ""

    gathering = Gathering(chains_followed(settings.aliases), settings.tiebreaks, unwanted=unwanted)
    for parsed in sources:
        for finding in parsed.findings:
            gathering.intake.findings.add(finding)
        gathering.add(parsed.source())
    gathering.finish(warn)
    for what, patterns in (("event", events), ("termination", endings)):
        for pattern in patterns.unused():
            hint = did_you_mean(pattern, patterns.seen)
            warn(f'{settings.path}: [exclude]: no game has the {what} "{pattern}".{hint}')
    for pattern in controls.unused():
        found = ", ".join(f'"{each}"' for each in controls.seen[:10])
        warn(f'{settings.path}: "time_controls": no game has "{pattern}". They have {found}.')
    return gathering


def stated_families(sources: Sequence[Parsed], pool: Pool) -> dict[str, str]:
    """Return the `family` that a cup file gave each engine, under the pool's names."""
    families = {}
    for source in (each for each in sources if each.origin is Origin.PLAYED):
        with open_log(source.path) as log:
            for entrant in log.roster.definition.entrants:
                if family := entrant.profile.family:
                    families[pool.aliases.get(entrant.name, entrant.name)] = family
    return families


def engines_named(pool: Pool, patterns: Iterable[str], place: str, warn: Warn) -> set[str]:
    field, named = Field(pool.names), set[str]()
    for pattern in patterns:
        named.update(found := field.matching(pool.aliases.get(pattern, pattern)))
        if not found:
            warn(f'{place}: no engine is named "{pattern}".{did_you_mean(pattern, pool.names)}')
    return named


class _Patterns:
    def __init__(self, patterns: Sequence[str]) -> None:
        self.seen: list[str] = []
        self.has = cache(self._has)
        self._patterns = patterns

    def unused(self) -> list[str]:
        return [each for each in self._patterns if not any(fits(each, text) for text in self.seen)]

    def _has(self, text: str) -> bool:
        self.seen.append(text)
        return any(fits(each, text) for each in self._patterns)


def _with_stages(paths: Iterable[Path], excluded: frozenset[Path]) -> Iterator[Path]:
    """Yield the paths that are not excluded, with a series' log replaced by its stages' logs."""
    for path in paths:
        if path.resolve() in excluded:
            continue
        if _is_series(path):
            with open_log(path) as log:
                stages = sorted(stage_log(path, name) for name in series_in(log).begun)
            yield from _with_stages(stages, excluded)
        else:
            yield path


def _is_series(path: Path) -> bool:
    if not names_a_log(path):
        return False
    with open_log(path) as log:
        return log.is_series


def _is_tune(path: Path) -> bool:
    if not names_a_log(path):
        return False
    with open_log(path) as log:
        return format_of(log.first_definition).is_tune


def _is_idle(source: Parsed) -> bool:
    dropped = {each.kind for each in source.findings if each.unit == "game"}
    return not source.games and dropped <= {"unfinished"}
