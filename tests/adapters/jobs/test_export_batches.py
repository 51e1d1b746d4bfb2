import pytest

from cuplog import api
from cuplog.adapters.jobs.importing.import_games import import_games
from cuplog.adapters.jobs.reading import export_batches
from cuplog.adapters.jobs.reading.export import pgn_texts
from cuplog.adapters.logs.log import Log, open_log
from cuplog.domain.game.record import GameRecord
from cuplog.eventstore.errors import DamagedLogError
from tests.cli.commands.test_export_moves import CHESS960, PROMOTED, SCORED, game
from tests.support.dividing import on_two_cores

pytestmark = pytest.mark.windows_too


@pytest.fixture
def imported(tmp_path):
    source = tmp_path / "in.pgn"
    source.write_text(SCORED + game("G") + PROMOTED + game("H") + CHESS960, "utf-8")
    return import_games([source], tmp_path / "in.cuplog", None, {}, print).log


def divide_any_log(monkeypatch):
    """Return a list that gets the number of processes of each division."""
    monkeypatch.setattr(export_batches, "_GAMES_A_PROCESS", 1)
    monkeypatch.setattr(export_batches, "_GAMES_A_BATCH", 2)
    return on_two_cores(monkeypatch, export_batches)


def exports_of(path):
    with open_log(path) as log, api.open_log(path) as public:
        positions = public.positions("unscored", unique=True)
        return list(pgn_texts(log)), list(public.moves()), list(positions), positions.dropped


@pytest.mark.slow
def test_several_processes_export_what_one_does(imported, sample, monkeypatch):
    expected = [exports_of(path) for path in (imported, sample.log)]
    assert all(map(all, expected))
    assert {"repeats", "seen"} & set(expected[0][-1])
    asked = divide_any_log(monkeypatch)
    assert [exports_of(path) for path in (imported, sample.log)] == expected
    assert asked == [2] * 6


def test_an_illegal_move_that_another_process_meets_is_damage(imported, monkeypatch):
    asked = divide_any_log(monkeypatch)
    monkeypatch.setattr(Log, "record", lambda *_: GameRecord(("a1h7",)))
    with api.open_log(imported) as log, pytest.raises(DamagedLogError, match="a1h7"):
        list(log.moves())
    assert asked == [2]
