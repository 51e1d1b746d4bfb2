"""What one record says of a game: where it stands, and what it holds."""

import re
from collections.abc import Hashable, Iterable, Mapping
from enum import IntEnum
from hashlib import blake2b
from typing import NamedTuple

from cuplog.domain.memo import memoized

# A site or a test has one address for all its games.
_GAME_URL = re.compile(r"lichess\.org/\w{8}$|/broadcast(/[^/]+){4}$|chess\.com/.*game.*/\d+$")
_NOT_DIGITS = re.compile(r"[^0-9]")
_CUP_TAGS = ("CupRound", "CupMatch", "CupStage", "CupGame")
# Games whose marks are shorter, at some 15 plies, may be alike by chance or be cut short.
_LEAST_TELLING_MARK = 30
_UNKNOWN = ("", "?", "-")


class Authority(IntEnum):
    """Where a record comes from."""

    FILE = 0
    IMPORTED = 1
    # A user has set its result with `correct`.
    CORRECTED = 2
    PLAYED = 3


class Place(NamedTuple):
    """Where a game stands. All but `attempt` and the flags are hashes, and 0 if it is not known.

    `start` is of its start time and round or, if it `is_exact`, of an address that no other game
    has. `round` is of its event, date and round, and `slot` of its log's id and its label there.
    `attempt` orders the games of one slot. It is the digits of the start time, as a match that is
    played again numbers its attempts from 1 again.
    """

    start: int
    is_exact: bool
    round: int
    has_round: bool
    board: int
    is_of_people: bool
    slot: int
    attempt: int

    @property
    def is_known(self) -> bool:
        return bool(self.start or self.has_round)


class GameKeys(NamedTuple):
    """The keys by which duplicates of a game are found.

    `players` are keys of White and Black, and `moves` is equal for equal moves, or None.

    `mark` has the squares that the moves go to, by which a cut game is known from the whole one.
    """

    place: Place
    players: tuple[Hashable, Hashable]
    result: Hashable = None
    moves: Hashable = None
    mark: str = ""
    authority: Authority = Authority.FILE


def uci_mark(moves: Iterable[str]) -> str:
    """Return their squares, but for the back ranks, as notations differ on where castling goes."""
    return "".join(map(_marked_square, moves))


@memoized
def _marked_square(move: str) -> str:
    return "" if move[3:4] in "18" else move[2:4]


def moves_key(fen: str | None, mark: str) -> int:
    """Return a number that is equal for equal games in every process, or 0 for a short game."""
    if len(mark) < _LEAST_TELLING_MARK:
        return 0
    text = f"{(fen or '').partition(' ')[0]} {mark}"
    return int.from_bytes(blake2b(ascii(text).encode(), digest_size=7).digest())


def place_of(tags: Mapping[str, str]) -> Place:
    tag = tags.get
    event, date, label = tag("Event", ""), tag("Date", "?"), tag("Round", "")
    slot = attempt = 0
    if is_own := "CupGame" in tags:
        label = " ".join([tag(name, "") for name in _CUP_TAGS])
        time = _NOT_DIGITS.sub("", tag("GameStartTime", ""))
        if tag("CupLog") and 0 < len(time) < 19:
            slot, attempt = hash((tag("CupLog"), label)), int(time)
    site, start, is_exact = tag("Site", ""), 0, False
    if url := tag("GameURL") or ("/" in site and _GAME_URL.search(site[-200:]) and site):
        start, is_exact = hash(url), True
    # Quick games begin within one second, so the round must agree too.
    elif time := tag("GameStartTime", ""):
        start, is_exact = hash((time, label)), is_own
    elif (time := tag("UTCTime") or tag("Time", "")) and "?" not in time:
        start = hash((tag("UTCDate") or date, time, label))
    round_key = hash((event, label, "" if date[:1] == "?" else date))
    has_round = label not in _UNKNOWN and event not in _UNKNOWN
    board = hash(tag("Board", ""))
    is_of_people = "Board" in tags or "WhiteFideId" in tags
    return Place(start, is_exact, round_key, has_round, board, is_of_people, slot, attempt)


def place_in_broadcast(tags: Mapping[str, str]) -> Place:
    """Return a place by the round's number alone, as a broadcast may change all else."""
    round_key = hash(("round", tags.get("Round", "").split(".")[0]))
    return Place(0, False, round_key, True, 0, True, 0, 0)
