"""Rate the players of logs and PGN files."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import evolve

from cuplog.adapters.files.tables.grids import read_grids
from cuplog.adapters.jobs.given_numbers import elo_within, share_of
from cuplog.adapters.jobs.series.stages import with_stages
from cuplog.adapters.logs.series_names import is_series
from cuplog.domain.errors import BadInputError

if TYPE_CHECKING:
    from cuplog.projections.statistics.ratings import RatingList


def rate_files(
    files: Sequence[Path],
    warn: Callable[[str], None],
    *,
    average: float | None = None,
    anchors: Sequence[tuple[str, float | str]] = (),
    white_advantage: float | str | None = None,
    confidence: float = 0.95,
    aliases: Mapping[str, str] | None = None,
    tiebreaks: bool = False,
    crosstable: bool = False,
    head_to_head: str | None = None,
    by: Sequence[str] = (),
    at: int | None = None,
) -> "RatingList":
    """Return a rating list of the players in these files.

    An anchor is a name and its Elo. Without a `white_advantage`, the games tell it.
    """
    # Only the fit needs numpy, which is slow to load.
    from cuplog.adapters.jobs.rating.gather import gather
    from cuplog.projections.statistics import breakdowns, ratings

    if not files:
        raise BadInputError("give at least one log or PGN file")
    if anchors and average is not None:
        raise BadInputError("--anchor takes NAME=ELO, and excludes --average")
    if unknown := set(by) - {"opening", "colour", "termination"}:
        raise BadInputError(f'--by takes opening, colour or termination, not "{min(unknown)}"')
    fixed = [(name.strip(), elo_within(100_000, elo, "--anchor")) for name, elo in anchors]
    level = fixed[0][1] if fixed else elo_within(100_000, average or 0, "--average")
    if white_advantage is not None:
        white_advantage = elo_within(1000, white_advantage, "--white-advantage")
    confidence = share_of(confidence, "--confidence")
    if at and any(map(is_series, files)):
        raise BadInputError("--at needs a single log, such as that of one stage of a series")
    paths = [path for path, _ in with_stages(files, None, warn)]
    pool = gather(paths, warn, chains_followed(aliases or {}), tiebreaks, at, of_one_variant=True)
    rated = ratings.rate(pool, level, fixed, white_advantage, confidence)
    return evolve(
        rated,
        crosstable=breakdowns.crosstable(pool, rated.names) if crosstable else None,
        head_to_head=breakdowns.head_to_head(pool, head_to_head, confidence)
        if head_to_head
        else None,
        by_opening=breakdowns.by_opening(pool) if "opening" in by else None,
        by_colour=breakdowns.by_colour(pool) if "colour" in by else None,
        by_termination=breakdowns.by_termination(pool) if "termination" in by else None,
        head_to_head_of=head_to_head,
        by=tuple(by),
    )


def kept_list_among(files: Sequence[Path]) -> Path | None:
    lists = [path for path in files if path.suffix.lower() == ".toml"]
    if lists and len(files) > 1:
        raise BadInputError(f'{lists[0]}: a list file is given alone; add the others to "sources"')
    return lists[0] if lists else None


def read_aliases(pairs: Sequence[str], files: Sequence[Path]) -> dict[str, str]:
    """Return the aliases in OLD=NEW pairs and in files of two columns, with chains followed."""
    rows = [(f"--alias {pair}", [part.strip() for part in pair.split("=", 1)]) for pair in pairs]
    for file in files:
        lines = (line for grid in read_grids(file) for line in grid)
        rows += [(f"{file}: row {number}", list(filter(None, cells))) for number, cells in lines]
    aliases: dict[str, str] = {}
    for place, names in rows:
        if len(names) != 2 or not all(names):
            raise BadInputError(f"{place}: an alias needs the old name and the new one")
        if aliases.setdefault(names[0], names[1]) != names[1]:
            raise BadInputError(f'{place}: "{names[0]}" already stands for "{aliases[names[0]]}"')
    return chains_followed(aliases)


def chains_followed(given: Mapping[str, str]) -> dict[str, str]:
    aliases = dict(given)
    for old in aliases:
        seen = {old}
        while (new := aliases[old]) in aliases and new not in seen:
            seen.add(new)
            aliases[old] = aliases[new]
    return aliases
