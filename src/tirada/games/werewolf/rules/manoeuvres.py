"""Ways of attacking: the rule book's rows, and those that the GM adds or changes."""

from collections.abc import Iterable

from tirada.language import Label, Phrase, phrase
from tirada.table.cards.effects import Aspect, Modifier, RollKind
from tirada.table.model.lookup import Lookup
from tirada.table.model.values import Record, Scope, Value
from tirada.table.syntax.words import Vocabulary

_ALIASES = {
    "apuntar": "aim",
    "aim": "aim",
    "agarrar": "grapple",
    "agarre": "grapple",
    "placar": "tackle",
    "largo alcance": "long_range",
    "a quemarropa": "point_blank",
}


class Manoeuvre(Value, frozen=True):
    name: Label
    dice: int = 0
    difficulty: int = 0
    damage: int = 0
    needs: str = ""  # `unarmed`, which makes it a blow of its own, `ranged` or `automatic`
    group: str = ""  # an attack takes one of each
    knocks_down: bool = False
    holds: bool = False
    per_turn: bool = False  # its dice are for each turn spent on it


class OwnManoeuvre(Record, frozen=True, tag="ww.manoeuvre"):
    """One with the key of a row of the rule book takes its place."""

    scope = Scope.TABLE
    manoeuvre: Manoeuvre


def table(view: Lookup) -> dict[str, Manoeuvre]:
    usual = {
        key: Manoeuvre(Phrase(f"ww.manoeuvre_name.{key}"), **row)
        for key, row in view.game.rule_book.data["manoeuvres"].items()
    }
    return usual | {key: each.manoeuvre for key, each in view.all(OwnManoeuvre).items()}


def names(view: Lookup) -> Vocabulary[str]:
    return Vocabulary([*((it.name, key) for key, it in table(view).items()), *_ALIASES.items()])


def label(manoeuvre: Manoeuvre) -> Phrase:
    return phrase("ww.manoeuvre.named", name=manoeuvre.name)


def modifiers_of(chosen: Iterable[Manoeuvre]) -> tuple[Modifier, ...]:
    return tuple(
        modifier
        for each in chosen
        for modifier in (
            Modifier(each.name, Aspect.DICE, each.dice, RollKind.ATTACK),
            Modifier(each.name, Aspect.DIFFICULTY, each.difficulty, RollKind.ATTACK),
            Modifier(each.name, Aspect.DICE, each.damage, RollKind.DAMAGE),
        )
    )


def summary(manoeuvre: Manoeuvre) -> Label:
    numbers = {key: getattr(manoeuvre, key) for key in ("dice", "difficulty", "damage")}
    flags = [key for key in ("per_turn", "knocks_down", "holds") if getattr(manoeuvre, key)]
    terms = (
        *(phrase(f"ww.manoeuvre.by_{key}", amount=it) for key, it in numbers.items() if it),
        *(phrase(f"ww.manoeuvre.{key}") for key in (*flags, manoeuvre.needs) if key),
    )
    return phrase("list.terms", terms=terms) if terms else "—"
