"""A character's pack in its sheet's file."""

from typing import Any

import msgspec

from tirada.games.werewolf.rules.packs import pack_of
from tirada.language import Label, Language, Refusal, fold, phrase, say
from tirada.table.drafting.view import View
from tirada.table.effects import wording
from tirada.table.model.records import Character
from tirada.table.system.sheet_io import Findings, Omission, cite, given, note, shaped


class FiledPack(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    members: list[str] = []
    totem: str = ""
    effects: list[str] = []
    notes: str = ""


def filed(view: View, character: Character) -> Any:
    if (pack := pack_of(view, character.id)) is None:
        return None
    members = [each.name for each in view.characters_of(pack.members)]
    effects = [say(wording.effect(view, it, typed=True), Language.ENGLISH) for it in pack.effects]
    return msgspec.to_builtins(FiledPack(pack.name, members, pack.totem, effects, pack.notes))


def read(view: View, character: Character, value: object) -> Findings:
    """One member's file does not change what the others roll, so it goes to the notes."""
    if value is None:
        return
    source = cite(phrase("ww.pack.one"), value)
    try:
        pack = shaped(value, FiledPack)
    except Refusal as refusal:
        yield Omission(source, refusal.phrase)
        return
    if (own := pack_of(view, character.id)) and fold(own.name) == fold(pack.name):
        yield given(source, source)
        return
    parts = {
        "ww.pack.members": ", ".join(pack.members),
        "ww.trait.totem": pack.totem,
        "ww.pack.gives": ", ".join(pack.effects),
        "ww.pack.notes": pack.notes,
    }
    said: list[Label] = [cite(phrase(key), text) for key, text in parts.items() if text]
    yield from (note(source, each) for each in (source, *said))
    yield Omission(source, phrase("ww.file.shared_pack"))
