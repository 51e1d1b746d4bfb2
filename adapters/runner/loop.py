"""Hand the games that are due to free slots, and record what comes back."""

import math
from collections.abc import Callable
from enum import StrEnum
from functools import cache
from typing import Protocol

from attrs import frozen

from cuplog.adapters.files.books.order import OpeningPicker
from cuplog.adapters.files.cup.notify import NotifyCommand
from cuplog.adapters.logs.live_files import LiveFiles
from cuplog.adapters.runner.build_watch import BuildWatch
from cuplog.adapters.runner.dialogue import DialogueOut
from cuplog.adapters.runner.identical_play import IdenticalPlayWatch
from cuplog.adapters.runner.placement import Placement
from cuplog.adapters.runner.signals import StopRequest
from cuplog.adapters.runner.tournament import Tournament
from cuplog.adapters.runner.unattended import UnattendedRun
from cuplog.adapters.runner.warning_counter import WarningCounter
from cuplog.adapters.slots.interface import WAKE_EVERY_S, Answer, Slots
from cuplog.adapters.slots.orders import Extras, Interrupted, NotStarted, Play, Played, Report
from cuplog.domain.formats.schedule import opening_number
from cuplog.domain.game.outcome import Colour, Termination
from cuplog.domain.rules.definition import Definition
from cuplog.domain.tournament import commands as cmd
from cuplog.domain.tournament.events import Entry, GameStarted, Interruption
from cuplog.domain.tournament.state import State


class Watcher(Protocol):
    """Whoever shows a run. It works in the runner's process, so never on an engine's clock."""

    def warn(self, text: str) -> None: ...

    def say(self, text: str) -> None: ...

    def begin(self, tournament: Tournament, slots: int) -> None: ...

    def recorded(self, entry: Entry) -> None: ...

    def tick(self, slots: int) -> None: ...


@frozen
class RunOptions:
    """The options of a run. With `stop_on_crash`, a crash or a stall starts no more games.

    With `is_strict`, nor does any other fault of an engine, or a warning about its output.
    With `freeze`, it plays from copies of the builds, as does every later run of its log.
    Unless it `keeps_log`, the log has no file and ends with the run.
    Once `should_stop` returns true, the run ends when the games in play have.
    """

    one_round: bool = False
    stop_on_crash: bool = False
    extras: Extras | None = None
    is_strict: bool = False
    notify: NotifyCommand | None = None
    freeze: bool = False
    dialogue: DialogueOut | None = None
    should_stop: Callable[[], bool] | None = None

    @property
    def warns(self) -> bool:
        return bool(self.extras and self.extras.warns)

    keeps_log: bool = True


class _Pause(StrEnum):
    """The states of a pause. Each value is the message for entering that state."""

    NONE = "Going on."
    COMING = "Pausing when the games in play have ended."
    IN_FORCE = "Paused. `cuplog resume` goes on, and `cuplog stop` or Ctrl-C ends the run."


class Loop:
    """The runner's main loop.

    `located` is the definition with the engines' and books' present paths.
    """

    def __init__(
        self,
        tournament: Tournament,
        located: Definition,
        slots: Slots,
        watcher: Watcher,
        options: RunOptions,
        counter: WarningCounter,
    ) -> None:
        self._tournament, self._located, self._slots = tournament, located, slots
        self._watcher, self._options, self._picker = watcher, options, OpeningPicker(watcher.warn)
        self._live_files = LiveFiles(tournament.log.path)
        self._overseer, self._pause = counter, _Pause.NONE
        self._warn_once = cache(watcher.warn)
        self._last_order: Play | None = None
        self.has_crashed = False
        self.first_round = tournament.state.round_in_play or tournament.state.round + 1

    @property
    def strict_failure(self) -> str | None:
        return self._overseer.first_trouble if self._options.is_strict else None

    def play_on(
        self, stop: StopRequest, unattended: UnattendedRun, builds: BuildWatch | None
    ) -> None:
        """Play until nothing is due or a stop is asked for."""
        tournament, slots, has_warned = self._tournament, self._slots, False
        last_round = self.first_round if self._options.one_round else math.inf
        answers: list[Answer] = []
        identical_play = IdenticalPlayWatch(tournament)
        while answers or not stop.now:
            stop.look()
            with tournament.together():
                for order, report in answers:
                    if isinstance(order, Play) and not tournament.state.finished:
                        self._record(order, report, stop)
                if self._options.should_stop and self._options.should_stop():
                    stop.soon = stop.requests.is_stopped = has_warned = True
                goes_on = not (stop.soon or self.has_crashed or self.strict_failure)
                may_start = goes_on and not stop.requests.is_paused
                while (
                    may_start
                    and tournament.state.round_is_due
                    and tournament.state.round < last_round
                ):
                    tournament.submit(cmd.StartRound())
                starts = (
                    self._start_games()
                    if may_start and _is_within(tournament.state, last_round)
                    else []
                )
            for start in starts:
                slots.submit(self._order_for(start))
            identical_play.look()
            # A cluster may have no slot for now, and a pause holds back games and rounds.
            is_idle = not slots.busy and not (goes_on and _has_more(tournament.state, last_round))
            if tournament.state.finished or is_idle:
                return
            if stop.soon and not has_warned:
                has_warned = True
                self._watcher.warn(
                    "Stopping when the games in play have ended. Ctrl-C again stops at once."
                )
            if goes_on:
                self._tell_of_pause(stop.requests.is_paused)
            unattended.tick(is_playing=may_start or slots.busy > 0)
            self._watcher.tick(slots.size)
            due_s = self._live_files.show(
                slots.glimpses, self._seconds_left, stop.requests.is_paused
            )
            answers = [] if stop.now else slots.collect(min(due_s, WAKE_EVERY_S))
            answers = builds.vetted(answers) if builds else answers
        tournament.interrupt_games(Interruption.RUNNER_STOPPED)

    def _tell_of_pause(self, is_asked: bool) -> None:
        pause = _Pause.NONE
        if is_asked:
            pause = _Pause.COMING if self._slots.busy else _Pause.IN_FORCE
        if pause is not self._pause:
            self._pause = pause
            self._watcher.say(pause.value)

    def _seconds_left(self) -> float | None:
        return self._tournament.progress.seconds_left(max(1, self._slots.busy))

    def _start_games(self) -> list[GameStarted]:
        placement, starts = Placement(self._located, self._slots, self._warn_once), []
        while placed := placement.next_game(self._tournament.state):
            game, machine = placed
            book = self._located.round_rules(game.round).book
            drawn = self._picker.pick(book, opening_number(self._located, game)) if book else None
            command = cmd.StartGame(game, machine, drawn, self._slots.builds_on(machine))
            start = self._tournament.submit(command)[0]
            assert isinstance(start, GameStarted)
            starts.append(start)
        return starts

    def _order_for(self, start: GameStarted) -> Play:
        if self._last_order and self._last_order.fits(start):
            return self._last_order.again(start)
        self._last_order = Play.of(self._located, start, self._options.extras)
        return self._last_order

    def _record(self, order: Play, report: Report, stop: StopRequest) -> None:
        ending = report.outcome.termination if isinstance(report, Played) else None
        # Whatever is stopping us may have struck the engines and slots too.
        if stop.soon and ending in (None, Termination.CRASH):
            report = Interrupted(Interruption.RUNNER_STOPPED)
        submit, game, attempt = self._tournament.submit, order.start.game, order.start.attempt
        match report:
            case Played(outcome, record, warnings):
                self._overseer.played(game, (order.white.name, order.black.name), warnings)
                if outcome.at_fault:
                    culprit = order.white if outcome.at_fault is Colour.WHITE else order.black
                    self._overseer.troubled(game, f"{outcome.termination} by {culprit.name}")
                submit(cmd.FinishGame(game, attempt, outcome), record)
                is_crash = ending in (Termination.CRASH, Termination.STALL)
                self.has_crashed |= is_crash and self._options.stop_on_crash
            case NotStarted(at_fault, cause, record):
                submit(cmd.ReportNoResult(game, attempt, at_fault, cause), record)
                self._overseer.troubled(game, cause)
            case Interrupted(interruption):
                submit(cmd.InterruptGame(game, attempt, interruption))


def _is_within(state: State, last_round: float) -> bool:
    """Return whether the round in play is `last_round` or earlier.

    A round that opens again does so by itself, with no command that could be held back.
    """
    return (state.round_in_play or 0) <= last_round


def _has_more(state: State, last_round: float) -> bool:
    has_games = _is_within(state, last_round) and any(state.games_due())
    return has_games or (state.round_is_due and state.round < last_round)
