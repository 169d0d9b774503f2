"""The name that a server answers to, and who vouches for it."""

import re
from dataclasses import dataclass
from pathlib import Path

from tirada.language import Refusal

LETS_ENCRYPT = "https://acme-v02.api.letsencrypt.org/directory"


@dataclass(frozen=True, slots=True)
class Domain:
    name: str
    directory: str = LETS_ENCRYPT
    authority_file: Path | None = None
    http_port: int = 80


def domain_name(typed: str) -> str:
    """People paste it as an address too."""
    bare = re.sub(r"^https?://|\.?/?$", "", typed.strip().lower())
    try:
        name = bare.encode("idna").decode()
    except UnicodeError:
        name = ""
    if not re.fullmatch(r"([a-z0-9-]+\.)*[a-z][a-z0-9-]*", name):
        raise Refusal("domain.bad_name", name=typed)
    return name
