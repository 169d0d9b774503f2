"""A real Chromium and a real server. An error in any page's console fails the test."""

import pytest
from playwright.sync_api import sync_playwright

from tests.support.people import DESKTOP, NO_CHROMIUM, Person, launch_chromium
from tests.support.regulars import Regulars
from tests.support.servers import Server


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        launched = launch_chromium(playwright) or pytest.skip(NO_CHROMIUM)
        yield launched
        launched.close()


@pytest.fixture
def person(browser):
    """Makes someone with a browser of their own: a phone, unless they are given another device."""
    people = []

    def arrive(name, *device, **options):
        people.append(Person(browser, name, *device, **options))
        return people[-1]

    yield arrive
    for each in people:
        each.context.close()
    assert [error for each in people for error in each.errors] == []


@pytest.fixture(scope="session")
def shared_regulars(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("shared") / "data").start()
    yield Regulars(server)
    server.stop()


@pytest.fixture
def regulars(request):
    """A test that stops its server, or makes or changes accounts, asks for `server`: its own."""
    if "server" in request.fixturenames:
        yield Regulars(request.getfixturevalue("server"))
        return
    shared = request.getfixturevalue("shared_regulars")
    logged = len(shared.server.log)
    yield shared
    shared.delete_tables()
    assert "Traceback" not in shared.server.log[logged:], shared.server.log[logged:]


@pytest.fixture
def table(regulars, person):
    """Makes a table of that game. Gives its GM, Marta, at a desk, and then its players."""

    def seat(game, *players):
        gm = regulars.open_table(person("Marta", DESKTOP), game)
        return gm, *(regulars.seat(person(name)) for name in players)

    return seat
