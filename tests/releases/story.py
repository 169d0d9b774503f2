"""What the GM types at each recorded table. `9 8 | LINE` rolls those faces, over and over."""

from tirada.games import GAMES
from tirada.games.demo import demo_for
from tirada.language import Language

_EVERY_GAME = """
/historia La marea
/susurro Ana: Solo para ti, camión.
/como Ana: /secreta 2d6
/revelar
/secreta 1d6
/suma 4d6>=4
/suma 4d6kh3 (en abierto)
/deshacer
/pnj Espía: oculto
/como Espía: Nadie me ve.
/pnj Figurante
/retirar Figurante
/pedir Kerr: oculta 1d6
/regla personajes del máster reservados
Cruje una tabla [[1d6]].
/macro mesa Suerte: ?{Dados|2}d6
/poder Ana: Corazonada, nivel 1
/estado Kerr: Empapado, dura episodio
/notas Ana: Zurda.
/episodio fin
/plazo 365 d
"""
_RULED = """
/bloquear Ana
/px Ana: 3
/siempre Kerr: esquivar
"""
# A game with combat ends in mid-fight, with an attack waiting for Ana's answer.
_OWN = {
    "generic": """
/turnos Ana, Kerr
/siguiente
--- (Kerr)
""",
    "cthulhutech": """
/habilidad Cocina: Percepción
10 | /tiro 2d10+10 dif 8
1 | /tiro 3d10 dif 8
/tarea Planos: dif 5
9 | /como Kerr: /tiro Informática tarea Planos
/como Ana: /tiro Informática tarea Abrir la esclusa
/como Kerr: /drama para Ana
/dramático Kerr
/como Kerr: /drama contra Sectario
/daño Sectario: 6
/daño Yunque de Kerr: 12
/pnj Centinela: abierto, Agilidad 6
/combate Ana, Kerr contra Saqueador
/turnos ahora Kerr
/como Kerr: /acciones 2
1 | /como Kerr: /atacar Saqueador con Cañón
/como Kerr: /aceptar
/turnos ahora Ana
6 7 8 2 3 2 2 2 2 2 2 2 | /como Ana: /atacar Saqueador con Cañón
/turnos ahora Saqueador
/como Saqueador: /atacar Ana con Pinza
""",
    "werewolf": """
/ficha Kerr: Tribu Fianna
/arma Kerr: Daga, Pelea, dif 6, daño Fuerza + 1, letal, plata
1 | /tiro 3 dif 6
/tarea Trepar: dif 6 necesarios 2
8 | /como Kerr: /tiro 3 tarea Trepar
/tarea Nadar: dif 6 necesarios 4
1 | /como Kerr: /tiro 3 tarea Nadar
/tarea Pulso: dif 6 ventaja 5
8 8 8 2 2 | /como Ana: /tiro 3 tarea Pulso contra Vigilante: Fuerza
/tensión sí
/como Ana: /forma crinos rabia
/daño Ana: 2 letal
/como Ana: /tiro Percepción + Alerta contra Vigilante: Astucia
/daño Vigilante: 9 letal
/pnj Centinela: abierto, Fuerza 3
/combate Ana, Kerr contra Engendro
/turnos ahora Kerr
/como Kerr: /acciones 3
2 | /como Kerr: /atacar Engendro con puñetazo
8 8 8 8 8 8 8 8 8 8 2 2 2 2 2 2 | /como Kerr: /atacar Engendro con Daga
/como Kerr: /caer
/turnos ahora Engendro
/como Engendro: /atacar Ana con Garfios
""",
}
_USUAL_FACES = "3 5 4 6 2"


def setting(game):
    demo = demo_for(GAMES[game], Language.SPANISH)
    return ["\n".join(lines) for lines in (demo.lines, demo.welcome("Ana"), demo.welcome("Kerr"))]


def story(game):
    """Each line, with more faces than it can use."""
    text = _EVERY_GAME + (_RULED if GAMES[game].combat else "") + _OWN[game]
    for each in filter(None, text.splitlines()):
        faces, _, line = each.rpartition(" | ")
        yield line, [int(face) for face in (faces or _USUAL_FACES).split()] * 50
