"""Opening a table, and members coming and going."""

import re
from collections.abc import Iterable, Mapping
from itertools import count

from msgspec.structs import replace

from tirada.language import Refusal, phrase
from tirada.table.cards.macros import Macro
from tirada.table.drafting.draft import Draft, Sources
from tirada.table.drafting.view import View
from tirada.table.model.events import Entry
from tirada.table.model.posts import GM_ONLY, Notice
from tirada.table.model.records import (
    TABLE,
    Absence,
    Campaign,
    Character,
    Member,
    Prepared,
    Role,
    Scene,
)
from tirada.table.model.state import State
from tirada.table.syntax.words import LONGEST_NAME, spelling_of, valid_name
from tirada.table.system.game import sheets_of

MOST_CHARACTERS = 500
LONGEST_TABLE_NAME = 80


def open_table(state: State, name: str, gm_id: str, gm_name: str, sources: Sources) -> Entry:
    """The first entry of an empty state: its GM, a scene to play in and one for off-topic talk."""
    name = " ".join(name.split())
    if not name:
        raise Refusal("name.empty")
    if len(name) > LONGEST_TABLE_NAME or not name.isprintable():
        raise Refusal("name.bad_table", limit=LONGEST_TABLE_NAME)
    gm, scene = Member(gm_id, valid_name(gm_name), Role.GM), Scene(sources.new_id(), "")
    draft = Draft(state, gm, scene, sources)
    draft.put(gm)
    draft.put(scene)
    draft.put(Scene(sources.new_id(), "", off_topic=True))
    draft.put(Campaign(TABLE, name, scene.id))
    for record in state.game.opening_records():
        draft.put(record)
    return _entry(draft)


def join(
    state: State,
    id: str,
    name: str,
    role: Role,
    sources: Sources,
    character: str | None = None,
    *,
    returning: bool = False,
) -> Entry:
    """Seat a member. A player gets a character, by default of the same name.

    One who returns under their old id finds their characters and whispers, which never left it.
    """
    member = Member(id, valid_name(name), role)
    if state.get(Member, id) or _is_taken(state, member):
        raise Refusal("member.taken", name=member.name)
    draft = _draft(state, member, sources)
    draft.put(member)
    plays = member.name
    if returning or _was_left_behind(draft, character or name):
        _give_a_character(draft, member)
    elif role is Role.PLAYER and not _plays(draft, member):
        plays = create_character(draft, character or name, owner=id).name
    if returning:
        draft.tell("member.returned", name=member.name)
    elif plays == member.name:
        draft.tell("member.joined", name=member.name)
    else:
        draft.tell("member.joined_as", name=member.name, character=plays)
    return _entry(draft)


def rename(state: State, id: str, name: str, sources: Sources) -> Entry | None:
    """What they posted before keeps the name that it was posted under."""
    member = _seated(state, id)
    renamed = replace(member, name=valid_name(name))
    if _is_taken(state, renamed):
        table = state.all(Campaign)[TABLE].name
        raise Refusal("member.name_in_use", name=renamed.name, table=table)
    if renamed == member:
        return None
    draft = _draft(state, renamed, sources)
    draft.put(renamed)
    draft.tell("member.renamed", old=member.name, name=renamed.name)
    return _entry(draft)


def start_playing(state: State, id: str, sources: Sources) -> Entry | None:
    """For a spectator who has been invited to play."""
    member = _seated(state, id)
    if member.role is not Role.SPECTATOR:
        return None
    draft = _draft(state, member, sources)
    change_role(draft, member, Role.PLAYER)
    return _entry(draft)


def leave(state: State, id: str, sources: Sources, successor: str | None = None) -> Entry:
    """A GM may name the member who takes over."""
    member = _seated(state, id)
    draft = _draft(state, member, sources)
    if heir := state.get(Member, successor or ""):
        if not member.is_gm:
            raise Refusal("access.gm_only")
        change_role(draft, heir, Role.GM)
    unseat(draft, member)
    return _entry(draft)


def creator(view: View) -> Member | None:
    """Whoever opened the table, until they leave it."""
    has_one = view.need(Campaign, TABLE).has_creator
    return next(iter(view.all(Member).values())) if has_one else None


def is_last_gm(members: Mapping[str, Member], member: Member) -> bool:
    return [each.id for each in members.values() if each.is_gm] == [member.id]


def change_role(draft: Draft, member: Member, role: Role) -> None:
    if role is not Role.GM:
        _require_dispensable(draft, member)
    changed = draft.put(replace(member, role=role))
    draft.tell("member.role", name=member.name, role=phrase(f"role.{role}"))
    _give_a_character(draft, changed)


def unseat(draft: Draft, member: Member) -> None:
    """Their characters stay, for the GM to play or to hand to someone else."""
    _require_dispensable(draft, member)
    if member == creator(draft):
        draft.put(replace(draft.need(Campaign, TABLE), has_creator=False))
    draft.drop(Member, member.id)
    draft.drop(Absence, member.id)
    for macro in [each for each in draft.all(Macro).values() if each.owner == member.id]:
        draft.drop(Macro, macro.id)
    for plan in [each for each in draft.all(Prepared).values() if each.member == member.id]:
        draft.drop(Prepared, plan.id)
    if member.id == draft.member.id:
        draft.tell("member.left", name=member.name)
    else:
        draft.tell("member.removed", name=member.name, by=draft.member.name)


def _require_dispensable(draft: Draft, member: Member) -> None:
    if member.is_gm and member == creator(draft) and member.id != draft.member.id:
        raise Refusal("member.creator", name=member.name)
    if is_last_gm(draft.all(Member), member):
        raise Refusal("member.last_gm")


def _seated(state: State, id: str) -> Member:
    member = state.get(Member, id)
    if member is None:
        raise Refusal("access.not_a_member")
    return member


def _is_taken(state: State, member: Member) -> bool:
    others = (each for each in state.all(Member).values() if each.id != member.id)
    return any(spelling_of(each.name) == spelling_of(member.name) for each in others)


def _plays(draft: Draft, member: Member) -> bool:
    return any(each.owner == member.id for each in draft.all(Character).values())


def _was_left_behind(draft: Draft, name: str) -> bool:
    """Whether a character of that name has lost its player. The GM can hand it to the newcomer."""
    character = draft.get(Character, draft.names().get(name) or "")
    return bool(character and character.owner and not draft.get(Member, character.owner))


def _give_a_character(draft: Draft, member: Member) -> None:
    """To a player who has none, if their name is free."""
    is_owed = member.role is Role.PLAYER and not _plays(draft, member)
    if is_owed and not _called(View(draft.sequel().state, member, draft.scene), member.name):
        make_way(draft, member.name)
        create_character(draft, member.name, member.id)


def free_name(draft: Draft, name: str, keeping: Character | None = None) -> str:
    """To a player, a name is free unless they know it. Whoever has it in secret gives it up."""
    name = valid_name(name, forbidden="")
    if any(not keeping or each.id != keeping.id for each in _called(draft.known, name)):
        raise Refusal("name.taken", name=name)
    make_way(draft, name, keeping)
    return name


def make_way(draft: Draft, name: str, keeping: Character | None = None) -> None:
    for each in _called(draft, name):
        if not keeping or each.id != keeping.id:
            new = draft.put(replace(each, name=numbered(name, draft.all(Character).values())))
            notice = Notice(phrase("character.made_way", old=each.name, name=new.name))
            draft.post(notice, audience=GM_ONLY)


def numbered(name: str, others: Iterable[Character]) -> str:
    """That name with the first number after it that none of those has."""
    stem, taken = re.sub(r"\s+\d+$", "", name), {spelling_of(each.name) for each in others}
    names = (f"{stem[: LONGEST_NAME - len(str(n)) - 1]} {n}" for n in count(2))
    return next(each for each in names if spelling_of(each) not in taken)


def _called(view: View, name: str) -> list[Character]:
    spelling = spelling_of(name)
    return [each for each in view.all(Character).values() if spelling_of(each.name) == spelling]


def create_character(
    draft: Draft, name: str, owner: str | None = None, vehicle: bool = False
) -> Character:
    if len(draft.all(Character)) >= MOST_CHARACTERS:
        raise Refusal("character.too_many", limit=MOST_CHARACTERS)
    character = Character(draft.sources.new_id(), free_name(draft, name), owner, vehicle)
    if draft.scene.hidden and owner is None:
        character = replace(character, home=draft.scene.id)
    draft.put(character)
    sheets_of(draft).create(draft, character)
    return character


def _draft(state: State, member: Member, sources: Sources) -> Draft:
    return Draft(state, member, state.all(Scene)[state.all(Campaign)[TABLE].scene], sources)


def _entry(draft: Draft) -> Entry:
    entry = draft.entry()
    assert entry is not None
    return entry
