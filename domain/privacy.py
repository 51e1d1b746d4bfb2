"""Which texts of an event or a game's record are private.

`map_private` visits them all, so one walk serves to take them out, to put them back and to list
them. The rules conclude the same from the placeholders as from the values, which is why a public
copy can be audited.
"""

import re
from collections.abc import Callable, Iterable
from enum import StrEnum

from attrs import evolve

from cuplog.domain.game.outcome import Termination
from cuplog.domain.game.record import Fault, GameRecord
from cuplog.domain.game.terms import Side
from cuplog.domain.placeholders import PREFIX
from cuplog.domain.rules.definition import Definition, RoundRules
from cuplog.domain.rules.entrants import (
    INIT_LINES,
    Entrant,
    Fingerprint,
    Origin,
    Program,
    is_file_hash,
    is_number_or_check,
)
from cuplog.domain.series import events as series
from cuplog.domain.series.plan import Plan
from cuplog.domain.tournament import events as ev


class Private(StrEnum):
    """A kind of private text, as messages name it."""

    HOST = "host names"
    PATH = "folders"
    ARGUMENT = "arguments"
    INIT = "init lines"
    OPTION = "values of string options"
    # Without a salt, a build's digest would confirm a guess at its arguments and options.
    DIGEST = "digests of the engines' settings"
    FAULT = "texts of faults"
    TRANSCRIPT = "engines' transcripts"


Replace = Callable[[str, Private], str]

# The most frequent events that have no private text, which are spared the walk.
_WHOLLY_PUBLIC = (ev.GameFinished, ev.GameRecorded)
# The rules' own words, which come before a private text.
_HELD = re.compile(r"no result in \d+ attempts: ")
_ENGINES_MOVED = re.compile(r"the engines are now in (?!the cup files$)")
# All that the referee reads of a claim.
_CLAIM = re.compile(r"(?:resign|1-0|0-1|1/2-1/2)?")
_MOVE = re.compile(r"[a-h][1-8][a-h][1-8][qrbnk]?|0000|\(none\)")
_QUOTED_LINES = re.compile(rf'line="|{PREFIX}')
# A change as versions 1 and 2 worded it.
_CHANGE = re.compile(r'(argument \d+|option ".*?") was (.*), is now (.*)', re.DOTALL)
_PUBLIC_WORDS = re.compile(r"not set|sha256:[0-9a-f]{12}")


def map_private(event: ev.Event, replace: Replace) -> ev.Event:
    """Return the event with each private text that is not empty replaced."""
    if isinstance(event, _WHOLLY_PUBLIC):
        return event
    return _Walk(replace).event(event)


def map_private_in_record(record: GameRecord, replace: Replace) -> GameRecord:
    if not may_hold_private(record):
        return record
    walk = _Walk(replace)
    transcripts = tuple(
        evolve(
            each,
            dialogue=walk.text(each.dialogue, Private.TRANSCRIPT),
            stderr=walk.text(each.stderr, Private.TRANSCRIPT),
        )
        for each in record.transcripts
    )
    return evolve(
        record,
        fault=record.fault and walk.fault(record.fault),
        transcripts=transcripts,
        remarks=tuple(map(walk.remark, record.remarks)),
    )


def may_hold_private(record: GameRecord) -> bool:
    return bool(record.fault or record.transcripts or record.remarks)


def without_quoted_values(event: ev.Event) -> ev.Event:
    """Reword a change of build from version 1 or 2, whose sentences quote private values."""
    if not isinstance(event, ev.EngineChanged | ev.BuildAccepted):
        return event
    changes, private_changes = [], list(event.private_changes)
    for text in event.changes:
        found = _CHANGE.fullmatch(text)
        if found and not _quotes_only_public_values(*found.groups()):
            private_changes.append(found[1])
        else:
            changes.append(text)
    return evolve(event, changes=tuple(changes), private_changes=tuple(private_changes))


def _quotes_only_public_values(setting: str, *values: str) -> bool:
    may_be_numeric = setting.startswith("option") and setting != f'option "{INIT_LINES}"'
    return all(
        _PUBLIC_WORDS.fullmatch(value) or (may_be_numeric and is_number_or_check(value))
        for value in values
    )


class _Walk:
    def __init__(self, replace: Replace) -> None:
        self._replace = replace

    def event(self, event: ev.Event) -> ev.Event:
        match event:
            case ev.GameStarted():
                white, black = self._side(event.white), self._side(event.black)
                host = self.text(event.machine, Private.HOST)
                return ev.GameStarted(event.game, event.attempt, white, black, event.opening, host)
            case ev.TournamentCreated() | ev.RulesAmended() | ev.CupAttached():
                return evolve(event, definition=self._definition(event.definition))
            case ev.GameEndedWithoutResult():
                return evolve(event, cause=self.text(event.cause, Private.FAULT))
            case ev.GameHeld():
                return evolve(event, cause=self._after(_HELD, event.cause, Private.FAULT))
            case ev.EngineChanged():
                return evolve(
                    event,
                    program=self._program(event.program, event.fingerprint),
                    fingerprint=self._fingerprint(event.fingerprint),
                )
            case ev.BuildAccepted():
                return evolve(
                    event,
                    fingerprint=self._fingerprint(event.fingerprint),
                    machine=self.text(event.machine, Private.HOST),
                )
            case ev.MachineMeasured():
                return evolve(event, machine=self.text(event.machine, Private.HOST))
            case series.SeriesCreated():
                return evolve(event, plan=self._plan(event.plan))
            case series.SeriesAmended():
                changes = (self._after(_ENGINES_MOVED, t, Private.PATH) for t in event.changes)
                return evolve(event, plan=self._plan(event.plan), changes=tuple(changes))
            case series.StageReopened():
                return evolve(event, cause=self.text(event.cause, Private.PATH))
        return event

    def text(self, text: str, kind: Private) -> str:
        return self._replace(text, kind) if text else text

    def fault(self, fault: Fault) -> Fault:
        """Replace a fault's text, which is the engine's own, unless it is a crash or a move.

        A crash is told in cuplog's words, and a move is public.
        """
        if fault.termination is Termination.CRASH or _MOVE.fullmatch(fault.text):
            return fault
        return evolve(fault, text=self._after(_CLAIM, fault.text, Private.FAULT))

    def remark(self, text: str) -> str:
        """Replace the engine's lines that a remark quotes. The figures before them are public."""
        found = _QUOTED_LINES.search(text)
        start = found.start() if found else len(text)
        return text[:start] + self.text(text[start:], Private.TRANSCRIPT)

    def _side(self, side: Side) -> Side:
        digest = self.text(side.fingerprint, Private.DIGEST)
        return Side(side.entrant_id, side.limits, digest, side.time_margin_ms, side.values)

    def _texts(self, texts: Iterable[str], kind: Private) -> tuple[str, ...]:
        return tuple(self.text(text, kind) for text in texts)

    def _after(self, start: re.Pattern[str], text: str, kind: Private) -> str:
        """Replace what follows `start`. A text that begins otherwise is public."""
        found = start.match(text)
        return found[0] + self.text(text[found.end() :], kind) if found else text

    def _definition(self, definition: Definition) -> Definition:
        parameters = (
            evolve(each, origin=self.text(each.origin, Private.PATH))
            for each in definition.parameters
        )
        return evolve(
            definition,
            entrants=tuple(map(self._entrant, definition.entrants)),
            rounds=tuple(map(self._round, definition.rounds)),
            tablebase_paths=self._texts(definition.tablebase_paths, Private.PATH),
            parameters=tuple(parameters),
        )

    def _round(self, rules: RoundRules) -> RoundRules:
        if not (book := rules.book):
            return rules
        return evolve(rules, book=evolve(book, path=self.text(book.path, Private.PATH)))

    def _entrant(self, entrant: Entrant) -> Entrant:
        program, fingerprint, book = entrant.program, entrant.fingerprint, entrant.book
        return evolve(
            entrant,
            program=program and self._program(program, fingerprint),
            fingerprint=fingerprint and self._fingerprint(fingerprint),
            book=book and evolve(book, path=self.text(book.path, Private.PATH)),
            origin=entrant.origin and self._origin(entrant.origin),
        )

    def _origin(self, origin: Origin) -> Origin:
        return evolve(
            origin,
            repository=self.text(origin.repository, Private.PATH),
            build=self.text(origin.build, Private.ARGUMENT),
            network=self.text(origin.network, Private.PATH),
        )

    def _program(self, program: Program, fingerprint: Fingerprint | None) -> Program:
        """Replace a program's paths, arguments, init lines and string options.

        Only an engine that has been started has told which of its options are strings.
        """
        if fingerprint:
            public = {
                name.casefold()
                for name, value in fingerprint.options
                if fingerprint.is_public(name, value) and not is_file_hash(value)
            }
        else:
            public = {o.name.casefold() for o in program.options if is_number_or_check(o.value)}
        options = (
            each
            if each.name.casefold() in public
            else evolve(each, value=self.text(each.value, Private.OPTION))
            for each in program.options
        )
        return evolve(
            program,
            command=self.text(program.command, Private.PATH),
            directory=self.text(program.directory, Private.PATH),
            args=self._texts(program.args, Private.ARGUMENT),
            options=tuple(options),
            init=self._texts(program.init, Private.INIT),
        )

    def _fingerprint(self, old: Fingerprint) -> Fingerprint:
        args = (arg if is_file_hash(arg) else self.text(arg, Private.ARGUMENT) for arg in old.args)
        options = ((name, self._option(old, name, value)) for name, value in old.options)
        new = evolve(old, args=tuple(args), options=tuple(options), alias="")
        digest = self.text(old.digest, Private.DIGEST)
        return new if digest == new.digest else evolve(new, alias=digest)

    def _option(self, fingerprint: Fingerprint, name: str, value: str) -> str:
        if fingerprint.is_public(name, value):
            return value
        return self.text(value, Private.INIT if name == INIT_LINES else Private.OPTION)

    def _plan(self, plan: Plan) -> Plan:
        stages = (
            evolve(
                each,
                cup=self.text(each.cup, Private.PATH),
                playoff=each.playoff and self.text(each.playoff, Private.PATH),
            )
            for each in plan.stages
        )
        engines = plan.engines and self.text(plan.engines, Private.PATH)
        return evolve(plan, stages=tuple(stages), engines=engines)
