"""Parts of a page's data that the browser unpacks only when they are looked at."""

import base64
import gzip
import json

from cuplog.adapters.views.json_data import json_of


def packed_json(data: object) -> str:
    """Return the data as JSON, compressed with gzip and encoded in base64."""
    text = json.dumps(json_of(data), separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), 6, mtime=0)).decode()
