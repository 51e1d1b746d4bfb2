"""Everything that is fixed before game 1.

Logs leave out a field that has its default, so no default in the domain may ever change.
"""

from enum import StrEnum

from attrs import field, frozen

from cuplog.domain.entrants import Entrant
from cuplog.domain.games import Opening
from cuplog.domain.limits import Limits

MAX_ENTRANTS = 1024
# The format of games played elsewhere: an open roster, and no schedule.
RECORDED = "recorded"


class AfterReplays(StrEnum):
    HOLD = "hold"
    FORFEIT = "forfeit"
    VOID = "void"


@frozen
class ResignRule:
    score_cp: int
    moves: int
    two_sided: bool = False

    def __str__(self) -> str:
        return f"{self.score_cp} cp for {self.moves} moves{', two-sided' if self.two_sided else ''}"


@frozen
class DrawRule:
    from_move: int
    moves: int
    score_cp: int

    def __str__(self) -> str:
        return f"{self.score_cp} cp for {self.moves} moves from move {self.from_move}"


@frozen
class Adjudication:
    resign: ResignRule | None = None
    draw: DrawRule | None = None
    max_moves: int | None = None


@frozen
class RefereePolicy:
    """How games were judged, kept in the log so that a later fix never fails an old audit."""

    version: int
    order: tuple[str, ...]
    book_plies_count: bool


CURRENT_POLICY = RefereePolicy(1, ("tablebase", "draw", "resign", "move_cap"), True)


@frozen
class RoundRules:
    """Every match of the round has `games` main games, two on each opening."""

    games: int
    openings: tuple[Opening, ...]


@frozen
class TiebreakRules:
    games: int = 10
    limits: Limits | None = None


@frozen
class PenaltyRules:
    max_pairs: int = 100
    limits: Limits | None = None


@frozen
class Definition:
    name: str
    format: str
    entrants: tuple[Entrant, ...]
    rounds: tuple[RoundRules, ...]
    referee: RefereePolicy
    limits: Limits | None = None
    tiebreak: TiebreakRules = field(factory=TiebreakRules)
    penalties: PenaltyRules = field(factory=PenaltyRules)
    adjudication: Adjudication = field(factory=Adjudication)
    after_replays: AfterReplays = AfterReplays.HOLD

    @property
    def is_recorded(self) -> bool:
        return self.format == RECORDED

    @property
    def seeds(self) -> range:
        return range(1, len(self.entrants) + 1)

    def entrant(self, seed: int) -> Entrant:
        if not 1 <= seed <= len(self.entrants):
            raise LookupError(f"there is no seed {seed}")
        return self.entrants[seed - 1]

    def name_of(self, seed: int) -> str:
        return self.entrant(seed).name

    def round_rules(self, round_number: int) -> RoundRules:
        """The last rules given serve any later rounds."""
        return self.rounds[min(round_number, len(self.rounds)) - 1]
