"""Examine each game of a file by itself: its names, its result and its moves."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from attrs import define, evolve, field

from cuplog.adapters.files.packing import is_packed_name
from cuplog.adapters.files.pgn import moves, results
from cuplog.adapters.files.pgn.move_marks import moves_mark
from cuplog.adapters.files.pgn.positions import is_chess960, variant_of
from cuplog.adapters.files.pgn.reader import PgnGame, games_in
from cuplog.adapters.files.pgn.report_games import games_of
from cuplog.adapters.files.pgn.results import UnusableError
from cuplog.adapters.files.trf.reader import read_report, sniffed
from cuplog.domain.game.score import GameScore
from cuplog.projections.findings import Action

NOT_TWO_PLAYERS = "it does not name two players"

# Below these sizes, the quick board is done before the compiled check has loaded.
_COMPILED_FROM_BYTES = 3_000_000
_COMPILED_FROM_PLIES = 200_000
_USUAL_PACKING = 4
_USUAL = {str(each): each for each in (GameScore(2, 0), GameScore(1, 1), GameScore(0, 2))}
_USUAL_ENDINGS = {text: f" {text}" for text in _USUAL}
_FIRST_MOVES = re.compile(r"\d+\. ?\w\S+ (?:\{[^}]*\} )?(?:\d+\.+ ?)?[a-hKQRBNO]")


@define
class ForeignGame:
    """A game that was played elsewhere.

    `score` is None while the game is open. In a bye, one of the names is empty. `pgn` has the tags
    as they were written, and only the moves that can be played. The game `is_cut` if they do not
    end with a result.
    """

    white: str
    black: str
    score: GameScore | None
    pgn: PgnGame
    path: Path
    replayed: moves.Replayed | None = None
    is_cut: bool = False
    known_mark: str | None = field(default=None, eq=False)

    @property
    def mark(self) -> str:
        """What `moves_mark` gives for it."""
        if self.known_mark is None:
            self.known_mark = moves_mark(self.pgn)
        return self.known_mark

    @property
    def text_mark(self) -> str:
        """A mark that serves within one file, where a copy is written alike: the move text."""
        text = "".join(self.pgn.movetext)
        return text if len(text) > len("1/2-1/2") else ""

    @property
    def tags(self) -> dict[str, str]:
        return self.pgn.tags

    @property
    def is_bye(self) -> bool:
        return not (self.white and self.black)

    @property
    def is_forfeit(self) -> bool:
        return bool(self.score and not self.score.played) and not self.is_bye

    @property
    def place(self) -> str:
        return f"{self.path}: {self.pgn.place}"


class Remark(NamedTuple):
    """What was dropped, guessed or kept in one game. It becomes a finding, at the game's place."""

    action: Action
    kind: str
    detail: str


def games_in_file(lines: Iterable[tuple[int, str]], path: Path) -> Iterator[PgnGame]:
    """Return the games in the lines of a PGN file or of FIDE's tournament report file."""
    is_report, lines = sniffed(lines)
    return games_of(read_report(lines, path)) if is_report else games_in(lines, path)


def text_bytes(paths: Iterable[Path]) -> int:
    """Return a guess at how much text the files hold."""
    return sum(
        path.stat().st_size * (_USUAL_PACKING if is_packed_name(path) else 1)
        for path in paths
        if path.is_file()
    )


_quick_check = cache(moves.quick_check)


@lru_cache(maxsize=2**13)
def _is_a_name(name: str) -> bool:
    return bool(name.strip("?")) and not results.names_a_bye(name)


def _stated_plies(pgn: PgnGame) -> int:
    text = pgn.tags.get("PlyCount", "")
    return int(text[:9]) if text.isdecimal() else 0


class Examiner:
    """An examiner of games, one by one. What it finds in one depends on no other.

    With `keep_moves`, each game is `replayed`; that is slower on a large file.
    """

    def __init__(self, *, keep_moves: bool = False, drop_open: bool = False) -> None:
        self._keep_moves, self._drop_open = keep_moves, drop_open
        self._is_large, self._plies_played = False, 0
        self._remarks: list[Remark] = []

    def expect(self, size_bytes: int) -> None:
        """Say how much text is to come. For much, the compiled check is used from the start."""
        self._is_large |= size_bytes >= _COMPILED_FROM_BYTES

    def examine(self, pgn: PgnGame, path: Path) -> tuple[ForeignGame | None, list[Remark]]:
        """Return the game and the remarks on it. If it is of no use, the last remark says why."""
        remarks = self._remarks = []
        try:
            return self._game(pgn, path), remarks
        except UnusableError as error:
            return None, [*remarks, Remark(Action.DROPPED, error.kind, str(error))]

    def _game(self, pgn: PgnGame, path: Path) -> ForeignGame:
        tags, lines = pgn.tags, pgn.movetext
        if "Variant" in tags and (variant := variant_of(pgn)) and not is_chess960(variant):
            raise UnusableError("of another variant", f"the variant {variant:.40} is not supported")
        white, black, text = tags.get("White", ""), tags.get("Black", ""), tags.get("Result", "")
        if pgn.flaw and not (white and black and results.score_in(text)):
            raise UnusableError("broken", pgn.flaw)
        if not (white.strip("?") or black.strip("?")):
            raise self._nameless(text)
        score = _USUAL.get(text)
        is_usual = (
            score
            and lines
            and lines[-1].endswith(_USUAL_ENDINGS[text])
            and _FIRST_MOVES.match(lines[0])
            and _is_a_name(white)
            and _is_a_name(black)
            and not ("Termination" in tags and results.was_not_played(pgn, has_moves=True))
        )
        game = ForeignGame(white, black, score, pgn, path)
        if not is_usual:
            self._read_result(game)
        if pgn.flaw:
            self._note(Action.KEPT, "the result, despite a flaw in the text", pgn.flaw)
        if self._keep_moves or not (self._is_large and self._is_cleared(game)):
            self._play(game)
        return game

    def _nameless(self, result: str) -> UnusableError:
        if self._drop_open and not results.score_in(result):
            return UnusableError("unfinished", "it is unfinished")
        return UnusableError("without two names", NOT_TWO_PLAYERS)

    def _is_cleared(self, game: ForeignGame) -> bool:
        pgn = game.pgn
        fen, text = pgn.tags.get("FEN"), " ".join(pgn.movetext)
        if not text:
            return not fen
        if not game.score or (game.is_cut and "PlyCount" in pgn.tags):
            return False
        chess960 = "Variant" in pgn.tags and bool(variant_of(pgn))
        game.known_mark = _quick_check()(fen, chess960, text, game.score.white)
        return game.known_mark is not None

    def _read_result(self, game: ForeignGame) -> None:
        pgn = game.pgn
        ending = results.take_ending(pgn)
        game.is_cut = not ending
        has_moves = moves.has_moves(pgn)
        is_unplayed = results.was_not_played(pgn, has_moves)
        says_bye = "bye" in f"{pgn.tags.get('Termination')} {pgn.tags.get('Result')}".lower()
        names = [
            "" if not has_moves and (results.names_a_bye(n) or (says_bye and n == "?")) else n
            for n in (game.white, game.black)
        ]
        is_nameless = any(name and not name.strip("?") for name in names)
        if is_nameless or not (all(names) if has_moves else any(names)):
            raise self._nameless(pgn.tags.get("Result", str(ending)))
        game.white, game.black = names
        if game.is_bye:
            points = results.bye_points(pgn, ending, is_white=bool(game.white))
            if points is None:
                raise UnusableError("byes without a result", f"{''.join(names):.80} has a bye")
            game.score = GameScore(points * bool(game.white), points * bool(game.black), False)
            self._note(Action.KEPT, "a bye, which is never rated", "".join(names))
            return
        game.score = score = results.agreed_score(pgn, ending)
        if not score and self._drop_open:
            raise UnusableError("unfinished", "it is unfinished")
        if not score:
            return
        if not results.score_in(pgn.tags.get("Result", str(score))):
            self._note(Action.GUESSED, "the result from the move text", str(score))
        if is_unplayed or not (score.is_rated or has_moves):
            game.score = score = evolve(score, played=False)
        if not score.is_rated:
            kind = "less than a point shared" if score.played else "a forfeit"
            self._note(Action.KEPT, f"{kind}, which is never rated", pgn.tags.get("Result", ""))

    def _play(self, game: ForeignGame) -> None:
        found, score = moves.replayed(game.pgn), game.score
        forced = found.forced if score and score.is_rated else None
        if score and forced and forced is not score.result:
            raise UnusableError("broken", f"it is given as {score}, but its moves give {forced}")
        if found.start.chess960 and not variant_of(game.pgn):
            self._note(Action.GUESSED, "Chess960, by the position", game.tags["FEN"])
        if found.cause:
            moves.cut_to(game.pgn, found)
            self._note(Action.KEPT, f"the result, despite {found.kind}", found.cause)
        elif game.is_cut and score and 0 < len(found.moves) < _stated_plies(game.pgn):
            detail = f"they end after {len(found.moves)} plies of {_stated_plies(game.pgn)}"
            self._note(Action.KEPT, "the result, despite moves that are cut short", detail)
        self._plies_played += len(found.moves)
        self._is_large |= self._plies_played >= _COMPILED_FROM_PLIES
        game.replayed = found if self._keep_moves else None

    def _note(self, action: Action, kind: str, detail: str) -> None:
        self._remarks.append(Remark(action, kind, detail))
