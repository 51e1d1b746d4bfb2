"""What `import` did and found, as lines and as JSON."""

from pathlib import Path

from attrs import asdict

from cuplog.adapters.importing import Imported
from cuplog.adapters.presenting.results import standings_json, standings_lines

_UNORDERED = "The games' order is not known, so a pair played in the wrong order cannot be seen."


def imported_json(report: Imported) -> dict[str, object]:
    data: dict[str, object] = {
        "added": report.added,
        "known": report.known,
        "corrected": report.corrected,
        "skipped": report.skipped,
        "repeated_files": list(map(str, report.repeated_files)),
    }
    if overlay := report.overlay:
        data |= standings_json(overlay.bracket)
        data |= {"discrepancies": list(map(asdict, overlay.discrepancies))}
        data |= {"order_is_known": overlay.is_ordered}
    return data


def imported_lines(report: Imported, log: Path) -> list[str]:
    counts = {"were there already": report.known, "corrected": report.corrected}
    counts |= {f"skipped ({kind})": count for kind, count in report.skipped.items()}
    notes = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
    lines = [f"{file}: imported before" for file in report.repeated_files]
    lines.append(f"{log}: {report.added:,} games added{notes}.")
    if overlay := report.overlay:
        lines += ["", *standings_lines(overlay.bracket), ""]
        lines += [each.text for each in overlay.discrepancies] or [
            "Every game fits the cup's rules."
        ]
        lines += [] if overlay.is_ordered else [_UNORDERED]
    return lines
