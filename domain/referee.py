"""Judges one game, for the slot that plays it and for the audit that checks it."""

import chess

from cuplog.domain.adjudicators import adjudicators
from cuplog.domain.clock import Clock
from cuplog.domain.definition import Adjudication, RefereePolicy
from cuplog.domain.events import GameStarted
from cuplog.domain.games import Colour, Outcome, Result, Termination
from cuplog.domain.position import Position

_MATE_CP = 10**12


class Referee:
    """`clocks` is indexed by python-chess colour; `moves` are those made after the opening."""

    def __init__(self, start: GameStarted, rules: Adjudication, policy: RefereePolicy) -> None:
        self._position = Position(start.opening)
        self.board = self._position.board
        self.clocks = (Clock(start.black), Clock(start.white))
        self.moves: list[str] = []
        self._adjudicators = adjudicators(rules, policy, self.board.ply())

    def play(
        self, move: str, elapsed_ms: int, score_cp: int | None, mate: int | None
    ) -> Outcome | None:
        """Take the mover's answer, and return the outcome if the game ends with it.

        The order is: clock, legality, rules of chess, adjudication. A late or illegal move is
        not made.
        """
        board = self.board
        if not self.clocks[board.turn].charge(elapsed_ms, board.fullmove_number):
            return self.flag_fall()
        made = self._position.push(move)
        if made is None:
            return self._loss(Termination.ILLEGAL_MOVE)
        self.moves.append(made)
        if outcome := self._position.outcome():
            return outcome
        if mate is not None:
            score_cp = _MATE_CP if mate > 0 else -_MATE_CP
        for judge in self._adjudicators:
            if outcome := judge(board, score_cp):
                return outcome
        return None

    def silence(self) -> Outcome:
        """The mover did not answer by its deadline."""
        if self.clocks[self.board.turn].left_ms is None:
            return self._loss(Termination.STALL)
        return self.flag_fall()

    def crash(self) -> Outcome:
        return self._loss(Termination.CRASH)

    def flag_fall(self) -> Outcome:
        if self.board.has_insufficient_material(not self.board.turn):
            return Outcome(Result.DRAW, Termination.TIME_FORFEIT, self._mover)
        return self._loss(Termination.TIME_FORFEIT)

    @property
    def _mover(self) -> Colour:
        return Colour.WHITE if self.board.turn == chess.WHITE else Colour.BLACK

    def _loss(self, termination: Termination) -> Outcome:
        return Outcome(Result.loss_for(self._mover), termination, self._mover)
