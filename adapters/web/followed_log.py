"""The page of a tournament that is played here, kept up with its log."""

import threading
import time
from collections import Counter
from itertools import islice

from attrs import evolve

from cuplog.adapters.files.pgn.writer import game_pgn
from cuplog.adapters.logs.log import Log, open_public_log
from cuplog.adapters.views.json_data import Json, json_of
from cuplog.adapters.web.game_texts import EVENTS_A_CHUNK, Moves, packed_games, text_of
from cuplog.adapters.web.report import start_timeline
from cuplog.adapters.web.saved_moments import are_worth_saving, load_moments, save_moments
from cuplog.projections.forecast.settings import ModelSettings
from cuplog.projections.results.games import Game

_MOST_CHUNKS_KEPT = 400
# A round of a Lichess broadcast has at most 100 boards, and the games in play need room too.
_MOST_ROUND_GAMES = 64


class FollowedLog:
    """Keeps a log's page up to date. Results follow at once; another thread analyses them.

    `epoch` tells this reading from one of a log that has since taken its place.
    """

    def __init__(self, log: Log, settings: ModelSettings) -> None:
        self._path, self.epoch = log.path, f"{time.time_ns():x}"
        self._past = load_moments(log, settings)
        self._timeline = start_timeline(log, settings, skips=len(self._past))
        self._lock = threading.Lock()
        self._analysis: Json = {}
        self._analysed, self.analyses = (-1, -1, False), 0
        self._chunks: dict[tuple[int, ...], tuple[str, str]] = {}
        self._round_texts: dict[int, str] = {}
        self._packing, self._analysing = threading.Lock(), threading.Lock()
        self._timeline.catch_up(log)
        if moments := self._timeline.moments:
            self._past += map(json_of, moments)
            if are_worth_saving(log, self._timeline.progress):
                save_moments(log, settings, self._past)
        self._timeline.defers = True
        with log.trusting():
            self.analyse()

    @property
    def behind(self) -> int:
        return len(self._timeline.games) - self._analysed[0]

    @property
    def is_finished(self) -> bool:
        return self._timeline.bracket.finished

    def is_in(self, log: Log) -> bool:
        return log.has(self._timeline.mark)

    def catch_up(self, log: Log) -> None:
        """Take in the new events. Odds may lag behind results, but not behind a ruling."""
        with self._lock:
            self._timeline.catch_up(log)
        if self._timeline.changed_at != self._analysed[1]:
            with log.trusting():
                self.analyse()

    def analyse(self) -> None:
        with self._analysing:
            self._analyse()

    def _analyse(self) -> None:
        timeline = self._timeline
        with self._lock:
            state = len(timeline.games), timeline.changed_at, timeline.bracket.finished
            if state == self._analysed and not timeline.unanalysed:
                return
            snapshot, waiting = timeline.snapshot(), list(timeline.unanalysed)
        moments = [
            json_of(evolve(tables, analysis=timeline.analysis(then))) for tables, then in waiting
        ]
        analysis = json_of(evolve(timeline.analysis(snapshot), version="-".join(map(str, state))))
        with self._lock:
            self._past += moments
            del timeline.unanalysed[: len(moments)]
            self._analysis, self._analysed = analysis, state
            self.analyses += 1

    def page(self) -> Json:
        """Return the page's data. Unchanged parts are the same objects, and so quick to compare."""
        with self._lock:
            timeline = self._timeline
            now = json_of(timeline.tables("End" if self.is_finished else "Now")) | self._analysis
            rest = json_of(evolve(timeline.page(), moments=(), games=(), chunk=EVENTS_A_CHUNK))
            return rest | {"moments": [*self._past, now], "games": list(timeline.games)}

    def moves(self, event: int) -> Moves | None:
        if not (game := self._timeline.sources.get(event)):
            return None
        with open_public_log(self._path) as log:
            return text_of(log, game, self._timeline.progress.roster)[0]

    def chunk_states(self) -> dict[int, object]:
        """Return, for each chunk of games, what changes whenever the chunk does."""
        counts = Counter(event // EVENTS_A_CHUNK for event in self._timeline.sources)
        return {key: (count, self._timeline.changed_at) for key, count in counts.items()}

    def has(self, label: str) -> bool:
        """Whether that game is among the last to have ended."""
        return any(str(game.id) == label for game in self._round_games())

    def round_pgn(self) -> str:
        """Return the last games to have ended in the latest round, in the order of the schedule."""
        games = sorted(self._round_games(), key=lambda game: game.id.schedule_order)
        texts, definition = self._round_texts, self._timeline.bracket.definition
        if missing := [game for game in games if game.end.number not in texts]:
            with open_public_log(self._path) as log:
                texts |= {g.end.number: game_pgn(definition, g, log.record(g.end)) for g in missing}
        self._round_texts = {game.end.number: texts[game.end.number] for game in games}
        return "".join(self._round_texts.values())

    def _round_games(self) -> list[Game]:
        timeline = self._timeline
        latest = islice(reversed(timeline.sources.values()), _MOST_ROUND_GAMES)
        number, struck = len(timeline.bracket.rounds), timeline.listed.struck
        return [
            each for each in latest if each.id.round == number and each.end.number not in struck
        ]

    def chunk(self, key: int) -> tuple[str, str] | None:
        """Return a chunk's packed moves and details, or None. It is packed once for all viewers."""
        timeline, events = self._timeline, range(key * EVENTS_A_CHUNK, (key + 1) * EVENTS_A_CHUNK)
        if not (games := [timeline.sources[each] for each in events if each in timeline.sources]):
            return None
        with self._packing:
            if (name := (key, len(games), timeline.changed_at)) not in self._chunks:
                if len(self._chunks) >= _MOST_CHUNKS_KEPT:
                    del self._chunks[next(iter(self._chunks))]
                with open_public_log(self._path) as log:
                    self._chunks[name] = packed_games(log, games, timeline.progress.roster)
            return self._chunks[name]
