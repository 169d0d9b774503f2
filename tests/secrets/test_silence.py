"""What is wholly secret changes nothing at all for those outside it: no frame, count or cursor."""

import pytest

from tests.secrets.prying import PANELS, Clues, pry, text_of
from tests.support.samples import picture_file
from tests.support.site import Table
from tests.support.tabletop import DEMO_GAMES
from tirada.server.common import paths
from tirada.table.model.records import Character, Scene

OUTSIDERS = "Kerr", "Eva"
# Who, where, and what they type.
IN_ANY_GAME = [
    ("Marta", None, "/secreta 3d10"),
    ("Marta", None, "/deshacer"),
    ("Ana", None, "/secreta 3d10"),
    ("Ana", None, "/oculta 3d10"),
    ("Ana", None, "/susurro máster: @Kerr @Eva"),
    ("Marta", None, "/susurro Ana: mira\n/me señala\n/tiro 3d10"),
    ("Marta", None, "/pedir Ana: oculta 3d10"),
    ("Ana", None, "/responder"),
    ("Marta", None, "/pedir Ana: secreta 3d10"),
    ("Ana", None, "/responder no"),
    ("Marta", None, "/pnj Sombra: oculto"),
    ("Marta", None, "/como Sombra: /tiro 3d10"),
    ("Marta", None, "/pedir Sombra: 3d10"),
    ("Marta", None, "/pedir Guardia: 3d10"),
    ("Marta", None, "/renombrar Sombra: Espectro"),
    ("Marta", None, "/paralela Sótano: oculta Ana"),
    ("Ana", "Sótano", "@Kerr @Eva bajo sola"),
    ("Ana", "Sótano", "/tiro 3d10"),
    ("Marta", "Sótano", "/pnj Rata"),
    ("Marta", "Sótano", "--- (Ana)"),
    ("Marta", "Sótano", "---"),
    ("Marta", "Sótano", "/plazo 2 d"),
    ("Marta", "Sótano", "/turnos Ana, Rata"),
    ("Ana", "Sótano", "/siguiente"),
    ("Marta", "Sótano", "/deshacer"),
    ("Marta", "Sótano", "/turnos fin"),
    ("Marta", "Sótano", "/escena Túnel"),
]
WITH_SHEETS = [
    ("Marta", None, "/ficha Guardia: Percepción 4, Fuerza 4, Pelea 3, Esquivar 3"),
    ("Ana", None, "/ficha Percepción 4, Pelea 2"),
    ("Marta", None, "/px Ana: 3"),
    ("Marta", None, "/bloquear Ana"),
    ("Marta", None, "/copiar Espectro: 2"),
    ("Marta", None, "/daño Espectro: 1"),
    ("Marta", None, "/retirar Espectro 2"),
    ("Ana", None, "/secreta Percepción tarea Descifrar"),
    ("Marta", None, "/como Guardia: /secreta Percepción contra Kerr: Percepción"),
    ("Ana", "Túnel", "/tiro Percepción tarea Descifrar"),
    ("Marta", "Túnel", "/tarea Excavar: dif 8 necesarios 9"),
    ("Marta", "Túnel", "/combate Ana contra Rata"),
    ("Marta", "Túnel", "/turnos ahora Ana"),
    ("Ana", "Túnel", "/atacar Rata con puñetazo"),
]
BY_GAME = {
    "cthulhutech": [
        ("Marta", None, "/arma Guardia: Pistola, Puntería, daño 1, proyectil, vitalidad"),
        ("Marta", None, "/siempre Guardia: esquivar"),
        ("Ana", None, "/secreta Percepción"),
        ("Ana", None, "/drama"),
    ],
    "werewolf": [
        ("Marta", None, "/arma Guardia: Rifle, Armas de Fuego, dif 6, daño 4, letal"),
        ("Marta", None, "/ficha Guardia: Voluntad 5"),
        ("Marta", None, "/como Guardia: /secreta Percepción + Alerta voluntad"),
    ],
}


def open_table(site, game):
    table = Table(site, game, spectators=["Eva"])
    table.say("Marta", "/pnj Guardia")
    if DEMO_GAMES[game].rolls:
        table.say("Marta", "/tarea Descifrar: dif 6 necesarios 50 equipo")
        table.say("Kerr", "/tiro Percepción tarea Descifrar")
    return table


def differences(before, after):
    return [
        (channel, asked, text, after[channel][asked])
        for channel, attempts in before.items()
        for asked, text in attempts.items()
        if text != after[channel][asked]
    ]


@pytest.mark.parametrize("game", DEMO_GAMES)
def test_secret_acts_leave_no_trace_for_the_others(site, game):
    table = open_table(site, game)
    acts = IN_ANY_GAME + (BY_GAME[game] + WITH_SHEETS if DEMO_GAMES[game].combat else [])
    guard = f"sheet:{table.id_of(Character, 'Guardia')}"
    sockets = [table.connect(table[name]) for name in OUTSIDERS for _ in (*PANELS, guard)]
    gms = table.connect(table.gm)
    gms.greeting()
    for socket, panel in zip(sockets, (*PANELS, guard) * len(OUTSIDERS), strict=True):
        socket.ask({"type": "watch", "panel": panel}, {"type": "complete"}, until="presence")
    clues = Clues(table, words=["mira", "bajo", "Ana"])
    before = {name: pry(table, table[name], clues) for name in OUTSIDERS}
    for socket in sockets:
        socket.ask()

    noticed = []
    for name, where, text in acts:
        assert table.say(name, text, where and table.id_of(Scene, where)), text
        if frames := [frame for socket in sockets for frame in socket.ask()]:
            noticed.append(f"{text}: {frames[0]}")
    assert not noticed, "\n".join(noticed)
    table.connect(table.gm, scene=table.id_of(Scene, "Túnel")).ask({"type": "type"})
    table.upload("Ana", picture_file())

    assert [frame for socket in sockets for frame in socket.ask()] == []
    for name in OUTSIDERS:
        assert differences(before[name], pry(table, table[name], clues)) == []
    gms.ask({"type": "type"})
    table.say("Marta", "Amanece")
    assert [frame["type"] for frame in sockets[0].ask()] == ["typing", "update"]


@pytest.mark.parametrize(
    ("game", "sheet"),
    [
        ("cthulhutech", "Percepción 9, Agilidad 9, Esquivar 4, Pelea 4, Tenacidad 9"),
        ("werewolf", "Percepción 5, Destreza 5, Esquivar 4, Pelea 4, Resistencia 5"),
    ],
)
def test_a_players_odds_never_use_a_hidden_number(site, game, sheet):
    table = Table(site, game)
    table.say("Marta", "/ficha Ana: Pelea 3, Fuerza 4\n/pnj Guardia: Pelea 1")
    table.say("Marta", "/combate Ana contra Guardia\n/turnos ahora Ana")
    questions = (
        "/prob atacar Guardia con puñetazo",
        "/prob Pelea dif Percepción de Guardia",
        "/prob Pelea contra Guardia: Percepción",
    )

    def answers(person):
        return [table.attempt(person, f"/como Ana: {each}").text for each in questions]

    players, gms = answers(table["Ana"]), answers(table.gm)
    table.say("Marta", f"/ficha Guardia: {sheet}")

    assert answers(table["Ana"]) == players
    assert not set(answers(table.gm)) & set(gms)


def test_a_right_guess_at_a_secret_is_answered_like_a_wrong_one(site):
    table = open_table(site, "cthulhutech")
    picture = table.upload("Ana", picture_file())
    [whisper] = table.say("Ana", f"/susurro máster: /imagen img:{picture} escondite")
    [roll] = table.say("Ana", "/secreta 3d10")
    table.say("Marta", "/pnj Emboscada: oculto\n/paralela Catacumba: oculta Ana")
    scene, lurker = table.id_of(Scene, "Catacumba"), table.id_of(Character, "Emboscada")
    table.say("Marta", "/tarea Excavadora: dif 8", scene)

    def page(person, path):
        return text_of(person.http.get(path))

    def line(person, text):
        return text_of(table.attempt(person, text))

    def frame(person, text):
        socket = table.connect(person)
        socket.greeting()
        answers = socket.ask(text)
        socket.close()
        return str([each for each in answers if each["type"] != "presence"])

    guesses = [
        (page, f"{table.path}?post=@", whisper["id"]),
        (page, f"{table.path}?scene=@", scene),
        (page, f"{table.path}/posts?scene=@", scene),
        (page, f"{table.path}/posts?scene={table.scene}&before=@", whisper["id"]),
        (page, f"{table.path}/posts/@", whisper["id"]),
        (page, f"{table.path}/posts/@/text", whisper["id"]),
        (page, f"{table.path}/search?words=@", "escondite"),
        (page, paths.picture(table.id, "@"), picture),
        (page, f"{table.path}/chronicle?part=scene:@&bookkeeping=1", scene),
        (page, f"{table.path}/import?character=@", lurker),
        (page, f"{table.path}/sheets/@.json", lurker),
        (line, "/editar #@ nada", whisper["id"]),
        (line, "/revelar #@", roll["id"]),
        (line, "/escena @", "Catacumba"),
        (line, "/ficha @", "Emboscada"),
        (line, "/susurro @: hola", "Emboscada"),
        (line, "/tiro Percepción contra @: Percepción", "Emboscada"),
        (line, "/tiro Percepción dif Percepción de @", "Emboscada"),
        (line, "/tiro Percepción tarea @", "Excavadora"),
        (frame, '{"type": "watch", "panel": "sheet:@"}', lurker),
        (frame, '{"type": "send", "id": "@", "text": "hola", "character": "@"}', lurker),
        (frame, '{"type": "send", "id": "x@", "text": "hola", "scene": "@"}', scene),
    ]

    def tells_apart(person, attempt, pattern, right):
        answers = {
            attempt(person, pattern.replace("@", guess)).replace(guess, "@")
            for guess in (right, "z" + right[1:])
        }
        return len(answers) > 1

    assert [each[1] for each in guesses if tells_apart(table["Kerr"], *each)] == []
    assert [each[1] for each in guesses if not tells_apart(table.gm, *each)] == []
