"""Logs of released formats must open, whole, for ever. Never make these files anew."""

import shutil
from pathlib import Path

from cuplog.eventstore.codec import TYPES

FIXTURES = Path(__file__).parents[1] / "fixtures"
HEAD = "63c1966956fa9442f7518392178e1174079f038d6fa0679ade4464e83cdfaa7a"


def test_format_1_passes_its_audit_under_its_published_head(cup):
    shutil.copy(FIXTURES / "format1.cuplog", cup.log)
    report = cup.json("audit", cup.log, "--head", HEAD)
    assert (report["events"], report["head_event"], report["games"]) == (58, 58, 11)
    assert len({type(entry.event) for entry, _ in cup.entries()}) == 17 <= len(TYPES)
    assert cup.places() == ["Gamma", "Alpha", "Réti"]
    pgn = cup("export", cup.log, "--pgn", "-").stdout
    assert "Qh4# {+M1/4 0.020s, Black mates} 0-1" in " ".join(pgn.split())
    assert "out of memory" in cup("replay", cup.log, "1.2.2").stdout
