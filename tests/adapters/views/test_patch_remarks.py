"""What a test's summary says of a quicker way to its answer."""

import shlex
import sys
from pathlib import Path

import pytest
from attrs import evolve

from cuplog import api
from cuplog.adapters.files.cup.rounds import UNBALANCED_BOOK
from cuplog.adapters.views.patches import report_lines
from tests.support.cups import SCRIPTED


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    program = shlex.join([Path(sys.executable).as_posix(), "-S", SCRIPTED.as_posix()])
    log, args = tmp_path_factory.mktemp("remarks") / "test.cuplog", ["--stamina", "0"]
    return api.test(program, program, base_args=args, tc="60+1", games=2, log=log)


def summary(report, **changes):
    tests = (evolve(report.tests[0], **changes),)
    return " ".join(" ".join(report_lines(evolve(report, tests=tests))).split())


@pytest.mark.parametrize(
    ("is_unbalanced", "games", "draw_ratio", "advice"),
    [
        (False, 200, 0.8, "`--book unbalanced` may decide sooner"),
        (False, 20, 0.8, None),
        (False, 200, 0.5, None),
        (False, 200, 0.1, None),
        (True, 200, 0.1, "the default openings may decide sooner"),
        (True, 200, 0.8, None),
    ],
)
def test_a_draw_rate_far_from_a_half_names_the_other_book(
    report, is_unbalanced, games, draw_ratio, advice
):
    definition = report.tests[0].definition
    if is_unbalanced:
        rules = definition.rounds[0]
        book = evolve(rules.book, path=str(UNBALANCED_BOOK), is_made_up=False)
        definition = evolve(definition, rounds=(evolve(rules, book=book),))
    statistics = evolve(report.statistics, games=games, draw_ratio=draw_ratio)
    said = summary(report, definition=definition, statistics=statistics)
    assert advice in said if advice else "decide sooner" not in said


@pytest.mark.parametrize(
    ("new", "base", "is_named"), [("a", "a", True), ("a", "b", False), (None, None, False)]
)
def test_equal_signatures_under_a_clock_name_the_speed_command(report, new, base, is_named):
    builds = {"new": evolve(report.new, signature=new), "base": evolve(report.base, signature=base)}
    assert ("`cuplog speed`" in summary(report, **builds)) == is_named
