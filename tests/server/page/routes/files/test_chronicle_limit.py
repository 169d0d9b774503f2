"""A chronicle reads the whole log, so it counts among a member's look-ups."""

import pytest

from tests.support.site import Table, running_site
from tirada.server.common import limits


@pytest.mark.parametrize("part", ["", "table"], ids=["form", "download"])
def test_chronicles_use_up_the_allowance_of_whoever_asks(tmp_path, monkeypatch, part):
    frozen = limits.now()
    monkeypatch.setattr(limits, "now", lambda: frozen)
    with running_site(tmp_path) as site:
        table = Table(site)
        table.say("Marta", "Llueve.")
        for _ in range(limits.COMMANDS.burst):
            table["Ana"].http.get(f"{table.path}/chronicle?part={part}").raise_for_status()

        search = f"{table.path}/search?words=llueve"
        assert table["Ana"].http.get(search).status_code == 429
        assert table["Kerr"].http.get(search).status_code == 200
