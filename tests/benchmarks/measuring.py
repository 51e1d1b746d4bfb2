"""Time and memory of a command."""

import compileall
import re
import subprocess
import time

import psutil

from tests.support.programs import ROOT


def compile_package():
    """As in an installed copy, whatever PYTHONDONTWRITEBYTECODE says."""
    compileall.compile_dir(ROOT, rx=re.compile(r"/\."), quiet=2)


def measured(command, **options):
    """Wall seconds, and the peak of the process's own resident megabytes."""
    started, peak = time.perf_counter(), 0
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with psutil.Popen(list(map(str, command)), **quiet | options) as process:
        while process.poll() is None:
            peak = max(peak, process.memory_info().rss)
            time.sleep(0.002)
    assert process.returncode == 0, command
    return time.perf_counter() - started, peak / 1e6
