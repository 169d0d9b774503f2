import json

from tirada.formats.sheets import rehearse, rehearse_alone
from tirada.games import GAMES
from tirada.language import Language, say
from tirada.table.engine.dispatch import Line, decide

ENGLISH = Language.ENGLISH


def as_sent(content):
    """Text is pasted, and the rest is a file."""
    return json.dumps(content).encode() if isinstance(content, dict) else content


def read(content, game="werewolf"):
    return rehearse_alone(GAMES[game], as_sent(content), ENGLISH)


def understood(found):
    return [say(each, ENGLISH) for each in found.understood]


def omitted(found):
    return {each.source: say(each.reason, ENGLISH) for each in found.omissions}


def import_at(table, member, character, content, language=ENGLISH):
    """Preview it and save it, as the page does."""
    view = table.view_of(member)
    found = rehearse(view, table.character(character), as_sent(content), language)
    if found.message:
        line = Line(view.member.id, found.message, view.scene.id, is_import=True)
        table.commit(decide(table.state, line, table.sources).entry)
    return found
