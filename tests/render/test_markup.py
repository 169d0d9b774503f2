"""HTML written in Python escapes by default."""

import ast
from pathlib import Path

import markupsafe
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tirada import render
from tirada.render.markup import fill, joined

SOURCES = sorted(Path(render.__file__).parent.glob("*.py"))
# These write the dice, icons and times, which hold no text of a user's, the Markdown, and marks in
# what is HTML already.
MAY_VOUCH = {
    "markup.py",
    "drawings.py",
    "inline_rolls.py",
    "links.py",
    "pages.py",
    "markdown.py",
    "search_hits.py",
}


@given(st.text("a<>&\"'{}%é"))
def test_text_is_escaped_once(text):
    safe = markupsafe.escape(text)
    assert fill('<a title="{}">{}</a>', text, fill("{}", text)) == f'<a title="{safe}">{safe}</a>'
    assert joined([text, safe], "<br>") == f"{safe}<br>{safe}"


@pytest.mark.parametrize("source", SOURCES, ids=lambda path: path.name)
def test_html_is_written_only_in_literal_patterns(source):
    """Mypy takes any string for a `LiteralString`."""
    for node in ast.walk(ast.parse(source.read_text("utf-8"))):
        match node:
            case ast.Call(ast.Name("fill"), [pattern, *_]):
                assert isinstance(pattern, ast.Constant), node.lineno
                assert "={}" not in pattern.value, node.lineno
            case ast.Call(ast.Name("joined"), [_, between]):
                assert isinstance(between, ast.Constant), node.lineno
            case ast.Call(ast.Name("Markup")):
                assert source.name in MAY_VOUCH, node.lineno
