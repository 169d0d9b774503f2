"""Reading the manoeuvres of an attack, and the GM's command that defines one."""

from typing import Any

from msgspec.structs import replace

from tirada.games.werewolf.rules import manoeuvres
from tirada.games.werewolf.rules.manoeuvres import Manoeuvre, OwnManoeuvre
from tirada.games.werewolf.rules.sheet import Weapon, sheet_of
from tirada.games.werewolf.rules.traits import NAMES, ROLLED
from tirada.language import Refusal, phrase
from tirada.table.drafting.command import Access, command
from tirada.table.drafting.draft import Draft
from tirada.table.drafting.view import View
from tirada.table.model.records import Character
from tirada.table.rolls.reading.roll_options import grade_names, option_names
from tirada.table.syntax.naming import read_name
from tirada.table.syntax.words import Vocabulary, Words, keywords
from tirada.table.system.game import game_of

_MOST_OWN = 50
_LARGEST = 30
_TERMS = keywords(
    "dice|dados|dado",
    "difficulty|dif|dificultad",
    "damage|daño",
    "any weapon|cualquier arma",
    "unarmed|sin armas",
    "ranged|a distancia",
    "automatic|automática|arma automática",
    "knocks down|derriba",
    "holds|apresa",
)
_OF_AN_ATTACK = keywords("con|with|daño|damage|de|del|of")


def is_ranged(weapon: Weapon) -> bool:
    return weapon.ability not in ("brawl", "melee")


def suits(manoeuvre: Manoeuvre, weapon: Weapon) -> bool:
    needs = {"ranged": is_ranged(weapon), "automatic": weapon.automatic}
    return needs.get(manoeuvre.needs, True)


def take_out(view: View, attacker: Character, words: Words) -> tuple[Words, list[Manoeuvre]]:
    """What is left of an attack once its manoeuvres are taken out, wherever they stand."""
    if words.done:
        return words, []
    names, rows, chosen = manoeuvres.names(view), manoeuvres.table(view), dict[str, Manoeuvre]()
    text, first = list(words.text), words.position
    while not words.done:
        at, start = words.at, words.position
        if words.take("de|del|of") and words.match(view.names()) is not None:  # whose traits
            continue
        words.at = at
        words.take("con|with")
        if (key := words.match(names)) is None:
            words.at = at + 1
            continue
        row = rows[key]
        slot = row.needs if row.needs == "unarmed" else row.group or key
        if other := chosen.get(slot):
            raise Refusal("ww.manoeuvre.one_of", first=other.name, second=row.name)
        if row.per_turn and words.peek().isdigit():
            most = max(1, sheet_of(view, attacker).base("perception"))
            row = replace(row, dice=row.dice * words.count(phrase("ww.manoeuvre.turns"), 1, most))
        chosen[slot], text[start : words.position] = row, " " * (words.position - start)
    return Words("".join(text), first), list(chosen.values())


@command("ww.manoeuvre", "maniobra", "maneuver manoeuvre", Access.GM)
def manoeuvre(draft: Draft, words: Words) -> None:
    """`NAME: dados ±N, dif ±N, daño ±N, …`, or `NAME: quitar`."""
    known = manoeuvres.names(draft)
    name = read_name(words, ":", known=known, numbered=_TERMS)
    key = known.get(name)
    words.take(":")
    if words.take_all("quitar|remove|defecto|default"):
        if key is None:
            raise Refusal("name.gone", name=name)
        gone = manoeuvres.table(draft)[key]
        draft.drop(OwnManoeuvre, key)
        if key not in manoeuvres.table(draft):
            draft.tell_table("ww.manoeuvre.removed", name=gone.name)
            return
    else:
        row = manoeuvres.table(draft)[key] if key else _blank(draft, name)
        key = key or draft.sources.new_id()
        draft.put(OwnManoeuvre(key, _read(row, words)))
    row = manoeuvres.table(draft)[key]
    draft.tell_table("ww.manoeuvre.saved", name=row.name, summary=manoeuvres.summary(row))


def _blank(view: View, name: str) -> Manoeuvre:
    """Its name must not be a word that an attack already reads."""
    game, traits = game_of(view), NAMES.vocabulary(view, ROLLED)
    taken: tuple[Vocabulary[Any], ...] = (
        option_names(game.rolls),
        grade_names(view),
        traits,
        _OF_AN_ATTACK,
    )
    if not name[0].isalpha() or any(Words(name).sees(each) for each in taken):
        raise Refusal("ww.manoeuvre.bad_name", name=name)
    if len(view.all(OwnManoeuvre)) >= _MOST_OWN:
        raise Refusal("sheet.too_many", limit=_MOST_OWN)
    return Manoeuvre(name)


def _read(old: Manoeuvre, words: Words) -> Manoeuvre:
    if words.done:
        raise words.unknown(_TERMS, "option")
    row = Manoeuvre(old.name, needs=old.needs, group=old.group, per_turn=old.per_turn)
    for term in words.listing(_TERMS, "option"):
        if term in ("dice", "difficulty", "damage"):
            if term == "difficulty" and words.peek().isdigit() and words.peek() != "0":
                raise Refusal("ww.manoeuvre.needs_sign")
            amount = words.modifier(phrase("attempt.modifier"), _LARGEST)
            row = replace(row, **{term: amount})
        elif term in ("knocks down", "holds"):
            row = replace(row, **{term.replace(" ", "_"): True})
        else:
            row = replace(row, needs="" if term == "any weapon" else term)
    return row
