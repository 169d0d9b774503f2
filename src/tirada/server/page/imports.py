"""What the pages that import a file have in common."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar
from weakref import WeakValueDictionary

from starlette.datastructures import FormData, UploadFile

from tirada.server.common.refusals import TooLarge
from tirada.server.http import guards
from tirada.server.live.member_session import MemberSession

T = TypeVar("T")

_LONGEST_ECHO = 100_000
_thread = ThreadPoolExecutor(1, "tirada-import")  # one at a time bounds the memory
# By account, so that nobody's files can fill the thread's queue.
_turns: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()


async def pasted_or_chosen(form: FormData) -> bytes | str:
    upload = form.get("file")
    data: bytes | str = str(form.get("text", ""))
    if isinstance(upload, UploadFile) and upload.filename:
        data = await upload.read()
    if len(data) > guards.MOST_FILE_BYTES:
        raise TooLarge("server.file_too_large", megabytes=guards.MOST_FILE_MEGABYTES)
    return data


async def in_turn(session: MemberSession, work: Callable[..., T], *args: object) -> T:
    async with _turns.setdefault(session.login.account.id, asyncio.Lock()):
        return await asyncio.get_running_loop().run_in_executor(_thread, work, *args)


def echoed(text: str) -> str:
    """Pasted text, put back in its box to be corrected."""
    return text if len(text) <= _LONGEST_ECHO else ""
