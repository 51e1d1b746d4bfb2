"""Gather the results of logs and PGN files in one pool."""

from array import array
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing
from functools import cache
from pathlib import Path

from cuplog.adapters.files.pgn.intake import Intake
from cuplog.adapters.jobs.rating.conditions import Conditions
from cuplog.adapters.jobs.rating.pgn_sources import PgnSources
from cuplog.adapters.jobs.rating.rating_inputs import Origin, RatingInput, Source, log_source
from cuplog.adapters.logs.log import names_a_log, open_log
from cuplog.domain.errors import BadInputError
from cuplog.domain.players import Players
from cuplog.projections.imported.column import Column
from cuplog.projections.imported.game_keys import Authority
from cuplog.projections.statistics.pool import Played, Pool

_LATER_STAGE = "of a tiebreak or penalties"
_OF_CHESS960 = "of Chess960"
_OF_STANDARD = "of standard chess"
_AUTHORITIES = {
    Origin.PGN: Authority.FILE,
    Origin.RECORDED: Authority.IMPORTED,
    Origin.PLAYED: Authority.PLAYED,
}


def gather(
    paths: Sequence[Path],
    warn: Callable[[str], None],
    aliases: Mapping[str, str] | None = None,
    with_tiebreaks: bool = False,
    at: int | None = None,
    *,
    of_one_variant: bool = False,
) -> Pool:
    """Return the games of logs and PGN files; `of_one_variant`, only those of the most played."""
    sources = list({path.resolve(): path for path in paths}.values())
    logs = set(filter(names_a_log, sources))
    is_one_source = len(sources) == 1
    is_one_log = is_one_source and bool(logs)
    if at and not is_one_log:
        raise BadInputError("--at needs a single log")
    gathering = Gathering(
        aliases, with_tiebreaks, keep_repeats=is_one_log, is_one_source=is_one_source
    )
    findings, pgn_paths = gathering.intake.findings, [each for each in sources if each not in logs]
    with closing(PgnSources(pgn_paths, marks_text=is_one_source)) as files:
        for path in sources:
            if path in logs:
                with open_log(path, at) as log:
                    gathering.add(log_source(log, compares=not is_one_log))
                continue
            dropped_before = findings.dropped()
            has_games = gathering.add(files.source(path, findings))
            if not has_games and findings.dropped() == dropped_before:
                raise BadInputError(f"{path}: it has no games")
    gathering.finish(warn)
    return most_played(gathering.pool)[1] if of_one_variant else gathering.pool()


def most_played(pool_of: Callable[[bool], Pool]) -> tuple[bool, Pool]:
    """Return whether Chess960 has more games to rate than standard chess, and the larger pool.

    `pool_of` gives the games of Chess960 for True, and the others for False.
    """
    standard = pool_of(False)
    if standard.left_out[_OF_CHESS960] > standard.game_count:
        chess960 = pool_of(True)
        if chess960.game_count > standard.game_count:
            return True, chess960
    return False, standard


class _HeldGames:
    """Games, or why they are left out, packed until it is known which record of each counts."""

    def __init__(self) -> None:
        self._whites, self._blacks = Column[str](), Column[str]()
        self._rest = Column[tuple[int, str, str, Conditions] | str]()
        self._pair_keys, self._moves_keys = array("q"), array("q")

    def __len__(self) -> int:
        return len(self._pair_keys)

    def append(self, game: RatingInput, names: tuple[str, str], why_left_out: str) -> None:
        self._whites.append(names[0])
        self._blacks.append(names[1])
        self._pair_keys.append(0 if game.pair_key is None else hash(game.pair_key))
        self._moves_keys.append(game.moves_key)
        if why_left_out or not game.half_points:
            self._rest.append(why_left_out)
        else:
            rest = game.half_points[0], game.opening, game.termination, game.conditions
            self._rest.append(rest)

    def at(self, numbers: Sequence[int]) -> Iterator[tuple[Played, Conditions] | str]:
        """Yield these games as a pool takes them, or else why they are left out."""
        columns = self._whites.at(numbers), self._blacks.at(numbers), self._rest.at(numbers)
        for number, white, black, rest in zip(numbers, *columns, strict=True):
            if isinstance(rest, str):
                yield rest
                continue
            half_points, opening, termination, conditions = rest
            pair_key, moves_key = self._pair_keys[number] or None, self._moves_keys[number]
            played = Played(white, black, half_points, pair_key, opening, termination, moves_key)
            yield played, conditions


class Gathering:
    """Gathers games in a pool, settling who is who and which games were seen before.

    Call `add` for each source, then `finish`, and then `pool`. `unwanted` returns why a game is to
    be left out, or an empty text.
    """

    def __init__(
        self,
        aliases: Mapping[str, str] | None,
        with_tiebreaks: bool,
        *,
        keep_repeats: bool = False,
        is_one_source: bool = False,
        unwanted: Callable[[RatingInput], str] | None = None,
    ) -> None:
        self._players, self._aliases = Players(aliases), aliases or {}
        self._with_tiebreaks, self._unwanted = with_tiebreaks, unwanted
        self._held = _HeldGames()
        # Known at the finish: the held games that count, and the names that are another's.
        self._counting: Sequence[int] = ()
        self._merged: dict[str, str] = {}
        self._entrants_name = cache(self._known_name)
        self.intake = Intake(self._players, keep_repeats=keep_repeats, is_one_source=is_one_source)

    def add(self, source: Source) -> bool:
        """Add a source's games, and return whether it had any."""

        def full_place() -> str:
            return f"{source.path}: {place}"

        has_games, intake, repeats = False, self.intake, self.intake.repeats
        path, file = str(source.path), source.path.name
        is_pgn, usual_authority = source.origin is Origin.PGN, _AUTHORITIES[source.origin]
        for place, game in source.games:
            has_games = True
            if is_pgn:
                names = intake.players_of(game.white, game.black, game.tags, full_place)
            else:
                names = self._in_a_log(game, source.origin)
            if not names:
                continue
            if repeats:
                authority = Authority.CORRECTED if game.is_corrected else usual_authority
                played = game.fen, game.mark
                keys = intake.keys_of(names, game.half_points, game.tags, played, authority)
                if not repeats.add(keys, game.file or file, (path, place), names):
                    continue
            self._held.append(game, names, self._why_left_out(game))
        if repeats:
            repeats.end_source()
        return has_games

    def finish(self, warn: Callable[[str], None]) -> None:
        """Settle which records count and which names are one player's, and tell the findings."""
        if self.intake.repeats:
            self._counting = array("i", self.intake.repeats.counting())
        else:
            self._counting = range(len(self._held))
        self._merged = self.intake.finish()
        self.intake.findings.tell(warn)
        for name in sorted(self._players.unused_aliases.values()):
            warn(f'no game has the name "{name}", so its alias is unused')

    def pool(self, is_chess960: bool | None = None) -> Pool:
        """Return the games that count: those of one variant, or by default all."""
        pool, merged, findings = Pool(), self._merged, self.intake.findings
        for game in self._held.at(self._counting):
            if isinstance(game, str):
                pool.left_out[game] += 1
                continue
            played, conditions = game
            if is_chess960 in (None, conditions.is_chess960):
                pool.add(played, conditions.time_control)
            else:
                pool.left_out[_OF_STANDARD if is_chess960 else _OF_CHESS960] += 1
        pool.merge(merged)
        pool.aliases = merged | {old: merged.get(new, new) for old, new in self._aliases.items()}
        pool.left_out.update(findings.dropped())
        pool.findings = findings.listed()
        return pool

    def _why_left_out(self, game: RatingInput) -> str:
        if game.unrated:
            return game.unrated
        if not (game.is_main or self._with_tiebreaks):
            return _LATER_STAGE
        return self._unwanted(game) if self._unwanted else ""

    def _in_a_log(self, game: RatingInput, origin: Origin) -> tuple[str, str]:
        if origin is Origin.PLAYED:
            return self._entrants_name(game.white), self._entrants_name(game.black)
        white = game.white and self._players.name(game.white, game.tags.get("WhiteFideId"))
        black = game.black and self._players.name(game.black, game.tags.get("BlackFideId"))
        if not game.unrated:
            self._players.meet(white, black)
        return white, black

    def _known_name(self, spelling: str) -> str:
        """Return an entrant's name, and mark it as known.

        A roster's entrants are never merged, however alike their names.
        """
        self._players.know(name := self._players.name(spelling))
        return name
