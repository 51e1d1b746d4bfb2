"""Where the installed command, the outside programs and the shared data are."""

import os
import shutil
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared" / "data"
CUPLOG = [sys.executable, "-P", "-m", "cuplog.cli"]


def find(name):
    """Debian keeps chess programs in /usr/games, which is not on every PATH."""
    return shutil.which(name, path=os.environ.get("PATH", "") + os.pathsep + "/usr/games")
