"""Calling Telegram, within its rates. Its addresses hold the token, so no error's text is kept."""

import asyncio
import logging
from collections.abc import AsyncIterator, Sequence
from contextlib import aclosing, asynccontextmanager, suppress
from io import BytesIO

import aiogram
from aiogram import exceptions as errors
from aiogram import types
from aiogram.client.session.aiohttp import AiohttpSession
from aiogram.client.telegram import PRODUCTION
from aiohttp import ClientError
from PIL import Image

from tirada.bridges.common.commands import language_of, listed
from tirada.bridges.common.pace import Pace
from tirada.bridges.common.pieces import Piece, digest_of
from tirada.bridges.common.service import (
    PRIVATE,
    Identity,
    Listener,
    Origin,
    Unusable,
    private,
    read_at_most,
)
from tirada.bridges.telegram import markup, updates
from tirada.language import Language, phrase, say
from tirada.server.outside.delivery import Gone, TryLater, Undelivered
from tirada.server.tables import pictures

SERVER = PRODUCTION
# Each a little slower than Telegram allows, since calls do not arrive as evenly as they leave.
IN_A_CHAT, IN_A_GROUP, IN_ALL = (1, 1.1), (20, 62.0), (25, 1.0)
_POLL_SECONDS = 25
_PAUSES = 1, 3, 10
_UPDATES = ["message", "edited_message", "callback_query"]
_LONGEST_ALERT = 200
_NO_PREVIEW = types.LinkPreviewOptions(is_disabled=True)
_SHUT_OUT = ("chat not found", "not enough rights", "have no rights", "topic_closed")

logging.getLogger("aiogram").setLevel(logging.CRITICAL)


class _Refused(Undelivered):
    def __init__(self, description: str) -> None:
        super().__init__(phrase("notices.cause.status", status=400))
        self.is_shut_out = any(each in description for each in _SHUT_OUT)
        self.is_needless = "not modified" in description or "not found" in description
        self.has_no_text = "no text" in description


class ServiceBot:
    size = markup.SIZE
    ids_span_chats = False

    def __init__(self, token: str) -> None:
        self._api = aiogram.Bot(token, AiohttpSession(api=SERVER))
        self._overall = Pace(IN_ALL)
        self._paces: dict[str, Pace] = {}
        self._answering: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        async with self._calling():
            try:
                self._me = await self._api.get_me()
            except (errors.TelegramUnauthorizedError, errors.TelegramNotFound):
                raise Unusable("bad_token") from None

    async def close(self) -> None:
        for task in self._answering:
            task.cancel()
        await self._api.session.close()

    async def listen(self, listener: Listener) -> None:
        """Telegram keeps an update until a later offset is asked for, once it is dealt with."""
        name = self._me.username or ""
        await self._list_commands()
        await listener.ready(self._identity())
        offset = None
        while True:
            news = await self._poll(offset)
            for update in news:
                if press := update.callback_query:
                    await self._pressed(listener, press)
                else:
                    await updates.pass_on(update, listener, name, self._fetch)
            # Ids start anywhere after an idle week, so an offset is never used twice.
            offset = news[-1].update_id + 1 if news else None

    async def rest(self, chat: str) -> None:
        await self._pace(chat).rest()

    async def send(self, chat: str, piece: Piece, once: str = "") -> int:
        (text, entities), keys, to = markup.text_of(piece), markup.keyboard_of(piece), _id(chat)
        if piece.picture is None:
            async with self._calling(chat):
                sent = await self._api.send_message(
                    to, text, entities=entities, reply_markup=keys, link_preview_options=_NO_PREVIEW
                )
            return sent.message_id
        file = types.BufferedInputFile(piece.picture, "picture.webp")
        with suppress(_Refused):  # as one that is very long and thin is
            async with self._calling(chat):
                sent = await self._api.send_photo(to, file, caption=text, caption_entities=entities)
            return sent.message_id
        async with self._calling(chat):
            sent = await self._api.send_document(to, file, caption=text, caption_entities=entities)
        return sent.message_id

    async def edit(self, chat: str, message: int, piece: Piece) -> None:
        (text, entities), to = markup.text_of(piece), _id(chat)
        try:
            async with self._calling(chat):
                if piece.picture:
                    await self._api.edit_message_caption(
                        chat_id=to, message_id=message, caption=text, caption_entities=entities
                    )
                else:
                    await self._api.edit_message_text(
                        text,
                        chat_id=to,
                        message_id=message,
                        entities=entities,
                        reply_markup=markup.keyboard_of(piece),
                        link_preview_options=_NO_PREVIEW,
                    )
        except _Refused as refused:
            if refused.has_no_text:  # an erased picture that is too old to delete
                blank = types.InputMediaPhoto(media=_blank(), caption=text)
                async with self._calling(chat):
                    await self._api.edit_message_media(blank, chat_id=to, message_id=message)
            elif not refused.is_needless:
                raise

    async def delete(self, chat: str, message: int) -> bool:
        try:
            async with self._calling():
                return await self._api.delete_message(_id(chat), message)
        except _Refused as refused:
            return refused.is_needless
        except Gone:
            return False

    def _identity(self) -> Identity:
        problem = "" if self._me.can_read_all_group_messages else "privacy"
        return Identity(self._me.username or "", str(self._me.id), problem)

    async def _list_commands(self) -> None:
        for language, code in ((Language.ENGLISH, None), (Language.SPANISH, "es")):
            menu = [
                types.BotCommand(command=each.name, description=each.about[:256])
                for each in listed(language)
            ]
            with suppress(Undelivered):  # they can be typed all the same
                async with self._calling():
                    await self._api.set_my_commands(menu, language_code=code)

    async def _poll(self, offset: int | None) -> list[types.Update]:
        """A dropped poll is usual, and no reason to cut short what is being sent."""
        for pause in _PAUSES:
            try:
                return await self._updates(offset)
            except TryLater:
                await asyncio.sleep(pause)
        return await self._updates(offset)

    async def _updates(self, offset: int | None) -> list[types.Update]:
        async with self._calling():
            try:
                return await self._api.get_updates(
                    offset,
                    timeout=_POLL_SECONDS,
                    allowed_updates=_UPDATES,
                    request_timeout=2 * _POLL_SECONDS,
                )
            except errors.TelegramUnauthorizedError:
                raise Unusable("bad_token") from None
            except errors.TelegramConflictError:
                raise Unusable("taken", may_pass=True) from None

    async def _pressed(self, listener: Listener, press: types.CallbackQuery) -> None:
        user, chat = str(press.from_user.id), press.message and press.message.chat
        where = str(chat.id) if chat and chat.type != "private" else private(user)
        number = int(digest_of(press.id)[:15], 16)
        origin = Origin(where, user, number, language_of(press.from_user.language_code))

        async def respond(pieces: Sequence[Piece]) -> None:
            task = asyncio.create_task(self._answer(press, origin, pieces))
            self._answering.add(task)
            task.add_done_callback(self._answering.discard)

        await listener.pressed(origin, press.data or "", respond)

    async def _answer(
        self, press: types.CallbackQuery, origin: Origin, pieces: Sequence[Piece]
    ) -> None:
        """A few words fit in an alert, which only whoever pressed sees."""
        alert = "".join(markup.text_of(piece)[0] for piece in pieces)
        if markup.SIZE.measure(alert) > _LONGEST_ALERT or any(piece.keys for piece in pieces):
            note = "see_private"
            try:
                for piece in pieces:
                    await self.send(private(origin.user), piece)
            except Undelivered:
                note = "open_private"
            alert = "" if origin.is_private else say(phrase(f"bridge.{note}"), origin.language)
        with suppress(Undelivered):  # it may be too old
            async with self._calling():
                await self._api.answer_callback_query(press.id, alert or None, bool(alert))

    async def _fetch(self, file_id: str) -> bytes:
        async with self._calling():
            file = await self._api.get_file(file_id)
            address = SERVER.file_url(self._api.token, file.file_path or "")
            async with aclosing(self._api.session.stream_content(address)) as chunks:
                return await read_at_most(chunks, pictures.MOST_BYTES)

    def _pace(self, chat: str) -> Pace:
        limits = [IN_A_CHAT] if chat.startswith(PRIVATE) else [IN_A_CHAT, IN_A_GROUP]
        return self._paces.setdefault(chat, Pace(*limits))

    @asynccontextmanager
    async def _calling(self, chat: str = "") -> AsyncIterator[None]:
        pace = self._pace(chat) if chat else self._overall
        if chat:
            await pace.take()
        await self._overall.take()
        try:
            yield
        except errors.TelegramRetryAfter as error:
            pace.hold(error.retry_after)
            raise TryLater(phrase("notices.cause.status", status=429), error.retry_after) from None
        except (errors.TelegramForbiddenError, errors.TelegramMigrateToChat):
            raise Gone(phrase("bridge.problem.shut_out")) from None
        except errors.TelegramBadRequest as error:
            refused = _Refused(error.message.lower())
            raise (Gone(refused.cause) if refused.is_shut_out else refused) from None
        except (errors.AiogramError, ClientError, TimeoutError) as error:
            cause = phrase("notices.cause.unreachable", error=type(error).__name__)
            raise TryLater(cause) from None


def _id(chat: str) -> int:
    return int(chat.removeprefix(PRIVATE))


def _blank() -> types.BufferedInputFile:
    file = BytesIO()
    Image.new("L", (64, 64), 128).save(file, "PNG")
    return types.BufferedInputFile(file.getvalue(), "blank.png")
