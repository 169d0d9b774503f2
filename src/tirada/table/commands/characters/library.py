"""Filling the table's library, looking through it, and taking things from it."""

import dataclasses
import re
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace

from tirada.language import Language, Refusal, nearest, phrase, say
from tirada.table.cards.library import LibraryCreature, LibraryGear, Part, Shelved
from tirada.table.cards.powers import LibraryPower
from tirada.table.characters import membership
from tirada.table.commands.arguments import own_character
from tirada.table.commands.characters.sheets import MOST_COPIES, known_to_all
from tirada.table.drafting.command import Access, Command, command
from tirada.table.drafting.draft import Draft
from tirada.table.effects.casting import power_names
from tirada.table.filing import creatures, library
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.model.records import Character
from tirada.table.panels.characters import library as panel
from tirada.table.panels.characters.creature_forms import changed_creature
from tirada.table.rolls.reading.power_rolls import read_power_name
from tirada.table.syntax.naming import Intent, read_intent, read_name, require_no_secrecy
from tirada.table.syntax.words import (
    QUOTED,
    Vocabulary,
    Words,
    is_quoted,
    keywords,
    quoted,
    spelling_of,
)
from tirada.table.system.game import gear_kind, sheets_of
from tirada.table.turns import floor

_HIDDEN = "oculto|oculta|ocultos|ocultas|secreto|secreta|hidden"
_KINDS = keywords(
    "power|poder|poderes|powers",
    "weapon|arma|armas|weapons",
    "armor|armadura|armaduras|armour|armors|armours",
    "creature|criatura|criaturas|creatures",
)
_PARTS = Vocabulary([*_KINDS.names, ("sistema", "system"), ("system", "system")])
_PIECE = re.compile(rf"(?:{QUOTED}|[^;])+")

Reading = Callable[[str, Shelved | None], Shelved]
"""Of an entry, given its name and the one that it replaces."""


def take_library(draft: Draft, words: Words) -> bool:
    """Consume `biblioteca:`. In quotes it is a character's name."""
    if words.peek(1) != ":" or is_quoted(words.peek()) or not words.take("biblioteca|library"):
        return False
    floor.require(draft, Access.GM)
    words.expect(":")
    return True


def edit_entry(
    draft: Draft, words: Words, kind: str, terms: Vocabulary[Any], read: Reading
) -> None:
    """`[oculto] NAME, …`, `quitar NAME`, or `editar "NAME"` for its form."""
    known = library.names(draft, kind)
    if is_quoted(words.peek(1)) and words.take("editar|edit"):
        entry = words.choose(known, "library_entry")
        if isinstance(entry, LibraryCreature):
            draft.reply.append(changed_creature(draft, entry))
        else:
            draft.reply.append(panel.entry_form(draft, kind, entry))
        return
    if not words.sees(known) and words.take("quitar|remove"):
        library.unshelve(draft, gone := words.choose(known, "library_entry"))
        draft.post(Notice(phrase("power.unshelved", power=gone.name)), audience=GM_ONLY)
        return
    hidden = (is_quoted(words.peek(1)) or is_quoted(words.peek(2))) and words.take(_HIDDEN)
    intent, old = read_intent(words), None
    if intent is Intent.CHANGE:
        old = known.get(was := words.until(":"))
        intent.check(was, exists=old is not None)
        words.expect(":")
    if kind != "creature" and not hidden:
        require_no_secrecy(words, ",", known)
    if kind == "power":
        name = read_power_name(words, known)
    else:
        name = read_name(words, ",", known=known, numbered=terms)
    if intent is Intent.EITHER:
        old = known.get(name)
        hidden |= bool(old and old.hidden)  # only its form, which says so, makes it known
    elif known.get(name) not in (None, old):
        raise Refusal("name.taken", name=name)
    _shelve(draft, old, read(name, old), hidden)


def afresh(draft: Draft, words: Words, kind: str, of_power: str = "") -> Reading:
    """For a power or a piece of gear, which keeps nothing of the one that it replaces."""
    return lambda name, _: library.read_entry(draft, kind, name, words, of_power)


def _shelve(draft: Draft, old: Shelved | None, new: Shelved, hidden: bool) -> None:
    library.shelve(draft, old, new, hidden)
    notice = phrase("power.shelved", power=library.described(draft, new))
    draft.post(Notice(notice), audience=GM_ONLY)


def with_library(gear: Command) -> Command:
    """That command of a game's, which now also fills the library and takes from it."""
    return dataclasses.replace(gear, run=partial(_gear, gear))


def _gear(plain: Command, draft: Draft, words: Words) -> None:
    kind = gear_kind(draft, plain.english[0])
    if take_library(draft, words):
        edit_entry(draft, words, kind.key, kind.terms, afresh(draft, words, kind.key))
        return
    ahead = Words(words.text)
    owner, name = own_character(draft, ahead), ahead.until(",")
    entry = library.find(draft, kind.key, name) if ahead.done else None
    if isinstance(entry, LibraryGear):
        words.rest()
        plain.run(draft, Words(f"{quoted(owner.name)}: {quoted(entry.name)}, {entry.terms}"))
        return
    try:
        plain.run(draft, words)
    except Refusal:
        shelf = library.names(draft, kind.key)
        if ahead.done and not shelf.get(name) and nearest(name, (it for it, _ in shelf.names)):
            raise Words(quoted(name)).unknown(shelf, "library_entry") from None
        raise


@command("library", "biblioteca", "library", Access.FREE)
def look_or_keep(draft: Draft, words: Words) -> None:
    """`[KIND] [para NAME:] [página N] [TEXT]`, or `guardar NAME[: KIND NAME]`."""
    if words.take("guardar|save"):
        floor.require(draft, Access.GM)
        _keep(draft, words)
        return
    kind = words.match(_KINDS) or ""
    taker = own_character(draft, words) if words.take("para|for") else None
    page = words.number(phrase("library.page"), 1, 999) if words.take("página|page") else 1
    draft.reply.append(panel.listing(draft, kind, words.until(), page, taker))


def _keep(draft: Draft, words: Words) -> None:
    """What comes from a sheet that the players cannot read stays hidden."""
    character = draft.named(words)
    words.take(":")
    kind = "creature" if words.done else words.choose(_KINDS, "library_kind")
    new: Shelved
    if kind == "creature":
        name = character.name if words.done else read_name(words)
        new = creatures.kept(draft, character, name)
    elif kind == "power":
        new = LibraryPower("", words.choose(power_names(draft, character.id), "power"))
    else:
        held = (it for it in creatures.claims_of(draft, character) if it.command == kind)
        names = Vocabulary((Words(str(each.subject)).until(), each) for each in held)
        claim = words.choose(names, "library_item")
        terms = Words(say(claim.value, Language.ENGLISH))
        new = library.read_entry(draft, kind, Words(str(claim.subject)).until(), terms)
    old = library.find(draft, kind, new.name)
    is_secret = draft.is_guarded(character) or draft.is_hidden(character)
    _shelve(draft, old, new, is_secret or bool(old and old.hidden))


@command("creature", "criatura", "creature", Access.GM)
def creature(draft: Draft, words: Words) -> None:
    """`NAME[: N] [oculta]` brings it. With `biblioteca:` first, it is defined."""
    if take_library(draft, words):
        fields = sheets_of(draft).fields(draft)
        edit_entry(draft, words, "creature", fields, partial(_read_creature, draft, words))
        return
    entry = words.choose(library.names(draft, "creature"), "library_entry")
    assert isinstance(entry, LibraryCreature)
    words.take(":|,|x")
    times = (
        words.number(phrase("character.copies"), 1, MOST_COPIES) if words.peek().isdigit() else 1
    )
    words.take(",")
    hidden = words.take(_HIDDEN)
    for _ in range(times):
        _bring(draft, entry, hidden)


def _read_creature(draft: Draft, words: Words, name: str, old: Shelved | None) -> LibraryCreature:
    """`[mecha,] TRAITS; arma: NAME[, …]; armas: NAME, NAME; conserva: arma NAME`."""
    words.take(",")
    vehicle = words.take("mecha|mech")
    parts = []
    for piece in map(Words, _PIECE.findall(words.rest())):
        if piece.peek(1) == ":" and piece.take("conserva|keep"):
            parts.append(_kept_part(piece, old))
            continue
        is_list = piece.peek().endswith("s")
        if piece.peek(1) != ":" or (kind := piece.match(_PARTS)) is None:
            parts.append(Part("sheet", piece.text.strip(" ,")))
            continue
        piece.expect(":")
        while is_list and not piece.done:
            parts.append(Part(kind, quoted(piece.until(","))))
            piece.take(",")
        parts.append(Part(kind, piece.rest()))
    return creatures.defined(draft, name, vehicle, parts)


def _kept_part(words: Words, old: Shelved | None) -> Part:
    words.expect(":")
    kind = words.match(_PARTS) or words.match(keywords("form|forma", "notes|notas"))
    held = creatures.belongings(old) if isinstance(old, LibraryCreature) else []
    names = Vocabulary((name, part) for name, part in held if kind in (None, part.command))
    part = words.choose(names, "library_item")
    words.finish()
    return part


def _bring(draft: Draft, entry: LibraryCreature, hidden: bool) -> None:
    # A gap in the numbers of those in sight would give a hidden twin away.
    is_seen = not (hidden or draft.scene.hidden)
    others = (known_to_all(draft) if is_seen else draft.all(Character)).values()
    name = entry.name
    if any(spelling_of(each.name) == spelling_of(name) for each in others):
        name = membership.numbered(name, others)
    membership.make_way(draft, name)
    character = membership.create_character(draft, name, vehicle=entry.vehicle)
    character = draft.put(replace(character, hidden=hidden))
    creatures.equip(draft, character, entry.parts)
    if hidden:
        draft.confide(character, "character.hidden")
    else:
        draft.tell("character.shown", name=character)


COMMANDS = (look_or_keep, creature)
