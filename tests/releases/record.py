"""Writes the data that a release leaves behind: `python -m tests.releases.record`.

Run it once for each release. What it wrote is never changed afterwards.
"""

import asyncio
import gzip
import json
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.groups import ADDRESS, PASSWORD, Group, owner_of, say, services_on
from tests.releases.contents import contents
from tests.server.samples import picture_file
from tirada.games import GAMES
from tirada.games.demo import demo_for
from tirada.language import Language
from tirada.table.records import Role

# Each table ends in mid-fight, with an attack waiting for Ana's answer.
EVERY_GAME = """
/historia La marea
/susurro Ana: Solo para ti, camión.
/como Ana: /secreta 2d6
/revelar
/secreta 1d6
/suma 4d6kh3 (en abierto)
/deshacer
/regla personajes del máster reservados
/episodio fin
/plazo 365 d
"""
RULED = """
/bloquear Ana
/px Ana: 3
/siempre Kerr: esquivar
"""
OWN = {
    "generic": "/turnos Ana, Kerr\n--- (Kerr)",
    "cthulhutech": """
/habilidad Cocina: Percepción
/como Ana: /tiro Informática tarea Abrir la esclusa
/como Kerr: /drama para Ana
/como Kerr: /drama contra Sectario
/combate Ana, Kerr contra Saqueador
/turnos ahora Saqueador
/como Saqueador: /atacar Ana con Arpón
""",
    "werewolf": """
/tensión sí
/como Ana: /forma crinos rabia
/daño Ana: 2 letal
/como Ana: /tiro Percepción + Alerta contra Vigilante: Astucia
/combate Ana, Kerr contra Engendro
/turnos ahora Engendro
/como Engendro: /atacar Ana con Garfios
""",
}


async def play(services, owner, players, game):
    group = Group(services, await services.tables.create(owner, f"Mesa de {game}", game))
    gm = group.visits["Marta"] = await services.tables.visit(owner, group.table_id)
    token = (await services.invitations.create(gm, Role.PLAYER)).token
    for name in ("Ana", "Kerr"):
        if name in players:
            await services.invitations.accept(token, players[name], name)
        else:
            secret, _ = await services.invitations.sign_up(
                token, name, PASSWORD, Language.SPANISH, ADDRESS
            )
            players[name] = await services.accounts.login_for(secret)
        group.visits[name] = await services.tables.visit(players[name], group.table_id)
    demo = demo_for(GAMES[game], Language.SPANISH)
    for lines in (demo.lines, demo.welcome("Ana"), demo.welcome("Kerr")):
        await say(gm, "\n".join(lines))
    picture = await services.pictures.upload(group["Ana"], "mapa.png", picture_file())
    await say(group["Ana"], f"/retrato img:{picture}\n/imagen img:{picture} El mapa")
    first, second = (await say(group["Ana"], "Borrador.\n/ooc Esto sobra.")).posts
    await say(group["Ana"], f"/editar #{first.id} En limpio.")
    await say(gm, f"/borrar #{second.id}")
    await say(gm, "/paralela El sótano: oculta Kerr\nAquí abajo no hay luz.")
    for line in filter(None, (EVERY_GAME + RULED * (game != "generic") + OWN[game]).splitlines()):
        await asyncio.sleep(0.2)  # the limit on commands
        await say(gm, line)
    await say(group["Ana"], "/ooc Aquí lo dejamos.")  # the last table leaves it in the tray
    return group


async def play_all(data):
    expected, archives, players = {}, {}, {}
    async with services_on(None, data) as services:
        owner = await owner_of(services)
        for game in GAMES:
            group = await play(services, owner, players, game)
            seen = {name: await contents(visit) for name, visit in group.visits.items()}
            expected[game] = {"table": group.table_id, "seen": seen}
            archives[game] = [chunk async for chunk in services.archives.export(group["Marta"])]
    return expected, archives


def record(folder):
    with TemporaryDirectory() as scratch:
        expected, archives = asyncio.run(play_all(Path(scratch)))
        database = Path(scratch, "tirada.db").read_bytes()
    folder.mkdir()
    (folder / "tirada.db.gz").write_bytes(gzip.compress(database))
    (folder / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode()))
    for game, chunks in archives.items():
        (folder / f"{game}.tirada").write_bytes(b"".join(chunks))


if __name__ == "__main__":
    record(Path(__file__).with_name(version("tirada")))
