"""Uploaded pictures. What is kept is drawn again from the pixels, so no metadata survives."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

from PIL import Image, ImageOps

from tirada.language import Refusal
from tirada.server import limits
from tirada.server.refusals import Forbidden, NotFound, TooLarge
from tirada.server.sources import new_id
from tirada.server.visits import Visit
from tirada.store import Database, pictures
from tirada.store.pictures import StoredPicture
from tirada.table.records import Role

MOST_MEGABYTES = 5
MOST_BYTES = MOST_MEGABYTES * 1024 * 1024
MOST_MEGAPIXELS = 25
LONGEST_SIDE = 2560
MEDIA_TYPE = "image/webp"
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF")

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
        redrawn = await loop.run_in_executor(_thread, _redraw, file_name, data)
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


def _redraw(file_name: str, data: bytes) -> bytes:
    too_many_pixels = TooLarge(
        "upload.too_many_pixels", name=file_name[:100], megapixels=MOST_MEGAPIXELS
    )
    try:
        with Image.open(BytesIO(data), formats=_FORMATS) as image:
            # At full size: a progressive JPEG takes all its memory even if decoded smaller.
            if image.width * image.height > MOST_MEGAPIXELS * 1_000_000:
                raise too_many_pixels
            ImageOps.exif_transpose(image, in_place=True)
            drawn = _in_eight_bits(image)
        del image  # its pixels and its decoder, before scaling takes more memory
        drawn.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
        drawn.info.clear()
        output = BytesIO()
        drawn.save(output, "WEBP", quality=85, method=2)
    except Refusal:
        raise
    except Image.DecompressionBombError as error:
        raise too_many_pixels from error
    except Exception as error:  # Pillow raises many kinds for a damaged file
        raise Refusal("upload.not_a_picture", name=file_name[:100]) from error
    return output.getvalue()


def _in_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # a scanner's greys, which `convert` alone would clip to white
        return image.point(lambda grey: grey / 257).convert("RGB")
    return image.convert("RGBA" if image.has_transparency_data else "RGB")
