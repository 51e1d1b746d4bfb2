"""The part of an audit that concerns one game at a time, and so can be done in any process."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import chess
from attrs import define, field

from cuplog.domain.game.adjudication import Adjudication, RefereePolicy
from cuplog.domain.game.adjudicators import Probe
from cuplog.domain.game.ids import GameId
from cuplog.domain.game.outcome import Outcome, Termination
from cuplog.domain.game.record import GameRecord
from cuplog.domain.game.terms import Opening
from cuplog.domain.rules.definition import BookRef
from cuplog.domain.tournament.events import GameRecorded, GameRevised, GameStarted
from cuplog.projections.audit.findings import BROKEN_RULE, Finding, first_difference
from cuplog.projections.audit.rejudge import check_recorded, rejudge


class OpeningClaim(NamedTuple):
    """A game is said to have begun with the `line`-th opening that its book gives."""

    game: GameId
    opening: Opening
    book: BookRef
    line: int


class OutcomeClaim(NamedTuple):
    """A game's moves are said to give this outcome under these rules."""

    start: GameStarted
    outcome: Outcome
    adjudication: Adjudication
    policy: RefereePolicy


# What an event says of one game, and only that game's moves or its book can bear out.
Claim = OpeningClaim | OutcomeClaim | GameRecorded | GameRevised

_EVENT_NAMES = {
    OpeningClaim: "GameStarted",
    OutcomeClaim: "GameFinished",
    GameRecorded: "GameRecorded",
    GameRevised: "GameRevised",
}


@define
class GameAuditor:
    """Checks claims, in any order. Without `draw_opening` it must be given none on an opening.

    `plies` counts those of the sound games. `verdicts_on_trust` has the events whose verdict by
    tablebase could not be checked.
    """

    _probe: Probe | None = None
    _draw_opening: Callable[[BookRef, int], Opening] | None = None
    plies: int = 0
    verdicts_on_trust: list[int] = field(factory=list)

    def check(self, number: int, claim: Claim, record: GameRecord) -> Finding | None:
        """Check the claim of event `number`, to which `record` is bound."""
        try:
            if isinstance(claim, OutcomeClaim):
                self._check_outcome(number, claim, record)
                self.plies += len(record.moves)
            elif isinstance(claim, OpeningClaim):
                self._check_opening(claim)
            elif isinstance(claim, GameRecorded):
                check_recorded(claim, record)
                self.plies += len(record.moves)
            else:
                check_recorded(claim.game, record)
        except BROKEN_RULE as error:
            return Finding(number, f"{_EVENT_NAMES[type(claim)]}: {error}")
        return None

    def _check_outcome(self, number: int, claim: OutcomeClaim, record: GameRecord) -> None:
        game, probe = claim.start.game, self._probe
        if claim.outcome.termination is Termination.TABLEBASE:
            probe = partial(self._probe_or_note, number)
        try:
            outcome = rejudge(claim.start, claim.adjudication, claim.policy, record, probe)
        except ValueError as error:
            raise ValueError(f"game {game}: {error}") from error
        if outcome != claim.outcome:
            raise ValueError(
                f"game {game} is recorded as {claim.outcome}, but its moves give {outcome}"
            )

    def _probe_or_note(self, number: int, board: chess.Board) -> int | None:
        wdl = self._probe(board) if self._probe else None
        if wdl is None:
            self.verdicts_on_trust.append(number)
        return wdl

    def _check_opening(self, claim: OpeningClaim) -> None:
        assert self._draw_opening
        expected = self._draw_opening(claim.book, claim.line)
        if claim.opening != expected:
            difference = first_difference(claim.opening, expected, "opening")
            raise ValueError(f"game {claim.game}: {difference}")
