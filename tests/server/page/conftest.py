"""A real Chromium. An error in any page's console fails the test."""

import pytest
from playwright.sync_api import sync_playwright

from tests.support.people import DESKTOP, Person, chromium_path


# Playwright keeps an event loop running in this thread, which tests of other areas cannot have.
@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        path = chromium_path(playwright)
        if path is None:
            pytest.skip("No Chromium: put one on PATH, or its path in TIRADA_CHROMIUM.")
        with playwright.chromium.launch(executable_path=path) as launched:
            yield launched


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


@pytest.fixture
def table(server, person):
    """Makes a table of that game. Gives its GM, Marta, at a desk, and then its players."""

    def seat(game, *players):
        gm = person("Marta", DESKTOP).sign(server.owner_link).create_table("The crypt", game)
        link = gm.invitation() if players else None
        return gm, *(person(name).join(link) for name in players)

    return seat
