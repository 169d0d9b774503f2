"""Uploading pictures, and showing them to those who may see them."""

import asyncio
import logging
import subprocess
import sys
from collections.abc import AsyncIterator
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from tempfile import TemporaryFile

from PIL import Image

from tirada.language import Refusal
from tirada.server.common import limits
from tirada.server.common.refusals import Forbidden, NotFound, TooLarge
from tirada.server.common.sources import new_id
from tirada.server.live.member_session import MemberSession
from tirada.server.tables import redrawing
from tirada.store import Database
from tirada.store.posts import pictures
from tirada.store.posts.pictures import StoredPicture
from tirada.table.model.records import Role

MOST_MEGABYTES = 25
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024
MEDIA_TYPE = "image/webp"

_MOST_KEPT_BYTES = 10 * 1024 * 1024
_thread = ThreadPoolExecutor(1, "tirada-picture")  # one at a time bounds the memory

logger = logging.getLogger("tirada.server")


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._in_memory = asyncio.Semaphore(2)

    async def receive(
        self, session: MemberSession, file_name: str, chunks: AsyncIterator[bytes]
    ) -> str:
        """As `upload`. It waits for its turn on disk, since many may come at once."""
        with TemporaryFile() as file:
            async for chunk in chunks:
                file.write(chunk)
            file.seek(0)
            async with self._in_memory:
                return await self.upload(session, file_name, await asyncio.to_thread(file.read))

    async def upload(self, session: MemberSession, file_name: str, data: bytes) -> str:
        """Returns the id by which a line can use it."""
        if session.member.role is Role.SPECTATOR:
            raise Forbidden("upload.spectator")
        if len(data) > MOST_BYTES:
            raise too_large(file_name)
        await limits.require(self._database, {f"uploads of {session.member.id}": limits.UPLOADS})
        redrawn = await self.redrawn(file_name, data)
        picture = StoredPicture(new_id(), session.member.id, MEDIA_TYPE, redrawn)
        await session.write(lambda connection: pictures.save(connection, session.table_id, picture))
        return picture.id

    async def redrawn(self, file_name: str, data: bytes) -> bytes:
        """As it would be kept."""
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(_thread, _redraw_apart, file_name, data)

    async def shown(self, session: MemberSession, picture_id: str) -> StoredPicture:
        picture = await self._database.read(pictures.shown, session.scope, picture_id)
        if picture is None:
            raise NotFound("upload.no_such_picture")
        return picture


def _redraw_apart(file_name: str, data: bytes) -> bytes:
    # -P keeps the folder that the server was started from off the module path.
    command, name = [sys.executable, "-P", "-m", redrawing.__name__], file_name[:100]
    done = subprocess.run(command, input=data, capture_output=True)
    if done.returncode == redrawing.TOO_MANY_PIXELS:
        raise TooLarge("upload.too_many_pixels", name=name, megapixels=redrawing.MOST_MEGAPIXELS)
    if done.returncode:
        logger.info("A picture could not be read: %r", done.stderr.strip()[-100:])
        raise Refusal("upload.not_a_picture", name=name)
    return done.stdout


def too_large(file_name: str) -> TooLarge:
    return TooLarge("upload.too_large", name=file_name[:100], megabytes=MOST_MEGABYTES)


def is_as_we_keep_it(data: bytes) -> bool:
    """Whether a picture from an archive could have come from an upload."""
    try:
        with Image.open(BytesIO(data), formats=["WEBP"]) as image:
            return len(data) <= _MOST_KEPT_BYTES and max(image.size) <= redrawing.LONGEST_SIDE
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
