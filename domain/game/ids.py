"""The identifiers of games and entrants."""

import re
from enum import StrEnum

from attrs import frozen

from cuplog.domain.errors import BadInputError

# An entrant's position in the roster, from 1. It never changes, whatever becomes of the entrant's
# seed, name or build. Logs store it under the name "seed": it was the entrant's first seed.
EntrantId = int


class Stage(StrEnum):
    MAIN = "main"
    TIEBREAK = "tiebreak"
    PENALTY = "penalty"


_LETTERS = {Stage.MAIN: "", Stage.TIEBREAK: "t", Stage.PENALTY: "p"}
_STAGE_ORDER = {stage: index for index, stage in enumerate(Stage)}
_STAGES = {letter: stage for stage, letter in _LETTERS.items()}


@frozen
class GameId:
    """A game's identifier, written `2.5.7`, `2.5.t1` or `2.5.p3`.

    Each part counts from 1 within the one before.
    """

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
        return self.round, self.match, _STAGE_ORDER[self.stage], self.number

    def __str__(self) -> str:
        return f"{self.round}.{self.match}.{_LETTERS[self.stage]}{self.number}"
