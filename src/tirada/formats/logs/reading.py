"""A whole log, read once into a temporary file, from which it comes out in order of time."""

import re
import sqlite3
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import closing, contextmanager
from datetime import UTC, tzinfo
from hashlib import blake2b
from typing import IO, NamedTuple
from zipfile import BadZipFile

import ijson
import msgspec

from tirada.formats.logs.clocks import DateOrder, Evidence, WallClock
from tirada.formats.logs.detection import reader_for
from tirada.formats.logs.messages import LONGEST_TEXT, Chat, Message, Skipped, Unreadable, Withdrawn
from tirada.formats.logs.source import Source
from tirada.language import Phrase, Refusal, phrase
from tirada.table.syntax.words import LONGEST_NAME

MOST_CHATS = 2_000
MOST_SPEAKERS = 50_000
_MOST_OMISSIONS = 100
_LONGEST_EXCERPT = 120
_SHORTEST_SAMPLE = 15
_SPEAKERS_LISTED = 40  # of each chat
_PLAUSIBLE = range(631_152_000_000, 4_102_444_800_000)  # from 1990 to 2100
_CONTROLS = re.compile("[\0-\b\v-\x1f\ud800-\udfff]")
_COUNT_REPEAT = (
    "INSERT INTO repeats VALUES (?, ?, 1)"
    " ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count"
)
_decoder = msgspec.msgpack.Decoder(Message)


class Speaker(msgspec.Struct):
    key: str
    names: list[str]  # the most used first
    messages: int
    chats: list[int]
    usual_name: str | None  # unless they spoke as many, or as someone else's character
    sample: str  # for one who has none: something that they wrote


class ChatSummary(msgspec.Struct):
    title: str
    private: bool
    messages: int


class Survey(msgspec.Struct):
    format: str
    chats: list[ChatSummary]
    speakers: list[Speaker]
    secret: int
    skipped: int
    omitted: int
    omissions: list[tuple[str, Phrase]]  # the first few
    needs_zone: bool
    order: DateOrder | None  # None if it is in doubt
    example: WallClock | None  # a date that reads two ways

    @property
    def summary(self) -> Phrase:
        return phrase(
            "log_file.summary",
            format=phrase(f"log_file.format.{self.format}"),
            messages=sum(chat.messages for chat in self.chats),
            secret=self.secret,
            skipped=self.skipped,
        )

    @property
    def has_unmarked_secrets(self) -> bool:
        return self.format == "foundry" and self.chats[0].private


class Dated(NamedTuple):
    id: str  # the same in any export of that chat, however its dates are read
    chat: int
    at: int
    message: Message


@contextmanager
def opened(
    file: IO[bytes], on_progress: Callable[[int, int], object] = lambda done, total: None
) -> Iterator["Log"]:
    with closing(sqlite3.connect("")) as spool:  # on disk, and gone when it closes
        log = Log(spool)
        try:
            log.read(Source(file), on_progress)
        except (ijson.JSONError, BadZipFile, zlib.error, EOFError, ValueError) as error:
            raise Refusal("log_file.cut") from error
        except (RecursionError, NotImplementedError) as error:  # nesting, or a ZIP's compression
            raise Refusal("log_file.unknown") from error
        yield log


class Log:
    def __init__(self, spool: sqlite3.Connection) -> None:
        spool.execute("CREATE TABLE said (chat, key, at, data, UNIQUE (chat, key))")
        spool.execute("CREATE TABLE repeats (day, digest, count, UNIQUE (day, digest))")
        self._spool = spool
        self._format = ""
        self._chats: list[Chat] = []
        self._names: dict[str, Counter[str]] = defaultdict(Counter)
        self._heard: dict[int, Counter[str]] = defaultdict(Counter)
        self._own_names: dict[str, Counter[str]] = defaultdict(Counter)  # out of character
        self._samples: dict[str, str] = {}
        self._usual_names: dict[str, str] = {}
        self._evidence = Evidence()
        self._omissions: list[tuple[str, Phrase]] = []
        self._omitted = self._skipped = self._secret = 0
        self._needs_zone = False

    def read(self, source: Source, on_progress: Callable[[int, int], object]) -> None:
        self._format, reader = reader_for(source)
        for count, found in enumerate(reader(source)):
            if not (self._chats or isinstance(found, Chat)):
                self._chats.append(Chat())
            match found:
                case Message():
                    self._add(found)
                case Chat():
                    self._chats.append(found)
                case Withdrawn():
                    self._withdraw(found.key)
                case Skipped():
                    self._skipped += 1
                case Unreadable():
                    self._omit(found.text, phrase("log_file.not_a_message"))
            if len(self._chats) > MOST_CHATS or len(self._names) > MOST_SPEAKERS:
                raise Refusal("log_file.crowded", chats=MOST_CHATS, speakers=MOST_SPEAKERS)
            if count % 2000 == 0:
                on_progress(source.position, source.size)
        if not any(each.total() for each in self._heard.values()):
            if self._omissions:
                text, reason = self._omissions[0]
                raise Refusal("log_file.none_understood", text=text, reason=reason)
            raise Refusal("log_file.no_messages")
        self._usual_names = _usual_names(self._names | self._own_names)

    def survey(self) -> Survey:
        speakers: dict[str, Speaker] = {}
        for chat, heard in self._heard.items():
            for key, count in (+heard).most_common(_SPEAKERS_LISTED):
                names = [name for name, _ in self._names[key].most_common(3)]
                speaker = speakers.get(key) or Speaker(key, names, 0, [], *self._marks_of(key))
                speakers[key] = speaker
                speaker.messages += count
                speaker.chats.append(chat)
        chats = [
            ChatSummary(_name(each.title), each.private, self._heard.get(n, Counter()).total())
            for n, each in enumerate(self._chats)
        ]
        return Survey(
            self._format,
            chats,
            sorted(speakers.values(), key=lambda it: -it.messages),
            self._secret,
            self._skipped,
            self._omitted,
            self._omissions,
            self._needs_zone,
            self._evidence.order(is_in_sequence=self._format == "whatsapp"),
            self._evidence.example,
        )

    def messages(
        self, order: DateOrder | None, zone: tzinfo = UTC, chats: Collection[int] | None = None
    ) -> Iterator[Dated]:
        """Chat by chat, oldest first. It refuses before giving any."""
        survey = self.survey()
        if (order := order or survey.order) is None:
            raise Refusal("log_file.which_order", date=str(survey.example))
        if self._needs_zone:
            self._set_times(order, zone)
        return self._in_order(chats)

    def _add(self, message: Message) -> None:
        message.text, message.markdown = _clean(message.text), _clean(message.markdown)
        message.author, at = _name(message.author), message.at
        roughly = at if isinstance(at, int) else at.read(DateOrder.DMY) or at.read(DateOrder.MDY)
        if (roughly or 0) not in _PLAUSIBLE:
            self._omit(f"{at} {message.author}: {message.text}", phrase("log_file.bad_date"))
        elif len(message.text) > LONGEST_TEXT:
            self._omit(message.text, phrase("log_file.long_message", limit=LONGEST_TEXT))
        elif not message.text:
            self._skipped += 1
        else:
            self._keep(message)

    def _keep(self, message: Message) -> None:
        at, chat = message.at, len(self._chats) - 1
        if isinstance(at, WallClock):
            self._evidence.add(at)
            self._needs_zone = True
        row = (
            chat,
            message.key or None,
            at if isinstance(at, int) else None,
            msgspec.msgpack.encode(message),
        )
        insert = "INSERT OR IGNORE INTO said VALUES (?, ?, ?, ?)"
        if not self._spool.execute(insert, row).rowcount:
            self._withdraw(message.key)
            self._spool.execute(insert, row)
        self._heard[chat][message.speaker] += 1
        self._secret += message.secret
        names = self._names[message.speaker]
        if message.author and (message.author in names or len(names) < _SPEAKERS_LISTED):
            names[message.author] += 1
            if not message.in_character:
                self._own_names[message.speaker][message.author] += 1
        elif message.speaker not in self._samples and len(message.text) > _SHORTEST_SAMPLE:
            self._samples[message.speaker] = _name(message.text)

    def _withdraw(self, key: str) -> None:
        chat, query = (
            len(self._chats) - 1,
            "DELETE FROM said WHERE chat = ? AND key = ? RETURNING data",
        )
        for (data,) in self._spool.execute(query, (chat, key)).fetchall():
            message = _decoder.decode(data)
            self._heard[chat][message.speaker] -= 1
            self._secret -= message.secret

    def _omit(self, text: str, reason: Phrase) -> None:
        self._omitted += 1
        if len(self._omissions) < _MOST_OMISSIONS:
            self._omissions.append((_clean(text[:_LONGEST_EXCERPT]), reason))

    def _set_times(self, order: DateOrder, zone: tzinfo) -> None:
        impossible: list[WallClock] = []

        def time_of(data: bytes) -> int | None:
            at = _decoder.decode(data).at
            if isinstance(at, int):
                return at
            if (read := at.read(order, zone)) is None and not impossible:
                impossible.append(at)
            return read

        self._spool.create_function("time_of", 1, time_of)
        self._spool.execute("UPDATE said SET at = time_of(data)")
        if impossible:
            raise Refusal(f"log_file.not_{order}", date=str(impossible[0]))

    def _in_order(self, chats: Collection[int] | None) -> Iterator[Dated]:
        # A phone writes in order, and its clock goes back in the autumn and on a journey.
        by = "rowid" if self._format == "whatsapp" else "at, rowid"
        self._spool.execute("DELETE FROM repeats")
        query = f"SELECT chat, at, data FROM said ORDER BY chat, {by}"
        for chat, at, data in self._spool.execute(query):
            if chats is None or chat in chats:
                message = _decoder.decode(data)
                id = self._id_of(chat, message)
                if not message.author:  # Foundry names only some of a user's messages
                    message.author = self._usual_names.get(message.speaker, "?")
                yield Dated(id, chat, at, message)

    def _marks_of(self, speaker: str) -> tuple[str | None, str]:
        usual = self._usual_names.get(speaker)
        return usual, "" if usual else self._samples.get(speaker, "")

    def _id_of(self, chat: int, message: Message) -> str:
        """It starts with its day, so that an index takes a run of them in one page."""
        at = message.at
        day = (
            at // 86_400_000 if isinstance(at, int) else at.year * 1024 + at.first * 32 + at.second
        )
        where = self._chats[chat].key or self._chats[chat].title
        # A name is as the exporting phone had it, so it is no part of a message.
        what = message.key or (at, message.text)
        identity = msgspec.msgpack.encode((self._format, where, what))
        digest = blake2b(identity, digest_size=9).digest()
        if not message.key:
            [count] = self._spool.execute(_COUNT_REPEAT, (day, digest)).fetchall()
            digest = blake2b(digest + b"%d" % count, digest_size=9).digest()
        return f"{day:06x}{digest.hex()}"


def _usual_names(used: Mapping[str, Counter[str]]) -> dict[str, str]:
    """A GM speaks as many characters, and now and then as a player's."""
    most: Counter[str] = Counter()
    for names in used.values():
        for name, count in names.items():
            most[name] = max(most[name], count)
    return {
        speaker: name
        for speaker, names in used.items()
        for name, count in names.most_common(1)
        if 2 * count > names.total() and count == most[name]
    }


def _clean(text: str) -> str:
    return _CONTROLS.sub("", text).strip()


def _name(text: str) -> str:
    return " ".join(_clean(text).split())[:LONGEST_NAME]
