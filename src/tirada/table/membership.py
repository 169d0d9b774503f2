"""Opening a table, and members coming and going."""

from msgspec.structs import replace

from tirada.language import Refusal
from tirada.table.draft import Draft, Sources
from tirada.table.events import Entry
from tirada.table.records import TABLE, Campaign, Character, Member, Role, Scene
from tirada.table.state import State
from tirada.table.words import spelling_of, valid_name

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
    return _entry(draft)


def join(
    state: State, id: str, name: str, role: Role, sources: Sources, character: str | None = None
) -> Entry:
    """Seat a member. A player gets a character, by default of the same name."""
    member = Member(id, valid_name(name), role)
    members = state.all(Member).values()
    if any(each.id == id or spelling_of(each.name) == spelling_of(name) for each in members):
        raise Refusal("member.taken", name=member.name)
    draft = _draft(state, member, sources)
    draft.put(member)
    plays = member.name
    if role is Role.PLAYER and not any(each.owner == id for each in state.all(Character).values()):
        plays = create_character(draft, character or name, owner=id).name
    if plays == member.name:
        draft.tell("member.joined", name=member.name)
    else:
        draft.tell("member.joined_as", name=member.name, character=plays)
    return _entry(draft)


def leave(state: State, id: str, sources: Sources) -> Entry:
    member = state.get(Member, id)
    if member is None:
        raise Refusal("access.not_a_member")
    draft = _draft(state, member, sources)
    unseat(draft, member)
    return _entry(draft)


def unseat(draft: Draft, member: Member) -> None:
    """Their characters stay, for the GM to play or to hand to someone else."""
    keep_a_gm(draft, member)
    draft.drop(Member, member.id)
    if member.id == draft.member.id:
        draft.tell("member.left", name=member.name)
    else:
        draft.tell("member.removed", name=member.name, by=draft.member.name)


def keep_a_gm(draft: Draft, without: Member) -> None:
    if not any(each.is_gm and each.id != without.id for each in draft.all(Member).values()):
        raise Refusal("member.last_gm")


def free_name(draft: Draft, name: str, keeping: Character | None = None) -> str:
    name = valid_name(name, forbidden="")
    for each in draft.all(Character).values():
        if each != keeping and spelling_of(each.name) == spelling_of(name):
            raise Refusal("name.taken", name=name)
    return name


def create_character(
    draft: Draft, name: str, owner: str | None = None, vehicle: bool = False
) -> Character:
    if len(draft.all(Character)) >= MOST_CHARACTERS:
        raise Refusal("character.too_many", limit=MOST_CHARACTERS)
    character = Character(draft.sources.new_id(), free_name(draft, name), owner, vehicle)
    if draft.scene.hidden and owner is None:
        character = replace(character, home=draft.scene.id)
    draft.put(character)
    if draft.game.sheets:
        draft.game.sheets.create(draft, character)
    return character


def _draft(state: State, member: Member, sources: Sources) -> Draft:
    return Draft(state, member, state.all(Scene)[state.all(Campaign)[TABLE].scene], sources)


def _entry(draft: Draft) -> Entry:
    entry = draft.entry()
    assert entry is not None
    return entry
