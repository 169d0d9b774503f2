"""Whatever the GM and the cast do, in a hidden scene or out of it, Bruno learns nothing marked."""

import random

import pytest

from tests.support import taps
from tests.support.tabletop import Table, shown
from tests.table.turns.test_random_fights import OWN, SHARED
from tirada.games.demo import demo_for
from tirada.language import Language
from tirada.render.data import table_json
from tirada.table.cards import tasks
from tirada.table.model.records import Scene
from tirada.table.secrecy import audiences
from tirada.table.turns.alerts import alerts

MARK = "Zq"
LINES_A_GAME = 120
SECRETS = {
    "cthulhutech": """
/pnj ZqSniper: Pelea 3
/arma ZqSniper: ZqRifle, Puntería, daño 2
/mecha ZqMech: Integridad 3, Regeneración 1
/arma ZqMech: ZqClaw, Pelea, daño 2, código leve
/daño ZqMech: 4
/drama dar ZqSniper, Raider: 5
""",
    "werewolf": """
/pnj ZqWolf: Raza lupus, Destreza 4, Pelea 3, Rabia 5, Voluntad 5
/arma ZqWolf: ZqRifle, Armas de Fuego, dif 6, daño 5, letal
""",
}
# Besides what any random fight has. A {label} is marked only in a hidden scene.
_INTRIGUES = """
/tiro Fuerza dif 9 # {label}
/tiro Fuerza dif 6 necesarios 5 # {label}
/tiro Fuerza dif 6 necesarios 5
/tiro Fuerza dif 6 ventaja 3 contra {a}: Fuerza # {label}
/tiro Fuerza tarea "{task}"
/tiro Fuerza dif 20 drama 1 # {label}
/secreta Fuerza dif 9 drama 1 # ZqPrivate
/secreta Fuerza contra {a}: Fuerza # ZqContest
/oculta Fuerza dif 9 # ZqBlind
/susurro máster: /tiro Fuerza dif 9 # ZqWhispered
/susurro máster: ZqWhisper @Bruno
/me {label} @Bruno
/tarea {label}: dif 6 necesarios 4
/pedir {a}: Fuerza contra {b}: Fuerza
/pedir {a}: Fuerza tarea "{task}"
/responder
/reintentar
/deshacer
/combate {a}, Ana contra {b}
/combate {a}, Bruno contra {b}
/combate fin
--- ({a}, {b})
/escena {scene}
/escena {label}{n}
/paralela Open{n}: {a}
/paralela ZqScene{n}: Ana, oculta
/pnj {label}{n}: Fuerza 3
/pnj {a}: abierto
/regla gm_characters open
/papel Ana: espectador
/papel Ana: jugador
/personaje Raider: Bruno
/personaje Ana: Marta
/personaje Ana: Ana
/ficha {a}
/prob drama
"""
_UNVEILING = "/revelar", "/personaje {a}"


def hidden_table(game, seed):
    table = Table(game, "Ana", "Bruno", seed=seed)
    demo = demo_for(table.state.game, Language.ENGLISH)
    opening = "/pnj ZqGhost: oculto, Fuerza 3", "/paralela ZqCrypt: Ana, oculta"
    for line in (*demo.lines, *demo.welcome("Ana"), *opening, SECRETS[game]):
        table.say("Marta", line)
    table.say("Ana", "/escena ZqCrypt")
    return table


def some_line(table, name, choice):
    member = table.member(name)
    if choice.random() < 0.2:
        scenes = [it for it in audiences.scenes_for(table.state, member) if not it.closed]
        table.whereabouts[member.id] = choice.choice(scenes).id
    view = table.view(member)
    unveiling = _UNVEILING if view.scene.hidden else (*_UNVEILING, "/mostrar")
    lines = (SHARED + OWN[view.game.id] + _INTRIGUES).splitlines()
    names = [each.name for each in view.characters()]
    line = choice.choice([it for it in lines if it and not it.startswith(unveiling)]).format(
        a=choice.choice(names),
        b=choice.choice(names),
        n=choice.randint(0, 4),
        label="ZqLabel" if view.scene.hidden else "Label",
        task=choice.choice([each.name for each in tasks.tasks(view)] or ["none"]),
        scene=choice.choice([each.name for each in view.scenes()]),
    )
    if name == "Marta" and choice.random() < 0.6 and not line.startswith(("/deshacer", "--")):
        return f"/como {choice.choice(names)}: {line}"
    return line.replace(MARK, "Own") if name == "Bruno" else line


def play(game, seed):
    """Returns how many lines showed the GM a mark."""
    table, choice, marked = hidden_table(game, seed), random.Random(seed), 0
    for _ in range(LINES_A_GAME):
        name = choice.choice(["Marta"] * 5 + ["Ana", "Bruno"] * 2)
        line, before, logged = some_line(table, name, choice), table.state, len(table.log)
        if "/pilotar" in line and MARK in line:
            continue  # a mecha is as hidden as its pilot
        played, bruno = table.attempt(name, line), table.member("Bruno")
        marked += MARK in shown(played, table.member("Marta")) and not played.refusal
        got = [shown(played, bruno), [change.post for change in played.seen_by(bruno)]]
        for entry in table.log[logged:]:
            raised = [it for it in alerts(before, table.state, entry) if it.member == bruno.id]
            got += [raised, [table.state.get(Scene, it.scene) for it in raised]]
            got += [taps.panels(table.view(bruno)), table_json(table.view(bruno))]
        assert MARK not in str(got), f"seed {seed}, {name}: {line}"
    return marked


@pytest.mark.parametrize("game", SECRETS)
def test_nothing_marked_reaches_an_outsider(game):
    assert sum(play(game, seed) for seed in range(10)) > 50
