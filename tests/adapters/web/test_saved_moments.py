"""A page that starts from saved moments is the page that the log alone gives."""

import json
import shutil
from pathlib import Path

import pytest

from cuplog.adapters.logs.log import open_public_log
from cuplog.adapters.web import event_page, saved_moments
from cuplog.adapters.web.followed_log import FollowedLog
from cuplog.domain.tournament.events import RulingKind
from cuplog.projections.forecast.settings import ModelSettings
from tests.support.showcase import Staged, engines

pytestmark = pytest.mark.slow


@pytest.fixture
def forecasts(monkeypatch):
    """A list that grows with each forecast. Moments are saved for small events too."""
    monkeypatch.setattr(saved_moments, "_LEAST_GAMES", 1)
    made, forecast = [], event_page.forecast
    monkeypatch.setattr(event_page, "forecast", lambda *given: made.append(1) or forecast(*given))
    return made


@pytest.fixture
def league(tmp_path):
    """It has played three rounds and one game."""
    event = Staged(engines("League", "round-robin", 6), tmp_path / "league.cuplog").advance(19)
    event.write()
    return event


def page_of(path, runs=50):
    with open_public_log(path) as log:
        return json.dumps(FollowedLog(log, ModelSettings(runs=runs)).page())


def page_without_a_cache(path, runs=50):
    copy = shutil.copy(path, path.with_stem("copy"))
    shutil.rmtree(f"{copy}.cache", ignore_errors=True)
    return page_of(copy, runs)


def test_a_new_result_takes_one_forecast(league, forecasts):
    page_of(league.path)
    assert len(forecasts) == 5
    page_of(league.advance(1).write())
    assert len(forecasts) == 6


def test_the_page_is_the_same_through_new_rounds_a_rewind_and_the_end(league, forecasts):
    page_of(league.path)
    for step in (
        lambda: league.advance(5),
        lambda: league.rule(RulingKind.REWIND, round=3),
        lambda: league.advance(7),
        league.advance,
    ):
        step().write()
        assert page_of(league.path) == page_without_a_cache(league.path)
    assert "After round 3, replayed" in page_of(league.path)


def test_moments_serve_no_other_settings_log_or_user(league, forecasts, monkeypatch, tmp_path):
    page_of(league.path)
    assert page_of(league.path, runs=60) == page_without_a_cache(league.path, runs=60)
    other = Staged(engines("League", "round-robin", 6), tmp_path / "other.cuplog", seed=2)
    other.advance(19).write().replace(league.path)
    assert page_of(league.path) == page_without_a_cache(league.path)
    monkeypatch.setenv("CUPLOG_HOME", str(tmp_path / "stranger"))
    forecasts.clear()
    page_of(league.path)
    assert len(forecasts) == 5


def test_a_small_event_gets_no_cache(league):
    page_of(league.path)
    assert not Path(f"{league.path}.cache").exists()
