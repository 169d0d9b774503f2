"""However a fight goes, the players never learn the names of what is hidden in it."""

import random

import pytest

from tests.table.test_random_fights import RandomFight, fight
from tests.tabletop import shown
from tirada.language import Language
from tirada.server.page import regions
from tirada.table.alerts import alerts
from tirada.table.panels.sheets import sheet
from tirada.table.panels.status import offers
from tirada.table.records import Character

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
_UNVEILING = "/mostrar", "/personaje"


class Ambush(RandomFight):
    def __init__(self, game, seed):
        self.game, self.table = game, fight(game, seed)
        self.gm_saw = 0
        for line in AMBUSHES[game]:
            self.table.say("Marta", line)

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
        drawn += map(regions.panel_named, ("turns", "characters"))
        sheets = (sheet(view, id) for id in view.all(Character))
        return [region(view, setting) for region in drawn] + [str([offers(view), *sheets])]


@pytest.mark.parametrize("game", AMBUSHES)
def test_no_fight_gives_a_hidden_name_away(game):
    gm_saw = 0
    for seed in range(4):
        ambush = Ambush(game, seed)
        seeds = random.Random(seed)
        for _ in range(25):
            ambush.play(seeds.getrandbits(32))
        gm_saw += ambush.gm_saw
    assert gm_saw > 20
