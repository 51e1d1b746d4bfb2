"""How much later than under fastchess a match starts and ends, and how soon a test starts.

A shell in front of each engine notes when the first game's first `go` comes. The two engines differ
in an option, as a tuner's do. The test is of two commits whose builds are cached. Linux only.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import UTC, datetime
from pathlib import Path

from cuplog.domain.tournament.events import GameStarted
from cuplog.eventstore.reader import LogReader
from tests.benchmarks.measuring import compile_package
from tests.support.programs import CUPLOG, find

FLAGS = """-engine name=A option.Hash=8 -engine name=B option.Hash=16 -each cmd=./engine nodes=1
-rounds 1 -games 2 -maxmoves 1"""
ENGINE = """#!/bin/bash
exec {program} < <(while read -r line; do
    [[ $line == 'go nodes 1' ]] && echo $EPOCHREALTIME >> asked
    echo "$line"
done)
"""
# Each commit builds a program of the usual size, with a hash of its own.
MAKEFILE = "all:\n\tcp {program} $(EXE)\n\tcat note >> $(EXE)\n"


def timed(command, folder):
    """Seconds to the first `go`, and to the end."""
    (folder / "asked").unlink(missing_ok=True)
    started = time.time()
    subprocess.run([*command, *FLAGS.split()], cwd=folder, check=True, capture_output=True)
    ended = time.time()
    first = (folder / "asked").read_text(encoding="utf-8").split()[0]
    return float(first.replace(",", ".")) - started, ended - started


def seconds_to_a_tests_first_game(repeats):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        environment = os.environ | {"CUPLOG_HOME": str(folder / "home")}

        def run(*command):
            subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)

        (folder / "Makefile").write_text(MAKEFILE.format(program=find("stockfish")), "utf-8")
        run("git", "init")
        for tag in ("base", "new"):
            (folder / "note").write_text(tag, encoding="utf-8")
            run("git", "add", "Makefile", "note")
            run("git", "-c", "user.name=test", "-c", "user.email=test@test", "commit", "-m", tag)
            run("git", "tag", tag)
        samples = []
        for number in range(repeats + 1):
            log, started = folder / f"{number}.cuplog", datetime.now(UTC)
            run(*CUPLOG, "test", "new", "base", "--nodes", "1", "--games", "2", "--log", log)
            with LogReader(log) as opened:
                first = next(iter(opened.entries(only={GameStarted})))
            samples.append((first.time - started).total_seconds())
        return statistics.median(samples[1:])  # the first run has built them


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fastchess", type=Path, help="the peer's program")
    parser.add_argument("--also", type=Path, help="another release's cuplog-fastchess")
    parser.add_argument("--repeats", type=int, default=21)
    parser.add_argument("--tests", type=int, default=5, help="runs of `cuplog test`")
    options = parser.parse_args()
    compile_package()
    ours = Path(sys.executable).with_name("cuplog-fastchess")
    commands = {
        "fastchess": [options.fastchess.resolve()],
        "cuplog": [ours],
        "cuplog --no-log": [ours, "--no-log"],
    } | ({"the other release": [options.also.resolve()]} if options.also else {})
    samples = {name: [] for name in commands}
    for _ in range(options.repeats):
        for name, command in commands.items():
            with tempfile.TemporaryDirectory() as folder:
                engine = Path(folder, "engine")
                engine.write_text(ENGINE.format(program=find("stockfish")), encoding="utf-8")
                engine.chmod(0o755)
                samples[name].append(timed(command, Path(folder)))
    for name, runs in samples.items():
        start, end = map(statistics.median, zip(*runs, strict=True))
        print(f"{name}: the first go after {start:.3f} s, the end after {end:.3f} s")
    if options.tests:
        print(f"test: the first game after {seconds_to_a_tests_first_game(options.tests):.2f} s")


if __name__ == "__main__":
    main()
