"""Draw a book's lines in the order that a round asks for."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from hashlib import blake2b
from itertools import islice
from pathlib import Path
from typing import Protocol

import chess

from cuplog.adapters.files.books.random_lines import random_line
from cuplog.adapters.files.books.reader import (
    LINES_CHECKED,
    in_plain_castling,
    is_epd,
    parsed,
    why_unplayable,
)
from cuplog.domain.errors import BadInputError
from cuplog.domain.game.terms import Opening
from cuplog.domain.rules.definition import BookRef

# An opening is asked for again by the other game of its pair, and by the round's other matches.
_OPENINGS_KEPT = 1024


class Lines(Protocol):
    def size_up_to(self, wanted: int) -> int:
        """The number of lines, which need not be exact beyond `wanted`."""

    def line(self, index: int) -> Opening:
        """Return the line drawn at `index`, from 0 and wrapping round.

        Raises ValueError if broken.
        """


def lines_of(book: BookRef) -> Lines:
    if book.is_made_up:
        return _MadeUp(book)
    if not book.path:
        return _Starts960(book)
    return _Polyglot(book) if book.path.lower().endswith(".bin") else _Indexed(book)


def shuffled(index: int, size: int, seed: int | None) -> int:
    """A seeded permutation that needs no list: a Feistel network, walked until it is in range."""
    if seed is None:
        return index
    half = (max(size - 1, 1).bit_length() + 1) // 2
    while True:
        left, right = divmod(index, 1 << half)
        for step in range(6):
            noise = blake2b(f"{seed} {step} {right}".encode(), digest_size=8).digest()
            left, right = right, left ^ int.from_bytes(noise) % (1 << half)
        if (index := left << half | right) < size:
            return index


class _Indexed:
    def __init__(self, book: BookRef) -> None:
        from cuplog.adapters.files.books.index import BookIndex

        self._book, self._path = book, Path(book.path)
        self._is_epd = is_epd(self._path)
        self._index = BookIndex(self._path, self._is_epd)

    def size_up_to(self, wanted: int) -> int:
        return len(self._index)

    def line(self, index: int) -> Opening:
        book, size = self._book, len(self._index)
        at = shuffled((book.start - 1 + index) % size, size, book.seed)
        text = enumerate(self._index.lines(at), 1)
        found = parsed(text, self._path, self._is_epd, book.plies, book.chess960)
        _, opening = next(found, ("", ValueError("it is empty")))
        if isinstance(opening, ValueError):
            raise ValueError(f"opening {at + 1}: {opening}")
        if flaw := why_unplayable(opening):
            raise ValueError(f"opening {at + 1}: {flaw}")
        return opening if book.keeps_castling else in_plain_castling(opening)


class _Polyglot:
    def __init__(self, book: BookRef) -> None:
        from cuplog.adapters.files.books.polyglot import polyglot_lines

        if book.chess960:
            raise BadInputError(f"{book.path}: a Polyglot book cannot serve Chess960")
        lines = polyglot_lines(Path(book.path), book.plies, book.seed)
        openings = (Opening(" ".join(move.uci() for move in line)) for line in lines)
        self._source: Iterator[Opening] = (each for each in openings if not why_unplayable(each))
        self._drawn: list[Opening] = []
        self._start = book.start - 1

    def size_up_to(self, wanted: int) -> int:
        self._draw(self._start + min(wanted, LINES_CHECKED))
        is_exhausted = len(self._drawn) < self._start + min(wanted, LINES_CHECKED)
        return len(self._drawn) if is_exhausted else max(wanted, len(self._drawn))

    def line(self, index: int) -> Opening:
        self._draw(self._start + index + 1)
        return self._drawn[(self._start + index) % len(self._drawn)]

    def _draw(self, count: int) -> None:
        self._drawn += islice(self._source, max(0, count - len(self._drawn)))


class _Starts960:
    def __init__(self, book: BookRef) -> None:
        self._book = book

    def size_up_to(self, wanted: int) -> int:
        return 960

    def line(self, index: int) -> Opening:
        number = shuffled((self._book.start - 1 + index) % 960, 960, self._book.seed)
        return Opening(fen=chess.Board.from_chess960_pos(number).fen(), chess960=True)


class _MadeUp:
    def __init__(self, book: BookRef) -> None:
        self._book = book

    def size_up_to(self, wanted: int) -> int:
        return wanted

    def line(self, index: int) -> Opening:
        book = self._book
        return random_line(book.seed or 0, book.start + index, book.plies or 0, book.chess960)


class OpeningPicker:
    """Draws a run's openings. Its books were checked only in part, so a broken line is replaced."""

    def __init__(self, warn: Callable[[str], None]) -> None:
        self._warn = warn
        self._books: dict[BookRef, Lines] = {}
        self.pick = lru_cache(_OPENINGS_KEPT)(self._draw)

    def _draw(self, book: BookRef, number: int) -> Opening:
        lines = self._books.get(book) or self._books.setdefault(book, lines_of(book))
        for attempt in range(100):
            # From the far end, so as not to repeat a neighbour's opening.
            index = -number - attempt + 1 if attempt else number - 1
            try:
                return lines.line(index)
            except ValueError as error:
                self._warn(f"{book.path}: {error}. Another line takes its place.")
        raise BadInputError(f"{book.path}: too many of its lines are broken")
