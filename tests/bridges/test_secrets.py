"""A chat sees what a spectator sees, and only those who are linked act."""

import pytest
from sqlalchemy import select

from tests.support import old_logs
from tests.support.chats.service import BOT, GROUP, until
from tests.support.chats.tables import ANA, KERR, MARTA, STRANGER
from tests.support.chats.telegram import Telegram
from tests.support.groups import ADDRESS, PASSWORD, say
from tirada.language import Refusal
from tirada.server.accounts.logins import replace_password
from tirada.server.erasure.account_removal import Wishes
from tirada.store.db import schema

pytestmark = pytest.mark.anyio


def everything_in(chat, where=GROUP):
    return "\n".join(it.text for it in chat.messages.values() if it.chat == where)


async def test_secrets_go_in_private_and_leave_the_chat(table, chat):
    whisper = await table.say("Marta", "/susurro Ana: SECRETO uno")
    await chat.say(ANA, "/susurro máster: SECRETO dos")
    await chat.say(ANA, "/susuro máster: SECRETO tres")
    await chat.say(ANA, "/secreta 3d10 (SECRETO cuatro)")
    await chat.say(ANA, "/oculta 3d10 (CIEGA)")
    await chat.say(ANA, "/prob 3d10 dif 12")
    await chat.say(MARTA, "/pnj SECRETO: oculto, Pelea 3")
    await chat.say(MARTA, "/como SECRETO: Un ruido")
    await chat.say(MARTA, "/como SECRETO: Ataca [[Pelea]]")
    await chat.say(MARTA, "Cruje [[1d6]]")
    await chat.say(ANA, "Salto [[1d8]]")
    await chat.say(STRANGER, "/susurro Ana: SECRETO cinco")
    await chat.say(ANA, "SECRETO seis", ANA)
    await chat.say(ANA, "/susurro máster: SECRETO siete", ANA)
    for words in ("uno", "tres", "cuatro", "%", "I deleted your message", "only commands"):
        await chat.tells(ANA, words)
    for words in ("dos", "CIEGA", "siete"):
        await chat.tells(MARTA, words)
    await table.settled()
    assert "Un ruido" in chat.text_in() and "CIEGA" not in everything_in(chat, ANA)
    for words in ("SECRETO", "CIEGA", "%"):
        assert words not in everything_in(chat) + everything_in(chat, KERR)
    typed = [it.text for it in chat.messages.values() if it.author != BOT and "[[" in it.text]
    assert typed == ["Salto [[1d8]]"] and "Salto" not in chat.text_in()
    assert "1d8" in chat.text_in() and "Pelea" not in chat.text_in()
    kept = [it for it in await table.texts() if "SECRETO" in it]
    assert kept == ["SECRETO uno", "SECRETO dos", "SECRETO siete"]

    await table.say("Marta", f"/borrar #{whisper.id}")
    await table.say("Marta", "/revelar")
    await chat.shows("CIEGA")
    await until(lambda: "SECRETO uno" not in everything_in(chat, ANA))

    chat.may_delete = False
    await chat.say(ANA, "/susurro máster: a la vista")
    await chat.tells(ANA, "Delete it yourself")
    chat.closed_to.add(KERR)
    await chat.say(KERR, "/ficha")
    await chat.shows("I cannot write to you in private")


async def test_a_link_follows_the_story_and_never_a_hidden_scene(table, chat):
    gm, links = table.group["Marta"], table.services.scene_links
    hidden = (await say(gm, "/paralela Sótano: oculta Ana")).go_to
    with pytest.raises(Refusal, match="not hidden"):
        await links.code(gm, chat.name, hidden)
    await table.say("Marta", "SECRETO uno\n/susurro Ana: SECRETO dos", hidden)
    await table.say("Marta", "/escena El puerto")
    await chat.shows("El puerto")
    await chat.say(ANA, "Subo al barco")
    assert (await table.has("Subo al barco")).scene == table.group.scene

    side = (await say(gm, "/paralela Bodega")).go_to
    code = await links.code(gm, chat.name, side)
    await chat.say(MARTA, f"/link {code}")
    await chat.tells(MARTA, "already has a scene")
    await links.unlink(gm, (await table.links())[0].id)
    await table.say("Marta", "SECRETO tres")
    await chat.say(STRANGER, f"/link {code}")
    await chat.tells(STRANGER, "no good")
    await chat.say(MARTA, f"/link {await links.code(gm, chat.name, side)}")
    await chat.shows("Bodega")
    await table.say("Marta", "/reparto oculta Ana\nSECRETO cuatro", side)
    await chat.shows("no longer linked")
    assert await table.links() == []
    assert not [it for it in chat.messages.values() if "SECRETO" in it.text]


@pytest.mark.parametrize("kind", [Telegram])
async def test_a_user_is_one_account_until_its_password_changes(table, chat):
    setup, kerr = table.services.bot_setup, table.group["Kerr"].login
    code = await setup.account_code(kerr, chat.name)
    await chat.say(ANA, f"/start {code}", ANA)
    await chat.tells(ANA, "already Ana")
    await chat.say(77, f"/start {code}", 77)
    await chat.tells(77, "here you are Kerr")
    await chat.say(STRANGER, f"/start {code}", STRANGER)
    await chat.tells(STRANGER, "no good")
    await chat.say(KERR, "/suma 1d6")
    await chat.tells(KERR, "I do not know who")
    await table.services.database.write(replace_password, kerr.account.id, "another")
    await chat.say(77, "/suma 1d6")
    await chat.tells(77, "I do not know who")
    await table.say("Marta", "/expulsar Ana")
    await chat.say(ANA, "/suma 1d6")
    await chat.tells(ANA, "no seat")
    assert await table.rolls() == []


@pytest.mark.parametrize("kind", [Telegram])
@pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)
async def test_deleting_an_account_and_a_table_removes_their_rows(table, chat):
    services, ana = table.services, table.group["Ana"].login

    async def rows():
        kinds = schema.chat_links, schema.chat_copies, schema.private_chats, schema.contacts
        return await services.database.read(
            lambda connection: repr([connection.execute(select(it)).all() for it in kinds])
        )

    await table.say("Ana", "Mis palabras\n/susurro Kerr: y un secreto")
    await table.settled()
    assert (await rows()).count(ana.account.id) == 3
    await services.account_removal.remove_own(ana, PASSWORD, ADDRESS, Wishes(True, {}))
    await table.settled()
    assert ana.account.id not in await rows()
    assert "Mis palabras" not in chat.text_in() and "secreto" not in chat.text_in(KERR)
    assert table.group.table_id in await rows()
    await services.tables.delete(table.group["Marta"], "La cripta")
    assert table.group.table_id not in await rows()


async def test_an_imported_log_stays_out_of_every_chat(table, chat):
    await old_logs.bring(table.group, old_logs.FOUNDRY, old_logs.FOUNDRY_USERS)
    await table.settled()
    assert "Es una trampa" in await table.texts()
    for words in ("niebla", "trampa", "Subo"):
        assert not any(words in it.text for it in chat.messages.values())
