"""Cases in which a page could easily state what its log does not."""

# ruff: noqa: RUF001
import re

import pytest
from attrs import evolve
from playwright.sync_api import expect

from cuplog.adapters.logs.requests import Requests
from cuplog.domain.game.ids import Stage
from cuplog.domain.game.outcome import Outcome, Result, Termination
from cuplog.domain.game.record import Fault
from cuplog.domain.rules.entrants import Entrant
from cuplog.domain.rules.parameters import Parameter
from cuplog.domain.tournament.commands import FinishGame
from cuplog.domain.tournament.events import RulingKind
from tests.adapters.web.test_live import serving
from tests.support.broadcast import glimpse, showing
from tests.support.browser import column, go, numbers
from tests.support.cups import field, scripted
from tests.support.showcase import ENGINES, Staged, engines, record_of
from tests.support.simulation import BLACK_WINS, WHITE_WINS, higher_seed_wins
from tests.support.tunes import tune_definition

DRAW = Outcome(Result.DRAW, Termination.REPETITION)


def text(page, selector="main"):
    return page.locator(selector).text_content()


def player(name):
    return f"player/{ENGINES.index(name) + 1}"


def pgn_of(games, tags=""):
    """Each game is its round, White, Black and the result."""
    return "".join(
        f'[Event "Open"]\n{tags}[Round "{number}"]\n[White "{white}"]\n[Black "{black}"]\n'
        f'[Result "{result}"]\n\n1. e4 e5 {result}\n\n'
        for number, white, black, result in games
    )


def double_round_robin(rounds):
    """The games of so many of the 14 rounds among eight players."""
    names = list(ENGINES[:8])
    for number in range(1, rounds + 1):
        for board in range(4):
            sides = [names[board], names[7 - board]]
            if number > 7:
                sides.reverse()
            yield number, *sides, ("1-0", "1/2-1/2", "0-1")[(number + board) % 3]
        names.insert(1, names.pop())


def test_the_next_opponent_is_that_of_a_match_that_has_not_begun(report, cup):
    log = Staged(engines("Cup", "placement", 16), cup.log).advance(33, higher_seed_wins).write()
    matches = cup.json("bracket", log)["matches"]
    name, opponent = next(each["names"] for each in matches if each["state"] == "not begun")
    assert text(report(log, player(name)), "#next p .name") == opponent


def test_a_double_elimination_of_six_has_the_pairings_of_bracket(report, cup):
    event = Staged(engines("Cup", "double-elimination", 6), cup.log)
    found = cup.json("bracket", event.advance(4, higher_seed_wins).write())
    pairs = [each["names"] for each in found["upcoming"] if each["round"] == 2]
    assert {*ENGINES[:2]} <= {name for pair in pairs for name in pair}
    page = report(cup.log, "rounds/2")
    fixtures = page.locator(".fixtures li")
    assert [each.locator(".side").all_text_contents() for each in fixtures.all()] == pairs
    go(page, "rounds")
    assert page.locator(".card.unpaired").count() == len(found["upcoming"])


def test_a_match_won_in_the_tiebreak_or_by_a_ruling_says_who_won_and_for_what(report, cup):
    event = Staged(engines("Cup", "placement", 4), cup.log)

    def judge(start):
        """One match is decided in its tiebreak, and the other stays level until it is held."""
        is_decisive = start.game.match == 1 and start.game.stage is Stage.TIEBREAK
        return higher_seed_wins(start) if is_decisive else DRAW

    event.advance(judge=judge).rule(RulingKind.AWARD, entrant_id=3, round=1, match=2).write()
    page = report(cup.log, "rounds/1")
    assert page.locator(".fixtures .outcome").all_text_contents() == [
        "Aurora 17 won in the tiebreak, for places 1–4",
        "Cinder 4 won by a ruling, for places 1–4",
    ]
    outcomes = (
        "Won in the tiebreak",
        "Lost by a ruling",
        "Won by a ruling",
        "Lost in the tiebreak",
    )
    for at, outcome in enumerate(outcomes):
        go(page, f"player/{at + 1}")
        assert column(page, f"opponents-{at}", "Outcome")[0] == outcome
        assert column(page, f"opponents-{at}", "Played")[0] == "for places 1–4"


@pytest.mark.slow
def test_a_folder_tells_its_events_apart_and_a_match_in_play_leads_to_its_board(
    cup, showcase, visit
):
    (cup.folder / "old").mkdir()
    Staged(engines("Gauntlet", "gauntlet", 3), cup.folder / "old/a.cuplog").advance().write()
    Staged(engines("Left", "round-robin", 4), cup.folder / "b.cuplog").advance(2).write()
    live = Staged(engines("Running", "placement", 4), cup.folder / "z.cuplog")
    live.start()
    cup("export", showcase.source("series"), "--log", "season.cuplog")
    with Requests().listening(live.write(), print), showing(live.path, glimpse("1.1.1", "e2e4")):
        page = visit(serving(cup, cup.folder)[1], errors_expected=True)
        cards = page.locator(".event")
        expect(cards).to_have_count(4)
        expect(cards.first).to_contain_text("Live: round 1 of 2Running")
        expect(cards.filter(has_text="Left")).to_contain_text("Stopped: round 1 of 3")
        expect(cards.filter(has_text="Season 3")).to_contain_text("6 games")
        expect(cards.filter(has_text="Gauntlet")).to_contain_text(
            "FinishedGauntletGauntlet · 4 games"
        )

        page.get_by_role("link", name="Running").click()
        expect(page.locator("h1")).to_have_text("Running")
        go(page, "match/1.1")
        expect(page.locator("#answer h2")).to_have_text("In play")
        expect(page.get_by_role("link", name="Watch")).to_have_attribute("href", "#/live/1.1.1")


def test_a_queue_has_its_verdicts_and_no_winner(report, cup):
    sprt = "[sprt]\nelo0 = 0\nelo1 = 200\nalpha = 0.3\nbeta = 0.3"
    cup.write(top='format = "match"\ndepth = 1', games=8, tables=sprt)
    cup.put("brief.toml", cup.get("cup.toml").replace("0.3", "0.001"))
    worse, twin = (scripted(name, "--stamina", 1) for name in ("Worse", "Twin"))
    cup.put("engines.toml", "".join([*field(1), worse, twin]))
    cup.put(
        "queue.toml",
        'engines = "engines.toml"\n'
        '[[stages]]\nname = "worse"\ncup = "cup.toml"\nentrants = ["Worse", "E1"]\n'
        '[[stages]]\nname = "open"\ncup = "brief.toml"\nentrants = ["Worse", "Twin"]\n',
    )
    cup("run", "queue.toml")
    page = report(cup.folder / "queue.cuplog")
    assert text(page, "#answer h2") == "worse: failed; open: undecided"
    assert page.locator(".trophy, .stages .done").count() == 0
    stages = cup.json("standings", "queue.cuplog")["stages"]
    failed, undecided = (round(each["outcome"]["llr"], 2) for each in stages)
    # A score of nothing stands for no finite Elo.
    assert numbers(page.locator("#stage-0 .facts dd").all_text_contents()) == [failed]
    assert numbers(page.locator("#stage-1 .facts dd").all_text_contents()) == [undecided, 0]


def test_a_season_says_who_moves_after_a_tie_was_ruled_on(report, cup):
    cup.write(top='format = "round-robin"\ndepth = 1')
    twin = scripted("Twin", "--stamina", 1)
    cup.put("engines.toml", "".join([*field(2), twin.replace("Twin", "Other"), twin]))
    cup.put(
        "season.toml",
        'engines = "engines.toml"\n'
        '[[stages]]\nname = "second"\ncup = "cup.toml"\nentrants = ["E2", "Other", "Twin"]\n'
        '[[stages]]\nname = "first"\ncup = "cup.toml"\n'
        'entrants = ["E1", { from = "second", places = "1-2" }]\n',
    )
    cup("run", "season.toml", code=3)
    cup("rule", "season.cuplog", "award", "second", "Twin", "--reason", "by lot")
    cup("run", "season.toml")
    page = report(cup.folder / "season.cuplog")
    moves = zip(column(page, "stage-0", "Name"), column(page, "stage-0", "Goes on to"), strict=True)
    assert dict(moves) == {"E2": "promoted → first", "Twin": "promoted → first", "Other": ""}
    page.locator("#stage-0 h2 a").click()
    expect(page.locator("#standings tr", has_text="Twin")).to_contain_text("promoted")
    expect(page.locator("#standings tr", has_text="Other")).not_to_contain_text("promoted")
    assert page.locator(".chasers .eyebrow").all_text_contents() == ["Places 2–3"] * 2


def test_a_round_robin_in_part_makes_up_no_rounds_and_goes_back_to_each(report, cup):
    cup("import", cup.put("league.pgn", pgn_of(double_round_robin(10))), "--log", cup.log)
    state = cup.json("standings", cup.log)["state"]
    assert (state["round"], state["rounds"], state["unscheduled_games"]) == (10, 14, 16)
    assert "Round 11" not in cup("forecast", cup.log, "--runs", 500).stdout
    page = report(cup.log)
    assert "Round 10 of 14" in text(page, "#progress")
    assert "Most at stake" not in text(page)
    go(page, "rounds/11")
    assert "has not been paired" in text(page)

    go(page, "games?at=round-8")
    assert "32 games" in text(page)
    go(page, "statistics?at=round-8")
    assert "32" in page.locator("main td").all_text_contents()
    go(page, "player/1?at=round-8")
    assert sum(numbers(column(page, "by-colour", "Games"))) == 8


def test_a_byes_points_are_told_apart_and_a_loss_with_black_is_a_loss(visit, showcase, cup):
    rows = cup.json("standings", showcase.source("swiss"))["standings"]
    row = next(each for each in rows if each["byes"])
    detail = text(visit("swiss", player(row["name"])), "#answer .detail")
    assert detail.endswith(f"from {row['games']} games and 2 from a bye")

    page = visit("human", "player/1")
    results = zip(
        *(column(page, "opponents-0", title) for title in ("Result", "Outcome")), strict=True
    )
    assert set(results) == {("1–0", "Won"), ("½–½", "Drew"), ("0–1", "Lost")}


def test_a_tuned_integer_has_all_its_digits(report, cup):
    parameters = (
        Parameter("Scale", True, 16384.0, 0.0, 32768.0, 500.0, 0.04),
        Parameter("Margin", True, 85.0, 0.0, 200.0, 25.0, 0.04),
    )
    log = Staged(tune_definition(parameters, 6), cup.log).advance().write()
    values = column(report(log), "parameters", "Value")
    assert values == list(cup.json("standings", log)["playable"].values())
    assert [(len(values[0]), value.isdecimal()) for value in values] == [(5, True)] * 2


def test_an_adaptive_tune_shows_each_interval_and_which_parameter_has_little_effect(report, cup):
    parameters = [Parameter(name, True, 85.0, 0.0, 200.0, 10.0, 0.002) for name in ("A", "Idle")]
    event = Staged(tune_definition(parameters, 400, method="adaptive"), cup.log)
    while start := event.start():
        white, black = (abs(int(side.values[0]) - 120) for side in (start.white, start.black))
        decisive = WHITE_WINS if white < black else BLACK_WINS
        event.finish(start, decisive if abs(white - black) > 45 else DRAW)
    table = cup.json("standings", log := event.write())
    assert table["little_effect"] == ["Idle"]
    shown = column(report(log), "parameters", "95 % interval")
    assert shown == ["{:g} to {:g}".format(*table["intervals"]["A"]), "0 to 200, little effect"]


def test_a_loss_on_time_leaves_the_clock_at_zero(report, cup):
    event = Staged(engines("Match", "match", 2), cup.log)
    start = event.start()
    flagged = Outcome(Result.BLACK_WINS, Termination.TIME_FORFEIT)
    fault = Fault(Termination.TIME_FORFEIT, elapsed_ms=60_000)
    record = evolve(record_of(start.opening.moves, "0-1"), fault=fault)
    event.submit(FinishGame(start.game, start.attempt, flagged), record)
    page = report(event.write(), "games")
    page.locator("main a[href^='#/game/']").first.click()
    expect(page.locator(".clock")).to_have_count(2)
    page.keyboard.press("End")
    black, white = page.locator(".clock").all()
    expect(white).to_have_text("0:00.0")
    expect(black).not_to_have_text("0:00.0")


def test_a_loss_on_time_elsewhere_does_too(report, cup):
    pgn = pgn_of([(1, "A", "B", "0-1")], '[Termination "time forfeit"]\n')
    pgn = pgn.replace("e4 e5", "e4 {[%clk 0:00:30]} e5 {[%clk 0:00:40]}")
    cup("import", cup.put("game.pgn", pgn), "--log", cup.log)
    page = report(cup.log, "games")
    page.locator("main a[href^='#/game/']").first.click()
    expect(page.locator(".moves button")).to_have_count(2)
    page.keyboard.press("End")
    expect(page.locator(".clock")).to_have_text(["0:40.0", "0:00.0"])


def test_a_round_that_ends_twice_has_two_names(report, cup):
    cup.write(*field(4), top='format = "round-robin"\ndepth = 1')
    cup.run("--stop-after-round")
    cup("rule", cup.log, "replay", "1.1.1", "--reason", "a power cut")
    cup.run("--stop-after-round")
    labels = report(cup.log).get_by_label("Moment").locator("option").all_text_contents()
    assert labels[:3] == ["Start", "After round 1", "After round 1, replayed"]


def test_unrated_engines_have_no_favourite_no_upsets_and_no_place_for_a_bound(report, cup):
    entrants = tuple(map(Entrant, ENGINES[:8]))
    league = evolve(engines("League", "round-robin", 8), entrants=entrants)
    event = Staged(league, cup.log).advance(8, higher_seed_wins)
    event.advance(judge=lambda start: higher_seed_wins(start) if has_first(start) else DRAW)
    page = report(event.write(), "?at=start")
    assert text(page, "#answer h2") == "Too close to call"
    go(page, "rounds/1")
    assert "Upset" not in text(page)

    go(page, "table")
    places = dict(zip(column(page, "ratings", "Name"), column(page, "ratings", "#"), strict=True))
    assert places.pop(ENGINES[0]) == ""
    assert sorted(numbers(places.values())) == [1, 2, 3, 4, 5, 6, 7]
    assert "has only a bound" in text(page, "#ratings")


def has_first(start):
    return 1 in (start.white.entrant_id, start.black.entrant_id)


def test_random_openings_go_by_their_first_move_as_people_write_it(report, cup):
    cup.write(*field(2), top='format = "match"\ndepth = 1', games=4)
    cup.edit('"book.pgn"', '"random"')
    cup.run()
    openings = column(report(cup.log, "player/1"), "by-opening", "Opening")
    assert openings
    assert all(re.fullmatch(r"1\. N?[a-h][34]", each) for each in openings), openings
