"""What one browser is showing, so that it is sent only what has changed."""

import logging
from functools import cache

from tirada.language import Language, phrase
from tirada.render.html import blocks_html
from tirada.server.page.offers import Offers
from tirada.server.page.regions import ALWAYS_SHOWN, Region, Setting
from tirada.server.page.shifts import shift_between
from tirada.server.visits import Visit
from tirada.table import engine
from tirada.table.layout import Text, Tone
from tirada.table.records import Character, Member, Scene
from tirada.table.state import Records, tag_of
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
        self._records: Records = {}
        self._standpoint: tuple[Member, Scene] | None = None  # as they are in those records
        self._fresh: dict[str, frozenset[str]] = {}  # by region: the tags that would make it stale
        self._watched = _UNDERLYING  # all of those together
        self._fingerprints: dict[str, int] = {}
        self._offers = Offers(language)

    def show(self, name: str, region: Region | None) -> None:
        """Start keeping that region up to date or, with none, stop."""
        self._fresh.pop(name, None)
        self._fingerprints.pop(name, None)
        self._regions.pop(name, None)
        if region:
            self._regions[name] = region

    def changes(self) -> tuple[dict[str, str], dict[str, str]]:
        """The regions, by name, and the offers, by post. An offer that is gone is empty."""
        state = self._visit.state
        if state.records is self._records:
            return self.changed_regions(), {}
        shift, self._records = shift_between(self._records, state.records), state.records
        if not self._watched.isdisjoint(shift.tags):
            fresh = self._fresh.items()
            self._fresh = {name: on for name, on in fresh if on.isdisjoint(shift.tags)}
        if shift.rolls and self._standpoint:
            offers = self._offers.after_rolls(View(state, *self._standpoint), shift.rolls)
        else:
            view = self._view()
            self._standpoint, offers = (view.member, view.scene), self._offers.changes(view)
        return self.changed_regions(), offers

    def changed_regions(self) -> dict[str, str]:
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
