"""Messages as Telegram takes them. Styles go beside the text, so no text is read as markup."""

import re

from aiogram.types import InlineKeyboardButton, InlineKeyboardMarkup, MessageEntity

from tirada.bridges.common.pieces import Piece, Size

_MENTION = re.compile(r"(?<![\w/])@")
_KEYS_IN_A_ROW = 3


def _safe(text: str) -> str:
    """Telegram finds `@name` by itself, and would call that user."""
    return _MENTION.sub("@\u2060", text)


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2


SIZE = Size(4096, lambda text: _units(_safe(text)))


def text_of(piece: Piece) -> tuple[str, list[MessageEntity]]:
    text, entities = "", []
    for span in piece.spans:
        safe = _safe(span.text)
        if span.style:
            entities.append(
                MessageEntity(type=span.style, offset=_units(text), length=_units(safe))
            )
        text += safe
    return text, entities


def keyboard_of(piece: Piece) -> InlineKeyboardMarkup | None:
    keys = [InlineKeyboardButton(text=key.label, callback_data=key.data) for key in piece.keys]
    is_row = len(keys) <= _KEYS_IN_A_ROW and all(len(key.text) < 16 for key in keys)
    rows = [keys] if is_row else [[key] for key in keys]
    return InlineKeyboardMarkup(inline_keyboard=rows) if keys else None
