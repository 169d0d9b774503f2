"""Replying to a post, and editing a picture's caption."""

import pytest

from tests.support.tabletop import Table
from tirada.table.model.posts import Picture
from tirada.table.secrecy import gate


@pytest.fixture
def table():
    return Table("generic", "Ana", "Bruno", "Carla")


def posted(table, name, text):
    before = set(table.posts)
    table.say(name, text)
    return [post for id, post in table.posts.items() if id not in before]


def refusal(table, name, text):
    return table.attempt(name, text).refusal.phrase.key


def test_a_reply_stores_the_id_and_none_of_the_words(table):
    [original] = posted(table, "Ana", "La llave está en el pozo.")
    replies = posted(table, "Bruno", f"/contestar #{original.id} /tiro 1d6\n/me baja\n/ooc ¡uf!")
    assert [each.reply_to for each in replies] == [None, original.id, None]
    assert "pozo" not in repr(table.log[-1])


@pytest.mark.parametrize("start", ["", "/susurro Carla: ", "/susurro Ana, Carla: "])
def test_a_reply_cannot_give_a_whisper_away(table, start):
    [whisper] = posted(table, "Ana", "/susurro Bruno: psst")
    for name in ("Bruno", "Marta"):
        assert refusal(table, name, f"/contestar #{whisper.id} {start}vale") == "reply.too_open"


@pytest.mark.parametrize("name", ["Ana", "máster"])
def test_a_whisper_is_answered_in_a_whisper(table, name):
    [whisper] = posted(table, "Ana", "/susurro Bruno: psst")
    [reply] = posted(table, "Bruno", f"/contestar #{whisper.id} /susurro {name}: vale")
    assert reply.reply_to == whisper.id
    assert gate.post_for(table.state, table.member("Carla"), reply) is None


def test_a_secret_post_is_as_unknown_as_one_that_does_not_exist(table):
    [whisper] = posted(table, "Ana", "/susurro Bruno: psst")
    for id in (whisper.id, "nothing"):
        assert refusal(table, "Carla", f"/contestar #{id} ¿qué?") == "post.unknown"


def test_a_reply_stays_in_its_scene_and_has_words(table):
    [original] = posted(table, "Ana", "Hola.")
    assert refusal(table, "Bruno", f"/contestar #{original.id} /tiro 1d6") == "reply.needs_words"
    table.say("Marta", "/paralela Faro")
    assert refusal(table, "Marta", f"/contestar #{original.id} Hola.") == "reply.other_scene"


def test_a_reply_waits_for_the_floor_like_any_speech(table):
    [original] = posted(table, "Marta", "Silencio.")
    table.say("Marta", "---")
    assert refusal(table, "Ana", f"/contestar #{original.id} ¿Por qué?") == "floor.refused"


def test_a_caption_is_edited_like_a_text_and_may_be_emptied(table):
    [post] = posted(table, "Ana", "/imagen img:abc El mapa")
    assert refusal(table, "Bruno", f"/editar #{post.id} Mío") == "post.not_yours"
    assert refusal(table, "Ana", f"/editar #{post.id} {'x' * 301}") == "picture.long_caption"
    table.say("Ana", f"/editar #{post.id} El plano")
    table.say("Ana", f"/editar #{post.id}")

    def card_for(name):
        return gate.post_for(table.state, table.member(name), table.posts[post.id]).card

    assert card_for("Marta") == Picture("abc", "", ("El mapa", "El plano"), edited=True)
    assert card_for("Bruno") == Picture("abc", "", edited=True)
