"""Templates and scripts name only texts that exist, in branches that no other test reaches too."""

import re
from pathlib import Path

import tirada
from tirada.language.catalog import wordings

PACKAGE = Path(tirada.__file__).parent
OURS = "page.", "browser.", "block."


def named_in(pattern):
    sources = (path.read_text("utf-8") for path in PACKAGE.rglob(pattern))
    return {key for text in sources for key in re.findall(r"""["'](\w+\.[\w.]*)["']""", text)}


def test_the_texts_named_are_the_texts_worded():
    found = named_in("*.html") | named_in("*.js") | named_in("*.py")
    named = {key for key in found if key.startswith(OURS) and key not in OURS}
    families = tuple(key for key in named if key.endswith("."))
    worded = {key for key in wordings() if key.startswith(OURS)}
    assert named - set(families) - worded == set()
    assert {key for key in worded - named if not key.startswith(families)} == set()
