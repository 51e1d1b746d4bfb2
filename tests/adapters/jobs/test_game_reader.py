import pytest
from attrs import evolve

from cuplog.adapters.jobs.importing import game_reader
from cuplog.adapters.jobs.importing.import_games import import_games
from cuplog.adapters.logs.log import open_log
from tests.cli.commands.test_export_moves import CHESS960, PROMOTED, SCORED, game
from tests.support.dividing import on_two_cores

pytestmark = pytest.mark.windows_too

ODD = [
    game("Z", moves="1. e4 {eval: 31}"),
    game("Open", result="*"),
    game("Unread", moves="1. e4 {eval: 31} e5"),
    game("Illegal", moves="1. e4 e5 2. Ke3"),
    game("Other", '[Variant "Atomic"]\n'),
]


def imported(source, path):
    report = import_games([source], path, None, {}, lambda _: None)
    with open_log(path) as log:
        return evolve(report, log=None), [(each.event, log.record(each)) for each in log.entries()]


def test_several_processes_import_what_one_does(tmp_path, monkeypatch):
    source = tmp_path / "in.pgn"
    source.write_text("".join([SCORED, *ODD, PROMOTED, CHESS960]), "utf-8")
    expected = imported(source, tmp_path / "cup.one")
    assert expected[0].added == 5
    # The comments of a game that is dropped are not spoken of.
    assert [each.count for each in expected[0].findings if each.unit == "comment"] == [1]

    monkeypatch.setattr(game_reader, "_BYTES_A_PROCESS", 1)
    monkeypatch.setattr(game_reader, "_GAMES_A_CHUNK", 3)
    asked = on_two_cores(monkeypatch, game_reader)
    assert imported(source, tmp_path / "cup.two") == expected
    assert asked == [2]
