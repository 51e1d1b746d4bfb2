"""Talking to one engine process: a deadline on every wait, and bounded memory."""

import subprocess
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from itertools import takewhile
from time import perf_counter
from typing import IO, cast

from cuplog.adapters.engines.pump import Pump
from cuplog.adapters.engines.system import system
from cuplog.domain.input_limits import MAX_ENGINE_LINE_BYTES, MAX_ENGINE_OPTIONS
from cuplog.domain.rules.entrants import Program

_MAX_LINE_BYTES = 65536
_TAIL_LINES = 40
_TAIL_BYTES = 8192
_LOOK_UP_EVERY_S = 0.5

# Held while an engine starts, so that `kill_all` cannot miss one.
_starting = threading.RLock()
_live: set["Channel"] = set()


class EngineError(Exception):
    """The engine cannot be used. Each argument is one cause."""

    def __str__(self) -> str:
        return "; ".join(self.args)


class EngineSilentError(EngineError):
    pass


class EngineDiedError(EngineError):
    pass


class Stream(Enum):
    INPUT = auto()
    OUTPUT = auto()
    ERRORS = auto()
    # What a slot has to say about the engine.
    NOTES = auto()


# It is given the bytes as they pass, and no bytes at the end of the engine.
Tap = Callable[[Stream, bytes], None]


class _TappedDialogue(deque[bytes | str]):
    """A dialogue that also feeds a tap, so that a channel without one never has to check for it."""

    def __init__(self, tap: Tap) -> None:
        super().__init__(maxlen=2 * _TAIL_LINES)
        self._tap = tap

    def append(self, part: bytes | str) -> None:
        super().append(part)
        if isinstance(part, str):
            self._tap(Stream.INPUT, part.encode())
        else:
            self._tap(Stream.OUTPUT, part)


def kill_all() -> None:
    """Kill every engine of this process and let no other thread start one. For use at exit."""
    _starting.acquire()
    for channel in list(_live):
        channel.child.kill_tree()


class Channel:
    """The pipes to one engine process. Deadlines are `perf_counter` times."""

    def __init__(self, program: Program) -> None:
        with _starting:
            try:
                self.child = system.Child([program.command, *program.args], program.directory)
            except OSError as error:
                path = error.filename or program.command
                raise EngineError(f"cannot start {path}: {error.strerror}") from error
            _live.add(self)
        self.source = Pump(self.child) if program.ponder else self.child
        self._unread, self._is_leaving = b"", False
        self._dialogue: deque[bytes | str] = deque(maxlen=2 * _TAIL_LINES)
        self._stderr = b""
        self._tap: Tap | None = None
        self._tapping = threading.Lock()
        self._drainer = threading.Thread(
            target=self._drain, args=(self.child.process.stderr,), daemon=True
        )
        self._drainer.start()

    def listen(self, tap: Tap) -> None:
        """Pass the engine's input and output to a tap. Call this before anything is sent."""
        self._dialogue = _TappedDialogue(tap)
        with self._tapping:
            self._tap = tap
            if self._stderr:
                tap(Stream.ERRORS, self._stderr)

    def note(self, line: str) -> None:
        if self._tap:
            self._tap(Stream.NOTES, f"{line}\n".encode(errors="replace"))

    def send(self, lines: str, deadline: float) -> None:
        """Send text to the engine. `lines` must end with a newline."""
        self._dialogue.append(lines)
        try:
            self.child.write(lines.encode(), deadline)
        except TimeoutError:
            raise EngineSilentError("it does not read its input") from None
        except OSError:
            # It is gone. Its last words and the end of its output are still to be read.
            return

    def receive(self, deadline: float) -> bytes:
        """Return the next output, which need not be whole lines."""
        while (left_s := deadline - perf_counter()) > 0:
            data = self.source.read(left_s if left_s < _LOOK_UP_EVERY_S else _LOOK_UP_EVERY_S)
            if data:
                self._dialogue.append(data)
                return data
            # A child of a dead engine can keep the pipe open.
            if data is not None or self.child.process.poll():
                raise EngineDiedError(self._cause_of_death())
        if self.child.process.poll() is not None:
            raise EngineDiedError(self._cause_of_death())
        raise EngineSilentError("it did not answer in time")

    def whole_lines(self, deadline: float) -> list[str]:
        """The lines that the next output completes, stripped; perhaps none."""
        unread = self._unread[-_MAX_LINE_BYTES:] + self.receive(deadline)
        *lines, self._unread = unread.split(b"\n")
        return [
            _text(line[:MAX_ENGINE_LINE_BYTES]).strip().removeprefix("\ufeff") for line in lines
        ]

    def lines_until(self, word: str, deadline: float, keep: tuple[str, ...] = ()) -> list[str]:
        """Read up to the line that is `word`, and return those before it that start with `keep`."""
        kept: deque[str] = deque(maxlen=MAX_ENGINE_OPTIONS)
        while True:
            for line in self.whole_lines(deadline):
                if line == word:
                    self._unread = b""
                    return list(kept)
                if line.startswith(keep):
                    kept.append(line)

    def dialogue(self) -> str:
        """The last lines, marked `>` to the engine and `<` from it."""
        lines: list[str] = []
        heard = b""
        for part in (*self._dialogue, ""):
            if isinstance(part, bytes):
                heard = (heard + part)[-_TAIL_BYTES:]
                continue
            lines += [f"< {line}" for line in _text(heard).splitlines()]
            lines += [f"> {line}" for line in part.splitlines()]
            heard = b""
        return "\n".join(lines[-_TAIL_LINES:])[-_TAIL_BYTES:]

    def latest_output(self) -> bytes:
        """The end of what was heard since something was last sent. For another thread too."""
        parts = takewhile(lambda part: isinstance(part, bytes), reversed(tuple(self._dialogue)))
        return b"".join(cast(list[bytes], list(parts))[::-1])[-_TAIL_BYTES:]

    def stderr(self) -> str:
        return "\n".join(_text(self._stderr).splitlines()[-_TAIL_LINES:])

    def close(self, farewell: str = "", patience_s: float = 1.0) -> None:
        """Ask the engine to leave, if there is a word for that, then kill what is left of it."""
        if farewell:
            deadline, self._is_leaving = perf_counter() + patience_s, True
            with suppress(EngineError):
                self.send(farewell, deadline)
                while True:
                    self.receive(deadline)
        self.child.kill_tree()
        with suppress(subprocess.TimeoutExpired):
            self.child.process.wait(10)
        if isinstance(self.source, Pump):
            self.source.stop()
        if self._tap:
            self._drainer.join(0.5)
            for stream in Stream:
                self._tap(stream, b"")
        self.child.close_pipes()
        _live.discard(self)

    def _cause_of_death(self) -> str:
        # The end of stderr comes with the end of the process, and sooner than `wait` would notice.
        # But a wrapper's child may keep stderr open, and a farewell need not wait for that.
        if not self._is_leaving:
            self._drainer.join(0.5)
        try:
            return system.describe_exit(self.child.process.wait(1))
        except subprocess.TimeoutExpired:
            return "it closed its output"

    def _drain(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := pipe.read(65536):
                with self._tapping:
                    self._stderr = (self._stderr + data)[-_TAIL_BYTES:]
                    if self._tap:
                        self._tap(Stream.ERRORS, data)


def _text(data: bytes) -> str:
    """Decode UTF-8, or else cp1252. An id is part of a fingerprint, so no library may guess."""
    try:
        return data.decode()
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")
