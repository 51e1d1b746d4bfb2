"""What if?, held to the forecasts, the tables and the search for a path that Python makes."""

import base64
import gzip
import json
import math
import random
import re

import pytest
from playwright.sync_api import expect

from cuplog.adapters.files.output import Outputs
from cuplog.adapters.jobs.forecast.sources import read_account
from cuplog.adapters.jobs.reading.export import export_pgn
from cuplog.adapters.web import bundle
from cuplog.adapters.web.packed_json import packed_json
from cuplog.domain.rules.league import Criterion, League
from cuplog.domain.rules.scoring import Scoring
from cuplog.domain.rules.tiebreak import tiebreak_in
from cuplog.domain.tournament.events import GameFinished, GameStarted, RulingKind
from cuplog.projections.forecast.models import odds_of
from cuplog.projections.forecast.predict import forecast
from cuplog.projections.forecast.race import path_to_title
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.forecast.what_if import what_if_of
from cuplog.projections.imported.stated_format import Layout, StatedFormat
from cuplog.projections.results.account import Account
from cuplog.projections.results.bracket import Bracket
from tests.support.browser import assert_accessible, assert_whole, column, go, numbers
from tests.support.programs import shared
from tests.support.showcase import Staged, engines

pytestmark = pytest.mark.slow

SETTINGS = ModelSettings(runs=20_000, threads=1)
# Both sides sample, and the page has 1,000 worlds at most.
CLOSE = 0.03
SWISS = {"settings": (("rounds", "5"),)}
FIDE_SCORED = {
    "scoring": Scoring(3, 1),
    "fide_tiebreaks": True,
    "league": League(criteria=(Criterion.HEAD_TO_HEAD, Criterion.BUCHHOLZ_CUT_1, Criterion.WINS)),
}


@pytest.fixture(scope="module")
def ask(browser):
    """Calls a function of the page's contest, with a trail."""
    with browser.new_page() as page:
        for kind in ("league", "cup"):
            page.evaluate(f"window.{kind} = {bundle.script(f'what_if/{kind}.js')}; null")
        script = """([text, name, chosen, rest]) => { const packed = JSON.parse(text);
            const contest = packed.cup ? cup.cupContest(packed, packed.cup)
                : league.leagueContest(packed, packed.league);
            const found = contest[name](new Map(chosen), ...rest);
            return found.chosen ? { ...found, chosen: [...found.chosen] } : found; }"""

        def ask(packed, name, chosen=(), *rest):
            text = gzip.decompress(base64.b64decode(packed)).decode()
            return page.evaluate(script, [text, name, list(chosen), rest])

        yield ask


def account_of(event):
    return Account(Bracket.of(event.events))


def packed_for(account):
    return packed_json(what_if_of(account, SETTINGS, odds_of(account, SETTINGS)))


def title_odds(account):
    return odds_of(account, SETTINGS).places[:, 0].tolist()


def trail_of(event, since):
    """The games that have ended since so many events, as the page names them."""
    counts, trail = {}, []
    for at, each in enumerate(event.events):
        if isinstance(each, GameStarted):
            name = f"{each.game.round}.{each.white.entrant_id}.{each.black.entrant_id}"
            counts[name] = counts.get(name, 0) + 1
        elif isinstance(each, GameFinished) and at >= since:
            trail.append((f"{name}.{counts[name]}", each.outcome.result.half_points[0]))
    return trail


def candidates(from_round, tiebreak=None):
    stated = StatedFormat(tiebreak=tiebreak and tiebreak_in(tiebreak))
    account = read_account(shared("forecast/candidates2024.jsonc"), stated=stated)
    account = account.before_round(from_round)
    odds = odds_of(account, SETTINGS)
    return account, odds, packed_json(what_if_of(account, SETTINGS, odds))


def key_of(game):
    return f"{game.round}.{game.white + 1}.{game.black + 1}.1"


@pytest.mark.parametrize(
    ("format", "size", "games", "played", "changes"),
    [
        ("round-robin", 6, 2, 7, {}),
        ("swiss", 11, 2, 13, SWISS),
        ("round-robin", 6, 2, 17, {"scoring": Scoring(3, 1)}),
        ("swiss", 11, 1, 17, SWISS | FIDE_SCORED),
        ("placement", 8, 20, 30, {}),
        ("knockout", 13, 4, 9, {}),
        ("double-elimination", 6, 2, 7, {}),
    ],
)
def test_the_page_plays_an_event_out_as_the_forecast_does(
    ask, format, size, games, played, changes
):
    event = Staged(engines("E", format, size, games, **changes), None).advance(played)
    account = account_of(event.rule(RulingKind.WITHDRAW, entrant_id=3))
    expected = title_odds(account)
    found = ask(packed_for(account), "titleOdds")
    assert found == pytest.approx(expected, abs=CLOSE)


@pytest.mark.parametrize("layout", [None, Layout.LISTED, Layout.LOT])
def test_a_swiss_and_a_knockout_from_elsewhere_too(ask, tmp_path, layout):
    file, stated, number = shared("swiss/grandswisswomen2025.pgn.gz"), StatedFormat(swiss=11), 9
    if layout:
        log = Staged(engines("E", "knockout", 16, 4), tmp_path / "cup.cuplog").advance().write()
        with Outputs() as outputs:
            export_pgn(log, None, outputs, file := tmp_path / "cup.pgn")
        file.write_text(re.sub(r"\[Cup.*\n", "", file.read_text("utf-8")), "utf-8")
        stated, number = StatedFormat(knockout=True, bracket=layout), 2
    source = read_account(file, stated=stated).before_round(number)
    expected = title_odds(source)
    found = ask(packed_for(source), "titleOdds")
    assert found == pytest.approx(expected, abs=CLOSE)


def test_a_trail_of_engine_games_gives_the_forecast_after_those_games(ask):
    event = Staged(engines("E", "round-robin", 6), None, seed=4).advance(3)
    packed, since = packed_for(account_of(event)), len(event.events)
    expected = title_odds(account_of(event.advance(14)))
    assert ask(packed, "titleOdds", trail_of(event, since)) == pytest.approx(expected, abs=CLOSE)
    assert ask(packed, "titleOdds") != pytest.approx(expected, abs=2 * CLOSE)


@pytest.mark.parametrize(
    ("from_round", "steps", "tiebreak"),
    [(1, 0, None), (3, 28, None), (14, 4, None), (12, 2, "wins,sb"), (13, 1, "h2h,fide2026")],
)
def test_a_trail_of_any_length_gives_the_forecast_that_assumes_it(ask, from_round, steps, tiebreak):
    """Round 14 leaves two level on top, and so only the playoff."""
    account, odds, packed = candidates(from_round, tiebreak)
    chance, trail = random.Random(2), []
    for game in odds.games[:steps]:
        last_round = 2 if odds.names[game.white].startswith("Caruana") else 1
        result = last_round if from_round == 14 else chance.choice([0, 1, 1, 2])
        account = account.assuming(game.white, game.black, result)
        trail.append((key_of(game), result))
    expected = title_odds(account)
    assert sorted(expected)[-2] > 0.05
    assert ask(packed, "titleOdds", trail) == pytest.approx(expected, abs=CLOSE)


@pytest.mark.parametrize("first", Criterion)
def test_a_whole_trail_crowns_whom_the_table_does(ask, first):
    ties, is_swiss = 0, "buchholz" in first
    for seed in range(200):
        league = League(criteria=(first, Criterion.SONNEBORN_BERGER))
        shape = ("swiss", 9, 2) if is_swiss else ("round-robin", 6, 1)
        rules = engines("E", *shape, league=league, **(SWISS if is_swiss else {}))
        event = Staged(rules, None, seed).advance(32 if is_swiss else 4)
        before, since = account_of(event), len(event.events)
        rows = account_of(event.advance()).standings.rows
        if rows[0].half_points == rows[1].half_points:
            found = ask(packed_for(before), "titleOdds", trail_of(event, since))
            winners = {row.entrant_id - 1 for row in rows if row.rank == 1}
            assert found == pytest.approx([(p in winners) / len(winners) for p in range(len(rows))])
            if (ties := ties + 1) == 6:
                return
    pytest.fail("too few were level")


@pytest.mark.parametrize("from_round", [6, 11, 13, 14])
def test_the_way_to_the_title_is_as_likely_as_the_one_that_forecast_finds(ask, from_round):
    account, odds, packed = candidates(from_round)

    rows = sorted(account.standings.rows, key=lambda row: row.entrant_id)
    half_points = [row.half_points for row in rows]

    def cost(results):
        return -sum(math.log(g.odds[2 - r]) for g, r in zip(odds.games, results, strict=True))

    for player in range(8):
        way = ask(packed, "wayFor", (), player)
        if not (path := path_to_title(player, half_points, odds.games)):
            assert "cannot win" in way["words"]
            assert "chosen" not in way
            continue
        results = [dict(way["chosen"])[key_of(game)] for game in odds.games]
        points = ask(packed, "halfPoints", way["chosen"])
        assert (points[player], points.count(max(points)) == 1) == (max(points), path[1])
        assert ("outright" in way["words"]) == path[1]
        assert cost(results) == pytest.approx(cost(path[0]), abs=0.05)


def test_under_another_scoring_there_is_a_way_for_all_who_can_still_win(ask):
    rules = engines("E", "round-robin", 6, scoring=Scoring(3, 1))
    account = account_of(Staged(rules, None).advance(24))
    packed, race = packed_for(account), forecast(account, SETTINGS).title_race
    can_win = [race[name].best_place == 1 for name in account.names]
    ways = [ask(packed, "wayFor", (), player) for player in range(6)]
    assert ["chosen" in way for way in ways] == can_win != [True] * 6
    for player, way in enumerate(ways):
        if "chosen" in way:
            points = ask(packed, "halfPoints", way["chosen"])
            assert points[player] == max(points)


def test_the_way_through_a_cup_ends_with_the_title(ask):
    account = account_of(Staged(engines("E", "double-elimination", 8), None).advance(34))
    packed, odds = packed_for(account), odds_of(account, SETTINGS)
    ways = [ask(packed, "wayFor", (), player) for player in range(8)]
    assert ["chosen" in way for way in ways] == (odds.places[:, 0] > 0).tolist() != [True] * 8
    for player, way in enumerate(ways):
        assert "chosen" not in way or ask(packed, "titleOdds", way["chosen"])[player] == 1


def race(page, table="outlook", title="Title odds"):
    return dict(zip(column(page, table, "Name"), column(page, table, title), strict=True))


@pytest.mark.parametrize(
    ("kind", "at"), [("human", "round-4"), ("league", ""), ("knockout", ""), ("swiss", "round-2")]
)
def test_the_tree_its_table_and_the_standings_agree(visit, kind, at):
    page = visit(kind, f"table?at={at}")
    odds, points = race(page, "standings"), race(page, "standings", "Points")
    go(page, f"what-if?at={at}")
    assert race(page) == odds
    assert kind == "knockout" or race(page, title="Points") == points
    branch = page.locator('[data-result="0"]')
    branch.focus()
    for steps in range(1, 9 if kind == "human" else 3):
        names, texts = (branch.locator(f".racer {e}").all_text_contents() for e in (".name", "b"))
        page.keyboard.press("Enter")
        expect(page.locator(".trail li")).to_have_count(steps)
        assert len(names) == 4
        assert dict(zip(names, texts, strict=True)).items() <= race(page).items()
    then = race(page)
    assert then != odds
    page.reload()
    assert race(page) == then
    page.go_back()
    expect(page.locator(".trail li")).to_have_count(steps - 1)


@pytest.mark.parametrize("kind", ["league", "knockout"])
def test_the_first_branches_are_as_likely_as_the_forecast_has_them(visit, kind):
    page = visit(kind, "what-if")
    number, first, second, _ = page.get_by_label("Next").input_value().split(".")
    data = json.loads(page.locator("#data").text_content())
    names = [data["players"][int(each) - 1]["name"] for each in (first, second)]
    forecast = data["moments"][-1]["forecast"]
    odds = forecast["game_probs"][number]["|".join(names)]
    if kind == "knockout":
        [match] = [each for each in forecast["match_probs"] if set(each["names"]) == set(names)]
        odds = [match["probs"][match["names"].index(name)] for name in names]
    shown = re.findall(r"([\d.]+%) likely", page.locator(".branches").inner_text())
    assert shown == [f"{each:.1%}" for each in odds]


def test_how_can_one_still_win_extends_the_trail_and_answers_for_one_who_is_out(visit):
    page = visit("human", "what-if?at=round-11")
    page.get_by_role("button", name="Round 12 as played").click()
    assert page.locator(".trail li").count() == 4
    assert max(numbers(race(page, title="Points").values())) == 7.5
    for name, words in (
        ("Abasov, Nijat", "cannot win: winning every"),
        ("Caruana, Fabiano", "outright"),
    ):
        page.get_by_label("Who is to win").select_option(label=name)
        page.get_by_role("button", name="Show a way").press("Enter")
        expect(page.locator(".answer")).to_contain_text(words)
    assert next(iter(race(page).items())) == ("Caruana, Fabiano", "clinched")
    assert page.locator(".trail li").count() == 12
    page.get_by_label("Who is to win").select_option(label="Gukesh D")
    page.get_by_role("button", name="Show a way").click()
    expect(page.locator(".answer")).to_contain_text("That comes of this trail")
    page.get_by_role("button", name="Take back").last.click()
    assert page.locator(".trail li").count() == 11
    page.get_by_role("button", name="Clear").click()
    assert page.locator(".trail li").count() == 0
    go(page, "what-if")
    expect(page.locator("#explorer")).to_contain_text("No result is left")


@pytest.mark.parametrize(("width", "scheme"), [(360, "light"), (1280, "dark")])
def test_it_is_whole_and_accessible_and_shrugs_off_a_garbled_trail(visit, width, scheme):
    page = visit(
        "league", "what-if?trail=x_9.99.1.1-2_1.1.2.0-1&for=77", width, color_scheme=scheme
    )
    page.locator('[data-result="1"]').click()
    expect(page.locator(".trail li")).to_have_count(1)
    assert_whole(page)
    assert_accessible(page)
