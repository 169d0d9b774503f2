"""A chronicle's Markdown, read back by a reader that allows everything."""

from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from msgspec.structs import replace

from tests.support.tabletop import Table
from tirada.language import Language, phrase
from tirada.render.chronicle.markdown import MarkdownWriter
from tirada.render.chronicle.outline import Outline
from tirada.render.chronicle.writer import Cover
from tirada.render.colours import Palette
from tirada.table.model.pages import Page, PageText
from tirada.table.model.posts import Notice, Picture, Post, Prose, Voice, Who

READER = MarkdownIt("gfm-like", {"html": True, "linkify": False})
WRITER = MarkdownWriter(
    Cover("", "", "generic", phrase("chronicle.name"), Palette()), Outline({}), Language.ENGLISH
)
FRAGMENTS = [
    *(
        "\n",
        "\n\n",
        "\r",
        "\u2028",
        " ",
        "    ",
        "a",
        "1",
        "- ",
        "* ",
        "1. ",
        "> ",
        "# ",
        "---",
        "===",
    ),
    *("```", "~~~", "<script>", "<b>", "<!--", "&lt;", "&#10;", "[x](https://example.org/a(b))"),
    *("[x]: y", "<https://example.org>", "- 🎲 **Dice: 10.**", "|-|", *"*_`~\\![]()|.:+-"),
]
TEXTS = st.lists(st.sampled_from(FRAGMENTS), max_size=10).map("".join)
HARMLESS = {"text", "softbreak", "hardbreak", "em", "strong", "s", "link"}


def written(*posts):
    return WRITER.posts(posts, {})


def said(card, name="Ana"):
    return Post("p", "s", 0, card, speaker=Who("c", name))


def kinds(tokens):
    return {token.type.removesuffix("_open").removesuffix("_close") for token in tokens}


def rolled(line, dice):
    return Table("werewolf", "Ana").say("Ana", line, dice).changes[-1].post


@settings(max_examples=1000)
@given(TEXTS, TEXTS)
def test_nobodys_text_makes_html_a_picture_a_heading_or_a_roll(text, name):
    cards = Prose(Voice.SPEECH, text), Picture("x", text), Notice(phrase("story.begun", name=text))
    tokens = READER.parse(written(*(said(card, f"A{name}") for card in cards)))
    assert kinds(tokens) <= {"paragraph", "blockquote", "inline"}
    assert all(kinds(token.children or ()) <= HARMLESS for token in tokens)
    # Two names and the notice are all that stands outside a quotation.
    assert sum(token.type == "paragraph_open" and token.level == 0 for token in tokens) == 3


def test_a_posts_own_markup_survives():
    text = "A *cold* **wind**, 2 < 3.\n- Who?\n\n> [A map](https://example.org/?a=1&b=2)"
    assert READER.render(written(said(Prose(Voice.SPEECH, text)))).split("\n") == [
        *("<p><strong>Ana</strong></p>", "<blockquote>"),
        *(
            "<p>A <em>cold</em> <strong>wind</strong>, 2 &lt; 3.</p>",
            "<p>— Who?</p>",
            "<blockquote>",
        ),
        '<p><a href="https://example.org/?a=1&amp;b=2">A map</a></p>',
        *("</blockquote>", "</blockquote>", ""),
    ]


def test_a_post_too_tangled_to_parse_is_kept_as_typed():
    text = "- " * 60 + "deep"
    assert f"<p>{text}</p>" in READER.render(written(said(Prose(Voice.SPEECH, text))))


def test_a_roll_keeps_its_reason_dice_and_outcome():
    post = rolled("/roll 3 dif 7 # leap **<b>", [8, 2, 9])
    html = READER.render(written(post))
    assert html.count("<li>🎲") == 1
    assert "<em>(leap **&lt;b&gt;)</em>" in html
    assert "<strong>Dice: 8, 2, 9. Counted: 8, 9. 2 successes at difficulty 7: Success" in html
    assert "(undone)" in written(replace(post, struck=True))


def page_read_back(text):
    return READER.render(WRITER.page(Page("p", "Faro", "m"), PageText("Faro", text), {}))


def test_a_page_keeps_its_headings_and_tables():
    html = page_read_back("# Plantas\n\n| N | Qué |\n|--|--|\n| 1 | *sal* \\| <b> |\n\nFin")
    assert "<h4>Plantas</h4>" in html and "<th>Qué</th>" in html and "<p>Fin</p>" in html
    assert "<td><em>sal</em> | &lt;b&gt;</td>" in html


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*FRAGMENTS, "a|b\n-|-\n"]), max_size=12).map("".join))
def test_a_page_stays_inside_its_quotation(text):
    _, _, quoted = page_read_back(f"a\n\n{text}").partition("<blockquote>")
    assert quoted.endswith("</blockquote>\n")
    assert not any(tag in quoted for tag in ("<li>", "<script", "<b>", "<img"))
