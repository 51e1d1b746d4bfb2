"""The games of a recorded event, with their corrections applied."""

import math
from bisect import bisect
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import ClassVar

from attrs import define, evolve, field

from cuplog.domain.errors import BadInputError
from cuplog.domain.formats.format import ExtraPoints, Pairing
from cuplog.domain.formats.recorded import with_tiebreak
from cuplog.domain.game.ids import Stage
from cuplog.domain.game.outcome import Result
from cuplog.domain.game.score import GameScore
from cuplog.domain.rules.definition import Definition
from cuplog.domain.rules.human_event import HumanEvent
from cuplog.domain.rules.scoring import USUAL_SCORING
from cuplog.domain.rules.stated_rules import (
    NO_RULES,
    EventFormat,
    StatedRules,
    tagged_rules,
)
from cuplog.domain.rules.tiebreak import Tiebreak
from cuplog.domain.tournament import events as ev
from cuplog.domain.tournament.recording import with_players
from cuplog.projections.imported.engine_tags import sign_of_engines
from cuplog.projections.imported.event_kind import Kind, Listing, Tags, shape_of
from cuplog.projections.imported.infer_round_robin import under_schedule
from cuplog.projections.imported.outline import Outline
from cuplog.projections.results.bracket import Bracket
from cuplog.projections.results.match_score import MatchScore, StageScore
from cuplog.projections.results.recorded_game import RecordedGame, is_main

# Up to so many listings are made once and held, and not made again for each pass over them.
_SHORT_OUTLINE = 5000


@define
class Recorded:
    """A recorded event, folded from all its entries but the games, which are too many to hold.

    `read_games` goes through them again, with `game_of`. It needs the log to be open.
    """

    EVENT_TYPES: ClassVar = (
        *(ev.GameCorrected, ev.GameRevised, ev.PlayersAdded, ev.SourceImported),
        *(ev.EventScheduled, ev.CupAttached, ev.TiebreakStated, ev.RulesStated),
    )

    definition: Definition
    read_games: Callable[[], Iterator[RecordedGame]]
    sources: list[ev.SourceImported] = field(factory=list)
    cup: Definition | None = None
    schedule: HumanEvent | None = None
    stated_tiebreak: Tiebreak | None = None
    users_rules: StatedRules = NO_RULES
    sources_rules: StatedRules = NO_RULES
    # By game: all its corrections, and the entry of its last revision.
    corrections: dict[int, list[ev.GameCorrected]] = field(factory=dict)
    revisions: dict[int, ev.Entry] = field(factory=dict)
    # From the log's ids to those of `definition`, once players have been dropped from that.
    _ids: dict[int, int] = field(factory=dict)
    _source_events: list[int] = field(factory=list)

    @property
    def games(self) -> Iterator[RecordedGame]:
        return self.read_games()

    @property
    def counted(self) -> list[RecordedGame]:
        """The games in which two players shared a point."""
        return [game for game in self.games if game.is_counted]

    @property
    def listings(self) -> list[Listing]:
        """The main games that are not void, with those of the schedule that are open."""
        return [each for each in self.all_listings() if is_main(each.tags)]

    def all_listings(self, most: float = math.inf) -> list[Listing]:
        """Return `listings`, and then the tiebreak games. Raises BadInputError past the `most`."""
        main, others = list[Listing](), list[Listing]()
        for count, game in enumerate(self.games, 1):
            if count > most:
                raise BadInputError(f"more than the limit of {most:,} games")
            if score := game.score:
                tags, number = dict(game.fact.tags), game.fact.number
                listing = Listing.of(game.white, game.black, score, tags, number, game.pair_key)
                (main if is_main(tags) else others).append(listing)
        return [*(under_schedule(main, self.schedule) if self.schedule else main), *others]

    @cached_property
    def outline(self) -> Sequence[Listing]:
        """As much of `listings` as `shape_of` needs. Ask for it only after the last entry."""
        if self.schedule:
            return self.listings
        outline = Outline()
        for each in self._listed():
            outline.append(*each)
        return list(outline) if len(outline) <= _SHORT_OUTLINE else outline

    @property
    def rules(self) -> StatedRules:
        """The event's rules: the user's, or else the latest source's, or else the first game's
        tags'.
        """
        tagged = next((tagged_rules(tags) for *_, tags, _ in self._listed()), NO_RULES)
        scheduled = self.schedule.tiebreak if self.schedule else Tiebreak()
        if scheduled != Tiebreak():
            tagged = evolve(tagged, tiebreak=scheduled)
        users = evolve(self.users_rules, tiebreak=self.stated_tiebreak)
        return users.over(self.sources_rules).over(evolve(tagged, fide_tiebreaks=False))

    @property
    def lacks_fide_tiebreaks(self) -> bool:
        """Whether the event may be a Swiss that is due FIDE's tiebreaks, but does not yet state so.

        Logs of earlier releases do not, so they keep their places until games are added.
        """
        rules = self.rules
        if rules.fide_tiebreaks:
            return False
        if rules.format is EventFormat.SWISS or rules.system:
            return True
        if sign_of_engines(tags for *_, tags, _ in islice(self._listed(), 1)):
            return False
        shape = shape_of(self.outline, rules.rounds)
        is_open = shape.may_be_a_start or shape.is_a_guess or (rules.seeds and not shape.is_over)
        return shape.kind is Kind.SWISS or bool(is_open)

    def news_of_rules(self, users: StatedRules, sources: StatedRules) -> Iterator[ev.RulesStated]:
        """Yield the facts that state these rules, unless the log has them already."""
        if sources.over(self.sources_rules) != self.sources_rules:
            yield ev.RulesStated(sources)
        if users.over(self.users_rules) != self.users_rules:
            yield ev.RulesStated(users, by_user=True)

    def in_memory(self) -> "Recorded":
        """Return a copy with all its games in memory, for use after the log is closed."""
        return evolve(self, read_games=list(self.games).__iter__)

    def apply(self, entry: ev.Entry) -> None:
        match event := entry.event:
            case ev.GameCorrected(number):
                self.corrections.setdefault(number, []).append(event)
            case ev.GameRevised(game):
                self.revisions[game.number] = entry
            case ev.PlayersAdded():
                self.definition = with_players(self.definition, event)
            case ev.SourceImported():
                self.sources.append(event)
                self._source_events.append(entry.number)
            case ev.EventScheduled(schedule):
                self.schedule = schedule
            case ev.CupAttached(definition):
                self.cup = definition
            case ev.TiebreakStated(tiebreak):
                self.stated_tiebreak = tiebreak
            case ev.RulesStated(rules, by_user=True):
                self.users_rules = rules.over(self.users_rules)
            case ev.RulesStated(rules):
                self.sources_rules = rules.over(self.sources_rules)

    def drop_players_without_games(self) -> None:
        """Drop the players whom revisions have left without games.

        Call it once, after the last entry.
        """
        if not self.revisions:
            return
        sides = (side for game in self.games for side in (game.fact.white, game.fact.black))
        ids = [each for each in dict.fromkeys(sides) if each]
        self.definition = evolve(self.definition, entrants=tuple(map(self.definition.entrant, ids)))
        self._ids = {0: 0} | {old: new for new, old in enumerate(ids, 1)}

    def game_of(self, entry: ev.Entry, number: int) -> RecordedGame:
        """Return the game in an entry, revised and corrected. `number` counts the games from 1.

        Raises LookupError if the game does not fit the rest.
        """
        fact, name_of = entry.event, self.definition.name_of
        assert isinstance(fact, ev.GameRecorded)
        if not (sources := bisect(self._source_events, entry.number)):
            raise LookupError("it has no source")
        source = self.sources[sources - 1].name
        entry = self.revisions.get(number, entry)
        if isinstance(entry.event, ev.GameRevised):
            fact, source = entry.event.game, entry.event.source
        if self._ids:
            fact = evolve(fact, white=self._ids[fact.white], black=self._ids[fact.black])
        white, black = (name_of(each) if each else "" for each in (fact.white, fact.black))
        last = self.corrections[number][-1] if number in self.corrections else fact
        return RecordedGame(fact, entry, source, white, black, last.result, last.score)

    def _listed(self) -> Iterator[tuple[str, str, GameScore, Tags, int]]:
        for game in self.games:
            if (score := game.score) and is_main(tags := dict(game.fact.tags)):
                yield game.white, game.black, score, tags, game.fact.number


def meetings_of(recorded: Recorded, rules: StatedRules) -> Bracket:
    """Return a bracket of one round, with a match for every two players who met.

    It is for games with no format to go by.

    Playoffs stay out.
    """
    matches: dict[tuple[int, ...], MatchScore] = {}
    halves: defaultdict[object, list[int]] = defaultdict(list)
    places = (1, len(recorded.definition.entrants))
    shape = shape_of(listings := recorded.outline, rules.rounds)
    playoffs = {listings[at].number for at in shape.playoffs} - {None}
    awards = []
    for game in recorded.games:
        if not game.is_main or game.fact.number in playoffs:
            continue
        if not game.is_counted:
            awards += _awards(game)
            continue
        white, black = game.fact.white, game.fact.black
        if (ids := tuple(sorted((white, black), key=recorded.definition.seed_of))) not in matches:
            pairing = Pairing(len(matches) + 1, ids, places)
            matches[ids] = MatchScore(1, pairing, {Stage.MAIN: StageScore(0)})
        pair = None
        if game.pair_key and (other := (black, white, game.pair_key)) in halves:
            pair = halves[other].pop(0)
            if not halves[other]:
                del halves[other]
        elif game.pair_key:
            halves[white, black, game.pair_key].append(pair := game.fact.number)
        score = matches[ids].stages[Stage.MAIN]
        score.scheduled += 1
        score.count(white != ids[0], GameScore(*game.result.half_points, game.was_played), pair)
    # Points give a knockout no places, and only cycles or a stated length show an end.
    has_an_end = (shape.is_all_play_all and not rules.is_team_event) or (
        shape.rounds > 0 and shape.kind is not Kind.KNOCKOUT
    )
    return Bracket(
        with_tiebreak(
            evolve(recorded.definition, scoring=rules.scoring or USUAL_SCORING), rules.tiebreak
        ),
        [list(matches.values())],
        finished=shape.is_over and has_an_end,
        extra_points=awards,
        playoff_games=len(playoffs),
    )


def _awards(game: RecordedGame) -> list[ExtraPoints]:
    score = game.score
    if not score or not (game.is_bye or score.result is Result.VOID):
        return []
    sides = ((game.fact.white, score.white), (game.fact.black, score.black))
    return [
        ExtraPoints(1, side, half_points, not game.is_bye) for side, half_points in sides if side
    ]
