"""What CthulhuTech adds to the GM's desk and to the end of an episode."""

from tirada.games.cthulhutech.panels import horror
from tirada.games.cthulhutech.rules import ledger
from tirada.games.cthulhutech.rules.traits import ATTRIBUTES, NAMES
from tirada.language import phrase
from tirada.table.characters.players import played_characters
from tirada.table.drafting.view import View
from tirada.table.model.layout import Block, Blocks, Button, Buttons, Form, Group, Text, Tone
from tirada.table.panels.fields import (
    choice_field,
    folded,
    name_field,
    names_field,
    number_field,
    secret_skill_toggle,
)
from tirada.table.syntax.words import quoted


def gm_tools(view: View) -> Blocks:
    integrity = number_field(phrase("ct.trait.integrity"), " integrity = {}", 10)
    attributes = [(NAMES.label(view, key), key) for key in ATTRIBUTES]
    attribute = choice_field(phrase("sheet.attributes"), " {}", attributes)
    return (
        horror.desk(view),
        folded("ct.mech.new", Form("/mech new", (name_field(), integrity), phrase("form.save"))),
        folded(
            "sheet.new_skill",
            Form("/skill", (secret_skill_toggle(), name_field(), attribute), phrase("form.save")),
        ),
    )


def episode_review(view: View) -> Blocks:
    """Each spend of the episode, which the GM ticks if it was dramatic."""
    blocks: list[Block] = [Text(phrase("ct.drama.review"), Tone.QUIET)]
    players = played_characters(view)
    for character in filter(view.controls, players):
        spends, rows = ledger.ledger_of(view, character.id).spends, list[Block]()
        for place, spend in enumerate(spends, 1):
            line = f"/dramatic {quoted(character.name)}: {place}" + (
                " no" if spend.dramatic else ""
            )
            tick = Button(phrase("ct.drama.dramatic"), line, pressed=spend.dramatic)
            on = spend.shown_to(view.member)
            rows.append(Buttons((tick,), on) if view.member.is_gm else Text(on))
        back = sum(spend.dramatic for spend in spends)
        note = phrase("ct.drama.coming_back", back=back, spent=len(spends))
        blocks.append(Group(f"spends-{character.id}", character.name, tuple(rows), note))
    if view.member.is_gm:
        fields = (
            names_field(phrase("turn.who"), players, " {}:"),
            number_field(phrase("ct.trait.drama"), " {}", 1, required=True),
        )
        blocks.append(
            folded("ct.drama.award", Form("/drama give", fields, phrase("ct.drama.award")))
        )
    return tuple(blocks)
