"""Playing from a chat, through the real libraries."""

import pytest

from tests.support.chats.discord import Discord
from tests.support.chats.service import GROUP, until
from tests.support.chats.tables import ANA, KERR, MARTA, STRANGER
from tests.support.chats.telegram import Telegram
from tests.support.samples import picture_file
from tirada.server.common.sources import sources
from tirada.server.notebook import writing
from tirada.table.engine import timekeeping
from tirada.table.model.posts import Picture
from tirada.table.notebook.editing import Edit

pytestmark = pytest.mark.anyio
on_both_databases = pytest.mark.parametrize("database_url", ["sqlite", "postgres"], indirect=True)


@on_both_databases
async def test_words_rolls_edits_and_removals_cross(table, chat):
    narration = await table.say("Marta", "La puerta cede")
    shown = await chat.shows("La puerta cede")
    await table.settled()
    typed = await chat.say(ANA, "Entro", reply_to=shown.id)
    post = await table.has("Entro")
    assert (post.speaker.name, post.reply_to) == ("Ana", narration.id)
    await chat.say(ANA, "/suma 2d6 (salto)")
    await chat.say(STRANGER, "Soy Ana")
    await chat.say(STRANGER, "/suma 1d6")
    await chat.tells(STRANGER, "I do not know who you are")
    card = await chat.shows("(salto)")
    [roll] = await table.rolls()
    assert str(roll.total) in card.text

    await chat.edit(typed, "Entro despacio")
    await table.has("Entro despacio")
    await table.say("Marta", f"/editar #{narration.id} La puerta resiste")
    assert await chat.shows("La puerta resiste") is shown
    await table.settled()
    assert "Entro" not in chat.text_in() and "Soy Ana" not in await table.texts()

    await table.say("Ana", f"/editar #{post.id} Entro corriendo")
    await chat.shows("Entro corriendo")
    for each in (narration, post):
        await table.say("Marta", f"/borrar #{each.id}")
    await table.settled()
    assert not [it for it in chat.messages.values() if "Entro" in it.text or "puerta" in it.text]


async def test_the_floor_holds_and_a_refused_message_is_given_back(table, chat):
    await table.say("Marta", "/turnos Kerr, Ana")
    typed = await chat.say(ANA, "Me adelanto")
    await chat.tells(ANA, "Me adelanto")
    await until(lambda: typed.id not in chat.messages)
    await chat.say(KERR, "/options")
    menu = await chat.tells(KERR, "turn")
    [done] = menu.keys
    await chat.press(KERR, menu, done)
    await until(
        lambda: (
            "Ana" in chat.from_bot()[-1].text.split("\n")[-1]
            and "Kerr" not in chat.from_bot()[-1].text.split("\n")[-1]
        )
    )
    await chat.press(KERR, menu, done)
    await chat.tells(KERR, "not for you")
    await chat.say(ANA, "Ahora sí")
    await table.has("Ahora sí")
    assert "Me adelanto" not in await table.texts()


async def test_an_asked_roll_drama_and_a_defence_by_button(table, chat):
    await table.say("Ana", "/ficha Agilidad 7, Esquivar 2, Pelea 2, Vitalidad 40")
    await table.say("Marta", "/pnj Rival: Pelea 3, Vitalidad 40\n/pedir Ana: Esquivar dif 12")

    async def with_key(label):
        return (await until(lambda: [it for it in chat.from_bot() if label in it.keys]))[-1]

    async def dice(count):
        async def found():
            return [len(roll.hand) for roll in await table.rolls()] == [count]

        await until(found)

    ask = await with_key("Roll")
    for user, answer in ((KERR, "not for you"), (STRANGER, "I do not know who")):
        await chat.press(user, ask, "Roll")
        await chat.tells(user, answer)
    assert await table.rolls() == []
    await chat.press(ANA, ask, "Roll")
    await dice(2)
    card = await with_key("Drama")
    before = card.text
    await chat.press(ANA, card, "Drama")
    await dice(3)
    await until(lambda: card.text != before)

    await table.say("Marta", "/combate Ana contra Rival\n/turnos ahora Rival")
    await table.say("Marta", "/como Rival: /atacar Ana con puñetazo")
    attack = await with_key("Defend")
    before = attack.text
    await chat.press(ANA, attack, "Defend")
    await until(lambda: attack.text != before and "Defend" not in attack.keys)
    [exchange] = [it.card for it in await table.posts() if hasattr(it.card, "defender")]
    assert "Ana" in [step.who.name for step in exchange.steps]


async def test_pictures_cross_and_go(table, chat):
    await chat.say(ANA, "El mapa", picture=picture_file())
    assert isinstance((await table.has("El mapa")).card, Picture)
    await chat.say(ANA, "Enorme", picture=b"0" * 40 * 2**20)
    await chat.tells(ANA, "MB")
    id = await table.services.pictures.upload(table.group["Marta"], "a.png", picture_file())
    post = await table.say("Marta", f"/imagen img:{id} La torre")
    shown = await chat.shows("La torre")
    assert shown.picture[8:12] == b"WEBP"
    await table.say("Marta", f"/editar #{post.id} La ruina")
    assert await chat.shows("La ruina") is shown
    shown.is_old = True  # Telegram will no longer delete it
    await table.say("Marta", f"/borrar #{post.id}")
    await until(lambda: shown.id not in chat.messages or shown.picture[8:12] != b"WEBP")
    assert "La ruina" not in chat.text_in()


async def test_long_posts_are_split_waiting_ones_joined_and_no_text_is_markup(table, chat):
    tricky = "@everyone @ana <@12> <b>x</b> ||a|| ``` [x](y) \\ 😀 a_b_c"
    words = [f"w{n}😀|" for n in range(1500)]
    long = await table.say("Marta", " ".join(words))
    await table.say("Ana", f"{tricky} **fuerte**")
    shown = await chat.shows(f"{tricky} fuerte")
    assert "@everyone" not in shown.text
    assert [it for it in chat.text_in().split() if it.endswith("😀|")] == words
    await table.say("Marta", f"/editar #{long.id} Breve")
    await until(lambda: "😀|" not in chat.text_in() and "Breve" in chat.text_in())

    chat.hold_off, before = 1, len(chat.from_bot())
    posts = [await table.say("Ana", f"frase {n}.") for n in range(12)]
    await chat.shows("frase 11.")
    assert chat.throttled and len(chat.from_bot()) - before <= 4
    await table.say("Ana", f"/borrar #{posts[9].id}")
    await table.settled()
    said = [line for line in chat.text_in().splitlines() if "frase" in line]
    assert said == [f"Ana: frase {n}." for n in range(12) if n != 9]


async def test_posts_wait_while_the_bot_is_shut_out(table, chat):
    chat.closed_to.add(GROUP)
    await table.say("Marta", "Nadie lo oye")

    async def is_noted():
        return (await table.links())[0].problem == "shut_out"

    await until(is_noted)
    chat.closed_to.clear()
    await chat.shows("Nadie lo oye")


@pytest.mark.parametrize("kind", [Discord])
async def test_slash_commands_deletions_and_foreign_pictures(table, chat):
    await table.say("Marta", "/pnj Anacoreta: oculto, Pelea 3")
    assert "Agility + Dodge" in await chat.complete(ANA, "roll", "Agility + dod")
    assert await chat.complete(MARTA, "as", "Anac") == ["Anac", "Anacoreta"]
    assert await chat.complete(ANA, "susurro", "Anac") == ["Anac"]
    assert await chat.complete(STRANGER, "roll", "") == []
    await chat.slash(ANA, "tirada", "Hola a todos")
    await chat.shows("Ana: Hola a todos")
    chat.closed_to.add(ANA)
    await chat.slash(ANA, "secreta", "2d10 (sigilo)")
    await chat.tells(ANA, "(sigilo)")
    typed = await chat.say(KERR, "Me arrepiento")
    await table.has("Me arrepiento")
    await chat.delete(typed)
    chat.picture_host = "elsewhere"
    await chat.say(KERR, "", picture=picture_file())
    await chat.tells(KERR, "not hosted by Discord")
    assert "Me arrepiento" not in await table.texts()
    assert not chat.fetched and "sigilo" not in chat.text_in()


@pytest.mark.parametrize("kind", [Telegram])
async def test_other_bots_restarted_ids_and_a_group_that_grows(table, chat):
    await chat.say(ANA, "/suma@other_bot 1d4")
    await chat.say(ANA, "/suma@mesa_bot 1d6")
    await table.settled()
    assert len(await table.rolls()) == 1
    chat.next_update = 10
    old = {"message_id": 1, "date": 1, "chat": {"id": GROUP, "type": "group"}}
    await until(lambda: chat.offset == 0)
    chat.tell(message=old | {"migrate_to_chat_id": -777})
    await chat.say(ANA, "/me sigue aquí", -777)
    await chat.shows("sigue aquí", -777)


async def test_a_page_is_read_in_private_by_those_who_may(table, chat):
    await table.say("Marta", "/página El faro: Está *apagado*.\n:::gm\nUn cadáver.\n:::")
    await writing.create(table.group["Marta"], Edit("La guarida", "Bajo tierra. " * 4_000), None)
    await table.say("Marta", "/compartir El faro")
    card = await chat.shows("El faro")
    for user, answer in ((ANA, "apagado"), (MARTA, "apagado"), (STRANGER, "I do not know who")):
        await chat.press(user, card, "Read the page")
        await chat.tells(user, answer)
    await chat.say(KERR, "/cuaderno la guarida")
    await chat.tells(KERR, "la guarida")
    await chat.say(KERR, "/notebook", KERR)
    assert list((await chat.tells(KERR, "Which page?")).keys) == ["El faro"]
    typed = await chat.say(MARTA, "/notebook La guarida")
    await chat.tells(MARTA, "It is very long")
    assert typed.id not in chat.messages
    everything = [*chat.messages.values(), *(it for _, it in chat.answers)]
    assert not any("cadáver" in each.text for each in everything)
    assert {it.chat for it in everything if "Bajo tierra" in it.text} == {MARTA}


async def test_an_action_prepared_in_the_chat_is_shown_only_when_it_is_played(table, chat):
    await table.say("Marta", "/turnos Kerr, Ana")
    typed = await chat.say(ANA, "/reservar Salto la tapia")
    await chat.tells(ANA, "Ready")
    assert typed.id not in chat.messages and "tapia" not in chat.text_in()
    await chat.say(KERR, "/siguiente")
    await table.group["Marta"].record(lambda state: timekeeping.tick(state, sources()))
    await chat.shows("Salto la tapia")
