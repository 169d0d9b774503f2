"""Every transcript beside this file, and every `transcript` block of the manual."""

import re
from pathlib import Path

import pytest

from tests.support.tabletop import check_transcript

HERE = Path(__file__).parent
FILES = sorted(HERE.rglob("*.txt"))
EXAMPLES = [
    pytest.param(block, id=f"{page.name}-{number}")
    for page in sorted((HERE.parent.parent / "docs").rglob("*.md"))
    for number, block in enumerate(
        re.findall(r"```transcript\n(.*?)```", page.read_text("utf-8"), re.S), 1
    )
]


@pytest.mark.parametrize("path", FILES, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_rule(path):
    check_transcript(path.read_text("utf-8"))


@pytest.mark.parametrize("text", EXAMPLES)
def test_example_in_the_manual(text):
    check_transcript(text)
