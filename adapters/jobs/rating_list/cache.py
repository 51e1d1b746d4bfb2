"""What each source showed when it was last parsed. Deleting it costs only time.

An entry holds nothing that depends on the list's settings or on another source. Its signature
covers the source's contents and the code that read them, so one that is damaged, out of date or
somebody else's is simply not found.
"""

import gzip
import io
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, suppress
from functools import cache
from hashlib import blake2b, file_digest, sha256
from importlib.metadata import version
from itertools import islice
from pathlib import Path

from attrs import astuple, frozen

from cuplog import adapters, domain, eventstore, projections
from cuplog.adapters.files.encoding import named_encoding
from cuplog.adapters.files.inputs import open_input, refuse_a_pipe
from cuplog.adapters.files.output import replacing
from cuplog.adapters.files.text import failures_named
from cuplog.adapters.jobs.rating.conditions import Conditions
from cuplog.adapters.jobs.rating.pgn_sources import PgnSources
from cuplog.adapters.jobs.rating.rating_inputs import (
    Origin,
    RatingInput,
    Source,
    log_source,
)
from cuplog.adapters.logs.log import names_a_log, open_log
from cuplog.domain.errors import CuplogError
from cuplog.eventstore import signatures
from cuplog.projections.findings import Action, Finding, Findings

_SUFFIX = ".games"
_GAMES_IN_A_LINE = 200
_HALF_POINTS, _CONDITIONS = map(RatingInput._fields.index, ("half_points", "conditions"))


@frozen
class Parsed:
    """One source. `packed` is its games, as compressed lines of JSON."""

    path: Path
    origin: Origin
    games: int
    findings: list[Finding]
    packed: bytes

    def source(self) -> Source:
        return Source(self.path, self.origin, self._games())

    def _games(self) -> Iterator[tuple[str, RatingInput]]:
        with gzip.open(io.BytesIO(self.packed)) as lines:
            for line in lines:
                for place, fields in json.loads(line):
                    # JSON gives a list for each tuple.
                    fields[_HALF_POINTS] = fields[_HALF_POINTS] and tuple(fields[_HALF_POINTS])
                    fields[_CONDITIONS] = Conditions._make(fields[_CONDITIONS])
                    yield place, RatingInput._make(fields)


class Cache:
    """A cache of parsed sources. It counts the `sources` asked for, and those newly `parsed`."""

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self.sources = self.parsed = 0
        self._folder, self._warn, self._is_writable = folder, warn, True

    def read(self, paths: Sequence[Path]) -> list[Parsed]:
        """Return these sources. The files that the cache lacks are parsed together."""
        self.sources += len(paths)
        found, missing = dict[Path, Parsed](), dict[Path, str]()
        for path in paths:
            if names_a_log(path):
                found[path] = self._log(path)
            # A file is cached under its hash, as size and time may not show a change.
            elif known := self._load(path, contents := _sha256_of(path)):
                found[path] = known
            else:
                missing[path] = contents
        with closing(PgnSources(list(missing))) as files:
            for path, contents in missing.items():
                findings = Findings()
                found[path] = self._parse(files.source(path, findings), findings)
                # A run may have added games meanwhile.
                if _sha256_of(path) == contents:
                    self._store(found[path], contents)
        return [found[path] for path in paths]

    def keep_only(self, sources: Iterable[Path]) -> None:
        wanted = set(map(self._entry, sources))
        with suppress(OSError):
            for entry in set(self._folder.glob("[0-9a-f]" * 32 + _SUFFIX)) - wanted:
                entry.unlink()

    def _log(self, path: Path) -> Parsed:
        """Return a log's games, cached under its head, which holds wherever SQLite keeps the
        events.
        """
        with open_log(path) as log:
            if known := self._load(path, log.end.hash):
                # Only the chain vouches for the head.
                for _ in log.entries(only=()):
                    pass
                return known
            parsed = self._parse(log_source(log, compares=True), Findings())
            self._store(parsed, log.end.hash)
            return parsed

    def _parse(self, source: Source, findings: Findings) -> Parsed:
        self.parsed += 1
        packed, count = io.BytesIO(), 0
        with gzip.open(packed, "wt", compresslevel=1, encoding="ascii") as lines:
            while games := list(islice(source.games, _GAMES_IN_A_LINE)):
                lines.write(json.dumps([(place, _storable(game)) for place, game in games]) + "\n")
                count += len(games)
        return Parsed(source.path, source.origin, count, findings.listed(), packed.getvalue())

    def _entry(self, source: Path) -> Path:
        return self._folder / (sha256(ascii(str(source)).encode()).hexdigest()[:32] + _SUFFIX)

    def _load(self, path: Path, contents: str) -> Parsed | None:
        entry = self._entry(path)
        try:
            stored = entry.read_bytes() if entry.is_file() else b""
        except OSError:
            return None
        body = signatures.verified(stored, _context(path, contents))
        if body is None:
            return None
        heading, _, packed = body.partition(b"\n")
        origin, games, found = json.loads(heading)
        findings = [
            Finding(Action(action), kind, unit, count, tuple(examples))
            for action, kind, unit, count, examples in found
        ]
        return Parsed(path, Origin(origin), games, findings, packed)

    def _store(self, parsed: Parsed, contents: str) -> None:
        if not self._is_writable:
            return
        heading = json.dumps([parsed.origin, parsed.games, list(map(astuple, parsed.findings))])
        body = heading.encode() + b"\n" + parsed.packed
        if not (stored := signatures.signed(body, _context(parsed.path, contents))):
            return
        try:
            self._folder.mkdir(exist_ok=True)
            with replacing(self._entry(parsed.path)) as draft:
                draft.write_bytes(stored)
        except (OSError, CuplogError):
            self._is_writable = False
            self._warn(f"{self._folder}: cannot be written, so sources will be parsed again")


def _context(path: Path, contents: str) -> tuple[str, ...]:
    return "rating list", _reader(), str(named_encoding.get()), str(path), contents


@cache
def _reader() -> str:
    """Return a hash of all the code that reads a source, as two builds may share a version."""
    digest = sha256(f"{sys.version} {version('chess')} {version('chardet')}".encode())
    for room in (domain, eventstore, projections, adapters):
        for file in sorted(Path(room.__path__[0]).rglob("*.py")):
            digest.update(file.read_bytes())
    return digest.hexdigest()


def _sha256_of(path: Path) -> str:
    with failures_named(path):
        refuse_a_pipe(path)
        with open_input(path) as file:
            return file_digest(file, "sha256").hexdigest()


def _storable(game: RatingInput) -> RatingInput:
    """Return the game with its pair's key as a short hash that is the same in every process."""
    if game.pair_key is None:
        return game
    return game._replace(pair_key=blake2b(ascii(game.pair_key).encode(), digest_size=8).hexdigest())
