"""FIDE's tiebreaks of a Swiss in many runs at once. A property test holds them to the table's."""

import numpy as np

from cuplog.domain.rules.league import Criterion
from cuplog.projections.forecast.playouts.contest import FideTerms
from cuplog.projections.forecast.playouts.dice import Ints
from cuplog.projections.statistics.game_odds import Floats


def with_unplayed_rounds(
    criterion: Criterion,
    terms: FideTerms,
    points: Ints,
    new_byes: Ints,
    total: Floats,
    lowest: Floats,
) -> Floats:
    """Return Buchholz, its cut or Sonneborn-Berger, by run and player.

    `total` is that of the games that were played, and `lowest` the weakest opponent's score.
    """
    weighs = criterion is Criterion.SONNEBORN_BERGER
    adjusted = points + np.array(terms.adjustments, float)
    for_a_bye = np.minimum(points, terms.most_for_a_bye).astype(float)
    total = total + new_byes * for_a_bye * (terms.bye_half_points if weighs else 1)
    lowest = np.where(new_byes, np.minimum(lowest, for_a_bye), lowest)
    lowest_voluntary = np.full(points.shape, np.inf)
    for player, opponent, half_points, is_voluntary in terms.unplayed:
        if opponent is None:
            dummy = for_a_bye[:, player]
        else:
            dummy = np.minimum(points[:, player], adjusted[:, opponent])
        total[:, player] += dummy * (half_points if weighs else 1)
        least = lowest_voluntary if is_voluntary else lowest
        least[:, player] = np.minimum(least[:, player], dummy)
    if criterion is Criterion.BUCHHOLZ_CUT_1:
        cut = np.where(np.isfinite(lowest_voluntary), lowest_voluntary, lowest)
        total -= np.where(np.isfinite(cut), cut, 0)
    return np.asarray(total)
