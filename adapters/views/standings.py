"""The standings and the bracket, as tables."""

from collections.abc import Iterable, Mapping
from itertools import groupby
from typing import TYPE_CHECKING

from cuplog.adapters.views.text import (
    elo_text,
    gain_text,
    interval_text,
    percent_text,
    places_text,
    points_text,
    score_text,
    table_lines,
)
from cuplog.adapters.views.tiebreaks import tiebreak_text
from cuplog.domain.game.ids import Stage
from cuplog.domain.rules.league import Criterion
from cuplog.domain.rules.tiebreak import tiebreak_in
from cuplog.domain.tournament.events import DecidedBy
from cuplog.projections.results.matches import MatchResult
from cuplog.projections.results.standings import Standings
from cuplog.projections.results.status import EventOutcome, OutcomeKind, Phase, TournamentStatus

if TYPE_CHECKING:
    from cuplog.projections.results.account import Matches

# The wins have a column in any case.
_TIEBREAK_TITLES: dict[str, str] = {
    Criterion.SONNEBORN_BERGER: "SB",
    Criterion.BUCHHOLZ: "Buchholz",
    Criterion.BUCHHOLZ_CUT_1: "Cut 1",
    Criterion.MOST_BLACKS: "Blacks",
}


def status_text(status: TournamentStatus) -> str:
    rounds = f"round {status.round} of {status.rounds}"
    return {
        Phase.UNKNOWN_LENGTH: "recorded games",
        Phase.IN_PLAY: rounds,
        Phase.HELD: f"{rounds}, held for a ruling",
    }.get(status.phase, status.phase.value)


def outcome_text(outcome: EventOutcome) -> str:
    winners = " and ".join(outcome.winners)
    return {
        OutcomeKind.WINNER: f"won by {winners}",
        OutcomeKind.SHARED: f"first place shared by {winners}",
        OutcomeKind.NONE: "finished",
    }.get(outcome.kind, outcome.kind.value)


def status_notes(table: Standings) -> list[str]:
    """Return what a reader must know of how far the event is taken to have come."""
    if table.status.phase is Phase.UNKNOWN_LENGTH:
        return ["The event's length is not known, so no place is final."]
    if cycles := table.status.assumed_cycles:
        count = "one cycle" if cycles == 1 else f"{cycles:,} cycles"
        return [
            f"The event is taken to end after {count}. If more follow, give --round-robin CYCLES."
        ]
    if games := table.status.unscheduled_games:
        return [f"{games:,} more {'game is' if games == 1 else 'games are'} not yet scheduled."]
    return []


def name_heading(is_of_engines: bool) -> str:
    return "Engine" if is_of_engines else "Player"


def heading(name: str, status: TournamentStatus) -> str:
    return f"{name}: {status_text(status)}"


def standings_lines(table: Standings, marks: Mapping[str, str] | None = None) -> list[str]:
    """Return the standings as a table. `marks` has a word for the end of some entrants' rows."""
    if table.tuned:
        from cuplog.adapters.views.tunes import tuned_lines

        return tuned_lines(f"{table.name}: {table.status.phase}", table.tuned)
    sign = "+" if table.performance_is_relative else ""
    tiebreaks = _tiebreaks_shown(table)
    rows = [
        (
            *(places_text(row.rank_range), row.name),
            *((row.seed, gain_text(row.seed, row.place)) if table.is_seeded else (None, None)),
            *(row.games, points_text(row.half_points), row.wins, row.draws, row.losses),
            row.byes or None,
            *(f"{row.tiebreaks[each]:.12g}" for each in tiebreaks),
            elo_text(row.performance, 0, sign),
            _closed_interval(row.performance_low, row.performance_high, sign),
            "annulled"
            if row.annulled
            else "withdrawn"
            if row.withdrawn
            else (marks or {}).get(row.name, ""),
        )
        for row in table.rows
    ]
    who = name_heading(table.is_of_engines)
    headings = (">Place", who, ">Seed", ">+/-", ">Games", ">Points", ">Won", ">Drawn", ">Lost")
    titles = (f">{_TIEBREAK_TITLES[each]}" for each in tiebreaks)
    lines = table_lines((*headings, ">Byes", *titles, ">Perf", "95 % interval", ""), rows)
    if table.scoring:
        lines.append(f"Points for a win, a draw and a loss: {table.scoring}.")
    if table.sprt:
        lines.append(f"The SPRT accepted {table.sprt.accepted} at pair {table.sprt.pair:,}.")
    if sign and len(rows) > 2 and any(row[-2] for row in rows):
        lines.append("Perf is Elo above each one's own opponents; `cuplog ratings` compares all.")
    if not table.is_seeded:
        lines += _recorded_lines(table)
    return [heading(table.name, table.status), "", *lines, *status_notes(table)]


def _recorded_lines(table: Standings) -> list[str]:
    lines, is_tied = [], bool(table.outcome and table.outcome.kind is OutcomeKind.SHARED)
    if table.tiebreak:
        lines.append(tiebreak_text(tiebreak_in(table.tiebreak)))
        lines += ["First place is a tie."] * is_tied
    elif is_tied:
        lines.append("First place is a tie on points, as the event's own tiebreak is not known.")
    if count := table.playoff_games:
        lines.append(f"Playoff games stay out of the table: {count:,}.")
    return lines


def _closed_interval(low: float | None, high: float | None, sign: str) -> str:
    """Return an interval as text, or "" if an end is open, which comes of too few games."""
    return "" if low is None or high is None else interval_text(low, high, 0, sign)


def _tiebreaks_shown(table: Standings) -> list[str]:
    """Return the tiebreaks that get a column: none in a match, or if nobody is level on points."""
    points = [row.points for row in table.rows if row.points]
    if len(table.rows) < 3 or len(set(points)) == len(points):
        return []
    return [each for each in table.rows[0].tiebreaks if each in _TIEBREAK_TITLES]


def bracket_lines(bracket: "Matches") -> list[str]:
    lines = [heading(bracket.name, bracket.status)]
    rounds = {number: list(run) for number, run in groupby(bracket.matches, lambda m: m.round)}
    for number, matches in rounds.items():
        lines += ["", f"Round {number}", *round_lines(matches, is_of_engines=bracket.is_of_engines)]
    return lines


def round_lines(
    matches: Iterable[MatchResult], with_elo: bool = True, is_of_engines: bool = True
) -> list[str]:
    rows = [
        (
            f"{match.round}.{match.match}",
            match.part,
            places_text(match.places),
            *side_texts(match),
            match.white,
            "forced" if match.forced_repeat else None,
            *(stage_text(match, stage) for stage in Stage),
            _winner_text(match),
            elo_text(match.elo, 0, "+"),
            interval_text(match.elo_low, match.elo_high, 0, "+"),
            percent_text(match.los),
        )
        for match in matches
    ]
    headings = (
        *("Match", "Bracket", "Places", name_heading(is_of_engines), "Opponent", "White", "Repeat"),
        *("Score", "Tiebreak", "Penalties", "Winner"),
    )
    return table_lines((*headings, ">Elo", "95 % interval", ">LOS") if with_elo else headings, rows)


def side_texts(match: MatchResult) -> list[str]:
    sides = zip(match.names, match.seeds, strict=True)
    return [f"{name} ({seed})" if seed else "bye" for name, seed in sides]


def stage_text(match: MatchResult, stage: Stage) -> str:
    return score_text([round(2 * points) for points in match.scores.get(stage, ())])


def off_the_board(decided_by: DecidedBy | None) -> str:
    """Return "by award" or "by withdrawal" if a match was won that way, or else ""."""
    return f"by {decided_by}" if decided_by in (DecidedBy.AWARD, DecidedBy.WITHDRAWAL) else ""


def _winner_text(match: MatchResult) -> str:
    if not match.winner:
        return "(held)" if match.held else ""
    return ", ".join(filter(None, (match.winner, off_the_board(match.decided_by))))
