"""Values for the cup files that cuplog writes."""

import json


def toml_text(text: str) -> str:
    """In single quotes where that keeps a Windows path readable."""
    if "\\" in text and "'" not in text and text.isprintable():
        return f"'{text}'"
    return json.dumps(text, ensure_ascii=False).replace("\x7f", "\\u007f")
