"""What a match shows, from its counts, a log or a PGN file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from attrs import evolve, frozen

from cuplog.adapters.jobs.given_numbers import check_sprt, share_of
from cuplog.adapters.jobs.playing.ruling_targets import find_entrant
from cuplog.adapters.jobs.series.stages import one_stage, with_stages
from cuplog.adapters.logs.log import Log, names_a_log, open_log
from cuplog.adapters.logs.series_names import is_series
from cuplog.domain.errors import BadInputError
from cuplog.domain.formats.registry import format_of, is_recorded
from cuplog.domain.game.ids import EntrantId, Stage
from cuplog.domain.input_limits import MAX_COUNT
from cuplog.domain.rules.sprt import Sprt, SprtModel
from cuplog.projections.findings import Finding
from cuplog.projections.results.bracket import Bracket
from cuplog.projections.results.match_score import MatchScore
from cuplog.projections.results.sprt_progress import at_stop
from cuplog.projections.statistics.after_sprt import SprtStop
from cuplog.projections.statistics.elo import Tally
from cuplog.projections.statistics.match import MatchStatistics, match_statistics


@frozen
class _Match:
    """A match's counts.

    It `is_cut_short` if it has fewer games than planned. `sprt` is its test.
    """

    tally: Tally
    names: tuple[str, str]
    is_cut_short: bool = False
    sprt: Sprt | None = None
    findings: list[Finding] | None = None
    stop: SprtStop | None = None
    distinct: Tally | None = None

    def statistics(self, confidence: float = 0.95, without_draws: bool = False) -> MatchStatistics:
        statistics = match_statistics(
            self.tally,
            confidence,
            self.sprt,
            names=self.names,
            is_cut_short=self.is_cut_short,
            without_draws=without_draws,
            stop=self.stop,
            distinct=self.distinct,
        )
        return evolve(statistics, findings=self.findings)


def elo_of_counts(
    wdl: Sequence[int] | None = None,
    pairs: Sequence[int] | None = None,
    *,
    confidence: float = 0.95,
    sprt: Sprt | None = None,
    stopped: bool = False,
    without_draws: bool = False,
) -> MatchStatistics:
    """Return a match's statistics from counts.

    They are its wins, draws and losses; or the pairs that scored 0, 0.5, 1, 1.5 and 2; or both.
    """
    if not (wdl or pairs) or (wdl and len(wdl) != 3) or (pairs and len(pairs) != 5):
        raise BadInputError("give three counts of games, or five of pairs, or both")
    counts = (*(wdl or ()), *(pairs or ()))
    if not all(0 <= count <= MAX_COUNT and count == int(count) for count in counts):
        raise BadInputError(f"a count must be from 0 to {MAX_COUNT:,}")
    if wdl and pairs and not 0 <= sum(wdl) - 2 * sum(pairs) <= sum(wdl) / 10:
        raise BadInputError(f"--wdl has {sum(wdl)} games, but --pairs has {2 * sum(pairs)}")
    if sprt and sprt.model is SprtModel.BAYESIAN and not wdl:
        raise BadInputError("the Bayesian model counts games, not pairs: give --wdl")
    check_sprt(sprt)
    wins, draws, losses = map(int, wdl or (0, 0, 0))
    tally = Tally(wins, draws, losses, tuple(map(int, pairs or (0,) * 5)))
    return match_statistics(
        tally,
        share_of(confidence, "--confidence"),
        sprt,
        is_cut_short=stopped,
        without_draws=without_draws,
        stop=_stop_in(tally, sprt),
    )


def _stop_in(tally: Tally, sprt: Sprt | None) -> SprtStop | None:
    """Results from elsewhere that reach a bound are taken to have been stopped by it."""
    if not sprt:
        return None
    accepted = sprt.verdict(sprt.llr(tally.counts if sprt.counts_pairs else tally.trinomial))
    return SprtStop(sprt, accepted) if accepted else None


def elo_of_file(
    path: Path,
    warn: Callable[[str], None],
    *,
    between: tuple[str, str] | None = None,
    match: str | None = None,
    at: int | None = None,
    confidence: float = 0.95,
    sprt: Sprt | None = None,
    stopped: bool = False,
    without_draws: bool = False,
) -> MatchStatistics:
    """Return the statistics of the main games of a match in a file.

    `between` or a `match` like "1.3" choose among several meetings.

    Of a series, `between` takes the games of all stages, and a `match` is like "final/1.3".
    """
    check_sprt(sprt)
    confidence = share_of(confidence, "--confidence")
    if between and not (match or at) and is_series(path):
        stages = [each for each, _ in with_stages([path], None, warn)]
        found = _from_games(stages, between, None, warn)
    else:
        stage, _, match = (match or "").rpartition("/")
        path, at = one_stage(path, at, warn, stage)
        if names_a_log(path):
            with open_log(path, at) as log:
                found = _from_log(log, between, match, warn)
        else:
            found = _from_games([path], between, at, warn)
    if not names_a_log(path):
        found = evolve(found, stop=_stop_in(found.tally, sprt))
    found = evolve(found, sprt=sprt or found.sprt, is_cut_short=found.is_cut_short or stopped)
    return found.statistics(confidence, without_draws)


def elo_of_log(log: Log) -> MatchStatistics:
    """Return the statistics of the one match in an open log."""
    return _from_log(log, None, "1.1" if log.bracket.rounds else None, lambda _: None).statistics()


def _from_log(
    log: Log, names: tuple[str, str] | None, label: str | None, warn: Callable[[str], None]
) -> _Match:
    log.refuse_a_tune("no Elo")
    # A bracket adds up all of an entrant's builds, which only the games' names keep apart.
    if not label and log.roster.has_former_names:
        return _from_games([log.path], names, log.end.number, warn)
    bracket = log.bracket
    matches = [match for match in bracket.matches if Stage.MAIN in match.stages]
    ids = [find_entrant(bracket.definition, name) for name in names or ()]
    if label:
        matches = [match for match in matches if f"{match.round}.{match.pairing.match}" == label]
    if ids:
        matches = [match for match in matches if set(ids) == set(match.pairing.ids)]
    meetings = {frozenset(match.pairing.ids) for match in matches}
    if len(bracket.definition.entrants) == 2 and not label:
        meetings = {frozenset(bracket.definition.ids)}
    if len(meetings) != 1:
        problem = "it has several matches" if meetings else "it has no such match"
        raise BadInputError(
            f"{log.path}: {problem}. Give --match 1.3 or --between A B; see `bracket`."
        )
    sides = ids or sorted(meetings.pop(), key=bracket.definition.seed_of)
    found = _summed(bracket, matches, *sides)
    return evolve(found, distinct=_distinct(log, matches, found.names))


def _distinct(log: Log, matches: list[MatchScore], names: tuple[str, str]) -> Tally | None:
    """Return the results of these matches with each game once, or None if none was repeated."""
    definition, stop = log.bracket.definition, log.bracket.stop
    book = definition.rounds[0].book if definition.is_test else None
    if book and book.is_made_up and definition.is_paired and definition.league.repeat == 2:
        return None  # every pair has an opening of its own, so the moves need not be read
    from cuplog.adapters.jobs.rating.gather import gather
    from cuplog.adapters.jobs.rating.rating_inputs import played_of
    from cuplog.projections.statistics.pool import Pool

    if log.recorded:
        all_matches = [
            each
            for each in log.bracket.matches
            if set(each.pairing.ids) == set(matches[0].pairing.ids if matches else ())
        ]
        # Recorded games do not say which of several matches they are of.
        if len(matches) < len(all_matches):
            return None
        return gather([log.path], lambda _: None, at=log.end.number).distinct_between(*names)
    pool, wanted = Pool(), {(match.round, match.pairing.match) for match in matches}
    for game in log.games_as_ended():
        is_wanted = (game.id.round, game.id.match) in wanted and game.id.stage is Stage.MAIN
        is_taken = not stop or game.id.number <= 2 * stop.pair
        if is_wanted and is_taken and game.outcome.was_played:
            pool.add(played_of(game, log.moves(game.end), definition.is_paired, 0))
    return pool.distinct_between(*names)


def _summed(
    bracket: Bracket, matches: list[MatchScore], first: EntrantId, second: EntrantId
) -> _Match:
    definition, tally, is_short = bracket.definition, Tally(), not matches
    for match in matches:
        score = match.stages[Stage.MAIN]
        tally += score.tally if match.pairing.ids[0] == first else score.tally.reversed()
        is_short |= score.tally.games < score.scheduled
    if not format_of(definition).needs_winner:
        is_short = (is_short or not bracket.finished) and not is_recorded(definition)
    if definition.fixed_length and bracket.finished:
        is_short = False  # an error bar ends it by its spread, and not by its score
    # A test, and the score at which it stopped, are from the higher seed's side.
    is_tested = definition.seed_of(first) <= definition.seed_of(second)
    tally, stop = at_stop(bracket, first) or (tally, None)
    names = definition.name_of(first), definition.name_of(second)
    return _Match(
        tally, names, is_short and not stop, definition.sprt if is_tested else None, stop=stop
    )


def _from_games(
    paths: list[Path], names: tuple[str, str] | None, at: int | None, warn: Callable[[str], None]
) -> _Match:
    from cuplog.adapters.jobs.rating.gather import gather

    pool = gather(paths, warn, at=at)
    if not names and len(pool.names) != 2:
        raise BadInputError(f"{paths[0]}: it has {len(pool.names)} players. Give --between A B.")
    first, second = (pool.names[pool.find(name)] for name in names or pool.names)
    distinct = pool.tally_between(first, second)
    tally = distinct + pool.repeats_between(first, second)
    return _Match(tally, (first, second), findings=pool.findings, distinct=distinct)
