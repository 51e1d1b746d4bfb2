"""Places, and each engine's score in main games."""

from attrs import define

from cuplog.domain.formats import format_of
from cuplog.domain.formats.pairing import PlaceRange
from cuplog.domain.games import Stage
from cuplog.projections.bracket import Bracket


@define
class Standing:
    seed: int
    name: str
    place_range: PlaceRange
    withdrawn: bool
    wins: int = 0
    draws: int = 0
    losses: int = 0

    @property
    def place(self) -> int | None:
        """None while more than one place is possible."""
        best, worst = self.place_range
        return best if best == worst else None

    @property
    def games(self) -> int:
        return self.wins + self.draws + self.losses

    @property
    def half_points(self) -> int:
        return 2 * self.wins + self.draws


def standings(bracket: Bracket) -> list[Standing]:
    """Best first; engines that share a range of places stand in seed order."""
    definition = bracket.definition
    ranges = format_of(definition).place_ranges(len(definition.entrants), bracket.history)
    table = {
        seed: Standing(seed, definition.name_of(seed), ranges[seed], seed in bracket.withdrawn)
        for seed in definition.seeds
    }
    for match in bracket.matches:
        if score := match.stages.get(Stage.MAIN):
            sides = ((score.wins, score.losses), (score.losses, score.wins))
            for seed, (wins, losses) in zip(match.pairing.seeds, sides, strict=True):
                table[seed].wins += wins
                table[seed].draws += score.draws
                table[seed].losses += losses
    return sorted(table.values(), key=lambda row: (sum(row.place_range), row.seed))
