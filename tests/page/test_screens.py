"""A screen that is sent only changes ends up showing what a new one would."""

import random
from types import SimpleNamespace

import pytest

from tests.tabletop import Table
from tirada.games.demo import demo_for
from tirada.language import Language
from tirada.server.page.offers import Offers
from tirada.server.page.screen import Screen

MEMBERS = ["Marta", "Ana", "Bruno"]
LINES = [
    *["/tiro Fuerza dif 9", "/tiro Percepción dif 5", "/tiro 3d10", "/tiro 2d6"] * 3,
    "/secreta Fuerza dif 9",
    "/oculta Fuerza dif 9",
    "/revelar",
    "/tiro Fuerza contra Bruno: Fuerza",
    "/reintentar",
    "/drama para Ana",
    "/pedir Ana: Fuerza dif 9",
    "/responder",
    "/deshacer",
    "/deshacer",
    "hola",
]


def apply(shown, changes):
    for kept, changed in zip(shown, changes, strict=True):
        assert all(kept.get(key) != html for key, html in changed.items()), "nothing is resent"
        kept.update(changed)
    for post in [post for post, html in shown[1].items() if not html]:
        del shown[1][post]
    return shown


@pytest.mark.parametrize("game", ["cthulhutech", "werewolf"])
def test_changes_add_up_to_a_fresh_screen(game, monkeypatch):
    table, choice = Table(game, "Ana", "Bruno"), random.Random(1)
    demo = demo_for(table.state.game, Language.SPANISH)
    for line in [*demo.lines, *demo.welcome("Ana"), *demo.welcome("Bruno")]:
        table.say("Marta", line)
    scene, shortcuts, after_rolls = table.view_of("Ana").scene.id, [], Offers.after_rolls
    monkeypatch.setattr(
        Offers, "after_rolls", lambda *given: shortcuts.append(it := after_rolls(*given)) or it
    )
    visits = [
        SimpleNamespace(table_id="t", member=it, reader=it) for it in map(table.member, MEMBERS)
    ]
    for visit in visits:
        visit.state = table.state
    screens = [(visit, Screen(visit, scene, Language.SPANISH), ({}, {})) for visit in visits]

    for _ in range(150):
        for _ in range(choice.randint(1, 3)):
            table.attempt(choice.choice(MEMBERS), choice.choice(LINES))
        for visit, screen, shown in screens:
            visit.state = table.state
            fresh = Screen(visit, scene, Language.SPANISH).changes()
            assert apply(shown, screen.changes()) == fresh

    assert sum(map(bool, shortcuts)) > 20
