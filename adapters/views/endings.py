"""What `run`, `demo` and `rule` say when they return."""

from pathlib import Path
from typing import TYPE_CHECKING

from cuplog.adapters.jobs.playing.play import Ending, RunResult
from cuplog.adapters.views.shell import command_line
from cuplog.adapters.views.standings import standings_lines
from cuplog.projections.results.holds import HeldGame, HeldMatch

if TYPE_CHECKING:
    from cuplog.adapters.jobs.playing.rule import Ruled

_MAX_HOLDS_SHOWN = 5


def run_lines(run: RunResult) -> list[str]:
    lines = [
        *standings_lines(run.standings),
        "",
        f"{run.log}: {run.events} events, head {run.head}",
    ]
    if run.standings.tuned and run.standings.finished:
        from cuplog.adapters.views.tunes import sprt_offer

        lines += ["", *sprt_offer(run.standings.tuned)]
    return lines


def next_step(run: RunResult) -> str:
    """Return what to do next after a run that did not finish the tournament."""
    if run.ending is Ending.ROUND_FINISHED:
        return f"Round {run.round} is finished. The same command plays the next."
    if run.ending is not Ending.HELD:
        return "Stopped. The same command resumes."
    lines = ["Nothing more can be played without a ruling."]
    lines += [line for hold in run.holds[:_MAX_HOLDS_SHOWN] for line in _hold_lines(run.log, hold)]
    if len(run.holds) > 1:
        lines.append(f'{len(run.holds)} are held. To rule on them together, say "all":')
        lines.append(ruling_offer(run.log, "retry", "all"))
    return "\n".join([*lines, "Then run again."])


def _hold_lines(log: Path, hold: HeldGame | HeldMatch) -> list[str]:
    if isinstance(hold, HeldGame):
        return [
            f"Game {hold.game} is held: {hold.cause}",
            ruling_offer(log, "retry", hold.game),
            *(ruling_offer(log, "forfeit", hold.game, name) for name in hold.names),
            ruling_offer(log, "void", hold.game),
            *(ruling_offer(log, "withdraw", name) for name in hold.names if hold.may_withdraw),
        ]
    names = " and ".join(hold.names)
    return [
        f"Match {hold.match} is held: {names} are level after {hold.pairs} penalty pairs",
        ruling_offer(log, "retry", hold.match),
        *(ruling_offer(log, "award", hold.match, name) for name in hold.names),
    ]


def ruling_offer(log: Path, *words: str) -> str:
    return f"  {command_line('rule', log, *words, '--reason', 'WHY')}"


def ruled_lines(ruled: "Ruled") -> list[str]:
    if ruled.dry_run:
        effects = ruled.effects or [f"This would be ruled: {text}" for text in ruled.rulings]
        return [*effects, "Nothing is recorded, as this is a dry run."]
    return [*ruled.effects, *(f"Recorded: {text}" for text in ruled.rulings)]


def demo_advice(cup: Path, log: Path, page: Path) -> list[str]:
    return [
        "",
        "Try next:",
        f"  open {page} in a browser",
        f"  {command_line('bracket', log)}",
        f"  {command_line('audit', log)}",
        f"  {command_line('replay', log, '3.1.1', '--engines')}",
        f"  {command_line('export', log, '--pgn', cup.with_name('games.pgn'))}",
        f"Then copy {cup}, put in engines of your own, and give it to `cuplog run`.",
    ]
