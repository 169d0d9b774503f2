import re
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def cinders():
    """The game that the manual teaches with."""
    page = (Path(__file__).parents[3] / "docs" / "games.md").read_text("utf-8")
    return "".join(re.findall(r"```toml\n(.*?)```", page, re.DOTALL))
