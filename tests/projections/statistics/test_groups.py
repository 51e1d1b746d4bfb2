"""The groups of a rating list, held against scipy's strongly connected components."""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from cuplog.projections.statistics.groups import groups_of


def test_groups_are_the_strong_components_with_the_largest_first():
    chance, ties = np.random.default_rng(1), 0
    for _ in range(300):
        size, count = chance.integers(2, 30), chance.integers(40)
        games = chance.integers([size, size, 3], size=(count, 3))
        took = np.concatenate([games[games[:, 2] > 0, :2], games[games[:, 2] < 2, 1::-1]])
        graph = coo_array((np.ones(len(took)), tuple(took.T)), shape=(size, size))
        labels = connected_components(graph, connection="strong")[1]
        sizes = np.bincount(labels)
        ranks = np.argsort(np.argsort(-sizes, kind="stable")) + 1
        assert list(groups_of(games, size)) == list(np.where(sizes[labels] > 1, ranks[labels], 0))
        ties += np.sum(sizes == 2) > 1
    assert ties > 30
