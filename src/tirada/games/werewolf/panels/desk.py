"""What Werewolf adds to the GM's desk."""

from tirada.games.werewolf.panels import manoeuvres, renown, world
from tirada.games.werewolf.play.garou import MOONS, Moon
from tirada.games.werewolf.rules.traits import POOLS
from tirada.language import phrase
from tirada.table.characters.players import played_characters
from tirada.table.drafting.view import View
from tirada.table.model.layout import Blocks, Button, Buttons, Form, Group
from tirada.table.model.records import TABLE
from tirada.table.panels.fields import (
    choice_field,
    folded,
    name_field,
    names_field,
    number_field,
    secret_skill_toggle,
)


def restoring(view: View) -> Group:
    players = played_characters(view)
    pools = [(phrase(f"ww.trait.{pool}"), pool) for pool in reversed(POOLS)]
    fields = (
        names_field(phrase("turn.who"), players, " {}:", players),
        choice_field(phrase("ww.pool.which"), " {}", pools),
        number_field(phrase("ww.pool.points"), " {}"),
    )
    return folded("ww.pool.restore", Form("/restore", fields, phrase("ww.pool.restore")))


def gm_tools(view: View) -> Blocks:
    moon = view.get(Moon, TABLE)
    phases = tuple(
        Button(
            phrase(f"ww.moon.{each}"), f"/moon {each}", pressed=bool(moon and moon.phase == each)
        )
        for each in MOONS
    )
    new_skill = Form("/skill", (secret_skill_toggle(), name_field(' "{}"')), phrase("form.save"))
    return (
        restoring(view),
        renown.review(view, folded=True),
        folded("ww.frenzy.moon_title", Buttons(phases)),
        world.gauntlet(view),
        world.delirium(view),
        world.packs(view),
        manoeuvres.editor(view),
        folded("sheet.new_skill", new_skill),
    )
