import pickle
import shutil
import signal
import sys
import time
from collections import defaultdict

import pytest
import trustme
from distributed import Client

from cuplog.adapters.logs.live_files import LiveFiles
from cuplog.adapters.slots.cluster import relay, worker
from cuplog.adapters.slots.cluster.paths import read_worker_file
from cuplog.adapters.slots.orders import Glimpse, Inspect, Seat
from cuplog.domain.errors import BadInputError
from cuplog.domain.rules.entrants import Option, Program, Timeouts
from cuplog.domain.tournament import events as ev
from tests.support.clusters import Dask
from tests.support.cups import SCRIPTED, engine, field, in_toml, is_alive, scripted, wait_for
from tests.support.programs import need, posix_only


@pytest.fixture
def dask(tmp_path_factory):
    with Dask(tmp_path_factory.mktemp("dask")) as dask:
        yield dask


@pytest.fixture
def impatient_dask(tmp_path_factory):
    """On a busy machine it may give up a sound worker too, so it is not for every test."""
    folder = tmp_path_factory.mktemp("dask")
    with Dask(folder, DASK_DISTRIBUTED__SCHEDULER__WORKER_TTL="6s") as dask:
        yield dask


def on(dask):
    return "run", "cup.toml", "--scheduler", dask.address


def machines(cup):
    return {start.machine for start in cup.events(ev.GameStarted)}


def causes(cup):
    return {each.cause for each in cup.events(ev.GameInterrupted)}


def ended(runner):
    errors = runner.communicate(timeout=200)[1]
    assert (runner.returncode, "Traceback" in errors) == (0, False), errors
    return errors


def moves(cup):
    return {label: (outcome, record.moves) for label, (outcome, record) in cup.games().items()}


@pytest.mark.slow
def test_a_worker_killed_and_another_added_change_no_game(cup, dask):
    stockfish = need("stockfish")
    engines = [engine(f"S{n}", stockfish, f"nodes = {n}") for n in (6000, 2000, 600, 200)]
    cup.write(*engines, games=8, top="concurrency = 2")
    cup.run()
    games, places = moves(cup), cup.places()
    cup.log.unlink()

    first = dask.worker("first")
    runner = cup.start(*on(dask))
    wait_for(lambda: len(cup.games()) >= 3)
    first.kill()
    dask.worker("second"), dask.worker("third")
    ended(runner)
    assert (moves(cup), cup.places()) == (games, places)
    assert (machines(cup), causes(cup)) == ({"first", "second", "third"}, {"worker lost"})
    homes = defaultdict(set)
    for start in cup.events(ev.GameStarted):
        game = start.game
        homes[game.round, game.match, game.stage, (game.number + 1) // 2].add(start.machine)
    assert all(len(each - {"first"}) <= 1 for each in homes.values())
    assert cup.json("audit", cup.log)["ok"]
    assert ",third," in cup("export", cup.log, "--csv", "-", "--table", "games").stdout

    # The same cluster plays a Swiss, which then takes a late engine.
    cup.log.unlink()
    for late, rounds in ((0, 1), (1, 2)):
        tables, flags = f"[swiss]\nrounds = {rounds}", ("--amend", "--reason", "late") * late
        cup.write(*engines[1 - late :], top='format = "swiss"', tables=tables)
        ended(cup.start(*on(dask), *flags))
    assert (len(cup.places()), cup.json("audit", cup.log)["games"]) == (4, 6)
    assert machines(cup) <= {"second", "third"}


@posix_only
@pytest.mark.slow
def test_a_result_that_comes_after_its_worker_was_given_up_is_not_counted(cup, impatient_dask):
    dask = impatient_dask
    cup.write(*field(2, "--think=0.3"), games=4)
    frozen = dask.worker("frozen")
    runner = cup.start(*on(dask))
    wait_for(lambda: machines(cup))
    frozen.send_signal(signal.SIGSTOP)
    wait_for(lambda: causes(cup))
    frozen.send_signal(signal.SIGCONT)
    dask.worker("sound")
    ended(runner)
    attempts = [(str(each.game), each.attempt) for each in cup.events(ev.GameFinished)]
    assert sorted(attempts) == [("1.1.1", 2), ("1.1.2", 1), ("1.1.3", 1), ("1.1.4", 1)]


@pytest.mark.slow
def test_a_run_outlasts_its_scheduler_and_a_game_does_not_outlast_its_runner(cup, dask):
    cup.write(*field(2, "--think=100", "--starts-log=pids"), top="depth = 1\nstall_timeout = 500")
    dask.worker("before")
    runner, window = cup.start(*on(dask)), LiveFiles(cup.log)
    wait_for(lambda: (seen := window.read(Glimpse)) and seen.boards)
    assert sum(map(is_alive, cup.pids("pids"))) == 2
    dask.scheduler.kill()
    wait_for(lambda: causes(cup) == {"scheduler lost"})
    wait_for(lambda: not any(map(is_alive, cup.pids("pids"))))
    time.sleep(3)  # for Dask's client to be closed while it still tries to reconnect
    dask.start_scheduler()
    dask.worker("after")
    wait_for(lambda: "after" in machines(cup) and sum(map(is_alive, cup.pids("pids"))) == 2)
    runner.kill()
    wait_for(lambda: not any(map(is_alive, cup.pids("pids"))))
    said = runner.communicate()[1]
    assert "is lost. Waiting for it." in said
    assert "Traceback" not in said


@pytest.mark.slow
def test_an_order_reaches_only_the_life_of_a_worker_that_it_is_for(cup, dask):
    dask.worker("only")
    program = Program(sys.executable, str(cup.folder), (str(SCRIPTED), "--starts-log=pids"))
    order = pickle.dumps(Inspect(Seat(1, "E", program, Timeouts(), None)))
    with Client(dask.address) as client:
        client.wait_for_workers(1)
        (address,), reports = client.nthreads(), []
        client.run_on_scheduler(relay.pass_orders_on)
        client.subscribe_topic(relay.REPORTS, lambda event: reports.append(event[1]))

        def send(life, ticket, pickled):
            message = relay.order_message(address, life, "stay", ticket, pickled)
            client.loop.add_callback(client.scheduler_comm.send, message)

        # As after a restart, the worker has not been greeted, and Dask runs the task again.
        send("an earlier life", "stale", order)
        assert client.submit(worker.serve, "an earlier life", "old").result() is None

        (greeting,) = client.run(worker.greet, worker.release(), ()).values()
        send(greeting.life, "early", order)
        serving = client.submit(worker.serve, greeting.life, "stay", key="stay")
        wait_for(lambda: reports)
        ((token, ticket, report),) = reports
        assert (token, ticket) == ("stay", "early")
        assert pickle.loads(report).fingerprint.reported_id == "Scripted 1.0"

        send(greeting.life, "garbled", b"\0")
        with pytest.raises(pickle.UnpicklingError):
            serving.result(timeout=60)
        with pytest.raises(ValueError, match="another release"):
            client.run(worker.greet, "0" * 64, ())
    assert len(cup.pids("pids")) == 1


@pytest.mark.slow
def test_two_runners_get_no_more_games_at_a_time_than_a_worker_has_threads(cup, dask):
    cup.write(*field(2, "--think=100", "--starts-log=pids"), top="depth = 1\nstall_timeout = 500")
    dask.worker("shared")
    first, window = cup.start(*on(dask)), LiveFiles(cup.log)
    wait_for(lambda: (seen := window.read(Glimpse)) and seen.boards)
    other_log = cup.folder / "other.cuplog"
    second, window = cup.start(*on(dask), "--log", other_log), LiveFiles(other_log)
    wait_for(lambda: window.read(Glimpse))
    time.sleep(2)
    assert sum(map(is_alive, cup.pids("pids"))) == 2
    assert not window.read(Glimpse).boards
    first.kill()
    wait_for(lambda: (seen := window.read(Glimpse)) and seen.boards)
    second.kill()
    first.communicate(), second.communicate()


@posix_only
@pytest.mark.slow
def test_a_worker_that_is_stopped_together_with_its_scheduler_ends(cup, dask):
    cup.write(*field(2))
    process = dask.worker("last")
    cup(*on(dask))
    # So that the scheduler's word to close and the worker's own signal reach it at one moment.
    process.send_signal(signal.SIGSTOP)
    dask.scheduler.terminate()
    wait_for(lambda: "closing all comms" in (dask.folder / "dask.txt").read_text("utf-8"))
    time.sleep(1)
    process.terminate()
    process.send_signal(signal.SIGCONT)
    assert process.wait(60) == 0


@pytest.mark.slow
def test_a_worker_maps_paths_and_another_build_needs_accepting(cup, dask):
    for name in ("here", "there"):
        (cup.folder / name / "nets").mkdir(parents=True)
        shutil.copy(SCRIPTED, cup.folder / name / "e.py")
    here, there = cup.folder / "here", cup.folder / "there"
    nets, script = in_toml(here / "nets"), in_toml(here / "e.py")
    setup = f"options = {{ EvalFile = {nets} }}\nargs = [{script}, '--log=told']"
    cup.write(engine("Mapped", sys.executable, setup), *field(2), games=2)
    dask.worker("attic", paths=f"{in_toml(here)} = {in_toml(there)}")
    cup(*on(dask), "--stop-after-round")

    shutil.rmtree(here)
    with (there / "e.py").open("a", encoding="utf-8") as file:
        file.write("# built again")
    by_log = ("run", cup.log, "--scheduler", dask.address)
    refusal = cup.refusal(*by_log)
    assert 'engine "Mapped" is another build: argument 1 was sha256:' in refusal
    assert '--accept-builds "attic"' in refusal
    cup(*by_log, "--accept-builds", "attic", "--reason", "for Linux")
    assert str(there / "nets") in cup.get("told")
    (accepted,) = cup.events(ev.BuildAccepted)
    used = {s.white.fingerprint for s in cup.events(ev.GameStarted) if s.white.entrant_id == 1}
    assert used == {accepted.fingerprint.digest}
    assert "for Linux" in cup.json("audit", cup.log)["engine_changes"][0]["text"]


@pytest.mark.slow
def test_a_worker_that_breaks_is_set_aside_and_uses_up_no_game(cup, dask):
    (cup.folder / "own").mkdir()
    shutil.copy(SCRIPTED, copy := cup.folder / "own" / "e.py")
    cup.write(
        *(
            scripted(f"E{n}", "--stamina", n, "--think=0.03", extra="restart = true")
            for n in (4, 2)
        ),
        games=12,
    )
    dask.worker("brittle", paths=f"{in_toml(SCRIPTED)} = {in_toml(copy)}")
    runner = cup.start(*on(dask))
    wait_for(cup.games)
    copy.unlink()
    wait_for(lambda: cup.events(ev.GameEndedWithoutResult))
    dask.worker("sound")
    assert "Worker brittle cannot play" in ended(runner)
    assert (len(cup.events(ev.GameEndedWithoutResult)), len(cup.games())) == (1, 12)


@pytest.mark.parametrize("on_cluster", [pytest.param(True, marks=pytest.mark.slow), False])
def test_clocks_are_scaled_by_the_measured_speed(cup, request, on_cluster):
    # It reports 99 nodes after a fifth of a second.
    cup.write(*field(2, "--think=0.2"), top='time_control = "10+1"\nreference_nps = 2000')
    if on_cluster:
        dask = request.getfixturevalue("dask")
        dask.worker("slow")
        cup(*on(dask))
    else:
        cup.run()
    (measured,) = cup.events(ev.MachineMeasured)
    assert measured.nps <= 495
    bases_ms = [start.white.limits.time_control.base_ms for start in cup.events(ev.GameStarted)]
    assert bases_ms == [round(10_000 * (2000 / measured.nps))] * 2
    assert len(cup.json("audit", cup.log)["speeds"]) == 1


@pytest.mark.slow
def test_over_tls_only_with_a_certificate_of_its_authority(cup, tmp_path_factory):
    def flags(name):
        authority = trustme.CA()
        authority.cert_pem.write_to_path(ca := cup.folder / f"{name}-ca.pem")
        own = authority.issue_cert("127.0.0.1")
        own.cert_chain_pems[0].write_to_path(cert := cup.folder / f"{name}.pem")
        own.private_key_pem.write_to_path(key := cup.folder / f"{name}.key")
        return "--tls-ca-file", ca, "--tls-cert", cert, "--tls-key", key

    cup.write(*field(2))
    ours = flags("ours")
    with Dask(tmp_path_factory.mktemp("dask"), ours) as dask:
        dask.worker("safe")
        assert "--tls-ca-file" in cup.refusal(*on(dask))
        assert "cannot connect" in cup.refusal(*on(dask), *flags("theirs"))
        assert "PEM" in cup.refusal(*on(dask), *ours[:5], "cup.toml")
        assert not cup.log.exists()
        cup(*on(dask), *ours)
    assert machines(cup) == {"safe"}


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (("--scheduler", "nonsense"), "tls://HOST:8786"),
        (("--scheduler", "127.0.0.1:99999"), "tls://HOST:8786"),
        (("--scheduler", "127.0.0.1:1", "--concurrency", 2), "--nthreads"),
        (("--scheduler", "127.0.0.1:1", "--accept-builds", "x"), "--reason"),
        (("--scheduler", "tcp://127.0.0.1:1", "--tls-cert", "x"), "tls://"),
        (("--tls-cert", "x"), "need --scheduler"),
    ],
)
def test_flags_that_do_not_fit_are_refused(cup, flags, cause):
    assert cause in cup.refusal("run", "cup.toml", *flags)


def test_a_windows_cup_is_mapped_by_whole_names_in_any_case(cup, monkeypatch):
    rules = "[paths]\n'c:\\Engines\\' = 'all'\n'C:/Engines/SF/sf.exe' = 'sf'\n"
    monkeypatch.setenv("CUPLOG_WORKER", str(cup.put("worker.toml", rules)))
    paths = read_worker_file()[1]
    args, options = ("--net=C:\\ENGINES\\Big.nnue",), (Option("Book", "C:\\Engines2\\b.bin"),)
    program = Program("C:\\Engines\\sf\\SF.exe", "C:\\Cups", args, options)
    assert paths.seat(Seat(1, "E", program, Timeouts(), None)).program == Program(
        str(cup.folder / "sf"),
        str(cup.folder),
        (f"--net={cup.folder / 'all' / 'Big.nnue'}",),
        options,
    )
    cup.put("worker.toml", "[path]\n")
    with pytest.raises(BadInputError, match=r'worker\.toml: unknown key "path"'):
        read_worker_file()
