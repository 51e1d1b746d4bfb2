"""Files that are read in parts, on several cores, give what they give when read whole."""

import gzip
import random

import pytest

from cuplog.adapters.files import text
from cuplog.adapters.files.pgn import parts
from cuplog.adapters.jobs.rating import pgn_sources
from cuplog.adapters.jobs.rating.rate import rate_files
from cuplog.domain.errors import BadInputError

MOVES = ["1. e4 e5 2. Nf3", "1. d4 {book} d5 {book}\n 2. c4", "1. e4 e5 2. Ke3", "1. c4 {open", ""]
DAMAGE = [
    b"\n",
    b"{",
    b"}",
    b"\n%",
    b";",
    b"\xe9",
    b' [Event "x"]\n',
    b'\n[Event "y"]\n',
    b"1-0\n",
    b"\n \n",
]


def games(chance, count, first_tag="Event"):
    written = b""
    for _ in range(count):
        white, black = chance.sample("ABCD", 2)
        result = chance.choice(["1-0", "0-1", "1/2-1/2", "*"])
        tags = {first_tag: "Cup", "Round": chance.randrange(30), "White": white, "Black": black}
        heading = "".join(f'[{name} "{value}"]\n' for name, value in tags.items())
        game = f'{heading}[Result "{result}"]\n\n{chance.choice(MOVES)} {result}\n\n'.encode()
        at = chance.randrange(len(game))
        written += game[:at] + chance.choice(DAMAGE) + game[at:] if chance.random() < 0.3 else game
    return written


def divide(monkeypatch, in_processes=False):
    monkeypatch.setattr(parts, "_PART_CHARS", 400)
    monkeypatch.setattr(parts, "_MOST_PART_CHARS", 3000)
    monkeypatch.setattr(pgn_sources, "_DIVIDED_FROM_BYTES", 0)
    monkeypatch.setattr(pgn_sources, "usable_cores", lambda: 2)
    if not in_processes:
        monkeypatch.setattr(pgn_sources, "map_on_cores", lambda work, jobs, _: map(work, jobs))


def rated(paths):
    warnings = []
    return rate_files(paths, warnings.append, by=["opening"]), warnings


@pytest.fixture
def files(tmp_path, monkeypatch):
    """Damaged files, of which one is packed and one has a long stretch without an Event tag."""
    monkeypatch.setattr(text, "_BLOCK_CHARS", 200)
    chance, paths = random.Random(1), [tmp_path / name for name in ("a.pgn", "b.pgn.gz", "c.pgn")]
    paths[0].write_bytes(games(chance, 400))
    paths[1].write_bytes(gzip.compress(games(chance, 100)))
    stretch = games(chance, 100, "Site").replace(b"Event", b"Site")
    paths[2].write_bytes(games(chance, 50) + stretch + games(chance, 50))
    return paths


def test_every_finding_keeps_its_place_when_files_are_divided(files, monkeypatch):
    monkeypatch.setattr("cuplog.projections.findings._EXAMPLES", 1000)
    choices = [files[:1], files, files[::-1]]
    whole = list(map(rated, choices))
    divide(monkeypatch)
    assert list(map(rated, choices)) == whole
    assert len(whole[1][1]) > 8
    assert len(list(parts.parts_of(files[0]))) > 30
    *first, last = parts.parts_of(files[2])
    assert first
    assert not last.is_short


@pytest.mark.slow
def test_other_processes_give_the_same_list(files, monkeypatch):
    whole = rated(files)
    divide(monkeypatch, in_processes=True)
    assert rated(files) == whole


def test_a_game_past_the_limit_is_named_by_its_number_in_the_file(files, monkeypatch):
    monkeypatch.setattr("cuplog.adapters.files.pgn.reader.MAX_GAME_LINES", 3000)
    files[0].write_bytes(files[0].read_bytes() * 2 + b'[Event "Long"]\n' + b"e4\n" * 4000)
    with pytest.raises(BadInputError, match="longer than 3,000 lines") as whole:
        rated(files)
    divide(monkeypatch)
    with pytest.raises(BadInputError) as divided:
        rated(files)
    assert str(divided.value) == str(whole.value)
