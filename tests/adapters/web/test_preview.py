"""The page that `serve` shows of a long log while it reads the games."""

import asyncio
import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from playwright.sync_api import expect
from starlette.applications import Starlette

from cuplog.adapters.jobs.forecast.settings import ModelOptions
from cuplog.adapters.logs.log import open_log, open_public_log
from cuplog.adapters.views.json_data import json_of
from cuplog.adapters.web import sources
from cuplog.adapters.web.preview import previews_of
from cuplog.adapters.web.report import start_timeline
from cuplog.adapters.web.site import Site
from cuplog.adapters.web.timeline import Timeline
from cuplog.domain.rules.sprt import Sprt
from cuplog.domain.tournament.events import RulingKind
from cuplog.eventstore import snapshots
from cuplog.projections.forecast.settings import ModelSettings
from tests.support.browser import assert_accessible, column, fact, go
from tests.support.forgery import forge
from tests.support.programs import ROOT
from tests.support.showcase import Staged, engines

pytestmark = pytest.mark.slow

SETTINGS = ModelSettings(runs=10)
RELEASED = (
    *("format1/knockout-half", "format1/penalties", "format1/sprt", "format1/gauntlet-half"),
    *(
        "format2/league",
        "format2/league-half",
        "format2/tune-half",
    ),
)


def assert_only_says_less(path):
    with open_public_log(path) as log:
        *_, preview = map(json_of, previews_of(log, SETTINGS))
        timeline = start_timeline(log, SETTINGS)
        timeline.defers = True
        timeline.catch_up(log)
    [now] = preview.pop("moments")
    whole = json_of(timeline.tables(now["label"])) | json_of(timeline.analysis(timeline.snapshot()))
    assert not now.pop("pool", {}).get("games")
    duel = {key: value for key, value in now.pop("duel", {}).items() if value}
    assert duel.items() <= whole.get("duel", {}).items()
    holds = zip(now.pop("held"), whole["held"], strict=True)
    assert all(text.startswith(start) for start, text in holds)
    assert now.items() <= whole.items()
    about = {key: value for key, value in preview.items() if value and key != "is_preview"}
    assert about.items() <= json_of(timeline.page()).items()


@pytest.mark.parametrize("name", RELEASED)
def test_a_preview_says_nothing_that_the_whole_page_does_not(name, tmp_path):
    assert_only_says_less(
        shutil.copy(ROOT / f"tests/fixtures/{name}.cuplog", tmp_path / "a.cuplog")
    )


def test_a_preview_follows_rulings(tmp_path):
    swiss = engines("Swiss", "swiss", 8, settings=(("rounds", "4"),))
    event = Staged(swiss, tmp_path / "swiss.cuplog").advance(11)
    assert_only_says_less(event.rule(RulingKind.WITHDRAW, entrant_id=3).write())
    event = Staged(engines("League", "round-robin", 6), tmp_path / "league.cuplog").advance(11)
    assert_only_says_less(event.rule(RulingKind.ANNUL, entrant_id=2).write())


@contextmanager
def served_until_the_games(path, monkeypatch):
    """Yield the address, and an event that lets the server go on to read the games."""
    may_read, catch_up = threading.Event(), Timeline.catch_up
    monkeypatch.setattr(sources, "_LEAST_EVENTS_FOR_PREVIEW", 1)
    monkeypatch.setattr(Timeline, "catch_up", lambda *given: may_read.wait() and catch_up(*given))
    asked = sources.PageOptions(ModelOptions(runs=100, threads=1), None, None, print)
    site = Site(sources.source_of(path, asked), print)
    server = uvicorn.Server(uvicorn.Config(Starlette(routes=site.routes), log_level="error"))

    async def run():
        await asyncio.gather(site.run(lambda: server.should_exit), server.serve([listener]))

    with socket.create_server(("127.0.0.1", 0)) as listener:
        (thread := threading.Thread(target=asyncio.run, args=[run()])).start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/", may_read
        finally:
            server.should_exit = True
            may_read.set()
            thread.join()


def test_an_sprt_shows_its_llr_at_once_and_its_elo_once_repeats_are_known(
    visit, tmp_path, monkeypatch
):
    test = engines("Long", "match", 2, 200, sprt=Sprt(0.0, 1.0))
    log = Staged(test, tmp_path / "sprt.cuplog").advance(60).write()
    with served_until_the_games(log, monkeypatch) as (url, may_read):
        page = visit(url)
        expect(page.locator("#preview")).to_be_visible()
        expect(page.locator("#state")).to_have_text("Stopped")
        early = page.locator("#llr").text_content(), fact(page, "Won, drawn, lost")
        expect(page.locator(".facts dt")).to_have_text(
            ["Won, drawn, lost", "Test", "Odds of passing"]
        )
        assert page.locator(".chart").count() == 0
        assert_accessible(page)
        for place in ("games", "game/4", "statistics", "about", "live", "?at=game-16"):
            go(page, place)
            assert page.locator("main h2").all_text_contents() == ["Still reading"]
        may_read.set()
        expect(page.locator("#past")).to_contain_text("after 16 games")
        expect(page.locator("#preview")).to_have_count(0)
        go(page, "")
        assert (page.locator("#llr").text_content(), fact(page, "Won, drawn, lost")) == early
        assert int(fact(page, "Repeated games")) > 0
        assert fact(page, "Elo difference")
        page.close()


@pytest.mark.parametrize("kind", ["league", "knockout", "gauntlet", "match", "tune"])
def test_every_view_of_a_preview_is_drawn(kind, visit, showcase, monkeypatch):
    with served_until_the_games(showcase.source(kind), monkeypatch) as (url, _):
        page = visit(url)
        expect(page.locator("#preview")).to_be_visible()
        assert page.locator("#not-yet").count() == 0
        for place in ("table", "rounds", "rounds/1", "player/1", "match/1.1", "odds", "what-if"):
            go(page, place)
            text = page.locator("main").text_content()
            assert "No game has ended" not in text
            assert "no such page" not in text
        page.close()


def test_damage_before_a_snapshot_takes_the_preview_away(visit, tmp_path, monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_EVENTS", 1)
    monkeypatch.setattr(snapshots, "EVERY_EVENTS", 1)
    path = Staged(engines("League", "round-robin", 4), tmp_path / "a.cuplog").advance(8).write()
    forge(path, 5, change=dict.clear)
    with open_log(path) as log:
        snapshots.save(log._reader, "bracket", log.at(4).bracket)
    with served_until_the_games(path, monkeypatch) as (url, may_read):
        page = visit(url, "table")
        expect(page.locator("#preview")).to_be_visible()
        assert len(column(page, "standings", "Name")) == 4
        may_read.set()
        expect(page.locator("#state")).to_have_text("Unreadable")
        assert page.locator("#standings, #preview").count() == 0
        page.close()
