"""Fixtures that every area may use: real databases and real servers."""

import gc
import os

import pytest
from hypothesis import HealthCheck, settings

from tests.support.postgres import Postgres, missing_postgres
from tests.support.servers import Server
from tests.support.slow import SLOW

settings.register_profile(
    "repeatable",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("repeatable")


def _no_skips_in_ci(report):
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CI") == "true":
        report.outcome = "failed"
        report.longrepr = f"CI must run every test. {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _no_skips_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _no_skips_in_ci((yield))


def pytest_itemcollected(item):
    """Marks it, for choosing tests with `-m`."""
    parameters = item.callspec.params.values() if hasattr(item, "callspec") else ()
    names = {*item.fixturenames, *(each for each in parameters if isinstance(each, str))}
    if "postgres" in names:
        item.add_marker("postgres")
    if "browser" in item.fixturenames:
        item.add_marker("browser")
    if item.nodeid.startswith(SLOW):
        item.add_marker("slow")


@pytest.hookimpl(trylast=True)
def pytest_collection_modifyitems(items):
    """The shared browser keeps an event loop running in this thread, which other tests cannot."""
    items.sort(key=lambda item: "browser" in item.fixturenames)


def pytest_collection_finish():
    """Or each full collection of garbage would walk every module and every test."""
    gc.freeze()


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def postgres():
    """One cluster for each pytest process, so that a test may restart it."""
    if reason := missing_postgres():
        pytest.skip(reason)
    with Postgres() as cluster:
        yield cluster


@pytest.fixture
def postgres_url(postgres):
    with postgres.new_database() as url:
        yield url


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/data/tirada.db"
    return request.getfixturevalue("postgres_url")


@pytest.fixture
def start_server(tmp_path):
    """Starts `tirada serve` with those flags. A traceback in its log fails the test."""
    servers = []

    def start(*flags, **options):
        servers.append(Server(tmp_path / "data", *flags, **options))
        return servers[-1].start()

    yield start
    for each in servers:
        each.stop()
    for each in servers:
        assert "Traceback" not in each.log, each.log


@pytest.fixture
def server(start_server):
    return start_server()
