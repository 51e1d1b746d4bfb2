"""Processes and pipes on Windows.

Each engine runs in a job object that kills its members when its last handle closes. The slot
holds that handle, so however the slot ends, no engine or child of one is left. Pipes cannot be
polled here, so a thread serves each.
"""

import ctypes
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from ctypes import wintypes
from queue import Empty, Queue, SimpleQueue
from time import perf_counter
from typing import IO

assert sys.platform == "win32"

STOP_SIGNALS = (signal.SIGTERM, signal.SIGBREAK)
_PIPE = subprocess.PIPE
_CREATE_SUSPENDED = 0x4
_KILL_ON_JOB_CLOSE = 0x2000
_DIE_ON_UNHANDLED_EXCEPTION = 0x400  # or a crashed engine would wait behind a dialog box
_EXTENDED_LIMIT_INFORMATION = 9
_SET_QUOTA_AND_TERMINATE = 0x101
# STATUS_CONTROL_C_EXIT, DBG_TERMINATE_PROCESS and STATUS_DLL_INIT_FAILED_LOGOFF
_SHUTDOWN_CODES = (0xC000013A, 0x40010004, 0xC000026B)

_kernel32 = ctypes.WinDLL("kernel32", use_last_error=True)
_kernel32.CreateJobObjectW.restype = wintypes.HANDLE
_kernel32.OpenProcess.restype = wintypes.HANDLE


class _JobLimits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the fields that stay zero lumped together."""

    _fields_ = (
        ("time_limits", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("process_limit", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("io_counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


def _checked(result: int | None) -> int:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


def _job_for(pid: int) -> wintypes.HANDLE:
    job = wintypes.HANDLE(_checked(_kernel32.CreateJobObjectW(None, None)))
    limits = _JobLimits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
    _checked(
        _kernel32.SetInformationJobObject(
            job, _EXTENDED_LIMIT_INFORMATION, ctypes.byref(limits), ctypes.sizeof(limits)
        )
    )
    process = wintypes.HANDLE(_checked(_kernel32.OpenProcess(_SET_QUOTA_AND_TERMINATE, 0, pid)))
    try:
        _checked(_kernel32.AssignProcessToJobObject(job, process))
    finally:
        _kernel32.CloseHandle(process)
    return job


class Child:
    """An engine's process. `read_at` is when the latest output arrived."""

    def __init__(self, argv: Sequence[str], directory: str) -> None:
        import psutil

        # Suspended until it is in its job, so that no child of it can start outside.
        self.process = subprocess.Popen(
            argv,
            cwd=directory,
            stdin=_PIPE,
            stdout=_PIPE,
            stderr=_PIPE,
            bufsize=0,
            creationflags=_CREATE_SUSPENDED,
        )
        try:
            self._job: wintypes.HANDLE | None = _job_for(self.process.pid)
            psutil.Process(self.process.pid).resume()
        except (OSError, psutil.Error) as error:
            self.process.kill()
            raise OSError(0, f"it could not be put in a job object: {error}") from error
        self.read_at = 0.0
        self._is_closed = False
        self._output: Queue[tuple[float, bytes]] = Queue(maxsize=256)
        self._input: SimpleQueue[bytes] = SimpleQueue()
        for pump, pipe in ((self._read, self.process.stdout), (self._write, self.process.stdin)):
            threading.Thread(target=pump, args=(pipe,), daemon=True).start()

    def write(self, data: bytes, deadline: float) -> None:
        """Never waits: an engine that does not read shows as one that does not answer."""
        self._input.put(data)

    def read(self, timeout_s: float) -> bytes | None:
        """None if nothing came in time; empty at the end of the output."""
        try:
            self.read_at, data = self._output.get(timeout=timeout_s)
        except Empty:
            return None
        return data

    def kill_tree(self) -> None:
        job, self._job = self._job, None
        if job:
            _kernel32.TerminateJobObject(job, 1)
            _kernel32.CloseHandle(job)

    def close_pipes(self) -> None:
        self._is_closed = True
        self._input.put(b"")
        while self.read(0):  # frees the reading thread, should its queue be full
            pass

    def _read(self, pipe: IO[bytes]) -> None:
        with pipe, suppress(OSError):
            while not self._is_closed and (data := os.read(pipe.fileno(), 65536)):
                self._output.put((perf_counter(), data))
        if not self._is_closed:
            self._output.put((perf_counter(), b""))

    def _write(self, pipe: IO[bytes]) -> None:
        with suppress(OSError), pipe:
            while data := self._input.get():
                while data:
                    data = data[pipe.write(data) :]


def describe_exit(code: int) -> str:
    return f"exit code 0x{code:08X}" if code > 0xFFFF else f"exit code {code}"


def may_be_shutdown(code: int) -> bool:
    return code in _SHUTDOWN_CODES


def start_slot(argv: Sequence[str]) -> "subprocess.Popen[bytes]":
    """On a hidden console of its own, so that Ctrl-C reaches neither it nor its engines."""
    return subprocess.Popen(
        argv, stdin=_PIPE, stdout=_PIPE, creationflags=subprocess.CREATE_NO_WINDOW
    )


def end_slot(slot: "subprocess.Popen[bytes]") -> None:
    """Kill the slot. Its engines' jobs close with it."""
    slot.kill()
    slot.wait()
