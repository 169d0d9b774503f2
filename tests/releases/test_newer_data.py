"""What a later release stored is refused as newer, rather than read in part."""

import gzip
from io import BytesIO

import pytest
from sqlalchemy import select, update

from tests.support.groups import owner_of, say, services_on
from tirada.language import Refusal
from tirada.server.archives import archive_check
from tirada.store.db import schema
from tirada.table.model.events import FORMAT

pytestmark = pytest.mark.anyio

HIGHER = b'"format":%d,' % FORMAT, b'"format":%d,' % (FORMAT + 1)
CHANGES = {
    "a higher format": [HIGHER],
    "a higher format, with a new record": [HIGHER, (b'"type":"character"', b'"type":"weather"')],
    "a higher format, with a new phrase": [HIGHER, (b'"key":"', b'"key":"new.')],
    "a field of an entry": [(b'"events":', b'"new":1,"events":')],
    "a field of a record": [(b'"type":"character",', b'"type":"character","new":1,')],
    "a field of a card": [(b'"type":"notice",', b'"type":"notice","new":1,')],
    "a field of a roll": [(b'"roll":{', b'"roll":{"new":1,')],
    "a field of a phrase": [(b'"args":', b'"new":1,"args":')],
}


def changed(data, changes):
    for old, new in changes:
        data = data.replace(old, new)
    return data


def change_log(connection, changes):
    entries = schema.entries
    for id, data in connection.execute(select(entries.c.id, entries.c.data)).all():
        newer = changed(data.encode(), changes).decode()
        connection.execute(update(entries).where(entries.c.id == id).values(data=newer))


async def new_table(services):
    login = await owner_of(services)
    gm = await services.tables.session_at(
        login, await services.tables.create(login, "Mesa", "generic")
    )
    await say(gm, "/pnj Ogro\n/historia La marea\n/tiro 1d6")
    return gm


async def exported(services, gm):
    return gzip.decompress(b"".join([chunk async for chunk in services.archives.export(gm)]))


@pytest.mark.parametrize("changes", CHANGES.values(), ids=CHANGES)
async def test_in_a_database_and_in_an_archive(changes, tmp_path):
    async with services_on(None, tmp_path) as services:
        gm = await new_table(services)
        archive = gzip.compress(changed(await exported(services, gm), changes))
        await services.database.write(change_log, changes)

    with pytest.raises(Refusal, match="from a newer Tirada"):
        archive_check.check(BytesIO(archive))
    async with services_on(None, tmp_path) as services:
        with pytest.raises(Refusal, match="needs an upgrade"):
            await services.tables.session_at(gm.login, gm.table_id)


async def test_one_newer_table_leaves_the_others_listed(tmp_path):
    async with services_on(None, tmp_path) as services:
        login = (await new_table(services)).login
        await services.database.write(change_log, [HIGHER])
        other = await services.tables.create(login, "Otra", "generic")

    async with services_on(None, tmp_path) as services:
        seats = await services.tables.seats_of(login)
        assert ([it.id for it in await seats.summaries()], seats.too_new) == ([other], 1)
