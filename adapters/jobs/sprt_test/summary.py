"""What the tests in a log have shown."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from attrs import evolve, field, frozen

from cuplog.adapters.jobs.rating.compare import elo_of_log
from cuplog.adapters.jobs.series.read import open_series
from cuplog.adapters.logs.log import Log, open_log
from cuplog.adapters.logs.series_names import is_series
from cuplog.adapters.runner.warning_counter import WarningCounts
from cuplog.domain.game.outcome import Colour, Termination
from cuplog.domain.rules.definition import Definition
from cuplog.domain.rules.entrants import Fingerprint, Origin
from cuplog.domain.rules.sprt import Hypothesis, joint_verdict
from cuplog.projections.fields import HIDDEN, IF_SET, INLINE
from cuplog.projections.statistics.match import MatchStatistics

# A loss on time may be the machine's doing. These are the build's own.
BUILD_FAULTS = (Termination.CRASH, Termination.ILLEGAL_MOVE, Termination.STALL)


@frozen(kw_only=True)
class BuildSummary:
    """One build in a test, and how it fared.

    `id` is what the engine calls itself. `faults` counts the games that it lost by a fault.

    `ref`, `commit`, `bench` and `subject` are None unless it was built of a commit. `games` counts
    those that this very build played. `other_builds` played the engine's other games: a worker's
    that was accepted, or one from before an amendment.
    """

    name: str
    id: str
    sha256: str
    signature: str | None
    ref: str | None
    commit: str | None
    bench: int | None
    subject: str | None
    args: tuple[str, ...]
    options: dict[str, str]
    games: int
    faults: dict[Termination, int]
    other_builds: tuple["BuildSummary", ...]


@frozen(kw_only=True)
class SprtSummary:
    """The results of one test.

    `openings` counts the different ones among `pairs_played`, which may exceed the test's.

    It is `faulty` if NEW has crashed, stalled or played an illegal move. `identical_play` says
    that it was stopped because both games of every pair had the same moves.
    """

    stage: str | None = field(metadata=IF_SET)
    finished: bool
    note: str | None
    limits: str
    new: BuildSummary
    base: BuildSummary
    faulty: bool
    identical_play: bool
    statistics: MatchStatistics = field(metadata=INLINE)
    openings: int
    pairs_played: int
    log: Path
    head: str
    engine_warnings: WarningCounts | None = field(metadata=IF_SET)
    definition: Definition = field(metadata=HIDDEN, repr=False)


@frozen(kw_only=True)
class PatchReport:
    """The results of all tests in a log.

    The `verdict` is H0 if any SPRT failed, and H1 if all passed. It is `faulty` if any test is.

    `statistics`, `new`, `base` and `note` are the last test's. `skipped` names the stages that
    will not be played.
    """

    statistics: MatchStatistics | None = field(metadata=INLINE)
    verdict: Hypothesis | None
    faulty: bool
    identical_play: bool
    finished: bool
    new: BuildSummary | None
    base: BuildSummary | None
    note: str | None
    log: Path
    tests: tuple[SprtSummary, ...]
    skipped: tuple[str, ...]


def report_on(log: Path, warnings: Mapping[Path, WarningCounts | None]) -> PatchReport:
    """Return the report on a log's tests.

    `warnings` are those that this run has counted, by log.
    """
    series = open_series(log) if is_series(log) else None
    logs = [(each.name, each.path) for each in series.stages.values()] if series else [(None, log)]
    found = (summary_of(stage, path, warnings.get(path)) for stage, path in logs)
    tests = tuple(filter(None, found))
    finished = series.state.finished if series else tests[0].finished
    verdicts = (each.statistics.verdict for each in tests if each.definition.sprt)
    last = tests[-1] if tests else None
    return PatchReport(
        statistics=last.statistics if last else None,
        verdict=joint_verdict(verdicts, finished),
        faulty=any(each.faulty for each in tests),
        identical_play=any(each.identical_play for each in tests),
        finished=finished,
        new=last.new if last else None,
        base=last.base if last else None,
        note=last.note if last else None,
        log=log,
        tests=tests,
        skipped=tuple(series.state.skipped) if series else (),
    )


def statistics_of(log: Log) -> MatchStatistics:
    stop = log.bracket.stop
    # Pairs that ended out of turn may carry the LLR over a bound before the test has taken them.
    return evolve(elo_of_log(log), verdict=stop.accepted if stop else None)


def origin_of(log: Log, entrant_id: int) -> Origin | None:
    """Return an entrant's commit, or None if an amendment has replaced that commit's build."""
    first, now = (
        log.first_definition.entrant(entrant_id),
        log.bracket.definition.entrant(entrant_id),
    )
    hashes = {each.fingerprint and each.fingerprint.program_sha256 for each in (first, now)}
    return first.origin if len(hashes) == 1 else None


def summary_of(
    stage: str | None, path: Path, warnings: WarningCounts | None = None
) -> SprtSummary | None:
    """Return the summary of the test in a log, or None for a stage that is no test."""
    faults, openings, pairs = Counter[tuple[int, Termination]](), set[int](), set[int]()
    played = Counter[tuple[int, Fingerprint | None]]()
    with open_log(path) as log:
        definition, bracket, end = log.roster.definition, log.bracket, log.end
        if not definition.is_test:
            return None
        for game in log.games_as_ended():
            openings.add(hash((game.start.opening.fen, game.start.opening.moves)))
            pairs.add((game.id.number + 1) // 2)
            played[game.start.white.entrant_id, game.white.fingerprint] += 1
            played[game.start.black.entrant_id, game.black.fingerprint] += 1
            if colour := game.outcome.at_fault:
                side = game.start.white if colour is Colour.WHITE else game.start.black
                faults[side.entrant_id, game.outcome.termination] += 1
        origins = {each: origin_of(log, each) for each in definition.ids}
        statistics = statistics_of(log)

    def build(entrant_id: int) -> BuildSummary:
        entrant = definition.entrant(entrant_id)
        own = entrant.fingerprint
        assert own
        others = tuple(
            _build_summary(entrant.name, other, None, games)
            for (who, other), games in played.items()
            if who == entrant_id and other and other != own
        )
        return evolve(
            _build_summary(entrant.name, own, origins[entrant_id], played[entrant_id, own]),
            faults={cause: count for (who, cause), count in faults.items() if who == entrant_id},
            other_builds=others,
        )

    return SprtSummary(
        stage=stage,
        finished=bracket.finished,
        note=definition.note or None,
        limits=str(definition.limits or definition.entrants[0].limits),
        new=build(1),
        base=build(2),
        faulty=any(faults[1, cause] for cause in BUILD_FAULTS),
        identical_play=bracket.identical_play,
        statistics=statistics,
        openings=len(openings),
        pairs_played=len(pairs),
        log=path,
        head=end.hash,
        engine_warnings=warnings,
        definition=definition,
    )


def _build_summary(
    name: str, build: Fingerprint, origin: Origin | None, games: int
) -> BuildSummary:
    return BuildSummary(
        name=name,
        id=build.reported_id,
        sha256=build.program_sha256,
        signature=build.signature,
        ref=origin.ref if origin else None,
        commit=origin.commit if origin else None,
        bench=origin.bench if origin else None,
        subject=origin.subject if origin else None,
        args=build.args,
        options=dict(build.options),
        games=games,
        faults={},
        other_builds=(),
    )
