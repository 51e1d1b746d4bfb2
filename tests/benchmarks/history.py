"""`cuplog history` of a folder with many tests: the first time, again, and after one more.

It counts CPU time, which Windows does not report for a child.
"""

import argparse
import os
import shutil
import statistics
import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks.measuring import compile_package, cpu_seconds
from tests.support.programs import CUPLOG, find


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tests", type=int, default=1000)
    options = parser.parse_args()
    compile_package()
    with tempfile.TemporaryDirectory() as name, tempfile.TemporaryDirectory() as home:
        os.environ["CUPLOG_HOME"] = home
        folder, engine = Path(name), str(find("stockfish"))
        first, command = folder / "0.cuplog", [*CUPLOG, "history", folder]
        flags = ["--nodes", "1", "--games", "4", "--note", "a patch", "--log", first]
        subprocess.run([*CUPLOG, "test", engine, engine, *flags], check=True, capture_output=True)
        for number in range(1, options.tests):
            shutil.copy(first, folder / f"{number}.cuplog")
        print(f"{options.tests:,} tests, the first time: {cpu_seconds(command):.2f} s")
        print(f"again: {statistics.median(cpu_seconds(command) for _ in range(3)):.2f} s")
        shutil.copy(first, folder / "another.cuplog")
        print(f"after one more test: {cpu_seconds(command):.2f} s")


if __name__ == "__main__":
    main()
