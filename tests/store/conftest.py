import random

import pytest

from tirada.dice.source import RandomDice
from tirada.games import GAMES
from tirada.store.db import engines
from tirada.store.log import table_log
from tirada.store.maintenance import upgrades
from tirada.store.people import seats
from tirada.store.posts.read_scope import ReadScope
from tirada.table.engine.transcript import MemoryTable
from tirada.table.model.records import TABLE, Campaign, Role
from tirada.table.model.state import State


class StoredTable:
    """A table played in memory, which is the model, and copied to a database line by line."""

    def __init__(self, engine, id, game="generic"):
        self.engine, self.id = engine, id
        self.model = MemoryTable(GAMES[game], RandomDice(random.Random(7).randrange))
        self.seq, self._stored = 0, State(GAMES[game])
        for name, role in (("Marta", Role.GM), ("Ana", Role.PLAYER), ("Kerr", Role.PLAYER)):
            self.model.seat(name, role)
        self.store()
        self.write(table_log.create_table, id, self._stored)
        for name in ("Marta", "Ana", "Kerr"):
            self.write(seats.seat, id, self.model.member(name).id, name, self.seq)

    @property
    def scene(self):
        return self.model.state.all(Campaign)[TABLE].scene

    def play(self, name, *lines):
        """Returns the last post that they made or changed."""
        for line in lines:
            played = self.model.play(self.model.member(name), line)
            assert played.refusal is None, played.refusal
        self.store()
        return played.changes[-1].post if played.changes else None

    def scope(self, name):
        return ReadScope(self.id, self.seq, self.model.state, self.model.member(name))

    def read(self, work, *arguments):
        with engines.reading(self.engine) as connection:
            return work(connection, *arguments)

    def write(self, work, *arguments):
        with engines.writing(self.engine) as connection:
            return work(connection, *arguments)

    def store(self):
        new = self.model.log[self.seq :]
        self._stored = self.write(table_log.extend, self.id, self.seq, self._stored, new)
        self.seq += len(new)


@pytest.fixture
def url(database_url, tmp_path):
    url = engines.database_url(database_url, tmp_path)
    upgrades.upgrade(url, tmp_path)
    return url


@pytest.fixture
def engine(url):
    with engines.opened(url) as engine:
        yield engine


@pytest.fixture
def table(engine):
    return StoredTable(engine, "crypt")


@pytest.fixture
def other_table(engine):
    return StoredTable(engine, "tower")


@pytest.fixture
def garou_table(engine):
    return StoredTable(engine, "caern", "werewolf")
