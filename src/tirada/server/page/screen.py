"""What one browser is showing, so that it is sent only what has changed."""

import logging
from functools import cache

import msgspec

from tirada.language import Language, phrase
from tirada.render.html import blocks_html
from tirada.server.page import offers
from tirada.server.page.regions import ALWAYS_SHOWN, Region, Setting
from tirada.server.page.shifts import shift_between
from tirada.server.visits import Visit
from tirada.table import engine, gate
from tirada.table.layout import Text, Tone
from tirada.table.records import Character, Member, Scene
from tirada.table.state import Records, State, tag_of
from tirada.table.view import View

# A view is made of these, and so depends on them without consulting them.
_UNDERLYING = frozenset((tag_of(Member), tag_of(Scene), tag_of(Character)))

logger = logging.getLogger("tirada.server")


@cache
def _stale_after(consulted: frozenset[str]) -> frozenset[str]:
    """One set for all the screens that consult the same tags."""
    return _UNDERLYING | consulted


class Foreseen(msgspec.Struct, frozen=True):
    """The offers of a screen that goes straight from those records to that state."""

    before: Records
    state: State
    offered: offers.Offers


class Screen:
    """It compares the table as the reader knows it, so a secret change sends nothing."""

    __slots__ = (
        "_fingerprints",
        "_fresh",
        "_offered",
        "_records",
        "_regions",
        "_scene_id",
        "_setting",
        "_standpoint",
        "_visit",
        "_watched",
    )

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
        self._offered: offers.Shown = {}

    def show(self, name: str, region: Region | None) -> None:
        """Start keeping that region up to date or, with none, stop."""
        self._fresh.pop(name, None)
        self._fingerprints.pop(name, None)
        self._regions.pop(name, None)
        if region:
            self._regions[name] = region

    def foresee(self, state: State) -> Foreseen | None:
        """Work for `changes`, on a state that may never come. None unless only rolls differ."""
        state = gate.state_for(state, self._visit.reader)
        rolls = shift_between(self._records, state.records).rolls
        if not (rolls and self._standpoint):
            return None
        view, language = View(state, *self._standpoint), self._setting.language
        offered = offers.after_rolls(self._offered, view, language, rolls)
        return Foreseen(self._records, state, offered)

    def changes(self, foreseen: Foreseen | None = None) -> tuple[dict[str, str], dict[str, str]]:
        """The regions, by name, and the offers, by post. An offer that is gone is empty."""
        state = gate.state_for(self._visit.state, self._visit.reader)
        if state.records is self._records:
            return self.changed_regions(), {}
        if not (foreseen and foreseen.before is self._records and foreseen.state is state):
            foreseen = self.foresee(state)
        tags, self._records = shift_between(self._records, state.records).tags, state.records
        if not self._watched.isdisjoint(tags):
            self._fresh = {name: on for name, on in self._fresh.items() if on.isdisjoint(tags)}
        if foreseen:
            offered = foreseen.offered
        else:
            view = self._view()
            self._standpoint = view.member, view.scene
            offered = offers.anew(self._offered, view, self._setting.language)
        self._offered = offered.shown
        return self.changed_regions(), offered.changed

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
