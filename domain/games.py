"""A game's identity, its two sides and its outcome."""

import re
from enum import StrEnum

from attrs import frozen

from cuplog.domain.errors import BadInputError
from cuplog.domain.limits import Limits


class Stage(StrEnum):
    MAIN = "main"
    TIEBREAK = "tiebreak"
    PENALTY = "penalty"


_LETTERS = {Stage.MAIN: "", Stage.TIEBREAK: "t", Stage.PENALTY: "p"}
_STAGES = {letter: stage for stage, letter in _LETTERS.items()}


@frozen
class GameId:
    """Each part counts from 1 within the one before. Written `2.5.7`, `2.5.t1` or `2.5.p3`."""

    round: int
    match: int
    stage: Stage
    number: int

    @classmethod
    def parse(cls, text: str) -> "GameId":
        found = re.fullmatch(r"(\d{1,9})\.(\d{1,9})\.([tp]?)(\d{1,9})", text.strip().lower())
        if not found:
            raise BadInputError(
                f'"{text}" is not a game. Write round.match.game, like 1.3.7; '
                "1.3.t2 is a tiebreak game and 1.3.p1 a penalty game."
            )
        return cls(int(found[1]), int(found[2]), _STAGES[found[3]], int(found[4]))

    @property
    def schedule_order(self) -> tuple[int, int, int, int]:
        return self.round, self.match, list(Stage).index(self.stage), self.number

    def __str__(self) -> str:
        return f"{self.round}.{self.match}.{_LETTERS[self.stage]}{self.number}"


class Colour(StrEnum):
    WHITE = "white"
    BLACK = "black"


@frozen
class Opening:
    """Moves in UCI notation, with spaces between, from `fen` or else the usual start."""

    moves: str = ""
    fen: str | None = None
    name: str | None = None
    eco: str | None = None
    chess960: bool = False


@frozen
class Side:
    """Who plays one colour, and on what terms."""

    seed: int
    limits: Limits
    fingerprint: str
    time_margin_ms: int = 0


class Result(StrEnum):
    WHITE_WINS = "1-0"
    BLACK_WINS = "0-1"
    DRAW = "1/2-1/2"
    VOID = "*"

    @property
    def half_points(self) -> tuple[int, int]:
        """White's and Black's."""
        return _HALF_POINTS[self]

    @classmethod
    def loss_for(cls, colour: Colour) -> "Result":
        return cls.BLACK_WINS if colour is Colour.WHITE else cls.WHITE_WINS


_HALF_POINTS = {
    Result.WHITE_WINS: (2, 0),
    Result.BLACK_WINS: (0, 2),
    Result.DRAW: (1, 1),
    Result.VOID: (0, 0),
}


class Termination(StrEnum):
    CHECKMATE = "checkmate"
    STALEMATE = "stalemate"
    INSUFFICIENT_MATERIAL = "insufficient material"
    FIFTY_MOVES = "fifty moves"
    REPETITION = "repetition"
    RESIGN_RULE = "resign rule"
    DRAW_RULE = "draw rule"
    MOVE_CAP = "move cap"
    TABLEBASE = "tablebase"
    RESIGNATION = "resignation"
    DRAW_CLAIM = "draw claim"
    FALSE_CLAIM = "false claim"
    TIME_FORFEIT = "time forfeit"
    ILLEGAL_MOVE = "illegal move"
    CRASH = "crash"
    STALL = "stall"
    FORFEIT = "forfeit"
    VOID = "void"
    UNKNOWN = "unknown"  # for games played elsewhere; never stored


@frozen
class Outcome:
    """How a game ended. `at_fault` is the side that flagged, crashed, stalled and so on."""

    result: Result
    termination: Termination
    at_fault: Colour | None = None

    @property
    def was_played(self) -> bool:
        return self.termination not in (Termination.FORFEIT, Termination.VOID)

    def __str__(self) -> str:
        return f"{self.result} by {self.termination}"


VOID = Outcome(Result.VOID, Termination.VOID)


def forfeit_by(colour: Colour) -> Outcome:
    return Outcome(Result.loss_for(colour), Termination.FORFEIT, colour)
