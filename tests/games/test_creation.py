"""Budgets against brute force, and the ledger against the sheet."""

import random
from itertools import permutations

import pytest

from tests.support.tabletop import Table
from tests.support.taps import flatten
from tirada.games.werewolf.rules.traits import ABILITY_GROUPS, ATTRIBUTE_GROUPS
from tirada.table.cards.growth import Creation
from tirada.table.growth import experience
from tirada.table.growth.creation import plan_for
from tirada.table.model.layout import Grid
from tirada.table.panels.characters import growth
from tirada.table.system.game import sheets_of


def cheapest(groups, dots, budgets, cap, price):
    """Over every way of giving the groups their priorities."""

    def cost(keys, budget):
        bought = [dots[key] for key in keys]
        return sum(bought) - min(budget, sum(min(each, cap) for each in bought))

    orders = permutations(groups.values())
    return price * min(sum(map(cost, order, budgets)) for order in orders)


def test_priorities_are_given_out_in_the_cheapest_way():
    view, choice = Table("werewolf", "Ana").view_of("Ana"), random.Random(1)
    for _ in range(200):
        dots = {key: choice.randint(0, 4) for keys in ATTRIBUTE_GROUPS.values() for key in keys}
        dots |= {
            key: choice.choice([0, 0, 0, 0, 1, 2, 3, 4, 5])
            for keys in ABILITY_GROUPS.values()
            for key in keys
        }
        spent = cheapest(ATTRIBUTE_GROUPS, dots, (7, 5, 3), 4, 5)
        spent += cheapest(ABILITY_GROUPS, dots, (13, 9, 5), 3, 2)
        assert plan_for(view, Creation("", moved=dots)).free_left == 15 - spent


@pytest.mark.parametrize("game", ["werewolf", "cthulhutech"])
def test_the_ledger_adds_up_to_the_sheet(game):
    table, choice = Table(game, "Ana"), random.Random(2)
    lines = {
        "Marta": "/px Ana: 25|/px Ana: -3|/ficha Ana: px 40|/aprobar Ana|/aprobar Ana|/deshacer"
        "|/episodio fin px 5",
        "Ana": "/subir Fuerza|/subir Pelea|/subir Pelea no|/tiro Fuerza drama 1|/drama comprar 1",
    }
    for _ in range(300):
        name = choice.choice(list(lines))
        table.play(table.member(name), choice.choice(lines[name].split("|")))
        view, ana = table.view_of("Ana"), table.character("Ana")
        booked = [each.points for each in experience.bookings(view, ana)]
        assert sum(booked) == sheets_of(view).experience(view, ana)
    assert sum(points < -3 for points in booked) > 3


def test_each_character_has_its_own_ledger_and_older_rows_become_a_balance(monkeypatch):
    monkeypatch.setattr(experience, "MOST_BOOKINGS", 2)
    table = Table("werewolf", "Ana", "Bruno")
    table.say("Marta", "/px Bruno: 1\n/px Ana: 4\n/px Ana: 2\n/px Ana: 3")

    def ledger(name):
        shown = flatten([growth.spending(table.view_of(name), table.character(name))])
        return [row[2:] for row in [it for it in shown if isinstance(it, Grid)][-1].rows]

    assert ledger("Ana") == [("+3", "9"), ("+2", "6"), ("", "4")]
    assert ledger("Bruno") == [("+1", "1")]
