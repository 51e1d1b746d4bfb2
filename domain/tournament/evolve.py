"""The fold from events to the aggregate's state. It judges nothing: `decide` has done that."""

from collections.abc import Iterable
from typing import Any

from attrs import evolve as changed

from cuplog.domain.formats.format import Verdict
from cuplog.domain.formats.registry import format_of
from cuplog.domain.formats.schedule import colours_of
from cuplog.domain.formats.table import Meeting
from cuplog.domain.game.ids import EntrantId, GameId, Stage
from cuplog.domain.game.outcome import VOID, Colour, forfeit_by
from cuplog.domain.rules.definition import Definition
from cuplog.domain.rules.running_sprt import UNPLAYED
from cuplog.domain.tournament import events as ev
from cuplog.domain.tournament.recording import after_fact
from cuplog.domain.tournament.reopening import (
    counting,
    lengthened,
    rewound,
    with_crashes_summed,
    without_match,
    without_result,
)
from cuplog.domain.tournament.state import Match, OpenGame, State, Status


def fold(events: Iterable[ev.Event]) -> State:
    """Return the state after these events. Raises LookupError if they make no tournament."""
    state = None
    for event in events:
        state = evolve(state, event)
    if state is None:
        raise LookupError("there are no events")
    return state


def evolve(state: State | None, event: ev.Event) -> State:
    if isinstance(event, ev.TournamentCreated):
        return State(event.definition)
    if state is None:
        raise LookupError("the tournament has not been created")
    match event:
        case ev.GameStarted():
            return _game_started(state, event)
        case ev.GameFinished():
            return _game_finished(state, event)
        case ev.GameEndedWithoutResult(game, _, at_fault, cause):
            return _with_game(
                changed(state, failing=state.failing.union(at_fault)),
                game,
                status=Status.FAILED,
                no_results=_open_game(state, game).no_results + 1,
                lost_slots=0,
                at_fault=at_fault,
                cause=cause,
            )
        case ev.GameReplayOrdered(game):
            return _with_game(state, game, status=Status.WAITING)
        case ev.GameInterrupted(game, _, cause):
            in_a_row = _open_game(state, game).lost_slots + 1
            is_lost = cause in (ev.Interruption.SLOT_LOST, ev.Interruption.WORKER_LOST)
            lost_slots = in_a_row if is_lost else 0
            return _with_game(
                state, game, status=Status.WAITING, lost_slots=lost_slots, at_fault=()
            )
        case ev.GameHeld(game, cause):
            return _with_game(state, game, status=Status.HELD, cause=cause)
        case ev.TiebreakStarted(_, number, games):
            return _next_stage(state, number, Stage.TIEBREAK, started=0, scheduled=games)
        case ev.PenaltyPairStarted(_, number, pair):
            return _next_stage(state, number, Stage.PENALTY, 2 * pair - 2, 2 * pair)
        case (
            ev.SprtStopped(_, number)
            | ev.ErrorBarReached(_, number)
            | ev.IdenticalPlayFound(_, number)
        ):
            return _with_match(state, number, is_stopped=True)
        case ev.ParametersUpdated(iteration, signs, _, values, estimates):
            if not (tune := state.matches[0].tune):
                raise LookupError("it is no tune")
            return _with_match(state, 1, tune=tune.with_update(iteration, signs, values, estimates))
        case ev.MatchHeld(_, number):
            return _with_match(state, number, is_held=True)
        case ev.MatchDecided():
            return _match_decided(state, event)
        case ev.RoundStarted(number, pairings):
            matches = tuple(Match.paired(state.definition, number, each) for each in pairings)
            return changed(state, round=number, matches=matches, is_rewound=False)
        case ev.RoundReopened(number):
            return changed(
                state, matches=state.closed[number - 1], to_reopen=state.to_reopen - {number}
            )
        case ev.RoundFinished(number):
            verdicts = tuple(match.verdict for match in state.matches if match.verdict)
            history = (*state.history[: number - 1], verdicts, *state.history[number:])
            return changed(state, matches=(), history=history, closed=tuple(state.rounds))
        case ev.TournamentFinished():
            return changed(state, finished=True)
        case ev.RulingMade(ruling):
            return _ruling_made(state, ruling)
        case ev.RulesAmended(definition, lengthens=True):
            return lengthened(state, definition)
        case ev.RulesAmended():
            return changed(state, definition=event.definition)
        case ev.EngineChanged(entrant_id):
            accepted = frozenset(build for build in state.accepted if build[0] != entrant_id)
            return changed(state, definition=amended(state.definition, event), accepted=accepted)
        case ev.BuildAccepted(entrant_id, fingerprint):
            return changed(state, accepted=state.accepted | {(entrant_id, fingerprint.digest)})
        case ev.MachineMeasured(machine, nps):
            return changed(state, speeds={**state.speeds, machine: nps})
        case ev.SeriesEvent():
            raise LookupError("it belongs in the log of a series")
        case _:
            return after_fact(state, event)


def amended(definition: Definition, event: ev.RulesAmended | ev.EngineChanged) -> Definition:
    if isinstance(event, ev.RulesAmended):
        return event.definition
    entrants = list(definition.entrants)
    entrants[event.entrant_id - 1] = changed(
        definition.entrant(event.entrant_id), program=event.program, fingerprint=event.fingerprint
    )
    return changed(definition, entrants=tuple(entrants))


def _game_started(state: State, event: ev.GameStarted) -> State:
    match, number = state.matches[event.game.match - 1], event.game.number
    games, next_home = dict(match.open_games), match.machine
    home = event.machine if state.definition.is_paired else None
    if number == match.started + 2:
        games[number - 1] = OpenGame(machine=match.machine)
    if before := games.get(number):
        games[number] = changed(before, attempt=event.attempt, status=Status.RUNNING, machine=home)
    else:
        games[number] = OpenGame(event.attempt, Status.RUNNING, machine=home)
    other, started = number + (1 if number % 2 else -1), max(match.started, number)
    if other in games and games[other].machine != home:
        games[other] = changed(games[other], machine=home)
    if number == started:
        next_home = home if other > number else None
    if match.tune:
        first, second = sorted((event.white, event.black), key=lambda side: side.entrant_id)
        tune = match.tune.with_start(number, (first.values, second.values))
        state = _with_match(state, match.number, tune=tune)
    return _with_match(state, match.number, started=started, open_games=games, machine=next_home)


def _game_finished(state: State, event: ev.GameFinished) -> State:
    before, outcome = state.matches[event.game.match - 1], event.outcome
    match = counting(before, event.white, outcome, 1)
    higher, lower = outcome.result.half_points
    if event.white != match.pairing.ids[0]:
        higher, lower = lower, higher
    if state.failing and outcome.was_played:
        state = changed(state, failing=state.failing - {event.white, event.black})
    score = higher if outcome.was_played else UNPLAYED
    matches = list(state.matches)
    matches[match.number - 1] = changed(
        match,
        open_games={n: game for n, game in match.open_games.items() if n != event.game.number},
        sprt=match.sprt and match.sprt.with_result(event.game.number, score),
        tune=match.tune and match.tune.with_result(event.game.number, (higher - lower) // 2),
    )
    state = changed(state, matches=tuple(matches))
    return state if match.crashes == before.crashes else with_crashes_summed(state)


def _match_decided(state: State, event: ev.MatchDecided) -> State:
    if event.by is ev.DecidedBy.WITHDRAWAL:
        for entrant_id in state.withdrawn.intersection((event.winner, event.loser)):
            state = _having_left(state, entrant_id, event.round)
    verdict = Verdict(event.winner, event.loser, _meeting(state, event))
    return _with_match(state, event.match, verdict=verdict, open_games={}, is_held=False)


def _having_left(state: State, entrant_id: EntrantId, round_number: int) -> State:
    first = min(round_number, state.left_in.get(entrant_id, round_number))
    left_in = {**state.left_in, entrant_id: first}
    return changed(state, withdrawn=state.withdrawn | {entrant_id}, left_in=left_in)


def _meeting(state: State, event: ev.MatchDecided) -> Meeting | None:
    """Return the score of a decided match's main games, or None for a bye.

    Where points count, the games that a withdrawal leaves unplayed go to the match's winner.
    """
    match = state.matches[event.match - 1]
    if len(match.pairing.ids) < 2:
        return None
    (higher, lower), (losses, draws, wins) = match.pairing.ids, match.results
    if event.by is ev.DecidedBy.WITHDRAWAL and not format_of(state.definition).needs_winner:
        left = match.scheduled - match.ended
        wins, losses = (wins + left, losses) if event.winner == higher else (wins, losses + left)
    return Meeting(higher, lower, wins, draws, losses, *match.colours, match.pairing.swapped)


def _ruling_made(state: State, ruling: ev.Ruling) -> State:
    if ruling.game and ruling.struck:
        return without_result(state, ruling.game, ruling.struck, ruling.new_outcome)
    if ruling.kind is ev.RulingKind.REPLAY_MATCH and ruling.round and ruling.match:
        return without_match(state, ruling.round, ruling.match)
    if ruling.kind is ev.RulingKind.REWIND and ruling.round:
        return rewound(state, ruling.round, ruling.reinstates)
    if ruling.game:
        if ruling.kind is ev.RulingKind.RETRY:
            return _with_game(state, ruling.game, status=Status.WAITING, no_results=0, lost_slots=0)
        if ruling.kind is ev.RulingKind.VOID:
            return _with_game(state, ruling.game, ruled=VOID)
        pairing = state.matches[ruling.game.match - 1].pairing
        white, _ = colours_of(state.definition, pairing, ruling.game)
        colour = Colour.WHITE if ruling.entrant_id == white else Colour.BLACK
        return _with_game(state, ruling.game, ruled=forfeit_by(colour))
    if ruling.match:
        if ruling.kind is ev.RulingKind.AWARD:
            return _with_match(state, ruling.match, awarded_to=ruling.entrant_id)
        limit = state.matches[ruling.match - 1].pair_limit + state.definition.penalties.max_pairs
        return _with_match(state, ruling.match, is_held=False, pair_limit=limit)
    if not (leaver := ruling.entrant_id):
        raise LookupError("it rules on nothing")
    round_number = max(state.round, 1)
    if ruling.kind is ev.RulingKind.ANNUL:
        # An annulment for crashes falls with them. The organiser's own is of the whole event.
        round_number = round_number if leaver in state.crashed_out else 1
        state = changed(state, annulled=state.annulled | {leaver}, finished=False)
    return _having_left(state, leaver, round_number)


def _next_stage(state: State, number: int, stage: Stage, started: int, scheduled: int) -> State:
    return _with_match(
        state,
        number,
        stage=stage,
        started=started,
        ended=started,
        scheduled=scheduled,
        half_points=(0, 0),
        voids=0,
    )


def _open_game(state: State, game: GameId) -> OpenGame:
    return state.matches[game.match - 1].open_games[game.number]


def _with_game(state: State, game: GameId, **changes: Any) -> State:
    games = dict(state.matches[game.match - 1].open_games)
    games[game.number] = changed(games[game.number], **changes)
    return _with_match(state, game.match, open_games=games)


def _with_match(state: State, number: int, **changes: Any) -> State:
    matches = list(state.matches)
    matches[number - 1] = changed(matches[number - 1], **changes)
    return changed(state, matches=tuple(matches))
