"""What a member finds at a table, in the public JSON."""

from tirada.language import Language
from tirada.render.data import post_json, table_json
from tirada.table import engine


async def contents(visit):
    """A card's wording may improve from release to release, so it only has to exist."""
    posts = {}
    async for post in visit.all_posts():
        spanish, english = (post_json(post, language) for language in Language)
        if english["kind"] in ("card", "notice"):
            english["text"] = bool(english["text"] and spanish["text"])
        posts[post.id] = english
    table = table_json(engine.view_of(visit.state, visit.reader))
    return {"order": list(posts), "posts": posts, **table}


def pruned(found, expected):
    """Without the fields that later releases have added."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {key: pruned(found[key], expected[key]) for key in found.keys() & expected.keys()}
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return list(map(pruned, found, expected))
    return found
