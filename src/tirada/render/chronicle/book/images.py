"""A book's pictures and its cover, as JPEG, which every e-reader shows."""

import textwrap
from importlib.resources import files
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont, ImageOps

_LONGEST_SIDE = 1400
_PORTRAIT_SIDE = 240
_WIDTH, _HEIGHT, _MARGIN = 1200, 1800, 140
_USUAL_COLOURS = "#221f29", "#e3b565"
_COLOURS = {"cthulhutech": ("#0c161b", "#56d9c8"), "werewolf": ("#1c1f16", "#f0a15c")}
_INK = "#f1ebdf"


def picture(data: bytes, is_portrait: bool = False) -> bytes | None:
    """None for one that was damaged in an archive, which is no reason to lose the book."""
    try:
        with Image.open(BytesIO(data)) as stored:
            stored.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
            clear = stored.convert("RGBA")
    except OSError:
        return None
    image = Image.alpha_composite(Image.new("RGBA", clear.size, "white"), clear).convert("RGB")
    return _jpeg(ImageOps.fit(image, (_PORTRAIT_SIDE, _PORTRAIT_SIDE)) if is_portrait else image)


def cover(game: str, above: str, title: str, below: str) -> bytes:
    paper, accent = _COLOURS.get(game, _USUAL_COLOURS)
    image = Image.new("RGB", (_WIDTH, _HEIGHT), paper)
    draw = ImageDraw.Draw(image)
    draw.rectangle((60, 60, _WIDTH - 60, _HEIGHT - 60), outline=accent, width=5)
    draw.regular_polygon((_WIDTH / 2, 1220, 130), 6, 30, outline=accent, width=6)
    draw.regular_polygon((_WIDTH / 2, 1220, 80), 3, outline=accent, width=6)
    _write(draw, above.upper(), 300, 54, 30, accent)
    _write(draw, title, 700, 160, 16, _INK)
    _write(draw, below, 1540, 48, 44, _INK)
    return _jpeg(image)


def _write(
    draw: ImageDraw.ImageDraw, text: str, y: int, size: int, letters: int, colour: str
) -> None:
    """Centred, and as large as fits. The font has only the Latin alphabet."""
    known = "".join(it for it in text if it < "\u017f" or it in "–—‘’“”…")
    text = textwrap.fill(
        " ".join(known.split()), letters, break_on_hyphens=False, max_lines=5, placeholder="…"
    )
    typeface = BytesIO((files("font_caladea") / "files" / "Caladea-Regular.ttf").read_bytes())
    font = ImageFont.truetype(typeface, size)
    if (width := draw.multiline_textbbox((0, 0), text, font)[2]) > _WIDTH - 2 * _MARGIN:
        font = font.font_variant(size=size * (_WIDTH - 2 * _MARGIN) // width)
    draw.multiline_text((_WIDTH / 2, y), text, colour, font, "mm", spacing=20, align="center")


def _jpeg(image: Image.Image) -> bytes:
    output = BytesIO()
    image.save(output, "JPEG", quality=85)
    return output.getvalue()
