"""The arithmetic that ranks and draws for many runs at once."""

import subprocess
import sys

import numpy as np
import pytest
from scipy.stats import kstest

from cuplog.domain.rules.league import Criterion
from cuplog.projections.forecast.people.random_numbers import normal, uniform
from cuplog.projections.forecast.playouts.cards import Schedule
from cuplog.projections.forecast.playouts.contest import LeagueContest
from tests.support.programs import ROOT

WITHOUT_NUMBA = """
import sys
from cuplog.domain.rules.tiebreak import tiebreak_in
from cuplog.projections.forecast import settings, storytelling, what_if
from tests.projections.forecast.test_human_forecasts import account_of, event_of
from tests.projections.forecast.test_playouts import Account, Bracket, league

event = event_of([2700] * 4, [0, 1]).with_tiebreak(tiebreak_in("de,sb"))
for account in (account_of(event), Account(Bracket(league(4, 2)))):
    chosen = settings.ModelSettings(runs=256)
    storytelling.tell(account, len(account.rounds_over), chosen, 0)
    assert what_if.what_if_of(account, chosen, storytelling.forecast(account, chosen).odds)
print("numba" in sys.modules)
"""


@pytest.mark.parametrize(("draw", "law"), [(uniform, "uniform"), (normal, "norm")])
def test_random_numbers_follow_their_law_and_are_independent(draw, law):
    numbers = draw(np.random.Generator(np.random.SFC64(1)), (5, 20_001))
    assert numbers.dtype == np.float32
    assert kstest(numbers.ravel(), law).pvalue > 0.01
    halves = numbers.ravel()[:-1].reshape(2, -1)
    for rows in (numbers, halves, halves**2):
        assert np.corrcoef(rows) == pytest.approx(np.eye(len(rows)), abs=0.03)


@pytest.mark.parametrize("size", [6, 40])
@pytest.mark.parametrize("criterion", Criterion)
def test_runs_are_ranked_together_as_each_is_alone(size, criterion):
    chance = np.random.default_rng(1)
    pairs = np.array([chance.choice(size, 2, replace=False) for _ in range(size**2 // 2)])
    schedule = Schedule(size, pairs.ravel(), pairs[:, ::-1].ravel(), np.tile([0, 1], len(pairs)))
    whites = chance.choice([0, 1, 1, 2], (30, len(pairs)))
    scores = np.stack([whites, 2 - whites], -1).reshape(30, -1)
    contest, nothing = LeagueContest(size=size, encounters=(), criteria=[criterion]), np.zeros(size)

    def cards(runs):
        return schedule.cards(runs, runs // 2, nothing, nothing)

    ranks, points = cards(scores).ranks(contest, ()), cards(scores).points
    assert ranks.tolist() == [cards(run[None]).ranks(contest, ())[0].tolist() for run in scores]
    assert ((points[:, None] > points[..., None]).sum(axis=2) <= ranks).all()
    assert ((points[:, None] >= points[..., None]).sum(axis=2) > ranks).all()


@pytest.mark.slow
def test_a_round_robin_without_a_playoff_waits_for_no_compiler():
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_NUMBA], cwd=ROOT, capture_output=True, encoding="utf-8"
    )
    assert (done.stdout, done.stderr) == ("False\n", "")
