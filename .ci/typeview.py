"""Link the top-level folders under .typeview/cuplog, where mypy can see them as one package."""

import os
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

for room in ("domain", "eventstore", "projections", "adapters", "cli"):
    link = ROOT / ".typeview" / "cuplog" / room
    link.parent.mkdir(parents=True, exist_ok=True)
    if os.path.lexists(link):
        link.unlink()
    if sys.platform == "win32":
        import _winapi

        # A junction, unlike a symbolic link, needs no administrator.
        _winapi.CreateJunction(str(ROOT / room), str(link))
    else:
        link.symlink_to(Path("..", "..", room))
