"""The notebook's way out and in, as a zipped folder of Markdown files."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryFile
from zipfile import ZIP_DEFLATED, ZipFile

from sqlalchemy import Connection

from tirada.formats.vault.markup import without_fences
from tirada.formats.vault.reading import Note, Vault, VaultReader
from tirada.formats.vault.writing import VaultWriter
from tirada.language import Language, Phrase, Refusal, fold
from tirada.server.common import limits
from tirada.server.common.refusals import NotFound
from tirada.server.common.sources import new_id
from tirada.server.live.batch import Batch
from tirada.server.live.member_session import MemberSession
from tirada.server.notebook import reading, writing
from tirada.server.tables import pictures as uploads
from tirada.store.db.database import Database
from tirada.store.posts import pictures
from tirada.store.posts.pages import Written
from tirada.store.posts.pictures import StoredPicture
from tirada.table.drafting.draft import Draft
from tirada.table.model.pages import PICTURE, Page, Readers
from tirada.table.model.pictures import placed_by
from tirada.table.model.records import Member
from tirada.table.notebook import editing
from tirada.table.notebook.editing import Edit
from tirada.table.secrecy.pages import notebook_for

MOST_MEGABYTES = 200
_BYTES_AT_ONCE = 256 * 1024
_LETTERS_AN_ENTRY = 200_000
_PAGES_AN_ENTRY = 200


@dataclass(slots=True)
class Outcome:
    added: int = 0
    updated: int = 0
    left_out: list[tuple[str, Phrase]] = field(default_factory=list)


class Folders:
    def __init__(self, database: Database, pictures: uploads.Pictures, folder: Path) -> None:
        self._database = database
        self._pictures = pictures
        self._folder = folder
        self._one_at_a_time = asyncio.Lock()  # which bounds the memory

    async def export(self, session: MemberSession, language: Language) -> AsyncIterator[bytes]:
        await limits.require(self._database, {f"notebook of {session.member.id}": limits.OWN_DATA})
        return self._packed(session, language)

    async def _packed(self, session: MemberSession, language: Language) -> AsyncIterator[bytes]:
        notebook, shown = session.scope.notebook, set[str]()
        writer = VaultWriter(notebook, session.reader, session.state.all(Member), language)
        with TemporaryFile(dir=self._folder) as file:
            with ZipFile(file, "w", ZIP_DEFLATED) as bundle:

                def pack(some: list[Written]) -> None:
                    for page, text in some:
                        bundle.writestr(*writer.note(page, text))
                        shown.update(text.pictures())

                async for some in reading.in_batches(session, notebook.in_order):
                    await asyncio.to_thread(pack, some)
                for id in sorted(shown):
                    with suppress(NotFound):  # its page was removed a moment ago
                        data = (await self._pictures.shown(session, id)).data
                        await asyncio.to_thread(bundle.writestr, writer.picture_path(id), data)
            file.seek(0)
            while chunk := await asyncio.to_thread(file.read, _BYTES_AT_ONCE):
                yield chunk

    async def bring_in(
        self, session: MemberSession, chunks: AsyncIterable[bytes], update: bool
    ) -> Outcome:
        """All that can be read is stored in one transaction. The rest is listed."""
        writing.require_writer(session)
        await limits.require(self._database, {f"folders of {session.member.id}": limits.FOLDERS})
        with TemporaryFile(dir=self._folder) as file:
            async for chunk in chunks:
                await asyncio.to_thread(file.write, chunk)
            async with self._one_at_a_time:
                reader = await asyncio.to_thread(VaultReader, file, new_id)
                vault = await asyncio.to_thread(reader.read)
                shown = await self._redrawn(session, reader, vault)
                return await session.take(_Import(session.member.id, vault, shown, update).decide)

    async def _redrawn(
        self, session: MemberSession, reader: VaultReader, vault: Vault
    ) -> dict[str, StoredPicture]:
        found = {}
        for id, path in vault.pictures.items():
            data = await asyncio.to_thread(reader.bytes_of, path, uploads.MOST_BYTES)
            try:
                if data is None:
                    raise uploads.too_large(path)
                data = await self._pictures.redrawn(path, data)
                found[id] = StoredPicture(id, session.member.id, uploads.MEDIA_TYPE, data)
            except Refusal as refusal:
                vault.left_out.append((path, refusal.phrase))
        return found


@dataclass(slots=True)
class _Import:
    member_id: str
    vault: Vault
    pictures: Mapping[str, StoredPicture]
    update: bool

    async def decide(self, batch: Batch) -> Outcome:
        outcome, draft = Outcome(left_out=list(self.vault.left_out)), self._draft(batch)
        notebook, letters, saved = notebook_for(batch.state, draft.member), 0, set[str]()
        titles = [note.properties.title for note in self.vault.notes]
        editing.require_room(draft, sum(not notebook.named(each) for each in titles))
        taken = {fold(it) for page in notebook.pages.values() for it in page.names}
        taken.update(map(fold, titles))
        for note in self.vault.notes:
            try:
                if old := notebook.named(note.properties.title):
                    outcome.updated += await self._update(batch, draft, old, note)
                else:
                    self._add(draft, note, taken)
                    outcome.added += 1
            except Refusal as refusal:
                outcome.left_out.append((note.path, refusal.phrase))
            letters += len(note.text)
            if letters > _LETTERS_AN_ENTRY or len(draft.events) >= _PAGES_AN_ENTRY:
                await self._keep(batch, draft, saved)
                await asyncio.sleep(0)  # other tables play on
                draft, letters = self._draft(batch), 0
        await self._keep(batch, draft, saved)
        return outcome

    def _draft(self, batch: Batch) -> Draft:
        return writing.draft_for(batch, self.member_id)

    def _add(self, draft: Draft, note: Note, taken: set[str]) -> None:
        about = note.properties
        aliases = [each for each in about.aliases if fold(each) not in taken]
        text = self._text(draft.member, note)
        edit = Edit(about.title, text, kind=about.kind, aliases=aliases, locked=about.locked)
        editing.new_page(draft, edit, _readers(draft, note) if draft.member.is_gm else None)
        taken.update(map(fold, aliases))

    async def _update(self, batch: Batch, draft: Draft, named: list[Page], note: Note) -> bool:
        """Only the text changes. A player's file replaces only what is theirs alone."""
        page, before = named[0], len(draft.events)
        is_it = fold(page.title) == fold(note.properties.title) and not named[1:]
        if not (self.update and is_it and (draft.member.is_gm or not page.readers.gms)):
            raise Refusal("vault.exists")
        edit = Edit(text=self._text(draft.member, note))
        editing.save(draft, page, await writing.latest(batch, page), edit)
        return len(draft.events) > before

    def _text(self, member: Member, note: Note) -> str:
        text = PICTURE.sub(lambda it: it[0] if it[2] in self.pictures else it[1], note.text)
        return text if member.is_gm else without_fences(text)

    async def _keep(self, batch: Batch, draft: Draft, saved: set[str]) -> None:
        if entry := draft.entry():
            new = placed_by(entry) - saved
            saved |= new

            def save_pictures(connection: Connection, _: int) -> None:
                for id in new & self.pictures.keys():
                    pictures.save(connection, batch.table_id, self.pictures[id])

            await batch.add(entry, also=save_pictures)


def _readers(draft: Draft, note: Note) -> Readers:
    """The GM's alone, unless an export wrote otherwise."""
    about = note.properties
    if about.audience == "author":
        return Readers((draft.member.id,), gms=False)
    names = set(map(fold, about.members if about.audience == "some" else ()))
    chosen = (it.id for it in draft.all(Member).values() if fold(it.name) in names and not it.is_gm)
    return Readers(tuple(sorted(chosen)), everyone=about.audience == "everyone")
