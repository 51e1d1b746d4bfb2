"""Read PGN files as sources of ratings, on several cores if they are large."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from cuplog.adapters.cores import map_on_cores, usable_cores
from cuplog.adapters.files.pgn.examiner import Examiner, Remark, games_in_file, text_bytes
from cuplog.adapters.files.pgn.intake import note_guess, note_remarks
from cuplog.adapters.files.pgn.parts import Part, parts_of, whole_file
from cuplog.adapters.files.pgn.reader import games_in, place_in_file
from cuplog.adapters.files.text import Guess, lines_in
from cuplog.adapters.jobs.rating.rating_inputs import Origin, RatingInput, Source, input_of
from cuplog.projections.findings import Findings

# Below this size, one process is done about as soon as others have started.
_DIVIDED_FROM_BYTES = 30_000_000
# Names and repeats are settled in one process, which cannot keep up with more than these.
_MOST_PROCESSES = 3

# A guessed encoding; or a game's line, the remarks on it, and the game unless it is dropped.
_Entry = Guess | tuple[int, list[Remark], RatingInput | None]


class _ExaminedPart(NamedTuple):
    entries: list[_Entry]
    is_last: bool


class PgnSources:
    """Reads files ahead of their use. Take each `source` to its end, in the files' order.

    With `marks_text`, a game's mark is its move text, which serves within one file alone.
    """

    def __init__(self, paths: Sequence[Path], marks_text: bool = False) -> None:
        self._size_bytes, self._marks_text = text_bytes(paths), marks_text
        self._examiner = _examiner(self._size_bytes)
        self._parts = self._read(paths)

    def source(self, path: Path, findings: Findings) -> Source:
        """Return the next file as a source. What is wrong with a game goes to the findings."""
        return Source(path, Origin.PGN, self._games(path, findings))

    def close(self) -> None:
        self._parts.close()

    def _read(self, paths: Sequence[Path]) -> Generator[Part | _ExaminedPart, None, None]:
        """Yield the files' parts. Those that other processes can take are examined already."""
        is_large = self._size_bytes >= _DIVIDED_FROM_BYTES
        processes = min(usable_cores(), _MOST_PROCESSES) if is_large else 1
        if processes == 1:
            yield from map(whole_file, paths)
            return
        examine = partial(_examined_part, size_bytes=self._size_bytes, marks_text=self._marks_text)
        parts = (part for path in paths for part in parts_of(path))
        for are_short, run in groupby(parts, lambda part: part.is_short):
            if are_short:
                yield from map_on_cores(examine, run, processes)
            else:
                yield from run

    def _games(self, path: Path, findings: Findings) -> Iterator[tuple[str, RatingInput]]:
        number = 0
        for part in self._parts:
            entries: Iterable[_Entry]
            if isinstance(part, Part):
                entries = _entries(part, self._examiner, self._marks_text, games_before=number)
            else:
                entries = part.entries
            for entry in entries:
                if isinstance(entry, Guess):
                    note_guess(findings, path, entry)
                    continue
                line, remarks, game = entry
                number += 1
                place = place_in_file(number, line)
                if remarks:
                    note_remarks(findings, f"{path}: {place}", remarks)
                if game:
                    yield place, game
            if part.is_last:
                return


def _examiner(size_bytes: int) -> Examiner:
    examiner = Examiner(drop_open=True)
    examiner.expect(size_bytes)
    return examiner


def _examined_part(part: Part, size_bytes: int, marks_text: bool) -> _ExaminedPart:
    return _ExaminedPart(list(_entries(part, _examiner(size_bytes), marks_text)), part.is_last)


def _entries(
    part: Part, examiner: Examiner, marks_text: bool, games_before: int = 0
) -> Iterator[_Entry]:
    guesses: list[Guess] = []
    path, lines = part.path, lines_in(part.blocks, guesses.append)
    if part.first_line == 1:
        games = games_in_file(lines, path)
    else:
        games = games_in(lines, path, games_before, part.first_line - 1)
    for pgn in games:
        if guesses:
            yield from guesses
            guesses.clear()
        game, remarks = examiner.examine(pgn, path)
        yield pgn.line, remarks, input_of(game, marks_text) if game else None
    yield from guesses
