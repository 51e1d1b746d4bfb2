import random
import re

import pytest

from cuplog.adapters.files.books.order import lines_of
from cuplog.adapters.files.cup.reader import read_cup_rules
from cuplog.adapters.files.cup.rounds import MAX_LINES_IN_LOG
from cuplog.adapters.files.pgn.writer import movetext, pgn_text
from tests.cli.commands.test_statistics import game
from tests.support.forgery import forge
from tests.support.programs import shared


def test_importing_twice_adds_nothing_and_a_grown_file_only_its_new_games(cup):
    text = game("A", "B", "1-0") * 2
    cup.put("games.pgn", text)
    assert cup.json("import", "games.pgn", "games.pgn", "--log", cup.log)["added"] == 2
    before = cup.log.read_bytes()
    assert "imported before" in cup("import", "games.pgn", "--log", cup.log).stdout
    assert cup.log.read_bytes() == before
    cup.put("games.pgn", text + game("A", "B", "1-0") + game("C", "A", "1-0", "1. d4"))
    report = cup.json("import", "games.pgn", "--log", cup.log)
    assert (report["added"], report["known"]) == (2, 2)
    assert cup.places() == ["A", "C", "B"]


def test_unfinished_games_that_the_schedule_keeps_are_not_called_skipped(cup):
    games = [(1, "A", "B", "1-0"), (1, "C", "D", "0-1"), (2, "A", "C", "*"), (2, "B", "D", "*")]
    # An earlier copy of a finished game, and a game whose players are not yet known.
    games += [(1, "A", "B", "*"), (3, "?", "?", "*")]
    text = "".join(
        pgn_text({"Event": "E", "Round": at, "White": a, "Black": b, "Result": result}, [result])
        for at, a, b, result in games
    )
    done = cup("import", cup.put("a.pgn", text), "--log", cup.log)
    assert "2 games added, 2 scheduled (unfinished), 2 skipped (unfinished)." in done.stdout
    report = cup.json("import", "a.pgn", "--log", cup.log)
    numbers = {
        each["action"]: re.findall(r"game (\d)", " ".join(each["examples"]))
        for each in report["findings"]
    }
    assert numbers == {"kept": ["3", "4"], "dropped": ["5", "6"]}
    assert (report["scheduled"], report["skipped"]) == (2, {"unfinished": 2})


def test_corrections_are_events(cup):
    cup("import", cup.put("a.pgn", game("A", "B", "1-0")), "--log", cup.log)
    assert (
        cup.json("import", cup.put("b.pgn", game("A", "B", "0-1")), "--log", cup.log)["corrected"]
        == 1
    )
    assert cup.places() == ["B", "A"]
    cup("correct", cup.log, 1, "1/2-1/2", "--reason", "on appeal")
    assert [row["place"] for row in cup.json("standings", cup.log)["standings"]] == [1, 1]
    assert cup.json("standings", cup.log, "--at", 4)["standings"][0]["points"] == 1
    assert len(cup.json("audit", cup.log)["corrections"]) == 2
    assert "no game 7" in cup.refusal("correct", cup.log, 7, "void", "--reason", "x")


def test_the_audit_holds_a_recorded_result_against_its_moves(cup):
    cup("import", cup.put("a.pgn", game("A", "B", "0-1", "1. f3 e5 2. g4 Qh4#")), "--log", cup.log)
    forge(cup.log, 4, lambda event: event.update(result="1-0"))
    assert "its moves give 0-1" in cup.json("audit", cup.log, code=1)["fault"]["cause"]


def test_pgn_as_other_programs_write_it(cup):
    done = cup("import", *sorted(shared("pgn-oddities").glob("*.pgn")), "--log", cup.log)
    assert "6 games added" in done.stdout
    for cause in ("illegal move 41... Z0", "the variant Antichess", "it is unfinished"):
        assert cause in done.stderr
    assert cup.json("audit", cup.log)["games"] == 6
    assert "1. d4 {+0.13/12 0.290s}" in cup("export", cup.log, "--pgn", "-").stdout


@pytest.mark.slow
def test_a_league_rates_the_same_from_its_log_and_its_pgn(cup):
    games = shared("engine-games/tcec-s18-league1.pgn.gz")
    cup("import", games, "--log", cup.log)
    assert cup.places()[:2] == ["Fire 021819", "rofChade 2.301"]
    assert cup.json("ratings", cup.log) == cup.json("ratings", games)
    assert "played elsewhere" in cup.refusal("run", cup.log)


def test_games_are_not_imported_into_a_cup_and_a_useless_file_leaves_no_log(sample):
    assert "played here" in sample.refusal(
        "import", sample.put("a.pgn", game("A", "B", "1-0")), "--log", sample.log
    )
    assert "no game" in sample.refusal(
        "import", sample.put("b.pgn", game("A", "B", "*")), "--log", "new.cuplog"
    )
    assert not (sample.folder / "new.cuplog").exists()


@pytest.mark.parametrize("removed", [0, 1])
def test_an_exported_cup_imports_without_its_engines(sample, removed):
    text = re.sub(r"\[Cup.*\n", "", sample("export", sample.log, "--pgn", "-").stdout)
    games = re.split(r"(?=\[Event )", text)[1 + removed :]
    random.Random(1).shuffle(games)
    sample.put("games.pgn", "".join(games))
    sample.put("cup.toml", re.sub(r"command = .*", "", sample.get("cup.toml")))
    done = sample("import", "games.pgn", "--log", "new.cuplog", "--cup", "cup.toml", code=removed)
    assert ("game 1.2.1 is missing" in done.stdout) == removed
    assert [
        row["name"] for row in sample.json("standings", "new.cuplog")["standings"]
    ] == sample.places()
    assert len(sample.json("audit", "new.cuplog")["discrepancies"]) == removed


@pytest.mark.parametrize("openings", ['"random"\nseed = 7', '"large.epd"'])
def test_games_are_held_against_openings_that_a_played_log_would_not_hold(cup, openings):
    games = 4 if "random" in openings else 2 * MAX_LINES_IN_LOG + 2
    positions = ["4k3/8/8/8/8/8/P7/4K3 w - -", "4k3/8/8/8/8/8/1P6/4K3 w - -"]
    cup.put("large.epd", "\n".join(positions * MAX_LINES_IN_LOG))
    engines = '[[engines]]\nname = "A"\n[[engines]]\nname = "B"\n'
    rounds = f"[[rounds]]\ngames = {games}\nopenings = {openings}\n"
    path = cup.put("cup.toml", f'format = "match"\ndepth = 1\n{engines}{rounds}')
    lines, texts = lines_of(read_cup_rules(path, print).rounds[0].book), []
    for at in range(games):
        line, (white, black) = lines.line(at // 2), "BA" if at % 2 else "AB"
        tags = {"White": white, "Black": black, "Result": "1-0", "Round": at + 1, "FEN": line.fen}
        texts.append(pgn_text({"Event": "E"} | tags, [*movetext(line, line.moves.split()), "1-0"]))
    cup.put("games.pgn", "".join(texts[:-1]))
    report = cup.json("import", "games.pgn", "--log", cup.log, "--cup", "cup.toml", code=1)
    assert [each["kind"] for each in report["discrepancies"]] == ["missing"]
    cup.put("games.pgn", "".join(texts))
    assert "Every game fits" in cup("import", "games.pgn", "--log", cup.log).stdout
