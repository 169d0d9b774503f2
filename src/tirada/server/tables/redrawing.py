"""Drawing an uploaded picture again from its pixels, so that no metadata survives.

It runs as a process of its own, which gives back the hundreds of megabytes that one can take.
The file comes on stdin, and the picture goes to stdout.

Cameras and editors write faults that viewers overlook. Only missing pixels make a file damaged.
"""

import sys
from io import BytesIO

import pi_heif
from PIL import AvifImagePlugin, ExifTags, Image, ImageOps, PngImagePlugin, UnidentifiedImageError

from tirada.worker_limits import keep_out_of_the_way

MOST_MEGAPIXELS = 50
LONGEST_SIDE = 2560
TOO_MANY_PIXELS = 3  # an exit status

_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "AVIF", "HEIF")
_ORIENTATION = ExifTags.Base.Orientation
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_READ_AHEAD = bytes(16)  # a JPEG decoder looks a few bytes past the last pixel

# Pillow still limits all the text of a file together.
PngImagePlugin.MAX_TEXT_CHUNK = PngImagePlugin.MAX_TEXT_MEMORY
# Each thread of a decoder would take its share of the process's memory.
AvifImagePlugin.DEFAULT_MAX_THREADS = 1
pi_heif.register_heif_opener(decode_threads=1, thumbnails=False, depth_images=False)


def redraw(data: bytes) -> bytes:
    """As an upright WebP."""
    with _open(data) as image:
        # At full size: a progressive JPEG takes all its memory even if decoded smaller.
        # Rounded, since a phone's 50 megapixels are up to 50.3.
        if round(image.width * image.height / 1_000_000) > MOST_MEGAPIXELS:
            raise Image.DecompressionBombError
        drawn, orientation = _in_eight_bits(image), _orientation(image)
    del image  # its pixels and its decoder, before scaling takes more memory
    drawn.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    drawn.info.clear()
    drawn.getexif()[_ORIENTATION] = orientation
    ImageOps.exif_transpose(drawn, in_place=True)
    output = BytesIO()
    drawn.save(output, "WEBP", quality=85, method=2)
    return output.getvalue()


def _open(data: bytes) -> Image.Image:
    if not data.startswith(_JPEG_START):
        return Image.open(BytesIO(data), formats=_FORMATS)
    try:
        image = Image.open(BytesIO(data), formats=["JPEG"])
    except UnidentifiedImageError:
        # Pillow reads the resolution from EXIF as it opens, and skips a segment of another name.
        data = data.replace(b"Exif\0\0", b"Skip\0\0", 1)
        image = Image.open(BytesIO(data), formats=["JPEG"])
    # It may lack its end marker. Only a progressive one needs that, and given to any other it would
    # pass off a file that is cut short as whole, with the rest in grey.
    ending = _JPEG_END if image.info.get("progressive") else _READ_AHEAD
    return Image.open(BytesIO(data + ending), formats=["JPEG"])


def _orientation(image: Image.Image) -> int:
    try:
        return int(image.getexif().get(_ORIENTATION, 1))
    except Exception:  # Pillow raises many kinds for bad EXIF too
        return 1


def _in_eight_bits(image: Image.Image) -> Image.Image:
    if image.mode == "I;16":  # a scanner's greys, which `convert` alone would clip to white
        return image.point(lambda grey: grey / 257).convert("RGB")
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


if __name__ == "__main__":
    keep_out_of_the_way()
    try:
        sys.stdout.buffer.write(redraw(sys.stdin.buffer.read()))
    except Image.DecompressionBombError:
        sys.exit(TOO_MANY_PIXELS)
    except Exception as error:  # Pillow raises many kinds for a damaged file
        sys.exit(type(error).__name__)
