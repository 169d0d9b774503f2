"""Characters and their sheets."""

from collections.abc import Mapping

from msgspec.structs import replace

from tirada.language import Refusal, phrase
from tirada.table.cards.exchange import Habits, LastAttack
from tirada.table.cards.fight import Fight
from tirada.table.cards.growth import Approved, Creation, ExperienceLedger
from tirada.table.cards.powers import Conditions, LastCasting, Powers
from tirada.table.cards.requests import Requests
from tirada.table.cards.roll_card import Asks, LastRoll
from tirada.table.characters import membership, notes
from tirada.table.characters.players import take_everyone
from tirada.table.commands.arguments import own_character
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.growth import purchases
from tirada.table.model.layout import Group
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.model.records import Character, Member, Portrait, Role, SheetLock, Turns
from tirada.table.model.values import Record
from tirada.table.panels.characters.sheets import outward_signs, whole_sheet
from tirada.table.rolls.rolling import is_behind_their_back
from tirada.table.secrecy import gate
from tirada.table.syntax.naming import read_intent, read_name
from tirada.table.syntax.words import Vocabulary, Words, keywords
from tirada.table.system.game import sheets_of
from tirada.table.turns import floor, turn_order

MOST_COPIES = 20
LONGEST_REASON = 200

_OF_A_CHARACTER: tuple[type[Record], ...] = (
    *(Asks, LastRoll, LastAttack, Habits, Powers, Conditions, LastCasting, Requests),
    *(Approved, Creation, ExperienceLedger, notes.Notes, Character),
)
_VISIBILITY = keywords(
    "hidden|oculto|oculta|secreto|escondido|escondida",
    "visible",
    "open|abierto|abierta",
    "guarded|reservado|reservada",
)


def edit_sheet(draft: Draft, character: Character, words: Words) -> None:
    if changes := purchases.edit(draft, character, words):
        if character.name == draft.member.name:
            draft.confide(character, "sheet.edited_own", changes=tuple(changes))
        else:
            draft.confide(character, "sheet.edited", by=draft.member.name, changes=tuple(changes))
    turn_order.pass_if_spent(draft)


@command("sheet", "ficha", "sheet", Access.ANYONE)
def sheet(draft: Draft, words: Words) -> None:
    start = words.at
    id = words.match(draft.names())
    words.take(":")
    if words.done:
        character = draft.need(Character, id) if id else draft.actor
        blocks = (whole_sheet if draft.knows(character) else outward_signs)(draft, character)
        draft.reply.append(Group("sheet", character.name, blocks))
        return
    words.at = start
    edit_sheet(draft, editable(draft, words), words)


def editable(draft: Draft, words: Words) -> Character:
    """Consume an optional `NAME:`, for a sheet that this member may change."""
    floor.require(draft, Access.FREE)
    character = own_character(draft, words)
    if draft.get(SheetLock, character.id) and not draft.member.is_gm:
        raise Refusal("sheet.locked", name=character.name)
    return character


@command("notes", "notas", "notes", Access.FREE, verbatim=True)
def take_notes(draft: Draft, words: Words) -> None:
    """Text is added to what there is, unless it follows `cambiar:`."""
    character = editable(draft, words)
    if words.peek(1) == ":" and words.take("cambiar|change"):
        words.expect(":")
        notes.write(draft, character, words.rest())
    elif words.done:
        raise Refusal("notes.needs_text")
    else:
        notes.write(draft, character, f"{notes.notes_of(draft, character)}\n{words.rest()}")
    draft.confide(character, "notes.changed")


def _name_given(draft: Draft, words: Words) -> str:
    """Consume `[nuevo | cambiar] NAME`."""
    intent, names = read_intent(words), draft.names()
    fields = sheets_of(draft).fields(draft)
    name = read_name(words, ":", known=names, numbered=fields, flags=_VISIBILITY)
    intent.check(name, exists=names.get(name) is not None)
    return name


def npc_named(draft: Draft, words: Words, vehicle: bool = False) -> Character:
    """Consume `NAME:`, and make that character of the GM's unless it exists."""
    name = _name_given(draft, words)
    words.take(":")
    if id := draft.names().get(name):
        character = draft.need(Character, id)
        if character.vehicle != vehicle or (character.owner and not vehicle):
            raise Refusal("name.taken", name=character.name)
        return character
    character = membership.create_character(draft, name, vehicle=vehicle)
    draft.confide(character, "character.created")
    return character


@command("npc", "pnj", "npc", Access.GM)
def npc(draft: Draft, words: Words) -> None:
    character = npc_named(draft, words)
    was_hidden = draft.is_hidden(character)
    while choice := words.match(_VISIBILITY):
        character = _set_visibility(draft, character, choice)
        words.take(",")
    if was_hidden and not draft.is_hidden(character):
        draft.tell("character.shown", name=character)
    if not words.done:
        edit_sheet(draft, character, words)


def _set_visibility(draft: Draft, character: Character, choice: str) -> Character:
    if choice == "hidden":
        if character.owner:
            raise Refusal("character.players_stay_visible")
        _require_unknown_outside(draft, character)
        character = replace(character, hidden=True)
    elif choice == "visible":
        # Shown in a hidden scene, it is shown to that scene's cast alone.
        is_secret = draft.scene.hidden and (character.hidden or character.home)
        character = replace(character, hidden=False, home=draft.scene.id if is_secret else None)
    else:
        character = replace(character, open=choice == "open")
    return _changed(draft, character)


def known_to_all(draft: Draft) -> Mapping[str, Character]:
    return gate.state_for(draft.sequel().state, gate.ANYONE).all(Character)


def _require_unknown_outside(draft: Draft, character: Character) -> None:
    """Whoever knows of it would see it go, and learn that something happened out of sight."""
    if draft.scene.hidden and character.id in known_to_all(draft):
        raise Refusal("scene.known_outside", name=character.name)


def _changed(draft: Draft, character: Character) -> Character:
    before = draft.need(Character, character.id)
    draft.put(character)
    sheets_of(draft).follow(draft, before, character)
    return character


@command("hide", "ocultar", "hide", Access.GM)
def hide(draft: Draft, words: Words) -> None:
    for character in draft.several(words):
        draft.confide(_set_visibility(draft, character, "hidden"), "character.hidden")


@command("show", "mostrar", "show", Access.GM)
def show(draft: Draft, words: Words) -> None:
    for character in draft.several(words):
        draft.tell("character.shown", name=_set_visibility(draft, character, "visible"))


@command("character", "personaje", "character", Access.GM)
def give_character(draft: Draft, words: Words) -> None:
    """A new character for a member, or an old one handed over. Given to a GM, it is theirs."""
    name = _name_given(draft, words)
    words.expect(":")
    member = words.choose(member_names(draft), "member")
    if member.role is Role.SPECTATOR:
        raise Refusal("character.not_for_spectators", name=member.name)
    owner = None if member.is_gm else member.id
    if id := draft.names().get(name):
        if is_behind_their_back(draft, draft.need(Character, id)):
            raise Refusal("character.player_elsewhere", name=name)
        character = replace(draft.need(Character, id), owner=owner)
        character = _changed(
            draft, replace(character, hidden=False, home=None) if owner else character
        )
    else:
        character = membership.create_character(draft, name, owner)
    if is_behind_their_back(draft, character):
        raise Refusal("character.player_elsewhere", name=name)
    draft.tell("character.given", name=character, member=member.name)


def member_names(draft: Draft) -> Vocabulary[Member]:
    return Vocabulary((each.name, each) for each in draft.all(Member).values())


@command("rename", "renombrar", "rename", Access.FREE)
def rename(draft: Draft, words: Words) -> None:
    old = editable(draft, words)
    name = membership.free_name(draft, read_name(words), keeping=old)
    draft.tell("character.renamed", old=old, name=draft.put(replace(old, name=name)))


@command("retire", "retirar", "retire", Access.GM)
def retire(draft: Draft, words: Words) -> None:
    for character in draft.several(words):
        for order in draft.all(Turns).values():
            if character.id in draft.need(Turns, order.id).order:
                kind = "fight" if draft.get(Fight, order.id) else "turn"
                raise Refusal(f"character.busy_in_{kind}", name=character.name)
        _require_unknown_outside(draft, character)
        draft.confide(character, "character.retired")
        sheets_of(draft).remove(draft, character)
        for record in _OF_A_CHARACTER:
            draft.drop(record, character.id)


@command("copy", "copiar", "copy", Access.GM)
def copy(draft: Draft, words: Words) -> None:
    original = draft.named_before_number(words)
    words.take(":|x")
    times = 1 if words.done else words.number(phrase("character.copies"), 1, MOST_COPIES)
    names = tuple(copy_character(draft, original).name for _ in range(times))
    draft.post(Notice(phrase("character.copied", names=names)), audience=GM_ONLY)


def copy_character(draft: Draft, original: Character) -> Character:
    """A fresh, unhurt twin of the GM's, with the next free number after its name."""
    public = known_to_all(draft)
    # A gap in the numbers of those in sight would give a hidden twin away.
    is_seen = original.id in public and not draft.scene.hidden
    name = membership.numbered(
        original.name, (public if is_seen else draft.all(Character)).values()
    )
    membership.make_way(draft, name)
    new = membership.create_character(draft, name, vehicle=original.vehicle)
    home = original.home or new.home
    hidden = original.hidden or not (is_seen or home)
    new = draft.put(replace(original, id=new.id, name=name, owner=None, home=home, hidden=hidden))
    if portrait := draft.get(Portrait, original.id):
        draft.put(Portrait(new.id, portrait.picture))
    if powers := draft.get(Powers, original.id):
        draft.put(replace(powers, id=new.id))
    notes.write(draft, new, notes.notes_of(draft, original))
    if habits := draft.get(Habits, original.id):
        draft.put(replace(habits, id=new.id))
    sheets_of(draft).copy(draft, original, new)
    return new


@command("lock", "bloquear", "lock", Access.GM, undoable=False)
def lock(draft: Draft, words: Words) -> None:
    for character in _or_all_players(draft, words):
        draft.put(SheetLock(character.id))
        draft.confide(character, "sheet.now_locked")


@command("unlock", "desbloquear", "unlock", Access.GM, undoable=False)
def unlock(draft: Draft, words: Words) -> None:
    for character in _or_all_players(draft, words):
        draft.drop(SheetLock, character.id)
        draft.confide(character, "sheet.now_unlocked")


def _or_all_players(draft: Draft, words: Words) -> list[Character]:
    if words.done or take_everyone(draft, words):
        return [each for each in draft.characters() if each.owner]
    return draft.several(words)


def read_reason(words: Words) -> str:
    """Consume `(text)` or `# text`."""
    is_bracketed = words.peek() == "(" and words.tokens[-1].folded == ")"
    if not (is_bracketed or words.peek() == "#"):
        return ""
    reason = words.rest()[1 : -1 if is_bracketed else None].strip()
    if len(reason) > LONGEST_REASON:
        raise Refusal("sheet.long_reason", limit=LONGEST_REASON)
    return reason


COMMANDS = (npc, hide, show, give_character, rename, retire)
SHEET_COMMANDS = (sheet, take_notes, copy, lock, unlock)
