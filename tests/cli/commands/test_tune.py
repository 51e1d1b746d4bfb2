"""Tunes, through the commands, of an engine with a planted optimum."""

import shlex
import shutil
import sys
from collections import defaultdict

import pytest

from cuplog import api
from cuplog.adapters.engines.options import Declared
from cuplog.adapters.jobs.organise.tune import parameter_for
from cuplog.adapters.logs.log import open_log
from cuplog.adapters.runner.tournament import Tournament
from cuplog.domain.tournament import events as ev
from cuplog.eventstore import snapshots
from tests.support.clusters import Dask
from tests.support.cups import Cup, scripted, without_folders
from tests.support.forgery import cut_after, forge
from tests.support.programs import posix_only
from tests.support.tunable_engine import OPTIMUM
from tests.support.tunes import TUNABLE, distance, write_tune


@pytest.fixture(scope="module")
def _finished(tmp_path_factory):
    with Cup(tmp_path_factory.mktemp("tune"), forks=True) as cup:
        write_tune(cup, 12, "--log", "told.txt", extra="options = { Hash = 4 }")
        cup.put("said.txt", cup.run().stdout)
    return cup.folder


@pytest.fixture
def tuned(cup, _finished):
    """A copy of a finished tune of 12 iterations."""
    shutil.copytree(_finished, cup.folder, dirs_exist_ok=True)
    return cup


def values(cup, *flags):
    return cup.json("standings", cup.log, *flags)["parameters"]


def numbers_of(cup, kind):
    return [entry.number for entry, _ in cup.entries() if isinstance(entry.event, kind)]


@pytest.mark.windows_too
def test_two_processes_play_all_games_with_the_values_that_the_log_records(tuned):
    told, options = defaultdict(list), defaultdict(dict)
    for pid, _, line in (each.partition(" ") for each in tuned.get("told.txt").splitlines()):
        if line.startswith("setoption"):
            options[pid].update([line.removeprefix("setoption name ").split(" value ")])
        elif line == "ucinewgame" and "Margin" in options[pid]:
            told[pid].append(tuple(options[pid][name] for name in OPTIMUM))
    sides = [side for start in tuned.events(ev.GameStarted) for side in (start.white, start.black)]
    recorded = [[side.values for side in sides if side.entrant_id == each] for each in (1, 2)]
    assert sorted(told.values()) == sorted(recorded)
    assert len(set(recorded[0])) == 12


def test_its_book_is_used_round_and_round(tuned):
    openings = [start.opening for start in tuned.events(ev.GameStarted)]
    assert openings == openings[:6] * 4
    assert len(set(openings)) == 3


def test_standings_give_the_values_at_any_event_and_paste_back(tuned):
    updates, at = tuned.events(ev.ParametersUpdated), numbers_of(tuned, ev.ParametersUpdated)
    assert values(tuned, "--at", 1) == {"Margin": 60, "Null Move Depth": 8, "Scale": 0.8}
    assert tuple(values(tuned, "--at", at[6]).values()) == updates[6].values
    table = tuned.json("standings", tuned.log)
    last = table["parameters"]
    assert tuple(last.values()) == updates[-1].values != updates[6].values
    assert (table["iterations_done"], table["iterations"]) == (12, 12)
    with api.open_log(tuned.log) as log:
        assert log.parameters() == last
    assert "Margin," in tuned("export", tuned.log, "--csv", "-").stdout.splitlines()[1]

    tuned.put("params.txt", tuned("standings", tuned.log).stdout)
    assert 'parameter "Scale" was float, 0.8,' in tuned.refusal("run", "cup.toml")
    tuned.run("--log", "next.cuplog")
    begun = tuned.json("standings", "next.cuplog", "--at", 1)["parameters"]
    assert begun == pytest.approx({n: v if n == "Scale" else round(v) for n, v in last.items()})


@pytest.mark.parametrize(
    ("kind", "change", "cause"),
    [
        (
            ev.ParametersUpdated,
            lambda e: e["values"].append(e["values"].pop() + 2**-52),
            "values[3]",
        ),
        (ev.ParametersUpdated, lambda e: e.update(lead=e["lead"] + 1), "lead"),
        (ev.ParametersUpdated, lambda e: e.update(signs="???"), "signs"),
        (ev.GameStarted, lambda e: e["white"].update(values=["1", "2", "0.3"]), "white.values"),
    ],
)
def test_the_audit_derives_every_value_again(tuned, kind, change, cause):
    assert tuned.json("audit", tuned.log)["ok"]
    forge(tuned.log, number := numbers_of(tuned, kind)[4], change)
    fault = tuned.json("audit", tuned.log, code=1)["fault"]
    assert (fault["event"], cause in fault["cause"]) == (number, True)


@pytest.mark.parametrize("before_update", [1, 2, 4])
def test_a_tune_resumes_exactly_wherever_its_log_ends(tuned, before_update):
    whole = tuned.events(ev.ParametersUpdated)
    cut_after(tuned.log, numbers_of(tuned, ev.ParametersUpdated)[5] - before_update)
    tuned("run", tuned.log)
    assert tuned.events(ev.ParametersUpdated) == whole
    assert tuned.json("audit", tuned.log)["ok"]


def test_a_tune_goes_on_from_a_snapshot_taken_inside_an_iteration(tuned, monkeypatch):
    monkeypatch.setattr(snapshots, "MIN_EVENTS", 1)
    monkeypatch.setattr(snapshots, "EVERY_EVENTS", 1)
    cut_after(tuned.log, numbers_of(tuned, ev.ParametersUpdated)[5] - 2)
    with Tournament(tuned.log) as folded:
        assert folded.state.matches[0].tune.open[6].games_ended == 1
    monkeypatch.setattr(Tournament, "_apply", None)
    with Tournament(tuned.log) as loaded:
        assert (loaded.state, loaded.progress.bracket) == (folded.state, folded.progress.bracket)


@pytest.mark.slow
@pytest.mark.parametrize(("concurrency", "kills"), [(1, 0), (8, 2)])
def test_it_finds_a_planted_optimum(cup, concurrency, kills):
    write_tune(cup, 400)
    for kill in range(1, kills + 1):
        runner = cup.start("run", "cup.toml", "--concurrency", concurrency)
        assert any(f"[{kill}00/" in line for line in runner.stderr)
        runner.kill()
        runner.communicate()
    cup.run("--concurrency", concurrency)
    assert distance(values(cup, "--at", 1)) >= 0.8
    assert distance(values(cup)) < 0.3
    assert cup.json("audit", cup.log)["ok"]
    assert bool(cup.events(ev.GameInterrupted)) == bool(kills)


@pytest.mark.slow
def test_it_is_played_on_a_cluster(cup, tmp_path_factory):
    write_tune(cup, 30, settings="pairs = 2")
    with Dask(tmp_path_factory.mktemp("dask")) as dask:
        dask.worker("one", slots=2)
        cup.run("--scheduler", dask.address)
    assert {start.machine for start in cup.events(ev.GameStarted)} == {"one"}
    assert cup.json("audit", cup.log)["ok"]
    assert distance(values(cup)) < 0.8
    assert cup.json("replay", cup.log, "1.1.119", "--engines")["same"]


def test_an_xboard_engine_is_tuned_too(cup):
    write_tune(cup, 3, "--log", "told.txt", extra='protocol = "xboard"')
    cup.run()
    last = cup.events(ev.GameStarted)[-1].white.values
    assert f"option Scale={last[2]}\n" in cup.get("told.txt")
    assert all(outcome.at_fault is None for outcome, _ in cup.games().values())


def test_an_engine_may_answer_each_of_thousands_of_options(cup):
    write_tune(cup, 1, "--many", 3000, top="depth = 1\nstartup_timeout = 20")
    cup.put("params.txt", "".join(f"P{n}, int, 5, 0, 9, 1, 0.002\n" for n in range(3000)))
    assert len(cup.json("run", "cup.toml")["parameters"]) == 3000


def test_values_that_kill_the_engine_hold_the_game_for_a_ruling(cup):
    write_tune(cup, 1, "--dies-above", 70)
    said = cup.run(code=3).stderr
    assert "Margin is too high" in said
    assert "withdraw" not in without_folders(said, cup.folder)
    assert "none to withdraw" in cup.refusal("rule", cup.log, "withdraw", "1", "--reason", "x")
    cup("rule", cup.log, "forfeit", "all", "--reason", "it cannot play like that")
    assert values(cup)["Margin"] < 60
    assert cup.json("audit", cup.log)["ok"]


@pytest.mark.parametrize("command", ["check", "run"])
def test_what_the_engine_cannot_take_is_refused_by_line_before_game_1(cup, command):
    write_tune(cup)
    lines = {
        "Margni, int, 60, 0, 200, 9, 0.1": 'no option "Margni". Did you mean "Margin"?',
        "margin, int, 60, 0, 201, 9, 0.1": "only from 0 to 200",
        "Null Move Depth, float, 6, 0, 9, 1, 0.1": "write int",
        "Ponder, int, 0, 0, 1, 1, 0.1": "is a check option",
    }
    cup.put("params.txt", "\n".join(lines))
    said = cup.refusal(command, "cup.toml").splitlines()
    assert len(said) == len(lines)
    for number, (text, cause) in enumerate(zip(said, lines.values(), strict=True), 1):
        assert f"params.txt: line {number}: " in text
        assert cause in text
    assert not cup.log.exists()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("[spsa]", f"{scripted('other')}[spsa]", "one engine, which plays itself, not 2"),
        ("params.txt", "lost.txt", "no such file"),
        ('parameters = "params.txt"', "", '"parameters" is missing'),
        ("[[rounds]]", "[[rounds]]\ngames = 4", 'leave "games" out'),
        ("iterations = 5", "iterations = 5000000\npairs = 2", "more than the limit"),
        ("[spsa]", "[sprt]\nelo0 = 0\nelo1 = 5\n[spsa]", "an SPRT needs a match"),
        ("[spsa]", "[league]\ncycles = 2\n[spsa]", "no [league]"),
        ("iterations = 5", "gamma = 2", "a number from 0 to 1"),
    ],
)
def test_a_mistake_in_its_cup_file_gets_one_message(cup, old, new, cause):
    write_tune(cup)
    cup.edit(old, new)
    (problem,) = cup.json("check", "cup.toml", code=2)["problems"]
    assert cause in problem


def test_commands_that_rank_engines_refuse_it_and_the_others_answer(tuned):
    log, why = tuned.log, ("--reason", "why")
    tuned.put("series.toml", '[[stages]]\nname = "a"\ncup = "cup.toml"\nentrants = ["x", "y"]\n')
    for words in (
        *((command, log) for command in ("ratings", "elo", "bracket", "forecast", "pair")),
        *(("export", log, flag, "out") for flag in ("--forum", "--trf")),
        ("forecast", "cup.toml"),
        ("init", "next", "--roster", log),
        ("rule", log, "replay", "1.1.3", *why),
        ("rule", log, "annul", "dev plus", *why),
        ("run", "series.toml"),
    ):
        assert " tune" in without_folders(tuned.refusal(*words), tuned.folder), words
    assert tuned("export", log, "--pgn", "-").stdout.count('[White "dev plus"]') == 12
    assert tuned.json("replay", log, "1.1.17", "--engines")["same"]
    tuned.edit("iterations = 12", "iterations = 13")
    said = tuned.refusal("run", "cup.toml", "--amend", *why)
    assert "spsa.iterations was 12, is now 13 (cannot be amended)" in said


def test_a_new_build_or_name_is_an_amendment(tuned):
    cut_after(tuned.log, numbers_of(tuned, ev.ParametersUpdated)[5])
    tuned.edit("Hash = 4", "Hash = 8")
    tuned.edit('"dev"', '"dev2"')
    assert "--amend" in tuned.refusal("run", "cup.toml")
    assert "--option Hash=8" in tuned.run("--amend", "--reason", "more memory").stdout
    assert tuned.json("audit", tuned.log)["ok"]


def test_init_writes_the_spin_options_that_are_worth_tuning(cup):
    command = f'"{sys.executable}" -S "{TUNABLE}"'
    made = cup.json("init", "tune", "--preset", "spsa", "--engine", command)
    assert cup.get("tune/params.txt").splitlines() == [
        "Margin, int, 60, 0, 200",
        "Null Move Depth, int, 8, 0, 12",
    ]
    assert made["left_out"] == ["Hash", "Threads", "MultiPV", "Move Overhead"]
    assert cup.json("check", "tune/cup.toml")["games"] == 40_000
    assert "options = { Hash = 16, Threads = 1 }" in cup.get("tune/cup.toml")
    assert "--force" in cup.refusal("init", "tune", "--preset", "spsa", "--engine", command)
    assert "--engine PROGRAM" in cup.refusal("init", "other", "--preset", "spsa")


def test_init_knows_an_option_by_the_words_of_its_name():
    kept = "HashMoveBonus TTMoveReduction ThreatMargin RookOnOpenFile SeeScore LmrLogBase VelocityX"
    left = "Hash PawnHash hash_size UCI_Elo SyzygyProbeLimit MoveOverhead CPUs SkillLevel BookDepth"
    names = f"{kept} {left}".split()
    assert [n for n in names if parameter_for(Declared(n, "spin", 0, 9, (), "1"))] == kept.split()


@posix_only
def test_a_finished_tune_offers_its_sprt(tuned):
    offer = tuned("standings", tuned.log).stderr.splitlines()[1]
    words, last = shlex.split(offer)[1:], values(tuned)
    assert f"--new-option Margin={round(last['Margin'])} --base-option Margin=60" in offer
    assert "--option Hash=4" in offer
    assert "--directory . " in tuned.run().stdout  # though the folder has been moved
    assert "--new-name tuned" in tuned.get("said.txt")
    assert not tuned("standings", tuned.log, "--at", 20).stderr
    tuned(*words, "--games", 2, "--log", "test.cuplog")
    with open_log(tuned.folder / "test.cuplog") as log:
        new, base = (dict(each.fingerprint.options) for each in log.first_definition.entrants)
    assert {name: float(new[name]) for name in last} == pytest.approx(last, abs=0.5)
    assert base == {"Hash": "4", "Margin": "60", "Null Move Depth": "8", "Scale": "0.8"}
