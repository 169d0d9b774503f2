"""Experience on a sheet: what it can buy, at what price, and the ledger."""

from tirada.language import Label, Language, phrase, say
from tirada.table.cards.powers import LibraryPower
from tirada.table.cards.requests import Learning, Raising
from tirada.table.characters import requests
from tirada.table.drafting.view import View
from tirada.table.effects.casting import power_names
from tirada.table.growth import experience, purchases
from tirada.table.model.layout import Block, Button, Buttons, Grid, Group, Text, Tone
from tirada.table.model.records import Character
from tirada.table.panels.characters import library
from tirada.table.panels.fields import folded
from tirada.table.syntax.words import quoted
from tirada.table.system.game import game_of, growth_rules_of, sheets_of


def spending(view: View, character: Character) -> Group:
    points = sheets_of(view).experience(view, character)
    blocks = _shop(view, character) if view.controls(character) and game_of(view).growth else []
    blocks.append(folded("growth.ledger", _ledger(view, character, points)))
    note = phrase("growth.points", points=points)
    return Group("experience", phrase("sheet.xp"), tuple(blocks), note, folded=True)


def _line(character: Character, what: Label) -> str:
    return f"/raise {quoted(character.name)}: {quoted(say(what, Language.ENGLISH))}"


def _shop(view: View, character: Character) -> list[Block]:
    rules, blocks = growth_rules_of(view), list[Block]()
    raises = rules.raises(view, character)
    offers: dict[Label, tuple[Label, int]] = {
        say(it.label, Language.ENGLISH): (
            phrase("sheet.value", name=it.label, value=it.level),
            it.price,
        )
        for it in raises.values()
    }
    held = power_names(view, character.id)
    shelved = [each.power for each in view.all(LibraryPower).values()]
    if len(shelved) > library.MOST_CHOICES:
        blocks.append(library.search_for(character, "power"))
        shelved = []
    for power in shelved:
        if not held.get(power.name) and (price := rules.power_price(view, character, power)):
            offers.setdefault(power.name, (power.name, price))
    for request in requests.pending(view, character):
        subject = request.subject
        if isinstance(subject, Learning):
            name = subject.power.name
        elif isinstance(subject, Raising) and subject.trait in raises:
            name = say(raises[subject.trait].label, Language.ENGLISH)
        else:
            continue
        offers.pop(name, None)
        back = Button(phrase("growth.withdraw"), f"{_line(character, name)} no", Tone.QUIET)
        blocks.append(Buttons((back,), phrase("growth.waits", what=purchases.priced(request))))
    points = experience.available(view, character)
    buttons = tuple(
        Button(phrase("growth.priced", what=what, price=price), _line(character, name))
        for name, (what, price) in offers.items()
        if price <= points
    )
    blocks.append(Buttons(buttons) if buttons else Text(phrase("growth.nothing"), Tone.QUIET))
    prices = tuple((what, phrase("growth.points", points=it)) for what, it in offers.values())
    return [*blocks, folded("growth.prices", Grid(prices))]


def _ledger(view: View, character: Character, balance: int) -> Block:
    """Newest first."""
    rows: list[tuple[Label, ...]] = []
    for each in reversed(experience.bookings(view, character)):
        what = each.what or phrase("growth.awarded")
        rows.append((what, str(each.episode), f"{each.points:+}".replace("-", "−"), str(balance)))
        balance -= each.points
    if balance:
        rows.append((phrase("growth.earlier"), "", "", str(balance)))
    if not rows:
        return Text(phrase("growth.empty_ledger"), Tone.QUIET)
    return Grid(tuple(rows), ("", *(phrase(f"growth.{it}") for it in ("when", "change", "left"))))
