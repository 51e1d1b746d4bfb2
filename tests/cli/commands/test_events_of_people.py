"""What a forecaster of people reads, on small events that the tests write themselves."""

import pytest

QUICK = ("--runs", 1024)
EQUALS = dict.fromkeys("ABCDE", 2750)
HALF_PLAYED = [
    (1, "A", "D", "1-0"),
    (1, "B", "C", "0-1"),
    (2, "D", "C", "0-1"),
    (2, "A", "B", "1-0"),
]


def pgn(games, elos=EQUALS, event="Open"):
    return "".join(
        f'[Event "{event}"]\n[Round "{number}"]\n[White "{white}"]\n[Black "{black}"]\n'
        f'[Result "{result}"]\n[WhiteElo "{elos[white]}"]\n[BlackElo "{elos[black]}"]\n\n'
        f"{result}\n\n"
        for number, white, black, result in games
    )


def test_people_are_forecast_by_their_points_and_ratings(cup):
    file = cup.put("open.pgn", pgn(HALF_PLAYED, EQUALS | {"A": 2850}))
    found = cup.json("forecast", file, "--round-robin", 1, *QUICK)
    odds = found["winner_probs"]
    assert found["players"] == "people"
    # The leaders have two points each and meet in the last round. The others have none.
    assert (odds["B"], odds["D"]) == (0, 0)
    assert odds["A"] + odds["C"] == pytest.approx(1)
    assert odds["A"] > odds["C"] > 0.1
    assert sum(found["expected_points"].values()) == pytest.approx(6)


@pytest.mark.parametrize(("elo", "upsets"), [(2750, []), (2850, ["C"])])
@pytest.mark.parametrize("players", ["people", "engines"])
def test_blacks_win_is_an_upset_only_against_the_stronger_player(cup, players, elo, upsets):
    file = cup.put("open.pgn", pgn(HALF_PLAYED[:2], EQUALS | {"B": elo}))
    story = cup.json("story", file, "--round-robin", 1, "--players", players, *QUICK)
    white_wins, _, black_wins = next(g["probs"] for g in story["results"] if g["white"] == "B")
    assert white_wins > 1.5 * black_wins
    assert [each["name"] for each in story["upsets"]] == upsets


def test_a_round_with_a_bye_is_still_told_with_colours_and_odds(cup):
    games = [*HALF_PLAYED[:2], (2, "C", "A", "1-0"), (2, "E", "B", "1-0")]
    story = cup("story", cup.put("open.pgn", pgn(games)), "--swiss", 3, *QUICK).stdout
    assert "| White | Black | Result | 1-0 | Draw | 0-1 |" in story
    assert "| D |  | bye (1) |" in story


@pytest.mark.parametrize(("scoring", "win"), [("1-0.5-0", 1), ("3-1-0", 3)])
def test_a_game_that_is_not_listed_may_be_assumed_with_either_colour(cup, scoring, win):
    file = cup.put("open.pgn", pgn(HALF_PLAYED))
    cup("import", file, "--log", cup.log, "--round-robin", 1, "--scoring", scoring)
    for assumed in ("A|C=1-0", "C|A=0-1"):
        found = cup.json("forecast", cup.log, "--assume", assumed, *QUICK)
        assert (found["winner_probs"]["A"], found["expected_points"]["C"]) == (1, 2 * win)


def test_assuming_the_wrong_colours_says_who_has_white(cup):
    file = cup.put("open.pgn", pgn([*HALF_PLAYED, (3, "C", "A", "*"), (3, "B", "D", "*")]))
    assert "C has White in their game" in cup.refusal("forecast", file, "--assume", "A|C=1-0")


def test_a_forecast_keeps_the_playoff_under_another_scoring(cup):
    rules = ("--round-robin", 1, "--scoring", "3-1-0", "--tiebreak", "fide2026")
    cup("import", cup.put("open.pgn", pgn(HALF_PLAYED)), "--log", cup.log, *rules)
    found = cup.json("forecast", cup.log, *QUICK)
    assert found["tiebreak"] == "fide2026"
    assert "playoff" not in str(found["findings"])


@pytest.mark.parametrize("format", [(), ("--swiss", 3), ("--round-robin", 1)])
@pytest.mark.parametrize(
    ("event", "right", "wrong"), [("Open", "Player", "Engine"), ("TCEC", "Engine", "Player")]
)
def test_tables_call_people_players(cup, format, event, right, wrong):
    cup("import", cup.put("open.pgn", pgn(HALF_PLAYED, event=event)), "--log", cup.log, *format)
    for command in ("standings", "bracket"):
        text = cup(command, cup.log).stdout
        assert right in text
        assert wrong not in text


@pytest.mark.parametrize(
    ("events", "name"),
    [
        (["Cup - Round 1 - Match 1", "Cup - Round 2 - Match 17"], "Cup"),
        (["Cup 2 - Round 1 - Match 1", "Cup 2 - Round 1 - Match 10"], "Cup 2"),
        (["Spring Open, Game 1", "Spring Open, Game 2"], "Spring Open"),
        (["Spring Masters 2025", "Spring Playoff"], "Spring Masters 2025"),
        (["Spring Open", "Autumn Open"], "Spring Open"),
        (["Round 1", "Round 2"], "Round 1"),
        (["?", "Open"], "Open"),
    ],
)
def test_an_event_is_named_by_the_start_that_its_tags_share(cup, events, name):
    text = "".join(
        pgn([game], event=each) for game, each in zip(HALF_PLAYED[:2], events, strict=True)
    )
    cup("import", cup.put("open.pgn", text), "--log", cup.log)
    assert cup.json("standings", cup.log)["name"] == name


def test_a_correction_names_its_game_and_a_site_calls_people_players(cup):
    tags = '[Round "1"]\n[WhiteElo "2500"]\n[BlackElo "2500"]\n[Site "Oslo"]\n'
    cup.put("one.pgn", f'{tags}[White "A, A"]\n[Black "B, B"]\n[Result "1-0"]\n\n1. e4 1-0\n')
    cup("import", "one.pgn", "--log", "one.cuplog", "--tiebreak", "BH/C1")
    said = cup("correct", "one.cuplog", 1, "0-1", "--reason", "the appeal").stdout
    assert "It was A, A - B, B, 1-0." in said
    assert "1 event, 2 players" in cup("publish", "one.cuplog", "-o", "site", "--runs", 10).stdout
