"""Reading what is typed for a sheet, and the commands that change one directly."""

from msgspec.structs import replace

from tirada.games.werewolf.rules.sheet import BEINGS, Harm, Sheet, sheet_of
from tirada.games.werewolf.rules.traits import (
    ABILITIES,
    ATTRIBUTES,
    AUSPICE_MOONS,
    BREED_FORMS,
    FORMS,
    HIGHEST_POOL,
    HIGHEST_RANK,
    MOST_TEMPORARY,
    NAMES,
    POOLS,
    RENOWN,
    ROLLED,
    terms,
)
from tirada.language import Label, Refusal, phrase
from tirada.table.characters.players import players_or_named
from tirada.table.characters.skills import add_skill, take_hidden
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.words import LONGEST_NAME, Vocabulary, Words
from tirada.table.turns import turn_order

_TEMPORARY = {f"temporary_{kind}": kind for kind in RENOWN}
FIELDS = (
    *ROLLED,
    *(f"current_{pool}" for pool in POOLS),
    *_TEMPORARY,
    *("breed", "auspice", "tribe", "form", "soak", "specialty", "xp"),
    *("being", "essence", "health_levels"),
    *(f"{harm}_damage" for harm in Harm),
)
HIGHEST_FOR_CREATURES = 50
_MOST_HEALTH = 200

_CHOICES = {
    "breed": (*BREED_FORMS, "human"),
    "auspice": tuple(AUSPICE_MOONS),
    "form": FORMS,
    "being": BEINGS,
}


def harm_names() -> Vocabulary[Harm]:
    names: list[tuple[Label, Harm]] = [(harm.label, harm) for harm in Harm]
    plurals = {"contundentes": Harm.BASHING, "letales": Harm.LETHAL, "agravados": Harm.AGGRAVATED}
    return Vocabulary([*names, *plurals.items()])


def edit(draft: Draft, sheet: Sheet, words: Words) -> list[Label]:
    changes, first = list[Label](), words.at
    for key in words.listing(NAMES.vocabulary(draft, FIELDS), "trait"):
        name = NAMES.label(draft, key)
        if key in POOLS and words.is_at_change:
            _require_which_value(words, first, key)
        if (
            key in ("xp", "essence", "health_levels", *_TEMPORARY) or key.endswith("_damage")
        ) and not draft.member.is_gm:
            raise Refusal("sheet.gm_sets", name=name)
        sheet, value = _set(draft, sheet, key, name, words)
        changes.append(phrase("sheet.value", name=name, value=value))
        first = words.at
    if sheet.breed is None and sheet.form != "homid":
        raise Refusal("ww.sheet.form_needs_breed")
    if sheet.is_spirit and sheet.breed:
        raise Refusal("ww.sheet.spirit_has_no_breed")
    if sheet.damage > sheet.capacity:
        raise Refusal("ww.sheet.heal_first", damage=sheet.damage)
    draft.put(sheet if sheet.damage == sheet.capacity else replace(sheet, dead=False, dying=False))
    return changes


def _require_which_value(words: Words, first: int, pool: str) -> None:
    """`Rabia +1` may be the permanent value, or what is left."""
    typed = words.since(first).lstrip(",; ")
    if "permanent" not in typed.lower():
        change = words.integer() or 0
        name = phrase(f"ww.trait.{pool}")
        current = phrase("ww.sheet.change", name=phrase(f"ww.trait.current_{pool}"), change=change)
        permanent = phrase("ww.sheet.permanent_change", name=name, change=change)
        refusal = Refusal("ww.sheet.which_value", current=current, permanent=permanent)
        raise refusal.offering(words.since(first).lstrip(",; "), current, permanent)


def _set(
    view: View, sheet: Sheet, key: str, name: Label, words: Words
) -> tuple[Sheet, Label | int]:
    if key == "breed":
        breed = words.choose(terms(key, _CHOICES[key]), "breed")
        if breed != (sheet.breed or "human"):
            born = BREED_FORMS.get(breed)
            sheet = replace(sheet, breed=breed if born else None, form=born or "homid")
        return sheet, phrase(f"ww.breed.{breed}")
    if key == "being":
        being = words.choose(terms(key, BEINGS), key)
        changes_side = (being == "spirit") != sheet.is_spirit
        if changes_side and not view.member.is_gm:
            raise Refusal("sheet.gm_sets", name=phrase("ww.being.spirit"))
        in_umbra = being == "spirit" if changes_side else sheet.in_umbra
        return replace(sheet, being=being, in_umbra=in_umbra), phrase(f"ww.being.{being}")
    if key == "auspice" and words.take("ninguno|none"):
        return replace(sheet, auspice=None), "—"
    if key in ("auspice", "form"):
        choice = words.choose(terms(key, _CHOICES[key]), key)
        if key == "form" and not view.member.is_gm:
            raise Refusal("ww.sheet.shift_instead")
        return replace(sheet, **{key: choice}), phrase(f"ww.{key}.{choice}")
    if key == "tribe":
        tribe = _free_text(view, words)
        return replace(sheet, tribe=tribe), tribe or "—"
    if key == "specialty":
        trait = words.choose(NAMES.vocabulary(view, (*ATTRIBUTES, *ABILITIES)), "trait")
        words.take(":")
        text = _free_text(view, words)
        specialties = {
            each: what for each, what in {**sheet.specialties, trait: text}.items() if what
        }
        change = phrase("sheet.value", name=NAMES.label(view, trait), value=text)
        return replace(sheet, specialties=specialties), change
    if key == "soak":
        return _soak(sheet, words)
    return _set_number(view, sheet, key, name, words)


def _set_number(view: View, sheet: Sheet, key: str, name: Label, words: Words) -> tuple[Sheet, int]:
    if key == "xp":
        value = words.new_value(name, sheet.xp, 0, 99_999)
        return replace(sheet, xp=value), value
    if key == "health_levels":
        value = words.new_value(name, sheet.health_levels, 1, _MOST_HEALTH)
        return replace(sheet, health_levels=value), value
    if key == "essence":
        value = words.new_value(name, sheet.base(key), 0, _MOST_HEALTH)
        return replace(sheet, traits={**sheet.traits, key: value}), value
    if kind := _TEMPORARY.get(key):
        value = words.new_value(name, sheet.temporary.get(kind, 0), 0, MOST_TEMPORARY)
        return replace(sheet, temporary={**sheet.temporary, kind: value}), value
    if key in FIELDS and key.endswith("_damage"):
        harm = Harm(key.removesuffix("_damage"))
        now = sheet.wounds.get(harm, 0)
        value = words.new_value(name, now, 0, max(0, sheet.capacity - sheet.damage + now))
        return replace(sheet, wounds={**sheet.wounds, harm: value}), value
    if (pool := key.removeprefix("current_")) != key and pool in POOLS:
        value = words.new_value(name, sheet.current.get(pool, 0), 0, most_of(sheet, pool))
        return replace(sheet, current={**sheet.current, pool: value}), value
    lowest, highest = usual_range(view, key)
    if view.need(Character, sheet.id).owner is None:
        lowest, highest = 0, max(highest, HIGHEST_FOR_CREATURES)
    value = words.new_value(name, sheet.base(key), lowest, highest)
    if key in POOLS:
        # The current value moves with the permanent one, so what was spent stays spent.
        left = sheet.current.get(key, 0) + value - sheet.base(key)
        sheet = replace(
            sheet, current={**sheet.current, key: max(0, min(left, max(value, HIGHEST_POOL)))}
        )
    return replace(sheet, traits={**sheet.traits, key: value}), value


def usual_range(view: View, trait: str) -> tuple[int, int]:
    """That of a player's character. The GM's creatures may pass it."""
    if trait in (*POOLS, *RENOWN):
        return 0, HIGHEST_POOL
    if trait == "rank":
        return 0, HIGHEST_RANK
    return int(trait in ATTRIBUTES), view.number("limits", "trait")


def most_of(sheet: Sheet, pool: str) -> int:
    """Only Rage can rise above its permanent value."""
    return max(sheet.base(pool), HIGHEST_POOL if pool == "rage" else 0)


def _free_text(view: View, words: Words) -> str:
    """Up to a comma, or to the next field: `Fianna Rabia 4`."""
    first = words.at
    while not (words.done or words.peek() in (",", ";") or _is_at_field(view, words)):
        words.at += 1
    text = Words(words.since(first)).until() if words.at > first else ""
    if len(text) > LONGEST_NAME:
        raise Refusal("name.too_long", limit=LONGEST_NAME)
    return text


def _is_at_field(view: View, words: Words) -> bool:
    """A field's name and its value, which a specialty such as `Fuerza bruta` is not."""
    start = words.at
    key = words.match(NAMES.vocabulary(view, FIELDS))
    has_colon = words.take(":|=")
    if key in _CHOICES:
        found = words.sees(terms(key, _CHOICES[key]))
    elif key == "specialty":
        found = words.sees(NAMES.vocabulary(view, ROLLED))
    elif key == "soak":
        found = words.sees(harm_names()) or words.take("todo|all|nada|nothing")
    else:
        found = key == "tribe" and has_colon
        found |= key is not None and (words.peek().isdigit() or words.is_at_change)
    words.at = start
    return found


def _soak(sheet: Sheet, words: Words) -> tuple[Sheet, Label]:
    if words.take("normal|usual"):
        return replace(sheet, soaks=None), phrase("ww.sheet.soak_usual")
    if words.take("nada|nothing"):
        return replace(sheet, soaks=()), phrase("ww.sheet.soak_nothing")
    kinds = list(Harm) if words.take("todo|all") else [words.choose(harm_names(), "harm")]
    while words.take("+|y|and") or words.sees(harm_names()):
        kinds.append(words.choose(harm_names(), "harm"))
    soaks = tuple(harm for harm in Harm if harm in kinds)
    return replace(sheet, soaks=soaks), phrase(
        "list.terms", terms=tuple(harm.label for harm in soaks)
    )


@command("ww.restore", "recuperar", "restore", Access.GM)
def restore(draft: Draft, words: Words) -> None:
    """`NAMES: [POOL] [N]`: Willpower unless another is named, and all of it unless N is given."""
    first = words.at
    if words.sees(draft.names()):
        draft.named_before_number(words)
    words.at = first
    characters = players_or_named(draft, words)
    pool = words.match(NAMES.vocabulary(draft, POOLS, added=False)) or "willpower"
    name = phrase(f"ww.trait.{pool}")
    points = None if words.done else words.number(name, 1, HIGHEST_POOL)
    for character in characters:
        sheet = sheet_of(draft, character)
        left = sheet.current.get(pool, 0)
        value = (
            max(left, sheet.base(pool))
            if points is None
            else min(left + points, most_of(sheet, pool))
        )
        draft.put(replace(sheet, current={**sheet.current, pool: value}))
        draft.confide(character, "ww.pool.restored", pool=name, points=value - left, value=value)


@command("ww.death", "muerte", "death", Access.GM)
def death(draft: Draft, words: Words) -> None:
    character = draft.named(words)
    words.take(":")
    sheet, dies = sheet_of(draft, character), words.switch()
    if not sheet.dying:
        raise Refusal("ww.health.not_dying", name=character.name)
    draft.put(replace(sheet, dying=False, dead=dies, frenzy=0))
    draft.tell("ww.health.died" if dies else "ww.health.spared", name=character)
    turn_order.pass_if_spent(draft)


@command("ww.skill", "habilidad", "skill", Access.GM)
def skill(draft: Draft, words: Words) -> None:
    hidden = take_hidden(words)
    add_skill(draft, NAMES.vocabulary(draft, FIELDS), words.until(), None, hidden)


COMMANDS = (restore, death, skill)
