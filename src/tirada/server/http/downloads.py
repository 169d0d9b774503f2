"""Answers that are files."""

import logging
import re
from urllib.parse import quote

from starlette.requests import HTTPConnection
from starlette.responses import StreamingResponse
from starlette.types import Message, Receive, Scope, Send

from tirada.language import Refusal, fold
from tirada.server.http.requests import require_login_still

_LONGEST_STEM = 80

logger = logging.getLogger("tirada.server")


class Download(StreamingResponse):
    """One that is refused halfway is left unfinished, so that nobody takes the part for whole."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_while_logged_in(message: Message) -> None:
            await send(message)  # which takes as long as its reader likes
            if message.get("more_body"):
                await require_login_still(HTTPConnection(scope))

        await super().__call__(scope, receive, send_while_logged_in)

    async def stream_response(self, send: Send) -> None:
        try:
            await super().stream_response(send)
        except Refusal as refusal:
            logger.info("A download was cut short: %s", refusal.phrase.key)


def attachment(title: str, extension: str) -> dict[str, str]:
    """A member's text gives the file its name, and only letters, digits and spaces get through."""
    stem = " ".join(re.findall(r"[^\W_]+", title))[:_LONGEST_STEM].strip() or "tirada"
    plain = "-".join(re.findall(r"[a-z0-9]+", fold(stem))) or "tirada"
    names = f"filename=\"{plain}.{extension}\"; filename*=UTF-8''{quote(stem)}.{extension}"
    return {"Content-Disposition": f"attachment; {names}"}
