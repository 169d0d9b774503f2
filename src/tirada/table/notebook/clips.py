"""Posts that are pinned, or clipped to a page. A clip holds no words, so it gives none away."""

from typing import Self

from tirada.table.model.pages import Page
from tirada.table.model.posts import Audience
from tirada.table.model.records import Unveiled
from tirada.table.model.values import Scope, Setting
from tirada.table.secrecy.audiences import admits
from tirada.table.secrecy.reader import Reader

MOST_CLIPS = 500
"""Of each member."""


class Clip(Setting, frozen=True, tag="clip"):
    scope = Scope.TABLE
    versioned = False
    by: str
    post: str
    scene: str
    audience: Audience | None = None  # its post's
    page: str | None = None  # None: it is pinned

    def shown_to(self, reader: Reader) -> Self | None:
        page = reader.get(Page, self.page) if self.page else None
        if self.scene not in reader.scenes or (page and not page.readers.admit(reader.member)):
            return None
        is_open = admits(self.audience, reader.member) or reader.get(Unveiled, self.post)
        return self if is_open else None
