"""Hand the games that are due to free slots, and record what comes back."""

import math
from typing import Protocol

from cuplog.adapters.runner.orders import Interrupted, NotStarted, Play, Played, Report
from cuplog.adapters.runner.signals import StopRequest
from cuplog.adapters.runner.slots import WAKE_EVERY_S, Slots
from cuplog.adapters.runner.tournament import Tournament
from cuplog.domain import commands as cmd
from cuplog.domain.definition import Definition
from cuplog.domain.events import Entry, GameStarted, Interruption
from cuplog.domain.games import Termination


class Watcher(Protocol):
    """Whoever shows a run. It works in the runner's process, so never on an engine's clock."""

    def warn(self, text: str) -> None: ...

    def begin(self, tournament: Tournament, slots: int) -> None: ...

    def recorded(self, entry: Entry) -> None: ...

    def tick(self) -> None: ...


def play_on(
    tournament: Tournament,
    located: Definition,
    slots: Slots,
    stop: StopRequest,
    watcher: Watcher,
    one_round: bool = False,
) -> None:
    """Play until nothing is due or a stop is asked for. `located` says where the engines are."""
    last_round = tournament.state.round + tournament.state.round_is_due if one_round else math.inf
    has_warned = False
    while not stop.now:
        if not stop.soon:
            while tournament.state.round_is_due and tournament.state.round < last_round:
                tournament.submit(cmd.StartRound())
            _start_games(tournament, located, slots)
        elif not has_warned and slots.busy:
            has_warned = True
            watcher.warn("Stopping when the games in play have ended. Ctrl-C again stops at once.")
        if not slots.busy:
            return
        watcher.tick()
        if (answer := slots.collect(WAKE_EVERY_S)) and isinstance(answer[0], Play):
            _record(tournament, answer[0].start, answer[1], stop)
    tournament.interrupt_games(Interruption.RUNNER_STOPPED)


def _start_games(tournament: Tournament, located: Definition, slots: Slots) -> None:
    while (machine := slots.free_machine()) is not None:
        game = next(tournament.state.games_due(), None)
        if game is None:
            return
        start = tournament.submit(cmd.StartGame(game, machine))[0].event
        assert isinstance(start, GameStarted)
        slots.submit(Play.of(located, start))


def _record(tournament: Tournament, start: GameStarted, report: Report, stop: StopRequest) -> None:
    # Whatever is stopping us may have struck the engines and slots too.
    if stop.soon and (
        not isinstance(report, Played) or report.outcome.termination is Termination.CRASH
    ):
        report = Interrupted(Interruption.RUNNER_STOPPED)
    match report:
        case Played(outcome, record):
            tournament.submit(cmd.FinishGame(start.game, start.attempt, outcome), record)
        case NotStarted(at_fault, cause, record):
            tournament.submit(
                cmd.ReportNoResult(start.game, start.attempt, at_fault, cause), record
            )
        case Interrupted(interruption):
            tournament.submit(cmd.InterruptGame(start.game, start.attempt, interruption))
