import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]
SCRIPT = """
import importlib, sys, numba
from cuplog.domain.rules.sprt import expected_score
from cuplog.projections.kernels import kernel
try:
    numba.njit(cache=True)(expected_score)
except RuntimeError:
    for name in sys.argv[1:]:
        importlib.import_module(name)
    print(kernel()(expected_score)(0.0))
"""


def test_kernels_need_no_place_for_a_cache():
    """Root may write anywhere, so numba is left only the one locator that has no folder."""
    users = [
        ".".join(("cuplog", *path.relative_to(ROOT).with_suffix("").parts))
        for room in ("adapters", "projections")
        for path in (ROOT / room).rglob("*.py")
        if any(word in path.read_text(encoding="utf-8") for word in ("njit", "kernels import"))
    ]
    assert len(users) > 3
    nowhere = {"NUMBA_CACHE_LOCATOR_CLASSES": "UserProvidedCacheLocator", "NUMBA_CACHE_DIR": ""}
    done = subprocess.run(
        [sys.executable, "-P", "-c", SCRIPT, *users],
        env=os.environ | nowhere,
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.stdout, done.stderr) == ("0.5\n", "")
