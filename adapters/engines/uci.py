"""The UCI driver."""

import re
from contextlib import suppress
from time import perf_counter

from cuplog.adapters.engines.channel import EngineError
from cuplog.adapters.engines.driver import Driver
from cuplog.adapters.engines.options import Declared, parse_declaration
from cuplog.adapters.engines.uci_info import NO_THOUGHT, Line, Thought, last_line, last_thought
from cuplog.domain.game.outcome import Outcome
from cuplog.domain.game.referee import Referee
from cuplog.domain.game.search_limits import Limits
from cuplog.domain.game.terms import Opening
from cuplog.domain.input_limits import MAX_SEARCH_LINE_BYTES
from cuplog.domain.rules.entrants import Program

_BESTMOVE = re.compile(rb"^[ \t\r]*bestmove(?:[ \t]+(\S{1,32})[^\n]*|[ \t\r]*)\n", re.MULTILINE)
_PONDER = re.compile(rb"bestmove\s+\S+\s+ponder\s+(\w{4,5})\b")
_STOP_WITHIN_S = 5.0
# An engine may answer each, and would stop reading once its answers have filled the pipe.
_OPTIONS_AT_ONCE = 50
_IF_XBOARD = '. An xboard engine needs protocol = "xboard" (in `match`, proto=xboard)'


class UciEngine(Driver):
    def __init__(self, program: Program) -> None:
        super().__init__(program)
        self._position = ""
        self._plies_told = 0
        self._separator = ""
        self._limits = Limits()
        self._fixed_limits = ""
        self._pondering_on: str | None = None

    def introduce(self, timeout_ms: int) -> None:
        with self._awaiting("uciok", timeout_ms, _IF_XBOARD) as deadline:
            self.channel.send(f"{self._init_lines}uci\n", deadline)
            lines = self.channel.lines_until("uciok", deadline, keep=("id ", "option "))
            names = [
                line.split(None, 2)[-1] for line in lines if line.split()[:2] == ["id", "name"]
            ]
            declared = list(filter(None, map(parse_declaration, lines)))
            settings = self._settle("".join(names[-1:]), declared)
            if self.program.ponder:
                settings += [(each, "true") for each in declared if each.name.lower() == "ponder"]
            for option, value in settings:
                self.channel.send(_setoption(option, value), deadline)

    def _send_options(self, settings: list[tuple[Declared, str]], timeout_ms: int) -> None:
        with self._awaiting("readyok", timeout_ms) as deadline:
            for at in range(0, len(settings), _OPTIONS_AT_ONCE):
                lines = "".join(_setoption(*each) for each in settings[at : at + _OPTIONS_AT_ONCE])
                self.channel.send(f"{lines}isready\n", deadline)
                self.channel.lines_until("readyok", deadline)

    def new_game(self, opening: Opening, limits: Limits, timeout_ms: int) -> None:
        with self._awaiting("readyok", timeout_ms) as deadline:
            self.channel.send("ucinewgame\nisready\n", deadline)
            self.channel.lines_until("readyok", deadline)
        self._position = f"position fen {opening.fen}" if opening.fen else "position startpos"
        self._separator = " " if opening.moves else " moves "
        if opening.moves:
            self._position += f" moves {opening.moves}"
        self._plies_told = 0
        self._limits = limits
        fixed = {"movetime": limits.move_time_ms, "depth": limits.depth, "nodes": limits.nodes}
        self._fixed_limits = "".join(f" {word} {value}" for word, value in fixed.items() if value)

    def search(self, referee: Referee, timeout_ms: int) -> tuple[str, int, Thought]:
        self._catch_up(referee.moves)
        clocks = self._clocks(referee, 0) if self._limits.time_control else ""
        request, spent_s = f"{self._position}\ngo{clocks}{self._fixed_limits}\n", 0.0
        if self._pondering_on and self._position.endswith(f" {self._pondering_on}"):
            request, self._pondering_on = "ponderhit\n", None
        elif self._pondering_on:
            # Leaving a wrong guess is the engine's work, so it is on the engine's clock.
            spent_s = self._stop_pondering((timeout_ms + 1) / 1000)

        asked_at = perf_counter() - spent_s
        # Clocks count whole milliseconds, so an answer is late only from the next one on.
        deadline = asked_at + (timeout_ms + 1) / 1000
        self.channel.send(request, deadline)
        move, thought = self._best_move(deadline, referee.counts_bounds)
        # Stamped on arrival: parsing is our time, not the engine's.
        spent_s = self.channel.source.read_at - asked_at
        return move, int(spent_s * 1000) if spent_s > 0 else 0, thought

    def line(self, is_searching: bool) -> Line | None:
        if not is_searching:
            return last_line(self.output)
        output = self.channel.latest_output()
        return None if b"bestmove" in output else last_line(output)

    def ponder(self, referee: Referee, timeout_ms: int) -> None:
        guess, board = _PONDER.search(self.output), referee.board.to_python_chess()
        try:
            move = board.push_uci(guess[1].decode() if guess else "")
        except ValueError:
            return
        if move and any(board.generate_legal_moves()):
            self._catch_up(referee.moves)
            self._pondering_on = move.uci()
            clocks = self._clocks(referee, 1) if self._limits.time_control else ""
            request = f"{self._position} {move}\ngo ponder{clocks}{self._fixed_limits}\n"
            with suppress(EngineError):  # it will show at its next turn
                self.channel.send(request, perf_counter() + timeout_ms / 1000)

    def end_game(self, outcome: Outcome) -> None:
        if self._pondering_on:
            try:
                self._stop_pondering(_STOP_WITHIN_S)
            except EngineError:
                self.is_reusable = False

    def _catch_up(self, moves: list[str]) -> None:
        if len(moves) > self._plies_told:
            self._position += f"{self._separator}{' '.join(moves[self._plies_told :])}"
            self._plies_told, self._separator = len(moves), " "

    def _stop_pondering(self, timeout_s: float) -> float:
        """Stop pondering, and return the seconds that this took."""
        self._pondering_on, asked_at = None, perf_counter()
        self.channel.send("stop\n", asked_at + timeout_s)
        self._best_move(asked_at + timeout_s, False)
        return max(0.0, self.channel.source.read_at - asked_at)

    def _best_move(self, deadline: float, bounds_count: bool) -> tuple[str, Thought]:
        receive, output, thought = self.channel.receive, b"", NO_THOUGHT
        while True:
            output += receive(deadline)
            at = output.find(b"bestmove")
            if at >= 0 and (found := _BESTMOVE.search(output, output.rfind(b"\n", 0, at) + 1)):
                break
            if len(output) > MAX_SEARCH_LINE_BYTES:
                end = output.rfind(b"\n") + 1
                thought = last_thought(output, end, thought, bounds_count)
                output = output[end : end + 4096]
        self.output = output
        move = (found[1] or b"").decode("latin-1")
        return move, last_thought(output, found.start(), thought, bounds_count)

    def _clocks(self, referee: Referee, plies_ahead: int) -> str:
        own = referee.clocks[referee.board.turn ^ plies_ahead]
        # An opponent without a clock is shown with the mover's: engines expect both.
        black, white = (clock if clock.control else own for clock in referee.clocks)
        # Never 0, which engines read as "no clock".
        text = f" wtime {max(1, white.left_ms or 0)} btime {max(1, black.left_ms or 0)}"
        if white.increment_ms or black.increment_ms:
            text += f" winc {white.increment_ms} binc {black.increment_ms}"
        if moves := own.moves_to_go(referee.move_number(plies_ahead)):
            text += f" movestogo {moves}"
        return text


def _setoption(option: Declared, value: str) -> str:
    ending = "" if option.type == "button" else f" value {value}"
    return f"setoption name {option.name}{ending}\n"
