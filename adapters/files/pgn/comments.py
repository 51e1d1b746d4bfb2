"""What the comments of a game say of its moves: book marks, scores, depths, times and nodes.

There are three families of forms: `+0.29/23 11s` with its relatives, `key=value` lists, and
`[%name value]` commands. docs/games-from-elsewhere.md says who writes which.

A game's comments are read together, as one text with a line for each move. Scores, depths and times
recur, so their readers are cached.
"""

import re
from collections.abc import Sequence
from enum import Enum, auto
from itertools import compress, pairwise
from operator import add

from attrs import frozen

from cuplog.domain.game.record import GameRecord, column_of
from cuplog.domain.memo import memoized

# ChessBase gives a mate as this, less the plies to it.
_MATE_CP = 32767
# Arena writes M500 where it knows no distance.
_LONGEST_MATE = 400
# Two engines seldom disagree on who is ahead by this much, and hardly ever this often.
_CLEAR_CP = 100
_CLEAR_PAIRS = 4

# Optional parts are written (?:...|), which `re` matches faster than (?:...)?.
_NUMBER = r"\d{1,9}(?:[.,]\d{1,9}|)"
_SCORE = r"[-+]?(?:\d{1,6}(?:[.,]\d{1,9}|)|[M#][-+]?\d{1,4})"
_CLOCK = r"\d{1,4}(?::\d\d?){1,2}(?:\.\d{1,9})?"
_TIME = rf"(?:{_NUMBER}(?: ?m?s\b|)|{_CLOCK})"
_EXPECTED_LINE = r"\([^()\n]*\) ?"
_SLASHED = (
    rf"(?P<score>{_SCORE})/(?P<depth>\d{{1,4}})(?:/(?P<visited>\d{{1,15}})|)"
    rf"(?: (?P<time>{_TIME})(?: (?P<nodes>\d{{1,15}})|)|)(?![^\s,;(])"
)
_TIME_ALONE = rf"(?P<time_alone>{_NUMBER}m?s\b|{_CLOCK}$)"
_SCORE_ALONE = r"(?P<score_alone>[-+]?(?:[M#]-?\d{1,3}|\d{1,3}\.\d\d)$)"
# It matches each line once, whether that begins with one of these forms or not.
_BEGINNING = re.compile(
    rf"(?:(?P<line>{_EXPECTED_LINE}|)(?:{_SLASHED}|{_TIME_ALONE})|{_SCORE_ALONE}|).*\n",
    re.MULTILINE,
)
_IS_SCORE, _IS_TIME = re.compile(_SCORE), re.compile(_TIME)
# It looks back for the key, as a search for "=" is several times as fast as one for the keys.
_PAIR = re.compile(r"=(?:(?<=\b(d|n)=)|(?<=\b(sd|mt|tl|wv|ev)=))([^,]*)")
_COMMAND = re.compile(r"\[ ?%(eval|clk|emt) ([^\[\]]*)\]")
_EVAL = re.compile(r"([-+]?#[-+]?\d{1,4}|[-+]?\d{1,6}(?:\.\d{1,9})?)(?:,(\d{1,4}))?")
_LOOKS_LIKE_ONE = re.compile(
    r"(?:\d[.,]\d\d?|[M#]-?\d{1,3})[/|]\d|(?<![\w.])[-+]\d{1,3}[.,]\d\d\b|\d:[-+]?\d+\.\d\d"
    r"|\b(?:eval|score|depth|cp)\s?[=: ]\s?[-+]?\d|^[-+]\d+/\d",
    re.IGNORECASE,
)
# Banksia marks only the last move of the book.
END_OF_BOOK = "End of opening"
_BOOK = re.compile(r"\n(?:book|\(?Book(?: move)?\)?(?:$|[,;])|B(?:/0)?(?: \d+s?)?$)", re.MULTILINE)
# CCRL and ChessBase give the moves of the book as searches that found nothing.
_NO_SEARCH = re.compile(r"\+0\.00/1 0s$|\[%eval 0,0\]")


class _Mates(Enum):
    """What the number in a mate score counts."""

    PLIES = auto()
    MOVES = auto()
    # From the position after the move, and so without it.
    MOVES_AFTER = auto()


class _Form:
    """How a form's scores are meant.

    `side_is_sure` is set where the form leaves no doubt whose side they are from.
    """

    def __init__(
        self, mates: _Mates, *, is_whites: bool = False, side_is_sure: bool = False
    ) -> None:
        self.mates, self.is_whites, self.side_is_sure = mates, is_whites, side_is_sure


_PLAIN = _Form(_Mates.PLIES)
_OF_A_GUI = _Form(_Mates.MOVES)
_SURELY_MOVERS = _Form(_Mates.PLIES, side_is_sure=True)
_SURELY_WHITES = _Form(_Mates.PLIES, is_whites=True, side_is_sure=True)
_CHESSBASE = _Form(_Mates.PLIES, is_whites=True)
_ANALYSIS = _Form(_Mates.MOVES_AFTER, is_whites=True, side_is_sure=True)


@frozen
class Notes:
    """The values read from all comments of a game.

    `record` has the columns for the moves after the `book` plies, and no moves. `unread` are the
    comments that look like evaluations but have no known form. `side_is_guessed` is set if the
    scores are plainly from another side than their form has it.
    """

    book: int
    record: GameRecord
    unread: tuple[str, ...]
    side_is_guessed: bool


def begins_with_book(movetext: str) -> bool:
    first = movetext.partition("{")[2].partition("}")[0].strip()
    return bool(first and (_last_book_mark([first]) or _NO_SEARCH.match(first)))


def book_plies(comments: Sequence[str]) -> int:
    """Return the number of book plies. `comments` has one text for each move, without braces."""
    return _book_plies(_with_single_spaces(comments))


def notes_of(comments: Sequence[str], white_starts: bool = True) -> Notes:
    """Read a game's comments.

    Scores come out as the mover's, and mates in moves, this one included.
    """
    texts = _with_single_spaces(comments)
    book = _book_plies(texts)
    if book == len(texts):
        return Notes(book, GameRecord(), (), side_is_guessed=False)
    columns = _Columns(texts[book:])
    blacks_plies = range((book + white_starts) % 2, len(texts) - book, 2)
    side_is_guessed = columns.turn_to_movers(blacks_plies)
    unread = tuple(texts[book + ply] for ply in sorted(columns.unread))
    return Notes(book, columns.record(), unread, side_is_guessed)


def _with_single_spaces(comments: Sequence[str]) -> Sequence[str]:
    """Return the comments stripped, and with one space for each run of white space."""
    whole = f" {' '.join(filter(None, comments))} "
    if whole.isprintable() and "  " not in whole:
        return comments
    return [" ".join(text.split()) for text in comments]


def _book_plies(texts: Sequence[str]) -> int:
    unsearched = next((at for at, text in enumerate(texts) if not _NO_SEARCH.match(text)), 0)
    return max(unsearched, _last_book_mark(texts))


def _last_book_mark(texts: Sequence[str]) -> int:
    """Return the number, from 1, of the last comment that marks a book move; or 0."""
    lines = "\n" + "\n".join(texts)
    last = max([lines.rfind(END_OF_BOOK), *map(re.Match.start, _BOOK.finditer(lines))])
    return lines.count("\n", 0, last + 1)


class _Columns:
    """The values in some comments, with one place a comment in each column.

    `unread` has the places of those that look like evaluations but have no known form.
    """

    def __init__(self, texts: Sequence[str]) -> None:
        nothing: list[int | None] = [None] * len(texts)
        self.unread: set[int] = set()
        self._mate, self._seldepth, self._clock_ms = nothing.copy(), nothing.copy(), nothing.copy()
        # By place, what each mate counts.
        self._mates: dict[int, _Mates] = {}
        whole = "\n".join(texts)
        has_commands = "%" in whole
        words = [_COMMAND.sub("", text).strip() for text in texts] if has_commands else texts
        without_cp = self._read_beginnings(words)
        if "=" in whole:
            for ply, text in enumerate(words):
                self._read_pairs(ply, text)
        if has_commands:
            for ply, text in enumerate(texts):
                self._read_commands(ply, text)
        for ply in without_cp:
            if words[ply] and not self._has_score(ply) and _LOOKS_LIKE_ONE.search(words[ply]):
                self.unread.add(ply)

    def turn_to_movers(self, blacks_plies: range) -> bool:
        """Make all scores the mover's, and return whether that took a guess."""
        forms = set(self._forms)
        if any(form.is_whites for form in forms):
            self._turn([ply for ply in blacks_plies if self._forms[ply].is_whites])
        is_sure = all(form.side_is_sure for form in forms)
        if is_guessed := not is_sure and self._are_from_the_other_side():
            self._turn(blacks_plies)
        return is_guessed

    def record(self) -> GameRecord:
        return GameRecord(
            time_ms=column_of(tuple(self._time_ms)),
            clock_ms=column_of(tuple(self._clock_ms)),
            score_cp=column_of(tuple(self._cp)),
            mate=column_of(tuple(self._moves_to_mate())),
            depth=column_of(tuple(self._depth)),
            seldepth=column_of(tuple(self._seldepth)),
            nodes=column_of(tuple(self._nodes)),
        )

    def _read_beginnings(self, words: Sequence[str]) -> list[int]:
        """Read the score, depth, time and nodes that the comments begin with.

        Returns the places of those that do not begin with a score in pawns.
        """
        found = _BEGINNING.findall("\n".join(words) + "\n")
        lines, scores, depths, visited, times, nodes, lone_times, lone_scores = zip(
            *found, strict=True
        )
        self._forms = list(map(_form_by_time, times))
        if any(lines):
            for ply, (line, time) in enumerate(zip(lines, times, strict=True)):
                if line and not time:
                    self._forms[ply] = _OF_A_GUI
        scores, times = _either(scores, lone_scores), _either(times, lone_times)
        self._cp = list(map(_centipawns, scores))
        self._depth = list(map(_depth, depths))
        self._time_ms = list(map(_known_milliseconds, times))
        self._nodes: list[int | None] = [None] * len(words)
        if any(visited) or any(nodes):
            for ply, (after_depth, after_time) in enumerate(zip(visited, nodes, strict=True)):
                self._nodes[ply] = _count(after_depth or after_time)
                # Only Banksia's GUI gives bare nodes, and its times are milliseconds.
                if after_time:
                    self._time_ms[ply] = _milliseconds(times[ply], bare_ms=1)
        without_cp = [ply for ply, cp in enumerate(self._cp) if cp is None]
        for ply in without_cp:
            if scores[ply]:
                self._read_score(ply, scores[ply], self._forms[ply])
        return without_cp

    def _read_pairs(self, ply: int, words: str) -> None:
        # An engine's own words follow "line=", and may hold anything.
        for short_key, long_key, text in _PAIR.findall(words.partition("line=")[0]):
            value = text.strip()
            match short_key or long_key:
                case "d":
                    self._depth[ply] = _depth(value)
                case "sd":
                    self._seldepth[ply] = _depth(value)
                case "n":
                    self._nodes[ply] = _count(value)
                case "mt":
                    self._time_ms[ply] = _milliseconds(value, bare_ms=1)
                case "tl":
                    self._clock_ms[ply] = _milliseconds(value, bare_ms=1)
                case key if value and not self._forms[ply].is_whites:
                    self._read_score(ply, value, _SURELY_WHITES if key == "wv" else _SURELY_MOVERS)

    def _read_commands(self, ply: int, text: str) -> None:
        for name, spaced in _COMMAND.findall(text):
            value = spaced.replace(" ", "")
            if name == "eval":
                if not self._has_score(ply):
                    self._read_eval(ply, value)
            elif (time_ms := _known_milliseconds(value)) is None:
                self.unread.add(ply)
            elif name == "clk":
                self._clock_ms[ply] = time_ms
            else:
                self._time_ms[ply] = time_ms

    def _read_eval(self, ply: int, value: str) -> None:
        if not (found := _EVAL.fullmatch(value)):
            self.unread.add(ply)
            return
        score, depth = found.groups("")
        if value == "0,0":
            return
        self._depth[ply] = _depth(depth)
        if "#" in score or "." in score or not depth:
            self._read_score(ply, score, _ANALYSIS)
            return
        self._forms[ply] = _CHESSBASE
        if 0 < (plies := _MATE_CP - abs(int(score))) <= _LONGEST_MATE:
            self._mate[ply], self._mates[ply] = plies if int(score) > 0 else -plies, _Mates.PLIES
        else:
            self._cp[ply] = int(score)

    def _read_score(self, ply: int, text: str, form: _Form) -> None:
        """Read a score in pawns, or a mate, in place of any that was read before."""
        self._cp[ply], self._mate[ply], self._forms[ply] = _centipawns(text), None, form
        if self._cp[ply] is not None:
            return
        if not _IS_SCORE.fullmatch(text) or (distance := int(text.lstrip("+-M#"))) > _LONGEST_MATE:
            self.unread.add(ply)
            return
        self._mate[ply] = -distance if "-" in text else distance
        is_in_moves = "#" in text and form.mates is _Mates.PLIES
        self._mates[ply] = _Mates.MOVES if is_in_moves else form.mates

    def _has_score(self, ply: int) -> bool:
        return self._cp[ply] is not None or self._mate[ply] is not None

    def _turn(self, plies: Sequence[int]) -> None:
        for ply in plies:
            cp, mate = self._cp[ply], self._mate[ply]
            self._cp[ply], self._mate[ply] = cp and -cp, mate and -mate

    def _are_from_the_other_side(self) -> bool:
        """Return whether the scores are plainly from another side than their form has it.

        Several programs let the user choose the side, and do not write the choice down.
        """
        scores = [
            cp or _CLEAR_CP * (mate or 0) for cp, mate in zip(self._cp, self._mate, strict=True)
        ]
        if all(form.side_is_sure for form in compress(self._forms, scores)):
            return False
        alike = [
            (one > 0) == (other > 0)
            for one, other in pairwise(scores)
            if abs(one) >= _CLEAR_CP and abs(other) >= _CLEAR_CP
        ]
        return len(alike) >= _CLEAR_PAIRS and sum(alike) >= 0.9 * len(alike)

    def _moves_to_mate(self) -> list[int | None]:
        found = {ply: mate for ply in self._mates if (mate := self._mate[ply]) is not None}
        # In plies, the mover's own mates are odd and its opponent's even.
        may_be_plies = all(mate % 2 == (mate > 0) for mate in found.values() if mate)
        moves = self._mate.copy()
        for ply, mate in found.items():
            form = self._forms[ply]
            # TCEC's mates are plies, though some engines' break the rule of odd and even.
            is_trusted = may_be_plies or form.side_is_sure or form.is_whites
            if self._mates[ply] is _Mates.MOVES_AFTER:
                moves[ply] = mate + (mate >= 0)
            elif self._mates[ply] is _Mates.PLIES and is_trusted:
                moves[ply] = (mate + (mate > 0)) // 2
        return moves


def _either(texts: tuple[str, ...], others: tuple[str, ...]) -> tuple[str, ...]:
    """Join two columns of which at most one has a text in each place."""
    return tuple(map(add, texts, others)) if any(others) else texts


@memoized
def _form_by_time(time: str) -> _Form:
    """Return the form of a score that a slash follows, by how its time is written."""
    if not time.endswith("s"):
        return _OF_A_GUI if time else _PLAIN
    # fastchess and cuplog write times so, and never White's scores.
    return _SURELY_MOVERS if time[-5:-4] == "." else _PLAIN


@memoized
def _centipawns(text: str) -> int | None:
    """Return a score that is written in pawns, or None for a mate or any other text."""
    if "M" in text or "#" in text or not _IS_SCORE.fullmatch(text):
        return None
    return round(100 * float(text.replace(",", ".")))


def _count(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) <= 15 else None


def _milliseconds(text: str, bare_ms: int = 1000) -> int | None:
    """Return a time in milliseconds, or None. `bare_ms` is the unit of a number that names none."""
    if not _IS_TIME.fullmatch(text):
        return None
    if ":" in text:
        parts = reversed(text.split(":"))
        return round(1000 * sum(float(part) * 60.0**at for at, part in enumerate(parts)))
    unit = 1 if text.endswith("ms") else 1000 if text.endswith("s") else bare_ms
    return round(unit * float(text.rstrip(" ms").replace(",", ".")))


_depth, _known_milliseconds = memoized(_count), memoized(_milliseconds)
