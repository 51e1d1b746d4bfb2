"""The books from which an audit draws a log's openings again."""

import os
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve

from cuplog.adapters.files.volumes import names_a_share
from cuplog.domain.rules.definition import BookRef


class BooksAtHand:
    """Finds a log's books by hash: among the `given` files, or else where the log had them."""

    def __init__(self, given: Sequence[Path] = ()) -> None:
        self._given = {_sha256_of(path): path for path in given}
        self._located: dict[BookRef, BookRef | None] = {}

    def locate(self, book: BookRef) -> BookRef | None:
        """Return the book with the path at which it is now, or None if its file is not found."""
        if book not in self._located:
            self._located[book] = self._find(book)
        return self._located[book]

    def _find(self, book: BookRef) -> BookRef | None:
        if not book.path:
            return book
        if path := self._given.get(book.sha256):
            return evolve(book, path=str(path))
        if names_a_share(book.path) or not _is_readable(book.path):
            return None
        return book if _sha256_of(Path(book.path)) == book.sha256 else None


def _is_readable(path: str) -> bool:
    return os.path.isfile(path) and os.access(path, os.R_OK)


def _sha256_of(path: Path) -> str:
    from cuplog.adapters.files.books.index import sha256_of

    return sha256_of(path)
