"""Judges one game, for the slot that plays it and for the audit that checks it."""

from typing import Protocol

import chess

from cuplog.domain.game.adjudication import Adjudication, Dialect, RefereePolicy
from cuplog.domain.game.adjudicators import Probe, adjudicators
from cuplog.domain.game.clock import Clock
from cuplog.domain.game.outcome import Colour, Outcome, Result, Termination
from cuplog.domain.game.position import position_after
from cuplog.domain.game.terms import Opening, Side

_MATE_CP = 10**12


class Terms(Protocol):
    @property
    def opening(self) -> Opening: ...
    @property
    def white(self) -> Side: ...
    @property
    def black(self) -> Side: ...


class Referee:
    """Keeps one game's board and clocks, and decides when and how the game ends.

    `clocks` is indexed by python-chess colour; `moves` are those made after the opening.
    """

    def __init__(
        self,
        terms: Terms,
        rules: Adjudication,
        policy: RefereePolicy,
        probe: Probe | None = None,
    ) -> None:
        self._position = position_after(terms.opening)
        self.board = self._position.board
        self.dialect = policy.dialect
        forgives = self.dialect is Dialect.FASTCHESS
        self.clocks = (Clock(terms.black, forgives), Clock(terms.white, forgives))
        self.moves: list[str] = []
        # cutechess takes a bound for a score, and no score that lacks a depth.
        self.counts_bounds = self._needs_depth = self.dialect is Dialect.CUTECHESS
        # Moves are counted from the board's move 1, from the book's position, or after its moves.
        self._uncounted_plies = 0 if policy.book_plies_count else self.board.ply
        if self.dialect is Dialect.CUTECHESS:
            self._uncounted_plies = self.board.ply - len(terms.opening.moves.split())
        self._adjudicators = adjudicators(rules, policy, self._uncounted_plies, probe)

    def move_number(self, plies_ahead: int = 0) -> int:
        """Return the move number as a moves/time control counts it."""
        return (self.board.ply + plies_ahead - self._uncounted_plies) // 2 + 1

    def play(
        self,
        move: str,
        elapsed_ms: int,
        score_cp: int | None,
        mate: int | None,
        depth: int | None = 1,
    ) -> Outcome | None:
        """Take the mover's answer, and return the outcome if the game ends with it.

        The order is: clock, legality, rules of chess, adjudication. A late or illegal move is
        not made.
        """
        board = self.board
        clock = self.clocks[board.turn]
        if clock.left_ms is not None and not clock.charge(elapsed_ms, self.move_number()):
            return self.flag_fall()
        made = self._position.push(move)
        if made is None:
            is_drawn = self.dialect is Dialect.CUTECHESS and self._faces_bare_king
            return self._fault(Termination.ILLEGAL_MOVE, is_drawn)
        self.moves.append(made)
        if outcome := self._position.outcome():
            return outcome
        if mate is not None:
            score_cp = _MATE_CP if mate > 0 else -_MATE_CP
        if self._needs_depth and not depth:
            score_cp = None
        for judge in self._adjudicators:
            if outcome := judge(board, score_cp):
                return outcome
        return None

    def silence(self) -> Outcome:
        """Return the outcome when the mover has not answered by its deadline."""
        if self.clocks[self.board.turn].left_ms is None:
            return self._fault(Termination.STALL)
        return self.flag_fall()

    def crash(self) -> Outcome:
        return self._fault(Termination.CRASH)

    def flag_fall(self) -> Outcome:
        is_drawn = False
        if self.dialect is Dialect.CUPLOG:
            is_drawn = self.board.to_python_chess().has_insufficient_material(not self.board.turn)
        elif self.dialect is Dialect.CUTECHESS:
            is_drawn = self._faces_bare_king
        return self._fault(Termination.TIME_FORFEIT, is_drawn)

    def claim(self, text: str) -> Outcome:
        """Return the outcome when the mover sends a claim in place of a move.

        The claim is "resign", a result, or a refusal of the opponent's legal move.
        """
        loss = Result.loss_for(self._mover)
        if text.startswith(("resign", loss.value)):
            return Outcome(loss, Termination.RESIGNATION)
        if text.startswith(Result.DRAW.value) and self._position.can_claim_draw():
            return Outcome(Result.DRAW, Termination.DRAW_CLAIM)
        return self._fault(Termination.FALSE_CLAIM)

    @property
    def _mover(self) -> Colour:
        return Colour.WHITE if self.board.turn == chess.WHITE else Colour.BLACK

    @property
    def _faces_bare_king(self) -> bool:
        return self.board.to_python_chess().occupied_co[not self.board.turn].bit_count() == 1

    def _fault(self, termination: Termination, is_drawn: bool = False) -> Outcome:
        result = Result.DRAW if is_drawn else Result.loss_for(self._mover)
        return Outcome(result, termination, self._mover)
