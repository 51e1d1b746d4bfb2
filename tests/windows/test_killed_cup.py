"""Three kinds of engine in an awkward folder, under a runner that is killed again and again."""

import random
import time
from contextlib import suppress

import psutil
import pytest

from cuplog.domain.tournament import events as ev
from tests.support.cups import Cup, engine, wait_for
from tests.support.programs import tiny_engine, windows_only

pytestmark = [pytest.mark.windows_too, windows_only]
KILLS = 10


def mixed_cup(folder):
    folder.mkdir()
    tiny_engine(folder)
    cup = Cup(folder)
    cup.put("wrapped.bat", "@tiny.exe %*\n")
    cup.write(
        engine("Native", "tiny.exe", 'args = ["24", "10"]'),
        engine("Batch", "wrapped.bat", 'args = ["20", "10"]'),
        engine("Xboard", "tiny.exe", 'args = ["16", "10"]\nprotocol = "xboard"'),
        top='format = "round-robin"\ndepth = 1\nconcurrency = 2\npgn = "игры [1].pgn"',
        games=12,
    )
    return cup


def games(cup):
    return {label: (outcome, record.moves) for label, (outcome, record) in cup.games().items()}


def strays(cup):
    """Whatever works in the cup's folder: runners, slots, shells and engines."""
    found = []
    for process in psutil.process_iter():
        # Under Wine, a process that is just ending may give a plain OSError.
        with suppress(psutil.NoSuchProcess, OSError):
            found.append(process.as_dict(["cwd", "cmdline"]))
    return [each for each in found if cup.folder.name in (each["cwd"] or "")]


def test_ten_kills_change_no_game_and_leave_no_process(tmp_path):
    unbroken = mixed_cup(tmp_path / "unbroken")
    unbroken.run()
    assert len(games(unbroken)) == 36

    chance, seen = random.Random(1), set()
    with mixed_cup(tmp_path / "Кубок [2026] (R&D)") as cup:
        for _ in range(KILLS):
            starts = len(cup.events(ev.GameStarted))
            runner = cup.start()
            wait_for(lambda: len(cup.events(ev.GameStarted)) > starts + 2)  # noqa: B023
            seen |= {word for each in strays(cup) for word in each["cmdline"] or ()}
            time.sleep(chance.uniform(0, 0.1))
            assert runner.poll() is None
            runner.kill()
            wait_for(lambda: not strays(cup))
        cup.run()
        wait_for(lambda: not strays(cup))

    for program in ("cmd.exe", "tiny.exe", "slots.process"):
        assert any(word.endswith(program) for word in seen), "strays() is blind to it"
    assert games(cup) == games(unbroken)
    assert len(cup.events(ev.GameFinished)) == cup.get("игры [1].pgn").count("[Event ") == 36
    assert len(cup.events(ev.GameInterrupted)) >= KILLS
    assert cup.places() == unbroken.places() == ["Native", "Batch", "Xboard"]
    assert cup.json("audit", cup.log)["engine_faults"] == []
