"""Everything that routes and sockets may ask for, wired together."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass

from sqlalchemy import Connection, make_url

from tirada.server.accounts.logins import Accounts
from tirada.server.accounts.return_links import ReturnLinks
from tirada.server.archives.own_data import OwnData
from tirada.server.archives.whole_tables import Archives
from tirada.server.common.background import Background
from tirada.server.common.options import Options
from tirada.server.common.sources import now
from tirada.server.erasure import scrubber
from tirada.server.erasure.account_removal import AccountRemoval
from tirada.server.erasure.seat_eraser import SeatEraser
from tirada.server.live.peers import Appended, Peers
from tirada.server.live.read_marks import ReadMarks
from tirada.server.live.room import Utilities
from tirada.server.live.rooms import Rooms
from tirada.server.notebook.folders import Folders
from tirada.server.notices.bot_setup import BotSetup
from tirada.server.notices.channels import Channels
from tirada.server.notices.mail_setup import MailSetup
from tirada.server.notices.push import Push
from tirada.server.notices.scene_links import SceneLinks
from tirada.server.notices.sender import Sender
from tirada.server.old_logs.importer import OldLogs
from tirada.server.outside.mail import Mail
from tirada.server.queries.pool import Queries
from tirada.server.tables.directory import Tables
from tirada.server.tables.invitations import Invitations
from tirada.server.tables.pictures import Pictures
from tirada.store import Database, StorageFailed
from tirada.store.db import rate_limits
from tirada.store.log import imports
from tirada.store.log.group_commit import GroupCommit
from tirada.store.people import credentials, one_use_links, sent_forms

_TIDY_SECONDS = 3600
_ERASING_SECONDS = 300


@dataclass(frozen=True, slots=True)
class Services:
    options: Options
    database: Database
    accounts: Accounts
    tables: Tables
    invitations: Invitations
    pictures: Pictures
    folders: Folders
    archives: Archives
    push: Push
    channels: Channels
    sender: Sender
    mail_setup: MailSetup
    return_links: ReturnLinks
    peers: Peers
    own_data: OwnData
    account_removal: AccountRemoval
    rooms: Rooms
    bot_setup: BotSetup
    scene_links: SceneLinks
    old_logs: OldLogs


@asynccontextmanager
async def running_services(options: Options) -> AsyncIterator[Services]:
    """The database must be at today's schema."""
    database = Database(make_url(options.database))
    background = Background()
    peers = Peers(database, background)
    commits = GroupCommit(database, lambda table_id: peers.encode(Appended(table_id)))
    push, mail = Push(database, options), Mail(database, options)
    channels = Channels(database, push, mail)
    queries = Queries(background)
    read_marks = ReadMarks(database, background)
    rooms = Rooms(Utilities(database, commits, peers, background, read_marks))
    accounts = Accounts(database, rooms.end_logins)
    tables = Tables(database, accounts, rooms, queries)
    bot_setup = BotSetup(database)
    eraser = SeatEraser(database, rooms)
    sender = Sender(database, rooms, channels, background)
    try:
        await push.start()
        await channels.start()
        sender.start()
        rooms.start()
        queries.start()
        background.every(_TIDY_SECONDS, lambda: database.write(_tidy))
        background.start(eraser.catch_up())
        background.every(_ERASING_SECONDS, eraser.catch_up)
        scrubber.start(database, background)
        yield Services(
            options,
            database,
            accounts,
            tables,
            Invitations(database, rooms),
            pictures := Pictures(database),
            Folders(database, pictures, options.folder),
            Archives(database, tables, options.folder),
            push,
            channels,
            sender,
            MailSetup(database, accounts, mail),
            ReturnLinks(database, mail, background, rooms.end_logins),
            peers,
            OwnData(database, rooms, options.folder),
            AccountRemoval(database, accounts, rooms, eraser),
            rooms,
            bot_setup,
            SceneLinks(database, bot_setup),
            OldLogs(database, rooms, background, options.folder),
        )
    finally:
        with suppress(StorageFailed):  # the store has logged it
            await read_marks.save()
        await peers.finish()
        await background.stop()
        await queries.stop()
        push.stop()
        mail.stop()
        database.close()


def _tidy(connection: Connection) -> None:
    credentials.forget_expired(connection, now())
    imports.erase_abandoned(connection, now())
    one_use_links.forget_expired(connection, now())
    rate_limits.forget_rested(connection, now())
    sent_forms.forget_old(connection, now())
