"""A game's record as it is stored, which any process can check and decode."""

from hashlib import sha256
from typing import NamedTuple

from cuplog.domain.game.record import GameRecord
from cuplog.domain.privacy import may_hold_private
from cuplog.eventstore import codec, private_values


class Unreadable(NamedTuple):
    """Stands for a row that the database would not give."""

    cause: str


class StoredRecord(NamedTuple):
    """The rows of a record and of its private values, unchecked, and the hash that its event has.

    A reader either `reveals` private values, or `hides` them, or leaves them as they are stored.
    """

    sha256: str
    packed: object
    private: object
    reveals: bool
    hides: bool

    def decode(self) -> GameRecord:
        """Return the record. Raises ValueError if a row that it needs is damaged."""
        record = codec.unpack_record(self._checked())
        if self.hides:
            return private_values.public_record(record)
        if self.reveals and may_hold_private(record):
            return private_values.joined_record(record, _readable(self.private))
        return record

    def moves(self) -> tuple[str, ...]:
        """Return `decode().moves`, several times as fast."""
        return codec.unpack_moves(self._checked())

    def _checked(self) -> bytes:
        packed = _readable(self.packed)
        if not isinstance(packed, bytes) or sha256(packed).hexdigest() != self.sha256:
            raise ValueError("its moves are missing or do not match their hash")
        return packed


def _readable(row: object) -> object:
    if isinstance(row, Unreadable):
        raise ValueError(row.cause)
    return row
