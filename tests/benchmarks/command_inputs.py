"""The inputs on which `commands` times every command, in two sizes."""

import gzip
import json
import os
import shutil
import subprocess
from pathlib import Path
from random import Random
from typing import NamedTuple

from cuplog.domain.formats.swiss_dutch import Dutch
from cuplog.domain.formats.swiss_system import Field, Part, Turn
from tests.benchmarks.swiss_agreement import report
from tests.support.programs import CUPLOG, SHARED, find

STOCKFISH = find("stockfish")
SWISS_ROUNDS_PLAYED = 4
LEAGUE = """\
name = "League"
format = "round-robin"
concurrency = 2
[engine_defaults]
command = "{stockfish}"
options = {{ Hash = 1 }}
[[rounds]]
games = {games}
openings = "random"
[adjudication]
resign = {{ score = 500, moves = 2 }}
max_moves = 70
"""


class Size(NamedTuple):
    """A league has `engines`, with `match_games` between each two. The rest are counts."""

    engines: int
    match_games: int
    swiss_players: int
    copies_of_carlsen: int
    tests: int
    short_games: int
    round_robin: str
    swiss: str
    swiss_rounds: int
    broadcast: str


SIZES = {
    "small": Size(10, 24, 100, 1, 100, 20, "terapel1997", "grandswisswomen2025", 11, "BLA70Vds"),
    "large": Size(32, 22, 1000, 10, 1000, 200, "reykjavik1991", "gibraltar2019", 10, "kAvAGI7N"),
}


def league_text(size):
    engines = (
        f'[[engines]]\nname = "E{number}"\nnodes = {30 + 6 * number}\n'
        for number in range(size.engines, 0, -1)
    )
    return LEAGUE.format(stockfish=STOCKFISH, games=size.match_games) + "".join(engines)


def swiss_report(players):
    """Return a TRF file of a Dutch event after a few rounds, with 30 % draws."""
    chance, cards = Random(7), dict.fromkeys(range(1, players + 1), ())
    for _ in range(SWISS_ROUNDS_PLAYED):
        for white, black, _ in Dutch().draw(_field(cards)).boards:
            [half_points] = chance.choices([0, 1, 2], [3, 3, 4])
            cards[white] += (Turn(Part.PLAYED, half_points, black, is_white=True),)
            cards[black] += (Turn(Part.PLAYED, 2 - half_points, white, is_white=False),)
    return report(_field(cards))


def _field(cards):
    return Field(
        cards=dict(cards), absent=frozenset(), rounds=9, games=1, top_seed_begins_white=True
    )


def broadcast_replies():
    """Return the replies of a stand-in for Lichess, by path."""
    replies = {}
    for size in SIZES.values():
        path = f"/api/broadcast/{size.broadcast}"
        tour = {"tour": {"id": size.broadcast, "name": "Broadcast"}, "rounds": []}
        games = SHARED / "forecast" / "replies" / f"lichess_{size.broadcast}.pgn.gz"
        replies[path] = [(200, json.dumps(tour).encode())]
        replies[f"{path}.pgn"] = [(200, gzip.decompress(games.read_bytes()))]
    return replies


def make_inputs(folder: Path, size: Size):
    """Fill an empty folder. Its `home` is to be the CUPLOG_HOME of whoever uses it."""

    def cuplog(line):
        environment = os.environ | {"CUPLOG_HOME": str(folder / "home")}
        subprocess.run(
            [*CUPLOG, *line.split()], cwd=folder, env=environment, check=True, capture_output=True
        )

    def write(name, text):
        (folder / name).write_text(text, "utf-8")

    write("league.toml", league_text(size))
    cuplog("run league.toml")
    cuplog("export league.cuplog --pgn league.pgn")
    cuplog("import league.pgn --log imported.cuplog")

    write("roster.txt", "".join(f"Engine {number}\n" for number in range(size.engines)))
    write("swiss.trf", swiss_report(size.swiss_players))
    carlsen = (SHARED / "carlsen-2001-2019.pgn").read_bytes()
    (folder / "carlsen.pgn").write_bytes(carlsen * size.copies_of_carlsen)
    people = SHARED / "forecast" / "round-robins" / f"{size.round_robin}.pgn.gz"
    shutil.copyfile(people, folder / "people.pgn.gz")
    shutil.copyfile(SHARED / "swiss" / f"{size.swiss}.pgn.gz", folder / "swiss.pgn.gz")

    (folder / "tests").mkdir()
    cuplog(f"test {STOCKFISH} {STOCKFISH} --nodes 1 --games 4 --log tests/0.cuplog")
    for number in range(1, size.tests):
        shutil.copy(folder / "tests" / "0.cuplog", folder / "tests" / f"{number}.cuplog")
