"""Start every engine once before play, to find mistakes and to take its fingerprint."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

import attrs

from cuplog.adapters.engines.options import parameter_problems
from cuplog.adapters.slots.interface import Slots, carry_out
from cuplog.adapters.slots.orders import Inspect, Inspected, Seat
from cuplog.domain.errors import BadInputError
from cuplog.domain.formats.registry import format_of
from cuplog.domain.game.ids import EntrantId
from cuplog.domain.rules.definition import Definition
from cuplog.domain.rules.entrants import Entrant, Fingerprint, Program
from cuplog.domain.tournament.state import State


@attrs.frozen
class LackingOption:
    """An option of [engine_defaults] that these engines do not offer."""

    option: str
    engines: tuple[str, ...]

    @property
    def who(self) -> str:
        more = f" and {len(self.engines) - 3} more" if len(self.engines) > 3 else ""
        return ", ".join(f'"{name}"' for name in self.engines[:3]) + more


OnLacking = Callable[[LackingOption], None]


def inspect_engines(
    definition: Definition,
    ids: Iterable[EntrantId],
    slots: Slots,
    is_stopped: Callable[[], bool] = bool,
    *,
    signs: bool = False,
    recorded: Definition | None = None,
    will_play: bool = True,
) -> dict[int, Inspected]:
    """Start the engines and return what was found, by entrant.

    Entrants that share a program and its options are started only once.

    With `signs`, each gets a signature, which is compared with the one that is `recorded`.
    If two engines `will_play` from these programs, each slot starts both, ready for a game.
    """
    seats = [attrs.evolve(Seat.of(definition, entrant_id), fingerprint=None) for entrant_id in ids]
    opponents = seats[::-1] if will_play and len(seats) == 2 else [None] * len(seats)
    known = dict(enumerate(recorded.entrants, 1)) if recorded else {}
    orders = {}
    for seat, opponent in zip(seats, opponents, strict=True):
        build = known[seat.entrant_id].fingerprint if seat.entrant_id in known else None
        orders[seat.entrant_id] = Inspect(seat, definition.is_chess960, opponent, signs, build)
    distinct = {_setup(order): order for order in orders.values()}
    found = {
        _setup(order): report
        for order, report in carry_out(distinct.values(), slots, is_stopped)
        if isinstance(report, Inspected)
    }
    return {entrant_id: found[_setup(order)] for entrant_id, order in orders.items()}


def _setup(order: Inspect) -> tuple[Seat, Fingerprint | None]:
    return attrs.evolve(order.seat, entrant_id=0, name=""), order.recorded


def signature_problems(
    definition: Definition,
    signatures: Mapping[int, str],
    slots: Slots,
    is_stopped: Callable[[], bool],
) -> list[str]:
    """Return a sentence for each engine that does not have the signature that is asked of it.

    One whose fingerprint has another is tried again, with the patience that a known build gets.
    """
    entrants, doubtful = list(definition.entrants), []
    for entrant_id, signature in signatures.items():
        entrant = definition.entrant(entrant_id)
        if entrant.fingerprint and entrant.fingerprint.signature != signature:
            asked = attrs.evolve(entrant.fingerprint, signature=signature)
            entrants[entrant_id - 1] = attrs.evolve(entrant, fingerprint=asked)
            doubtful.append(entrant_id)
    if not doubtful:
        return []
    expected = attrs.evolve(definition, entrants=tuple(entrants))
    found = inspect_engines(definition, doubtful, slots, is_stopped, signs=True, recorded=expected)
    problems = []
    for entrant_id in doubtful:
        build = found[entrant_id].fingerprint
        if (present := build.signature if build else None) != signatures[entrant_id]:
            problems.append(
                f'engine "{definition.name_of(entrant_id)}" plays differently than when this file '
                f"was written: its signature was {signatures[entrant_id]}, "
                f"is now {present or 'none'}."
            )
    return problems


def fingerprinted(
    definition: Definition,
    found: dict[int, Inspected],
    state: State | None,
    warn: Callable[[str], None],
    on_lacking: OnLacking | None = None,
) -> Definition:
    """Return the definition with each engine's fingerprint, or raise every engine's problems.

    In a tournament under way (`state`), an engine that does not start may be left to the rules.
    A lacking option is a warning, unless `on_lacking` takes it.
    """
    entrants, problems, listed = list[Entrant](), list[str](), format_of(definition).listed
    lacking: defaultdict[str, list[str]] = defaultdict(list)
    for entrant_id, entrant in enumerate(definition.entrants, 1):
        inspected = found.get(entrant_id, Inspected(None))
        fingerprint = inspected.fingerprint
        is_known = state and entrant_id in state.definition.ids
        if state and is_known and not fingerprint:
            fingerprint = state.definition.entrant(entrant_id).fingerprint
        if entrant_id > len(listed):
            # The same engine again: its problems have been told.
            entrants.append(attrs.evolve(entrant, fingerprint=entrants[0].fingerprint))
            continue
        name = listed[entrant_id - 1].name
        texts = [f'engine "{name}": {problem}' for problem in inspected.problems]
        if inspected.fingerprint:
            problems += parameter_problems(definition.parameters, inspected.options)
        if (
            texts
            and state
            and is_known
            and _is_for_the_rules(state, entrant_id, entrant.program, inspected)
        ):
            if not state.finished:
                warn(f"{texts[0]}. Its games will have no result.")
        else:
            problems += texts
        for option in inspected.lacking:
            lacking[option].append(name)
        entrants.append(attrs.evolve(entrant, fingerprint=fingerprint))
    for option, names in lacking.items():
        lack = LackingOption(option, tuple(names))
        if on_lacking:
            on_lacking(lack)
        else:
            warn(f'The default option "{option}" is not offered by {lack.who}.')
    if problems:
        raise BadInputError(*problems)
    return attrs.evolve(definition, entrants=tuple(entrants))


def _is_for_the_rules(
    state: State, entrant_id: EntrantId, program: Program | None, inspected: Inspected
) -> bool:
    """Return whether an engine's failure to start is left to the rules, and does not stop the run.

    A build that the log knows may fail to start. A missing file is likelier a moved folder.
    """
    if inspected.program_sha256 is None:
        return state.finished or entrant_id in state.failing
    recorded = state.definition.entrant(entrant_id)
    if not (program and recorded.program and recorded.fingerprint):
        return False
    is_same_build = inspected.program_sha256 == recorded.fingerprint.program_sha256
    is_same_setup = (program.args, program.options) == (
        recorded.program.args,
        recorded.program.options,
    )
    return is_same_build and is_same_setup
