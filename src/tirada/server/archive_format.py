"""A table as one file: gzipped JSON, one object a line. docs/storage.md describes it."""

import gzip
import re
import zlib
from collections.abc import Iterator
from typing import IO

import msgspec

from tirada.games import GAMES
from tirada.language import Language, Refusal
from tirada.render.data import post_json
from tirada.server import pictures
from tirada.server.refusals import TooLarge
from tirada.store.pictures import StoredPicture
from tirada.table import codec, deadlines, gate, waiting
from tirada.table.events import Entry, Posted, Put, Revised
from tirada.table.game import Game
from tirada.table.posts import Post
from tirada.table.records import TABLE, Campaign, Character, Member, Portrait, Role, Scene
from tirada.table.state import State, evolve

VERSION = 1
_MOST_UNPACKED_MEGABYTES = 2000
_LONGEST_LINE = 16 * 1024 * 1024
_LAST_MILLISECOND = 250_000_000_000_000  # short of the year 10000
_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")
_READERS = (Member("", "", Role.GM), Member("", "", Role.PLAYER))


class _Header(msgspec.Struct):
    tirada_archive: int
    game: str = ""


class _Part(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    entry: msgspec.Raw = msgspec.Raw()
    picture: StoredPicture | None = None
    end: int | None = None  # how many entries and pictures came before


def header_line(game: Game) -> bytes:
    return _line(_Header(VERSION, game.id))


def entry_line(entry: Entry) -> bytes:
    return b'{"entry":%s}\n' % codec.encode(entry)


def picture_line(picture: StoredPicture) -> bytes:
    return _line({"picture": picture})


def end_line(parts: int) -> bytes:
    return _line({"end": parts})


def _line(value: object) -> bytes:
    return msgspec.json.encode(value) + b"\n"


class ArchiveReader:
    """Reads from the start of a file, a line at a time."""

    def __init__(self, file: IO[bytes]) -> None:
        file.seek(0)
        self.line = 0
        self._unpacked = gzip.GzipFile(fileobj=file, mode="rb")
        try:
            header = msgspec.json.decode(self._next_line(), type=_Header)
        except (OSError, EOFError, zlib.error, ValueError, RecursionError, msgspec.DecodeError):
            raise Refusal("archive.not_an_archive") from None
        if header.tirada_archive > VERSION or header.game not in GAMES:
            raise Refusal("archive.newer")
        self.game = GAMES[header.game]

    def __iter__(self) -> Iterator[Entry | StoredPicture]:
        while (part := msgspec.json.decode(self._next_line(), type=_Part)).end is None:
            yield part.picture or codec.decode_entry(bytes(part.entry))
        if part.end != self.line - 2 or self._unpacked.read(1):
            raise ValueError("lines are missing, or follow the last")

    def _next_line(self) -> bytes:
        self.line += 1
        line = self._unpacked.readline(_LONGEST_LINE)
        if self._unpacked.tell() > _MOST_UNPACKED_MEGABYTES * 1024 * 1024:
            raise TooLarge("archive.unpacks_too_large", megabytes=_MOST_UNPACKED_MEGABYTES)
        if not line.endswith(b"\n"):
            raise ValueError("a line is cut short, or too long")
        return line


def check(file: IO[bytes]) -> None:
    """Replay the whole archive and show every post, without keeping anything."""
    reader = ArchiveReader(file)
    try:
        inspection = _Inspection(reader.game)
        for part in reader:
            if isinstance(part, Entry):
                inspection.entry(part)
            else:
                inspection.picture(part)
        inspection.finish()
    except TooLarge:
        raise
    except Exception as error:  # a log that no engine wrote can break any assumption
        cause = f"{type(error).__name__}: {error}"[:200]
        raise Refusal("archive.damaged", line=reader.line, cause=cause) from error


class _Inspection:
    def __init__(self, game: Game) -> None:
        self._state = State(game)
        self._entries: set[str] = set()
        self._posts: set[str] = set()
        self._pictures: set[str] = set()
        self._pictures_used: set[str] = set()

    def entry(self, entry: Entry) -> None:
        _claim(self._entries, entry.id)
        _require(0 <= entry.at < _LAST_MILLISECOND, "a time is out of range")
        _require(entry.amended() <= self._posts, "it changes a post that was never made")
        self._state = evolve(self._state, entry)
        for event in entry.events:
            if isinstance(event, Posted):
                _claim(self._posts, event.post.id)
                self._show(event.post)
            elif isinstance(event, Revised):
                self._show(Post(event.post, self._campaign().scene, entry.at, event.card))
            elif isinstance(event, Put) and isinstance(event.record, Member | Scene | Character):
                _claim(set(), event.record.id)
            elif isinstance(event, Put) and isinstance(event.record, Portrait):
                self._pictures_used.add(event.record.picture)

    def picture(self, picture: StoredPicture) -> None:
        _claim(self._pictures, picture.id)
        _claim(set(), picture.uploader)
        is_webp = picture.media_type == pictures.MEDIA_TYPE
        _require(is_webp and pictures.is_as_we_keep_it(picture.data), "a picture is not valid")

    def finish(self) -> None:
        state, members = self._state, self._state.all(Member).values()
        _require(self._campaign().scene in state.all(Scene), "its current scene does not exist")
        _require(any(member.is_gm for member in members), "it has no GM")
        _require(self._pictures_used <= self._pictures, "a picture is missing")
        _require(0 <= (deadlines.due_at(state) or 0) < _LAST_MILLISECOND, "a time is out of range")
        for member in members:
            waiting.owes(state, member)

    def _campaign(self) -> Campaign:
        return self._state.all(Campaign)[TABLE]

    def _show(self, post: Post) -> None:
        _require(post.scene in self._state.all(Scene), "a post is in no scene")
        _require(0 <= post.at < _LAST_MILLISECOND, "a time is out of range")
        self._pictures_used.update(gate.picture_ids(post))
        for reader, language in zip(_READERS, Language, strict=False):
            if seen := gate.post_for(self._state, reader, post):
                post_json(seen, language)


def _claim(taken: set[str], id: str) -> None:
    _require(_ID.fullmatch(id) is not None and id not in taken, "an id is malformed or repeated")
    taken.add(id)


def _require(holds: bool, otherwise: str) -> None:
    if not holds:
        raise ValueError(otherwise)
