"""The advice on an open roll equals what its Drama dice then do."""

from fractions import Fraction

import pytest

from tests.games.brute_force import card_of, chances, margins, table_with
from tirada.dice.result import Outcome
from tirada.dice.source import GivenDice
from tirada.games.cthulhutech.play import advice
from tirada.games.cthulhutech.play.exchanges import Blow
from tirada.table.cards.roll_card import LastRoll
from tirada.table.model.layout import Group
from tirada.table.system.game import combat_of

SHEETS = (
    "/ficha Ana: Sigilo 3, Pelea 2, Esquivar 2, Puntería 1",
    "/arma Ana: Rifle, Puntería, daño 1",
    "/pnj Rival: Pelea 2, Esquivar 1, Observación 2",
)


@pytest.fixture(autouse=True)
def exact_chances(monkeypatch):
    monkeypatch.setattr(advice, "_advice", advice._advice.__wrapped__)
    monkeypatch.setattr(advice, "_chance", lambda ways, more: Fraction(ways, 10**more))


def advised(blocks):
    """For one, two and three dice: the chance of success, and that of a fumble."""
    (group,) = (block for block in blocks if isinstance(block, Group))
    return [row[1:] for row in group.blocks[0].rows]


def after_dice(table, count):
    card = [card_of(table, "/drama") for _ in range(count)][-1]
    won = card.winner > 0 if card.rival else card.side.roll.succeeded
    return won, card.side.roll.outcome is Outcome.FUMBLE


@pytest.mark.parametrize(
    ("text", "faces", "most"),
    [
        ("Sigilo dif 16", [3, 4, 8], 3),
        ("Sigilo dif 12", [1, 1, 9], 3),
        ("Sigilo dif 22 tiempo x2", [1, 6, 7], 2),
        ("Medicina dif 11", [7], 2),
        ("Sigilo contra Rival: Observación", [1, 5, 8, 8, 2], 2),
        ("Sigilo contra Rival: Observación", [1, 1, 2, 1, 9], 2),
    ],
)
def test_on_a_test_or_a_contest(text, faces, most):
    table = table_with("cthulhutech", *SHEETS)
    table.say("Ana", f"/tiro {text}", faces)
    view = table.view_of("Ana")
    rows = advised(advice.offers(view, view.need(LastRoll, table.character("Ana").id)))
    for count in range(1, most + 1):
        found = chances(table, lambda trial, count=count: after_dice(trial, count))
        assert rows[count - 1] == (margins(found, 0)[True], margins(found, 1)[True])


@pytest.mark.parametrize(
    ("lines", "faces"),
    [
        (["/turnos ahora Ana", "/como Ana: /atacar Rival con puñetazo"], [4, 6, 8, 2]),
        (["/turnos ahora Ana", "/como Ana: /atacar Rival con puñetazo"], [1, 6, 1, 9]),
        (["/siempre Rival: no defenderse", "/turnos ahora Ana", "/como Ana: /atacar Rival"], [7]),
        (["/turnos ahora Rival", "/como Rival: /atacar Ana", "/defender Esquivar"], [4, 4, 3, 4]),
        (["/turnos ahora Rival", "/como Rival: /atacar Ana", "/defender Esquivar"], [9, 2, 1, 8]),
    ],
)
def test_on_an_exchange(lines, faces):
    table = table_with("cthulhutech", *SHEETS, "/combate Ana contra Rival")
    table.dice = GivenDice(faces)
    for line in lines:
        table.say("Marta", line)

    def turns_it_round(trial):
        """Ana has points to spare, so it waits for as long as she is losing."""
        trial.say("Ana", "/drama")
        return trial.view_of("Ana").here(Blow) is None

    view = table.view_of("Ana")
    chance, _ = advised(combat_of(view).prompt(view))[0]
    assert 0 < chance == chances(table, turns_it_round)[True] < 1
