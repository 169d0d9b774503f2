"""The gate remembers what it filtered, and filters again only what may have changed."""

from tests.support.tabletop import Table
from tirada.games.cthulhutech.rules.stance import Stance
from tirada.games.werewolf.rules.sheet import Sheet


def test_a_wound_has_one_sheet_filtered_again(monkeypatch):
    table = Table("werewolf", "Ana")
    table.say("Marta", "/pnj Lobo\n/copiar Lobo: 20")
    table.view_of("Ana")
    filtered, shown_to = [], Sheet.shown_to
    monkeypatch.setattr(
        Sheet, "shown_to", lambda it, by: filtered.append(it.id) or shown_to(it, by)
    )

    table.say("Marta", "/daño Lobo: 2")

    wolf = table.character("Lobo").id
    assert table.view_of("Ana").need(Sheet, wolf).damage == 2
    assert filtered == [wolf]


def test_a_player_sees_at_once_that_a_change_of_sheet_has_ended_a_turn():
    table = Table("cthulhutech", "Ana")
    table.say("Marta", "/pnj Sombra: Agilidad 10, Percepción 10")
    table.say("Marta", "/combate Sombra contra Ana", dice=[9, 1])
    table.say("Marta", "/como Sombra: /acciones 2\n/acción")
    shadow = table.character("Sombra").id
    assert table.view_of("Ana").get(Stance, shadow) is None

    table.say("Marta", "/ficha Sombra: Agilidad 1, Percepción 1")

    assert table.view_of("Ana").get(Stance, shadow) == Stance(shadow, used=1)
