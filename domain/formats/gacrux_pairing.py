"""A round as gacrux pairs it, which is the library for FIDE's Dutch system.

Import it only to pair a round, as gacrux loads networkx, which is slow to import.
"""

from collections.abc import Iterator, Mapping
from decimal import Decimal

from gacrux.gacruxexeptions import GacruxNoLegalPairing

from cuplog.domain.formats.gacrux_shortcuts import NOBODY, QuickPairing
from cuplog.domain.formats.swiss_system import Board, Draw, Field, Part, Turn
from cuplog.domain.game.ids import EntrantId


def draw_round(field: Field) -> Draw | None:
    """Return the next round, its boards in no set order, or None if the rules allow no pairing."""
    pairing = QuickPairing(_tournament(field), field.round, {"experimental": [], "verbose": 0})
    try:
        brackets = pairing.compute_pairing(checkonly=False)
    except GacruxNoLegalPairing:
        return None
    ids = dict(enumerate(field.cards, 1))
    boards, bye = [], None
    for bracket in brackets:
        for pair in bracket["pairs"]:
            if pair["b"] == NOBODY:
                bye = ids[pair["w"]]
            else:
                boards.append(Board(ids[pair["w"]], ids[pair["b"]]))
    return Draw(tuple(boards), bye)


def _tournament(field: Field) -> dict[str, object]:
    """Return the field in gacrux's form, with all scores in half points."""
    numbers = {each: number for number, each in enumerate(field.cards, 1)}
    loss, draw, win = (field.games * each for each in field.scoring.by_result)
    points = {"W": win, "D": draw, "L": loss, "Z": 0}
    return {
        "tournamentType": "Swiss",
        "teamTournament": False,
        "topColor": "w" if field.top_seed_begins_white else "b",
        "numRounds": field.rounds,
        "currentRound": field.round,
        "scoreSystem": {"game": {result: Decimal(value) for result, value in points.items()}},
        "competitors": [
            # Without "random", gacrux draws lots for a tiebreak that pairing does not use.
            {"cid": number, "present": each not in field.absent, "random": number}
            for each, number in numbers.items()
        ],
        "gameList": list(_games(field, numbers)),
        "accelerated": {
            "values": [
                {
                    "firstRound": each.first_round,
                    "lastRound": each.last_round,
                    "firstCompetitor": seed,
                    "lastCompetitor": seed,
                    "gamePoints": Decimal(each.half_points),
                }
                for each in field.accelerations
                for seed in each.seeds
            ]
        },
        "prohibited": [
            {"firstRound": each.first_round, "lastRound": each.last_round, "competitors": seeds}
            for each in field.forbidden
            if len(seeds := sorted(set(each.seeds))) > 1
        ],
    }


def _games(field: Field, numbers: Mapping[EntrantId, int]) -> Iterator[dict[str, object]]:
    """Yield each encounter, bye and absence as one game."""
    for entrant_id, card in field.cards.items():
        for index, turn in enumerate(card):
            if turn.opponent and not turn.is_white:
                continue
            game = {
                "round": index + 1,
                # For gacrux, being "played" tells the pairing's bye from one that was asked for.
                "played": turn.part in (Part.PLAYED, Part.BYE),
                "white": _side(numbers[entrant_id], turn, field),
            }
            if turn.opponent:
                reply = field.cards[turn.opponent][index]
                game["black"] = _side(numbers[turn.opponent], reply, field)
            yield game


def _side(number: int, turn: Turn, field: Field) -> dict[str, object]:
    """Return one side of a game in gacrux's form.

    The score overrides the result's letter, which cannot say 1.5 points of 2.
    """
    draw = field.scoring.half_points(0, field.games, 0)
    result = "W" if turn.half_points > draw else "D" if turn.half_points == draw else "L"
    return {"cid": number, "result": result, "score": Decimal(turn.half_points)}
