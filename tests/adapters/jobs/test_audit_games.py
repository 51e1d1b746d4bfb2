"""The audit checks games behind the rules and in other processes, and reports as if in order."""

import shutil
from pathlib import Path

import pytest
from attrs import evolve

from cuplog import api
from cuplog.adapters.cores import map_on_cores
from cuplog.adapters.jobs.reading import audit_games
from cuplog.adapters.jobs.reading.audit import audit_log
from cuplog.adapters.jobs.series import audit as series_audit
from cuplog.domain.tournament.events import GameFinished, GameStarted
from cuplog.eventstore.errors import NewerLogError
from tests.support.forgery import forge, sql

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format2"


def numbers_of(kind, sample):
    return [entry.number for entry, _ in sample.entries() if isinstance(entry.event, kind)]


def lose_moves(log, number):
    delete = "DELETE FROM stored_events WHERE originator_id = 'records' AND originator_version = ?"
    sql(log, (delete, [number]))


def forge_ending(log, number):
    forge(log, number, lambda event: event["outcome"].update(termination="stalemate"))


def divide_from(events, monkeypatch):
    """Return a list that gets the number of processes of each division."""
    asked = []

    def noted(work, jobs, processes):
        asked.append(processes)
        return map_on_cores(work, jobs, processes)

    monkeypatch.setattr(audit_games, "_EVENTS_WORTH_SHARING", events)
    monkeypatch.setattr(audit_games, "_BATCH", 2)
    monkeypatch.setattr(audit_games, "usable_cores", lambda: 2)
    monkeypatch.setattr(audit_games, "map_on_cores", noted)
    monkeypatch.setattr(series_audit, "map_on_cores", noted)
    return asked


@pytest.mark.parametrize("spoil", [lose_moves, forge_ending])
def test_the_report_ends_before_the_first_faulty_game(sample, spoil):
    first, second = numbers_of(GameFinished, sample)[2:4]
    sound_part = audit_log(sample.log, at=first - 1)
    spoil(sample.log, first)
    spoil(sample.log, second)
    report = audit_log(sample.log)
    assert report.fault.event == first
    assert evolve(report, ok=True, fault=None) == sound_part


def test_a_head_beyond_a_faulty_game_is_not_vouched_for(sample):
    head = audit_log(sample.log).head
    lose_moves(sample.log, numbers_of(GameFinished, sample)[0])
    assert audit_log(sample.log, head=head).head_event is None


def test_a_faulty_game_comes_before_a_later_breach_of_the_rules(sample):
    game, start = numbers_of(GameFinished, sample)[0], numbers_of(GameStarted, sample)[-1]
    forge(sample.log, start, lambda event: event.update(attempt=7))
    assert audit_log(sample.log).fault.event == start
    forge_ending(sample.log, game)
    assert audit_log(sample.log).fault.event == game


def test_a_faulty_game_comes_before_an_event_of_a_later_release(sample):
    game, start = numbers_of(GameFinished, sample)[0], numbers_of(GameStarted, sample)[-1]
    forge(sample.log, start, topic="GameStarted/99")
    with pytest.raises(NewerLogError):
        audit_log(sample.log)
    forge_ending(sample.log, game)
    assert audit_log(sample.log).fault.event == game


def test_a_side_that_only_equals_an_earlier_one_is_malformed(sample):
    """Python takes 1.0 for 1, and the decoder remembers the sides that it has seen."""
    number = numbers_of(GameStarted, sample)[1]
    forge(sample.log, number, lambda e: e["white"].update(seed=float(e["white"]["seed"])))
    fault = audit_log(sample.log).fault
    assert (fault.event, "not of type int" in fault.cause) == (number, True)


@pytest.mark.slow
def test_several_processes_report_what_one_does(sample, tmp_path, monkeypatch):
    faulty = shutil.copyfile(sample.log, tmp_path / "faulty.cuplog")
    for number in numbers_of(GameFinished, sample)[4::3]:
        forge_ending(faulty, number)
    others = [shutil.copy(FIXTURES / name, tmp_path) for name in ("tcec.cuplog", "patch.cuplog")]

    def reports():
        for path in (faulty, *others):
            with api.open_log(path) as log:
                yield log.audit()

    expected = list(reports())
    assert [(each.ok, each.plies > 0) for each in expected] == [(False, True), *[(True, True)] * 2]
    asked = divide_from(1, monkeypatch)
    assert list(reports()) == expected
    assert asked == [2, 2, 2]


@pytest.mark.slow
def test_a_series_divides_its_short_stages_whole(tmp_path, monkeypatch):
    shutil.copytree(FIXTURES / "season", tmp_path / "season")
    series = api.open_series(shutil.copy(FIXTURES / "season.cuplog", tmp_path))
    expected = series.audit()
    assert (expected.ok, len(expected.stages)) == (True, 4)
    asked = divide_from(max(stage.report.events for stage in expected.stages), monkeypatch)
    assert series.audit() == expected
    # The three short stages, and then the games of the longest.
    assert asked == [2, 2]
