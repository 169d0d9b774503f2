import pytest

from tests.secrets.conftest import site, unhurried_site
from tests.support.site import Table

__all__ = ["site", "unhurried_site"]


@pytest.fixture
def table(site):
    return Table(site)


@pytest.fixture
def sockets(table):
    """Marta's, Ana's and Kerr's, with nothing left to read."""
    opened = [table.connect(person) for person in table.people.values()]
    for each in opened:
        each.greeting()
    for each in opened:
        each.ask()
    return opened
