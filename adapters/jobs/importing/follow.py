"""Fetch a broadcast into a log and a tournament file, once or for as long as it runs."""

import re
import time
from collections.abc import Callable
from contextlib import closing, suppress
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

from attrs import define, evolve, field, frozen

from cuplog.adapters.files.output import write_files
from cuplog.adapters.files.pgn.examiner import ForeignGame
from cuplog.adapters.files.pgn.reader import tags_in
from cuplog.adapters.files.pgn.results import score_in
from cuplog.adapters.files.targets import Existing, FileSet, Targets
from cuplog.adapters.files.tournament_file import read_fide_ids, tournament_text
from cuplog.adapters.jobs.importing.broadcast_reply import Reply, read_reply
from cuplog.adapters.jobs.importing.import_games import Scheduled, import_games, take_back
from cuplog.adapters.lichess import broadcasts, histories
from cuplog.adapters.lichess.client import Client, NotFoundError, UnavailableError
from cuplog.adapters.lichess.history_source import HistorySource, keep
from cuplog.adapters.logs.log import open_log
from cuplog.domain.errors import BadInputError, CuplogError
from cuplog.domain.input_limits import MAX_ENTRANTS, MAX_LISTED_GAMES
from cuplog.domain.names import Names
from cuplog.domain.rules.human_event import HumanEvent, Player, with_stand_ins
from cuplog.domain.rules.scoring import USUAL_SCORING
from cuplog.domain.rules.stated_rules import NO_RULES, StatedRules
from cuplog.domain.rules.tiebreak import Tiebreak
from cuplog.projections.fields import HIDDEN
from cuplog.projections.findings import Finding, Findings
from cuplog.projections.imported.broadcast_corrections import lost_rounds
from cuplog.projections.imported.event_kind import event_name
from cuplog.projections.imported.infer_format import event_of_recorded
from cuplog.projections.imported.infer_round_robin import completed, event_of
from cuplog.projections.imported.infer_teams import TEAM_EVENT
from cuplog.projections.imported.recorded import Recorded

_ADVICE = "Name another folder with -o."
_SILENCE_S = 600
_PAUSE_S = 15
_LONGEST_PAUSE_S = 600


@frozen
class Broadcast:
    """A broadcast to fetch, with the folder and the options for it.

    `as_of` is a month, as `histories` counts them. `registries` name a players.jsonc each.
    """

    id: str
    folder: Path
    tiebreak: Tiebreak | None = None
    as_of: int | None = None
    with_fide: bool = True
    fide_replies: tuple[Path, ...] = ()
    registries: tuple[Path, ...] = ()

    def path(self, suffix: str) -> Path:
        return self.folder / f"{self.id}{suffix}"


def month_of(text: str) -> int:
    if not (found := re.fullmatch(r"(\d{4})[-./](0?[1-9]|1[0-2])(?:[-./]\d\d?)?", text)):
        raise BadInputError(f'--as-of takes a month like 2026-03, not "{text}"')
    return histories.month_number(int(found[1]), int(found[2]))


@frozen
class Fetched:
    """The outcome of one fetch of a broadcast. `results` counts the `games` that have one."""

    log: Path
    file: Path
    name: str
    players: int
    games: int
    results: int
    finished: bool
    findings: list[Finding] = field(eq=False)
    event: HumanEvent = field(metadata=HIDDEN)
    reply: Reply = field(eq=False, metadata=HIDDEN)


def fetch_broadcast(
    broadcast: Broadcast,
    server: str,
    warn: Callable[[str], None],
    on_change: Callable[[Fetched], None] | None = None,
) -> Fetched:
    """Fetch a broadcast, whose `id` may be an address.

    With `on_change`, keep fetching until the event is finished.
    """
    with closing(Client(server, warn)) as client:
        broadcast = evolve(broadcast, id=broadcasts.tournament_id(broadcast.id, client))
        # Each update would give the same warnings again.
        follower = Follower(broadcast, client, cache(warn))
        return follower.follow(on_change) if on_change else follower.update()


@define
class Follower:
    broadcast: Broadcast
    client: Client
    warn: Callable[[str], None]

    def update(self) -> Fetched:
        """Fetch the broadcast once.

        Neither the log nor the file changes unless the reply is whole.
        """
        log, file = self.broadcast.path(".cuplog"), self.broadcast.path(".jsonc")
        inputs = FileSet(self.broadcast.registries)
        Targets(inputs).claim(file, Existing.REPLACE_OWN, _ADVICE, makes_folder=True)
        pgn, reply = self._fetch(log)
        wanted = {game.pgn.number for game in reply.regular if game.score}
        scheduled = Scheduled(self._schedule(reply), lambda game: game.number in wanted)
        rules = _with_resets(reply.rules, log)
        imported = import_games(
            [pgn], log, None, reply.spellings, lambda _: None, scheduled, sources_rules=rules
        )
        take_back(log, pgn.name, reply.regular, reply.findings)
        # The import read the same games, so it found much of the same.
        findings = reply.findings.listed()
        kinds = {each.kind for each in findings}
        findings += [each for each in imported.findings if each.kind not in kinds]
        for each in findings:
            self.warn(str(each))
        if reply.is_over and not reply.length and reply.rules.rounds:
            self.warn(f"It states no length, so round {reply.last_round} is taken to be its last.")
        event = event_of_recorded(_recorded(log), in_the_log := Findings())
        in_the_log.tell(self.warn)
        write_files(
            {file: tournament_text(event, reply.rules)}, Existing.REPLACE_OWN, _ADVICE, inputs
        )
        games = [each for each in event.fixtures if each.white != each.black]
        return Fetched(
            log=log,
            file=file,
            name=event.name,
            players=len(event.players),
            games=len(games),
            results=sum(each.score is not None for each in games),
            finished=reply.is_over,
            findings=findings,
            event=event,
            reply=reply,
        )

    def follow(self, show: Callable[[Fetched], None]) -> Fetched:
        """Keep updating until the broadcast is finished or has lapsed, and `show` each change.

        The stream only says when there is news; the whole broadcast is then fetched again.
        """
        pause_s, shown = _PAUSE_S, None
        while True:
            try:
                if (latest := self.update()) != shown:
                    show(shown := latest)
                if latest.finished or latest.reply.has_lapsed:
                    break
                pause_s = _PAUSE_S
                self._wait_for_news(latest.reply.games)
            except UnavailableError as error:
                pause_s = min(2 * pause_s, _LONGEST_PAUSE_S)
                self.warn(f"{error}. Trying again in {pause_s} s.")
            self.client.sleep(pause_s)
        if not latest.finished:
            self.warn("The broadcast has stood still for days, short of its stated length.")
        elif unplayed := latest.games - latest.results:
            self.warn(f"The broadcast is finished, but {unplayed} game(s) have no result.")
        return latest

    def _fetch(self, log: Path) -> tuple[Path, Reply]:
        name = self.broadcast.id
        # In this order, a round that is called finished has its last results in the games.
        tour = broadcasts.tour_of(name, self.client)
        text = broadcasts.all_games(name, self.client)
        last_word = "".join(text[-100:].decode(errors="replace").split()[-1:])
        if last_word != "*" and not score_in(last_word):
            raise UnavailableError(f"broadcast {name}: the reply has no games, or is cut short")
        pgn = keep(self.broadcast.path(".cache") / f"{name}.pgn", text)
        recorded = list(_recorded(log).games) if log.exists() else []
        reply = read_reply(pgn, tour, log, recorded)
        if not reply.games:
            raise UnavailableError(f"broadcast {name}: no game names its players yet")
        # A round that was reset is to come again. One that is just gone means a faulty reply.
        if len(lost_rounds(recorded, reply.games)) > min(1, len(reply.to_come)):
            raise UnavailableError(f"broadcast {name}: the reply lacks whole rounds that it had")
        return pgn, reply

    def _schedule(self, reply: Reply) -> HumanEvent:
        name = event_name(reply.listings) or self.broadcast.id
        if reply.shape.is_all_play_all:
            event = event_of(name, reply.listings, reply.shape, reply.findings)
            event = completed(event, reply.shape, reply.findings)
        else:
            limits = MAX_ENTRANTS, MAX_LISTED_GAMES
            event = event_of(name, reply.listings, reply.shape, reply.findings, limits=limits)
        if reply.is_team_event:
            self.warn(f"{name}: {TEAM_EVENT}; its table is of the individuals")
        elif not (reply.shape.is_all_play_all or (reply.rules.format and reply.rules.rounds)):
            self.warn(f"{name}: it is no round robin; to forecast it, give --swiss N or --knockout")
        as_of = self.broadcast.as_of or _first_month(reply.games)
        players = self._identified(event)
        if self.broadcast.with_fide:
            cache, saved = self.broadcast.path(".cache"), self.broadcast.fide_replies
            source = HistorySource(self.client, cache, saved)
            players = [self._rated(player, source, as_of, reply.tour.speed) for player in players]
        schedule = evolve(event.schedule, players=with_stand_ins(players))
        return schedule.with_tiebreak(self.broadcast.tiebreak)

    def _wait_for_news(self, games: list[ForeignGame]) -> None:
        """Wait until the stream has a game or a result that `games` lack, ends or times out."""
        known, tags = {_state_of(game.tags) for game in games}, dict[str, str]()
        deadline = time.monotonic() + _SILENCE_S
        with suppress(NotFoundError, UnavailableError):
            for line in broadcasts.live_lines(self.broadcast.id, self.client, _SILENCE_S):
                if line.strip():
                    tags |= dict(tags_in(line.strip())) if line.startswith("[") else {}
                elif "White" in tags and _state_of(tags) not in known:
                    return
                else:
                    tags = {}
                if time.monotonic() > deadline:
                    return

    def _identified(self, event: HumanEvent) -> list[Player]:
        """Return the players, with FIDE ids from the registries.

        A name in a registry that fits two of the players gives neither an id.
        """
        players, field = list(event.players), Names(event.names, people=True)
        for ids in map(read_fide_ids, self.broadcast.registries):
            listed = Names(ids, people=True)
            for at, player in enumerate(players):
                name = listed.spelt(player.name)
                if not player.fide_id and field.index(name) == at:
                    players[at] = evolve(player, fide_id=ids.get(name))
        return players

    def _rated(self, player: Player, source: HistorySource, as_of: int, speed: str) -> Player:
        cause = "it has no FIDE id; see --players"
        if player.fide_id:
            try:
                history = source.history(player.fide_id, as_of)
                return histories.with_histories(player, history, as_of, speed)
            except CuplogError as error:
                cause = str(error)
        self.warn(f"{player.name}: no rating history ({cause}), so the PGN's Elo is used")
        return player


def _with_resets(rules: StatedRules, log: Path) -> StatedRules:
    """Return the rules, with the usual value for each that the broadcast has taken back.

    A log keeps a rule until another is stated, so taking one back must be stated too.
    """
    if not log.exists():
        return rules
    with open_log(log) as opened:
        before = opened.recorded.sources_rules if opened.recorded else NO_RULES
    resets = StatedRules(
        scoring=USUAL_SCORING if before.scoring else None,
        is_team_event=False if before.is_team_event else None,
    )
    return rules.over(resets)


def _state_of(tags: dict[str, str]) -> tuple[str | None, ...]:
    return tuple(map(tags.get, ("Round", "White", "Black", "Result")))


def _recorded(path: Path) -> Recorded:
    with open_log(path) as log:
        if not (recorded := log.recorded):
            raise BadInputError(f"{path}: it is a tournament played here")
        return recorded.in_memory()


def _first_month(games: list[ForeignGame]) -> int:
    """Return the month of the earliest game, or this month if no game has a date.

    Ratings are taken as of then, so that none from after the start leaks into a forecast.
    """
    dates = [
        found
        for game in games
        if (found := re.match(r"(\d{4})\.(\d\d)", game.tags.get("Date", "")))
    ]
    now = datetime.now(UTC)
    return min(
        (histories.month_number(int(d[1]), int(d[2])) for d in dates),
        default=histories.month_number(now.year, now.month),
    )
