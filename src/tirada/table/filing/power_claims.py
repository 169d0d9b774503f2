"""A power as a file holds it, and as a command spells it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import msgspec

from tirada.language import Label, Language, phrase, say
from tirada.table.cards.powers import Power
from tirada.table.drafting.view import View
from tirada.table.effects import wording
from tirada.table.system.sheet_io import Claim, as_text, gear, quoted, shaped

ALWAYS_ON = ("merit", "flaw", "totem", "asset", "drawback")


class FiledPower(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    kind: str = ""
    level: int = 0
    costs: dict[str, int] = {}
    roll: str = ""
    effects: list[str] = []
    duration: str = "scene"
    reflexive: bool = False
    origin: str = ""
    description: str = ""


def filed(view: View, power: Power) -> FiledPower:
    effects = [say(wording.effect(view, it, typed=True), Language.ENGLISH) for it in power.effects]
    spelt: dict[str, Any] = {
        "effects": effects,
        "duration": str(wording.typed_duration(power.duration)),
    }
    return FiledPower(**msgspec.structs.asdict(power) | spelt)


def whole_power(source: Label, value: object) -> Claim:
    """It replaces one of the same name."""
    power = shaped(value, FiledPower)
    terms = _kind_and_level(power.kind, power.level)
    terms += [f"cost {points} {quoted(pool)}" for pool, points in power.costs.items()]
    terms += [f"roll {power.roll}"] if power.roll else []
    terms += [f"effect {each}" for each in power.effects]
    terms.append(f"lasts {power.duration}")
    terms += ["reflexive"] if power.reflexive else []
    terms += [f"origin {quoted(power.origin)}"] if power.origin else []
    terms += [f"description {power.description}"] if power.description else []
    return replace(gear(source, "power", power.name, map(one_line, terms)), fixed=True)


def mentioned_power(
    source: Label,
    name: str,
    kind: str,
    level: int = 0,
    terms: Iterable[Label] = (),
    description: str = "",
) -> Claim:
    """From a file that does not hold effects, so one that the sheet has is left as it is.

    One with little more than a name is looked for in the library first. Terms that the table
    cannot read go to its description.
    """
    terms, description = tuple(terms), one_line(description)

    def claim(rules: tuple[Label, ...], *said: Label) -> Claim:
        lasts = "always" if kind in ALWAYS_ON else "scene"
        parts = [*_kind_and_level(kind, level), *(rules or [f"lasts {lasts}"])]
        if said := tuple(filter(None, said)):
            text = phrase("sheet_file.terms", terms=said)
            parts.append(phrase("sheet_file.pair", first="description", second=text))
        return gear(source, "power", name, parts)

    if terms:
        return replace(claim(terms, description), plainer=claim((), *terms, description))
    plain = claim((), description)
    return plain if description else replace(plain, value="", plainer=plain)


def one_line(text: Label) -> str:
    return " ".join(as_text(text).split())


def _kind_and_level(kind: str, level: int) -> list[Label]:
    terms: list[Label] = [f"kind {quoted(kind)}"] if kind else []
    return [*terms, f"level {level}"] if level else terms
