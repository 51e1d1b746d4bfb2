"""A game's opening, colours and limits follow from its identity alone."""

from cuplog.domain.definition import Definition
from cuplog.domain.entrants import Timeouts
from cuplog.domain.formats.pairing import Pairing
from cuplog.domain.games import GameId, Opening, Side, Stage
from cuplog.domain.limits import Limits

# Told to search for a fixed time, an engine stops when that time is up, so it answers just after.
MOVE_TIME_MARGIN_MS = 100


def opening_number(definition: Definition, game: GameId) -> int:
    """Counted from 1 in the round's book. Penalty pairs go on where the tiebreak stopped."""
    pair = (game.number - 1) // 2
    if game.stage is Stage.PENALTY:
        pair += definition.tiebreak.games // 2
    return pair % len(definition.round_rules(game.round).openings) + 1


def opening_of(definition: Definition, game: GameId) -> Opening:
    return definition.round_rules(game.round).openings[opening_number(definition, game) - 1]


def colours_of(pairing: Pairing, game: GameId) -> tuple[int, int]:
    """White's seed and Black's. The higher seed has White in odd games."""
    higher, lower = pairing.seeds
    return (higher, lower) if game.number % 2 else (lower, higher)


def limits_of(definition: Definition, seed: int, stage: Stage) -> Limits | None:
    entrant = definition.entrant(seed)
    if stage is Stage.MAIN:
        return entrant.limits or definition.limits
    shared = definition.tiebreak.limits or definition.limits
    if stage is Stage.PENALTY:
        shared = definition.penalties.limits or shared
    return entrant.tiebreak_limits or entrant.limits or shared


def margin_ms_of(timeouts: Timeouts, limits: Limits) -> int:
    if timeouts.time_margin_ms is None:
        return MOVE_TIME_MARGIN_MS if limits.move_time_ms else 0
    return timeouts.time_margin_ms


def side_of(definition: Definition, seed: int, stage: Stage) -> Side:
    entrant = definition.entrant(seed)
    limits = limits_of(definition, seed, stage) or Limits()
    margin_ms = margin_ms_of(entrant.timeouts, limits)
    return Side(seed, limits, entrant.fingerprint.digest if entrant.fingerprint else "", margin_ms)
