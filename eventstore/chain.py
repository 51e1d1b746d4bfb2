"""The stored form of an event: an envelope, and the hash that ties it to all before it."""

import json
from datetime import datetime
from hashlib import sha256

from cuplog.domain.tournament.events import Entry, Event
from cuplog.eventstore import codec

GENESIS = "0" * 64
_DECODER = json.JSONDecoder()
_KEYS = {"time", "end", "record", "event"}


def link(previous_hash: str, number: int, topic: str, envelope: bytes) -> str:
    return sha256(f"{previous_hash}\n{number}\n{topic}\n".encode() + envelope).hexdigest()


def wrap(event: Event, time: datetime, ends_decision: bool, record_sha256: str | None) -> bytes:
    envelope: codec.Json = {"time": time.isoformat(timespec="milliseconds"), "end": ends_decision}
    if record_sha256:
        envelope["record"] = record_sha256
    return codec.to_bytes({**envelope, "event": codec.to_json(event)})


def unwrap(number: int, topic: str, envelope: bytes, hash: str) -> Entry:
    """Return the entry in an envelope. Raises ValueError unless the envelope is well formed."""
    try:
        data = _DECODER.decode(envelope.decode("ascii"))
        time, end, body = datetime.fromisoformat(data["time"]), data["end"], data["event"]
        record = data.get("record")
    except (ValueError, KeyError, TypeError, RecursionError) as error:
        raise ValueError("its envelope cannot be read") from error
    is_sound = (
        type(end) is bool and (record is None or type(record) is str) and data.keys() <= _KEYS
    )
    if not is_sound or time.tzinfo is None:
        raise ValueError("its envelope is not well formed")
    return Entry(number, time, codec.event_from_json(topic, body), hash, end, record)


def seal(hash: str, envelope: bytes) -> bytes:
    return b'{"h":"%b","e":%b}' % (hash.encode(), envelope)


def hash_of(stored: object) -> str:
    return stored[6:70].decode("latin-1") if isinstance(stored, bytes) else ""


def envelope_of(stored: bytes) -> bytes:
    return stored[76:-1]


def unseal(previous_hash: str, number: int, topic: str, stored: object) -> tuple[str, bytes]:
    """Return the hash and the envelope. Raises ValueError if the chain breaks here."""
    if isinstance(stored, bytes):
        envelope = envelope_of(stored)
        hash = link(previous_hash, number, topic, envelope)
        if stored == seal(hash, envelope):
            return hash, envelope
    raise ValueError("its hash does not match its contents and the events before it")
