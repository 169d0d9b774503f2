"""Trying an archive out before the server takes it in.

A log that no engine wrote can break any assumption, with a loop or a number as well as with an
error. So the server runs this module as a process, under limits of memory and time, with the
archive as its stdin. If it refuses, it writes the phrase to stdout as JSON.
"""

import logging
import re
import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import IO

import msgspec
from msgspec.structs import replace

from tirada.language import Language, Refusal
from tirada.render.data import post_json
from tirada.render.html import blocks_html, post_html
from tirada.server.archives.archive_format import ArchiveReader
from tirada.server.common.refusals import TooLarge
from tirada.server.common.sources import sources
from tirada.server.tables import pictures
from tirada.store.posts.pictures import StoredPicture
from tirada.table.cards.fight import fighters
from tirada.table.cards.random_tables import RandomTable
from tirada.table.characters.membership import LONGEST_TABLE_NAME, MOST_CHARACTERS
from tirada.table.commands.story.scenes import MOST_SCENES
from tirada.table.drafting.view import View
from tirada.table.engine import timekeeping
from tirada.table.model import codec
from tirada.table.model.events import Amendment, Entry, Posted, Put, Removed, Revised
from tirada.table.model.pages import SHELF, Page, PageText
from tirada.table.model.pictures import held
from tirada.table.model.posts import Post
from tirada.table.model.records import TABLE, Campaign, Character, Member, Role, Scene
from tirada.table.model.state import State, evolve
from tirada.table.model.values import AnyRecord
from tirada.table.notebook.editing import LONGEST_PAGE
from tirada.table.panels import gm, rules, status
from tirada.table.panels.characters import sheets
from tirada.table.panels.fights import order
from tirada.table.secrecy import audiences, gate
from tirada.table.syntax.words import valid_name
from tirada.table.system.game import Game, combat_of
from tirada.table.turns import waiting
from tirada.table.turns.deadlines import Deadline
from tirada.worker_limits import keep_out_of_the_way

SECONDS_A_STEP = 5  # of processor time, for one line or one panel
_MOST_STATE_BYTES = 64 * 1024 * 1024
_MOST_MEMBERS = 10_000
_LONGEST_VERSION = 2 * LONGEST_PAGE  # a player's edit is measured without the GM's passages
_SHORTEST_DEADLINE = 1000
_LAST_MILLISECOND = 250_000_000_000_000  # short of the year 10000
_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_READERS = {
    Language.SPANISH: Member("", "", Role.GM),
    Language.ENGLISH: Member("", "", Role.PLAYER),
}

logger = logging.getLogger("tirada.server")


def check(file: IO[bytes], before_step: Callable[[], object] = lambda: None) -> None:
    """Replay it all, show every post and sit at the table that it ends in. Nothing is kept."""
    reader = ArchiveReader(file)
    try:
        inspection = _Inspection(reader.game)
        for part in reader:
            before_step()
            if isinstance(part, Entry):
                inspection.entry(part)
            else:
                inspection.picture(part)
        for step in inspection.last_steps():
            before_step()
            step()
    except TooLarge:
        raise
    except codec.NewerData as error:
        raise Refusal("archive.newer") from error
    except Exception as error:
        # Only whoever runs the server can make sense of the cause.
        logger.warning("An archive failed at line %d: %.200r", reader.line, error)
        key = "archive.cut_short" if isinstance(error, EOFError) else "archive.damaged"
        raise Refusal(key, line=reader.line) from error


class _Inspection:
    def __init__(self, game: Game) -> None:
        self._state = State(game)
        self._entries: set[str] = set()
        self._posts: set[str] = set()
        self._pictures: set[str] = set()
        self._shelves: set[str] = set()
        self._pictures_used: dict[str, set[str]] = {}  # by post

    def entry(self, entry: Entry) -> None:
        _claim(self._entries, entry.id)
        _require_time(entry.at)
        self._state = evolve(self._state, entry)
        for event in entry.events:
            if isinstance(event, Amendment):
                _require(event.post in self._posts, "it changes a post that was never made")
            if isinstance(event, Posted):
                _claim(self._posts, event.post.id)
                self._show(event.post)
            elif isinstance(event, Revised):
                self._show(Post(event.post, self._campaign().scene, entry.at, event.card))
                if event.was:
                    _require(event.was.id == event.post, "it would undo another post")
                    self._show(event.was)
            elif isinstance(event, Removed):
                self._pictures_used.pop(event.post, None)
            elif isinstance(event, Put):
                self._record(event.record)
        timekeeping.due_at(self._state)  # which storing any entry asks for

    def picture(self, picture: StoredPicture) -> None:
        _claim(self._pictures, picture.id)
        _claim(set(), picture.uploader)
        is_webp = picture.media_type == pictures.MEDIA_TYPE
        _require(is_webp and pictures.is_as_we_keep_it(picture.data), "a picture is not valid")

    def last_steps(self) -> Iterator[Callable[[], object]]:
        yield self._require_whole
        state = self._state
        one_of_each = {member.role: member for member in state.all(Member).values()}
        for member in one_of_each.values():
            yield partial(waiting.owes, state, member)
            for scene in audiences.scenes_for(state, member):
                yield partial(_sit, View(state, member, scene))
        desk = View(state, one_of_each[Role.GM], state.all(Scene)[self._campaign().scene])
        yield lambda: blocks_html(gm.desk(desk) + rules.house_rules(desk), Language.SPANISH)
        yield partial(sheets.roster, desk)
        for id in state.all(Character):
            yield partial(_open_sheet, desk, id)
        yield self._let_time_pass

    def _campaign(self) -> Campaign:
        return self._state.all(Campaign)[TABLE]

    def _record(self, record: AnyRecord) -> None:
        if isinstance(record, Member | Scene | Character | Page):
            _claim(set(), record.id)
            _require(not record.id.startswith(SHELF), "an id is reserved")
        match record:
            case Member():
                valid_name(record.name)
            case Campaign():
                is_name = 0 < len(record.name) <= LONGEST_TABLE_NAME and record.name.isprintable()
                _require(is_name, "the table's name is not valid")
            case RandomTable():
                _require(bool(record.rows), "a random table is empty")
            case Deadline():
                is_sound = record.allowed >= _SHORTEST_DEADLINE
                _require(
                    is_sound and 0 <= record.warning < record.allowed, "a deadline is too short"
                )
                _require_time(record.allowed)
                for clock in record.clocks:
                    _require_time(clock.since)
                    _require_time(clock.since + record.allowed)

    def _show(self, post: Post) -> None:
        if post.imported:  # its scene comes after it
            post = replace(post, scene=self._campaign().scene)
        is_version = post.scene.startswith(SHELF)
        _require(is_version or post.scene in self._state.all(Scene), "a post is in no scene")
        if isinstance(post.card, PageText):
            is_sound = is_version and len(post.card.all_text) <= _LONGEST_VERSION
            _require(is_sound, "a page's text is out of place, or too long")
            self._shelves.add(post.scene)
        _require_time(post.at)
        if shown := gate.picture_ids(post):
            self._pictures_used.setdefault(post.id, set()).update(shown)
        drawn = None
        for language, reader in _READERS.items():
            if (seen := gate.post_for(self._state, reader, post)) and seen is not drawn:
                post_json(seen, language)
                post_html(seen, language, str)
                drawn = seen

    def _require_whole(self) -> None:
        state = self._state
        main = state.get(Scene, self._campaign().scene)
        _require(main is not None and not main.hidden, "its current scene is missing or hidden")
        _require(any(member.is_gm for member in state.all(Member).values()), "it has no GM")
        needed = held(state).union(*self._pictures_used.values())
        _require(needed <= self._pictures, "a picture is missing")
        for page in state.all(Page).values():
            _require(page.shelf in self._shelves, "a page has no text")
            for name in page.names:
                valid_name(name, forbidden="")
        _require(len(state.all(Member)) <= _MOST_MEMBERS, "it has too many members")
        _require(len(state.all(Scene)) <= MOST_SCENES, "it has too many scenes")
        _require(len(state.all(Character)) <= MOST_CHARACTERS, "it has too many characters")
        _require(len(codec.encode_state(state)) <= _MOST_STATE_BYTES, "its state is too large")

    def _let_time_pass(self) -> None:
        """A reminder and then its deadline, which the server will fire with nobody there."""
        state = self._state
        for _ in range(2):
            due = timekeeping.due_at(state)
            if due is not None and (entry := timekeeping.tick(state, replace(sources(), now=due))):
                state = evolve(state, entry)


def _sit(view: View) -> None:
    offered = (block for blocks in status.offers(view).values() for block in blocks)
    blocks = *status.status(view).prompt, *offered, *order.tracker(view), *order.task_bars(view)
    blocks_html(blocks, Language.SPANISH)
    for each in filter(view.controls, fighters(view)):
        combat_of(view).actions(view, each)


def _open_sheet(view: View, id: str) -> None:
    blocks_html(sheets.sheet(view, id), Language.SPANISH)


def _claim(taken: set[str], id: str) -> None:
    _require(_ID.fullmatch(id) is not None and id not in taken, "an id is malformed or repeated")
    taken.add(id)


def _require_time(milliseconds: int) -> None:
    _require(0 <= milliseconds < _LAST_MILLISECOND, "a time is out of range")


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)


def _start_the_clock() -> None:
    if sys.platform != "win32":
        signal.signal(signal.SIGVTALRM, _out_of_time)
        signal.setitimer(signal.ITIMER_VIRTUAL, SECONDS_A_STEP)


def _out_of_time(*_: object) -> None:
    raise TimeoutError(f"one step took over {SECONDS_A_STEP} seconds")


if __name__ == "__main__":
    keep_out_of_the_way()
    try:
        check(sys.stdin.buffer, _start_the_clock)
    except Refusal as refusal:
        sys.stdout.buffer.write(msgspec.json.encode(refusal.phrase))
