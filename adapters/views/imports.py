"""What `import` and `correct` did and found, as lines."""

from cuplog.adapters.jobs.importing.import_games import Corrected, Imported
from cuplog.adapters.views.standings import standings_lines

_UNORDERED = "The games' order is not known, so a pair played in the wrong order cannot be seen."


def imported_lines(report: Imported) -> list[str]:
    known = "was there already" if report.known == 1 else "were there already"
    counts = {known: report.known, "corrected": report.corrected}
    counts["scheduled (unfinished)"] = report.scheduled
    counts |= {f"skipped ({kind})": count for kind, count in report.skipped.items()}
    notes = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
    lines = [f"{file}: imported before" for file in report.repeated_files]
    games = "game" if report.added == 1 else "games"
    lines.append(f"{report.log}: {report.added:,} {games} added{notes}.")
    if cup := report.cup:
        lines += ["", *standings_lines(cup.standings), ""]
        lines += [each.text for each in cup.discrepancies] or ["Every game fits the cup's rules."]
        lines += [] if cup.order_is_known else [_UNORDERED]
    return lines


def corrected_line(corrected: Corrected) -> str:
    game = corrected.before
    return (
        f"Recorded: game {corrected.number} counts as {corrected.result}. "
        f"It was {game.white or 'bye'} - {game.black or 'bye'}, {game.result_text}."
    )
