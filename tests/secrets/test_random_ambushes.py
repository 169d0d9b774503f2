"""However a fight goes, the players never learn the names of what is hidden in it."""

import random

import pytest

from tests.support.tabletop import shown
from tests.table.turns.test_random_fights import RandomFight, fight
from tirada.language import Language
from tirada.server.page import panels, regions
from tirada.table.model.records import Character
from tirada.table.panels.characters.sheets import sheet
from tirada.table.panels.status import offers
from tirada.table.turns.alerts import alerts

MARK = "Zq"
AMBUSHES = {
    "cthulhutech": [
        "/pnj ZqSniper: oculto, Agilidad 9, Pelea 3, Puntería 3",
        "/arma ZqSniper: ZqRifle, Puntería, daño 2, proyectil, híbrida",
        "/mecha ZqStalker: Integridad 3, Regeneración 1",
        "/arma ZqStalker: ZqClaw, Pelea, daño 2, trauma, integridad, código leve",
        "/sistema ZqStalker: ZqRadar, Sensores 1, código leve",
        "/pnj ZqPilot: oculto, Pelea 3",
        "/ocultar ZqStalker",
        "/pilotar ZqPilot: ZqStalker",
        "/combate añadir ZqSniper, ZqPilot con Raider",
    ],
    "werewolf": [
        "/pnj ZqHunter: oculto, Destreza 4, Pelea 3, Armas de Fuego 3",
        "/arma ZqHunter: ZqRifle, Armas de Fuego, dif 6, daño 5, letal, plata",
        "/pnj ZqWolf: oculto, Raza lupus, Destreza 4, Pelea 3, Rabia 5, Voluntad 5",
        "/combate añadir ZqHunter, ZqWolf con Spawn",
    ],
}
# Besides what any random fight has. {z} is hidden, and {a} may be.
_SCHEMES = (
    "/pedir Ana: Fuerza contra {z}: Fuerza",
    "/pedir Ana: Fuerza dif Fuerza de {z}",
    "/pedir {z}, Ana: secreta Fuerza",
    "/como Ana: /responder",
    "/susurro Ana, {z}: hola",
    "/susurro Ana: /como {z}: /tiro Fuerza",
    "/como {z}: /me acecha a @Ana",
    "/como {z}: /tiro Fuerza dif 6 necesarios 9",
    "/como {a}: /tiro Fuerza dif 6 necesarios 9",
    "/como {a}: /secreta Fuerza",
    "/como {z}: /secreta Fuerza contra Ana: Fuerza",
    "/como Ana: /tiro Fuerza contra {z}: Fuerza",
    "/revelar",
    "--- ({z}, Ana)\n---",
    "/reparto {z}, Ana, Bruno",
    "/drama dar {z}: 3",
    "/como {z}: /drama para {a}",
    "/como {z}: /drama contra {a}",
    "/como Ana: /drama para {z}",
    "/como Ana: /drama contra {z}",
    "/turnos ahora {z}",
    "/como {z}: /atacar Ana con ZqRifle",
)
_UNVEILING = "/mostrar", "/show", "/personaje"


class Ambush(RandomFight):
    def __init__(self, game, seed):
        self.game, self.table = game, fight(game, seed)
        self.gm_saw = 0
        for line in AMBUSHES[game]:
            self.table.say("Marta", line)

    def type(self, choice):
        if choice.random() < 0.5:
            return super().type(choice)
        names = [each.name for each in self.table.state.all(Character).values()]
        hidden = choice.choice([name for name in names if MARK in name] or names)
        anyone = choice.choice(["Ana", choice.choice(names)])
        return "Marta", choice.choice(_SCHEMES).format(z=hidden, a=anyone)

    def send(self, member, line, undo):
        if any(word in line for word in _UNVEILING) or (member != "Marta" and MARK in line):
            return
        for who, text in [(member, line), *([("Marta", "/deshacer")] if undo else [])]:
            before, logged = self.table.state, len(self.table.log)
            played = self.table.attempt(who, text)
            self.gm_saw += MARK in shown(played, self.table.member("Marta"))
            ana = self.table.member("Ana")
            got = [shown(played, ana), str([change.post for change in played.seen_by(ana)])]
            for entry in self.table.log[logged:]:
                raised = alerts(before, self.table.state, entry)
                got += [str(each) for each in raised if each.member == ana.id]
                got += self.panels()
            assert [each for each in got if MARK in each] == [], f"{who}: {text}"

    def panels(self):
        view, setting = self.table.view_of("Ana"), regions.Setting("t", Language.ENGLISH, "")
        drawn = [*regions.ALWAYS_SHOWN.values(), regions.completions]
        drawn += map(panels.panel_named, ("turns", "characters"))
        sheets = (sheet(view, id) for id in view.all(Character))
        return [region(view, setting) for region in drawn] + [str([offers(view), *sheets])]


@pytest.mark.parametrize("game", AMBUSHES)
def test_no_fight_gives_a_hidden_name_away(game):
    gm_saw = 0
    for seed in range(3):
        ambush = Ambush(game, seed)
        seeds = random.Random(seed)
        for _ in range(20):
            ambush.play(seeds.getrandbits(32))
        gm_saw += ambush.gm_saw
    assert gm_saw > 20
