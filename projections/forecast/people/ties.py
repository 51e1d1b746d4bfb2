"""How a model settles a tie on points."""

from attrs import frozen

from cuplog.domain.rules.human_event import Playoff
from cuplog.projections.statistics.game_odds import Floats

# Plain numbers, for the playoff's kernel.
SHARED, FIDE2024, FIDE2026, COIN_KNOCKOUT = range(4)
RAPID, BLITZ = range(2)
PLAYOFF_MODES = {Playoff.SHARED: SHARED, Playoff.FIDE2024: FIDE2024, Playoff.FIDE2026: FIDE2026}


@frozen(eq=False)
class Ties:
    """How a model breaks ties. `odds` are the playoff's, by speed, White and Black."""

    by_points_alone: bool
    mode: int
    odds: Floats
