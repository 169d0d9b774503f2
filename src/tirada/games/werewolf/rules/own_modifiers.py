"""The modifiers that come from a sheet: form, armour, totem, wounds, rank and Rage."""

from collections.abc import Iterator

from tirada.games.werewolf.rules.packs import pack_of
from tirada.games.werewolf.rules.sheet import Sheet, form_bonus, wound_penalty
from tirada.games.werewolf.rules.stance import Stance
from tirada.games.werewolf.rules.traits import ELDER
from tirada.language import phrase
from tirada.table.cards.effects import WOUNDS, Aspect, Modifier, Occasion, RollKind
from tirada.table.model.lookup import Lookup

_RANKS = {3: "adren", 4: "athro", ELDER: "elder"}


def own_modifiers(view: Lookup, sheet: Sheet, occasion: Occasion) -> Iterator[Modifier]:
    for trait in occasion.traits:
        if bonus := form_bonus(view, sheet, trait):
            yield Modifier(phrase(f"ww.form.{sheet.form}"), Aspect.TRAIT, bonus, f"trait:{trait}")
    for piece in filter(lambda each: each.worn, sheet.armour):
        yield Modifier(piece.label, Aspect.DICE, -piece.penalty, "trait:dexterity")
        if occasion.traits:  # a pool typed as a number holds it already
            own = (dice for harm, dice in piece.against.items() if harm in occasion.groups)
            yield Modifier(piece.label, Aspect.DICE, next(own, piece.soak), RollKind.SOAK)
    if pack := pack_of(view, sheet.id):
        for each in pack.effects:
            yield Modifier(pack.totem or pack.name, each.aspect, each.amount, each.subject)
    if occasion.kind is not None and occasion.wounds and (penalty := wound_penalty(view, sheet)):
        yield Modifier(WOUNDS, Aspect.DICE, penalty)
        yield Modifier(WOUNDS, Aspect.TOTAL, penalty, RollKind.INITIATIVE)
        if sheet.frenzy:
            yield Modifier(phrase("ww.frenzy.name"), Aspect.NO_WOUNDS)
    if not occasion.is_action:
        return
    yield Modifier(phrase("ww.roll.split"), Aspect.DICE, -occasion.split)
    if (held := view.get(Stance, sheet.id)) and held.prone:
        for kind in (RollKind.ATTACK, RollKind.DEFENCE):
            yield Modifier(
                phrase("ww.act.prone"), Aspect.DICE, view.number("penalties", "prone"), kind
            )
    if sheet.breed:
        yield from _of_a_garou(view, sheet, occasion)


def _of_a_garou(view: Lookup, sheet: Sheet, occasion: Occasion) -> Iterator[Modifier]:
    if "perception" in occasion.traits:
        yield Modifier(
            phrase(f"ww.form.{sheet.form}"), Aspect.DIFFICULTY, view.number("senses", sheet.form)
        )
    if 0 < sheet.base("willpower") < sheet.base("rage"):
        dice = (sheet.base("rage") - sheet.base("willpower")) * view.number("penalties", "beast")
        yield Modifier(phrase("ww.row.beast"), Aspect.DICE, dice, "group:social")
    if "frenzy" in occasion.groups and (rank := _RANKS.get(min(sheet.base("rank"), ELDER))):
        yield Modifier(phrase("ww.trait.rank"), Aspect.DIFFICULTY, view.number("composure", rank))
