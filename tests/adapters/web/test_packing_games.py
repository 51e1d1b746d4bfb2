"""A report's games are packed on several cores as on one."""

import pytest

from cuplog.adapters.jobs.forecast.settings import ModelOptions
from cuplog.adapters.logs.log import open_public_log
from cuplog.adapters.web import game_texts
from cuplog.adapters.web.report import report_data, start_timeline
from cuplog.eventstore.errors import DamagedLogError
from cuplog.projections.forecast.settings import ModelSettings
from tests.support.forgery import sql
from tests.support.showcase import Staged, engines

pytestmark = pytest.mark.slow


def test_other_processes_pack_the_same_and_name_damage(tmp_path, monkeypatch):
    path = Staged(engines("Cup", "placement", 8, 12), tmp_path / "cup.cuplog").advance().write()
    alone = report_data(path, ModelOptions(runs=10), None, pytest.fail)
    monkeypatch.setattr(game_texts, "_GAMES_A_PROCESS", 10)
    monkeypatch.setattr(game_texts, "_CHUNKS_A_JOB", 2)
    monkeypatch.setattr(game_texts, "usable_cores", lambda: 2)
    shared = report_data(path, ModelOptions(runs=10), None, pytest.fail)
    assert len(alone.moves) > 2
    assert (shared.moves, shared.details) == (alone.moves, alone.details)

    with open_public_log(path) as log:
        timeline = start_timeline(log, ModelSettings(runs=10))
        timeline.catch_up(log)
    event, roster = timeline.games[0][0], timeline.progress.roster
    sql(
        path,
        f"DELETE FROM stored_events WHERE originator_version = {event} AND topic LIKE '%Record/%'",
    )
    with pytest.raises(DamagedLogError, match=f"damaged at event {event}: its moves") as raised:
        game_texts.with_games(alone, path, timeline.games, timeline.sources, roster, False)
    assert raised.value.number == event
