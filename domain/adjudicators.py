"""One small counter for each adjudication rule. Each is shown every move that an engine makes."""

from collections.abc import Callable

import chess

from cuplog.domain.definition import Adjudication, DrawRule, RefereePolicy, ResignRule
from cuplog.domain.games import Outcome, Result, Termination

# Takes the board after the move, and the mover's score if it gave one.
Adjudicator = Callable[[chess.Board, int | None], Outcome | None]


class _Draw:
    def __init__(self, rule: DrawRule, uncounted_plies: int) -> None:
        self._score_cp = rule.score_cp
        self._plies_needed = 2 * rule.moves
        self._first_ply = 2 * rule.from_move + uncounted_plies
        self._quiet_plies = 0

    def judge(self, board: chess.Board, score_cp: int | None) -> Outcome | None:
        if score_cp is None or abs(score_cp) > self._score_cp:
            self._quiet_plies = 0
            return None
        # A capture or a pawn move starts a new streak.
        self._quiet_plies = self._quiet_plies + 1 if board.halfmove_clock else 1
        if self._quiet_plies >= self._plies_needed and board.ply() >= self._first_ply:
            return Outcome(Result.DRAW, Termination.DRAW_RULE)
        return None


class _Resign:
    def __init__(self, rule: ResignRule) -> None:
        self._rule = rule
        self._losing = [0, 0]
        self._winning = [0, 0]

    def judge(self, board: chess.Board, score_cp: int | None) -> Outcome | None:
        rule, mover = self._rule, not board.turn
        if score_cp is None:
            self._losing[mover] = self._winning[mover] = 0
            return None
        self._losing[mover] = self._losing[mover] + 1 if score_cp <= -rule.score_cp else 0
        self._winning[mover] = self._winning[mover] + 1 if score_cp >= rule.score_cp else 0
        if self._losing[mover] < rule.moves:
            return None
        if rule.two_sided and self._winning[not mover] < rule.moves:
            return None
        result = Result.BLACK_WINS if mover == chess.WHITE else Result.WHITE_WINS
        return Outcome(result, Termination.RESIGN_RULE)


class _MoveCap:
    def __init__(self, max_moves: int, uncounted_plies: int) -> None:
        self._last_ply = 2 * max_moves + uncounted_plies

    def judge(self, board: chess.Board, score_cp: int | None) -> Outcome | None:
        return Outcome(Result.DRAW, Termination.MOVE_CAP) if board.ply() >= self._last_ply else None


def adjudicators(rules: Adjudication, policy: RefereePolicy, book_plies: int) -> list[Adjudicator]:
    """The rules that are switched on, in the policy's order."""
    uncounted_plies = 0 if policy.book_plies_count else book_plies
    active: dict[str, Adjudicator] = {}
    if rules.draw:
        active["draw"] = _Draw(rules.draw, uncounted_plies).judge
    if rules.resign:
        active["resign"] = _Resign(rules.resign).judge
    if rules.max_moves:
        active["move_cap"] = _MoveCap(rules.max_moves, uncounted_plies).judge
    return [active[name] for name in policy.order if name in active]
