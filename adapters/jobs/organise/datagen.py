"""Write a folder for self-play: its cup file, and a book with an opening for every game."""

import math
from collections.abc import Callable
from pathlib import Path

from attrs import frozen

from cuplog.adapters.files.cup.writer import toml_text
from cuplog.adapters.files.named_files import files_of_program
from cuplog.adapters.jobs.organise.cup_text import defaults_text, engines_text
from cuplog.adapters.jobs.organise.init import check_place, write_folder
from cuplog.adapters.jobs.organise.offered_options import with_offered_options
from cuplog.adapters.jobs.organise.programs import Found
from cuplog.adapters.jobs.organise.random_book import random_book_text
from cuplog.adapters.jobs.organise.tune import named_program
from cuplog.adapters.jobs.organise.vetting import Vetting
from cuplog.domain.errors import BadInputError
from cuplog.domain.input_limits import MAX_GAMES
from cuplog.domain.rules.entrants import Entrant

USUAL_POSITIONS = 100_000
# Fewer than `export --fens` usually keeps of a game under the rules below.
_POSITIONS_A_GAME = 70
# A shallow search is enough to see that an opening is lost.
_DEPTH = 6
_WINDOW_CP = (-200, 200)
_BOOK = "book.epd"
_TEXT = """\
# Self-play for about {positions:,} positions. `cuplog export cup.cuplog --fens FILE` writes them.
name = {name}
format = "match"
nodes = 5000              # a move
concurrency = 1           # games at a time; may be changed whenever you resume

{engine_defaults}
[league]
repeat = 1                # a second game on an opening would be the same game

[adjudication]
resign = {{ score = 1500, moves = 4, two_sided = true }}
max_moves = 200

[[rounds]]
games = {games}
openings = "{book}"     # no position twice, and none that the engine thinks lost

{engines}"""


@frozen
class NewDatagen:
    file: Path
    engine: str
    games: int


def init_datagen(
    folder: Path,
    command: str,
    positions: int,
    seed: int,
    warn: Callable[[str], None],
    *,
    name: str | None,
    force: bool,
) -> NewDatagen:
    games = math.ceil(positions / _POSITIONS_A_GAME)
    if not 1 <= games <= MAX_GAMES:
        raise BadInputError(f"--positions must be from 1 to {MAX_GAMES * _POSITIONS_A_GAME:,}")
    check_place(file := folder / "cup.toml", force)
    engine, program = named_program(command)
    both = [(Entrant(f"{engine} {side}"), Found(program)) for side in "AB"]
    sides = with_offered_options(both, warn)
    text = _TEXT.format(
        positions=positions,
        name=toml_text(name or folder.resolve().name or "Self-play"),
        engine_defaults=defaults_text(sides, folder),
        games=games,
        book=_BOOK,
        engines=engines_text(sides, folder),
    )
    book = random_book_text(games, Vetting(command, _DEPTH, _WINDOW_CP, program), seed, [])
    write_folder(folder, {file: text, folder / _BOOK: book}, files_of_program(program), force)
    return NewDatagen(file, engine, games)
