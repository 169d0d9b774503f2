"""Uploading pictures, and showing them to those who may see them."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

from PIL import Image

from tirada.server import limits
from tirada.server.redrawing import LONGEST_SIDE, redraw
from tirada.server.refusals import Forbidden, NotFound, TooLarge
from tirada.server.sources import new_id
from tirada.server.visits import Visit
from tirada.store import Database, pictures
from tirada.store.pictures import StoredPicture
from tirada.table.model.records import Role

MOST_MEGABYTES = 5
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024
MEDIA_TYPE = "image/webp"

_thread = ThreadPoolExecutor(1, "tirada-picture")  # one at a time bounds the memory


class Pictures:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def upload(self, visit: Visit, file_name: str, data: bytes) -> str:
        """Returns the id by which a line can use it."""
        if visit.member.role is Role.SPECTATOR:
            raise Forbidden("upload.spectator")
        if len(data) > MOST_BYTES:
            raise too_large(file_name)
        await limits.require(self._database, {f"uploads of {visit.member.id}": limits.UPLOADS})
        loop = asyncio.get_running_loop()
        redrawn = await loop.run_in_executor(_thread, redraw, file_name, data)
        picture = StoredPicture(new_id(), visit.member.id, MEDIA_TYPE, redrawn)
        await visit.write(lambda connection: pictures.save(connection, visit.table_id, picture))
        return picture.id

    async def shown(self, visit: Visit, picture_id: str) -> StoredPicture:
        picture = await self._database.read(pictures.shown, visit.lens, picture_id)
        if picture is None:
            raise NotFound("upload.no_such_picture")
        return picture


def too_large(file_name: str) -> TooLarge:
    return TooLarge("upload.too_large", name=file_name[:100], megabytes=MOST_MEGABYTES)


def is_as_we_keep_it(data: bytes) -> bool:
    """Whether a picture from an archive could have come from an upload."""
    try:
        with Image.open(BytesIO(data), formats=["WEBP"]) as image:
            return len(data) <= 2 * MOST_BYTES and max(image.size) <= LONGEST_SIDE
    except (OSError, ValueError, Image.DecompressionBombError):
        return False
