"""All that the server holds of one account, as a ZIP file for its holder."""

import asyncio
import json
from collections.abc import AsyncIterator
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from tirada.language import Language
from tirada.render.data import post_json, table_json
from tirada.server.accounts.logins import require_session
from tirada.server.common import limits
from tirada.server.live.rooms import Rooms
from tirada.server.tables.directory import name_of
from tirada.store import Database
from tirada.store.log.table_log import NewerTable
from tirada.store.people import contacts, credentials, past_seats, seats
from tirada.store.people.credentials import Login
from tirada.store.posts import history, pages, pictures
from tirada.table.cards.macros import Macro
from tirada.table.engine import dispatch
from tirada.table.model.pages import Page, PageText
from tirada.table.model.posts import Picture, Post, Prose
from tirada.table.model.records import Character, Member, Prepared, Scene
from tirada.table.model.state import State
from tirada.table.notebook.passages import source_of
from tirada.table.secrecy import gate

_BYTES_AT_ONCE = 256 * 1024


class OwnData:
    def __init__(self, database: Database, rooms: Rooms, folder: Path) -> None:
        self._database = database
        self._rooms = rooms
        self._folder = folder

    async def export(self, login: Login) -> AsyncIterator[bytes]:
        require_session(login)
        await limits.require(self._database, {f"data of {login.account.id}": limits.OWN_DATA})
        return self._packed(login)

    async def _packed(self, login: Login) -> AsyncIterator[bytes]:
        with TemporaryFile(dir=self._folder) as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as bundle:
                async for name, data in self._files(login):
                    await asyncio.to_thread(bundle.writestr, name, data)
            file.seek(0)
            while chunk := await asyncio.to_thread(file.read, _BYTES_AT_ONCE):
                yield chunk

    async def _files(self, login: Login) -> AsyncIterator[tuple[str, bytes]]:
        account, read = login.account, self._database.read
        past = (await read(past_seats.of_account, account.id)).values()
        members = {it.table_id: it.member_id for it in past if it.is_at_a_table}
        members |= await read(seats.seats_of, account.id)
        too_new = []
        for table_id, member_id in members.items():
            try:
                state = (await self._rooms.open(table_id)).current.state
            except NewerTable:
                too_new.append(table_id)
                continue
            table = _seat(state, member_id)
            table["posts"] = await self._posts(table_id, state, member_id, account.language)
            table |= _kept_lines(state, member_id)
            yield f"tables/{table_id}/table.json", await asyncio.to_thread(_encoded, table)
            async for id, text in self._versions(table_id, state, member_id):
                yield f"tables/{table_id}/pages/{id}.md", text.encode()
            for id in await read(pictures.uploaded_by, table_id, member_id):
                if picture := await read(pictures.load, table_id, id):
                    yield f"tables/{table_id}/pictures/{id}.webp", picture.data
        tokens = await read(credentials.tokens_of, account.id)
        choices = await read(contacts.choices_of, account.id)
        about = {
            "name": account.name,
            "language": account.language.value,
            "contacts": await read(contacts.of_account, account.id),
            "notices": json.loads(choices or "{}"),
            "tokens": [{"label": it.label, "created_at": it.created_at} for it in tokens],
            "tables_that_need_an_upgrade": too_new,
        }
        yield "account.json", _encoded(about)

    async def _versions(
        self, table_id: str, state: State, member_id: str
    ) -> AsyncIterator[tuple[str, str]]:
        """A page's passages are a GM's to have."""
        reader = state.get(Member, member_id) or gate.ANYONE
        async for post in self._theirs(table_id, state, member_id):
            if isinstance(card := post.card, PageText):
                yield post.id, f"# {card.title}\n\n{source_of(card.shown_to(reader))}\n"

    async def _theirs(self, table_id: str, state: State, member_id: str) -> AsyncIterator[Post]:
        """Each version that they saved, and the latest of each page that only they read."""
        read, after = self._database.read, 0
        while some := await read(pages.written_by, table_id, member_id, after):
            after = some[-1][0]
            for _, post in some:
                yield post
        for page in [it for it in state.all(Page).values() if it.keeper() == member_id]:
            latest = await read(pages.latest, table_id, page)
            if latest and latest.author != member_id:
                yield latest

    async def _posts(
        self, table_id: str, state: State, member_id: str, language: Language
    ) -> list[dict[str, Any]]:
        member, found = state.get(Member, member_id), []
        for scene in state.all(Scene):
            after = 0
            while some := await self._database.read(
                history.by_author, table_id, member_id, scene, after
            ):
                after = some[-1].position
                found += [(it.position, _post(state, member, it.post, language)) for it in some]
        return [post for _, post in sorted(found, key=lambda it: it[0]) if post]


def _seat(state: State, member_id: str) -> dict[str, Any]:
    member = state.get(Member, member_id)
    if member is None:
        return {"table": None, "name": None, "role": None, "sheets": {}}
    own = {each.name for each in state.all(Character).values() if each.owner == member_id}
    sheets = table_json(dispatch.view_of(state, member))["sheets"]
    return {
        "table": name_of(state),
        "name": member.name,
        "role": member.role.value,
        "sheets": {name: sheet for name, sheet in sheets.items() if name in own},
    }


def _kept_lines(state: State, member_id: str) -> dict[str, Any]:
    macros, plans = state.all(Macro).values(), state.all(Prepared).values()
    return {
        "macros": {each.name: each.text for each in macros if each.owner == member_id},
        "prepared": [each.text for each in plans if each.member == member_id],
    }


def _post(
    state: State, member: Member | None, post: Post, language: Language
) -> dict[str, Any] | None:
    """One's own words are no secret. What the table made of one's lines may be."""
    if isinstance(post.card, Prose | Picture) and not (post.audience and post.audience.blind):
        return post_json(post, language) | {"earlier": post.card.earlier}
    seen = member and gate.post_for(state, member, post)
    return post_json(seen, language) if seen else None


def _encoded(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=1).encode()
