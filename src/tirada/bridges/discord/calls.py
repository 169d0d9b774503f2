"""The library's errors, as the shared bridge takes them. None of their text is kept."""

from collections.abc import Iterator
from contextlib import contextmanager

import aiohttp
import discord

from tirada.language import phrase
from tirada.server.outside.delivery import Gone, TryLater, Undelivered

_UNKNOWN_CHANNEL, _NOT_ITS_MESSAGE = 10003, 50005


@contextmanager
def calling() -> Iterator[None]:
    """discord.py waits out each route's rate by itself."""
    try:
        yield
    except discord.HTTPException as error:
        cause = phrase("notices.cause.status", status=error.status)
        if error.code == _UNKNOWN_CHANNEL or (
            error.status == 403 and error.code != _NOT_ITS_MESSAGE
        ):
            raise Gone(cause) from None
        if error.status in (401, 429) or error.status >= 500:
            seconds = error.response.headers.get("Retry-After", "")
            raise TryLater(cause, int(seconds) if seconds.isdigit() else 0) from None
        raise Undelivered(cause) from None
    except (aiohttp.ClientError, OSError) as error:
        raise TryLater(phrase("notices.cause.unreachable", error=type(error).__name__)) from None
