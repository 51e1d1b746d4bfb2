"""Text files as people save them: any usual encoding, any line ending."""

import io
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple, TextIO

from cuplog.adapters.files.archives import damage_as_os_error, members
from cuplog.adapters.files.encoding import decoded, decoded_with_guess, encoding_of, named_encoding
from cuplog.adapters.files.inputs import open_input
from cuplog.adapters.files.packing import is_packed_name
from cuplog.domain.errors import BadInputError
from cuplog.domain.input_limits import MAX_BLANK_CHARS, MAX_LINE_CHARS

_BLOCK_CHARS = 2**15
# Joined files leave byte-order marks and DOS end-of-file marks in the middle.
_BLANKS = " \t\n\f\v\ufeff\x1a"
_WIDE = ("utf-16", "utf-16-le", "utf-16-be", "utf-32")


class Guess(NamedTuple):
    """A line whose encoding was guessed."""

    encoding: str
    number: int
    line: str


class Block(NamedTuple):
    """Whole lines of a file, without the last one's line end."""

    first_line: int
    text: str
    guesses: Sequence[Guess] = ()


def _recoded(line: str) -> str:
    return line if line.isascii() else decoded(line.encode(errors="surrogateescape"))


def _as_text(raw: io.BufferedReader) -> TextIO:
    """Wrap a binary file as text. What is read from it has yet to be `_recoded`."""
    start = raw.peek(256)[:256]
    if b"\0" in start:
        return io.TextIOWrapper(raw, encoding_of(start, *_WIDE), "replace")
    return io.TextIOWrapper(raw, "utf-8-sig", "surrogateescape")


def is_plain(start: bytes) -> bool:
    """Whether such a file is unpacked, in an encoding like ASCII, with usual line ends."""
    is_packed = start.startswith((b"PK", b"\x1f\x8b", b"\x28\xb5", b"BZh"))
    return not is_packed and b"\0" not in start and (b"\n" in start or b"\r" not in start)


@contextmanager
def failures_named(path: Path) -> Iterator[None]:
    """Turn any failure to read the file into a BadInputError that names it."""
    try:
        with damage_as_os_error():
            yield
    except FileNotFoundError:
        raise BadInputError(f"{path}: there is no such file") from None
    except UnicodeError as error:
        is_named = named_encoding.get()
        fault = f"not in the encoding that was named: {error}" if is_named else "not a text file"
        raise BadInputError(f"{path}: {fault}") from error
    except OSError as error:
        cause = "it is a folder" if path.is_dir() else error.strerror or error
        raise BadInputError(f"{path}: cannot be read: {cause}") from error


def read_text(path: Path, max_chars: int) -> str:
    with failures_named(path), open_input(path) as raw:
        unpacked = members(raw) if is_packed_name(path) else iter([raw])
        text = "".join(_as_text(file).read(max_chars + 1) for file in islice(unpacked, 1))
    if "\0" in text:
        raise BadInputError(f"{path}: not a text file")
    if len(text) > max_chars:
        raise BadInputError(f"{path}: longer than the limit of {max_chars:,} characters")
    return "\n".join(map(_recoded, text.split("\n"))).rstrip("\x1a")


def read_lines(path: Path) -> Generator[tuple[int, str], None, None]:
    """Yield each line's number and stripped text, in bounded memory. The file may be compressed."""
    with closing(read_blocks(path)) as blocks:
        yield from lines_in(blocks)


def read_blocks(path: Path) -> Generator[Block, None, None]:
    """Yield a file's decoded text in blocks, as most blocks need no look at any one line."""
    number = blank = 0
    with failures_named(path), open_input(path) as raw:
        for file in map(_as_text, members(raw)):
            while whole := file.read(_BLOCK_CHARS) + file.readline(MAX_LINE_CHARS):
                text = whole.removesuffix("\n")
                first_line, number = number + 1, number + text.count("\n") + 1
                blank = 0 if whole.strip(_BLANKS) else blank + len(whole)
                _check_block(whole, blank, path, first_line)
                block = Block(first_line, text)
                yield block if text.isascii() else _block_recoded(block)


def lines_in(
    blocks: Iterable[Block], on_guess: Callable[[Guess], None] = lambda _: None
) -> Iterator[tuple[int, str]]:
    """Return each line's number and stripped text. `on_guess` is told as a block is reached."""

    def lines_of(block: Block) -> Iterator[tuple[int, str]]:
        for guess in block.guesses:
            on_guess(guess)
        return enumerate([line.strip(_BLANKS) for line in block.text.split("\n")], block.first_line)

    return chain.from_iterable(map(lines_of, blocks))


def _check_block(whole: str, blank: int, path: Path, first_line: int) -> None:
    def place(index: int) -> str:
        number = first_line + whole.count("\n", 0, index)
        return f"{path}: line {number}"

    if "\0" in whole:
        raise BadInputError(place(whole.index("\0")) + ": not a text file")
    last_start = whole.rfind("\n", 0, -1) + 1
    if len(whole) - last_start >= MAX_LINE_CHARS:
        limit = f"the limit of {MAX_LINE_CHARS:,} characters"
        raise BadInputError(f"{place(last_start)}: longer than {limit}")
    if blank > MAX_BLANK_CHARS:
        limit = f"the limit of {MAX_BLANK_CHARS:,} characters"
        raise BadInputError(f"{place(last_start)}: blank for more than {limit}")


def _block_recoded(block: Block) -> Block:
    lines, guesses = block.text.split("\n"), []
    for index, line in enumerate(lines):
        if not line.isascii():
            text, encoding = decoded_with_guess(line.encode(errors="surrogateescape"))
            if encoding:
                guesses.append(Guess(encoding, block.first_line + index, text.strip()))
            lines[index] = text.replace("\xa0", " ")
    return Block(block.first_line, "\n".join(lines), guesses)
