"""An event's odds. Its format chooses how it is played out, and its players choose the model."""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, TypeVar

import numpy as np
from attrs import evolve

from cuplog.domain.errors import BadInputError
from cuplog.domain.rules.scoring import USUAL_SCORING
from cuplog.projections.forecast.engines.cup_odds import cup_odds
from cuplog.projections.forecast.engines.sprt_odds import pass_odds
from cuplog.projections.forecast.engines.strengths import Belief, belief_of
from cuplog.projections.forecast.odds import Odds
from cuplog.projections.forecast.people.game_list import GameList
from cuplog.projections.forecast.people.parameters import Bayes, Reference
from cuplog.projections.forecast.people.reference import speed_odds
from cuplog.projections.forecast.people.ties import PLAYOFF_MODES, RAPID, SHARED, Ties
from cuplog.projections.forecast.playouts.contest import Contest
from cuplog.projections.forecast.playouts.dice import Dice, Sample, Worlds
from cuplog.projections.forecast.playouts.from_account import can_be_played_out, contest_of
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.results.account import Account

if TYPE_CHECKING:
    from cuplog.projections.forecast.people.simulation import Simulator
    from cuplog.projections.forecast.playouts.finish import Finish

T = TypeVar("T")

CUP_SAMPLES = 512
# Of engines whose games are listed: games in all runs together, and the fewest and most runs.
_LISTED_WORK = 10_000_000
_LISTED_RUNS = 2048, 100_000
_LARGE_BLOCK_BYTES = 2**24


def has_model(account: Account) -> bool:
    return not account.no_forecast and can_be_played_out(account.format)


def goes_game_by_game(account: Account) -> bool:
    """Return whether the simulator for listed games plays it out. It knows one scoring only."""
    return account.format.lists_every_game and account.definition.scoring == USUAL_SCORING


def check_model(account: Account) -> None:
    """Raises BadInputError, with the reason, unless the event can be forecast."""
    format = account.format
    if account.no_forecast:
        raise account.no_forecast
    if format.is_tune:
        raise BadInputError("a tune has no winner, so it cannot be forecast")
    if not has_model(account):
        raise BadInputError(
            f"a {format.description} cannot be forecast, as it does not say how it is paired"
        )


def odds_of(account: Account, settings: ModelSettings, contest: Contest | None = None) -> Odds:
    """Return the event's odds. `contest` is the account's, if the caller has it already."""
    check_model(account)
    if account.format.is_halving:
        return cup_odds(account, settings.assumptions, settings.runs or CUP_SAMPLES, settings.seed)
    if goes_game_by_game(account):
        return _game_by_game(GameList.of(account), settings)
    odds = played_out(account, contest or contest_of(account), settings)
    if account.definition.sprt:
        return evolve(odds, h1_odds=pass_odds(account, settings.assumptions, settings.seed))
    return odds


def played_out(account: Account, contest: Contest, settings: ModelSettings) -> Odds:
    """Simulate the rest of any event that has a contest."""
    from cuplog.projections.forecast.playouts import tally

    # Listed games keep their rounds, as each has its own odds in the forecast.
    contest = contest if account.format.lists_every_game else contest.merged()
    sample = sample_for(account, settings)
    playout, counts = tally.playout_of(contest), tally.Tally(contest)
    playoff = playoff_of(account, settings)
    is_settled = contest.is_over and not playoff
    runs = 1 if is_settled else settings.runs or contest.usual_runs
    sizes = tally.chunk_sizes(runs, contest.work)

    def chunk(number: int) -> "tuple[Dice, Finish]":
        dice = tally.dice_for(sample, settings.seed, number, sizes[number])
        finish = playout.play(dice)
        return dice, _after_playoff(finish, account, playoff, dice) if playoff else finish

    for dice, finish in in_order(chunk, len(sizes), settings):
        counts.add(dice, finish)
    return counts.odds(account.names)


def playoff_of(account: Account, settings: ModelSettings) -> Ties | None:
    """Return the playoff that the forecast plays for first place, if it plays one."""
    if goes_game_by_game(account):
        model = simulator_for(GameList.of(account), settings)
        ties = Ties(model.by_points_alone, model.playoff_mode, model.playoff_odds)
    elif account.format.lists_every_game:
        mode = PLAYOFF_MODES[account.tiebreak.playoff]
        ties = Ties(by_points_alone=True, mode=mode, odds=speed_odds(account, Reference()))
    else:
        return None
    return None if ties.mode == SHARED else ties


def _after_playoff(finish: "Finish", account: Account, playoff: Ties, dice: Dice) -> "Finish":
    from cuplog.projections.forecast.people.playoff import after_playoff

    standing = -finish.ranks if account.tiebreak.criteria_settle_first else finish.half_points
    on_top = standing == standing.max(axis=1, keepdims=True)
    seed = int(dice.chance.integers(2**62))
    return evolve(finish, ranks=after_playoff(finish.ranks, on_top, playoff, seed))


def in_order(work: Callable[[int], T], chunks: int, settings: ModelSettings) -> Iterator[T]:
    """Yield each chunk's result. Few are in flight, so memory stays flat and Ctrl-C is prompt."""
    # glibc keeps freed memory up to twice the largest block that it has seen (see mallopt). Without
    # this one, each chunk's arrays are paged in anew, which takes a quarter of the time.
    np.empty(_LARGE_BLOCK_BYTES, np.uint8)
    pending: deque[Future[T]] = deque()
    with ThreadPoolExecutor(settings.threads) as pool:
        for number in range(chunks):
            pending.append(pool.submit(work, number))
            while pending and (len(pending) > 2 * settings.threads or number == chunks - 1):
                yield pending.popleft().result()
                if settings.progress:
                    settings.progress(number + 1 - len(pending), chunks)


def engine_sample(belief: Belief) -> Sample:
    def sample(runs: int, chance: np.random.Generator) -> Worlds:
        return Worlds(belief.sample(runs, chance).odds)

    return sample


def sample_for(account: Account, settings: ModelSettings) -> Sample:
    """Return the players' model, for a playout. People play tiebreaks at their rapid ratings."""
    if settings.has_engine_model_for(account):
        return engine_sample(belief_of(account, settings.assumptions))
    from cuplog.projections.forecast.people.beliefs import beliefs_of

    if not isinstance(settings.parameters, Bayes):
        raise BadInputError(
            "only the models bayes and elo forecast a Swiss, a knockout or another scoring"
        )
    beliefs = beliefs_of(GameList.of(account), settings.parameters)
    odds = speed_odds(account, Reference())[RAPID]
    rapid = np.dstack([odds, 1 - odds.sum(axis=-1)])
    return lambda runs, chance: Worlds(
        beliefs.sample(runs, chance).odds, tiebreak=lambda white, black: rapid[white, black]
    )


def simulator_for(games: GameList, settings: ModelSettings) -> "Simulator":
    """Return the players' model, for the simulator that takes games one by one."""
    from cuplog.projections.forecast.engines.simulator import EngineSimulator
    from cuplog.projections.forecast.people import bayes, ordered_logit, reference

    given = settings.parameters
    if settings.has_engine_model_for(games.account):
        return EngineSimulator(games, belief_of(games.account, settings.assumptions))
    if isinstance(given, Reference):
        return reference.ReferenceSimulator(games, given)
    if isinstance(given, Bayes):
        return bayes.BayesSimulator(games, given)
    return ordered_logit.OrderedLogitSimulator(games, given)


def usual_runs(games: GameList, settings: ModelSettings) -> int:
    if not settings.has_engine_model_for(games.account):
        return settings.parameters.runs
    return int(np.clip(_LISTED_WORK // (len(games.fixtures) + len(games.awards)), *_LISTED_RUNS))


def _game_by_game(games: GameList, settings: ModelSettings) -> Odds:
    from cuplog.projections.forecast.people import simulation
    from cuplog.projections.forecast.people.ranking import Ranking

    model, table = simulator_for(games, settings), Ranking(games)
    sizes = simulation.chunk_sizes(games, settings.runs or usual_runs(games, settings))

    def chunk(number: int) -> simulation.Counts:
        return simulation.run_chunk(model, table, settings.seed, number, sizes[number])

    return simulation.summarise(games, in_order(chunk, len(sizes), settings))
