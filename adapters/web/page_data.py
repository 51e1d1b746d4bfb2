"""All that the page is told. `.ci/page_types.py` derives the JavaScript's types from these.

A player is a number from 0, its place in `Page.players`, which never changes.
"""

from collections.abc import Sequence
from typing import Literal, TypeVar

from attrs import field, frozen

from cuplog.adapters.jobs.history.listing import PastTest
from cuplog.domain.rules.entrants import Profile
from cuplog.domain.rules.parameters import Parameter
from cuplog.domain.rules.sprt import Sprt
from cuplog.projections.fields import IF_SET, INLINE
from cuplog.projections.findings import Finding
from cuplog.projections.forecast.result import Forecast
from cuplog.projections.forecast.scores import Scores
from cuplog.projections.forecast.story import Contender, Stake, Upset
from cuplog.projections.results.archive import ArchiveRecord, Career, EngineTotals
from cuplog.projections.results.engine_stats import EventStats
from cuplog.projections.results.incidents import Incident
from cuplog.projections.results.matches import MatchResult
from cuplog.projections.results.series import Destination
from cuplog.projections.results.standings import Standing, Standings
from cuplog.projections.results.status import EventOutcome
from cuplog.projections.results.upcoming import UpcomingMatch
from cuplog.projections.statistics.kept_list import KeptList
from cuplog.projections.statistics.match import MatchStatistics
from cuplog.projections.statistics.ratings import RatingList

T = TypeVar("T")

Kind = Literal[
    "cup", "league", "match", "tune", "series", "ratings", "folder", "engine", "problem", "waiting"
]
# The event that ended it, its label, White, Black, the result, how it ended, and the opening.
GameRow = tuple[int, str, int, int, str, str, str | None]
# A listed game's round, White and Black, and White's half-points if they were won at the board.
FixtureRow = tuple[int, int, int, int | None]
# A player, a name that it had, and the first and the last result under that name.
FormerName = tuple[int, str, int, int]
# A trial's number, its game Brier and its rank RPS.
Trial = tuple[int, float, float]


@frozen
class Player:
    """A player on the page.

    One that only serves as the others' opposition, as in a gauntlet, never `contends`.
    """

    name: str
    classical: float | None
    rapid: float | None = None
    blitz: float | None = None
    fide_id: int | None = None
    contends: bool = True
    profile: Profile | None = field(default=None, metadata=IF_SET)


@frozen
class RoundStory:
    """The part of a `Story` that no other panel tells."""

    round: int
    upsets: tuple[Upset, ...]
    movers: tuple[Contender, ...]
    clinched: tuple[str, ...]
    out: tuple[str, ...]
    winners: tuple[str, ...]
    next_round: int | None
    key_games: tuple[Stake, ...]


@frozen(kw_only=True)
class Analysis:
    """The part of a moment that is slow to make. Only the latest has `statistics`.

    `most_points` are what each player can still reach, where the schedule is fixed, and
    `favourite_needs` are the further points that make the favourite sure of the title.
    """

    pool: RatingList
    forecast: Forecast | None = None
    most_points: Sequence[float] | None = field(default=None, metadata=IF_SET)
    favourite_needs: float | None = field(default=None, metadata=IF_SET)
    what_if: str | None = field(default=None, metadata=IF_SET)
    story: RoundStory | None = field(default=None, metadata=IF_SET)
    statistics: EventStats | None = field(default=None, metadata=IF_SET)
    version: str | None = field(default=None, metadata=IF_SET)


@frozen
class Duel:
    """The figures of a contest between two, from the first seed's side."""

    figures: MatchStatistics = field(metadata=INLINE)
    likely_games_left: int


@frozen(kw_only=True)
class Moment:
    """The event as it stood. `by_seed` has the players, and `held` says what waits for a ruling.

    Before its `matches` come the first `earlier_matches` of the moment before it.
    """

    label: str
    after_round: int | None = field(default=None, metadata=IF_SET)
    event: int | None = field(default=None, metadata=IF_SET)
    head: str | None = field(default=None, metadata=IF_SET)
    status: str
    notes: Sequence[str] = ()
    games: int
    games_left: int = 0
    table: Standings = field(metadata=INLINE)
    by_seed: Sequence[int]
    earlier_matches: int = 0
    matches: Sequence[MatchResult] = ()
    upcoming: Sequence[UpcomingMatch] = ()
    next_opponents: dict[str, str] = field(factory=dict)
    held: Sequence[str] = ()
    duel: Duel | None = field(default=None, metadata=IF_SET)
    analysis: Analysis | None = field(default=None, metadata=INLINE)


@frozen
class TrendPoint:
    event: int
    games: int
    elo: float | None
    low: float | None
    high: float | None
    llr: float | None


@frozen
class PathPoint:
    event: int
    iterations: int
    values: tuple[float, ...]


@frozen
class Model:
    name: str
    parameters: dict[str, float | bool | None]


@frozen
class Study:
    points: Sequence[Trial]
    front: Sequence[Trial]


@frozen
class Link:
    name: str
    href: str


@frozen(kw_only=True)
class Stage:
    """A stage on a series' page.

    Until it begins, `entrants` has words for those who come from another stage.
    """

    name: str
    href: str | None
    status: str
    finished: bool
    skipped: str | None
    entrants: Sequence[str]
    standings: Sequence[Standing]
    outcome: EventOutcome | None
    moves_on: dict[str, Destination]
    notes: Sequence[str]
    playoffs: tuple["Stage", ...]


@frozen(kw_only=True)
class FolderEntry:
    """An event in a folder."""

    name: str
    href: str
    format: str = ""
    status: str = ""
    date: str = ""
    is_finished: bool = False
    is_played_here: bool = False
    is_live: bool = False
    games: int = 0
    outcome: str | None = None
    winners: Sequence[str] = ()
    leader: str | None = None
    problem: str | None = None


@frozen
class EngineLink:
    totals: EngineTotals = field(metadata=INLINE)
    href: str


@frozen(kw_only=True)
class Downloads:
    """What a site offers of an event. `head` is that of the `logs`; `note` says why it has none."""

    pgn: str | None = None
    logs: Sequence[Link] = ()
    head: str | None = None
    note: str | None = None


@frozen(kw_only=True)
class LinkedTest:
    """A test in a folder. Its `key` stays the same from stage to stage."""

    key: str
    href: str
    test: PastTest


@frozen(kw_only=True)
class Page:
    """All the data of one page.

    `moves` and `details` are packed by so many events. `endings` are by the games' reasons.

    `struck` has a ruling's event by a result's, and `match_of` an imported game's round and match.
    If it `is_scheduled`, its `fixtures` were all known from the start.
    `note` says what is left out. A `live` page asks for what has changed since its `revision`.
    A page of a static site has `published_ms`, which is 0 if it does not age.
    While it `is_preview`, its games are being read, and it has only the present tables and odds.
    """

    kind: Kind
    name: str
    format: str = ""
    rounds: int = 0
    conditions: Sequence[tuple[str, str]] = ()
    players: Sequence[Player] = ()
    is_of_engines: bool = True
    is_scheduled: bool = False
    moments: Sequence[Moment] = ()
    games: Sequence[GameRow] = ()
    fixtures: Sequence[FixtureRow] = ()
    match_of: dict[int, tuple[int, int]] = field(factory=dict)
    struck: dict[int, int] = field(factory=dict)
    former: Sequence[FormerName] = ()
    moves: dict[int, str] | None = field(default=None, metadata=IF_SET)
    details: dict[int, str] | None = field(default=None, metadata=IF_SET)
    endings: dict[str, str] = field(factory=dict)
    chunk: int | None = field(default=None, metadata=IF_SET)
    incidents: Sequence[Incident] = ()
    findings: Sequence[Finding] = ()
    warnings: Sequence[str] = ()
    note: str = ""
    model: Model | None = None
    scores: Scores | None = None
    study: Study | None = field(default=None, metadata=IF_SET)
    test: Sprt | None = None
    llr_bounds: tuple[float, float] | None = None
    trend: Sequence[TrendPoint] = ()
    parameters: Sequence[Parameter] = ()
    paths: Sequence[PathPoint] = ()
    stages: Sequence[Stage] = ()
    outcome: EventOutcome | None = field(default=None, metadata=IF_SET)
    moves_on: dict[str, Destination] = field(factory=dict)
    ratings: KeptList | None = field(default=None, metadata=IF_SET)
    confidence: float = 0.95
    events: Sequence[FolderEntry] = ()
    tests: Sequence[LinkedTest] | None = field(default=None, metadata=IF_SET)
    engines: Sequence[EngineLink] = ()
    records: Sequence[ArchiveRecord] = ()
    career: Career | None = field(default=None, metadata=IF_SET)
    downloads: Downloads | None = field(default=None, metadata=IF_SET)
    published_ms: int | None = field(default=None, metadata=IF_SET)
    problem: str | None = field(default=None, metadata=IF_SET)
    parent: Link | None = field(default=None, metadata=IF_SET)
    revision: str | None = field(default=None, metadata=IF_SET)
    live: bool = False
    is_preview: bool | None = field(default=None, metadata=IF_SET)
    epoch: str | None = field(default=None, metadata=IF_SET)


def thinned(items: list[T], most: int) -> list[T]:
    """Return at most `most` items, evenly spread, with the first and the last."""
    if len(items) <= most:
        return items
    return [items[round(at * (len(items) - 1) / (most - 1))] for at in range(most)]
