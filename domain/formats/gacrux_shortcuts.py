"""gacrux's Dutch pairing, with shortcuts for large score groups that give the same pairs.

gacrux pairs a bracket by the lightest perfect matching of its players and of those below them,
which takes minutes for some hundreds. The shortcuts have it match a few dozen by its own weights,
and prove that the whole graph has nothing lighter. Where a proof fails, gacrux matches them all.

gacrux calls a player a node, numbered by `cid`, and an allowed pair an edge, from `ca` to `cb`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations
from typing import Any

from gacrux.pairingdutch import pairing_dutch

from cuplog.domain.formats.matching import Graph
from cuplog.domain.formats.stand_ins import Pair, StandIns

Node = dict[str, Any]
Edge = dict[str, Any]
Bracket = dict[str, Any]

# gacrux numbers the players from 1, the first seed first. Number 0 is the opponent in a bye.
NOBODY = 0
_LOWEST_SCORE_GROUP = 1
# gacrux's names for its weights: by the quality criteria alone, or with the order of candidates.
_BY_QUALITY, _HOMOGENEOUS = "QC", "HO"
# gacrux's category for a graph that it is to match as it is given.
_WHOLE_GRAPH = 0
# gacrux matches fewer players quickly enough.
_MANY_PLAYERS = 40
# How many stand in for a crowd, and how many of a bracket's last pairs are matched. Either doubles
# when a proof fails.
_FIRST_STAND_INS = 6
_FIRST_LAST_PAIRS = 8


class QuickPairing(pairing_dutch):  # type: ignore[misc]
    def compute_hamilton(self, nodes: object, edges: object) -> Any:
        """Let gacrux take its quick path for the last bracket but one in an even field too.

        That path needs the lowest score group to be well linked to the group below it, which is the
        bye. Without a bye there is nothing to link to, but gacrux finds the link wanting, and
        matches both groups at once: in round 2 of 1,000 players that takes over a minute.
        """
        groups = super().compute_hamilton(nodes, edges)
        has_bye = self.competitors[NOBODY]["rfp"]
        if not has_bye:
            groups[_LOWEST_SCORE_GROUP]["cross_hamilton"] = 0
        return groups

    def pair_simple_round(
        self,
        bracket: Bracket,
        nodes: list[Node],
        edges: list[Edge],
        mode: str,
        pair_count: int,
        category: int,
    ) -> Any:
        """Return whether the pairs were weighed, how many are left to make, and the pairs if any.

        gacrux's own quick path gives up if the groups below are small, or after a long search.
        """
        if len(bracket["competitors"]) >= _MANY_PLAYERS:
            level = bracket["scorelevel"]
            in_view, allowed = self.modify_edges(nodes, None, edges, level, category, "canmeet")
            if pairs := self._pair_in_order(bracket, in_view, self._graph_of(allowed)):
                return False, 0, pairs
        return super().pair_simple_round(bracket, nodes, edges, mode, pair_count, category)

    def pair_weighted_round(
        self,
        bracket: Bracket,
        nodes: list[Node],
        edges: list[Edge],
        mode: str,
        pair_count: int,
        category: int,
    ) -> Iterable[Pair]:
        """Return the lightest matching, or at least its pairs within the bracket."""
        level = bracket["scorelevel"]
        nodes, edges = self.modify_edges(nodes, None, edges, level, category, "canmeet")
        if sum(node["scorelevel"] < level for node in nodes) >= _MANY_PLAYERS:
            graph = self._graph_of(edges)
            if found := self._match_with_stand_ins(bracket, nodes, graph, mode, pair_count):
                return _pairs_of(edge for edge in found if _is_within(edge, level))
        return _pairs_of(self._match(bracket, nodes, edges, mode, pair_count))

    def _match(
        self, bracket: Bracket, nodes: list[Node], edges: list[Edge], mode: str, pair_count: int
    ) -> list[Edge]:
        """Have gacrux weigh these edges, and return those of the lightest matching."""
        pairs = super().pair_weighted_round(bracket, nodes, edges, mode, pair_count, _WHOLE_GRAPH)
        by_players = {(edge["ca"], edge["cb"]): edge for edge in edges}
        return [by_players[min(pair), max(pair)] for pair in pairs]

    def _match_with_stand_ins(
        self, bracket: Bracket, nodes: list[Node], graph: Graph, mode: str, pair_count: int
    ) -> list[Edge] | None:
        """Return the lightest perfect matching, with stand-ins for crowds below the bracket."""
        crowds, count = self._crowds_below(bracket, nodes), _FIRST_STAND_INS
        while True:
            small = StandIns(_numbers_of(nodes), graph, crowds, count)
            kept = [self.competitors[each] for each in small.players]
            edges = [self._new_edge(*pair) for pair in small.allowed_pairs()]
            lightest = self._match(bracket, kept, edges, mode, pair_count)
            if small.are_enough(_pairs_of(lightest)) and small.can_be_real(_pairs_of(lightest)):
                return lightest
            if not small.crowds:
                return None
            count *= 2

    def _pair_in_order(
        self, bracket: Bracket, nodes: list[Node], graph: Graph
    ) -> list[Pair] | None:
        """Return a large bracket's pairs, or None unless they are proved to be the lightest.

        The moved-down players and then the upper half each take the first opponent who keeps the
        colours as good as they can be, and gacrux matches the last few. If that weighs as little
        as a pairing possibly can, no opponent who was passed over would have done as well.
        """
        level = bracket["scorelevel"]
        members = [node for node in nodes if node["scorelevel"] >= level]
        moved_down = [node["cid"] for node in members if node["scorelevel"] > level]
        residents = [node["cid"] for node in members if node["scorelevel"] == level]
        # gacrux would give no weight to the colours of two moved-down players.
        if any(graph[one] >> other & 1 for one, other in combinations(moved_down, 2)):
            return None
        if (ideal := self._ideal_matching(bracket, nodes, graph)) is None:
            return None
        floaters = sum(edge["quality"]["QC6"] for edge in ideal)
        # A floater uses up a wish for either colour, as an opponent without a preference would.
        colours = self.analysis_colordiff(members + floaters * [{"cop": "nc"}])
        weights = self.crosstable.weight
        least_weight = (
            _weight_of(ideal) + colours["c12"] * weights["QC12"] + colours["c13"] * weights["QC13"]
        )
        first_pairs = list(self._first_opponents(moved_down, residents, colours))
        if len(first_pairs) < len(moved_down):
            return None
        taken = _players_in(first_pairs)
        remainder = [each for each in residents if each not in taken]
        half = (len(remainder) - floaters) // 2
        in_order = list(self._first_opponents(remainder[:half], remainder[half:], colours))
        upper_half, last_count = set(remainder[:half]), _FIRST_LAST_PAIRS
        while last_count < half:
            fixed = first_pairs + in_order[: half - last_count]
            taken = _players_in(fixed)
            left = [node for node in nodes if node["cid"] not in taken]
            pairs_left = len(upper_half - taken)
            last = self._match_with_stand_ins(bracket, left, graph, _HOMOGENEOUS, pairs_left)
            if last and _weight_of(fixed + last) == least_weight:
                pairs = _pairs_of(edge for edge in last if _is_within(edge, level))
                # An exchange between the halves is ordered by the whole bracket's numbers.
                if all(len(upper_half.intersection(pair)) == 1 for pair in pairs):
                    return _pairs_of(fixed) + pairs
            last_count *= 2
        return None

    def _ideal_matching(
        self, bracket: Bracket, nodes: list[Node], graph: Graph
    ) -> list[Edge] | None:
        """Return the lightest matching of stand-ins for the bracket's members too, if they suffice.

        They pair among themselves for nothing, and each floats as lightly as any member could.
        """
        level, members = bracket["scorelevel"], bracket["competitors"]
        crowds = [members, *self._crowds_below(bracket, nodes)]
        small = StandIns(_numbers_of(nodes), graph, crowds, _FIRST_STAND_INS)
        kept = [self.competitors[each] for each in small.players]
        by_level = {node["scorelevel"]: node["cid"] for node in kept}

        @cache
        def lightest_float(to_level: int) -> int:
            floats = (self._new_edge(member, by_level[to_level]) for member in members)
            return int(min(edge["qcweight"] for edge in floats))

        edges = [self._new_edge(*pair) for pair in small.allowed_pairs()]
        for edge in edges:
            if _is_within(edge, level):
                edge["qcweight"] = 0
            elif max(edge["sa"], edge["sb"]) >= level:
                edge["qcweight"] = lightest_float(min(edge["sa"], edge["sb"]))
        lightest = self._match(bracket, kept, edges, _BY_QUALITY, 0)
        return lightest if small.are_enough(_pairs_of(lightest)) else None

    def _first_opponents(
        self, players: Sequence[int], opponents: Sequence[int], colours: dict[str, Any]
    ) -> Iterator[Edge]:
        """Yield each player's edge to the first free opponent who suits, until one finds none."""
        free = list(opponents)
        for player in players:
            suiting = (each for each in free if self.canbepared(player, each, colours, None))
            if (opponent := next(suiting, None)) is None:
                return
            free.remove(opponent)
            yield self.opponents[player][opponent]

    def _crowds_below(self, bracket: Bracket, nodes: list[Node]) -> list[list[int]]:
        """Return the next score group, and all players below it. No weight tells more of them."""
        next_level = bracket["scorelevel"] - 1
        players = [node for node in nodes if node["cid"] not in (NOBODY, self._blob)]
        return [
            _numbers_of(node for node in players if node["scorelevel"] == next_level),
            _numbers_of(node for node in players if node["scorelevel"] < next_level),
        ]

    def _new_edge(self, one: int, other: int) -> Edge:
        """Return an edge with its weight by the quality criteria, whether or not they may meet."""
        edge: Edge = self.crosstable.create_edge(self.competitors[one], self.competitors[other])
        edge["canmeet"] = True
        self.crosstable.update_edge(edge)
        return edge

    def _graph_of(self, edges: list[Edge]) -> Graph:
        """Return who may meet. Only the edges of the bye and the blob change within a round."""
        graph = [0, *self._among_players, 0]
        # They come last, as edges are sorted by their lower score.
        for edge in reversed(edges):
            if edge["ca"] != NOBODY and edge["cb"] != self._blob:
                break
            graph[edge["ca"]] |= 1 << edge["cb"]
            graph[edge["cb"]] |= 1 << edge["ca"]
        return graph

    @cached_property
    def _among_players(self) -> Graph:
        players = range(1, self._blob)
        everyone = sum(1 << each for each in players)
        graph = {each: everyone - (1 << each) for each in players}
        for one in players:
            for edge in self.opponents[one][1:one]:
                if not edge["canmeet"]:
                    graph[one] -= 1 << edge["ca"]
                    graph[edge["ca"]] -= 1 << one
        return list(graph.values())

    @property
    def _blob(self) -> int:
        """The number of the node that gacrux puts in place of score groups that need no look."""
        return int(self.crosstable.BLOB)


def _numbers_of(nodes: Iterable[Node]) -> list[int]:
    return [node["cid"] for node in nodes]


def _pairs_of(edges: Iterable[Edge]) -> list[Pair]:
    return [(edge["ca"], edge["cb"]) for edge in edges]


def _is_within(edge: Edge, level: int) -> bool:
    """Return whether both players belong to the bracket of that score level."""
    return bool(min(edge["sa"], edge["sb"]) >= level)


def _players_in(edges: Iterable[Edge]) -> set[int]:
    return {edge[end] for edge in edges for end in ("ca", "cb")}


def _weight_of(edges: Iterable[Edge]) -> int:
    return sum(edge["qcweight"] for edge in edges)
