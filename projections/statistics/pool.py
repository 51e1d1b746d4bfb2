"""Results from any number of sources, kept compactly enough for millions of games."""

from array import array
from collections import Counter, OrderedDict
from collections.abc import Collection, Hashable, Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cuplog.domain.errors import BadInputError
from cuplog.domain.input_limits import MAX_RATED_PLAYERS
from cuplog.domain.names import Names
from cuplog.projections.findings import Finding
from cuplog.projections.statistics.elo import Tally

# A game that has waited this long for the other half of its pair has none.
_MAX_WAITING = 100_000

REPEATED = "repeating an earlier game move for move"

Ints = NDArray[np.int64]


class Played(NamedTuple):
    """One game for a pool. `half_points` are White's.

    Games with one `pair_key` and swapped colours are a pair.

    Those with the same players, result and `moves_key` are one game repeated, unless the key is 0.
    """

    white: str
    black: str
    half_points: int
    pair_key: Hashable = None
    opening: str = ""
    termination: str = ""
    moves_key: int = 0


class Pool:
    """The games that ratings are fitted to.

    `left_out` counts the games that were not added, by reason. `aliases` serve `find`.
    """

    def __init__(self) -> None:
        self.names: list[str] = []
        self.left_out = Counter[str]()
        self.findings: list[Finding] = []
        self.aliases: Mapping[str, str] = {}
        self.by_opening = Counter[tuple[str, int]]()
        self.by_termination = Counter[tuple[str, int]]()
        self._numbers: dict[str, int] = {}
        self._games = array("i")
        self._pairs = array("i")
        # Each game's time control, by its number in `_control_numbers`.
        self._controls = array("i")
        self._control_numbers: dict[str, int] = {}
        self._waiting = OrderedDict[tuple[int, int, Hashable], list[int]]()
        self._seen: set[int] = set()
        self._repeats: Pool | None = None

    def add(self, game: Played, time_control: str = "") -> None:
        white, black = self._number(game.white), self._number(game.black)
        if white == black:
            self.left_out["between a name and itself"] += 1
            return
        if game.moves_key:
            key = hash((white, black, game.half_points, game.moves_key))
            if key in self._seen:
                self.left_out[REPEATED] += 1
                self._repeats = self._repeats or Pool()
                self._repeats.add(game._replace(moves_key=0))
                return
            self._seen.add(key)
        index = len(self._controls)
        self._games.extend((white, black, game.half_points))
        numbers = self._control_numbers
        self._controls.append(numbers.setdefault(time_control, len(numbers)))
        self.by_opening[game.opening, game.half_points] += 1
        self.by_termination[game.termination, game.half_points] += 1
        if game.pair_key is None:
            return
        if others := self._waiting.get(other_key := (black, white, game.pair_key)):
            self._pairs.extend((others.pop(0), index))
            if not others:
                del self._waiting[other_key]
        else:
            self._waiting.setdefault((white, black, game.pair_key), []).append(index)
            if len(self._waiting) > _MAX_WAITING:
                self._waiting.popitem(last=False)

    def merge(self, merged: Mapping[str, str]) -> None:
        """Give each name's games to the player that it stands for."""
        if not merged:
            return
        if self._repeats:
            self._repeats.merge(merged)
        old_names, games = self.names, self.games
        self.names, self._numbers = [], {}
        numbers = np.array([self._number(merged.get(name, name)) for name in old_names], np.int64)
        games[:, :2] = numbers[games[:, :2]]
        self._games = array("i", games.astype(np.intc).tobytes())
        self._waiting.clear()

    def leave_out(self, players: Collection[int], why: str) -> None:
        """Remove all games of these players. Call it once the last game is added.

        The counts by opening and termination stay.
        """
        games, pairs = self.games, self.pairs
        stays = ~(np.isin(games[:, 0], list(players)) | np.isin(games[:, 1], list(players)))
        if stays.all():
            return
        self.left_out[why] += int(np.sum(~stays))
        pairs = (np.cumsum(stays) - 1)[pairs[stays[pairs[:, 0]]]]
        self._games = array("i", games[stays].astype(np.intc).tobytes())
        self._pairs = array("i", pairs.astype(np.intc).tobytes())
        self._controls = array("i", compress(self._controls, stays))

    def time_controls(self) -> dict[str, int]:
        """Return the number of games at each time control, the most played first."""
        texts = list(self._control_numbers)
        return {texts[number]: count for number, count in Counter(self._controls).most_common()}

    @property
    def game_count(self) -> int:
        return len(self._controls)

    @property
    def games(self) -> Ints:
        """A row for each game: White, Black and White's half-points."""
        return np.array(self._games, np.int64).reshape(-1, 3)

    @property
    def pairs(self) -> Ints:
        """A row for each pair, with its two rows in `games`."""
        return np.array(self._pairs, np.int64).reshape(-1, 2)

    def find(self, name: str) -> int:
        return Names(self.names).find(self.aliases.get(name, name), "there are no games of")

    def tallies_of(self, player: int) -> dict[int, Tally]:
        """Return a player's results against each opponent."""
        games, pairs, size = self.games, self.pairs, len(self.names)
        is_white, is_own = games[:, 0] == player, (games[:, :2] == player).any(axis=1)
        opponents = np.where(is_white, games[:, 1], games[:, 0])
        points = np.where(is_white, games[:, 2], 2 - games[:, 2])
        pairs = pairs[is_own[pairs[:, 0]]]
        singles = np.bincount((opponents * 3 + points)[is_own], minlength=3 * size).reshape(-1, 3)
        cells = opponents[pairs[:, 0]] * 5 + points[pairs].sum(axis=1)
        doubles = np.bincount(cells, minlength=5 * size).reshape(-1, 5)
        return {
            other: Tally(wins, draws, losses, tuple(doubles[other].tolist()))
            for other, (losses, draws, wins) in enumerate(singles.tolist())
            if losses + draws + wins
        }

    def tally_between(self, first: str, second: str) -> Tally:
        if first not in self._numbers or second not in self._numbers:
            return Tally()
        return self.tallies_of(self._numbers[first]).get(self._numbers[second], Tally())

    def repeats_between(self, first: str, second: str) -> Tally:
        """Return the results that were left out as repeats."""
        return self._repeats.tally_between(first, second) if self._repeats else Tally()

    def distinct_between(self, first: str, second: str) -> Tally | None:
        """Return their results with each game once, or None if none was repeated."""
        has_repeats = self.repeats_between(first, second).games
        return self.tally_between(first, second) if has_repeats else None

    def by_colour(self) -> Ints:
        """For each player, as White and as Black: losses, draws and wins."""
        games, size = self.games, 3 * len(self.names)
        cells = (games[:, 0] * 3 + games[:, 2], games[:, 1] * 3 + 2 - games[:, 2])
        return np.stack([np.bincount(each, minlength=size).reshape(-1, 3) for each in cells], 1)

    def _number(self, name: str) -> int:
        number = self._numbers.get(name)
        if number is None:
            if (number := len(self.names)) == MAX_RATED_PLAYERS:
                raise BadInputError(
                    f"there are more than the limit of {MAX_RATED_PLAYERS:,} players"
                )
            self.names.append(name)
            self._numbers[name] = number
        return number
