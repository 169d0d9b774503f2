"""Starting, stopping and being killed."""

import asyncio
import sys
from pathlib import Path

import pytest

from tests.support.chats import pointing
from tests.support.chats.discord import Discord
from tests.support.chats.service import until
from tests.support.chats.tables import ANA, KERR, Bridged
from tests.support.groups import gather, services_on
from tests.support.servers import Server
from tirada.bridges.running import running_bridges
from tirada.language import Refusal
from tirada.store.people import chats, contacts

pytestmark = pytest.mark.anyio


def listeners(chat):
    return len(chat.sockets) if chat.name == "discord" else chat.polls


async def test_the_owner_is_told_what_is_wrong(unlinked, chat, monkeypatch):
    setup, owner = unlinked.services.bot_setup, unlinked.group["Marta"].login

    async def save(token):
        await setup.save(owner, chat.name, token, "https://mesa.example")
        bot = (await setup.bots())[chat.name]
        return bot.name, bot.problem

    with pytest.raises(Refusal, match="does not look like"):
        await save("hunter2")
    assert await save(chat.token + "x") == ("", "bad_token")
    chat.can_read = False
    cannot_read = {"discord": ("", "no_intent"), "telegram": ("mesa_bot", "privacy")}
    assert await save(f"Use this token:\n{chat.token}\nKeep it safe") == cannot_read[chat.name]
    chat.can_read = True
    assert await save("") == ("mesa_bot", "")
    await until(lambda: listeners(chat))
    await setup.remove(owner, chat.name)
    await until(lambda: not listeners(chat))
    monkeypatch.setitem(sys.modules, f"tirada.bridges.{chat.name}.bot", None)
    assert await save(chat.token) == ("", f"no_{chat.name}")


async def test_notices_come_by_direct_message_and_stop_at_a_tap(table, chat):
    services, ana = table.services, table.group["Ana"].login
    await table.say("Marta", "/turnos Ana, Kerr")
    await services.sender.drain()
    notice = await chat.tells(ANA, f"https://mesa.example/t/{table.group.table_id}")
    await chat.press(ANA, notice, "Stop these notices")

    async def is_stopped():
        return not (await services.channels.choices_of(ana.account.id)).wants(chat.name, "turn")

    await until(is_stopped)
    chat.closed_to.add(ANA)
    with pytest.raises(Refusal, match="cannot write to you in private"):
        await services.channels.send_test(ana, chat.name)
    assert chat.name in await services.database.read(contacts.of_account, ana.account.id)


@pytest.mark.parametrize("kind", [Discord])
async def test_one_server_runs_the_bot_and_another_takes_over(chat, postgres_url, tmp_path):
    async with (
        services_on(postgres_url, tmp_path) as first,
        services_on(postgres_url, tmp_path) as second,
    ):
        leaving = running_bridges(first)
        await leaving.__aenter__()
        table = await Bridged(await gather(second), chat).link_all()
        async with running_bridges(second):
            await second.channels.send_test(table.group["Ana"].login, chat.name)
            await table.settled()
            assert listeners(chat) == 1
            await leaving.__aexit__(None, None, None)
            await chat.say(ANA, "/suma 1d6")
            await table.settled()
            assert (listeners(chat), len(await table.rolls())) == (1, 1)


@pytest.mark.parametrize("kind", [Discord])
async def test_what_was_written_while_the_gateway_was_down_is_read(table, chat):
    typed = await chat.say(ANA, "Antes")
    await table.has("Antes")
    [socket], chat.sockets = chat.sockets, []
    await chat.edit(typed, "Después")
    for number in range(35):  # more than a member may send at once
        await chat.say(ANA, f"frase {number}")
    await chat.say(KERR, "/susurro Ana: en privado", KERR)
    await socket.send_json({"op": 7})
    await table.has("en privado")
    assert await table.texts() == ["Después", *(f"frase {n}" for n in range(35)), "en privado"]


async def test_a_kill_doubles_no_roll_and_loses_nothing(chat, database_url, tmp_path):
    data = tmp_path / "data"
    async with services_on(database_url, data) as services, running_bridges(services):
        group = await gather(services)
        await Bridged(group, chat).link_all()
    program = tmp_path / "tirada"
    start = f"exec '{sys.executable}' -P '{Path(pointing.__file__)}' \"$@\""
    program.write_text(f"#!/bin/sh\nexport STAND_IN='{chat.name} {chat.url}'\n{start}\n")
    program.chmod(0o700)
    server, labels = Server(data, program=program), [f"(t{number})" for number in range(12)]
    try:
        await asyncio.to_thread(server.start)
        chat.stall = asyncio.Event()
        for label in labels[:4]:
            await chat.say(ANA, f"/suma 1d6 {label}")
        await chat.shows(labels[0])  # the service has taken it, and Tirada will never know
        for label in labels[4:8]:
            await chat.say(ANA, f"/suma 1d6 {label}")
        await asyncio.sleep(0.01)
        server.kill()
        chat.stall = None
        for label in labels[8:]:
            await chat.say(ANA, f"/suma 1d6 {label}")
        # As if it had died between each roll and the note that its message was read.
        async with services_on(database_url, data) as services:
            [link] = await services.database.read(chats.links)
            first = min(it.id for it in chat.messages.values() if labels[0] in it.text)
            await services.database.write(chats.change, link.id, heard=first - 1)
        await asyncio.to_thread(server.start)
        await chat.shows(labels[-1])
    finally:
        await asyncio.to_thread(server.stop)
    assert "Traceback" not in server.log and "tOkEn" not in server.log, server.log
    async with services_on(database_url, data) as services:
        group.sessions["Marta"] = await services.tables.session_at(
            group["Marta"].login, group.table_id
        )
        assert [f"({roll.label})" for roll in await Bridged(group, chat).rolls()] == labels
    shown = [chat.text_in().count(label) for label in labels]
    # Telegram cannot be asked whether it has a message, so the one that was on its way comes twice.
    assert set(shown[:4]) <= ({1} if chat.name == "discord" else {1, 2}) and set(shown[4:]) == {1}
