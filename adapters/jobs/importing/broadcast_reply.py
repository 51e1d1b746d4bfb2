"""What one fetch of a broadcast says: its games, its kind of event, and whether it is over."""

import time
from collections.abc import Mapping, Sequence
from pathlib import Path

from attrs import evolve, frozen

from cuplog.adapters.files.pgn.examiner import ForeignGame
from cuplog.adapters.files.pgn.intake import Intake
from cuplog.adapters.jobs.importing.broadcast_rules import rounds_in, scoring_of
from cuplog.adapters.jobs.importing.import_games import players_of
from cuplog.adapters.lichess.broadcasts import USUAL_POINTS, Round, Tour
from cuplog.domain.errors import BadInputError
from cuplog.domain.input_limits import MAX_LISTED_GAMES
from cuplog.domain.names import Names
from cuplog.domain.rules.scoring import Scoring
from cuplog.domain.rules.stated_rules import EventFormat, StatedRules, tagged_rules
from cuplog.projections.findings import Action, Findings
from cuplog.projections.imported.broadcast_corrections import respellings
from cuplog.projections.imported.event_kind import (
    EventShape,
    Kind,
    Listing,
    names_a_playoff,
    shape_of,
)
from cuplog.projections.imported.infer_teams import shows_team_matches
from cuplog.projections.results.recorded_game import RecordedGame

# Organisers may add each round as it comes, but no rest between two rounds is this long.
_LONGEST_REST_S = 4 * 24 * 3600


@frozen
class Reply:
    """The content of one fetch of a broadcast.

    `listings` has an entry for each of the `games`. The rounds `to_come` are unfinished, and have
    no game yet. `length` is the number of rounds that the broadcast's format states.
    """

    games: list[ForeignGame]
    listings: list[Listing]
    shape: EventShape
    rounds: list[Round]
    to_come: list[Round]
    findings: Findings
    tour: Tour
    length: int | None
    scoring: Scoring | None
    is_team_event: bool

    @property
    def regular(self) -> list[ForeignGame]:
        return [game for at, game in enumerate(self.games) if at not in self.shape.playoffs]

    @property
    def spellings(self) -> dict[str, str]:
        """Return the player whom each spelling means.

        A spelling that namesakes share is left out: only their FIDE ids tell them apart.
        """
        pairs = {(g.tags.get("White", ""), g.white) for g in self.games if g.white}
        pairs |= {(g.tags.get("Black", ""), g.black) for g in self.games if g.black}
        names = dict(pairs)
        shared = {spelling for spelling, name in pairs if names[spelling] != name}
        return {spelling: name for spelling, name in names.items() if spelling not in shared}

    @property
    def last_round(self) -> int:
        regular = (each for at, each in enumerate(self.listings) if at not in self.shape.playoffs)
        return max((each.round or 0 for each in regular), default=0)

    @property
    def lacks_rounds(self) -> bool:
        """Whether its games stop short of the length that it states."""
        return 0 < self.last_round < (self.length or 0)

    @property
    def has_lapsed(self) -> bool:
        """Whether Lichess closed all its rounds so long ago that no more can be expected."""
        ended_s = self._ended_s
        return ended_s is not None and time.time() - ended_s > _LONGEST_REST_S

    @property
    def is_over(self) -> bool:
        """Whether the event is over: by its games if they can show an end, or else by Lichess."""
        shape = self.shape
        if self.to_come or self.lacks_rounds:
            return False
        shows_its_end = shape.is_all_play_all or shape.kind is Kind.KNOCKOUT or self.length
        if shape.is_over and (shows_its_end or not self.rounds):
            return True
        if self._ended_s is None:
            return False
        if shape.is_all_play_all:
            return not shape.to_come or self.has_lapsed
        return bool(self.length) or self.has_lapsed

    @property
    def rules(self) -> StatedRules:
        """Return the rules that the log could not tell from the games.

        A round robin's schedule says all.
        """
        rules = StatedRules(scoring=self.scoring, is_team_event=self.is_team_event or None)
        if self.shape.is_all_play_all or self.shape.kind is Kind.KNOCKOUT:
            return rules
        length = self.length or (self.last_round if self.is_over else None)
        is_a_swiss = self.shape.kind is Kind.SWISS
        return evolve(
            rules, rounds=length or None, format=EventFormat.SWISS if is_a_swiss else None
        )

    @property
    def _ended_s(self) -> float | None:
        """Return when Lichess closed the last round, if it has closed them all."""
        ends = [each.finished_s for each in self.rounds if each.finished_s is not None]
        return max(ends) if ends and len(ends) == len(self.rounds) else None


def read_reply(pgn: Path, tour: Tour, log: Path, recorded: Sequence[RecordedGame]) -> Reply:
    """Read a broadcast's fetched PGN. Players keep the names that they have in the log."""
    games, findings = _read(pgn, log, {})
    if aliases := respellings(recorded, games):
        games, findings = _read(pgn, log, aliases)
        for new, old in aliases.items():
            findings.note(Action.MERGED, "respelt since", f'"{new}" is taken for "{old}"', "name")
    stated = {"EventType": tour.format} if tour.format else {}
    listings = [Listing.of(g.white, g.black, g.score, stated | g.tags) for g in games]
    # A round for playoffs is often set up, and never needed.
    rounds = [each for each in tour.rounds if not names_a_playoff(each.name)] or [*tour.rounds]
    to_come = _without_games([each for each in rounds if each.finished_s is None], games)
    is_team_event = bool(
        tour.is_team_event or tagged_rules(stated).is_team_event or shows_team_matches(listings)
    )
    players = {name for each in listings for name in each.pair}
    length = rounds_in(tour.format, None if is_team_event else len(players))
    shape = shape_of(listings, max(length or 0, len(rounds) if to_come else 0) or None)
    if is_team_event:
        has_all_results = all(game.score for game in games)
        shape = EventShape(Kind.UNKNOWN, is_over=has_all_results)
    regular = [game for at, game in enumerate(games) if at not in shape.playoffs]
    scoring = _scoring(tour, rounds, games, regular, findings)
    for name in tour.unknown_fields:
        findings.note(Action.DROPPED, "not in the API that cuplog knows", name, "field")
    reply = Reply(
        games, listings, shape, rounds, to_come, findings, tour, length, scoring, is_team_event
    )
    # The games outweigh a text that they have outgrown.
    return evolve(reply, length=length and max(length, reply.last_round))


def _scoring(
    tour: Tour,
    rounds: list[Round],
    games: Sequence[ForeignGame],
    regular: Sequence[ForeignGame],
    findings: Findings,
) -> Scoring | None:
    """Return the scoring of the regular rounds. Playoffs and their points stay out of the table."""
    of_playoffs = set(_without_games(rounds, regular)) - set(_without_games(rounds, games))
    counted = [each for each in rounds if each not in of_playoffs]
    for each in tour.rounds:
        if each not in counted and each.points != (USUAL_POINTS, USUAL_POINTS):
            findings.note(Action.DROPPED, "a playoff's customScoring", each.name, "field")
    return scoring_of(counted)


def _read(pgn: Path, log: Path, aliases: Mapping[str, str]) -> tuple[list[ForeignGame], Findings]:
    intake = Intake(players_of(log, aliases, Names(())), is_one_source=True)
    games = intake.read([pgn])
    if len(games) > MAX_LISTED_GAMES:
        raise BadInputError(f"more than the limit of {MAX_LISTED_GAMES:,} games")
    return games, intake.findings


def _without_games(rounds: list[Round], games: Sequence[ForeignGame]) -> list[Round]:
    """Return the rounds that have none of these games. A game's address has the id of its round."""
    addresses = {
        game.tags.get(tag, "") for game in games for tag in ("BroadcastURL", "GameURL", "Site")
    }
    ids = {part for address in addresses for part in address.split("/")}
    return [each for each in rounds if each.id not in ids]
