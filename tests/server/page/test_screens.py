"""A screen that is sent only changes ends up showing what a new one would."""

import random
from types import SimpleNamespace

import pytest

from tests.support.tabletop import Table
from tirada.games.demo import demo_for
from tirada.language import Language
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
def test_changes_add_up_to_a_fresh_screen(game):
    table, choice = Table(game, "Ana", "Bruno"), random.Random(1)
    demo = demo_for(table.state.game, Language.SPANISH)
    for line in [*demo.lines, *demo.welcome("Ana"), *demo.welcome("Bruno")]:
        table.say("Marta", line)
    scene, changed_offers = table.view_of("Ana").scene.id, 0
    sessions = [
        SimpleNamespace(table_id="t", member=it, reader=it) for it in map(table.member, MEMBERS)
    ]
    for session in sessions:
        session.state = table.state
    screens = [
        (session, Screen(session, scene, Language.SPANISH), ({}, {})) for session in sessions
    ]

    for _ in range(150):
        states = []
        for _ in range(choice.randint(1, 3)):
            table.attempt(choice.choice(MEMBERS), choice.choice(LINES))
            states.append(table.state)
        for session, screen, shown in screens:
            # It may never be shown some of the states.
            for state in states[-choice.randint(1, 2) :]:
                session.state = state
                fresh = Screen(session, scene, Language.SPANISH).changes()
                regions, offers = screen.changes()
                assert apply(shown, (regions, offers)) == fresh
                changed_offers += bool(offers)

    assert changed_offers > 20
