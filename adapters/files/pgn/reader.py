"""Splits a PGN file into games without playing their moves.

`chess.pgn` is not used for this: it passes over words that it cannot read, splits a game at a
second blank line, and knows no line numbers. python-chess still judges every move.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from attrs import define, field

from cuplog.adapters.files.text import read_lines
from cuplog.domain.errors import BadInputError
from cuplog.domain.input_limits import MAX_GAME_CHARS, MAX_GAME_LINES, MAX_TAG_CHARS

RESULTS = {
    "1-0": "1-0",
    "0-1": "0-1",
    "1/2-1/2": "1/2-1/2",
    "½-½": "1/2-1/2",
    "1/2": "1/2-1/2",
    "*": "*",
}

_ENDINGS = tuple(RESULTS)
_ONCE = ("Event", "White", "Black")
_WHOLE = {"White", "Black", "Result"}
_NO_TAGS: list[tuple[str, str]] = []
_TAG = re.compile(r'\[\s*(\w+)\s*"((?:[^"\\]|\\.)*+)"\s*\]\s*')
_CARELESS_TAG = re.compile(r'\[\s*(\w+)\s*["“](.*)["”]\s*\]$')
_EVENT_AT_END = re.compile(r'\[Event "[^"]*+"\]$')
_FIRST_MOVE = re.compile(r"1\s*\.\s*[a-hN]")
_BRACES = re.compile(r"[{};]")
_TOKEN = re.compile(r"\{[^}]*\}?|;[^\n]*|[()]|\$\d+|\d+\s*[.…]+|[^\s{();$]+")
_ANNOTATION = re.compile(r"[(;$!?]")
_COMMENT = re.compile(r"\{\{*([^}]*)\}?")
_MOVE_NUMBER = re.compile(r" [0-9]++\.+")
_NOT_MOVES = re.compile(r"\{[^}]*\}?| ")
_GLYPH = re.compile(r"[-+=/!?~±∓⩲⩱∞.…]+|e\.p\.|\d+|N|TN")


class MainLine(NamedTuple):
    """A game's moves as written, and for each the text of its comments, without braces."""

    sans: list[str]
    comments: list[str]


@define
class PgnGame:
    """A game's tags and move text, as read from a PGN file.

    `number` counts games from 1, `line` is where it starts, and `flaw` says why it is broken.

    A tag past the limit is cut as it is read, so that no pattern sees more of it.
    """

    number: int
    line: int
    tags: dict[str, str] = field(factory=dict)
    movetext: list[str] = field(factory=list)
    flaw: str | None = None
    has_cut_tag: bool = False

    @property
    def place(self) -> str:
        return place_in_file(self.number, self.line)

    def tokens(self) -> Iterator[str]:
        """Yield the main line's moves and comments (with braces), and last its result, if any."""
        depth = 0
        for found in _TOKEN.finditer("\n".join(self.movetext)):
            token = found[0]
            first = token[0]
            if first in "()":
                depth += 1 if first == "(" else -1
                if depth < 0:
                    raise ValueError('a ")" closes no variation')
            elif depth or first in "$;" or (first.isdigit() and token[-1] in ".…"):
                continue
            elif first == "{" or token in RESULTS or token == "--":
                yield token
            elif not _GLYPH.fullmatch(token):
                yield token.rstrip("!?").removesuffix("e.p.")
        if depth:
            raise ValueError("a variation is never closed")

    def sans(self) -> Iterator[str]:
        return (token for token in self.tokens() if token[:1] != "{" and token not in RESULTS)

    def main_line(self) -> MainLine:
        return _main_line_of(self.tokens())

    def quick_main_line(self) -> MainLine:
        """Return what `main_line` does, but quicker.

        It may also return words that are no moves, so play them before you trust it.
        """
        parts = _COMMENT.split(" ".join(self.movetext))
        # A brace stands in each comment's place.
        outside, comments = " { ".join(parts[::2]), parts[1::2]
        if _ANNOTATION.search(outside):
            return self.main_line()
        words = _MOVE_NUMBER.sub(" ", f" {outside}").split()
        if words and words[-1] in RESULTS:
            words.pop()
        if not comments:
            return MainLine(words, [""] * len(words))
        if len(words) == 2 * len(comments) and "{" not in words[::2]:
            return MainLine(words[::2], comments)
        texts = iter(comments)
        return _main_line_of([word + next(texts) if word == "{" else word for word in words])

    def book_text(self) -> str:
        """Return a key for games whose book moves are written alike; empty if none is marked."""
        text = " ".join(self.movetext)
        end = text.rfind("{book") + 1
        return _NOT_MOVES.sub("", text[:end]) if end else ""


def _main_line_of(tokens: Iterable[str]) -> MainLine:
    sans: list[str] = []
    comments: list[list[str]] = []
    for token in tokens:
        if token[:1] == "{":
            if comments:
                comments[-1].append(token.strip("{}"))
        elif token not in RESULTS:
            sans.append(token)
            comments.append([])
    return MainLine(sans, list(map(" ".join, comments)))


def place_in_file(number: int, line: int) -> str:
    return f"game {number} (line {line})"


def read_games(path: Path) -> Iterator[PgnGame]:
    return games_in(read_lines(path), path)


def games_in(
    lines: Iterable[tuple[int, str]], path: Path, games_before: int = 0, lines_before: int = 0
) -> Iterator[PgnGame]:
    """Yield the games in a file's stripped lines, which may begin at a later game."""
    game: PgnGame | None = None
    count, last_start = games_before, lines_before
    size = depth = 0
    in_comment = is_over = False
    for number, line in _with_joins_undone(lines):
        size += len(line)
        if size > MAX_GAME_CHARS or number - last_start > MAX_GAME_LINES:
            raise _too_long(path, game, size)
        if (first := line[0]) in "%;" and not in_comment:
            continue
        # Most lines are a further plain tag or further moves, and skip the general case.
        if game and not is_over:
            if first != "[":
                if game.tags:
                    game.movetext.append(line)
                    if in_comment or "{" in line:
                        in_comment = line[-1] != "}" and _ends_in_comment(line, in_comment)
                    is_over = not in_comment and line.endswith(_ENDINGS) and ";" not in line
                    continue
            elif not game.movetext and len(line) <= MAX_TAG_CHARS:
                tag = _plain_tag_cached(line)
                if tag and tag[0] not in game.tags:
                    game.tags[tag[0]] = tag[1]
                    continue
        tags, rest = _split_tags(line) if first == "[" else (_NO_TAGS, line)
        if in_comment and game:
            if tags and (tags[0][0] == "Event" or (tags[0][0] in game.tags and not rest)):
                game.flaw, in_comment = "a comment is never closed", False
            else:
                tags, rest = _NO_TAGS, line
        if not game or (
            _tags_start_another(game, tags[0][0])
            if tags
            else not in_comment and (is_over or (not game.tags and _is_bare(game, rest, depth)))
        ):
            if game and _has_content(game):
                yield game
                count, size, last_start = count + 1, len(line), number
            game, depth, is_over = PgnGame(count + 1, number), 0, False
        if tags:
            kept = _cut(tags) if len(line) > MAX_TAG_CHARS else tags
            game.tags.update(kept)
            game.has_cut_tag |= kept != tags
        if not rest:
            continue
        if rest[0] == "[" and not in_comment and not game.movetext:
            game.flaw = f"line {number} is not a well-formed tag"
            continue
        game.movetext.append(rest)
        if not game.tags:
            depth += rest.count("(") - rest.count(")")
        if in_comment or "{" in rest:
            in_comment = _ends_in_comment(rest, in_comment)
        is_over = not in_comment and rest.endswith(_ENDINGS) and ";" not in rest
    if game and in_comment:
        game.flaw = "a comment is never closed"
    if game and _has_content(game):
        yield game


def _with_joins_undone(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str]]:
    """Yield the lines that are not blank, splitting any in which a game begins in mid-line.

    That happens where a file without a last line end is joined to another.
    """
    for number, line in lines:
        at = line.rfind('[Event "') if '[Event "' in line else 0
        if at > 0 and line[0] not in "%;" and _EVENT_AT_END.match(line, at):
            if before := line[:at].rstrip(" \t\ufeff"):
                yield number, before
            yield number, line[at:]
        elif line:
            yield number, line


def _too_long(path: Path, game: PgnGame | None, size: int) -> BadInputError:
    is_wide = size > MAX_GAME_CHARS
    limit = f"{MAX_GAME_CHARS:,} characters" if is_wide else f"{MAX_GAME_LINES:,} lines"
    return BadInputError(f"{path}: {game.place if game else 'game 1'}: longer than {limit}")


def tags_in(line: str) -> list[tuple[str, str]]:
    """Return the names and values of the tags that a stripped line begins with."""
    return _cut(_split_tags(line)[0]) if line.startswith("[") else []


def _cut(tags: list[tuple[str, str]]) -> list[tuple[str, str]]:
    return [(name, value[:MAX_TAG_CHARS]) for name, value in tags]


def _plain_tag(line: str) -> tuple[str, str] | None:
    """Return the name and value of a line that is one tag, without escapes."""
    parts = line.split('"')
    if len(parts) == 3 and parts[2] == "]" and "\\" not in line:
        return parts[0][1:].strip(), parts[1].strip()
    return None


# Most tags come again and again.
_plain_tag_cached = lru_cache(maxsize=4096)(_plain_tag)


def _split_tags(line: str) -> tuple[list[tuple[str, str]], str]:
    if tag := _plain_tag(line):
        return [tag], ""
    tags, at = [], 0
    while found := _TAG.match(line, at):
        tags.append((found[1], re.sub(r'\\(["\\])', r"\1", found[2]).strip()))
        at = found.end()
    if not tags and (found := _CARELESS_TAG.match(line)):
        return [(found[1], found[2].strip())], ""
    return tags, line[at:]


def _tags_start_another(game: PgnGame, name: str) -> bool:
    """Return whether the tag `name` begins the next game.

    A game may have no moves. Then a tag that comes again begins the next.
    """
    if game.movetext:
        return True
    if name not in game.tags:
        return False
    # Some programs write a later tag twice, but a game begins as the one before it did.
    return name in _ONCE or (name == next(iter(game.tags)) and game.tags.keys() >= _WHOLE)


def _is_bare(game: PgnGame, line: str, depth: int) -> bool:
    """Return whether the line begins a new game in a book that has no tags or results."""
    return bool(game.movetext) and depth <= 0 and bool(_FIRST_MOVE.match(line))


def _has_content(game: PgnGame) -> bool:
    """Return whether this is a game, and not merely a comment between two games."""
    if game.tags or game.flaw:
        return True
    try:
        return any(game.sans())
    except ValueError:
        return True


def _ends_in_comment(line: str, in_comment: bool) -> bool:
    if ";" not in line:
        opening, closing = line.rfind("{"), line.rfind("}")
        return opening > closing if opening != closing else in_comment
    for mark in _BRACES.findall(line):
        if mark == ";" and not in_comment:
            break
        in_comment = mark == "{" or (in_comment and mark != "}")
    return in_comment
