"""Lay out what is left of an event in the arrays that its playout needs."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import chain

from attrs import evolve

from cuplog.domain.formats.format import ExtraPoints, Format
from cuplog.domain.formats.outlook import Seat, Tree
from cuplog.domain.formats.schedule import white_in
from cuplog.domain.formats.swiss_system import Part, Turn, score_of
from cuplog.domain.formats.table import Meeting
from cuplog.domain.game.ids import Stage
from cuplog.domain.rules.human_event import Award
from cuplog.projections.forecast.playouts.contest import (
    Contest,
    Duel,
    Encounter,
    FideTerms,
    KnockoutContest,
    LeagueContest,
    Rest,
    Unpaired,
    UnplayedRound,
    colours,
)
from cuplog.projections.results.account import Account
from cuplog.projections.results.bracket import Bracket
from cuplog.projections.results.match_score import MatchScore
from cuplog.projections.results.standings import points_of

# Whoever has missed so many rounds in a row, up to the latest, is taken to have left.
_ROUNDS_MISSED = 2


def can_be_played_out(format: Format) -> bool:
    return bool(format.tree() or format.by_points(()) or format.schedule() is not None)


def contest_of(account: Account) -> Contest:
    tree = account.format.tree()
    return _knockout(account, tree) if tree else _league(account)


def likely_leavers(account: Account) -> set[int]:
    """Return who seem to have left a Swiss that does not list its withdrawals.

    A game that was lost by forfeit counts as a round missed.
    """
    bracket, rules = account.bracket, account.format.by_points(())
    last = len(bracket.rounds) - bracket.is_partly_listed
    if not rules or rules.knows_leavers or not _ROUNDS_MISSED <= last < account.status.rounds:
        return set()
    recent = range(last - _ROUNDS_MISSED + 1, len(bracket.rounds) + 1)
    present = {
        player
        for game in chain.from_iterable(map(account.games_in, recent))
        for player, points in zip((game.white, game.black), game.score or (0, 0), strict=True)
        if points or not isinstance(game, Award)
    }
    present |= {each.entrant_id - 1 for each in bracket.byes_ahead if each.half_points}
    return set(range(len(account.names))) - present


def _league(account: Account) -> LeagueContest:
    bracket = account.outlook
    definition, format = bracket.definition, bracket.format
    unpaired, gone = Unpaired({}, (), False), likely_leavers(account)
    rounds = range(len(bracket.rounds) + (not bracket.is_partly_listed), format.round_count() + 1)
    is_over = bracket.finished or (format.is_over(bracket.history) and not bracket.is_partly_listed)
    if not is_over and (rules := format.by_points(bracket.history)):
        order = [each - 1 for each in rules.order if each - 1 not in gone]
        unpaired = Unpaired({n: definition.match_games(n) for n in rounds}, order, rules.in_halves)
    contest = LeagueContest(
        size=len(definition.entrants),
        encounters=list(_encounters(bracket)),
        rests=_rests(bracket),
        unpaired=unpaired,
        criteria=format.deciding_criteria,
        by_share=format.ranks_by_share,
        by_fewer_byes=format.ranks_by_byes,
        last=frozenset(each - 1 for each in bracket.annulled),
        may_return=frozenset(gone),
        scoring=definition.scoring,
    )
    if format.has_fide_tiebreaks and contest.criteria:
        return _under_fide_tiebreaks(contest, bracket)
    return contest


def _under_fide_tiebreaks(contest: LeagueContest, bracket: Bracket) -> LeagueContest:
    """Return the contest with what FIDE's tiebreaks need, and with its forfeits as rests.

    Whoever is to be paired in a round will play it or have its bye, so all else is known.
    """
    rounds = max([len(bracket.rounds), *contest.unpaired.games])
    extra = [*bracket.extra_points, *bracket.byes_ahead]
    known = bracket.format.fide_tiebreaks(bracket.history, extra, rounds)
    cards = {each: list(card) for each, card in known.cards.items()}
    resting = {(rest.round, rest.player) for rest in contest.rests}
    for number in contest.unpaired.games:
        for player in contest.unpaired.order:
            if (number, player) not in resting and cards[player + 1][number - 1] == Turn():
                cards[player + 1][number - 1] = Turn(Part.PLAYED)
    played, rests, wins = [], list(contest.rests), [0] * contest.size
    for each in contest.encounters:
        if any(each.left) or any(each.whites):
            played.append(each)
            continue
        players = each.first, each.second
        for side, player in enumerate(players):
            turn = Turn(Part.FORFEIT, each.half_points[side], players[1 - side] + 1)
            cards[player + 1][each.round - 1] = turn
            rests.append(Rest(each.round, player, turn.half_points, is_bye=False))
            wins[player] += each.wins[side]
    fide, scoring, games = evolve(known, cards=cards), contest.scoring, max(known.games, default=1)
    terms = FideTerms(
        unplayed=[
            UnplayedRound(
                player=each - 1,
                opponent=turn.opponent and turn.opponent - 1,
                half_points=turn.half_points,
                is_voluntary=fide.is_voluntary(turn, index),
            )
            for each, card in cards.items()
            for index, turn in enumerate(card)
            if turn.part is not Part.PLAYED
        ],
        adjustments=[fide.adjusted_scores[each] - score_of(card) for each, card in cards.items()],
        wins=[own + fide.wins_by_byes(each) for each, own in enumerate(wins, 1)],
        most_for_a_bye=fide.most_for_a_bye,
        stake=scoring.half_points(games, 0, 0),
        bye_half_points=games * scoring.bye_half_points,
        bye_wins=games if scoring.bye_half_points == scoring.half_points(1, 0, 0) else 0,
    )
    return evolve(contest, encounters=played, rests=rests, fide=terms)


def _rests(bracket: Bracket) -> list[Rest]:
    definition, bye_result = bracket.definition, bracket.format.bye_half_points
    byes = [
        ExtraPoints(match.round, match.pairing.ids[0], bye_result(match.round))
        for match in bracket.matches
        if len(match.pairing.ids) == 1 and bye_result(match.round)
    ]
    results, points = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    for each in (*byes, *bracket.extra_points, *bracket.byes_ahead):
        results[each.round, each.entrant_id - 1] += each.half_points
        points[each.round, each.entrant_id - 1] += each.scored(definition.scoring)
    return [
        Rest(number, player, own, results[number, player] >= 2 * definition.match_games(number))
        for (number, player), own in points.items()
    ]


def _encounters(bracket: Bracket) -> Iterator[Encounter]:
    scoring = bracket.definition.scoring
    # A large league has few different pairs of numbers, so each is kept once.
    both = cache(lambda first, second: (first, second))
    for match in chain(bracket.matches, chain.from_iterable(bracket.scheduled_rounds())):
        score, ids = match.stages.get(Stage.MAIN), match.pairing.ids
        if not score or not bracket.annulled.isdisjoint(ids):
            continue
        wins, left = [score.wins, score.losses], match.colours_left
        if not bracket.withdrawn.isdisjoint(ids):
            wins[ids[1] not in bracket.withdrawn] += sum(left)
            left = 0, 0
        one, other = (0, 1) if white_in(bracket.definition, match.pairing) == ids[0] else (1, 0)
        whites = score.colours[one], score.colours[other]
        meeting = Meeting(ids[one], ids[other], wins[one], score.draws, wins[other], *whites)
        if any(left) or meeting.games:
            yield Encounter(
                round=match.round,
                first=ids[one] - 1,
                second=ids[other] - 1,
                left=both(left[one], left[other]),
                half_points=both(
                    meeting.half_points(scoring), meeting.reversed().half_points(scoring)
                ),
                wins=both(wins[one], wins[other]),
                whites=both(*whites),
            )


def _knockout(account: Account, tree: Tree) -> KnockoutContest:
    bracket, winners = account.outlook, account.assumed_winners
    definition, stops = bracket.definition, bracket.format.stops_when_decided
    points, tiebreak = points_of(bracket).half_points, 0 if stops else definition.tiebreak.games
    duels = {}
    for match in (match for match in bracket.matches if match.stages):
        duel = _duel(match, tiebreak)
        if duel.winner is None:
            # An assumed game may have decided it.
            is_decided = stops and abs(duel.lead) > sum(duel.left)
            duel = duel._replace(
                winner=(duel.first, duel.second)[duel.lead < 0] if is_decided else None,
                assumed=next(iter(winners & {duel.first, duel.second}), None),
            )
        duels[Seat(match.round, match.pairing.match)] = duel
    return KnockoutContest(
        tree=tree,
        by_seed=[each - 1 for each in definition.by_seed],
        games=[definition.match_games(number) for number in range(1, len(tree.rounds) + 1)],
        half_points=[points[each] for each in definition.ids],
        duels=duels,
        round=len(bracket.rounds),
        tiebreak_games=tiebreak,
        withdrawn=frozenset(each - 1 for each in bracket.withdrawn),
    )


def _duel(match: MatchScore, tiebreak_games: int) -> Duel:
    first, second = (each - 1 for each in match.pairing.ids)
    if match.verdict and match.verdict.winner:
        return Duel(first, second, (0, 0), winner=match.verdict.winner - 1)
    stage, score = list(match.stages.items())[-1]
    left, lead = score.colours_left, score.wins - score.losses
    if stage is Stage.MAIN:
        return Duel(first, second, left, lead, colours(tiebreak_games))
    return Duel(first, second, (0, 0), 0, left, lead)
