"""Check that a log holds exactly what the rules make of its facts."""

from collections import OrderedDict, deque
from collections.abc import Callable

import attrs

from cuplog.domain.formats.schedule import opening_number
from cuplog.domain.game.adjudication import CURRENT_POLICY
from cuplog.domain.game.ids import GameId
from cuplog.domain.game.terms import Opening
from cuplog.domain.rules.amendments import build_differences
from cuplog.domain.rules.definition import BookRef
from cuplog.domain.tournament import commands as cmd
from cuplog.domain.tournament import events as ev
from cuplog.domain.tournament.decide import advance
from cuplog.domain.tournament.state import State
from cuplog.projections.audit.findings import BROKEN_RULE, Finding, first_difference
from cuplog.projections.audit.games import Claim, OpeningClaim, OutcomeClaim
from cuplog.projections.audit.unchecked import Unchecked
from cuplog.projections.results.incidents import Incidents
from cuplog.projections.results.outcomes import Outcomes

_LINES_REMEMBERED = 10_000

# Gives the book with the path at which it is now, or None if it is not at hand.
LocateBook = Callable[[BookRef], BookRef | None]


class Auditor:
    """Holds a tournament's events to the rules. Feed it every entry in order.

    Stop at the first finding. An entry that gives a claim is sound only if a `GameAuditor` finds
    the claim true, and `games` counts on that.
    """

    def __init__(self, locate_book: LocateBook | None = None) -> None:
        self._locate_book = locate_book
        self.unchecked = Unchecked()
        self._drawn: OrderedDict[tuple[int, int], Opening] = OrderedDict()
        self.games = 0
        self._incidents = Incidents()
        self.incidents = self._incidents.found
        self._state: State | None = None
        self._expected: deque[ev.Event] = deque()
        self._outcomes = Outcomes()
        self._starts: dict[GameId, ev.GameStarted] = {}

    def check(self, entry: ev.Entry) -> Finding | Claim | None:
        try:
            self._check_decision(entry)
            self._check_struck(entry)
            claim = self._claim_of(entry)
        except BROKEN_RULE as error:
            return Finding(entry.number, f"{type(entry.event).__name__}: {error}")
        if self._state:
            self._incidents.apply(entry, self._state.definition)
        return claim

    def check_end(self, count: int) -> Finding | None:
        if self._expected:
            name = type(self._expected[0]).__name__
            return Finding(count + 1, f"the log ends inside a decision: {name} is missing")
        return None

    def _check_decision(self, entry: ev.Entry) -> None:
        before = self._state
        if not self._expected:
            events, self._state = advance(self._state, _command_behind(entry.event))
            self._expected.extend(events)
            if self._state.definition.referee.version > CURRENT_POLICY.version:
                raise ValueError("its games were judged by a referee that this release lacks")
        expected = self._expected.popleft()
        if type(entry.event) is not type(expected):
            raise ValueError(f"the rules call for {type(expected).__name__} here")
        if entry.event != expected and entry.event != _as_first_worded(expected, before):
            raise ValueError(first_difference(entry.event, expected, ""))
        if entry.ends_decision and self._expected:
            raise ValueError(f"the rules call for {type(self._expected[0]).__name__} after it")
        if not entry.ends_decision and not self._expected:
            raise ValueError("it should end its decision")
        if isinstance(expected, ev.RoundStarted) and before:
            self.unchecked.note_round(entry.number, expected, before.format.paired_by)

    def _check_struck(self, entry: ev.Entry) -> None:
        """Check that a ruling strikes the result that the game really had.

        The aggregate remembers no single result, so it takes a replay's word for the old one.
        """
        ruling = entry.event.ruling if isinstance(entry.event, ev.RulingMade) else None
        if ruling and ruling.game and ruling.struck:
            expected = self._outcomes.struck_by_replay_of(ruling.game)
            if ruling.struck != expected:
                raise ValueError(first_difference(ruling.struck, expected, "struck"))
        self._outcomes.apply(entry)

    def _claim_of(self, entry: ev.Entry) -> Claim | None:
        event = entry.event
        if isinstance(event, ev.GameStarted):
            self._starts[event.game] = event
            return self._opening_claim(entry.number, event)
        if isinstance(event, ev.GameFinished) and self._state:
            start, definition = self._starts.pop(event.game), self._state.definition
            if not event.outcome.was_played:
                return None
            if entry.record_sha256 is None:
                raise ValueError(f"game {event.game} has no moves")
            self.games += 1
            return OutcomeClaim(start, event.outcome, definition.adjudication, definition.referee)
        if isinstance(event, ev.GameRecorded):
            self.games += 1
            return event
        return event if isinstance(event, ev.GameRevised) else None

    def _opening_claim(self, number: int, start: ev.GameStarted) -> OpeningClaim | None:
        """Return the claim on an opening that the log's rules name only by its book."""
        assert self._state
        definition = self._state.definition
        if not (book := definition.round_rules(start.game.round).book):
            return None
        line = opening_number(definition, start.game)
        if self._locate_book and (located := self._locate_book(book)):
            return OpeningClaim(start.game, start.opening, located, line)
        # Without the book, this much can be checked: one line of it is always the same line.
        self.unchecked.note_opening(number, book)
        if self._drawn.setdefault((start.game.round, line), start.opening) != start.opening:
            raise ValueError(f"game {start.game} has another opening than the rest of its pair")
        if len(self._drawn) > _LINES_REMEMBERED:
            self._drawn.popitem(last=False)
        return None


def _as_first_worded(event: ev.Event, before: State | None) -> ev.Event:
    """Return a change of build as versions 1 and 2 recorded it, with private values quoted."""
    if not (before and isinstance(event, ev.EngineChanged | ev.BuildAccepted)):
        return event
    old = before.definition.entrant(event.entrant_id).fingerprint
    changes = tuple(build_differences(old, event.fingerprint))
    return attrs.evolve(event, changes=changes, private_changes=())


def _command_behind(event: ev.Event) -> cmd.Command:
    match event:
        case ev.GameStarted(game, _, white, black, opening, machine):
            builds = {side.entrant_id: side.fingerprint for side in (white, black)}
            return cmd.StartGame(game, machine, opening, builds)
        case ev.GameFinished(game=game, attempt=attempt, outcome=outcome):
            return cmd.FinishGame(game, attempt, outcome)
        case ev.GameEndedWithoutResult(game, attempt, at_fault, cause):
            return cmd.ReportNoResult(game, attempt, at_fault, cause)
        case ev.GameInterrupted(game, attempt, cause):
            return cmd.InterruptGame(game, attempt, cause)
        case ev.TournamentCreated(definition):
            return cmd.CreateTournament(definition)
        case ev.RoundStarted(_, pairings, paired_by):
            return cmd.StartRound(pairings, paired_by)
        case ev.RulingMade(ruling):
            return cmd.MakeRuling(ruling)
        case ev.RulesAmended(definition, _, reason):
            return cmd.AmendRules(definition, reason)
        case ev.EngineChanged(entrant_id, program, fingerprint, _, reason):
            return cmd.ChangeEngine(entrant_id, program, fingerprint, reason)
        case ev.BuildAccepted(entrant_id, fingerprint, machine, _, reason):
            return cmd.AcceptBuild(entrant_id, fingerprint, machine, reason)
        case ev.MachineMeasured(machine, nps):
            return cmd.ReportSpeed(machine, nps)
        case ev.IdenticalPlayFound():
            return cmd.StopIdenticalPlay()
    if isinstance(event, ev.Recording):
        return cmd.Record(event)
    raise ValueError("nothing before it calls for this")
