"""Other scorings and FIDE's tiebreaks: the race and the playouts agree with the table."""

import random
from collections import Counter
from itertools import combinations, product

import numpy as np
import pytest

from cuplog.adapters.files.cup.reader import read_cup_rules
from cuplog.domain.errors import BadInputError
from cuplog.domain.game.score import GameScore
from cuplog.domain.rules.league import Criterion
from cuplog.domain.rules.scoring import Scoring, scoring_in
from cuplog.domain.rules.stated_rules import EventFormat, StatedRules
from cuplog.domain.rules.tiebreak import Tiebreak, tiebreak_in
from cuplog.projections.findings import Findings
from cuplog.projections.forecast.playouts.from_account import contest_of
from cuplog.projections.forecast.playouts.tally import playout_of
from cuplog.projections.forecast.predict import forecast
from cuplog.projections.forecast.race import title_race
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.imported.event_kind import Listing
from cuplog.projections.imported.infer_format import account_of_games
from cuplog.projections.imported.stated_format import StatedFormat

SCORINGS = [Scoring(), Scoring(3, 1), Scoring(3, 2, 1, 2.0), Scoring(1, 0)]
PLAYED = [GameScore(2, 0), GameScore(1, 1), GameScore(0, 2)]
FORFEITS = [GameScore(2, 0, False), GameScore(0, 2, False), GameScore(0, 0, False)]


class WhiteWins:
    """Dice for one run, which note the games that they are asked for."""

    runs = 1

    def __init__(self):
        self.games = []

    def play(self, first, second, whites, blacks):
        self.games += zip(first[0].tolist(), second[0].tolist(), strict=True)
        return np.ones_like(first), np.zeros_like(first)


def listing(number, white, black, score, **tags):
    return Listing.of(white, black, score, {"Round": str(number), **tags})


def account_of(listings, **rules):
    return account_of_games("Open", listings, StatedFormat(rules=StatedRules(**rules)), Findings())


def random_rounds(chance, names, rounds):
    for number in range(1, rounds + 1):
        waiting = chance.sample(names, len(names))
        for name in [waiting.pop() for _ in range(chance.randrange(3))]:
            score = GameScore(chance.randrange(3), 0, False)
            yield listing(number, name, "", score, Termination="requested bye")
        if len(waiting) % 2:
            yield listing(number, waiting.pop(), "", FORFEITS[0])
        for white, black in zip(waiting[::2], waiting[1::2], strict=True):
            yield listing(number, white, black, chance.choice(3 * PLAYED + FORFEITS))


@pytest.mark.parametrize("criterion", Criterion)
def test_a_swiss_is_played_out_to_the_table_that_its_games_would_make(criterion):
    for seed in range(60):
        chance = random.Random(seed)
        listings = list(random_rounds(chance, list("ABCDEFGHI"), 3))
        rules = {
            "format": EventFormat.SWISS,
            "rounds": 4,
            "scoring": chance.choice(SCORINGS),
            "tiebreak": Tiebreak((criterion,)),
        }
        account, dice = account_of(listings, **rules), WhiteWins()
        contest, names = contest_of(account), account.names
        finish = playout_of(contest).play(dice)
        listings += [listing(4, names[one], names[other], PLAYED[0]) for one, other in dice.games]
        for bye in set(contest.unpaired.order).difference(*dice.games):
            listings.append(listing(4, names[bye], "", FORFEITS[0]))
        for absent in contest.may_return:
            listings.append(listing(4, names[absent], "", FORFEITS[2]))
        rows = {row.name: row for row in account_of(listings, **rules).standings.rows}
        assert finish.half_points[0].tolist() == [rows[name].half_points for name in names]
        assert finish.ranks[0].tolist() == [rows[name].rank - 1 for name in names]


@pytest.mark.parametrize("scoring", [*SCORINGS, Scoring(2, 1)], ids=str)
def test_the_title_race_is_exact(scoring):
    chance, worth = random.Random(1), scoring.by_result
    for _ in range(4):
        points = [chance.randrange(3 * worth[2]) for _ in range(4)]
        games = chance.choices(list(combinations(range(4), 2)), k=5)
        ends = []
        for results in product(range(3), repeat=len(games)):
            ends.append(totals := list(points))
            for (white, black), result in zip(games, results, strict=True):
                totals[white] += worth[result]
                totals[black] += worth[2 - result]
        remaining = [(*pair, count) for pair, count in Counter(games).items()]
        for player, found in enumerate(title_race(points, remaining, scoring=scoring)):
            best = min(1 + sum(each > end[player] for each in end) for end in ends)
            worst = max(sum(each >= end[player] for each in end) for end in ends)
            assert found == (best, worst)


def test_a_listed_round_robin_is_forecast_by_its_scoring():
    """A has two draws and B a win and a loss, so only 3-1-0 puts B ahead."""
    results = ["1 A D 1", "1 B C 2", "2 A C 1", "2 B D 0", "3 A B", "3 C D"]
    listings = [
        listing(number, white, black, GameScore(int(own[0]), 2 - int(own[0])) if own else None)
        for number, white, black, *own in map(str.split, results)
    ]
    account = account_of(listings, scoring=Scoring(3, 1))
    assert {row.name: row.points for row in account.standings.rows} == {
        "A": 2,
        "B": 3,
        "C": 1,
        "D": 4,
    }
    found = forecast(account, ModelSettings(runs=500, threads=1), path_for=account.find("B"))
    # By the usual points C is out, but here one win draws it level with D.
    assert found.title_race["C"].status == "alive"
    assert 3 < found.expected_points["B"] < 6
    assert 14 <= sum(found.expected_points.values()) <= 16
    assert found.search.path.outright


@pytest.mark.slow
@pytest.mark.parametrize("stated", ["shared", "fide2024", "fide2026,wins", "wins,fide2026"])
def test_a_playoff_is_played_alike_under_any_scoring(stated):
    """A and B draw each other and beat C, and A is far stronger."""
    elos = {"A": "2800", "B": "2500", "C": "2500"}
    games = [("A", "B", PLAYED[1]), ("C", "A", PLAYED[2]), ("B", "C", PLAYED[0])]
    listings = [
        listing(number, white, black, score, WhiteElo=elos[white], BlackElo=elos[black])
        for number, (white, black, score) in enumerate(games, 1)
    ]
    usual, other = (
        forecast(
            account_of(listings, scoring=scoring, tiebreak=tiebreak_in(stated)),
            ModelSettings(runs=4000),
        )
        for scoring in (Scoring(1, 0.5), Scoring(3, 1))
    )
    assert (other.winner_probs["A"] > 0.7) == (stated != "shared")
    assert other.odds.places == pytest.approx(usual.odds.places, abs=0.03)
    assert (other.tiebreak, other.tied_for_first) == (usual.tiebreak, usual.tied_for_first)


@pytest.mark.parametrize("text", ["3-1", "1-3-0", "1-0.4-0", "0-0-0", "3-1-0, bye 4"])
def test_a_scoring_that_no_table_can_count_is_refused(text):
    with pytest.raises(BadInputError):
        scoring_in(text)


def test_a_cup_file_gives_the_scoring_and_a_dutch_swiss_gets_fide_s_tiebreaks(tmp_path):
    def read(top):
        engines = "".join(f'[[engines]]\nname = "{name}"\n' for name in "ABCD")
        rounds = '[[rounds]]\ngames = 2\nopenings = "startpos"'
        path = tmp_path / "cup.toml"
        path.write_text(f"depth = 1\n{top}\n{rounds}\n{engines}", encoding="utf-8")
        return read_cup_rules(path, lambda _: None)

    swiss = 'format = "swiss"\nscoring = "3-1-0, bye 1"\n[swiss]\nrounds = 2\nsystem = "{}"'
    dutch, tcec = read(swiss.format("dutch")), read(swiss.format("tcec"))
    assert dutch.scoring == tcec.scoring == Scoring(3, 1, 0, 1.0)
    assert (dutch.fide_tiebreaks, tcec.fide_tiebreaks) == (True, False)
    with pytest.raises(BadInputError, match="scoring is for a round robin or a swiss"):
        read('format = "knockout"\nscoring = "3-1-0"')
