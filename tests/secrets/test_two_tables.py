"""Two tables that differ only in what was hidden from Bruno are one table to him."""

import random
from collections import Counter
from itertools import count

import pytest
from msgspec.structs import replace

from tests.support import taps
from tests.support.tabletop import Table, seeded_dice
from tests.table.turns.test_random_fights import OWN, SHARED
from tirada.games.demo import demo_for
from tirada.language import Language
from tirada.render.data import table_json
from tirada.table.cards.roll_card import Asks
from tirada.table.drafting.draft import Sources
from tirada.table.model.posts import Notice
from tirada.table.model.records import TABLE, Campaign, Character, Scene, Turns
from tirada.table.model.state import Memo
from tirada.table.panels import status, vocabulary
from tirada.table.panels.characters import sheets
from tirada.table.panels.story import counters
from tirada.table.secrecy import gate
from tirada.table.secrecy.pages import notebook_for
from tirada.table.system.game import combat_of
from tirada.table.turns import waiting
from tirada.table.turns.alerts import alerts

GAMES, STEPS = 10, 40
ANYWHERE = """
/tiro Fuerza dif 9
/tiro Fuerza dif 6 necesarios 5
/tiro Fuerza tarea "{task}"
/tiro Fuerza dif Fuerza de {a}
/tiro Fuerza contra {a}: Fuerza + 990
/tiro {skill}
/tiro 2d6
/me mira a @{a}
/ficha {a}: Fuerza {n}, {skill} 2
/ficha {a}
/daño {a}: {n}
/curar {a}: {n}
/px {a}: {n}
/px {a}: 40
/subir Fuerza
/crear Fuerza 2
/descanso {a}: {n} días
/pedir {a}: Fuerza dif 7
/pedir {a}: Fuerza contra {b}: Fuerza
/responder
/reintentar
/estado {a}: Mareo, efecto -1 dados, efecto +1 Fuerza, dura {n} tiradas
/estado {a}: Mareo fin
/poder {a}: Chispa, tirada Fuerza dif 6, efecto daño éxitos, efecto +1 dif, dura 2 turnos
/usar Chispa en {a}
/aprobar {a}
/absorber {n}
Miro [[Fuerza contra {a}: Fuerza]] de reojo
/mapa img:plan
/mapa escala 100
/página Pista {n}: Algo
/tabla Azar
/marcador {a}: {n}00 {n}0
/mapa
/reservar /atacar {a}
/ausente 3 días: Bruno
/combate {a} contra {b}
/combate fin
--- ({a}, {b})
---
"""
IN_A_HIDDEN_SCENE = """
/pnj {new}: Fuerza 3
/pnj {a}: abierto
/personaje {new}: Ana
/personaje {a}: Ana
/renombrar {a}: {new}
/copiar {a}
/retirar {a}
/ocultar {a}
/mostrar {a}
/daño {a}: 40
/retrato {a}: img:face
/arma {a}: Sable, Pelea, daño 2
/tarea {new}: dif 6 necesarios 4
/poder biblioteca: Chispa, nivel 1
/arma biblioteca: Maza, Pelea, daño 2
/criatura biblioteca: Sabueso, Fuerza 3; arma: Cola, Pelea, daño 1
/criatura Sabueso
/notas {a}: Zurda
/reloj Rito {n}: 1/6
/tarea "{task}": fin
/escena {new}
/deshacer
"""
BEHIND_THE_SCREEN = """
<Ana> /secreta Fuerza dif 9
<Ana> /secreta 2d6
<Ana> /oculta Fuerza dif 9 necesarios 4
<Ana> /secreta Fuerza dif 6 tarea "{task}"
<Ana> /secreta Fuerza contra {a}: Fuerza
<Ana> /susurro máster: /tiro Fuerza dif 9 {effort}
<Ana> /susurro máster: mira a @Bruno
<Marta> /como {a}: /secreta Fuerza dif 9 {effort}
<Marta> /pedir Ana: oculta Fuerza
<Marta> /pnj nuevo "{new}": oculto, Fuerza 3
<Marta> /daño {hidden}: {n}
<Marta> /estado {a}: Gafe, efecto -{n} dados, efecto +1 dif, oculto, dura 2 tiradas
<Marta> /poder biblioteca: oculto "Niebla", nivel 1
<Marta> /arma biblioteca: oculto "Mazo", Pelea, daño {n}
<Marta> /criatura biblioteca: Sombra, Fuerza {n}
<Marta> /criatura Sombra oculta
<Marta> /biblioteca guardar {enemy}
<Marta> /biblioteca guardar {enemy}: arma Sable
<Marta> /notas {enemy}: Teme al fuego
<Marta> /página Plan {n}: Traición
<Ana> /página Plan {n}: Huir
<Marta> /compartir Plan {n}: Ana
<Marta> /reloj Alarma: {n}/20 oculto
<Marta> /tabla Azar: Oro; Nada
<Marta> /tabla Azar
<Marta> /marcador {hidden}: {n}00 500
<Marta> /marcador Trampa {n}: oculto
<Ana> /macro Truco: 1d{n}
<Marta> /poder biblioteca: oculto "Chispa", nivel 1
<Marta> /poder {enemy}: Coraza, efecto +2 dados a absorción, dura siempre
<Ana> /susurro máster: /usar Chispa
<Marta> /copiar {hidden}
<Marta> /como {hidden}: /tiro Fuerza
<Marta> /ficha {enemy}: Pelea {n}, Esquivar {n}
<Marta> /arma {enemy}: Sable, Pelea, daño {n}
<Marta> /siempre {enemy}: no defenderse
<Marta> /armadura {enemy}: Peto, absorción {n}, estorbo 1
<Marta> /renombre {hidden}: Gloria +{n}
<Marta> /delirio {enemy}, {hidden}
<Marta> /umbra {hidden}: dentro
<Marta> /manada Jauría: miembros {enemy}, {hidden}, efecto +{n} dados
<Marta> /habilidad oculta "Alquimia"{attribute}
"""
PRYING = """
/renombrar {a}
/renombrar {new}
/mapa
/marcador {a}
/m Truco
/susurro {a}: hola
/escena {new}
/escena Cripta
/escena
/como {a}: hola
/prob atacar {a}
/prob Fuerza contra {a}: Fuerza
/prob Fuerza tarea "{task}"
/prob drama
/revelar
/poder Bruno: Chispa
/poder Bruno: Niebla
/arma Bruno: Mazo
/arma Bruno: Sable
/biblioteca
/notas Bruno: Debo dinero
/página Plan {n}
/compartir Plan {n}
/compartir Plam {n}
/tabla
/tabla Azar
/prob usar Chispa
/tiro Alquimi
/atacar {a}\n/atacar {a}
/atacar {a}\n/aceptar
"""
WORDS = {
    "cthulhutech": {"effort": "límite", "attribute": ": Intelecto", "enemy": "Cultist"},
    "werewolf": {"effort": "voluntad", "attribute": "", "enemy": "Watchman"},
}
HIDDEN_ONLY = {
    "cthulhutech": """
/habilidad Herboristería: Intelecto
/mecha {new}: Integridad 3
/pilotar {a}: {b}
/miedo {a}: dif 30
/miedo tabla 1: Hipo, efecto -1 dados
/locura {a}: dif 30
/forma {a}: Espina, Fuerza 12, Regeneración 2
/forma {a}: Espina
/gastar {a}: Orgón 2
""",
    "werewolf": """
/habilidad Herboristería
/manada Eco: miembros {a}, efecto +1 Fuerza
/delirio tabla {n}: Grita
/ficha {a}: Ser espíritu, Esencia 1{n}
/ficha {a}: Niveles de salud 1{n}
""",
}
_RECASTING = "/retirar", "/personaje", "/mostrar Sombra"
_FOR_ALL_TO_KNOW = "/regla", "/luna", "/bloquear", "/retirar Sombra", "/ausente"
_TABLE_WIDE = "/regla", "/luna", "/deshacer", "/episodio", "/copiar"


def lines(*texts):
    return [line.replace("\\n", "\n") for line in "\n".join(texts).splitlines() if line]


class Twin(Table):
    """A line gets the same dice and ids at either table, whatever came before it."""

    def __init__(self, game):
        self.numbers = map("start{}".format, count())
        super().__init__(game, "Ana", "Bruno", "Carla")
        demo = demo_for(self.state.game, Language.ENGLISH)
        welcomes = (line for name in ("Ana", "Bruno", "Carla") for line in demo.welcome(name))
        for line in (
            *demo.lines,
            *welcomes,
            "/pnj Sombra: oculto",
            "/tarea Muro: dif 6 necesarios 9",
        ):
            self.say("Marta", line)
        self.open_scene = self.state.all(Campaign)[TABLE].scene

    @property
    def sources(self):
        return Sources(self.dice, self.numbers.__next__, self.now)

    def send(self, name, line, step, scene=None, keep=True):
        """What Bruno gets of it: the refusal or the reply, and then the posts and alerts."""
        self.numbers, self.dice = map(f"s{step}n{{}}".format, count()), seeded_dice(step)
        member, bruno = self.member(name), self.member("Bruno")
        self.whereabouts[member.id] = scene or self.open_scene
        before, posts, logged = self.state, dict(self.posts), len(self.log)
        played = self.play(member, line)
        answer = None
        if member == bruno:
            refusal = played.refusal
            answer = (refusal.phrase, refusal.suggestions("es")) if refusal else played.reply
        news = [change.post for change in played.seen_by(bruno)]
        for entry in self.log[logged:]:
            news += [it for it in alerts(before, self.state, entry) if it.member == bruno.id]
        self.undo_last = lambda: vars(self).update(state=before, posts=posts)
        if not keep:
            self.undo_last()
        return answer, news, played

    def screen(self):
        self.whereabouts[self.member("Bruno").id] = self.open_scene
        view = self.view_of("Bruno")
        return {
            "panels": taps.panels(view),
            "status": status.status(view),
            "buttons": status.offers(view),
            "characters": sheets.roster(view),
            "completions": vocabulary.completions(view),
            "sheets": table_json(view),
            "scenes": view.scenes(),
            "counters": (counters.gauges(view), counters.for_players(view)),
            "pages": notebook_for(self.state, view.member).in_order,
            "owed": waiting.owes(self.state, view.member),
        }

    def about(self, id):
        return {tag: records[id] for tag, records in self.state.records.items() if id in records}

    def awaited(self):
        """Whose turn it is, and which open requests stand, are told."""
        asks = [it for each in self.state.all(Asks).values() for it in each.pending]
        in_the_open = [it for it in asks if it.scene == self.open_scene and not it.secrecy]
        view = self.view_of("Marta").from_scene(self.state.get(Scene, self.open_scene))
        return view.here(Turns), combat_of(view).exchange(view), in_the_open


class Game:
    def __init__(self, game, seed):
        self.game, self.choice, self.steps = game, random.Random(seed), count(seed * 10_000)
        self.plain, self.plotted = Twin(game), Twin(game)
        self.usual = lines(SHARED, OWN[game], ANYWHERE)
        self.shade = self.plain.character("Sombra").id
        self.tally, self.story = Counter(), []

    def names(self, table):
        return {each.name: each.id for each in table.state.all(Character).values()}

    def fill(self, line, names):
        pick = self.choice.choice
        return line.format(
            a=pick(names),
            b=pick(names),
            n=self.choice.randint(0, 4),
            new=pick(["Sombra", "Eco", "Eco 2", "Nébula"]),
            hidden="Sombra",
            skill=pick(["Pelea", "Alquimia", "Herboristería"]),
            task=pick(["Muro", "Eco", "Fuerza"]),
            **WORDS[self.game],
        )

    def as_anyone(self, name, line, names):
        if name == "Marta" and self.choice.random() < 0.5 and line.startswith("/"):
            return f"/como {self.choice.choice(names)}: {line}"
        return line

    def touched(self):
        everyone = self.names(self.plain) | self.names(self.plotted)
        ids = {id for id in everyone.values() if self.plain.about(id) != self.plotted.about(id)}
        records = [
            it
            for table in (self.plain, self.plotted)
            for id in ids
            for it in table.about(id).values()
        ]
        ids |= {id for record in records for id in record.companions()}
        return {name for name, id in everyone.items() if id in ids}

    def is_in_play(self, name, line):
        """Whether the line may bring something that was changed in secret into open play."""
        turns = self.plotted.state.get(Turns, self.plotted.open_scene)
        ids, touched = self.names(self.plain), self.touched()
        fighting = turns and any(ids.get(each) in turns.order for each in touched)
        asked = any(word in line for word in ("/responder", "tarea", "Alquimia", "Herboristería"))
        return fighting or asked or any(each in f"{name} {line}" for each in touched)

    def play_openly(self, anyone=False):
        name, names = (
            self.choice.choice(["Marta"] * 3 + ["Ana", "Bruno", "Carla"]),
            [*self.names(self.plain)],
        )
        line = self.as_anyone(name, self.fill(self.choice.choice(self.usual), names), names)
        if any(word in line for word in _RECASTING + (() if anyone else _TABLE_WIDE)):
            return
        if anyone or not self.is_in_play(name, line):
            step = next(self.steps)
            plain, plotted = (it.send(name, line, step) for it in (self.plain, self.plotted))
            if name != "Bruno" and bool(plain[2].refusal) != bool(plotted[2].refusal):
                # They know the secret, and so may be refused because of it.
                self.plain.undo_last()
                self.plotted.undo_last()
            elif not plain[2].refusal:
                self.story.append(f"both <{name}> {line}")
                self.tally["open"] += not anyone
                assert plain[:2] == plotted[:2]

    def plot(self):
        table, names, scene = self.plotted, [*self.names(self.plotted)], None
        if self.choice.random() < 0.35:
            speaker, line = self.choice.choice(lines(BEHIND_THE_SCREEN)).split(" ", 1)
            name, line = speaker[1:-1], self.fill(line, names)
        else:
            hidden = [it for it in table.state.all(Scene).values() if it.hidden and not it.closed]
            scene, name = hidden[-1].id, self.choice.choice(["Marta", "Marta", "Ana"])
            own = lines(IN_A_HIDDEN_SCENE, HIDDEN_ONLY[self.game])
            line = self.fill(self.choice.choice(self.choice.choice([self.usual, own])), names)
            line = self.as_anyone(name, line, names)
        if any(word in line for word in _FOR_ALL_TO_KNOW):
            return
        cast, enemy = table.state.all(Character).values(), WORDS[self.game]["enemy"]
        opened = (it.name for it in cast if it.open or (it.owner and it.name in (enemy, "Sombra")))
        if not scene and any(each in line for each in opened):  # its sheet is no secret
            return
        shade = table.state.get(Character, self.shade)
        is_hidden = shade and shade.hidden and shade.name == "Sombra"
        if not (scene or is_hidden) and "Sombra" in line and "/copiar" not in line:
            return
        awaited = table.awaited()
        _, news, played = table.send(name, line, next(self.steps), scene)
        if table.awaited() != awaited:
            table.undo_last()
        elif not played.refusal:
            self.story.append(f"{'hidden' if scene else 'secret'} <{name}> {line}")
            self.tally["secret"] += 1
            assert news == []

    def pry(self):
        line = self.choice.choice(self.choice.choice([self.usual, lines(PRYING)]))
        line = self.fill(line, [*self.names(self.plain), *self.names(self.plotted)])
        if self.choice.random() < 0.2:
            line = self.choice.choice(
                [line, *taps.taps(self.plain.screen()["panels"], self.choice)]
            )
        step = next(self.steps)
        plain, plotted = (
            it.send("Bruno", line, step, keep=False) for it in (self.plain, self.plotted)
        )
        self.tally["refused"] += bool(plain[2].refusal)
        if plain[2].refusal or plotted[2].refusal or not self.is_in_play("Bruno", line):
            assert plain[:2] == plotted[:2], line
        elif not any(is_referral(each) for each in (*plain[1], *plotted[1])):
            assert plain[0] == plotted[0], line

    def play(self):
        if self.choice.random() < 0.6:
            foes = f"{WORDS[self.game]['enemy']}, Sombra"
            for table in (self.plain, self.plotted):
                table.send("Marta", f"/combate Bruno, Carla contra {foes}", 0)
        for _ in range(self.choice.randrange(60)):
            self.play_openly(anyone=True)
        self.plotted.send("Marta", "/paralela Cripta: Ana, oculta", 1)
        for _ in range(STEPS):
            self.plot()
            for _ in range(3):
                self.play_openly()
            plain, plotted = self.plain.screen(), self.plotted.screen()
            for part in plain:
                assert plain[part] == plotted[part], part
            self.pry()
            self.pry()


def is_referral(post):
    card = getattr(post, "card", None)
    return isinstance(card, Notice) and card.phrase.key == "message.referred"


@pytest.mark.parametrize("game", WORDS)
def test_secrets_change_nothing_that_a_player_gets(game):
    tally = Counter()
    for seed in range(GAMES):
        played = Game(game, seed)
        try:
            played.play()
        except Exception as error:
            error.add_note("\n".join([f"seed {seed}", *played.story]))
            raise
        tally += played.tally
    assert tally["secret"] > 100 and tally["open"] > 30 and tally["refused"] > 100


@pytest.mark.parametrize("game", WORDS)
def test_a_draft_changed_in_a_hidden_scene_stays_there(game):
    plain, plotted = Twin(game), Twin(game)
    for table in (plain, plotted):
        table.say("Bruno", "/crear Fuerza 2")
    plotted.send("Marta", "/paralela Cripta: Ana, oculta", 1)
    [crypt] = (it.id for it in plotted.state.all(Scene).values() if it.hidden)
    assert not plotted.send("Marta", "/como Bruno: /crear Fuerza 4", 2, crypt)[2].refusal
    assert plain.screen() == plotted.screen()


@pytest.mark.parametrize("game", WORDS)
def test_what_the_gate_remembers_is_what_it_would_work_out_afresh(game):
    played = Game(game, 1)
    played.plotted.send("Marta", "/paralela Cripta: Ana, oculta", 1)
    played.plotted.send("Marta", f"/combate Bruno contra {WORDS[game]['enemy']}", 2)
    for step in range(3, 300):
        played.plot()
        name, names = played.choice.choice(["Marta", "Bruno"]), [*played.names(played.plotted)]
        line = played.fill(played.choice.choice(played.usual), names)
        if not any(word in line for word in _RECASTING):
            played.plotted.send(name, played.as_anyone(name, line, names), step)
        state, bruno = played.plotted.state, played.plotted.member("Bruno")
        assert gate.state_for(state, bruno) == gate.state_for(replace(state, memo=Memo()), bruno)
