"""Every command and its `cuplog.api` twin, on a small and a large input, beside its peer.

It prints a Markdown table. Each figure is of one whole process, on a fresh copy of its input
without snapshots or caches. "First use" also has nothing compiled by numba.
The inputs stay in FOLDER for the next time.
"""

import argparse
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import httpx

from cuplog.cli.catalogue import COMMANDS
from tests.benchmarks.command_inputs import SIZES, STOCKFISH, broadcast_replies, make_inputs
from tests.benchmarks.measuring import Cost, compile_package, cost_of
from tests.support.cups import wait_for
from tests.support.lichess import stand_in
from tests.support.programs import CUPLOG, find


class Row(NamedTuple):
    """A command's line, its twin's code and its peer's line. They may name a `Size`'s fields."""

    name: str
    line: str
    twin: str = ""
    peer: str = ""


LOG = "api.open_log('league.cuplog')"
MATCH = (
    "-engine name=A nodes=100 -engine name=B nodes=120 -each cmd={stockfish} option.Hash=1 "
    "-openings file=carlsen.pgn format=pgn plies=8 -games 1 -rounds {short_games} -concurrency 2"
)
REWRITE = "{pgn_extract} -s -o out.pgn league.pgn"
ORDO = "{ordo} -q -a 0 -W -D -s 100 -p league.pgn -c out.csv"

ROWS = [
    Row("completion", "completion bash", "pass"),
    Row("demo", "demo out"),
    Row("init", "init out --preset cup32 --roster roster.txt"),
    Row(
        "openings",
        "openings carlsen.pgn --player Carlsen -o out",
        peer="{pgn_extract} -s -o out.pgn carlsen.pgn",
    ),
    Row("check", "check league.toml"),
    Row("run, when it is over", "run league.toml", "api.run('league.toml')"),
    Row("pause", "pause live.cuplog"),
    Row("resume", "resume live.cuplog"),
    Row("stop", "stop live.cuplog"),
    Row("rule", "rule league.cuplog annul E1 --reason Why"),
    Row(
        "pair",
        "pair swiss.trf --system dutch",
        "api.pair('swiss.trf', 'dutch')",
        "{bbp} --dutch swiss.trf -p",
    ),
    Row("standings", "standings league.cuplog", f"{LOG}.standings()"),
    Row("standings --at", "standings league.cuplog --at 999", f"{LOG}.at(999).standings()"),
    Row("bracket", "bracket league.cuplog", f"{LOG}.bracket()"),
    Row("stats", "stats league.cuplog", f"{LOG}.stats()"),
    Row("replay", "replay league.cuplog 9.1.1"),
    Row("ratings of PGN", "ratings league.pgn", "api.ratings(['league.pgn'])", ORDO),
    Row("ratings of a log", "ratings league.cuplog", "api.ratings(['league.cuplog'])", ORDO),
    Row("serve", "serve league.cuplog --port 0"),
    Row("report", "report league.cuplog -o out.html"),
    Row("publish", "publish league.cuplog -o out", "api.publish(['league.cuplog'], 'out')"),
    Row("export --pgn", "export league.cuplog --pgn out.pgn", f"count({LOG}.games())", REWRITE),
    Row("export --moves", "export league.cuplog --moves out.csv", f"count({LOG}.moves())"),
    Row(
        "export --fens",
        "export league.cuplog --fens out.txt",
        f"count({LOG}.positions())",
        "{pgn_extract} -s -Wepd -o out.epd league.pgn",
    ),
    Row("export --csv", "export league.cuplog --table games --csv out.csv"),
    Row("export --forum", "export league.cuplog --forum out.txt"),
    Row("export --log", "export league.cuplog --log out.cuplog"),
    Row("probe", "probe {stockfish}", "api.probe('{stockfish}')"),
    Row(
        "test",
        "test {stockfish} {stockfish} --nodes 100 --option Hash=1 --games {short_games}",
        "api.test('{stockfish}', '{stockfish}', nodes=100, options=dict(Hash=1), "
        "games={short_games})",
    ),
    Row(
        "speed --seconds 2",
        "speed {stockfish} {stockfish} --seconds 2",
        "api.speed('{stockfish}', '{stockfish}', seconds=2)",
    ),
    Row("history", "history tests", "api.history('tests')"),
    Row("match", f"match {MATCH}", peer="{fastchess} " + MATCH),
    Row("elo --wdl", "elo --wdl 120 300 80", "api.elo(wins=120, draws=300, losses=80)"),
    Row("elo of PGN", "elo league.pgn --between E1 E2"),
    Row("plan", "plan --sprt 0 5"),
    Row("simulate", "simulate --runs {tests}0"),
    Row("import", "import league.pgn --log out.cuplog", peer=REWRITE),
    Row("broadcast", "broadcast {broadcast} --no-fide --server {lichess} -o out"),
    Row("correct", "correct imported.cuplog 17 0-1ff --reason Why"),
    Row(
        "forecast of engines",
        "forecast league.cuplog --from-round 3",
        f"{LOG}.forecast(from_round=3)",
    ),
    Row(
        "forecast of people",
        "forecast people.pgn.gz --from-round 3",
        "api.forecast('people.pgn.gz', from_round=3)",
    ),
    Row(
        "forecast of a Swiss",
        "forecast swiss.pgn.gz --swiss {swiss_rounds} --from-round 6",
        "api.forecast('swiss.pgn.gz', swiss={swiss_rounds}, from_round=6)",
    ),
    Row("story", "story people.pgn.gz --round 3", "api.story('people.pgn.gz', round=3)"),
    Row("evaluate", "evaluate people.pgn.gz"),
    Row("tune --trials 5", "tune people.pgn.gz --trials 5"),
    Row("audit", "audit league.cuplog", f"assert {LOG}.audit().ok"),
    Row("events", "events league.cuplog"),
    Row("recover", "recover league.cuplog -o out.cuplog"),
]
STEERING = {"pause", "resume", "stop"}
TWIN = "from cuplog import api\ncount = lambda rows: sum(1 for _ in rows)\n"
HEADINGS = ["First use", "Small", "Large", "MB", "API, small", "API, large", "Peer, large"]


class Bench:
    """Runs one thing at a time in a work folder, which is where its inputs were made."""

    def __init__(self, folder, names):
        self._folder, self._work, self._names = folder, folder / "work", names

    def prepare(self):
        for name, size in SIZES.items():
            if not (self._folder / name).exists():
                shutil.rmtree(self._work, ignore_errors=True)
                self._work.mkdir(parents=True)
                make_inputs(self._work, size)
                self._work.rename(self._folder / name)

    def command(self, row, size, **environment):
        words = [*CUPLOG, *shlex.split(self._filled(row.line, size))]
        options = self._fresh(size, environment)
        if row.name == "serve":
            return _until_served(words, options)
        if row.name in STEERING:
            with self._runner(options):
                return cost_of(words, **options)
        return cost_of(words, **options)

    def first_use(self, row):
        with tempfile.TemporaryDirectory() as empty:
            return self.command(row, "small", NUMBA_CACHE_DIR=empty)

    def twin(self, row, size):
        if not row.twin:
            return None
        code = TWIN + self._filled(row.twin, size)
        return cost_of([sys.executable, "-P", "-c", code], **self._fresh(size, {}))

    def peer(self, row):
        if not row.peer or self._filled(row.peer, "large").startswith("None"):
            return None
        return cost_of(shlex.split(self._filled(row.peer, "large")), **self._fresh("large", {}))

    def _filled(self, text, size):
        return text.format(**self._names, **SIZES[size]._asdict())

    def _fresh(self, size, environment):
        shutil.rmtree(self._work, ignore_errors=True)
        shutil.copytree(self._folder / size, self._work, ignore=shutil.ignore_patterns("*.cache"))
        home = {"CUPLOG_HOME": str(self._work / "home")}
        return {"cwd": self._work, "env": os.environ | home | environment}

    @contextmanager
    def _runner(self, options):
        """Keep a runner playing, one game at a time."""
        words = [*CUPLOG, "run", "league.toml", "--log", "live.cuplog", "--concurrency", "1"]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(words, **quiet, **options) as runner:
            try:
                wait_for(lambda: list(self._work.glob("live.cuplog.runner-*")))
                yield
            finally:
                runner.terminate()


def _until_served(words, options):
    """Return the cost of `serve` until it has sent the whole event's page."""

    def fetch_page(server):
        url = re.search(r"http\S+", server.stderr.readline())[0]
        with httpx.Client(base_url=url, trust_env=False, timeout=None) as client:
            client.get("status").raise_for_status()
            client.get("/").raise_for_status()

    return cost_of(words, until=fetch_page, stderr=subprocess.PIPE, text=True, **options)


def cells_of(bench, row, by_cpu, with_first_use):
    def seconds(cost: Cost | None):
        if not cost:
            return ""
        value = cost.cpu_s if by_cpu else cost.wall_s
        return f"{value:.2f}" if value < 1 else f"{value:.1f}"

    first = bench.first_use(row) if with_first_use else None
    small, large = (bench.command(row, size) for size in SIZES)
    memory = f"{small.megabytes:.0f}, {large.megabytes:.0f}"
    others = [*(bench.twin(row, size) for size in SIZES), bench.peer(row)]
    return [*map(seconds, (first, small, large)), memory, *map(seconds, others)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("only", nargs="*", metavar="COMMAND", help="by default, all")
    for peer in ("fastchess", "ordo", "bbp"):
        parser.add_argument(f"--{peer}", type=Path, metavar="PROGRAM")
    parser.add_argument("--cpu", action="store_true", help="CPU seconds, for a busy machine")
    parser.add_argument("--no-first-use", action="store_true")
    options = parser.parse_args()
    missing = COMMANDS.keys() - {row.line.split()[0] for row in ROWS}
    assert not missing, f"no row times {missing}"
    compile_package()

    with stand_in() as lichess:
        lichess.replies = broadcast_replies()
        programs = {"stockfish": STOCKFISH, "pgn_extract": find("pgn-extract")}
        peers = {peer: getattr(options, peer) for peer in ("fastchess", "ordo", "bbp")}
        bench = Bench(options.folder.absolute(), programs | peers | {"lichess": lichess.url})
        bench.prepare()
        print("| Seconds |", " | ".join(HEADINGS), "|\n|---|" + "--:|" * len(HEADINGS))
        for row in ROWS:
            if not options.only or row.line.split()[0] in options.only:
                cells = cells_of(bench, row, options.cpu, not options.no_first_use)
                print(f"| {row.name} |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main()
