"""The adaptive tuner: what it finds, and that nothing but the results decides it."""

from hashlib import sha256
from random import Random

import numpy as np
import pytest
from attrs import evolve

from cuplog.domain.errors import RefusedError
from cuplog.domain.formats.adaptive_tuner import AdaptiveTuner
from cuplog.domain.rules.parameters import Parameter
from cuplog.domain.tournament import commands as cmd
from cuplog.domain.tournament import events as ev
from cuplog.eventstore import codec
from tests.support.simulation import BLACK_WINS, DRAW, WHITE_WINS, Simulation
from tests.support.surfaces import RANGE, Surface, tune_adaptively
from tests.support.tunes import tune_definition

PARAMETERS = (
    Parameter("Wide", True, 100.0, -1000.0, 1000.0, 100.0, 0.002),
    Parameter("Narrow", True, 2.5, 0.0, 3.0, 0.5, 0.002),
    Parameter("Fraction", False, 0.25, 0.0, 0.3, 0.015, 0.002),
)


def tuned(parameters, iterations, lead_of):
    """Yield the tune after each iteration. `lead_of` is given the values of its two sides."""
    tuner = AdaptiveTuner(tuple(parameters), iterations, pairs=1, seed=0)
    tune = tuner.begin()
    for number in range(1, iterations + 1):
        sides = tuner.sides(tune, number)
        lead = lead_of(*([float(text) for text in side] for side in sides))
        tune = tune.with_start(2 * number, sides).with_result(2 * number, lead)
        tune = tune.with_update(number, tuner.signs(number), *tuner.updated(tune, number))
        yield tune


def by_loss(loss):
    chance = Random(1)

    def lead_of(first, second):
        score = 1 / (1 + 10 ** min(9, (loss(*first) - loss(*second)) / 400))
        return sum(1 if chance.random() < score else -1 for _ in range(2))

    return lead_of


def updates_with(slots, chance):
    """Games are cut off and end at random, but each one's result follows from its values."""
    tune, running = Simulation(tune_definition(PARAMETERS, 90, method="adaptive")), []
    while not tune.state.finished:
        while len(running) < slots and (start := tune.start()):
            running.append(start)
        start = running.pop(chance.randrange(len(running)))
        if chance.random() < 0.1:
            tune.submit(cmd.InterruptGame(start.game, start.attempt, ev.Interruption.RUNNER_LOST))
        else:
            luck = Random(f"{start.game} {start.white.values} {start.black.values}")
            tune.finish(start, luck.choice([WHITE_WINS, DRAW, BLACK_WINS]))
    return tune.of(ev.ParametersUpdated)


def test_no_update_depends_on_the_order_in_which_games_end():
    alone = updates_with(1, Random(0))
    assert [each.iteration for each in alone if each.estimates] == [16, 32, 48, 64, 80, 90]
    assert updates_with(7, Random(1)) == updates_with(500, Random(2)) == alone


def test_two_batches_may_be_in_play_and_no_more():
    tune = Simulation(tune_definition(PARAMETERS, 90, method="adaptive"))
    assert len(list(iter(tune.start, None))) == 2 * 2 * 16


@pytest.mark.windows_too
def test_every_platform_and_release_derives_the_same_bits():
    """Logs hold these numbers, and the audit allows no difference."""

    def lead_of(first, second):
        gain = abs(second[0] - 300) - abs(first[0] - 300) + 2000 * (first[2] - second[2])
        return max(-2, min(2, int(gain / 150) + int(first[0]) % 3 - 1))

    digest = sha256()
    for tune in tuned(PARAMETERS, 600, lead_of):
        digest.update(repr((tune.values, tune.estimates)).encode())
    assert digest.hexdigest()[:16] == "047f68398ee1154b"


@pytest.mark.parametrize(("family", "most_left"), [("flat", 4), ("lopsided", 4), ("good start", 1)])
def test_it_leaves_little_of_15_elo_and_its_intervals_hold_the_best_values(family, most_left):
    surface = Surface(family, 4, seed=7)
    tune = tune_adaptively(surface, 4000, seed=7)
    assert surface.loss(np.array(tune.values) / RANGE) < most_left
    for each, best in zip(tune.estimates[:3], surface.best * RANGE, strict=False):
        assert each.low <= best <= each.high < each.low + RANGE / 3


def test_it_names_most_idle_parameters_and_none_that_matters():
    surface = Surface("sharp", 16, seed=7)
    is_flat = np.array([each.is_flat for each in tune_adaptively(surface, 4000, 7).estimates])
    assert is_flat[~surface.matters].sum() >= 3
    assert not is_flat[surface.matters].any()


def test_it_narrows_to_a_parameter_whose_range_is_far_too_wide():
    margin = Parameter("Margin", True, 100.0, 0.0, 100_000.0, 5000.0, 0.002)
    *_, tune = tuned([margin], 2000, by_loss(lambda value: (value - 140) ** 2 / 50))
    assert tune.values[0] == pytest.approx(140, abs=10)


def test_it_finds_the_best_of_a_few_whole_numbers_and_a_best_value_at_a_bound():
    parameters = [
        Parameter("Switch", True, 0.0, 0.0, 1.0, 0.5, 0.002),
        Parameter("Depth", True, 5.0, 1.0, 6.0, 0.5, 0.002),
        Parameter("Scale", False, 0.5, 0.0, 1.0, 0.05, 0.002),
    ]
    lead_of = by_loss(lambda switch, depth, scale: 25 * (depth - 3) ** 2 - 30 * switch - 90 * scale)
    *_, tune = tuned(parameters, 2000, lead_of)
    assert tune.values == pytest.approx((1, 3, 1), abs=0.1)
    assert not any(each.is_flat for each in tune.estimates)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "lead_of", [lambda a, b: 0, lambda a, b: 2, lambda a, b: 2 if a > b else -2], ids=range(3)
)
def test_odd_ranges_and_results_give_values_within_the_bounds(lead_of):
    parameters = [
        Parameter("Huge", True, 1e15, -1e15, 1e15, 1e-12, 0.002),
        Parameter("Fixed", True, 5.0, 5.0, 5.0, 0.5, 0.002),
        Parameter("Tiny", False, 0.0, 0.0, 1e-300, 1e15, 0.002),
        Parameter("Finer than nine digits", False, 1e9, 1e9, 1e9 + 1e-3, 1e-4, 0.002),
    ]
    for tune in tuned(parameters, 200, lead_of):
        for each, value, estimate in zip(parameters, tune.values, tune.estimates, strict=True):
            assert each.minimum <= estimate.low <= value <= estimate.high <= each.maximum


def test_only_an_adaptive_tune_needs_the_third_version():
    plain = tune_definition(PARAMETERS, 3)
    adaptive = evolve(plain, settings=(*plain.settings, ("method", "adaptive")))
    topics = [codec.topic_of(ev.TournamentCreated(each)) for each in (plain, adaptive)]
    assert topics == ["TournamentCreated/2", "TournamentCreated/3"]


def test_a_setting_of_spsa_alone_is_refused():
    with pytest.raises(RefusedError, match='leave "gamma" out'):
        Simulation(tune_definition(PARAMETERS, 3, method="adaptive", gamma=0.2))
