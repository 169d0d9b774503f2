"""Writes what a release leaves behind: `python -m tests.releases.record`.

Run it once for each release. What it wrote is never changed afterwards.
"""

import asyncio
import gzip
import json
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from tests.releases import manifests
from tests.releases.clock import stopped_at
from tests.releases.contents import contents
from tests.releases.stored_format import stored_format
from tests.releases.story import setting, story
from tests.releases.surface import documented, surface
from tests.support.groups import ADDRESS, PASSWORD, Group, owner_of, say, services_on
from tests.support.samples import picture_file
from tests.support.tabletop import DEMO_GAMES
from tirada.dice.source import GivenDice
from tirada.language import Language
from tirada.store.people import subscriptions
from tirada.table.model.events import FORMAT
from tirada.table.model.records import Role

# Long past, so that a test which reads the real clock fails at once rather than in a year.
PROJECT = Path(__file__).parents[2]
START = 1_700_000_000_000
ROLES = {"Ana": Role.PLAYER, "Kerr": Role.PLAYER, "Sol": Role.SPECTATOR}


async def seat_everyone(services, logins, game):
    group = Group(services, await services.tables.create(logins["Marta"], f"Mesa de {game}", game))
    gm = group.sessions["Marta"] = await services.tables.session_at(logins["Marta"], group.table_id)
    for name, role in ROLES.items():
        token = (await services.invitations.create(gm, role)).token
        if name in logins:
            await services.invitations.accept(token, logins[name], name)
        else:
            secret, _ = await services.invitations.sign_up(
                token, name, PASSWORD, Language.SPANISH, ADDRESS
            )
            logins[name] = await services.accounts.login_for(secret)
        group.sessions[name] = await services.tables.session_at(logins[name], group.table_id)
    return group


async def play(group, game, clock):
    gm, ana = group["Marta"], group["Ana"]
    for message in setting(game):
        await say(gm, message)
    await say(group["Kerr"], "/oculta 1d6")
    picture = await group.services.pictures.upload(ana, "mapa.png", picture_file())
    await say(ana, f"/retrato img:{picture}\n/imagen img:{picture} El mapa")
    plan = await group.services.pictures.upload(gm, "plano.png", picture_file())
    await say(gm, f"/mapa img:{plan}\n/mapa escala 30\n/marcador Pozo: 500 200 oculto")
    await say(ana, "/marcador Ana: 100 100")
    first, second = (await say(ana, "Borrador.\n/ooc Esto sobra.")).posts
    await say(ana, f"/editar #{first.id} En limpio.")
    await say(gm, f"/borrar #{second.id}")
    await say(gm, "/paralela El sótano: oculta Kerr\nAquí abajo no hay luz.")
    group["Kerr"].mark_read(first.id)
    for line, faces in story(game):
        clock.now += 1000
        with patch("tirada.server.common.sources._DICE", GivenDice(faces)):
            await say(gm, line)
    await gm.search("camion")  # which fills the index
    await say(ana, "/ooc Aquí lo dejamos.")


async def ways_in(services, logins):
    session = await services.accounts.log_in("Sol", PASSWORD, ADDRESS)
    # A spectator's, since nothing that the tests do sends them a notice.
    browser = ["https://localhost/push", "p256dh", "auth"]
    await services.database.write(
        subscriptions.subscribe, logins["Sol"].id, subscriptions.Subscription(*browser)
    )
    return {
        "password": PASSWORD,
        "session": session,
        "token": await services.accounts.create_token(logins["Ana"], "Un bot"),
        "browser": browser,
        "push_key": services.push.public_key,
    }


async def play_all(data, clock):
    tables, archives = {}, {}
    async with services_on(None, data) as services:
        logins = {"Marta": await owner_of(services)}
        for game in DEMO_GAMES:
            group = await seat_everyone(services, logins, game)
            gm = group["Marta"]
            await play(group, game, clock)
            tables[game] = {
                "id": group.table_id,
                "seen": await contents(services, gm),
                "unread": await group["Kerr"].unread(),
                "invitation": (await services.invitations.create(gm, Role.PLAYER)).token,
            }
            archives[game] = b"".join([chunk async for chunk in services.archives.export(gm)])
        expected = {"format": FORMAT, "now": clock.now, "tables": tables}
        return expected | await ways_in(services, logins), archives


def record(folder):
    with (
        TemporaryDirectory() as scratch,
        stopped_at(START) as clock,
        # So that these short logs have a snapshot.
        patch("tirada.store.log.table_log.SNAPSHOT_EVERY", 25),
    ):
        expected, archives = asyncio.run(play_all(Path(scratch), clock))
        database = Path(scratch, "tirada.db").read_bytes()
    promises = {"stored.json": stored_format(), "surface.json": documented(surface(), PROJECT)}
    folder.mkdir()
    (folder / "tirada.db.gz").write_bytes(gzip.compress(database))
    (folder / "expected.json.gz").write_bytes(gzip.compress(json.dumps(expected).encode()))
    for game, archive in archives.items():
        (folder / f"{game}.tirada").write_bytes(archive)
    for name, manifest in promises.items():
        manifests.write(folder / name, manifest)


if __name__ == "__main__":
    record(Path(__file__).with_name(version("tirada")))
