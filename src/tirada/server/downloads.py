"""The header that makes an answer a file."""

import re
from urllib.parse import quote

from tirada.language import fold

_LONGEST_STEM = 80


def attachment(title: str, extension: str) -> dict[str, str]:
    """A member's text gives the file its name, and only letters, digits and spaces get through."""
    stem = " ".join(re.findall(r"[^\W_]+", title))[:_LONGEST_STEM].strip() or "tirada"
    plain = "-".join(re.findall(r"[a-z0-9]+", fold(stem))) or "tirada"
    names = f"filename=\"{plain}.{extension}\"; filename*=UTF-8''{quote(stem)}.{extension}"
    return {"Content-Disposition": f"attachment; {names}"}
