"""One small counter for each adjudication rule. Each is shown every move that an engine makes."""

from collections.abc import Callable

import chess

from cuplog.domain.game.adjudication import (
    Adjudication,
    Dialect,
    DrawRule,
    RefereePolicy,
    ResignRule,
    TablebaseRule,
    TablebaseScope,
)
from cuplog.domain.game.outcome import Outcome, Result, Termination
from cuplog.domain.game.quick_board import QuickBoard

# Takes the board after the move, and the mover's score if it gave one.
Adjudicator = Callable[[QuickBoard, int | None], Outcome | None]
# Syzygy's value for the side to move, from -2 to 2, if there is a table.
Probe = Callable[[chess.Board], int | None]


class _Draw:
    def __init__(self, rule: DrawRule, uncounted_plies: int) -> None:
        self._score_cp = rule.score_cp
        self._plies_needed = 2 * rule.moves
        self._first_ply = 2 * rule.from_move + uncounted_plies
        self._quiet_plies = 0

    def judge(self, board: QuickBoard, score_cp: int | None) -> Outcome | None:
        if score_cp is None or abs(score_cp) > self._score_cp:
            self._quiet_plies = 0
        else:  # a capture or a pawn move starts a new streak
            self._quiet_plies = self._quiet_plies + 1 if board.halfmove_clock else 1
        if self._quiet_plies >= self._plies_needed and board.ply >= self._first_ply:
            return Outcome(Result.DRAW, Termination.DRAW_RULE)
        return None


class _Resign:
    def __init__(self, rule: ResignRule) -> None:
        self._rule = rule
        self._losing = [0, 0]
        self._winning = [0, 0]

    def judge(self, board: QuickBoard, score_cp: int | None) -> Outcome | None:
        rule, mover = self._rule, not board.turn
        if rule.two_sided:
            is_winning = score_cp is not None and score_cp >= rule.score_cp
            self._winning[mover] = self._winning[mover] + 1 if is_winning else 0
        if score_cp is None or score_cp > -rule.score_cp:
            self._losing[mover] = 0
            return None
        self._losing[mover] += 1
        if self._losing[mover] < rule.moves:
            return None
        if rule.two_sided and self._winning[not mover] < rule.moves:
            return None
        return Outcome(_win_for(not mover), Termination.RESIGN_RULE)


class _SharedResign:
    """fastchess's two-sided rule: both scores are large, whatever their signs."""

    def __init__(self, rule: ResignRule) -> None:
        self._rule = rule
        self._plies = 0

    def judge(self, board: QuickBoard, score_cp: int | None) -> Outcome | None:
        is_large = score_cp is not None and abs(score_cp) >= self._rule.score_cp
        self._plies = self._plies + 1 if is_large else 0
        if self._plies < 2 * self._rule.moves or (score_cp or 0) >= 0:
            return None
        return Outcome(_win_for(board.turn), Termination.RESIGN_RULE)


class _MoveCap:
    def __init__(self, max_moves: int, uncounted_plies: int) -> None:
        self._last_ply = 2 * max_moves + uncounted_plies

    def judge(self, board: QuickBoard, score_cp: int | None) -> Outcome | None:
        return Outcome(Result.DRAW, Termination.MOVE_CAP) if board.ply >= self._last_ply else None


class _Tablebase:
    def __init__(self, rule: TablebaseRule, probe: Probe) -> None:
        self._rule, self._probe = rule, probe

    def judge(self, board: QuickBoard, score_cp: int | None) -> Outcome | None:
        rule = self._rule
        # A table's value is exact only straight after a capture or a pawn move.
        if (
            board.occupied.bit_count() > rule.pieces
            or board.halfmove_clock
            or board.castling_rights
        ):
            return None
        if (wdl := self._probe(board.to_python_chess())) is None:
            return None
        is_drawn = abs(wdl) < (1 if rule.ignore_fifty else 2)
        if rule.scope is (TablebaseScope.WINS if is_drawn else TablebaseScope.DRAWS):
            return None
        result = Result.DRAW if is_drawn else _win_for(board.turn == (wdl > 0))
        return Outcome(result, Termination.TABLEBASE)


def _win_for(colour: chess.Color) -> Result:
    return Result.WHITE_WINS if colour == chess.WHITE else Result.BLACK_WINS


def adjudicators(
    rules: Adjudication, policy: RefereePolicy, uncounted_plies: int, probe: Probe | None
) -> list[Adjudicator]:
    """The rules that are switched on, in the policy's order."""
    is_fastchess = policy.dialect is Dialect.FASTCHESS
    active: dict[str, Adjudicator] = {}
    if rules.tablebase and probe:
        active["tablebase"] = _Tablebase(rules.tablebase, probe).judge
    if rules.draw:
        active["draw"] = _Draw(rules.draw, 0 if is_fastchess else uncounted_plies).judge
    if rules.resign:
        is_shared = is_fastchess and rules.resign.two_sided
        active["resign"] = (_SharedResign if is_shared else _Resign)(rules.resign).judge
    if rules.max_moves:
        active["move_cap"] = _MoveCap(rules.max_moves, uncounted_plies).judge
    return [active[name] for name in policy.order if name in active]
