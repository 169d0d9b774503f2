"""Making a pack, and changing its shared sheet."""

from msgspec.structs import replace

from tirada.games.werewolf.rules.packs import Pack, pack_of
from tirada.language import Refusal
from tirada.table.cards.effects import MOST_EFFECTS
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.effects.reading import is_at_bare_term, read_effect, terms_of
from tirada.table.rolls.reading.power_rolls import LONGEST_DESCRIPTION
from tirada.table.syntax.naming import read_intent, read_name
from tirada.table.syntax.words import AND, Vocabulary, Words, keywords, valid_name

_MOST_PACKS = 50
_TERMS = keywords("members|miembros", "totem|tótem", "effect|efecto", "notes|notas")


@command("ww.pack", "manada", "pack", Access.GM)
def pack(draft: Draft, words: Words) -> None:
    """`NAME: [miembros NAMES][, tótem NAME][, efecto EFFECT]…[, notas TEXT]`, or `NAME: fin`."""
    if draft.scene.hidden:  # its members would find it changed
        raise Refusal("ww.pack.in_the_open")
    known = Vocabulary((each.name, each) for each in draft.all(Pack).values())
    intent = read_intent(words)
    name = read_name(words, ":", known=known, flags=_TERMS, is_term=is_at_bare_term)
    old = known.get(name)
    intent.check(name, exists=old is not None)
    words.take(":")
    if words.take_all("fin|end|quitar|remove"):
        if old is None:
            raise Refusal("name.gone", name=name)
        draft.drop(Pack, old.id)
        _tell(draft, old.members, "ww.pack.left", old)
        return
    if old is None and len(draft.all(Pack)) >= _MOST_PACKS:
        raise Refusal("sheet.too_many", limit=_MOST_PACKS)
    new = _read(draft, old or Pack(draft.sources.new_id(), name), words)
    if not new.members:
        raise Refusal("ww.pack.needs_members")
    for member in draft.characters_of(new.members):
        if (other := pack_of(draft, member.id)) and other.id != new.id:
            raise Refusal("ww.pack.has_one", name=member.name, pack=other.name)
    draft.put(new)
    before = old.members if old else ()
    _tell(draft, tuple(id for id in before if id not in new.members), "ww.pack.left", new)
    _tell(draft, tuple(id for id in new.members if id not in before), "ww.pack.joined", new)
    if old and replace(old, members=new.members) != new:
        _tell(draft, tuple(id for id in new.members if id in before), "ww.pack.changed", new)


def _read(draft: Draft, pack: Pack, words: Words) -> Pack:
    """Each part that is given replaces the old one, and so do the effects as a whole."""
    given = set[str]()
    for term in terms_of(words, _TERMS, "option"):
        if term in given and term != "effect":
            raise Refusal("attempt.repeated", text=words.text[: words.position].strip())
        if term == "members":
            pack = replace(pack, members=_members(draft, words))
        elif term == "totem":
            totem = words.until(",", ";")
            pack = replace(pack, totem=totem and valid_name(totem, forbidden=""))
        elif term == "notes":
            pack = replace(pack, notes=" ".join(words.rest().split()))
        elif term == "lasts":
            raise Refusal("power.always_on_is_fixed")
        else:
            effect, kept = read_effect(draft, None, words), pack.effects if term in given else ()
            pack = replace(pack, effects=(*kept, effect) if effect else kept)
        given.add(term)
    if len(pack.effects) > MOST_EFFECTS:
        raise Refusal("power.too_many_effects", limit=MOST_EFFECTS)
    if any(each.times or not each.lasts for each in pack.effects):
        raise Refusal("power.always_on_is_fixed")
    if len(pack.notes) > LONGEST_DESCRIPTION:
        raise Refusal("power.long_description", limit=LONGEST_DESCRIPTION)
    return pack


def _members(draft: Draft, words: Words) -> tuple[str, ...]:
    found = [draft.listed(words).id]
    while words.take(AND) and not (words.done or words.sees(_TERMS)):
        found.append(draft.listed(words).id)
    return tuple(dict.fromkeys(found))


def _tell(draft: Draft, members: tuple[str, ...], key: str, pack: Pack) -> None:
    for member in draft.characters_of(members):
        draft.confide(member, key, pack=pack.name)
