import re

from hypothesis import given
from hypothesis import strategies as st

from tests.support.tabletop import Table
from tirada.language import Language
from tirada.render.colours import Palette
from tirada.render.html import post_html
from tirada.table.model.records import Member

NAMES = st.text("abcdefghij", min_size=3, max_size=6).map("N{}".format)


@given(st.lists(NAMES, min_size=2, max_size=7, unique=True))
def test_each_member_has_one_colour_of_their_own(players):
    table = Table("generic", *players)
    palette = Palette.of(table.state.all(Member).values())

    def colour(name, line):
        html = post_html(table.say(name, line).changes[0].post, Language.ENGLISH, str, palette)
        return re.search(r"hue-\d", html)[0]

    names = ["Marta", *players]
    spoken = [colour(name, "Hola.") for name in names]
    assert len(set(spoken)) == len(names)
    assert spoken == [colour(name, "/ooc Hola.") for name in names]
    assert spoken == [palette.of_name("Lobo", player=name) for name in names]
