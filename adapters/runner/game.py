"""Play one game between two engines. The per-move loop here is the hot path."""

import time
from collections.abc import Sequence
from time import perf_counter

from cuplog.adapters.engines.channel import EngineDiedError, EngineError, EngineSilentError
from cuplog.adapters.engines.system import system
from cuplog.adapters.engines.uci import UciEngine
from cuplog.adapters.runner.orders import Interrupted, NotStarted, Play, Played, Report
from cuplog.adapters.runner.pauses import PauseWatch
from cuplog.adapters.runner.seating import Seating
from cuplog.domain.events import Interruption
from cuplog.domain.games import Colour, Outcome, Termination
from cuplog.domain.records import Fault, GameRecord, column_of
from cuplog.domain.referee import Referee

# A shutdown ends processes in no set order. Waiting lets it reach us before a loss is reported.
_CRASH_GRACE_S = 0.25
_SHUTDOWN_GRACE_S = 5.0

_Row = tuple[int | None, ...]


def play(order: Play, seating: Seating, pauses: PauseWatch) -> Report:
    pauses.reset()
    start, seats = order.start, (order.white, order.black)
    seating.keep_only(seats)
    engines, causes = [], {}
    for seat, side in zip(seats, (start.white, start.black), strict=True):
        try:
            engines.append(seating.ready(seat, start.opening, side.limits))
        except EngineError as error:
            causes[seat] = f'engine "{seat.name}": {error}'
    if causes:
        record = GameRecord(transcripts=seating.transcripts())
        for seat in causes:
            seating.dismiss(seat)
        if pauses.has_paused():
            return Interrupted(Interruption.MACHINE_PAUSED)
        return NotStarted(tuple(seat.seed for seat in causes), "; ".join(causes.values()), record)

    pauses.reset()
    referee = Referee(start, order.adjudication, order.policy)
    rows: list[_Row] = []
    outcome, fault = _play_moves(order, referee, engines[::-1], rows, pauses)
    transcripts = seating.transcripts() if fault else ()
    if outcome and outcome.at_fault:
        seating.dismiss(order.white if outcome.at_fault is Colour.WHITE else order.black)
    if not outcome or (fault and _may_come_of_a_pause(fault) and pauses.has_paused()):
        return Interrupted(Interruption.MACHINE_PAUSED)
    columns = [column_of(values) for values in zip(*rows, strict=True)] or [()] * 7
    time_ms, clock_ms, score_cp, mate, depth, seldepth, nodes = columns
    moves = tuple(referee.moves)
    return Played(
        outcome,
        GameRecord(
            moves, time_ms, clock_ms, score_cp, mate, depth, seldepth, nodes, fault, transcripts
        ),
    )


def _play_moves(
    order: Play,
    referee: Referee,
    engines: Sequence[UciEngine],
    rows: list[_Row],
    pauses: PauseWatch,
) -> tuple[Outcome | None, Fault | None]:
    """`engines` is indexed by python-chess colour. There is no outcome if a clock was disturbed."""
    board, moves = referee.board, referee.moves
    stall_ms = (order.black.timeouts.stall_ms, order.white.timeouts.stall_ms)
    is_timed = order.start.white.limits.is_timed or order.start.black.limits.is_timed
    while True:
        engine, clock = engines[board.turn], referee.clocks[board.turn]
        timeout_ms = clock.allowance_ms
        if timeout_ms is None:
            timeout_ms = stall_ms[board.turn]
        asked_at = perf_counter()
        try:
            move, elapsed_ms, thought = engine.search(referee, timeout_ms)
        except EngineSilentError:
            silence = referee.silence()
            return silence, Fault(silence.termination, max(_ms_since(asked_at), timeout_ms + 1))
        except EngineDiedError as error:
            fault = Fault(Termination.CRASH, _ms_since(asked_at), str(error))
            code = engine.channel.child.process.returncode
            time.sleep(_SHUTDOWN_GRACE_S if system.may_be_shutdown(code or 0) else _CRASH_GRACE_S)
            return referee.crash(), fault
        if is_timed and pauses.has_paused():
            return None, None
        outcome = referee.play(move, elapsed_ms, thought.score_cp, thought.mate)
        if outcome and len(moves) == len(rows):
            return outcome, Fault(outcome.termination, elapsed_ms, move)
        rows.append((elapsed_ms, clock.left_ms, *thought[:5]))
        if outcome:
            return outcome, None


def _may_come_of_a_pause(fault: Fault) -> bool:
    return fault.termination in (Termination.TIME_FORFEIT, Termination.STALL)


def _ms_since(moment: float) -> int:
    return int((perf_counter() - moment) * 1000)
