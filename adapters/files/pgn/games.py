"""Games that were played elsewhere: what their moves hold."""

from attrs import evolve

from cuplog.adapters.files.pgn import comments
from cuplog.adapters.files.pgn.examiner import ForeignGame
from cuplog.adapters.files.pgn.positions import opening_from
from cuplog.adapters.files.pgn.reader import PgnGame
from cuplog.domain.game.record import GameRecord
from cuplog.domain.game.terms import Opening
from cuplog.projections.findings import Action, Findings


def contents(game: ForeignGame, findings: Findings) -> tuple[Opening, GameRecord]:
    """Return a game's book moves as an opening, and the rest with their comments' values."""
    assert game.replayed
    start, moves = game.replayed.start, game.replayed.moves
    texts = game.replayed.comments or game.pgn.main_line().comments
    if not any(texts):
        return opening_from(start, game.tags), GameRecord(tuple(moves))
    notes = comments.notes_of(texts, white_starts=start.turn)
    for text in notes.unread:
        kind = "an evaluation in a form that is not known"
        findings.note(Action.DROPPED, kind, f"{game.place}: {{{text:.80}}}", "comment")
    if notes.side_is_guessed:
        kind = "whose side the scores in its comments are from, by how they agree"
        findings.note(Action.GUESSED, kind, game.place)
    opening = opening_from(start, game.tags, moves[: notes.book])
    return opening, evolve(notes.record, moves=tuple(moves[notes.book :]))


def book_key(game: PgnGame) -> str:
    """Return a key for games whose book moves are written alike; empty if none is marked."""
    key = game.book_text()
    if key or not game.movetext:
        return key
    has_end_mark = comments.END_OF_BOOK in " ".join(game.movetext)
    if not (has_end_mark or comments.begins_with_book(game.movetext[0])):
        return ""
    sans, texts = game.quick_main_line()
    return " ".join(sans[: comments.book_plies(texts)])
