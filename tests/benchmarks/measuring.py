"""Time and memory of a command. Not for Windows, which does not count a child's CPU."""

import compileall
import re
import resource
import subprocess
import tempfile
import threading
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

from tests.support.programs import ROOT

LOOK_EVERY_S = 0.05


class Cost(NamedTuple):
    """The CPU and the peak of resident memory are those of a process with all its children."""

    wall_s: float
    cpu_s: float
    megabytes: float


def compile_package():
    """As in an installed copy, whatever PYTHONDONTWRITEBYTECODE says."""
    compileall.compile_dir(ROOT, rx=re.compile(r"/\."), quiet=2)


def cpu_seconds(command):
    return cost_of(command).cpu_s


def cost_of(command, until=None, **options):
    """Run a command to its end, or stop it once `until(process)` has returned."""
    has_ended, peak = threading.Event(), 0

    def watch_memory():
        nonlocal peak
        while not has_ended.wait(LOOK_EVERY_S):
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))

    with tempfile.TemporaryFile() as errors:
        options = {"stdout": subprocess.DEVNULL, "stderr": errors} | options
        started, before = time.perf_counter(), _cpu_of_children()
        with psutil.Popen(list(map(str, command)), **options) as process:
            threading.Thread(target=watch_memory, daemon=True).start()
            try:
                until(process) if until else process.communicate()
                wall_s = time.perf_counter() - started
            finally:
                has_ended.set()
                if process.poll() is None:
                    process.kill()
        errors.seek(0)
        assert until or process.returncode == 0, (command, errors.read()[-2000:])
    return Cost(wall_s, _cpu_of_children() - before, peak / 1e6)


def _cpu_of_children():
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime
