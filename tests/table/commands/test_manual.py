"""The manual keeps up with the code."""

import re
from fractions import Fraction
from itertools import product
from pathlib import Path

from scripts.command_reference import page
from tirada import Outcome

ROOT = Path(__file__).parents[3]


def test_the_command_reference_is_current():
    assert (ROOT / "docs/commands.md").read_text("utf-8") == page()


def test_links_lead_somewhere_and_the_readme_lists_every_page():
    readme, pages = ROOT / "README.md", sorted((ROOT / "docs").glob("*.md"))
    for path in (readme, *pages):
        for target in re.findall(
            r'(?:\]\(|src=")([^)#":]+)(?:#[^)]*)?[)"]', path.read_text("utf-8")
        ):
            assert (path.parent / target).exists(), f"{path.name} links to {target}"
    assert [
        each.name for each in pages if f"docs/{each.name}" not in readme.read_text("utf-8")
    ] == []


def test_the_python_example_runs():
    (code,) = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/command-line.md").read_text("utf-8"), re.S
    )
    names = {}

    exec(code, names)

    rolled, odds = names["rolled"], names["odds"]
    assert (rolled.reading, rolled.total, rolled.outcome) == (4 + 4, 4 + 4 + 5, Outcome.SUCCESS)
    fumbles = sum(hand.count(1) >= 2 for hand in product(range(1, 11), repeat=3))
    assert odds.outcomes[Outcome.FUMBLE] == Fraction(fumbles, 1000)
