"""What the aggregate remembers. It grows with the field, never with the games played."""

from collections.abc import Iterator, Mapping
from enum import StrEnum
from heapq import merge
from itertools import chain

from attrs import field, frozen

from cuplog.domain.formats.format import Format, Pairing, Verdict
from cuplog.domain.formats.registry import format_of, is_recorded
from cuplog.domain.game.ids import EntrantId, GameId, Stage
from cuplog.domain.game.outcome import Outcome
from cuplog.domain.rules.definition import Definition
from cuplog.domain.rules.running_sprt import RunningSprt
from cuplog.domain.rules.running_tune import RunningTune


class Status(StrEnum):
    RUNNING = "running"
    FAILED = "failed"  # no result, and no conclusion drawn from that yet
    WAITING = "waiting"
    HELD = "held"


@frozen
class OpenGame:
    """A game without a result that has been started, or passed over to wait for its machine.

    `machine` is where its pair was last played.
    """

    attempt: int = 0
    status: Status = Status.WAITING
    no_results: int = 0
    lost_slots: int = 0
    at_fault: tuple[EntrantId, ...] = ()
    cause: str = ""
    ruled: Outcome | None = None
    machine: str | None = None


@frozen
class Match:
    """The state of one match. `scheduled`, `started` and `ended` count the present stage's games.

    `half_points` (the higher seed's first) and `voids` are those of the stage, or of the
    present pair during penalties.
    """

    round: int
    pairing: Pairing
    scheduled: int
    pair_limit: int
    stage: Stage = Stage.MAIN
    started: int = 0
    ended: int = 0
    open_games: Mapping[int, OpenGame] = field(factory=dict)
    half_points: tuple[int, int] = (0, 0)
    voids: int = 0
    is_held: bool = False
    awarded_to: EntrantId | None = None
    verdict: Verdict | None = None
    # The higher seed's losses, draws and wins in the main games.
    results: tuple[int, ...] = (0, 0, 0)
    # The main games that it really played as White, and as Black.
    colours: tuple[int, int] = (0, 0)
    sprt: RunningSprt | None = None
    tune: RunningTune | None = None
    is_stopped: bool = False
    # Where game `started` was played, if the next is the other of its pair.
    machine: str | None = None
    # The games of any stage that the higher seed, and the lower, lost by a crash or a stall.
    crashes: tuple[int, int] = (0, 0)

    @classmethod
    def paired(cls, definition: Definition, round_number: int, pairing: Pairing) -> "Match":
        """Return the match before its first game."""
        tuner = format_of(definition).tuner
        return cls(
            round_number,
            pairing,
            definition.match_games(round_number),
            definition.penalties.max_pairs,
            sprt=RunningSprt() if definition.is_test else None,
            tune=tuner.begin() if tuner else None,
        )

    @property
    def number(self) -> int:
        return self.pairing.match

    @property
    def has_begun(self) -> bool:
        return self.started > 0 or self.stage is not Stage.MAIN

    @property
    def planned(self) -> int:
        """How many of the scheduled games may start without waiting for a result."""
        return self.tune.games_planned(self.scheduled) if self.tune else self.scheduled

    @property
    def is_level(self) -> bool:
        if self.stage is Stage.PENALTY and self.voids:
            return True
        return self.half_points[0] == self.half_points[1]

    def game_id(self, number: int) -> GameId:
        return GameId(self.round, self.number, self.stage, number)

    def games_not_running(self) -> list[tuple[int, OpenGame]]:
        """Return the open games that are not running, by number. On a cluster they are few."""
        running = Status.RUNNING
        return sorted([item for item in self.open_games.items() if item[1].status is not running])

    def games_due(self) -> Iterator[GameId]:
        if self.verdict or self.is_stopped:
            return
        for number, game in self.games_not_running():
            if game.status is Status.WAITING:
                yield self.game_id(number)
        yield from map(self.game_id, range(self.started + 1, self.planned + 1))


@frozen
class State:
    """The state of a tournament, as `decide` needs it.

    `matches` are those of the round in play, and there are none between rounds.

    `round` is the last that has started. `closed` has the matches of those that were finished, and
    `history` their verdicts. Those in `to_reopen` have open matches again, and are played next.

    `failing` holds the entrants that have not played since they last failed to start. `accepted`
    holds entrants with the digests of their other builds, and `speeds` each machine's nps.

    `left_in` has, for each withdrawn entrant, the first round that its leaving bears on. `crashes`
    sums those of all matches. The event `is_rewound` from a rewind until the next round starts.
    """

    definition: Definition
    round: int = 0
    matches: tuple[Match, ...] = ()
    history: tuple[tuple[Verdict, ...], ...] = ()
    closed: tuple[tuple[Match, ...], ...] = ()
    to_reopen: frozenset[int] = frozenset()
    annulled: frozenset[EntrantId] = frozenset()
    withdrawn: frozenset[EntrantId] = frozenset()
    failing: frozenset[EntrantId] = frozenset()
    finished: bool = False
    sources: frozenset[str] = frozenset()
    games_recorded: int = 0
    accepted: frozenset[tuple[EntrantId, str]] = frozenset()
    speeds: Mapping[str, int] = field(factory=dict)
    left_in: Mapping[EntrantId, int] = field(factory=dict)
    crashes: Mapping[EntrantId, int] = field(factory=dict)
    is_rewound: bool = False

    @property
    def crashed_out(self) -> list[EntrantId]:
        """The entrants that have reached the limit on crashes and are not yet withdrawn.

        They start no game, and leave when their running games have ended.
        """
        if not (limit := self.definition.crash_limit):
            return []
        at_limit = (each for each, count in self.crashes.items() if count >= limit.crashes)
        return sorted(each for each in at_limit if each not in self.withdrawn)

    @property
    def format(self) -> Format:
        return format_of(self.definition, self.withdrawn)

    @property
    def round_is_due(self) -> bool:
        return not self.finished and not self.matches and not is_recorded(self.definition)

    @property
    def round_in_play(self) -> int | None:
        return self.matches[0].round if self.matches else None

    @property
    def rounds(self) -> list[tuple[Match, ...]]:
        """The matches of every round that has started."""
        if not (number := self.round_in_play):
            return list(self.closed)
        return [*self.closed[: number - 1], self.matches, *self.closed[number:]]

    def match(self, round_number: int | None, number: int | None) -> Match | None:
        """The match, if its round is in play."""
        if round_number == self.round_in_play and number and 1 <= number <= len(self.matches):
            return self.matches[number - 1]
        return None

    def open_game(self, game: GameId) -> OpenGame | None:
        match = self.match(game.round, game.match)
        return match.open_games.get(game.number) if match and match.stage is game.stage else None

    def games_due(self) -> Iterator[GameId]:
        """The games that may start now, in the order in which they should."""
        matches = (match for match in self.matches if not match.verdict)
        if leaving := set(self.crashed_out):
            matches = (match for match in matches if leaving.isdisjoint(match.pairing.ids))
        queues = (match.games_due() for match in matches)
        if self.definition.league.barrier:
            return chain.from_iterable(queues)
        turn = self.definition.rounds[0].games
        return merge(*queues, key=lambda game: (game.number - 1) // turn)

    def home_of(self, game: GameId) -> str | None:
        """The machine that a due game should be played on, to be with the other of its pair."""
        match = self.matches[game.match - 1]
        if waiting := match.open_games.get(game.number):
            return waiting.machine
        return match.machine if game.number == match.started + 1 else None

    def games_with(self, status: Status) -> list[tuple[GameId, OpenGame]]:
        return [
            (match.game_id(number), game)
            for match in self.matches
            for number, game in sorted(match.open_games.items())
            if game.status is status
        ]

    def game_running_for(self, entrant_id: EntrantId) -> GameId | None:
        for game, _ in self.games_with(Status.RUNNING):
            if entrant_id in self.matches[game.match - 1].pairing.ids:
                return game
        return None

    def held_matches(self) -> list[Match]:
        return [match for match in self.matches if match.is_held]
