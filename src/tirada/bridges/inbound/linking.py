"""Redeeming the page's codes: one says who a user is, and another which scene a chat shows."""

from sqlalchemy import Connection

from tirada.bridges.common.service import Origin
from tirada.language import Language, Phrase, Refusal, phrase
from tirada.server.common.sources import new_id, now
from tirada.server.notices.bot_setup import account_purpose, scene_purpose
from tirada.server.notices.scene_links import require_linkable
from tirada.server.services import Services
from tirada.server.tables.directory import name_of
from tirada.store.db import bots, locks
from tirada.store.people import accounts, chats, contacts, one_use_links
from tirada.store.people.accounts import Account
from tirada.store.people.chats import Link
from tirada.store.people.credentials import Login
from tirada.table.model.records import Scene


def account_of(connection: Connection, service: str, user: str) -> Account | None:
    found = contacts.accounts_at(connection, service, user)
    return accounts.with_id(connection, found[0]) if found else None


def login_of(account: Account) -> Login:
    """Like an API token's, it can play and cannot change the account."""
    return Login("", account, is_token=True)


def link_account(
    connection: Connection, service: str, user: str, code: str, heard: int
) -> Account | None:
    """None if it is no such code. Their private messages up to `heard` will not be read."""
    grant = one_use_links.take(connection, code, account_purpose(service), now())
    if grant is None:
        return None
    bots.lock(connection, service)  # or two codes at once could give a user two accounts
    accounts.require_standing(connection, grant.account_id)
    other = account_of(connection, service, user)
    if other and other.id != grant.account_id:
        raise Refusal("bridge.already_someone", name=other.name)
    chats.introduce(connection, grant.account_id, service, user, heard)
    return accounts.with_id(connection, grant.account_id)


async def link_scene(
    services: Services, service: str, origin: Origin, code: str
) -> tuple[Phrase, Language]:
    """Gives what to announce in the chat."""
    database, purpose = services.database, scene_purpose(service)
    grant = await database.read(one_use_links.find, code, purpose, now())
    gm = await database.read(accounts.with_id, grant.account_id) if grant else None
    if not (grant and gm):
        raise Refusal("bridge.bad_code")
    if origin.is_private:
        raise Refusal("bridge.code_for_chat")
    table_id, scene = grant.detail.split()
    session = await services.tables.session_at(login_of(gm), table_id)
    session.require_gm()
    require_linkable(session.state, scene)
    where = service, origin.chat, origin.title[:100], table_id, scene
    link = Link(new_id(), *where, gm.language.value, new_id(), "", session.scope.seq, origin.id)

    def store(connection: Connection) -> None:
        is_good = one_use_links.take(connection, code, purpose, now())
        if not (is_good and locks.hold_table(connection, table_id)):
            raise Refusal("bridge.bad_code")
        bots.lock(connection, service)
        if chats.links(connection, service=service, chat=origin.chat):
            raise Refusal("bridge.already_linked")
        chats.add(connection, link)

    label, table = session.state.all(Scene)[scene].label, name_of(session.state)
    await database.write(store)
    return phrase("bridge.scene_linked", scene=label, table=table), gm.language


def spend(connection: Connection, service: str, code: str) -> None:
    for purpose in (account_purpose(service), scene_purpose(service)):
        one_use_links.take(connection, code, purpose, now())


def move(connection: Connection, service: str, chat: str, to: str) -> None:
    """A group that became another counts its messages afresh."""
    for link in chats.links(connection, service=service, chat=chat):
        if not chats.links(connection, service=service, chat=to):
            chats.change(connection, link.id, chat=to, key=new_id(), heard=0)
            chats.forget_copies(connection, link.id)
