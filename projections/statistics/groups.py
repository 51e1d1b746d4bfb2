"""Which players' ratings can be compared with each other."""

import numpy as np
from numpy.typing import NDArray

from cuplog.projections.statistics.pool import Ints

_Flags = NDArray[np.bool_]


def groups_of(games: Ints, size: int) -> Ints:
    """Return each player's group: those who can all reach each other by taking points.

    Group 1 is the largest, and 0 stands for none.
    """
    took_points = np.zeros((size, size), np.bool_)
    whites, blacks, half_points = games.T
    took_points[whites[half_points > 0], blacks[half_points > 0]] = True
    took_points[blacks[half_points < 2], whites[half_points < 2]] = True
    linked = [each for each in _strong_components(took_points) if len(each) > 1]
    groups = np.zeros(size, np.int64)
    for number, players in enumerate(sorted(linked, key=len, reverse=True), 1):
        groups[players] = number
    return groups


def _strong_components(edges: _Flags) -> list[list[int]]:
    """Return the strongly connected components of a graph, each before those that lead to it.

    This is Kosaraju's algorithm. scipy's takes longer to import than most lists take to rate.
    """
    unseen = np.ones(len(edges), np.bool_)
    order = [node for start in range(len(edges)) for node in _depth_first(edges, start, unseen)]
    unseen[:] = True
    components = [_depth_first(edges.T, start, unseen) for start in reversed(order)]
    return [each for each in reversed(components) if each]


def _depth_first(edges: _Flags, start: int, unseen: _Flags) -> list[int]:
    """Return the unseen nodes that `start` leads to, in post-order, and mark them as seen."""
    path, finished = [start] if unseen[start] else [], []
    while path:
        unseen[path[-1]] = False
        onward = np.flatnonzero(edges[path[-1]] & unseen)
        if len(onward):
            path.append(int(onward[-1]))
        else:
            finished.append(path.pop())
    return finished
