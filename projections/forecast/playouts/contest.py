"""What is left of an event, laid out for one of the two playouts. Players count from 0."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from attrs import evolve, frozen

from cuplog.domain.formats.outlook import Seat, Tree
from cuplog.domain.rules.league import Criterion
from cuplog.domain.rules.scoring import USUAL_SCORING, Scoring

# The first's and the second's.
Both = tuple[int, int]
# By default: encounters in all runs together, for a fixed schedule and for any other.
_SCHEDULED_WORK = 2_000_000
_PAIRED_WORK = 10_000_000


class Encounter(NamedTuple):
    """Two players who are paired in a round. The first has White first.

    `whites` are the games that each has played with White, and `left` those that each is still to
    play with White. `half_points` are by the event's scoring.
    """

    round: int
    first: int
    second: int
    left: Both
    half_points: Both = (0, 0)
    wins: Both = (0, 0)
    whites: Both = (0, 0)

    @property
    def games_by_colours(self) -> tuple[tuple[Both, int], ...]:
        """Return White and Black both ways round, with the games left in those colours."""
        return ((self.first, self.second), self.left[0]), ((self.second, self.first), self.left[1])

    def plus(self, later: "Encounter") -> "Encounter":
        """Join two encounters, keeping the round and the colours of the first that is open."""
        one, other = (self, later) if any(self.left) or not any(later.left) else (later, self)
        step = 1 if one.first == other.first else -1
        sums = (
            (own[0] + more[::step][0], own[1] + more[::step][1])
            for own, more in zip(one[3:], other[3:], strict=True)
        )
        return Encounter(one.round, one.first, one.second, *sums)


class Rest(NamedTuple):
    """A round without an opponent. Only one that the pairing gave `is_bye`."""

    round: int
    player: int
    half_points: int
    is_bye: bool


class UnplayedRound(NamedTuple):
    """A forfeit, a bye or an absence, for FIDE's tiebreaks."""

    player: int
    opponent: int | None
    half_points: int
    is_voluntary: bool


@frozen(kw_only=True)
class FideTerms:
    """What FIDE's tiebreaks need beyond the games that are played, as in `FideTiebreaks`.

    By player, `adjustments` are added to its points for its opponents' sake, and `wins` are its
    wins without play. `stake` is what it gives to win an encounter. A bye still to be given has
    `bye_half_points`, and counts as `bye_wins`.
    """

    unplayed: list[UnplayedRound]
    adjustments: list[int]
    wins: list[int]
    most_for_a_bye: int
    stake: int
    bye_half_points: int
    bye_wins: int


@frozen
class Unpaired:
    """The rounds still to be paired by points, each with the games of an encounter.

    All in `order` take part, unless they already have an encounter or a rest in that round.
    """

    games: Mapping[int, int]
    order: Sequence[int]
    in_halves: bool


@frozen(kw_only=True)
class LeagueContest:
    """What is left of a league or a Swiss.

    The annulled come `last`. Those who `may_return` are not paired, but nothing bars them.

    With `fide`, forfeits are among the rests, and not among the encounters.
    """

    size: int
    encounters: Sequence[Encounter]
    rests: Sequence[Rest] = ()
    unpaired: Unpaired = Unpaired({}, (), False)
    criteria: Sequence[Criterion] = ()
    by_share: bool = False
    by_fewer_byes: bool = False
    last: frozenset[int] = frozenset()
    may_return: frozenset[int] = frozenset()
    scoring: Scoring = USUAL_SCORING
    fide: FideTerms | None = None

    @property
    def half_points(self) -> list[int]:
        totals = [0] * self.size
        for each in self.encounters:
            totals[each.first] += each.half_points[0]
            totals[each.second] += each.half_points[1]
        for rest in self.rests:
            totals[rest.player] += rest.half_points
        return totals

    @property
    def open(self) -> list[Encounter]:
        return [each for each in self.encounters if any(each.left)]

    @property
    def work(self) -> int:
        """Return the number of encounters that a run has to play or count."""
        return len(self.encounters) + len(self.unpaired.games) * self.size // 2

    @property
    def has_unpaired_rounds(self) -> bool:
        return bool(self.unpaired.games)

    @property
    def is_over(self) -> bool:
        return not self.unpaired.games and not any(any(each.left) for each in self.encounters)

    @property
    def usual_runs(self) -> int:
        if self.unpaired.order:
            return usual_runs_for(self.work)
        return min(max(100, _SCHEDULED_WORK // (self.work + 1)), 10_000)

    def merged(self) -> "LeagueContest":
        """Return the contest with one encounter for each two players, where that changes no odds.

        Pairings go by the order of the rounds, and Buchholz counts each encounter.
        """
        has_buchholz = {Criterion.BUCHHOLZ, Criterion.BUCHHOLZ_CUT_1} & {*self.criteria}
        if self.unpaired.order or has_buchholz:
            return self
        merged: dict[Both, Encounter] = {}
        for each in self.encounters:
            pair = min(each.first, each.second), max(each.first, each.second)
            merged[pair] = merged[pair].plus(each) if pair in merged else each
        return evolve(self, encounters=list(merged.values()))


class Duel(NamedTuple):
    """A match that has its two players. `lead` is the first's, in wins.

    If the main games end level, the tiebreak goes on from `tiebreak_lead`, then sudden death.
    Whoever is `assumed` to win does so, however the games go.
    """

    first: int
    second: int
    left: Both
    lead: int = 0
    tiebreak_left: Both = (0, 0)
    tiebreak_lead: int = 0
    winner: int | None = None
    assumed: int | None = None


@frozen(kw_only=True)
class KnockoutContest:
    """What is left of a knockout.

    `duels` are by the seat of their winner, and `games` by round. `round` is in play.
    """

    tree: Tree
    by_seed: Sequence[int]
    games: Sequence[int]
    half_points: Sequence[int]
    duels: Mapping[Seat, Duel]
    round: int
    tiebreak_games: int = 0
    withdrawn: frozenset[int] = frozenset()

    @property
    def size(self) -> int:
        return len(self.by_seed)

    @property
    def open(self) -> list[Encounter]:
        return [
            Encounter(seat.round, duel.first, duel.second, duel.left)
            for seat, duel in self.undecided.items()
        ]

    @property
    def undecided(self) -> dict[Seat, Duel]:
        return {seat: duel for seat, duel in self.duels.items() if duel.winner is None}

    @property
    def work(self) -> int:
        return 4 * sum(map(len, self.tree.rounds))

    @property
    def has_unpaired_rounds(self) -> bool:
        return self.round < len(self.tree.rounds)

    @property
    def is_over(self) -> bool:
        seats = (seat for seat in self.tree.places if seat.round)
        return not self.undecided and all(
            seat._replace(has_won=True) in self.duels for seat in seats
        )

    @property
    def usual_runs(self) -> int:
        return usual_runs_for(self.work)

    def merged(self) -> "KnockoutContest":
        return self


Contest = LeagueContest | KnockoutContest


def games_left(contest: Contest) -> list[tuple[int, int, int]]:
    """Return each two players who are yet to meet, with the number of their games."""
    return [(each.first, each.second, sum(each.left)) for each in contest.merged().open]


def usual_runs_for(work: int) -> int:
    return min(max(1000, _PAIRED_WORK // (work + 1) // 1000 * 1000), 20_000)


def colours(games: int) -> Both:
    return (games + 1) // 2, games // 2
