"""What a name may be, in whichever file it stands."""

import unicodedata

MAX_NAME_CHARS = 200


def plain_name(text: str) -> str:
    """Names that look the same are the same."""
    return unicodedata.normalize("NFC", text).replace("\xa0", " ")


def has_controls(text: str) -> bool:
    """Line breaks count. The joiners inside an emoji do not."""
    return any(unicodedata.category(each) in ("Cc", "Zl", "Zp") for each in text)
