"""CPU seconds to pair a large Swiss, and to resume and audit it.

python -m tests.benchmarks.swiss [ENGINES] [ROUNDS]
"""

import gc
import shutil
import sys
import tempfile
import time
from pathlib import Path
from random import Random
from unittest.mock import patch

from cuplog.adapters.jobs.reading.audit import audit_log
from cuplog.adapters.runner.tournament import Tournament
from cuplog.domain.formats.format import Verdict
from cuplog.domain.formats.registry import format_of
from cuplog.domain.formats.swiss import Swiss
from cuplog.domain.formats.table import Meeting
from cuplog.domain.game.outcome import Outcome, Result, Termination
from cuplog.domain.game.record import GameRecord
from cuplog.domain.game.terms import Opening
from cuplog.domain.rules.definition import RoundRules
from cuplog.domain.tournament import commands as cmd
from tests.support.simulation import definition

LIMIT_S = 2
LOGGED_ROUNDS = 9


def rules(engines, rounds, system="tcec"):
    settings = (("rounds", str(rounds)), ("system", system))
    return definition(
        engines, format="swiss", settings=settings, rounds=(RoundRules(1, (Opening(),)),)
    )


def time_rounds(engines, rounds, draws, system="tcec"):
    """Return each round's seconds, and how many repeats the whole event has."""
    format, chance = format_of(rules(engines, rounds, system)), Random(1)
    history, times, repeats = [], [], 0
    for _ in range(rounds):
        started = time.process_time()
        pairings = format.pairings(history)
        times.append(time.process_time() - started)
        repeats += sum(each.forced_repeat for each in pairings)
        history.append([verdict(each, chance, draws) for each in pairings])
    return times, repeats


def verdict(pairing, chance, draws):
    if len(pairing.ids) < 2:
        return Verdict(pairing.ids[0], None)
    results = (0, 1, 0) if chance.random() < draws else chance.choice([(1, 0, 0), (0, 0, 1)])
    colours = (0, 1) if pairing.swapped else (1, 0)
    return Verdict(None, None, Meeting(*pairing.ids, *results, *colours, pairing.swapped))


def write_log(path, engines, rounds):
    """Every game is drawn by repetition."""
    record = GameRecord(moves=tuple(["g1f3", "g8f6", "f3g1", "f6g8"] * 2), time_ms=(1,) * 8)
    with Tournament(path, rules(engines, rounds)) as cup:
        while not cup.state.finished:
            with cup.together():
                cup.submit(cmd.StartRound())
                for game in list(cup.state.games_due()):
                    cup.submit(cmd.StartGame(game, "here"))
                    drawn = Outcome(Result.DRAW, Termination.REPETITION)
                    cup.submit(cmd.FinishGame(game, 1, drawn), record)


def report_cost(name, action):
    plain, spent = Swiss.pairings, []

    def timed(*arguments):
        started = time.process_time()
        pairings = plain(*arguments)
        spent.append(time.process_time() - started)
        return pairings

    started = time.process_time()
    with patch.object(Swiss, "pairings", timed):
        action()
    total = time.process_time() - started
    print(f"{name}: {total:.2f} s, of which {sum(spent):.2f} s to pair {len(spent)} rounds")
    return len(spent)


def main(engines=500, rounds=25):
    gc.set_threshold(100_000)  # as the command does
    for size, count, draws in [(engines, rounds, d) for d in (0.3, 0.9, 1)] + [(engines, 100, 0.9)]:
        times, repeats = time_rounds(size, count, draws)
        seconds = max(times)
        number = times.index(seconds) + 1
        print(
            f"tcec, {size} engines, {count} rounds, {draws:.0%} draws, {repeats} repeats: "
            f"the slowest round ({number}) takes {seconds:.2f} s"
        )
        assert seconds < LIMIT_S
    for size, draws in [(1000, 0.3), (999, 0.8), (1000, 0.97)]:
        times, _ = time_rounds(size, 9, draws, "dutch")
        listed = ", ".join(f"{seconds:.1f}" for seconds in times)
        print(f"dutch, {size} engines, {draws:.0%} draws: the rounds take {listed} s")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "swiss.cuplog")
        write_log(path, engines, LOGGED_ROUNDS)
        shutil.rmtree(f"{path}.cache", ignore_errors=True)

        def audit():
            assert not (fault := audit_log(path).fault), fault

        assert report_cost("resume, no snapshot", lambda: Tournament(path).log.close()) == 0
        assert report_cost("audit", audit) == LOGGED_ROUNDS


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
