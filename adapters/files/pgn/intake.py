"""The one way in for games played elsewhere: results, players, moves and repeats.

All that it drops, merges or guesses goes into `Intake.findings`.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path

from attrs import evolve

from cuplog.adapters.files.pgn.examiner import (
    NOT_TWO_PLAYERS,
    Examiner,
    ForeignGame,
    Remark,
    games_in_file,
    text_bytes,
)
from cuplog.adapters.files.pgn.reader import PgnGame
from cuplog.adapters.files.text import Guess, lines_in, read_blocks
from cuplog.domain.errors import BadInputError
from cuplog.domain.players import Players
from cuplog.projections.findings import Action, Findings
from cuplog.projections.imported.game_keys import Authority, GameKeys, place_of
from cuplog.projections.imported.repeats import Repeats


def note_guess(findings: Findings, path: Path, guess: Guess) -> None:
    kind = f"read as {guess.encoding}; --encoding names another"
    findings.note(Action.GUESSED, kind, f"{path}: line {guess.number}: {guess.line:.80}", "line")


def note_remarks(findings: Findings, place: str, remarks: Iterable[Remark]) -> None:
    for action, kind, detail in remarks:
        findings.note(action, kind, f"{place}: {detail}")


class Intake:
    """A reader of the games in any number of files."""

    def __init__(
        self,
        players: Players | None = None,
        *,
        keep_repeats: bool = False,
        is_one_source: bool = False,
        drop_open: bool = False,
    ) -> None:
        self.players = players or Players()
        self.findings = Findings()
        self._is_one_source = is_one_source
        self._examiner = Examiner(drop_open=drop_open)
        self.repeats = None if keep_repeats else Repeats(self.findings)

    def read(
        self, paths: Iterable[Path], is_wanted: Callable[[PgnGame], bool] | None = None
    ) -> list[ForeignGame]:
        """Return all games in the files, under their players' final names."""
        return self.settled([game for path in paths for game in self.games(path, is_wanted)])

    def settled(self, games: list[ForeignGame]) -> list[ForeignGame]:
        """Return the games that `games` gave, each once, under their players' final names."""
        if self.repeats:
            self.repeats.end_source()
            games = [games[number] for number in self.repeats.counting()]
        name = self.finish().get
        return [
            evolve(game, white=name(game.white, game.white), black=name(game.black, game.black))
            for game in games
        ]

    def games(
        self, path: Path, is_wanted: Callable[[PgnGame], bool] | None = None
    ) -> Iterator[ForeignGame]:
        """Yield a file's games as they are read.

        A later game may show two names to be one player: see `finish`.
        """

        def place() -> str:
            return game.place

        if self.repeats:
            self.repeats.end_source()
        for game in self._examined(path, is_wanted):
            if not (names := self.players_of(game.white, game.black, game.tags, place)):
                continue
            game.white, game.black = names
            if not self.repeats:
                yield game
                continue
            half_points = game.score.half_points if game.score else None
            played = game.tags.get("FEN"), game.text_mark if self._is_one_source else game.mark
            keys = self.keys_of(names, half_points, game.tags, played)
            if self.repeats.add(keys, path.name, (str(path), game.pgn.place), names):
                yield game

    def _examined(
        self, path: Path, is_wanted: Callable[[PgnGame], bool] | None = None
    ) -> Iterator[ForeignGame]:
        """Yield a file's usable games, with names as written and repeats still among them."""
        self._examiner.expect(text_bytes([path]))
        lines = lines_in(read_blocks(path), partial(note_guess, self.findings, path))
        for pgn in filter(is_wanted, games_in_file(lines, path)):
            game, remarks = self._examiner.examine(pgn, path)
            if remarks:
                note_remarks(self.findings, f"{path}: {pgn.place}", remarks)
            if game:
                yield game

    def players_of(
        self, white: str, black: str, tags: Mapping[str, str], place: Callable[[], str]
    ) -> tuple[str, str] | None:
        """Return White's and Black's names; None if they are one player's, which drops the game."""
        players, is_one_name = self.players, white == black
        try:
            white = white and players.name(white, tags.get("WhiteFideId"))
            black = black and players.name(black, tags.get("BlackFideId"))
        except BadInputError as error:
            raise BadInputError(f"{place()}: {error}") from error
        if white == black:
            kind = "without two names" if is_one_name else "between a name and itself"
            self.findings.note(Action.DROPPED, kind, f"{place()}: {NOT_TWO_PLAYERS}")
            return None
        if white and black:
            players.meet(white, black)
        return white, black

    def finish(self) -> dict[str, str]:
        """Return a map from each merged name to its player's name.

        Call it once, after the last game.
        """
        merged, self.repeats = self.players.merged(), None
        for name, first in merged.items():
            fide_id = self.players.fide_id(name)
            has_same_id = fide_id and fide_id == self.players.fide_id(first)
            kind = "the same FIDE id" if has_same_id else "another spelling"
            self.findings.note(Action.MERGED, kind, f'"{name}" is taken for "{first}"', "name")
        for name in self.players.namesakes:
            self.findings.note(Action.KEPT, "a namesake with another FIDE id", name, "name")
        return merged

    def keys_of(
        self,
        names: tuple[str, str],
        half_points: tuple[int, int] | None,
        tags: Mapping[str, str],
        played: tuple[str | None, str],
        authority: Authority = Authority.FILE,
    ) -> GameKeys:
        """Return the keys by which a game of a file or of a log is deduplicated.

        `played` is the FEN, if any, and a mark of the moves.
        """
        (fen, mark), keys, place = played, self.players.keys.get, place_of(tags)
        # A log's start times are exact, so its moves need not be read.
        if place.is_exact and "CupGame" in tags:
            mark = ""
        moves_key = (fen and fen.partition(" ")[0], mark) if mark else None
        players = keys(names[0]), keys(names[1])
        squares = "" if self._is_one_source else mark
        return GameKeys(place, players, half_points, moves_key, squares, authority)
