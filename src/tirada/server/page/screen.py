"""What one browser is showing, so that it is sent only what has changed."""

import logging
from collections.abc import Mapping
from functools import cache

from tirada.language import Language, phrase
from tirada.render.html import blocks_html
from tirada.server.page.offers import Offers
from tirada.server.page.regions import ALWAYS_SHOWN, Region, Setting
from tirada.server.visits import Visit
from tirada.table import engine
from tirada.table.layout import Text, Tone
from tirada.table.records import Character, Member, Scene
from tirada.table.state import tag_of
from tirada.table.view import View

# A view is made of these, and so depends on them without consulting them.
_UNDERLYING = frozenset((tag_of(Member), tag_of(Scene), tag_of(Character)))

logger = logging.getLogger("tirada.server")


@cache
def _stale_after(consulted: frozenset[str]) -> frozenset[str]:
    """One set for all the screens that consult the same tags."""
    return _UNDERLYING | consulted


class Screen:
    """It compares what the reader gets, never the state, so a secret change sends nothing."""

    def __init__(self, visit: Visit, scene_id: str, language: Language) -> None:
        reader = visit.reader.id
        self._visit = visit
        self._scene_id = scene_id
        self._setting = Setting(
            visit.table_id, language, "" if reader == visit.member.id else reader
        )
        self._regions = dict(ALWAYS_SHOWN)
        self._records: Mapping[str, object] = {}
        self._fresh: dict[str, frozenset[str]] = {}  # by region: the tags that would make it stale
        self._watched = _UNDERLYING  # all of those together
        self._fingerprints: dict[str, int] = {}
        self._offers = Offers(language)

    @property
    def is_current(self) -> bool:
        return self._visit.state.records is self._records

    def show(self, name: str, region: Region | None) -> None:
        """Start keeping that region up to date or, with none, stop."""
        self._fresh.pop(name, None)
        self._fingerprints.pop(name, None)
        self._regions.pop(name, None)
        if region:
            self._regions[name] = region

    def changes(self) -> tuple[dict[str, str], dict[str, str]]:
        """The regions, by name, and the offers, by post. An offer that is gone is empty."""
        regions = self.changed_regions()
        return regions, self._offers.changes(self._view()) if self._offers.is_stale else {}

    def changed_regions(self) -> dict[str, str]:
        self._forget_stale()
        changed: dict[str, str] = {}
        if len(self._fresh) == len(self._regions):
            return changed
        for name, region in self._regions.items():
            if name not in self._fresh:
                view = self._view()
                html = self._drawn(name, region, view)
                self._fresh[name] = _stale_after(frozenset(view.consulted))
                if self._fingerprints.get(name) != hash(html):
                    self._fingerprints[name] = hash(html)
                    changed[name] = html
        self._watched = _stale_after(frozenset().union(*self._fresh.values()))
        return changed

    def _drawn(self, name: str, region: Region, view: View) -> str:
        """A bug in one panel must not cut a member off from the rest of the table."""
        try:
            return region(view, self._setting)
        except Exception:
            logger.exception("The region %s failed at table %s", name, self._visit.table_id)
            return blocks_html([Text(phrase("server.fault"), Tone.BAD)], self._setting.language)

    def _view(self) -> View:
        return engine.view_of(self._visit.state, self._visit.reader, self._scene_id)

    def _forget_stale(self) -> None:
        before, now = self._records, self._visit.state.records
        if now is not before:
            changed = [tag for tag, records in now.items() if records is not before.get(tag)]
            if not self._watched.isdisjoint(changed):
                fresh = self._fresh.items()
                self._fresh = {name: on for name, on in fresh if on.isdisjoint(changed)}
            self._offers.forget(changed)
            self._records = now
