"""The full-placement cup: winners play on for the upper places, losers for the lower."""

from cuplog.domain.formats.pairing import History, Pairing, PlaceRange


def round_count(field: int) -> int:
    return (field - 1).bit_length()


def pairings(field: int, history: History) -> tuple[Pairing, ...]:
    line_up = _line_up(field, history)
    group_size = len(line_up) >> len(history)
    matches = []
    for index in range(0, len(line_up), 2):
        best = index - index % group_size + 1
        seeds = sorted(seed for seed in line_up[index : index + 2] if seed is not None)
        worst = max(best, min(best + group_size - 1, field))
        matches.append(Pairing(index // 2 + 1, tuple(seeds), (best, worst)))
    return tuple(matches)


def place_ranges(field: int, history: History) -> dict[int, PlaceRange]:
    best = dict.fromkeys(range(1, field + 1), 1)
    span = dict.fromkeys(best, 1 << round_count(field))
    for verdicts in history:
        for verdict in filter(None, verdicts):
            if verdict.winner is not None:
                span[verdict.winner] //= 2
            if verdict.loser is not None:
                span[verdict.loser] //= 2
                best[verdict.loser] += span[verdict.loser]
    return {seed: (best[seed], min(best[seed] + span[seed] - 1, field)) for seed in best}


def _line_up(field: int, history: History) -> list[int | None]:
    """Everyone in bracket order, best group first. Neighbours meet, and None is a bye."""
    if not history:
        order = [1]
        while len(order) < field:
            order = [seed for high in order for seed in (high, 2 * len(order) + 1 - high)]
        return [seed if seed <= field else None for seed in order]
    verdicts = [verdict for verdict in history[-1] if verdict]
    matches_a_group = len(verdicts) >> (len(history) - 1)
    line_up: list[int | None] = []
    for start in range(0, len(verdicts), matches_a_group):
        group = verdicts[start : start + matches_a_group]
        line_up += [verdict.winner for verdict in group] + [verdict.loser for verdict in group]
    return line_up
