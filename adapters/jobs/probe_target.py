"""Find what `probe` is to try, or `init` to tune: a program, or the build of a git ref."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from cuplog.adapters.jobs.playing.probe import program_of
from cuplog.domain.rules.entrants import Program


def program_to_probe(
    word: str,
    args: Sequence[str],
    directory: Path | None,
    options: Mapping[str, str],
    say: Callable[[str], None],
) -> Program:
    """Return the program that a word names: a file, else a git ref, else a command on the PATH."""
    built = build_of_ref(word, args, directory, options, say)
    return built or program_of(word, args, directory, options)


def build_of_ref(
    word: str,
    args: Sequence[str],
    directory: Path | None,
    options: Mapping[str, str],
    say: Callable[[str], None],
) -> Program | None:
    """Return the build of the git ref that a word names, or None if it names a program.

    A ref is built and set up by the project's `cuplog.toml`.
    """
    typed = program_of(word, args, directory, options)
    file = Path(typed.command)
    is_nearby = file.parent in (Path.cwd(), Path(typed.directory))
    is_from_path = word in (file.name, file.stem) and not is_nearby
    if file.is_file() and not is_from_path:
        return None

    # These are slow to load, and a file needs none of them.
    from cuplog.adapters.jobs.sprt_test.options import engine_table
    from cuplog.adapters.jobs.sprt_test.programs import programs_for
    from cuplog.adapters.jobs.sprt_test.settings import Settings, Side, with_project_defaults

    given = Settings(
        new=Side(word=word), args=tuple(args), options=tuple(options.items()), directory=directory
    )
    asked = with_project_defaults(given)
    (named,) = programs_for([asked.new], asked.building, say)
    if not named.origin:
        return None
    engine = engine_table(asked.new, named, asked)
    folder = Path(engine["directory"])
    return program_of(engine["command"], engine["args"], folder, engine["options"])
