"""Playing from copies of the builds beside a log, so that the originals can be rebuilt.

The log records the originals' paths and hashes, and each copy is found by its hash. A copy is
played only if it has the original's signature. If the named files alone do not give that, the
program's folder is copied too, and failing that the engine plays in place.
"""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

from attrs import evolve, frozen

from cuplog.adapters.engines.fingerprints import code_files, files_of, sha256_or_none, with_files
from cuplog.adapters.files.output import locked, replacing
from cuplog.adapters.files.text import failures_named
from cuplog.adapters.jobs.playing import copies
from cuplog.adapters.jobs.playing.copies import builds_folder as builds_folder
from cuplog.adapters.runner.preflight import inspect_engines
from cuplog.adapters.slots.build_folders import NAME_DIGITS, build_folder_of, is_whole
from cuplog.adapters.slots.interface import Slots
from cuplog.adapters.slots.orders import Inspected
from cuplog.domain.errors import BadInputError
from cuplog.domain.game.ids import EntrantId
from cuplog.domain.rules.definition import Definition
from cuplog.domain.rules.entrants import Entrant, Fingerprint, Program

# In `Fingerprint.folders`.
_IN_PLACE = ""


def salt_of_queue(log: Path) -> str:
    """Return the queue's random text, which is made once and kept with its builds."""
    path = builds_folder(log) / "salt"
    with failures_named(path):
        path.parent.mkdir(exist_ok=True)
        with locked(path):
            if not path.exists():
                with replacing(path) as draft:
                    draft.write_text(os.urandom(16).hex(), encoding="ascii")
            return path.read_text(encoding="latin-1")


def is_frozen(log: Path, recorded: Definition) -> bool:
    return builds_folder(log).is_dir() and any(
        place.exists() for each in recorded.entrants for place in _places(each, log).values()
    )


def with_other_builds(originals: Definition, recorded: Definition, log: Path) -> list[Entrant]:
    """Return each `recorded` entrant whose copies hold more or other than what `originals` name."""

    def differs(original: Entrant, known: Entrant) -> bool:
        if not (original.program and known.fingerprint):
            return False
        kept = _with_kept_copies(original.program, known, log)
        if with_files(kept, sha256_or_none) != with_files(original.program, sha256_or_none):
            return True
        return any(copies.has_folder(log, sha256) for _, sha256 in known.fingerprint.folders)

    pairs = zip(originals.entrants, recorded.entrants, strict=False)
    return [known for original, known in pairs if differs(original, known)]


def check_copies(definition: Definition, warn: Callable[[str], None]) -> None:
    """Check each frozen build that the engines use, and set aside files that are not its own.

    Call it before engines start. Raises BadInputError if a build is damaged.
    """
    folders = set[Path | None]()

    def note(path: str) -> None:
        folders.add(build_folder_of(path))

    for entrant in definition.entrants:
        if entrant.program:
            with_files(entrant.program, note)
    for folder in sorted(each for each in folders if each and each.exists()):
        if not is_whole(folder):
            raise BadInputError(f"{folder}: this frozen build is damaged. Put back its files.")
        copies.set_strays_aside(folder, warn)


def kept_copies(recorded: Definition, log: Path) -> Definition:
    """Return the definition that plays from the copies that are there, without starting any."""
    entrants = tuple(
        evolve(each, program=each.program and _with_kept_copies(each.program, each, log))
        for each in recorded.entrants
    )
    return evolve(recorded, entrants=entrants)


def frozen_folder(folder: Path, log: Path) -> Path | None:
    """Freeze a whole folder and return the copy, or None if it is too large or is not there."""
    sha256 = copies.copy_folder(folder, log)
    return builds_folder(log) / sha256[:NAME_DIGITS] if sha256 else None


def playing_from(frozen: Definition, definition: Definition) -> Definition:
    """Return the `definition`, with the programs of the `frozen` one."""
    pairs = zip(definition.entrants, frozen.entrants, strict=True)
    return evolve(definition, entrants=tuple(evolve(a, program=b.program) for a, b in pairs))


@frozen
class _Choice:
    """One way to play an engine. `folders` is as in its fingerprint."""

    program: Program
    folders: Mapping[str, str]
    remark: str = ""


@frozen(kw_only=True)
class Freezer:
    """Finds or makes the copies of the `originals`. `recorded` is the definition in the log."""

    originals: Definition
    log: Path
    slots: Slots
    warn: Callable[[str], None]
    say: Callable[[str], None] = lambda _: None
    recorded: Definition | None = None
    is_stopped: Callable[[], bool] = bool

    def freeze(
        self, ids: Sequence[EntrantId], amending: bool = False
    ) -> tuple[Definition, dict[int, Inspected]]:
        """Return the definition whose programs are to be played, and what was found of them.

        The recorded copies are played. When `amending`, originals that differ take their place.
        """
        programs = {each: self._kept(each) for each in ids}
        found: dict[int, Inspected] = {}
        if amending:
            latest = {each: self._latest(each) for each in ids}
            for each, report in self._inspect(latest, self._known).items():
                if not self._is_recorded(each, report) or latest[each] == programs[each]:
                    programs[each], found[each] = latest[each], report
        found |= self._inspect({e: programs[e] for e in ids if e not in found}, self._known)
        # A copy may have lost a file, or be of a release that made it without checking it.
        doubtful = {
            each: self._original(each)
            for each in ids
            if not self._is_recorded(each, found[each]) and programs[each] != self._latest(each)
        }
        for each, report in self._inspect(doubtful, self._known).items():
            if self._is_recorded(each, report):
                programs[each], found[each] = doubtful[each], report

        choices = {}
        for each in ids:
            build = found[each].fingerprint
            is_refused = self._known(each) and build != self._known(each) and not amending
            if build and not is_refused:
                choices[each] = self._choices(each, programs[each], build)
        for each, choice in self._first_sound(choices, programs, found).items():
            build = found[each].fingerprint
            assert build
            folders = tuple(sorted(choice.folders.items()))
            found[each] = evolve(found[each], fingerprint=evolve(build, folders=folders))
            programs[each] = choice.program
            if choice.remark:
                self.warn(f'engine "{self.originals.name_of(each)}" {choice.remark}.')
        for python in sorted({each.command for each in programs.values()}):
            if _is_in_virtual_environment(python):
                self.say(f"{python} stays in place, with its packages, which must not change.")
        return _with_programs(self.originals, programs), found

    def inspect_originals(self, ids: Sequence[EntrantId]) -> dict[int, Inspected]:
        """Return the builds that an amendment would freeze, and copy none of them."""
        return self._inspect({each: self._latest(each) for each in ids}, self._known)

    def _first_sound(
        self,
        choices: Mapping[int, Iterator[_Choice]],
        sources: Mapping[int, Program],
        found: Mapping[int, Inspected],
    ) -> dict[int, _Choice]:
        """Return each engine's first choice that is the build that was `found` of its source."""
        chosen: dict[int, _Choice] = {}
        while trying := {each: next(choices[each]) for each in choices if each not in chosen}:
            new = {
                e: choice.program for e, choice in trying.items() if choice.program != sources[e]
            }
            reports = self._inspect(new, lambda each: found[each].fingerprint)
            for each, choice in trying.items():
                if each not in new or (
                    reports[each].fingerprint == found[each].fingerprint
                    # An engine that rewrites a file of its folder would spoil the copy.
                    and all(copies.has_folder(self.log, f) for f in choice.folders.values() if f)
                ):
                    chosen[each] = choice
        return chosen

    def _choices(self, entrant_id: int, source: Program, build: Fingerprint) -> Iterator[_Choice]:
        """Yield ever more careful ways to play an engine. The last is the `source` itself."""
        known, log = self._known(entrant_id), self.log
        recorded = dict(known.folders) if known else {}
        files, code = files_of(source, build), code_files(source)
        settled, loose = {}, {}
        for path, sha256 in files.items():
            if build_folder_of(path):
                if recorded.get(sha256):
                    settled[sha256] = recorded[sha256]
            elif _is_in_virtual_environment(path) or (
                build == known and recorded.get(sha256) == _IN_PLACE
            ):
                settled[sha256] = _IN_PLACE
            else:
                loose[path] = sha256

        def choice(folders: Mapping[str, str], remark: str = "") -> _Choice:
            places = {}
            for path, sha256 in loose.items():
                if sha256 not in folders:
                    copies.copy_file(path, sha256, log)
                if folder := folders.get(sha256, sha256):
                    places[path] = str(copies.place_of(log, path, folder))
            program = with_files(source, lambda path: places.get(os.path.normpath(path)))
            return _Choice(program, {**settled, **folders}, remark)

        own_code = [path for path in loose if path in code]
        if build.signature or not own_code:
            yield choice({})
        why = (
            "does not start from its copy, or plays differently from it"
            if build.signature
            else "gives no repeatable search by which a copy could be checked"
        )
        stays = "in place and must not change"
        if own_code:
            taken = {
                folder: copies.copy_folder(Path(folder), log)
                for folder in dict.fromkeys(map(os.path.dirname, own_code))
            }
            # The cache's folder for a commit means nothing to the user.
            origin = self.originals.entrant(entrant_id).origin
            build_name = origin and f"the build of {origin.ref}"
            said = "; ".join(
                f"all of {build_name or folder} is frozen with it"
                if sha256
                else f"what it has in {build_name or folder}, a large folder, stays {stays}"
                for folder, sha256 in taken.items()
            )
            folders = {loose[path]: taken[os.path.dirname(path)] or _IN_PLACE for path in own_code}
            # A commit's build is alone in its folder, so nothing more is frozen than was asked.
            is_alone = all(taken.values()) and all(len(os.listdir(each)) == 1 for each in taken)
            yield choice(folders, "" if is_alone else f"{why}, so {said}")
            why = "does not start from its copy, or plays differently from it"
            in_place = {loose[path]: _IN_PLACE for path in own_code}
            yield choice(in_place, f"{why}, so its program stays {stays}")
        yield choice(dict.fromkeys(loose.values(), _IN_PLACE), f"{why}, so its files stay {stays}")

    def _inspect(
        self, programs: Mapping[int, Program], expected: Callable[[int], Fingerprint | None]
    ) -> dict[int, Inspected]:
        if not programs:
            return {}
        trial = _with_programs(self.originals, programs)
        check_copies(trial, self.warn)
        builds = tuple(
            evolve(entrant, fingerprint=expected(each) if each in programs else None)
            for each, entrant in enumerate(trial.entrants, 1)
        )
        recorded = evolve(trial, entrants=builds)
        are_copies = all(build_folder_of(each.command) for each in programs.values())
        return inspect_engines(
            trial,
            programs,
            self.slots,
            self.is_stopped,
            signs=True,
            recorded=recorded,
            will_play=are_copies,
        )

    def _before(self, entrant_id: int) -> Entrant | None:
        recorded = self.recorded
        return recorded.entrant(entrant_id) if recorded and entrant_id in recorded.ids else None

    def _known(self, entrant_id: int) -> Fingerprint | None:
        before = self._before(entrant_id)
        return before.fingerprint if before else None

    def _is_recorded(self, entrant_id: int, report: Inspected) -> bool:
        return bool(report.fingerprint) and report.fingerprint == self._known(entrant_id)

    def _original(self, entrant_id: int) -> Program:
        entrant = self.originals.entrant(entrant_id)
        if not entrant.program:
            raise BadInputError(f'engine "{entrant.name}" has no program to start')
        return entrant.program

    def _kept(self, entrant_id: int) -> Program:
        """Return the entrant's program, using each file's recorded copy where that is sound."""
        return _with_kept_copies(self._original(entrant_id), self._before(entrant_id), self.log)

    def _latest(self, entrant_id: int) -> Program:
        """Return the entrant's program, using a recorded copy only for a file that is gone."""
        program, before = self._original(entrant_id), self._before(entrant_id)
        return _with_kept_copies(program, before, self.log, keeps_original=os.path.isfile)


def _with_programs(definition: Definition, programs: Mapping[int, Program]) -> Definition:
    entrants = (
        evolve(entrant, program=programs.get(each, entrant.program))
        for each, entrant in enumerate(definition.entrants, 1)
    )
    return evolve(definition, entrants=tuple(entrants))


def _with_kept_copies(
    program: Program,
    before: Entrant | None,
    log: Path,
    keeps_original: Callable[[str], bool] = lambda _: False,
) -> Program:
    if not (before and before.program and before.fingerprint):
        return program
    hashes, places = files_of(before.program, before.fingerprint), _places(before, log)
    folders, old_folder = dict(before.fingerprint.folders), before.program.directory

    def copy_of(path: str) -> str | None:
        if keeps_original(path) or _is_in_virtual_environment(path):
            return None
        # The folder may have been moved, with the log in it.
        for known in map(os.path.normpath, (path, path.replace(program.directory, old_folder, 1))):
            if known in places and sha256_or_none(str(places[known])) == hashes[known]:
                folder = folders.get(hashes[known])
                if not folder or copies.has_folder(log, folder):
                    return str(places[known])
        return None

    return with_files(program, copy_of)


def _places(entrant: Entrant, log: Path) -> dict[str, Path]:
    """Return where the copy of each of the entrant's recorded files should be."""
    if not (entrant.program and entrant.fingerprint):
        return {}
    folders = dict(entrant.fingerprint.folders)
    return {
        path: copies.place_of(log, path, folder)
        for path, sha256 in files_of(entrant.program, entrant.fingerprint).items()
        if (folder := folders.get(sha256, sha256))
    }


def _is_in_virtual_environment(path: str) -> bool:
    """Return whether the path is a virtual environment's Python.

    A copy of that would start, but without its packages.
    """
    file = Path(path)
    return file.name.lower().startswith(("python", "pypy")) and any(
        os.path.isfile(folder / "pyvenv.cfg") for folder in file.parents[:2]
    )
