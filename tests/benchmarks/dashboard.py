"""A log's report: size, time to build and time to use. Then a live page: its lag, and its cost."""

import argparse
import asyncio
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

import httpx

from cuplog.domain.events import GameFinished
from tests.benchmarks.books import cut_books
from tests.benchmarks.measuring import compile_package, measured
from tests.support.browser import chromium, visiting
from tests.support.cups import Cup, engine, wait_for
from tests.support.programs import CUPLOG, SHARED, find

LATEST = ("head", "version")
WATCH = """() => { window.seen = {}; new MutationObserver(() => {
    const games = parseInt(document.getElementById("status").textContent.split("·")[1]);
    window.seen[games] ??= Date.now();
}).observe(document.body, { childList: true, subtree: true }); }"""


def static(browser, log, folder):
    seconds, _ = measured([*CUPLOG, "report", log, "-o", folder / "page.html"])
    started = time.perf_counter()
    with visiting(browser, (folder / "page.html").as_uri()) as page:
        page.locator(".card").first.click()
        page.locator(".pair").first.wait_for()
        usable = time.perf_counter() - started
    size = (folder / "page.html").stat().st_size / 1e6
    print(f"report: {size:.1f} MB, built in {seconds:.1f} s, a match opened after {usable:.2f} s")


def begin(cup, served):
    """Start a cup once its log, and perhaps its server, are there. Return runner and address."""
    engines = [engine(f"E{n}", find("stockfish"), f"depth = {8 - n // 2}") for n in range(8)]
    cup.write(*engines, top='format = "round-robin"', games=8, tables="[league]\nbarrier = false")
    cut_books(SHARED / "carlsen-2001-2019.pgn", cup.folder, [4])
    cup.edit("book.pgn", "round1.pgn")
    first = cup.start()
    wait_for(cup.log.exists)
    first.kill()
    first.wait()
    server = served and cup.start("serve", cup.log, "--port", 0)
    url = server and re.search(r"http\S+", server.stderr.readline())[0]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([*CUPLOG, "run", "cup.toml"], cwd=cup.folder, **quiet), url


def result_times(cup):
    return [
        entry.time.timestamp()
        for entry, _ in cup.entries()
        if isinstance(entry.event, GameFinished)
    ]


async def viewer(url, runner):
    """Asks what the page asks. Return how many games it has heard of."""
    own = {"games": 0, "moments": 0, "version": ""}

    def merge(update, base):
        own["games"] = base["games"] + len(update["games"])
        own["moments"] = base["moments"] + len(update["moments"]) - 1
        own.update({key: update["moments"][-1].get(key, own.get(key)) for key in LATEST})

    client = httpx.AsyncClient(base_url=url, trust_env=False, verify=False, timeout=60)
    async with client, client.stream("GET", "news") as stream:
        async for line in stream.aiter_lines():
            news = json.loads(line.removeprefix("data:") or "{}")
            if (base := news.get("base")) and all(base[k] <= own[k] for k in ("games", "moments")):
                merge(news["update"], base)
            if news and any(news["status"][key] != own.get(key) for key in LATEST):
                merge((await client.get("update", params=own)).json(), dict(own))
            if runner.poll() is not None:
                break
    return own["games"]


async def crowd(url, runner, size):
    """Return the viewers' counts, and the times as the run ended."""

    def end():
        runner.wait()
        return os.times()

    viewers = (viewer(url, runner) for _ in range(size))
    return await asyncio.gather(asyncio.gather(*viewers), asyncio.to_thread(end))


def timed_run(viewers):
    """Wall seconds; and those per second of the run's CPU, which cancels the machine's drift."""
    with tempfile.TemporaryDirectory() as name, Cup(Path(name)) as cup:
        runner, url = begin(cup, viewers)
        before = os.times()
        counts, after = asyncio.run(crowd(url, runner, viewers))
        assert runner.returncode == 0
        assert all(count >= len(result_times(cup)) - 5 for count in counts), counts
    wall = after.elapsed - before.elapsed
    return wall, wall / (sum(after[2:4]) - sum(before[2:4]))


def lag(browser, folder):
    with Cup(folder) as cup:
        runner, url = begin(cup, True)
        with visiting(browser, url) as page:
            page.evaluate(WATCH)
            runner.wait()
            page.wait_for_timeout(1500)
            seen = {int(games): at / 1000 for games, at in page.evaluate("window.seen").items()}
        ends = list(enumerate(result_times(cup), 1))[10:]
    lags = [min(at for shown, at in seen.items() if shown >= games) - end for games, end in ends]
    print(
        f"lag of {len(lags)} games: median {statistics.median(lags):.2f} s, most {max(lags):.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path, help="such as the one that full_cup leaves")
    parser.add_argument("--repeats", type=int, default=3)
    options = parser.parse_args()
    compile_package()
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        static(browser, options.log, Path(name))
        lag(browser, Path(name))
    runs = [(timed_run(0), timed_run(50)) for _ in range(options.repeats)]
    for index, what in enumerate(("seconds", "seconds a CPU-second")):
        alone, watched = ([round(run[side][index], 3) for run in runs] for side in (0, 1))
        cost = statistics.median(watched) / statistics.median(alone) - 1
        print(f"{what}: alone {alone}, with 50 viewers {watched}: {cost:+.1%}")


if __name__ == "__main__":
    main()
