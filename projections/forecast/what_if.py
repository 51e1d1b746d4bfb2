"""What the page needs to play an event out by itself: the contest, and worlds from the model."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from attrs import frozen

from cuplog.domain.formats.outlook import Seat
from cuplog.domain.input_limits import MAX_WHAT_IF_GAMES, MAX_WHAT_IF_PLAYERS
from cuplog.domain.rules.league import Criterion
from cuplog.projections.forecast.models import playoff_of, sample_for
from cuplog.projections.forecast.odds import Odds
from cuplog.projections.forecast.people import ties
from cuplog.projections.forecast.people.parameters import Bayes
from cuplog.projections.forecast.playouts.contest import (
    Both,
    Duel,
    Encounter,
    FideTerms,
    KnockoutContest,
    LeagueContest,
    Rest,
    colours,
)
from cuplog.projections.forecast.playouts.dice import Chances, Sample
from cuplog.projections.forecast.playouts.from_account import contest_of
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.forecast.world_terms import WorldTerms, terms_of
from cuplog.projections.results.account import Account

# Worlds times players, which is what the page has to hold.
_ROOM, _FEWEST_WORLDS, _MOST_WORLDS = 8000, 200, 1000
_PLAYOFFS = {ties.FIDE2024: "2024", ties.FIDE2026: "2026", ties.COIN_KNOCKOUT: "coin"}


@frozen
class PlayoffOdds:
    """A playoff's rules, and the odds of White's win and of a draw in it.

    `odds` are by speed (rapid, then blitz), White and Black.
    """

    rules: str
    odds: list[list[list[list[float]]]]


@frozen
class LeagueLeft:
    """What is left of a league, as in `LeagueContest`.

    `unpaired` has each unpaired round with the games of its encounters.

    `by_result` has the half-points for a loss, a draw and a win.
    """

    encounters: list[Encounter]
    rests: list[Rest]
    unpaired: list[Both]
    order: list[int]
    in_halves: bool
    criteria: list[Criterion]
    by_fewer_byes: bool
    last: list[int]
    playoff: PlayoffOdds | None
    by_result: list[int]
    bye_half_points: int
    fide: FideTerms | None


class Match(NamedTuple):
    """One match of a cup.

    A seat in `sides` is a player, or the place of an earlier match and whether it won that.
    """

    round: int
    number: int
    sides: list[int | tuple[int, bool]]
    duel: Duel


@frozen
class CupLeft:
    """The matches on the way to the title, of which the last decides it.

    Of two players, the lower in `walkover` wins without play. `by_lot_from` is a round.
    """

    matches: list[Match]
    walkover: list[int]
    second_chance: bool
    by_lot_from: int | None


@frozen
class WhatIf:
    """What the page needs to play out a `league` or a `cup`.

    Unless it `learns`, no result changes another game's odds.

    `half_points` include those that are `due` from byes and walkovers, and not yet in the table.
    """

    names: list[str]
    half_points: list[int]
    due: list[int]
    league: LeagueLeft | None
    cup: CupLeft | None
    worlds: WorldTerms
    tiebreak_worlds: WorldTerms | None
    learns: bool


def what_if_of(account: Account, settings: ModelSettings, odds: Odds) -> WhatIf | None:
    """Return what the page needs, or None if no title is left or the event is too large."""
    format, size = account.format, len(account.names)
    has_title = not (format.is_duel or format.ranks_by_share)
    if account.finished or not has_title or size > MAX_WHAT_IF_PLAYERS:
        return None
    contest, league, cup = contest_of(account), None, None
    if isinstance(contest, LeagueContest):
        unpaired = sum(contest.unpaired.games.values()) * size // 2
        if not 0 < sum(sum(each.left) for each in contest.open) + unpaired <= MAX_WHAT_IF_GAMES:
            return None
        league = _league(account, contest, settings)
    else:
        cup = _cup(contest)
    main: Chances = np.full((1, size, size, 3), 1 / 3)
    rapid = None
    if learns := settings.has_engine_model_for(account) or isinstance(settings.parameters, Bayes):
        main, rapid = _worlds(sample_for(account, settings), size, settings.seed)
    shown = {row.entrant_id - 1: row.half_points for row in account.standings.rows}
    return WhatIf(
        names=account.names,
        half_points=list(contest.half_points),
        due=[own - shown[player] for player, own in enumerate(contest.half_points)],
        league=league,
        cup=cup,
        worlds=terms_of(_to(main, odds) if format.lists_every_game else main),
        tiebreak_worlds=terms_of(rapid) if cup and rapid is not None else None,
        learns=learns,
    )


def _to(worlds: Chances, odds: Odds) -> Chances:
    """Return the worlds scaled to the forecast's game odds, which may know more, such as
    the round.
    """
    wanted = np.zeros(worlds.shape[1:])
    for game in odds.games:
        wanted[game.white, game.black] += game.odds
    is_open = wanted.any(axis=-1, keepdims=True)
    scaled = worlds * np.where(is_open, wanted / worlds.mean(axis=0).clip(1e-9), 1)
    return np.asarray(scaled / scaled.sum(axis=-1, keepdims=True))


def _worlds(sample: Sample, size: int, seed: int) -> tuple[Chances, Chances | None]:
    """Return sampled odds for main games, and for tiebreak games if they differ.

    Each array is by world, White, Black and result.
    """
    count = min(_MOST_WORLDS, max(_FEWEST_WORLDS, _ROOM // size)) // 2 * 2
    worlds, shape = sample(count, np.random.default_rng(seed)), (-1, size, size, 3)
    white, black = np.divmod(np.tile(np.arange(size * size), (count, 1)), size)
    tiebreak = worlds.tiebreak(white, black).reshape(shape) if worlds.tiebreak else None
    return worlds.game(white, black).reshape(shape), tiebreak


def _league(account: Account, contest: LeagueContest, settings: ModelSettings) -> LeagueLeft:
    playoff, criteria, unpaired = None, list(contest.criteria), contest.unpaired
    if played := playoff_of(account, settings):
        playoff = PlayoffOdds(_PLAYOFFS[played.mode], played.odds.round(3).tolist())
    if account.format.lists_every_game:
        criteria = criteria if account.tiebreak.criteria_settle_first else []
    return LeagueLeft(
        # Games that are over matter only to the tiebreaks and the pairings.
        encounters=list(contest.encounters if criteria or unpaired.games else contest.open),
        rests=list(contest.rests),
        unpaired=list(unpaired.games.items()),
        order=list(unpaired.order),
        in_halves=unpaired.in_halves,
        criteria=criteria,
        by_fewer_byes=contest.by_fewer_byes,
        last=sorted(contest.last),
        playoff=playoff,
        by_result=list(contest.scoring.by_result),
        bye_half_points=contest.scoring.bye_half_points,
        fide=contest.fide,
    )


def _cup(contest: KnockoutContest) -> CupLeft:
    tree, withdrawn = contest.tree, contest.withdrawn
    title = next(seat for seat, (best, _) in tree.places.items() if best == 1)
    keys = sorted(_ways_to(title, contest))
    places = {key: at for at, key in enumerate(keys)}

    def side(seat: Seat) -> int | tuple[int, bool]:
        return (places[seat[:2]], seat.has_won) if seat.round else contest.by_seed[seat.match - 1]

    matches = []
    for number, match in keys:
        fresh = Duel(-1, -1, colours(contest.games[number - 1]), 0, colours(contest.tiebreak_games))
        sides = list(map(side, tree.rounds[number - 1][match - 1]))
        matches.append(Match(number, match, sides, contest.duels.get(Seat(number, match), fresh)))
    seeds = {player: seed for seed, player in enumerate(contest.by_seed, 1)}
    walkover = [seeds[player] * (player in withdrawn) for player in range(contest.size)]
    return CupLeft(matches, walkover, tree.second_chance, tree.by_lot_from)


def _ways_to(title: Seat, contest: KnockoutContest) -> Iterator[Both]:
    """The round and the number of every match whose result bears on that seat."""
    waiting = {title[:2]}
    while waiting:
        waiting.remove(key := max(waiting))
        yield key
        waiting |= {seat[:2] for seat in contest.tree.rounds[key[0] - 1][key[1] - 1] if seat.round}
