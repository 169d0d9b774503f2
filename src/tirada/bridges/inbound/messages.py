"""What people write in a linked chat, where everyone can read it, and what becomes of it."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress

from tirada.bridges.common import lines
from tirada.bridges.common.lines import Source, command_id
from tirada.bridges.common.pieces import Piece
from tirada.bridges.common.service import Attachment, Bot, Origin, Written, private
from tirada.bridges.inbound.requests import Requests
from tirada.bridges.inbound.seats import Seat, Seats
from tirada.bridges.table import drawing
from tirada.language import Label, Language, Refusal, phrase
from tirada.server.common.background import Background
from tirada.server.outside.delivery import Gone, TryLater, Undelivered
from tirada.server.services import Services
from tirada.server.tables import pictures
from tirada.store import StorageFailed
from tirada.store.log import table_log
from tirada.store.people import accounts, seats
from tirada.store.people.chats import Link
from tirada.store.posts import copies
from tirada.store.posts.copies import Shelf
from tirada.table.commands.story.talk import LONGEST_CAPTION
from tirada.table.engine import dispatch
from tirada.table.model.posts import Picture, Post, Prose
from tirada.table.model.records import Member
from tirada.table.model.state import State
from tirada.table.syntax import inline
from tirada.table.system.game import game_of

_SECRET_COMMANDS = {"whisper", "private", "blind"}
_TRIES_TO_TELL = 3


def _may_stay(state: State, posts: Sequence[Post]) -> bool:
    """A message with commands. A GM's can name what is hidden, whatever they do."""
    authors = [state.get(Member, post.author) for post in posts if post.author]
    is_open = all(post.audience is None for post in posts)
    return is_open and bool(posts) and not any(it is None or it.is_gm for it in authors)


class Messages:
    def __init__(
        self, services: Services, bot: Bot, seats: Seats, requests: Requests, background: Background
    ) -> None:
        self._services = services
        self._database = services.database
        self._bot = bot
        self._seats = seats
        self._requests = requests
        self._background = background
        self._unreachable: set[str] = set()  # the users who have been told so

    async def written(self, link: Link, message: Written) -> None:
        try:
            seat = await self._seats.at(message.origin)
        except StorageFailed:
            raise
        except Refusal as refusal:
            await self._from_a_stranger(link, message, refusal)
            return
        is_reading = lines.first_command(message.text)[0] in lines.NOTEBOOK
        if is_reading or dispatch.is_heavy(seat.session.state, message.text):  # it changes nothing
            await self._bot.delete(link.chat, message.origin.id)
            self._background.start(self._query(message))
        elif lines.commands_in(message.text) or (
            seat.session.member.is_gm and inline.rolls_in(message.text)  # the post may hide them
        ):
            await self._commands(seat, message)
        else:
            await self._prose(seat, message)

    async def edited(self, link: Link, message: Written, stamp: int) -> None:
        """Only the words of a post change. No command is given again."""
        origin = message.origin
        made = await self._made_by(link, origin.id, Source.PROSE)
        texts = [post for post in made if isinstance(post.card, Prose | Picture)]
        if not texts:
            return
        seat = await self._seats.at(origin)
        if len(texts) > 1 or lines.commands_in(message.text):
            raise Refusal("bridge.cannot_edit")
        line = f"/edit #{texts[0].id} {message.text}"
        await seat.send(command_id(link, Source.EDIT, origin.id, stamp), line)

    async def deleted(self, link: Link, message: int) -> None:
        """The bot's own deleting of a secret must not erase it from the table."""
        posts = await self._made_by(link, message, Source.PROSE)
        if not posts:
            posts = await self._made_by(link, message, Source.COMMANDS)
            state = (await self._services.rooms.open(link.table_id)).current.state
            posts = posts if _may_stay(state, posts) else []
        if any(post.removed for post in posts):  # the bot has deleted it for that one's sake
            return
        for place, post in enumerate(posts):
            id = await self._database.read(seats.account_of, link.table_id, post.author or "")
            account = await self._database.read(accounts.with_id, id or "")
            if account and isinstance(post.card, Prose | Picture):
                seat, detail = await self._seats.take(account, link), f"deleted{place}"
                await seat.send(
                    command_id(link, Source.UNSEEN, message, detail), f"/remove #{post.id}"
                )

    def tell(self, origin: Origin, pieces: Sequence[Piece], then_delete: bool = False) -> None:
        """In private, and with nobody's lines waiting for it."""
        if pieces:
            self._background.start(self._tell(origin, pieces, then_delete))

    async def _prose(self, seat: Seat, message: Written) -> None:
        origin = message.origin
        try:
            text = await self._line(seat, message)
            answer = await seat.send(command_id(seat.link, Source.PROSE, origin.id), text)
        except StorageFailed:
            raise
        except Refusal as refusal:
            if inline.rolls_in(message.text):  # one may have been meant as secret
                await self._bot.delete(origin.chat, origin.id)
            # The chat should not show as said what the table did not take.
            said = phrase("bridge.not_posted"), message.text
            pieces = await self._requests.refusal(origin, refusal, *said)
            self.tell(origin, pieces, then_delete=not message.pictures)
            return
        reply = drawing.reply_text(answer.reply, seat.language)
        self.tell(origin, await self._requests.words(origin, reply))

    async def _commands(self, seat: Seat, message: Written) -> None:
        origin, said = message.origin, list[Label]()
        try:
            text = await self._line(seat, message)
            answer = await seat.send(command_id(seat.link, Source.COMMANDS, origin.id), text)
        except StorageFailed:
            raise
        except Refusal as refusal:  # it may be a secret with a slip in it
            note = await self._withdraw(origin)
            self.tell(origin, await self._requests.refusal(origin, refusal, note, message.text))
            return
        if seat.session.member.is_gm or not _may_stay(seat.session.state, answer.posts):
            note = await self._withdraw(origin)
            said += [note] if any(post.audience for post in answer.posts) else []
        reply = drawing.reply_text(answer.reply, seat.language)
        self.tell(origin, await self._requests.words(origin, *said, reply))

    async def _query(self, message: Written) -> None:
        try:
            pieces = await self._requests.line(message.origin, message.text)
        except Refusal as refusal:
            pieces = await self._requests.refusal(message.origin, refusal)
        self.tell(message.origin, pieces)

    async def _from_a_stranger(self, link: Link, message: Written, refusal: Refusal) -> None:
        """Their talk is the chat's own business. A command of the table's gets an explanation."""
        state = (await self._services.rooms.open(link.table_id)).current.state
        known = dispatch.commands_of(game_of(state))
        if keys := {known[it].key for it in lines.commands_in(message.text) if it in known}:
            notes = [await self._withdraw(message.origin)] if keys & _SECRET_COMMANDS else []
            self.tell(message.origin, await self._requests.refusal(message.origin, refusal, *notes))

    async def _withdraw(self, origin: Origin) -> Label:
        is_gone = await self._bot.delete(origin.chat, origin.id)
        return phrase("bridge.withdrawn" if is_gone else "bridge.delete_it")

    async def _line(self, seat: Seat, message: Written) -> str:
        """The message as one would type it in the page."""
        parts, text = [], message.text
        is_prose = not lines.commands_in(text)
        if await self._made_by(seat.link, message.origin.id, Source.PROSE, Source.COMMANDS):
            return text  # the log has it, and will only repeat its answer
        for picture in message.pictures:
            parts.append(f"/picture img:{await self._upload(seat, picture)}")
        if parts and is_prose and len(text) <= LONGEST_CAPTION and len(text.splitlines()) == 1:
            parts[0] += f" {text}"
        elif text:
            parts.insert(0, text)
        line, original = "\n".join(parts), await self._answered(seat, message) if is_prose else None
        return f"/reply #{original} {line}" if original else line

    async def _upload(self, seat: Seat, picture: Attachment) -> str:
        if picture.size > pictures.MOST_BYTES:
            raise pictures.too_large(picture.name)
        try:
            data = await picture.fetch()
        except Undelivered as failure:
            raise Refusal("bridge.no_picture", cause=failure.cause) from None
        return await self._services.pictures.upload(seat.session, picture.name, data)

    async def _answered(self, seat: Seat, message: Written) -> str | None:
        """The post that it replies to, if that is clear and can be quoted here."""
        if message.reply_to is None:
            return None
        link, read = seat.link, self._database.read
        ids = await read(copies.posts_in, Shelf(link.table_id, link.id), message.reply_to)
        posts = list((await read(table_log.load_posts, link.table_id, ids)).values())
        posts = posts or await self._made_by(link, message.reply_to, Source.PROSE)
        usable = [it for it in posts if it.scene == seat.scene and not (it.removed or it.audience)]
        return usable[0].id if len(usable) == 1 else None

    async def _made_by(self, link: Link, message: int, *sources: Source) -> list[Post]:
        """As they stand now, and not through the gate."""
        members = (await self._services.rooms.open(link.table_id)).current.state.all(Member)
        commands = [command_id(link, source, message) for source in sources]
        ids = await self._database.read(copies.made_by, link.table_id, list(members), commands)
        found = await self._database.read(table_log.load_posts, link.table_id, ids) if ids else {}
        return [found[id] for id in ids if id in found]

    async def _tell(self, origin: Origin, pieces: Sequence[Piece], then_delete: bool) -> None:
        with suppress(Undelivered):
            try:
                for piece in pieces:
                    await self._insist(private(origin.user), piece)
            except Gone:
                await self._ask_to_open(origin)
                return
            if then_delete:
                await self._bot.delete(origin.chat, origin.id)

    async def _insist(self, chat: str, piece: Piece) -> None:
        for _ in range(_TRIES_TO_TELL):
            try:
                await self._bot.send(chat, piece)
                return
            except TryLater as failure:
                await asyncio.sleep(max(failure.seconds, 1))
        await self._bot.send(chat, piece)

    async def _ask_to_open(self, origin: Origin) -> None:
        """Once, and without a word of what there was to tell."""
        if not origin.is_private and origin.user not in self._unreachable:
            self._unreachable.add(origin.user)
            link = await self._seats.link_of(origin.chat)
            language = Language(link.language) if link else origin.language
            for piece in drawing.words([phrase("bridge.open_private")], language, self._bot.size):
                await self._bot.send(origin.chat, piece)
