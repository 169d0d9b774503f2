import json

from tirada.games import GAMES
from tirada.language import Language, say
from tirada.sheet_files import rehearse, rehearse_alone

ENGLISH = Language.ENGLISH


def as_bytes(content):
    if isinstance(content, dict):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def read(content, game="werewolf"):
    return rehearse_alone(GAMES[game], as_bytes(content), ENGLISH)


def understood(found):
    return [say(each, ENGLISH) for each in found.understood]


def omitted(found):
    return {each.source: say(each.reason, ENGLISH) for each in found.omissions}


def import_at(table, member, character, content, language=ENGLISH):
    """Preview it and save it, as the page does."""
    view = table.view_of(member)
    found = rehearse(view, table.character(character), as_bytes(content), language)
    if found.message:
        table.say(member, found.message)
    return found
