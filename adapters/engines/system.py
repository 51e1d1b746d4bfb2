"""The one place that chooses between the platforms."""

import sys

if sys.platform == "win32":
    from cuplog.adapters.engines import windows as system
else:
    from cuplog.adapters.engines import posix as system

__all__ = ["system"]
