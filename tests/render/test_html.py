"""Blocks and posts as HTML."""

import re
from html import unescape
from html.parser import HTMLParser
from typing import get_args

import pytest

from tirada.dice.result import FUDGE, Die, Kind, Mark, Outcome, Part, Roll
from tirada.language import Language, phrase
from tirada.render import geometry
from tirada.render.drawings import MOST_DRAWN_DICE, hand_html
from tirada.render.html import blocks_html, post_html
from tirada.render.markdown import prose_html
from tirada.table.cards.roll_card import RollCard, Side
from tirada.table.model import layout
from tirada.table.model.posts import Audience, Notice, Picture, Post, Prose, Voice, Who

TRAP = '"\'><trap x="1">&amp;'


def parsed(html):
    """Its tags with their attributes."""
    tags = []
    reader = HTMLParser()
    reader.handle_starttag = lambda tag, attributes: tags.append((tag, dict(attributes)))
    reader.feed(html)
    return tags


def every_block(text):
    parts = (Part(text, 7), Part(text, -2))
    hand = (Die(7, 10, Mark.COUNTED), Die(2, 10, Mark.IDLE))
    roll = Roll(Kind.FRAMEWERK, hand, 5, 8, Outcome.FAILURE, text, pool=parts, parts=parts)
    choices = (layout.Choice(text, text),)
    fields = tuple(layout.Field(text, text, kind, text, choices) for kind in layout.Input)
    return (
        layout.Text(text),
        layout.Tags((layout.Text(text),)),
        layout.Throw(roll, text),
        layout.Meter(text, 1, 3, text),
        layout.Dots(text, 2, 5, edit=text, pick=True, note=text),
        layout.Track(text, (layout.Box(text, text, 2, text),)),
        layout.Grid(((text, text),), (text, text)),
        layout.Chart(text, (layout.Bar(text, 0.5, marked=True),), text),
        layout.Buttons((layout.Button(text, text), layout.Button(text, text, draft=True)), text),
        layout.Form(text, fields, text, text),
        layout.Group(text, text, (layout.Text(phrase("turn.of", name=text)),), text),
    )


def structure(html):
    return [(tag, list(attributes)) for tag, attributes in parsed(html)]


def test_every_kind_of_block_is_drawn_and_holds_text_as_text():
    assert {type(block) for block in every_block("")} == set(get_args(layout.Block))
    for trapped, plain in zip(every_block(TRAP), every_block("plain"), strict=True):
        html = blocks_html([trapped], Language.SPANISH)
        assert TRAP in unescape(html)
        assert structure(html) == structure(blocks_html([plain], Language.SPANISH))


@pytest.mark.parametrize(
    "card",
    [
        lambda text: Prose(Voice.SPEECH, text, (text,), edited=True),
        lambda text: Picture(text, text),
        lambda text: Picture(text),
        lambda text: RollCard(Side(None, every_block(text)[2].roll, text, (text,))),
        lambda text: Notice(phrase("scene.opened", name=text)),
        lambda text: Notice(phrase("scene.opened", name=text), heading=True),
    ],
)
def test_a_post_holds_text_as_text(card):
    def drawn(text):
        post = Post(
            text, text, 0, card(text), text, text, Who(text, text, text), Audience(), (text,)
        )
        return post_html(post, Language.ENGLISH, lambda picture: picture)

    assert TRAP in unescape(drawn(TRAP))
    assert structure(drawn(TRAP)) == structure(drawn("plain"))


def test_a_speaker_is_drawn_as_they_were_in_each_post():
    def drawn(speaker, author="Ana", voice=Voice.ACTION, language=Language.ENGLISH):
        post = Post("p", "s", 0, Prose(voice, "x"), "m", author, speaker)
        return post_html(post, language, str)

    kerr = Who("k", "Kerr")
    versions = [
        drawn(kerr),
        drawn(kerr, author="Sol"),
        drawn(kerr, author="Kerr"),
        drawn(None, author="Kerr"),
        drawn(Who("k", "Kerr", "portrait")),
        drawn(kerr, voice=Voice.OFF_TOPIC),
        drawn(kerr, language=Language.SPANISH),
    ]
    assert len({re.search("<header.*</header>", html)[0] for html in versions}) == len(versions)


def test_a_roll_is_read_out_in_the_readers_language():
    throw = every_block("Base")[2]
    assert "Dados: 7, 2. Cuenta: 7. Total 5 a dificultad 8: Fallo" in blocks_html([throw], "es")
    assert "Dice: 7, 2. Counted: 7. Total 5 at difficulty 8: Failure" in blocks_html([throw], "en")


def test_dice_show_their_face_and_their_fate():
    hand = (Die(-1, FUDGE, Mark.COUNTED), Die(1_000_000, 1_000_000, Mark.DROPPED))
    drawn = re.findall(r'class="die (\w+)".*?>([^<>]+)</text>', hand_html(hand))
    assert drawn == [("counted", "−"), ("dropped", "1000000")]
    heap = hand_html((Die(3, 6, Mark.IDLE),) * (MOST_DRAWN_DICE + 1))
    assert structure(heap) == [("span", ["class"])] * (MOST_DRAWN_DICE + 1)


@pytest.mark.parametrize(
    ("value", "lowest", "highest", "fill"),
    [(1, 0, 4, (0, 25)), (9, 0, 4, (0, 100)), (-1, -2, 2, (25, 25)), (0, 0, 0, (0, 0))],
)
def test_a_meter_fills_from_zero(value, lowest, highest, fill):
    assert geometry.filled(layout.Meter("", value, highest, minimum=lowest)) == fill


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("a *b* **c**\nd", "<p>a <em>b</em> <strong>c</strong><br>\nd</p>"),
        ("<b>a</b> &amp;", "<p>&lt;b&gt;a&lt;/b&gt; &amp;amp;</p>"),
        ("Hola\n---", "<p>Hola<br>\n---</p>"),
        ("[Ana]: adiós", "<p>[Ana]: adiós</p>"),
        ("[a](javascript:alert(1))", "<p>[a](javascript:alert(1))</p>"),
        ("# Dusk", '<p class="title">Dusk</p>'),
    ],
)
def test_light_markdown(text, html):
    assert prose_html(text).strip() == html


@pytest.mark.parametrize("tangle", ["[" * 500, "> " * 200, "- " * 200, "*a* " * 4_000])
def test_tangled_text_is_shown_as_typed(tangle):
    assert unescape(prose_html(f"{tangle}<b>\nend")) == f"<p>{tangle}<b><br>\nend</p>\n"
    assert [tag for tag, _ in parsed(prose_html(f"{tangle}<b>"))] == ["p"]


def test_addresses_become_links_and_never_pictures():
    tags = parsed(prose_html("See https://example.org/a_b, or ![this](https://example.org/c.png)"))
    assert [(tag, attributes.get("href")) for tag, attributes in tags] == [
        ("p", None),
        ("a", "https://example.org/a_b"),
        ("a", "https://example.org/c.png"),
    ]
