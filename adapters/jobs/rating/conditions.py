"""Under what conditions a game was played: its variant and its time control."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from cuplog.adapters.files.pgn.positions import is_chess960
from cuplog.domain.game.search_limits import Limits, TimeControl
from cuplog.domain.input_limits import MAX_NAME_CHARS
from cuplog.projections.results.games import Game

UNKNOWN = "unknown"
# In PGN a colon parts the periods of a game, and in a cup file minutes from seconds.
_HAS_PERIODS = re.compile(r":(?!\d\d(?![\d/]))")
_LIMIT = re.compile(
    r"(?P<seconds>\d{1,7}(?:\.\d{1,3})?)(?:/move| s a move)"
    r"|(?P<nodes>\d{1,18}) nodes|depth (?P<depth>\d{1,3})"
)
_CASTLING_BY_FILE = re.compile(r"\s[wb]\s+[KQkq]*[A-Ha-h]")


class Conditions(NamedTuple):
    """A game's variant and limits. `time_control` is White's, in words. At odds, Black's differ."""

    is_chess960: bool = False
    time_control: str = UNKNOWN
    is_at_odds: bool = False


def conditions_of(game: Game) -> Conditions:
    white, black = game.start.white.limits, game.start.black.limits
    return Conditions(game.start.opening.chess960, str(white), white != black)


def conditions_in(tags: Mapping[str, str]) -> Conditions:
    """Return the conditions that a game's tags show.

    Castling rights that name the rooks' files show Chess960 where no tag says so.
    """
    tag = tags.get
    fen, both = tag("FEN"), tag("TimeControl", "")
    is_shuffled = bool(fen and _CASTLING_BY_FILE.search(fen))
    white, black = tag("WhiteTimeControl", both), tag("BlackTimeControl", both)
    return _conditions(tag("Variant", ""), is_shuffled, white, black)


@lru_cache(maxsize=256)
def _conditions(variant: str, is_shuffled: bool, white: str, black: str) -> Conditions:
    white, black = time_control_text(white), time_control_text(black)
    return Conditions(is_shuffled or is_chess960(variant), white, white != black)


@lru_cache(maxsize=256)
def time_control_text(text: str) -> str:
    """Return one spelling for each time control, so that "60+0", "60" and "1:00" are the same."""
    text = " ".join(text[:MAX_NAME_CHARS].split())
    return UNKNOWN if text in ("", "?", "-") else str(limits_in(text) or text)


def limits_in(text: str) -> Limits | None:
    """Read limits as `str` or a PGN tag writes them. Return None if no cup file could give them."""
    control = move_time_ms = nodes = depth = None
    with suppress(ValueError):
        for part in text.split(", "):
            found = _LIMIT.fullmatch(part)
            if not found and _HAS_PERIODS.search(part):
                return None
            if not found:
                control = TimeControl.parse(part)
            elif found["seconds"]:
                move_time_ms = round(1000 * float(found["seconds"]))
            elif found["nodes"]:
                nodes = int(found["nodes"])
            else:
                depth = int(found["depth"])
        return Limits(control, move_time_ms, nodes, depth)
    return None
