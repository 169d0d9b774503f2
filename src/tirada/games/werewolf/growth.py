"""What a Garou's traits cost in experience."""

from tirada.games.werewolf.play.editing import usual_range
from tirada.games.werewolf.rules.creation import steps, tribe_of
from tirada.games.werewolf.rules.sheet import Sheet, sheet_of
from tirada.games.werewolf.rules.traits import ABILITIES, ATTRIBUTES, NAMES, POOLS
from tirada.language import Label, phrase
from tirada.table.cards.growth import Creation
from tirada.table.cards.powers import Power
from tirada.table.characters.skills import Skill
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.syntax.words import Vocabulary, Words
from tirada.table.system.growth import GrowthRules, Raise, Step


class StorytellerGrowth(GrowthRules):
    def steps(self, view: View, creation: Creation) -> tuple[Step, ...]:
        return steps(view, creation)

    def free_points(self, view: View) -> int:
        return view.number("budgets", "free")

    def finishing_edits(self) -> tuple[str, ...]:
        return ("rank 1",)

    def raises(self, view: View, character: Character) -> dict[str, Raise]:
        sheet, found = sheet_of(view, character), {}
        for key in (*ATTRIBUTES, *POOLS, *ABILITIES, *view.all(Skill)):
            level = sheet.base(key)
            is_open = level or key not in ("rage", "gnosis") or sheet.breed
            if is_open and level < usual_range(view, key)[1]:
                edit = f"{NAMES.typed(view, key)} = {level + 1}"
                found[key] = Raise(
                    NAMES.label(view, key), level + 1, _price(view, key, level), edit
                )
        return found

    def power_price(self, view: View, character: Character, power: Power) -> int:
        if power.kind != "gift":
            return 0
        is_native = not power.origin or _is_named_in(sheet_of(view, character), power.origin)
        return power.level * view.number("prices", "gift" if is_native else "foreign_gift")

    def settled(self, view: View, character: Character) -> dict[str, object]:
        sheet, blank = sheet_of(view, character), Sheet(character.id)
        fields = ("breed", "auspice", "tribe", "soaks", "being")
        return {
            **{key: it for key, it in sheet.traits.items() if it != blank.base(key)},
            **{key: it for key in fields if (it := getattr(sheet, key)) != getattr(blank, key)},
        }


def _price(view: View, trait: str, level: int) -> int:
    if trait in POOLS:
        return max(1, level) * view.number("prices", trait)
    if trait in ATTRIBUTES:
        return max(1, level) * view.number("prices", "attribute")
    return level * view.number("prices", "ability") or view.number("prices", "new_ability")


def _is_named_in(sheet: Sheet, origin: str) -> bool:
    """Whether that text names its breed, its auspice or its tribe, in either language."""
    tribe = tribe_of(sheet.tribe)
    names: list[Label] = [sheet.tribe] if sheet.tribe else []
    for kind, key in (("breed", sheet.breed), ("auspice", sheet.auspice), ("tribe", tribe)):
        names += [phrase(f"ww.{kind}.{key}")] if key else []
    own, words = Vocabulary((name, True) for name in names), Words(origin)
    while not words.done:
        if words.match(own):
            return True
        words.at += 1
    return False
