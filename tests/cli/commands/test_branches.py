"""`cuplog test` of git refs and `cuplog history`, with a small engine in a repository."""

import shutil
from pathlib import Path

import pytest

from cuplog import api
from cuplog.domain.tournament.events import GameFinished
from tests.support.clusters import Dask
from tests.support.cups import wait_for
from tests.support.repositories import commit, git, needs_make

pytestmark = [needs_make, pytest.mark.skipif(not shutil.which("cc"), reason="it needs cc")]

# It gives up from ply STAMINA on, so the build with more wins.
MAIN = """
#define main play_on
#include "tiny_engine.c"
#undef main
int main(int count, char **arguments) {
    stamina = %d, think_ms = getenv("THINK_MS") ? atoi(getenv("THINK_MS")) : 0;
    return count > 1 ? !printf("%%d nodes 1 nps\\n", stamina) : play_on(1, arguments);
}
"""
PROJECT = """
[test]
base = "main"
depth = 1
sprt = [0, 400]
book = "book.pgn"
"""
BOOK = "".join(f'[Event "?"]\n\n1. {a}3 {b}6 *\n\n' for a in "abcgh" for b in "abcgh")
HOSTILE = "<b>$(touch${IFS}x)</b>"


def branch(cup, name, stamina, message=None):
    git(cup.folder, "checkout", "--quiet", "-B", name, "main")
    made = commit(cup.folder, message or f"{name}\n\nBench: {stamina}", {"main.c": MAIN % stamina})
    git(cup.folder, "checkout", "--quiet", "main")
    return made


@pytest.fixture(autouse=True)
def repository(cup):
    source = (Path(__file__).parents[2] / "support" / "tiny_engine.c").read_text("utf-8")
    # From ply STAMINA on it has no move, which loses at once.
    source = source.replace(
        'if (!count) return "0000";', 'if (!count || ply >= stamina) return "0000";'
    )
    git(cup.folder, "init", "--initial-branch=main")
    files = {"tiny_engine.c": source, "main.c": MAIN % 6, "cuplog.toml": PROJECT, "book.pgn": BOOK}
    commit(cup.folder, "Begin\n\nBench: 6", files | {"Makefile": "all:\n\tcc main.c -o $(EXE)\n"})


def test_a_branch_is_built_once_and_named_with_its_commit(cup):
    made = branch(cup, HOSTILE, 9)
    words = ("test", HOSTILE, "--note", "more\nstamina", "--concurrency", 1)
    done = cup(*words, "--exit-verdict")
    assert done.stdout.startswith(
        f"SPRT of {HOSTILE} against main: passed (H1)\nNote    more stamina"
    )
    assert f"commit {made[:12]}, bench 9" in done.stdout
    assert not any(word in done.stderr for word in ("Round", "Match", "(main "))
    again = cup(*words)
    assert ("Building" in done.stderr, "Building" in again.stderr) == (True, False)
    assert again.stdout == done.stdout
    found = cup.json(*words)
    assert [found["new"][key] for key in ("ref", "commit", "bench")] == [HOSTILE, made, 9]
    assert (found["base"]["ref"], found["note"]) == ("main", "more stamina")
    assert HOSTILE in cup("history").stdout
    assert git(cup.folder, "status", "--porcelain", "--untracked-files=no") == ""
    assert not (cup.folder / "x").exists()


def test_the_end_of_a_test_is_told_plainly(cup):
    branch(cup, "weaker", 3)
    done = cup("test", "weaker", "--concurrency", 4, "--log", "weaker.cuplog")
    assert "The test has failed at pair" in done.stderr
    assert "test ended" in cup("events", "weaker.cuplog").stdout
    assert "interrupted" not in done.stderr
    assert "it is a file" in cup.refusal("history", "weaker.cuplog")


def test_a_queued_branch_is_named_by_its_ref_alone(cup):
    branch(cup, "better", 9)
    assert "is frozen with it" not in cup("test", "better", "--queue", "night.toml").stderr
    assert cup("test", "night.toml").stdout.startswith("SPRT of better against main: passed")


def test_probe_builds_a_ref_with_the_projects_settings(cup):
    made = branch(cup, "make", 9)  # a program on the PATH has that name too
    (cup.folder / "cuplog.toml").write_text("[test]\noptions = { Unheard = 1 }\n", "utf-8")
    said = cup("probe", "make", code=2).stderr
    assert f"Building make ({made[:12]})" in said
    assert '"Unheard"' in said
    assert 'Did you mean "make"?' in cup.refusal("probe", "mkae")


def test_the_working_tree_is_tested_and_a_build_command_stays_private(cup):
    cup.put("main.c", MAIN % 3)
    build = 'cc -DSECRET_WORD main.c -o "$EXE"'
    done = cup("test", ".", "--build", build, "--log", cup.log, "--quiet", "--exit-verdict", code=4)
    assert done.stdout.startswith("SPRT of working tree against main: failed")
    assert all(line.startswith("warning") for line in done.stderr.splitlines())
    assert git(cup.folder, "diff", "--name-only") == "main.c"
    cup("export", cup.log, "--log", "public.cuplog", "--public")
    public = (cup.folder / "public.cuplog").read_bytes()
    assert (b"working tree" in public, b"SECRET_WORD" in public) == (True, False)
    assert bytes(cup.folder) not in public


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["wrnog"], 'Did you mean "wrong"?'),
        (["wrong"], "says Bench: 12, but the build's bench gives 9"),
        (["main", "--build", "echo no luck; exit 7"], "exit code 7\n  no luck"),
        (["main", "--build", "sleep 60", "--build-timeout", 0.2], "had not ended after 0.2 s"),
        (["main", "--fixed", "--sprt", 0, 5], "has no verdict"),
        (["main", "--time-budget", 5], "a time like 8h"),
    ],
)
def test_a_mistake_leaves_no_log_and_an_untouched_tree(cup, words, message):
    branch(cup, "wrong", 9, "Prune\n\nBench: 12")
    assert message in cup.refusal("test", *words)
    assert git(cup.folder, "status", "--porcelain", "--ignored") == ""


def test_a_mistake_in_the_project_file_is_named(cup):
    cup.put("cuplog.toml", "[test]\nsprt = [5, 0]\nnodse = 5\n")
    refusal = cup.refusal("test", "main", "main")
    assert '[test]: "sprt" must be two numbers' in refusal
    assert 'Did you mean "nodes"?' in refusal


def test_three_branches_are_queued_killed_moved_resumed_and_listed(cup, monkeypatch):
    staminas = {"good": 9, "bad": 3, "better": 12}
    for name, stamina in staminas.items():
        branch(cup, name, stamina)
    for name in staminas:
        sequel = ("--then", "depth=2", "--then-sprt", 0, 300)
        cup("test", name, "--note", f"{name} idea", *sequel, "--queue", "night.toml")
    with monkeypatch.context() as slowly:
        slowly.setenv("THINK_MS", "30")
        runner = cup.start("test", "night.toml", "--concurrency", 1)
    cup.log = wait_for(lambda: list(cup.folder.glob("night/good-*.cuplog")))[0]
    wait_for(lambda: cup.events(GameFinished))
    assert [each.status for each in api.history(cup.folder).tests] == ["running"]
    runner.kill()
    runner.communicate()
    assert [each.status for each in api.history(cup.folder).tests] == ["unfinished"]

    (moved := cup.folder / "moved").mkdir()
    for path in [*cup.folder.glob("night*"), cup.folder / "book.pgn"]:
        path.rename(moved / path.name)
    found = cup.json("test", "moved/night.toml", "--concurrency", 1)
    assert "[0, 300]" in cup("test", "moved/night.toml").stdout
    tests = cup.json("history")["tests"]
    assert [
        (each["new"]["ref"], each["note"], each["verdict"], [s["verdict"] for s in each["stages"]])
        for each in tests
    ] == [
        ("better", "better idea", "H1", ["H1", "H1"]),
        ("bad", "bad idea", "H0", ["H0"]),
        ("good", "good idea", "H1", ["H1", "H1"]),
    ]
    assert sum(each["games"] for each in tests) == sum(each["games"] for each in found["tests"])
    assert cup.json("history")["tests"] == tests


def test_a_queued_test_grows_and_history_follows(cup):
    branch(cup, "good", 9)
    for games in (2, 4):
        cup("test", "good", "--games", games, "--then", "depth=2", "--queue", "q.toml")
        assert cup.json("test", "q.toml", "--concurrency", 1)["games"] == games
        (test,) = cup.json("history")["tests"]
        assert (test["games"], test["status"]) == (games, "undecided")
    assert "can only grow" in cup.refusal(
        "test", "good", "--games", 2, "--then", "depth=2", "--queue", "q.toml"
    )
    cup.put("broken.cuplog", "no log")
    listed = cup("history")
    assert ("undecided" in listed.stdout, "broken.cuplog" in listed.stderr) == (True, True)


def test_a_fixed_length_test_stops_at_its_error_bar_or_its_time(cup):
    words = ("test", "main", "main", "--concurrency", 1)
    assert not cup.json(*words, "--error-bar", 100, "--time-budget", "0.001s")["finished"]
    found = cup.json(*words, "--error-bar", 100)
    assert (found["games"], found["finished"], found["stopping_bias"]) == (100, True, False)
    assert cup.json("audit", found["log"])["ok"]
    assert "measured\nElo" in cup(*words, "--fixed", "--games", 4).stdout
    assert [each["status"] for each in cup.json("history")["tests"]] == ["measured"] * 2


@pytest.mark.filterwarnings("ignore::cuplog.api.CuplogWarning")
def test_python_queues_watches_and_stops_a_test(cup, monkeypatch):
    monkeypatch.chdir(cup.folder)
    branch(cup, "good", 9)
    seen = []

    def watch(progress):
        seen.append(progress.llr)
        if progress.games == 4:
            progress.stop()

    assert api.test("good", note="idea", queue="q.toml").is_new
    report = api.test("q.toml", concurrency=1, on_progress=watch)
    assert (report.finished, len(seen) in (4, 5), seen[-1] > seen[0]) == (False, True, True)
    assert api.test("q.toml", concurrency=1).verdict == api.history().tests[0].verdict == "H1"
    moves = api.columns(api.open_series("q.toml").moves())
    assert moves["ply"][:3] == [1, 2, 3]
    assert len(set(map(len, moves.values()))) == 1

    engine = next(Path("q.cuplog.builds").rglob("engine-build")).absolute()
    engines = [{"name": name, "command": engine} for name in "AB"]
    rounds = ({"games": 2, "openings": Path("book.pgn")},)
    given = {"format": "match", "depth": 1, "engines": engines, "rounds": rounds}
    assert api.run(given, log="dict.cuplog").ending == "finished"
    with pytest.raises(TypeError, match="concurency"):
        api.run(given, log="dict.cuplog", concurency=1)


@pytest.mark.slow
@pytest.mark.filterwarnings("ignore::cuplog.api.CuplogWarning")
def test_python_plays_a_queue_of_branches_on_a_cluster(cup, monkeypatch):
    monkeypatch.chdir(cup.folder)
    branch(cup, "good", 9)
    api.test("good", then="depth=2", queue="q.toml")
    with Dask(cup.folder) as dask:
        dask.worker("attic")
        assert api.test("q.toml", scheduler=dask.address).verdict == "H1"


def test_init_writes_a_tune_of_a_branch(cup):
    offers = 'puts("option name Margin type spin default 60 min 0 max 200");\n    return count'
    main = (MAIN % 6).replace("return count", offers)
    git(cup.folder, "checkout", "--quiet", "-b", "margins")
    commit(cup.folder, "Offer a margin", {"main.c": main})
    git(cup.folder, "checkout", "--quiet", "main")
    made = cup.json("init", "tune", "--preset", "spsa", "--engine", "margins")
    assert (made["engine"], made["parameters"]) == ("margins", ["Margin"])
    assert "warning" not in cup("check", "tune/cup.toml").stderr
    assert "neither a program" in cup.refusal("init", "new", "--preset", "spsa", "--engine", "nil")
