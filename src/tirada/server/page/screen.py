"""What one browser is showing, so that it is sent only what has changed."""

import logging

from tirada.language import Language, phrase
from tirada.render.html import blocks_html
from tirada.server.live.member_session import MemberSession
from tirada.server.page.regions import ALWAYS_SHOWN, Region, Setting
from tirada.table.drafting.view import View
from tirada.table.engine import dispatch
from tirada.table.model.layout import Blocks, Text, Tone
from tirada.table.model.records import Character, Member, Scene
from tirada.table.model.state import Records, tag_of
from tirada.table.panels import status
from tirada.table.secrecy import gate

# A view is made of these, and so depends on them without consulting them.
_UNDERLYING = frozenset((tag_of(Member), tag_of(Scene), tag_of(Character)))
_OFFERS = "offers"

logger = logging.getLogger("tirada.server")


class Screen:
    """It compares the table as the reader knows it, so a secret change sends nothing."""

    def __init__(self, session: MemberSession, scene_id: str, language: Language) -> None:
        reader = session.reader.id
        self._session = session
        self._scene_id = scene_id
        self._setting = Setting(
            session.table_id, language, "" if reader == session.member.id else reader
        )
        self._regions = dict(ALWAYS_SHOWN)
        self._records: Records = {}
        self._fresh: dict[str, set[str]] = {}  # by region: the tags that would make it stale
        self._fingerprints: dict[str, int] = {}
        self._offered: dict[str, Blocks] = {}

    def show(self, name: str, region: Region | None) -> None:
        """Start keeping that region up to date or, with none, stop."""
        self._fresh.pop(name, None)
        self._fingerprints.pop(name, None)
        self._regions.pop(name, None)
        if region:
            self._regions[name] = region

    def changes(self) -> tuple[dict[str, str], dict[str, str]]:
        """The regions, by name, and the offers, by post. An offer that is gone is empty."""
        before = self._records
        self._records = gate.state_for(self._session.state, self._session.reader).records
        tags = {tag for tag, records in self._records.items() if records is not before.get(tag)}
        self._fresh = {name: on for name, on in self._fresh.items() if on.isdisjoint(tags)}
        return self.changed_regions(), self._changed_offers()

    def changed_regions(self) -> dict[str, str]:
        changed = {}
        for name, region in self._regions.items():
            if name not in self._fresh:
                view = self._view()
                html = self._drawn(name, region, view)
                self._fresh[name] = view.consulted | _UNDERLYING
                if self._fingerprints.get(name) != hash(html):
                    self._fingerprints[name] = hash(html)
                    changed[name] = html
        return changed

    def _changed_offers(self) -> dict[str, str]:
        if _OFFERS in self._fresh:
            return {}
        view = self._view()
        before, self._offered = self._offered, status.offers(view)
        self._fresh[_OFFERS] = view.consulted | _UNDERLYING
        return {
            post: blocks_html(self._offered.get(post, ()), self._setting.language)
            for post in before | self._offered
            if before.get(post) != self._offered.get(post)
        }

    def _drawn(self, name: str, region: Region, view: View) -> str:
        """A bug in one panel must not cut a member off from the rest of the table."""
        try:
            return region(view, self._setting)
        except Exception:
            logger.exception("The region %s failed at table %s", name, self._session.table_id)
            return blocks_html([Text(phrase("server.fault"), Tone.BAD)], self._setting.language)

    def _view(self) -> View:
        state, reader = self._session.state, self._session.reader
        view = dispatch.view_of(state, reader, self._scene_id)
        if reader.id == self._session.member.id:
            return view
        return View(gate.borrowed_state(state, reader), reader, view.scene)
