"""A record's moves alone are those of the whole record."""

import zlib
from hashlib import sha256

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cuplog.domain.game.record import GameRecord
from cuplog.eventstore import codec
from cuplog.eventstore.stored_record import StoredRecord


def stored(packed):
    return StoredRecord(sha256(packed).hexdigest(), packed, None, reveals=False, hides=True)


@given(st.lists(st.text(max_size=5), max_size=5), st.lists(st.integers(0, 99), max_size=5))
def test_the_moves_alone_are_the_records(moves, times):
    record = stored(codec.pack_record(GameRecord(tuple(moves), tuple(times))))
    assert record.moves() == record.decode().moves == tuple(moves)


@pytest.mark.parametrize("text", [b'{"depth":[1],"moves":["e2e4"]}', b'{"moves": ["e2e4"]}'])
def test_moves_are_found_in_a_record_that_is_laid_out_otherwise(text):
    assert stored(zlib.compress(text)).moves() == ("e2e4",)


@pytest.mark.parametrize("text", [b'{"moves":[1]}', b'{"moves":"e2e4"}', b'{"moves":["e2', b"\xff"])
def test_malformed_moves_are_refused(text):
    with pytest.raises(ValueError, match="its moves cannot be read"):
        stored(zlib.compress(text)).moves()


def test_moves_that_do_not_match_their_hash_are_refused():
    other = codec.pack_record(GameRecord(("d2d4",)))
    with pytest.raises(ValueError, match="do not match their hash"):
        stored(codec.pack_record(GameRecord(("e2e4",))))._replace(packed=other).moves()
