"""The games that `cuplog test` needs for a verdict, with each built-in book.

One engine plays itself with half the nodes, under the adjudication of `test`. The logs stay in
FOLDER, so the same command with more --games goes on.
"""

import argparse
import math
from pathlib import Path

from cuplog import api
from cuplog.adapters.jobs.sprt_test.options import _ADJUDICATION
from cuplog.domain.rules.sprt import Sprt
from cuplog.projections.statistics.sprt_outlook import sprt_outlook

BOOKS = ("random", "unbalanced")
DEFAULT_TEST = Sprt(0, 5)
# The books take turns, so that a run which is cut short has about as many games of each.
GAMES_A_TURN = 40


def match(engine, book, nodes, other_nodes):
    common = {"command": engine, "options": {"Hash": 2}}
    return {
        "format": "match",
        "adjudication": _ADJUDICATION,
        "rounds": [{"games": 16_000, "openings": book}],
        "engines": [
            common | {"name": "more", "nodes": nodes},
            common | {"name": "fewer", "nodes": other_nodes},
        ],
    }


def results_in(log):
    with api.open_log(log) as opened:
        return [(game.white, game.result) for game in opened.games()]


def play_until(games, cup, log):
    if not log.exists() or len(results_in(log)) < games:
        api.run(cup, log=log, on_progress=lambda at: at.games >= games and at.stop())


def statistics(log):
    """Return the statistics of the whole pairs, and the share of games that were drawn."""
    points_for_white = {"1-0": 2, "1/2-1/2": 1, "0-1": 0}
    points = [
        points_for_white[result] if white == "more" else 2 - points_for_white[result]
        for white, result in results_in(log)
    ]
    pairs = [first + second for first, second in zip(points[::2], points[1::2], strict=False)]
    return api.elo(pairs=[pairs.count(each) for each in range(5)]), points.count(1) / len(points)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--engine", default="/usr/games/stockfish")
    parser.add_argument("--nodes", type=int, default=56_000)
    parser.add_argument("--games", type=int, default=600, help="with each book")
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    engine, nodes = options.engine, options.nodes

    # With the very same nodes, both games of a pair would be one game.
    between = round(nodes / math.sqrt(2))
    equals = options.folder / "equals.cuplog"
    play_until(80, match(engine, "random", between + 200, between), equals)
    print(f"Equals at {between:,} nodes draw {statistics(equals)[1]:.0%} from random openings.")

    logs = {book: options.folder / f"{book}.cuplog" for book in BOOKS}
    for games in range(GAMES_A_TURN, options.games + 1, GAMES_A_TURN):
        for book, log in logs.items():
            play_until(games, match(engine, book, nodes, nodes // 2), log)

    found = {book: statistics(log) for book, log in logs.items()}
    for book, (score, draws) in found.items():
        # A small patch is taken to gain in proportion: this one has 5 nElo from random openings.
        small_gain = 5 * score.nelo / found["random"][0].nelo
        large, small = (
            sprt_outlook(DEFAULT_TEST, gain, draws) for gain in (score.nelo, small_gain)
        )
        print(
            f"{book}: {score.games} games, {draws:.0%} drawn, {score.elo:+.0f} Elo, "
            f"nElo {score.nelo:.0f} ± {score.nelo_margin:.0f}; a verdict after {large.games:,.0f} "
            f"games, and on a small patch after {small.games:,.0f}"
        )


if __name__ == "__main__":
    main()
