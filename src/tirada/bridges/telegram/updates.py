"""Telegram's messages, as the shared bridge takes them."""

import re
from collections.abc import Awaitable, Callable
from functools import partial

from aiogram import types

from tirada.bridges.common.commands import language_of
from tirada.bridges.common.service import Attachment, Listener, Origin, Written, private

Fetch = Callable[[str], Awaitable[bytes]]
_ADDRESSED = re.compile(r"(/\w+)@(\w+)")


async def pass_on(update: types.Update, listener: Listener, bot_name: str, fetch: Fetch) -> None:
    message = update.message or update.edited_message
    if message is None:
        return
    if message.migrate_to_chat_id:
        await listener.moved(str(message.chat.id), str(message.migrate_to_chat_id))
    elif message.migrate_from_chat_id:
        await listener.moved(str(message.migrate_from_chat_id), str(message.chat.id))
    elif written := _written(message, bot_name, fetch):
        if update.message:
            await listener.written(written)
        else:  # two edits may share a second
            await listener.edited(written, update.update_id)


def _written(message: types.Message, bot_name: str, fetch: Fetch) -> Written | None:
    """None for what is not a person's own words to this bot."""
    sender, chat, text = message.from_user, message.chat, message.text or message.caption or ""
    if sender is None or sender.is_bot or message.sender_chat or message.forward_origin:
        return None
    if addressed := _ADDRESSED.match(text):
        if addressed[2].lower() != bot_name.lower():
            return None
        text = addressed[1] + text[addressed.end() :]
    file: types.PhotoSize | types.Document | None = message.photo[-1] if message.photo else None
    if message.document and (message.document.mime_type or "").startswith("image/"):
        file = message.document
    if not (text or file):
        return None
    pictures = []
    if file:
        name = (message.document and message.document.file_name) or "photo.jpg"
        pictures.append(Attachment(name, file.file_size or 0, partial(fetch, file.file_id)))
    user, language = str(sender.id), language_of(sender.language_code)
    where = private(user) if chat.type == "private" else str(chat.id)
    origin = Origin(where, user, message.message_id, language, chat.title or "")
    answered = message.reply_to_message
    return Written(origin, text, tuple(pictures), answered.message_id if answered else None)
