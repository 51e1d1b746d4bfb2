"""A rating list with intervals from a large PGN file, beside Ordo with 100 error simulations.

It also times a tenth of the games in other shapes, and a small file.
"""

import argparse
import csv
import gzip
import json
import re
import sys
import tempfile
from pathlib import Path

import numpy as np
import psutil

from cuplog.adapters.files.pgn.reader import read_games
from cuplog.projections.statistics.game_odds import game_odds
from tests.benchmarks.measuring import compile_package, cost_of
from tests.support.programs import CUPLOG, SHARED

GAMES_IN_A_SMALL_FILE = 100
API = [sys.executable, "-c", "import sys; from cuplog import api; api.ratings(sys.argv[1:])"]


def write_games(path, games, engines):
    """Seeded results, on the moves of real games that do not end in mate or stalemate."""
    moves = [
        "\n".join(game.movetext).rpartition(" ")[0]
        for game in read_games(SHARED / "carlsen-2001-2019.pgn")
        if game.tags["Result"] != "1/2-1/2" and len(game.movetext) > 1
    ]
    moves = [text for text in moves if "+" not in text[-4:] and "#" not in text]
    chance = np.random.default_rng(1)
    elos, white = chance.normal(0, 150, engines), chance.integers(engines, size=games)
    black = (white + chance.integers(1, engines, size=games)) % engines
    odds = game_odds(elos[white] - elos[black] + 30, 0.5).cumsum(axis=1)
    points = (chance.random(games)[:, None] > odds[:, :2]).sum(axis=1)
    with path.open("w", encoding="utf-8") as file:
        for number, (one, other, result) in enumerate(zip(white, black, points, strict=True)):
            text = ("0-1", "1/2-1/2", "1-0")[result]
            file.write(
                f'[Event "Pool"]\n[Site "?"]\n[Date "2020.01.01"]\n[Round "{number}"]\n'
                f'[White "E{one}"]\n[Black "E{other}"]\n[Result "{text}"]\n\n'
                f"{moves[number % len(moves)]} {text}\n\n"
            )


def report(what, command, **options):
    cost = cost_of(command, **options)
    print(
        f"{what}: {cost.wall_s:.2f} s, {cost.cpu_s:.2f} CPU-s, {cost.megabytes:.0f} MB", flush=True
    )


def report_on_one_core(what, command):
    process = psutil.Process()
    cores = process.cpu_affinity()
    process.cpu_affinity(cores[:1])
    try:
        report(what, command)
    finally:
        process.cpu_affinity(cores)


def report_other_shapes(folder, games, engines):
    plain, ratings = folder / "plain.pgn", [*CUPLOG, "ratings"]
    write_games(plain, games, engines)
    text = plain.read_text("utf-8")
    report(f"{games:,} games", [*ratings, plain])
    report("through cuplog.api", [*API, plain])

    (packed := folder / "packed.pgn.gz").write_bytes(gzip.compress(text.encode(), 1))
    report("packed with gzip", [*ratings, packed])

    commented = re.sub(r"([a-h][1-8]\+?) ", r"\1 {+0.25/18 1.375s} ", text)
    (path := folder / "commented.pgn").write_text(commented, "utf-8")
    report("with an engine's comments", [*ratings, path])

    (small := folder / "small").mkdir()
    each_game = re.split(r"(?=\[Event )", text)[1:]
    for at in range(0, games, GAMES_IN_A_SMALL_FILE):
        part = "".join(each_game[at : at + GAMES_IN_A_SMALL_FILE])
        (small / f"{at:09}.pgn").write_text(part, "utf-8")
    names = sorted(each.name for each in small.iterdir())
    report(f"in {len(names):,} files", [*ratings, *names], cwd=small)
    (folder / "list.toml").write_text('sources = ["small"]')
    report("these as a kept list", [*ratings, folder / "list.toml"])
    report("that list, unchanged", [*ratings, folder / "list.toml"])

    write_games(plain, GAMES_IN_A_SMALL_FILE, 6)
    report(f"{GAMES_IN_A_SMALL_FILE} games", [*ratings, plain])


def compare(listed, ordos_table):
    lines = ordos_table.read_text("utf-8").splitlines()
    rows = {row["PLAYER"]: row for row in csv.DictReader(lines)}
    pairs = [(each, rows[each["name"]]) for each in listed["ratings"]]
    gap = max(abs(each["elo"] - float(row["RATING"])) for each, row in pairs)
    widths = np.mean(
        [(each["elo_high"] - each["elo"]) / float(row["ERROR"]) for each, row in pairs]
    )
    print(f"largest gap {gap:.2f} Elo; our margins are {widths:.2f} times Ordo's")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("ordo", type=Path, nargs="?", help="the peer's program")
    parser.add_argument("--games", type=int, default=1_000_000)
    parser.add_argument("--engines", type=int, default=1000)
    options = parser.parse_args()
    compile_package()
    with tempfile.TemporaryDirectory() as name:
        pgn, ours, theirs = (Path(name, file) for file in ("games.pgn", "ours.json", "ordo.csv"))
        write_games(pgn, 10_000, options.engines)
        report("10,000 games, with numba's compiling if it is due", [*CUPLOG, "ratings", pgn])
        report_other_shapes(Path(name), options.games // 10, options.engines)
        write_games(pgn, options.games, options.engines)
        print(f"{options.games:,} games, {pgn.stat().st_size / 1e6:.0f} MB of PGN")
        command = [*CUPLOG, "ratings", pgn, "--json"]
        with ours.open("wb") as output:
            report("cuplog", command, stdout=output)
        report_on_one_core("cuplog on one core", command)
        listed = json.loads(ours.read_bytes())
        assert listed["games"] + sum(listed["left_out"].values()) == options.games
        if options.ordo:
            flags = ["-q", "-a", 0, "-W", "-D", "-z", 200.24, "-s", 100, "-p", pgn, "-c", theirs]
            report("Ordo", [options.ordo, *flags])
            compare(listed, theirs)


if __name__ == "__main__":
    main()
