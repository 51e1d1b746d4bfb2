"""Start or resume a cup, from its cup file or from its log alone."""

from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack, closing
from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import attrs

from cuplog.adapters.files.cup.reader import CupFile, read_cup_file
from cuplog.adapters.files.targets import Existing, Targets
from cuplog.adapters.files.volumes import network_warning
from cuplog.adapters.jobs.playing import freeze
from cuplog.adapters.jobs.playing.engine_warnings import counting_warnings, refuse_talk
from cuplog.adapters.logs.log import Log, names_a_log
from cuplog.adapters.logs.requests import Requests
from cuplog.adapters.logs.series_lookup import series_of_stage
from cuplog.adapters.logs.trust import programs_of, record_trust, require_trust
from cuplog.adapters.runner.build_watch import BuildChangedError, BuildWatch
from cuplog.adapters.runner.growing_pgn import GrowingPgn, PgnOut
from cuplog.adapters.runner.loop import Loop, RunOptions, Watcher
from cuplog.adapters.runner.placement import shortages
from cuplog.adapters.runner.preflight import (
    OnLacking,
    fingerprinted,
    inspect_engines,
    signature_problems,
)
from cuplog.adapters.runner.reconcile import (
    CupChangedError,
    as_the_log_would_have_it,
    changes_needed,
    refuse_other_files,
)
from cuplog.adapters.runner.signals import StopRequest
from cuplog.adapters.runner.tournament import Tournament
from cuplog.adapters.runner.unattended import UnattendedRun
from cuplog.adapters.runner.warning_counter import WarningCounter, WarningCounts
from cuplog.adapters.slots.interface import Slots
from cuplog.adapters.slots.local import LocalSlots
from cuplog.domain.errors import BadInputError, CuplogError, RefusedError
from cuplog.domain.rules.definition import Definition
from cuplog.domain.tournament.amending import amendment_to
from cuplog.domain.tournament.commands import AmendRules, ChangeEngine
from cuplog.domain.tournament.state import State
from cuplog.projections.fields import HIDDEN, IF_SET, INLINE
from cuplog.projections.results.holds import HeldGame, HeldMatch, holds_of
from cuplog.projections.results.standings import Standings, standings_of

if TYPE_CHECKING:
    from cuplog.adapters.slots.cluster.options import Cluster


class Ending(StrEnum):
    """Why a run returned."""

    FINISHED = "finished"
    STOPPED = "stopped"
    ENGINE_FAILED = "engine failed"
    # Under --strict, even if it was the last game that gave the warning.
    WARNED = "warned"
    ROUND_FINISHED = "round finished"
    HELD = "held"


@attrs.frozen
class RunResult:
    """The result of a run. `events` and `head` describe the log as the run left it."""

    standings: Standings = attrs.field(metadata=INLINE)
    log: Path
    events: int
    head: str
    ending: Ending = attrs.field(metadata=HIDDEN)
    holds: tuple[HeldGame | HeldMatch, ...] = attrs.field(metadata=HIDDEN)
    round: int = attrs.field(metadata=HIDDEN)
    engine_warnings: WarningCounts | None = attrs.field(default=None, metadata=IF_SET)
    strict_failure: str | None = attrs.field(default=None, metadata=IF_SET)


@attrs.frozen
class RunSetup:
    """How an event's games are played, which is no part of its rules.

    With an `amend_reason`, what has changed since the last run is accepted and recorded.
    """

    concurrency: int | None = None
    pgn: PgnOut | None = None
    options: RunOptions = attrs.field(factory=RunOptions)
    cluster: "Cluster | None" = None
    amend_reason: str | None = None


@attrs.frozen(kw_only=True)
class Hooks:
    """What a caller that has more to do than play one log adds to the run.

    One that plays several logs passes the `requests` that it listens to, and one `counter` for all.
    A series gives `in_series`, which is entered for as long as its stage's log is written.
    """

    on_start: Callable[[Tournament], None] | None = None
    on_lacking: OnLacking | None = None
    in_series: Callable[[Tournament], AbstractContextManager[None]] | None = None
    counter: WarningCounter | None = None
    requests: Requests | None = None


_NO_HOOKS = Hooks()


def run_cup(
    source: Path,
    watcher: Watcher,
    setup: RunSetup,
    *,
    log: Path | None = None,
    cup: CupFile | None = None,
    hooks: Hooks = _NO_HOOKS,
) -> RunResult:
    """Start or resume a cup, and play until it is finished, stopped or held.

    `source` is a cup file or a log; or, with a `cup`, only a name for messages.

    Raises UntrustedLogError before it starts a program that only the log vouches for.
    """
    if not cup and names_a_log(source):
        if log and log.resolve() != source.resolve():
            raise BadInputError(f"{source} is a log already, so --log does not apply")
        log = source
    else:
        cup = cup or read_cup_file(source, watcher.warn)
        log = log or source.with_suffix(".cuplog")
    options, cluster, counter = setup.options, setup.cluster, hooks.counter
    size = setup.concurrency or (cup.concurrency if cup else 1)
    targets = Targets()
    targets.claim_log(log)
    if pgn := setup.pgn or (PgnOut(cup.pgn) if cup and cup.pgn else None):
        pgn.claim(targets)

    if warning := network_warning(log):
        watcher.warn(warning)

    with ExitStack() as stack:
        if not counter:
            counting = counting_warnings(watcher, options, log, pgn.path if pgn else None)
            watcher, counter = stack.enter_context(counting)
        if cluster:
            refuse_talk(counter)
        stop = stack.enter_context(StopRequest(hooks.requests))
        if options.keeps_log:
            stack.enter_context(stop.requests.listening(log, watcher.warn))
        tournament = (
            stack.enter_context(Tournament(log, warn=watcher.warn))
            if not cup or log.exists()
            else None
        )
        wanted = _wanted(tournament, cup)
        state = tournament.state if tournament else None
        if state and amendment_to(wanted, state).lengthens:
            state = attrs.evolve(state, finished=False)
        is_over = bool(state and state.finished)
        if tournament and not (cup or is_over):
            require_trust(Log(tournament.log), programs_of(wanted.entrants))
            refuse_other_files(log, wanted, needs_tablebases=not cluster)
        if pgn and pgn.path.exists():
            _refuse_an_input(pgn.path, [source, log], wanted)
        cpus, resources = (cup.cpus, cup.resources) if cup else ((), {})
        if not (cluster or is_over) and (shortage := next(shortages(wanted, resources), None)):
            raise BadInputError(f"{source}: {shortage}")
        local = stack.enter_context(LocalSlots(size, cpus, counter.listener, resources=resources))
        recorded, freezer = state.definition if state else None, None
        located = _without_programs(wanted) if is_over else wanted
        # A log that is run by itself needs no engine here if it is finished, or on a cluster.
        if cup or not (is_over or cluster):
            if options.freeze or (recorded and freeze.is_frozen(log, recorded)):
                if tournament and recorded:
                    others = freeze.with_other_builds(wanted, recorded, log)
                    require_trust(Log(tournament.log), programs_of(others))
                watcher.say(f"The builds are frozen in {freeze.builds_folder(log)}.")
                freezer = freeze.Freezer(
                    originals=wanted,
                    log=log,
                    slots=local,
                    warn=watcher.warn,
                    say=watcher.say,
                    recorded=recorded,
                    is_stopped=stop.look,
                )
            wanted, located = _inspected(
                source, wanted, freezer, state, local, stop, watcher, setup, hooks.on_lacking
            )
            if cup and not state:
                _refuse_other_signatures(
                    source, cup, freeze.playing_from(located, wanted), local, stop
                )
        elif not is_over:
            located = freeze.kept_copies(wanted, log)
            freeze.check_copies(located, watcher.warn)
        changes = _changes(tournament, wanted, setup.amend_reason, freezer if cup else None)
        is_written_alone = options.keeps_log and not hooks.in_series and (changes or not is_over)
        if is_written_alone and (stage := series_of_stage(log)):
            from cuplog.adapters.runner.stage_guard import known_to_series

            amends_rules = any(isinstance(each, AmendRules) for each in changes)
            stack.enter_context(known_to_series(*stage, tournament, amends_rules=amends_rules))
        link = None
        if cluster and not is_over:
            from cuplog.adapters.slots.cluster.link import Link

            local.close()
            link = stack.enter_context(closing(Link(cluster, wanted.tablebase_paths)))

        tournament = tournament or stack.enter_context(
            Tournament(log, wanted, watcher.warn, options.keeps_log)
        )
        if options.keeps_log and (cup or not is_over):
            record_trust(Log(tournament.log), programs_of(wanted.entrants))
        if hooks.in_series:
            stack.enter_context(hooks.in_series(tournament))
        watcher.begin(tournament, 0 if link else size)
        tournament.listeners.append(watcher.recorded)
        notify, files = options.notify or (cup.notify if cup else None), [pgn.path] if pgn else []
        unattended = stack.enter_context(
            UnattendedRun(tournament, stop, watcher.warn, notify, files)
        )
        tournament.recover()
        tournament.submit_all(changes)
        if hooks.on_start:
            hooks.on_start(tournament)
        if pgn:
            GrowingPgn(pgn, tournament, watcher.warn).follow()
        slots: Slots = local
        if cluster and link:
            from cuplog.adapters.slots.cluster.admission import Admission
            from cuplog.adapters.slots.cluster.slots import ClusterSlots
            from cuplog.adapters.slots.cluster.sources import Sources

            sources = Sources(wanted, located, partial(freeze.frozen_folder, log=log))
            admission = Admission(tournament, wanted, cluster, sources)
            slots = ClusterSlots(link, admission, watcher.say, watcher.warn)
        elif wanted.reference_nps and not is_over:
            from cuplog.adapters.slots.speed import measure_here

            tournament.submit(measure_here(located, local, stop.look))
        loop = Loop(tournament, located, slots, watcher, options, counter)
        builds = None if cluster or is_over else BuildWatch(located, tournament.state, stop)
        loop.play_on(stop, unattended, builds)
        _finish_files(tournament, watcher, is_stage=bool(hooks.in_series))
        if builds and builds.changes and not tournament.state.finished:
            raise BuildChangedError(builds.changes)
        if (ending := _ending(tournament.state, stop, loop)) is Ending.ENGINE_FAILED:
            unattended.tell_of_failure("an engine crashed or stalled")
        elif ending is Ending.WARNED and not tournament.state.finished:
            unattended.tell_of_failure(f"--strict, for {loop.strict_failure}")
        return RunResult(
            _standings(tournament, wanted),
            log,
            tournament.log.count,
            tournament.log.head,
            ending,
            holds_of(tournament.state),
            loop.first_round,
            counter.counts if options.warns else None,
            loop.strict_failure,
        )


def _finish_files(tournament: Tournament, watcher: Watcher, is_stage: bool) -> None:
    """Fail if a finished event leaves a growing file short, as no later game will mend it.

    A series plays on, so its stages only warn.
    """
    problems = [problem for finish in tournament.finishers if (problem := finish())]
    if not problems:
        return
    if tournament.log.is_kept:
        remedy = "`cuplog export` writes them" if is_stage else "the same command adds them"
        problems.append(f"All games are in {tournament.log.path}, and {remedy}.")
    if tournament.state.finished and not is_stage:
        raise CuplogError(" ".join(problems))
    watcher.warn(" ".join(problems))


def _refuse_an_input(pgn: Path, sources: list[Path], definition: Definition) -> None:
    """Refuse a PGN file that the event reads.

    An earlier cup's games pass for a growing PGN, and may be this one's book.
    """
    from cuplog.adapters.files.named_files import files_of_definition
    from cuplog.adapters.jobs.event_inputs import EventInputs

    inputs = EventInputs(sources, files_of_definition(definition), reads_logs=False)
    Targets(inputs).claim(pgn, Existing.ADD_TO)


def _standings(tournament: Tournament, wanted: Definition) -> Standings:
    """Return the standings, with the engines' present paths in a tune's result.

    A tune offers a command, for which the log's paths will not do if its folder has moved.
    """
    table = standings_of(tournament.progress.bracket)
    return attrs.evolve(table, tuned=table.tuned and attrs.evolve(table.tuned, definition=wanted))


def _ending(state: State, stop: StopRequest, loop: Loop) -> Ending:
    if state.finished:
        return Ending.WARNED if loop.strict_failure else Ending.FINISHED
    if stop.soon:
        return Ending.STOPPED
    if loop.strict_failure:
        return Ending.WARNED
    if loop.has_crashed:
        return Ending.ENGINE_FAILED
    can_go_on = state.round_is_due or any(state.games_due())
    return Ending.ROUND_FINISHED if can_go_on else Ending.HELD


def _without_programs(definition: Definition) -> Definition:
    """Remove the programs. A finished log needs no trust, so even a forged one must start none."""
    entrants = tuple(attrs.evolve(each, program=None) for each in definition.entrants)
    return attrs.evolve(definition, entrants=entrants)


def _wanted(tournament: Tournament | None, cup: CupFile | None) -> Definition:
    """Return the definition to play by: the cup file's, or else the log's.

    Raises CupChangedError if the log cannot go on with the cup file.
    """
    if not tournament:
        assert cup
        return cup.definition
    if not cup:
        return tournament.state.definition
    return as_the_log_would_have_it(tournament, cup.definition).definition


def _inspected(
    source: Path,
    wanted: Definition,
    freezer: freeze.Freezer | None,
    state: State | None,
    slots: Slots,
    stop: StopRequest,
    watcher: Watcher,
    setup: RunSetup,
    on_lacking: OnLacking | None,
) -> tuple[Definition, Definition]:
    """Fingerprint the engines. Return the definition for the log, and the one to run them from."""
    playing, frozen = _playing(wanted, state), None
    try:
        if freezer:
            frozen, found = freezer.freeze(playing, amending=bool(setup.amend_reason))
        else:
            freeze.check_copies(wanted, watcher.warn)
            # Without a log, nothing will ever be compared with a signature.
            signs, recorded = setup.options.keeps_log, state.definition if state else None
            found = inspect_engines(
                wanted, playing, slots, stop.look, signs=signs, recorded=recorded
            )
        wanted = fingerprinted(wanted, found, state, watcher.warn, on_lacking)
        return wanted, freeze.playing_from(frozen, wanted) if frozen else wanted
    except BadInputError as error:
        raise BadInputError(*(f"{source}: {problem}" for problem in error.args)) from error


def _refuse_other_signatures(
    source: Path, cup: CupFile, inspected: Definition, slots: Slots, stop: StopRequest
) -> None:
    """Until there is a log, only the cup file can say which builds are meant."""
    if problems := signature_problems(inspected, cup.signatures, slots, stop.look):
        raise RefusedError(
            *(f"{source}: {problem}" for problem in problems),
            "A setting has changed, or a file that is not frozen, such as a network. Put that "
            'back, or delete the engine\'s "signature" line to play it as it is now.',
        )


def _playing(definition: Definition, state: State | None) -> list[int]:
    return [each for each in definition.ids if not state or each not in state.withdrawn]


def _changes(
    tournament: Tournament | None,
    wanted: Definition,
    reason: str | None,
    freezer: freeze.Freezer | None,
) -> list[ChangeEngine | AmendRules]:
    """Return the commands that make the log agree with `wanted`.

    A refusal names all that --amend would record, so also each original that it would freeze.
    """
    if not tournament:
        return []
    try:
        return changes_needed(tournament, wanted, reason)
    except CupChangedError:
        if freezer and not reason:
            found = freezer.inspect_originals(_playing(wanted, tournament.state))
            entrants = tuple(
                attrs.evolve(entrant, fingerprint=found[each].fingerprint)
                if each in found and found[each].fingerprint
                else entrant
                for each, entrant in enumerate(wanted.entrants, 1)
            )
            changes_needed(tournament, attrs.evolve(wanted, entrants=entrants), None)
        raise
