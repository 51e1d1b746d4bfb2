"""The first page of a long log, which `serve` shows while it reads the games.

It rests on the account alone, and so on a snapshot where there is one. It leaves out whatever needs
the games themselves, so that none of its figures changes when they have been read.
"""

from collections.abc import Iterator
from typing import Any

from attrs import evolve

from cuplog.adapters.logs.log import Log
from cuplog.adapters.web.event_page import analysis_of, moment_of, page_of
from cuplog.adapters.web.page_data import Duel, Page
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.results.bracket import Bracket
from cuplog.projections.results.progress import games_left_in
from cuplog.projections.statistics.pool import Pool

_BY_DISTINCT_GAMES = ("error", "z", "elo", "elo_low", "elo_high", "los", "nelo", "nelo_margin")


def previews_of(log: Log, settings: ModelSettings) -> Iterator[Page]:
    """Yield a page with a tournament's present tables, and then one with its odds too, if any."""
    account = log.account
    bracket = account.bracket
    with log.trusting():
        label = "End" if account.finished else "Now"
        games_left = games_left_in(bracket, bracket.format.matches_by_round())
        now = moment_of(account, Pool(), label, bracket.games, games_left)
        now = evolve(now, held=list(_holds(bracket)), duel=now.duel and _without_elo(now.duel))
        page = evolve(page_of(account, settings), moments=[now], is_preview=True)
    yield page
    if not account.finished:
        with log.trusting():
            analysis = evolve(analysis_of(account, Pool(), settings), what_if=None)
        yield evolve(page, moments=[evolve(now, analysis=analysis)])


def _holds(bracket: Bracket) -> Iterator[str]:
    """Yield what waits for a ruling. Only the events say why."""
    for match in bracket.open_matches:
        for game in sorted(match.held_games, key=lambda game: game.schedule_order):
            yield f"game {game} was held"
        if match.pairs_ran_out:
            yield f"match {match.round}.{match.pairing.match} was held"


def _without_elo(duel: Duel) -> Duel:
    """Drop the figures that count a repeated game once, as only the moves show the repeats."""
    unknown: dict[str, Any] = dict.fromkeys(_BY_DISTINCT_GAMES)
    return evolve(duel, figures=evolve(duel.figures, summary="", **unknown))
