"""Who may unseat whom, and who may remove which post."""

import pytest

from tests.support.tabletop import Table, shown
from tirada.table.model.records import Member, Role


@pytest.fixture
def table():
    return Table("generic", "Ana", "Beto")


def role_of(table, name):
    return next((it.role for it in table.state.all(Member).values() if it.name == name), None)


@pytest.mark.parametrize("line", ["/expulsar Marta", "/papel Marta: jugadora"])
def test_a_second_gm_cannot_unseat_the_creator(table, line):
    table.say("Marta", "/papel Ana: máster")
    assert table.attempt("Ana", line).refusal.phrase.key == "member.creator"
    assert role_of(table, "Marta") is Role.GM


def test_nobody_inherits_the_creators_standing(table):
    table.say("Marta", "/papel Ana: máster\n/papel Beto: máster")
    table.say("Marta", "/expulsar Marta")
    table.say("Beto", "/expulsar Ana")
    assert [it.name for it in table.state.all(Member).values()] == ["Beto"]


def test_a_gm_is_told_when_the_links_have_changed(table):
    marta = table.member("Marta")
    assert "links" in shown(table.say("Marta", "/papel Ana: espectadora"), marta)
    assert "links" not in shown(table.say("Marta", "/papel Ana: jugadora"), marta)


def test_an_author_removes_their_own_words_and_nothing_else(table):
    words, roll = (table.say("Ana", it).changes[0].post for it in ("Hola", "/tiro 1d6"))
    refused = table.attempt("Beto", f"/borrar #{words.id}")
    assert refused.refusal.phrase.key == "post.not_yours_to_remove"
    assert table.attempt("Ana", f"/borrar #{roll.id}").refusal.phrase.key == "post.stays"
    seen = shown(table.say("Ana", f"/borrar #{words.id}"), table.member("Marta"))
    assert "Its author removed this post" in seen and "Hola" not in seen
