"""Start or resume a cup, from its cup file or from its log alone."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import attrs

from cuplog.adapters.files.cup_file import CupFile, read_cup_file
from cuplog.adapters.runner.growing_pgn import GrowingPgn, PgnOut, check_pgn_target
from cuplog.adapters.runner.loop import Loop, Manner, Watcher
from cuplog.adapters.runner.preflight import fingerprinted, inspect_engines
from cuplog.adapters.runner.reconcile import changes_needed, refuse_other_files, refuse_other_rules
from cuplog.adapters.runner.signals import StopRequest
from cuplog.adapters.runner.slots import LocalSlots
from cuplog.adapters.runner.tournament import Tournament
from cuplog.domain.errors import BadInputError
from cuplog.domain.state import State
from cuplog.eventstore.database import is_log
from cuplog.projections.bracket import Bracket


@attrs.frozen
class Ending:
    """Unless finished, stopped or between rounds, the tournament waits for a ruling."""

    log: Path
    state: State
    bracket: Bracket
    events: int
    head: str
    was_stopped: bool
    has_crashed: bool


def run_cup(
    source: Path,
    watcher: Watcher,
    *,
    log: Path | None = None,
    concurrency: int | None = None,
    amend_reason: str | None = None,
    pgn: PgnOut | None = None,
    manner: Manner | None = None,
    cup: CupFile | None = None,
    on_start: Callable[[Tournament], None] | None = None,
) -> Ending:
    """`source` is a cup file or a log; or, with a `cup`, only a name for messages."""
    if not cup and (source.suffix == ".cuplog" or is_log(source)):
        if log and log.resolve() != source.resolve():
            raise BadInputError(f"{source} is a log already, so --log does not apply")
        log = source
    else:
        cup = cup or read_cup_file(source, watcher.warn)
        log = log or source.with_suffix(".cuplog")
        if not log.parent.is_dir():
            raise BadInputError(f"{log}: there is no folder {log.parent}")
    size = concurrency or (cup.concurrency if cup else 1)
    if pgn := pgn or (PgnOut(cup.pgn) if cup and cup.pgn else None):
        check_pgn_target(pgn, log)

    with ExitStack() as stack:
        stop = stack.enter_context(StopRequest())
        tournament = None
        if cup and not log.exists():
            wanted = cup.definition
        else:
            tournament = stack.enter_context(Tournament(log))
            wanted = tournament.state.definition
            if cup:
                is_same = cup.definition.referee.dialect is wanted.referee.dialect
                wanted = attrs.evolve(
                    cup.definition, referee=(wanted if is_same else cup.definition).referee
                )
                refuse_other_rules(tournament, wanted)
            elif not tournament.state.finished:
                refuse_other_files(log, wanted)
        state = tournament.state if tournament else None
        slots = stack.enter_context(LocalSlots(size, cup.cpus if cup else ()))

        # A finished log that is run by itself needs no engine, so it starts none.
        seeds = [] if state and state.finished and not cup else wanted.seeds
        playing = [seed for seed in seeds if not state or seed not in state.withdrawn]
        try:
            found = inspect_engines(wanted, playing, slots, lambda: stop.soon)
            wanted = fingerprinted(wanted, found, state, watcher.warn)
        except BadInputError as error:
            raise BadInputError(*(f"{source}: {problem}" for problem in error.args)) from error

        changes = changes_needed(tournament, wanted, amend_reason) if tournament else []
        tournament = tournament or stack.enter_context(Tournament(log, wanted))
        watcher.begin(tournament, size)
        tournament.listeners.append(watcher.recorded)
        tournament.recover()
        for change in changes:
            tournament.submit(change)
        if on_start:
            on_start(tournament)
        if pgn:
            growing = GrowingPgn(pgn, tournament, watcher.warn)
            tournament.listeners.append(growing.recorded)
            tournament.savers.append(growing.save)
        loop = Loop(tournament, wanted, slots, watcher, manner or Manner())
        loop.play_on(stop)
        writer, bracket = tournament.log, tournament.progress.bracket
        return Ending(
            log, tournament.state, bracket, writer.count, writer.head, stop.soon, loop.has_crashed
        )
