"""The UCI driver."""

import re
from time import perf_counter

from cuplog.adapters.engines.channel import (
    Channel,
    EngineDiedError,
    EngineError,
    EngineSilentError,
)
from cuplog.adapters.engines.fingerprints import fingerprint
from cuplog.adapters.engines.options import parse_declaration, settle_options
from cuplog.adapters.engines.uci_info import NO_THOUGHT, Thought, last_thought
from cuplog.domain.entrants import Program
from cuplog.domain.games import Opening
from cuplog.domain.limits import Limits, seconds_text
from cuplog.domain.referee import Referee

_BESTMOVE = re.compile(rb"^[ \t\r]*bestmove(?:[ \t]+(\S{1,32})[^\n]*|[ \t\r]*)\n", re.MULTILINE)
_MAX_OUTPUT_BYTES = 65536


class UciEngine:
    """`lacking` holds the shared options that the engine does not have."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.channel = Channel(program)
        self.lacking: list[str] = []
        self._position = ""
        self._plies_told = 0
        self._separator = ""
        self._limits = Limits()
        self._fixed_limits = ""

    def introduce(self, timeout_ms: int) -> None:
        """Learn the engine's id and options, and set those that the program asks for."""
        lines = self._ask("uci\n", "uciok", timeout_ms, keep=(b"id ", b"option "))
        declared = list(filter(None, map(parse_declaration, lines)))
        settings, self.lacking = settle_options(self.program.options, declared)
        self._values = {option.name.casefold(): option.default for option in declared}
        self._values |= {option.name.casefold(): value for option, value in settings}
        names = [line.split(None, 2)[-1] for line in lines if line.split()[:2] == ["id", "name"]]
        self.fingerprint = fingerprint(
            self.program,
            names[-1][:200] if names else "",
            [(option.name, value) for option, value in settings],
        )
        for option, value in settings:
            ending = "" if option.type == "button" else f" value {value}"
            deadline = perf_counter() + timeout_ms / 1000
            self.channel.send(f"setoption name {option.name}{ending}\n", deadline)

    def number(self, option: str) -> int | None:
        """The value in force of a numeric option, named in small letters."""
        value = self._values.get(option, "")
        return int(value) if value.isdecimal() else None

    def new_game(self, opening: Opening, limits: Limits, timeout_ms: int) -> None:
        self._ask("ucinewgame\nisready\n", "readyok", timeout_ms)
        self._position = f"position fen {opening.fen}" if opening.fen else "position startpos"
        self._separator = " " if opening.moves else " moves "
        if opening.moves:
            self._position += f" moves {opening.moves}"
        self._plies_told = 0
        self._limits = limits
        fixed = {"movetime": limits.move_time_ms, "depth": limits.depth, "nodes": limits.nodes}
        self._fixed_limits = "".join(f" {word} {value}" for word, value in fixed.items() if value)

    def search(self, referee: Referee, timeout_ms: int) -> tuple[str, int, Thought]:
        """Return the move, the milliseconds from `go` to `bestmove`, and the score."""
        moves = referee.moves
        if moves:
            self._position += f"{self._separator}{' '.join(moves[self._plies_told :])}"
            self._plies_told, self._separator = len(moves), " "
        clocks = self._clocks(referee) if self._limits.time_control else ""
        request = f"{self._position}\ngo{clocks}{self._fixed_limits}\n"

        channel, output, thought = self.channel, b"", NO_THOUGHT
        asked_at = perf_counter()
        # Clocks count whole milliseconds, so an answer is late only from the next one on.
        deadline = asked_at + (timeout_ms + 1) / 1000
        channel.send(request, deadline)
        while True:
            output += channel.receive(deadline)
            at = output.find(b"bestmove")
            if at >= 0 and (found := _BESTMOVE.search(output, output.rfind(b"\n", 0, at) + 1)):
                break
            if len(output) > _MAX_OUTPUT_BYTES:
                end = output.rfind(b"\n") + 1
                thought = last_thought(output, end, thought)
                output = output[end : end + 4096]
        # Stamped on arrival: parsing is our time, not the engine's.
        elapsed_ms = max(0, int((channel.child.read_at - asked_at) * 1000))
        move = (found[1] or b"").decode("latin-1")
        return move, elapsed_ms, last_thought(output, found.start(), thought)

    def quit(self) -> None:
        self.channel.close("quit\n")

    def _clocks(self, referee: Referee) -> str:
        board = referee.board
        own = referee.clocks[board.turn]
        # An opponent without a clock is shown with the mover's: engines expect both.
        black, white = (clock if clock.control else own for clock in referee.clocks)
        # Never 0, which engines read as "no clock".
        text = f" wtime {max(1, white.left_ms or 0)} btime {max(1, black.left_ms or 0)}"
        if white.increment_ms or black.increment_ms:
            text += f" winc {white.increment_ms} binc {black.increment_ms}"
        if moves := own.moves_to_go(board.fullmove_number):
            text += f" movestogo {moves}"
        return text

    def _ask(
        self, lines: str, answer: str, timeout_ms: int, keep: tuple[bytes, ...] = ()
    ) -> list[str]:
        deadline = perf_counter() + timeout_ms / 1000
        try:
            self.channel.send(lines, deadline)
            return self.channel.lines_until(answer.encode(), deadline, keep)
        except EngineSilentError as error:
            raise EngineError(
                f'{self.program.command} did not say "{answer}" within '
                f"{seconds_text(timeout_ms)} s (startup_timeout)"
            ) from error
        except EngineDiedError as error:
            last_words = "".join(
                f": {line[:200]}" for line in self.channel.stderr().splitlines()[-1:]
            )
            raise EngineError(
                f'{self.program.command} ended before it said "{answer}" ({error}){last_words}'
            ) from error
