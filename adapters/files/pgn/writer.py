"""Games as PGN, with cutechess-cli's tags and comments."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain, zip_longest

import chess
from attrs import evolve, frozen

from cuplog.adapters.files.pgn.reader import tags_in
from cuplog.domain.formats.schedule import serial_number
from cuplog.domain.game.adjudication import Dialect
from cuplog.domain.game.ids import GameId
from cuplog.domain.game.outcome import Termination
from cuplog.domain.game.quick_board import QuickBoard
from cuplog.domain.game.record import BOOK_REMARK, Fault, GameRecord, filled, value_at
from cuplog.domain.game.search_limits import Limits, seconds_text
from cuplog.domain.game.terms import Opening
from cuplog.domain.memo import memoized
from cuplog.domain.placeholders import without_placeholders
from cuplog.domain.rules.definition import Definition
from cuplog.projections.results.games import Game, reason_for
from cuplog.projections.results.recorded_game import RecordedGame

_LINE_CHARS = 79
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\\"]')
_TERMINATIONS = {
    Termination.RESIGN_RULE: "adjudication",
    Termination.DRAW_RULE: "adjudication",
    Termination.MOVE_CAP: "adjudication",
    Termination.TABLEBASE: "adjudication",
    Termination.RULING: "adjudication",
    Termination.FALSE_CLAIM: "rules infraction",
    Termination.TIME_FORFEIT: "time forfeit",
    Termination.ILLEGAL_MOVE: "illegal move",
    Termination.CRASH: "abandoned",
    Termination.STALL: "stalled connection",
    Termination.FORFEIT: "unplayed",
    Termination.VOID: "unplayed",
}


@frozen
class PgnStyle:
    """The options for writing PGN.

    `columns` adds `timeleft`, `nodes` or `seldepth` to comments; `is_minimal` drops comments.

    A `dialect` other than cuplog's numbers rounds, and names endings, as that program does.
    """

    site: str = "?"
    notation: str = "san"
    columns: tuple[str, ...] = ()
    is_minimal: bool = False
    dialect: Dialect = Dialect.CUPLOG


PLAIN = PgnStyle()


@frozen
class PgnParts:
    """A game's tags, moves and comments, ready to be written as PGN.

    `moves` include the opening's. A game without any has `remark` in their place.
    `usual_comments` are its `comments` without further notes and the reason.
    """

    tags: dict[str, object]
    opening: Opening
    moves: list[str]
    comments: list[str]
    usual_comments: list[str]
    result: str
    remark: str = ""

    def text(self, notation: str = "san") -> str:
        words = movetext(self.opening, self.moves, self.comments, notation)
        if self.remark and not words:
            words = [f"{{{self.remark}}}"]
        return pgn_text(self.tags, [*words, self.result])


def game_pgn(
    definition: Definition, game: Game, record: GameRecord | None, style: PgnStyle = PLAIN
) -> str:
    """Return a game as PGN, ending with a blank line. A game that was not played has no moves."""
    return game_parts(definition, game, record, style).text(style.notation)


def game_parts(
    definition: Definition, game: Game, record: GameRecord | None, style: PgnStyle = PLAIN
) -> PgnParts:
    opening = game.start.opening if game.outcome.has_moves else Opening()
    record = record or GameRecord()
    moves = [*opening.moves.split(), *record.moves]
    usual = ["book"] * (len(moves) - len(record.moves)) + search_comments(record)
    comments = usual.copy()
    if style.columns or record.remarks:
        for ply, at in enumerate(range(len(moves) - len(record.moves), len(moves))):
            is_book = record.remarks[ply : ply + 1] == (BOOK_REMARK,)
            comments[at] = "book" if is_book else comments[at] + _notes(record, ply, style)
    reason = reason_for(game.outcome) + _detail(record.fault)
    comments = [] if style.is_minimal else _with_reason(comments, reason)
    tags = _tags(definition, game, opening, len(moves), style)
    return PgnParts(tags, opening, moves, comments, usual, game.outcome.result.value, reason)


def recorded_pgn(game: RecordedGame, record: GameRecord | None) -> str:
    return recorded_parts(game, record).text()


def recorded_parts(game: RecordedGame, record: GameRecord | None) -> PgnParts:
    opening, record = game.fact.opening, record or GameRecord()
    book = opening.moves.split()
    comments = ["book"] * len(book) + search_comments(record)
    tag = dict(reversed(game.fact.tags)).get
    tags: dict[str, object] = {
        "Event": tag("Event") or "?",
        "Site": tag("Site") or "?",
        "Date": tag("Date") or "????.??.??",
        "Round": tag("Round") or "?",
        "White": game.white or "BYE",
        "Black": game.black or "BYE",
        "Result": game.result_text,
        "SetUp": opening.fen and "1",
        "FEN": opening.fen,
    }
    tags |= {
        name: value for name, value in game.fact.tags if name not in tags and name.isidentifier()
    }
    if (termination := game.termination) != tag("Termination", ""):
        tags["Termination"] = termination or None
    # Other programs know no other endings, and would take "0-0" for castling.
    return PgnParts(tags, opening, [*book, *record.moves], comments, comments, game.result.value)


def identity_tags(game: Game) -> dict[str, str]:
    """Return the tags by which a game is recognised in an export."""
    return {
        "CupRound": str(game.id.round),
        "CupMatch": str(game.id.match),
        "CupStage": game.id.stage.value,
        "CupGame": str(game.id.number),
        **({"CupLog": game.log_id, "CupAttempt": str(game.start.attempt)} if game.log_id else {}),
        "GameStartTime": _stamp(game.started_at),
    }


def is_pgn_of(text: str, definition: Definition, game: Game, style: PgnStyle) -> bool:
    """Return whether `text` is this game, whole, as far as can be told without replaying it."""
    opening = game.start.opening if game.outcome.has_moves else Opening()
    stated = dict(tag for line in text.split("\n") for tag in tags_in(line)).get("PlyCount", "")
    plies = int(stated) if re.fullmatch(r"[0-9]{1,9}", stated) else -1
    if "\n[CupLog " not in text:
        # An earlier release wrote it.
        game = evolve(game, log_id="")
    header = pgn_text(_tags(definition, game, opening, plies, style), [])
    is_whole = text.endswith(f"{game.outcome.result.value}\n\n") and "\0" not in text
    return is_whole and text.startswith(header[:-2])


def pgn_text(tags: dict[str, object], words: Iterable[str]) -> str:
    texts = {name: str(value) for name, value in tags.items() if value is not None}
    if _UNSAFE.search("".join(texts.values())):
        texts = {name: _escaped(text) for name, text in texts.items()}
    header = "".join([f'[{name} "{text}"]\n' for name, text in texts.items()])
    return f"{header}\n{_wrapped(words)}\n\n"


def movetext(
    start: Opening, moves: list[str], comments: Sequence[str] = (), notation: str = "san"
) -> list[str]:
    """Return the numbered moves and their comments, from the position that the opening starts from.

    Raises ValueError if a move is illegal.
    """
    first_ply, words = _written(start, moves, notation)
    number, black_starts = first_ply // 2 + 1, first_ply % 2
    words[black_starts::2] = [
        f"{at}. {word}" for at, word in enumerate(words[black_starts::2], number + black_starts)
    ]
    if black_starts and words:
        words[0] = f"{number}... {words[0]}"
    if not any(comments):
        return words
    notes = [note and f"{{{note}}}" for note in comments[: len(words)]]
    return list(filter(None, chain.from_iterable(zip_longest(words, notes))))


def _written(start: Opening, moves: Sequence[str], notation: str = "san") -> tuple[int, list[str]]:
    """Return the number of plies before the first move, and each move in that notation."""
    if notation != "lan":
        with suppress(ValueError):
            quick = QuickBoard.before(start)
            first_ply, sans = quick.ply, quick.push_all(moves)
            return first_ply, sans if notation == "san" else list(moves)
    board = chess.Board(start.fen or chess.STARTING_FEN, chess960=start.chess960)
    first_ply, words = board.ply(), []
    for text in moves:
        move = board.parse_uci(text)
        write = {"san": board.san, "lan": board.lan}.get(notation)
        words.append(write(move) if write else text)
        board.push(move)
    return first_ply, words


def _tags(
    definition: Definition, game: Game, opening: Opening, plies: int, style: PgnStyle
) -> dict[str, object]:
    start = game.start
    white, black = game.white, game.black
    controls = _time_control(start.white.limits), _time_control(start.black.limits)
    is_even = controls[0] == controls[1]
    seconds = max(0, round((game.end.time - game.started_at).total_seconds()))
    is_own = style.dialect is Dialect.CUPLOG or definition.league.barrier
    ending = _TERMINATIONS.get(game.outcome.termination)
    if style.dialect is Dialect.FASTCHESS:
        ending = {None: "normal", "stalled connection": "abandoned"}.get(ending, ending)
    return {
        "Event": definition.name,
        "Site": definition.site if definition.site and style.site == "?" else style.site,
        "Date": f"{game.started_at:%Y.%m.%d}",
        "Round": game.id if is_own else _encounter(definition, game.id),
        "White": white.name,
        "Black": black.name,
        "Result": game.outcome.result.value,
        "WhiteElo": white.elo,
        "BlackElo": black.elo,
        "SetUp": opening.fen and "1",
        "FEN": opening.fen,
        "Variant": "Chess960" if opening.chess960 else None,
        "ECO": opening.eco,
        "Opening": opening.name,
        **identity_tags(game),
        "GameEndTime": _stamp(game.end.time),
        "GameDuration": f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}",
        "PlyCount": plies,
        "Termination": ending,
        "TimeControl": controls[0] if is_even else None,
        "WhiteTimeControl": None if is_even else controls[0],
        "BlackTimeControl": None if is_even else controls[1],
    }


def _encounter(definition: Definition, game: GameId) -> int:
    return (serial_number(definition, game) - 1) // definition.rounds[0].games + 1


def _notes(record: GameRecord, ply: int, style: PgnStyle) -> str:
    notes = []
    for column in style.columns:
        if column == "timeleft":
            notes.append(f"tl={(value_at(record.clock_ms, ply) or 0) / 1000:.3f}s")
        else:
            values = record.nodes if column == "nodes" else record.seldepth
            notes.append(f"{'n' if column == 'nodes' else 'sd'}={value_at(values, ply) or 0}")
    # The text is the engine's, and must not close the comment.
    remarks = filter(None, map(without_placeholders, record.remarks[ply : ply + 1]))
    notes += [re.sub(r"[{}\x00-\x1f\x7f-\x9f]", "?", text) for text in remarks]
    return "".join(f", {note}" for note in notes)


def _time_control(limits: Limits) -> str:
    if limits.move_time_ms:
        return f"{seconds_text(limits.move_time_ms)}/move"
    return str(limits.time_control or "-")


def _stamp(time: datetime) -> str:
    return f"{time:%Y-%m-%dT%H:%M:%S}.{time.microsecond // 1000:03} UTC"


def search_comments(record: GameRecord) -> list[str]:
    """Return a comment for each move, with its score, depth and time."""
    columns, plies = (record.score_cp, record.mate, record.depth, record.time_ms), len(record.moves)
    if not any(columns):
        return [""] * plies
    return list(map(_comment, *(filled(column, plies) for column in columns)))


def _comment(score_cp: int | None, mate: int | None, depth: int | None, time_ms: int | None) -> str:
    """Return one move's comment. The score is from the mover's side, with mates in plies."""
    if mate is not None:
        score = f"+M{2 * mate - 1}" if mate > 0 else f"-M{-2 * mate}"
    elif score_cp is not None:
        score = _pawns(score_cp)
    else:
        return "" if time_ms is None else _seconds(time_ms)
    if time_ms is None:
        return f"{score}/{depth or 0}"
    return f"{score}/{depth or 0} {_seconds(time_ms)}"


@memoized
def _pawns(score_cp: int) -> str:
    return f"{score_cp / 100:+.2f}" if score_cp else "0.00"


@memoized
def _seconds(time_ms: int) -> str:
    return f"{time_ms / 1000:.3f}s"


def _with_reason(comments: list[str], reason: str) -> list[str]:
    return [*comments[:-1], f"{comments[-1]}, {reason}"] if comments else []


def _detail(fault: Fault | None) -> str:
    if not fault or fault.termination not in (Termination.ILLEGAL_MOVE, Termination.CRASH):
        return ""
    if without_placeholders(fault.text) != fault.text:
        return ""
    # The text is the engine's, and must not close the comment.
    return ": " + re.sub(r"[^\w ()=+#-]", "?", fault.text[:40] or "none", flags=re.ASCII)


def _escaped(text: str) -> str:
    return _UNSAFE.sub(lambda found: f"\\{found[0]}" if found[0] in '\\"' else " ", text)


def _wrapped(words: Iterable[str]) -> str:
    """Join the words into lines of PGN's width. A word may hold spaces, and is never split."""
    text, lines, start = "\n".join(words) + "\n", [], 0
    while start < len(text):
        end = text.rfind("\n", start, start + _LINE_CHARS + 1)
        if end < 0:
            end = text.index("\n", start)
        lines.append(text[start:end].replace("\n", " "))
        start = end + 1
    return "\n".join(lines)
