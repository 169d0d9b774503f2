"""Pages as the files of a folder."""

import re
from collections.abc import Mapping

from tirada.formats.vault import markup, properties
from tirada.formats.vault.properties import Properties
from tirada.language import Language, fold, phrase, say
from tirada.table.model.pages import Page, PageText
from tirada.table.model.records import Member
from tirada.table.notebook.sharing import circle_of
from tirada.table.secrecy.pages import Notebook, Origin

# What Windows or an Obsidian link cannot have in a file's name.
_UNFIT = re.compile(r'[\\/:*?"<>|#^\[\]]')
_DEVICE = re.compile(r"(?:con|prn|aux|nul|com\d|lpt\d)(?:\..*)?", re.IGNORECASE)


class VaultWriter:
    def __init__(
        self, notebook: Notebook, reader: Member, members: Mapping[str, Member], language: Language
    ) -> None:
        self._notebook, self._reader, self._members = notebook, reader, members
        self._language = language
        self._stems: dict[str, str] = {}
        taken: set[str] = set()
        for page in notebook.pages.values():
            stem = " ".join(_UNFIT.sub(" ", page.title).split()).strip(". ")
            while fold(stem) in taken or _DEVICE.fullmatch(stem):
                stem = f"{len(taken)} {stem}"
            taken.add(fold(stem))
            self._stems[page.id] = stem

    def picture_path(self, id: str) -> str:
        return f"{say(phrase('vault.pictures'), self._language)}/{id}.webp"

    def note(self, page: Page, text: PageText) -> tuple[str, str]:
        """Its path and its contents."""
        stem, circle = self._stems[page.id], circle_of(page, self._reader)
        readers = (self._members.get(id) for id in page.readers.members if circle == "some")
        names = tuple(each.name for each in readers if each)
        title = "" if stem == page.title else page.title
        front = Properties(title, page.kind, page.aliases, circle, names, page.locked)
        body = markup.to_note(
            text,
            Origin.of(page),
            self._notebook,
            lambda it: self._stems[it.id],
            lambda id: f"../{self.picture_path(id)}",
        )
        folder = say(phrase(f"notebook.kinds.{page.kind}"), self._language)
        return f"{folder}/{stem}.md", properties.written(front) + body
