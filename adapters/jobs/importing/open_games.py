"""What an import makes of the event as a whole: its playoffs, and the games that are to come."""

from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress

from cuplog.adapters.files.pgn.moves import has_moves
from cuplog.adapters.files.pgn.reader import PgnGame
from cuplog.adapters.files.pgn.results import names_a_bye
from cuplog.domain.errors import BadInputError
from cuplog.domain.input_limits import MAX_HUMAN_GAMES
from cuplog.domain.players import Players
from cuplog.domain.rules.human_event import HumanEvent
from cuplog.projections.findings import Action, Findings
from cuplog.projections.imported.duplicates import Duplicates
from cuplog.projections.imported.event_kind import (
    EventShape,
    Kind,
    Listing,
    playoffs_of,
    shape_of,
    up_to_date,
)
from cuplog.projections.imported.game_keys import GameKeys, place_of
from cuplog.projections.imported.infer_round_robin import (
    event_of,
    listings_of,
    note_playoffs,
    under_schedule,
)
from cuplog.projections.imported.recorded import Recorded
from cuplog.projections.results.recorded_game import is_main


class OpenGames:
    """Collects the unfinished games of an import.

    A log holds no game without a result, but it may hold a schedule that lists them.
    `scheduled` counts those that `schedule_of` has put there.
    """

    def __init__(self, players: Players) -> None:
        self._players = players
        self.scheduled = 0
        self._places: list[str] = []
        # By position in `_places`, the games that name both players.
        self._listings: dict[int, Listing] = {}
        self._is_any_ahead = False

    def add(self, game: PgnGame, place: str) -> None:
        tags = game.tags
        sides = [side for side in ("White", "Black") if tags.get(side, "").strip("?")]
        if len(sides) == 2 and not any(names_a_bye(tags[side]) for side in sides):
            white, black = (self._players.name(tags[s], tags.get(f"{s}FideId")) for s in sides)
            self._listings[len(self._places)] = Listing(white, black, None, tags)
            self._is_any_ahead |= not has_moves(game)
        self._places.append(place)

    def schedule_of(
        self, recorded: Recorded, merged: Mapping[str, str], findings: Findings
    ) -> HumanEvent | None:
        """Return the event's schedule, or None unless the files list open games of one event.

        It also notes the playoffs in `findings`, and which open games are kept after all.
        """
        if not recorded.schedule:
            outline = recorded.outline
            if not self._listings or len(outline) > 2 * MAX_HUMAN_GAMES:
                # There will be no schedule: nothing is open, or it is far past the limit of one.
                shape = EventShape(Kind.UNKNOWN, is_over=True, playoffs=playoffs_of(outline))
                note_playoffs(outline, shape, findings)
                return None
        finished = [each for each in recorded.listings if each.number]
        candidates = self._main_games(merged)
        listings = up_to_date([*finished, *candidates.values()])
        current = set(map(id, listings))
        candidates = {at: each for at, each in candidates.items() if id(each) in current}
        has_open = any(each.half_points is None for each in listings)
        if recorded.schedule:
            listings = under_schedule(listings, recorded.schedule)
        shape = shape_of(listings)
        note_playoffs(listings, shape, findings)
        # An engine match that was stopped has a game with moves and no result, and never goes on.
        is_stopped = shape.kind is Kind.MATCH and not self._is_any_ahead
        is_collection = shape.kind is Kind.UNKNOWN and not shape.may_be_a_start
        if has_open and not is_stopped and not is_collection:
            # An event past the limits of a schedule still has its games recorded.
            with suppress(BadInputError):
                name = recorded.definition.name
                event = event_of(name, listings, shape, Findings(), recorded.schedule)
                self._note_scheduled(candidates, listings_of(event), findings)
                return event.schedule
        return None

    def _main_games(self, merged: Mapping[str, str]) -> dict[int, Listing]:
        """Return the listings under their final names, without tiebreaks and repeats."""
        found, repeats = {}, Duplicates()
        for at, each in self._listings.items():
            white, black = (merged.get(name, name) for name in (each.white, each.black or ""))
            is_new = repeats.add(GameKeys(place_of(each.tags), (white, black)))
            if white != black and is_main(each.tags) and is_new:
                found[at] = Listing(white, black, None, each.tags)
        return found

    def _note_scheduled(
        self, candidates: Mapping[int, Listing], fixtures: Sequence[Listing], findings: Findings
    ) -> None:
        """Note the games that have an open fixture as kept, and only the others as dropped."""
        unplayed = Counter(each.pair for each in fixtures if each.half_points is None)
        findings.forget(Action.DROPPED, "unfinished")
        for at, place in enumerate(self._places):
            if (game := candidates.get(at)) and unplayed[game.pair]:
                unplayed[game.pair] -= 1
                self.scheduled += 1
                findings.note(Action.KEPT, "unfinished, so only in the schedule", place)
            else:
                findings.note(Action.DROPPED, "unfinished", f"{place}: it is unfinished")
