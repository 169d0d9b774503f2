"""The list of wordings that can be stored is whole, and holds nothing stale."""

import re
from itertools import chain
from pathlib import Path

import pytest

import tirada
from tests.releases.stored_format import stored_wordings
from tests.support.tabletop import seeded_dice
from tirada.games import game_named
from tirada.table.engine.transcript import Transcript
from tirada.table.model import codec

LISTED = set(chain.from_iterable(stored_wordings().values()))
_POSTED = re.compile(
    r"""(?: \.tell(?:_table)?\( | \.(?:confide|disclose)\([^"()]+
    | (?:Notice|Result|Part)\(\s*phrase\( )
    \s*"([\w.]+)"[,)]""",
    re.VERBOSE,
)


def test_each_pattern_names_some_wording():
    assert [pattern for pattern, keys in stored_wordings().items() if not keys] == []


def test_whatever_the_code_posts_is_listed():
    sources = Path(tirada.__file__).parent.rglob("*.py")
    posted = {key for path in sources for key in _POSTED.findall(path.read_text("utf-8"))}
    assert len(posted) > 80
    assert posted - LISTED == set()


@pytest.mark.parametrize("game", ["table", "cthulhutech", "werewolf"])
def test_whatever_the_transcripts_store_is_listed(game):
    stored = set()
    for path in (Path(__file__).parents[1] / "rules" / game).glob("*.txt"):
        transcript = Transcript(path.read_text("utf-8"), game_named, seeded_dice())
        list(transcript.play())
        for entry in transcript.table.log:
            stored.update(re.findall(r'"key":"([^"]+)"', codec.encode(entry).decode()))
    assert len(stored) > 50
    assert stored - LISTED == set()
