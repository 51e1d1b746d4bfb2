import pytest

from cuplog.adapters.logs.log import Log, open_log, open_public_log
from cuplog.adapters.runner.growing_pgn import GrowingPgn, PgnOut
from cuplog.adapters.runner.tournament import Tournament
from cuplog.eventstore import chain, snapshots
from cuplog.eventstore.reader import LogReader
from cuplog.projections.results.bracket import Bracket
from tests.support.cups import field
from tests.support.forgery import cut_after


@pytest.fixture
def decoded(monkeypatch):
    """The numbers of the events that are decoded, with snapshots made for short logs too."""
    monkeypatch.setattr(snapshots, "MIN_EVENTS", 1)
    monkeypatch.setattr(snapshots, "EVERY_EVENTS", 1)
    numbers, unwrap = [], chain.unwrap
    monkeypatch.setattr(
        chain, "unwrap", lambda number, *rest: numbers.append(number) or unwrap(number, *rest)
    )
    return numbers


def folds(cup):
    with Tournament(cup.log) as tournament:
        GrowingPgn(PgnOut(cup.folder / "live.pgn"), tournament, pytest.fail)
    with open_log(cup.log) as log:
        return tournament.state, tournament.progress, log.bracket, cup.get("live.pgn")


@pytest.mark.parametrize("kept", [7, 8, 24, 999])
def test_a_snapshot_gives_what_the_events_give_without_reading_them(sample, decoded, kept):
    cut_after(sample.log, kept)
    first = folds(sample)
    decoded.clear()
    assert folds(sample) == first
    assert decoded == [1]


def test_a_snapshot_that_is_damaged_or_ahead_of_its_log_is_ignored(sample, decoded):
    whole = folds(sample)
    stored = {path: path.read_bytes() for path in (sample.folder / "cup.cuplog.cache").iterdir()}
    assert any(b"true" in data for data in stored.values())
    for path, data in stored.items():
        path.write_bytes(data.replace(b"true", b"false"))
    (sample.folder / "live.pgn").write_bytes(b"")
    assert folds(sample) == whole
    with open_log(sample.log) as log:
        assert not log.at(7).bracket.finished
    cut_after(sample.log, 7)
    with open_log(sample.log) as log:
        assert not log.bracket.finished


def test_a_snapshot_that_another_user_wrote_is_ignored(sample, decoded, monkeypatch, tmp_path):
    with monkeypatch.context() as stranger, LogReader(sample.log) as reader:
        stranger.setenv("CUPLOG_HOME", str(tmp_path / "stranger"))
        snapshots.save(reader, "bracket", Log(reader, at=7).bracket)
        assert not Log(reader).bracket.finished
    with open_log(sample.log) as log:
        assert log.bracket.finished


def test_no_snapshot_is_kept_without_a_folder_for_the_key(sample, decoded, monkeypatch):
    monkeypatch.setenv("CUPLOG_HOME", str(sample.log / "not a folder"))
    with open_log(sample.log) as log:
        assert log.bracket.finished
    assert not (sample.folder / "cup.cuplog.cache").exists()


def test_an_export_copies_no_snapshot(sample, decoded):
    folds(sample)
    assert list((sample.folder / "cup.cuplog.cache").iterdir())
    (sample.folder / "out").mkdir()
    sample("export", sample.log, "--log", "out/copy.cuplog")
    assert [path.name for path in (sample.folder / "out").iterdir()] == ["copy.cuplog"]


@pytest.mark.parametrize("is_amended", [False, True])
def test_a_public_reader_takes_a_runners_snapshot_without_its_private_values(
    cup, decoded, is_amended
):
    cup.write(*field(2), top='format = "round-robin"\ndepth = 1')
    cup.run()
    if is_amended:
        cup.write(*field(3), top='format = "round-robin"\ndepth = 1')
        cup.run("--amend", "--reason", "one more")
    with open_public_log(cup.log) as log:
        public = Bracket.of(entry.event for entry in log.entries())
    whole = folds(cup)[2]
    decoded.clear()
    with open_public_log(cup.log) as log:
        assert log.bracket == public != whole
    assert len(decoded) == 1 + len(public.changes)
    assert bool(public.changes) is is_amended
