"""Bring a kept list up to date with its sources."""

from collections.abc import Mapping, Sequence
from datetime import date
from pathlib import Path

from attrs import asdict, evolve, frozen

from cuplog.adapters.files.list_file import CHESS960, ListFile
from cuplog.adapters.files.tables.earlier_list import read_earlier_list
from cuplog.adapters.jobs.rating.conditions import UNKNOWN
from cuplog.adapters.jobs.rating_list.cache import Cache, Parsed
from cuplog.adapters.jobs.rating_list.sources import (
    AT_ODDS,
    Warn,
    engines_named,
    rated_variant,
    read_sources,
    stated_families,
)
from cuplog.domain.errors import BadInputError
from cuplog.domain.input_limits import MAX_NAME_CHARS, MAX_SUGGESTED_FIELD
from cuplog.domain.names import has_controls, is_respelling, plain_name
from cuplog.projections.statistics import breakdowns
from cuplog.projections.statistics.gauntlet import (
    Gauntlet,
    choose_gauntlet,
    first_guess,
    rated_opponents,
)
from cuplog.projections.statistics.kept_list import (
    Earlier,
    KeptList,
    as_table,
    best_versions,
    listed_rows,
)
from cuplog.projections.statistics.pool import Pool
from cuplog.projections.statistics.ratings import Fitted, fitted
from cuplog.projections.statistics.selection import fits
from cuplog.projections.statistics.suggestions import Suggestion, suggest

_MOST_CONTROLS_NAMED = 8


@frozen
class Newcomer:
    """An engine that is to run a gauntlet. `elo` is a guess, and `command` its program."""

    name: str
    elo: float | None = None
    command: Path | None = None

    def __attrs_post_init__(self) -> None:
        if not self.name.strip() or len(self.name) > MAX_NAME_CHARS or has_controls(self.name):
            raise BadInputError(f"--gauntlet takes a name of 1 to {MAX_NAME_CHARS} characters")
        if self.command and not self.command.is_file():
            raise BadInputError(f"--command: there is no file {self.command}")


def update_list(
    settings: ListFile,
    warn: Warn,
    *,
    suggestions: int = 0,
    newcomer: Newcomer | None = None,
    crosstable: bool = False,
    head_to_head: str | None = None,
) -> KeptList:
    """Return the list, rated from its sources as they are now. Only the cache is written."""
    store = Cache(settings.path.with_suffix(".cache"), warn)
    sources = read_sources(settings, store, warn)
    variant, pool = rated_variant(sources, settings, settings.period, warn)
    if not pool.game_count:
        reasons = ", ".join(f"{count:,} {why}" for why, count in pool.left_out.items())
        hint = " To rate games at odds, add odds = true." if pool.left_out[AT_ODDS] else ""
        raise BadInputError(
            f"{settings.path}: no games are left to rate. Left out: {reasons}.{hint}"
        )
    anchors, problems = _anchors(pool, settings)
    stated = stated_families(sources, pool)
    families, overlaps = _families(pool, settings, stated, warn)
    if problems or overlaps:
        raise BadInputError(*problems, *overlaps)
    fit = _fit(pool, settings, anchors)
    earlier = _earlier(sources, pool, evolve(settings, variant=variant), anchors)
    rows = listed_rows(fit.rated, families, earlier, anchors)
    listed = [row for row in rows if row.games >= settings.min_games]
    has_families = stated or settings.families or settings.families_by_first_word
    inherited = asdict(fit.rated, recurse=False)
    inherited["ratings"] = as_table(listed, fit, pool.names)
    kept = KeptList(
        **inherited,
        name=settings.name,
        variant=variant,
        time_controls=pool.time_controls(),
        since=_since_text(settings.since),
        min_games=settings.min_games,
        unlisted=[evolve(row, los=None) for row in rows if row.games < settings.min_games],
        best_versions=as_table(best_versions(listed), fit, pool.names) if has_families else None,
        suggestions=_suggested(fit, pool, settings, anchors, suggestions, warn),
        gauntlet=_gauntlet(fit, pool, settings, anchors, families, newcomer, warn)
        if newcomer
        else None,
        sources=store.sources,
        parsed=store.parsed,
        aliases=pool.aliases,
    )
    return evolve(
        kept,
        notes=[
            *_notes_on_conditions(kept, counts_odds=settings.odds),
            *kept.notes,
            *_notes_on_changes(kept, has_anchors=bool(anchors)),
        ],
        crosstable=breakdowns.crosstable(pool, kept.names) if crosstable else None,
        head_to_head=breakdowns.head_to_head(pool, head_to_head, settings.confidence)
        if head_to_head
        else None,
        head_to_head_of=head_to_head,
    )


def _anchors(pool: Pool, settings: ListFile) -> tuple[dict[str, float], list[str]]:
    """Return the anchors under the pool's names, and what is wrong with any others."""
    anchors, problems, games = dict[str, float](), [], pool.by_colour().sum(axis=(1, 2))
    for spelling, elo in settings.anchors.items():
        try:
            player = pool.find(spelling)
        except BadInputError as error:
            problems.append(str(error))
            continue
        if not games[player]:
            problems.append(f'all games of "{spelling}" are excluded')
        elif anchors.setdefault(name := pool.names[player], elo) != elo:
            problems.append(f'"{name}" is given both {anchors[name]:g} and {elo:g}')
    return anchors, [f"{settings.path}: [anchors]: {problem}" for problem in problems]


def _families(
    pool: Pool, settings: ListFile, stated: dict[str, str], warn: Warn
) -> tuple[dict[str, str], list[str]]:
    """Return each engine's family, and a message for each engine that is in two."""
    families, problems, place = dict[str, str](), [], f"{settings.path}: [families]"
    for family, patterns in settings.families.items():
        for name in sorted(engines_named(pool, patterns, place, warn)):
            if families.setdefault(name, family) != family:
                problems.append(f'{place}: "{name}" is in "{families[name]}" and in "{family}"')
    families = stated | families
    if settings.families_by_first_word:
        spellings = {family.casefold(): family for family in (*stated.values(), *settings.families)}
        for name in pool.names:
            word = name.partition(" ")[0]
            families.setdefault(name, spellings.setdefault(word.casefold(), word))
    return families, problems[:20]


def _fit(pool: Pool, settings: ListFile, anchors: Mapping[str, float], place: str = "") -> Fitted:
    level = next(iter(anchors.values()), settings.average)
    try:
        return fitted(
            pool, level, list(anchors.items()), settings.white_advantage, settings.confidence, True
        )
    except BadInputError as error:
        raise BadInputError(f"{settings.path}: {place}{error}") from error


def _earlier(
    sources: Sequence[Parsed], pool: Pool, settings: ListFile, anchors: Mapping[str, float]
) -> dict[str, Earlier] | None:
    if isinstance(settings.since, Path):
        return _under_present_names(read_earlier_list(settings.since), pool)
    if not settings.since:
        return None
    period = evolve(settings.period, last=min(settings.since, settings.period.last))
    _, then = rated_variant(sources, settings, period, lambda _: None)
    place = f'"since": on {period.last}, '
    if not then.game_count:
        raise BadInputError(f"{settings.path}: {place}there were no games yet")
    # Anchors that came later cannot have held the list of that day.
    present = {name: elo for name, elo in anchors.items() if name in then.names}
    if anchors and not present:
        raise BadInputError(f"{settings.path}: {place}none of the anchors had played yet")
    rated = _fit(then, settings, present, place).rated
    return {row.name: Earlier(row.elo, row.group) for row in rated.ratings}


def _under_present_names(earlier: Mapping[str, Earlier], pool: Pool) -> dict[str, Earlier]:
    """Return an earlier list's rows under the engines' present names.

    A table has its spaces tidied, and apostrophes before what looks like a formula.
    """

    def bare(name: str) -> str:
        return " ".join(plain_name(name).replace("'", "").split())

    present = set(pool.names)
    others = {bare(name): name for name in pool.names if name not in earlier}
    renamed: dict[str, Earlier] = {}
    for old, row in earlier.items():
        name = pool.aliases.get(old) or others.get(bare(old), old)
        # Two that have become one have no single earlier rating.
        renamed[name] = Earlier(None, None) if name in renamed else row
    return renamed | {name: row for name, row in earlier.items() if name in present}


def _since_text(since: Path | date | None) -> str | None:
    return since.name if isinstance(since, Path) else since.isoformat() if since else None


def _notes_on_conditions(kept: KeptList, counts_odds: bool) -> list[str]:
    notes = ["The variant is Chess960."] if kept.variant == CHESS960 else []
    if list(kept.time_controls) == [UNKNOWN]:
        return notes
    counts = [f"{count:,} at {text}" for text, count in kept.time_controls.items()]
    if rest := counts[_MOST_CONTROLS_NAMED:]:
        counts = [*counts[:_MOST_CONTROLS_NAMED], f"the rest at {len(rest):,} more"]
    whose = "White's " if counts_odds else ""
    return [*notes, f"Games by {whose}time control: {'; '.join(counts)}."]


def _notes_on_changes(kept: KeptList, has_anchors: bool) -> list[str]:
    notes = []
    if kept.since and not has_anchors:
        notes.append("Without an anchor, an engine that joins the list changes every rating.")
    if kept.since and any(
        row.elo is not None and row.change is None and not row.is_new for row in kept.ratings
    ):
        notes.append("No change is given where there is no earlier rating on the same scale.")
    return notes


def _suggested(
    fit: Fitted,
    pool: Pool,
    settings: ListFile,
    anchors: Mapping[str, float],
    count: int,
    warn: Warn,
) -> list[Suggestion] | None:
    if not count:
        return None
    rules, place = settings.suggest, f"{settings.path}: [suggest]"
    playable = engines_named(pool, rules.engines or ["*"], place, warn)
    if len(playable) > MAX_SUGGESTED_FIELD:
        limit = f"the limit of {MAX_SUGGESTED_FIELD:,} engines"
        raise BadInputError(f'{place}: more than {limit}; name those that can play in "engines"')
    found = suggest(fit, pool.names, anchors, playable, count, rules.games)
    if not found:
        raise BadInputError(f"{place}: no two of its engines have a rating that games could narrow")
    if len(found) < count:
        warn(f"each engine plays once, so there are only {len(found)} pairings to suggest")
    return found


def _gauntlet(
    fit: Fitted,
    pool: Pool,
    settings: ListFile,
    anchors: Mapping[str, float],
    families: Mapping[str, str],
    newcomer: Newcomer,
    warn: Warn,
) -> Gauntlet:
    rules, place = settings.suggest, f"{settings.path}: [suggest]"
    # A name that is only a part of a listed one, as "Fish 1" of "Fish 10", is a new engine's.
    name = pool.aliases.get(newcomer.name, plain_name(newcomer.name).strip())
    if name not in pool.names:
        name = next((each for each in pool.names if is_respelling(each, name)), name)
    if any(fits(pattern, name) for pattern in settings.exclude.engines):
        raise BadInputError(f'{settings.path}: [exclude] would leave out the games of "{name}"')
    others = rated_opponents(fit, name, anchors)
    playable = engines_named(pool, rules.engines or ["*"], place, warn)
    if not any(row.name in playable for row in others):
        raise BadInputError(f'{place}: none of its engines has a rating to measure "{name}" by')
    guess = newcomer.elo
    if guess is None:
        for family, patterns in settings.families.items():
            if any(fits(pattern, name) for pattern in patterns):
                families = {**families, name: family}
        guess = first_guess(name, others, families)
    return choose_gauntlet(fit, pool, name, guess, others, playable, rules.opponents, rules.games)
