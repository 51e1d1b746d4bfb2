"""Work that is done for each game of a log, on all cores if the log is large."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice, starmap
from typing import TYPE_CHECKING, TypeVar

from cuplog.adapters.cores import map_on_cores, processes_worth

if TYPE_CHECKING:
    from cuplog.adapters.logs.log import Log

Arguments = tuple[object, ...]
Done = TypeVar("Done")

# So many games take several times as long as a process takes to start.
_GAMES_A_PROCESS = 4000
# One process reads the log, and it cannot keep more than these busy.
_MOST_PROCESSES = 4
_GAMES_A_BATCH = 100


def map_games(log: "Log", work: Callable[..., Done], games: Iterator[Arguments]) -> Iterator[Done]:
    """Yield `work(*game)` for each of a log's `games`, in order.

    A game is a tuple of arguments. They and `work` may be pickled.
    """
    processes = _processes_for(log)
    if processes <= 1:
        yield from starmap(work, games)
        return
    batches = iter(lambda: list(islice(games, _GAMES_A_BATCH)), [])
    for done in map_on_cores(partial(_of_batch, work), batches, processes):
        yield from done


def _processes_for(log: "Log") -> int:
    # A game that was played here has an event for its start, and one for its end.
    games = log.end.number // (1 if log.recorded else 2)
    return processes_worth(games, _GAMES_A_PROCESS, _MOST_PROCESSES)


def _of_batch(work: Callable[..., Done], games: list[Arguments]) -> list[Done]:
    return list(starmap(work, games))
