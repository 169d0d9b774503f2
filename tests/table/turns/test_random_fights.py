"""Random fights, with legal and illegal commands mixed, keep every promise of the engine."""

import random

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from tests.support import taps
from tests.support.tabletop import Table, shown
from tirada.games.demo import demo_for
from tirada.language import Language
from tirada.render.data import table_json
from tirada.table.cards.fight import Fight
from tirada.table.model import codec
from tirada.table.model.records import Character, Turns
from tirada.table.model.state import State, evolve
from tirada.table.panels import status
from tirada.table.panels.fights import order
from tirada.table.turns import waiting
from tirada.table.turns.sides import fight_waits

MEMBERS = ["Marta", "Ana", "Bruno"]
FOES = {"cthulhutech": "Raider, Raider 2, Cultist, Hulk", "werewolf": "Spawn, Spawn 2, Watchman"}
SET_UP = {
    "cthulhutech": ["/copy Raider", "/mech Hulk: Integrity 2", "/pilot Bruno: no", "/hide Cultist"],
    "werewolf": ["/copy Spawn", "/weapon Ana: Gun, Firearms, damage 4, silver", "/hide Watchman"],
}
# {a} and {b} are any characters, and {n} a small number.
SHARED = """
/atacar {a}
/atacar {a} con puñetazo
/atacar {a} con puñetazo -{n}
/defender
/defender no
/defender Pelea
/acciones {n}
/siguiente
/acción
/huir
/tiro Fuerza dif {n}
/tiro Fuerza contra {a}: Fuerza
/oculta Percepción
/reintentar
/daño {a}: {n}
/daño {a}: {n}0
/curar {a}: {n}
/combate añadir {a}
/combate añadir {a} con {b}
/combate quitar {a}
/turnos {a}, {b}
/turnos ahora {a}
/resolver {n}
/resolver falla
/siempre esquivar
/siempre preguntar
/ocultar {a}
/mostrar {a}
/retirar {a}
/copiar {a}
/personaje {a}: Ana
/ficha {a}: Fuerza {n}
/pedir {a}: Fuerza
/responder
/episodio fin
/prob atacar {a} con puñetazo
"""
OWN = {
    "cthulhutech": """
/drama
/drama para {a}
/drama contra {a}
/aceptar
/atacar {a} con Cannon alcance largo drama {n} limite
/atacar {a} con Pistol sorpresa
/atacar {a} con Harpoon
/defender Esquivar drama 1 limite
/tiro Observación acción limite
/anular {a}: limite
/pilotar {a}: {b}
/pilotar {a}: no
/ficha {a}: Vitalidad {n}
/reparar {a}
/regla iniciativa una vez
""",
    "werewolf": """
/rabia {n}
/rabia 1
/forma crinos rabia
/forma hispo
/forma homínido
/atacar {a} con garras voluntad
/atacar {a} con Gun
/defender voluntad
/defender parar
/siempre bloquear
/atacar {a} con presa
/atacar {a} con placaje
/atacar {a} con Gun apuntando {n} cobertura ligera
/armadura {a}: Peto, absorción {n}, estorbo 1
/renombre {a}: Gloria +{n}
/celosía {n}
/umbra
/umbra {a}: dentro
/umbra {a}: fuera
/delirio {a}
/verluna
/meditar {n}
/gastar Gnosis
/manada Eco: miembros {a}, {b}, efecto +1 dados
/pasar
/regenerar
/regenerar reposo
/siempre regenerar
/caer
/levantarse
/preparar Gun
/mover correr
/hablar uno dos tres cuatro cinco seis siete ocho nueve diez
/frenesí
/frenesí parar
/daño {a}: {n} letal
/muerte {a}
/tiro 5 refleja voluntad
""",
}


def fight(game, seed):
    table = Table(game, "Ana", "Bruno", seed=seed)
    demo = demo_for(table.state.game, Language.ENGLISH)
    for line in [*demo.lines, *demo.welcome("Ana"), *demo.welcome("Bruno"), *SET_UP[game]]:
        table.say("Marta", line)
    table.say("Marta", f"/combat Ana, Bruno against {FOES[game]}")
    return table


def game_state(state):
    return {
        (tag, id): record
        for tag, records in state.records.items()
        for id, record in records.items()
        if record.undoable
    }


class RandomFight(RuleBasedStateMachine):
    game = ""

    def __init__(self):
        super().__init__()
        self.table = None

    @rule(seed=st.integers(0, 2**32))
    def play(self, seed):
        """Hypothesis picks seeds, and each plays a short burst, so that fights get far."""
        choice = random.Random(seed)
        self.table = self.table or fight(self.game, seed)
        for _ in range(8):
            member, line = (self.tap if choice.random() < 0.5 else self.type)(choice)
            self.send(member, line, undo=choice.random() < 0.15)

    def type(self, choice):
        names = [each.name for each in self.table.state.all(Character).values()]
        template = choice.choice((SHARED + OWN[self.game].lstrip()).strip().splitlines())
        line = template.format(
            a=choice.choice(names), b=choice.choice(names), n=choice.randint(0, 4)
        )
        member = choice.choice(MEMBERS)
        if member == "Marta" and choice.random() < 0.7:
            waits = waiting.pending(self.table.view_of("Marta"))
            awaited = (
                waits[0].character.name if waits and choice.random() < 0.8 else choice.choice(names)
            )
            line = f"/como {awaited}: {line}"
        return member, line

    def tap(self, choice):
        member = choice.choice(MEMBERS)
        view = self.table.view_of(member)
        blocks = [*status.status(view).prompt, *order.tracker(view)]
        taps.in_words(blocks)
        lines = [
            line
            for line in taps.taps(blocks, choice)
            if not line.startswith(("/forecast", "/turns", "/undo"))
            and "/prepare" not in line  # it would attack as soon as the turn is passed to it
        ]
        return member, choice.choice(lines or ["/siguiente"])

    def send(self, member, line, undo):
        table = self.table
        before, logged = table.state, len(table.log)
        played = table.attempt(member, line)
        for reader in MEMBERS:
            shown(played, table.member(reader), Language.SPANISH)
        if played.refusal:
            assert table.state is before and len(table.log) == logged
        elif undo and len(table.log) > logged and table.log[-1].undoable:
            undone = table.say("Marta", "/deshacer")
            assert "deshecho" in shown(undone, table.member("Marta"), Language.SPANISH).lower()
            assert game_state(table.state) == game_state(before), line

    @invariant()
    def no_resource_is_negative(self):
        for sheet in (
            table_json(self.table.view_of("Marta"))["sheets"].values() if self.table else ()
        ):
            for key in ("damage", "drama", "xp", "rage", "willpower", "gnosis"):
                assert (sheet.get(key) or 0) >= 0

    @invariant()
    def the_fight_can_go_on(self):
        view = self.table and self.table.view_of("Marta")
        if not view or not view.here(Fight):
            return
        turns = view.here(Turns)
        assert set(turns.order) == set(view.here(Fight).sides) and turns.current in turns.order
        self.table.say("Marta", "/siguiente")
        after = self.table.view_of("Marta")
        assert not fight_waits(after)
        assert (after.here(Turns).round, after.here(Turns).current) != (turns.round, turns.current)
        self.table.say("Marta", "/deshacer")

    def teardown(self):
        if self.table:
            replayed = State(self.table.state.game)
            for entry in self.table.log:
                replayed = evolve(replayed, codec.decode_entry(codec.encode(entry)))
            assert replayed == self.table.state
            restored = codec.decode_state(replayed.game, codec.encode_state(replayed))
            assert (game_state(restored), restored.steps) == (game_state(replayed), replayed.steps)


@pytest.mark.parametrize("game", ["cthulhutech", "werewolf"])
def test_random_fights(game):
    machine = type("Machine", (RandomFight,), {"game": game})
    run_state_machine_as_test(machine, settings=settings(max_examples=25, stateful_step_count=25))
