"""What the runner asks of a slot, and what comes back. An order holds all that it needs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from attrs import astuple, frozen

from cuplog.adapters.engines.flaws import EngineWarning
from cuplog.adapters.engines.options import Declared
from cuplog.domain.errors import BadInputError
from cuplog.domain.formats.schedule import limits_of
from cuplog.domain.game.adjudication import Adjudication, RefereePolicy
from cuplog.domain.game.ids import EntrantId, Stage
from cuplog.domain.game.outcome import Outcome
from cuplog.domain.game.record import GameRecord
from cuplog.domain.game.search_limits import Limits
from cuplog.domain.game.terms import Opening
from cuplog.domain.rules.definition import Definition
from cuplog.domain.rules.entrants import Fingerprint, Option, OwnBook, Program, Timeouts
from cuplog.domain.tournament.events import GameStarted, Interruption

if TYPE_CHECKING:
    from cuplog.adapters.engines.probing.findings import Findings


@frozen
class Seat:
    """An engine as a slot needs it.

    With a `fingerprint`, no other build may take the seat. `tuned` is set before the game.
    """

    entrant_id: EntrantId
    name: str
    program: Program
    timeouts: Timeouts
    fingerprint: Fingerprint | None
    book: OwnBook | None = None
    has_node_limit: bool = False
    tuned: tuple[Option, ...] = ()
    uses: tuple[str, ...] = ()

    @classmethod
    def of(
        cls, definition: Definition, entrant_id: EntrantId, values: Sequence[str] = ()
    ) -> "Seat":
        entrant = definition.entrant(entrant_id)
        if entrant.program is None:
            raise BadInputError(f'engine "{entrant.name}" has no program to start')
        limits = (limits_of(definition, entrant_id, stage) for stage in Stage)
        return cls(
            entrant_id,
            entrant.name,
            entrant.program,
            entrant.timeouts,
            entrant.fingerprint,
            entrant.book,
            any(each and each.nodes for each in limits),
            tuple(map(Option, (each.name for each in definition.parameters), values)),
            entrant.uses,
        )


@frozen
class Inspect:
    """An order to start an engine and take its fingerprint.

    An `opponent` is started beside it, and both stay for the game that is to come.

    With `signs`, the fingerprint gets a signature. `recorded` is the build that is expected.
    """

    seat: Seat
    chess960: bool = False
    opponent: Seat | None = None
    signs: bool = False
    recorded: Fingerprint | None = None


@frozen
class Extras:
    """What a run asks of its games that is no part of their rules.

    `fields` of the last `info` line, and lines that match `patterns`, go into the moves' remarks.
    `warns` looks for flaws in each search; with `checks_mates`, also for mates not shown in full.
    """

    wait_ms: int = 0
    fields: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    warns: bool = False
    checks_mates: bool = False
    notes_latency: bool = False

    @property
    def reads_output(self) -> bool:
        return bool(self.fields or self.patterns or self.warns or self.notes_latency)


@frozen
class Play:
    start: GameStarted
    white: Seat
    black: Seat
    adjudication: Adjudication
    policy: RefereePolicy
    tablebase_paths: tuple[str, ...]
    extras: Extras | None

    @classmethod
    def of(cls, definition: Definition, start: GameStarted, extras: Extras | None = None) -> "Play":
        white, black = (
            Seat.of(definition, side.entrant_id, side.values) for side in (start.white, start.black)
        )
        return cls(
            start,
            white,
            black,
            definition.adjudication,
            definition.referee,
            definition.tablebase_paths,
            extras,
        )

    def fits(self, start: GameStarted) -> bool:
        """Return whether another game has the same two seats, so that `again` gives its order."""
        return _sitters(start) == _sitters(self.start)

    def is_again_of(self, other: "Play") -> bool:
        """Return whether `other.again` gives this order."""
        # Tuples pass over parts that are one and the same object, as these mostly are.
        return astuple(self, recurse=False) == astuple(other.again(self.start), recurse=False)

    def again(self, start: GameStarted) -> "Play":
        """Return the order for another game between the same two seats."""
        seats = (self.white, self.black)
        white, black = seats if start.white.entrant_id == self.white.entrant_id else seats[::-1]
        return Play(
            start, white, black, self.adjudication, self.policy, self.tablebase_paths, self.extras
        )


def _sitters(start: GameStarted) -> dict[EntrantId, tuple[str, ...]]:
    """Return all of a start that `Seat.of` reads: each entrant, with its tuned values."""
    return {side.entrant_id: side.values for side in (start.white, start.black)}


@frozen
class Search:
    """An order to search for one move at the end of an opening."""

    seat: Seat
    opening: Opening
    limits: Limits


@frozen
class Probe:
    """Try a program against the first of the `protocols` that it answers, or only find that."""

    program: Program
    protocols: tuple[str, ...]
    patience_s: float
    is_for_protocol: bool = False


Order = Inspect | Search | Probe | Play


@frozen
class Inspected:
    """The report on an `Inspect`: either a `fingerprint` or `problems`.

    `program_sha256` is None if there is no such file.
    """

    program_sha256: str | None
    fingerprint: Fingerprint | None = None
    lacking: tuple[str, ...] = ()
    problems: tuple[str, ...] = ()
    threads: int = 1
    hash_mb: int = 0
    options: tuple[Declared, ...] = ()


@frozen
class Searched:
    """The report on a `Search`.

    `problem` says why there was no legal move in time. `depth` and `nodes` are the highest.

    `elapsed_s` is finer than a clock's `elapsed_ms`, and includes the reading of the answer.
    `cpu_s` is the processor time of the engine's own process, or 0 if that is not known.
    """

    problem: str | None = None
    elapsed_ms: int = 0
    score_cp: int | None = None
    mate: int | None = None
    depth: int | None = None
    nodes: int | None = None
    elapsed_s: float = 0.0
    cpu_s: float = 0.0


@frozen
class Probed:
    """The report on a `Probe`. If the probe failed, it has only `problems`."""

    protocol: str | None = None
    findings: "Findings | None" = None
    problems: tuple[str, ...] = ()


@frozen
class Played:
    outcome: Outcome
    record: GameRecord
    warnings: tuple[EngineWarning, ...] = ()


@frozen
class NotStarted:
    at_fault: tuple[int, ...]
    cause: str
    record: GameRecord


@frozen
class Interrupted:
    cause: Interruption


@frozen
class Thinking:
    """A search as it stands. The score is the engine's own, and `pv` is in its own notation."""

    score_cp: int | None
    mate: int | None
    depth: int | None
    nps: int | None
    pv: str


@frozen
class Glimpse:
    """A game in progress. It is no event, and is never stored. White comes first in each pair.

    `moves` follow the opening, and `rows` have the columns of a `GameRecord` for each of them.
    The side to move has had `spent_ms` since its clock stood as given.
    """

    game: str
    entrant_ids: tuple[int, int]
    names: tuple[str, str]
    opening: Opening
    moves: tuple[str, ...]
    rows: tuple[tuple[int | None, ...], ...]
    clocks_ms: tuple[int | None, int | None]
    spent_ms: int
    thinking: tuple[Thinking | None, Thinking | None]


Report = Inspected | Searched | Probed | Played | NotStarted | Interrupted
