"""What each member finds at a table, in the public JSON."""

from hashlib import sha256

from tirada.language import Language
from tirada.render.data import post_json, table_json
from tirada.table.engine import dispatch
from tirada.table.model.records import Member
from tirada.table.secrecy import audiences, gate


async def contents(services, gm):
    """Members, scenes, posts, sheets and tasks are in lists, which `pruned` never shortens."""
    members = sorted(gm.state.all(Member).values(), key=lambda member: member.name)
    return [await _seen(services, gm.seen_as(member.id)) for member in members]


async def _seen(services, session):
    reader = session.reader
    table = table_json(dispatch.view_of(session.state, reader))
    return {
        "member": [reader.id, reader.name, reader.role.value],
        "scenes": [
            [it.id, it.name, it.closed] for it in audiences.scenes_for(session.state, reader)
        ],
        "posts": [await _post(services, session, post) async for post in session.all_posts()],
        "sheets": [[name, sheet] for name, sheet in sorted(table["sheets"].items())],
        "tasks": [[name, task] for name, task in sorted(table["tasks"].items())],
    }


async def _post(services, session, post):
    """A card's wording may improve from release to release, so it only has to exist."""
    spanish, english = (post_json(post, language) for language in Language)
    if english["kind"] in ("card", "notice"):
        english["text"] = bool(english["text"] and spanish["text"])
    pictures = [await services.pictures.shown(session, id) for id in sorted(gate.picture_ids(post))]
    return [english, *(sha256(picture.data).hexdigest()[:16] for picture in pictures)]


def pruned(found, expected):
    """Without the fields that the release gave to nobody. One that only a GM got is a leak."""
    return _keeping(set(_fields(expected)), found)


def _fields(value, path=()):
    if isinstance(value, dict):
        for key, each in value.items():
            yield (*path, key)
            yield from _fields(each, (*path, key))
    elif isinstance(value, list):
        for each in value:
            yield from _fields(each, path)


def _keeping(fields, value, path=()):
    if isinstance(value, dict):
        known = (key for key in value if (*path, key) in fields)
        return {key: _keeping(fields, value[key], (*path, key)) for key in known}
    if isinstance(value, list):
        return [_keeping(fields, each, path) for each in value]
    return value
