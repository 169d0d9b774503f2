"""A `%%` that is no comment must not turn the comments after it inside out."""

from io import BytesIO

import pytest

from tests.support.notebooks import zipped
from tirada.formats.vault.reading import VaultReader
from tirada.table.notebook.passages import parts_of, text_of


@pytest.mark.parametrize(
    ("start", "shown"),
    [
        ("```mermaid\n%% mapa\nA --> B\n```\n", "```mermaid\n%% mapa\nA --> B\n```\n"),
        ("```sin cerrar\n", "```sin cerrar\n"),
        ("Usa `%%`.\n", "Usa `%%`.\n"),
        ("---\nlealtad: 50%%\nes: el asesino\n---\n", ""),
    ],
)
def test_a_comment_stays_the_gms(start, shown):
    folder = zipped({"Faro.md": f"{start}Uno\n%%\nveneno\n%%\nDos"})
    [note] = VaultReader(BytesIO(folder), str).read().notes
    card = text_of("", parts_of(note.text))
    assert card.text == f"{shown}Uno\nDos"
    assert card.passages[-1].text == "veneno"
