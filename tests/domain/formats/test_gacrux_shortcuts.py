"""The shortcuts for large score groups give gacrux's own pairs, from small matchings."""

from collections import Counter

import networkx
import pytest
from gacrux.pairingdutch import pairing_dutch

from cuplog.domain.formats import gacrux_pairing, gacrux_shortcuts
from cuplog.domain.formats.gacrux_shortcuts import QuickPairing
from cuplog.domain.formats.stand_ins import StandIns
from tests.benchmarks.swiss import time_rounds
from tests.support.dutch_events import dutch_rounds


class WithoutShortcuts(QuickPairing):
    pair_simple_round = pairing_dutch.pair_simple_round
    pair_weighted_round = pairing_dutch.pair_weighted_round


def count_answers(monkeypatch, owner, name):
    plain, answers = getattr(owner, name), Counter()

    def counted(*arguments):
        answers[bool(answer := plain(*arguments))] += 1
        return answer

    monkeypatch.setattr(owner, name, counted)
    return answers


@pytest.mark.slow
def test_the_shortcuts_change_no_pairing(monkeypatch):
    plain = gacrux_pairing.draw_round

    def both_ways(field):
        draws = []
        for pairing in (QuickPairing, WithoutShortcuts):
            monkeypatch.setattr(gacrux_pairing, "QuickPairing", pairing)
            draw = plain(field)
            draws.append(draw and (set(draw.boards), draw.bye))
        assert draws[0] == draws[1]
        return draw

    monkeypatch.setattr(gacrux_pairing, "draw_round", both_ways)
    # So that small fields take them, and proofs often fail.
    for name, value in ("_MANY_PLAYERS", 10), ("_FIRST_STAND_INS", 2), ("_FIRST_LAST_PAIRS", 2):
        monkeypatch.setattr(gacrux_shortcuts, name, value)
    in_order = count_answers(monkeypatch, QuickPairing, "_pair_in_order")
    enough = count_answers(monkeypatch, StandIns, "are_enough")
    for seed in range(8):
        list(dutch_rounds(seed, 40))
    for players, draws in (29, 0.95), (32, 0.9):
        time_rounds(players, 8, draws, "dutch")
    assert min(in_order[True], in_order[False], enough[True], enough[False]) > 5


@pytest.mark.slow
@pytest.mark.parametrize(("players", "draws"), [(150, 0.97), (151, 0.99)])
def test_a_field_that_nearly_always_draws_needs_no_large_matching(monkeypatch, players, draws):
    plain = networkx.min_weight_matching

    def small_only(graph):
        assert len(graph) < 60
        return plain(graph)

    monkeypatch.setattr(networkx, "min_weight_matching", small_only)
    times, _ = time_rounds(players, 7, draws, "dutch")
    assert len(times) == 7


def graph_of(size, barred):
    return [
        sum(1 << other for other in range(size) if other != one and not barred(one, other))
        for one in range(size)
    ]


def test_stand_ins_that_all_meet_others_are_too_few():
    small = StandIns(range(8), graph_of(8, lambda *_: False), [range(2, 8)], 2)
    assert small.players == [0, 1, 2, 3]
    assert small.are_enough([(0, 1), (2, 3)])
    assert not small.are_enough([(0, 2), (1, 3)])
    assert not small.are_enough([(2, 3)])


def test_two_players_cannot_both_have_the_only_one_of_a_crowd_whom_they_may_meet():
    graph = graph_of(12, lambda *pair: min(pair) < 2 <= max(pair) < 11)
    small = StandIns(range(12), graph, [range(2, 12)], 4)
    assert (0, 2) in small.allowed_pairs()
    assert small.can_be_real([(0, 1), (2, 3), (4, 5)])
    assert not small.can_be_real([(0, 2), (1, 3), (4, 5)])
