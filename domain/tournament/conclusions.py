"""The events that follow from a state without a command: replays, tiebreaks, verdicts."""

from cuplog.domain.formats.format import counted
from cuplog.domain.formats.registry import format_of
from cuplog.domain.formats.schedule import colours_of, limits_of
from cuplog.domain.formats.table import with_last
from cuplog.domain.game.ids import EntrantId, GameId, Stage
from cuplog.domain.game.outcome import VOID, Colour, Outcome, forfeit_by
from cuplog.domain.rules.definition import AfterReplays, Definition
from cuplog.domain.tournament import events as ev
from cuplog.domain.tournament.state import Match, OpenGame, State, Status

MAX_REPLAYS = 3
MAX_LOST_SLOTS = 3

# After so many pairs of equal games, a patch changes under 1.5 % of pairs, at 95 % confidence.
IDENTICAL_PAIRS = 200


def match_conclusion(state: State, match: Match) -> ev.Event | None:
    """Return the next event that this match calls for, or None if it must wait or is over."""
    if match.verdict:
        return None
    if walkover := _walkover(state, match):
        return walkover
    if stop := _test_conclusion(state.definition, match):
        return stop
    if update := _update(state, match):
        return update
    for number, game in match.games_not_running():
        if event := _game_conclusion(state.definition, match, number, game):
            return event
    if match.open_games or match.started < match.scheduled or match.is_held:
        return None
    if not match.is_level or not format_of(state.definition).needs_winner:
        return _decided(match, _leader(match), ev.DecidedBy(match.stage.value))
    if match.stage is Stage.MAIN and state.definition.tiebreak.games:
        return ev.TiebreakStarted(match.round, match.number, state.definition.tiebreak.games)
    pairs = match.scheduled // 2 if match.stage is Stage.PENALTY else 0
    if pairs < match.pair_limit:
        return ev.PenaltyPairStarted(match.round, match.number, pairs + 1)
    return ev.MatchHeld(match.round, match.number, pairs)


def crash_conclusion(state: State) -> ev.RulingMade | None:
    """Return the ruling on an engine that is at the limit on crashes and has no game running."""
    for entrant_id in state.crashed_out:
        if state.game_running_for(entrant_id):
            continue
        limit = state.definition.crash_limit
        assert limit
        leaves_a_table = len(state.definition.entrants) - len(state.annulled) >= 3
        kind = ev.RulingKind.ANNUL if limit.annuls and leaves_a_table else ev.RulingKind.WITHDRAW
        reason = f"it has reached the limit on crashes, which is {limit.crashes}"
        return ev.RulingMade(ev.Ruling(kind, reason, entrant_id=entrant_id))
    return None


def round_conclusion(state: State) -> ev.Event | None:
    if state.matches:
        # The last match is the likeliest to be open.
        decided = all(match.verdict for match in reversed(state.matches))
        return ev.RoundFinished(state.matches[0].round) if decided else None
    if state.to_reopen:
        return ev.RoundReopened(min(state.to_reopen))
    format = state.format
    if state.finished or not format.is_over(state.history):
        return None
    table = format.table(counted(state.history, state.annulled))
    return ev.TournamentFinished(tuple(with_last(table, state.annulled)))


def finished(
    definition: Definition, match: Match, game: GameId, attempt: int, outcome: Outcome
) -> ev.GameFinished:
    return ev.GameFinished(game, attempt, *colours_of(definition, match.pairing, game), outcome)


def _leader(match: Match) -> EntrantId | None:
    return (
        None if match.is_level else match.pairing.ids[match.half_points[0] < match.half_points[1]]
    )


def may_be_identical_play(state: State) -> bool:
    """Whether an SPRT that is running without a clock has had many pairs, and only level ones."""
    definition = state.definition
    if not (definition.sprt and definition.is_paired and state.matches):
        return False
    match = state.matches[0]
    if not match.sprt or match.is_stopped or match.verdict:
        return False
    if not IDENTICAL_PAIRS <= match.sprt.pairs[2] == sum(match.sprt.pairs):
        return False
    limits = (limits_of(definition, each, Stage.MAIN) for each in match.pairing.ids)
    return all(each and not each.is_timed for each in limits)


def _test_conclusion(definition: Definition, match: Match) -> ev.Event | None:
    if match.is_stopped:
        for number, game in sorted(match.open_games.items()):
            if game.status is Status.RUNNING:
                cause = ev.Interruption.TEST_ENDED
                return ev.GameInterrupted(match.game_id(number), game.attempt, cause)
        by = ev.DecidedBy.SPRT if definition.sprt else ev.DecidedBy.MAIN
        return _decided(match, _leader(match), by)
    test, fixed = definition.sprt, definition.fixed_length
    for step in match.sprt.steps() if match.sprt else ():
        if fixed and fixed.is_precise(step.pairs):
            return ev.ErrorBarReached(match.round, match.number, step.taken)
        if not test:
            continue
        if accepted := test.verdict(test.llr(step.pairs if test.counts_pairs else step.singles)):
            return ev.SprtStopped(
                match.round, match.number, accepted, step.taken, step.singles, step.pairs
            )
    return None


def _update(state: State, match: Match) -> ev.ParametersUpdated | None:
    if not (tune := match.tune) or not (number := tune.complete()):
        return None
    tuner = state.format.tuner
    assert tuner
    signs, lead = tuner.signs(number), tune.open[number].lead
    values, estimates = tuner.updated(tune, number)
    return ev.ParametersUpdated(number, signs, lead, values, estimates)


def _walkover(state: State, match: Match) -> ev.MatchDecided | None:
    ids = match.pairing.ids
    if len(ids) < 2:
        return _decided(match, ids[0] if ids else None, ev.DecidedBy.BYE)
    if match.awarded_to:
        return _decided(match, match.awarded_to, ev.DecidedBy.AWARD)
    higher, lower = ids
    if lower in state.withdrawn:
        return _decided(match, higher, ev.DecidedBy.WITHDRAWAL)
    if higher in state.withdrawn:
        return _decided(match, lower, ev.DecidedBy.WITHDRAWAL)
    return None


def _decided(match: Match, winner: EntrantId | None, by: ev.DecidedBy) -> ev.MatchDecided:
    loser = next(
        (entrant_id for entrant_id in match.pairing.ids if winner and entrant_id != winner), None
    )
    return ev.MatchDecided(match.round, match.number, winner, loser, by)


def _game_conclusion(
    definition: Definition, match: Match, number: int, game: OpenGame
) -> ev.Event | None:
    game_id = match.game_id(number)
    if game.ruled:
        return finished(definition, match, game_id, game.attempt, game.ruled)
    if game.status is Status.WAITING and game.lost_slots >= MAX_LOST_SLOTS:
        return ev.GameHeld(game_id, f"it lost its slot {game.lost_slots} times in a row")
    if game.status is not Status.FAILED:
        return None
    if game.no_results <= MAX_REPLAYS:
        return ev.GameReplayOrdered(game_id, game.no_results)
    if definition.after_replays is AfterReplays.HOLD:
        return ev.GameHeld(game_id, f"no result in {game.no_results} attempts: {game.cause}")
    if definition.after_replays is AfterReplays.VOID or len(game.at_fault) == 2:
        return finished(definition, match, game_id, game.attempt, VOID)
    white, _ = colours_of(definition, match.pairing, game_id)
    colour = Colour.WHITE if white in game.at_fault else Colour.BLACK
    return finished(definition, match, game_id, game.attempt, forfeit_by(colour))
