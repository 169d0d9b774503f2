"""Taking a whole table out of this server, and bringing one in."""

import asyncio
import logging
import sys
import zlib
from asyncio.subprocess import PIPE
from collections.abc import AsyncIterable, AsyncIterator, Iterator, Set
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import msgspec
from sqlalchemy import Connection

from tirada.language import Phrase, Refusal
from tirada.server.archives import archive_check, archive_format
from tirada.server.archives.archive_format import ArchiveReader
from tirada.server.archives.sifting import Sieve
from tirada.server.common.refusals import Fault, TooLarge
from tirada.server.common.sources import new_id, new_secret, now
from tirada.server.live.member_session import MemberSession
from tirada.server.tables.directory import Tables
from tirada.store import Database, StorageFailed
from tirada.store.log import erasure, imports, old_logs, table_log
from tirada.store.log.appends import Logged
from tirada.store.people import accounts, seats
from tirada.store.people.credentials import Login
from tirada.store.people.seats import Invitation
from tirada.store.posts import pictures, search
from tirada.store.posts.pictures import StoredPicture
from tirada.table.model.events import Entry
from tirada.table.model.old_logs import OldLog, Stage
from tirada.table.model.posts import Post
from tirada.table.model.records import Member
from tirada.table.model.state import State

MOST_MEGABYTES = 500
_GZIP = 16 + zlib.MAX_WBITS
_ENTRIES_A_TRANSACTION = 100
_BYTES_A_TRANSACTION = 1024 * 1024
_MINUTES_TO_CHECK = 30

logger = logging.getLogger("tirada.server")


class Archives:
    def __init__(self, database: Database, tables: Tables, folder: Path) -> None:
        self._database = database
        self._tables = tables
        self._folder = folder
        self._one_at_a_time = asyncio.Lock()

    def export(self, session: MemberSession) -> AsyncIterator[bytes]:
        """The table as it is now, without what other members keep to themselves."""
        session.require_gm()
        return self._packed(session)

    async def import_table(self, login: Login, chunks: AsyncIterable[bytes]) -> str:
        """The importer takes the first GM's seat, and each other seat gets an invitation."""
        await self._tables.require_creator(login)
        try:
            with TemporaryFile(dir=self._folder) as file:
                async for chunk in chunks:
                    await asyncio.to_thread(file.write, chunk)
                async with self._one_at_a_time:
                    await _check_apart(file)
                    table_id = await self._keep(login, file)
        except OSError as error:
            logger.error("An archive could not be received: %s", error)
            raise StorageFailed("storage.failed") from error
        logger.info("Account %s imported table %s", login.account.id, table_id)
        return table_id

    async def _packed(self, session: MemberSession) -> AsyncIterator[bytes]:
        packer = zlib.compressobj(wbits=_GZIP)
        async for lines in self._lines(session):
            session.require_gm()  # a download can be kept open for days
            if packed := await asyncio.to_thread(packer.compress, lines):
                yield packed
        yield packer.flush()

    async def _lines(self, session: MemberSession) -> AsyncIterator[bytes]:
        """It keeps up with the log, since a removal erases from what it has yet to send."""
        read, table_id = self._database.read, session.table_id

        async def load(id: str) -> Post | None:
            return (await read(table_log.load_posts, table_id, [id])).get(id)

        sieve, gm = Sieve(session.scope, load), session.member
        seq, entries, sent = 0, 0, set[str]()
        yield archive_format.header_line(session.state.game)
        while part := await read(_next_part, table_id, seq, gm.id, sieve.pictures, sent):
            if isinstance(part, StoredPicture):
                sent.add(part.id)
                yield archive_format.picture_line(part)
            else:
                kept = [entry for each in part if (entry := await sieve.sifted(each))]
                seq, entries = part[-1].seq, entries + len(kept)
                yield b"".join(map(archive_format.entry_line, kept))
        yield archive_format.end_line(entries + len(sent))

    async def _keep(self, login: Login, file: IO[bytes]) -> str:
        """In short transactions, so that other tables play on. Only the last makes it exist."""
        reader, write = ArchiveReader(file), self._database.write
        table_id, seq, state, batches = new_id(), 0, State(reader.game), _batches(reader)
        posted: set[str] = set()
        await write(imports.begin, table_id, began := now())
        try:
            while batch := await asyncio.to_thread(next, batches, None):
                if isinstance(batch, StoredPicture):
                    await write(pictures.save, table_id, batch)
                else:
                    state = await write(_extend, table_id, seq, state, batch)
                    seq += len(batch)
                    posted.update(*map(erasure.pictures_posted, batch))
            # An archive of 1.0.0 still has the pictures of its removed posts.
            await write(erasure.erase_unused_pictures, table_id, posted, state)
            await write(_open_for_play, table_id, began, seq, state, login.account.id)
        except BaseException:
            await write(imports.abandon, table_id, began)
            raise
        return table_id


def _next_part(
    connection: Connection, table_id: str, seq: int, gm_id: str, placed: Set[str], sent: Set[str]
) -> list[Logged] | StoredPicture | None:
    """Another member's upload is theirs alone until something in the archive shows it."""
    if entries := table_log.entries_after(connection, table_id, seq):
        return entries
    own = set(pictures.uploaded_by(connection, table_id, gm_id))
    unsent = (id for id in pictures.ids_of(connection, table_id) if id not in sent)
    wanted = (id for id in unsent if id in placed or id in own)
    return pictures.load(connection, table_id, next(wanted, ""))


async def _check_apart(file: IO[bytes]) -> None:
    await asyncio.to_thread(file.flush)
    # -P keeps the folder that the server was started from off the module path.
    checker = await asyncio.create_subprocess_exec(
        sys.executable, "-P", "-m", archive_check.__name__, stdin=file, stdout=PIPE
    )
    try:
        verdict, _ = await asyncio.wait_for(checker.communicate(), _MINUTES_TO_CHECK * 60)
    except TimeoutError:
        raise TooLarge("archive.too_slow", minutes=_MINUTES_TO_CHECK) from None
    finally:
        if checker.returncode is None:
            checker.kill()
            await checker.wait()
    if verdict:
        reason = msgspec.json.decode(verdict, type=Phrase)
        kind = TooLarge if reason.key == "archive.unpacks_too_large" else Refusal
        raise kind(reason.key, **reason.args)
    if checker.returncode:
        logger.error("Checking an archive ended with status %s", checker.returncode)
        raise Fault("server.fault")


def _batches(reader: ArchiveReader) -> Iterator[list[Entry] | StoredPicture]:
    entries: list[Entry] = []
    began = 0
    for part in reader:
        if isinstance(part, StoredPicture):
            yield part
            continue
        entries.append(part)
        is_heavy = reader.bytes_read - began > _BYTES_A_TRANSACTION
        if is_heavy or len(entries) == _ENTRIES_A_TRANSACTION:
            yield entries
            entries, began = [], reader.bytes_read
    if entries:
        yield entries


def _extend(
    connection: Connection, table_id: str, seq: int, state: State, entries: list[Entry]
) -> State:
    state = table_log.extend(connection, table_id, seq, state, entries)
    while search.index_some(connection, table_id):  # or the first search would wait for it all
        pass
    return state


def _open_for_play(
    connection: Connection, table_id: str, began: int, seq: int, state: State, account_id: str
) -> None:
    accounts.require_standing(connection, account_id)
    imports.finish(connection, table_id, began)
    table_log.create_table(connection, table_id, state)
    for log in state.all(OldLog).values():
        if log.stage is not Stage.KEPT:  # the archive was made while it came or went
            old_logs.note_unsettled(connection, table_id, log.id)
    members = state.all(Member).values()
    first_gm = next(member for member in members if member.is_gm)
    seats.seat(connection, table_id, first_gm.id, account_id, seq)
    for member in members:
        if member is not first_gm:
            invitation = Invitation(new_secret(), table_id, member.role, member.id)
            seats.invite(connection, invitation, now())
