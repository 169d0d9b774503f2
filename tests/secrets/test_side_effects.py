"""What a secret line sets off reaches exactly those who may know of it."""

from tests.support.tabletop import Table, shown
from tirada.table.turns import waiting
from tirada.table.turns.alerts import alerts


def test_a_spectator_is_not_alerted_to_a_hidden_scene_that_has_their_character():
    table = Table("generic", "Ana", "Bruno")
    table.say("Marta", "/papel Bruno: espectador")
    before = table.state

    table.say("Marta", "/paralela Cripta: oculta Ana, Bruno")

    raised = alerts(before, table.state, table.log[-1])
    assert [each.member for each in raised] == [table.member("Ana").id]


def test_an_attack_that_a_player_is_not_told_of_waits_for_no_drama_of_theirs():
    table = Table("cthulhutech", "Ana")
    table.say("Marta", "/pnj Sombra: oculto, Agilidad 10\n/combate Ana contra Sombra")
    table.say("Marta", "/turnos ahora Ana")

    played = table.say("Marta", "/como Ana: /atacar Sombra", dice=[2] * 10)

    assert "attacks" not in shown(played, table.member("Ana"))
    assert "drama" not in [each.reason for each in waiting.pending(table.view_of("Marta"))]


def test_initiative_is_public_even_when_a_whisper_ends_the_round():
    table = Table("werewolf", "Ana", "Bruno")
    table.say("Marta", "/combate Ana contra Bruno", dice=[2, 9])
    table.say("Bruno", "/siguiente")

    played = table.say("Ana", "/susurro máster: /tiro 1 (robar)", dice=[7, 3, 8])

    seen = shown(played, table.member("Bruno"))
    assert "Initiative" in seen
    assert "robar" not in seen
