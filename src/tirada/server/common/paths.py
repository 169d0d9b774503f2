"""The addresses that the server prints, or puts in notices and answers."""

from urllib.parse import quote, urlencode

API = "/api/v1"
NOTICES = "/account/notices"


def owner_link(token: str) -> str:
    return f"/setup/{token}"


def invitation(token: str) -> str:
    return f"/join/{token}"


def recovery(secret: str) -> str:
    return f"/recover/{secret}"


def new_device(secret: str) -> str:
    return f"/device/{secret}"


def confirmation(secret: str) -> str:
    return f"/confirm/{secret}"


def unsubscribe(token: str) -> str:
    return f"/unsubscribe/{token}"


def table(table_id: str, scene: str | None = None, page: str = "") -> str:
    """The table in that scene, or a page about it, such as `/search`, that leads back there."""
    return f"/t/{table_id}{page}?scene={quote(scene)}" if scene else f"/t/{table_id}{page}"


def notebook(table_id: str, below: str = "", scene: str = "", borrowed: str = "") -> str:
    """The notebook, or with `/ID` one of its pages. It keeps the scene and a borrowed view."""
    query = urlencode({key: it for key, it in (("scene", scene), ("as", borrowed)) if it})
    return f"/t/{table_id}/notebook{below}{query and '?'}{query}"


def picture(table_id: str, picture_id: str) -> str:
    return f"{API}/tables/{table_id}/pictures/{picture_id}"
