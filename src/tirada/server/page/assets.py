"""Styles and scripts, served from memory under an address that changes when they do."""

import re
from functools import cache
from hashlib import sha256
from pathlib import Path

from fastapi import APIRouter, Response

from tirada.render.html import stylesheet
from tirada.server.common.refusals import NotFound

_HERE = Path(__file__).parent
_STYLES = "controls", "site", "table", "dock", "panels", "notebook"
_TYPES = {
    ".css": "text/css",
    ".js": "text/javascript",
    ".svg": "image/svg+xml",
    ".webmanifest": "application/manifest+json",
}

_UNREAD = re.compile(rb"^ *(?:/\*(?:(?!\*/)[\s\S])*\*/|//.*)\n|^ +", re.MULTILINE)

router = APIRouter()


def _lightened(source: bytes) -> bytes:
    """Without indentation, or the comments that have lines of their own: a phone is spared both."""
    return _UNREAD.sub(b"", source)


@cache
def _files() -> dict[str, bytes]:
    files = {
        path.relative_to(folder).as_posix(): _lightened(path.read_bytes())
        for folder in (_HERE / "scripts", _HERE / "static")
        for path in sorted(folder.rglob("*"))
        if path.suffix in _TYPES
    }
    own = ((_HERE / "styles" / f"{name}.css").read_text("utf-8") for name in _STYLES)
    return files | {"tirada.css": _lightened("\n".join([stylesheet(), *own]).encode())}


@cache
def fingerprint() -> str:
    return sha256(b"".join(_files().values())).hexdigest()[:10]


def address(name: str) -> str:
    return f"/static/{fingerprint()}/{name}"


def modules() -> list[str]:
    """The table's page names them all, to fetch them at once rather than import by import."""
    return [name for name in _files() if name.endswith(".js") and "/" in name]


@router.get("/static/{version}/{name:path}")
async def asset(version: str, name: str) -> Response:
    if name not in _files():
        raise NotFound("page.not_found")
    lasting = {"Cache-Control": "public, max-age=31536000, immutable"}
    headers = lasting if version == fingerprint() else None
    return Response(_files()[name], headers=headers, media_type=_TYPES[Path(name).suffix])


@router.get("/service-worker.js")
async def service_worker() -> Response:
    """At the root, because a worker looks after the pages below its own address."""
    return Response(_files()["service-worker.js"], media_type=_TYPES[".js"])
