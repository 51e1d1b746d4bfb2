"""The dashboard: its reports, long logs, a live move's lag, the cost of viewers, and its memory."""

import argparse
import asyncio
import math
import shutil
import statistics
import tempfile
import time
from pathlib import Path
from urllib.parse import urlsplit

import httpx
import psutil
from attrs import evolve

from cuplog.adapters.runner.tournament import Tournament
from cuplog.domain.rules.entrants import Entrant
from cuplog.domain.rules.sprt import Sprt
from tests.benchmarks.books import cut_books
from tests.benchmarks.measuring import compile_package, cost_of
from tests.faults.checker import ANNOUNCEMENT
from tests.support.browser import chromium, visiting
from tests.support.cups import Cup, engine, scripted, wait_for
from tests.support.programs import CUPLOG, SHARED, find
from tests.support.showcase import Staged, engines

VIEWERS = 200
TURN = 8  # games
# Resolves in the frame after the overview's first panel is there.
USABLE = """() => new Promise((done) => { const look = () => document.querySelector("main h2")
    ? requestAnimationFrame(() => setTimeout(() => done(performance.now())))
    : setTimeout(look, 5); look(); })"""
# When each move of each game was first painted.
WATCH = """() => { window.seen = {}; new MutationObserver(() => {
    const game = document.querySelector("#game .hint")?.textContent.split(" ")[1];
    const key = `${game} ${document.querySelectorAll(".moves button").length}`;
    requestAnimationFrame(() => setTimeout(() => { window.seen[key] ??= Date.now(); }));
}).observe(document.body, { childList: true, subtree: true }); }"""
STAMPING = """#!/bin/bash
{} | while read -r line; do
    [[ $line == bestmove* ]] && echo $EPOCHREALTIME >>moved
    echo "$line"
done
"""


def cpu_of(process):
    return sum(psutil.Process(process.pid).cpu_times()[:2])


def metrics_of(session):
    return {
        each["name"]: each["value"] for each in session.send("Performance.getMetrics")["metrics"]
    }


def opening(browser, url):
    """Until the overview is painted: the median of five, in wall time and the tab's own CPU."""
    walls, cpus = [], []
    for _ in range(5):
        with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
            session = page.context.new_cdp_session(page)
            session.send("Performance.enable", {"timeDomain": "threadTicks"})
            page.goto(url, timeout=0)
            walls.append(page.evaluate(USABLE) / 1000)
            cpus.append(metrics_of(session)["ThreadTime"])
    return f"usable after {statistics.median(walls):.2f} s ({statistics.median(cpus):.2f} s of CPU)"


def report(browser, source, folder):
    seconds = cost_of([*CUPLOG, "report", source, "-o", page := folder / "page.html"]).wall_s
    size = page.stat().st_size / 1e6
    print(
        f"{source.name}: {size:.2f} MB, built in {seconds:.1f} s, {opening(browser, page.as_uri())}"
    )


def reports(browser, cup, options):
    for source in (*options.logs, SHARED / "forecast/candidates2026.jsonc"):
        report(browser, source, cup.folder)


def long_events():
    """Yield each log's name, games and rules. The SPRT's bounds lie so close that it goes on."""
    yield "match", 20_000, engines("Long", "match", 2, 20_002)
    yield "sprt", 100_000, engines("Long", "match", 2, 100_002, sprt=Sprt(0.0, 0.01))
    field = tuple(Entrant(f"Engine{n} 1", 3500 - 5 * n) for n in range(128))
    yield "league", 50_000, evolve(engines("Long", "round-robin", 2, 200), entrants=field[:24])
    yield "cup", 40_000, evolve(engines("Long", "placement", 2, 100), entrants=field)


def first_visit(browser, cup, title):
    """Time the first usable page of `serve` and its whole one. Return server and address."""
    with browser.new_page(viewport={"width": 1280, "height": 900}) as page:
        started = time.perf_counter()
        server, url = cup.serve()
        page.goto(url, timeout=0)
        page.evaluate(USABLE)
        print(f"  {title}: usable after {time.perf_counter() - started:.2f} s", end=" ")
        print(f"({cpu_of(server):.2f} s of CPU)", end=", ")
        page.wait_for_selector("#preview", state="detached", timeout=0)
        print(f"whole after {time.perf_counter() - started:.1f} s ({cpu_of(server):.1f} s of CPU)")
    return server, url


def long_logs(browser, cup, options):
    """Each log is served as a copy without its cache, and then as its runner has left it."""
    for name, games, definition in long_events():
        cup.log = (options.keep or cup.folder) / f"{name}{games // 1000}k.cuplog"
        if not cup.log.exists():
            event = Staged(definition, cup.log)
            event.advance(games).write()
            assert not event.state.finished
        print(f"{name} of {games:,} games")
        cache = Path(f"{cup.log}.cache")
        shutil.rmtree(cache, ignore_errors=True)
        first_visit(browser, cup, "without a cache")[0].kill()
        shutil.rmtree(cache)
        with Tournament(cup.log):
            assert cache.exists()
        server, url = first_visit(browser, cup, "with a runner's snapshots")
        with httpx.Client(base_url=url, trust_env=False, timeout=None) as client:
            before = cpu_of(server)
            size = max(len(client.get("/").content) for _ in range(VIEWERS)) / 1e6
            print(f"  {VIEWERS} loads of {size:.1f} MB: {cpu_of(server) - before:.2f} s of CPU")
        print(f"  served: {opening(browser, url)}")
        server.kill()
        report(browser, cup.log, cup.folder)


def begin(cup):
    """Start a cup once its log and its server are there. Return runner, server and address."""
    first = cup.start()
    wait_for(lambda: cup.log.exists() or first.poll() is not None, 300)
    assert first.poll() is None, first.stderr.read()
    first.kill()
    first.wait()
    server, url = cup.serve()
    httpx.get(f"{url}status", trust_env=False, timeout=None).raise_for_status()
    return cup.start(), server, url


def lag(browser, cup, _):
    """From Stockfish's `bestmove` to the frame that shows the move."""
    (program := cup.put("stamping", STAMPING.format(find("stockfish")))).chmod(0o755)
    sides = [engine(name, program) for name in "AB"]
    cup.write(*sides, top='format = "match"\nmove_time = 0.4', adjudication="max_moves = 50")
    runner, _, url = begin(cup)
    with visiting(browser, f"{url}#/live") as page:
        page.evaluate(WATCH)
        runner.communicate()
        page.wait_for_timeout(3000)
        seen = page.evaluate("seen")
    plies = [
        (label, 2 + ply)
        for label, (_, record) in cup.games().items()
        for ply in range(1, len(record.moves) + 1)
    ]
    times = list(map(float, cup.get("moved").split()))[-len(plies) :]
    lags = sorted(
        min(seen.get(f"{label} {later}", math.inf) for later in range(ply, ply + 9)) / 1000 - moved
        for (label, ply), moved in list(zip(plies, times, strict=True))[10:]
    )
    shown = [each for each in lags if each < math.inf]
    figures = (f"{lags[round(share * (len(lags) - 1))]:.3f} s" for share in (0.5, 0.95))
    print("lag of {} moves: median {}, 95 % within {}".format(len(lags), *figures), end=", ")
    print(f"most {shown[-1]:.3f} s; {len(lags) - len(shown)} never shown")


async def viewer(url):
    """Loads the page and then only reads, as a browser elsewhere would. Return the bytes it got."""
    address, count = urlsplit(url), 0
    async with httpx.AsyncClient(trust_env=False, verify=False, timeout=None) as client:
        revision = (await client.get(url)).text.partition('"revision":"')[2].partition('"')[0]
    reader, writer = await asyncio.open_connection(address.hostname, address.port)
    writer.write(f"GET /changes?since={revision} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    heard = b""
    while b'"finished"],true' not in heard:
        heard = heard[-20:] + (more := await reader.read(2**20))
        assert more
        count += len(more)
    writer.close()
    return count


def take_turns(cup, runner, server, first):
    """Freeze the server for every other few games. Return the seconds without it and with it."""
    seconds, last = [0.0, 0.0], None
    for number, _ in enumerate(filter(ANNOUNCEMENT.match, runner.stderr)):
        now = time.perf_counter()
        if last:
            seconds[((number - 1) // TURN + first) % 2] += now - last
        last = now
        if number % TURN == 0 and (number // TURN + first) % 2:
            server.resume()
        elif number % TURN == 0:
            server.suspend()
            Path(f"{cup.log}.watched").unlink(missing_ok=True)
    server.resume()
    assert runner.wait() == 0
    return seconds


def watched_over_alone(first):
    async def watch():
        turns = asyncio.to_thread(take_turns, cup, runner, psutil.Process(server.pid), first)
        return await asyncio.gather(turns, *(viewer(url) for _ in range(VIEWERS)))

    with tempfile.TemporaryDirectory() as name, Cup(Path(name)) as cup:
        field = [engine(f"E{n}", find("stockfish"), f"depth = {8 - n // 2}") for n in range(8)]
        cup.write(*field, top='format = "round-robin"', games=8, tables="[league]\nbarrier = false")
        cut_books(SHARED / "carlsen-2001-2019.pgn", cup.folder, [4])
        cup.edit("book.pgn", "round1.pgn")
        runner, server, url = begin(cup)
        before = cpu_of(server)
        (alone, watched), *counts = asyncio.run(watch())
        share, rate = (cpu_of(server) - before) / watched, max(counts) / watched / 1000
    print(
        f"  {alone:.1f} s alone, {watched:.1f} s watched; the server took {share:.1%} of a core",
        end="",
    )
    print(f" and sent each viewer {rate:.0f} kB/s")
    return watched / alone


def viewers(options):
    """Two runs of the same games with opposite turns, so that the machine's drift cancels."""
    costs = [
        math.sqrt(watched_over_alone(0) * watched_over_alone(1)) - 1 for _ in range(options.repeats)
    ]
    each = ", ".join(f"{cost:+.1%}" for cost in costs)
    print(f"{VIEWERS} viewers add {statistics.median(costs):+.1%} to the games' time ({each})")


def memory(browser, cup, options):
    """A tab on the live board and one on the overview, weighed after a collection."""
    field = [scripted(f"E{n}", "--think=0.25", "--stamina", 25 + n) for n in range(8)]
    top, cycles = 'format = "round-robin"\ntime_control = "600"', "[league]\ncycles = 6"
    cup.write(*field, top=top, tables=cycles)
    runner, _, url = begin(cup)
    with visiting(browser, f"{url}#/live") as board, visiting(browser, url) as overview:
        tabs = {"live": board, "overview": overview}
        sessions = {name: page.context.new_cdp_session(page) for name, page in tabs.items()}
        started = time.monotonic()
        for minute in range(5, options.minutes + 1, 5):
            board.wait_for_timeout(1000 * (started + 60 * minute - time.monotonic()))
            assert runner.poll() is None, runner.stderr.read()[-500:]
            assert board.locator("#state").text_content() == "Live"
            words = [f"{minute} min, {len(cup.games())} games"]
            for name, session in sessions.items():
                session.send("Performance.enable")
                session.send("HeapProfiler.collectGarbage")
                found = metrics_of(session)
                words.append(
                    f"{name}: {found['JSHeapUsedSize'] / 1e6:.2f} MB, {found['Nodes']} nodes"
                )
            renderers = [
                each.memory_full_info().uss / 1e6
                for each in psutil.Process().children(recursive=True)
                if "--type=renderer" in " ".join(each.cmdline())
            ]
            print(*words, f"all renderers: {sum(renderers):.0f} MB", sep="; ", flush=True)


def main():
    parts = {"reports": reports, "long": long_logs, "lag": lag, "memory": memory}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=[*parts, "viewers"])
    parser.add_argument("logs", type=Path, nargs="*", help="for reports, such as full_cup's")
    parser.add_argument("--keep", type=Path, help="a folder in which the long logs are kept")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--minutes", type=int, default=60)
    options = parser.parse_args()
    compile_package()
    if options.part == "viewers":
        viewers(options)
        return
    with tempfile.TemporaryDirectory() as name, Cup(Path(name)) as cup, chromium() as browser:
        parts[options.part](browser, cup, options)


if __name__ == "__main__":
    main()
