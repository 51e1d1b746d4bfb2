"""Hand the games that are due to free slots, and record what comes back."""

import math
from typing import Protocol

from attrs import frozen

from cuplog.adapters.files.drawing import Drawer
from cuplog.adapters.runner.orders import Extras, Interrupted, NotStarted, Play, Played, Report
from cuplog.adapters.runner.signals import StopRequest
from cuplog.adapters.runner.slots import WAKE_EVERY_S, Slots
from cuplog.adapters.runner.tournament import Tournament
from cuplog.adapters.runner.window import Window
from cuplog.domain import commands as cmd
from cuplog.domain.definition import Definition
from cuplog.domain.events import Entry, GameStarted, Interruption
from cuplog.domain.games import Termination
from cuplog.domain.schedule import opening_number


class Watcher(Protocol):
    """Whoever shows a run. It works in the runner's process, so never on an engine's clock."""

    def warn(self, text: str) -> None: ...

    def begin(self, tournament: Tournament, slots: int) -> None: ...

    def recorded(self, entry: Entry) -> None: ...

    def tick(self) -> None: ...


@frozen
class Manner:
    """How a run goes about it. With `stop_on_crash`, a crash or a stall starts no more games."""

    one_round: bool = False
    stop_on_crash: bool = False
    extras: Extras | None = None


class Loop:
    """`located` is the definition that says where the engines and books are now."""

    def __init__(
        self,
        tournament: Tournament,
        located: Definition,
        slots: Slots,
        watcher: Watcher,
        manner: Manner,
    ) -> None:
        self._tournament, self._located, self._slots = tournament, located, slots
        self._watcher, self._manner, self._drawer = watcher, manner, Drawer(watcher.warn)
        self._window = Window(tournament.log.path)
        self.has_crashed = False

    def play_on(self, stop: StopRequest) -> None:
        """Play until nothing is due or a stop is asked for."""
        tournament, slots, has_warned = self._tournament, self._slots, False
        this_round = tournament.state.round + tournament.state.round_is_due
        last_round = this_round if self._manner.one_round else math.inf
        while not stop.now and not tournament.state.finished:
            if not stop.soon and not self.has_crashed:
                while tournament.state.round_is_due and tournament.state.round < last_round:
                    tournament.submit(cmd.StartRound())
                self._start_games()
            elif stop.soon and not has_warned and slots.busy:
                has_warned = True
                self._watcher.warn(
                    "Stopping when the games in play have ended. Ctrl-C again stops at once."
                )
            if not slots.busy:
                return
            self._watcher.tick()
            self._window.show(slots, tournament.progress)
            if (answer := slots.collect(WAKE_EVERY_S)) and isinstance(answer[0], Play):
                self._record(answer[0].start, answer[1], stop)
        tournament.interrupt_games(Interruption.RUNNER_STOPPED)

    def _start_games(self) -> None:
        while (machine := self._slots.free_machine()) is not None:
            game = next(self._tournament.state.games_due(), None)
            if game is None:
                return
            book = self._located.round_rules(game.round).book
            drawn = self._drawer.draw(book, opening_number(self._located, game)) if book else None
            start = self._tournament.submit(cmd.StartGame(game, machine, drawn))[0].event
            assert isinstance(start, GameStarted)
            self._slots.submit(Play.of(self._located, start, self._manner.extras))

    def _record(self, start: GameStarted, report: Report, stop: StopRequest) -> None:
        ending = report.outcome.termination if isinstance(report, Played) else None
        # Whatever is stopping us may have struck the engines and slots too.
        if stop.soon and ending in (None, Termination.CRASH):
            report = Interrupted(Interruption.RUNNER_STOPPED)
        submit, game, attempt = self._tournament.submit, start.game, start.attempt
        match report:
            case Played(outcome, record, warnings):
                for text in warnings:
                    self._watcher.warn(text)
                submit(cmd.FinishGame(game, attempt, outcome), record)
                is_crash = ending in (Termination.CRASH, Termination.STALL)
                self.has_crashed |= is_crash and self._manner.stop_on_crash
            case NotStarted(at_fault, cause, record):
                submit(cmd.ReportNoResult(game, attempt, at_fault, cause), record)
            case Interrupted(interruption):
                submit(cmd.InterruptGame(game, attempt, interruption))
