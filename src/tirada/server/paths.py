"""The addresses that the server prints, or puts in notices and answers."""

API = "/api/v1"


def owner_link(token: str) -> str:
    return f"/setup/{token}"


def invitation(token: str) -> str:
    return f"/join/{token}"


def table(table_id: str, scene: str | None = None) -> str:
    return f"/t/{table_id}?scene={scene}" if scene else f"/t/{table_id}"


def picture(table_id: str, picture_id: str) -> str:
    return f"{API}/tables/{table_id}/pictures/{picture_id}"
