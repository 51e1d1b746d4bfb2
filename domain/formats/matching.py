"""Perfect matchings in a graph, by Edmonds's blossom algorithm.

A graph is a list that has, for each vertex, the set of its neighbours as the bits of an integer.
"""

from collections import deque
from collections.abc import Iterator, Sequence

Graph = Sequence[int]
_FREE = -1


def has_perfect_matching(graph: Graph, among: int | None = None) -> bool:
    """Return whether all vertices can be matched, or else the set `among` within itself."""
    return _perfect_matching(graph, among) is not None


def first_perfect_matching(graph: Graph) -> list[tuple[int, int]] | None:
    """Return the first perfect matching in the order of the vertices, or None if there is none.

    The lowest vertex left takes its lowest neighbour that leaves the rest a perfect matching.

    One search settles each pair, where trying the neighbours in turn would take one for each.
    """
    if (mates := _perfect_matching(graph)) is None:
        return None
    left, pairs = (1 << len(graph)) - 1, []
    while left:
        first = _lowest(left)
        left ^= 1 << first
        candidates, root = graph[first] & left, mates[first]
        mates[root] = _FREE
        tree, best = _Tree(graph, mates, left, root), _lowest(candidates)
        while tree.queue and not tree.outer >> best & 1:
            tree.grow_towards(best)
        second = _lowest(candidates & tree.outer)
        tree.set_free(second)
        left ^= 1 << second
        pairs.append((first, second))
    return pairs


def _perfect_matching(graph: Graph, among: int | None = None) -> list[int] | None:
    """Return each vertex's mate in some perfect matching, or None if there is none."""
    mates = [_FREE] * len(graph)
    everyone = free = (1 << len(graph)) - 1 if among is None else among
    while free:
        root = _lowest(free)
        free ^= 1 << root
        tree = _Tree(graph, mates, everyone, root)
        while tree.queue and not graph[tree.queue[0]] & free:
            tree.grow()
        if not tree.queue:
            return None
        one = tree.queue[0]
        other = _lowest(graph[one] & free)
        tree.set_free(one)
        mates[one], mates[other] = other, one
        free ^= 1 << other
    return mates


class _Tree:
    """The alternating paths from a free root. Its outer vertices can be left free in its stead."""

    def __init__(self, graph: Graph, mates: list[int], vertices: int, root: int) -> None:
        self._graph, self._mates = graph, mates
        self.outer, self.queue = 1 << root, deque([root])
        self._unreached = vertices ^ self.outer
        self._parents: dict[int, int] = {}
        # Each vertex's blossom, by its base; and by base, the vertices of each blossom.
        self._bases = {root: root}
        self._members = {root: self.outer}

    def grow_towards(self, wanted: int) -> None:
        """Grow the tree by one step, making `wanted` outer at once if one edge can.

        In a dense graph one mostly can, which spares following the other edges.
        """
        vertex, inner = self.queue[0], self._mates[wanted]
        if (self._graph[vertex] & self._unreached) >> inner & 1:
            self._attach(inner, vertex)
        else:
            self.grow()

    def grow(self) -> None:
        """Follow the edges of the next outer vertex. None of them may lead to a free one."""
        vertex = self.queue.popleft()
        edges = self._graph[vertex]
        while new := edges & self._unreached:
            self._attach(_lowest(new), vertex)
        while closing := edges & self.outer & ~self._members[self._bases[vertex]]:
            self._shrink(vertex, _lowest(closing))

    def set_free(self, vertex: int) -> None:
        """Exchange the edges on the path from the root to this outer vertex."""
        mates = self._mates
        inner, mates[vertex] = mates[vertex], _FREE
        while inner != _FREE:
            parent = self._parents[inner]
            following = mates[parent]
            mates[inner], mates[parent] = parent, inner
            inner = following

    def _attach(self, inner: int, parent: int) -> None:
        self._parents[inner] = parent
        for each in (inner, self._mates[inner]):
            self._unreached ^= 1 << each
            self._bases[each], self._members[each] = each, 1 << each
        self._make_outer(1 << self._mates[inner])

    def _make_outer(self, vertices: int) -> None:
        self.queue.extend(_each_of(vertices & ~self.outer))
        self.outer |= vertices

    def _shrink(self, one: int, other: int) -> None:
        """Shrink the blossom that the edge between two vertices closes.

        Its vertices become outer.
        """
        above = set(self._bases_above(one))
        base = next(each for each in self._bases_above(other) if each in above)
        absorbed = 0
        for vertex, child in ((one, other), (other, one)):
            while self._bases[vertex] != base:
                mate = self._mates[vertex]
                absorbed |= self._members[self._bases[vertex]] | self._members[self._bases[mate]]
                self._parents[vertex] = child
                vertex, child = self._parents[mate], mate
        self._bases |= dict.fromkeys(_each_of(absorbed), base)
        self._members[base] |= absorbed
        self._make_outer(absorbed)

    def _bases_above(self, vertex: int) -> Iterator[int]:
        while True:
            yield (base := self._bases[vertex])
            if self._mates[base] == _FREE:
                return
            vertex = self._parents[self._mates[base]]


def _lowest(vertices: int) -> int:
    return (vertices & -vertices).bit_length() - 1


def _each_of(vertices: int) -> Iterator[int]:
    while vertices:
        yield _lowest(vertices)
        vertices &= vertices - 1
