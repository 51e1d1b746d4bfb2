"""Play one game between two engines. The per-move loop here is the hot path."""

import time
from collections.abc import Sequence
from time import perf_counter

from cuplog.adapters.engines.channel import EngineDiedError, EngineError, EngineSilentError
from cuplog.adapters.engines.driver import ClaimedError, Driver
from cuplog.adapters.engines.flaws import EngineWarning
from cuplog.adapters.engines.system import system
from cuplog.adapters.files.tablebases import probe_for
from cuplog.adapters.slots.engine_pool import EnginePool
from cuplog.adapters.slots.move_warnings import MoveWarnings
from cuplog.adapters.slots.orders import (
    Glimpse,
    Interrupted,
    NotStarted,
    Play,
    Played,
    Report,
    Thinking,
)
from cuplog.adapters.slots.own_book import BookPlayer
from cuplog.adapters.slots.pauses import PauseWatch
from cuplog.domain.game.outcome import Colour, Outcome, Termination
from cuplog.domain.game.record import BOOK_REMARK, Fault, GameRecord, Transcript, column_of
from cuplog.domain.game.referee import Referee
from cuplog.domain.tournament.events import Interruption

# A shutdown ends processes in no set order. Waiting lets it reach us before a loss is reported.
_CRASH_GRACE_S = 0.25
_SHUTDOWN_GRACE_S = 5.0


def play(order: Play, pool: EnginePool, pauses: PauseWatch, in_play: list["Game"]) -> Report:
    """Play the ordered game and return its report.

    While the game lasts it stands in `in_play`, for another thread to look at.
    """
    if order.extras:
        time.sleep(order.extras.wait_ms / 1000)
    pauses.reset()
    start, seats = order.start, (order.white, order.black)
    pool.keep_only(seats)
    pool.launch(seats)
    engines, causes = [], {}
    for seat, side in zip(seats, (start.white, start.black), strict=True):
        try:
            engines.append(pool.ready(seat, start.opening, side.limits))
        except EngineError as error:
            causes[seat] = f'engine "{seat.name}": {error}'
    if causes:
        record = GameRecord(transcripts=pool.transcripts())
        for seat in causes:
            pool.dismiss(seat)
        pool.keep_only([])
        if pauses.has_paused():
            return Interrupted(Interruption.MACHINE_PAUSED)
        return NotStarted(
            tuple(seat.entrant_id for seat in causes), "; ".join(causes.values()), record
        )

    game = Game(order, engines[::-1])
    pauses.reset()
    in_play.append(game)
    outcome, fault = game.play(pauses)
    in_play.clear()
    transcripts = pool.transcripts() if outcome and outcome.at_fault else ()
    for seat, colour, engine in zip(seats, Colour, engines, strict=True):
        if not outcome or outcome.at_fault is colour:
            pool.dismiss(seat)
        else:
            engine.end_game(outcome)
    if not outcome or (fault and _may_come_of_a_pause(fault) and pauses.has_paused()):
        return Interrupted(Interruption.MACHINE_PAUSED)
    return Played(outcome, game.record(outcome, fault, transcripts), game.warnings)


class Game:
    """One game in play. `engines` is indexed by python-chess colour."""

    def __init__(self, order: Play, engines: Sequence[Driver]) -> None:
        self._order, self._engines = order, engines
        self._probe = probe_for(order.tablebase_paths) if order.adjudication.tablebase else None
        self._referee = Referee(order.start, order.adjudication, order.policy, self._probe)
        self._rows: list[tuple[int | None, ...]] = []
        self._first_turn, self._asked_at = self._referee.board.turn, perf_counter()
        extras = order.extras
        self._reading = MoveWarnings(order, extras) if extras and extras.reads_output else None
        self._players = [
            BookPlayer(engine, seat.book, order.start.game) if seat.book else engine
            for engine, seat in zip(engines, (order.black, order.white), strict=True)
        ]

    @property
    def warnings(self) -> tuple[EngineWarning, ...]:
        return tuple(self._reading.warnings) if self._reading else ()

    def play(self, pauses: PauseWatch) -> tuple[Outcome | None, Fault | None]:
        """Play to the end, and return the outcome and any fault.

        A disturbed clock gives no outcome.
        """
        order, referee, engines, rows = self._order, self._referee, self._engines, self._rows
        board, moves = referee.board, referee.moves
        stall_ms = (order.black.timeouts.stall_ms, order.white.timeouts.stall_ms)
        is_timed = order.start.white.limits.is_timed or order.start.black.limits.is_timed
        players, reading = self._players, self._reading
        while True:
            turn = board.turn
            engine, clock = engines[turn], referee.clocks[turn]
            timeout_ms = clock.allowance_ms
            if timeout_ms is None:
                timeout_ms = stall_ms[turn]
            asked_at = self._asked_at = perf_counter()
            try:
                move, elapsed_ms, thought = players[turn].search(referee, timeout_ms)
            except (EngineSilentError, EngineDiedError, ClaimedError) as error:
                ending = self._without_a_move(error, _ms_since(asked_at), timeout_ms)
                if reading and isinstance(error, EngineSilentError):
                    reading.flag_fell(engine, asked_at, clock)
                return ending
            if is_timed and pauses.has_paused():
                return None, None
            score_cp, mate, depth, seldepth, nodes, _ = thought
            if engine.program.white_scores and not turn:
                score_cp, mate = score_cp and -score_cp, mate and -mate
            if reading:
                reading.read(engine, move, elapsed_ms, clock, score_cp, mate)
            outcome = referee.play(move, elapsed_ms, score_cp, mate, depth)
            if outcome and len(moves) == len(rows):
                return outcome, Fault(outcome.termination, elapsed_ms, move)
            rows.append((elapsed_ms, clock.left_ms, score_cp, mate, depth, seldepth, nodes))
            if outcome:
                return outcome, None
            if engine.program.ponder:
                engine.ponder(referee, timeout_ms)

    def record(
        self, outcome: Outcome, fault: Fault | None, transcripts: tuple[Transcript, ...]
    ) -> GameRecord:
        columns = [column_of(values) for values in zip(*self._rows, strict=True)] or [()] * 7
        time_ms, clock_ms, score_cp, mate, depth, seldepth, nodes = columns
        wdl = None
        if self._probe and outcome.termination is Termination.TABLEBASE:
            wdl = self._probe(self._referee.board.to_python_chess())
        return GameRecord(
            *(
                tuple(self._referee.moves),
                time_ms,
                clock_ms,
                score_cp,
                mate,
                depth,
                seldepth,
                nodes,
            ),
            *(fault, transcripts),
            remarks=self._remarks(),
            wdl=wdl,
        )

    @property
    def plies(self) -> int:
        return len(self._rows)

    def glimpse(self) -> Glimpse:
        """Return the game as it stands, for another thread.

        It never holds up play, so a clock may be a move ahead.
        """
        order, referee, rows = self._order, self._referee, tuple(self._rows)
        turn = self._first_turn ^ bool(len(rows) % 2)
        return Glimpse(
            str(order.start.game),
            (order.white.entrant_id, order.black.entrant_id),
            (order.white.name, order.black.name),
            order.start.opening,
            tuple(referee.moves[: len(rows)]),
            rows,
            (referee.clocks[True].left_ms, referee.clocks[False].left_ms),
            _ms_since(self._asked_at),
            (self._thinking(True, turn), self._thinking(False, turn)),
        )

    def _thinking(self, colour: bool, turn: bool) -> Thinking | None:
        engine = self._engines[colour]
        if not (line := engine.line(colour == turn)):
            return None
        score_cp, mate, depth, *_ = line.thought
        if engine.program.white_scores and not colour:
            score_cp, mate = score_cp and -score_cp, mate and -mate
        return Thinking(score_cp, mate, depth, line.nps, line.pv.strip())

    def _without_a_move(
        self, error: Exception, elapsed_ms: int, timeout_ms: int
    ) -> tuple[Outcome, Fault]:
        if isinstance(error, EngineSilentError):
            silence = self._referee.silence()
            return silence, Fault(silence.termination, max(elapsed_ms, timeout_ms + 1))
        if isinstance(error, ClaimedError):
            outcome = self._referee.claim(str(error))
        else:
            code = self._engines[self._referee.board.turn].channel.child.process.returncode
            time.sleep(_SHUTDOWN_GRACE_S if system.may_be_shutdown(code or 0) else _CRASH_GRACE_S)
            outcome = self._referee.crash()
        return outcome, Fault(outcome.termination, elapsed_ms, str(error))

    def _remarks(self) -> tuple[str, ...]:
        plies = len(self._rows)
        remarks = self._reading.remarks[:plies] if self._reading else [""] * plies
        for player in self._players:
            for ply in player.plies if isinstance(player, BookPlayer) else ():
                remarks[ply] = BOOK_REMARK
        return tuple(remarks) if any(remarks) else ()


def _may_come_of_a_pause(fault: Fault) -> bool:
    return fault.termination in (Termination.TIME_FORFEIT, Termination.STALL)


def _ms_since(moment: float) -> int:
    return int((perf_counter() - moment) * 1000)
