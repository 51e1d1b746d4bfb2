"""Cut a PGN file into parts that can be read apart, each to the games that the whole has there."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from cuplog.adapters.files.text import Block, read_blocks
from cuplog.domain.input_limits import MAX_GAME_LINES

_PART_CHARS = 2**19
# No limit on a game can be passed in fewer, so a short part raises no error about a game's number.
_MOST_PART_CHARS = MAX_GAME_LINES
# An Event tag after a line of moves begins a game, even if a comment was left open.
_GAME_START = re.compile(
    r"^[ \t]*+[^\s\[%;\ufeff\x1a].*+\n"  # the line of moves
    r"(?:[ \t]*+\n)*+"
    r'(?=\[Event "[^"\\\n]*"\][ \t]*\n)',
    re.MULTILINE,
)


class Part(NamedTuple):
    """Whole games of a file. If it `is_short`, its blocks are a list; else they are yet unread."""

    path: Path
    blocks: Iterable[Block]
    first_line: int
    is_short: bool
    is_last: bool


def whole_file(path: Path) -> Part:
    return Part(path, read_blocks(path), first_line=1, is_short=False, is_last=True)


def parts_of(path: Path) -> Iterator[Part]:
    """Yield a file in short parts. Where no game surely begins for long, the rest is one part."""
    blocks, taken, chars, first_line = read_blocks(path), list[Block](), 0, 1
    for block in blocks:
        chars += len(block.text) + 1
        if chars > _MOST_PART_CHARS:
            rest = chain(taken, [block], blocks)
            yield Part(path, rest, first_line, is_short=False, is_last=True)
            return
        if chars < _PART_CHARS or not (found := _GAME_START.search(block.text)):
            taken.append(block)
            continue
        before, after = block.text[: found.end() - 1], block.text[found.end() :]
        taken.append(block._replace(text=before))
        yield Part(path, taken, first_line, is_short=True, is_last=False)
        first_line = block.first_line + before.count("\n") + 1
        taken, chars = [Block(first_line, after)], len(after) + 1
    yield Part(path, taken, first_line, is_short=True, is_last=True)
