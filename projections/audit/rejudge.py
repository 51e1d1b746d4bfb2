"""Put a recorded game before the referee again."""

import chess

from cuplog.domain.game.adjudication import Adjudication, RefereePolicy
from cuplog.domain.game.adjudicators import Probe
from cuplog.domain.game.outcome import Outcome, Termination
from cuplog.domain.game.position import Position
from cuplog.domain.game.record import Fault, GameRecord, filled
from cuplog.domain.game.referee import Referee
from cuplog.domain.tournament.events import GameRecorded, GameStarted


def rejudge(
    start: GameStarted,
    rules: Adjudication,
    policy: RefereePolicy,
    record: GameRecord,
    probe: Probe | None,
) -> Outcome:
    """Return the outcome that the record leads to. Raises ValueError if it leads to none.

    Where `probe` has no table, the recorded value is taken on trust.
    """

    def final_value(board: chess.Board) -> int | None:
        if len(referee.moves) < len(record.moves) or record.wdl is None:
            return None
        return record.wdl if not probe or (wdl := probe(board)) is None else wdl

    referee: Referee = Referee(start, rules, policy, final_value)
    if len(record.time_ms) != len(record.moves):
        raise ValueError("its moves and their times do not match up")
    plies, board, clocks = len(record.moves), referee.board, referee.clocks
    columns = (record.time_ms, record.clock_ms, record.score_cp, record.mate, record.depth)
    rows = zip(record.moves, *(filled(column, plies) for column in columns), strict=True)
    outcome = None
    for ply, (move, elapsed_ms, clock_ms, score_cp, mate, depth) in enumerate(rows, 1):
        if outcome:
            raise ValueError(f"it was already over before ply {ply}: {outcome}")
        if elapsed_ms is None or elapsed_ms < 0:
            raise ValueError(f"ply {ply} has no possible time")
        clock = clocks[board.turn]
        outcome = referee.play(move, elapsed_ms, score_cp, mate, depth)
        if outcome and len(referee.moves) < ply:
            raise ValueError(f"ply {ply} ({move:.10}) could not be made: {outcome}")
        if clock.left_ms != clock_ms:
            raise ValueError(f"the clock after ply {ply} should show {clock.left_ms} ms")
    if outcome and record.fault:
        raise ValueError(f"it was already over before the {record.fault.termination}: {outcome}")
    if record.fault:
        outcome = _judge_fault(referee, record.fault)
    if not outcome:
        raise ValueError("its moves do not end the game")
    return outcome


def _judge_fault(referee: Referee, fault: Fault) -> Outcome | None:
    match fault.termination:
        case Termination.CRASH:
            return referee.crash()
        case Termination.RESIGNATION | Termination.DRAW_CLAIM | Termination.FALSE_CLAIM:
            return referee.claim(fault.text)
        case Termination.STALL:
            return referee.silence()
        case Termination.TIME_FORFEIT:
            allowance_ms = referee.clocks[referee.board.turn].allowance_ms
            if allowance_ms is None or fault.elapsed_ms <= allowance_ms:
                raise ValueError(f"no flag fell after {fault.elapsed_ms} ms")
            return referee.flag_fall()
        case Termination.ILLEGAL_MOVE:
            plies = len(referee.moves)
            outcome = referee.play(fault.text, fault.elapsed_ms, None, None)
            if len(referee.moves) > plies:
                raise ValueError(f"the move {fault.text} is legal")
            return outcome
    return None


def check_recorded(game: GameRecorded, record: GameRecord) -> None:
    """Raises ValueError unless the moves are legal and allow the result."""
    board = Position(game.opening).board
    for ply, move in enumerate(record.moves, 1):
        try:
            board.play(move.lower())
        except ValueError:
            raise ValueError(f"game {game.number}: ply {ply} ({move:.10}) is illegal") from None
    if game.score and not game.score.is_rated:
        return
    if (forced := board.forced_result()) and forced is not game.result:
        raise ValueError(
            f"game {game.number} is recorded as {game.result}, but its moves give {forced}"
        )
