"""How each engine plays: its speed, its use of the clock, its faults, and where it scores."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import accumulate, compress

from attrs import field, frozen

from cuplog.domain.game.outcome import Termination
from cuplog.domain.game.record import BOOK_REMARK, filled
from cuplog.domain.game.search_limits import Limits
from cuplog.domain.input_limits import MAX_STATS_OPENINGS
from cuplog.projections.fields import IF_SET, INLINE
from cuplog.projections.results.notable_games import NotableGame, Sights, Weightiest
from cuplog.projections.results.observed import Observed

OTHER_OPENINGS = "all others"
# By the number of the last move.
_LENGTHS = {40: "up to 40", 60: "41-60", 80: "61-80", 120: "81-120"}
_LONGEST = "over 120"
LENGTHS = (*_LENGTHS.values(), _LONGEST)
COLOURS = ("white", "black")


@frozen
class Results:
    """Wins, draws and losses in some games. `score` is the share of the points."""

    games: int
    wins: int
    draws: int
    losses: int
    score: float | None

    @classmethod
    def of(cls, counts: Counter[int]) -> "Results":
        games, wins, draws = counts.total(), counts[2], counts[1]
        return cls(games, wins, draws, counts[0], (wins + draws / 2) / games if games else None)


@frozen
class EngineStats:
    """One engine's statistics, with None where the log does not give a figure.

    `nodes` and `time_ms` are means a move.

    `least_clock_ms` is taken before the increment, where the time control is known.
    """

    name: str
    results: Results = field(metadata=INLINE)
    limits: tuple[str, ...]
    moves: int
    nps: int | None
    nodes: int | None
    depth: float | None
    median_depth: int | None
    seldepth: float | None
    time_ms: float | None
    longest_move_ms: int | None
    least_clock_ms: int | None
    crashes: int | None
    stalls: int | None
    time_losses: int | None
    illegal_moves: int | None
    failed_starts: int | None
    thrown_wins: int | None
    endings: dict[str, Results]
    by_colour: dict[str, Results]
    by_opening: dict[str, Results]
    by_length: dict[str, Results]


@frozen
class EventStats:
    """An event's statistics. A series has `stages`.

    `unplayed` counts forfeits, byes and void games, which stay out of the figures.
    """

    name: str
    games: int
    unplayed: int
    engines: tuple[EngineStats, ...]
    disagreements: tuple[NotableGame, ...]
    thrown_wins: tuple[NotableGame, ...]
    stages: tuple["EventStats", ...] | None = field(default=None, metadata=IF_SET)
    warnings: tuple[str, ...] | None = field(default=None, metadata=IF_SET)


class StatsFold:
    """Collects statistics game by game. Its memory grows with the engines, not with the games."""

    def __init__(self, name: str, listed: int) -> None:
        self._name, self._games, self._unplayed = name, 0, 0
        self._engines: defaultdict[str, _Engine] = defaultdict(_Engine)
        self._openings: set[str] = set()
        self._disagreements, self._thrown_wins = Weightiest(listed), Weightiest(listed)

    def enter(self, name: str, failed_starts: int | None) -> None:
        engine = self._engines[name]
        if failed_starts is not None:
            engine.failed_starts = (engine.failed_starts or 0) + failed_starts

    def add(self, game: Observed | None, stage: str | None = None) -> None:
        """Count a game. None stands for one that was not played."""
        if not game:
            self._unplayed += 1
            return
        self._games += 1
        if len(self._openings) < MAX_STATS_OPENINGS:
            self._openings.add(game.opening)
        opening = game.opening if game.opening in self._openings else OTHER_OPENINGS
        sights = Sights(game, stage)
        self._disagreements.add(sights.disagreement())
        self._thrown_wins.add(thrown := sights.thrown_win())
        for side, name in enumerate(game.names):
            self._engines[name].add(
                game, side, opening, bool(thrown and not game.half_points[side])
            )

    def result(self) -> EventStats:
        return EventStats(
            self._name,
            self._games,
            self._unplayed,
            tuple(engine.result(name) for name, engine in self._engines.items()),
            self._disagreements.games,
            self._thrown_wins.games,
        )


class _Mean:
    def __init__(self) -> None:
        self.total = self.count = 0

    def add(self, values: list[int]) -> None:
        self.total += sum(values)
        self.count += len(values)

    @property
    def value(self) -> float | None:
        return self.total / self.count if self.count else None


class _Engine:
    def __init__(self) -> None:
        self.failed_starts: int | None = None
        self._results: defaultdict[tuple[str, str], Counter[int]] = defaultdict(Counter)
        self._limits: dict[Limits, None] = {}
        self._faults, self._depths = Counter[Termination](), Counter[int]()
        self._nodes, self._seldepth, self._time_ms = _Mean(), _Mean(), _Mean()
        self._moves = self._timed_nodes = self._nodes_ms = self._thrown_wins = 0
        self._longest_ms: int | None = None
        self._least_clock_ms: int | None = None
        self._tells_of_faults = self._has_scores = False

    def add(self, game: Observed, side: int, opening: str, threw_a_win: bool) -> None:
        moves = game.record.moves
        last_move = (game.first_ply + len(moves) + 1) // 2
        length = next((text for most, text in _LENGTHS.items() if last_move <= most), _LONGEST)
        groups = {"all": "", "ending": game.ending, "colour": COLOURS[side], "opening": opening}
        # A game that came without its moves has no length.
        for key in (groups | ({"length": length} if moves or game.limits else {})).items():
            self._results[key][game.half_points[side]] += 1
        if game.limits:
            self._limits[game.limits[side]] = None
        if game.fault and game.fault[0] == side:
            self._faults[game.fault[1]] += 1
        self._tells_of_faults |= game.tells_of_faults
        self._thrown_wins += threw_a_win
        self._add_searches(game, side)
        known = [] if self._least_clock_ms is None else [self._least_clock_ms]
        self._least_clock_ms = min([*known, *_clocks_left(game, side)], default=None)

    def _add_searches(self, game: Observed, side: int) -> None:
        """Add one side's times, nodes and depths.

        A count of 0 is skipped: in PGN it means unknown.
        """
        record, first = game.record, (game.first_ply + side) % 2
        plies, remarks = len(record.moves), record.remarks
        own = [
            filled(column, plies)[first::2]
            for column in (record.time_ms, record.nodes, record.depth, record.seldepth)
        ]
        if BOOK_REMARK in remarks:
            searched = [remarks[ply : ply + 1] != (BOOK_REMARK,) for ply in range(first, plies, 2)]
            own = [tuple(compress(column, searched)) for column in own]
        times_ms, nodes, depths, seldepths = own
        self._moves += len(times_ms)
        self._nodes.add(list(filter(None, nodes)))
        self._depths.update(filter(None, depths))
        self._seldepth.add(list(filter(None, seldepths)))

        is_timed = [each is not None for each in times_ms]
        times = [each for each in times_ms if each is not None]
        self._time_ms.add(times)
        self._timed_nodes += sum(filter(None, compress(nodes, is_timed)))
        self._nodes_ms += sum(filter(None, compress(times_ms, nodes)))
        if record.fault and game.fault == (side, Termination.TIME_FORFEIT):
            times.append(record.fault.elapsed_ms)
        if times:
            self._longest_ms = max(max(times), self._longest_ms or 0)
        if not self._has_scores:
            scores = (*record.score_cp[first::2], *record.mate[first::2])
            self._has_scores = any(each is not None for each in scores)

    def result(self, name: str) -> EngineStats:
        def faults(kind: Termination) -> int | None:
            is_known = self._tells_of_faults or self.failed_starts is not None
            return self._faults[kind] if is_known else None

        searches = self._depths.total()
        plies = sum(depth * count for depth, count in self._depths.items())
        return EngineStats(
            name=name,
            results=Results.of(self._results["all", ""]),
            limits=tuple(map(str, self._limits)),
            moves=self._moves,
            nps=round(1000 * self._timed_nodes / self._nodes_ms) if self._nodes_ms > 0 else None,
            nodes=round(nodes) if (nodes := self._nodes.value) is not None else None,
            depth=plies / searches if searches else None,
            median_depth=_median(self._depths),
            seldepth=self._seldepth.value,
            time_ms=self._time_ms.value,
            longest_move_ms=self._longest_ms,
            least_clock_ms=self._least_clock_ms,
            crashes=faults(Termination.CRASH),
            stalls=faults(Termination.STALL),
            time_losses=faults(Termination.TIME_FORFEIT),
            illegal_moves=faults(Termination.ILLEGAL_MOVE),
            failed_starts=self.failed_starts,
            thrown_wins=self._thrown_wins if self._has_scores else None,
            endings=self._by("ending"),
            by_colour=self._by("colour", COLOURS),
            by_opening=self._by("opening"),
            by_length=self._by("length", LENGTHS),
        )

    def _by(self, kind: str, order: Iterable[str] = ()) -> dict[str, Results]:
        """Return the results for each label of one kind, in `order` or else the most
        played first.
        """
        found = {key[1]: Results.of(each) for key, each in self._results.items() if key[0] == kind}
        labels = order or sorted(found, key=lambda label: (-found[label].games, label))
        return {label: found[label] for label in labels if label in found}


def _median(counts: Counter[int]) -> int | None:
    values, half = sorted(counts), counts.total() / 2
    totals = accumulate(counts[each] for each in values)
    return next((each for each, total in zip(values, totals, strict=True) if total >= half), None)


def _clocks_left(game: Observed, side: int) -> list[int]:
    """Return one side's clock after each search, including a last one in which the flag fell."""
    record, first = game.record, (game.first_ply + side) % 2
    clocks = [each for each in record.clock_ms[first::2] if each is not None]
    if not game.limits:
        return clocks if any(clocks) else []
    if not (control := game.limits[side].time_control):
        return []
    times = [each or 0 for each in record.time_ms[first::2]]
    if record.fault and game.fault == (side, Termination.TIME_FORFEIT):
        times.append(record.fault.elapsed_ms)
    starts = [control.base_ms + control.increment_ms, *clocks]
    return [start - time_ms for start, time_ms in zip(starts, times, strict=False)]
