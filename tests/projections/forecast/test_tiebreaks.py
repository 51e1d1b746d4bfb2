import numpy as np
import pytest
from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from cuplog.domain.errors import BadInputError
from cuplog.domain.rules.human_event import Award
from cuplog.domain.rules.league import Criterion
from cuplog.domain.rules.tiebreak import Tiebreak, tiebreak_in
from cuplog.projections.forecast.models import odds_of
from cuplog.projections.forecast.people.game_list import GameList
from cuplog.projections.forecast.people.parameters import MODELS
from cuplog.projections.forecast.people.ranking import Ranking
from cuplog.projections.forecast.settings import ModelSettings
from tests.projections.forecast.test_human_forecasts import account_of, event_of
from tests.support.programs import shared


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("DE, wins; SB,", "head-to-head,wins,sonneborn-berger"),
        ("fide2024 sb", "fide2024,sonneborn-berger"),
        ("wins,fide2026", "wins,fide2026"),
        ("wins,shared", "wins"),
        ("shared", "shared"),
    ],
)
def test_a_tiebreak_is_read_as_it_is_typed(typed, meant):
    assert str(tiebreak_in(typed)) == meant
    assert tiebreak_in(meant) == tiebreak_in(typed)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("", "must be"),
        ("winz", 'Did you mean "wins"'),
        ("wins,wins", "twice"),
        ("wins,fide2024,sb", "first or last"),
        ("fide2024,fide2026", "one playoff"),
        ("shared,wins", "only last"),
    ],
)
def test_a_tiebreak_that_makes_no_sense_is_refused(typed, message):
    with pytest.raises(BadInputError, match=message):
        tiebreak_in(typed)


@pytest.mark.slow
@settings(max_examples=150)
@given(
    st.integers(3, 6),
    st.integers(1, 2),
    st.lists(st.sampled_from(Criterion), min_size=1, max_size=3, unique=True),
    st.randoms(use_true_random=False),
)
def test_the_forecast_ranks_as_the_table_does(size, cycles, criteria, chance):
    event = event_of([2700] * size, chance.choices([0, 1, 1, 2], k=30), cycles)
    first, *others = event.fixtures
    forfeit = Award(first.round, first.white, first.black, *chance.choice([(2, 0), (0, 2), (0, 0)]))
    event = evolve(event, fixtures=(chance.choice([first, forfeit]), *others))
    games = GameList.of(account_of(event.with_tiebreak(Tiebreak(tuple(criteria)))))
    ranks = Ranking(games).ranks(games.columns[2].astype(np.int8)[None, :, None])
    table = {row.entrant_id - 1: row.rank - 1 for row in games.account.standings.rows}
    assert dict(enumerate(ranks[0].tolist())) == table


@pytest.mark.slow
@pytest.mark.parametrize("model", ["bayes", "reference"])
@pytest.mark.parametrize(
    ("stated", "share"), [("wins", 1), ("wins,fide2024", 1), ("de", 0.5), ("fide2026,wins", 0.5)]
)
def test_a_playoff_comes_before_or_after_the_criteria(model, stated, share):
    """P0 and P1 draw each other and have 2.5 points; P0 has two wins and P1 one."""
    event, winners = event_of([2700] * 5), {(0, 2): 0, (0, 3): 0, (0, 4): 4, (1, 4): 1, (2, 4): 2}
    games = [(f, winners.get(tuple(sorted((f.white, f.black))))) for f in event.fixtures]
    fixtures = (evolve(f, half_points=1 + (w == f.white) - (w == f.black)) for f, w in games)
    event = evolve(event, fixtures=tuple(fixtures)).with_tiebreak(tiebreak_in(stated))
    odds = odds_of(account_of(event), ModelSettings(MODELS[model], runs=4000))
    assert odds.places[:2, 0] == pytest.approx([share, 1 - share], abs=0.03)
    assert odds.places.sum(axis=0) == pytest.approx([1] * 5)


@pytest.mark.slow
def test_the_candidates_of_2013_are_won_only_by_their_own_rule(cup):
    pgn, rule = shared("forecast/events/candidates2013.pgn"), "head-to-head,wins,sonneborn-berger"
    end = ("--from-round", 15, "--runs", 1000)
    cup("import", pgn, "--log", cup.log)
    assert [row["place"] for row in cup.json("standings", cup.log)["standings"]][:2] == [1, 1]
    assert 0.4 < cup.json("forecast", cup.log, *end)["winner_probs"]["Carlsen,M"] < 0.6
    cup("import", pgn, "--log", cup.log, "--tiebreak", rule)
    assert cup.json("audit", cup.log)["ok"]
    table = cup.json("standings", cup.log)
    order = [row["name"] for row in table["standings"]]
    assert (table["tiebreak"], order[:3]) == (rule, ["Carlsen,M", "Kramnik,V", "Svidler,P"])
    tagged = pgn.read_text("utf-8").replace("[Round", f'[EventTiebreak "{rule}"]\n[Round')
    for source in ([cup.log], [pgn, "--tiebreak", rule], [cup.put("tagged.pgn", tagged)]):
        found = cup.json("forecast", *source, *end)
        assert [found["rank_matrix"][name].index(1) for name in order] == list(range(8))
        assert found["title_race"]["Carlsen,M"]["status"] == "clinched"
    assert cup.json("story", cup.log, "--runs", 1000)["winners"] == ["Carlsen,M"]


def test_a_cup_has_its_own_tiebreaks(sample):
    assert "cup file" in sample.refusal("forecast", sample.log, "--tiebreak", "wins")
