"""A small graph whose lightest perfect matching can be proved to be that of a large one."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from cuplog.domain.formats.matching import Graph, has_perfect_matching

Pair = tuple[int, int]


class StandIns:
    """A graph in which each large crowd is cut down to a few stand-ins.

    A crowd is players whom the weights cannot tell apart. Its stand-ins may meet each other, and
    whomever any of the crowd may meet. `count` is even, and an odd crowd keeps one more.
    """

    def __init__(
        self, players: Sequence[int], graph: Graph, crowds: Iterable[Sequence[int]], count: int
    ) -> None:
        self._graph = graph
        self.crowds: list[int] = []
        # By each player who is kept: whom it stands for, and whom they may meet.
        self._stands_for = {each: 1 << each for each in players}
        self._may_meet = {each: graph[each] for each in players}
        for crowd in crowds:
            if len(crowd) > 2 * count:
                self._cut_down(crowd, count + len(crowd) % 2)
        self.players = list(self._stands_for)

    def _cut_down(self, players: Sequence[int], count: int) -> None:
        crowd = opponents = sum(1 << each for each in players)
        for each in players:
            opponents |= self._graph[each]
        for each in players[:count]:
            self._stands_for[each], self._may_meet[each] = crowd, opponents
        for each in players[count:]:
            del self._stands_for[each]
        self.crowds.append(crowd)

    def allowed_pairs(self) -> Iterator[Pair]:
        for one, other in combinations(self.players, 2):
            if self._may_meet[one] & self._stands_for[other]:
                yield one, other

    def are_enough(self, lightest: Sequence[Pair]) -> bool:
        """Return whether more stand-ins could not make this matching lighter.

        That is so if it is perfect, and pairs two of each crowd. A lighter one would differ from it
        by an alternating cycle, and a cycle through two pairs of one crowd can be cut in two.
        """
        sides = [(self._stands_for[one], self._stands_for[other]) for one, other in lightest]
        is_perfect = 2 * len(lightest) == len(self.players)
        return is_perfect and all((crowd, crowd) in sides for crowd in self.crowds)

    def can_be_real(self, matching: Sequence[Pair]) -> bool:
        """Return whether the crowds' real players can take the stand-ins' part in a matching."""
        # Whoever meets a stand-in for others needs an opponent from that crowd.
        guests: dict[int, int] = {}
        for pair in matching:
            for guest, host in (pair, pair[::-1]):
                crowd = self._stands_for[host]
                if crowd in self.crowds and self._stands_for[guest] != crowd:
                    guests[guest] = crowd
                    break
        all_guests = sum(1 << each for each in guests)
        for crowd in self.crowds:
            hosts = crowd & ~all_guests
            own = [guest for guest, wanted in guests.items() if wanted == crowd]
            graph = list(self._graph)
            for guest in own:
                graph[guest] &= hosts  # no two guests meet
            if not has_perfect_matching(graph, among=hosts + sum(1 << each for each in own)):
                return False
        return True
